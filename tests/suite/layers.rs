//! Imports point down the layers, and the files of a folder import each other in no circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// From the bottom up, as in `docs/architecture.md`.
const LAYERS: &str = "base games die lang interpret markov exact simulate roll best_play anydice \
                      diagnose program fairness study report cli";

type Module = Vec<String>;

/// Each module's code, without its comments and its own tests.
fn read_modules(path: &Path, mut module: Module, modules: &mut BTreeMap<Module, String>) {
    if path.is_dir() {
        for entry in fs::read_dir(path).unwrap() {
            let path = entry.unwrap().path();
            let name = path.file_stem().unwrap().to_string_lossy().into_owned();
            read_modules(&path, [module.clone(), vec![name]].concat(), modules);
        }
    } else if path.extension().is_some_and(|it| it == "rs") && !path.ends_with("tests.rs") {
        module.pop_if(|name| name == "mod");
        let text = fs::read_to_string(path).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code: Vec<&str> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        modules.insert(module, code.join("\n"));
    }
}

/// Every `a::b::c` in some code, with `a::{b, c}` as `a::b` and `a::c`.
fn paths(code: &str) -> Vec<Vec<&str>> {
    let is_in_path = |c: char| c.is_alphanumeric() || "_:".contains(c);
    let (mut paths, mut group) = (Vec::new(), Vec::new());
    for piece in code.split_inclusive(|c| !is_in_path(c)) {
        let names = piece.trim_end_matches(|c| !is_in_path(c)).split("::");
        let path: Vec<&str> =
            group.iter().copied().chain(names.filter(|it| !it.is_empty())).collect();
        if piece.ends_with("::{") {
            group = path;
            continue;
        }
        if path.len() > group.len().max(1) {
            paths.push(path);
        }
        if piece.ends_with('}') {
            group.clear();
        }
    }
    paths
}

/// Each module with one that it uses. What a folder passes on from its files is no use of them.
fn imports() -> BTreeSet<(Module, Module)> {
    let mut modules = BTreeMap::new();
    read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new(), &mut modules);
    let mut imports = BTreeSet::new();
    for (module, code) in modules.iter().filter(|(it, _)| it[0] != "lib" && it[0] != "main") {
        let passes_on = |line: &&str| {
            line.starts_with("pub") && line.contains(" use ") && !line.contains("crate::")
        };
        let code: Vec<&str> = code.lines().filter(|line| !passes_on(line)).collect();
        for path in paths(&code.join("\n")) {
            let mut used = module.clone();
            for name in path {
                match name {
                    "crate" => used.clear(),
                    "super" => drop(used.pop()),
                    _ if modules.contains_key(&[used.clone(), vec![name.into()]].concat()) => {
                        used.push(name.into())
                    }
                    _ => break,
                }
            }
            imports.insert((module.clone(), used));
        }
    }
    imports
}

#[test]
fn imports_point_down() {
    let layer = |name: &str| LAYERS.split(' ').position(|it| it == name).expect(name);
    for (user, used) in imports() {
        // Only the command line may go by the names that the library makes public.
        let used = used.first().map_or("cli", String::as_str);
        assert!(layer(used) <= layer(&user[0]), "{user:?} uses {used}");
    }
}

#[test]
fn no_files_of_a_folder_import_each_other_in_a_circle() {
    let mut arrows = BTreeSet::new();
    for (user, used) in imports() {
        // Within the folder that they share, a subfolder counts as one file.
        let shared = user.iter().zip(&used).take_while(|(a, b)| a == b).count();
        let [user, used] = [user, used].map(|it| it[..it.len().min(shared + 1)].join("/"));
        if shared > 0 && user != used {
            arrows.insert(((shared, user), (shared, used)));
        }
    }
    assert!(arrows.len() > 500, "only {} imports were found", arrows.len());
    // What is left when all dead ends are taken away goes round in a circle.
    let mut count = 0;
    while std::mem::replace(&mut count, arrows.len()) != arrows.len() {
        let (users, used): (BTreeSet<_>, BTreeSet<_>) = arrows.iter().cloned().unzip();
        arrows.retain(|(from, to)| used.contains(from) && users.contains(to));
    }
    assert!(arrows.is_empty(), "{arrows:#?}");
}

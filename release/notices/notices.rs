//! Prints the licence notices of all that is linked into a crate of this workspace, and of some
//! npm packages beside it: `notices CRATE TARGET [FOLDER...]`.

use std::collections::HashSet;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use indexmap::IndexMap;
use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const NOTICE_FILES: [&str; 6] =
    ["license", "licence", "copying", "copyright", "notice", "unlicense"];
const HEAD: &str = "This is built from the software below, and from Rust's standard library\n\
                    (Copyright The Rust Project Contributors; MIT OR Apache-2.0).";
const NO_TEXT: &str = "These name their licence, but ship no text of it.";

/// Cargo and npm both describe one with a `name`, a `version` and a `license`.
struct Package {
    manifest: Value,
    folder: PathBuf,
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [name, target, folders @ ..] = &arguments[..] else {
        return Err("usage: notices CRATE TARGET [FOLDER...]".into());
    };
    let mut packages = crates(name, target)?;
    for folder in folders.iter().map(PathBuf::from) {
        let manifest = serde_json::from_slice(&fs::read(folder.join("package.json"))?)?;
        packages.push(Package { manifest, folder });
    }

    // Each text stands once, under all the packages that have it.
    let mut owners = IndexMap::<String, (String, Vec<String>)>::new();
    for package in &packages {
        let label = package.label()?;
        for text in package.notices()? {
            let words = text.split_whitespace().collect();
            owners.entry(words).or_insert((text, Vec::new())).1.push(label.clone());
        }
    }
    println!("{HEAD}");
    let rule = "=".repeat(72);
    for (text, labels) in owners.values() {
        println!("\n{rule}\n{}\n{rule}\n\n{text}", labels.join("\n"));
    }
    Ok(())
}

impl Package {
    fn field(&self, name: &str) -> Result<&str> {
        let missing = || format!("{} states no {name}", self.folder.display()).into();
        self.manifest[name].as_str().ok_or_else(missing)
    }

    fn label(&self) -> Result<String> {
        Ok(format!(
            "{} {} ({})",
            self.field("name")?,
            self.field("version")?,
            self.field("license")?
        ))
    }

    fn notices(&self) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().to_lowercase();
            if entry.path().is_file() && NOTICE_FILES.iter().any(|start| name.starts_with(start)) {
                paths.push(entry.path());
            }
        }
        paths.sort();
        let mut texts = Vec::new();
        for path in paths {
            texts.push(String::from_utf8_lossy(&fs::read(path)?).trim().to_owned());
        }
        Ok(if texts.is_empty() { vec![NO_TEXT.to_owned()] } else { texts })
    }
}

/// Those that are linked into this one. Astragal's own bindings have its licence, and are left out.
fn crates(name: &str, target: &str) -> Result<Vec<Package>> {
    let edges = "--edges=normal,no-proc-macro";
    let tree = cargo(&["tree", "--package", name, "--target", target, edges, "--prefix=none"])?;
    let linked: HashSet<Vec<&str>> =
        tree.lines().map(|it| it.split(' ').take(2).collect()).collect();
    let metadata = cargo(&["metadata", "--format-version=1", "--filter-platform", target])?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let mut packages = Vec::new();
    for manifest in metadata["packages"].as_array().ok_or("cargo listed no packages")? {
        let path = Path::new(manifest["manifest_path"].as_str().unwrap_or_default());
        let package = Package { manifest: manifest.clone(), folder: path.with_file_name("") };
        let version = format!("v{}", package.field("version")?);
        let is_published = manifest["publish"].is_null();
        if is_published && linked.contains(&vec![package.field("name")?, &version]) {
            packages.push(package);
        }
    }
    Ok(packages)
}

fn cargo(arguments: &[&str]) -> Result<String> {
    let mut command = Command::new(std::env::var("CARGO")?);
    let output = command.args(arguments).arg("--locked").stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(format!("cargo {} failed", arguments[0]).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

//! Starts a game in a position, so that only what can follow from there is solved.

use super::code::{Address, Code, Op, Register, START};
use super::filter::Filter;
use super::pools::Pools;

/// Returns false, and changes nothing, unless all positions with these values follow from one.
pub(super) fn start_at(code: &mut Code, pools: &Pools, at: &[(&str, &str)]) -> bool {
    let Some((site, key)) = root(code, pools, at).filter(|_| !at.is_empty()) else { return false };
    let site = &code.sites[site as usize];
    let (start, span) = (code.ops.len() as Address, site.span);
    for (&to, value) in site.key.iter().zip(key) {
        code.ops.push(Op::Copy { to, from: code.registers.len() as Register });
        code.registers.push(value);
    }
    code.ops.push(Op::Jump(site.start - 1));
    code.spans.resize(code.ops.len(), span);
    code.sites[START as usize].start = start;
    true
}

/// That position, as a site and its key.
fn root(code: &Code, pools: &Pools, at: &[(&str, &str)]) -> Option<(u32, Vec<i64>)> {
    let is_total = |name: &str| code.totals.iter().any(|&slot| code.column(slot).name == name);
    let wanted = at.iter().filter(|(name, _)| !is_total(name)).count();
    let filter = |site| Filter::new(at, &code.columns(site), code, pools).ok();
    let whole_key =
        |site: u32| Some((site, filter(site)?.key(code.sites[site as usize].key.len())?));

    let mut sites: Vec<u32> = code.choices.iter().map(|choice| choice.site).collect();
    sites.retain(|&site| filter(site).is_some_and(|it| it.len() == wanted));
    if let [only] = sites[..]
        && let Some(root) = whole_key(only)
    {
        return Some(root);
    }
    // Where a pass keeps its outer variables up to its last choice, those say which pass it is.
    let top = code.checkpoints?.pass_start;
    let are_in_passes = !sites.is_empty() && sites.iter().all(|&site| site > top);
    whole_key(top).filter(|_| wanted > 0 && are_in_passes && code.exits.is_steady)
}

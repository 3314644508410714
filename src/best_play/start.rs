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
    // A site starts just after the operation that stops at it.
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
    // Where a pass keeps its outer variables up to its last choice, those say which pass it is. From
    // its start, only such values of its own variables are found as can occur.
    let of_pass = code.checkpoints.map(|it| it.pass_start).filter(|&top| {
        // Sites are numbered in the order of the code.
        let are_in_passes = !sites.is_empty() && sites.iter().all(|&site| site > top);
        wanted > 0 && are_in_passes && code.exits.is_steady
    });
    let of_choice = if let [only] = sites[..] { Some(only) } else { None };
    let (site, key) = of_pass.and_then(whole_key).or_else(|| whole_key(of_choice?))?;
    let is_run_out = |(&register, &value): (&Register, &i64)| {
        code.countdowns.contains(&(register as usize)) && value < 1
    };
    let has_run_out = code.sites[site as usize].key.iter().zip(&key).any(is_run_out);
    (!has_run_out).then_some((site, key))
}

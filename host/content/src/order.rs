//! Which mods can load, and in what order.

use crate::{ModFolder, Problem};
use std::collections::BTreeMap;

/// Puts each mod after those that it depends on, and otherwise by id, whatever order they come in.
/// A mod that cannot load takes out only itself and those that need it.
///
/// Ids must differ.
pub fn load_order<'a>(
    mods: impl IntoIterator<Item = &'a ModFolder>,
) -> (Vec<&'a ModFolder>, Vec<Problem>) {
    let mut waiting: BTreeMap<_, _> = mods.into_iter().map(|it| (it.id.as_str(), it)).collect();
    let (mut order, mut problems) = (Vec::<&ModFolder>::new(), Vec::new());
    let mut available = waiting.clone();
    loop {
        while let Some((id, problem)) =
            waiting.iter().find_map(|(&id, it)| Some((id, unmet_need(it, &available)?)))
        {
            problems.push(problem);
            waiting.remove(id);
            available.remove(id);
        }
        while let Some(&next) = waiting.values().find(|it| awaited(it, &waiting).is_none()) {
            order.push(next);
            waiting.remove(next.id.as_str());
        }
        let Some(&stuck) = waiting.values().next() else { return (order, problems) };
        let cycle = cycle_from(stuck, &waiting);
        let names: Vec<_> = cycle.iter().chain(&cycle[..1]).map(|it| it.id.as_str()).collect();
        let message = format!("these mods depend on each other: {}", names.join(" → "));
        for member in cycle {
            problems.push(member.problem(&message).advise("remove one of those dependencies"));
            waiting.remove(member.id.as_str());
            available.remove(member.id.as_str());
        }
    }
}

type Mods<'a> = BTreeMap<&'a str, &'a ModFolder>;

fn unmet_need(it: &ModFolder, available: &Mods<'_>) -> Option<Problem> {
    let me = &it.id;
    let version_of = |id: &String| available.get(id.as_str()).map(|other| &other.version);
    for (id, wanted) in it.dependencies.iter().chain(&it.optional_dependencies) {
        let message = match version_of(id) {
            None if it.dependencies.contains_key(id) => {
                format!("enable {id} {wanted}: {me} needs it")
            }
            Some(found) if !wanted.matches(found) => {
                format!("use {id} {wanted} in place of {found}: {me} needs it")
            }
            _ => continue,
        };
        return Some(it.problem(message));
    }
    let mut conflicts = it.conflicts.iter();
    let (id, _) =
        conflicts.find(|(id, range)| version_of(id).is_some_and(|it| range.matches(it)))?;
    Some(it.problem(format!("disable {id} or {me}: they conflict")))
}

/// A mod that `it` must load after, and that has not loaded yet.
fn awaited<'a>(it: &ModFolder, waiting: &Mods<'a>) -> Option<&'a ModFolder> {
    let mut earlier = it.dependencies.keys().chain(it.optional_dependencies.keys());
    earlier.find_map(|id| waiting.get(id.as_str()).copied())
}

/// Every waiting mod awaits another, so following them must come round.
fn cycle_from<'a>(start: &'a ModFolder, waiting: &Mods<'a>) -> Vec<&'a ModFolder> {
    let mut trail = vec![start];
    while let Some(next) = awaited(trail[trail.len() - 1], waiting) {
        if let Some(first) = trail.iter().position(|it| it.id == next.id) {
            return trail.split_off(first);
        }
        trail.push(next);
    }
    trail
}

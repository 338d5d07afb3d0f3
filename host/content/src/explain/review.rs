//! What changed between two sets of mods, and what one mod changes of another.

use super::tunable::{Spot, key, walk};
use crate::values::{Cell, Datum, Entry, Held, Patched, Values};
use emberkeep_catalog::{Catalog, id_of};
use emberkeep_files::Problem;
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

/// A value that is not what it was.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    /// `kind.id.field`.
    pub key: String,
    /// What it was at depth 1; or its formulas, if they differ only deeper down.
    pub old: Datum,
    /// The same, now.
    pub new: Datum,
}

impl std::fmt::Display for Change {
    /// Short enough for a toast: `name field: old → new`.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let rest = self.key.split_once('.').map_or("", |(_, rest)| rest);
        let (id, field) = rest.split_once('.').unwrap_or_default();
        let name = id.rsplit(':').next().unwrap_or(id);
        write!(f, "{name} {field}: {} → {}", self.old, self.new)
    }
}

fn formulas(spot: &Spot<'_>) -> Datum {
    let formulas = spot.current().into_iter().flat_map(Cell::formulas);
    let texts = Vec::from_iter(formulas.map(|(step, ..)| step.expression.text.as_str()));
    if texts.is_empty() { spot.value() } else { Datum::Text(texts.join(", then ")) }
}

fn changes(old: &Entry, new: &Entry, found: &mut Vec<Change>) {
    let mut pairs = BTreeMap::<String, [Option<Spot<'_>>; 2]>::new();
    for (side, entry) in [old, new].into_iter().enumerate() {
        walk(entry, |path, spot| pairs.entry(key(entry, path)).or_default()[side] = Some(spot));
    }
    for (key, pair) in pairs {
        // A stat or a weight that only one side sets has its default on the other.
        let default = pair.iter().flatten().find_map(|spot| spot.default);
        let absent = default.map_or(Datum::Nothing, Cell::datum);
        let sides = |read: fn(&Spot<'_>) -> Datum| {
            pair.map(|spot| spot.as_ref().map_or_else(|| absent.clone(), read))
        };
        let views = [sides(|spot| spot.value()), sides(formulas)];
        if let Some([old, new]) = views.into_iter().find(|[old, new]| old != new) {
            found.push(Change { key, old, new });
        }
    }
}

/// Visits each value that has been written, removed ones and whole lists too.
fn visit(cell: &Cell, path: &mut Vec<String>, each: &mut impl FnMut(&[String], &Cell)) {
    if !matches!(cell.value, Held::Table(_)) {
        each(path, cell);
    }
    let items = cell.items().iter().enumerate().map(|(index, item)| (index.to_string(), item));
    for (key, part) in cell.fields().map(|(name, it)| (name.to_owned(), it)).chain(items) {
        path.push(key);
        visit(part, path, each);
        path.pop();
    }
}

pub fn changes_since(values: &Values, old: &Values) -> Vec<Change> {
    let before: HashMap<_, _> = old.entries.iter().map(|it| ((it.kind, &it.id), it)).collect();
    let mut found = Vec::new();
    for entry in &values.entries {
        let old = before.get(&(entry.kind, &entry.id));
        if let Some(old) = old.filter(|old| !old.cell.means_the_same(&entry.cell)) {
            changes(old, entry, &mut found);
        }
    }
    found
}

pub fn patched(values: &Values) -> Vec<Patched> {
    let mut found = Vec::new();
    for entry in &values.entries {
        visit(&entry.cell, &mut Vec::new(), &mut |path, cell| {
            let own = cell.writes.iter().filter(|it| it.patched == Some(id_of(&entry.id)));
            let mut by: Vec<_> =
                own.clone().filter_map(|it| it.origin.source.mod_id.clone()).collect();
            by.retain(|it| *it != entry.owner);
            by.dedup();
            let overwrites: Vec<_> = own.filter(|it| it.overwrites).collect();
            let conflict = overwrites.windows(2).any(|pair| pair[1].conflicts_with(pair[0]));
            if !by.is_empty() {
                let (key, owner) = (key(entry, path), entry.owner.clone());
                found.push(Patched { key, owner, by, conflict });
            }
        });
    }
    found.extend(values.replaced.iter().chain(&values.overridden).cloned());
    found
}

pub fn check_depths(
    values: &Values,
    catalog: &Catalog,
    depths: RangeInclusive<u32>,
) -> Vec<Problem> {
    let variables = &catalog.variables;
    let mut found = BTreeMap::new();
    let mut check = |_: &[String], cell: &Cell| {
        let Some((_, start, _)) = cell.formulas().next() else { return };
        for depth in depths.clone() {
            let variable = |name| variables.get(&name).map_or(depth.into(), |it| it.default);
            cell.formulas().fold(start, |base, (step, _, origin)| {
                step.apply(base, &variable, &mut |trouble| {
                    let problem = || origin.problem(trouble.describe(step, depth), None);
                    found.entry(origin.place()).or_insert_with(problem);
                })
            });
        }
    };
    values.entries.iter().for_each(|it| visit(&it.cell, &mut Vec::new(), &mut check));
    found.into_values().map(Problem::into_warning).collect()
}

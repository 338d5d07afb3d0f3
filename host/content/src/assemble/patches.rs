//! Which patches reach what, and in what order.

use super::input::ModInput;
use super::layer::{Layer, Role, Subject};
use super::names::{Names, full_id};
use super::overrides::Override;
use super::report::Report;
use super::scope::Scope;
use super::selector::Selector;
use crate::data::ModData;
use crate::keys::{find_table, find_typed};
use crate::tables::{Patch, SETTING, kind_of};
use crate::values::{Cell, Fields};
use emberkeep_files::{Problem, suggest, tree::Node};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

/// The ids in each table.
pub type Ids<'a> = BTreeMap<&'static str, Vec<&'a str>>;

enum Reach {
    One(String),
    Many(Selector),
}

struct Job<'a> {
    node: Cow<'a, Node>,
    reach: Reach,
    is_optional: bool,
    has_reached: std::cell::Cell<bool>,
}

/// Every mod's patches in load order, then the overrides.
#[derive(Default)]
pub struct Patches<'a> {
    jobs: Vec<Job<'a>>,
    named: HashMap<&'static str, HashMap<String, Vec<usize>>>,
    broad: HashMap<&'static str, Vec<usize>>,
}

/// What laying anything needs.
pub struct Desk<'a> {
    pub names: &'a Names<'a>,
    pub patches: &'a Patches<'a>,
    pub scope: Scope,
    pub report: Report,
}

impl<'a> Patches<'a> {
    pub fn gather(
        mods: &[ModInput<'a>],
        overrides: &[Override],
        ids: &Ids<'_>,
        names: &Names<'_>,
        report: &mut Report,
    ) -> Self {
        let mut patches = Self::default();
        for input in mods {
            for patch in &input.data.tables.patches {
                match reach_of_patch(patch, input.id(), ids, names) {
                    Ok(Some(reach)) => {
                        patches.add(patch.table, Cow::Borrowed(&patch.node), reach, false)
                    }
                    Ok(None) => {}
                    Err(problem) => report.add(problem),
                }
            }
        }
        for it in overrides {
            let (table, id, node) = it.as_patch();
            match reach_of_override(table, id, &node, ids, names) {
                Ok((table, Some(reach))) => {
                    patches.add(table, Cow::Owned(node), reach, it.optional)
                }
                Ok((_, None)) => {}
                Err(_) if it.optional => {}
                Err(problem) => report.add(problem),
            }
        }
        patches
    }

    fn add(&mut self, table: &'static str, node: Cow<'a, Node>, reach: Reach, is_optional: bool) {
        let list = match &reach {
            Reach::One(id) => self.named.entry(table).or_default().entry(id.clone()).or_default(),
            Reach::Many(_) => self.broad.entry(table).or_default(),
        };
        list.push(self.jobs.len());
        self.jobs.push(Job { node, reach, is_optional, has_reached: false.into() });
    }

    /// Warns of each patch to a tag that reaches nothing, or that spares a misspelt one.
    pub fn review(&self, tags: &BTreeSet<&str>, report: &mut Report) {
        for job in &self.jobs {
            let Reach::Many(selector) = &job.reach else { continue };
            let mut named: Vec<_> = selector.tags().collect();
            // A place gets one warning, so a tag that nothing has comes first.
            named.sort_by_key(|(tag, _)| tags.contains(tag));
            for (tag, is_negated) in named {
                let help = (!tags.contains(tag)).then(|| suggest(tag, tags.iter().copied()));
                let message = match (is_negated, &help) {
                    (true, Some(Some(_))) => format!("nothing has the tag `{tag}`"),
                    (false, _) if !job.has_reached.get() => {
                        format!("this patch reaches nothing with the tag `{tag}`")
                    }
                    _ => continue,
                };
                report.warn(&job.node.key, message, help.flatten());
            }
        }
    }
}

/// `None` for a patch to an optional dependency that is not enabled.
fn reach_of_patch(
    patch: &Patch,
    writer: &str,
    ids: &Ids<'_>,
    names: &Names<'_>,
) -> Result<Option<Reach>, Problem> {
    let Patch { table, target, node } = patch;
    if Selector::is_meant_by(target) {
        return Ok(Selector::parse(target, table, &node.key, writer, names)?.map(Reach::Many));
    }
    if let Some(kind) = kind_of(table) {
        return Ok(names.definition(target, &node.key, writer, kind)?.map(Reach::One));
    }
    if names.is_excused(target, &node.key, writer)? {
        return Ok(None);
    }
    let id = match target.split_once(':') {
        _ if *table == SETTING => full_id(target, writer),
        // Stats and variables belong to all, but naming the mod lets it be optional.
        Some((_, name)) => name.into(),
        None => target.clone(),
    };
    let known = ids.get(table).into_iter().flatten().copied();
    if known.clone().any(|it| it == id) {
        return Ok(Some(Reach::One(id)));
    }
    Err(node.key.problem(format!("there is no {table} `{target}`"), suggest(&id, known)))
}

fn reach_of_override(
    table: &str,
    id: &str,
    node: &Node,
    ids: &Ids<'_>,
    names: &Names<'_>,
) -> Result<(&'static str, Option<Reach>), Problem> {
    let table = find_table(table)?;
    node.table()?;
    if Selector::is_meant_by(id) {
        let selector = Selector::parse(id, table, &node.key, ModData::COMMAND_LINE, names)?;
        return Ok((table, selector.map(Reach::Many)));
    }
    let known = ids.get(table).map_or(&[][..], Vec::as_slice);
    Ok((table, Some(Reach::One(known[find_typed(id, table, known)?].into()))))
}

impl Desk<'_> {
    pub fn lay(
        &mut self,
        subject: Subject<'_>,
        role: Role,
        cell: &mut Cell,
        node: &Node,
        fields: &Arc<Fields>,
    ) {
        let (names, scope, report) = (self.names, &self.scope, &mut self.report);
        Layer { names, scope, report, subject, role }.entry(cell, node, fields);
    }

    /// Lays the patches that name the subject and, if asked, among them those that reach many.
    pub fn patch(
        &mut self,
        subject: Subject<'_>,
        cell: &mut Cell,
        fields: &Arc<Fields>,
        with_broad: bool,
    ) {
        let Patches { jobs, named, broad } = self.patches;
        let named = named.get(subject.table).and_then(|it| it.get(subject.id));
        let broad = broad.get(subject.table).filter(|_| with_broad);
        let mut order: Vec<_> = named.into_iter().chain(broad).flatten().collect();
        order.sort();
        for job in order.into_iter().map(|&index| &jobs[index]) {
            let role = match &job.reach {
                Reach::One(_) => Role::Patch,
                Reach::Many(it) if it.reaches(subject.owner, cell, fields) => Role::Broad,
                Reach::Many(_) => continue,
            };
            job.has_reached.set(true);
            let before = job.is_optional.then(|| (cell.clone(), self.report.problems.len()));
            self.lay(subject, role, cell, &job.node, fields);
            if let Some((before, first)) = before.filter(|it| self.report.problems.len() > it.1) {
                self.report.excuse_from(first);
                *cell = before;
            }
        }
    }
}

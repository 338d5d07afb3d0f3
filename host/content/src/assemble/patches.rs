//! Which patches reach what, and in what order.

use super::layer::{EVERY, Layer, Role, Subject};
use super::names::{Names, find_table, find_typed};
use super::report::Report;
use super::scope::Scope;
use super::{ModInput, Override};
use crate::tables::{Patch, SETTING};
use crate::tree::Node;
use crate::values::{Cell, Fields};
use crate::{Problem, suggest};
use emberkeep_api::Kind;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

/// The ids in each table.
pub type Ids<'a> = BTreeMap<&'static str, Vec<&'a str>>;

enum Reach {
    One(String),
    Every,
    OfMod(String),
    Tagged(String),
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
            match reach_of_override(table, id, &node, ids) {
                Ok((table, reach)) => patches.add(table, Cow::Owned(node), reach, it.optional),
                Err(_) if it.optional => {}
                Err(problem) => report.add(problem),
            }
        }
        patches
    }

    fn add(&mut self, table: &'static str, node: Cow<'a, Node>, reach: Reach, is_optional: bool) {
        let list = match &reach {
            Reach::One(id) => self.named.entry(table).or_default().entry(id.clone()).or_default(),
            _ => self.broad.entry(table).or_default(),
        };
        list.push(self.jobs.len());
        self.jobs.push(Job { node, reach, is_optional, has_reached: false.into() });
    }

    /// Warns of each patch to a tag that nothing has.
    pub fn review(&self, tags: &BTreeSet<&str>, report: &mut Report) {
        for job in self.jobs.iter().filter(|job| !job.has_reached.get()) {
            if let Reach::Tagged(tag) = &job.reach {
                let help = suggest(tag, tags.iter().copied().filter(|it| it != tag));
                let message = format!("this patch reaches nothing with the tag `{tag}`");
                report.warn(&job.node.key, message, help);
            }
        }
    }
}

fn broad(target: &str) -> Option<Reach> {
    let of_mod = target.split_once(':').filter(|(_, name)| *name == EVERY);
    let of_mod = of_mod.map(|(mod_id, _)| Reach::OfMod(mod_id.into()));
    let tagged = target.strip_prefix('#').map(|tag| Reach::Tagged(tag.into()));
    (target == EVERY).then_some(Reach::Every).or(of_mod).or(tagged)
}

/// `None` for a patch to an optional dependency that is not enabled.
fn reach_of_patch(
    patch: &Patch,
    writer: &str,
    ids: &Ids<'_>,
    names: &Names<'_>,
) -> Result<Option<Reach>, Problem> {
    let Patch { table, target, node } = patch;
    if !target.starts_with('#') && names.is_excused(target, &node.key, writer)? {
        return Ok(None);
    }
    if let Some(reach) = broad(target) {
        return Ok(Some(reach));
    }
    if let Some(&kind) = Kind::ALL.iter().find(|kind| kind.table() == *table) {
        return Ok(Some(Reach::One(names.definition(target, &node.key, writer, kind)?)));
    }
    let id = match target.split_once(':') {
        _ if *table == SETTING => super::names::full_id(target, writer),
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
) -> Result<(&'static str, Reach), Problem> {
    let table = find_table(table)?;
    node.table()?;
    let known = ids.get(table).map_or(&[][..], Vec::as_slice);
    match broad(id) {
        Some(reach) => Ok((table, reach)),
        None => Ok((table, Reach::One(known[find_typed(id, table, known)?].into()))),
    }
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
            let mut tags = cell.get("tags").map_or(&[][..], Cell::items).iter();
            let role = match &job.reach {
                Reach::One(_) => Role::Patch,
                Reach::OfMod(mod_id) if mod_id != subject.owner => continue,
                Reach::Tagged(tag) if !tags.any(|it| it.text() == Some(tag)) => continue,
                _ => Role::Broad,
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

//! `extends`: which definition each is a variant of, and whose code it runs.

use super::input::ModInput;
use super::names::Names;
use super::report::Report;
use crate::values::fields::EXTENDS;
use emberkeep_abi::schema::Schema;
use emberkeep_api::Kind;
use emberkeep_files::{Problem, tree::Node};
use std::collections::HashMap;

/// How many definitions can stand above a variant.
const MAX_ANCESTORS: usize = 16;

/// One definition, as its own mod writes it.
pub struct Declared<'a> {
    pub input: ModInput<'a>,
    pub name: &'a str,
    /// `mod:name`.
    pub id: String,
    pub kind: Kind,
    pub node: &'a Node,
    /// The id of what it extends.
    pub parent: Option<String>,
    /// The name of the furthest definition above it, or its own.
    pub ancestor: String,
    /// The id of the nearest definition that has code: itself, or one above it.
    pub runs: Option<String>,
    /// The schema of that code's tuning.
    pub tuning: Option<&'a Schema>,
}

enum Parent {
    None,
    At(usize),
    /// It extends something of an optional dependency that is not enabled.
    Absent,
    Broken,
}

/// Every definition that can be made, in load order.
pub fn trace<'a>(
    mods: &[ModInput<'a>],
    names: &mut Names<'_>,
    report: &mut Report,
) -> Vec<Declared<'a>> {
    let all: Vec<_> = mods.iter().flat_map(|&input| declared_by(input)).collect();
    let index_of: HashMap<_, _> =
        all.iter().enumerate().map(|(index, it)| (&*it.id, index)).collect();
    let link =
        |it| link(it, &index_of, names).map_err(|it| report.add(it)).unwrap_or(Parent::Broken);
    let links: Vec<_> = all.iter().map(link).collect();
    let mut traced = Vec::new();
    for (index, declared) in all.iter().enumerate() {
        let parent =
            |&index: &usize| if let Parent::At(it) = links[index] { Some(it) } else { None };
        let line: Vec<_> =
            std::iter::successors(Some(index), parent).take(MAX_ANCESTORS + 1).collect();
        let top = line[line.len() - 1];
        match links[top] {
            Parent::None => {
                let coded = line.iter().map(|&it| &all[it]).find(|it| it.runs.is_some());
                traced.push(Declared {
                    id: declared.id.clone(),
                    parent: line.get(1).map(|&it| all[it].id.clone()),
                    ancestor: all[top].id.clone(),
                    runs: coded.map(|it| it.id.clone()),
                    tuning: coded.and_then(|it| it.tuning),
                    ..*declared
                });
            }
            Parent::Absent => names.leave_out(&declared.id),
            Parent::Broken => {}
            Parent::At(_) => {
                endless(&all, &line).into_iter().for_each(|problem| report.add(problem));
            }
        }
    }
    traced
}

fn declared_by(input: ModInput<'_>) -> impl Iterator<Item = Declared<'_>> {
    input.data.tables.definitions.iter().map(move |(name, (kind, node))| {
        let id = format!("{}:{name}", input.id());
        let (runs, tuning) = (input.code_for(name).map(|_| id.clone()), input.tuning_of(name));
        Declared {
            input,
            name,
            ancestor: id.clone(),
            id,
            kind: *kind,
            node,
            parent: None,
            runs,
            tuning,
        }
    })
}

fn link(
    it: &Declared<'_>,
    index_of: &HashMap<&str, usize>,
    names: &Names<'_>,
) -> Result<Parent, Problem> {
    let Some(node) = it.node.get(EXTENDS) else { return Ok(Parent::None) };
    let parent = node.text("an id in quotes")?;
    let parent = names.definition(parent, &node.origin, it.input.id(), it.kind)?;
    Ok(parent.map_or(Parent::Absent, |id| Parent::At(index_of[&*id])))
}

/// The problem with a line that has no top. One that only leads into a cycle is not to blame for it.
fn endless(all: &[Declared<'_>], line: &[usize]) -> Option<Problem> {
    let at = &all[line[0]].node.at(EXTENDS).origin;
    let repeat = (1..line.len()).find(|&place| line[..place].contains(&line[place]));
    match repeat {
        None => Some(at.problem(format!("`extends` can go {MAX_ANCESTORS} deep at most"), None)),
        Some(end) if line[end] == line[0] => {
            let ids: Vec<_> = line[..=end].iter().map(|&it| all[it].id.as_str()).collect();
            let message = format!("`extends` goes round in a cycle: {}", ids.join(" → "));
            Some(at.problem(message, "remove one of those `extends`".to_owned()))
        }
        Some(_) => None,
    }
}

//! Compiles the mods' scripts, now that all the mods are known.

use super::input::ModInput;
use super::names::Names;
use super::report::Report;
use crate::tables::{SETTING, STAT, VARIABLE};
use emberkeep_api::Kind;
use emberkeep_catalog::{ABILITY, DASH, stats};
use emberkeep_files::Problem;
use emberkeep_scripted::{self as script, Scripts, Surroundings};
use std::collections::BTreeSet;

/// Compiles the scripts of `mods`, which are in load order.
pub fn compile(mods: &[ModInput<'_>], names: &Names<'_>, report: &mut Report) -> Vec<Scripts> {
    if mods.iter().all(|it| it.data.scripts.hash.is_none()) {
        return Vec::new();
    }
    let surroundings = surroundings(mods, names, report);
    let (mut compiled, mut libraries_before) = (Vec::new(), 0);
    for input in mods {
        libraries_before += usize::from(input.code.is_some());
        let own = &input.data.scripts;
        if own.hash.is_none() {
            continue;
        }
        let (parsed, declared) = (Vec::from_iter(&own.parsed), (&own.declared, input.code));
        match script::compile(input.id(), &parsed, declared, &surroundings) {
            Ok(mut scripts) => {
                scripts.libraries_before = libraries_before;
                scripts.files =
                    own.sources.iter().map(|it| it.path.to_string_lossy().into()).collect();
                compiled.push(scripts);
            }
            Err(mistakes) => own.problems(mistakes).into_iter().for_each(|it| report.add(it)),
        }
    }
    compiled
}

fn surroundings<'a>(
    mods: &[ModInput<'a>],
    names: &Names<'_>,
    report: &mut Report,
) -> Surroundings<'a> {
    let mut declarations = Vec::new();
    let mut stats: BTreeSet<_> =
        stats::BUILT_IN.iter().map(|(name, _)| (*name).to_owned()).collect();
    let (mut variables, mut settings) = (BTreeSet::new(), BTreeSet::new());
    for input in mods {
        let (id, data) = (input.id(), input.data);
        let own = data.scripts.hash.map(|_| &data.scripts.declared);
        declarations.extend(input.code.into_iter().chain(own).map(|it| (id, it)));
        stats.extend(data.tables.stats.keys().cloned());
        variables.extend(data.tables.variables.keys().cloned());
        settings.extend(data.settings().iter().map(|it| it.id.clone()));
    }
    let mut all =
        Surroundings::new(declarations, &mut |it| report.add(Problem::new(&it).of_mod(&it.mod_id)));
    let action = Kind::Action.table();
    let actions = names.kinds.iter().filter(|it| *it.1 == action).map(|it| it.0.clone());
    let actions = actions.chain([DASH, ABILITY].map(Into::into)).collect();
    all.words =
        [(STAT, stats), (VARIABLE, variables), (SETTING, settings), (action, actions)].into();
    all.things = names.kinds.clone();
    all.onlookers = mods.iter().filter(|it| it.is_onlooker()).map(ModInput::id).collect();
    all
}

//! Checks every mod's data against the others' and against its code, and makes the catalog.

mod assets;
mod declared;
mod definition;
mod definitions;
mod handlers;
mod input;
mod layer;
mod lineage;
mod names;
mod overrides;
mod particulars;
mod patches;
mod pools;
mod report;
mod scope;
mod scripts;
mod selector;

pub use input::ModInput;
pub use overrides::Override;

use crate::content::Content;
use crate::values::{Cell, Entry, Values};
use definition::Builder;
use definitions::Definitions;
use emberkeep_catalog::Catalog;
use emberkeep_files::Problem;
use names::Names;
use patches::{Desk, Patches};
use report::Report;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Checks and resolves the data of `mods`, which are in load order. Reports every problem at once.
pub fn assemble(mods: &[ModInput<'_>], overrides: &[Override]) -> Result<Content, Vec<Problem>> {
    let (mut content, mut catalog) = (Content::default(), Catalog::default());
    let (mut names, mut report) = (Names::new(mods), Report::default());
    mods.iter().flat_map(|&it| undefined_behaviours(it)).for_each(|it| report.add(it));
    let scripts = scripts::compile(mods, &names, &mut report);
    catalog.scripts = emberkeep_scripted::encode(&scripts);
    let all = lineage::trace(mods, &mut names, &mut report);
    assets::gather(mods, &mut content, &mut catalog);
    let replaced = assets::replace(mods, &names, &mut content, &mut report);
    let overridden = handlers::review(mods, &scripts, &names, &mut report);
    catalog.onlookers =
        mods.iter().filter(|it| it.is_onlooker()).map(|it| it.id().into()).collect();
    catalog.phrases = assets::phrases(mods, &mut report);
    let mut ids = declared::ids(mods);
    all.iter().for_each(|it| ids.entry(it.kind.table()).or_default().push(&it.id));
    let patches = Patches::gather(mods, overrides, &ids, &names, &mut report);

    // In this order, since the formulas and fields of each can use those before it.
    let mut desk = Desk { names: &names, patches: &patches, scope: Default::default(), report };
    let settings = declared::settings(&mut desk, mods, &mut catalog);
    let variables = declared::variables(&mut desk, mods, &mut catalog);
    let (stats, mut stat_fields) = declared::stats(&mut desk, mods, &mut catalog);
    let spellings = names.kinds.keys().chain(scripts.iter().flat_map(|it| &it.names)).collect();
    let mut definitions = Definitions::new(&all, &stat_fields, spellings);
    let mut entries: Vec<_> = all.iter().map(|it| definitions.entry(it, &mut desk)).collect();

    let (mut report, mut texts) = (desk.report, BTreeSet::new());
    stat_fields.retain(|it| it.default.as_ref().is_some_and(|it| !it.varying().is_empty()));
    for (entry, declared) in entries.iter().zip(&all) {
        let (texts, report, varying) = (&mut texts, &mut report, Vec::new());
        let builder = Builder { entry, catalog: &mut catalog, texts, report, varying };
        let mut def = builder.build(declared, &stat_fields);
        if let Some(room) = entry.cell.get("map").and_then(|it| names.room(it.text()?)) {
            def.room = Some(room.plan.clone());
            content.maps.insert(def.id(), room.map.clone());
        }
        catalog.definitions.push(def);
    }
    patches.review(&entries.iter().flat_map(|it| it.cell.tags()).collect(), &mut report);
    particulars::gather(&entries, &mut catalog, &mut texts, &mut report);
    for Entry { id, cell, .. } in &settings {
        texts.insert(id.clone());
        texts.extend(cell.get("value").and_then(Cell::text).map(Into::into));
    }
    pools::review(&entries, &mut report);
    content.warnings = with_flaws(mods, report.finish())?;
    content.warnings.extend(mods.iter().flat_map(|it| &it.data.warnings).cloned());
    texts.extend(scripts.iter().flat_map(|it| &it.names).cloned());
    catalog.names = texts.into_iter().collect();
    entries.extend([stats, settings, variables].into_iter().flatten());
    content.values = Arc::new(Values { entries, common: definitions.common, replaced, overridden });
    content.catalog = Arc::new(catalog);
    Ok(content)
}

/// Adds the mistakes that were found as files were read, and drops what may only follow from them.
fn with_flaws(
    mods: &[ModInput<'_>],
    outcome: Result<Vec<Problem>, Vec<Problem>>,
) -> Result<Vec<Problem>, Vec<Problem>> {
    let flaws: Vec<_> = mods.iter().flat_map(|it| it.data.problems()).cloned().collect();
    let mut problems = match outcome {
        Ok(warnings) if flaws.is_empty() => return Ok(warnings),
        outcome => outcome.err().unwrap_or_default(),
    };
    problems.retain(|it| {
        let same_line = |flaw: &Problem| (&flaw.file, flaw.line) == (&it.file, it.line);
        let of_flawed_mod = flaws.iter().any(|flaw| flaw.mod_id == it.mod_id);
        flaws.is_empty() || (of_flawed_mod && !flaws.iter().any(same_line))
    });
    problems.extend(flaws);
    // What has no line, such as a missing definition, is likely to follow from what has one.
    problems.sort_by_cached_key(|it| (it.line.is_none(), it.file.clone(), it.line));
    Err(problems)
}

fn undefined_behaviours(input: ModInput<'_>) -> impl Iterator<Item = Problem> {
    let behaviours =
        input.code.into_iter().flat_map(|code| &code.behaviours).filter(|it| !it.is_override());
    behaviours.filter_map(move |it| {
        let (kind, name) = (&it.kind, &it.name);
        let message =
            format!("the code registers the {kind} `{name}`, but no data file defines it");
        match input.data.tables.definitions.get(name) {
            Some((defined, _)) if defined.table() == kind => None,
            Some((_, node)) => Some(node.key.problem(message, format!("write `[{kind}.{name}]`"))),
            None => {
                let problem = Problem::new(message)
                    .of_mod(input.id())
                    .in_file(input.folder?.path.join("data"));
                Some(problem.advise(format!("add `[{kind}.{name}]` to a TOML file there")))
            }
        }
    })
}

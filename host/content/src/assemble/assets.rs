//! Sprites and sounds, and `[replace]`, by which one mod's, or its text, stand in for another's.

use super::input::ModInput;
use super::names::Names;
use super::report::Report;
use crate::content::Content;
use crate::sound;
use crate::values::{Patched, Wanted};
use emberkeep_catalog::{Catalog, Phrases, id_of};
use emberkeep_files::tree::{Node, Value};
use emberkeep_files::{self as files, Problem};
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

pub fn gather(mods: &[ModInput<'_>], content: &mut Content, catalog: &mut Catalog) {
    for input in mods {
        let (data, id) = (input.data, |name: &str| format!("{}:{name}", input.id()));
        content.sheets.extend(data.sheets.iter().map(|(name, it)| (id_of(&id(name)), it.clone())));
        content.sounds.extend(data.sounds.iter().map(|(name, it)| (id_of(&id(name)), it.clone())));
        content.translations.extend_from_slice(&data.translations);
        content.fonts.extend_from_slice(&data.fonts);
        catalog.clips.extend(data.sheets.values().flat_map(|it| it.clips.keys()));
        catalog.assets.extend(data.sheets.keys().chain(data.sounds.keys()).map(|it| id(it)));
    }
}

/// Puts each sprite and sound in the place of the one that it replaces, and lists those.
pub fn replace(
    mods: &[ModInput<'_>],
    names: &Names<'_>,
    content: &mut Content,
    report: &mut Report,
) -> Vec<Patched> {
    let mut replaced = BTreeMap::<String, Vec<(&str, String, &Node)>>::new();
    for input in mods {
        for (old, node) in &input.data.tables.replacements {
            match old_and_new(old, node, input.id(), names) {
                Ok(Some((old, new))) => {
                    replaced.entry(old).or_default().push((input.id(), new, node))
                }
                Ok(None) => {}
                Err(problem) => report.add(problem),
            }
        }
    }
    // Each is taken as its own mod has it, so that two can be swapped.
    let (sheets, sounds) = (content.sheets.clone(), content.sounds.clone());
    let replace = |(key, all): (String, Vec<(&str, String, &Node)>)| {
        for [(loser, _, lost), (winner, _, won)] in all.array_windows() {
            contest((loser, lost), (winner, won), &key, report);
        }
        let (_, new, node) = &all[all.len() - 1];
        let (old, new) = (id_of(&key), id_of(new));
        if let Some((was, is)) = sheets.get(&old).zip(sheets.get(&new)) {
            match is.in_place_of(was) {
                Ok(sheet) => drop(content.sheets.insert(old, sheet)),
                Err([width, height]) => {
                    let size = format!("{}×{}", is.image.width, is.image.height);
                    let message = format!(
                        "this picture is {size} pixels, and the one that it replaces is {width}×{height}"
                    );
                    let help = "make it that size or a whole multiple, or give it a sheet file";
                    report.add(node.origin.problem(message, help.to_owned()));
                }
            }
        }
        content.sounds.extend(sounds.get(&new).map(|it| (old, it.clone())));
        let owner = key.split(':').next().unwrap_or_default().to_owned();
        Patched {
            key,
            owner,
            conflict: all.len() > 1,
            by: all.iter().map(|it| it.0.into()).collect(),
        }
    };
    replaced.into_iter().map(replace).collect()
}

pub fn phrases(mods: &[ModInput<'_>], report: &mut Report) -> Phrases {
    let (mut phrases, mut latest) = (Phrases::default(), HashMap::new());
    for input in mods {
        for (old, node) in &input.data.tables.phrases {
            let added = (node.text("text in quotes"))
                .and_then(|new| phrases.add(old, new).map_err(|it| node.origin.problem(it, None)));
            added.unwrap_or_else(|problem| report.add(problem));
            if let Some(earlier) = latest.insert(old, (input.id(), node)) {
                contest(earlier, (input.id(), node), &format!("the text `{old}`"), report);
            }
        }
    }
    phrases
}

/// Warns that two mods replace one thing.
fn contest(
    (loser, lost): (&str, &Node),
    (winner, won): (&str, &Node),
    what: &str,
    report: &mut Report,
) {
    let help = format!("this wins over {}, since it loads later", lost.key.place());
    report.warn(&won.key, format!("{loser} and {winner} both replace {what}"), help);
}

/// Their ids; `None` if the old is of an optional dependency that is absent.
fn old_and_new(
    old: &str,
    node: &Node,
    writer: &str,
    names: &Names<'_>,
) -> Result<Option<(String, String)>, Problem> {
    let Value::Text(new) = &node.value else {
        let help = "write \"mod:sprites/old.png\" = \"sprites/new.png\"".to_owned();
        return Err(node.origin.problem("expected the path of a sprite or sound", help));
    };
    let is_sound = files::has_extension(Path::new(old), sound::EXTENSIONS);
    let wanted = if is_sound { Wanted::Sound } else { Wanted::Sprite };
    let new = names.find(new, &node.origin, writer, wanted)?;
    if names.is_excused(old, &node.key, writer)? {
        return Ok(None);
    }
    Ok(Some((names.find(old, &node.key, writer, wanted)?, new)))
}

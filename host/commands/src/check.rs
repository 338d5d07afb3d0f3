//! `emberkeep check`.

use crate::flags::Mods;
use crate::output::{Exit, Output};
use emberkeep_api::Kind;
use emberkeep_content::{Content, FileCache, ModData, ModTexts};
use emberkeep_files::Problem;
use emberkeep_maps::Map;
use emberkeep_mods::ModFolder;
use emberkeep_session::{Event, Session};
use emberkeep_text::Fonts;
use emberkeep_workshop::mods_in;
use std::path::Path;
use std::sync::Arc;

/// The depths at which formulas are tried. Deeper ones are reported when a run gets there.
const CHECKED_DEPTHS: std::ops::RangeInclusive<u32> = 2..=20;

pub fn check(path: &Path, mods: Mods, output: &Arc<Output>) -> Result<Exit, Problem> {
    if !emberkeep_mods::is_archive(path) {
        return check_loose(path, path, mods, output);
    }
    let options = mods.options();
    crate::check_archive::check_archive(path, &options, output, |copy| {
        check_loose(copy, path, mods, output)
    })
}

/// Checks a map, a mod or a folder of mods, which the user knows by `name`.
fn check_loose(
    path: &Path,
    name: &Path,
    mut mods: Mods,
    output: &Arc<Output>,
) -> Result<Exit, Problem> {
    // Before any mod is built, so that a map that cannot be read is refused at once.
    let loose_map = (!path.is_dir()).then(|| crate::map::load(path, output)).transpose()?;
    if loose_map.is_none() {
        mods.mods.push(path.into());
    }
    let session = Session::open(mods.options(), output.reporter())?;
    let content = session.content();
    let problems = match &loose_map {
        Some(map) => map_problems(map, &content),
        None => {
            let folders = mods_in(path).into_iter().filter_map(|it| ModFolder::open(&it).ok());
            folders.flat_map(|it| mod_problems(&it, &content)).collect()
        }
    };
    let is_sound = problems.iter().all(Problem::is_warning) && !session.has_problems();
    let warnings = content.check_depths(CHECKED_DEPTHS);
    problems.into_iter().chain(warnings).for_each(|problem| output.event(&Event::Problem(problem)));
    if !is_sound {
        return Ok(Exit::BadInput);
    }
    output.note(match output.warnings() {
        0 => format!("{} has no problems", name.display()),
        1 => format!("{} loads, with 1 warning", name.display()),
        count => format!("{} loads, with {count} warnings", name.display()),
    });
    Ok(Exit::Fine)
}

/// What is wrong with a mod that a session would load all the same.
pub(crate) fn mod_problems(folder: &ModFolder, content: &Content) -> Vec<Problem> {
    let texts = text_problems(folder, &Fonts::new(&content.fonts));
    room_problems(folder, content).into_iter().chain(texts).chain(folder.icon_problem()).collect()
}

fn map_problems(map: &Map, content: &Content) -> Vec<Problem> {
    let is_known = |enemy: &str| content.find(enemy, &[Kind::Enemy]).is_ok();
    emberkeep_maps::check(map, &is_known)
}

fn room_problems(folder: &ModFolder, content: &Content) -> Vec<Problem> {
    let own = content.maps.values().filter(|map| map.path.starts_with(&folder.path));
    own.flat_map(|map| map_problems(map, content)).map(|it| it.of_mod(&folder.id)).collect()
}

/// The session has told of files that cannot be read.
fn text_problems(folder: &ModFolder, fonts: &Fonts) -> Vec<Problem> {
    let Ok(data) = ModData::read(folder, &mut FileCache::default()) else { return Vec::new() };
    ModTexts::find(folder, &data).map(|it| it.undrawable(fonts)).unwrap_or_default()
}

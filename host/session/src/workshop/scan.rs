//! Bringing the roster up to date with the folders on disk.

use super::roster::{Entry, Roster};
use emberkeep_content::{FileCache, ModData, ModFolder, Problem, files};
use emberkeep_loader::CodeSource;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Reads the mods' manifests and data.
pub struct Scanner {
    pub base: PathBuf,
    /// Each is a mod, or a folder of mods. A later mod replaces an earlier one with its id.
    pub extra: Vec<PathBuf>,
    pub room: Option<PathBuf>,
    pub cache: FileCache,
}

/// What is on disk.
#[derive(Default)]
pub struct Findings {
    mods: BTreeMap<String, Found>,
    /// Folders whose manifests are wrong.
    unreadable: Vec<PathBuf>,
    room: Option<ModData>,
    problems: Vec<Problem>,
}

struct Found {
    folder: ModFolder,
    is_base: bool,
    data: Result<ModData, Vec<Problem>>,
}

/// The folder itself if it is a mod or holds none; otherwise the mods in it.
fn mods_in(folder: &Path) -> Vec<PathBuf> {
    let is_mod = |path: &Path| files::child(path, ModFolder::MANIFEST).is_some();
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut inside: Vec<_> = entries.map(|entry| entry.path()).collect();
    inside.retain(|path| !is_mod(folder) && !files::is_litter(path) && is_mod(path));
    inside.sort();
    if inside.is_empty() { vec![folder.to_owned()] } else { inside }
}

impl Scanner {
    pub fn scan(&mut self) -> Findings {
        let mut found = Findings::default();
        let base = mods_in(&self.base).into_iter().map(|path| (path, true));
        let extra = self.extra.iter().flat_map(|it| mods_in(it)).map(|path| (path, false));
        for (path, is_base) in base.chain(extra) {
            match ModFolder::open(&path) {
                Ok(folder) => {
                    let data = ModData::read(&folder, &mut self.cache);
                    let is_base = is_base || folder.path.starts_with(&self.base);
                    found.mods.insert(folder.id.clone(), Found { folder, is_base, data });
                }
                Err(problems) => {
                    found.problems.extend(problems);
                    let has_manifest = files::child(&path, ModFolder::MANIFEST).is_some();
                    found.unreadable.extend(path.canonicalize().ok().filter(|_| has_manifest));
                }
            }
        }
        if let Some(map) = &self.room {
            let room = ModData::of_map(map, &mut self.cache);
            found.room = room.map_err(|problems| found.problems.extend(problems)).ok();
        }
        found
    }
}

impl Findings {
    pub fn update(self, roster: &mut Roster) {
        // A mod with a typo in its manifest stays as it was.
        roster.entries.retain(|id, entry| {
            let found = self.mods.get(id).map(|found| &found.folder.path);
            found == Some(&entry.folder.path) || self.unreadable.contains(&entry.folder.path)
        });
        for (id, Found { folder, is_base, data }) in self.mods {
            let entry =
                roster.entries.entry(id).or_insert_with(|| Entry::new(folder.clone(), is_base));
            if entry.folder.path != folder.path {
                continue;
            }
            entry.is_native = CodeSource::of(&folder) != CodeSource::None;
            if !entry.is_native {
                (entry.build, entry.attempted) = (None, None);
                entry.code_problems.clear();
            }
            entry.folder = folder;
            entry.data_problems =
                data.map(|it| entry.data = Some(Arc::new(it))).err().unwrap_or_default();
        }
        roster.room = self.room.map(Arc::new).or(roster.room.take());
        roster.other_problems = self.problems;
    }
}

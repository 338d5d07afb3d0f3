//! Reads what is on disk now: the roster, and the data of the mods on it.

use crate::archives::Archives;
use emberkeep_content::{Allowance, FileCache, ModData, Override};
use emberkeep_files::saving::Texts;
use emberkeep_files::{self as files, Problem};
use emberkeep_mods::{
    CodeSource, ContentHash, Library, Listed, ModFolder, ModInfo, Origin, Roster, RunsAs,
    Selection, is_archive,
};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// Which mods a workshop is to keep ready.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// Where the library is.
    pub home: PathBuf,
    /// The profile, if not the current one.
    pub profile: Option<String>,
    /// Which of the base and installed mods to load.
    pub selection: Selection,
    /// Mods, folders of mods or archives, on top of those. Naming one is consent to its code.
    pub mods: Vec<PathBuf>,
    /// Whether those run as players will get them, in the sandbox.
    pub sandbox: bool,
    /// The ids of mods to do without, unless they are base mods.
    pub without: BTreeSet<String>,
    /// Values laid over the mods' data.
    pub overrides: Vec<Override>,
    /// A map that belongs to no mod.
    pub room: Option<PathBuf>,
}

/// What came of reading a mod's data.
pub type Reading = Result<Arc<ModData>, Vec<Problem>>;

/// What one scan found.
#[derive(Default)]
pub struct Findings {
    pub roster: Roster,
    /// For each usable mod, by id.
    pub data: BTreeMap<String, Reading>,
    pub room: Option<ModData>,
    /// With manifests, the command line and the room.
    pub problems: Vec<Problem>,
}

pub struct Scanner {
    base: PathBuf,
    /// While this lasts, no other game deletes the folders of the mods that it has listed.
    pub library: Library,
    /// The library's part of the roster, as it was when the profile was last taken up.
    chosen: Roster,
    is_safe_mode: bool,
    /// Stands in for the profile's mods at the next [`use_profile`](Self::use_profile).
    pub recorded: Option<Vec<ModInfo>>,
    archives: Archives,
    /// Each is a mod, or a folder of mods.
    pub folders: Vec<PathBuf>,
    sandbox: bool,
    without: BTreeSet<String>,
    room: Option<PathBuf>,
    /// For manifests and the room.
    cache: FileCache,
    /// For the data of each mod that can be edited, by its folder.
    caches: BTreeMap<PathBuf, FileCache>,
    /// The last good manifest in each folder, so that a typo leaves a mod as it was.
    manifests: BTreeMap<PathBuf, ModFolder>,
    /// The data of the mods whose files never change, which is read once.
    packaged: BTreeMap<ContentHash, Reading>,
}

/// The folder itself if it is a mod or holds none; otherwise the mods in it.
pub fn mods_in(folder: &Path) -> Vec<PathBuf> {
    mods_seen_in(folder, &mut Texts::default())
}

/// The same, with those whose manifests an editor has moved aside for a moment.
fn mods_seen_in(folder: &Path, texts: &mut Texts) -> Vec<PathBuf> {
    if ModFolder::is_in(folder, texts) {
        return vec![folder.to_owned()];
    }
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut inside: Vec<_> = entries.map(|entry| entry.path()).collect();
    inside.retain(|path| !files::is_litter(path) && ModFolder::is_in(path, texts));
    inside.sort();
    if inside.is_empty() { vec![folder.to_owned()] } else { inside }
}

impl Scanner {
    /// Archives are unpacked under `scratch`.
    pub fn open(plan: Plan, base: PathBuf, scratch: &Path) -> Result<Self, Problem> {
        let is_safe_mode = plan.selection == Selection::SafeMode;
        let mut library = match is_safe_mode {
            true => Library::open_as_it_was(&plan.home, &base, Vec::new()),
            false => Library::open(&plan.home, &base),
        };
        plan.profile.iter().try_for_each(|name| library.view_profile(name))?;
        let (zips, folders): (Vec<_>, Vec<_>) =
            plan.mods.into_iter().partition(|it| is_archive(it));
        let mut archives = Archives::default();
        zips.iter().for_each(|path| archives.unpack(path, scratch));
        let absolute = |path: PathBuf| std::path::absolute(&path).unwrap_or(path);
        Ok(Self {
            base,
            chosen: library.select(&plan.selection),
            library,
            is_safe_mode,
            recorded: None,
            archives,
            folders: folders.into_iter().map(absolute).collect(),
            sandbox: plan.sandbox,
            without: plan.without,
            room: plan.room.map(absolute),
            cache: FileCache::default(),
            caches: BTreeMap::new(),
            manifests: BTreeMap::new(),
            packaged: BTreeMap::new(),
        })
    }

    /// Takes up the library as it is now, under this profile.
    pub fn use_profile(&mut self, name: &str) -> Result<(), Problem> {
        self.library.refresh();
        self.library.view_profile(name)?;
        if !self.is_safe_mode {
            let selection = self.recorded.take().map_or(Selection::Profile, Selection::Recorded);
            self.chosen = self.library.select(&selection);
            let in_use: BTreeSet<_> = self.chosen.usable().filter_map(Listed::hash).collect();
            // One that was refused may fit now, beside other mods.
            self.packaged.retain(|hash, data| in_use.contains(hash) && data.is_ok());
        }
        Ok(())
    }

    /// Of two mods with one id, the later in this order is used: base, installed, in an archive on
    /// the command line, in a folder there.
    pub fn scan(&mut self) -> Findings {
        let mut problems = Vec::new();
        let mut found = self.read_manifests(&self.base.clone(), &mut problems);
        found.iter_mut().for_each(|it| it.origin = Origin::Base);
        found.extend(self.chosen.found().iter().filter(|it| !it.is_base()).cloned());
        let mut given = self.archives.mods.clone();
        for path in self.folders.clone() {
            let mods = self.read_manifests(&path, &mut problems).into_iter();
            given.extend(mods.map(|it| (it.clone(), Some(it.folder.path))));
        }
        let is_wanted = |it: &Listed| it.is_base() || !self.without.contains(&it.folder.id);
        given.retain(|(it, _)| is_wanted(it));
        found.retain(is_wanted);
        if self.sandbox {
            given.retain_mut(|(it, _)| {
                confine(&mut it.folder).map_err(|it| problems.push(it)).is_ok()
            });
        }
        problems.extend(duplicates(&given).into_iter().chain(self.archives.problems.clone()));
        found.extend(given.into_iter().map(|(it, _)| it));

        let mut profile = self.chosen.profile().clone();
        self.archives.packs.iter().for_each(|pack| pack.lay_over(&mut profile));
        let roster = Roster::decide(found, profile, self.chosen.problems().into());
        let data = self.read_data(&roster);
        let room = self.room.as_ref().map(|map| ModData::of_map(map, &mut self.cache));
        let room = room.and_then(|it| it.map_err(|more| problems.extend(more)).ok());
        Findings { roster, data, room, problems }
    }

    /// How soon to scan again though nothing is saved, if a file looked half-saved.
    pub fn look_again_in(&mut self) -> Option<Duration> {
        self.caches.values_mut().chain([&mut self.cache]).filter_map(FileCache::look_again_in).min()
    }

    /// The folders in which an edit matters, and some files elsewhere.
    pub fn inputs(&self) -> (Vec<PathBuf>, Vec<PathBuf>) {
        // The folder above tells of a mod's own folder coming back.
        let files = self.folders.iter().filter(|it| !it.exists()).chain(&self.room);
        (self.folders.iter().chain([&self.base]).cloned().collect(), files.cloned().collect())
    }

    fn read_manifests(&mut self, folder: &Path, problems: &mut Vec<Problem>) -> Vec<Listed> {
        let mut found = Vec::new();
        for path in mods_seen_in(folder, &mut self.cache.texts) {
            let folder = match ModFolder::reopen(&path, &mut self.cache.texts) {
                Ok(folder) => Some(folder),
                Err(more) => {
                    problems.extend(more);
                    let has_manifest = files::child(&path, ModFolder::MANIFEST).is_some();
                    let path = path.canonicalize().ok().filter(|_| has_manifest);
                    path.and_then(|it| self.manifests.remove(&it))
                }
            };
            let Some(folder) = folder else { continue };
            self.manifests.insert(folder.path.clone(), folder.clone());
            let is_base = folder.path.starts_with(&self.base);
            found.push(Listed::new(folder, if is_base { Origin::Base } else { Origin::Folder }));
        }
        found
    }

    /// Most mods fit in what each is sure of, so all are tried within that, on every core.
    fn read_data(&mut self, roster: &Roster) -> BTreeMap<String, Reading> {
        let places = roster.mods().iter().map(|it| (it.folder.id.clone(), it.folder.path.clone()));
        let places = BTreeMap::from_iter(places);
        let read = |it: &Listed, cache: &mut FileCache, limit| {
            let limit = if it.is_base() { usize::MAX } else { limit };
            cache.find_mods_in(&it.folder, &places);
            ModData::read_within(&it.folder, cache, limit).map(Arc::new)
        };
        let known = |it: &Listed| self.packaged.get(&it.hash()?).cloned();
        let mut cache_of = |it: &Listed| self.caches.remove(&it.folder.path).unwrap_or_default();
        let mut mods = Vec::from_iter(roster.usable().map(|it| (it, cache_of(it), known(it))));
        mods.par_iter_mut().filter(|(.., data)| data.is_none()).for_each(|(it, cache, data)| {
            *data = Some(read(it, cache, Allowance::LEAST)).filter(Result::is_ok);
        });
        let (mut allowance, mut all) = (Allowance::default(), BTreeMap::new());
        for (it, mut cache, data) in mods {
            let data = data.unwrap_or_else(|| {
                let data = read(it, &mut cache, allowance.left());
                let Some(hash) = it.hash() else { return data };
                data.map_err(|all| self.archives.relocate(hash, all))
            });
            // What has another mod's tiles must follow that mod.
            let borrows = |data: &Arc<ModData>| {
                data.map_files().any(|file| !file.starts_with(&it.folder.path))
            };
            match it.hash().filter(|_| !data.as_ref().is_ok_and(borrows)) {
                Some(hash) => drop(self.packaged.insert(hash, data.clone())),
                None => drop(self.caches.insert(it.folder.path.clone(), cache)),
            }
            all.insert(it.folder.id.clone(), data.inspect(|it| allowance.spend(it)));
        }
        all
    }
}

/// Has a mod's code run in the sandbox, if it can.
fn confine(folder: &mut ModFolder) -> Result<(), Problem> {
    if folder.code == CodeSource::Crate {
        folder.code = CodeSource::SandboxedCrate;
    }
    if folder.code.runs_as() != RunsAs::Native {
        return Ok(());
    }
    let problem = Problem::new("it has only native libraries, which cannot be sandboxed");
    Err(problem.of_mod(&folder.id).advise("pack it again from its source, or leave out --sandbox"))
}

/// A problem for each two different mods with one id that the user has named.
fn duplicates(given: &[(Listed, Option<PathBuf>)]) -> Vec<Problem> {
    let mut seen = BTreeMap::new();
    let clashes = given.iter().filter_map(|(Listed { folder, .. }, named_as)| {
        let (earlier, first) = seen.insert(&folder.id, (folder, named_as))?;
        let earlier =
            ModFolder { path: first.clone().filter(|_| earlier != folder)?, ..earlier.clone() };
        Some(earlier.duplicated_by(named_as.as_ref()?).note("the later one is used"))
    });
    clashes.collect()
}

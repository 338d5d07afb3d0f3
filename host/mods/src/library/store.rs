//! The library's files, and the locks that let several games share them.
//!
//! A mod's folder is named by its content and never changes. It is put in place before
//! `library.json` names it, and deleted only after that has stopped naming it, at a time when no
//! other game is running. So a kill at any moment leaves the old state or the new.

use super::state::{Record, State};
use crate::archive::{Budget, folder};
use crate::hash::ContentHash;
use crate::listing::{LISTING, Listing};
use crate::manifest::ModFolder;
use crate::package::{CARGO_LOCK, Package, hash_of, is_code};
use crate::roster::{Listed, Origin};
use emberkeep_files::{self as files, Problem};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// Every open library holds a shared lock on this file.
const IN_USE: &str = "in-use.lock";
/// Whoever changes `library.json` holds this one.
const CHANGING: &str = "changing.lock";
/// How the name of a folder begins that is not in place yet, or no longer.
const DRAFT: &str = ".draft";

#[derive(Default)]
pub struct Store {
    pub home: PathBuf,
    in_use: Option<File>,
}

impl Store {
    pub fn new(home: &Path) -> Self {
        Self { home: std::path::absolute(home).unwrap_or_else(|_| home.into()), in_use: None }
    }

    fn root(&self) -> PathBuf {
        self.home.join("library")
    }

    fn state_file(&self) -> PathBuf {
        self.home.join("library.json")
    }

    pub fn mods_folder(&self) -> PathBuf {
        self.home.join("mods")
    }

    pub fn folder(&self, id: &str, hash: ContentHash) -> PathBuf {
        self.root().join(format!("{id}-{hash:.24}"))
    }

    fn lock_file(&self, name: &str) -> io::Result<File> {
        let path = self.root().join(name);
        let writable = File::options().create(true).append(true).read(true).open(&path);
        writable.or_else(|error| File::open(path).or(Err(error)))
    }

    /// The state as it stands. The folders that it names stay for as long as this store lasts.
    pub fn read(&mut self) -> Result<State, Problem> {
        if self.in_use.is_none() {
            // Where there are no locks, nothing is ever swept either.
            self.in_use = self.lock_file(IN_USE).ok().filter(|file| file.lock_shared().is_ok());
        }
        if self.state_file().exists() {
            State::read(&self.state_file())
        } else {
            Ok(self.salvage())
        }
    }

    /// Finds the mods again once `library.json` has gone.
    fn salvage(&self) -> State {
        let found = fs::read_dir(self.root()).into_iter().flatten().flatten().filter_map(|entry| {
            let ModFolder { id, version, path, .. } = ModFolder::open(&entry.path()).ok()?;
            let (stamp, hash) = (stamp_of(&path)?, hash_in(&path)?);
            let record = Record { id, version, kept: true, stamp, source: None };
            (self.folder(&record.id, hash) == entry.path()).then_some((hash, record))
        });
        let mut state = State::default();
        state.installed.extend(found);
        state
    }

    /// Makes a change to the state as it is now, so that another game's changes are kept.
    pub fn change<R>(
        &mut self,
        edit: impl FnOnce(&mut State) -> Result<R, Problem>,
    ) -> Result<(State, R), Problem> {
        let lock = fs::create_dir_all(self.root()).and_then(|()| self.lock_file(CHANGING));
        let lock = lock.map_err(|error| self.unwritable(error))?;
        // Some network drives have no locks. Writes are whole even so.
        let _ = lock.lock();
        let before = self.read()?;
        let mut state = before.clone();
        let result = edit(&mut state)?;
        state.tidy();
        if state != before || !self.state_file().exists() {
            state.write(&self.state_file())?;
        }
        Ok((state, result))
    }

    /// Puts a package's folder in place, for a later change to name.
    pub fn place(&mut self, package: &Package) -> Result<(ContentHash, Record), Problem> {
        // Else a kill would leave a folder for `salvage` to take for an installed mod.
        if !self.state_file().exists() || self.in_use.is_none() {
            self.change(|_| Ok(()))?;
        }
        let (hash, ModFolder { id, version, .. }) = (package.hash(), &package.manifest);
        let folder = self.folder(id, hash);
        if hash_in(&folder) != Some(hash) {
            let draft = tempfile::Builder::new().prefix(DRAFT).tempdir_in(self.root());
            let draft = draft.map_err(|error| self.unwritable(error))?;
            package.write(&draft.path().join("new"), true)?;
            if folder.exists() && hash_in(&folder) != Some(hash) {
                let _ = fs::rename(&folder, draft.path().join("spoilt"));
            }
            // Another game may have put the same files there meanwhile.
            if let Err(error) = fs::rename(draft.path().join("new"), &folder)
                && hash_in(&folder) != Some(hash)
            {
                return Err(self.unwritable(error));
            }
            // The rename must reach the disk before the state does. Windows cannot be asked.
            let _ = File::open(self.root()).and_then(|root| root.sync_all());
        }
        let stamp = folder::stamp(&folder, &is_not_content)?;
        let (id, version) = (id.clone(), version.clone());
        Ok((hash, Record { id, version, kept: false, stamp, source: None }))
    }

    /// An installed mod as it is on disk. Consent holds only while its files are those of its hash.
    pub fn open(&self, hash: ContentHash, state: &State) -> Result<Listed, Problem> {
        let record @ Record { id, .. } = &state.installed[&hash];
        let spoilt = || {
            let cause = "its files have changed since it was installed";
            let problem = Problem::new(format!("Install {id} again: {cause}")).of_mod(id);
            problem.advise("to work on a mod, give its own folder with --mod")
        };
        let folder = ModFolder::open(&self.folder(id, hash)).ok().filter(|it| it.id == *id);
        let (origin, has_consented) = (Origin::Installed(hash), state.trusted.contains(&hash));
        let mut listed = Listed::packaged(folder.ok_or_else(spoilt)?, origin, has_consented);
        if listed.trustable().is_some() && self.verify(hash, record).is_none() {
            (listed.trusted, listed.problems) =
                (false, spoilt().in_file(&listed.folder.path).into());
        }
        Ok(listed)
    }

    /// Whether two installed editions are one mod, built for different platforms.
    pub fn are_twins(&self, id: &str, one: ContentHash, other: ContentHash) -> bool {
        let files_of = |hash| Listing::in_folder(&self.folder(id, hash)).map(|it| it.files);
        let Some((one, other)) = files_of(one).zip(files_of(other)) else { return false };
        [(&one, &other), (&other, &one)].iter().all(|(own, others)| {
            let fits = |(name, hash): (&String, _)| {
                others.get(name).map_or(is_code(name), |it| it == hash)
            };
            own.keys().any(|name| is_code(name)) && own.iter().all(fits)
        })
    }

    /// The stamp of an installed mod's folder, unless its files are no longer those of its hash.
    /// They are read only if the stamp has changed.
    pub fn verify(&self, hash: ContentHash, record: &Record) -> Option<ContentHash> {
        let folder = self.folder(&record.id, hash);
        stamp_of(&folder).filter(|&stamp| stamp == record.stamp || hash_in(&folder) == Some(hash))
    }

    /// Deletes what has been removed or was left by a kill, unless any other game is running.
    pub fn sweep(&mut self) {
        self.in_use = None;
        let Some(_alone) = self.lock_file(IN_USE).ok().filter(|it| it.try_lock().is_ok()) else {
            return;
        };
        let Ok(state) = State::read(&self.state_file()) else { return };
        let installed = state.installed.iter().map(|(hash, it)| self.folder(&it.id, *hash));
        let installed: BTreeSet<_> = installed.collect();
        for path in fs::read_dir(self.root()).into_iter().flatten().flatten().map(|it| it.path()) {
            // A mod's caches lie beside its folder, under the same name with an extension.
            if !installed.contains(&path.with_extension("")) && is_ours(&path) {
                let _ = fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path));
            }
        }
        files::sweep_temporaries(&self.home);
    }

    fn unwritable(&self, error: io::Error) -> Problem {
        Problem::new(format!("cannot change the installed mods: {error}"))
            .in_file(self.root())
            .advise("check that the disk has room, and that you can write to this folder")
    }
}

/// Whether the store made this, rather than a player who mistook it for the mods folder.
fn is_ours(path: &Path) -> bool {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_hash = |it: &str| it.len() == 24 && it.bytes().all(|it| it.is_ascii_hexdigit());
    name.starts_with(DRAFT) || name.rsplit('-').next().is_some_and(is_hash)
}

/// Hidden files do count here, since cargo would obey a `.cargo` folder that was added later.
fn is_not_content(folder: &Path, name: &str) -> bool {
    files::is_junk(name) || ([LISTING, CARGO_LOCK].contains(&name) && is_ours(folder))
}

fn stamp_of(folder: &Path) -> Option<ContentHash> {
    folder::stamp(folder, &is_not_content).ok()
}

fn hash_in(folder: &Path) -> Option<ContentHash> {
    let files = folder::read(folder, &is_not_content, &mut Budget::default());
    files.ok().map(|files| hash_of(&files))
}

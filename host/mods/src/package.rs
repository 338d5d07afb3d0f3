//! One mod's files, checked and held in memory.

use crate::archive::{Tree, names};
use crate::code::{CRATE, RunsAs};
use crate::confine::paths_leading_out;
use crate::hash::ContentHash;
use crate::listing::{Api, LISTING, Listing, read_toml};
use crate::manifest::ModFolder;
use crate::platform::Platform;
use emberkeep_files::{self as files, Problem, fold_path};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Cargo rewrites this as it builds, so it cannot be part of what a player has agreed to.
pub const CARGO_LOCK: &str = "Cargo.lock";
const LIBRARIES: &str = "lib/";
/// What a crate has beside a mod's own files. Players get its library instead.
pub const SOURCES: &[&str] = &[CRATE, "src", "build.rs", "rust-toolchain", "rust-toolchain.toml"];

/// One mod's files, checked and held in memory.
#[derive(Clone)]
pub struct Package {
    /// Its manifest. The path is where a user would look for it, which may be within an archive.
    pub manifest: ModFolder,
    files: Tree,
    api: Option<Api>,
}

impl Package {
    /// Checks the files of the mod that a user would look for at `place`.
    pub(crate) fn new(mut files: Tree, place: &Path) -> Result<Self, Vec<Problem>> {
        let here = |problem: Problem| problem.in_file(place);
        files.retain(|name, _| !names::is_litter(name) && !name.eq_ignore_ascii_case(CARGO_LOCK));
        let mut files = respell(files).map_err(here)?;
        let listing = files.remove(LISTING).map(|it| read_toml::<Listing>(LISTING, &it));
        let listing = listing.transpose().map_err(here)?;
        match &listing {
            Some(listing) => listing.verify(&files).map_err(here)?,
            // With a library that runs here, a player needs no compiler.
            None if has_library(&files, Platform::here())
                || has_library(&files, Platform::wasm()) =>
            {
                files.remove(CRATE);
            }
            None => {}
        }
        let manifest = examine(&files, place)?;
        Ok(Self { manifest, files, api: listing.and_then(|it| it.api) })
    }

    /// Names its content: the same for the same files, however they were packed.
    pub fn hash(&self) -> ContentHash {
        hash_of(&self.files)
    }

    /// Whether it has native code, as a library or as source.
    pub fn has_native_code(&self) -> bool {
        self.files.keys().any(|name| is_native_code(name))
    }

    /// How it runs for a player who has agreed to no more than they must.
    pub fn safest_way_to_run(&self) -> RunsAs {
        match has_library(&self.files, Platform::wasm()) {
            true => RunsAs::Sandbox,
            _ if self.has_native_code() => RunsAs::Native,
            _ => RunsAs::Data,
        }
    }

    /// The level of the API that its libraries need; zero if it does not say.
    pub fn api_level(&self) -> u32 {
        self.api.as_ref().map_or(0, |it| it.level)
    }

    /// Leaves its native code out, if it has a sandboxed build to run instead.
    pub fn keep_to_sandbox(&mut self) {
        if has_library(&self.files, Platform::wasm()) {
            self.files.retain(|name, _| !is_native_code(name));
        }
    }

    /// The platforms that it has libraries for.
    pub fn platforms(&self) -> BTreeSet<&str> {
        platforms(&self.files)
    }

    /// Adds a library that was built against this game.
    pub fn add_library(&mut self, platform: &Platform, library: Vec<u8>) {
        let folder = format!("{LIBRARIES}{platform}/");
        self.files.retain(|name, _| !name.starts_with(&folder));
        self.files
            .insert(format!("{folder}{}.{}", self.manifest.id, platform.extension()), library);
        self.api = self.api.take().max(Some(Api::of_this_game()));
    }

    /// Takes in the libraries of another build of the same mod.
    pub(crate) fn merge(&mut self, other: Self) -> Result<(), Problem> {
        let is_shared = |name: &&String| !name.starts_with(LIBRARIES);
        let mut shared = self.files.keys().chain(other.files.keys()).filter(is_shared);
        let lone = shared.find(|it| self.files.contains_key(*it) != other.files.contains_key(*it));
        let differ = |name: &str| {
            let (ours, theirs) = (self.manifest.path.display(), other.manifest.path.display());
            let message = format!("`{name}` is not the same in {ours} and {theirs}");
            let advice = "merge one build for each platform, all made from the same files";
            Problem::new(message).of_mod(&self.manifest.id).advise(advice)
        };
        if let Some(name) = lone {
            return Err(differ(name));
        }
        let mut merged = self.files.clone();
        for (name, theirs) in &other.files {
            let ours = merged.entry(name.clone()).or_insert_with(|| theirs.clone());
            if ours != theirs {
                // Git on Windows checks text out with other line endings.
                let text = |it: &[u8]| Some(str::from_utf8(it).ok()?.replace("\r\n", "\n"));
                let same = text(ours).filter(|it| Some(it) == text(theirs).as_ref());
                *ours = same.ok_or_else(|| differ(name))?.into_bytes();
            }
        }
        (self.files, self.api) = (merged, self.api.take().max(other.api));
        Ok(())
    }

    /// Its files, with a `package.toml`.
    pub(crate) fn listed(&self) -> Tree {
        let mut all = self.files.clone();
        all.insert(LISTING.into(), Listing::write(&self.files, self.api.clone()));
        all
    }

    /// Writes its files into a new folder, for as long as this program runs.
    pub fn unpack(&self, folder: &Path) -> Result<(), Problem> {
        self.write(folder, false)
    }

    /// The same; and if `durable`, safe from a power cut by the time that this returns.
    pub(crate) fn write(&self, folder: &Path, durable: bool) -> Result<(), Problem> {
        let listing = (&LISTING.to_owned(), &Listing::write(&self.files, self.api.clone()));
        write_files(self.files.iter().chain([listing]), folder, durable)
    }
}

/// Whether a file of a mod is a library, or part of its crate.
pub fn is_code(name: &str) -> bool {
    name.starts_with(LIBRARIES) || name.split('/').next().is_some_and(|it| SOURCES.contains(&it))
}

/// Whether a file could make a mod run as native code, on some platform.
fn is_native_code(name: &str) -> bool {
    let platform = name.strip_prefix(LIBRARIES).and_then(|it| it.split('/').next());
    name == CRATE || platform.is_some_and(|it| it != Platform::wasm().to_string())
}

/// The hash of a line for each file, in order of name, as `b3sum` would print them.
pub fn hash_of(files: &Tree) -> ContentHash {
    let lines = files.iter().map(|(name, it)| format!("{}  {name}\n", ContentHash::of_file(it)));
    ContentHash::of_file(String::from_iter(lines).as_bytes())
}

fn has_library(files: &Tree, platform: Platform) -> bool {
    platforms(files).contains(&*platform.to_string())
}

fn platforms(files: &Tree) -> BTreeSet<&str> {
    files.keys().filter_map(|it| Some(it.strip_prefix(LIBRARIES)?.split_once('/')?.0)).collect()
}

/// Gives the files that decide what a mod is their exact names, and each folder one spelling.
fn respell(files: Tree) -> Result<Tree, Problem> {
    let (mut folders, mut respelt) = (BTreeMap::new(), Vec::new());
    for (name, bytes) in files {
        let mut fixed = [ModFolder::MANIFEST, LISTING, CRATE].into_iter();
        let (folder, file) = names::split(&name);
        let mut path = String::new();
        for part in folder.split_inclusive('/') {
            path += part;
            if fold_path(&path).starts_with(LIBRARIES) {
                path = fold_path(&path);
            }
            path = folders.entry(fold_path(&path)).or_insert(path).clone();
        }
        path += fixed.find(|it| name.eq_ignore_ascii_case(it)).unwrap_or(file);
        respelt.push((path, name, bytes));
    }
    let mut spellings = BTreeMap::new();
    for (path, name, _) in &respelt {
        if let Some(other) = spellings.insert(fold_path(path), name) {
            let problem =
                Problem::new(format!("`{other}` and `{name}` differ only in letter case"));
            return Err(problem.advise("ask its author to keep only one"));
        }
    }
    names::check(respelt.iter().map(|(path, ..)| &**path))?;
    Ok(respelt.into_iter().map(|(path, _, bytes)| (path, bytes)).collect())
}

/// Reads the manifest, and refuses any path in the mod's files that leads out of its folder.
fn examine(files: &Tree, place: &Path) -> Result<ModFolder, Vec<Problem>> {
    let failed = |error| Problem::new(format!("cannot make a folder to unpack into: {error}"));
    let scratch = tempfile::Builder::new().prefix("emberkeep").tempdir().map_err(failed)?;
    let copy = scratch.path().canonicalize().map_err(failed)?.join("mod");
    write_files(files.iter().filter(|(name, _)| !name.starts_with(LIBRARIES)), &copy, false)?;
    let relocated = |all: Vec<Problem>| all.into_iter().map(|it| it.moved(&copy, place)).collect();
    let manifest = ModFolder::open(&copy).map_err(relocated)?;
    let maps = files.keys().map(String::as_str);
    let maps = maps.filter(|it| files::has_extension(Path::new(it), &["tmx", "tmj", "json"]));
    match paths_leading_out(&manifest, maps) {
        none if none.is_empty() => Ok(ModFolder { path: place.into(), ..manifest }),
        problems => Err(relocated(problems)),
    }
}

fn write_files<'a>(
    mut files: impl Iterator<Item = (&'a String, &'a Vec<u8>)>,
    folder: &Path,
    durable: bool,
) -> Result<(), Problem> {
    files.try_for_each(|(name, bytes)| {
        let path: PathBuf = [folder].into_iter().chain(name.split('/').map(Path::new)).collect();
        let write = || {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mut file = File::create_new(&path)?;
            file.write_all(bytes)?;
            if durable { file.sync_all() } else { Ok(()) }
        };
        write().map_err(|error: io::Error| {
            Problem::new(format!("cannot write this file: {error}")).in_file(&path)
        })
    })
}

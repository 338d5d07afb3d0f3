//! What an archive or a folder holds: finding the mods in it, and writing them out again.

use crate::archive::{Budget, Limits, Tree, folder, names, read, write};
use crate::helpers;
use crate::listing::LISTING;
use crate::manifest::ModFolder;
use crate::pack::{PACK, Pack};
use crate::package::{Package, SOURCES};
use crate::roster::Roster;
use emberkeep_files::{self as files, Problem};
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Cursor;
use std::path::{Path, PathBuf};

/// How deep zips can lie within zips, as when a mod site or a build service wraps one.
const MAX_NESTING: usize = 2;

/// Whether a path is a file that is, or that a player would take for, an archive of mods.
pub fn is_archive(path: &Path) -> bool {
    !path.is_dir() && files::has_extension(path, &["zip", "rar", "7z", "gz", "tgz", "tar", "xz"])
}

/// One or more mods, checked and held in memory.
#[derive(Clone, Default)]
pub struct Bundle {
    /// In order of id. Ids differ.
    pub packages: Vec<Package>,
    /// What makes them a mod pack.
    pub pack: Option<Pack>,
}

impl Bundle {
    /// Reads a zip or a folder, running none of it and leaving nothing on disk.
    pub fn read(path: &Path) -> Result<Self, Vec<Problem>> {
        Self::read_within(path, Limits::default())
    }

    /// The same, with other limits.
    pub fn read_within(path: &Path, limits: Limits) -> Result<Self, Vec<Problem>> {
        let mut budget = Budget::new(limits);
        let tree = match path.metadata().map_err(|error| files::unreadable(path, error))? {
            it if it.is_dir() => folder::read(path, &folder::is_passed_over, &mut budget),
            it if it.is_file() => read::unzip_file(path, &mut budget),
            _ => Err(Problem::new("this is neither a file nor a folder")),
        };
        let bundle = Self::find(tree.map_err(|it| it.or_in_file(path))?, path, &mut budget, 0)?;
        if bundle.packages.is_empty() && bundle.pack.is_none() {
            let problem = Problem::new("no mod here: there is no mod.toml in it").in_file(path);
            return Err(problem.advise("check that it is a mod for Emberkeep").into());
        }
        Ok(bundle)
    }

    /// Reads one mod as its author keeps it, leaving out its crate and any archives made earlier.
    pub fn read_authors(source: &ModFolder) -> Result<Package, Vec<Problem>> {
        let skip = |parent: &Path, name: &str| {
            let is_made = SOURCES.contains(&name) || name == LISTING;
            (parent == source.path && is_made)
                || folder::is_passed_over(parent, name)
                || is_archive(&parent.join(name))
        };
        let tree = folder::read(&source.path, &skip, &mut Budget::default());
        let mut package =
            Package::new(tree.map_err(|it| it.or_in_file(&source.path))?, &source.path)?;
        package.manifest.code = source.code.clone();
        Ok(package)
    }

    /// The mods that are on, as a mod pack. Each must be able to load.
    pub(crate) fn of_roster(roster: &Roster, pack: Pack) -> Result<Self, Vec<Problem>> {
        let mut problems: Vec<_> = roster.enabled().flat_map(|it| it.problems.clone()).collect();
        let mut packages = Vec::new();
        for it in roster.enabled().filter(|it| !it.is_base()) {
            match Self::read(&it.folder.path) {
                Ok(read) => packages.extend(read.packages),
                Err(more) => problems.extend(more),
            }
        }
        if problems.is_empty() { Ok(Self { packages, pack: Some(pack) }) } else { Err(problems) }
    }

    fn find(
        tree: Tree,
        place: &Path,
        budget: &mut Budget,
        depth: usize,
    ) -> Result<Self, Vec<Problem>> {
        let (mods, loose) = split_into_mods(tree);
        let (mut found, mut problems) = (Self::default(), Vec::new());
        for (root, mut files) in mods {
            let place: PathBuf = place.join(&root).components().collect();
            helpers::bring_in(&mut files, &root, &loose, budget)
                .map_err(|it| it.or_in_file(&place))?;
            match Package::new(files, &place) {
                Ok(package) => found.packages.push(package),
                Err(more) => problems.extend(more),
            }
        }
        let mut pack_file = None;
        for (name, bytes) in loose {
            let path = place.join(&name);
            if names::split(&name).1.eq_ignore_ascii_case(PACK) {
                pack_file.get_or_insert(bytes);
            } else if is_archive(&path) && depth < MAX_NESTING {
                let tree =
                    read::unzip(Cursor::new(bytes), budget).map_err(|it| it.or_in_file(&path))?;
                let inner = Self::find(tree, &path, budget, depth + 1)?;
                found.packages.extend(inner.packages);
                found.pack = found.pack.or(inner.pack);
            }
        }
        found.packages.sort_by(|a, b| a.manifest.id.cmp(&b.manifest.id));
        found.packages.dedup_by(|later, first| {
            let is_twin = later.manifest.id == first.manifest.id;
            if is_twin && later.hash() != first.hash() {
                problems.push(first.manifest.duplicated_by(&later.manifest.path));
            }
            is_twin
        });
        if !problems.is_empty() {
            return Err(problems);
        }
        if let Some(bytes) = pack_file {
            found.pack = Some(Pack::read(&bytes, &found.packages).map_err(|it| it.in_file(place))?);
        }
        Ok(found)
    }

    /// Takes in more mods. Two builds of one mod become one package, with the libraries of both.
    pub fn merge(&mut self, other: Self) -> Result<(), Problem> {
        let mut by_id = BTreeMap::new();
        for package in std::mem::take(&mut self.packages).into_iter().chain(other.packages) {
            match by_id.entry(package.manifest.id.clone()) {
                Entry::Vacant(place) => drop(place.insert(package)),
                Entry::Occupied(first) => first.into_mut().merge(package)?,
            }
        }
        (self.packages, self.pack) =
            (by_id.into_values().collect(), self.pack.take().or(other.pack));
        Ok(())
    }

    /// Checks that a zip at `path` would replace none of the `inputs`, and no file that was not packed.
    pub fn check_output(path: &Path, inputs: &[PathBuf]) -> Result<(), Problem> {
        if !files::has_extension(path, &["zip"]) {
            let problem = Problem::new("this name does not end in .zip").in_file(path);
            return Err(problem.advise("the game knows an archive by that ending"));
        }
        files::check_output(path, "zip", inputs.iter().map(PathBuf::as_path), |it| {
            let zip = File::open(it).ok().and_then(|file| zip::ZipArchive::new(file).ok());
            zip.is_some_and(|it| {
                [LISTING, PACK].iter().any(|name| it.index_for_name(name).is_some())
            })
        })
    }

    /// Writes a zip, whole or not at all.
    pub fn write(&self, path: &Path) -> Result<(), Problem> {
        files::write_atomically(path, &self.zip().map_err(|it| it.in_file(path))?)
    }

    /// The same mods always give the same bytes.
    pub fn zip(&self) -> Result<Vec<u8>, Problem> {
        let mut tree = Tree::new();
        let is_alone = self.packages.len() == 1 && self.pack.is_none();
        for package in &self.packages {
            let root =
                if is_alone { String::new() } else { format!("mods/{}/", package.manifest.id) };
            tree.extend(
                package.listed().into_iter().map(|(name, it)| (format!("{root}{name}"), it)),
            );
        }
        tree.extend(self.pack.iter().map(|pack| (PACK.into(), pack.write(&self.packages))));
        // What is written must be fit to install.
        let mut budget = Budget::default();
        for (name, bytes) in &tree {
            budget.spend(&names::tidy(name)?, bytes.len() as u64)?;
        }
        write::zip(&tree).map_err(|error| Problem::new(format!("cannot make this zip: {error}")))
    }
}

/// The files of each outermost folder that has a manifest, by that folder; and all the others.
fn split_into_mods(tree: Tree) -> (BTreeMap<String, Tree>, Tree) {
    let manifests = tree.keys().map(|name| names::split(name));
    let manifests = manifests.filter(|(_, name)| name.eq_ignore_ascii_case(ModFolder::MANIFEST));
    let roots: BTreeSet<_> = manifests.map(|(folder, _)| folder.to_owned()).collect();
    let (mut mods, mut loose) = (BTreeMap::<String, Tree>::new(), Tree::new());
    for (name, bytes) in tree {
        let mut ends = [0].into_iter().chain(name.match_indices('/').map(|(slash, _)| slash + 1));
        match ends.find(|&end| roots.contains(&name[..end])).map(|end| name.split_at(end)) {
            Some((root, rest)) => mods.entry(root.into()).or_default().insert(rest.into(), bytes),
            None => loose.insert(name.clone(), bytes),
        };
    }
    (mods, loose)
}

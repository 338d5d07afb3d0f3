//! Noticing that something was saved.

use emberkeep_files::{self as files, Problem};
use emberkeep_mods::ModFolder;
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

/// How deep under a mod's folder files are watched.
const MAX_DEPTH: usize = 9;
/// Elsewhere the system watches whole trees, but only a few. macOS takes a twelfth as many as the
/// files that a program may open, which is 256. Windows will not move a folder above one that is watched.
const BY_TREES: bool = !cfg!(target_os = "linux");
const MOST_TREES: usize = 16;

/// Says that something changed, but not what: comparing files afterwards copes with every way that
/// an editor has of saving. It watches folders, so a file that is replaced by a rename is still seen.
pub struct Watcher {
    inner: RecommendedWatcher,
    /// What the system has been given.
    watched: BTreeSet<PathBuf>,
    /// The folders in which a change matters.
    wanted: Arc<RwLock<BTreeSet<PathBuf>>>,
}

impl Watcher {
    /// A watcher that calls `changed`, on a thread of its own.
    pub fn new(changed: impl Fn() + Send + 'static) -> Result<Self, Problem> {
        let wanted = Arc::<RwLock<BTreeSet<PathBuf>>>::default();
        let folders = wanted.clone();
        let matters = move |path: &PathBuf| {
            let folders = folders.read().unwrap_or_else(PoisonError::into_inner);
            !files::is_litter(path) && path.ancestors().take(2).any(|it| folders.contains(it))
        };
        let inner = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let is_noise = event.is_ok_and(|event| {
                let is_change = !matches!(event.kind, EventKind::Access(_));
                !(event.need_rescan() || (is_change && event.paths.iter().any(&matters)))
            });
            if !is_noise {
                changed();
            }
        });
        Ok(Self {
            inner: inner.map_err(|error| cannot_watch(&error))?,
            watched: BTreeSet::new(),
            wanted,
        })
    }

    /// Watches all under `trees` but build output, and what is directly in `folders`, and no more.
    /// Returns whether any folder is newly watched, and so may have changed unseen.
    pub fn watch<'a>(
        &mut self,
        trees: impl IntoIterator<Item = &'a Path>,
        folders: impl IntoIterator<Item = &'a Path>,
    ) -> Result<bool, Problem> {
        let all =
            folders.into_iter().map(Path::to_owned).chain(trees.into_iter().flat_map(folders_in));
        // A tree is watched without the links in it.
        let all = BTreeSet::from_iter(all.flat_map(|it| it.canonicalize()));
        let (mut wanted, mode) = match BY_TREES {
            true => (tops(&all), RecursiveMode::Recursive),
            false => (all.clone(), RecursiveMode::NonRecursive),
        };
        let grew = {
            let mut known = self.wanted.write().unwrap_or_else(PoisonError::into_inner);
            let before = std::mem::replace(&mut *known, all);
            !known.is_subset(&before)
        };
        for gone in self.watched.difference(&wanted) {
            // The system has already dropped the watch on a folder that was deleted.
            let _ = self.inner.unwatch(gone);
        }
        let mut failure = None;
        // Watching again is harmless, and picks up a folder that was deleted and made anew.
        wanted.retain(|folder| {
            let result = self.inner.watch(folder, mode);
            if let Err(error) = &result
                && folder.exists()
            {
                failure = Some(cannot_watch(error));
            }
            result.is_ok()
        });
        self.watched = wanted;
        failure.map_or(Ok(grew), Err)
    }
}

/// At most [`MOST_TREES`] folders that have all of these in them.
fn tops(folders: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    let is_top = |it: &&PathBuf| !it.ancestors().skip(1).any(|above| folders.contains(above));
    let found = BTreeSet::from_iter(folders.iter().filter(is_top).cloned());
    let deepest = found.iter().map(|it| it.ancestors().count()).max().unwrap_or(0);
    if found.len() <= MOST_TREES || deepest <= 1 {
        return found;
    }
    let raised = |it: &PathBuf| {
        it.ancestors().nth((it.ancestors().count() == deepest).into()).map(Path::to_owned)
    };
    tops(&found.iter().filter_map(raised).collect())
}

fn folders_in(tree: &Path) -> impl Iterator<Item = PathBuf> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let (path, is_near) = (entry.path(), entry.depth() == 1);
        // A link within a mod leads nowhere new, but a folder of mods may hold links to mods.
        let is_linked_mod = || is_near && files::child(path, ModFolder::MANIFEST).is_some();
        let is_output = entry.file_name() == "target"
            && (is_near || path.with_file_name("Cargo.toml").exists());
        let is_folder = entry.file_type().is_dir() && (!entry.path_is_symlink() || is_linked_mod());
        entry.depth() == 0 || (is_folder && !files::is_litter(path) && !is_output)
    };
    let walk = walkdir::WalkDir::new(tree).follow_links(true).max_depth(MAX_DEPTH);
    walk.into_iter().filter_entry(is_wanted).flatten().map(|entry| entry.into_path())
}

fn cannot_watch(error: &notify::Error) -> Problem {
    Problem::new(format!("edits will not be noticed, because files cannot be watched: {error}"))
        .advise("close other programs that watch files, or raise the system's limit")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_folders_are_watched_as_a_few_trees() {
        let set = |all: &[&str]| BTreeSet::from_iter(all.iter().map(PathBuf::from));
        let mut folders = set(&["/game/base", "/game/base/ogre", "/game/base/ogre/src", "/imp"]);
        assert_eq!(tops(&folders), set(&["/game/base", "/imp"]));
        folders.extend((0..89).map(|it| format!("/home/store/{it}/files").into()));
        assert_eq!(tops(&folders), set(&["/game/base", "/home/store", "/imp"]));
    }
}

//! Telling a manifest that is caught in the middle of being saved from one that has been edited.
//!
//! Many editors empty a file and then fill it, or move it aside and write another. So a manifest
//! that has shrunk or gone is believed only once it has stayed so, as a data file is.

use super::mods_in;
use emberkeep_content::{ModFolder, Problem, files};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// For how long a manifest that looks half-saved is taken to be so.
const GRACE: Duration = Duration::from_secs(1);

/// Each folder's manifest as it was last believed.
#[derive(Default)]
pub struct Manifests {
    known: BTreeMap<PathBuf, Known>,
    /// When the first that is being held back will have stood for long enough.
    next_look: Option<Instant>,
}

/// In bytes. `None`, which is the least, for no file.
type Length = Option<u64>;

struct Known {
    folder: ModFolder,
    length: Length,
    /// The length that it has shrunk to, and since when.
    doubt: Option<(Length, Instant)>,
}

impl Manifests {
    /// The [`mods_in`] a folder, with any whose manifest may be about to come back.
    pub fn mods_in(&mut self, root: &Path) -> BTreeSet<PathBuf> {
        let has_gone = |it: &Known| matches!(it.doubt, Some((None, at)) if at.elapsed() >= GRACE);
        self.known.retain(|path, known| path.is_dir() && !has_gone(known));
        let known = self.known.keys().filter(|it| *it == root || it.parent() == Some(root));
        let mut all: BTreeSet<_> = known.cloned().collect();
        // A folder that shows no mods stands for itself.
        let has_any = !all.is_empty();
        let is_real = |it: &PathBuf| !has_any || it != root || length_in(root).is_some();
        all.extend(mods_in(root).into_iter().filter(is_real));
        all
    }

    pub fn open(&mut self, path: &Path) -> Result<ModFolder, Vec<Problem>> {
        // On both sides of reading, since a save may begin or end meanwhile.
        let (before, opened) = (length_in(path), ModFolder::open(path));
        let (length, now) = (before.min(length_in(path)), Instant::now());
        if let Some(known) = self.known.get_mut(path).filter(|it| length < it.length) {
            known.doubt.take_if(|(doubted, _)| *doubted != length);
            let until = known.doubt.get_or_insert((length, now)).1 + GRACE;
            if now < until {
                self.next_look = Some(self.next_look.map_or(until, |it| it.min(until)));
                return Ok(known.folder.clone());
            }
        }
        match opened.clone() {
            Ok(folder) => self.known.insert(path.into(), Known { folder, length, doubt: None }),
            Err(_) => self.known.remove(path),
        };
        opened
    }

    /// How soon to read the mods again though nothing is saved. It answers once for each doubt.
    pub fn look_again_in(&mut self) -> Option<Duration> {
        self.next_look.take().map(|time| time.saturating_duration_since(Instant::now()))
    }
}

fn length_in(folder: &Path) -> Length {
    Some(files::child(folder, ModFolder::MANIFEST)?.metadata().ok()?.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEAD: &str = "[mod]\nid = 'rats'\nversion = '1.0.0'\n";

    #[test]
    fn a_manifest_that_shrinks_or_goes_is_believed_only_once_it_has_stayed_so() {
        let root = tempfile::tempdir().unwrap();
        let (folder, file) = (root.path().join("rats"), root.path().join("rats/mod.toml"));
        let save = |text: &str| files::write_atomically(&file, text.as_bytes()).unwrap();
        let needs = |manifests: &mut Manifests| {
            assert_eq!(Vec::from_iter(&manifests.mods_in(root.path())), [&folder]);
            manifests.open(&folder).unwrap().dependencies.len()
        };
        let manifests = &mut Manifests::default();
        save(HEAD);
        assert_eq!(needs(manifests), 0);
        save(&format!("{HEAD}[dependencies]\nogre = '*'\n"));
        assert_eq!((needs(manifests), manifests.look_again_in()), (1, None));

        std::fs::remove_file(&file).unwrap();
        assert_eq!(needs(manifests), 1);
        for half_saved in ["", &HEAD[..9], HEAD] {
            save(half_saved);
            assert!(needs(manifests) == 1 && manifests.look_again_in().is_some());
        }
        let (_, since) = manifests.known.get_mut(&folder).unwrap().doubt.as_mut().unwrap();
        *since -= GRACE;
        assert_eq!((needs(manifests), manifests.look_again_in()), (0, None));
    }
}

//! Decoded files, kept until the files change.

use crate::room_plan::Room;
use crate::sound::Sound;
use crate::sprites::Sheet;
use crate::unread::Strays;
use emberkeep_files::{Problem, Stamp, saving::Texts, source::Source};
use emberkeep_mods::{Library, ModFolder};
use emberkeep_text::{Font, Translation};
use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use xxhash_rust::xxh3::Xxh3Default;

/// Decoded files, kept until the files change.
#[derive(Default)]
pub struct FileCache {
    pub(crate) sheets: Cache<Sheet>,
    pub(crate) sounds: Cache<Sound>,
    pub(crate) rooms: Cache<Room>,
    pub(crate) translations: Cache<Translation>,
    pub(crate) fonts: Cache<Font>,
    pub(crate) strays: Strays,
    /// Where the mods are that the one in hand depends on.
    pub(crate) neighbours: BTreeMap<String, PathBuf>,
    /// The text files.
    pub texts: Texts,
}

impl FileCache {
    /// For reading one of a library's mods.
    pub fn of(library: &Library, id: &str) -> Self {
        let (mut cache, mods) = (Self::default(), library.roster().mods());
        let places = mods.iter().map(|it| (it.folder.id.clone(), it.folder.path.clone())).collect();
        library.roster().get(id).inspect(|it| cache.find_mods_in(&it.folder, &places));
        cache
    }

    /// For reading a mod whose maps may use the tilesets of the base mods in this folder.
    pub fn beside(base: &Path, folder: &ModFolder) -> Self {
        let ids = folder.dependencies.keys().chain(folder.optional_dependencies.keys());
        let places = ids.map(|id| (id.clone(), base.join(id))).filter(|it| it.1.exists());
        Self { neighbours: places.collect(), ..Self::default() }
    }

    /// Says where each mod is, for the maps of `folder` that use another's tilesets.
    pub fn find_mods_in(&mut self, folder: &ModFolder, places: &BTreeMap<String, PathBuf>) {
        let ids = folder.dependencies.keys().chain(folder.optional_dependencies.keys());
        let found = ids.filter_map(|id| Some((id.clone(), places.get(id)?.clone()))).collect();
        if std::mem::replace(&mut self.neighbours, found) != self.neighbours {
            self.rooms.0.clear();
        }
    }

    /// How soon to read the mods again though nothing is saved, because a file that looked
    /// half-saved was held back. It answers once for each time that happens.
    pub fn look_again_in(&mut self) -> Option<Duration> {
        let times = self.texts.take_next_look().into_iter().chain(self.strays.next_look.take());
        times.min().map(|time| time.saturating_duration_since(Instant::now()))
    }
}

pub(crate) struct Cache<T>(HashMap<PathBuf, Cached<T>>);

struct Cached<T> {
    value: Arc<T>,
    inputs: Vec<(PathBuf, Stamp)>,
    text: Option<String>,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T> Cache<T> {
    /// `read` gives the value and every file that it came from. It may also depend on a `text` that
    /// has been read already.
    pub fn get(
        &mut self,
        path: &Path,
        text: Option<&Arc<Source>>,
        version: &mut Xxh3Default,
        read: impl FnOnce() -> Result<(T, Vec<PathBuf>), Vec<Problem>>,
    ) -> Result<Arc<T>, Vec<Problem>> {
        let text = text.map(|it| &it.text);
        let is_fresh = |it: &Cached<T>| {
            it.text.as_ref() == text
                && it.inputs.iter().all(|(path, stamp)| Stamp::of(path) == *stamp)
        };
        if !self.0.get(path).is_some_and(is_fresh) {
            // Stamped before reading where it can be, so that a save meanwhile is not missed.
            let known = self.0.get(path).into_iter().flat_map(|it| &it.inputs).map(|(it, _)| &**it);
            let before: HashMap<_, _> =
                known.chain([path]).map(|it| (it.to_owned(), Stamp::of(it))).collect();
            let (value, inputs) = read()?;
            let stamp = |it: &PathBuf| before.get(it).copied().unwrap_or_else(|| Stamp::of(it));
            let inputs = inputs.into_iter().map(|it| (it.clone(), stamp(&it))).collect();
            self.0.insert(
                path.to_owned(),
                Cached { value: Arc::new(value), inputs, text: text.cloned() },
            );
        }
        let cached = &self.0[path];
        (path, &cached.inputs, text).hash(version);
        Ok(cached.value.clone())
    }
}

//! One mod's files, parsed but not yet checked against any other mod or any code.

use crate::cache::FileCache;
use crate::room_plan::{Room, plan_of};
use crate::scripts::ScriptFiles;
use crate::settings::Setting;
use crate::sound::{self, Sound};
use crate::sprites::{self, Sheet};
use crate::tables::Tables;
use crate::unread::FONTS;
use emberkeep_api::Kind;
use emberkeep_files::{
    self as files, Problem,
    source::Source,
    tree::{Node, Value},
};
use emberkeep_maps::{Folder, decoded_size};
use emberkeep_mods::ModFolder;
use emberkeep_text::{Font, Translation};
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use xxhash_rust::xxh3::Xxh3Default;

/// The largest sound or font file, in bytes.
const MAX_FILE: u64 = 32 << 20;
/// Of the text files under one of a mod's folders together. Parsed, they are many times larger.
const MAX_TEXTS: usize = 16 << 20;
/// Of the sprites, sounds and maps of all the mods together, in memory. A small file can hold a
/// vast picture.
const MAX_ASSETS: usize = 512 << 20;

/// Shares out the memory for sprites, sounds and maps among mods, as they are read.
#[derive(Default)]
pub struct Allowance(usize);

impl Allowance {
    /// What any mod can have, however much the others have taken.
    pub const LEAST: usize = 1 << 20;

    /// How many bytes the next mod can take.
    pub fn left(&self) -> usize {
        MAX_ASSETS.saturating_sub(self.0).max(Self::LEAST)
    }

    /// Counts a mod that has been read.
    pub fn spend(&mut self, data: &ModData) {
        self.0 += data.asset_bytes;
    }
}

/// A snapshot of a mod's files, which can stand in while they hold a mistake.
#[derive(Debug, Default)]
pub struct ModData {
    pub(crate) tables: Tables,
    /// By path within the mod, [folded](files::fold_path), like the next two.
    pub(crate) sheets: BTreeMap<String, Arc<Sheet>>,
    pub(crate) sounds: BTreeMap<String, Arc<Sound>>,
    pub(crate) rooms: BTreeMap<String, Arc<Room>>,
    pub(crate) scripts: ScriptFiles,
    pub(crate) translations: Vec<Arc<Translation>>,
    pub(crate) fonts: Vec<Arc<Font>>,
    /// What stops nothing, but may not be meant.
    pub(crate) warnings: Vec<Problem>,
    /// What those take in memory.
    asset_bytes: usize,
    /// Of all but the scripts.
    version: u64,
}

/// Collects one mod's files and problems.
struct Reader<'a> {
    cache: &'a mut FileCache,
    data: ModData,
    version: Xxh3Default,
    problems: Vec<Problem>,
    max_assets: usize,
}

impl ModData {
    /// The namespace of what the command line defines.
    pub const COMMAND_LINE: &str = "emberkeep";
    /// The id of the room that [`ModData::of_map`] defines.
    pub const LOOSE_ROOM: &str = "emberkeep:room";

    /// Reads a mod's `data/`, `scripts/`, `sprites/`, `sounds/`, `music/`, `lang/` and `fonts/`, and the maps of its rooms.
    ///
    /// A mistake that leaves the rest of a data file readable is kept in [`problems`](Self::problems),
    /// so that [`assemble`](crate::assemble()) can report it together with those that it finds.
    pub fn read(folder: &ModFolder, cache: &mut FileCache) -> Result<Self, Vec<Problem>> {
        Self::read_within(folder, cache, MAX_ASSETS)
    }

    /// The same, with another limit on the bytes that its sprites, sounds and maps take together.
    pub fn read_within(
        folder: &ModFolder,
        cache: &mut FileCache,
        max_assets: usize,
    ) -> Result<Self, Vec<Problem>> {
        let mut reader = Reader { max_assets, ..Reader::new(cache) };
        match ScriptFiles::parse(&folder.id, reader.texts(folder, "scripts", &["ember"])) {
            Ok(scripts) => reader.data.scripts = scripts,
            Err(problems) => reader.problems.extend(problems),
        }
        reader.add_tables(folder);
        let outcome = reader.add_assets(folder);
        reader.problems.extend(outcome.err());
        reader.add_translations(folder);
        reader.review(folder);
        reader.finish().map_err(|all| all.into_iter().map(|it| it.of_mod(&folder.id)).collect())
    }

    /// Data that defines one room, from a map that belongs to no mod.
    pub fn of_map(path: &Path, cache: &mut FileCache) -> Result<Self, Vec<Problem>> {
        let mut reader = Reader::new(cache);
        let source = Source::new(None, path, "[room.room]\nmap = \"map\"".into());
        reader.data.tables.add_file(Self::COMMAND_LINE, &Node::parse(&source)?);
        reader.add_room("map".into(), path, &Folder::anywhere())?;
        reader.finish()
    }

    /// What players can choose, as its files give it.
    pub fn settings(&self) -> &[Setting] {
        &self.tables.settings
    }

    /// The same for a mod that has not been read, and without reading its pictures or sounds.
    pub fn settings_in(folder: &ModFolder) -> Vec<Setting> {
        let mut cache = FileCache::default();
        let mut reader = Reader::new(&mut cache);
        reader.add_tables(folder);
        reader.data.tables.settings
    }

    /// The mistakes in its data files that can be seen without any other mod or any code.
    pub fn problems(&self) -> &[Problem] {
        &self.tables.problems
    }

    /// Its mistakes that keep a mod from loading, whatever its code and the other mods are.
    pub fn errors_in(folder: &ModFolder) -> Vec<Problem> {
        let data = Self::read(folder, &mut FileCache::default());
        let mut problems = data.map_or_else(|unread| unread, |data| data.tables.problems);
        problems.retain(|it| !it.message.contains(Folder::ABSENT));
        problems
    }

    /// What stops nothing, but may not be meant.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// Whether the two were read from the same files, unchanged.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.is_same_but_for_scripts(other) && self.scripts_hash() == other.scripts_hash()
    }

    /// The same, whatever became of the scripts.
    pub fn is_same_but_for_scripts(&self, other: &Self) -> bool {
        self.version == other.version
    }

    /// The hash of its scripts, if it has any.
    pub fn scripts_hash(&self) -> Option<u64> {
        self.scripts.hash
    }

    /// Every file that its maps were read from.
    pub fn map_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.rooms.values().flat_map(|room| &room.map.sources)
    }
}

impl<'a> Reader<'a> {
    fn new(cache: &'a mut FileCache) -> Self {
        let (data, version) = (ModData::default(), Xxh3Default::new());
        Self { cache, data, version, problems: Vec::new(), max_assets: MAX_ASSETS }
    }

    fn finish(self) -> Result<ModData, Vec<Problem>> {
        let data = ModData { version: self.version.finish(), ..self.data };
        if self.problems.is_empty() {
            Ok(data)
        } else {
            Err([data.tables.problems, self.problems].concat())
        }
    }

    fn list(&mut self, root: &Path, folder: &str, extensions: &[&str]) -> Vec<PathBuf> {
        files::list(root, folder, extensions)
            .map_err(|it| self.problems.push(it))
            .unwrap_or_default()
    }

    /// The text files under a folder of the mod. One that is being saved is as it was before.
    fn texts(&mut self, owner: &ModFolder, folder: &str, extensions: &[&str]) -> Vec<Arc<Source>> {
        let mut paths: BTreeSet<_> =
            self.list(&owner.path, folder, extensions).into_iter().collect();
        let within = files::child(&owner.path, folder).unwrap_or_else(|| owner.path.join(folder));
        paths.extend(self.cache.texts.missed_in(&within, &paths));
        let (mut sources, mut length) = (Vec::new(), 0);
        for path in paths {
            let source = self.cache.texts.read(&path, Some(&owner.id));
            let Ok(Some(source)) = source.map_err(|it| self.problems.push(it)) else { continue };
            length += source.text.len();
            if length > MAX_TEXTS {
                let limit = MAX_TEXTS >> 20;
                let message = format!("the files here are over the limit of {limit} MiB together");
                self.problems.push(Problem::new(message).in_file(within));
                return Vec::new();
            }
            sources.push(source);
        }
        sources
    }

    fn add_tables(&mut self, folder: &ModFolder) {
        for source in self.texts(folder, "data", &["toml"]) {
            (&source.path, &source.text).hash(&mut self.version);
            let (tree, problems) = Node::parse_leniently(&source);
            match tree {
                Some(tree) => {
                    self.data.tables.problems.extend(problems);
                    self.data.tables.add_file(&folder.id, &tree);
                }
                None => self.problems.extend(problems),
            }
        }
        if folder.is_presentation {
            let meddling = self.data.tables.meddling();
            self.data.tables.problems.extend(meddling);
        }
        let copies = self.data.tables.copied_patches();
        self.data.tables.problems.extend(copies);
    }

    fn add_translations(&mut self, folder: &ModFolder) {
        for source in self.texts(folder, "lang", &["po"]) {
            let read = || Ok((Translation::read(&source)?, Vec::new()));
            match self.cache.translations.get(&source.path, Some(&source), &mut self.version, read)
            {
                Ok(it) => {
                    self.data.warnings.extend_from_slice(&it.warnings);
                    self.data.translations.push(it);
                }
                Err(problems) => self.problems.extend(problems),
            }
        }
    }

    /// Adds the warnings about files that nothing has read.
    fn review(&mut self, ModFolder { id, path: root, icon, .. }: &ModFolder) {
        let used = self.data.map_files().map(|it| name_within(root, it));
        let used = used.chain(icon.as_deref().map(files::fold_path)).collect();
        let strays = self.cache.strays.warnings(root, &used);
        strays.iter().for_each(|it| it.file.hash(&mut self.version));
        self.data.warnings.extend(strays);
        self.data.warnings.iter_mut().for_each(|it| it.mod_id = Some(id.clone()));
    }

    /// The mod's own maps that its rooms, and its patches to rooms, are given.
    fn maps_named(&self) -> BTreeSet<String> {
        let Tables { definitions, patches, .. } = &self.data.tables;
        let rooms = definitions.values().filter(|(kind, _)| *kind == Kind::Room).map(|(_, it)| it);
        let patches = patches.iter().filter(|it| it.table == Kind::Room.table()).map(|it| &it.node);
        let own_map = |node: &Node| match &node.get("map")?.value {
            Value::Text(path) if !path.contains(':') => Some(path.clone()),
            _ => None,
        };
        rooms.chain(patches).filter_map(own_map).collect()
    }

    /// Counts an asset.
    fn spend(&mut self, bytes: usize, path: &Path) -> Result<(), Problem> {
        self.data.asset_bytes += bytes;
        if self.data.asset_bytes <= self.max_assets {
            return Ok(());
        }
        let (left, limit) = (self.max_assets >> 20, MAX_ASSETS >> 20);
        let message = format!(
            "its sprites, sounds and maps take over {left} MiB, and all the mods' together can take {limit}"
        );
        let help = "use fewer or smaller ones, or fewer mods: a picture takes 4 bytes a pixel";
        Err(Problem::new(message).in_file(path).advise(help))
    }

    /// Fails only once there are too many to read on.
    fn add_assets(&mut self, owner: &ModFolder) -> Result<(), Problem> {
        let root = &owner.path;
        // All are counted by their headers before any is decoded.
        let sprites = self.list(root, "sprites", sprites::EXTENSIONS);
        let sizes = Vec::from_iter(sprites.iter().map(|it| decoded_size(it)));
        sprites.iter().zip(&sizes).try_for_each(|(path, &size)| self.spend(size, path))?;
        for (path, counted) in sprites.into_iter().zip(sizes) {
            match self.sheet(&path, &owner.id) {
                Ok(sheet) => {
                    self.spend(sheet.bytes().saturating_sub(counted), &path)?;
                    self.data.sheets.insert(name_within(root, &path), sheet);
                }
                // It is the PNG that is meant to be used.
                Err(problems) if sprites::is_source_of_png(&path) => {
                    self.data.warnings.extend(problems.into_iter().map(Problem::into_warning));
                }
                Err(problems) => self.problems.extend(problems),
            }
        }
        for path in ["sounds", "music"].map(|it| self.list(root, it, sound::EXTENSIONS)).concat() {
            let read = || Ok((read_sound(&path)?, vec![path.clone()]));
            match self.cache.sounds.get(&path, None, &mut self.version, read) {
                Ok(sound) => {
                    self.spend(sound.bytes(), &path)?;
                    self.data.sounds.insert(name_within(root, &path), sound);
                }
                Err(problems) => self.problems.extend(problems),
            }
        }
        for path in self.list(root, "fonts", FONTS) {
            match self.font(&path, &owner.id) {
                Ok(font) => {
                    self.spend(font.bytes(), &path)?;
                    self.data.fonts.push(font);
                }
                Err(problems) => self.problems.extend(problems),
            }
        }
        for map in self.maps_named() {
            let readable = owner.map_files(&self.cache.neighbours);
            self.add_room(files::fold_path(&map), &root.join(map), &readable)?;
        }
        Ok(())
    }

    fn sheet(&mut self, path: &Path, mod_id: &str) -> Result<Arc<Sheet>, Vec<Problem>> {
        let layout = self.cache.texts.read(&sprites::beside(path, "toml"), Some(mod_id))?;
        let inputs = || vec![path.into(), sprites::beside(path, "json")];
        let read = || Ok((sprites::read(path, layout.as_ref())?, inputs()));
        self.cache.sheets.get(path, layout.as_ref(), &mut self.version, read)
    }

    fn font(&mut self, path: &Path, mod_id: &str) -> Result<Arc<Font>, Vec<Problem>> {
        let style = self.cache.texts.read(&sprites::beside(path, "toml"), Some(mod_id))?;
        let read = || Ok((Font::read(path, MAX_FILE, style.as_ref())?, vec![path.into()]));
        self.cache.fonts.get(path, style.as_ref(), &mut self.version, read)
    }

    fn add_room(&mut self, name: String, path: &Path, files: &Folder) -> Result<(), Problem> {
        let read = || {
            let mut map = emberkeep_maps::load(path, files)?;
            map.sources.iter_mut().for_each(|it| *it = files.true_path(it));
            let (plan, sources) = (Arc::new(plan_of(&map)), map.sources.clone());
            Ok((Room { map: Arc::new(map), plan }, sources))
        };
        match self.cache.rooms.get(path, None, &mut self.version, read) {
            Ok(room) => {
                self.spend(room.bytes(), path)?;
                let warnings = &mut self.data.warnings;
                let news = room.map.warnings.iter().filter(|it| !warnings.contains(it));
                warnings.extend(Vec::from_iter(news.cloned()));
                self.data.rooms.insert(name, room);
            }
            // Rooms share tilesets, and one mistake in one is enough to hear of.
            Err(problems) if problems.iter().all(|it| self.problems.contains(it)) => {}
            Err(problems) => self.problems.extend(problems),
        }
        Ok(())
    }
}

fn name_within(root: &Path, path: &Path) -> String {
    files::fold_path(&path.strip_prefix(root).unwrap_or(path).to_string_lossy())
}

fn read_sound(path: &Path) -> Result<Sound, Problem> {
    Sound::new(files::read(path, MAX_FILE)?).map_err(|why| {
        let problem = Problem::new(format!("this sound cannot be played: {why}")).in_file(path);
        problem.advise("save it as WAV, Ogg Vorbis, MP3 or FLAC")
    })
}

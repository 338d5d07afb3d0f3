//! One mod's files, parsed but not yet checked against any other mod or any code.

use crate::files::{self, Stamp};
use crate::manifest::check_name;
use crate::source::Source;
use crate::tree::{Node, Value};
use crate::{ModFolder, Problem, Sheet};
use emberkeep_api::Kind;
use emberkeep_maps::{Folder, Map};
use emberkeep_sim::catalog::{MarkerPlan, RoomPlan};
use std::collections::{BTreeMap, HashMap};
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use xxhash_rust::xxh3::Xxh3Default;

/// The largest sound file, in bytes.
const MAX_SOUND: u64 = 32 << 20;
/// The table of stats, beside one for each [`Kind`].
const STAT: &str = "stat";

/// A map, and what it means to the game.
#[derive(Debug)]
pub(crate) struct Room {
    pub map: Arc<Map>,
    pub plan: Arc<RoomPlan>,
}

/// A snapshot of a mod's files, which can stand in while they hold a mistake.
#[derive(Debug, Default)]
pub struct ModData {
    pub(crate) definitions: BTreeMap<String, (Kind, Node)>,
    pub(crate) stats: BTreeMap<String, Node>,
    /// By path within the mod, in lower case.
    pub(crate) sheets: BTreeMap<String, Arc<Sheet>>,
    pub(crate) sounds: BTreeMap<String, Arc<Vec<u8>>>,
    /// By the name of the definition.
    pub(crate) rooms: BTreeMap<String, Arc<Room>>,
    version: u64,
}

/// Decoded files, kept until the files change.
#[derive(Default)]
pub struct FileCache {
    sheets: Cache<Sheet>,
    sounds: Cache<Vec<u8>>,
    rooms: Cache<Room>,
}

struct Cache<T>(HashMap<PathBuf, Cached<T>>);

struct Cached<T> {
    value: Arc<T>,
    inputs: Vec<(PathBuf, Stamp)>,
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T> Cache<T> {
    /// `read` gives the value and every file that it came from.
    fn get(
        &mut self,
        path: &Path,
        version: &mut Xxh3Default,
        read: impl FnOnce() -> Result<(T, Vec<PathBuf>), Vec<Problem>>,
    ) -> Result<Arc<T>, Vec<Problem>> {
        let is_fresh =
            |it: &Cached<T>| it.inputs.iter().all(|(path, stamp)| Stamp::of(path) == *stamp);
        if !self.0.get(path).is_some_and(is_fresh) {
            // Stamped before reading where it can be, so that a save meanwhile is not missed.
            let known = self.0.get(path).into_iter().flat_map(|it| &it.inputs).map(|(it, _)| &**it);
            let before: HashMap<_, _> =
                known.chain([path]).map(|it| (it.to_owned(), Stamp::of(it))).collect();
            let (value, inputs) = read()?;
            let stamp = |it: &PathBuf| before.get(it).copied().unwrap_or_else(|| Stamp::of(it));
            let inputs = inputs.into_iter().map(|it| (it.clone(), stamp(&it))).collect();
            self.0.insert(path.to_owned(), Cached { value: Arc::new(value), inputs });
        }
        let cached = &self.0[path];
        cached.inputs.hash(version);
        Ok(cached.value.clone())
    }
}

/// Collects one mod's files and problems.
struct Reader<'a> {
    cache: &'a mut FileCache,
    data: ModData,
    version: Xxh3Default,
    problems: Vec<Problem>,
}

impl ModData {
    /// The namespace of what the command line defines.
    pub const COMMAND_LINE: &str = "emberkeep";
    /// The id of the room that [`ModData::of_map`] defines.
    pub const LOOSE_ROOM: &str = "emberkeep:room";

    /// Reads a mod's `data/`, `sprites/` and `sounds/`, and the maps of its rooms.
    pub fn read(folder: &ModFolder, cache: &mut FileCache) -> Result<Self, Vec<Problem>> {
        let mut reader = Reader::new(cache);
        let root = &folder.path;
        for path in reader.list(root, "data", &["toml"]) {
            let tree = Source::read(&path, Some(&folder.id)).and_then(|source| {
                (&source.path, &source.text).hash(&mut reader.version);
                Node::parse(&source)
            });
            let result = tree.and_then(|tree| reader.add_tables(&tree));
            reader.problems.extend(result.err());
        }
        reader.add_assets(root);
        let rooms = reader.data.definitions.iter().filter(|(_, (kind, _))| *kind == Kind::Room);
        let maps: Vec<_> = rooms
            .filter_map(|(name, (_, it))| Some((name.clone(), it.get("map")?.clone())))
            .collect();
        for (name, map) in maps {
            if let Value::Text(path) = &map.value {
                reader.add_room(name, &root.join(path), &Folder::confined_to(root));
            }
        }
        reader.finish().map_err(|all| all.into_iter().map(|it| it.of_mod(&folder.id)).collect())
    }

    /// Data that defines one room, from a map that belongs to no mod.
    pub fn of_map(path: &Path, cache: &mut FileCache) -> Result<Self, Vec<Problem>> {
        let mut reader = Reader::new(cache);
        let text = "[room.room]\nmap = \"\"".to_owned();
        reader.add_tables(&Node::parse(&Arc::new(Source {
            mod_id: None,
            path: path.into(),
            text,
        }))?)?;
        reader.add_room("room".into(), path, &Folder::anywhere());
        reader.finish()
    }

    /// Whether the two were read from the same files, unchanged.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.version == other.version
    }

    /// Every file that its maps were read from.
    pub fn map_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.rooms.values().flat_map(|room| &room.map.sources)
    }
}

impl<'a> Reader<'a> {
    fn new(cache: &'a mut FileCache) -> Self {
        Self { cache, data: ModData::default(), version: Xxh3Default::new(), problems: Vec::new() }
    }

    fn finish(self) -> Result<ModData, Vec<Problem>> {
        let data = ModData { version: self.version.finish(), ..self.data };
        if self.problems.is_empty() { Ok(data) } else { Err(self.problems) }
    }

    fn list(&mut self, root: &Path, folder: &str, extensions: &[&str]) -> Vec<PathBuf> {
        files::list(root, folder, extensions)
            .map_err(|it| self.problems.push(it))
            .unwrap_or_default()
    }

    fn add_tables(&mut self, file: &Node) -> Result<(), Problem> {
        for (table, entries) in file.table()? {
            let kind = Kind::ALL.iter().copied().find(|kind| kind.table() == table);
            if kind.is_none() && table != STAT {
                let known: Vec<_> =
                    Kind::ALL.iter().map(|kind| kind.table()).chain([STAT]).collect();
                self.problems.push(entries.unknown_field(table, "a data file", &known));
                continue;
            }
            for (name, node) in entries.table()? {
                if node.as_table().is_none() {
                    let help = format!("start a definition with `[{table}.name]`");
                    return Err(node.key.problem(format!("`{name}` is not in a definition"), help));
                }
                check_name(name).map_err(|it| node.key.problem(it.message, it.help))?;
                let earlier = match kind {
                    Some(kind) => {
                        let definition = (kind, node.clone());
                        self.data.definitions.insert(name.clone(), definition).map(|(_, it)| it)
                    }
                    None => self.data.stats.insert(name.clone(), node.clone()),
                };
                if let Some(Node { key, .. }) = earlier {
                    let help =
                        format!("the other is at {}:{}", key.source.path.display(), key.line());
                    self.problems
                        .push(node.key.problem(format!("`{name}` is defined twice"), help));
                }
            }
        }
        Ok(())
    }

    fn add_assets(&mut self, root: &Path) {
        let name =
            |path: &Path| asset_name(&path.strip_prefix(root).unwrap_or(path).to_string_lossy());
        for path in self.list(root, "sprites", &["png"]) {
            let read = || Ok((Sheet::read(&path)?, vec![path.clone(), Sheet::layout_path(&path)]));
            match self.cache.sheets.get(&path, &mut self.version, read) {
                Ok(sheet) => drop(self.data.sheets.insert(name(&path), sheet)),
                Err(problems) => self.problems.extend(problems),
            }
        }
        for path in self.list(root, "sounds", &["wav", "ogg"]) {
            let read = || Ok((files::read(&path, MAX_SOUND)?, vec![path.clone()]));
            match self.cache.sounds.get(&path, &mut self.version, read) {
                Ok(sound) => drop(self.data.sounds.insert(name(&path), sound)),
                Err(problems) => self.problems.extend(problems),
            }
        }
    }

    fn add_room(&mut self, name: String, path: &Path, files: &Folder) {
        let read = || {
            let map = emberkeep_maps::load(path, files).map_err(Problem::from)?;
            let (plan, sources) = (Arc::new(plan_of(&map)), map.sources.clone());
            Ok((Room { map: Arc::new(map), plan }, sources))
        };
        match self.cache.rooms.get(path, &mut self.version, read) {
            Ok(room) => drop(self.data.rooms.insert(name, room)),
            // Rooms share tilesets, and one mistake in one is enough to hear of.
            Err(problems) if problems.iter().all(|it| self.problems.contains(it)) => {}
            Err(problems) => self.problems.extend(problems),
        }
    }
}

/// The one spelling of a path within a mod, so that it is found from any platform.
pub(crate) fn asset_name(path: &str) -> String {
    path.replace('\\', "/").trim_start_matches("./").to_lowercase()
}

fn plan_of(map: &Map) -> RoomPlan {
    let markers = map.markers.iter().map(|it| MarkerPlan {
        id: it.id,
        class: it.class.clone(),
        name: it.name.clone(),
        center: it.center,
        size: it.size,
        angle: it.angle,
        obstacles: it.obstacles.clone(),
        properties: it
            .properties
            .iter()
            .map(|(key, it)| (key.to_lowercase(), it.to_string()))
            .collect(),
    });
    RoomPlan { terrain: map.terrain.clone(), markers: markers.collect() }
}

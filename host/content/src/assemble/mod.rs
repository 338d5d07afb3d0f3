//! Checks every mod's data against the others' and against its code, and makes the catalog.

mod definition;
mod names;
mod overrides;
mod tuning;

pub use overrides::Override;

use crate::tree::Node;
use crate::{ModData, ModFolder, Problem, Sheet};
use emberkeep_abi::declare::Declarations;
use emberkeep_abi::schema::Schema;
use emberkeep_api::{Id, Kind, Name};
use emberkeep_maps::Map;
use emberkeep_sim::catalog::{Catalog, Def, Stat, id_of};
use names::Names;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::Arc;

/// One mod, as it is to be run.
#[derive(Clone, Copy)]
pub struct ModInput<'a> {
    /// Its manifest; `None` for what the command line defines.
    pub folder: Option<&'a ModFolder>,
    /// Its files.
    pub data: &'a ModData,
    /// What its code registers, if it has any.
    pub code: Option<&'a Declarations>,
}

impl<'a> ModInput<'a> {
    fn id(&self) -> &'a str {
        self.folder.map_or(ModData::COMMAND_LINE, |folder| &folder.id)
    }

    /// The schema of a definition's tuning.
    fn tuning_of(&self, name: &str) -> Option<&'a Schema> {
        let code = self.code?;
        let key = code.behaviours.iter().find(|it| it.name == name)?.tuning?;
        code.types.iter().find(|it| it.key == key).map(|it| &it.schema)
    }
}

/// All the data of a set of mods.
#[derive(Clone, Debug, Default)]
pub struct Content {
    /// The simulation's part.
    pub catalog: Arc<Catalog>,
    /// Sprites. One that has not changed keeps its `Arc` across reloads.
    pub sheets: BTreeMap<Id, Arc<Sheet>>,
    /// WAV and Ogg files, undecoded.
    pub sounds: BTreeMap<Id, Arc<Vec<u8>>>,
    /// The map of each room.
    pub maps: BTreeMap<Id, Arc<Map>>,
}

impl Content {
    /// The definition with this id.
    pub fn definition(&self, id: Id) -> Option<&Def> {
        self.catalog.definitions.iter().find(|def| def.id() == id)
    }

    /// The definitions of one kind, in load order.
    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Def> {
        self.catalog.definitions.iter().filter(move |def| def.kind == kind)
    }

    /// The definition that a user means by `mod:name`, or by `name` if only one of `kinds` has it.
    pub fn find(&self, typed: &str, kinds: &[Kind]) -> Result<&Def, Problem> {
        let defs: Vec<_> = kinds.iter().flat_map(|&kind| self.of_kind(kind)).collect();
        let names: Vec<_> = defs.iter().map(|def| def.name.as_str()).collect();
        Ok(defs[names::find_typed(typed, kinds[0], &names)?])
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StatFields {
    #[serde(default)]
    default: f32,
    min: Option<f32>,
    max: Option<f32>,
    #[serde(rename = "description")]
    _description: Option<String>,
}

/// Checks and resolves the data of `mods`, which are in load order. Reports every problem at once.
pub fn assemble(mods: &[ModInput<'_>], overrides: &[Override]) -> Result<Content, Vec<Problem>> {
    let (mut content, mut catalog, mut problems) = (Content::default(), Catalog::default(), vec![]);
    let mut names = Names::new(mods);
    let mut tables: Vec<Table<'_>> = Vec::new();
    for &input in mods {
        let id = |name: &str| format!("{}:{name}", input.id());
        content
            .sheets
            .extend(input.data.sheets.iter().map(|(name, it)| (id_of(&id(name)), it.clone())));
        content
            .sounds
            .extend(input.data.sounds.iter().map(|(name, it)| (id_of(&id(name)), it.clone())));
        content
            .maps
            .extend(input.data.rooms.iter().map(|(name, it)| (id_of(&id(name)), it.map.clone())));
        catalog
            .assets
            .extend(input.data.sheets.keys().chain(input.data.sounds.keys()).map(|it| id(it)));
        for (name, node) in &input.data.stats {
            match read_stat(name, node) {
                Ok(stat) => catalog.stats.push(stat),
                Err(found) => problems.extend(found),
            }
        }
        problems.extend(undefined_behaviours(input));
        tables.extend(input.data.definitions.iter().map(|(name, (kind, node))| Table {
            input,
            name,
            id: id(name),
            kind: *kind,
            node: node.clone(),
        }));
    }
    problems.extend(overrides.iter().filter_map(|it| it.apply(&mut tables).err()));
    for table in &tables {
        match definition::read(table, &catalog.stats, &mut names) {
            Ok(def) => catalog.definitions.push(def),
            Err(found) => problems.extend(found),
        }
    }
    catalog.names = names.into_texts();
    content.catalog = Arc::new(catalog);
    if problems.is_empty() { Ok(content) } else { Err(problems) }
}

/// One definition's table, with whatever has been laid over it.
struct Table<'a> {
    input: ModInput<'a>,
    name: &'a str,
    /// `mod:name`.
    id: String,
    kind: Kind,
    node: Node,
}

fn read_stat(name: &str, node: &Node) -> Result<Stat, Vec<Problem>> {
    let StatFields { default, min, max, .. } = node.read(&format!("the stat `{name}`"))?;
    let (min, max) = (min.unwrap_or(f32::MIN), max.unwrap_or(f32::MAX));
    if min > max {
        return Err(node.at("min").origin.problem("`min` is above `max`", None).into());
    }
    Ok(Stat { name: Name::new(name), default, min, max })
}

fn undefined_behaviours(input: ModInput<'_>) -> impl Iterator<Item = Problem> {
    let behaviours = input.code.into_iter().flat_map(|code| &code.behaviours);
    behaviours.filter_map(move |it| {
        let (kind, name) = (&it.kind, &it.name);
        let message =
            format!("the code registers the {kind} `{name}`, but no data file defines it");
        match input.data.definitions.get(name) {
            Some((defined, _)) if defined.table() == kind => None,
            Some((_, node)) => Some(node.key.problem(message, format!("write `[{kind}.{name}]`"))),
            None => {
                let problem = Problem::new(message)
                    .of_mod(input.id())
                    .in_file(input.folder?.path.join("data"));
                Some(problem.advise(format!("add `[{kind}.{name}]` to a TOML file there")))
            }
        }
    })
}

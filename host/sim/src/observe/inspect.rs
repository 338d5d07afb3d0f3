//! One entity, laid open.

use super::stats::{StatAccount, stat_accounts};
use super::value::{EditError, Value, locate};
use super::words::word;
use crate::command::Command;
use crate::population::Population;
use crate::program::Program;
use emberkeep_abi::schema::Schema;
use emberkeep_api::__private::Named;
use emberkeep_api::{Body, Checks, Effect, Entity, Identity, Kind, Look, Motor, Room, State, Vec2};
use emberkeep_boundary::HOST;
use serde::{Deserialize, Serialize};

/// How far outside a body a click still picks it, in tiles.
const REACH: f32 = 0.6;
/// The host alone writes these.
const READ_ONLY: [&str; 4] = [Identity::NAME, Effect::NAME, Room::NAME, Checks::NAME];
/// Every entity has these, but they mean nothing for one with no place in the room.
const PHYSICAL: [&str; 3] = [Body::NAME, Motor::NAME, Look::NAME];

/// An entity in a list of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Listing {
    pub entity: Entity,
    /// `mod:name`.
    pub id: String,
    pub kind: Kind,
    pub position: Vec2,
}

/// All that there is to an entity at one tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Inspection {
    pub entity: Entity,
    /// `mod:name`.
    pub id: String,
    pub kind: Kind,
    /// In order of name.
    pub components: Vec<Component>,
    /// Its upgrades and statuses. Each has its `Effect.stacks`.
    pub held: Vec<Inspection>,
    /// Every stat that the host or a mod declared.
    pub stats: Vec<StatAccount>,
}

/// One component of an entity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Component {
    /// `mod:Type`.
    pub name: String,
    pub schema: Schema,
    pub value: Value,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

impl Component {
    /// Its name without `mod:`.
    pub fn short_name(&self) -> &str {
        self.name.rsplit(':').next().unwrap_or_default()
    }

    /// Whether only the host may write it.
    pub fn is_read_only(&self) -> bool {
        READ_ONLY.contains(&self.name.as_str())
    }
}

impl Inspection {
    /// The component `mod:Type`, or `Type` if it has only one so called.
    pub fn component(&self, name: &str) -> Option<&Component> {
        let mut found =
            self.components.iter().filter(|it| [&it.name, it.short_name()].contains(&name));
        found.next().filter(|_| found.next().is_none())
    }

    /// The value at a path such as `Health.current` or `emberkeep:Body.position.x`.
    pub fn get(&self, path: &str) -> Option<Value> {
        let (component, rest) = path.split_once('.').unwrap_or((path, ""));
        self.component(component)?.value.get(rest)
    }

    /// A stat, by its name in data files.
    pub fn stat(&self, name: &str) -> Option<&StatAccount> {
        self.stats.iter().find(|it| it.name == name)
    }

    /// The command that sets the value at a path, and nothing else of its component.
    pub fn edit(&self, path: &str, value: &Value) -> Result<Command, EditError> {
        let (name, rest) = path.split_once('.').unwrap_or((path, ""));
        let refuse = |why: &dyn std::fmt::Display| EditError(format!("cannot set {path}: {why}"));
        let component = self.component(name).ok_or_else(|| {
            let names = Vec::from_iter(self.components.iter().map(|it| &*it.name)).join(", ");
            refuse(&format!("{} has only {names}", self.id))
        })?;
        if component.is_read_only() {
            return Err(refuse(&"only the game itself writes it"));
        }
        let mut record = component.bytes.clone();
        let (place, schema) = locate(&component.schema, &record, rest).map_err(|it| refuse(&it))?;
        value.write(schema, &mut record[place.clone()]).map_err(|it| refuse(&it))?;
        // The next mod to write the body back would be blamed for it.
        if component.name == Body::NAME
            && let Some(mistake) = emberkeep_api::Component::mistake(&Body::read(&record))
        {
            return Err(refuse(&mistake));
        }
        let (entity, component) = (self.entity, component.name.clone());
        Ok(Command::Edit {
            entity,
            component,
            offset: place.start as u32,
            bytes: record[place].into(),
        })
    }
}

pub(super) fn listings(population: &Population) -> Vec<Listing> {
    let listing = |(spot, entity)| {
        let def = &population.defs[population.def_of_living(entity)?];
        let position = population.world.read::<Body>(spot).position;
        Some(Listing { entity, id: def.name.clone(), kind: def.kind, position })
    };
    population.world.all().filter_map(listing).collect()
}

pub(super) fn inspection(
    population: &Population,
    program: &Program,
    entity: Entity,
) -> Option<Inspection> {
    let def = &population.defs[population.def_of_living(entity)?];
    // State that no mod declares any more is kept, in case one does again, but is not in play.
    let is_declared = |name: &str| {
        let mut declared = program.mods.iter().flat_map(|it| it.components.values());
        name.split(':').next() == Some(HOST)
            || declared.any(|&it| population.world[it].name == name)
    };
    let is_of_use =
        |name: &str| is_declared(name) && (def.kind.is_physical() || !PHYSICAL.contains(&name));
    let world = &population.world;
    let columns = world.filled_columns().into_iter().filter(|&id| is_of_use(&world[id].name));
    let components = columns.filter_map(|id| {
        let (column, bytes) = (&world[id], world.record(id, world.row_in(id, entity)?));
        let schema = column.schema().clone();
        let value = Value::read(&schema, bytes, &|name| word(population, name));
        Some(Component { name: column.name.clone(), schema, value, bytes: bytes.into() })
    });
    Some(Inspection {
        entity,
        id: def.name.clone(),
        kind: def.kind,
        components: components.collect(),
        held: population
            .effects_of(entity)
            .iter()
            .filter_map(|&it| inspection(population, program, it))
            .collect(),
        stats: stat_accounts(population, entity),
    })
}

/// Of bodies that overlap there, a creature comes first, and then the nearest.
pub(super) fn body_at(population: &Population, place: Vec2) -> Option<Entity> {
    let near = population.world.all().filter_map(|(spot, entity)| {
        let kind = population.defs.traits(population.def_of_living(entity)?).kind;
        let body: Body = population.world.read(spot);
        let gap = body.position.distance(place) - body.radius;
        let rank = if kind.is_creature() { gap - REACH } else { gap.max(0.0) };
        (kind.is_physical() && gap <= REACH).then_some((rank, entity))
    });
    near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, entity)| entity)
}

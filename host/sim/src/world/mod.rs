//! The state that a keyframe copies, but for the terrain and the traffic.

pub mod accept;
mod column;
mod entities;
mod names;
mod seat;

pub use column::Column;
pub use entities::{MAX_ENTITIES, generation_of, slot_of};
pub use seat::Grip;

use crate::command::{Setup, Store};
use emberkeep_abi::schema::Schema;
use emberkeep_api::__private::{Access, Named};
use emberkeep_api::{
    Body, Checks, Component, Effect, Entity, Health, Id, Identity, Input, Look, Motor, Name, Offer,
    Part, Room, Run, Scope, Shot, State,
};
use emberkeep_catalog::formulas::DEPTH;
use emberkeep_catalog::{Catalog, MarkerPlan, Packed};
use entities::Entities;
use names::Names;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// An index into the world's columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ColumnId(u32);

/// A component that the host acts on. Its column has a fixed id.
pub trait BuiltIn: Named {
    const COLUMN: ColumnId;
}

macro_rules! built_in {
    ($($index:literal $component:ty),*) => {
        $(impl BuiltIn for $component {
            const COLUMN: ColumnId = ColumnId($index);
        })*

        fn built_in_columns() -> Vec<Column> {
            vec![$(Column::new(<$component>::NAME, &<$component>::schema())),*]
        }

        impl ColumnId {
            /// What mods may do with its records.
            pub fn access(self) -> Access {
                match self.0 {
                    $($index => <$component>::ACCESS,)*
                    _ => Access::Free,
                }
            }

            /// Whether a mod may write `new` over the start of a record that holds `old`.
            #[inline]
            pub fn check_write(self, old: &[u8], new: &[u8]) -> Result<(), &'static str> {
                match self.0 {
                    _ if new.len() > old.len() => Err("it is longer than its component"),
                    $($index => check_write::<$component>(old, new),)*
                    _ => Ok(()),
                }
            }
        }
    };
}

built_in!(
    0 Identity, 1 Body, 2 Motor, 3 Look, 4 Health, 5 Shot, 6 Effect,
    7 Run, 8 Input, 9 Offer, 10 Room, 11 Checks, 12 Part
);

/// The API refuses the same on the mod's side, but not all code is built with it.
#[inline]
fn check_write<T: Component>(old: &[u8], new: &[u8]) -> Result<(), &'static str> {
    let mistake = match T::ACCESS {
        Access::ReadOnly => Some("only the game itself writes that component"),
        _ if new.len() == T::SIZE => T::read(new).mistake(),
        _ => T::read(&[new, &old[new.len()..]].concat()).mistake(),
    };
    mistake.filter(|_| !old.starts_with(new)).map_or(Ok(()), Err)
}

/// Every entity has these, and they gain and lose rows together, so one row number serves for all.
const CORE: [ColumnId; 4] = [Identity::COLUMN, Body::COLUMN, Motor::COLUMN, Look::COLUMN];

#[derive(Serialize, Deserialize)]
pub struct World {
    pub setup: Setup,
    pub tick: u32,
    /// Carries the rules' state and the globals.
    pub root: Entity,
    pub entities: Entities,
    #[serde(serialize_with = "column::all_but_local")]
    columns: Vec<Column>,
    pub names: Names,
    /// By `Scope`.
    pub stores: [Store; 3],
    pub markers: Vec<MarkerPlan>,
    /// The sprite and clip that mods gave to cells of the room, by the cell's index.
    pub tile_looks: BTreeMap<usize, (Id, Name)>,
    /// The last input commanded.
    pub held_input: Packed<Input>,
    /// By slot, the most health that each entity's stats last gave it. It tells a change of the
    /// data from a maximum that a mod has set by hand.
    #[serde(default)]
    pub granted_health: Vec<f32>,
    #[serde(default)]
    pub seat: seat::Seat,
}

impl World {
    pub fn new(setup: Setup) -> Self {
        let mut world = Self {
            setup,
            tick: 0,
            root: Entity::NONE,
            entities: Entities::default(),
            columns: built_in_columns(),
            names: Names::default(),
            stores: Default::default(),
            markers: Vec::new(),
            tile_looks: BTreeMap::new(),
            held_input: Packed::default(),
            granted_health: vec![0.0],
            seat: Default::default(),
        };
        world.root = world.create().expect("an empty pool has room");
        world.update(world.root, |identity: &mut Identity| identity.id = setup.rules);
        world.update_global(|run: &mut Run| (run.player, run.depth) = (setup.player, setup.depth));
        world
    }

    /// The hero that the run began with, or if its save does not say, the one that it has.
    pub fn first_hero(&self) -> Option<Id> {
        self.seat.hero.or_else(|| Some(self.get::<Identity>(self.global::<Run>().hero)?.id))
    }

    /// Works out what a keyframe leaves out.
    pub fn reindex(&mut self) {
        self.columns.iter_mut().for_each(Column::reindex);
    }

    /// A new entity with the core components; `None` at the limit.
    pub fn create(&mut self) -> Option<Entity> {
        let entity = self.entities.allocate()?;
        for column in CORE {
            self[column].insert(entity);
        }
        Some(entity)
    }

    pub fn destroy(&mut self, doomed: Entity) {
        self.columns.iter_mut().for_each(|column| column.remove(doomed));
        self.entities.free(doomed);
        if let Some(granted) = self.granted_health.get_mut(slot_of(doomed)) {
            *granted = 0.0;
        }
    }

    /// Notes the most health that an entity's stats give it, and returns whether that has changed.
    pub fn grant_health(&mut self, entity: Entity, max: f32) -> bool {
        let slots = self.granted_health.len().max(slot_of(entity) + 1);
        self.granted_health.resize(slots, 0.0);
        std::mem::replace(&mut self.granted_health[slot_of(entity)], max) != max
    }

    /// Every entity, in the order of the core columns' rows.
    #[inline]
    pub fn all(&self) -> &[Entity] {
        self[Identity::COLUMN].entities()
    }

    /// An entity's row in the core columns.
    #[inline]
    pub fn row_of(&self, entity: Entity) -> Option<usize> {
        self[Identity::COLUMN].row_of(entity)
    }

    pub fn find_column(&self, name: &str) -> Option<ColumnId> {
        let index = self.columns.iter().position(|column| column.name == name)?;
        Some(ColumnId(index as u32))
    }

    /// Adds a column for the length of one call. [`World::take_back_column`] must follow.
    pub fn lend_column(&mut self, column: Column) -> ColumnId {
        self.columns.push(column);
        ColumnId(self.columns.len() as u32 - 1)
    }

    pub fn take_back_column(&mut self) {
        self.columns.pop();
    }

    /// The columns that hold anything, in order of name: that order does not depend on reloads.
    pub fn filled_columns(&self) -> Vec<&Column> {
        let mut columns: Vec<_> =
            self.columns.iter().filter(|it| !it.entities().is_empty() && !it.is_local).collect();
        columns.sort_by_key(|column| &column.name);
        columns
    }

    /// Takes over what presentation mods kept in another copy of this run.
    pub fn take_local_columns(&mut self, twin: &Self) {
        for old in twin.columns.iter().filter(|it| it.is_local) {
            let is_same = |it: &&mut Column| (it.is_local, &it.name) == (true, &old.name);
            let Some(new) = self.columns.iter_mut().find(is_same) else { continue };
            let mut kept = old.clone();
            old.entities()
                .iter()
                .filter(|&&it| !self.entities.is_alive(it))
                .for_each(|&it| kept.remove(it));
            kept.migrate(new.schema());
            *new = kept;
        }
    }

    /// The column of this name, made or migrated to this schema, with what had to be reset.
    pub fn adopt_column(&mut self, name: &str, schema: &Schema) -> (ColumnId, Vec<String>) {
        let Some(id) = self.find_column(name) else {
            self.columns.push(Column::new(name, schema));
            return (ColumnId(self.columns.len() as u32 - 1), Vec::new());
        };
        (id, self[id].migrate(schema))
    }

    #[inline]
    pub fn read<T: BuiltIn>(&self, row: usize) -> T {
        self[T::COLUMN].read(row)
    }

    #[inline]
    pub fn write<T: BuiltIn>(&mut self, row: usize, value: &T) {
        self[T::COLUMN].write(row, value);
    }

    #[inline]
    pub fn get<T: BuiltIn>(&self, entity: Entity) -> Option<T> {
        Some(self.read(self[T::COLUMN].row_of(entity)?))
    }

    #[inline]
    pub fn set<T: BuiltIn>(&mut self, entity: Entity, value: &T) {
        let row = self[T::COLUMN].insert(entity);
        self.write(row, value);
    }

    /// Changes a component if the entity has it.
    #[inline]
    pub fn update<T: BuiltIn>(&mut self, entity: Entity, change: impl FnOnce(&mut T)) {
        if let Some(row) = self[T::COLUMN].row_of(entity) {
            let mut value = self.read(row);
            change(&mut value);
            self.write(row, &value);
        }
    }

    #[inline]
    pub fn global<T: BuiltIn>(&self) -> T {
        self.get(self.root).unwrap_or_else(T::initial)
    }

    /// Whether a mod may write over the start of an entity's record, or of a new one.
    pub fn check_write(
        &self,
        column: ColumnId,
        entity: Entity,
        new: &[u8],
    ) -> Result<(), &'static str> {
        column.check_write(self[column].record_or_default(entity), new)
    }

    /// The depth, or what was last published, or failing that the declared default.
    pub fn variable(&self, catalog: &Catalog, name: Name) -> Option<f64> {
        if name == DEPTH {
            return Some(self.global::<Run>().depth.into());
        }
        let variable = catalog.variables.get(&name)?;
        let stored = self.stores[Scope::Run as usize].get(&variable.store_key);
        let published = stored.and_then(|bytes| bytes[..].try_into().ok()).map(f64::from_le_bytes);
        Some(published.unwrap_or(variable.default))
    }

    pub fn update_global<T: BuiltIn>(&mut self, change: impl FnOnce(&mut T)) {
        let mut value = self.global();
        change(&mut value);
        self.set(self.root, &value);
    }
}

impl std::ops::Index<ColumnId> for World {
    type Output = Column;
    #[inline]
    fn index(&self, id: ColumnId) -> &Column {
        &self.columns[id.0 as usize]
    }
}

impl std::ops::IndexMut<ColumnId> for World {
    #[inline]
    fn index_mut(&mut self, id: ColumnId) -> &mut Column {
        &mut self.columns[id.0 as usize]
    }
}

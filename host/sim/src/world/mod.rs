//! The state that a keyframe copies, but for the terrain and the traffic.

mod built_in;
mod column;
mod entities;
mod names;
mod planes;
mod seat;
mod stored;
mod table;
mod trail;

pub use built_in::{BuiltIn, ColumnId, READ_BY_ALL};
pub use column::Column;
pub use entities::{MAX_ENTITIES, generation_of, slot_of};
pub use seat::Grip;
pub use stored::Stored;
pub use table::{Spot, TableId};

use crate::command::{Setup, Store};
use crate::share::both;
use built_in::built_in_columns;
use emberkeep_abi::schema::Schema;
use emberkeep_api::{
    Body, Entity, Id, Identity, Input, Intent, Motor, Name, Run, Scope, Shot, State,
};
use emberkeep_boundary::Records;
use emberkeep_catalog::formulas::DEPTH;
use emberkeep_catalog::{Catalog, MarkerPlan, Packed};
use emberkeep_spatial::prefetch;
use entities::Entities;
use names::Names;
use std::collections::BTreeMap;
use std::mem::take;
use table::Table;
use trail::Trail;

pub struct World {
    pub setup: Setup,
    pub tick: u32,
    /// Carries the rules' state and the globals.
    pub root: Entity,
    pub entities: Entities,
    tables: [Table; 2],
    /// The first four have only a name and a schema: their records are in the tables.
    columns: Vec<Column>,
    pub trail: Trail,
    /// Whether a shot's `Motor` has been open to change in this tick.
    may_shots_intend: bool,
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
    pub granted_health: Vec<f32>,
    pub seat: seat::Seat,
}

/// What flight writes, taken out of the world so that the rest can be read beside it.
pub struct ShotRecords {
    pub bodies: Vec<u8>,
    /// The `Shot` of each that has one, in the same order.
    pub shots: Vec<u8>,
    pub shot_count: usize,
}

fn renew_intent(record: &mut [u8]) {
    let mut motor = Motor::read(record);
    (motor.intent, motor.haste) = (Intent::Stand, 1.0);
    motor.write(record);
}

impl World {
    pub fn new(setup: Setup) -> Self {
        let mut world = Self {
            setup,
            tick: 0,
            root: Entity::NONE,
            entities: Entities::default(),
            tables: Default::default(),
            columns: built_in_columns(),
            trail: Trail::default(),
            may_shots_intend: false,
            names: Names::default(),
            stores: Default::default(),
            markers: Vec::new(),
            tile_looks: BTreeMap::new(),
            held_input: Packed::default(),
            granted_health: vec![0.0],
            seat: Default::default(),
        };
        world.root = world.create(TableId::Main).expect("an empty pool has room");
        world.update(world.root, |identity: &mut Identity| identity.id = setup.rules);
        world.update_global(|run: &mut Run| (run.player, run.depth) = (setup.player, setup.depth));
        world
    }

    /// The hero that the run began with, or if its save does not say, the one that it has.
    pub fn first_hero(&self) -> Option<Id> {
        self.seat.hero.or_else(|| Some(self.get::<Identity>(self.global::<Run>().hero)?.id))
    }

    /// A new entity with default records; `None` at the limit.
    pub fn create(&mut self, id: TableId) -> Option<Entity> {
        let table = &mut self.tables[id as usize];
        let row = table.entities.len();
        let entity = self.entities.allocate(id.spot(row))?;
        table.push(entity, std::array::from_fn(|index| self.columns[index].default_record()));
        if id == TableId::Shots {
            renew_intent(table.record_mut(Motor::COLUMN.0 as usize, row));
            self.trail.add(entity, None);
        }
        Some(entity)
    }

    /// Returns whether it was alive.
    pub fn doom(&mut self, entity: Entity) -> bool {
        let spot = self.entities.spot_of(entity).filter(|_| self.entities.is_alive(entity));
        let Some(spot) = spot else { return false };
        self.open_to_change(Body::COLUMN, spot);
        self.entities.doom(entity);
        true
    }

    pub fn destroy(&mut self, doomed: &[Entity]) {
        const AT_ONCE: usize = 64;
        let Self { tables, entities, columns, granted_health, .. } = self;
        let from_tables = || {
            for some in doomed.chunks(AT_ONCE) {
                let spots = some.iter().filter_map(|&it| entities.spot_of(it));
                spots.for_each(|it| tables[it.table() as usize].ask_for(it.row()));
                for &entity in some {
                    let Some(spot) = entities.spot_of(entity) else { continue };
                    if let Some(moved) = tables[spot.table() as usize].remove(spot.row()) {
                        entities.note_move(moved, spot);
                    }
                    entities.free(entity, spot.table());
                    if let Some(granted) = granted_health.get_mut(slot_of(entity)) {
                        *granted = 0.0;
                    }
                }
            }
        };
        let from_columns = || {
            for some in doomed.chunks(AT_ONCE) {
                for column in columns.iter_mut().filter(|it| !it.entities().is_empty()) {
                    column.ask_for(some.iter().copied());
                    some.iter().for_each(|&it| column.remove(it));
                }
            }
        };
        both(doomed.len() > AT_ONCE, from_tables, from_columns);
    }

    /// Starts bringing all their records into the cache.
    pub fn ask_for_all(&self, entities: impl Iterator<Item = Entity> + Clone) {
        self.columns.iter().for_each(|column| column.ask_for(entities.clone()));
        let spots = entities.filter_map(|it| self.entities.spot_of(it));
        spots.for_each(|it| self.tables[it.table() as usize].ask_for(it.row()));
    }

    #[inline]
    pub fn ask_for_body(&self, spot: Spot) {
        prefetch(self.table(spot.table()).get(spot.row()));
        let record = self.record(Body::COLUMN, spot);
        [record.first(), record.last()].into_iter().for_each(prefetch);
    }

    /// Whether its passes are worth sharing among threads, and outgrow the cache.
    #[inline]
    pub fn is_large(&self) -> bool {
        self.count() >= column::LARGE
    }

    /// Notes the most health that an entity's stats give it, and returns whether that has changed.
    pub fn grant_health(&mut self, entity: Entity, max: f32) -> bool {
        let slots = self.granted_health.len().max(slot_of(entity) + 1);
        self.granted_health.resize(slots, 0.0);
        std::mem::replace(&mut self.granted_health[slot_of(entity)], max) != max
    }

    /// Moves each entity to its `home`, keeping their order. No tick may be running.
    pub fn sort_into_tables(&mut self, home: impl Fn(Entity) -> TableId) {
        if self.all().all(|(spot, entity)| spot.table() == home(entity)) {
            return;
        }
        for old in std::mem::take(&mut self.tables) {
            for (row, &entity) in old.entities.iter().enumerate() {
                let table = &mut self.tables[home(entity) as usize];
                self.entities.note_move(entity, home(entity).spot(table.entities.len()));
                table.push(entity, std::array::from_fn(|column| old.record(column, row)));
            }
        }
        self.may_shots_intend = true;
    }

    #[inline]
    pub fn table(&self, id: TableId) -> &[Entity] {
        &self.tables[id as usize].entities
    }

    /// How many entities there are.
    #[inline]
    pub fn count(&self) -> usize {
        self.tables.iter().map(|it| it.entities.len()).sum()
    }

    /// Where they all are. The world can change meanwhile.
    pub fn spots(&self) -> impl Iterator<Item = Spot> + use<> {
        let rows = TableId::ALL.map(|id| (0..self.table(id).len()).map(move |row| id.spot(row)));
        rows.into_iter().flatten()
    }

    pub fn all(&self) -> impl Iterator<Item = (Spot, Entity)> {
        self.spots().map(|spot| (spot, self.entity_at(spot)))
    }

    #[inline]
    pub fn entity_at(&self, spot: Spot) -> Entity {
        self.table(spot.table())[spot.row()]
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

    /// The game's columns that hold anything, in order of name: that does not depend on reloads.
    pub fn filled_columns(&self) -> Vec<ColumnId> {
        let is_filled = |&id: &ColumnId| !self[id].is_local && self.size_of(id) > 0;
        let mut ids =
            Vec::from_iter((0..self.columns.len() as u32).map(ColumnId).filter(is_filled));
        ids.sort_by_key(|&id| &self[id].name);
        ids
    }

    /// Every record of a component, with whose each is. A table's column comes in two pieces.
    #[inline]
    pub fn pieces(&self, id: ColumnId) -> [Records<'_>; 2] {
        match id.in_table() {
            Some(index) => self
                .tables
                .each_ref()
                .map(|it| Records { entities: &it.entities, bytes: &it.columns[index] }),
            None => [
                Records { entities: self[id].entities(), bytes: self[id].bytes() },
                Records::default(),
            ],
        }
    }

    /// How many entities have a component.
    #[inline]
    pub fn size_of(&self, id: ColumnId) -> usize {
        self.pieces(id).iter().map(|it| it.entities.len()).sum()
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

    /// An entity's row in a column, which for a table's column is a row of its own table.
    #[inline]
    pub fn row_in(&self, id: ColumnId, entity: Entity) -> Option<Spot> {
        match id.in_table() {
            Some(_) => self.entities.spot_of(entity),
            None => self[id].row_of(entity).map(|row| TableId::Main.spot(row)),
        }
    }

    #[inline]
    pub fn record(&self, id: ColumnId, spot: Spot) -> &[u8] {
        match id.in_table() {
            Some(index) => self.tables[spot.table() as usize].record(index, spot.row()),
            None => self[id].record(spot.row()),
        }
    }

    #[inline]
    pub fn record_mut(&mut self, id: ColumnId, spot: Spot) -> &mut [u8] {
        self.open_to_change(id, spot);
        match id.in_table() {
            Some(index) => self.tables[spot.table() as usize].record_mut(index, spot.row()),
            None => self[id].record_mut(spot.row()),
        }
    }

    /// Where a column's records are, until the next insert. Before one is written that way,
    /// [`World::open_to_change`] must have been called.
    #[inline]
    pub fn raw(&mut self, id: ColumnId, table: TableId) -> emberkeep_abi::Column {
        let stride = self[id].stride();
        let bytes = match id.in_table() {
            Some(index) => &mut self.tables[table as usize].columns[index],
            None => self[id].bytes_mut(),
        };
        emberkeep_abi::Column { bytes: bytes.as_mut_ptr(), stride }
    }

    /// No pass looks through the shots for what has changed, so each change is announced.
    #[inline]
    pub fn open_to_change(&mut self, id: ColumnId, spot: Spot) {
        if spot.table() == TableId::Shots && id.in_table().is_some() {
            self.may_shots_intend |= id == Motor::COLUMN;
            let entity = self.entity_at(spot);
            if id == Body::COLUMN && !self.trail.has(entity) && self.entities.is_alive(entity) {
                self.trail.add(entity, Some(self.read(spot)));
            }
        }
    }

    /// Intent lasts one tick.
    pub fn renew_intents(&mut self) {
        let tables = 1 + usize::from(take(&mut self.may_shots_intend));
        for table in &mut self.tables[..tables] {
            let motors = &mut table.columns[Motor::COLUMN.0 as usize];
            motors.chunks_exact_mut(Motor::SIZE).for_each(renew_intent);
        }
    }

    /// [`World::put_back_shots`] must follow, before any shot's `Body` or any `Shot` is read.
    pub fn take_shots(&mut self) -> ShotRecords {
        let table = &mut self.tables[TableId::Shots as usize];
        let column = &mut self.columns[Shot::COLUMN.0 as usize];
        ShotRecords {
            shot_count: column.order_like(&table.entities),
            shots: take(column.bytes_mut()),
            bodies: take(&mut table.columns[Body::COLUMN.0 as usize]),
        }
    }

    pub fn put_back_shots(&mut self, ShotRecords { bodies, shots, .. }: ShotRecords) {
        self.tables[TableId::Shots as usize].columns[Body::COLUMN.0 as usize] = bodies;
        *self[Shot::COLUMN].bytes_mut() = shots;
    }

    #[inline]
    pub fn read<T: BuiltIn>(&self, spot: Spot) -> T {
        T::read(self.record(T::COLUMN, spot))
    }

    #[inline]
    pub fn write<T: BuiltIn>(&mut self, spot: Spot, value: &T) {
        value.write(self.record_mut(T::COLUMN, spot));
    }

    #[inline]
    pub fn get<T: BuiltIn>(&self, entity: Entity) -> Option<T> {
        Some(self.read(self.row_in(T::COLUMN, entity)?))
    }

    /// The entity must exist.
    #[inline]
    pub fn set<T: BuiltIn>(&mut self, entity: Entity, value: &T) {
        let spot = self.row_in(T::COLUMN, entity);
        let spot = spot.unwrap_or_else(|| TableId::Main.spot(self[T::COLUMN].insert(entity)));
        self.write(spot, value);
    }

    /// Changes a component if the entity has it.
    #[inline]
    pub fn update<T: BuiltIn>(&mut self, entity: Entity, change: impl FnOnce(&mut T)) {
        if let Some(spot) = self.row_in(T::COLUMN, entity) {
            let mut value = self.read(spot);
            change(&mut value);
            self.write(spot, &value);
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
        let old = self.row_in(column, entity).map(|spot| self.record(column, spot));
        column.check_write(old.unwrap_or(self[column].default_record()), new)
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

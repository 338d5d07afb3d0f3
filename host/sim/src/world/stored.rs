//! The world as keyframes and files hold it.

use super::entities::{Entities, MAX_ENTITIES, Slot};
use super::names::Names;
use super::seat::Seat;
use super::table::{STRIDES, Table};
use super::{BuiltIn, Column, World, built_in_columns, planes};
use crate::command::{Setup, Store};
use emberkeep_abi::schema::Schema;
use emberkeep_api::{Effect, Entity, Id, Identity, Input, Name, Room};
use emberkeep_boundary::is_sound_schema;
use emberkeep_catalog::{MarkerPlan, Packed};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

/// Each column costs an index as long as the entity pool.
const MAX_COLUMNS: usize = 4096;
/// The most that a file's records can unpack to, in bytes.
const MAX_BYTES: usize = 1 << 30;

type Flaw = &'static str;
const BROKEN: Flaw = "a column is broken";

/// Files hold its fields by name: rename none, and give a new one a default.
#[derive(Serialize, Deserialize)]
pub struct Stored<'a> {
    pub setup: Setup,
    pub tick: u32,
    root: Entity,
    #[serde(default)]
    pool: Pool,
    /// The main table's four columns are among these.
    #[serde(borrow)]
    columns: Vec<Parcel<'a>>,
    /// The other table's.
    #[serde(borrow, default)]
    shots: Vec<Parcel<'a>>,
    names: Cow<'a, Names>,
    stores: Cow<'a, [Store; 3]>,
    markers: Cow<'a, [MarkerPlan]>,
    tile_looks: Cow<'a, BTreeMap<usize, (Id, Name)>>,
    held_input: Packed<Input>,
    #[serde(default)]
    granted_health: Cow<'a, [f32]>,
    #[serde(default)]
    seat: Cow<'a, Seat>,
    /// Only in format 1, where it stands for the pool.
    #[serde(default)]
    entities: Option<format_1::Pool>,
}

#[derive(Default, Serialize, Deserialize)]
struct Pool {
    count: u32,
    slots: ByteBuf,
    first_free: [u32; 2],
}

/// A column, packed into [`planes`].
#[derive(Serialize, Deserialize)]
struct Parcel<'a> {
    name: Cow<'a, str>,
    schema: Cow<'a, Schema>,
    #[serde(default)]
    count: u32,
    #[serde(borrow, with = "serde_bytes")]
    bytes: Cow<'a, [u8]>,
    /// Of a table's columns, only the first has them.
    #[serde(borrow, with = "serde_bytes")]
    entities: Cow<'a, [u8]>,
}

impl<'a> Parcel<'a> {
    fn of((column, entities, bytes): (&'a Column, &[Entity], &[u8])) -> Self {
        let listed = Vec::from_iter(entities.iter().map(|it| it.0.to_le_bytes()));
        Self {
            name: Cow::Borrowed(&column.name),
            schema: Cow::Borrowed(column.schema()),
            count: entities.len().max(bytes.len().checked_div(column.stride()).unwrap_or(0)) as u32,
            bytes: planes::pack(bytes, column.stride()).into(),
            entities: planes::pack(listed.as_flattened(), size_of::<Entity>()).into(),
        }
    }

    fn entities(&self) -> Option<Vec<Entity>> {
        let listed = planes::unpack(&self.entities, size_of::<Entity>(), self.count as usize)?;
        Some(listed.as_chunks().0.iter().map(|&it| Entity(u64::from_le_bytes(it))).collect())
    }

    fn column(&self, entities: Vec<Entity>) -> Option<Column> {
        let bytes = planes::unpack(&self.bytes, self.schema.size(), self.count as usize)?;
        Column::holding(&self.name, &self.schema, entities, bytes)
    }
}

impl<'a> Stored<'a> {
    pub fn of(world: &'a World) -> Self {
        let [main, shots] = world.tables.each_ref().map(|table| {
            let entities = |index| if index == 0 { &table.entities[..] } else { &[] };
            let columns = world.columns.iter().zip(&table.columns).enumerate();
            columns.map(move |(index, (column, bytes))| (column, entities(index), &bytes[..]))
        });
        let others = world.columns[STRIDES.len()..].iter().filter(|it| !it.is_local);
        let all = shots.chain(main).chain(others.map(|it| (it, it.entities(), it.bytes())));
        let mut parcels: Vec<_> = match !world.is_large() {
            true => all.map(Parcel::of).collect(),
            false => Vec::from_iter(all).into_par_iter().with_max_len(1).map(Parcel::of).collect(),
        };
        let Entities { ref slots, first_free } = world.entities;
        let packed = planes::pack(bytemuck::cast_slice(slots), size_of::<Slot>());
        Self {
            setup: world.setup,
            tick: world.tick,
            root: world.root,
            pool: Pool { count: slots.len() as u32, slots: packed.into(), first_free },
            columns: parcels.split_off(STRIDES.len()),
            shots: parcels,
            names: Cow::Borrowed(&world.names),
            stores: Cow::Borrowed(&world.stores),
            markers: Cow::Borrowed(&world.markers),
            tile_looks: Cow::Borrowed(&world.tile_looks),
            held_input: world.held_input,
            granted_health: Cow::Borrowed(&world.granted_health),
            seat: Cow::Borrowed(&world.seat),
            entities: None,
        }
    }

    /// Opens one from a file, trusting none of it.
    pub fn accept(mut self, obstacles: usize) -> Result<World, Flaw> {
        let require = |holds: bool, flaw| holds.then_some(()).ok_or(flaw);
        let parcels = || self.columns.iter().chain(&self.shots);
        require(parcels().all(|it| is_sound_schema(&it.schema)), BROKEN)?;
        format_1::upgrade(&mut self).ok_or(BROKEN)?;
        let parcels = || self.columns.iter().chain(&self.shots);
        let names: BTreeSet<_> = self.columns.iter().map(|it| &it.name).collect();
        require(names.len() == self.columns.len(), "columns repeat")?;
        let size = |it: &Parcel| it.count as usize * (it.schema.size() + size_of::<Entity>());
        let counts = parcels().map(|it| it.count).chain([self.pool.count]);
        let is_small =
            counts.max() <= Some(MAX_ENTITIES as u32) && parcels().count() <= MAX_COLUMNS;
        require(is_small && parcels().map(size).sum::<usize>() <= MAX_BYTES, "it is too large")?;

        let world = self.open()?;
        let rules = world.get::<Identity>(world.root).map(|root| root.id);
        require(rules == Some(world.setup.rules), "the rules are missing")?;
        let mut effects =
            world[Effect::COLUMN].entities().iter().filter_map(|&it| world.get::<Effect>(it));
        let is_holder = |it| world.entities.is_alive(it) && world.get::<Effect>(it).is_none();
        require(effects.all(|effect| is_holder(effect.holder)), "an upgrade has no holder")?;
        let fits = |marker: &MarkerPlan| marker.obstacles.end as usize <= obstacles;
        require(world.markers.iter().all(fits), "a door is missing")?;
        require(world.global::<Room>().start.is_finite(), "the room has no start")?;
        require(world.tick < u32::MAX / 2, "it is too old")?;
        Ok(world)
    }

    /// Brings the API's own columns up to this version's schemas and order.
    pub fn open(self) -> Result<World, Flaw> {
        let mut columns = built_in_columns();
        let main = table(&self.columns, &columns);
        let shots = if self.shots.is_empty() {
            Some(Table::default())
        } else {
            table(&self.shots, &columns)
        };
        let slots = planes::unpack(&self.pool.slots, size_of::<Slot>(), self.pool.count as usize);
        let mut world = World {
            setup: self.setup,
            tick: self.tick,
            root: self.root,
            entities: Entities::default(),
            tables: main.zip(shots).ok_or("an entity lacks its body")?.into(),
            columns: Vec::new(),
            trail: Default::default(),
            may_shots_intend: true,
            names: self.names.into_owned(),
            stores: self.stores.into_owned(),
            markers: self.markers.into_owned(),
            tile_looks: self.tile_looks.into_owned(),
            held_input: self.held_input,
            granted_health: self.granted_health.into_owned(),
            seat: self.seat.into_owned(),
        };
        let slots = bytemuck::pod_collect_to_vec(&slots.unwrap_or_default());
        let mut pool = Entities { slots, first_free: self.pool.first_free };
        pool.seat(world.all()).ok_or("the pool of entities is broken")?;
        for parcel in &self.columns {
            let place = columns.iter().position(|it| it.name == parcel.name);
            if place.is_some_and(|it| it < STRIDES.len()) {
                continue;
            }
            let entities = parcel.entities().filter(|all| all.iter().all(|&it| pool.is_alive(it)));
            let mut column = entities.and_then(|it| parcel.column(it)).ok_or(BROKEN)?;
            match place {
                Some(place) => {
                    column.migrate(columns[place].schema());
                    columns[place] = column;
                }
                None => columns.push(column),
            }
        }
        (world.entities, world.columns) = (pool, columns);

        Ok(world)
    }
}

/// The table whose columns are among these parcels, in the schemas of the `built_in` ones.
fn table(parcels: &[Parcel], built_in: &[Column]) -> Option<Table> {
    let parcel = |column: &Column| parcels.iter().find(|it| it.name == column.name);
    let mut table = Table { entities: parcel(&built_in[0])?.entities()?, ..Table::default() };
    for (bytes, current) in table.columns.iter_mut().zip(built_in) {
        let parcel = parcel(current).filter(|it| it.count as usize == table.entities.len())?;
        let count = table.entities.len();
        *bytes = planes::unpack(&parcel.bytes, parcel.schema.size(), count)?;
        crate::migrate::records(&current.name, &parcel.schema, current.schema(), bytes, count);
    }
    Some(table)
}

/// It had one table and one free list, and packed nothing.
mod format_1 {
    use super::{Entity, Slot, Stored, planes};
    use serde::{Deserialize, Serialize};

    #[derive(Serialize, Deserialize)]
    pub struct Pool {
        slots: Vec<OldSlot>,
        first_free: Option<u32>,
    }

    #[derive(Serialize, Deserialize)]
    struct OldSlot {
        generation: u32,
        life: Life,
    }

    #[derive(Serialize, Deserialize)]
    enum Life {
        Alive,
        Free { next: Option<u32> },
    }

    pub fn upgrade(world: &mut Stored) -> Option<()> {
        let Some(Pool { slots, first_free }) = world.entities.take() else { return Some(()) };
        let link = |next: Option<u32>| next.map_or(0, |it| it.saturating_add(1));
        let slots =
            Vec::from_iter(slots.into_iter().map(|OldSlot { generation, life }| match life {
                Life::Alive => Slot { generation, link: 0 },
                Life::Free { next } => Slot { generation, link: link(next) },
            }));
        let packed = planes::pack(bytemuck::cast_slice(&slots), size_of::<Slot>()).into();
        let (count, first_free) = (slots.len() as u32, [link(first_free), 0]);
        world.pool = super::Pool { count, slots: packed, first_free };
        for parcel in &mut world.columns {
            let (count, stride) =
                (parcel.entities.len() / size_of::<Entity>(), parcel.schema.size());
            let lengths = [parcel.entities.len(), parcel.bytes.len()];
            (lengths == [count * size_of::<Entity>(), count * stride]).then_some(())?;
            parcel.count = count as u32;
            parcel.bytes = planes::pack(&parcel.bytes, stride).into();
            parcel.entities = planes::pack(&parcel.entities, size_of::<Entity>()).into();
        }
        Some(())
    }
}

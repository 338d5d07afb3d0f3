//! The world with all that is derived from it: what systems and the host's own passes act on.

mod combat;
mod effects;
mod parts;
mod reload;
mod room;
mod spawn;

pub use room::{Destination, MAX_ROOM_SIDE, TerrainEdit};

use crate::Setup;
use crate::definitions::{DefIndex, Definitions};
use crate::events::EventQueue;
use crate::frame::Shown;
use crate::notice::Notices;
use crate::observe::{Journal, Stopwatch};
use crate::view::View;
use crate::world::{ColumnId, Store, World, slot_of};
use emberkeep_api::{Entity, Room, Target, Vec2};
use emberkeep_spatial::{Level, Search, Terrain, Traffic};

/// What lies under a run until its rules enter a room.
const FIRST_ROOM: (u32, u32) = (32, 19);

/// What is known of the entity in each slot. It is worked out afresh after a reload or restore.
#[derive(Default)]
pub struct Cache {
    /// `None` while its mod is away: the entity lies dormant, unseen and untouched.
    defs: Vec<Option<DefIndex>>,
    /// What it holds, in order of id. It reaches only as far as the last slot that has held anything.
    effects: Vec<Vec<Entity>>,
    /// The entities that can expire, and some that are gone.
    mortals: Vec<Entity>,
}

impl Cache {
    /// The definition of an entity that is known to exist, unless it is dormant.
    #[inline]
    pub fn def_of(&self, entity: Entity) -> Option<DefIndex> {
        self.defs[slot_of(entity)]
    }
}

/// The entity's place in a table, which grows to have one.
fn entry<T: Default>(table: &mut Vec<T>, entity: Entity) -> &mut T {
    if slot_of(entity) >= table.len() {
        table.resize_with(slot_of(entity) + 1, T::default);
    }
    &mut table[slot_of(entity)]
}

/// Changes that would move rows or walls under a running system. Empty between ticks.
#[derive(Default)]
pub struct Pending {
    pub doomed: Vec<Entity>,
    pub removals: Vec<(ColumnId, Entity)>,
    pub edits: Vec<TerrainEdit>,
    pub destination: Option<Destination>,
}

/// A tick's outputs, which nothing in the simulation reads.
#[derive(Default)]
pub struct Output {
    /// Whether anybody will look. If not, figures and cues are dropped.
    pub watched: bool,
    pub figures: Vec<Shown>,
    pub cues: Vec<Shown>,
    pub notices: Notices,
    /// What mods have stored in the player's profile.
    pub keepsakes: Store,
    pub journal: Journal,
    pub stopwatch: Stopwatch,
}

/// Buffers that services reuse, so that a warm tick allocates nothing.
#[derive(Default)]
pub struct Scratch {
    pub text: String,
    pub points: Vec<Vec2>,
    pub ranked: Vec<(u32, f32)>,
    pub found: Vec<Target>,
    pub entities: Vec<Entity>,
    pub search: Search,
}

pub struct Stage {
    pub world: World,
    pub level: Level,
    pub traffic: Traffic,
    pub defs: Definitions,
    pub cache: Cache,
    pub view: View,
    pub events: EventQueue,
    pub pending: Pending,
    pub output: Output,
    pub scratch: Scratch,
}

impl Stage {
    pub fn new(setup: Setup) -> Self {
        let terrain = Terrain::open(FIRST_ROOM.0, FIRST_ROOM.1);
        let mut world = World::new(setup);
        let size = terrain.size();
        world.update_global(|room: &mut Room| (room.size, room.start) = (size, size / 2.0));
        Self::of(world, terrain, Traffic::default())
    }

    /// It has no definitions until [`Stage::redefine`].
    pub fn of(world: World, terrain: Terrain, traffic: Traffic) -> Self {
        Self {
            world,
            level: Level::new(terrain),
            traffic,
            defs: Definitions::default(),
            cache: Cache::default(),
            view: View::default(),
            events: EventQueue::default(),
            pending: Pending::default(),
            output: Output::default(),
            scratch: Scratch::default(),
        }
    }

    /// The definition of an entity that is known to exist, unless it is dormant.
    #[inline]
    pub fn def_of_existing(&self, entity: Entity) -> Option<DefIndex> {
        self.cache.def_of(entity)
    }

    /// The definition of an entity that is alive or doomed, and not dormant.
    #[inline]
    pub fn def_of(&self, entity: Entity) -> Option<DefIndex> {
        self.world.row_of(entity)?;
        self.def_of_existing(entity)
    }

    /// The definition of an entity that is alive, and not dormant.
    #[inline]
    pub fn def_of_living(&self, entity: Entity) -> Option<DefIndex> {
        self.world.entities.is_alive(entity).then(|| self.def_of_existing(entity))?
    }
}

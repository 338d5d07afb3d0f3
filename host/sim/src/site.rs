//! The room's ground: its terrain, the routes over it, and the changes to it that wait.

use crate::events::EventQueue;
use crate::levels::{Levels, mobility};
use crate::population::Population;
use crate::world::World;
use emberkeep_api::{Body, Ground, Id, Kind, Marker, Name, Room, RoomEntered, Scope, Tile, Vec2};
use emberkeep_catalog::{MarkerPlan, RoomPlan};
use emberkeep_spatial::{self as spatial, Barrier, Level, Terrain, Traffic};
use std::sync::Arc;

/// The longest side of a generated room, in tiles.
pub const MAX_ROOM_SIDE: u32 = 4096;
/// What lies under a run until its rules enter a room.
const FIRST_ROOM: (u32, u32) = (32, 19);
/// The impedances that a mod can give a tile.
const IMPEDANCES: std::ops::RangeInclusive<f32> = 0.01..=1000.0;
/// The class of the marker where heroes enter.
const START: &str = "hero";

pub enum Destination {
    Defined(Id),
    Open { width: u32, height: u32 },
}

enum Edit {
    Tile { cell: usize, tile: spatial::Tile, look: Option<(Id, Name)> },
    Solid { marker: usize, solid: bool },
}

pub struct Site {
    pub level: Level,
    pub traffic: Traffic,
    /// These two would move walls under a running system. They are empty between ticks.
    pub destination: Option<Destination>,
    edits: Vec<Edit>,
    levels: Arc<Levels>,
}

impl Site {
    pub fn new(terrain: Terrain, traffic: Traffic) -> Self {
        let (destination, edits, levels) = Default::default();
        Self { level: Level::new(terrain), traffic, destination, edits, levels }
    }

    pub fn use_levels(&mut self, levels: Arc<Levels>) {
        let is_bare = self.level.structures() == 0;
        if let Some(level) = is_bare.then(|| levels.ready(self.level.terrain())).flatten() {
            self.level = level;
        }
        self.levels = levels;
    }

    /// The one that a new world begins on.
    pub fn first(world: &mut World) -> Self {
        let terrain = Terrain::open(FIRST_ROOM.0, FIRST_ROOM.1);
        let size = terrain.size();
        world.update_global(|room: &mut Room| (room.size, room.start) = (size, size / 2.0));
        Self::new(terrain, Traffic::default())
    }

    /// In tiles.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.level.terrain().size()
    }

    pub fn open_place_for(&self, body: &Body) -> Vec2 {
        let position = body.position.clamp(Vec2::ZERO, self.size());
        let open = self.level.walls().nearest_open(position, body.radius, mobility(body.mobility));
        open.unwrap_or(position)
    }

    pub fn tile(&self, world: &World, place: Vec2) -> Option<Tile> {
        let terrain = self.level.terrain();
        let cell = terrain.cell_at(place)?;
        let ground = match terrain.tiles[cell].barrier {
            None => Ground::Open,
            Some(Barrier::Pit) => Ground::Pit,
            Some(Barrier::Wall | Barrier::Door) => Ground::Wall,
        };
        let tile = Tile::new(ground, terrain.tiles[cell].impedance);
        Some(
            world.tile_looks.get(&cell).map_or(tile, |&(sprite, clip)| tile.drawn_as(sprite, clip)),
        )
    }

    pub fn marker(&self, plan: &MarkerPlan, index: u32) -> Marker {
        let mut it = Marker::default();
        (it.index, it.name) = (index, Name::new(&plan.name));
        it.class = plan.class.to_lowercase().into();
        (it.center, it.size, it.angle) = (plan.center, plan.size, plan.angle);
        it.solid = self.is_solid(plan);
        it
    }

    pub fn is_solid(&self, marker: &MarkerPlan) -> bool {
        is_solid(self.level.terrain(), marker)
    }

    pub fn has_edits(&self) -> bool {
        !self.edits.is_empty()
    }

    pub fn set_tile_later(&mut self, place: Vec2, tile: Tile) -> Result<(), String> {
        let Tile { ground, impedance, sprite, clip, .. } = tile;
        if !IMPEDANCES.contains(&impedance) {
            return Err(format!("a tile's impedance must be within {IMPEDANCES:?}"));
        }
        let barrier = match ground {
            Ground::Open => None,
            Ground::Pit => Some(Barrier::Pit),
            _ => Some(Barrier::Wall),
        };
        let (tile, look) = (spatial::Tile { barrier, impedance }, sprite.map(|it| (it, clip)));
        self.edits.extend(self.level.terrain().cell_at(place).map(|cell| Edit::Tile {
            cell,
            tile,
            look,
        }));
        Ok(())
    }

    pub fn set_solid_later(&mut self, world: &World, marker: usize, solid: bool) {
        let Some(plan) = world.markers.get(marker) else { return };
        // An edit rebuilds the walls and meshes, and mods may well ask at every tick.
        if self.is_solid(plan) != solid || self.has_edits() {
            self.edits.push(Edit::Solid { marker, solid });
        }
    }

    pub fn apply_edits(&mut self, population: &mut Population) {
        let World { tile_looks, markers, .. } = &mut population.world;
        for edit in &self.edits {
            match *edit {
                Edit::Tile { cell, look: Some(look), .. } => drop(tile_looks.insert(cell, look)),
                Edit::Tile { cell, .. } => drop(tile_looks.remove(&cell)),
                Edit::Solid { .. } => {}
            }
        }
        // A new look alone is no reason to rebuild the walls and meshes.
        let tiles = &self.level.terrain().tiles;
        let is_look =
            |edit: &_| matches!(*edit, Edit::Tile { cell, tile, .. } if tiles[cell] == tile);
        if self.edits.iter().all(is_look) {
            return self.edits.clear();
        }
        let mut terrain = self.level.terrain().clone();
        for edit in self.edits.drain(..) {
            match edit {
                Edit::Tile { cell, tile, .. } => terrain.tiles[cell] = tile,
                Edit::Solid { marker, solid } => set_solid(&mut terrain, &markers[marker], solid),
            }
        }
        self.level = self.levels.ready(&terrain).unwrap_or_else(|| Level::new(terrain));
        self.traffic.terrain_changed();
        self.free_bodies(population, |position| position);
    }

    pub fn enter(
        &mut self,
        population: &mut Population,
        events: &mut EventQueue,
        destination: Destination,
    ) {
        let Population { world, defs, .. } = population;
        let destination = world.setup.room.take().map_or(destination, Destination::Defined);
        let (id, plan) = match destination {
            Destination::Defined(id) => {
                let Some(plan) = defs.room(id) else { return };
                (Some(id), plan.clone())
            }
            Destination::Open { width, height } => {
                (None, RoomPlan { terrain: Terrain::open(width, height), markers: Vec::new() })
            }
        };
        self.edits.clear();
        world.stores[Scope::Room as usize].clear();
        self.lay_out(world, id, plan);
        let start = world.global::<Room>().start;
        self.free_bodies(population, |_| start);
        events.emit(|entered: &mut RoomEntered| entered.room = id);
    }

    /// Swaps in an edited map under the fight. Doors stay as open as they were.
    pub fn replace(
        &mut self,
        population: &mut Population,
        id: Id,
        mut plan: RoomPlan,
        before: &RoomPlan,
    ) {
        for marker in &plan.markers {
            let Some(old) = population.world.markers.iter().find(|old| old.id == marker.id) else {
                continue;
            };
            let solid = self.is_solid(old);
            if solid != is_solid(&before.terrain, old) {
                set_solid(&mut plan.terrain, marker, solid);
            }
        }
        self.lay_out(&mut population.world, Some(id), plan);
        self.free_bodies(population, |position| position);
    }

    fn lay_out(&mut self, world: &mut World, id: Option<Id>, plan: RoomPlan) {
        let size = plan.terrain.size();
        let start = plan.markers.iter().find(|it| it.is(START)).map(|it| it.center);
        world.update_global(|room: &mut Room| {
            (room.id, room.size, room.start) = (id, size, start.unwrap_or(size / 2.0));
        });
        world.markers = plan.markers;
        world.tile_looks.clear();
        self.level = match id {
            Some(_) => self.levels.for_room(plan.terrain),
            None => Level::new(plan.terrain),
        };
        self.traffic.terrain_changed();
    }

    /// Puts each body where `place` says, and each creature and pickup at the nearest open place.
    fn free_bodies(&self, population: &mut Population, place: impl Fn(Vec2) -> Vec2) {
        for spot in population.world.spots() {
            let def = population.def_of_existing(population.world.entity_at(spot));
            let kind = def.map(|def| population.defs.traits(def).kind);
            let Some(kind) = kind.filter(|kind| kind.is_physical()) else { continue };
            let mut body: Body = population.world.read(spot);
            let before = body.position;
            body.position = place(before);
            if kind != Kind::Shot {
                body.position = self.open_place_for(&body);
            }
            if body.position != before {
                body.previous = body.position;
                population.world.write(spot, &body);
            }
        }
    }
}

/// A save's markers may be of a map that has since lost some of its objects.
fn is_solid(terrain: &Terrain, marker: &MarkerPlan) -> bool {
    marker
        .obstacles
        .clone()
        .any(|index| terrain.obstacles.get(index as usize).is_some_and(|it| it.solid))
}

fn set_solid(terrain: &mut Terrain, marker: &MarkerPlan, solid: bool) {
    marker.obstacles.clone().for_each(|index| terrain.obstacles[index as usize].solid = solid);
}

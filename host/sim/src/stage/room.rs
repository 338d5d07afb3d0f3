//! Entering rooms, and changing their terrain.

use super::Stage;
use crate::catalog::{MarkerPlan, RoomPlan};
use crate::view::mobility;
use emberkeep_api::{Body, Effect, Id, Name, Room, RoomEntered, Scope, Vec2};
use emberkeep_spatial::{Level, Terrain, Tile};

/// The longest side of a generated room, in tiles.
pub const MAX_ROOM_SIDE: u32 = 4096;

/// The class of the marker where heroes enter.
const START: &str = "hero";

pub enum Destination {
    Defined(Id),
    Open { width: u32, height: u32 },
}

pub enum TerrainEdit {
    Tile { cell: usize, tile: Tile, look: Option<(Id, Name)> },
    Solid { marker: usize, solid: bool },
}

impl Stage {
    /// Despawns all that does not come along to the next room.
    pub fn leave_room(&mut self) {
        for row in 0..self.world.all().len() {
            let entity = self.world.all()[row];
            let stays = self.def_of_existing(entity).is_some_and(|def| self.defs[def].persistent);
            if !stays && self.world.get::<Effect>(entity).is_none() {
                self.despawn(entity);
            }
        }
    }

    pub fn enter_room(&mut self, destination: Destination) {
        let destination = self.world.setup.room.take().map_or(destination, Destination::Defined);
        let (id, plan) = match destination {
            Destination::Defined(id) => {
                let plan = self.defs.find(id).and_then(|def| self.defs[def].room.as_deref());
                let Some(plan) = plan else { return };
                (Some(id), plan.clone())
            }
            Destination::Open { width, height } => {
                (None, RoomPlan { terrain: Terrain::open(width, height), markers: Vec::new() })
            }
        };
        self.pending.edits.clear();
        self.world.stores[Scope::Room as usize].clear();
        self.lay_out(id, plan);
        let start = self.world.global::<Room>().start;
        self.free_bodies(|_| start);
        self.events.emit(|entered: &mut RoomEntered| entered.room = id);
    }

    /// Swaps in an edited map under the fight. Doors stay as open as they were.
    pub(super) fn replace_room(&mut self, id: Id, mut plan: RoomPlan, before: &RoomPlan) {
        for marker in &plan.markers {
            let Some(old) = self.world.markers.iter().find(|old| old.id == marker.id) else {
                continue;
            };
            let solid = is_solid(self.level.terrain(), old);
            if solid != is_solid(&before.terrain, old) {
                set_solid(&mut plan.terrain, marker, solid);
            }
        }
        self.lay_out(Some(id), plan);
        self.free_bodies(|position| position);
    }

    fn lay_out(&mut self, id: Option<Id>, plan: RoomPlan) {
        let size = plan.terrain.size();
        let start = plan.markers.iter().find(|it| it.is(START)).map(|it| it.center);
        self.world.update_global(|room: &mut Room| {
            (room.id, room.size, room.start) = (id, size, start.unwrap_or(size / 2.0));
        });
        self.world.markers = plan.markers;
        self.world.tile_looks.clear();
        self.level = Level::new(plan.terrain);
        self.traffic.terrain_changed();
    }

    pub fn apply_edits(&mut self) {
        for edit in &self.pending.edits {
            match *edit {
                TerrainEdit::Tile { cell, look: Some(look), .. } => {
                    self.world.tile_looks.insert(cell, look);
                }
                TerrainEdit::Tile { cell, .. } => drop(self.world.tile_looks.remove(&cell)),
                TerrainEdit::Solid { .. } => {}
            }
        }
        // A new look alone is no reason to rebuild the walls and meshes.
        let tiles = &self.level.terrain().tiles;
        let is_look =
            |edit: &_| matches!(*edit, TerrainEdit::Tile { cell, tile, .. } if tiles[cell] == tile);
        if self.pending.edits.iter().all(is_look) {
            return self.pending.edits.clear();
        }
        let (edits, markers) = (&mut self.pending.edits, &self.world.markers);
        self.level.edit(|terrain| {
            for edit in edits.drain(..) {
                match edit {
                    TerrainEdit::Tile { cell, tile, .. } => terrain.tiles[cell] = tile,
                    TerrainEdit::Solid { marker, solid } => {
                        set_solid(terrain, &markers[marker], solid);
                    }
                }
            }
        });
        self.traffic.terrain_changed();
        self.free_bodies(|position| position);
    }

    /// Puts each body where `place` says, and each creature and pickup at the nearest open place.
    fn free_bodies(&mut self, place: impl Fn(Vec2) -> Vec2) {
        for row in 0..self.world.all().len() {
            let def = self.def_of_existing(self.world.all()[row]);
            let kind = def.map(|def| self.defs.traits(def).kind);
            let Some(kind) = kind.filter(|kind| kind.is_physical()) else { continue };
            let mut body: Body = self.world.read(row);
            let before = body.position;
            body.position = place(before);
            if kind != emberkeep_api::Kind::Shot {
                body.position = self.open_place_for(&body);
            }
            if body.position != before {
                body.previous = body.position;
                self.world.write(row, &body);
            }
        }
    }

    pub(super) fn open_place_for(&self, body: &Body) -> Vec2 {
        let position = body.position.clamp(Vec2::ZERO, self.level.terrain().size());
        let open = self.level.walls().nearest_open(position, body.radius, mobility(body.mobility));
        open.unwrap_or(position)
    }

    pub fn is_solid(&self, marker: &MarkerPlan) -> bool {
        is_solid(self.level.terrain(), marker)
    }
}

fn is_solid(terrain: &Terrain, marker: &MarkerPlan) -> bool {
    marker.obstacles.clone().any(|index| terrain.obstacles[index as usize].solid)
}

fn set_solid(terrain: &mut Terrain, marker: &MarkerPlan, solid: bool) {
    marker.obstacles.clone().for_each(|index| terrain.obstacles[index as usize].solid = solid);
}

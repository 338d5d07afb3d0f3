//! The room's tiles and markers.

use super::{Services, answer};
use crate::command::unpack;
use crate::stage::{Destination, MAX_ROOM_SIDE, TerrainEdit};
use emberkeep_abi::Sink;
use emberkeep_api::{Ground, Id, Kind, Marker, Name, Tile, Vec2};
use emberkeep_spatial::{self as spatial, Barrier};

/// The impedances that a mod can give a tile.
const IMPEDANCES: std::ops::RangeInclusive<f32> = 0.01..=1000.0;

impl Services<'_> {
    pub(super) fn enter_room(&mut self, id: u64, width: u32, height: u32) {
        if !self.may_cause_event() {
            return;
        }
        let destination = if id != 0 {
            let room = self.stage.definition_for(Id(id), |kind| kind == Kind::Room, "entered");
            room.map(|_| Destination::Defined(Id(id))).map_err(|refusal| refusal.to_string())
        } else if [width, height].iter().all(|side| (1..=MAX_ROOM_SIDE).contains(side)) {
            Ok(Destination::Open { width, height })
        } else {
            Err(format!("a room's sides are from 1 to {MAX_ROOM_SIDE} tiles, not {width}×{height}"))
        };
        match destination {
            Ok(destination) => self.stage.pending.destination = Some(destination),
            Err(mistake) => self.complain(mistake),
        }
    }

    pub(super) fn tile(&mut self, x: f32, y: f32, mut sink: Sink<'_>) {
        let terrain = self.stage.level.terrain();
        let Some(cell) = terrain.cell_at(Vec2::new(x, y)) else { return };
        let ground = match terrain.tiles[cell].barrier {
            None => Ground::Open,
            Some(Barrier::Pit) => Ground::Pit,
            Some(Barrier::Wall | Barrier::Door) => Ground::Wall,
        };
        let (tile, look) = (
            Tile::new(ground, terrain.tiles[cell].impedance),
            self.stage.world.tile_looks.get(&cell),
        );
        answer(&mut sink, &look.map_or(tile, |&(sprite, clip)| tile.drawn_as(sprite, clip)));
    }

    pub(super) fn set_tile(&mut self, x: f32, y: f32, tile: &[u8]) {
        let Tile { ground, impedance, sprite, clip, .. } = unpack(tile);
        if !IMPEDANCES.contains(&impedance) {
            return self.complain(format!("a tile's impedance must be within {IMPEDANCES:?}"));
        }
        let Some(cell) = self.stage.level.terrain().cell_at(Vec2::new(x, y)) else { return };
        let barrier = match ground {
            Ground::Open => None,
            Ground::Pit => Some(Barrier::Pit),
            _ => Some(Barrier::Wall),
        };
        let (tile, look) = (spatial::Tile { barrier, impedance }, sprite.map(|it| (it, clip)));
        self.stage.pending.edits.push(TerrainEdit::Tile { cell, tile, look });
    }

    pub(super) fn markers(&mut self, class: u64, mut sink: Sink<'_>) {
        let plans = self.stage.world.markers.iter().zip(0..);
        for (plan, index) in plans.filter(|(plan, _)| plan.is(Name(class))) {
            let mut it = Marker::default();
            (it.index, it.name) = (index, Name::new(&plan.name));
            it.class = plan.class.to_lowercase().into();
            (it.center, it.size, it.angle) = (plan.center, plan.size, plan.angle);
            it.solid = self.stage.is_solid(plan);
            answer(&mut sink, &it);
        }
    }

    pub(super) fn marker_property(&mut self, marker: u32, name: &str, mut sink: Sink<'_>) {
        let marker = self.stage.world.markers.get(marker as usize);
        if let Some(value) = marker.and_then(|marker| marker.property(name)) {
            sink.send(value.as_bytes());
        }
    }

    pub(super) fn set_solid(&mut self, marker: u32, solid: bool) {
        let marker = marker as usize;
        let Some(plan) = self.stage.world.markers.get(marker) else { return };
        // An edit rebuilds the walls and meshes, and mods may well ask at every tick.
        if self.stage.is_solid(plan) != solid || !self.stage.pending.edits.is_empty() {
            self.stage.pending.edits.push(TerrainEdit::Solid { marker, solid });
        }
    }
}

//! Obeying commands.

use crate::Command;
use crate::stage::Stage;
use crate::world::{BuiltIn, ColumnId};
use emberkeep_api::{Effect, Entity, Id, Identity, Room, Run, Vec2};
use emberkeep_spatial::{Clearance, Mobility};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The class of the markers where spawns go first.
const SPAWN: &str = "spawn";
/// A spawn with no marker left tries to be this many tiles from the start.
const ELBOW_ROOM: f32 = 5.0;
const TRIES: u64 = 8;

impl Stage {
    /// `spawned` counts the spawn points that this tick's commands have used.
    pub(super) fn obey(&mut self, command: &Command, spawned: &mut usize) {
        let outcome = match *command {
            Command::Input(mut input) => {
                let tame =
                    |it: Vec2| if it.is_finite() { it.clamp_length_max(1.0) } else { Vec2::ZERO };
                (input.0.movement, input.0.aim) = (tame(input.0.movement), tame(input.0.aim));
                self.world.held_input = input;
                return;
            }
            Command::Spawn(id, count) => (0..count).try_for_each(|_| {
                let place = self.place_for_spawn(id, *spawned);
                *spawned += 1;
                self.spawn(id, place, Entity::NONE).map(drop)
            }),
            Command::Player(player) => {
                return self.world.update_global(|run: &mut Run| run.player = player);
            }
            Command::Keepsakes(_) => return,
            Command::SpawnAt(id, place) => {
                self.spawn(id, place.max(Vec2::ZERO), Entity::NONE).map(drop)
            }
            Command::Edit { entity, ref component, offset, ref bytes } => {
                // The host's caches are worked out from these two.
                let editable = |it: &ColumnId| ![Identity::COLUMN, Effect::COLUMN].contains(it);
                if let Some(column) = self.world.find_column(component).filter(editable) {
                    self.world[column].overwrite(entity, offset as usize, bytes);
                }
                return;
            }
            Command::Give(id) => {
                let hero = self.world.global::<Run>().hero;
                self.attach(hero, id, None, hero).map(drop)
            }
        };
        if let Err(refusal) = outcome {
            self.output.notices.problem(None, refusal.to_string(), None);
        }
    }

    /// The map's spawn points in turn, then places at random.
    fn place_for_spawn(&mut self, id: Id, turn: usize) -> Vec2 {
        let mut markers = self.world.markers.iter().filter(|marker| marker.is(SPAWN));
        if let Some(marker) = markers.nth(turn) {
            return marker.center;
        }
        let Room { start, size, .. } = self.world.global();
        let radius = self.defs.find(id).map_or(0.0, |def| self.defs[def].body.0.radius);
        let key = [self.world.all().len() as u32, self.world.tick].map(u32::to_le_bytes);
        let dice = xxh3_64_with_seed(key.as_flattened(), self.world.setup.seed);
        let mesh = self.level.mesh(Clearance { radius, mobility: Mobility::Walking });
        let from = mesh.nearest_point(start).unwrap_or(start);
        let places = (0..TRIES).filter_map(|attempt| {
            let dice = xxh3_64_with_seed(&attempt.to_le_bytes(), dice);
            mesh.random_reachable(from, size.length(), dice)
        });
        let mut last = start;
        for place in places {
            last = place;
            if place.distance(start) >= ELBOW_ROOM {
                break;
            }
        }
        last
    }
}

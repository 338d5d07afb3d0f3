//! Obeying commands.

use crate::command::Command;
use crate::events::EventQueue;
use crate::lifecycle::{Refusal, attach, spawn};
use crate::population::Population;
use crate::site::Site;
use crate::world::{BuiltIn, ColumnId};
use emberkeep_api::{Effect, Entity, Id, Identity, Room, Run, Vec2};
use emberkeep_spatial::{Clearance, Mobility};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The class of the markers where spawns go first.
const SPAWN: &str = "spawn";
/// A spawn with no marker left tries to be this many tiles from the start.
const ELBOW_ROOM: f32 = 5.0;
const TRIES: u64 = 8;

/// `spawned` counts the spawn points that this tick's commands have used.
pub fn obey(
    population: &mut Population,
    events: &mut EventQueue,
    site: &mut Site,
    command: &Command,
    spawned: &mut usize,
) -> Result<(), Refusal> {
    match *command {
        Command::Input(mut input) => {
            let tame =
                |it: Vec2| if it.is_finite() { it.clamp_length_max(1.0) } else { Vec2::ZERO };
            (input.0.movement, input.0.aim) = (tame(input.0.movement), tame(input.0.aim));
            population.world.held_input = input;
        }
        Command::Actions(mut actions) => {
            actions.0.cursor.take_if(|it| !it.is_finite());
            population.world.seat.commanded = actions;
        }
        Command::Spawn(id, count) => {
            for _ in 0..count {
                let place = place_for_spawn(population, site, id, *spawned);
                *spawned += 1;
                spawn(population, events, site, id, place, Entity::NONE)?;
            }
        }
        Command::Player(player) => {
            population.world.update_global(|run: &mut Run| run.player = player);
        }
        Command::Keepsakes(_) => {}
        Command::SpawnAt(id, place) => {
            spawn(population, events, site, id, place.max(Vec2::ZERO), Entity::NONE)?;
        }
        Command::Edit { entity, ref component, offset, ref bytes } => {
            // The host's caches are worked out from these two.
            let editable = |it: &ColumnId| ![Identity::COLUMN, Effect::COLUMN].contains(it);
            let (world, place) =
                (&mut population.world, offset as usize..offset as usize + bytes.len());
            if let Some(column) = world.find_column(component).filter(editable)
                && let Some(spot) = world.row_in(column, entity)
                && let Some(field) = world.record_mut(column, spot).get_mut(place)
            {
                field.copy_from_slice(bytes);
            }
        }
        Command::Give(id) => {
            let hero = population.world.global::<Run>().hero;
            attach(population, events, hero, id, None, hero)?;
        }
    }
    Ok(())
}

/// The map's spawn points in turn, then places at random.
fn place_for_spawn(population: &Population, site: &mut Site, id: Id, turn: usize) -> Vec2 {
    let mut markers = population.world.markers.iter().filter(|marker| marker.is(SPAWN));
    if let Some(marker) = markers.nth(turn) {
        return marker.center;
    }
    let Room { start, size, .. } = population.world.global();
    let radius = population.defs.find(id).map_or(0.0, |def| population.defs[def].body.0.radius);
    let key = [population.world.count() as u32, population.world.tick].map(u32::to_le_bytes);
    let dice = xxh3_64_with_seed(key.as_flattened(), population.world.setup.seed);
    let mesh = site.level.mesh(Clearance { radius, mobility: Mobility::Walking });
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

//! Choosing the rows that a system is run for.

use crate::definitions::BehaviourId;
use crate::population::Population;
use crate::program::{EventType, Rows, System};
use emberkeep_abi::{MAX_COLUMNS, Row};
use emberkeep_api::{Effect, Entity, Kind, Motor, Phase, Room, State};

/// Only the first `announced` entities take part: the rest were made during this phase, and their
/// `Spawned` events are still queued.
pub fn for_phase(
    population: &Population,
    system: &System,
    phase: Phase,
    announced: usize,
    rows: &mut Vec<Row>,
) {
    let world = &population.world;
    all_rows(population, system, rows);
    if world.all().len() > announced {
        rows.retain(|row| world.row_of(Entity(row.entity)) < Some(announced));
    }
    if let (Phase::Think, Rows::Behaviour { kind, .. }) = (phase, system.rows)
        && kind.is_creature()
    {
        rows.retain(|row| {
            world.read::<Motor>(row.actor_row as usize).stunned_until.0 <= world.tick
        });
    }
}

#[inline]
pub fn for_event(
    population: &Population,
    system: &System,
    event: &EventType,
    record: &[u8],
    rows: &mut Vec<Row>,
) {
    match system.rows {
        Rows::Behaviour { id, kind, caused } if kind != Kind::Rules => {
            match if caused { event.by } else { event.entity } {
                Some(offset) => {
                    rows_of_party(population, system, id, Entity::read(&record[offset..]), rows)
                }
                // An event that names nobody happens to everybody.
                None if !caused => all_rows(population, system, rows),
                None => {}
            }
        }
        _ => all_rows(population, system, rows),
    }
}

/// A row for each living entity that the system is for.
fn all_rows(population: &Population, system: &System, rows: &mut Vec<Row>) {
    let (world, root) = (&population.world, [population.world.root]);
    let columns = system.columns.iter().map(|&column| world[column].entities());
    let entities = columns.min_by_key(|entities| entities.len()).unwrap_or(&root);
    let living = entities.iter().filter(|&&entity| world.entities.is_alive(entity));
    rows.extend(living.filter_map(|&entity| row_for(population, system, entity)));
}

/// The rows of a behaviour that `party` is, or holds.
fn rows_of_party(
    population: &Population,
    system: &System,
    id: BehaviourId,
    party: Entity,
    rows: &mut Vec<Row>,
) {
    if population.def_of(party).is_none() {
        return;
    }
    rows.extend(row_for(population, system, party));
    for (held, def) in population.effects_in_force(party) {
        if system.is_for(id, population.defs.traits(def)) {
            rows.extend(row_for(population, system, held));
        }
    }
}

/// The row for an entity, if it has the system's components and is not dormant.
#[inline]
pub fn row_for(population: &Population, system: &System, entity: Entity) -> Option<Row> {
    let (Population { world, defs, .. }, def) = (population, population.def_of(entity)?);
    let (mut actor, mut stacks) = (entity, 1);
    if let Rows::Behaviour { id, kind, .. } = system.rows {
        system.is_for(id, defs.traits(def)).then_some(())?;
        if kind.is_effect() {
            Effect { holder: actor, stacks, .. } = world.get(entity)?;
            population.def_of(actor)?;
        }
    } else if let Rows::Room(id) = system.rows {
        let room = defs.find(world.global::<Room>().id?)?;
        system.is_for(id, defs.traits(room)).then_some(())?;
    }
    let mut rows = [0; MAX_COLUMNS];
    for (row, &column) in rows.iter_mut().zip(&system.columns) {
        *row = world[column].row_of(entity)? as u32;
    }
    let (tuning, actor_row) = (defs[def].tuning.as_ptr(), world.row_of(actor)? as u32);
    Some(Row { entity: entity.0, actor: actor.0, tuning, actor_row, stacks, rows })
}

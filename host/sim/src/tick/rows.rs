//! Choosing the rows that a system is run for.

use crate::definitions::BehaviourId;
use crate::population::Population;
use crate::program::{EventType, Rows, System};
use crate::world::{Spot, TableId};
use emberkeep_abi::{MAX_COLUMNS, Row};
use emberkeep_api::{Effect, Entity, Kind, Motor, Phase, Room, State};
use emberkeep_spatial::AHEAD;

/// A call is lent one table, so the rows are kept by that of their actors.
#[derive(Default)]
pub struct Gathered(pub [Vec<Row>; 2]);

impl Gathered {
    #[inline]
    pub fn clear(&mut self) {
        self.0.iter_mut().for_each(Vec::clear);
    }

    #[inline]
    pub fn first(&self) -> Option<&Row> {
        self.0[0].first().or(self.0[1].first())
    }

    #[inline]
    fn add(&mut self, found: Option<(TableId, Row)>) {
        found.into_iter().for_each(|(table, row)| self.0[table as usize].push(row));
    }
}

/// Of each table, only the first `announced` entities take part: the rest were made during this
/// phase, and their `Spawned` events are still queued.
pub fn for_phase(
    population: &Population,
    system: &System,
    phase: Phase,
    announced: [usize; 2],
    rows: &mut Gathered,
) {
    let world = &population.world;
    let thinks = matches!((phase, system.rows), (Phase::Think, Rows::Behaviour { kind, .. }) if kind.is_creature());
    all_rows(population, system, rows, |spot| {
        spot.row() < announced[spot.table() as usize]
            && !(thinks && world.read::<Motor>(spot).stunned_until.0 > world.tick)
    });
}

#[inline]
pub fn for_event(
    population: &Population,
    system: &System,
    event: &EventType,
    record: &[u8],
    rows: &mut Gathered,
) {
    match system.rows {
        Rows::Behaviour { id, kind, caused } if kind != Kind::Rules => {
            match if caused { event.by } else { event.entity } {
                Some(offset) => {
                    rows_of_party(population, system, id, Entity::read(&record[offset..]), rows)
                }
                // An event that names nobody happens to everybody.
                None if !caused => all_rows(population, system, rows, |_| true),
                None => {}
            }
        }
        _ => all_rows(population, system, rows, |_| true),
    }
}

/// A row for each living entity that the system is for, and that `takes_part`.
#[inline(always)]
fn all_rows(
    population: &Population,
    system: &System,
    rows: &mut Gathered,
    takes_part: impl Fn(Spot) -> bool,
) {
    let (world, root) = (&population.world, [population.world.root]);
    let shortest = system.columns.iter().min_by_key(|&&column| world.size_of(column));
    for entities in shortest.map_or([&root[..], &[]], |&it| world.pieces(it).map(|it| it.entities))
    {
        for (index, &entity) in entities.iter().enumerate() {
            if let Some(&later) = entities.get(index + AHEAD) {
                population.ask_for(later);
                system.columns.iter().for_each(|&it| world[it].ask_for_row(later));
            }
            if world.entities.is_alive(entity)
                && world.entities.spot_of(entity).is_some_and(&takes_part)
            {
                rows.add(row_for(population, system, entity));
            }
        }
    }
}

/// The rows of a behaviour that `party` is, or holds.
#[inline]
fn rows_of_party(
    population: &Population,
    system: &System,
    id: BehaviourId,
    party: Entity,
    rows: &mut Gathered,
) {
    let Some(def) = population.def_of(party) else { return };
    for (entity, def) in [(party, def)].into_iter().chain(population.effects_in_force(party)) {
        if system.is_for(id, population.defs.traits(def)) {
            rows.add(row_for(population, system, entity));
        }
    }
}

/// The row for an entity, if it has the system's components and is not dormant.
#[inline(always)]
pub fn row_for(population: &Population, system: &System, entity: Entity) -> Option<(TableId, Row)> {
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
        *row = world.row_in(column, entity)?.row() as u32;
    }
    let (tuning, spot) = (defs[def].tuning.as_ptr(), world.entities.spot_of(actor)?);
    let actor_row = spot.row() as u32;
    Some((spot.table(), Row { entity: entity.0, actor: actor.0, tuning, actor_row, stacks, rows }))
}

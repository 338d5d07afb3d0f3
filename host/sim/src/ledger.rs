//! What each mod costs, with what it has spawned. It is counted in steps and never timed, so a replay
//! comes to the same sums. Nothing in the simulation reads it.

use crate::notice::{Notice, Notices};
use crate::population::Population;
use crate::world::slot_of;
use emberkeep_api::{Checks, Entity};
use std::collections::BTreeMap;

/// The steps, of a few nanoseconds each, that fit in a tick.
const TICK_STEPS: u64 = 4_000_000;
/// The host's steps for calling a mod, for each row of that call, for keeping an entity in play for
/// a tick, for checking two bodies against each other, and for settling two that met.
const CALL: u64 = 20;
const ROW: u64 = 5;
const ENTITY: u64 = 50;
const CHECK: u64 = 6;
const MEETING: u64 = 60;
/// The sums are taken over this many ticks, so that one busy tick names nobody.
const PERIOD: u32 = 20;
/// The most entities that are looked at to share out their upkeep.
const SAMPLE: usize = 2048;

#[derive(Default)]
pub struct Ledger {
    /// The mod of each of the program's slots.
    mod_ids: Vec<String>,
    /// The steps of each slot's calls in this period.
    calls: Vec<u64>,
    /// The host's steps on all the entities in this period.
    upkeep: u64,
    /// By the entity's slot, the entity that a mod spawned there and that mod's slot.
    makers: Vec<(Entity, u32)>,
}

impl Ledger {
    pub fn new(mod_ids: Vec<String>) -> Self {
        Self { calls: vec![0; mod_ids.len()], mod_ids, ..Self::default() }
    }

    #[inline]
    pub fn note_call(&mut self, slot: usize, rows: usize, steps: u64) {
        self.calls[slot] += CALL + ROW * rows as u64 + steps;
    }

    #[inline]
    pub fn note_maker(&mut self, entity: Entity, slot: usize) {
        self.makers.resize(self.makers.len().max(slot_of(entity) + 1), (Entity::NONE, 0));
        self.makers[slot_of(entity)] = (entity, slot as u32);
    }

    pub fn close_tick(&mut self, population: &Population, meetings: usize, notices: &mut Notices) {
        let world = &population.world;
        self.upkeep += MEETING * meetings as u64;
        self.upkeep += ENTITY * world.count() as u64 + CHECK * world.global::<Checks>().bvh;
        if world.tick % PERIOD != PERIOD - 1 {
            return;
        }
        let limit = TICK_STEPS * u64::from(PERIOD);
        if self.upkeep + self.calls.iter().sum::<u64>() > limit {
            for (mod_id, steps) in self.costs(population).into_iter().filter(|it| it.1 > limit) {
                let (mod_id, percent) = (mod_id.into(), 100 * steps / limit);
                notices.say(Notice::Slow { mod_id, percent, tick: world.tick });
            }
        }
        self.calls.fill(0);
        self.upkeep = 0;
    }

    /// An entity is on the account of its definition's mod, and of any other that spawned it.
    fn costs<'a>(&'a self, population: &'a Population) -> BTreeMap<&'a str, u64> {
        let mut costs = BTreeMap::<&str, u64>::new();
        for (mod_id, steps) in self.mod_ids.iter().zip(&self.calls) {
            *costs.entry(mod_id).or_default() += steps;
        }
        let (world, count) = (&population.world, population.world.count());
        let step = count.div_ceil(SAMPLE);
        for entity in world.spots().step_by(step).map(|it| world.entity_at(it)) {
            let owner = population.def_of_existing(entity).map(|it| population.defs[it].mod_id());
            let maker = self.makers.get(slot_of(entity)).filter(|it| it.0 == entity);
            let maker =
                maker.map(|it| &*self.mod_ids[it.1 as usize]).filter(|&it| Some(it) != owner);
            for mod_id in owner.into_iter().chain(maker) {
                *costs.entry(mod_id).or_default() += self.upkeep / count.div_ceil(step) as u64;
            }
        }
        costs
    }
}

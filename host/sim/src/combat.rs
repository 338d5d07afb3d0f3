//! The host's part in the events that it acts on: damage, death and the end of the run.

use crate::events::{EventId, EventQueue, HostEvent};
use crate::lifecycle::despawn;
use crate::population::Population;
use crate::stats::motion;
use emberkeep_api::{
    Body, Damage, Died, Entity, Health, Look, Motor, Outcome, Run, RunEnded, State, Timer,
};

/// The events that are queued even if no mod hears them.
pub const ACTED_ON: [EventId; 3] = [Damage::ID, Died::ID, RunEnded::ID];

/// How long a hit shows, in ticks.
const FLASH: u32 = 5;
/// What is left to something whose death was cancelled, if the modifier gave it nothing.
const SPARED_HEALTH: f32 = 1.0;

/// Whether an entity can be hurt now.
#[inline]
pub fn is_vulnerable(population: &Population, entity: Entity) -> bool {
    let exposed = |it: Health| it.current > 0.0 && it.safe_until.0 <= population.world.tick;
    population.def_of_living(entity).is_some() && population.world.get(entity).is_some_and(exposed)
}

/// Readies an event for its handlers, and returns whether it still applies: an earlier one of the
/// same tick may have made it moot.
#[inline]
pub fn admit(population: &Population, id: EventId, event: &mut [u8]) -> bool {
    match id {
        Damage::ID => {
            // It is the whole's before any handler sees it, so that none sees it twice.
            let mut damage = Damage::read(event);
            (damage.part, damage.entity) = (damage.entity, population.whole_of(damage.entity));
            damage.write(event);
            let was_stopped = population.stopped.binary_search(&damage.source).is_ok();
            is_vulnerable(population, damage.entity) && !was_stopped
        }
        Died::ID => population.world.entities.is_alive(Died::read(event).entity),
        RunEnded::ID => population.world.global::<Run>().outcome == Outcome::Running,
        _ => true,
    }
}

#[inline]
pub fn take_effect(
    population: &mut Population,
    events: &mut EventQueue,
    id: EventId,
    event: &[u8],
) {
    match id {
        Damage::ID => take_damage(population, events, &Damage::read(event)),
        Died::ID => despawn(population, events, Died::read(event).entity),
        RunEnded::ID => {
            population
                .world
                .update_global(|run: &mut Run| run.outcome = RunEnded::read(event).outcome);
        }
        _ => {}
    }
}

pub fn cancel(population: &mut Population, id: EventId, event: &[u8]) {
    if id == Died::ID {
        population.world.update(Died::read(event).entity, |health: &mut Health| {
            if health.current <= 0.0 {
                health.current = SPARED_HEALTH.min(health.max);
            }
        });
    }
}

fn take_damage(population: &mut Population, events: &mut EventQueue, damage: &Damage) {
    let victim = damage.entity;
    let Some(def) = population.def_of_living(victim) else { return };
    let push = damage.knockback / motion(population, victim, def).mass;
    let (world, mut left) = (&mut population.world, 0.0);
    world.update(victim, |health: &mut Health| {
        // `max` also turns a NaN into no damage.
        health.current = (health.current - damage.amount.max(0.0)).max(0.0);
        left = health.current;
    });
    let flash_until = Timer(world.tick + FLASH);
    world.update(damage.part, |look: &mut Look| look.flash_until = flash_until);
    world.update(victim, |motor: &mut Motor| {
        motor.push = Some(motor.push + push).filter(|sum| sum.is_finite()).unwrap_or(motor.push);
    });
    if left == 0.0 {
        let id = population.defs.traits(def).id;
        let position = world.get::<Body>(victim).unwrap_or_default().position;
        events.emit(|died: &mut Died| {
            (died.entity, died.by, died.id, died.position) = (victim, damage.by, id, position);
        });
    }
}

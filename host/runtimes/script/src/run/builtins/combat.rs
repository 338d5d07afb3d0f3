//! Shots, damage, stats, upgrades and statuses.

use super::entities::{SPAWN, has_room_for};
use crate::run::caller::{Caller, EVENT};
use emberkeep_abi::Sink;
use emberkeep_api::{Effect, Entity, Id, Name, Positioned, Seconds, State, Vec2};
use emberkeep_script::{Memory, Stop};

/// The sort of damage that is given none.
const SCRIPTED: Name = Name::new("script");

functions! {
    "fire(shot: body id, direction: vector) -> entity", SPAWN, |it, _, shot: Id, direction: Vec2| {
        let place = it.row.actor().position();
        fire(it, shot, place, direction)
    };
    "fire(shot: body id, from: place, direction: vector) -> entity", SPAWN,
        |it, _, shot: Id, place: Vec2, direction: Vec2| fire(it, shot, place, direction);
    "damage(victim: entity, amount: number)", EVENT, |it, _, victim: Entity, amount: f32| {
        it.row.cx().damage(victim, amount, SCRIPTED)
    };
    "damage(victim: entity, amount: number, sort: name)", EVENT,
        |it, _, victim: Entity, amount: f32, sort: Name| it.row.cx().damage(victim, amount, sort);
    "block(shot: entity)", EVENT, |it, _, shot: Entity| {
        it.row.host().cancel();
        it.row.host().stop_shot(shot.0)
    };
    "kill(victim: entity)", EVENT, |it, _, victim: Entity| it.row.cx().kill(victim);
    "heal(whom: entity, amount: number)", EVENT, |it, _, entity: Entity, amount: f32| {
        it.row.cx().heal(entity, amount.max(0.0))
    };
    "protect(whom: entity, seconds: number)", 20, |it, _, entity: Entity, time: Seconds| {
        it.row.cx().protect(entity, time)
    };
    "stun(whom: entity, seconds: number)", 20, |it, _, entity: Entity, time: Seconds| {
        it.row.cx().stun(entity, time)
    };
    "push(whom: entity, velocity: vector)", 30, |it, memory, entity: Entity, velocity: Vec2| {
        charge_for_effects(it, entity, memory).then(|| it.row.cx().push(entity, velocity))
    };

    "stat(of: entity, stat: stat name) -> number", 10, |it, memory, entity: Entity, stat: Name| {
        charge_for_effects(it, entity, memory);
        it.row.host().stat(entity.0, stat.0)
    };
    "give(holder: entity, what: effect id) -> entity", SPAWN, |it, memory, holder: Entity, id: Id| {
        charge_for_effects(it, holder, memory);
        has_room_for(it, id).map(|()| it.row.cx().give(holder, id))
    };
    "inflict(holder: entity, what: effect id, seconds: number) -> entity", SPAWN,
        |it, memory, holder: Entity, id: Id, time: Seconds| {
            charge_for_effects(it, holder, memory);
            has_room_for(it, id).map(|()| it.row.cx().inflict(holder, id, time))
        };
    "stacks_of(holder: entity, what: effect id) -> number", 10, |it, memory, holder: Entity, id: Id| {
        held(it, holder, id, memory).and_then(|held| it.row.cx().get::<Effect>(held)).map(|it| it.stacks)
    };
    "holdings(holder: entity) -> list of id", 10, |it, memory, holder: Entity| {
        held(it, holder, Id::default(), memory);
        let ids = it.scratch.entities.iter().filter_map(|&effect| it.row.cx().id_of(effect));
        memory.list(|list| ids.for_each(|id| list.push(id.0)))
    };
    "applies_to(what: effect id, holder: entity) -> bool", 20, |it, memory, id: Id, holder: Entity| {
        charge_for_effects(it, holder, memory) && it.row.cx().applies_to(id, holder)
    };
    "take_away(holder: entity, what: effect id)", 50, |it, memory, holder: Entity, id: Id| {
        held(it, holder, id, memory).map(|held| it.row.cx().despawn(held))
    };
}

fn fire(caller: &mut Caller<'_>, shot: Id, place: Vec2, direction: Vec2) -> Result<Entity, Stop> {
    let owner = caller.owner_of_spawns();
    has_room_for(caller, shot)?;
    Ok(caller.row.cx().fire_from(owner, shot, place, direction))
}

/// For going through all that an entity holds. Returns whether it is in play.
fn charge_for_effects(caller: &mut Caller<'_>, holder: Entity, memory: &mut Memory) -> bool {
    let held = caller.row.host().holdings(holder);
    memory.charge(10 * held.unwrap_or(0));
    held.is_some()
}

fn held(caller: &mut Caller<'_>, holder: Entity, id: Id, memory: &mut Memory) -> Option<Entity> {
    charge_for_effects(caller, holder, memory);
    let held = &mut caller.scratch.entities;
    held.clear();
    caller.row.host().effects(holder.0, Sink::new(&mut |bytes| held.push(Entity::read(bytes))));
    held.iter().copied().find(|&effect| caller.row.cx().id_of(effect) == Some(id))
}

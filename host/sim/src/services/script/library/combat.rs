//! Shots, damage, stats, upgrades and statuses.

use super::super::caller::{Caller, EVENT};
use super::entities::SPAWN;
use emberkeep_api::{Effect, Entity, Id, Name, Positioned, Seconds, Vec2};
use emberkeep_script::{Memory, Stop};

/// The sort of damage that is given none.
const SCRIPTED: Name = Name::new("script");

functions! {
    "fire(shot: body id, direction: vector) -> entity", SPAWN, |it, _, shot: Id, direction: Vec2| {
        let place = it.link.actor().position();
        it.fire(shot, place, direction)
    };
    "fire(shot: body id, from: place, direction: vector) -> entity", SPAWN,
        |it, _, shot: Id, place: Vec2, direction: Vec2| it.fire(shot, place, direction);
    "damage(victim: entity, amount: number)", EVENT, |it, _, victim: Entity, amount: f32| {
        it.link.cx().damage(victim, amount, SCRIPTED)
    };
    "damage(victim: entity, amount: number, sort: name)", EVENT,
        |it, _, victim: Entity, amount: f32, sort: Name| it.link.cx().damage(victim, amount, sort);
    "kill(victim: entity)", EVENT, |it, _, victim: Entity| it.link.cx().kill(victim);
    "heal(whom: entity, amount: number)", EVENT, |it, _, entity: Entity, amount: f32| {
        it.link.cx().heal(entity, amount.max(0.0))
    };
    "protect(whom: entity, seconds: number)", 20, |it, _, entity: Entity, time: Seconds| {
        it.link.cx().protect(entity, time)
    };
    "stun(whom: entity, seconds: number)", 20, |it, _, entity: Entity, time: Seconds| {
        it.link.cx().stun(entity, time)
    };
    "push(whom: entity, velocity: vector)", 30, |it, memory, entity: Entity, velocity: Vec2| {
        it.charge_for_effects(entity, memory).then(|| it.link.cx().push(entity, velocity))
    };

    "stat(of: entity, stat: stat name) -> number", 10, |it, memory, entity: Entity, stat: Name| {
        it.charge_for_effects(entity, memory);
        it.stage().stat(entity, stat)
    };
    "give(holder: entity, what: effect id) -> entity", SPAWN, |it, memory, holder: Entity, id: Id| {
        it.charge_for_effects(holder, memory);
        it.has_room_for(id).map(|()| it.link.cx().give(holder, id))
    };
    "inflict(holder: entity, what: effect id, seconds: number) -> entity", SPAWN,
        |it, memory, holder: Entity, id: Id, time: Seconds| {
            it.charge_for_effects(holder, memory);
            it.has_room_for(id).map(|()| it.link.cx().inflict(holder, id, time))
        };
    "stacks_of(holder: entity, what: effect id) -> number", 10, |it, memory, holder: Entity, id: Id| {
        it.held(holder, id, memory).and_then(|held| it.stage().world.get::<Effect>(held)).map(|it| it.stacks)
    };
    "take_away(holder: entity, what: effect id)", 50, |it, memory, holder: Entity, id: Id| {
        it.held(holder, id, memory).map(|held| it.link.cx().despawn(held))
    };
}

impl Caller<'_> {
    fn fire(&mut self, shot: Id, place: Vec2, direction: Vec2) -> Result<Entity, Stop> {
        let owner = self.owner_of_spawns();
        self.has_room_for(shot)?;
        Ok(self.link.cx().fire_from(owner, shot, place, direction))
    }

    /// For going through all that an entity holds. Returns whether it is in play.
    fn charge_for_effects(&mut self, holder: Entity, memory: &mut Memory) -> bool {
        let stage = self.stage();
        let exists = stage.def_of(holder).is_some();
        memory.charge(if exists { 10 * stage.effects_of(holder).len() } else { 0 });
        exists
    }

    fn held(&mut self, holder: Entity, id: Id, memory: &mut Memory) -> Option<Entity> {
        self.charge_for_effects(holder, memory).then_some(())?;
        let stage = self.stage();
        let wanted = Some(stage.defs.find(id)?);
        stage.effects_of(holder).iter().copied().find(|&held| stage.def_of_living(held) == wanted)
    }
}

//! Entities coming and going, and what they are.

use super::super::caller::{Caller, EVENT, GONE};
use crate::world::BuiltIn;
use emberkeep_api::{Checks, Effect, Entity, Id, Identity, Kind, Name, Shot, Vec2};
use emberkeep_script::{Memory, Stop};

/// Steps for a spawn, with its event.
pub const SPAWN: usize = 200 + EVENT;

/// A script adds no more while the room has this many, whoever made them.
const MAX_BODIES: usize = 2000;
const MAX_SHOTS: usize = 4000;
const MAX_EFFECTS: usize = 20_000;
/// Nor while the last collision pass made this many checks, since those grow with the square of a heap.
const MAX_CHECKS: u64 = 1_000_000;

functions! {
    "spawn(what: body id, place: place) -> entity", SPAWN, |it, _, id: Id, place: Vec2| {
        it.has_room_for(id).map(|()| it.link.cx().spawn(id, place))
    };
    "summon(what: body id, place: place) -> entity", SPAWN, |it, _, id: Id, place: Vec2| {
        let owner = it.owner_of_spawns();
        it.has_room_for(id).map(|()| it.link.cx().spawn_for(owner, id, place))
    };
    "spawn_part(what: body id, place: place) -> entity", SPAWN, |it, _, id: Id, place: Vec2| {
        let whole = it.owner_of_spawns();
        let may = (whole != Entity::NONE).then_some(()).ok_or("only a body can have parts");
        may.and(it.has_room_for(id)).map(|()| it.link.cx().spawn_part(whole, id, place))
    };
    "despawn(what: entity)", 50, |it, _, entity: Entity| it.link.services().despawn(entity.0);

    ".alive(of: entity) -> bool", 2, |it, _, entity: Entity| it.stage().def_of_living(entity).is_some();
    ".age(of: entity) -> number", 4, |it, _, entity: Entity| {
        it.stage().world.get::<Identity>(entity).ok_or(GONE).map(|of| it.link.cx().since(of.born))
    };
    ".whole(of: entity) -> entity", 4, |it, _, entity: Entity| it.stage().whole_of(entity);
    "has_tag(of: entity, tag: name) -> bool", 10, |it, _, entity: Entity, tag: Name| {
        it.link.services().has_tag(entity.0, tag.0)
    };
    "has(of: entity, component: component) -> bool", 4, |it, _, entity: Entity, record: u64| {
        it.scratch.columns[record as usize].is_some_and(|column| it.stage().world[column].row_of(entity).is_some())
    };
    "remove(from: entity, component: component)", 50, |it, _, entity: Entity, record: u64| {
        let used = &it.scripts.records[record as usize];
        let removed = used.is_optional.then(|| it.link.services().remove(used.key, entity.0));
        removed.ok_or("an entity cannot do without that component: use `despawn`")
    };

    "entities_with(component: component) -> list of entity", 20, |it, memory, record: u64| {
        let column = it.scratch.columns[record as usize];
        let stage = it.stage();
        let all = column.map_or(&[][..], |column| stage.world[column].entities());
        memory.charge(all.len());
        let living = all.iter().filter(|&&entity| stage.def_of_living(entity).is_some());
        memory.list(|list| living.for_each(|entity| list.push(entity.0)))
    };
    "entities_of(what: id) -> list of entity", 20, |it, memory, id: Id| it.search(memory, |of| of.id == id);
    "owned_by(owner: entity) -> list of entity", 20, |it, memory, owner: Entity| {
        it.search(memory, |of| of.owner == owner)
    };
}

impl Caller<'_> {
    /// `me`, unless that is the world, which has no team to hand on.
    pub fn owner_of_spawns(&mut self) -> Entity {
        let me = self.link.cx().me();
        if me == self.stage().world.root { Entity::NONE } else { me }
    }

    pub fn has_room_for(&mut self, id: Id) -> Result<(), Stop> {
        let stage = self.stage();
        let kind = stage.defs.find(id).map(|def| stage.defs.traits(def).kind);
        let [shots, effects] =
            [Shot::COLUMN, Effect::COLUMN].map(|it| stage.world[it].entities().len());
        let bodies = stage.world.all().len().saturating_sub(shots + effects);
        Err(match kind.ok_or("it used an id that is `none`, or that names no definition")? {
            kind if kind.is_effect() && effects < MAX_EFFECTS => return Ok(()),
            kind if kind.is_effect() => "a script gives no upgrade or status while 20,000 are held",
            Kind::Shot if shots >= MAX_SHOTS => "a script fires no shot while the room has 4,000",
            kind if kind != Kind::Shot && bodies >= MAX_BODIES => {
                "a script spawns no creature or prop while the room has 2,000"
            }
            _ if stage.world.global::<Checks>().bvh > MAX_CHECKS => {
                "a script spawns nothing while so many bodies lie in a heap"
            }
            _ => return Ok(()),
        })
    }

    fn search(
        &mut self,
        memory: &mut Memory,
        is_wanted: impl Fn(Identity) -> bool,
    ) -> Result<u64, Stop> {
        let stage = self.stage();
        memory.charge(stage.world.all().len());
        let found = stage.world.all().iter().enumerate().filter(|&(row, &entity)| {
            is_wanted(stage.world.read(row)) && stage.def_of_living(entity).is_some()
        });
        memory.list(|list| found.for_each(|(_, entity)| list.push(entity.0)))
    }
}

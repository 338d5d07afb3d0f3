//! Entities coming and going, and what they are.

use crate::run::caller::{Caller, EVENT, GONE};
use emberkeep_abi::Sink;
use emberkeep_api::__private::Named;
use emberkeep_api::{Checks, Effect, Entity, Id, Identity, Kind, Name, Shot, State, Vec2};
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
        has_room_for(it, id).map(|()| it.row.cx().spawn(id, place))
    };
    "summon(what: body id, place: place) -> entity", SPAWN, |it, _, id: Id, place: Vec2| {
        let owner = it.owner_of_spawns();
        has_room_for(it, id).map(|()| it.row.cx().spawn_for(owner, id, place))
    };
    "spawn_part(what: body id, place: place) -> entity", SPAWN, |it, _, id: Id, place: Vec2| {
        let whole = it.owner_of_spawns();
        let may = (whole != Entity::NONE).then_some(()).ok_or("only a body can have parts");
        may.and(has_room_for(it, id)).map(|()| it.row.cx().spawn_part(whole, id, place))
    };
    "despawn(what: entity)", 50, |it, _, entity: Entity| it.row.cx().despawn(entity);

    ".alive(of: entity) -> bool", 2, |it, _, entity: Entity| it.row.cx().is_alive(entity);
    ".age(of: entity) -> number", 4, |it, _, entity: Entity| {
        it.row.cx().get::<Identity>(entity).ok_or(GONE).map(|of| it.row.cx().since(of.born))
    };
    ".whole(of: entity) -> entity", 4, |it, _, entity: Entity| it.row.cx().whole_of(entity);
    "has_tag(of: entity, tag: name) -> bool", 10, |it, _, entity: Entity, tag: Name| {
        it.row.cx().has_tag(entity, tag)
    };
    "has(of: entity, component: component) -> bool", 4, |it, _, entity: Entity, record: u64| {
        it.row.host().component(it.scripts.records[record as usize].key, entity.0).record().is_some()
    };
    "remove(from: entity, component: component)", 50, |it, _, entity: Entity, record: u64| {
        let used = &it.scripts.records[record as usize];
        let removed = used.is_optional.then(|| it.row.host().remove(used.key, entity.0));
        removed.ok_or("an entity cannot do without that component: use `despawn`")
    };

    "entities_with(component: component) -> list of entity", 20, |it, memory, record: u64| {
        let (key, host) = (it.scripts.records[record as usize].key, it.row.host());
        memory.charge(host.count_records(key));
        memory.list(|list| _ = host.entities(key, Sink::new(&mut |bytes| list.push(u64::read(bytes)))))
    };
    "entities_of(what: id) -> list of entity", 20, |it, memory, id: Id| search(it, memory, |of| of.id == id);
    "owned_by(owner: entity) -> list of entity", 20, |it, memory, owner: Entity| {
        search(it, memory, |of| of.owner == owner)
    };
}

pub fn has_room_for(caller: &mut Caller<'_>, id: Id) -> Result<(), Stop> {
    let kind = caller.row.cx().definition(id).map(|it| it.kind);
    let [all, shots, effects] =
        [Identity::KEY, Shot::KEY, Effect::KEY].map(|key| caller.row.host().count_records(key));
    let bodies = all.saturating_sub(shots + effects);
    Err(match kind.ok_or("it used an id that is `none`, or that names no definition")? {
        kind if kind.is_effect() && effects < MAX_EFFECTS => return Ok(()),
        kind if kind.is_effect() => "a script gives no upgrade or status while 20,000 are held",
        Kind::Shot if shots >= MAX_SHOTS => "a script fires no shot while the room has 4,000",
        kind if kind != Kind::Shot && bodies >= MAX_BODIES => {
            "a script spawns no creature or prop while the room has 2,000"
        }
        _ if caller.row.cx().global::<Checks>().bvh > MAX_CHECKS => {
            "a script spawns nothing while so many bodies lie in a heap"
        }
        _ => return Ok(()),
    })
}

fn search(
    caller: &mut Caller<'_>,
    memory: &mut Memory,
    is_wanted: impl Fn(Identity) -> bool,
) -> Result<u64, Stop> {
    let (host, found) = (caller.row.host(), &mut caller.scratch.entities);
    memory.charge(host.count_records(Identity::KEY));
    let pieces = host.records(Identity::KEY).into_iter();
    let rows = pieces.flat_map(|it| it.entities.iter().zip(it.bytes.chunks_exact(Identity::SIZE)));
    found.clear();
    found.extend(rows.filter(|(_, record)| is_wanted(Identity::read(record))).map(|it| it.0));
    let living = found.iter().filter(|entity| host.is_alive(entity.0));
    memory.list(|list| living.for_each(|entity| list.push(entity.0)))
}

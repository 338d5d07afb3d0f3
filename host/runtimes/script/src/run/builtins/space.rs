//! Finding bodies, walls and open ground.

use crate::run::caller::Caller;
use emberkeep_abi::Sink;
use emberkeep_api::__private::{AreaQuery, Named, NearestQuery};
use emberkeep_api::{
    Area, Entity, Filter, Identity, Layers, Positioned, State, Target, Team, Vec2,
};
use emberkeep_catalog::with_bytes;
use emberkeep_script::{Memory, Stop};

const QUERY: usize = 60;
/// Steps for each body that a query gives.
const FOUND: usize = 20;
/// For how many bodies a query that could find them costs one more step.
const BODIES_PER_STEP: usize = 8;
/// How many of the nearest foes are looked at, in turn, for one that no wall hides.
const SIGHTINGS: [u32; 4] = [1, 8, 64, 512];
/// The size of the walker that open ground must fit.
const WALKER: f32 = 0.45;

functions! {
    "nearest_foe(range: number) -> entity", 0, |it, memory, range: f32| {
        let filter = foes(it);
        nearest(it, filter, range, 1, memory).first().map(|found| found.entity)
    };
    "nearest_visible_foe(range: number) -> entity", 0, |it, memory, range: f32| sight(it, range, memory);
    "nearest_ally(range: number) -> entity", 0, |it, memory, range: f32| {
        let filter = allies(it);
        nearest(it, filter, range, 1, memory).first().map(|found| found.entity)
    };
    "foes_within(center: place, radius: number) -> list of entity", 0, |it, memory, center: Vec2, radius: f32| {
        let filter = foes(it);
        within(it, filter, center, radius, memory)
    };
    "allies_within(center: place, radius: number) -> list of entity", 0, |it, memory, center: Vec2, radius: f32| {
        let filter = allies(it);
        within(it, filter, center, radius, memory)
    };
    "shots_within(center: place, radius: number) -> list of entity", 0, |it, memory, center: Vec2, radius: f32| {
        within(it, Filter::all(Layers::SHOTS), center, radius, memory)
    };
    "props_within(center: place, radius: number) -> list of entity", 0, |it, memory, center: Vec2, radius: f32| {
        within(it, Filter::all(Layers::PROPS), center, radius, memory)
    };
    "count_foes() -> number", QUERY, |it, memory| {
        memory.charge(2 * it.row.host().count_records(Identity::KEY));
        let filter = foes(it);
        it.row.cx().count(filter)
    };

    "line_of_sight(from: place, to: place) -> bool", 0, |it, memory, from: Vec2, to: Vec2| {
        charge_for_line(from, to, memory);
        it.row.cx().line_of_sight(from, to)
    };
    "ray_end(from: place, to: place) -> vector", 0, |it, memory, from: Vec2, to: Vec2| {
        charge_for_line(from, to, memory);
        it.row.cx().ray(Filter::NOTHING, from, to).map_or(to, |hit| hit.position)
    };
    "foe_on_ray(from: place, to: place) -> entity", 0, |it, memory, from: Vec2, to: Vec2| {
        let filter = foes(it);
        charge_for_line(from, to, memory);
        charge_for_query(it, filter, memory);
        it.row.cx().ray(filter, from, to).and_then(|hit| hit.entity)
    };
    "nearest_open(place: place) -> vector", 500, |it, memory, place: Vec2| {
        charge_for_room(it, memory);
        it.row.cx().nearest_open(place, WALKER).unwrap_or(place)
    };
    "random_reachable(from: place, range: number) -> vector", 2000, |it, memory, from: Vec2, range: f32| {
        charge_for_room(it, memory);
        it.row.cx().random_reachable(from, range.max(0.0), WALKER).unwrap_or(from)
    };
}

fn charge_for_line(from: Vec2, to: Vec2, memory: &mut Memory) {
    memory.charge(QUERY + 8 * from.distance(to) as usize);
}

/// The world takes the hero's side.
fn team(caller: &mut Caller<'_>) -> Team {
    if caller.owner_of_spawns() == Entity::NONE { Team::Heroes } else { caller.row.actor().team() }
}

/// And it looks from where the hero is.
fn origin(caller: &mut Caller<'_>) -> Vec2 {
    let is_world = caller.owner_of_spawns() == Entity::NONE;
    let hero = if is_world { caller.row.cx().hero() } else { None };
    let place = hero.and_then(|hero| caller.row.cx().position_of(hero));
    place.unwrap_or_else(|| caller.row.actor().position())
}

fn foes(caller: &mut Caller<'_>) -> Filter {
    Filter::hostile_to(team(caller))
}

fn allies(caller: &mut Caller<'_>) -> Filter {
    Filter::team(team(caller)).except(caller.row.cx().me())
}

fn charge_for_room(caller: &mut Caller<'_>, memory: &mut Memory) {
    memory.charge(caller.tiles() / 16);
}

/// At worst, as when they lie in a heap, a query looks at every body that it could find.
fn charge_for_query(caller: &mut Caller<'_>, filter: Filter, memory: &mut Memory) {
    let census = caller.purse.census.get_or_insert_with(|| caller.row.host().census());
    let on_layers = |team: usize| ones(filter.layers.0).map(|bit| census[team][bit]).sum::<usize>();
    let bodies: usize = ones(filter.teams & 0xf).map(on_layers).sum();
    memory.charge(QUERY + bodies / BODIES_PER_STEP);
}

fn nearest<'a>(
    caller: &'a mut Caller<'_>,
    filter: Filter,
    range: f32,
    count: u32,
    memory: &mut Memory,
) -> &'a [Target] {
    charge_for_query(caller, filter, memory);
    let query = NearestQuery { filter, center: origin(caller), range: range.max(0.0), count };
    let (host, found) = (caller.row.host(), &mut caller.scratch.targets);
    found.clear();
    with_bytes(&query, |query| {
        host.nearest(query, Sink::new(&mut |bytes| found.push(Target::read(bytes))));
    });
    memory.charge(FOUND * found.len());
    found
}

/// The host's own filter would try every foe in range, at a cost that nothing here could count.
fn sight(caller: &mut Caller<'_>, range: f32, memory: &mut Memory) -> Option<Entity> {
    let (filter, from, mut hidden) = (foes(caller), origin(caller), 0);
    for count in SIGHTINGS {
        nearest(caller, filter, range, count, memory);
        let (host, found) = (caller.row.host(), &caller.scratch.targets);
        let seen = found.iter().skip(hidden).find(|it| {
            charge_for_line(from, it.position, memory);
            host.sees(from, it.position)
        });
        if seen.is_some() || found.len() < count as usize {
            return seen.map(|it| it.entity);
        }
        hidden = found.len();
    }
    None
}

fn within(
    caller: &mut Caller<'_>,
    filter: Filter,
    center: Vec2,
    radius: f32,
    memory: &mut Memory,
) -> Result<u64, Stop> {
    charge_for_query(caller, filter, memory);
    let query =
        AreaQuery { filter, area: Area::circle(center, radius.max(0.0)), ..AreaQuery::default() };
    memory.list(|list| {
        let mut take = |bytes: &[u8]| {
            list.push(Target::read(bytes).entity.0);
            list.charge(FOUND);
        };
        with_bytes(&query, |query| caller.row.host().overlapping(query, Sink::new(&mut take)));
    })
}

/// The indices of the bits that are set.
fn ones(mut bits: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

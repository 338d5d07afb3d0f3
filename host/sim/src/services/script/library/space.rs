//! Finding bodies, walls and open ground.

use super::super::caller::Caller;
use crate::command::with_bytes;
use crate::view::{layer_bits, mask_of};
use emberkeep_abi::Sink;
use emberkeep_api::__private::{AreaQuery, NearestQuery};
use emberkeep_api::{Area, Entity, Filter, Layers, Positioned, State, Target, Team, Vec2};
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
        let filter = it.foes();
        it.nearest(filter, range, 1, memory).first().map(|found| found.entity)
    };
    "nearest_visible_foe(range: number) -> entity", 0, |it, memory, range: f32| it.sight(range, memory);
    "nearest_ally(range: number) -> entity", 0, |it, memory, range: f32| {
        let filter = it.allies();
        it.nearest(filter, range, 1, memory).first().map(|found| found.entity)
    };
    "foes_within(center: place, radius: number) -> list of entity", 0, |it, memory, center: Vec2, radius: f32| {
        let filter = it.foes();
        it.within(filter, center, radius, memory)
    };
    "allies_within(center: place, radius: number) -> list of entity", 0, |it, memory, center: Vec2, radius: f32| {
        let filter = it.allies();
        it.within(filter, center, radius, memory)
    };
    "shots_within(center: place, radius: number) -> list of entity", 0, |it, memory, center: Vec2, radius: f32| {
        it.within(Filter::all(Layers::SHOTS), center, radius, memory)
    };
    "props_within(center: place, radius: number) -> list of entity", 0, |it, memory, center: Vec2, radius: f32| {
        it.within(Filter::all(Layers::PROPS), center, radius, memory)
    };
    "count_foes() -> number", QUERY, |it, memory| {
        memory.charge(2 * it.stage().world.all().len());
        let filter = it.foes();
        it.link.cx().count(filter)
    };

    "line_of_sight(from: place, to: place) -> bool", 0, |it, memory, from: Vec2, to: Vec2| {
        charge_for_line(from, to, memory);
        it.link.cx().line_of_sight(from, to)
    };
    "ray_end(from: place, to: place) -> vector", 0, |it, memory, from: Vec2, to: Vec2| {
        charge_for_line(from, to, memory);
        it.link.cx().ray(Filter::NOTHING, from, to).map_or(to, |hit| hit.position)
    };
    "foe_on_ray(from: place, to: place) -> entity", 0, |it, memory, from: Vec2, to: Vec2| {
        let filter = it.foes();
        charge_for_line(from, to, memory);
        it.charge_for_query(filter, memory);
        it.link.cx().ray(filter, from, to).and_then(|hit| hit.entity)
    };
    "nearest_open(place: place) -> vector", 500, |it, memory, place: Vec2| {
        it.charge_for_room(memory);
        it.link.cx().nearest_open(place, WALKER).unwrap_or(place)
    };
    "random_reachable(from: place, range: number) -> vector", 2000, |it, memory, from: Vec2, range: f32| {
        it.charge_for_room(memory);
        it.link.cx().random_reachable(from, range.max(0.0), WALKER).unwrap_or(from)
    };
}

pub fn charge_for_line(from: Vec2, to: Vec2, memory: &mut Memory) {
    memory.charge(QUERY + 8 * from.distance(to) as usize);
}

impl Caller<'_> {
    /// The world takes the hero's side.
    fn team(&mut self) -> Team {
        if self.owner_of_spawns() == Entity::NONE { Team::Heroes } else { self.link.actor().team() }
    }

    /// And it looks from where the hero is.
    fn origin(&mut self) -> Vec2 {
        let is_world = self.owner_of_spawns() == Entity::NONE;
        let hero = if is_world { self.link.cx().hero() } else { None };
        let place = hero.and_then(|hero| self.link.cx().position_of(hero));
        place.unwrap_or_else(|| self.link.actor().position())
    }

    fn foes(&mut self) -> Filter {
        Filter::hostile_to(self.team())
    }

    fn allies(&mut self) -> Filter {
        Filter::team(self.team()).except(self.link.cx().me())
    }

    fn charge_for_room(&mut self, memory: &mut Memory) {
        memory.charge(self.stage().level.terrain().tiles.len() / 16);
    }

    /// At worst, as when they lie in a heap, a query looks at every body that it could find.
    fn charge_for_query(&mut self, filter: Filter, memory: &mut Memory) {
        let stage = &mut *self.link.services().stage;
        let census = self.purse.census.get_or_insert_with(|| {
            stage.thaw_shots(u32::MAX);
            let mut census = [0; 32];
            for it in stage.view.bodies.members.iter().chain(&stage.view.shots.members) {
                for bit in ones(layer_bits(it.body.layers, it.body.team)) {
                    census[bit] += 1;
                }
            }
            census
        });
        let bodies: usize = ones(mask_of(&filter)).map(|bit| census[bit]).sum();
        memory.charge(QUERY + bodies / BODIES_PER_STEP);
    }

    fn nearest(
        &mut self,
        filter: Filter,
        range: f32,
        count: u32,
        memory: &mut Memory,
    ) -> &[Target] {
        self.charge_for_query(filter, memory);
        let query = NearestQuery { filter, center: self.origin(), range: range.max(0.0), count };
        let (services, found) = (self.link.services(), &mut self.scratch.targets);
        found.clear();
        with_bytes(&query, |query| {
            services.nearest(query, Sink::new(&mut |bytes| found.push(Target::read(bytes))));
        });
        memory.charge(FOUND * found.len());
        found
    }

    /// The host's own filter would try every foe in range, at a cost that nothing here could count.
    fn sight(&mut self, range: f32, memory: &mut Memory) -> Option<Entity> {
        let (filter, from, mut hidden) = (self.foes(), self.origin(), 0);
        for count in SIGHTINGS {
            self.nearest(filter, range, count, memory);
            let (walls, found) = (self.link.services().stage.level.walls(), &self.scratch.targets);
            let seen = found.iter().skip(hidden).find(|it| {
                charge_for_line(from, it.position, memory);
                walls.line_of_sight(from, it.position)
            });
            if seen.is_some() || found.len() < count as usize {
                return seen.map(|it| it.entity);
            }
            hidden = found.len();
        }
        None
    }

    fn within(
        &mut self,
        filter: Filter,
        center: Vec2,
        radius: f32,
        memory: &mut Memory,
    ) -> Result<u64, Stop> {
        self.charge_for_query(filter, memory);
        let query = AreaQuery {
            filter,
            area: Area::circle(center, radius.max(0.0)),
            ..AreaQuery::default()
        };
        memory.list(|list| {
            let mut take = |bytes: &[u8]| {
                list.push(Target::read(bytes).entity.0);
                list.charge(FOUND);
            };
            with_bytes(&query, |query| {
                self.link.services().overlapping(query, Sink::new(&mut take))
            });
        })
    }
}

/// The indices of the bits that are set.
fn ones(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

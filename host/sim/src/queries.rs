//! Answers to spatial queries, over the frozen view and the level.

use crate::levels::mobility;
use crate::population::Population;
use crate::site::Site;
use crate::view::{Presence, View, layer_bits, length, mask_of};
use emberkeep_api::__private::{AreaQuery, NearestQuery, PlaceQuery, PlaceQuestion};
use emberkeep_api::{Area, Body, Filter, Hit, Target, Vec2};
use emberkeep_spatial::{
    Bvh, Clearance, Collider, Impact, Level, PathOutcome, PathRequest, Search, Shape, contact,
    is_convex, sweep,
};
use std::cell::Cell;

/// Why a query was not answered.
pub type Mistake = &'static str;

/// The work of trying one body against a query, and of each tile of a line past walls, in steps.
const TRIAL: u64 = 8;
const TILE: u64 = 8;
/// And of each polygon that a search for a path visits.
const POLYGON: u64 = 30;

/// Buffers for the answers, so that a warm tick allocates nothing.
#[derive(Default)]
pub struct Queries {
    found: Vec<Target>,
    ranked: Vec<(u32, f32)>,
    places: Vec<Vec2>,
    search: Search,
}

/// What a query looks at, and a count of its work.
#[derive(Clone, Copy)]
pub struct Space<'a> {
    pub population: &'a Population,
    pub site: &'a Site,
    pub view: &'a View,
    pub work: &'a Cell<u64>,
}

impl Space<'_> {
    #[inline]
    pub fn charge(&self, steps: u64) {
        self.work.update(|work| work + steps);
    }

    /// For following a line past the walls, of which there are none beyond the room.
    #[inline]
    fn charge_for_line(&self, travel: Vec2) {
        self.charge(TILE * travel.abs().min(self.site.size()).element_sum() as u64);
    }

    /// The part of a filter that the BVH's mask does not cover.
    #[inline]
    fn passes(&self, filter: &Filter, found: &Presence, from: Vec2) -> bool {
        let sees = |to: Vec2| {
            self.charge_for_line(to - from);
            self.site.level.walls().line_of_sight(from, to)
        };
        found.entity != filter.except
            && self.population.whole_of(found.entity) != filter.except
            && self.population.world.entities.is_alive(found.entity)
            && filter.tag.is_none_or(|tag| self.population.defs[found.def].tags.contains(&tag))
            && (!filter.visible || sees(found.body.position))
    }

    /// How far off a body is, if it is in range and passes the filter.
    #[inline]
    fn distance_to(
        &self,
        filter: &Filter,
        found: &Presence,
        from: Vec2,
        range: f32,
    ) -> Option<f32> {
        self.charge(TRIAL);
        let distance = length(from - found.body.position);
        (distance <= range && self.passes(filter, found, from)).then_some(distance)
    }

    #[inline]
    fn target(&self, found: &Presence, from: Vec2) -> Target {
        let (mut target, body) = (Target::default(), &found.body);
        (target.entity, target.part) = (self.population.whole_of(found.entity), found.entity);
        (target.position, target.velocity) = (body.position, body.velocity);
        (target.radius, target.distance) = (body.radius, length(from - body.position));
        target
    }

    /// The members and tree of each group that has anything on a layer of `mask`.
    #[inline]
    fn groups(&self, mask: u32) -> impl Iterator<Item = (&[Presence], &Bvh)> {
        self.view
            .groups(self.population, mask)
            .filter_map(move |it| Some((&it.members[..], it.tree(mask)?)))
    }

    pub fn cast(&self, query: &AreaQuery) -> Result<Option<Hit>, Mistake> {
        let AreaQuery { ref filter, ref area, travel, mobility: way } = *query;
        let (collider, mask) = (collider_of(area)?, mask_of(filter));
        if !travel.is_finite() {
            return Err("a cast was refused: its travel must be finite");
        }
        // A wide shape sweeps as many lines as it is tiles across.
        let across = (collider.bounds().max - collider.bounds().min).min(self.site.size());
        let tiles = (travel.abs() + across).min(self.site.size()).element_sum();
        self.charge(TILE * (tiles * across.max_element().max(1.0)) as u64);
        let wall = self.site.level.walls().sweep(&collider, travel, mobility(way));
        let mut first = wall.map(|it| (None, Impact { fraction: it.fraction, normal: it.normal }));
        for (members, tree) in self.groups(mask) {
            let impact = |index: u32| {
                self.charge(TRIAL);
                let it = &members[index as usize];
                let sweep = |it: &Collider| sweep(&collider, travel, it);
                let impact = it.with_collider(&self.population.defs, it.body.position, sweep)?;
                self.passes(filter, it, area.center).then_some((Some(it.entity), impact))
            };
            let fraction = |index| impact(index).map(|(_, impact)| impact.fraction);
            if let Some((index, fraction)) = tree.cast(collider.bounds(), travel, mask, fraction)
                && first.is_none_or(|(_, earlier)| fraction < earlier.fraction)
            {
                first = impact(index);
            }
        }
        Ok(first.map(|(entity, Impact { fraction, normal })| {
            let mut hit = Hit::default();
            hit.entity = entity.map(|body| self.population.whole_of(body));
            (hit.fraction, hit.normal) = (fraction, normal);
            hit.position = area.center + travel * fraction;
            hit
        }))
    }

    pub fn count(&self, filter: &Filter) -> u32 {
        let (population, mask) = (self.population, mask_of(filter));
        self.charge(2 * population.world.count() as u64);
        let found = population.world.all().filter(|&(spot, entity)| {
            let Body { layers, team, .. } = population.world.read(spot);
            layer_bits(layers, team) & mask != 0
                && entity != filter.except
                && population.whole_of(entity) == entity
                && population.def_of_living(entity).is_some_and(|def| {
                    filter.tag.is_none_or(|tag| population.defs[def].tags.contains(&tag))
                })
        });
        found.count() as u32
    }
}

fn collider_of(area: &Area) -> Result<Collider<'_>, Mistake> {
    let (shape, sound) = match &*area.corners {
        [] => (Shape::Circle { radius: area.radius }, (0.0..f32::INFINITY).contains(&area.radius)),
        corners => (Shape::Polygon(corners), is_convex(corners)),
    };
    if !(sound && area.center.is_finite()) {
        return Err("a query was refused: its area must be finite and convex");
    }
    Ok(Collider { shape, position: area.center, angle: 0.0 })
}

fn nearer(a: &Target, b: &Target) -> std::cmp::Ordering {
    a.distance.total_cmp(&b.distance).then(a.part.cmp(&b.part))
}

impl Queries {
    #[inline]
    pub fn nearest(&mut self, space: Space<'_>, query: &NearestQuery) -> &[Target] {
        let NearestQuery { ref filter, center, range, count } = *query;
        let (Self { found, ranked, .. }, mask, count) = (self, mask_of(filter), count as usize);
        found.clear();
        if !center.is_finite() {
            return found;
        }
        let distance = |it| space.distance_to(filter, it, center, range);
        for group in space.view.groups(space.population, mask) {
            if let Some(few) = group.few(mask) {
                few.filter(|it| distance(it).is_some())
                    .for_each(|it| found.push(space.target(it, center)));
            } else if let Some(tree) = group.tree(mask) {
                let member = |index: u32| &group.members[index as usize];
                tree.nearest(center, range, mask, count, |it| distance(member(it)), ranked);
                found.extend(ranked.iter().map(|&(index, _)| space.target(member(index), center)));
            }
        }
        found.sort_unstable_by(nearer);
        found.truncate(count);
        found
    }

    pub fn overlapping(
        &mut self,
        space: Space<'_>,
        AreaQuery { filter, area, .. }: &AreaQuery,
    ) -> Result<&[Target], Mistake> {
        let (collider, mask, found) = (collider_of(area)?, mask_of(filter), &mut self.found);
        found.clear();
        for (members, tree) in space.groups(mask) {
            tree.overlapping(collider.bounds(), mask, |index| {
                space.charge(TRIAL);
                let (it, defs) = (&members[index as usize], &space.population.defs);
                let touch = it.with_collider(defs, it.body.position, |it| contact(&collider, it));
                if touch.is_some() && space.passes(filter, it, area.center) {
                    found.push(space.target(it, area.center));
                }
            });
        }
        found.sort_unstable_by(|a, b| a.entity.cmp(&b.entity).then_with(|| nearer(a, b)));
        found.dedup_by_key(|target| target.entity);
        Ok(found)
    }

    /// A mesh is built once for all mods, and again after a restore, so `work` leaves that out.
    pub fn navigate(
        &mut self,
        level: &mut Level,
        query: &PlaceQuery,
        work: &mut u64,
    ) -> Result<&[Vec2], Mistake> {
        let PlaceQuery { question, radius, from, to, range, random, .. } = *query;
        if !((from + to).is_finite() && (0.0..f32::INFINITY).contains(&radius)) {
            return Err("a query was refused: its places and radius must be finite");
        }
        let (clearance, places) =
            (Clearance { radius, mobility: mobility(query.mobility) }, &mut self.places);
        places.clear();
        // At worst, the nearest open place is on the far side of the room.
        *work += level.terrain().tiles.len() as u64 / 16;
        match question {
            PlaceQuestion::NearestOpen => {
                places.extend(level.walls().nearest_open(from, radius, clearance.mobility));
            }
            PlaceQuestion::RandomReachable => {
                let mesh = level.mesh(clearance);
                places.extend(
                    mesh.nearest_point(from)
                        .and_then(|it| mesh.random_reachable(it, range, random)),
                );
            }
            PlaceQuestion::Path => {
                let mesh = level.mesh(clearance);
                // A body that touches a wall lies just off the mesh.
                let snap = |place: Vec2| {
                    mesh.nearest_point(place).filter(|it| it.distance(place) <= radius + 0.1)
                };
                if let (Some(from), Some(to)) = (snap(from), snap(to)) {
                    let result =
                        mesh.find_path(&PathRequest::new(from, to), &mut self.search, places);
                    *work += POLYGON * u64::from(result.work);
                    if !matches!(result.outcome, PathOutcome::Found { .. }) {
                        places.clear();
                    }
                }
            }
        }
        Ok(places)
    }
}

/// The nav mesh that a query will search, if any.
pub fn mesh_for(query: &PlaceQuery) -> Option<Clearance> {
    let searches = !matches!(query.question, PlaceQuestion::NearestOpen);
    let clearance = Clearance { radius: query.radius, mobility: mobility(query.mobility) };
    (searches && query.radius.is_finite()).then_some(clearance)
}

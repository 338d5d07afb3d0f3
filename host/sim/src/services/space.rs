//! Spatial queries, over the frozen view and the level.

use super::{Services, answer};
use crate::command::unpack;
use crate::stage::Stage;
use crate::view::{Group, Presence, View, layer_bits, length, mask_of, mobility};
use emberkeep_abi::Sink;
use emberkeep_api::__private::{AreaQuery, NearestQuery, PlaceQuery, PlaceQuestion};
use emberkeep_api::{Area, Body, Filter, Hit, Target, Vec2};
use emberkeep_spatial::{
    Clearance, Collider, Impact, PathOutcome, PathRequest, Shape, contact, is_convex, sweep,
};

impl Stage {
    /// The part of a filter that the BVH's mask does not cover.
    #[inline]
    fn passes(&self, filter: &Filter, found: &Presence, from: Vec2) -> bool {
        found.entity != filter.except
            && self.whole_of(found.entity) != filter.except
            && self.world.entities.is_alive(found.entity)
            && filter.tag.is_none_or(|tag| self.defs[found.def].tags.contains(&tag))
            && (!filter.visible || self.level.walls().line_of_sight(from, found.body.position))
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
        let distance = length(from - found.body.position);
        (distance <= range && self.passes(filter, found, from)).then_some(distance)
    }

    #[inline]
    fn target(&self, found: &Presence, from: Vec2) -> Target {
        let (mut target, body) = (Target::default(), &found.body);
        (target.entity, target.part) = (self.whole_of(found.entity), found.entity);
        (target.position, target.velocity) = (body.position, body.velocity);
        (target.radius, target.distance) = (body.radius, length(from - body.position));
        target
    }

    /// Builds the trees that a query needs, and says which groups to search.
    #[inline]
    fn prepare(&mut self, mask: u32) -> [bool; 2] {
        self.thaw_shots(mask);
        [self.view.bodies.prepare(mask), self.view.shots.prepare(mask)]
    }
}

#[inline]
fn groups(view: &View, wanted: [bool; 2]) -> impl Iterator<Item = &Group> {
    [&view.bodies, &view.shots]
        .into_iter()
        .zip(wanted)
        .filter_map(|(group, on)| on.then_some(group))
}

fn nearer(a: &Target, b: &Target) -> std::cmp::Ordering {
    a.distance.total_cmp(&b.distance).then(a.part.cmp(&b.part))
}

impl Services<'_> {
    pub(super) fn nearest(&mut self, query: &[u8], mut sink: Sink<'_>) {
        let NearestQuery { filter, center, range, count } = unpack(query);
        if !center.is_finite() {
            return;
        }
        let (stage, mask, count) = (&mut *self.stage, mask_of(&filter), count as usize);
        stage.thaw_shots(mask);
        let few = stage.view.bodies.few(mask);
        let wanted =
            [few.is_none() && stage.view.bodies.prepare(mask), stage.view.shots.prepare(mask)];
        let mut found = std::mem::take(&mut stage.scratch.found);
        found.clear();
        for &index in few.iter().flatten() {
            let it = &stage.view.bodies.members[index as usize];
            if stage.distance_to(&filter, it, center, range).is_some() {
                found.push(stage.target(it, center));
            }
        }
        if wanted != [false; 2] {
            let mut ranked = std::mem::take(&mut stage.scratch.ranked);
            for group in groups(&stage.view, wanted) {
                let member = |index: u32| &group.members[index as usize];
                let distance = |index| stage.distance_to(&filter, member(index), center, range);
                group.tree.nearest(center, range, mask, count, distance, &mut ranked);
                found.extend(ranked.iter().map(|&(index, _)| stage.target(member(index), center)));
            }
            stage.scratch.ranked = ranked;
        }
        found.sort_unstable_by(nearer);
        found.iter().take(count).for_each(|target| answer(&mut sink, target));
        stage.scratch.found = found;
    }

    pub(super) fn overlapping(&mut self, query: &[u8], mut sink: Sink<'_>) {
        let AreaQuery { filter, area, .. } = unpack(query);
        let Some(collider) = self.collider_of(&area) else { return };
        let (stage, mask) = (&mut *self.stage, mask_of(&filter));
        let wanted = stage.prepare(mask);
        let mut found = std::mem::take(&mut stage.scratch.found);
        found.clear();
        for group in groups(&stage.view, wanted) {
            group.tree.overlapping(collider.bounds(), mask, |index| {
                let it = &group.members[index as usize];
                let touch =
                    it.with_collider(&stage.defs, it.body.position, |it| contact(&collider, it));
                if touch.is_some() && stage.passes(&filter, it, area.center) {
                    found.push(stage.target(it, area.center));
                }
            });
        }
        found.sort_unstable_by(|a, b| a.entity.cmp(&b.entity).then_with(|| nearer(a, b)));
        found.dedup_by_key(|target| target.entity);
        found.iter().for_each(|target| answer(&mut sink, target));
        stage.scratch.found = found;
    }

    pub(super) fn cast(&mut self, query: &[u8], mut sink: Sink<'_>) {
        let AreaQuery { filter, area, travel, mobility: way } = unpack(query);
        let Some(collider) = self.collider_of(&area) else { return };
        if !travel.is_finite() {
            return self.complain("a cast was refused: its travel must be finite");
        }
        let (stage, mask) = (&mut *self.stage, mask_of(&filter));
        let wanted = stage.prepare(mask);
        let wall = stage.level.walls().sweep(&collider, travel, mobility(way));
        let mut first = wall.map(|it| (None, Impact { fraction: it.fraction, normal: it.normal }));
        for group in groups(&stage.view, wanted) {
            let impact = |index: u32| {
                let it = &group.members[index as usize];
                let at = it.body.position;
                let impact =
                    it.with_collider(&stage.defs, at, |it| sweep(&collider, travel, it))?;
                stage.passes(&filter, it, area.center).then_some((Some(it.entity), impact))
            };
            let fraction = |index| impact(index).map(|(_, impact)| impact.fraction);
            if let Some((index, fraction)) =
                group.tree.cast(collider.bounds(), travel, mask, fraction)
                && first.is_none_or(|(_, earlier)| fraction < earlier.fraction)
            {
                first = impact(index);
            }
        }
        if let Some((entity, Impact { fraction, normal })) = first {
            let mut hit = Hit::default();
            hit.entity = entity.map(|body| stage.whole_of(body));
            (hit.fraction, hit.normal) = (fraction, normal);
            hit.position = area.center + travel * fraction;
            answer(&mut sink, &hit);
        }
    }

    fn collider_of<'a>(&mut self, area: &'a Area) -> Option<Collider<'a>> {
        let (shape, sound) = match &*area.corners {
            [] => {
                (Shape::Circle { radius: area.radius }, (0.0..f32::INFINITY).contains(&area.radius))
            }
            corners => (Shape::Polygon(corners), is_convex(corners)),
        };
        if !(sound && area.center.is_finite()) {
            self.complain("a query was refused: its area must be finite and convex");
            return None;
        }
        Some(Collider { shape, position: area.center, angle: 0.0 })
    }

    pub(super) fn count(&mut self, filter: &[u8]) -> u32 {
        let (filter, stage): (Filter, _) = (unpack(filter), &*self.stage);
        let mask = mask_of(&filter);
        let found = stage.world.all().iter().enumerate().filter(|&(row, &entity)| {
            let Body { layers, team, .. } = stage.world.read(row);
            layer_bits(layers, team) & mask != 0
                && entity != filter.except
                && stage.whole_of(entity) == entity
                && stage.def_of_living(entity).is_some_and(|def| {
                    filter.tag.is_none_or(|tag| stage.defs[def].tags.contains(&tag))
                })
        });
        found.count() as u32
    }

    pub(super) fn navigate(&mut self, query: &[u8], mut sink: Sink<'_>) {
        let query: PlaceQuery = unpack(query);
        if !((query.from + query.to).is_finite() && (0.0..f32::INFINITY).contains(&query.radius)) {
            return self.complain("a query was refused: its places and radius must be finite");
        }
        let (level, scratch) = (&mut self.stage.level, &mut self.stage.scratch);
        let clearance = Clearance { radius: query.radius, mobility: mobility(query.mobility) };
        let places = &mut scratch.points;
        places.clear();
        match query.question {
            PlaceQuestion::NearestOpen => {
                places.extend(level.walls().nearest_open(
                    query.from,
                    query.radius,
                    clearance.mobility,
                ));
            }
            PlaceQuestion::RandomReachable => {
                let mesh = level.mesh(clearance);
                let from = mesh.nearest_point(query.from);
                places.extend(
                    from.and_then(|it| mesh.random_reachable(it, query.range, query.random)),
                );
            }
            PlaceQuestion::Path => {
                let mesh = level.mesh(clearance);
                // A body that touches a wall lies just off the mesh.
                let snap = |place: Vec2| {
                    mesh.nearest_point(place).filter(|it| it.distance(place) <= query.radius + 0.1)
                };
                let (Some(from), Some(to)) = (snap(query.from), snap(query.to)) else { return };
                let result =
                    mesh.find_path(&PathRequest::new(from, to), &mut scratch.search, places);
                if !matches!(result.outcome, PathOutcome::Found { .. }) {
                    return;
                }
            }
        }
        places.iter().for_each(|place| answer(&mut sink, place));
    }
}

//! The bodies as queries see them: a copy that stays still while systems run.

use crate::definitions::{DefIndex, Definitions};
use crate::stage::Stage;
use crate::world::BuiltIn;
use emberkeep_api::{Body, Entity, Filter, Kind, Layers, Mobility, Target, Team, Vec2};
use emberkeep_spatial::{self as spatial, Aabb, Bvh, Collider, Proxy, Shape, WallHit};

/// The most corners that an outline can have.
const MAX_CORNERS: usize = 8;
/// A larger body is taken to have this radius, in tiles.
const MAX_RADIUS: f32 = 256.0;

/// One body.
#[derive(Clone, Copy)]
pub struct Presence {
    pub entity: Entity,
    /// Its row in the core columns.
    pub row: u32,
    pub def: DefIndex,
    pub kind: Kind,
    /// Its `previous` is where this tick's move began.
    pub body: Body,
    /// The wall that ended this tick's move.
    pub wall: Option<WallHit>,
}

impl Presence {
    /// Lends its shape at `position`.
    #[inline]
    pub fn with_collider<R>(
        &self,
        defs: &Definitions,
        position: Vec2,
        lend: impl FnOnce(&Collider) -> R,
    ) -> R {
        let def = &defs[self.def];
        if def.outline.is_empty() {
            return lend(&Collider::circle(position, self.body.radius));
        }
        let mut corners = [Vec2::ZERO; MAX_CORNERS];
        let scale = self.body.radius / def.body.0.radius;
        for (corner, original) in corners.iter_mut().zip(&def.outline) {
            *corner = *original * scale;
        }
        let shape = Shape::Polygon(&corners[..def.outline.len().min(MAX_CORNERS)]);
        lend(&Collider { shape, position, angle: self.body.angle })
    }

    /// All that it covered on its move. The radius of a body with an outline reaches its corners.
    #[inline]
    pub fn swept_bounds(&self) -> Aabb {
        let Body { position, previous, radius, .. } = self.body;
        Aabb { min: position.min(previous) - radius, max: position.max(previous) + radius }
    }

    #[inline]
    pub fn travel(&self) -> Vec2 {
        self.body.position - self.body.previous
    }

    #[inline]
    pub fn target(&self, from: Vec2) -> Target {
        let mut target = Target::default();
        (target.entity, target.position) = (self.entity, self.body.position);
        (target.velocity, target.radius) = (self.body.velocity, self.body.radius);
        target.distance = from.distance(self.body.position);
        target
    }
}

/// The BVH has 32 layers: the API's eight, once for each team.
#[inline]
pub fn layer_bits(layers: Layers, team: Team) -> u32 {
    u32::from(layers.0) << (8 * team as u32)
}

#[inline]
pub fn mask_of(filter: &Filter) -> u32 {
    let teams = (0..4).filter(|team| filter.teams >> team & 1 == 1);
    teams.fold(0, |mask, team| mask | u32::from(filter.layers.0) << (8 * team))
}

#[inline]
pub fn mobility(mobility: Mobility) -> spatial::Mobility {
    match mobility {
        Mobility::Flying => spatial::Mobility::Flying,
        Mobility::Phasing => spatial::Mobility::Phasing,
        _ => spatial::Mobility::Walking,
    }
}

/// Some bodies, with a tree over them that is built only if it is asked for.
#[derive(Default)]
pub struct Group {
    pub members: Vec<Presence>,
    pub tree: Bvh,
    /// The union of the members' layer bits.
    layers: u32,
    proxies: Vec<Proxy>,
    built: bool,
}

impl Group {
    /// Whether any member is on a layer of `mask`. If so, the tree is ready.
    #[inline]
    pub fn prepare(&mut self, mask: u32) -> bool {
        if self.layers & mask == 0 {
            return false;
        }
        if !self.built {
            self.build();
        }
        true
    }

    fn build(&mut self) {
        self.proxies.clear();
        self.proxies.extend(self.members.iter().map(|it| Proxy {
            bounds: it.swept_bounds(),
            layers: layer_bits(it.body.layers, it.body.team),
        }));
        self.tree.rebuild(&self.proxies);
        self.built = true;
    }
}

/// Shots are many and seldom looked for, so they have a group of their own.
#[derive(Default)]
pub struct View {
    pub bodies: Group,
    pub shots: Group,
}

impl Stage {
    /// Takes a new copy of every body that is in play.
    pub fn capture_view(&mut self) {
        let mut view = std::mem::take(&mut self.view);
        for group in [&mut view.bodies, &mut view.shots] {
            group.members.clear();
            (group.layers, group.built) = (0, false);
        }
        let (size, bodies) = (self.level.terrain().size(), &self.world[Body::COLUMN]);
        let (groups, any_doomed) =
            ([&mut view.bodies, &mut view.shots], !self.pending.doomed.is_empty());
        for (row, &entity) in self.world.all().iter().enumerate() {
            let Some(def) = self.def_of_existing(entity) else { continue };
            let kind = self.defs.traits(def).kind;
            if !kind.is_physical() || (any_doomed && !self.world.entities.is_alive(entity)) {
                continue;
            }
            // Shots and creatures come in no order, so a branch here would often be mispredicted.
            let group = &mut *groups[usize::from(kind == Kind::Shot)];
            let mut body: Body = bodies.read(row);
            // A mod can teleport a body anywhere. `max` and `min` also remove a NaN.
            body.position = body.position.max(Vec2::ZERO).min(size);
            body.previous = body.position;
            body.radius = body.radius.min(MAX_RADIUS);
            group.layers |= layer_bits(body.layers, body.team);
            group.members.push(Presence { entity, row: row as u32, def, kind, body, wall: None });
        }
        self.view = view;
    }
}

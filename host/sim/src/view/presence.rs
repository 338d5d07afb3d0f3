//! One body, as queries and collisions see it.

use crate::definitions::{DefIndex, Definitions};
use crate::population::Population;
use crate::world::{Spot, generation_of, slot_of};
use emberkeep_api::{Body, Entity, Filter, Kind, Layers, Seconds, Team, Vec2};
use emberkeep_spatial::{Aabb, AgentId, Collider, Proxy, Shape};

/// The length of a tick, in seconds.
pub const STEP: f32 = Seconds::TICK.0;
/// In tiles a second: enough to cross the largest room in a tick, and far from overflowing.
pub const MAX_SPEED: f32 = 1e6;
/// Slower than this, in tiles a second, counts as still.
pub const STILL: f32 = 0.2;
/// The most corners that an outline can have.
const MAX_CORNERS: usize = 8;
/// A larger body is taken to have this radius, in tiles.
const MAX_RADIUS: f32 = 256.0;

#[derive(Clone, Copy)]
pub struct Presence {
    pub entity: Entity,
    /// Where its records are. Among the view's shots it means nothing.
    pub spot: Spot,
    pub def: DefIndex,
    pub kind: Kind,
    /// Its `previous` is where this tick's move began.
    pub body: Body,
}

impl Presence {
    /// The body at a spot as it is now, if it is in play.
    #[inline(always)]
    pub fn at(population: &Population, spot: Spot) -> Option<Self> {
        let entity = population.world.entity_at(spot);
        let def = population.def_of_living(entity)?;
        let (kind, body) = (population.defs.traits(def).kind, population.world.read(spot));
        kind.is_physical().then_some(Self { entity, spot, def, kind, body })
    }

    #[inline]
    pub fn layer_bits(&self) -> u32 {
        layer_bits(self.body.layers, self.body.team)
    }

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

    #[inline]
    pub fn travel(&self) -> Vec2 {
        self.body.position - self.body.previous
    }
}

/// The body before a move in a room of this size. A mod can teleport it anywhere.
#[inline]
pub fn at_rest(mut body: Body, room: Vec2) -> Body {
    // `max` and `min` also remove a NaN.
    body.position = body.position.max(Vec2::ZERO).min(room);
    body.previous = body.position;
    body.radius = if body.radius > 0.0 { body.radius.min(MAX_RADIUS) } else { 0.0 };
    body
}

#[inline]
pub fn limited(velocity: Vec2) -> Vec2 {
    let fastest = velocity.abs().max_element();
    match fastest {
        ..=MAX_SPEED => velocity,
        _ if fastest.is_finite() => velocity * (MAX_SPEED / fastest),
        _ => Vec2::ZERO,
    }
}

/// All that it covered on its move. The radius of a body with an outline reaches its corners.
#[inline]
pub fn swept_bounds(&Body { position, previous, radius, .. }: &Body) -> Aabb {
    Aabb { min: position.min(previous) - radius, max: position.max(previous) + radius }
}

#[inline]
pub fn proxy(body: &Body) -> Proxy {
    Proxy { bounds: swept_bounds(body), layers: layer_bits(body.layers, body.team) }
}

/// The same bits as `Vec2::length`, whose square root is a call into `libm`.
#[inline]
pub fn length(vector: Vec2) -> f32 {
    vector.length_squared().sqrt()
}

/// The BVH has 32 layers: the API's eight, once for each team.
#[inline]
pub fn layer_bits(layers: Layers, team: Team) -> u32 {
    u32::from(layers.0) << (8 * team as u32)
}

#[inline]
pub fn mask_of(filter: &Filter) -> u32 {
    // The first product moves the bit of each team to the bottom of a byte of its own.
    ((u32::from(filter.teams & 0xf) * 0x0020_4081) & 0x0101_0101) * u32::from(filter.layers.0)
}

#[inline]
pub fn agent_id(entity: Entity) -> AgentId {
    AgentId { slot: slot_of(entity) as u32, generation: generation_of(entity) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mask_meets_the_bodies_of_its_teams_and_layers() {
        let teams = [Team::Neutral, Team::Heroes, Team::Monsters, Team::Wild];
        for (seeker, found) in teams.into_iter().flat_map(|a| teams.map(|b| (a, b))) {
            let bits = layer_bits(Layers::ALL, found);
            assert_eq!(mask_of(&Filter::hostile_to(seeker)) & bits != 0, seeker.opposes(found));
            assert_eq!(mask_of(&Filter::team(seeker).on(Layers::ALL)) == bits, seeker == found);
        }
    }
}

//! Bodies against the terrain: sweeps, sliding, sight and free space.
//!
//! Positions are rounded to `f32` each tick, so a body that touches a wall is as likely to be a
//! hair inside it as outside. Two distances make that harmless: a wall stops only what would go
//! more than `GRAZE` into it, and a body that it stops rests `SKIN` away.

mod grid;
mod open;
mod sight;
mod trace;

use crate::shape::Placed;
use crate::{Collider, Mobility, Terrain, WallId};
use glam::{DVec2, Vec2};
use grid::Grid;

/// More than rounding moves a coordinate below 8,192.
const GRAZE: f64 = 1.0 / 2048.0;
const SKIN: f64 = 2.0 * GRAZE;
/// The walls that one slide may glance off before it gives up the rest of its move.
const MAX_DEFLECTIONS: usize = 6;

/// Where a move first meets the terrain.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WallHit {
    /// How much of the move is made by then, from 0 to 1.
    pub fraction: f32,
    /// The wall's unit normal, facing the mover.
    pub normal: Vec2,
    /// What was met.
    pub wall: WallId,
}

/// The end of a move along the walls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slide {
    /// Where the body is now.
    pub position: Vec2,
    /// The first wall that it met.
    pub hit: Option<WallHit>,
}

/// A terrain's barriers, arranged for collision. Make a new one when the terrain changes.
#[derive(Clone, Debug)]
pub struct Walls {
    grid: Grid,
}

impl Walls {
    /// Takes the tiles and the solid obstacles of `terrain`.
    pub fn new(terrain: &Terrain) -> Self {
        Self { grid: Grid::new(terrain) }
    }

    /// The first wall that `body` meets as it moves by `delta`.
    ///
    /// A wall that it touches does not stop it moving along or away. A body that is more than half
    /// inside a wall, off the map or not finite is stopped at fraction 0.
    #[inline]
    pub fn sweep(&self, body: &Collider, delta: Vec2, mobility: Mobility) -> Option<WallHit> {
        if self.is_far_from_walls(body, delta, mobility) {
            return None;
        }
        self.sweep_near_walls(body, delta, mobility)
    }

    /// Moves `body` by `delta`, turning along the walls that it meets.
    ///
    /// A body that starts in a wall is first pushed out, if there is room nearby. A body or move
    /// that is not finite goes nowhere.
    #[inline]
    pub fn slide(&self, body: &Collider, delta: Vec2, mobility: Mobility) -> Slide {
        if self.is_far_from_walls(body, delta, mobility) {
            return Slide { position: body.position + delta, hit: None };
        }
        self.slide_near_walls(body, delta, mobility)
    }

    /// Whether `body` is on the map and in no wall. It may touch one.
    #[inline]
    pub fn is_clear(&self, body: &Collider, mobility: Mobility) -> bool {
        self.is_far_from_walls(body, Vec2::ZERO, mobility)
            || body.is_finite() && self.fits(&Placed::new(body), mobility)
    }

    /// The common case, in one look-up. False for anything that is not finite.
    #[inline(always)]
    fn is_far_from_walls(&self, body: &Collider, delta: Vec2, mobility: Mobility) -> bool {
        let needed = body.shape.reach() + delta.abs().element_sum();
        self.has_room(body.position, needed, mobility) && body.angle.is_finite()
    }

    /// Whether one look-up shows that no wall is within this distance of a place.
    #[inline(always)]
    pub fn has_room(&self, place: Vec2, needed: f32, mobility: Mobility) -> bool {
        // The first row and column have no room, nor has any past the last.
        self.grid.has_room(crate::float::whole(place), mobility, needed)
    }

    fn sweep_near_walls(
        &self,
        body: &Collider,
        delta: Vec2,
        mobility: Mobility,
    ) -> Option<WallHit> {
        if !(body.is_finite() && delta.is_finite()) {
            let normal = (-delta).normalize_or(Vec2::X);
            return Some(WallHit { fraction: 0.0, normal, wall: WallId::Edge });
        }
        Some(self.trace(&Placed::new(body), delta.as_dvec2(), mobility, 0.0)?.rounded())
    }

    fn slide_near_walls(&self, body: &Collider, delta: Vec2, mobility: Mobility) -> Slide {
        if !(body.is_finite() && delta.is_finite()) {
            return Slide { position: body.position, hit: None };
        }
        let mut mover = Placed::new(body);
        if self.is_way_empty(&mover, delta.as_dvec2(), mobility) {
            return Slide { position: body.position + delta, hit: None };
        }
        let start = self.freed(&mover, mobility);
        mover.position = start.unwrap_or(mover.position);
        let hit = self.glide(&mut mover, delta.as_dvec2(), mobility);
        // A graze leaves the body a hair inside, which must not add up over the ticks.
        let end = start
            .map_or(mover.position, |start| self.pushed_out(&mover, mobility).unwrap_or(start));
        Slide { position: end.as_vec2(), hit }
    }

    /// Moves up to each wall in turn, and keeps the part of the move that runs along it.
    fn glide(&self, mover: &mut Placed, delta: DVec2, mobility: Mobility) -> Option<WallHit> {
        let (mut first, mut rest, mut last_normal) = (None, delta, DVec2::ZERO);
        for _ in 0..MAX_DEFLECTIONS {
            let Some(stop) = self.trace(mover, rest, mobility, SKIN) else {
                mover.position += rest;
                break;
            };
            first.get_or_insert(stop.rounded());
            mover.position += rest * stop.fraction;
            let along = stop.normal.perp();
            rest = along * along.dot(rest) * (1.0 - stop.fraction);
            // In a corner the second wall turns the move back on itself, or into the first wall.
            let is_wedged = stop.fraction == 0.0 && rest.dot(last_normal) < 0.0;
            if is_wedged || rest.dot(delta) <= 0.0 {
                break;
            }
            last_normal = stop.normal;
        }
        first
    }
}

//! Follows a straight move across the grid, to the first wall.

use super::grid::Cells;
use super::{GRAZE, SKIN, WallHit, Walls};
use crate::shape::{Overlap, Placed, Touch};
use crate::{Mobility, WallId};
use glam::{DVec2, UVec2};

/// A [`WallHit`] before rounding.
#[derive(Clone, Copy)]
pub struct Stop {
    pub fraction: f64,
    pub normal: DVec2,
    pub wall: WallId,
}

impl Stop {
    pub fn rounded(self) -> WallHit {
        WallHit { fraction: self.fraction as f32, normal: self.normal.as_vec2(), wall: self.wall }
    }
}

impl Walls {
    /// Whether a short move stays among cells that hold nothing.
    #[inline]
    pub(super) fn is_way_empty(&self, mover: &Placed, delta: DVec2, mobility: Mobility) -> bool {
        let (min, max) = mover.bounds();
        let (min, max) = (min + delta.min(DVec2::ZERO) - SKIN, max + delta.max(DVec2::ZERO) + SKIN);
        let mut empty = delta.abs().max_element() <= 2.0
            && min.min_element() >= 0.0
            && max.cmple(self.grid.size.as_dvec2()).all();
        if empty {
            let cells = self.grid.cells_under(min, max);
            self.grid.for_each_wall(cells, Cells::default(), mobility, |_, _| empty = false);
        }
        empty
    }

    /// The first wall that the move would go more than a graze into, and the fraction at which
    /// the mover is `gap` from it.
    pub(super) fn trace(
        &self,
        mover: &Placed,
        delta: DVec2,
        mobility: Mobility,
        gap: f64,
    ) -> Option<Stop> {
        let (min, max) = mover.bounds();
        let reach = (max - mover.position).max(mover.position - min).max_element() + SKIN;

        // `until` is where the mover would be a graze into `first`, which decides what is first.
        let (mut until, mut first) = match self.edge_stop(mover, delta, gap) {
            Some((until, stop)) => (until, Some(stop)),
            None => (1.0, None),
        };
        // The fraction of the move that crosses one cell.
        let pace = delta.abs().max_element().recip().min(1.0);
        let (mut from, mut done) = (0.0, Cells::default());
        loop {
            let cell = (mover.position + delta * from).as_uvec2();
            let room = f64::from(self.grid.room(cell, mobility)) - reach;
            let to = (from + pace * room.max(reach).max(1.0)).min(until);
            if room < reach.max(1.0) {
                let (near, far) = (delta * from, delta * to);
                let (min, max) = (min + near.min(far) - SKIN, max + near.max(far) + SKIN);
                let cells = self.grid.cells_under(min, max);
                self.grid.for_each_wall(cells, done, mobility, |wall, outline| {
                    if let Some(Touch { fraction, normal }) =
                        self.block(mover, delta, wall, outline, mobility)
                        && (fraction < until || first.is_none())
                    {
                        until = fraction;
                        // A ray along a seam touches neither tile, and is stopped all the same.
                        let fraction = match mover.overlap(outline, gap) {
                            Some(_) => 0.0,
                            None => mover
                                .approach(delta, outline, gap)
                                .map_or(fraction, |touch| touch.fraction.min(fraction)),
                        };
                        first = Some(Stop { fraction, normal, wall });
                    }
                });
                done = cells;
            }
            if to >= until {
                return first;
            }
            from = to;
        }
    }

    /// Where the mover would be a graze into `wall`. One that is in it already may still move
    /// along it or away.
    #[inline]
    fn block(
        &self,
        mover: &Placed,
        delta: DVec2,
        wall: WallId,
        outline: &Placed,
        mobility: Mobility,
    ) -> Option<Touch> {
        let Some(Overlap { normal, depth }) = mover.overlap(outline, -GRAZE) else {
            let touch = mover.approach(delta, outline, -GRAZE)?;
            return (!self.is_seam(wall, touch.normal, mobility)).then_some(touch);
        };
        // A move that was turned along this wall is parallel to it only up to rounding.
        let is_inward = normal.dot(delta) < -1e-12 * delta.abs().max_element();
        let ahead = || (mover.position + delta.normalize_or_zero() * SKIN).as_uvec2();
        let is_stopped = is_inward
            || depth > escapable(mover)
            || self.is_seam(wall, normal, mobility) && self.grid.tile_stops(ahead(), mobility);
        is_stopped.then_some(Touch { fraction: 0.0, normal })
    }

    /// Whether `normal` is that of a tile's side which another tile covers.
    fn is_seam(&self, wall: WallId, normal: DVec2, mobility: Mobility) -> bool {
        let WallId::Tile(x, y) = wall else { return false };
        let step = normal.as_ivec2();
        step.as_dvec2() == normal
            && self.grid.tile_stops(UVec2::new(x, y).wrapping_add_signed(step), mobility)
    }

    /// Each edge of the map: its normal, and how far inside it the mover is when grown by `margin`.
    #[inline]
    pub(super) fn edge_gaps(&self, mover: &Placed, margin: f64) -> [(DVec2, f64); 4] {
        let [x, y] = DVec2::AXES.map(|axis| mover.padded_shadow(axis, margin));
        let min = mover.position + DVec2::new(x.0, y.0);
        let max = mover.position + DVec2::new(x.1, y.1);
        let far = self.grid.size.as_dvec2() - max;
        [(DVec2::X, min.x), (DVec2::Y, min.y), (DVec2::NEG_X, far.x), (DVec2::NEG_Y, far.y)]
    }

    /// Where the move would be a graze past the map's edge, and where it stops for that.
    fn edge_stop(&self, mover: &Placed, delta: DVec2, gap: f64) -> Option<(f64, Stop)> {
        let stops = self.edge_gaps(mover, 0.0).into_iter().filter_map(|(normal, inside)| {
            let closing = -delta.dot(normal);
            let stop = |fraction| Stop { fraction, normal, wall: WallId::Edge };
            if inside < 0.0 && -inside > escapable(mover) {
                return Some((0.0, stop(0.0)));
            }
            let at = |distance: f64| (distance / closing).max(0.0);
            (closing > 0.0 && closing > inside + GRAZE)
                .then(|| (at(inside + GRAZE), stop(at(inside - gap))))
        });
        stops.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// How deep in a wall the mover can be and still leave it: about half way.
fn escapable(mover: &Placed) -> f64 {
    let (min, max) = mover.bounds();
    (max - min).min_element() / 2.0 + SKIN
}

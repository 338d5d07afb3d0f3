//! Picks a velocity from what the half-planes and the speed limit allow, in all lanes at once.
//!
//! This is incremental linear programming: when the best velocity so far breaks the next
//! half-plane, the new best lies on that half-plane's edge. A step is skipped when no lane needs it.

use super::lanes::{Floats, HalfPlanes, Mask, Vectors, greatest, least};
use fearless_simd::{i32x16, prelude::*};

/// Edges that differ by less than this angle count as parallel.
const PARALLEL: f32 = 1e-5;

/// The allowed velocity nearest to `preferred`. Where none is allowed, the one that obeys the first
/// `walls` half-planes and breaks the others least.
#[inline(always)]
pub fn solve<S: Simd>(
    simd: S,
    planes: &[HalfPlanes],
    walls: usize,
    preferred: Vectors<S>,
    max_speed: Floats<S>,
    scratch: &mut Vec<HalfPlanes>,
) -> Vectors<S> {
    let speed = preferred.dot(preferred).sqrt();
    let mut best = (preferred * (max_speed / speed)).when(speed.simd_gt(max_speed), preferred);
    let mut failed = Mask::splat(simd, false);
    let mut first_failure = i32x16::splat(simd, i32::MAX);
    for (index, plane) in planes.iter().enumerate() {
        let (normal, bound) = plane.load(simd);
        let broken = normal.dot(best).simd_lt(bound) & !failed;
        if broken.any_true() {
            let edge = Edge::clip(normal, bound, max_speed, &planes[..index]);
            let along = greatest(least(edge.direction.dot(preferred), edge.end), edge.start);
            best = edge.at(along).when(broken & edge.exists, best);
            let failing = broken & !edge.exists;
            first_failure = failing.select(i32x16::splat(simd, index as i32), first_failure);
            failed |= failing;
        }
    }
    if failed.all_false() {
        return best;
    }

    // The same method in one more dimension, which is the worst violation.
    let mut worst = Floats::splat(simd, 0.0);
    scratch.clear();
    scratch.extend_from_slice(&planes[..walls]);
    for (index, plane) in planes.iter().enumerate().skip(walls) {
        let (normal, bound) = plane.load(simd);
        let worse = (bound - normal.dot(best)).simd_gt(worst) & first_failure.simd_le(index as i32);
        if worse.any_true() {
            scratch.truncate(walls);
            for earlier in &planes[walls..index] {
                scratch.push(broken_no_more(simd, earlier, normal, bound));
            }
            let (furthest, found) = furthest_along(simd, normal, max_speed, scratch, worse);
            best = furthest.when(found, best);
            worst = worse.select(bound - normal.dot(best), worst);
        }
    }
    best
}

/// The velocities that break `earlier` by no more than they break the given half-plane.
#[inline(always)]
fn broken_no_more<S: Simd>(
    simd: S,
    earlier: &HalfPlanes,
    normal: Vectors<S>,
    bound: Floats<S>,
) -> HalfPlanes {
    let (earlier_normal, earlier_bound) = earlier.load(simd);
    let difference = earlier_normal - normal;
    let length = difference.dot(difference).sqrt();
    let scale = length.recip();
    let differs = length.simd_gt(PARALLEL);
    HalfPlanes::new(simd, differs, difference * scale, (earlier_bound - bound) * scale)
}

/// The allowed velocity furthest along `aim`, and which of the `wanted` lanes have one.
#[inline(always)]
fn furthest_along<S: Simd>(
    simd: S,
    aim: Vectors<S>,
    max_speed: Floats<S>,
    planes: &[HalfPlanes],
    mut wanted: Mask<S>,
) -> (Vectors<S>, Mask<S>) {
    let mut best = aim * max_speed;
    for (index, plane) in planes.iter().enumerate() {
        let (normal, bound) = plane.load(simd);
        let broken = normal.dot(best).simd_lt(bound) & wanted;
        if broken.any_true() {
            let edge = Edge::clip(normal, bound, max_speed, &planes[..index]);
            let along = edge.direction.dot(aim).simd_gt(0.0).select(edge.end, edge.start);
            best = edge.at(along).when(broken, best);
            wanted &= edge.exists | !broken;
        }
    }
    (best, wanted)
}

/// The allowed part of a half-plane's edge.
struct Edge<S: Simd> {
    /// The point nearest to zero.
    foot: Vectors<S>,
    direction: Vectors<S>,
    start: Floats<S>,
    end: Floats<S>,
    exists: Mask<S>,
}

impl<S: Simd> Edge<S> {
    #[inline(always)]
    fn clip(
        normal: Vectors<S>,
        bound: Floats<S>,
        max_speed: Floats<S>,
        others: &[HalfPlanes],
    ) -> Self {
        let (foot, direction) = (normal * bound, Vectors { x: normal.y, y: -normal.x });
        let half_chord_squared = max_speed * max_speed - bound * bound;
        let mut exists = half_chord_squared.simd_ge(0.0);
        let mut end = half_chord_squared.sqrt();
        let mut start = -end;
        for other in others {
            let (other_normal, other_bound) = other.load(bound.simd);
            let slope = other_normal.dot(direction);
            let shortfall = other_bound - other_normal.dot(foot);
            let crossing = shortfall / slope;
            let (rising, falling) = (slope.simd_gt(PARALLEL), slope.simd_lt(-PARALLEL));
            start = rising.select(greatest(crossing, start), start);
            end = falling.select(least(crossing, end), end);
            exists &= rising | falling | shortfall.simd_le(0.0);
        }
        Self { foot, direction, start, end, exists: exists & start.simd_le(end) }
    }

    #[inline(always)]
    fn at(&self, along: Floats<S>) -> Vectors<S> {
        self.foot + self.direction * along
    }
}

//! Boxes and polygons against each other, by the separating axis theorem.

use super::Shape;
use super::placed::{Overlap, Placed, Touch, sides};
use glam::DVec2;

/// The axis along which `a` leaves `b` soonest.
pub fn overlap(a: &Placed, b: &Placed, margin: f64) -> Option<Overlap> {
    let mut least = Overlap { normal: DVec2::X, depth: f64::INFINITY };
    for axis in axes(a).chain(axes(b)) {
        let (back, forth) = overlapping_shifts(a, b, axis, margin);
        let (normal, depth) = if forth <= -back { (axis, forth) } else { (-axis, -back) };
        if depth <= 0.0 {
            return None;
        }
        if depth < least.depth {
            least = Overlap { normal, depth };
        }
    }
    Some(least)
}

/// The shapes meet once their shadows have met on every axis, unless they have parted on one.
pub fn approach(a: &Placed, delta: DVec2, b: &Placed, margin: f64) -> Option<Touch> {
    let mut last_in = Touch { fraction: f64::NEG_INFINITY, normal: DVec2::X };
    let mut first_out = f64::INFINITY;
    for axis in axes(a).chain(axes(b)) {
        let (back, forth) = overlapping_shifts(a, b, axis, margin);
        let speed = delta.dot(axis);
        let (enter, exit, normal) = if speed > 0.0 {
            (back / speed, forth / speed, -axis)
        } else if speed < 0.0 {
            (forth / speed, back / speed, axis)
        } else if back < 0.0 && 0.0 < forth {
            continue;
        } else {
            return None;
        };
        if enter > last_in.fraction {
            last_in = Touch { fraction: enter, normal };
        }
        first_out = first_out.min(exit);
        if last_in.fraction > first_out.min(1.0) || first_out <= 0.0 {
            return None;
        }
    }
    Some(Touch { fraction: last_in.fraction.max(0.0), ..last_in })
}

/// The shifts of `a` along `axis` between which the two shadows overlap.
#[inline]
fn overlapping_shifts(a: &Placed, b: &Placed, axis: DVec2, margin: f64) -> (f64, f64) {
    let offset = (b.position - a.position).dot(axis);
    let ((a_low, a_high), (b_low, b_high)) = (a.padded_shadow(axis, margin), b.shadow(axis));
    (offset + b_low - a_high, offset + b_high - a_low)
}

/// The normals of a shape's sides. A polygon gets a box's two as well: a spare axis changes no
/// answer, and these part outlines that have collapsed to a line or a point.
fn axes(placed: &Placed) -> impl Iterator<Item = DVec2> {
    let corners = if let Shape::Polygon(corners) = placed.shape { corners } else { &[] };
    let normals = sides(corners).filter_map(|(from, to)| (to - from).perp().try_normalize());
    normals.chain([DVec2::X, DVec2::Y]).map(|axis| placed.facing.rotate(axis))
}

//! A disc against any shape, in that shape's own frame.

use super::Shape;
use super::placed::{Touch, sides};
use glam::{DVec2, Vec2};

/// If `center` is less than `radius` from the shape: the way out, and the distance from the
/// outline, negative inside.
#[inline(always)]
pub fn overlap(center: DVec2, radius: f64, shape: Shape) -> Option<(DVec2, f64)> {
    match shape {
        Shape::Circle { radius: other } => {
            let other = f64::from(other.abs());
            let (normal, distance) = away(center, radius + other)?;
            Some((normal, distance - other))
        }
        Shape::Box { half_size } => overlap_box(center, radius, half_size.abs().as_dvec2()),
        Shape::Polygon(corners) => overlap_polygon(center, radius, corners),
    }
}

/// Where a disc that starts outside the shape runs into it.
#[inline(always)]
pub fn approach(center: DVec2, radius: f64, delta: DVec2, shape: Shape) -> Option<Touch> {
    match shape {
        Shape::Circle { radius: other } => {
            approach_origin(center, radius + f64::from(other.abs()), delta)
        }
        Shape::Box { half_size } => approach_box(center, radius, delta, half_size.abs().as_dvec2()),
        Shape::Polygon(corners) => approach_polygon(center, radius, delta, corners),
    }
}

/// The direction and length of `offset`, if it is shorter than `limit`.
#[inline]
fn away(offset: DVec2, limit: f64) -> Option<(DVec2, f64)> {
    let square = offset.length_squared();
    (square < limit * limit).then(|| {
        let length = square.sqrt();
        (if length > 0.0 { offset / length } else { DVec2::X }, length)
    })
}

#[inline]
fn overlap_box(center: DVec2, radius: f64, half_size: DVec2) -> Option<(DVec2, f64)> {
    let beyond = center.abs() - half_size;
    if beyond.max_element() > 0.0 {
        return away(beyond.max(DVec2::ZERO).copysign(center), radius);
    }
    let (axis, distance) =
        if beyond.x >= beyond.y { (DVec2::X, beyond.x) } else { (DVec2::Y, beyond.y) };
    (distance < radius).then(|| (axis * center.signum(), distance))
}

fn overlap_polygon(center: DVec2, radius: f64, corners: &[Vec2]) -> Option<(DVec2, f64)> {
    let winding = winding(corners);
    let mut nearest = center - corners.first()?.as_dvec2();
    let (mut outward, mut height) = (DVec2::X, f64::NEG_INFINITY);
    for (from, to) in sides(corners) {
        let (side, offset) = (to - from, center - from);
        let Some(normal) = (side.perp() * -winding).try_normalize() else { continue };
        let above = offset.dot(normal);
        if above >= radius {
            return None;
        }
        if above > height {
            (outward, height) = (normal, above);
        }
        let along = offset.dot(side) / side.length_squared();
        let gap = match along {
            ..=0.0 => offset,
            1.0.. => center - to,
            _ => normal * above,
        };
        if gap.length_squared() < nearest.length_squared() {
            nearest = gap;
        }
    }
    let inside = height < 0.0 && height.is_finite();
    if inside || nearest == DVec2::ZERO && radius > 0.0 {
        return Some((outward, if inside { height } else { 0.0 }));
    }
    away(nearest, radius)
}

/// 1 if the corners turn from +x towards +y, or else -1.
fn winding(corners: &[Vec2]) -> f64 {
    let first = corners.first().map_or(DVec2::ZERO, |corner| corner.as_dvec2());
    sides(corners).map(|(from, to)| (from - first).perp_dot(to - first)).sum::<f64>().signum()
}

/// Where a point comes within `radius` of the origin.
#[inline]
fn approach_origin(start: DVec2, radius: f64, delta: DVec2) -> Option<Touch> {
    let (closing, square) = (-start.dot(delta), delta.length_squared());
    // From the path's distance to the origin: the textbook discriminant cancels at long range.
    let aside = delta.perp_dot(start);
    let chord = square * radius * radius - aside * aside;
    if closing <= 0.0 || chord <= 0.0 {
        return None;
    }
    let chord = chord.sqrt();
    (closing - chord <= square).then(|| Touch {
        fraction: ((closing - chord) / square).max(0.0),
        normal: (delta.perp() * aside - delta * chord) / (square * radius),
    })
}

/// Clips the path to the box grown by `radius`, whose corners are then rounded.
#[inline]
fn approach_box(start: DVec2, radius: f64, delta: DVec2, half_size: DVec2) -> Option<Touch> {
    let (mut enter, mut exit, mut normal) = (f64::NEG_INFINITY, f64::INFINITY, DVec2::ZERO);
    for (axis, unit) in DVec2::AXES.into_iter().enumerate() {
        let (at, speed, half) = (start[axis], delta[axis], half_size[axis] + radius);
        if speed == 0.0 {
            if at.abs() >= half {
                return None;
            }
            continue;
        }
        let ahead = half.copysign(speed);
        let near = (-ahead - at) / speed;
        if near > enter {
            (enter, normal) = (near, unit * -speed.signum());
        }
        exit = exit.min((ahead - at) / speed);
    }
    if enter > exit.min(1.0) || exit <= 0.0 {
        return None;
    }
    let fraction = enter.max(0.0);
    let point = start + delta * fraction;
    if radius > 0.0 && point.abs().cmpgt(half_size).all() {
        return approach_origin(start - half_size.copysign(point), radius, delta);
    }
    (enter >= 0.0 || point.dot(normal) > 0.0).then_some(Touch { fraction, normal })
}

/// The first of the sides, moved out by `radius`, and of the discs round the corners.
fn approach_polygon(start: DVec2, radius: f64, delta: DVec2, corners: &[Vec2]) -> Option<Touch> {
    /// Sides overhang by this much of their length, so that no ray slips through a corner.
    const OVERHANG: f64 = 1e-9;
    let winding = winding(corners);
    let touches = sides(corners).flat_map(|(from, to)| {
        let (side, offset) = (to - from, start - from);
        let outward = side.perp() * -winding;
        let closing = -outward.dot(delta);
        let on_side = (closing > 0.0).then(|| outward.length()).and_then(|length| {
            let (normal, above) = (outward / length, offset.dot(outward));
            let fraction = ((above - radius * length) / closing).max(0.0);
            let along = (offset + delta * fraction).dot(side) / side.length_squared();
            let met = above >= 0.0 && fraction <= 1.0 && (along - 0.5).abs() <= 0.5 + OVERHANG;
            met.then_some(Touch { fraction, normal })
        });
        [on_side, approach_origin(offset, radius, delta)]
    });
    touches.flatten().min_by(|a, b| a.fraction.total_cmp(&b.fraction))
}

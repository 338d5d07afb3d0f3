//! A collider made ready for exact tests, and the choice of test for each pair of shapes.

use super::{Collider, Shape, circle, sat};
use glam::{DVec2, Vec2};

/// The half width below which a negative margin shrinks nothing. Even a ray keeps this much, and
/// so cannot slip between two walls that touch.
pub const HAIR: f64 = 1e-7;

/// A [`Contact`](super::Contact) before rounding.
#[derive(Clone, Copy)]
pub struct Overlap {
    pub normal: DVec2,
    pub depth: f64,
}

/// An [`Impact`](super::Impact) before rounding.
#[derive(Clone, Copy)]
pub struct Touch {
    pub fraction: f64,
    pub normal: DVec2,
}

#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub shape: Shape<'a>,
    pub position: DVec2,
    /// Where the shape's own +x points.
    pub facing: DVec2,
}

impl<'a> Placed<'a> {
    #[inline]
    pub fn new(&Collider { shape, position, angle }: &Collider<'a>) -> Self {
        let upright = angle == 0.0 || matches!(shape, Shape::Circle { .. });
        let facing = if upright { DVec2::X } else { DVec2::from_angle(angle.into()) };
        Self { shape, position: position.as_dvec2(), facing }
    }

    #[inline]
    pub fn upright(shape: Shape<'a>, position: DVec2) -> Self {
        Self { shape, position, facing: DVec2::X }
    }

    /// A direction in the world, as the shape sees it.
    #[inline]
    fn to_local(self, direction: DVec2) -> DVec2 {
        DVec2::new(self.facing.dot(direction), self.facing.perp_dot(direction))
    }

    /// The shape's shadow on a unit `axis`, measured from its position.
    #[inline]
    pub fn shadow(&self, axis: DVec2) -> (f64, f64) {
        let half = match self.shape {
            Shape::Circle { radius } => radius.abs().into(),
            Shape::Box { half_size } => self.to_local(axis).abs().dot(half_size.abs().as_dvec2()),
            Shape::Polygon(corners) => {
                let axis = self.to_local(axis);
                let along = corners.iter().map(|corner| corner.as_dvec2().dot(axis));
                let nothing = (f64::INFINITY, f64::NEG_INFINITY);
                return along.fold(nothing, |(low, high), at| (low.min(at), high.max(at)));
            }
        };
        (-half, half)
    }

    /// The shadow with `margin` added at both ends.
    #[inline]
    pub fn padded_shadow(&self, axis: DVec2, margin: f64) -> (f64, f64) {
        let (low, high) = self.shadow(axis);
        let margin = limit_margin(margin, (high - low) / 2.0);
        (low - margin, high + margin)
    }

    /// The least and the greatest corner of the box round it.
    #[inline]
    pub fn bounds(&self) -> (DVec2, DVec2) {
        let ((left, right), (top, bottom)) = (self.shadow(DVec2::X), self.shadow(DVec2::Y));
        (self.position + DVec2::new(left, top), self.position + DVec2::new(right, bottom))
    }

    /// How this shape, grown by `margin`, overlaps `other`.
    #[inline(always)]
    pub fn overlap(&self, other: &Self, margin: f64) -> Option<Overlap> {
        match (self.shape, other.shape) {
            (Shape::Circle { radius }, _) => other.overlap_disc(self.position, pad(radius, margin)),
            (_, Shape::Circle { radius }) => self
                .overlap_disc(other.position, pad(radius, margin))
                .map(|overlap| Overlap { normal: -overlap.normal, ..overlap }),
            _ => sat::overlap(self, other, margin),
        }
    }

    /// Where this shape, grown by `margin`, runs into `other`, which it does not yet overlap.
    #[inline(always)]
    pub fn approach(&self, delta: DVec2, other: &Self, margin: f64) -> Option<Touch> {
        match (self.shape, other.shape) {
            (Shape::Circle { radius }, _) => {
                other.meet_disc(self.position, pad(radius, margin), delta)
            }
            (_, Shape::Circle { radius }) => self
                .meet_disc(other.position, pad(radius, margin), -delta)
                .map(|touch| Touch { normal: -touch.normal, ..touch }),
            _ => sat::approach(self, delta, other, margin),
        }
    }

    #[inline(always)]
    fn overlap_disc(&self, center: DVec2, radius: f64) -> Option<Overlap> {
        let center = self.to_local(center - self.position);
        let (normal, distance) = circle::overlap(center, radius, self.shape)?;
        Some(Overlap { normal: self.facing.rotate(normal), depth: radius - distance })
    }

    #[inline(always)]
    fn meet_disc(&self, center: DVec2, radius: f64, delta: DVec2) -> Option<Touch> {
        let center = self.to_local(center - self.position);
        let touch = circle::approach(center, radius, self.to_local(delta), self.shape)?;
        Some(Touch { normal: self.facing.rotate(touch.normal), ..touch })
    }
}

#[inline]
fn limit_margin(margin: f64, half_width: f64) -> f64 {
    if margin < 0.0 { margin.max(HAIR - half_width) } else { margin }
}

#[inline]
fn pad(radius: f32, margin: f64) -> f64 {
    let radius = f64::from(radius.abs());
    radius + limit_margin(margin, radius)
}

/// The two ends of each side of a polygon.
pub fn sides(corners: &[Vec2]) -> impl Iterator<Item = (DVec2, DVec2)> + Clone {
    let starts = corners.last().into_iter().chain(corners);
    starts.zip(corners).map(|(from, to)| (from.as_dvec2(), to.as_dvec2()))
}

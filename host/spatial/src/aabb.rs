//! Axis-aligned boxes.

use glam::Vec2;

/// An axis-aligned box, edges included.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aabb {
    /// The top-left corner.
    pub min: Vec2,
    /// The bottom-right corner.
    pub max: Vec2,
}

impl Aabb {
    /// The box that reaches `half_size` each way from `center`.
    #[inline]
    pub fn around(center: Vec2, half_size: Vec2) -> Self {
        Self { min: center - half_size, max: center + half_size }
    }

    /// The smallest box that holds `points`.
    pub fn of_points(points: &[Vec2]) -> Self {
        let nothing = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };
        points.iter().fold(nothing, |all, &point| all.union(Self { min: point, max: point }))
    }

    /// The smallest box that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether the two share a point.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}

//! Random shapes, and their distances by a method that shares nothing with the code under test:
//! the convex hull of every difference of two corners.

use crate::point;
use emberkeep_spatial::{Collider, Shape};
use glam::{DVec2, Vec2};
use proptest::prelude::*;

/// A collider that owns its corners.
#[derive(Clone, Debug)]
pub struct Body {
    pub outline: Outline,
    pub position: Vec2,
    pub angle: f32,
}

#[derive(Clone, Debug)]
pub enum Outline {
    Circle(f32),
    Box(Vec2),
    Polygon(Vec<Vec2>),
}

impl Body {
    pub fn upright(outline: Outline, position: Vec2) -> Self {
        Self { outline, position, angle: 0.0 }
    }

    pub fn collider(&self) -> Collider<'_> {
        let shape = match self.outline {
            Outline::Circle(radius) => Shape::Circle { radius },
            Outline::Box(half_size) => Shape::Box { half_size },
            Outline::Polygon(ref corners) => Shape::Polygon(corners),
        };
        Collider { shape, position: self.position, angle: self.angle }
    }

    pub fn scaled(mut self, scale: f32) -> Self {
        match &mut self.outline {
            Outline::Circle(radius) => *radius *= scale,
            Outline::Box(half_size) => *half_size *= scale,
            Outline::Polygon(corners) => corners.iter_mut().for_each(|corner| *corner *= scale),
        }
        self
    }

    /// Its corners in the world, and the radius round them.
    pub fn core(&self) -> (Vec<DVec2>, f64) {
        let (corners, radius) = match self.outline {
            Outline::Circle(radius) => (vec![Vec2::ZERO], radius),
            Outline::Box(half) => {
                (vec![half, -half, half.with_x(-half.x), half.with_y(-half.y)], 0.0)
            }
            Outline::Polygon(ref corners) => (corners.clone(), 0.0),
        };
        let facing = DVec2::from_angle(self.angle.into());
        let place = |corner: &Vec2| facing.rotate(corner.as_dvec2()) + self.position.as_dvec2();
        (corners.iter().map(place).collect(), radius.into())
    }
}

/// A convex polygon within a unit of the origin, in either winding.
pub fn polygon() -> impl Strategy<Value = Vec<Vec2>> {
    (prop::collection::vec(point(0.7), 3..9), any::<bool>())
        .prop_map(|(points, reversed)| {
            let hull = hull(points.iter().map(|point| point.as_dvec2()).collect());
            let mut corners: Vec<_> = hull.iter().map(|corner| corner.as_vec2()).collect();
            if reversed {
                corners.reverse();
            }
            corners
        })
        .prop_filter("a polygon has an area", |corners| corners.len() >= 3)
}

/// A shape within a unit of its position, which is within `reach` of the origin.
pub fn body(reach: f32) -> impl Strategy<Value = Body> {
    let outline = prop_oneof![
        3 => (0.0..1.0f32).prop_map(Outline::Circle),
        1 => prop_oneof![Just(0.0), Just(0.5)].prop_map(Outline::Circle),
        3 => point(0.7).prop_map(|corner| Outline::Box(corner.abs())),
        3 => polygon().prop_map(Outline::Polygon),
    ];
    (outline, point(reach), prop_oneof![Just(0.0), -7.0..7.0f32])
        .prop_map(|(outline, position, angle)| Body { outline, position, angle })
}

/// The shifts of one body that make it overlap another.
pub struct Difference {
    hull: Vec<DVec2>,
    radius: f64,
}

impl Difference {
    pub fn new(a: &Body, b: &Body) -> Self {
        let ((a, a_radius), (b, b_radius)) = (a.core(), b.core());
        let points = a.iter().flat_map(|a| b.iter().map(move |b| b - a)).collect();
        Self { hull: hull(points), radius: a_radius + b_radius }
    }

    /// The distance between the two after the first is shifted; minus the depth if they overlap.
    pub fn gap(&self, shift: DVec2) -> f64 {
        let (mut distance, mut inside) = (f64::INFINITY, self.hull.len() > 2);
        for (&from, &to) in self.hull.iter().zip(self.hull.iter().cycle().skip(1)) {
            let along = (shift - from).dot(to - from) / from.distance_squared(to).max(1e-300);
            distance = distance.min(shift.distance(from.lerp(to, along.clamp(0.0, 1.0))));
            inside &= (to - from).perp_dot(shift - from) > 0.0;
        }
        (if inside { -distance } else { distance }) - self.radius
    }

    /// The least gap on the way to `shift`. The gap is convex along a line.
    pub fn least_gap(&self, shift: DVec2) -> f64 {
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..64 {
            let third = (high - low) / 3.0;
            if self.gap(shift * (low + third)) < self.gap(shift * (high - third)) {
                high -= third;
            } else {
                low += third;
            }
        }
        self.gap(shift * low)
    }
}

fn hull(mut points: Vec<DVec2>) -> Vec<DVec2> {
    points.sort_by(|a, b| a.to_array().partial_cmp(&b.to_array()).unwrap());
    points.dedup();
    let mut hull = Vec::new();
    for _ in 0..2 {
        let floor = hull.len();
        for &point in &points {
            while let [.., a, b] = hull[floor..]
                && DVec2::perp_dot(b - a, point - b) <= 0.0
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    if hull.is_empty() { points } else { hull }
}

//! Sixteen agents' numbers side by side.
//!
//! Only operations that IEEE 754 defines to the bit are used, and the width is the same on every
//! machine, so every instruction set gives the same answers.

use fearless_simd::{f32x16, mask32x16, prelude::*};
use glam::Vec2;
use std::ops::{Add, Mul, Sub};

pub const LANES: usize = 16;

/// A number for each lane.
pub type Floats<S> = f32x16<S>;
/// A truth for each lane.
pub type Mask<S> = mask32x16<S>;

/// The smaller in each lane. The `min` instructions disagree about NaN and the sign of zero.
#[inline(always)]
pub fn least<S: Simd>(a: Floats<S>, b: Floats<S>) -> Floats<S> {
    a.simd_lt(b).select(a, b)
}

/// The larger in each lane.
#[inline(always)]
pub fn greatest<S: Simd>(a: Floats<S>, b: Floats<S>) -> Floats<S> {
    a.simd_gt(b).select(a, b)
}

/// A vector for each lane.
#[derive(Clone, Copy)]
pub struct Vectors<S: Simd> {
    pub x: Floats<S>,
    pub y: Floats<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn splat(simd: S, all: Vec2) -> Self {
        Self { x: Floats::splat(simd, all.x), y: Floats::splat(simd, all.y) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Floats<S> {
        self.x * other.x + self.y * other.y
    }

    /// Turned by a right angle, from x towards y.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    /// These where `mask` holds, and `other` elsewhere.
    #[inline(always)]
    pub fn when(self, mask: Mask<S>, other: Self) -> Self {
        Self { x: mask.select(self.x, other.x), y: mask.select(self.y, other.y) }
    }
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl<S: Simd> Mul<Floats<S>> for Vectors<S> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, scale: Floats<S>) -> Self {
        Self { x: self.x * scale, y: self.y * scale }
    }
}

/// The velocities `v` with `normal · v ≥ bound`.
#[derive(Clone, Copy)]
pub struct HalfPlane {
    pub normal: Vec2,
    pub bound: f32,
}

impl HalfPlane {
    /// A bound that forbids nothing, and whose square is still finite.
    pub const NO_BOUND: f32 = -1e18;

    /// How far `velocity` is on the forbidden side.
    pub fn violation(self, velocity: Vec2) -> f32 {
        self.bound - self.normal.dot(velocity)
    }
}

/// A [`HalfPlane`] for each lane, at rest in memory.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct HalfPlanes {
    x: [f32; LANES],
    y: [f32; LANES],
    bound: [f32; LANES],
}

impl HalfPlanes {
    /// Forbids nothing.
    pub const OPEN: Self =
        Self { x: [0.0; LANES], y: [0.0; LANES], bound: [HalfPlane::NO_BOUND; LANES] };

    /// Forbids nothing in the lanes where `used` is false.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, used: Mask<S>, normal: Vectors<S>, bound: Floats<S>) -> Self {
        let normal = normal.when(used, Vectors::splat(simd, Vec2::ZERO));
        let bound = used.select(bound, Floats::splat(simd, HalfPlane::NO_BOUND));
        Self { x: normal.x.to_array(), y: normal.y.to_array(), bound: bound.to_array() }
    }

    /// The normals and the bounds.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> (Vectors<S>, Floats<S>) {
        let x = Floats::load_array_ref(simd, &self.x);
        let y = Floats::load_array_ref(simd, &self.y);
        (Vectors { x, y }, Floats::load_array_ref(simd, &self.bound))
    }

    pub fn set(&mut self, lane: usize, plane: HalfPlane) {
        (self.x[lane], self.y[lane], self.bound[lane]) =
            (plane.normal.x, plane.normal.y, plane.bound);
    }
}

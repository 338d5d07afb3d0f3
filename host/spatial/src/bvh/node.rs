//! Eight boxes, stored a coordinate at a time so that one instruction compares them all.

use super::Proxy;
use crate::Aabb;
use crate::float::{greater, lesser};
use glam::Vec2;

pub const LANES: usize = 8;

/// What a spare lane holds: it is on no layer, and adds nothing to a union.
pub const NOTHING: Proxy =
    Proxy { bounds: Aabb { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY }, layers: 0 };

#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub struct Node {
    pub min_x: [f32; LANES],
    pub min_y: [f32; LANES],
    pub max_x: [f32; LANES],
    pub max_y: [f32; LANES],
    pub layers: [u32; LANES],
}

impl Node {
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Proxy {
        let min = Vec2::new(self.min_x[lane], self.min_y[lane]);
        let max = Vec2::new(self.max_x[lane], self.max_y[lane]);
        Proxy { bounds: Aabb { min, max }, layers: self.layers[lane] }
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, Proxy { bounds, layers }: Proxy) {
        (self.min_x[lane], self.min_y[lane]) = bounds.min.into();
        (self.max_x[lane], self.max_y[lane]) = bounds.max.into();
        self.layers[lane] = layers;
    }

    /// The union of the boxes and of their layers.
    #[inline(always)]
    pub fn summary(&self) -> Proxy {
        let min = Vec2::new(least(self.min_x), least(self.min_y));
        let max = Vec2::new(greatest(self.max_x), greatest(self.max_y));
        Proxy { bounds: Aabb { min, max }, layers: self.all_layers() }
    }

    #[inline(always)]
    pub fn all_layers(&self) -> u32 {
        self.layers.iter().fold(0, |all, layers| all | layers)
    }
}

/// The least value, passing over NaN so that one bad box cannot hide its neighbours.
#[inline(always)]
pub fn least(values: [f32; LANES]) -> f32 {
    values.into_iter().fold(f32::INFINITY, |least, value| lesser(value, least))
}

/// The greatest value, passing over NaN.
#[inline(always)]
pub fn greatest(values: [f32; LANES]) -> f32 {
    values.into_iter().fold(f32::NEG_INFINITY, |greatest, value| greater(value, greatest))
}

/// One bit for each lane of a node.
#[derive(Clone, Copy)]
pub struct LaneSet(pub u8);

impl LaneSet {
    #[inline(always)]
    pub fn of(holds: impl Fn(usize) -> bool) -> Self {
        Self((0..LANES).fold(0, |set, lane| set | u8::from(holds(lane)) << lane))
    }
}

impl Iterator for LaneSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = std::num::NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(lane as usize)
    }
}

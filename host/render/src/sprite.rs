//! Turns a quad into what the GPU draws: checked, snapped to pixels, and pointing into the atlas.

use crate::atlas::Atlas;
use crate::rect::{Rect, both};
use bytemuck::{Pod, Zeroable};
use emberkeep_draw::{Flip, ImageId, Quad};
use std::f32::consts::{PI, TAU};

/// A quad with a longer side is not drawn.
const LONGEST_SIDE: f32 = 65_536.0;
/// Nor is one further than this from the origin, where an `f32` could no longer hold half pixels.
pub const FURTHEST: f32 = 4_000_000.0;

/// One instance as the shader reads it. Two that are equal paint the same pixels.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Sprite {
    center: [f32; 2],
    size: [f32; 2],
    angle: f32,
    source: [u16; 4],
    flip: u32,
    tint: [u8; 4],
    flash: [u8; 4],
}

impl PartialEq for Sprite {
    fn eq(&self, other: &Self) -> bool {
        self.words() == other.words()
    }
}

impl Sprite {
    /// `None` if the quad would paint nothing, or makes no sense.
    #[inline(always)]
    pub fn new(quad: &Quad, atlas: &Atlas) -> Option<Self> {
        let Quad { mut center, mut size, mut angle, tint, flash, .. } = *quad;
        // Each comparison is false for NaN.
        let is_sane = |axis: usize| {
            (center[axis].abs() <= FURTHEST) & (size[axis] > 0.0) & (size[axis] <= LONGEST_SIDE)
        };
        if !(is_sane(0) & is_sane(1)) || tint[3] == 0 {
            return None;
        }
        if angle == 0.0 {
            // The corner and the size are rounded apart, so a sprite keeps its size as it moves.
            size = both(|axis| round(size[axis]));
            center = both(|axis| round(center[axis] - size[axis] * 0.5) + size[axis] * 0.5);
        } else if !angle.is_finite() {
            return None;
        } else if angle.abs() > PI {
            // A GPU's sine is only accurate near zero.
            angle = (angle + PI).rem_euclid(TAU) - PI;
        }
        let [left, top, width, height] = atlas.place(quad.image);
        let [x, y, w, h] = if quad.image == ImageId::WHITE { [0, 0, 1, 1] } else { quad.source };
        let (w, h) = (w.min(width.saturating_sub(x)), h.min(height.saturating_sub(y)));
        if w == 0 || h == 0 {
            return None;
        }
        let source = [left + x, top + y, w, h];
        Some(Self { center, size, angle, source, flip: quad.flip.0.into(), tint, flash })
    }

    /// Covers exactly `rect`, for the shaders that read no atlas.
    pub fn covering(rect: Rect, tint: [u8; 4]) -> Self {
        let size = rect.size().map(|side| side as f32);
        let center = both(|axis| rect.min[axis] as f32 + size[axis] * 0.5);
        Self { center, size, tint, flip: Flip::NONE.0.into(), ..Self::zeroed() }
    }

    /// Holds every pixel that the sprite can paint.
    pub fn bounds(&self) -> Rect {
        let [width, height] = self.size;
        let reach = if self.angle == 0.0 {
            [width * 0.5, height * 0.5]
        } else {
            let (sin, cos) = (self.angle.sin().abs(), self.angle.cos().abs());
            // Allows for the least accurate sine that Vulkan permits.
            let slack = 1.0 + (width + height) / 1024.0;
            [width * cos + height * sin, width * sin + height * cos].map(|span| span * 0.5 + slack)
        };
        Rect {
            min: both(|axis| round(self.center[axis] - reach[axis]) as i32),
            max: both(|axis| round(self.center[axis] + reach[axis]) as i32),
        }
    }

    pub fn words(&self) -> &[u32; size_of::<Self>() / 4] {
        bytemuck::cast_ref(self)
    }
}

/// Appends the quads that show in a view whose top-left corner is at `camera`.
pub fn cull(quads: &[Quad], camera: [i32; 2], view: [u32; 2], atlas: &Atlas, to: &mut Vec<Sprite>) {
    let camera = camera.map(|n| n as f32);
    let middle = view.map(|side| side as f32 * 0.5);
    for quad in quads {
        let Some(mut sprite) = Sprite::new(quad, atlas) else { continue };
        sprite.center = both(|axis| sprite.center[axis] - camera[axis]);
        let [width, height] = sprite.size;
        let span = if sprite.angle == 0.0 { sprite.size } else { [width + height; 2] };
        let shows = |axis: usize| {
            (sprite.center[axis] - middle[axis]).abs() < middle[axis] + span[axis] * 0.5
        };
        if shows(0) & shows(1) {
            to.push(sprite);
        }
    }
}

/// To the nearest whole number, halves upwards, for values under 2²² in size. `f32::floor` would be
/// a library call on baseline x86-64.
#[inline(always)]
fn round(value: f32) -> f32 {
    /// A sum of this size has no bits left for a fraction.
    const SHIFT: f32 = 12_582_912.0;
    let even = (value + SHIFT) - SHIFT;
    even + if value - even == 0.5 { 1.0 } else { 0.0 }
}

//! Functions that give the same bits on every machine.
//!
//! `f32::sin` and its kin call the platform's library, so a replay that used them could differ
//! between computers. Arithmetic, `sqrt` and the methods of [`Vec2`] are all safe.

pub use libm::{atan2f as atan2, cosf as cos, expf as exp, logf as ln, powf as pow, sinf as sin};
pub use std::f32::consts::{PI, TAU};

use crate::Vec2;

/// `count` directions, `step` radians apart, centred on `heading`.
///
/// ```
/// # use emberkeep_api::prelude::*;
/// let volley: Vec<Vec2> = math::fan(Vec2::X, 3, 15_f32.to_radians()).collect();
/// assert_eq!(volley[1], Vec2::X);
/// ```
pub fn fan(heading: Vec2, count: u32, step: f32) -> impl Iterator<Item = Vec2> {
    let middle = (count as f32 - 1.0) / 2.0;
    (0..count).map(move |index| heading.rotate_angle((index as f32 - middle) * step))
}

/// `count` directions, evenly all the way round from `first`.
pub fn ring(first: Vec2, count: u32) -> impl Iterator<Item = Vec2> {
    (0..count).map(move |index| first.rotate_angle(index as f32 * TAU / count as f32))
}

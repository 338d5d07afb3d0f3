//! Manners at close quarters: hang back from those ahead, and step round those who face you.
//!
//! Under ORCA alone, agents that converge on a doorway close up into an arch, and rest there: none
//! may advance, and none has a reason to retreat. Here the one behind keeps a gap, and the one ahead
//! does not. So the foremost walks on into the gaps around it, and the rest give ground. This
//! changes only the preferred velocity, so ORCA's guarantees stand.

use super::lanes::{Floats, Mask, Vectors, least};
use super::packet::Discs;
use fearless_simd::prelude::*;
use glam::Vec2;

/// At a touch an agent recoils by this many times its preferred speed.
const RECOIL: f32 = 2.0;
/// Headings with a lesser cosine meet head on, and neither is ahead.
const HEAD_ON: f32 = -0.8;
/// The cosine within which another is in front.
const IN_FRONT: f32 = 0.5;
/// An agent steps to its right unless the sine to the other on that side is more than this. With
/// that bias, two who meet squarely do not mirror each other.
const KEEP_RIGHT: f32 = 0.5;

/// What to add to `own`'s preferred velocity on account of `other`, in units of its length.
#[inline(always)]
pub fn courtesy<S: Simd>(
    simd: S,
    gap: f32,
    own: &Discs<S>,
    other: &Discs<S>,
    used: Mask<S>,
) -> Vectors<S> {
    let nothing = Vectors::splat(simd, Vec2::ZERO);
    let offset = other.position - own.position;
    let (distance_squared, reach) = (offset.dot(offset), own.radius + other.radius + gap);
    let is_close =
        used & distance_squared.simd_lt(reach * reach) & own.heading.dot(own.heading).simd_gt(0.0);
    if is_close.all_false() {
        return nothing;
    }
    let distance = distance_squared.sqrt();
    let closeness = least((reach - distance) * gap.recip(), Floats::splat(simd, 1.0));
    let alignment = other.heading.dot(own.heading);

    // Of two that head for one point, this picks the nearer to it, from either's point of view.
    let leads = offset.dot(own.heading + other.heading).simd_gt(0.0)
        & other.heading.dot(other.heading).simd_gt(0.0)
        & alignment.simd_gt(HEAD_ON);
    let back = offset * (closeness * -RECOIL / distance);

    let blocks = offset.dot(own.heading).simd_gt(distance * IN_FRONT) & alignment.simd_le(0.0);
    let right = own.heading.perp();
    let aside =
        right * offset.dot(right).simd_gt(distance * KEEP_RIGHT).select(-closeness, closeness);
    back.when(leads & is_close, nothing) + aside.when(blocks & is_close, nothing)
}

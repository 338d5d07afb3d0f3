//! The half-plane that one agent leaves to another.
//!
//! The relative velocities that lead to a collision within the time horizon form a cone, with its
//! tip rounded off by a circle. The half-plane is parallel to the cone's edge at the point nearest
//! to the present relative velocity.

use super::lanes::{Floats, HalfPlanes, LANES, Mask, Vectors};
use super::packet::{Discs, Packet};
use super::{OrcaParams, Slack};
use fearless_simd::prelude::*;
use glam::Vec2;

/// Below this squared speed a vector has no direction to speak of.
const TINY: f32 = 1e-12;

/// What the `other` agents, of rank `ranks`, allow the packet's agents, in the lanes that are `used`.
#[inline(always)]
pub fn half_planes<S: Simd>(
    simd: S,
    params: &OrcaParams,
    packet: &Packet<S>,
    other: &Discs<S>,
    ranks: &[u32; LANES],
    used: Mask<S>,
) -> HalfPlanes {
    let own = &packet.discs;
    let offset = other.position - own.position;
    let closing = own.velocity - other.velocity;
    let radius = own.radius + other.radius;
    let (distance_squared, radius_squared) = (offset.dot(offset), radius * radius);

    let overlapping = distance_squared.simd_le(radius_squared);
    let rate = overlapping.select(
        Floats::splat(simd, params.time_step.recip()),
        Floats::splat(simd, params.time_horizon.recip()),
    );
    let from_tip = closing - offset * rate;
    let (from_tip_squared, along) = (from_tip.dot(from_tip), from_tip.dot(offset));
    let at_tip = overlapping
        | (along.simd_lt(0.0) & (along * along).simd_gt(radius_squared * from_tip_squared));

    // The tip and the sides share one root and one division.
    let root = at_tip.select(from_tip_squared, distance_squared - radius_squared).sqrt();
    let across = offset.perp();
    let side = across * across.dot(from_tip).simd_gt(0.0).select(root, -root) - offset * radius;
    let mut normal = from_tip.when(at_tip, side) * at_tip.select(root, distance_squared).recip();
    let aimless = used & at_tip & from_tip_squared.simd_lt(TINY);
    if aimless.any_true() {
        let [x, y] = parting_ways(&packet.ranks, ranks);
        let ways = Vectors { x: Floats::load_array(simd, x), y: Floats::load_array(simd, y) };
        normal = ways.when(aimless, normal);
    }
    let depth = at_tip.select(radius * rate - root, -closing.dot(normal));

    let share = share(simd, params, own, other, depth, overlapping);
    let bound = own.velocity.dot(normal) + depth * share;
    HalfPlanes::new(simd, used, normal, bound)
}

/// The part of `depth` that falls to `own`. The heavier of a pair does less of the swerving, and
/// has more of the room where there is some to spare.
#[inline(always)]
fn share<S: Simd>(
    simd: S,
    params: &OrcaParams,
    own: &Discs<S>,
    other: &Discs<S>,
    depth: Floats<S>,
    overlapping: Mask<S>,
) -> Floats<S> {
    let mutual = other.avoids & (other.mass / params.right_of_way_ratio).simd_lt(own.mass);
    let total = own.mass + other.mass;
    let spare = match params.slack {
        Slack::Shared => own.mass,
        Slack::Whole => overlapping.select(own.mass, total),
    };
    mutual.select(depth.simd_gt(0.0).select(other.mass, spare) / total, Floats::splat(simd, 1.0))
}

/// Opposite directions for the two of a pair that stand on one spot, different for each pair: each
/// lane's x, then each lane's y.
#[cold]
fn parting_ways(own: &[u32; LANES], others: &[u32; LANES]) -> [[f32; LANES]; 2] {
    let scatter = |rank: u32| {
        let bits = rank.wrapping_mul(0x9e37_79b9);
        Vec2::new((bits >> 16) as f32, (bits & 0xffff) as f32)
    };
    let way = |lane: usize| (scatter(own[lane]) - scatter(others[lane])).normalize_or(Vec2::X);
    [0, 1].map(|axis| std::array::from_fn(|lane| way(lane)[axis]))
}

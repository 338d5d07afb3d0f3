//! The broad phase, the narrow phase and the walls, held to brute force.

mod bvh;
mod oracle;
mod shapes;
mod walls;

use glam::Vec2;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The same cases on every run. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` choose others.
fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..<_>::default()
    }
}

/// Within `reach` of the origin. Some lie on a coarse lattice, where exact ties are common.
fn point(reach: f32) -> impl Strategy<Value = Vec2> {
    prop_oneof![
        3 => (-reach..reach, -reach..reach).prop_map(Vec2::from),
        1 => (-4..=4, -4..=4).prop_map(move |(x, y)| Vec2::new(x as f32, y as f32) * reach / 4.0),
    ]
}

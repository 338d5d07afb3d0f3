//! Seeded random numbers.

use glam::{DVec2, Vec2};

/// SplitMix64.
pub struct Dice(pub u64);

impl Dice {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.bits() >> 40) as f32 / (1 << 24) as f32)
    }

    pub fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.between(0.0, std::f32::consts::TAU))
    }

    pub fn in_unit_disc(&mut self) -> DVec2 {
        loop {
            let bits = self.bits();
            let point = DVec2::new((bits as i32).into(), ((bits >> 32) as i32).into());
            let point = point / f64::from(i32::MAX);
            if point.length_squared() < 1.0 {
                return point;
            }
        }
    }
}

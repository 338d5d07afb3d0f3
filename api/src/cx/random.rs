//! Seeded chance.

use super::Cx;
use crate::math::TAU;
use crate::{Id, Name, PoolEntry, Vec2};
use std::ops::Range;

/// The output function of SplitMix64.
#[inline]
pub(super) const fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// # Chance
///
/// Numbers are keyed by the run's seed, the system, the entity and the tick. So a replay gives the
/// same ones, and a mod that draws more of them changes nobody else's.
impl Cx {
    #[inline]
    pub(super) fn random_bits(&mut self) -> u64 {
        self.dice = self.dice.wrapping_add(0x9e37_79b9_7f4a_7c15);
        scramble(self.dice)
    }

    /// A number in a range.
    #[inline]
    pub fn random(&mut self, range: Range<f32>) -> f32 {
        let fraction = (self.random_bits() >> 40) as f32 / (1 << 24) as f32;
        range.start + fraction * (range.end - range.start)
    }

    /// True with this probability, from 0 to 1.
    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        self.random(0.0..1.0) < probability
    }

    /// A whole number below `count`, or 0 if that is 0.
    pub fn random_below(&mut self, count: usize) -> usize {
        ((u128::from(self.random_bits()) * count as u128) >> 64) as usize
    }

    /// A unit vector.
    pub fn random_direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.random(0.0..TAU))
    }

    /// One of `items`, unless there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.random_below(items.len()))
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.random_below(last + 1));
        }
    }

    /// One definition from a pool, by weight.
    pub fn draw_from(&mut self, pool: impl Into<Name>) -> Option<Id> {
        self.take_from(&mut self.pool(pool))
    }

    /// Takes one entry out of `entries`, by weight. Use it on a filtered [`pool`](Self::pool).
    pub fn take_from(&mut self, entries: &mut Vec<PoolEntry>) -> Option<Id> {
        let mut roll = self.random(0.0..entries.iter().map(|entry| entry.weight).sum());
        let last = entries.len().checked_sub(1)?;
        let index = entries.iter().position(|entry| {
            roll -= entry.weight;
            roll < 0.0
        });
        Some(entries.remove(index.unwrap_or(last)).id)
    }
}

//! Game time, which is counted in ticks and never read from a clock.

use super::wrapper_state;
use serde::{Deserialize, Serialize};

/// How many ticks make a second of game time.
pub const TICKS_PER_SECOND: u32 = 60;

/// A length of game time.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Seconds(pub f32);

impl Seconds {
    /// No time.
    pub const ZERO: Self = Self(0.0);
    /// The length of one tick.
    pub const TICK: Self = Self(1.0 / TICKS_PER_SECOND as f32);

    /// The nearest whole number of ticks.
    #[inline]
    pub fn ticks(self) -> u32 {
        (self.0 * TICKS_PER_SECOND as f32 + 0.5) as u32
    }

    /// The length of this many ticks.
    #[inline]
    pub fn from_ticks(ticks: u32) -> Self {
        Self(ticks as f32 / TICKS_PER_SECOND as f32)
    }
}

impl std::ops::Mul<f32> for Seconds {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self(self.0 * factor)
    }
}

impl std::ops::Div<f32> for Seconds {
    type Output = Self;
    #[inline]
    fn div(self, divisor: f32) -> Self {
        Self(self.0 / divisor)
    }
}

/// How many times the second length goes into the first.
impl std::ops::Div for Seconds {
    type Output = f32;
    #[inline]
    fn div(self, other: Self) -> f32 {
        self.0 / other.0
    }
}

impl std::ops::Add for Seconds {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl std::ops::Sub for Seconds {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl std::ops::AddAssign for Seconds {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl std::ops::SubAssign for Seconds {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

/// A moment to wait for: set it with [`Cx::after`](crate::Cx::after), and test it with
/// [`Cx::is_due`](crate::Cx::is_due). The default is already due.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Timer(#[doc(hidden)] pub u32);

wrapper_state!(Seconds(f32));
wrapper_state!(Timer(u32));

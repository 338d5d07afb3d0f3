//! Colours.

use super::wrapper_state;
use serde::{Deserialize, Serialize};

/// Red, green, blue and opacity. In TOML it is `"#rrggbb"` or `"#rrggbbaa"`. The default is white.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// As a tint, this changes nothing.
    pub const WHITE: Self = Self::hex(0xffffff);

    /// An opaque colour from `0xrrggbb`.
    pub const fn hex(rgb: u32) -> Self {
        Self(((rgb << 8) | 0xff).to_be_bytes())
    }

    /// This colour with an opacity from 0 to 1.
    pub const fn faded(mut self, opacity: f32) -> Self {
        self.0[3] = (opacity * 255.0) as u8;
        self
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

wrapper_state!(Color([u8; 4]));

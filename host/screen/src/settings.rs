//! What the player can set.

use crate::keys::Bindings;
use crate::store::Record;
use serde::{Deserialize, Deserializer, Serialize};

/// The contents of `settings.json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    version: u64,
    /// In percent.
    #[serde(deserialize_with = "percent")]
    pub volume: u8,
    /// How much of the shaking that mods ask for is shown, in percent.
    #[serde(deserialize_with = "percent")]
    pub shake: u8,
    /// Whether the window fills the screen.
    pub fullscreen: bool,
    /// How much of each frame is drawn.
    pub redraw: RedrawMode,
    /// What the keys do.
    pub keys: Bindings,
}

fn percent<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u8, D::Error> {
    Ok(f64::deserialize(deserializer)?.clamp(0.0, 100.0) as u8)
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: Self::VERSION,
            volume: 80,
            shake: 100,
            fullscreen: false,
            redraw: RedrawMode::Changed,
            keys: Bindings::default(),
        }
    }
}

impl Record for Settings {
    const NAME: &str = "settings";
    const VERSION: u64 = 1;
}

/// The renderer's modes, which all give the same pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RedrawMode {
    /// Everything, every frame.
    Full,
    /// What changed.
    Changed,
    /// What changed, in a few rectangles.
    Merged,
}

impl RedrawMode {
    /// Each in its place in the menu.
    pub const ALL: [Self; 3] = [Self::Full, Self::Changed, Self::Merged];
}

//! All that the player sees, with no window and no GPU.
//!
//! A [`Screen`] takes the simulation's frames and the player's [`Button`]s. It gives a draw list,
//! and [`Request`]s for the session. It reads no clock: each call is told the time.

mod art;
mod canvas;
mod controls;
mod font;
mod keys;
mod menu;
mod mods;
mod notices;
mod scores;
mod screen;
mod settings;
mod sheets;
mod stage;
mod store;

pub use art::{MENU_SOUNDS, TILE, VIEW, cursor, icon};
pub use controls::{Button, PadButton, Stick};
pub use keys::{Action, Bindings, Key};
pub use menu::Page;
pub use mods::{
    Code, Icon, Mismatch, ModCard, ModRequest, ModSetting, Need, Origin, Overridden, SettingValue,
    Shelf, Tie,
};
pub use scores::Score;
pub use screen::{Options, Request, Screen};
pub use settings::{RedrawMode, Settings};
pub use sheets::ImageChange;
pub use stage::{Moment, still};

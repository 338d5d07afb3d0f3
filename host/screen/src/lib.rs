//! All that the player sees. Knows no window, GPU or session.
//!
//! A [`Screen`] takes the simulation's frames and the player's [`Touch`]es. It gives a draw list,
//! and [`Request`]s for the session. It reads no clock: each call is told the time.

mod act;
mod art;
mod atlas;
mod canvas;
mod controls;
mod gesture;
mod hands;
mod keymap;
mod keys;
mod lettering;
mod menu;
mod mod_cards;
mod mods;
mod notices;
mod outbox;
mod run;
mod scores;
mod screen;
mod settings;
mod sheets;
mod shelf;
mod store;
mod widgets;
mod words;
mod world;

pub use act::Page;
pub use art::{ImageChange, MENU_SOUNDS, TILE, VIEW, cursor, icon};
pub use controls::Stick;
pub use hands::Touch;
pub use keys::{Action, Bindings, Button, Key, PadButton};
pub use lettering::Written;
pub use menu::{RunFile, SaveCard};
pub use mod_cards::{
    Code, Icon, Mismatch, ModCard, ModCards, ModRequest, ModSetting, Need, Origin, Overridden,
    SettingValue, Shelf, Tie,
};
pub use notices::Notices;
pub use outbox::Request;
pub use screen::{Screen, ScreenOptions};
pub use settings::{Defaults, RedrawMode, Settings};
pub use shelf::{Errand, Filter, Listing, Query};
pub use world::{Moment, still};

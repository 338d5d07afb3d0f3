//! The menus, the player's files and the picture, through a screen with no window.

mod blocks;
mod files;
mod languages;
mod menus;
mod mods;
mod pictures;
mod playing;
mod rig;

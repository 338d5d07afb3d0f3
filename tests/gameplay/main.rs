//! The base game, played through its real libraries.

mod bosses;
mod enemies;
mod yard;

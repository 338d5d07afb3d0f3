//! The panels, worked by egui's input against a real session, with no window or GPU.

mod clock;
mod editors;
mod rig;
mod saving;
mod tools;
mod tuning;

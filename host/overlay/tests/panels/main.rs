//! The panels, worked by egui's input against a real session, with no window or GPU.

mod rig;
mod saving;
mod tools;
mod tuning;

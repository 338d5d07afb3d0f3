//! Tests that need a graphics adapter. A software one will do.

mod modes;
mod painter;
mod pixels;
mod scenes;
mod survival;
#[cfg(target_os = "linux")]
mod window;
mod work;

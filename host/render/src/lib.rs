//! Draws a [`DrawList`](emberkeep_draw::DrawList) with wgpu, to a window or offscreen. Knows no game.
//!
//! The [`Preparer`] holds everything that a frame is made of, and works out which parts of it
//! changed, without the GPU. All that lives on the GPU is a copy, so a lost device costs one slow
//! frame and nothing else.

mod atlas;
mod backdrop;
mod compare;
mod damage;
mod error;
mod fit;
mod gpu;
mod instance;
mod merge;
mod panels;
mod plan;
mod prepared;
mod preparer;
mod rect;
mod redraw;
mod renderer;
mod stats;

pub use egui;
pub use error::RenderError;
pub use fit::Fit;
pub use gpu::Window;
pub use panels::Panels;
pub use preparer::Preparer;
pub use redraw::Redraw;
pub use renderer::Renderer;
pub use stats::FrameStats;

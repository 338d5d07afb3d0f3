//! Draws a draw list with wgpu, to a window or offscreen. Knows no game.

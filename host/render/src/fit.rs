//! Where the view goes in a window.

use crate::rect::both;

/// A whole scale is taken if it is at least this much of the largest that fits.
const WHOLE_ENOUGH: f64 = 0.9;

/// The part of a window that shows the view, in physical pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fit {
    /// Its top-left corner.
    pub origin: [u32; 2],
    /// Its width and height; never zero.
    pub size: [u32; 2],
    view: [u32; 2],
}

impl Fit {
    /// Centres the view, as large as fits, or at a whole scale that is nearly so.
    pub fn new(view: [u32; 2], window: [u32; 2]) -> Self {
        let [view, window] = [view, window].map(|size| size.map(|side| side.max(1)));
        let scale = both(|axis| f64::from(window[axis]) / f64::from(view[axis]));
        let scale = scale[0].min(scale[1]);
        let scale = if scale.floor() >= WHOLE_ENOUGH * scale { scale.floor() } else { scale };
        let size = view.map(|side| ((f64::from(side) * scale).round() as u32).max(1));
        Self { origin: both(|axis| (window[axis] - size[axis]) / 2), size, view }
    }

    /// The same, in what is left beside a margin at the window's right and bottom.
    pub fn beside(margin: [u32; 2], view: [u32; 2], window: [u32; 2]) -> Self {
        Self::new(view, both(|axis| window[axis].saturating_sub(margin[axis])))
    }

    /// The point of the view under a point of the window. Over the bars it is outside the view.
    pub fn window_to_view(&self, point: [f32; 2]) -> [f32; 2] {
        both(|axis| {
            (point[axis] - self.origin[axis] as f32) * self.view[axis] as f32
                / self.size[axis] as f32
        })
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.size == self.view.map(|side| side * (self.size[0] / self.view[0]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_view_is_centred_at_a_whole_scale_unless_that_wastes_the_window() {
        for (window, origin, size) in [
            ([640, 360], [0, 0], [640, 360]),
            ([700, 720], [30, 180], [640, 360]),
            ([960, 720], [0, 90], [960, 540]),
            ([1920, 1200], [0, 60], [1920, 1080]),
            ([320, 400], [0, 110], [320, 180]),
            ([0, 0], [0, 0], [1, 1]),
        ] {
            let fit = Fit::new([640, 360], window);
            assert_eq!((fit.origin, fit.size), (origin, size), "{window:?}");
        }
    }

    #[test]
    fn the_mouse_maps_back_to_the_view() {
        let fit = Fit::new([640, 360], [1920, 1200]);
        assert_eq!(fit.window_to_view([960.0, 600.0]), [320.0, 180.0]);
        assert_eq!(fit.window_to_view([3.0, 0.0]), [1.0, -20.0]);
    }
}

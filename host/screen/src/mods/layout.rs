//! Where the parts of the Mods screen are. Drawing and the mouse share this.

use super::icons::LARGE;
use crate::canvas::Area;
use glam::vec2;

pub const LIST_PANEL: Area = Area::new(8.0, 34.0, 252.0, 304.0);
pub const PANE: Area = Area::new(264.0, 34.0, 368.0, 304.0);
pub const LINES: usize = 12;
const LINE: Area = Area::new(15.0, 42.0, 231.0, 24.0);
pub const LIST_BAR: Area = Area::new(249.0, 43.0, 3.0, 286.0);
pub const PORTRAIT: Area = Area::new(276.0, 45.0, LARGE as f32, LARGE as f32);
pub const BODY: Area = Area::new(271.0, 99.0, 347.0, 231.0);
pub const BODY_BAR: Area = Area::new(621.0, 99.0, 3.0, 230.0);

/// One of the lines of the list that are in view.
pub fn line(row: usize) -> Area {
    LINE.moved(vec2(0.0, row as f32 * LINE.size.y))
}

/// The switch at the end of a line or a setting.
pub fn switch(row: Area) -> Area {
    Area::new(row.end().x - 24.0, row.middle().y - 5.0, 20.0, 10.0)
}

/// A number's arrows, to lower it and to raise it.
pub fn arrows(row: Area) -> [Area; 2] {
    [76.0, 16.0].map(|back| Area::new(row.end().x - back, row.corner.y, 16.0, row.size.y))
}

/// The bar of a number that has a range.
pub fn track(row: Area) -> Area {
    Area::new(row.end().x - 164.0, row.corner.y + 6.0, 80.0, 4.0)
}

/// A button whose label is this wide.
pub fn button(row: Area, label: f32) -> Area {
    Area::new(row.corner.x + 5.0, row.corner.y + 5.0, (label + 17.0).min(row.size.x - 10.0), 16.0)
}

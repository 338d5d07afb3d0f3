//! Between the room's tiles and the screen's points.

use egui::{Pos2, Rect, Ui};
use emberkeep_api::Vec2;

/// Where the room is on the screen, in points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The part of the screen that shows the game.
    pub rect: Rect,
    /// Where the room's top left corner is, on the screen or off it.
    pub origin: Pos2,
    /// The side of a tile.
    pub tile: f32,
}

impl Default for View {
    fn default() -> Self {
        Self { rect: Rect::ZERO, origin: Pos2::ZERO, tile: 1.0 }
    }
}

impl View {
    /// Where a place in the room is shown.
    pub fn point(&self, place: Vec2) -> Pos2 {
        self.origin + egui::vec2(place.x, place.y) * self.tile
    }

    fn place(&self, point: Pos2) -> Vec2 {
        Vec2::new(point.x - self.origin.x, point.y - self.origin.y) / self.tile
    }

    /// The place under a point, unless a panel or a menu is there.
    pub(crate) fn place_under(&self, ui: &Ui, point: Pos2) -> Option<Vec2> {
        let is_covered =
            ui.layer_id_at(point).is_some_and(|it| it.order != egui::Order::Background);
        (self.rect.contains(point) && !is_covered).then(|| self.place(point))
    }

    /// The corners of the whole tiles on show, and of one more all round.
    pub(crate) fn area(&self) -> [Vec2; 2] {
        [self.place(self.rect.min).floor() - 1.0, self.place(self.rect.max).ceil() + 1.0]
    }
}

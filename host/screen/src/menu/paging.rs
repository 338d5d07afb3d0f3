//! A long list that shows a few rows at a time: the page that the selected one is on.

use super::item::AWAY;
use crate::words::paged;
use emberkeep_text::Phrase;

#[derive(Clone, Copy)]
pub struct Paging {
    pub count: usize,
    /// Rows to a page.
    pub shown: usize,
    /// It may be one of the buttons after the last row.
    pub selected: usize,
}

impl Paging {
    fn page(self) -> usize {
        self.selected.min(self.count.saturating_sub(1)) / self.shown
    }

    /// How far below the top of the list a row is, if each has this height.
    pub fn offset(self, index: usize, height: f32) -> f32 {
        let away = if index / self.shown == self.page() { 0.0 } else { AWAY };
        (index % self.shown) as f32 * height + away
    }

    pub fn title(self, title: Phrase) -> Phrase {
        paged(title, self.page() + 1, self.count.div_ceil(self.shown))
    }
}

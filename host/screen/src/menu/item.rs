//! One thing that can be chosen on a page.

use crate::act::Act;
use crate::art::VIEW;
use crate::canvas::Area;
use emberkeep_api::Id;
use emberkeep_text::{Phrase, say};

pub const ROW: f32 = 16.0;
/// How far down an item is put, to be out of view.
pub const AWAY: f32 = 100.0 * VIEW.y;

/// How an item looks.
pub enum Widget {
    Button,
    /// A label with a value on its right.
    Value(Phrase),
    /// A label with a bar, in percent.
    Slider(u8),
    /// A label between arrows.
    Tabs,
    /// A panel with this description.
    Mode(Phrase),
    Card(Id),
    /// The same, in shadow, with how to unlock it.
    Locked(Id),
    /// A value that clashes with another.
    Clash(Phrase),
    /// What the rows below it belong to.
    Heading,
    /// A button in a frame, on a mod's page.
    Choice,
    /// A row of the high scores, by its place.
    Score(usize),
}

pub struct Item {
    /// Outside the view if it is scrolled away.
    pub area: Area,
    pub label: Phrase,
    pub widget: Widget,
    pub act: Act,
}

impl Item {
    /// The bar of a slider.
    pub fn track(&self) -> Area {
        Area::new(self.area.end().x - 126.0, self.area.corner.y + 4.0, 90.0, 7.0)
    }
}

pub type Row = (Phrase, Widget, Act);

pub fn button(label: Phrase, act: Act) -> Row {
    (label, Widget::Button, act)
}

pub fn back() -> Row {
    button(say!("Back"), Act::Back)
}

pub fn column(top: f32, width: f32, rows: impl IntoIterator<Item = Row>) -> Vec<Item> {
    let item = |(index, (label, widget, act)): (usize, Row)| Item {
        area: Area::centered(top + index as f32 * ROW, width, ROW),
        label,
        widget,
        act,
    };
    rows.into_iter().enumerate().map(item).collect()
}

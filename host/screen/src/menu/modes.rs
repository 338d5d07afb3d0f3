//! The ways to play.

use super::facts::Facts;
use super::item::{Item, Widget, back, column};
use super::paging::Paging;
use crate::act::Act;
use crate::art::VIEW;
use crate::canvas::{Area, Canvas};
use crate::widgets::heading;
use crate::words::title_of;
use emberkeep_text::{Phrase, say};

const HEIGHT: f32 = 54.0;
const SHOWN: usize = 4;

/// Where a list of this many modes begins and ends.
fn span(count: usize) -> (f32, f32) {
    let height = count.min(SHOWN) as f32 * HEIGHT;
    let top = (VIEW.y - height) / 2.0 + 5.0;
    (top, top + height)
}

pub fn items(facts: &Facts, selected: usize) -> Vec<Item> {
    let modes = facts.modes();
    let paging = Paging { count: modes.len(), shown: SHOWN, selected };
    let (top, bottom) = span(modes.len());
    let items = modes.iter().enumerate().map(|(index, def)| Item {
        area: Area::centered(top + paging.offset(index, HEIGHT), 380.0, HEIGHT - 4.0),
        label: title_of(def),
        widget: Widget::Mode(Phrase::named(&def.description)),
        act: Act::ChooseRules(def.name.clone()),
    });
    items.chain(column(bottom + 4.0, 160.0, [back()])).collect()
}

pub fn paint_frame(canvas: &mut Canvas<'_>, facts: &Facts, selected: usize) {
    let count = facts.modes().len();
    let title = match count {
        0 => say!("No mod offers a way to play"),
        _ => Paging { count, shown: SHOWN, selected }.title(say!("Choose a mode")),
    };
    let (top, _) = span(count);
    heading(canvas, top - 32.0, VIEW.x, &title);
}

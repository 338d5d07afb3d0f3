//! The controls: the game's, and then each mod's under its name.

use super::facts::Facts;
use super::item::{AWAY, Item, ROW, Row, Widget, back, button, column};
use super::pages::Open;
use crate::act::Act;
use crate::art;
use crate::canvas::{Area, Canvas, Pen};
use crate::widgets::{middle, titled_panel};
use emberkeep_text::say;

const SHOWN: usize = 12;
const TOP: f32 = 74.0;
const PANEL: Area = Area::centered(32.0, WIDTH + 24.0, 286.0);
const WIDTH: f32 = super::contents::SETTINGS_WIDTH;

fn rows(open: &Open, facts: &Facts) -> Vec<Row> {
    let (keymap, mut rows, mut owner) = (facts.preferences.keys(), Vec::new(), None);
    for action in keymap.actions() {
        let mod_id = keymap.find(action).and_then(|it| it.name.split(':').next());
        if let Some(id) = mod_id.filter(|_| std::mem::replace(&mut owner, mod_id) != mod_id) {
            rows.push((facts.browser.cards.title_of(id), Widget::Heading, Act::Moved));
        }
        let value = keymap.label(action, facts.uses_pad, 3);
        let widget = match keymap.rival(action, facts.uses_pad) {
            _ if open.rebinding == Some(action) => Widget::Value(say!("Press a key…")),
            Some(_) => Widget::Clash(value),
            None => Widget::Value(value),
        };
        rows.push((keymap.title(action), widget, Act::Rebind(action)));
    }
    rows
}

/// Brings the selected row into view, with the one after it.
pub fn reveal(open: &mut Open, facts: &Facts) {
    let count = rows(open, facts).len();
    if open.selected < count {
        open.top = open
            .top
            .clamp((open.selected + 2).saturating_sub(SHOWN), open.selected.saturating_sub(1));
    }
    open.top = open.top.min(count - SHOWN);
}

pub fn items(open: &Open, facts: &Facts) -> Vec<Item> {
    let mut items = column(TOP - open.top as f32 * ROW, WIDTH, rows(open, facts));
    for (index, item) in items.iter_mut().enumerate() {
        if !(open.top..open.top + SHOWN).contains(&index) {
            item.area.corner.y = AWAY;
        }
    }
    items.extend(column(274.0, WIDTH, [button(say!("Reset the keys"), Act::ResetKeys), back()]));
    items
}

pub fn paint_frame(canvas: &mut Canvas<'_>, open: &Open, facts: &Facts) {
    titled_panel(canvas, PANEL, false, &say!("Keys"));
    let more =
        [("↑", TOP - 9.0, open.top > 0), ("↓", 265.0, open.top + SHOWN < rows(open, facts).len())];
    for (arrow, top, _) in more.into_iter().filter(|it| it.2) {
        canvas.text(middle(top), &arrow.into(), Pen::center(art::GOLD));
    }
}

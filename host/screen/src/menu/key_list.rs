//! The controls: the game's, and then each mod's under its name.

use super::facts::Facts;
use super::item::{Item, ROW, Row, Widget, back, button, column};
use super::pages::Open;
use crate::act::Act;
use crate::art::{self, VIEW};
use crate::canvas::{Area, Canvas, Pen};
use crate::widgets::{heading, middle};
use emberkeep_text::say;

const SHOWN: usize = 12;
const TOP: f32 = 74.0;
const PANEL: Area = Area::centered(32.0, WIDTH + 24.0, 286.0);
const WIDTH: f32 = super::contents::SETTINGS_WIDTH;

fn rows(open: &Open, facts: &Facts) -> Vec<Row> {
    let (keymap, mut rows, mut owner) = (facts.preferences.keys(), Vec::new(), None);
    for action in keymap.actions() {
        let declared = keymap.declared.iter().find(|it| crate::Action::Declared(it.id) == action);
        let mod_id = declared.and_then(|it| it.name.split(':').next());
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
    let is_away = |index: usize| !(open.top..open.top + SHOWN).contains(&index);
    items
        .iter_mut()
        .enumerate()
        .filter(|it| is_away(it.0))
        .for_each(|it| it.1.area.corner.y = 100.0 * VIEW.y);
    items.extend(column(274.0, WIDTH, [button(say!("Reset the keys"), Act::ResetKeys), back()]));
    items
}

pub fn paint_frame(canvas: &mut Canvas<'_>, open: &Open, facts: &Facts) {
    canvas.panel(PANEL, false);
    heading(canvas, PANEL.corner.y + 13.0, PANEL.size.x, &say!("Keys"));
    let more =
        [("↑", TOP - 9.0, open.top > 0), ("↓", 265.0, open.top + SHOWN < rows(open, facts).len())];
    for (arrow, top, _) in more.into_iter().filter(|it| it.2) {
        canvas.text(middle(top), &arrow.into(), Pen::center(art::GOLD));
    }
}

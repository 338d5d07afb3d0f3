//! The runs that can be continued.

use super::facts::{Facts, SaveCard};
use super::item::{Item, ROW, Widget, back, column};
use super::paging::Paging;
use crate::act::Act;
use crate::canvas::{Area, Canvas};
use crate::widgets::{dialog, heading};
use crate::words::{clock, title_of};
use emberkeep_text::{Phrase, say};

const WIDTH: f32 = 400.0;
/// Runs to a page.
const SHOWN: usize = 12;

pub fn describe(save: &SaveCard, facts: &Facts) -> Phrase {
    let mode = facts.content.definition(save.rules).map_or(say!("A mode that is off"), title_of);
    let mode = facts.letterings.usual.line(&mode, 140.0).text;
    say!("{mode}, floor {floor}, {time}", mode, floor = save.depth, time = clock(save.ticks))
}

fn panel(facts: &Facts) -> Area {
    dialog(WIDTH + 24.0, 42.0 + (facts.saves.len().min(SHOWN) + 1) as f32 * ROW + 20.0)
}

fn paging(facts: &Facts, selected: usize) -> Paging {
    Paging { count: facts.saves.len(), shown: SHOWN, selected }
}

pub fn items(facts: &Facts, selected: usize) -> Vec<Item> {
    let panel = panel(facts);
    let saves = facts.saves.iter().enumerate().map(|(index, save)| {
        let top = panel.corner.y + 42.0 + paging(facts, selected).offset(index, ROW);
        let (label, widget) = (describe(save, facts), Widget::Value((&save.date).into()));
        Item { area: Area::centered(top, WIDTH, ROW), label, widget, act: Act::ShowSave(save.id) }
    });
    saves.chain(column(panel.end().y - 12.0 - ROW, WIDTH, [back()])).collect()
}

pub fn paint_frame(canvas: &mut Canvas<'_>, facts: &Facts, selected: usize) {
    let title = paging(facts, selected).title(say!("Saved runs"));
    canvas.panel(panel(facts), true);
    heading(canvas, panel(facts).corner.y + 13.0, WIDTH, &title);
}

//! The high scores of one mode, and the mods that earned the selected one.

use super::facts::Facts;
use super::item::{Item, Widget};
use crate::act::Act;
use crate::art::{self, Rgba};
use crate::canvas::{Area, Canvas, Pen};
use crate::scores::Score;
use crate::widgets::{paragraph, titled_panel};
use crate::words::{clock, title_of};
use emberkeep_api::Outcome;
use emberkeep_sim::catalog::id_of;
use emberkeep_text::{Phrase, say};
use glam::{Vec2, vec2};
use std::collections::BTreeMap;

const PANEL: Area = Area::centered(10.0, 440.0, 328.0);
const ROWS: Area = Area::centered(82.0, 416.0, 15.0);
const MODS: Area = Area::centered(240.0, 408.0, 66.0);
pub const BACK_TOP: f32 = 312.0;
/// Where each column ends.
const COLUMNS: [f32; 6] = [18.0, 84.0, 152.0, 212.0, 266.0, 408.0];

pub fn items(facts: &Facts, table: &str) -> Vec<Item> {
    let count = facts.scores.get().of(table).len();
    let rows = (0..count).map(|place| Item {
        area: ROWS.moved(vec2(0.0, place as f32 * ROWS.size.y)),
        label: Phrase::default(),
        widget: Widget::Score(place),
        act: Act::Inspect,
    });
    let name = facts.content.definition(id_of(table)).map_or(table.into(), title_of);
    let area = Area::centered(47.0, 300.0, 16.0);
    let tabs = Item { area, label: name, widget: Widget::Tabs, act: Act::TurnTable(1) };
    (count > 0).then_some(tabs).into_iter().chain(rows).collect()
}

pub fn paint_frame(canvas: &mut Canvas<'_>, facts: &Facts, table: &str, selected: Option<&Item>) {
    titled_panel(canvas, PANEL, false, &say!("High scores"));
    let scores = facts.scores.get().of(table);
    if scores.is_empty() {
        let area = Area::centered(168.0, ROWS.size.x, 22.0);
        return paragraph(canvas, area, &say!("No run has ended yet."), art::PALE);
    }
    let names =
        ["".into(), say!("Score"), say!("Result"), say!("Depth"), say!("Time"), say!("Seed")];
    paint_cells(canvas, ROWS.corner - vec2(0.0, 13.0), names.map(|it| (it, art::DIM)));
    canvas.fill(Area::centered(MODS.corner.y - 5.0, ROWS.size.x, 1.0), art::SHADE);
    if let Some(&Item { widget: Widget::Score(place), .. }) = selected {
        let mods = &scores[place].mods;
        let (summary, color) = compare(mods, &facts.mods);
        paragraph(canvas, Area { size: vec2(MODS.size.x, 11.0), ..MODS }, &summary, color);
        // The spaces within an entry do not break.
        let list: Vec<_> =
            mods.iter().map(|(id, version)| format!("{id}\u{a0}{version}")).collect();
        let area = Area::centered(MODS.corner.y + 13.0, MODS.size.x, 55.0);
        paragraph(canvas, area, &list.join(", ").into(), art::DIM);
    }
}

/// How the mods of a run differ from those that are on.
fn compare(then: &BTreeMap<String, String>, now: &BTreeMap<String, String>) -> (Phrase, Rgba) {
    let added = then.iter().filter(|&(id, version)| now.get(id) != Some(version));
    let added = added.map(|(id, version)| say!("with {id} {version}", id, version));
    let missing =
        now.keys().filter(|&id| !then.contains_key(id)).map(|id| say!("without {id}", id));
    let differences: Vec<_> = added.chain(missing).collect();
    if differences.is_empty() {
        return (say!("Earned with the mods that are on now"), art::PALE);
    }
    (say!("Earned {how}", how = Phrase::list(differences)), art::EMBER)
}

pub fn paint_row(canvas: &mut Canvas<'_>, run: &Score, area: Area, place: usize, color: Rgba) {
    let result = if run.outcome == Outcome::Won {
        (say!("Won"), art::LEAF)
    } else {
        (say!("Lost"), art::DIM)
    };
    let cells = [
        ((place + 1).into(), art::DIM),
        (run.score.into(), color),
        result,
        (run.depth.into(), art::PALE),
        (clock(run.ticks).into(), art::PALE),
        (run.seed.to_string().into(), art::DIM),
    ];
    paint_cells(canvas, area.corner + vec2(0.0, 3.0), cells);
}

fn paint_cells(canvas: &mut Canvas<'_>, at: Vec2, cells: [(Phrase, Rgba); 6]) {
    let mut start = 0.0;
    for ((text, color), end) in cells.into_iter().zip(COLUMNS) {
        canvas.text(at + vec2(end, 0.0), &text, Pen::right(color).within(end - start - 4.0));
        start = end;
    }
}

//! Victory and defeat, with the run's figures.

use super::facts::Facts;
use crate::art::{self, VIEW};
use crate::canvas::{Area, Canvas, Pen};
use crate::widgets::{middle, pair};
use crate::words::clock;
use emberkeep_api::Outcome;
use emberkeep_text::{Phrase, say};
use glam::vec2;

const ROW: f32 = 13.0;
const MOST_ROWS: usize = 11;
const COLUMN: f32 = 220.0;
const GUTTER: f32 = 20.0;
/// The height of the verdict and the score.
const HEAD: f32 = 94.0;
/// The height of the buttons, with their margins.
const FOOT: f32 = 70.0;

pub struct Layout {
    panel: Area,
    figures: Vec<(Phrase, Phrase)>,
    rows: usize,
    pub buttons_top: f32,
}

impl Layout {
    /// The figures take a second column if they need it.
    pub fn of(facts: &Facts) -> Self {
        let drawn = |(label, value): (String, String)| (Phrase::Drawn(label), Phrase::Drawn(value));
        let report = facts.run.report.iter().take(2 * MOST_ROWS - 2);
        let mut figures = Vec::from_iter(report.cloned().map(drawn));
        if let Some(moment) = facts.moment() {
            figures.insert(0, (say!("Time"), clock(moment.scene.tick).into()));
            figures.push((say!("Seed"), moment.seed.to_string().into()));
        }
        let columns = figures.len().div_ceil(MOST_ROWS).max(1);
        let rows = figures.len().div_ceil(columns);
        let height = HEAD + rows as f32 * ROW + FOOT;
        let width = columns as f32 * (COLUMN + GUTTER) + GUTTER;
        let panel = Area::centered(((VIEW.y - height) / 2.0 - 5.0).floor(), width, height);
        Self { panel, figures, rows, buttons_top: panel.end().y - FOOT + 10.0 }
    }
}

pub fn paint(canvas: &mut Canvas<'_>, facts: &Facts) {
    let Some(run) = facts.moment().map(|it| it.scene.run.0) else { return };
    let Layout { panel, figures, rows, .. } = Layout::of(facts);
    let (top, has_won) = (panel.corner.y, run.outcome == Outcome::Won);
    let room = panel.size.x - GUTTER;
    canvas.panel(panel, has_won);
    let (verdict, color) =
        if has_won { (say!("VICTORY"), art::GOLD) } else { (say!("DEFEAT"), art::BLOOD) };
    let field = if has_won { "victory_title" } else { "defeat_title" };
    let written = facts.rules().and_then(|rules| facts.content.texts(rules, field).pop());
    let verdict = written.map_or(verdict, Phrase::named);
    canvas.text(middle(top + 15.0), &verdict, Pen::center(color).scaled(3.0).within(room));
    canvas.text(middle(top + 50.0), &run.score.into(), Pen::center(art::TEXT).scaled(2.0));
    let (rank, color) = match facts.run.place {
        Some(0) => (say!("A new best score!"), art::GOLD),
        Some(place) => (say!("Number {place} of your high scores", place = place + 1), art::PALE),
        None => (say!("Score"), art::DIM),
    };
    canvas.text(middle(top + 73.0), &rank, Pen::center(color).within(room));
    for (index, (label, value)) in figures.iter().enumerate() {
        let cell = vec2((index / rows) as f32 * (COLUMN + GUTTER), (index % rows) as f32 * ROW);
        let at = panel.corner + vec2(GUTTER, HEAD) + cell;
        if index % rows % 2 == 0 {
            let stripe = Area::new(at.x - 4.0, at.y - 2.0, COLUMN + 8.0, ROW);
            canvas.fill(stripe, art::faded(art::SHADE, 0.7));
        }
        pair(canvas, at, COLUMN, [(label, art::PALE), (value, art::TEXT)]);
    }
}

//! Draws a page and its items.

use super::contents::{SETTINGS_WIDTH, items};
use super::facts::Facts;
use super::item::{Item, Widget};
use super::pages::{Open, Pages};
use super::{cards, ending, heroes, key_list, modes, profiles, saves, score_table, title, typing};
use crate::act::{Act, Page};
use crate::art::{self, DIM, GOLD, PALE, TEXT, VIEW};
use crate::canvas::{Area, Canvas, Pen};
use crate::controls::Controls;
use crate::mods;
use crate::settings::{Dial, RedrawMode};
use crate::widgets::{
    heading, middle, paint_button, paint_highlight, pair, paragraph, titled_panel,
};
use crate::words::{clock, hints, menu_keys, title_of};
use emberkeep_text::{Phrase, say};
use glam::vec2;
use std::time::{Duration, Instant};

/// The height of the strip that the hints are on.
const FOOTER: f32 = 28.0;

/// `idle` is the time since the player last did anything. Says how soon the page will look
/// different by itself.
pub fn page(
    canvas: &mut Canvas<'_>,
    pages: &Pages,
    facts: &Facts,
    controls: &Controls,
    idle: Duration,
    now: Instant,
) -> Option<Duration> {
    let open = &pages.front;
    let (items, arrival) = (items(open, facts), open.arrival(now));
    let mut changes = (arrival < 1.0).then_some(Duration::ZERO);
    if facts.moment().is_none() {
        title::paint_landscape(canvas, facts);
    } else if open.page == Page::Playing {
        return None;
    }
    if open.page == Page::Title {
        changes = title::paint(canvas, facts, now.saturating_duration_since(open.since), idle);
    } else {
        if pages.is_behind(Page::Mods) && open.page != Page::Browse {
            canvas.fill(Area::VIEW, art::faded(art::INK, 0.68));
            mods::paint::page(canvas, &facts.browser, None);
            canvas.lettering.forget_written();
        }
        canvas.fill(Area::VIEW, art::faded(art::INK, 0.68 * (2.0 * arrival).min(1.0)));
    }
    if facts.moment().is_some() {
        canvas.fill(Area::new(0.0, VIEW.y - FOOTER, VIEW.x, FOOTER), art::faded(art::INK, arrival));
    }
    // What opens by itself rises into place.
    let first = canvas.len();
    let asking = open.question.as_ref().map(|it| it.lettering(&facts.letterings));
    let panel = &mut canvas.with(asking.unwrap_or(canvas.lettering));
    paint_frame(panel, open, facts, &items, controls);
    for (index, item) in items.iter().enumerate().filter(|it| it.1.area.corner.y < VIEW.y) {
        paint_item(panel, open, facts, item, index == open.selected && arrival == 1.0);
    }
    let hint = match open.page {
        Page::Mods | Page::Browse => mods::paint::hint(&facts.browser, controls.uses_pad),
        _ => hint(open, facts, items.get(open.selected), controls.uses_pad),
    };
    canvas.text(middle(VIEW.y - 15.0), &hint, Pen::center(DIM));
    canvas.bring_in(first, arrival);
    changes
}

/// What lies behind the items.
fn paint_frame(
    canvas: &mut Canvas<'_>,
    open: &Open,
    facts: &Facts,
    items: &[Item],
    controls: &Controls,
) {
    let mut panel = |title: Phrase, width, footer: f32| {
        let (Some(first), Some(last)) = (items.first(), items.last()) else { return };
        let top = first.area.corner.y - 42.0;
        let area = Area::centered(top, width, last.area.end().y + footer - top);
        titled_panel(canvas, area, false, &title);
    };
    match open.page {
        Page::Title => {
            let mods = items.iter().filter(|it| it.act == Act::Open(Page::Mods));
            for it in mods {
                let at = it.area.middle()
                    + vec2(canvas.lettering.width(&it.label) / 2.0 + 18.0, -5.0).floor();
                mods::paint::alert(canvas, &facts.browser, at);
            }
        }
        Page::Playing => heading(canvas, 170.0, VIEW.x, &say!("Loading…")),
        Page::Settings => panel(say!("Settings"), SETTINGS_WIDTH + 24.0, 12.0),
        Page::Keys => key_list::paint_frame(canvas, open, facts),
        Page::Heroes => heading(canvas, cards::TOP - 42.0, VIEW.x, &heroes::title(open, facts)),
        Page::Typing => typing::paint_frame(canvas, open),
        Page::Drawn => {
            let page = facts.world.page(canvas.lettering, open.selected);
            page.iter()
                .filter(|it| !it.is_choice())
                .for_each(|it| it.paint(canvas, &facts.world.sheets));
        }
        Page::Paused => {
            panel(say!("Paused"), 224.0, 42.0);
            if let Some(moment) = facts.moment() {
                let mode = facts.rules().map(title_of).unwrap_or_default();
                let mode = canvas.lettering.line(&mode, 160.0).text;
                let pen = Pen::center(DIM).within(204.0);
                let run = format!("{mode}   {}", clock(moment.scene.tick));
                let seed = say!("Seed {seed}", seed = moment.seed.to_string());
                canvas.text(middle(232.0), &run.into(), pen);
                canvas.text(middle(243.0), &seed, pen);
            }
        }
        Page::Modes => modes::paint_frame(canvas, facts, open.selected),
        Page::Scores => {
            score_table::paint_frame(canvas, facts, &open.subject, items.get(open.selected))
        }
        Page::Download => mods::paint::download(canvas, &facts.browser),
        Page::Mods | Page::Browse => mods::paint::page(
            canvas,
            &facts.browser,
            controls.pointer.filter(|_| !controls.uses_pad),
        ),
        Page::Profiles => profiles::paint_frame(canvas, facts, open.selected),
        Page::Saves => saves::paint_frame(canvas, facts, open.selected),
        Page::NewProfile => profiles::paint_naming(canvas, facts, &open.typed),
        Page::Question => open.question.iter().for_each(|it| it.paint_frame(canvas)),
        Page::Offer => cards::paint_question(canvas, facts),
        Page::Ended => ending::paint(canvas, facts),
    }
}

fn hint(open: &Open, facts: &Facts, selected: Option<&Item>, uses_pad: bool) -> Phrase {
    let [key, back] = menu_keys(uses_pad);
    match (open.page, selected.map(|it| &it.act)) {
        (Page::Title | Page::Playing, _) => Phrase::default(),
        (Page::Keys, _) if open.rebinding.is_some() => {
            hints([say!("Press a key or a mouse button"), say!("Esc: cancel")], None)
        }
        (_, Some(&Act::Rebind(action)))
            if let Some(rival) = facts.preferences.keys().rival(action, uses_pad) =>
        {
            say!("This also does: {action}", action = facts.preferences.keys().title(rival))
        }
        (Page::Heroes, _) => hints([say!("← → Select"), say!("{key}: choose", key)], Some(back)),
        (Page::Drawn, None) => hints([], Some(back)),
        (_, Some(Act::Turn(Dial::Redraw, _))) => match facts.preferences.in_force().redraw {
            RedrawMode::Full => say!("Draws everything, every frame"),
            RedrawMode::Changed => say!("Draws only what changed"),
            RedrawMode::Merged => say!("Draws what changed, merged into a few rectangles"),
        },
        (Page::Paused, Some(Act::Again)) => say!("Begins another run; this one stays saved"),
        (_, Some(Act::Turn(Dial::Level(_) | Dial::Language, _))) => say!("← → Adjust"),
        (Page::Offer, _) if uses_pad => hints([say!("← → Select"), say!("{key}: take", key)], None),
        (Page::Offer, _) => {
            hints([say!("← → Select"), say!("Enter, a number or a click: take")], None)
        }
        (Page::Scores, _) => hints([say!("↑ ↓ Run"), say!("← → Mode")], Some(back)),
        _ => hints([say!("↑ ↓ Select"), say!("{key}: choose", key)], Some(back)),
    }
}

fn paint_item(canvas: &mut Canvas<'_>, open: &Open, facts: &Facts, item: &Item, is_selected: bool) {
    let Item { area, label, widget, .. } = item;
    let (color, value_color) = if is_selected { (GOLD, TEXT) } else { (TEXT, PALE) };
    let top = area.corner.y + 3.0;
    let (left, right) = (vec2(area.corner.x + 8.0, top), vec2(area.end().x - 8.0, top));
    if is_selected
        && matches!(
            widget,
            Widget::Value(_) | Widget::Clash(_) | Widget::Slider(_) | Widget::Score(_)
        )
    {
        paint_highlight(canvas, *area);
    }
    match widget {
        Widget::Button => {
            let pen = Pen::center(if is_selected { GOLD } else { PALE }).within(area.size.x - 24.0);
            let reach = (canvas.text(middle(top), label, pen) / 2.0 + 10.0).floor();
            for side in [-reach, reach].into_iter().filter(|_| is_selected) {
                paint_gem(canvas, middle(top + 4.0) + vec2(side, 0.0));
            }
        }
        Widget::Value(value) => {
            pair(canvas, left, right.x - left.x, [(label, color), (value, value_color)])
        }
        Widget::Clash(value) => {
            pair(canvas, left, right.x - left.x, [(label, color), (value, art::BLOOD)])
        }
        Widget::Heading => {
            _ = canvas.text(left, label, Pen::left(art::EMBER).within(right.x - left.x))
        }
        Widget::Choice => paint_button(canvas, *area, label, is_selected),
        Widget::Slider(percent) => {
            let track = item.track();
            canvas.text(left, label, Pen::left(color).within(track.corner.x - left.x - 8.0));
            canvas.text(right, &format!("{percent}%").into(), Pen::right(value_color));
            let pitch = track.size.x / 10.0;
            for notch in 0..10 {
                let lit = if is_selected { GOLD } else { art::EMBER };
                let area = Area { size: vec2(pitch - 2.0, track.size.y), ..track };
                let color = if notch * 10 < *percent { lit } else { art::STONE };
                canvas.fill(area.moved(vec2(f32::from(notch) * pitch, 0.0)), color);
            }
        }
        Widget::Tabs => {
            let width =
                canvas.text(middle(top), label, Pen::center(color).within(area.size.x - 40.0));
            for (arrow, side) in
                [("←", -1.0), ("→", 1.0)].into_iter().filter(|_| facts.tables().len() > 1)
            {
                let at = middle(top) + vec2(side * (width / 2.0 + 16.0), 0.0);
                canvas.text(at, &arrow.into(), Pen::center(color));
            }
        }
        Widget::Mode(description) => {
            canvas.panel(*area, is_selected);
            let mut inner = area.grown(-9.0);
            if canvas.lettering.width(description) <= inner.size.x {
                inner.corner.y += 5.0;
            }
            let pen = Pen::center(color).within(inner.size.x);
            canvas.text(middle(inner.corner.y - 1.0), label, pen);
            let body = Area::centered(inner.corner.y + 12.0, inner.size.x, 22.0);
            paragraph(canvas, body, description, if is_selected { PALE } else { DIM });
        }
        Widget::Card(id) | Widget::Locked(id) => {
            cards::paint(canvas, facts, item, *id, is_selected)
        }
        Widget::Score(place) => {
            let run = &facts.scores.get().of(&open.subject)[*place];
            score_table::paint_row(canvas, run, *area, *place, color);
        }
    }
}

/// Says what letting go of a dragged file will do.
pub fn drop_target(canvas: &mut Canvas<'_>) {
    canvas.fill(Area::VIEW, art::faded(art::INK, 0.68));
    canvas.panel(Area::centered(150.0, 320.0, 52.0), true);
    heading(canvas, 167.0, 320.0, &say!("Let go to install"));
}

/// A small diamond, like the one under the logo.
fn paint_gem(canvas: &mut Canvas<'_>, at: glam::Vec2) {
    for (half, color) in
        [(vec2(2.0, 0.0), art::EMBER), (vec2(0.0, 2.0), art::EMBER), (vec2(1.0, 1.0), GOLD)]
    {
        canvas.fill(Area { corner: at - half, size: 2.0 * half + 1.0 }, color);
    }
}

//! An offer, as a hand of cards.

use super::facts::Facts;
use super::item::{Item, Widget};
use crate::act::Act;
use crate::art::{self, VIEW};
use crate::canvas::{Area, Canvas, Pen};
use crate::widgets::{heading, paragraph};
use crate::words::title_of;
use emberkeep_api::{Id, Kind, Name};
use emberkeep_text::{Phrase, say};
use glam::{Vec2, vec2};

pub const TOP: f32 = 102.0;
const HEIGHT: f32 = 176.0;
const WIDEST: f32 = 136.0;
const GAP: f32 = 10.0;
/// The side of the square that a card's picture is fitted to.
const PICTURE: f32 = 48.0;

/// The place of one card in a hand of this many.
pub fn area(index: usize, count: usize) -> Area {
    let count = count as f32;
    let pitch = (((VIEW.x - GAP) / count / 2.0).floor() * 2.0).min(WIDEST + GAP);
    let left = (VIEW.x - count * pitch + GAP) / 2.0;
    Area::new(left + index as f32 * pitch, TOP, pitch - GAP, HEIGHT)
}

pub fn items(facts: &Facts) -> Vec<Item> {
    let options = facts.moment().map_or(&[][..], |it| &it.scene.offer.0.options);
    let item = |(index, &id): (u8, &Id)| Item {
        area: area(index.into(), options.len()),
        label: u32::from(index + 1).into(),
        widget: Widget::Card(id),
        act: Act::Choose(index),
    };
    (0..).zip(options).map(item).collect()
}

pub fn paint_question(canvas: &mut Canvas<'_>, facts: &Facts) {
    let question = facts.moment().map(|it| it.scene.offer_title.as_str());
    let question = question.filter(|it| !it.is_empty()).map(|it| Phrase::Drawn(it.into()));
    heading(canvas, TOP - 42.0, VIEW.x, &question.unwrap_or_else(|| say!("Choose one")));
}

pub fn paint(canvas: &mut Canvas<'_>, facts: &Facts, item: &Item, id: Id, is_selected: bool) {
    let area = item.area.moved(vec2(0.0, if is_selected { -4.0 } else { 0.0 }));
    canvas.panel(area, is_selected);
    let across = |top, height| {
        Area::new(area.corner.x + 9.0, area.corner.y + top, area.size.x - 18.0, height)
    };
    canvas.text(area.corner + vec2(9.0, 8.0), &item.label, Pen::left(art::DIM));
    let medal = vec2(area.middle().x, area.corner.y + 46.0);
    canvas.disc(medal, 33.0, art::faded(art::INK, 0.6));
    canvas.ring(medal, 33.0, if is_selected { art::EMBER } else { art::SHADE });

    let Some(def) = facts.content.definition(id) else { return };
    let (name, is_locked) = (title_of(def), matches!(item.widget, Widget::Locked(_)));
    let about = match facts.content.texts(def, "unlock_hint").first() {
        _ if !is_locked => Phrase::named(&def.description),
        Some(hint) => Phrase::named(hint),
        None => say!("Locked"),
    };
    if let Some(loaded) = def.sprite.and_then(|it| facts.world.sheets.get(it)) {
        // A hero's frames have room to spare for its weapon.
        let room = if def.kind == Kind::Hero { 1.5 * PICTURE } else { PICTURE };
        let scale = room / loaded.size().max_element();
        let scale = if scale < 1.0 { scale } else { scale.floor() };
        let anchor = medal + (Vec2::from(loaded.sheet.anchor) - loaded.size() / 2.0) * scale;
        let tint = if is_locked { art::SLATE } else { art::PLAIN };
        canvas.push(loaded.quad(anchor, scale, Name::default(), 0, tint));
    } else {
        let initial: String = canvas.lettering.say(&name).chars().take(1).collect();
        canvas.text(medal - Vec2::Y * 17.0, &initial.into(), Pen::center(art::PALE).scaled(4.0));
    }
    let is_one_line = canvas.lettering.width(&name) <= across(0.0, 0.0).size.x;
    let color = if is_selected { art::GOLD } else { art::TEXT };
    paragraph(canvas, across(if is_one_line { 88.0 } else { 82.0 }, 22.0), &name, color);
    canvas.fill(Area::new(medal.x - 20.0, area.corner.y + 104.0, 40.0, 1.0), art::STONE);
    paragraph(canvas, across(111.0, 55.0), &about, if is_selected { art::TEXT } else { art::PALE });
}

//! Typing the text of a mod's setting.

use super::item::{Item, back, button, column};
use super::pages::Open;
use crate::act::Act;
use crate::art;
use crate::canvas::{Area, Canvas, Pen};
use crate::mod_cards::{ModRequest, SettingValue};
use crate::widgets::{heading, paint_button};
use emberkeep_text::{Phrase, say};
use glam::vec2;

const FIELD: Area = Area::centered(162.0, 440.0, 18.0);

pub fn items(Open { subject, typed, .. }: &Open) -> Vec<Item> {
    let set = ModRequest::Set(subject.clone(), SettingValue::Text(typed.clone()));
    column(192.0, 200.0, [button(say!("Keep it"), Act::Send(vec![set])), back()])
}

pub fn paint_frame(canvas: &mut Canvas<'_>, open: &Open) {
    canvas.panel(Area::centered(120.0, FIELD.size.x + 24.0, 116.0), true);
    heading(canvas, 133.0, FIELD.size.x, &say!("Type a text"));
    paint_button(canvas, FIELD, &Phrase::default(), true);
    let (at, pen) =
        (FIELD.corner + vec2(8.0, 4.0), Pen::left(art::TEXT).within(FIELD.size.x - 16.0));
    let width = canvas.text(at, &open.typed.as_str().into(), pen);
    canvas.fill(Area::new(at.x + width + 1.0, at.y, 1.0, 10.0), art::GOLD);
}

//! The parts that several pages are drawn with.

use crate::art::{self, GOLD, PALE, Rgba, VIEW};
use crate::canvas::{Area, Canvas, Pen};
use crate::lettering::LINE;
use emberkeep_text::Phrase;
use glam::{Vec2, vec2};

pub fn middle(top: f32) -> Vec2 {
    vec2(VIEW.x / 2.0, top)
}

/// The title of a panel of this width.
pub fn heading(canvas: &mut Canvas<'_>, top: f32, width: f32, text: &Phrase) {
    canvas.text(middle(top), text, Pen::center(GOLD).scaled(2.0).within(width - 24.0));
}

/// A panel with a heading at its top.
pub fn titled_panel(canvas: &mut Canvas<'_>, area: Area, is_lit: bool, title: &Phrase) {
    canvas.panel(area, is_lit);
    heading(canvas, area.corner.y + 13.0, area.size.x, title);
}

/// The place of a panel of this size, a little above the middle of the view.
pub fn dialog(width: f32, height: f32) -> Area {
    Area::centered(((VIEW.y - height) / 2.0 - 6.0).floor(), width, height)
}

/// Lines of centred text.
pub fn paragraph(canvas: &mut Canvas<'_>, area: Area, text: &Phrase, color: Rgba) {
    let pitch = LINE + 1.0;
    let lines = canvas.lettering.wrap(text, area.size.x, (area.size.y / pitch) as usize);
    canvas.lines(vec2(area.middle().x, area.corner.y), &lines, pitch, Pen::center(color));
}

/// A label and, on its right, a value. Each can have what the other leaves, and at least a third.
pub fn pair(canvas: &mut Canvas<'_>, at: Vec2, room: f32, texts: [(&Phrase, Rgba); 2]) {
    let ([(label, color), (value, value_color)], room_for_both) = (texts, room - 8.0);
    let spare = (room_for_both - canvas.lettering.width(label)).max(room_for_both / 3.0);
    let used = canvas.text(at + Vec2::X * room, value, Pen::right(value_color).within(spare));
    canvas.text(at, label, Pen::left(color).within(room_for_both - used));
}

pub fn paint_highlight(canvas: &mut Canvas<'_>, area: Area) {
    canvas.fill(area, art::SHADE);
    canvas.fill(Area { size: area.size.with_x(2.0), ..area }, art::EMBER);
}

/// A box with its corners cut.
pub fn rounded(canvas: &mut Canvas<'_>, area: Area, color: Rgba) {
    for inset in [Vec2::X, Vec2::Y] {
        canvas.fill(Area { corner: area.corner + inset, size: area.size - 2.0 * inset }, color);
    }
}

pub fn paint_button(canvas: &mut Canvas<'_>, area: Area, label: &Phrase, is_lit: bool) {
    rounded(canvas, area, if is_lit { art::EMBER } else { art::STONE });
    canvas.fill(area.grown(-1.0), if is_lit { art::SHADE } else { art::NIGHT });
    let pen = Pen::center(if is_lit { GOLD } else { PALE }).within(area.size.x - 12.0);
    canvas.text(area.middle() - vec2(0.0, 5.0), label, pen);
}

//! Lays out the groups that mods draw: here, since only here is a text's size known.

use super::figures::draw_one;
use crate::art::VIEW;
use crate::canvas::{Area, Canvas, Pen};
use crate::lettering::{LINE, Lettering};
use crate::sheets::Sheets;
use crate::widgets::titled_panel;
use emberkeep_api::{Align, Anchor, Figure, FigureKind, Plane};
use emberkeep_sim::frame::Shown;
use emberkeep_text::{Line, Phrase};
use glam::{Vec2, vec2};

/// A group within more than this many is empty.
const DEEPEST: usize = 16;
const MOST_LINES: usize = 36;
const MARGIN: f32 = 4.0;
/// The height of a page's title, and the room that a page has.
const TITLE: f32 = 28.0;
const PAGE: Area = Area::new(20.0, 4.0, VIEW.x - 40.0, VIEW.y - 36.0);

/// A figure, with all that it holds.
pub struct Block<'a> {
    shown: &'a Shown,
    parts: Vec<Self>,
    lines: Vec<Line>,
    size: Vec2,
}

/// A figure, in its place.
pub struct Placed<'a> {
    pub shown: &'a Shown,
    pub area: Area,
    lines: Vec<Line>,
    /// Whether it is in an area, and so has a position of its own from the corner.
    is_free: bool,
}

/// Each group that is in no other.
pub fn groups(figures: &[Shown]) -> impl Iterator<Item = Block<'_>> {
    let mut rest = figures.iter();
    std::iter::from_fn(move || {
        Some(Block::read(rest.find(|it| it.figure.0.kind.is_group())?, &mut rest, 0))
    })
}

/// Draws all the groups but the pages. Those with one anchor stand one after another.
pub fn draw(canvas: &mut Canvas<'_>, figures: &[Shown], sheets: &Sheets) {
    let (mut taken, mut placed) = ([0.0; 10], Vec::new());
    for mut group in groups(figures).filter(|it| !it.is_page()) {
        group.measure(VIEW.x - 2.0 * MARGIN, canvas.lettering, sheets);
        let (anchor, mut corner) = (group.shown.figure.0.anchor, Vec2::ZERO);
        if anchor != Anchor::Free {
            let index = anchor as usize - 1;
            let side = vec2((index % 3) as f32, (index / 3) as f32) / 2.0;
            corner = (MARGIN + (VIEW - 2.0 * MARGIN - group.size) * side).floor();
            corner.y += if side.y == 1.0 { -taken[index] } else { taken[index] };
            taken[index] += group.size.y + group.shown.figure.0.position.y.abs() + 2.0;
        }
        let size = group.size;
        group.place(Area { corner, size }, &mut placed);
    }
    placed.iter().for_each(|it| it.paint(canvas, sheets));
}

impl<'a> Block<'a> {
    fn read(shown: &'a Shown, rest: &mut impl Iterator<Item = &'a Shown>, depth: usize) -> Self {
        let (mut parts, mut skipped) = (Vec::new(), 0);
        while let Some(part) = shown.figure.0.kind.is_group().then(|| rest.next()).flatten() {
            match part.figure.0.kind {
                FigureKind::End if skipped == 0 => break,
                FigureKind::End => skipped -= 1,
                kind if depth == DEEPEST => skipped += usize::from(kind.is_group()),
                _ => parts.push(Self::read(part, rest, depth + 1)),
            }
        }
        Self { shown, parts, lines: Vec::new(), size: Vec2::ZERO }
    }

    pub fn is_page(&self) -> bool {
        self.shown.figure.0.kind == FigureKind::Page
    }

    /// Lays it out as a page. One that is too tall is moved to show its choice of this number.
    pub fn into_page(
        mut self,
        selected: usize,
        lettering: &Lettering,
        sheets: &Sheets,
    ) -> Vec<Placed<'a>> {
        self.measure(PAGE.size.x, lettering, sheets);
        let (size, mut placed) = (self.size, Vec::new());
        self.place(
            Area { corner: (PAGE.middle() - size / 2.0).floor().max(PAGE.corner), size },
            &mut placed,
        );
        let choice = placed.iter().filter(|it| it.is_choice()).nth(selected);
        let hidden = choice.map_or(0.0, |it| (it.area.end().y + 12.0 - PAGE.end().y).max(0.0));
        placed.iter_mut().for_each(|it| it.area.corner.y -= hidden);
        placed
    }

    /// The room before and after its parts.
    fn padding(&self) -> [Vec2; 2] {
        match self.shown.figure.0.kind {
            FigureKind::Panel => [Vec2::splat(8.0); 2],
            FigureKind::Page => [vec2(12.0, 12.0 + TITLE), Vec2::splat(12.0)],
            _ => [Vec2::ZERO; 2],
        }
    }

    fn measure(&mut self, room: f32, lettering: &Lettering, sheets: &Sheets) {
        let (Figure { kind, extent, size, asset, .. }, [before, after]) =
            (self.shown.figure.0, self.padding());
        let (room, text) =
            (if extent.x > 0.0 { extent.x } else { room }, Phrase::Drawn(self.shown.text.clone()));
        let mut inner = Vec2::ZERO;
        for part in &mut self.parts {
            let used = if kind == FigureKind::Row { inner.x } else { 0.0 };
            part.measure((room - before.x - after.x - used).max(16.0), lettering, sheets);
            inner = match kind {
                FigureKind::Row => vec2(inner.x + part.size.x + size, inner.y.max(part.size.y)),
                _ => vec2(inner.x.max(part.size.x), inner.y + part.size.y + size),
            };
        }
        let natural = match kind {
            FigureKind::Text => {
                let scale = size.round().max(1.0);
                self.lines = lettering.wrap(&text, room / scale, MOST_LINES);
                let width = self.lines.iter().map(|it| it.width).fold(0.0, f32::max);
                vec2(width, self.lines.len() as f32 * LINE) * scale
            }
            FigureKind::Sprite => sheets.get(asset).map_or(Vec2::ZERO, |it| it.size() * size),
            FigureKind::Ring | FigureKind::Disc => Vec2::splat(2.0 * size),
            FigureKind::Choice => vec2((lettering.width(&text) + 24.0).min(room), 16.0),
            FigureKind::Row => inner - Vec2::X * size,
            FigureKind::Column | FigureKind::Panel => inner - Vec2::Y * size + before + after,
            FigureKind::Page => {
                let least = vec2((2.0 * lettering.width(&text) + 24.0).max(200.0).min(room), 0.0);
                (inner - Vec2::Y * size + before + after).max(least)
            }
            _ => extent,
        };
        self.size =
            natural.with_x(if extent.x > 0.0 { extent.x } else { natural.x }).max(Vec2::ZERO);
    }

    fn place(self, area: Area, placed: &mut Vec<Placed<'a>>) {
        let (Figure { kind, position, size: gap, .. }, [before, after]) =
            (self.shown.figure.0, self.padding());
        let area = area.moved(position);
        placed.push(Placed { shown: self.shown, area, lines: self.lines, is_free: false });
        let (mut corner, room) = (area.corner + before, area.size - before - after);
        let mut spare = room.x - self.parts.iter().map(|it| it.size.x + gap).sum::<f32>() + gap;
        for part in self.parts {
            let (figure, size) = (part.shown.figure.0, part.size);
            match kind {
                FigureKind::Area if figure.kind.is_group() => {
                    part.place(Area { corner, size }, placed)
                }
                FigureKind::Area => placed.push(Placed {
                    shown: part.shown,
                    area,
                    lines: Vec::new(),
                    is_free: true,
                }),
                FigureKind::Row => {
                    if figure.align == Align::Right {
                        corner.x += std::mem::take(&mut spare).max(0.0);
                    }
                    let down = Vec2::Y * ((room.y - size.y) / 2.0).floor();
                    part.place(Area { corner: corner + down, size }, placed);
                    corner.x += size.x + gap;
                }
                _ => {
                    let width = if figure.extent.x > 0.0 { size.x } else { room.x };
                    part.place(Area { corner, size: size.with_x(width) }, placed);
                    corner.y += size.y + gap;
                }
            }
        }
    }
}

impl Placed<'_> {
    pub fn is_choice(&self) -> bool {
        self.shown.figure.0.kind == FigureKind::Choice
    }

    pub fn paint(&self, canvas: &mut Canvas<'_>, sheets: &Sheets) {
        let (mut figure, text, area) = (self.shown.figure.0, &self.shown.text, self.area);
        figure.position = match figure.kind {
            _ if self.is_free => area.corner + figure.position,
            FigureKind::Panel => return canvas.panel(area, false),
            FigureKind::Page => {
                return titled_panel(canvas, area, true, &Phrase::Drawn(text.clone()));
            }
            FigureKind::Text => {
                let (pen, scale) =
                    (Pen::new(figure.color.0, figure.align), figure.size.round().max(1.0));
                let at = area.corner + Vec2::X * area.size.x * figure.align as u8 as f32 / 2.0;
                return canvas.lines(at, &self.lines, LINE * scale, pen.scaled(scale));
            }
            FigureKind::Sprite => {
                let anchor = sheets.get(figure.asset).map(|it| Vec2::from(it.sheet.anchor));
                area.corner + anchor.unwrap_or_default() * figure.size
            }
            FigureKind::Ring | FigureKind::Disc => area.corner + figure.size,
            _ => area.corner,
        };
        draw_one(canvas, &figure.on(Plane::Hud), text, sheets);
    }
}

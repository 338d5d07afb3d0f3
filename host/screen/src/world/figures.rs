//! What mods draw for one tick.

use crate::art::{TILE, TROUGH};
use crate::canvas::{Area, Canvas, Pen};
use crate::sheets::Sheets;
use emberkeep_api::{Figure, FigureKind, Plane, Vec2};
use emberkeep_draw::Quad;
use emberkeep_sim::frame::Shown;

/// A figure of the world is taken for the last tick's if it lies within this many tiles of it.
const SAME_PLACE: f32 = 0.75;

/// Pixels to one of a plane's lengths.
pub fn unit(plane: Plane) -> f32 {
    if plane == Plane::Hud { 1.0 } else { TILE }
}

/// Draws the figures of one plane, `progress` of the way from where the `earlier` ones were.
pub fn draw(
    canvas: &mut Canvas<'_>,
    plane: Plane,
    figures: &[Shown],
    earlier: &[Figure],
    progress: f32,
    sheets: &Sheets,
) {
    let mut depth = 0_usize;
    for (index, Shown { figure, text }) in figures.iter().enumerate() {
        let mut figure = figure.0;
        depth = (depth + usize::from(figure.kind.is_group()))
            .saturating_sub((figure.kind == FigureKind::End).into());
        if figure.plane != plane || depth > 0 {
            continue;
        }
        // Figures have no identity, but mods draw them in much the same order at every tick.
        let is_same = |it: &&Figure| {
            (it.kind, it.plane, it.asset) == (figure.kind, plane, figure.asset)
                && it.position.distance(figure.position) < SAME_PLACE
        };
        if let Some(before) = earlier.get(index).filter(is_same) {
            figure.position = before.position.lerp(figure.position, progress);
        }
        draw_one(canvas, &figure, text, sheets);
    }
}

pub fn draw_one(canvas: &mut Canvas<'_>, figure: &Figure, text: &str, sheets: &Sheets) {
    let (unit, color) = (unit(figure.plane), figure.color.0);
    let (at, extent, size) = (figure.position * unit, figure.extent * unit, figure.size * unit);
    match figure.kind {
        FigureKind::Rectangle => {
            canvas.fill(Area { corner: at.min(at + extent), size: extent.abs() }, color);
        }
        FigureKind::Bar => {
            canvas.fill(Area { corner: at, size: extent }, TROUGH);
            canvas.fill(
                Area { corner: at, size: extent.with_x(extent.x * figure.size.clamp(0.0, 1.0)) },
                color,
            );
        }
        FigureKind::Line => canvas.line(at, at + extent, size, color),
        FigureKind::Ring => canvas.ring(at, size, color),
        FigureKind::Disc => canvas.disc(at, size, color),
        FigureKind::Text => {
            canvas.drawn(at, text, Pen::new(color, figure.align).scaled(figure.size))
        }
        FigureKind::Sprite => {
            if let Some(loaded) = sheets.get(figure.asset) {
                let quad = loaded.quad(at, figure.size, figure.clip, figure.time.ticks(), color);
                canvas.push(turned(quad, at.round(), figure.angle));
            }
        }
        _ => {}
    }
}

fn turned(quad: Quad, pivot: Vec2, angle: f32) -> Quad {
    if angle == 0.0 || !angle.is_finite() {
        return quad;
    }
    let center = pivot + Vec2::from_angle(angle).rotate(Vec2::from(quad.center) - pivot);
    Quad { center: center.into(), angle, ..quad }
}

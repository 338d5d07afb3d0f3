//! Sights and sounds.

use crate::run::caller::{Caller, EVENT};
use emberkeep_api::{Align, Color, Figure, FigureKind, Id, Name, Plane, Vec2};
use emberkeep_script::Memory;

pub const FIGURE: usize = 40;
/// The screen's width in tiles. Nothing need be drawn larger.
const SCREEN: f32 = 40.0;
const PIXELS_PER_TILE: f32 = 16.0;
const MAX_PARTICLES: u32 = 200;
const MAX_SHAKE: f32 = 16.0;

functions! {
    "draw_line(from: place, to: place, width: number, color: color)", FIGURE,
        |it, memory, from: Vec2, to: Vec2, width: f32, color: Color| {
            charge_for_area(from.distance(to), width, memory);
            it.row.cx().draw(Figure::line(from, to, size(width)).color(color))
        };
    "draw_ring(center: place, radius: number, color: color)", FIGURE,
        |it, memory, center: Vec2, radius: f32, color: Color| {
            charge_for_area(2.0 * radius, 2.0 * radius, memory);
            it.row.cx().draw(Figure::ring(center, size(radius)).color(color))
        };
    "draw_disc(center: place, radius: number, color: color)", FIGURE,
        |it, memory, center: Vec2, radius: f32, color: Color| {
            charge_for_area(2.0 * radius, 2.0 * radius, memory);
            it.row.cx().draw(Figure::disc(center, size(radius)).color(color).on(Plane::Ground))
        };
    "draw_sprite(sprite: sprite id, place: place)", 5 * FIGURE, |it, _, sprite: Id, place: Vec2| {
        it.row.cx().draw(Figure::sprite(sprite, place))
    };
    "draw_text(place: place, color: color, text: text)", FIGURE, |it, memory, place: Vec2, color: Color| {
        write(it, Figure::text(place).color(color).aligned(Align::Center), memory)
    };
    "hud_box(corner: vector, size: vector, color: color)", FIGURE,
        |it, memory, corner: Vec2, size: Vec2, color: Color| {
            charge_for_area(size.x / PIXELS_PER_TILE, size.y / PIXELS_PER_TILE, memory);
            it.row.cx().draw(Figure::rectangle(corner, size).color(color).on(Plane::Hud))
        };
    "hud_sprite(sprite: sprite id, place: vector)", 5 * FIGURE, |it, _, sprite: Id, place: Vec2| {
        it.row.cx().draw(Figure::sprite(sprite, place).on(Plane::Hud))
    };
    "hud_text(corner: vector, color: color, text: text)", FIGURE, |it, memory, corner: Vec2, color: Color| {
        write(it, Figure::text(corner).color(color).on(Plane::Hud), memory)
    };

    "popup(place: place, color: color, text: text)", 10 * FIGURE, |it, memory, place: Vec2, color: Color| {
        write(it, Figure::popup(place).color(color), memory)
    };
    "burst(place: place, count: number, speed: number, color: color)", FIGURE,
        |it, memory, place: Vec2, count: u32, speed: f32, color: Color| {
            let count = count.min(MAX_PARTICLES);
            memory.charge(FIGURE * count as usize);
            it.row.cx().draw(Figure::burst(place, count as u16, size(speed)).color(color))
        };
    "flourish(sprite: sprite id, place: place)", 25 * FIGURE, |it, _, sprite: Id, place: Vec2| {
        it.row.cx().draw(Figure::flourish(sprite, place))
    };
    "play_sound(sound: sound id)", 25 * FIGURE, |it, _, sound: Id| it.row.cx().play_sound(sound);
    "play_music(pool: name)", FIGURE, |it, _, pool: Name| it.row.cx().play_music(pool);
    "shake(pixels: number)", FIGURE, |it, _, pixels: f32| it.row.cx().shake(pixels.clamp(0.0, MAX_SHAKE));
    "report(label: name, text: text)", 250 * FIGURE, |it, memory, label: Name| {
        it.with_text(label, |_, _| ());
        let line = &mut it.scratch.text;
        line.extend(["\t", memory.text()]);
        let mut figure = Figure::default();
        figure.kind = FigureKind::Report;
        it.row.cx().write(figure, line)
    };

    "telegraph_line(heading: vector)", 400 + EVENT, |it, _, heading: Vec2| {
        let (cx, me) = it.row.both();
        cx.telegraph_line(me, heading)
    };
    "telegraph_between(from: place, to: place, radius: number)", FIGURE + EVENT,
        |it, memory, from: Vec2, to: Vec2, radius: f32| {
            charge_for_area(from.distance(to), 2.0 * radius, memory);
            it.row.cx().telegraph_between(from, to, size(radius))
        };
    "telegraph_circle(center: place, radius: number)", FIGURE + EVENT, |it, memory, center: Vec2, radius: f32| {
        charge_for_area(4.0 * radius, 2.0 * radius, memory);
        it.row.cx().telegraph_circle(center, size(radius))
    };
}

fn size(tiles: f32) -> f32 {
    tiles.clamp(0.0, SCREEN)
}

/// So that a tick's steps cannot cover the screen more than a few hundred times.
fn charge_for_area(width: f32, height: f32, memory: &mut Memory) {
    memory.charge((8.0 * size(width.abs()) * size(height.abs())) as usize);
}

pub fn write(caller: &mut Caller<'_>, figure: Figure, memory: &mut Memory) {
    memory.charge(FIGURE / 2 * memory.text().len());
    caller.row.cx().write(figure, memory.text());
}

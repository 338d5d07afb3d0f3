//! Sights and sounds.

use super::{Cx, IntoId, packed};
use crate::glue::call;
use crate::{Actor, Area, Color, Figure, FigureKind, Filter, Plane, Positioned, Telegraph, Vec2};

const WARNING: Color = Color::hex(0xff3b5c);

/// How far a telegraphed line reaches if no wall is in the way, in tiles.
const LONGEST_LINE: f32 = 40.0;

/// # Sights and sounds
impl Cx {
    /// Shows a figure.
    pub fn draw(&mut self, figure: Figure) {
        self.write(figure, "");
    }

    /// Shows a [`Figure::text`] or [`Figure::popup`].
    pub fn write(&mut self, figure: Figure, text: &str) {
        packed(&figure, |figure| call!(self.host, present(figure, text.into())));
    }

    /// Plays a WAV, Ogg, MP3 or FLAC file, such as `"sounds/roar.wav"`.
    #[track_caller]
    pub fn play_sound(&mut self, sound: impl IntoId) {
        if let Some(asset) = sound.into_id(self) {
            self.draw(Figure { asset, ..Figure::new(FigureKind::Sound, Vec2::ZERO, 1.0) });
        }
    }

    /// For this tick, asks for the music of a pool. The last that is asked for plays.
    pub fn play_music(&mut self, pool: impl Into<crate::Name>) {
        self.draw(Figure { clip: pool.into(), ..Figure::new(FigureKind::Music, Vec2::ZERO, 1.0) });
    }

    /// Shakes the screen by up to this many pixels.
    pub fn shake(&mut self, pixels: f32) {
        self.draw(Figure::new(FigureKind::Shake, Vec2::ZERO, pixels));
    }

    /// Adds a line to the screen that ends the run. Call it on [`RunEnded`](crate::RunEnded).
    pub fn report(&mut self, label: &str, value: impl std::fmt::Display) {
        self.write(Figure::new(FigureKind::Report, Vec2::ZERO, 0.0), &format!("{label}\t{value}"));
    }

    /// For this tick, marks the ground that `me` would cover going straight until a wall.
    pub fn telegraph_line(&mut self, me: &Actor, heading: Vec2) {
        let body = me.body();
        let travel = heading.normalize_or_zero() * LONGEST_LINE;
        let hit = self.cast(Filter::NOTHING, Area::circle(me, body.radius), travel, body.mobility);
        let end = body.position + travel * hit.map_or(1.0, |hit| hit.fraction);
        self.telegraph_between(me, end, body.radius);
    }

    /// For this tick, marks the ground within `radius` of the line between two places.
    pub fn telegraph_between(&mut self, from: impl Positioned, to: impl Positioned, radius: f32) {
        let (from, to) = (from.position(), to.position());
        let line = Figure::line(from, to, 2.0 * radius);
        self.draw(line.color(self.warning_color()).on(Plane::Ground));
        self.emit(Telegraph { by: self.me(), from, to, radius });
    }

    /// For this tick, marks a circle of ground as dangerous.
    pub fn telegraph_circle(&mut self, center: impl Positioned, radius: f32) {
        self.draw(Figure::disc(&center, radius).color(self.warning_color()).on(Plane::Ground));
        self.draw(Figure::ring(&center, radius).color(WARNING).on(Plane::Ground));
        let center = center.position();
        self.emit(Telegraph { by: self.me(), from: center, to: center, radius });
    }

    fn warning_color(&self) -> Color {
        WARNING.faded(if self.tick() % 12 < 6 { 0.3 } else { 0.2 })
    }
}

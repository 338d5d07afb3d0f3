//! Things for the player to see and hear. None of them can affect the game.

use crate::{Color, Id, Name, Positioned, Seconds, State, Vec2};

/// Something to [`draw`](crate::Cx::draw) for one tick.
///
/// In the world, lengths are tiles. On the HUD they are pixels of a [`Figure::HUD_SIZE`] screen.
///
/// ```
/// # use emberkeep_api::prelude::*;
/// fn bar(cx: &mut Cx, fraction: f32) {
///     let size = vec2(100.0 * fraction, 6.0);
///     cx.draw(Figure::rectangle(vec2(8.0, 8.0), size).color(Color::hex(0xd04040)).on(Plane::Hud));
///     cx.write(Figure::text(vec2(8.0, 16.0)).on(Plane::Hud), "Rage");
/// }
/// ```
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// What it is.
    pub kind: FigureKind,
    /// Where it is drawn.
    pub plane: Plane,
    /// Its corner, start, centre or anchor.
    pub position: Vec2,
    /// From there to a rectangle's far corner, or a line's end.
    pub extent: Vec2,
    /// A line's width, a circle's radius, a burst's speed, the scale of a sprite or text, how full a
    /// bar is, or the gap within a group.
    pub size: f32,
    /// Its colour, or a sprite's tint.
    pub color: Color,
    /// How text is aligned.
    pub align: Align,
    /// Its sprite or sound.
    pub asset: Id,
    /// A sprite's clip.
    pub clip: Name,
    /// How far into that clip it is.
    pub time: Seconds,
    /// A burst's particles.
    pub count: u16,
    /// How a sprite is turned.
    pub angle: f32,
    /// Where a group is.
    pub anchor: Anchor,
}

/// What a [`Figure`] is.
#[derive(State, Debug, Default)]
#[non_exhaustive]
pub enum FigureKind {
    /// See [`Figure::rectangle`].
    #[default]
    Rectangle,
    /// See [`Figure::line`].
    Line,
    /// See [`Figure::ring`].
    Ring,
    /// See [`Figure::disc`].
    Disc,
    /// See [`Figure::sprite`].
    Sprite,
    /// See [`Figure::text`].
    Text,
    /// See [`Cx::play_sound`](crate::Cx::play_sound).
    Sound,
    /// See [`Figure::burst`].
    Burst,
    /// See [`Figure::popup`].
    Popup,
    /// See [`Figure::flourish`].
    Flourish,
    /// See [`Cx::shake`](crate::Cx::shake).
    Shake,
    /// See [`Cx::report`](crate::Cx::report).
    Report,
    /// See [`Cx::play_music`](crate::Cx::play_music).
    Music,
    /// See [`Figure::column`].
    Column,
    /// See [`Figure::row`].
    Row,
    /// See [`Figure::panel`].
    Panel,
    /// See [`Figure::area`].
    Area,
    /// See [`Cx::page`](crate::Cx::page).
    Page,
    /// Closes the last group.
    End,
    /// See [`Figure::bar`].
    Bar,
    /// See [`Cx::choice`](crate::Cx::choice).
    Choice,
}

impl FigureKind {
    /// Whether it outlasts its tick by itself.
    pub const fn is_cue(self) -> bool {
        use FigureKind::*;
        matches!(self, Sound | Burst | Popup | Flourish | Shake | Report)
    }

    /// Whether it holds the figures that follow, up to an `End`.
    pub const fn is_group(self) -> bool {
        matches!(self, Self::Column | Self::Row | Self::Panel | Self::Area | Self::Page)
    }
}

/// The part of the screen that a group keeps to.
#[derive(State, Debug, Default)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Anchor {
    /// None: its corner is at its position.
    #[default]
    Free,
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

/// Where a [`Figure`] is drawn.
#[derive(State, Debug, Default)]
#[non_exhaustive]
pub enum Plane {
    /// In the world, over the creatures.
    #[default]
    Air,
    /// In the world, under the creatures.
    Ground,
    /// On the screen.
    Hud,
}

/// Which part of a text lies at its position.
#[derive(State, Debug, Default)]
#[non_exhaustive]
pub enum Align {
    /// Its top-left corner.
    #[default]
    Left,
    /// The middle of its top.
    Center,
    /// Its top-right corner.
    Right,
}

impl Figure {
    /// The width and height of the screen, in pixels of art. A tile is 16.
    pub const HUD_SIZE: Vec2 = Vec2::new(640.0, 360.0);

    pub(crate) fn new(kind: FigureKind, position: impl Positioned, size: f32) -> Self {
        Self { kind, position: position.position(), size, ..Self::default() }
    }

    /// A filled box.
    pub fn rectangle(top_left: Vec2, size: Vec2) -> Self {
        Self { extent: size, ..Self::new(FigureKind::Rectangle, top_left, 0.0) }
    }

    /// A straight band.
    pub fn line(from: impl Positioned, to: impl Positioned, width: f32) -> Self {
        let line = Self::new(FigureKind::Line, from, width);
        Self { extent: to.position() - line.position, ..line }
    }

    /// The outline of a circle.
    pub fn ring(center: impl Positioned, radius: f32) -> Self {
        Self::new(FigureKind::Ring, center, radius)
    }

    /// A filled circle.
    pub fn disc(center: impl Positioned, radius: f32) -> Self {
        Self::new(FigureKind::Disc, center, radius)
    }

    /// A sprite, with its anchor at `position`.
    pub fn sprite(sprite: Id, position: impl Positioned) -> Self {
        Self { asset: sprite, ..Self::new(FigureKind::Sprite, position, 1.0) }
    }

    /// Text, for [`Cx::write`](crate::Cx::write). A line is 10 pixels high.
    pub fn text(position: impl Positioned) -> Self {
        Self::new(FigureKind::Text, position, 1.0)
    }

    /// Text that rises and fades, such as a damage number, for [`Cx::write`](crate::Cx::write).
    pub fn popup(position: impl Positioned) -> Self {
        Self::new(FigureKind::Popup, position, 1.0)
    }

    /// A spray of particles, flying at up to `speed` tiles a second.
    pub fn burst(position: impl Positioned, count: u16, speed: f32) -> Self {
        Self { count, ..Self::new(FigureKind::Burst, position, speed) }
    }

    /// A sprite that plays through once, such as an explosion.
    pub fn flourish(sprite: Id, position: impl Positioned) -> Self {
        Self { asset: sprite, ..Self::new(FigureKind::Flourish, position, 1.0) }
    }

    fn block(kind: FigureKind, size: f32) -> Self {
        Self::new(kind, Vec2::ZERO, size).on(Plane::Hud)
    }

    /// A [group](crate::Cx::group) whose figures stand one under another.
    pub fn column() -> Self {
        Self::block(FigureKind::Column, 2.0)
    }

    /// A group whose figures stand side by side. A text that is aligned right keeps to its end.
    pub fn row() -> Self {
        Self::block(FigureKind::Row, 4.0)
    }

    /// A column in one of the game's own frames.
    pub fn panel() -> Self {
        Self::block(FigureKind::Panel, 2.0)
    }

    /// A group of this size, whose figures keep their own positions, counted from its corner.
    pub fn area(size: Vec2) -> Self {
        Self { extent: size, ..Self::block(FigureKind::Area, 0.0) }
    }

    /// A gauge of this size, as full as `fraction`.
    pub fn bar(size: Vec2, fraction: f32) -> Self {
        Self { extent: size, ..Self::block(FigureKind::Bar, fraction) }
    }

    /// A group at a side or corner of the screen, after any other that is there.
    pub fn anchored(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    /// At this position, or this far from where its anchor or its group would put it.
    pub fn at(self, position: Vec2) -> Self {
        Self { position, ..self }
    }

    /// A group or a text of this width in pixels, within which text wraps.
    pub fn wide(self, width: f32) -> Self {
        Self { extent: self.extent.with_x(width), ..self }
    }

    /// A group with this many pixels between its figures.
    pub fn spaced(self, gap: f32) -> Self {
        Self { size: gap, ..self }
    }

    /// In this colour, or for a sprite with this tint.
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// On this plane.
    pub fn on(self, plane: Plane) -> Self {
        Self { plane, ..self }
    }

    /// A sprite or text, this many times as large.
    pub fn scaled(self, size: f32) -> Self {
        Self { size, ..self }
    }

    /// A [`sprite`](Self::sprite), turned about its anchor by this many radians.
    pub fn turned(self, angle: f32) -> Self {
        Self { angle, ..self }
    }

    /// Text with this alignment.
    pub fn aligned(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// A sprite showing this clip, this far in.
    pub fn playing(self, clip: impl Into<Name>, time: Seconds) -> Self {
        Self { clip: clip.into(), time, ..self }
    }
}

//! What spatial queries take and give.

use crate::{Actor, Entity, Id, Layers, List, Mobility, Name, Positioned, State, Team, Vec2};

/// Which bodies a query finds.
///
/// ```
/// # use emberkeep_api::prelude::*;
/// fn incoming(cx: &Cx, me: &Actor) -> Vec<Target> {
///     cx.overlapping(Filter::foes_of(me).on(Layers::SHOTS), Area::circle(me, 3.0))
/// }
/// ```
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Filter {
    #[doc(hidden)]
    pub layers: Layers,
    /// A bit for each team.
    #[doc(hidden)]
    pub teams: u8,
    #[doc(hidden)]
    pub tag: Option<Name>,
    #[doc(hidden)]
    pub except: Entity,
    #[doc(hidden)]
    pub visible: bool,
}

impl Filter {
    /// No body, for a cast against walls alone.
    pub const NOTHING: Self = Self::all(Layers::NONE);

    /// Bodies of any team on these layers.
    pub const fn all(layers: Layers) -> Self {
        Self { layers, teams: 0b1111, tag: None, except: Entity::NONE, visible: false }
    }

    /// The creatures of one team.
    pub const fn team(team: Team) -> Self {
        Self { teams: 1 << team as u8, ..Self::all(Layers::CREATURES) }
    }

    /// The creatures that are foes of a team.
    #[inline]
    pub const fn hostile_to(team: Team) -> Self {
        let teams = if matches!(team, Team::Neutral) { 0 } else { 0b1110 & !(1 << team as u8) };
        Self { teams, ..Self::all(Layers::CREATURES) }
    }

    /// The creatures that are foes of `me`.
    #[inline]
    pub fn foes_of(me: &Actor) -> Self {
        Self::hostile_to(me.team())
    }

    /// The other creatures on the team of `me`.
    pub fn allies_of(me: &Actor) -> Self {
        Self::team(me.team()).except(me.entity())
    }

    /// The same teams, on these layers.
    pub const fn on(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Only those whose definition has this tag.
    pub fn tagged(self, tag: impl Into<Name>) -> Self {
        Self { tag: Some(tag.into()), ..self }
    }

    /// All but this one and its parts.
    pub const fn except(self, except: Entity) -> Self {
        Self { except, ..self }
    }

    /// Only those in line of sight from where the query starts.
    #[inline]
    pub const fn visible(self) -> Self {
        Self { visible: true, ..self }
    }
}

/// A shape at a place.
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Area {
    #[doc(hidden)]
    pub center: Vec2,
    #[doc(hidden)]
    pub radius: f32,
    /// About the centre; none for a circle.
    #[doc(hidden)]
    pub corners: List<Vec2, 8>,
}

impl Area {
    /// A circle. With no radius it is a point, and casting it casts a ray.
    pub fn circle(center: impl Positioned, radius: f32) -> Self {
        Self { center: center.position(), radius, corners: List::default() }
    }

    /// A box of this width and height, turned by `angle`.
    pub fn rectangle(center: impl Positioned, size: Vec2, angle: f32) -> Self {
        let (turn, Vec2 { x, y }) = (Vec2::from_angle(angle), size / 2.0);
        let corners = [(-x, -y), (x, -y), (x, y), (-x, y)].map(|corner| turn.rotate(corner.into()));
        Self::polygon(center, &corners)
    }

    /// A convex polygon whose corners are measured from `center`.
    ///
    /// # Panics
    /// Unless it has from 3 to 8 corners.
    #[track_caller]
    pub fn polygon(center: impl Positioned, corners: &[Vec2]) -> Self {
        assert!((3..=8).contains(&corners.len()), "a polygon needs from 3 to 8 corners");
        Self { center: center.position(), radius: 0.0, corners: corners.iter().copied().collect() }
    }
}

/// A body that a query found, as it stood when the host last moved bodies or ended a tick.
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Target {
    /// The entity; if the body is a [`Part`](crate::Part), its whole.
    pub entity: Entity,
    /// The body's centre.
    pub position: Vec2,
    /// Its velocity.
    pub velocity: Vec2,
    /// Its size.
    pub radius: f32,
    /// From the query's centre to its own.
    pub distance: f32,
    /// The body itself: `entity`, or a part of it.
    pub part: Entity,
}

/// The first thing in the way of a cast.
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The body or, if it is a [`Part`](crate::Part), its whole; `None` for a wall.
    pub entity: Option<Entity>,
    /// Where the centre of the cast shape stopped.
    pub position: Vec2,
    /// Points out of what was hit.
    pub normal: Vec2,
    /// How much of the way it got, from 0 to 1.
    pub fraction: f32,
}

/// What fills a cell of the room.
#[derive(State, Debug, Default)]
#[non_exhaustive]
pub enum Ground {
    /// Floor.
    #[default]
    Open,
    /// Stops everything but phasing bodies.
    Wall,
    /// Stops walkers.
    Pit,
}

impl Ground {
    /// Whether a body that moves this way can be here.
    pub fn admits(self, mobility: Mobility) -> bool {
        match self {
            Self::Open => true,
            Self::Wall => mobility == Mobility::Phasing,
            Self::Pit => mobility != Mobility::Walking,
        }
    }
}

/// A cell of the room.
#[derive(State, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tile {
    /// What fills it.
    pub ground: Ground,
    /// Multiplies the cost of a route across it: 1 is normal, and less is an encouraged path.
    pub impedance: f32,
    /// A sprite that is drawn in the cell, over the map and under all else.
    pub sprite: Option<Id>,
    /// The clip of it that plays.
    pub clip: Name,
}

impl Tile {
    /// A cell of this ground and impedance.
    pub const fn new(ground: Ground, impedance: f32) -> Self {
        Self { ground, impedance, sprite: None, clip: Name(0) }
    }

    /// The same, showing a clip of a sprite. This is how a generated room gets its look.
    pub fn drawn_as(self, sprite: Id, clip: impl Into<Name>) -> Self {
        Self { sprite: Some(sprite), clip: clip.into(), ..self }
    }
}

impl Default for Tile {
    fn default() -> Self {
        Self::new(Ground::Open, 1.0)
    }
}

/// An object in the room's Tiled map.
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Marker {
    /// Tells it from the room's other markers.
    pub index: u32,
    /// Its class, in lower case.
    pub class: Name,
    /// Its name.
    pub name: Name,
    /// Its middle.
    pub center: Vec2,
    /// Its width and height.
    pub size: Vec2,
    /// How it is turned.
    pub angle: f32,
    /// Whether it stops bodies now, as a closed door does.
    pub solid: bool,
}

impl Marker {
    /// Whether a point lies in its rectangle.
    pub fn contains(&self, point: impl Positioned) -> bool {
        let local = (point.position() - self.center).rotate_angle(-self.angle);
        local.abs().cmple(self.size / 2.0).all()
    }
}

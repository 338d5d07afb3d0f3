//! What every entity has: where it is, where it wants to go, and how it looks.

use crate::{Color, Entity, Id, Name, State, Timer, Vec2};

/// Where an entity is, and what it collides with.
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
#[state(name = "emberkeep:Body", __access = Core, __check = check_body)]
#[non_exhaustive]
pub struct Body {
    /// Its centre, in tiles.
    pub position: Vec2,
    /// In tiles a second. A shot or prop keeps it; a creature's comes from its [`Motor`].
    pub velocity: Vec2,
    /// Turns a box or polygon outline, and the sprite.
    pub angle: f32,
    /// Its size. An outline from its definition grows and shrinks with this.
    pub radius: f32,
    /// What stops it.
    pub mobility: Mobility,
    /// Whose side it is on.
    pub team: Team,
    /// What it is, to queries and to other bodies.
    pub layers: Layers,
    /// The layers whose bodies give it a [`Touch`](crate::Touch).
    pub senses: Layers,
    /// Where it was before the last move, for drawing between ticks.
    pub previous: Vec2,
}

#[inline]
fn check_body(body: &Body) -> Option<&'static str> {
    if !body.position.is_finite() {
        Some("a position must be finite")
    } else if !body.velocity.is_finite() {
        Some("a velocity must be finite")
    } else if !(body.angle.is_finite() && body.radius.is_finite() && body.radius >= 0.0) {
        Some("an angle and a radius must be finite, and a radius not negative")
    } else {
        None
    }
}

/// How a body gets about.
#[derive(State, Debug, Default)]
#[non_exhaustive]
pub enum Mobility {
    /// Stopped by walls, doors and pits.
    #[default]
    Walking,
    /// Passes over pits.
    Flying,
    /// Passes through everything but the map's edge.
    Phasing,
}

/// A side in the fight. Any two that differ are foes, unless one is neutral.
#[derive(State, Debug, Default)]
#[non_exhaustive]
pub enum Team {
    /// Nobody's foe.
    #[default]
    Neutral,
    /// The player's side.
    Heroes,
    /// The enemies' side.
    Monsters,
    /// Hostile to both.
    Wild,
}

impl Team {
    /// Whether the two are foes.
    #[inline]
    pub fn opposes(self, other: Self) -> bool {
        self != other && self != Self::Neutral && other != Self::Neutral
    }
}

/// A set of collision layers. Combine them with `|`.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layers(#[doc(hidden)] pub u8);

impl Layers {
    /// Nothing finds or hits a body with no layer.
    pub const NONE: Self = Self(0);
    /// Heroes and enemies. Shots and contact damage hit this layer.
    pub const CREATURES: Self = Self(1);
    /// Shots.
    pub const SHOTS: Self = Self(2);
    /// Props, such as pickups.
    pub const PROPS: Self = Self(4);
    /// Five layers that mean nothing to the host.
    pub const SPARE: [Self; 5] = [Self(8), Self(16), Self(32), Self(64), Self(128)];
    /// Every layer.
    pub const ALL: Self = Self(u8::MAX);

    /// Whether the two sets share a layer.
    #[inline]
    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl std::ops::BitOr for Layers {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// What a creature means to do this tick. [`Actor`](crate::Actor) has a verb for each intent.
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
#[state(name = "emberkeep:Motor", __access = Core, __check = check_motor)]
#[non_exhaustive]
pub struct Motor {
    /// Goes back to standing at each tick.
    pub intent: Intent,
    /// A velocity for `Drive` and `Steer`, otherwise a place.
    pub goal: Vec2,
    /// The body being chased, which is not avoided.
    pub prey: Entity,
    /// Multiplies the creature's speed, driven or not. Goes back to 1 at each tick.
    pub haste: f32,
    /// Knock-back: a velocity that is added to its own, and dies away.
    pub push: Vec2,
    /// Until then it does not think.
    pub stunned_until: Timer,
    /// How last tick's intent went.
    pub progress: Progress,
}

#[inline]
fn check_motor(motor: &Motor) -> Option<&'static str> {
    let finite = motor.goal.is_finite() && motor.haste.is_finite() && motor.push.is_finite();
    (!finite).then_some("a velocity or goal must be finite")
}

/// A way of moving.
#[derive(State, Debug, Default)]
#[non_exhaustive]
pub enum Intent {
    /// It stays where it is.
    #[default]
    Stand,
    /// See [`Actor::drive`](crate::Actor::drive).
    Drive,
    /// See [`Actor::steer`](crate::Actor::steer).
    Steer,
    /// See [`Actor::go_to`](crate::Actor::go_to).
    GoTo,
    /// See [`Actor::step_to`](crate::Actor::step_to).
    StepTo,
    /// See [`Actor::chase`](crate::Actor::chase).
    Chase,
    /// See [`Actor::flee`](crate::Actor::flee).
    Flee,
    /// See [`Actor::wander`](crate::Actor::wander).
    Wander,
}

/// How a creature's journey is going.
#[derive(State, Debug, Default)]
#[non_exhaustive]
pub enum Progress {
    /// It has no goal.
    #[default]
    Idle,
    /// It is on its way.
    Moving,
    /// It is there.
    Arrived,
    /// Something is in the way, and it will try again.
    Stuck,
    /// No route leads there.
    Unreachable,
}

/// How an entity is drawn.
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
#[state(name = "emberkeep:Look", __access = Core)]
#[non_exhaustive]
pub struct Look {
    /// Replaces the sprite of its definition.
    pub sprite: Option<Id>,
    /// The clip that plays until `clip_until`. Otherwise it is `idle`, `move` or `stunned`.
    pub clip: Name,
    /// When that clip began.
    pub clip_since: Timer,
    /// When it ends.
    pub clip_until: Timer,
    /// Multiplies the sprite's colours.
    pub tint: Color,
    /// Until then it is drawn white.
    pub flash_until: Timer,
    /// Whether it faces left.
    pub mirrored: bool,
    /// Until then, moving does not turn it round.
    pub facing_until: Timer,
    /// Whether it is left out of the picture.
    pub hidden: bool,
    /// The colour of a line round the sprite, until `outline_until`.
    pub outline: Color,
    /// When that line goes.
    pub outline_until: Timer,
    /// How far above its place and its shadow it is drawn, in tiles.
    pub lift: f32,
}

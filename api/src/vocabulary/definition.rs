//! What data files define, as code sees it.

use crate::{Entity, Id, Name, State, Timer};

/// What an entity is, and where it came from.
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
#[state(name = "emberkeep:Identity", __access = ReadOnly)]
#[non_exhaustive]
pub struct Identity {
    /// Its definition.
    pub id: Id,
    /// Who fired, summoned or inflicted it, or [`Entity::NONE`].
    pub owner: Entity,
    /// When it was spawned.
    pub born: Timer,
}

/// The TOML table that a definition stands in.
#[derive(State, Debug, Default, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Kind {
    /// A thing that is neither creature nor shot: a pickup, a door, a trap.
    #[default]
    Prop,
    /// A creature that the player controls, and that lasts from room to room.
    Hero,
    /// A creature that thinks for itself. It is hostile to heroes, unless its `team` is theirs.
    Enemy,
    /// A projectile.
    Shot,
    /// Held for good, changing stats or handling its holder's events.
    Upgrade,
    /// The same, held for a time.
    Status,
    /// A way to play.
    Rules,
    /// A map.
    Room,
    /// Tuning that belongs to a mod as a whole. No entity is made from it.
    Config,
    /// Something that the player does with a key or a button.
    Action,
    /// A track.
    Music,
    /// What the first screen shows.
    Title,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Hero,
        Self::Enemy,
        Self::Shot,
        Self::Prop,
        Self::Upgrade,
        Self::Status,
        Self::Rules,
        Self::Room,
        Self::Config,
        Self::Action,
        Self::Music,
        Self::Title,
    ];

    /// Its name in data files.
    pub const fn table(self) -> &'static str {
        match self {
            Self::Prop => "prop",
            Self::Hero => "hero",
            Self::Enemy => "enemy",
            Self::Shot => "shot",
            Self::Upgrade => "upgrade",
            Self::Status => "status",
            Self::Rules => "rules",
            Self::Room => "room",
            Self::Config => "config",
            Self::Action => "action",
            Self::Music => "music",
            Self::Title => "title",
        }
    }

    /// Whether only the window acts on it. It has no code, and the game draws it from no pool.
    pub const fn is_for_window(self) -> bool {
        matches!(self, Self::Action | Self::Music | Self::Title)
    }

    /// Whether it moves by its [`Motor`](crate::Motor).
    pub const fn is_creature(self) -> bool {
        matches!(self, Self::Hero | Self::Enemy)
    }

    /// Whether it is spawned, with a place in the room.
    pub const fn is_physical(self) -> bool {
        matches!(self, Self::Hero | Self::Enemy | Self::Shot | Self::Prop)
    }

    /// Whether it is given to a holder.
    pub const fn is_effect(self) -> bool {
        matches!(self, Self::Upgrade | Self::Status)
    }
}

/// The fields that every definition has.
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Definition {
    /// Its id.
    pub id: Id,
    /// What it is.
    pub kind: Kind,
    /// What the player calls it; see [`Cx::text`](crate::Cx::text).
    pub name: Name,
    /// What the player is told about it.
    pub description: Name,
    /// Its picture.
    pub sprite: Option<Id>,
    /// The size of its body.
    pub radius: f32,
    /// How many times an upgrade or status can be held.
    pub max_stacks: u32,
}

/// A definition that put itself in a pool, with `pools = { name = weight }`.
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PoolEntry {
    /// The definition.
    pub id: Id,
    /// How likely it is, against the others' weights.
    pub weight: f32,
}

/// One value in a data file. See [`Cx::field`](crate::Cx::field).
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FieldValue {
    /// A number or a time; a switch as 1 or 0; a choice's place from 0; or a list's length.
    pub number: f64,
    /// A text, an id or a choice, for [`Cx::text`](crate::Cx::text).
    pub text: Name,
}

/// What all the stacks of one upgrade or status do to a stat.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StatShare {
    /// The upgrade or status.
    pub id: Id,
    /// What they add to the base.
    pub add: f32,
    /// What they multiply the sum by.
    pub multiply: f32,
}

//! The globals: components of the world's own entity.

use crate::{Entity, Id, List, Name, State, Vec2};
use serde::{Deserialize, Serialize};

/// The run so far.
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
#[state(name = "emberkeep:Run")]
#[non_exhaustive]
pub struct Run {
    /// How it stands. See [`Cx::end_run`](crate::Cx::end_run).
    pub outcome: Outcome,
    /// Who plays.
    pub player: Player,
    /// The entity that the camera follows: the last hero spawned, unless a mod changes it.
    pub hero: Entity,
    /// How far down the player is, from 1.
    pub depth: u32,
    /// Points earned.
    pub score: u64,
}

/// How a run stands.
#[derive(State, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    /// It goes on.
    #[default]
    Running,
    /// The player won.
    Won,
    /// The player lost.
    Lost,
}

/// Who gives the input.
#[derive(State, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Player {
    /// A person.
    #[default]
    Human,
    /// A mod, in [`Phase::Input`](crate::Phase::Input).
    Bot,
    /// Nobody.
    Idle,
}

/// What the player is doing this tick, whatever the device.
///
/// ```
/// # use emberkeep_api::prelude::*;
/// #[derive(State, Default)]
/// struct Hourglass { charged: Timer }
///
/// /// An active item: an upgrade that waits for its button.
/// fn think(cx: &mut Cx, me: &mut Actor, hourglass: &mut Hourglass, _: &()) {
///     if cx.input().ability && cx.every(&mut hourglass.charged, Seconds(20.0)) {
///         for foe in cx.overlapping(Filter::foes_of(me), Area::circle(&me, 8.0)) {
///             cx.stun(foe.entity, Seconds(3.0));
///         }
///     }
/// }
/// ```
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
#[state(name = "emberkeep:Input")]
#[non_exhaustive]
pub struct Input {
    /// Which way to go; no longer than 1.
    pub movement: Vec2,
    /// Which way to attack: a unit vector, or zero.
    pub aim: Vec2,
    /// Whether the attack is held.
    pub fire: bool,
    /// Whether the dash is held.
    pub dash: bool,
    /// The index of the option taken from the open [`Offer`].
    pub choice: Option<u8>,
    /// Whether the button that is kept for mods' active items and skills is held.
    pub ability: bool,
}

/// What the player is doing beside their [`Input`].
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Actions {
    /// The mods' `[action]`s that are held.
    pub held: List<Id, 8>,
    /// Where the mouse points in the world, while it is what aims.
    pub cursor: Option<Vec2>,
    /// The choice that has just been taken on a [page](crate::Cx::page).
    pub picked: Option<Name>,
}

impl Actions {
    /// What is `picked` when the player leaves a page.
    pub const CLOSE: Name = Name::new("emberkeep:close");
}

/// How one action stands.
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Action {
    /// Whether it is held.
    pub is_held: bool,
    /// Whether it is held, and was not a moment ago.
    pub is_pressed: bool,
    /// Text that is drawn as the name of its key.
    pub key: Name,
}

/// A choice that waits for the player. It is open while it has options.
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
#[state(name = "emberkeep:Offer")]
#[non_exhaustive]
pub struct Offer {
    /// The question.
    pub title: Name,
    /// Definitions, each shown as a card with its name, description and sprite.
    pub options: List<Id, 5>,
}

/// The room being played.
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
#[state(name = "emberkeep:Room", __access = ReadOnly)]
#[non_exhaustive]
pub struct Room {
    /// Its definition, unless it was generated.
    pub id: Option<Id>,
    /// Width and height in tiles.
    pub size: Vec2,
    /// Where heroes enter.
    pub start: Vec2,
}

/// What the last collision pass cost.
#[derive(State, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[state(name = "emberkeep:Checks", __access = ReadOnly)]
#[non_exhaustive]
pub struct Checks {
    /// Box checks that the BVH made.
    pub bvh: u64,
    /// Box checks that trying every pair would have made.
    pub brute_force: u64,
}

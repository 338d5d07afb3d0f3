//! What comes into the world from outside.

use emberkeep_api::{Actions, Entity, Id, Input, Player, Vec2};
use emberkeep_catalog::Packed;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::collections::BTreeMap;

/// Values of any size, by `mod:name`.
pub type Store = BTreeMap<String, ByteBuf>;

/// How a run begins.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// Keys every random number.
    pub seed: u64,
    /// The way to play.
    pub rules: Id,
    /// Who plays.
    pub player: Player,
    /// The depth to start at, from 1.
    pub depth: u32,
    /// Replaces the first room that the rules enter.
    pub room: Option<Id>,
    /// The only hero in the pool that rules draw from.
    #[serde(default)]
    pub hero: Option<Id>,
}

/// Applied at the start of a tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    /// Holds until the next one, but for its `choice`.
    Input(Packed<Input>),
    /// Spawns this many of a definition about the room.
    Spawn(Id, u32),
    /// Gives the hero an upgrade.
    Give(Id),
    /// Hands the game to another player.
    Player(Player),
    /// Spawns one of a definition at a place.
    SpawnAt(Id, Vec2),
    /// Replaces what mods keep in the player's profile. It comes before all else in its tick.
    Keepsakes(Store),
    /// Writes over part of a component that an entity has, as an inspector does.
    Edit {
        /// The entity.
        entity: Entity,
        /// `mod:Type`.
        component: String,
        /// Where in the record the bytes go.
        offset: u32,
        /// The record, or some of its fields.
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
    },
    /// Holds until the next one, but for what is `picked`.
    Actions(Packed<Actions>),
}

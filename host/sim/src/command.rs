//! What comes into the world from outside.

use emberkeep_api::{Entity, Id, Input, Player, State, Vec2};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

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
    Keepsakes(crate::Store),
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
}

/// Lets serde carry a record of the API as its bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Packed<T>(pub T);

impl<T: State> Serialize for Packed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut bytes = vec![0; T::SIZE];
        self.0.write(&mut bytes);
        serializer.serialize_bytes(&bytes)
    }
}

impl<'de, T: State> Deserialize<'de> for Packed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(unpack(&serde_bytes::ByteBuf::deserialize(deserializer)?)))
    }
}

/// Reads a record that may be from an older API, and so lack some fields at its end.
#[inline]
pub(crate) fn unpack<T: State>(bytes: &[u8]) -> T {
    if bytes.len() >= T::SIZE {
        return T::read(bytes);
    }
    let mut whole = vec![0; T::SIZE];
    T::initial().write(&mut whole);
    whole[..bytes.len()].copy_from_slice(bytes);
    T::read(&whole)
}

/// Lends a record of the API as its bytes.
#[inline]
pub(crate) fn with_bytes<T: State, R>(value: &T, lend: impl FnOnce(&[u8]) -> R) -> R {
    const LONGEST: usize = 128;
    const { assert!(T::SIZE <= LONGEST) };
    let mut bytes = [0; LONGEST];
    value.write(&mut bytes);
    lend(&bytes[..T::SIZE])
}

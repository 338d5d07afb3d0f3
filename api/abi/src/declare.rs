//! What a mod tells the host about itself when it is opened.

use crate::schema::Schema;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Everything that a mod's entry point registered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Declarations {
    pub types: Vec<TypeDeclaration>,
    pub behaviours: Vec<BehaviourDeclaration>,
    /// A system's index here is its number in [`crate::ModRoot::run`].
    pub systems: Vec<SystemDeclaration>,
    pub migrations: Vec<MigrationDeclaration>,
    /// Messages to log at each load.
    pub logs: Vec<String>,
    /// The path of the function behind a system, by its number. It is only ever shown.
    pub functions: BTreeMap<u32, String>,
    /// The path of each type that is from another crate than the mod's own, by its key.
    pub foreign_types: BTreeMap<u64, String>,
    /// The overrides, by their index, that also switch off the handlers that they do not have.
    pub outright: BTreeSet<u32>,
    /// The systems of overrides that run what they replace, and so conflict with nothing.
    pub wrappers: BTreeSet<u32>,
    /// For a system of the world that is a room's own, the index of that room's behaviour.
    pub rooms: BTreeMap<u32, u32>,
    /// The systems of a phase whose rows a library can run side by side.
    pub parallel: BTreeSet<u32>,
}

/// A component, event or tuning struct.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TypeDeclaration {
    /// What this library calls the type. It means nothing to any other.
    pub key: u64,
    /// `Name` for the mod's own type, or `mod:Name` for one that it shares.
    pub name: String,
    pub role: Role,
    pub schema: Schema,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Component,
    Event,
    Tuning,
}

/// The code behind the definition of the same name. With `mod:` in that name it is an override.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BehaviourDeclaration {
    /// The TOML table that defines it, such as `enemy`.
    pub kind: String,
    pub name: String,
    /// The key of the component that each of its entities gets, if it keeps state.
    pub state: Option<u64>,
    /// The key of its tuning struct, if it has one.
    pub tuning: Option<u64>,
}

impl BehaviourDeclaration {
    pub fn is_override(&self) -> bool {
        self.name.contains(':')
    }
}

impl Declarations {
    /// The index of the behaviour that the system of this number is a handler of.
    pub fn behaviour_of(&self, number: usize) -> Option<u32> {
        match self.systems[number].subject {
            Subject::Behaviour(index) | Subject::CausedBy(index) => Some(index),
            _ => self.rooms.get(&(number as u32)).copied(),
        }
    }
}

/// A system that is given a component's new records, and its old ones if they are of this schema.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MigrationDeclaration {
    pub key: u64,
    pub from: Schema,
    pub system: u32,
}

/// One function that the host calls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SystemDeclaration {
    pub trigger: Trigger,
    pub subject: Subject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Trigger {
    Phase(Phase),
    /// Before the event of this key takes effect.
    Modify(u64),
    /// After it has.
    Observe(u64),
    /// When a [`MigrationDeclaration`] calls for it.
    Migration,
}

/// The rows that a system is given.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Subject {
    /// One row: the world's.
    World,
    /// Each entity that has the components of these keys.
    Components(Vec<u64>),
    /// The entities of a behaviour, by its index; for an event, those that it happens to.
    Behaviour(u32),
    /// The entities of a behaviour that caused an event.
    CausedBy(u32),
}

/// The parts of a tick, in order. The host moves bodies between `Steer` and `React`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Phase {
    /// Write the player's input, as a bot does.
    Input,
    /// Decide what to do.
    Think,
    /// Change what others decided: slow them, or bend their shots.
    Steer,
    /// Act on where bodies ended up.
    React,
    /// Settle the tick, before despawns and a change of room take effect.
    Resolve,
    /// Draw what the tick left.
    Draw,
}

/// A panic that was caught inside a mod.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Panic {
    pub message: String,
    pub file: String,
    pub line: u32,
}

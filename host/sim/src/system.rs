//! One function of a mod, and the rows that it runs for.

use crate::definitions::{BehaviourId, Traits};
use crate::world::ColumnId;
use emberkeep_api::{Id, Kind};

#[derive(Clone)]
pub struct System {
    pub mod_index: usize,
    /// The mod's own number for it.
    pub number: u32,
    /// Keys its random numbers. Adding a system of another trigger or subject does not change it.
    pub salt: u64,
    pub rows: Rows,
    pub columns: Vec<ColumnId>,
    /// That of its behaviour's type, or zero.
    pub tuning_length: usize,
    /// Whether its rows can be shared among threads.
    pub can_split: bool,
    /// The definitions for which an override runs in its place.
    pub superseded: Vec<Id>,
    /// If it is an override's: each definition that it is for, with the systems that it replaces.
    pub replaces: Vec<(Id, Vec<System>)>,
}

impl System {
    /// Whether a behaviour's system runs for this definition.
    #[inline]
    pub fn is_for(&self, behaviour: BehaviourId, traits: &Traits) -> bool {
        let is_own = traits.code.is_some_and(|code| code.behaviour == behaviour);
        (is_own || self.replaces.iter().any(|it| it.0 == traits.id))
            && !self.superseded.contains(&traits.id)
    }

    pub fn behaviour(&self) -> Option<BehaviourId> {
        match self.rows {
            Rows::Behaviour { id, .. } | Rows::Room(id) => Some(id),
            Rows::World | Rows::Components => None,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Rows {
    World,
    Components,
    /// The world's, while the room is of this behaviour.
    Room(BehaviourId),
    Behaviour {
        id: BehaviourId,
        kind: Kind,
        caused: bool,
    },
}

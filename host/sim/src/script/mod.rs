//! A mod's scripts, made to look like a library: the same declarations, run as the same systems.
//!
//! [`declare`] needs only the mod's own files. [`compile`] binds them to the other mods, and its
//! result travels in the catalog.

mod declare;
mod environment;
mod fields;
mod storage;

pub use crate::services::script::signatures;
pub use declare::declare;
pub use environment::{Surroundings, compile};
pub(crate) use storage::Storage;

use crate::catalog::Catalog;
use crate::{ModCode, ModSlot, Witness};
use emberkeep_abi::declare::Declarations;
use emberkeep_api::Id;
use emberkeep_script::{Error, Program};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Mistakes, each with the index of its script.
pub type Mistakes = Vec<(usize, Error)>;

/// All the scripts of one mod, compiled.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scripts {
    /// The mod.
    pub mod_id: String,
    /// How many of the mods up to and with this one have a library.
    pub libraries_before: usize,
    /// The path of each script.
    pub files: Vec<String>,
    /// The text of the names that they use.
    pub names: Vec<String>,
    /// All but the API's own types.
    pub declarations: Declarations,
    pub(crate) program: Program,
    /// One for each declared system.
    pub(crate) entries: Vec<Entry>,
    pub(crate) records: Vec<RecordUse>,
    pub(crate) slots: Vec<Slot>,
}

/// What a system runs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Entry {
    Handler {
        number: u32,
        guard: Guard,
        /// The length of its event.
        event: usize,
    },
    /// Takes a record from the world, as a room's state starts afresh.
    Reset(u32),
}

/// Which of a system's rows a handler is for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Guard {
    All,
    /// The entity that the event starts with, and not what that holds.
    Named,
    /// The world's, while the room has the tuning of this key.
    InRoom(u64),
}

/// A component or event that the scripts name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RecordUse {
    pub key: u64,
    pub default: Vec<u8>,
    /// Whether a script may add it to an entity, and remove it.
    pub is_optional: bool,
}

/// Where one value is kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Slot {
    pub source: Source,
    pub offset: usize,
    pub storage: Storage,
    /// A number that is written is kept within these.
    pub bounds: (f64, f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Source {
    /// The state of the row's entity.
    State,
    /// The tuning of the row's definition, or of the room.
    Tuning,
    Config(Id),
    Event,
    /// A record of the world's own entity.
    Global(u32),
    /// A record of the entity that the script gives.
    Component(u32),
}

/// The libraries among `mods` and the catalog's scripts, together in load order.
pub(crate) fn enlist(
    mods: &[ModSlot],
    catalog: &Catalog,
    witness: Arc<dyn Witness>,
) -> (Vec<ModSlot>, Arc<dyn Witness>) {
    let libraries = mods.iter().filter(|it| !it.code.is_scripted()).cloned();
    let mut slots: Vec<_> = libraries.enumerate().map(|(index, it)| (Some(index), it)).collect();
    for (earlier, scripts) in catalog.scripts.iter().enumerate() {
        let (id, code) = (scripts.mod_id.clone(), Arc::new(ModCode::scripted(scripts.clone())));
        let place = slots.len().min(scripts.libraries_before + earlier);
        slots.insert(place, (None, ModSlot { id, code }));
    }
    let (libraries, slots) = slots.into_iter().unzip();
    let witness = if catalog.scripts.is_empty() {
        witness
    } else {
        Arc::new(Renumbered { libraries, witness })
    };
    (slots, witness)
}

/// A witness knows only of libraries: while a script runs, it is the host's code that does.
struct Renumbered {
    libraries: Vec<Option<usize>>,
    witness: Arc<dyn Witness>,
}

impl Witness for Renumbered {
    fn running(&self, system: Option<(usize, u32)>) {
        let of_library = |(index, number)| Some(((*self.libraries.get::<usize>(index)?)?, number));
        self.witness.running(system.and_then(of_library));
    }
}

//! Saves and replays, and what they remember of the mods that made them.

mod container;
mod recording;
mod save;

pub use recording::{Recording, Segment, Verifier};
pub use save::Save;

use crate::workshop::Member;
use emberkeep_content::{Content, Override};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// One mod, as it was run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModInfo {
    /// Its id.
    pub id: String,
    /// Its version.
    pub version: String,
    /// The hash of its library.
    pub code: Option<u64>,
    /// The hash of its definitions and rooms.
    pub data: u64,
}

impl ModInfo {
    pub(crate) fn of(member: &Member, content: &Content) -> Self {
        let id = member.folder.id.clone();
        let definitions = content.catalog.definitions.iter();
        let own: Vec<_> =
            definitions.filter(|def| def.name.split(':').next() == Some(&id)).collect();
        let data = xxh3_64(&rmp_serde::to_vec(&own).expect("plain data always encodes"));
        Self { version: member.folder.version.to_string(), code: member.hash(), data, id }
    }

    /// A phrase for each way in which the mods `now` are not those of `then`.
    pub(crate) fn differences(then: &[Self], now: &[Self]) -> Vec<String> {
        let changed = then.iter().filter_map(|old| {
            let Self { id, version, .. } = old;
            Some(match now.iter().find(|new| new.id == *id) {
                None => format!("{id} {version} is not enabled"),
                Some(new) if new.version != *version => {
                    format!("{id} was {version} and is {}", new.version)
                }
                Some(new) if new.code != old.code => format!("{id} is another build"),
                Some(new) if new.data != old.data => format!("{id} has other data"),
                Some(_) => return None,
            })
        });
        let added = now.iter().filter(|new| then.iter().all(|old| old.id != new.id));
        changed.chain(added.map(|new| format!("{} {} is new", new.id, new.version))).collect()
    }
}

/// What the command line changed, which a stored run needs again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    /// Each `--set`.
    pub overrides: Vec<Override>,
    /// `--room`.
    pub room: Option<String>,
}

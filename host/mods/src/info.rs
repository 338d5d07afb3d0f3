//! What a save or a replay remembers of a mod.

use crate::hash::ContentHash;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// One mod, as it was run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModInfo {
    /// Its id.
    pub id: String,
    /// Its version.
    pub version: String,
    /// The hash of its library.
    pub code: Option<u64>,
    /// The hash of its scripts.
    #[serde(default)]
    pub scripts: Option<u64>,
    /// The hash of its definitions and rooms.
    pub data: u64,
    /// Names its files, if it was installed or came from an archive.
    #[serde(default)]
    pub package: Option<ContentHash>,
    /// What the profile gave its settings, as TOML text.
    #[serde(default)]
    pub settings: BTreeMap<String, String>,
    /// Whether its library was the sandboxed build.
    #[serde(default)]
    pub sandboxed: bool,
    /// Whether it was on but out of play, as after a fault. The player had not turned it off.
    #[serde(default)]
    pub left_out: bool,
    /// Whether it was a presentation mod, which makes no difference to a run.
    #[serde(default)]
    pub presentation: bool,
}

impl ModInfo {
    /// A phrase for each way in which the mods `now` are not those of `then`. A mod's sandboxed
    /// build and its native one play alike, so going from one to the other is no difference.
    pub fn differences(then: &[Self], now: &[Self]) -> Vec<String> {
        let by_id = |all| BTreeMap::from_iter(<[Self]>::iter(all).map(|it| (&it.id, it)));
        let (old_ones, new_ones) = (by_id(then), by_id(now));
        let changed = then.iter().filter(|it| !it.presentation).filter_map(|old| {
            let Self { id, version, .. } = old;
            let Some(new) = new_ones.get(id) else {
                return (!old.left_out).then(|| format!("{id} {version} is not enabled"));
            };
            if old.left_out && (version, old.package) == (&new.version, new.package) {
                return None;
            }
            let is_twin = new.sandboxed != old.sandboxed && new.code.and(old.code).is_some();
            Some(match new {
                _ if new.version != *version => {
                    format!("{id} was {version} and is {}", new.version)
                }
                _ if new.settings != old.settings => format!("{id} has other settings"),
                _ if new.code != old.code && !is_twin => format!("{id} is another build"),
                _ if new.scripts != old.scripts => format!("{id} has other scripts"),
                _ if new.data != old.data => format!("{id} has other data"),
                _ if new.package.zip(old.package).is_some_and(|(a, b)| a != b) && !is_twin => {
                    format!("{id} has other files")
                }
                _ => return None,
            })
        });
        let added = now.iter().filter(|new| !new.presentation && !old_ones.contains_key(&new.id));
        changed.chain(added.map(|new| format!("{} {} is new", new.id, new.version))).collect()
    }
}

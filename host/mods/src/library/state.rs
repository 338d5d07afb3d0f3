//! `library.json`: all that is known of the installed mods, so that one rename commits any change.

use super::profiles::{DEFAULT_PROFILE, Profiles};
use crate::hash::ContentHash;
use crate::manifest::check_mod_id;
use emberkeep_files::{self as files, Problem};
use semver::Version;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const FORMAT: u32 = 1;
/// The longest file, in bytes.
const MAX_FILE: u64 = 64 << 20;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct State {
    format: u32,
    /// The profile that a game starts in.
    pub current: String,
    pub profiles: Profiles,
    pub installed: BTreeMap<ContentHash, Record>,
    /// The native code that the player has agreed to.
    pub trusted: BTreeSet<ContentHash>,
    /// What was last made of each entry of the mods folder, by its name.
    pub dropped: BTreeMap<String, Dropped>,
    /// The addresses of the indexes that the player has added.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<String>,
}

/// One installed edition of a mod.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub id: String,
    pub version: Version,
    /// Whether it stays when nothing in the mods folder holds it.
    pub kept: bool,
    /// Its folder's stamp when its hash was last found right.
    pub stamp: ContentHash,
    /// The address of the index that it came from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Dropped {
    pub stamp: ContentHash,
    pub mods: BTreeSet<ContentHash>,
    /// Names what it says as a mod pack, if it is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pack: Option<ContentHash>,
    /// Why it was refused.
    pub problems: Vec<Problem>,
}

impl Default for State {
    fn default() -> Self {
        Self {
            format: FORMAT,
            current: DEFAULT_PROFILE.into(),
            profiles: Profiles::default(),
            installed: BTreeMap::new(),
            trusted: BTreeSet::new(),
            dropped: BTreeMap::new(),
            sources: Vec::new(),
        }
    }
}

impl State {
    /// After an error, the file must not be written.
    pub fn read(path: &Path) -> Result<Self, Problem> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let damaged = |cause: &dyn std::fmt::Display| {
            Problem::new(format!("the list of installed mods is damaged: {cause}"))
                .in_file(path)
                .advise("mend it, or move it away: the mods are then found again, switched off")
        };
        let unparsed = |error: serde_json::Error| Problem {
            line: error.line().try_into().ok(),
            ..damaged(&error)
        };
        let bytes = files::read(path, MAX_FILE)?;
        let json = files::decode(&bytes).map_err(|it| damaged(&it.message))?;
        if serde_json::from_str::<Header>(&json).map_err(unparsed)?.format > FORMAT {
            let message = "Update the game: a newer Emberkeep wrote the list of installed mods";
            return Err(Problem::new(message).in_file(path));
        }
        let mut state: Self = serde_json::from_str(&json).map_err(unparsed)?;
        // These become the names of folders.
        let names = state.installed.values().map(|it| &*it.id).chain(state.profiles.names());
        names.into_iter().try_for_each(check_mod_id).map_err(|it| damaged(&it.message))?;
        state.tidy();
        Ok(state)
    }

    pub fn write(&self, path: &Path) -> Result<(), Problem> {
        let json = serde_json::to_string_pretty(self).expect("plain data always encodes");
        files::write_atomically(path, (json + "\n").as_bytes())
    }

    pub fn oldest_first(&self) -> impl Iterator<Item = (ContentHash, &Record)> {
        let mut all: Vec<_> = self.installed.iter().map(|(hash, it)| (*hash, it)).collect();
        all.sort_by_key(|(_, it)| &it.version);
        all.into_iter()
    }

    /// Lets go of all that names what is gone. A profile goes to the newest edition that is left.
    pub fn tidy(&mut self) {
        self.profiles.get_mut(DEFAULT_PROFILE);
        self.profiles.keep_or_replace(&mut self.current, DEFAULT_PROFILE);
        self.trusted.retain(|hash| self.installed.contains_key(hash));
        let newest = self.oldest_first().map(|(hash, it)| (it.id.clone(), hash));
        let newest: BTreeMap<_, _> = newest.collect();
        for profile in self.profiles.all_mut() {
            profile.mods.retain(|id, choice| {
                let is_gone = choice.hash.is_some_and(|it| !self.installed.contains_key(&it));
                if is_gone {
                    choice.hash = newest.get(id).copied();
                }
                !is_gone || choice.hash.is_some()
            });
        }
    }
}

//! A profile as one line of text.

use crate::address::Address;
use crate::indexes::Indexes;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use emberkeep_files::Problem;
use emberkeep_mods::{ContentHash, Library, ModFolder, Pack, check_mod_id};
use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};
use semver::Version;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::Read;

/// The format's number follows, and then a dot.
const PREFIX: &str = "emberkeep";
const FORMAT: u32 = 1;
/// Of the JSON, in bytes.
const MAX_SIZE: u64 = 4 << 20;
const MAX_INDEXES: usize = 12;

/// All that it takes to make a profile again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Share {
    /// Those that its mods are in.
    pub indexes: Vec<Address>,
    /// Each mod that is on, but for base mods.
    pub mods: BTreeMap<String, (Version, ContentHash)>,
    /// Its name, its base mods and its settings.
    pub pack: Pack,
}

impl Share {
    /// The profile in use. Each of its mods must be in an index.
    pub fn of(library: &Library, indexes: &Indexes) -> Result<Self, Problem> {
        let mut share = Self { indexes: Vec::new(), mods: BTreeMap::new(), pack: library.pack() };
        for it in library.roster().enabled() {
            let (ModFolder { id, version, .. }, Some(hash)) = (&it.folder, it.hash()) else {
                continue;
            };
            let source = library.source_of(id).and_then(|it| Address::try_from(it.to_owned()).ok());
            let Some(index) = indexes.release(id, hash).map(|it| it.0.clone()).or(source) else {
                let message =
                    format!("{id} {version} is in none of your indexes, so a code cannot name it");
                let help = "publish it or disable it, or share a file from `emberkeep mods export`";
                return Err(Problem::new(message).advise(help));
            };
            if !share.indexes.contains(&index) {
                share.indexes.push(index);
            }
            share.mods.insert(id.clone(), (version.clone(), hash));
        }
        Ok(share)
    }

    /// The line.
    pub fn code(&self) -> String {
        let (json, mut packed) =
            (serde_json::to_vec(self).expect("plain data always encodes"), Vec::new());
        ZlibEncoder::new(&json[..], Compression::best())
            .read_to_end(&mut packed)
            .expect("it is all in memory");
        format!("{PREFIX}{FORMAT}.{}", BASE64.encode(packed))
    }

    /// `None` if the text is not meant for a code. It may be as a chat has quoted or wrapped it.
    pub fn parse(text: &str) -> Option<Result<Self, Problem>> {
        let text = String::from_iter(text.split_whitespace());
        let (format, packed) =
            text.trim_matches(['`', '"', '\'']).strip_prefix(PREFIX)?.split_once('.')?;
        if format.parse::<u32>().ok()? > FORMAT {
            return Some(Err(Problem::new("Update the game: a newer Emberkeep made this code")));
        }
        let read = || {
            let mut json = Vec::new();
            ZlibDecoder::new(&BASE64.decode(packed).ok()?[..])
                .take(MAX_SIZE)
                .read_to_end(&mut json)
                .ok()?;
            let share: Self = serde_json::from_slice(&json).ok()?;
            let mut ids = share.mods.keys().chain(&share.pack.disabled);
            (share.indexes.len() <= MAX_INDEXES && ids.all(|it| check_mod_id(it).is_ok()))
                .then_some(share)
        };
        Some(read().ok_or_else(|| {
            Problem::new("this code is cut off or damaged").advise("copy all of it again")
        }))
    }

    /// Those of its indexes that the player has yet to agree to.
    pub fn new_indexes(&self, library: &Library) -> Vec<Address> {
        let is_known = |it: &Address| {
            *it == Address::examples() || library.sources().iter().any(|known| known == it.as_str())
        };
        self.indexes.iter().filter(|it| !is_known(it)).cloned().collect()
    }
}

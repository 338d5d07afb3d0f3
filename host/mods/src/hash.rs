//! Naming content by its hash.

use serde::{Deserialize, Serialize};
use std::fmt;

/// The BLAKE3 hash of a file, or of all of a mod's files and their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ContentHash([u8; blake3::OUT_LEN]);

impl ContentHash {
    /// That of one file.
    pub fn of_file(bytes: &[u8]) -> Self {
        Self(*blake3::hash(bytes).as_bytes())
    }
}

impl fmt::Display for ContentHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&blake3::Hash::from_bytes(self.0).to_hex())
    }
}

impl From<ContentHash> for String {
    fn from(hash: ContentHash) -> Self {
        hash.to_string()
    }
}

impl TryFrom<String> for ContentHash {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let hash = blake3::Hash::from_hex(text).or(Err("a hash is 64 hexadecimal digits"))?;
        Ok(Self(*hash.as_bytes()))
    }
}

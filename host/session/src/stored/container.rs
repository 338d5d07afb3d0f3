//! The envelope of every stored file: a kind, a version, a length and a checksum.
//!
//! ```text
//! 16 bytes   the kind, padded with spaces
//!  4 bytes   the format's version      }
//!  8 bytes   the body's length         } little-endian
//!  8 bytes   the body's XXH3-64        }
//!            the body: MessagePack with named fields
//! ```

use emberkeep_files::{self as files, Problem};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::path::Path;
use xxhash_rust::xxh3::xxh3_64;

/// The largest save or replay, in bytes.
const MAX_FILE: u64 = 512 << 20;
const HEADER: usize = 16 + 4 + 8 + 8;
const MAX_DEPTH: usize = 32;

/// A kind of stored file.
pub struct Format {
    pub noun: &'static str,
    pub magic: &'static [u8; 16],
    pub version: u32,
}

impl Format {
    /// Checks that a file at `path` would replace none of the `inputs`, and only one of this kind.
    pub fn check_output<'a>(
        &self,
        path: &Path,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<(), Problem> {
        files::check_output(path, self.noun, inputs, |it| files::head(it).starts_with(self.magic))
    }

    pub fn write(&self, path: &Path, body: &impl Serialize) -> Result<(), Problem> {
        let mut file = vec![0; HEADER];
        rmp_serde::encode::write_named(&mut file, body).expect("plain data always encodes");
        let (header, body) = file.split_at_mut(HEADER);
        let (length, checksum) = ((body.len() as u64).to_le_bytes(), xxh3_64(body).to_le_bytes());
        header.copy_from_slice(
            &[&self.magic[..], &self.version.to_le_bytes(), &length, &checksum].concat(),
        );
        if file.len() as u64 > MAX_FILE {
            let message = format!("a {} can take {} MiB at most", self.noun, MAX_FILE >> 20);
            return Err(Problem::new(message).in_file(path));
        }
        files::write_atomically(path, &file)
    }

    pub fn read<T: DeserializeOwned>(&self, path: &Path) -> Result<T, Problem> {
        let (file, noun) = (files::read(path, MAX_FILE)?, self.noun);
        let Some(rest) = file.strip_prefix(self.magic) else {
            return Err(Problem::new(format!("this is not an Emberkeep {noun}")).in_file(path));
        };
        let cut_short = || self.damaged(path, "it is cut short");
        let (version, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
        let version = u32::from_le_bytes(*version);
        if version > self.version {
            let message = format!("this {noun} is of format {version}, from a newer Emberkeep");
            return Err(Problem::new(message).in_file(path).advise("update the game to open it"));
        }
        let (length, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
        let (checksum, body) = rest.split_first_chunk().ok_or_else(cut_short)?;
        if (body.len() as u64) < u64::from_le_bytes(*length) {
            return Err(cut_short());
        }
        if version == 0 || xxh3_64(body) != u64::from_le_bytes(*checksum) {
            return Err(self.damaged(path, "its checksum is wrong"));
        }
        let mut reader = rmp_serde::Deserializer::from_read_ref(body);
        reader.set_max_depth(MAX_DEPTH);
        T::deserialize(&mut reader).map_err(|error| self.damaged(path, error))
    }

    pub fn damaged(&self, path: &Path, how: impl std::fmt::Display) -> Problem {
        let problem = Problem::new(format!("this {} is damaged: {how}", self.noun)).in_file(path);
        problem.advise("it has been left as it is; use another copy if you have one")
    }
}

//! An archive's files in memory, and the limits on them.

use emberkeep_files::Problem;
use std::collections::BTreeMap;
use std::io::{self, Read};

/// Files by path. A path has `/` between its parts, no `.` or `..`, and its accents composed.
pub type Tree = BTreeMap<String, Vec<u8>>;

/// The most that one archive or folder can hold, with any archives inside it.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// How many files.
    pub files: usize,
    /// Bytes in one file, unpacked.
    pub file_bytes: u64,
    /// Bytes in all, unpacked.
    pub total_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { files: 20_000, file_bytes: 256 << 20, total_bytes: 512 << 20 }
    }
}

/// Counts what is really unpacked, since an archive can lie about its sizes.
#[derive(Default)]
pub struct Budget {
    limits: Limits,
    files: usize,
    bytes: u64,
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Self { limits, files: 0, bytes: 0 }
    }

    /// Counts a file of this size.
    pub fn spend(&mut self, name: &str, size: u64) -> Result<(), Problem> {
        self.check(name, size)?;
        (self.files, self.bytes) = (self.files + 1, self.bytes + size);
        Ok(())
    }

    fn check(&self, name: &str, size: u64) -> Result<(), Problem> {
        let Limits { files, file_bytes, total_bytes } = self.limits;
        let message = if self.files >= files {
            format!("it holds more than the limit of {files} files")
        } else if size > file_bytes {
            format!("`{name}` is larger than the limit of {} MiB for a file", file_bytes >> 20)
        } else if self.bytes + size > total_bytes {
            format!("it unpacks to more than the limit of {} MiB", total_bytes >> 20)
        } else {
            return Ok(());
        };
        Err(Problem::new(message).advise("ask its author to split it, or make it smaller"))
    }

    /// Reads and counts a file that claims to be of this size, stopping as soon as it is too large.
    pub fn read(
        &mut self,
        name: &str,
        claimed: u64,
        file: impl Read,
        unreadable: impl FnOnce(io::Error) -> Problem,
    ) -> Result<Vec<u8>, Problem> {
        self.check(name, claimed)?;
        let room = self.limits.file_bytes.min(self.limits.total_bytes - self.bytes);
        let mut bytes = Vec::new();
        file.take(room + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        self.spend(name, bytes.len() as u64)?;
        Ok(bytes)
    }
}

/// Adds a file whose name must be new.
pub fn add(tree: &mut Tree, name: String, bytes: Vec<u8>) -> Result<(), Problem> {
    if tree.contains_key(&name) {
        let problem = Problem::new(format!("it holds two files called `{name}`"));
        return Err(problem.advise("ask its author to keep only one"));
    }
    tree.insert(name, bytes);
    Ok(())
}

//! What mods keep in the player's profile from run to run.

use super::container::Format;
use super::writer::Writer;
use crate::event::Reporter;
use emberkeep_files::Problem;
use emberkeep_sim::Store;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::path::Path;

const FORMAT: Format = Format { noun: "store of mods", magic: b"Emberkeep store ", version: 1 };

#[derive(Default, Serialize, Deserialize)]
struct Body {
    values: Store,
}

/// Writes one run's changes to the file, beside the tick.
pub struct Keepsakes(Writer<Store>);

impl Keepsakes {
    /// What a problem with the file means for the player.
    pub const NOT_KEPT: &str = "unlocks are not being kept";

    /// Reads a profile's values. A file that is damaged or newer is refused, and so never replaced.
    pub fn open(profile: &Path, report: Reporter) -> Result<(Self, Store), Problem> {
        let path = profile.join("mods.store");
        let (kept, mut unwritten) = (read(&path)?.values, Store::new());
        let write = move |changes: Vec<Store>| {
            unwritten.extend(changes.into_iter().flatten());
            merge(&path, &unwritten).map(|()| unwritten.clear())
        };
        Ok((Self(Writer::start(report, Self::NOT_KEPT, write)), kept))
    }

    /// A profile's values, or none. Opening it says what is wrong.
    pub fn peek(profile: &Path) -> Store {
        read(&profile.join("mods.store")).unwrap_or_default().values
    }

    pub fn keep(&self, changed: Store) {
        self.0.send(changed);
    }
}

fn read(path: &Path) -> Result<Body, Problem> {
    if path.exists() { FORMAT.read(path) } else { Ok(Body::default()) }
}

/// Another copy of the game may be writing other values, so the file is read again under a lock.
fn merge(path: &Path, changed: &Store) -> Result<(), Problem> {
    let lock_path = path.with_extension("lock");
    let lock = || {
        path.parent().map(std::fs::create_dir_all).transpose()?;
        let file = File::options().create(true).append(true).read(true).open(&lock_path)?;
        // Some network drives have no locks. Writes are whole even so.
        let _ = file.lock();
        std::io::Result::Ok(file)
    };
    let _lock = lock()
        .map_err(|error| Problem::new(format!("cannot lock this: {error}")).in_file(&lock_path))?;
    let mut body = read(path)?;
    body.values.extend(changed.clone());
    FORMAT.write(path, &body)
}

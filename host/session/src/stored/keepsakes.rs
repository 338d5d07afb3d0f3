//! What mods keep in the player's profile from run to run.

use super::container::Format;
use crate::event::{Event, Reporter};
use emberkeep_content::Problem;
use emberkeep_sim::Store;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;

const FORMAT: Format = Format { noun: "store of mods", magic: b"Emberkeep store ", version: 1 };

#[derive(Default, Serialize, Deserialize)]
struct Body {
    values: Store,
}

/// Writes one run's changes to the file, beside the tick.
pub struct Keepsakes {
    changes: Option<Sender<Store>>,
    writer: Option<JoinHandle<()>>,
}

impl Keepsakes {
    /// Reads a profile's values. A file that is damaged or newer is refused, and so never replaced.
    pub fn open(profile: &Path, report: Reporter) -> Result<(Self, Store), Problem> {
        let path = profile.join("mods.store");
        let kept = read(&path)?.values;
        let (changes, queue) = channel::<Store>();
        let write = move || {
            let (mut unwritten, mut complained) = (Store::new(), false);
            while let Ok(changed) = queue.recv() {
                unwritten.extend(changed.into_iter().chain(queue.try_iter().flatten()));
                match merge(&path, &unwritten) {
                    Ok(()) => unwritten.clear(),
                    Err(problem) if !std::mem::replace(&mut complained, true) => {
                        report(&Event::Problem(problem.note("unlocks are not being kept")));
                    }
                    Err(_) => {}
                }
            }
        };
        Ok((Self { changes: Some(changes), writer: Some(std::thread::spawn(write)) }, kept))
    }

    pub fn keep(&self, changed: Store) {
        if let Some(changes) = self.changes.as_ref().filter(|_| !changed.is_empty()) {
            // The writer lives as long as this does.
            let _ = changes.send(changed);
        }
    }
}

impl Drop for Keepsakes {
    /// Waits for the last write.
    fn drop(&mut self) {
        self.changes = None;
        let _ = self.writer.take().map(JoinHandle::join);
    }
}

fn read(path: &Path) -> Result<Body, Problem> {
    if path.exists() { FORMAT.read(path) } else { Ok(Body::default()) }
}

/// Another copy of the game may be writing other values, so the file is read again under a lock.
fn merge(path: &Path, changed: &Store) -> Result<(), Problem> {
    let lock_path: PathBuf = path.with_extension("lock");
    let lock = || {
        path.parent().map(std::fs::create_dir_all).transpose()?;
        let file = File::options().create(true).append(true).read(true).open(&lock_path)?;
        file.lock().map(|()| file)
    };
    let _lock = lock()
        .map_err(|error| Problem::new(format!("cannot lock this: {error}")).in_file(&lock_path))?;
    let mut body = read(path)?;
    body.values.extend(changed.clone());
    FORMAT.write(path, &body)
}

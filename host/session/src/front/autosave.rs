//! The save behind Continue, written beside the tick.

use crate::event::{Event, Reporter};
use crate::stored::Save;
use emberkeep_content::files::{self, Stamp};
use std::cmp::Reverse;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;

/// How many autosaves there can be, counting those that are unreadable or in other games' hands.
const SLOTS: usize = 100;

pub struct Autosave {
    /// `None` deletes the save.
    jobs: Option<Sender<Option<Save>>>,
    writer: Option<JoinHandle<()>>,
    /// What Continue would open.
    pub latest: Option<Save>,
}

impl Autosave {
    /// Takes the newest autosave that no other running game has, or else a place for a new one. One
    /// that is damaged or from a newer version is reported, and never written over.
    pub fn open(home: &Path, report: Reporter) -> Self {
        files::sweep_temporaries(&home.join("saves"));
        let (mut latest, mut slot) = (None, None);
        let mut paths: Vec<_> = (1..=SLOTS).map(|number| slot_path(home, number)).collect();
        paths.sort_by_cached_key(|path| Reverse(Stamp::of(path).modified()));
        for Slot { path, lock } in paths.into_iter().filter_map(|it| Slot::claim(home, it)) {
            match path.exists().then(|| Save::read(&path)).transpose() {
                Err(problem) => {
                    report(&Event::Problem(problem.note("the run in it cannot be continued")))
                }
                Ok(save) => {
                    (latest, slot) = (save, Some(Slot { path, lock }));
                    break;
                }
            }
        }
        let (jobs, queue) = channel::<Option<Save>>();
        let write = move |Slot { path, lock }| {
            let mut complained = false;
            while let Ok(job) = queue.recv() {
                // A slow disk skips to the newest.
                match queue.try_iter().last().unwrap_or(job).map(|save| save.write(&path)) {
                    None => drop(std::fs::remove_file(&path)),
                    Some(Err(problem)) if !std::mem::replace(&mut complained, true) => {
                        report(&Event::Problem(problem.note("the run is not being saved")));
                    }
                    Some(_) => {}
                }
            }
            // Closing it is not enough while a process that is being started has a copy.
            let _ = lock.map(|it| it.unlock());
        };
        let writer = slot.map(|slot| std::thread::spawn(move || write(slot)));
        Self { jobs: Some(jobs), writer, latest }
    }

    /// Replaces the save, or with `None` deletes it.
    pub fn keep(&mut self, save: Option<Save>) {
        self.latest.clone_from(&save);
        // With no slot to write to there is no writer, and that has been reported.
        let _ = self.jobs.as_ref().map(|jobs| jobs.send(save));
    }
}

/// A file that only this game writes to.
struct Slot {
    path: PathBuf,
    /// `None` where there are no locks to be had.
    lock: Option<File>,
}

impl Slot {
    fn claim(home: &Path, path: PathBuf) -> Option<Self> {
        let name = format!(".{}.lock", path.file_stem()?.to_string_lossy());
        let lock = std::fs::create_dir_all(home).and_then(|()| {
            File::options().create(true).append(true).read(true).open(home.join(name))
        });
        match lock.as_ref().map(File::try_lock) {
            Ok(Err(TryLockError::WouldBlock)) => None,
            _ => Some(Self { path, lock: lock.ok() }),
        }
    }
}

fn slot_path(home: &Path, number: usize) -> PathBuf {
    let suffix = if number == 1 { String::new() } else { format!("-{number}") };
    home.join("saves").join(format!("autosave{suffix}.save"))
}

impl Drop for Autosave {
    /// Waits for the last write.
    fn drop(&mut self) {
        self.jobs = None;
        let _ = self.writer.take().map(JoinHandle::join);
    }
}

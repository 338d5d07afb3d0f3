//! The save behind Continue, written beside the tick.

use crate::event::{Event, Reporter};
use crate::stored::Save;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;

/// How many unreadable autosaves are stepped round before giving up.
const SLOTS: usize = 100;

pub struct Autosave {
    /// `None` deletes the save.
    jobs: Option<Sender<Option<Save>>>,
    writer: Option<JoinHandle<()>>,
    /// What Continue would open.
    pub latest: Option<Save>,
}

impl Autosave {
    /// Reads the last autosave. One that is damaged or newer is reported, and never written over.
    pub fn open(home: &Path, report: Reporter) -> Self {
        emberkeep_content::files::sweep_temporaries(&home.join("saves"));
        let (mut latest, mut slot) = (None, None);
        for path in (1..=SLOTS).map(|number| slot_path(home, number)) {
            match path.exists().then(|| Save::read(&path)).transpose() {
                Err(problem) => {
                    report(&Event::Problem(problem.note("the run in it cannot be continued")))
                }
                Ok(save) => {
                    (latest, slot) = (save, Some(path));
                    break;
                }
            }
        }
        let (jobs, queue) = channel::<Option<Save>>();
        let write = move |path: PathBuf| {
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
        };
        let writer = slot.map(|path| std::thread::spawn(move || write(path)));
        Self { jobs: Some(jobs), writer, latest }
    }

    /// Replaces the save, or with `None` deletes it.
    pub fn keep(&mut self, save: Option<Save>) {
        self.latest.clone_from(&save);
        // With no slot to write to there is no writer, and that has been reported.
        let _ = self.jobs.as_ref().map(|jobs| jobs.send(save));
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

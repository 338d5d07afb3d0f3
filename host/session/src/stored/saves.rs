//! A profile's unfinished runs, each in a save of its own. Only its end or the player deletes one.

use super::conditions::Conditions;
use super::save::Save;
use super::slot::Slot;
use super::writer::Writer;
use crate::event::{Event, Reporter};
use emberkeep_api::{Id, Outcome};
use emberkeep_files::{self as files, Problem, Stamp};
use emberkeep_mods::ModInfo;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const NOT_SAVED: &str = "the run is not being saved";

/// Names a save by the world in it, whatever its file is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SaveId(pub u64);

impl SaveId {
    pub(crate) fn of(save: &Save) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(save.keyframe.bytes()))
    }
}

/// A run that can be continued.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct SavedRun {
    pub id: SaveId,
    pub rules: Id,
    pub depth: u32,
    pub ticks: u32,
    pub saved_at: SystemTime,
    pub made_with: Vec<ModInfo>,
    path: PathBuf,
}

/// What a file was found to hold.
#[derive(Clone)]
enum Found {
    Run(SavedRun),
    /// A run that has ended, or that needs the flags of `--load`.
    Other,
    /// It is damaged or from a newer version, and is never moved or written over.
    Unreadable,
}

pub struct Saves {
    folder: PathBuf,
    report: Reporter,
    known: HashMap<PathBuf, (Stamp, Found)>,
    /// Saves the run in play beside the tick, or with `None` deletes its save.
    writer: Option<Writer<Option<Save>>>,
}

impl Saves {
    pub fn open(profile: &Path, report: Reporter) -> Self {
        let folder = profile.join("saves");
        files::sweep_temporaries(&folder);
        Self { folder, report, known: HashMap::new(), writer: None }
    }

    /// The runs that no game is playing, the newest first. A halted run's `paused-` copy is not one.
    pub fn list(&mut self) -> Vec<SavedRun> {
        let entries = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let paths = entries.filter(|it| !it.file_name().to_string_lossy().starts_with("paused-"));
        let paths = paths.map(|it| it.path()).filter(|it| files::has_extension(it, &["save"]));
        let free = paths.filter(|it| !files::is_litter(it)).filter_map(|it| Slot::claim(&it));
        let run = |found| if let Found::Run(run) = found { Some(run) } else { None };
        let mut runs: Vec<_> = free.filter_map(|it| run(self.look_at(&it.path))).collect();
        runs.sort_by_key(|it| Reverse(it.saved_at));
        runs
    }

    pub fn read(&mut self, id: SaveId) -> Result<Save, Problem> {
        Save::read(&self.find(id)?.path)
    }

    pub fn delete(&mut self, id: SaveId) -> Result<(), Problem> {
        self.find(id)?.delete()?;
        self.put_newest_first();
        Ok(())
    }

    /// Makes this save that of the run in play, if it is one of these.
    pub fn take_over(&mut self, id: SaveId) {
        if let Ok(save) = self.find(id) {
            self.writer = Some(self.write_to_first_slot(Some(save)));
        }
    }

    /// Saves the run in play.
    pub fn keep(&mut self, save: Save) {
        let writer = self.writer.take().unwrap_or_else(|| self.write_to_first_slot(None));
        self.writer.insert(writer).send(Some(save));
    }

    /// Lets go of the run in play, once it is written. One that `has_ended` loses its save.
    pub fn leave(&mut self, has_ended: bool) {
        let Some(writer) = self.writer.take() else { return };
        if has_ended {
            writer.send(None);
        }
        drop(writer);
        self.put_newest_first();
    }

    fn find(&mut self, id: SaveId) -> Result<Slot, Problem> {
        let found = self.list().into_iter().find(|it| it.id == id);
        let gone = || Problem::new("that run has been taken up or deleted by another game");
        found.and_then(|it| Slot::claim(&it.path)).ok_or_else(gone)
    }

    fn look_at(&mut self, path: &Path) -> Found {
        let stamp = Stamp::of(path);
        let Some(saved_at) = stamp.modified() else { return Found::Other };
        if let Some((_, found)) = self.known.get(path).filter(|(then, _)| *then == stamp) {
            return found.clone();
        }
        let found = match Save::read(path).map(|save| (save.keyframe.progress(), save)) {
            Ok((run, save))
                if run.outcome == Outcome::Running && save.conditions == Conditions::default() =>
            {
                let (id, rules, ticks) =
                    (SaveId::of(&save), save.keyframe.setup().rules, save.keyframe.tick);
                let (depth, made_with, path) = (run.depth, save.mods, path.into());
                Found::Run(SavedRun { id, rules, depth, ticks, saved_at, made_with, path })
            }
            Ok(_) => Found::Other,
            Err(problem) => {
                (self.report)(&Event::Problem(problem.note("the run in it cannot be continued")));
                Found::Unreadable
            }
        };
        self.known.insert(path.into(), (stamp, found.clone()));
        found
    }

    /// The first slot that can be had, with the `save` in it or else nothing.
    fn first_slot(&mut self, save: Option<Slot>) -> Result<Slot, Problem> {
        for path in Slot::paths(&self.folder.clone()) {
            if save.as_ref().is_some_and(|it| it.path == path) {
                break;
            }
            let is_usable = |it: &Slot| !matches!(self.look_at(&it.path), Found::Unreadable);
            if let Some(slot) = Slot::claim(&path).filter(is_usable) {
                slot.vacate()?;
                save.iter().try_for_each(|it| it.move_to(&path))?;
                return Ok(slot);
            }
        }
        save.ok_or_else(|| {
            Problem::new("every autosave is in use or unreadable").in_file(&self.folder)
        })
    }

    fn write_to_first_slot(&mut self, save: Option<Slot>) -> Writer<Option<Save>> {
        let slot = self.first_slot(save);
        Writer::start(self.report.clone(), NOT_SAVED, move |mut saves: Vec<Option<Save>>| {
            let slot = slot.as_ref().map_err(Clone::clone)?;
            match saves.pop().flatten() {
                Some(save) => save.write_in_background(&slot.path),
                None if slot.path.exists() => slot.delete(),
                None => Ok(()),
            }
        })
    }

    /// `autosave.save` is the newest, for the scripts that name it.
    fn put_newest_first(&mut self) {
        if let Some(newest) = self.list().first().and_then(|it| Slot::claim(&it.path)) {
            // Under any name, it can be continued.
            let _ = self.first_slot(Some(newest));
        }
    }
}

//! A session that is kept apart from the user's own game, and what it says.

use super::scenario::Conditions;
use crate::output::keep_all_but_builds;
use emberkeep_files::Problem;
use emberkeep_session::{Event, Options, Reporter, Session};
use std::sync::mpsc::Receiver;
use tempfile::TempDir;

pub struct Host {
    pub session: Session,
    /// The same mods built natively, if they are sandboxed here.
    pub native: Option<Box<Host>>,
    pub conditions: Conditions,
    /// What the mods logged as they were loaded.
    pub greetings: Vec<String>,
    events: Receiver<Event>,
    _home: TempDir,
}

/// Why a test failed.
#[derive(Default)]
pub struct Failure {
    pub problems: Vec<Problem>,
    /// Whether a mod panicked, crashed or hung.
    pub faulted: bool,
}

impl From<Vec<Problem>> for Failure {
    fn from(problems: Vec<Problem>) -> Self {
        Self { problems, faulted: false }
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        vec![problem].into()
    }
}

impl Host {
    /// Only the progress of builds is passed on to `report`.
    pub fn open(
        base: &Options,
        conditions: &Conditions,
        report: Reporter,
    ) -> Result<Self, Failure> {
        // Under the real home, since `/tmp` may forbid running libraries.
        let parent = base.home.join("running");
        let at_home = std::fs::create_dir_all(&parent).and_then(|()| tempfile::tempdir_in(&parent));
        let home = at_home.or_else(|_| tempfile::tempdir());
        let home =
            home.map_err(|it| Problem::new(format!("cannot make a working folder: {it}")))?;
        let options = Options {
            home: home.path().into(),
            mods: [&base.mods[..], &conditions.mods].concat(),
            overrides: [&base.overrides[..], &conditions.overrides].concat(),
            room: conditions.room.clone(),
            dev: true,
            ..base.clone()
        };
        let native =
            || Self::open(&Options { sandbox: false, ..base.clone() }, conditions, report.clone());
        let native = base.sandbox.then(native).transpose()?.map(Box::new);
        let (listen, events) = keep_all_but_builds(report);
        let session = Session::open(options, listen)?;
        let conditions = conditions.clone();
        let mut host =
            Self { session, native, conditions, greetings: Vec::new(), events, _home: home };
        host.greetings = host.listen()?;
        Ok(host)
    }

    /// The lines logged since the last call, unless anything has gone wrong.
    pub fn listen(&mut self) -> Result<Vec<String>, Failure> {
        let (mut logs, mut failure) = (Vec::new(), Failure::default());
        for event in self.events.try_iter() {
            match event {
                Event::Log { message, .. } => logs.push(message),
                Event::Problem(problem) if problem.is_warning() => {}
                Event::Problem(problem) => failure.problems.push(Problem { note: None, ..problem }),
                Event::Fault { mod_id, message, tick, file, line, .. } => {
                    let problem = Problem::new(format!("it failed at tick {tick}: {message}"));
                    let file = file.map(Into::into);
                    failure.problems.push(Problem { file, line, ..problem.of_mod(&mod_id) });
                    failure.faulted = true;
                }
                _ => {}
            }
        }
        if failure.problems.is_empty() { Ok(logs) } else { Err(failure) }
    }
}

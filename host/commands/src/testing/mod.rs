//! Testing mods in the real host: their scenarios, and that they are deterministic.

mod determinism;
mod expression;
mod fields;
mod host;
mod memory;
mod play;
mod reading;
mod scenario;
mod values;

use emberkeep_files::{self as files, Problem};
use emberkeep_mods::{CodeSource, ModFolder};
use emberkeep_session::{Options, Reporter};
use emberkeep_workshop::mods_in;
use host::{Failure, Host};
use scenario::{Conditions, Scenario};
use serde::Serialize;
use std::path::{Path, PathBuf};

/// The name of the test that every mod gets.
const DETERMINISM: &str = "(determinism)";

/// How one test went.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "event", rename = "test")]
pub struct Verdict {
    /// The mod under test.
    #[serde(rename = "mod")]
    pub mod_id: String,
    /// The scenario's file name, without its extension.
    pub name: String,
    /// Whether there were no problems.
    pub passed: bool,
    /// What was wrong.
    #[serde(skip)]
    pub problems: Vec<Problem>,
    /// Whether a mod panicked, crashed or hung.
    #[serde(skip)]
    pub faulted: bool,
}

/// Runs tests.
pub struct Tester {
    /// What every test's session has. Its home is used only for a working folder.
    options: Options,
    report: Reporter,
    /// The last session, for as long as no mod has faulted in it.
    host: Option<Host>,
}

impl Tester {
    /// `report` is told how builds are going.
    pub fn new(options: Options, report: Reporter) -> Self {
        Self { options, report, host: None }
    }

    /// Runs the tests whose names hold `filter`, of a mod or of each mod in a folder.
    pub fn test(&mut self, path: &Path, filter: &str, mut tell: impl FnMut(Verdict)) {
        for path in mods_in(path) {
            match ModFolder::open(&path) {
                Ok(folder) => self.test_mod(&folder, filter, &mut tell),
                Err(problems) => {
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    tell(Verdict::of(&name, "(loading)", Err(problems.into())));
                }
            }
        }
    }

    fn test_mod(&mut self, folder: &ModFolder, filter: &str, tell: &mut impl FnMut(Verdict)) {
        let alone = Conditions { mods: with_dependencies(folder), ..Conditions::default() };
        let files = scenario_files(folder).map_err(Failure::from);
        let files = match self.host(&alone).and(files) {
            Ok(files) => files,
            Err(failure) => return tell(Verdict::of(&folder.id, "(loading)", Err(failure))),
        };
        if DETERMINISM.contains(filter) {
            let outcome = self.test_determinism(folder, &alone);
            tell(self.judge(folder, DETERMINISM, outcome));
        }
        for file in files {
            let name = file.file_stem().unwrap_or_default().to_string_lossy();
            if name.contains(filter) {
                let outcome = self.test_scenario(folder, &alone, &file);
                tell(self.judge(folder, &name, outcome));
            }
        }
    }

    fn test_determinism(&mut self, folder: &ModFolder, alone: &Conditions) -> Result<(), Failure> {
        let host = self.host(alone)?;
        // Only native code can read a clock.
        let is_native = folder.code != CodeSource::None && host.native.is_none();
        let mut tracks = determinism::exercise(host, &folder.id)?.into_iter().enumerate();
        tracks.try_for_each(|(index, it)| it.check(host, &folder.id, is_native && index == 0))
    }

    fn test_scenario(
        &mut self,
        folder: &ModFolder,
        alone: &Conditions,
        file: &Path,
    ) -> Result<(), Failure> {
        let mut scenario = Scenario::read(file, &folder.id)?;
        scenario.conditions.mods.splice(..0, alone.mods.clone());
        let outcome = self.host(&scenario.conditions).and_then(|host| {
            let tracks = play::play(host, &scenario, &folder.id)?;
            tracks.iter().try_for_each(|track| track.check(host, &folder.id, false))
        });
        outcome.map_err(|mut failure| {
            for problem in &mut failure.problems {
                problem.file.get_or_insert_with(|| file.into());
            }
            failure
        })
    }

    /// After a fault, the next test gets another session.
    fn judge(&mut self, folder: &ModFolder, name: &str, outcome: Result<(), Failure>) -> Verdict {
        let verdict = Verdict::of(&folder.id, name, outcome);
        if verdict.faulted {
            self.host = None;
        }
        verdict
    }

    fn host(&mut self, conditions: &Conditions) -> Result<&mut Host, Failure> {
        let host = match self.host.take().filter(|host| host.conditions == *conditions) {
            Some(host) => host,
            None => Host::open(&self.options, conditions, self.report.clone())?,
        };
        Ok(self.host.insert(host))
    }
}

impl Verdict {
    fn of(mod_id: &str, name: &str, outcome: Result<(), Failure>) -> Self {
        let (passed, Failure { problems, faulted }) =
            (outcome.is_ok(), outcome.err().unwrap_or_default());
        Self { mod_id: mod_id.into(), name: name.into(), passed, problems, faulted }
    }
}

fn scenario_files(folder: &ModFolder) -> Result<Vec<PathBuf>, Problem> {
    let Some(tests) = files::child(&folder.path, "tests") else { return Ok(Vec::new()) };
    let unreadable = |error| Problem::new(format!("cannot read this: {error}")).in_file(&tests);
    let all = std::fs::read_dir(&tests).and_then(|it| it.map(|entry| Ok(entry?.path())).collect());
    let mut all: Vec<_> = all.map_err(unreadable)?;
    all.retain(|path| !files::is_litter(path) && files::has_extension(path, &["toml"]));
    all.sort();
    Ok(all)
}

/// A mod's folder, and those beside it that it cannot do without.
fn with_dependencies(folder: &ModFolder) -> Vec<PathBuf> {
    let beside = folder.path.parent().map(mods_in).unwrap_or_default();
    let beside = Vec::from_iter(beside.iter().filter_map(|path| ModFolder::open(path).ok()));
    let mut needed = vec![folder];
    while let Some(next) = beside.iter().find(|it| {
        needed.iter().all(|known| known.id != it.id)
            && needed.iter().any(|known| known.dependencies.contains_key(&it.id))
    }) {
        needed.push(next);
    }
    needed.into_iter().map(|it| it.path.clone()).collect()
}

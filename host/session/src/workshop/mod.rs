//! Keeps a loadout of the mods on disk: reading, building and checking them, in the background.

mod build;
mod roster;
mod scan;
mod watch;

pub use roster::{Loadout, Member};

use crate::event::{Event, Reporter};
use crate::front::Options;
use build::{Build, Prober, Rejection};
use emberkeep_content::{FileCache, ModFolder, Problem};
use emberkeep_loader::{Builder, Flavour, Sdk, Sources};
use roster::Roster;
use scan::Scanner;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;

/// Shared between the session and the threads that work for it.
pub struct Workshop {
    sdk: Sdk,
    builder: Builder,
    prober: Prober,
    scanner: Mutex<Scanner>,
    roster: Mutex<Roster>,
    /// The roster's latest choice, apart so that a tick never waits while it makes the next.
    loadout: Mutex<Arc<Loadout>>,
    /// The problems that the user has been told of, and that still stand.
    told: Mutex<Vec<Problem>>,
    report: Reporter,
    /// Is told when there is a new loadout.
    wake: OnceLock<Box<dyn Fn() + Send + Sync>>,
    pub faulted: AtomicBool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Workshop {
    /// Reads and builds every mod. `folder` is for copies of their libraries.
    pub fn open(
        options: &Options,
        program: Option<PathBuf>,
        folder: PathBuf,
        report: Reporter,
    ) -> Result<Arc<Self>, Problem> {
        let sdk = Sdk::locate()?;
        let absolute = |path: &PathBuf| std::path::absolute(path).unwrap_or_else(|_| path.clone());
        let scanner = Scanner {
            base: sdk.base_mods(),
            extra: options.mods.iter().map(absolute).collect(),
            room: options.map().map(|map| absolute(&map)),
            cache: FileCache::default(),
        };
        let mut roster = Roster::default();
        roster.overrides = options.overrides.clone();
        let workshop = Arc::new(Self {
            builder: Builder::new(sdk.clone()),
            sdk,
            prober: Prober { program, folder },
            scanner: Mutex::new(scanner),
            roster: Mutex::new(roster),
            loadout: Mutex::default(),
            told: Mutex::default(),
            report,
            wake: OnceLock::new(),
            faulted: AtomicBool::new(false),
        });
        workshop.scan();
        workshop.build_stale(Flavour::Optimised);
        workshop.reconcile();
        if options.watch {
            watch::start(&workshop);
        }
        Ok(workshop)
    }

    /// The newest set of mods that works.
    pub fn loadout(&self) -> Arc<Loadout> {
        lock(&self.loadout).clone()
    }

    pub fn has_problems(&self) -> bool {
        !lock(&self.told).is_empty()
    }

    /// Clears a mod's problems, and reports again those with its files, which still stand.
    pub fn retell_problems(&self, mod_id: &str) {
        let (told, mod_id) = (lock(&self.told), Some(mod_id.to_owned()));
        (self.report)(&Event::ProblemsCleared { mod_id: mod_id.clone() });
        for problem in told.iter().filter(|it| it.mod_id == mod_id) {
            (self.report)(&Event::Problem(problem.clone()));
        }
    }

    pub fn on_change(&self, wake: impl Fn() + Send + Sync + 'static) {
        self.wake.get_or_init(|| Box::new(wake));
    }

    /// Takes a build out of play, and returns the loadout without it.
    pub fn condemn(&self, mod_id: &str, hash: u64) -> Arc<Loadout> {
        if let Some(entry) = lock(&self.roster).entries.get_mut(mod_id) {
            entry.condemn(hash);
        }
        self.reconcile();
        self.loadout()
    }

    /// Leaves out all but the base mods, and returns whether there were any others.
    pub fn keep_to_base(&self) -> bool {
        lock(&self.roster).base_only = true;
        self.reconcile()
    }

    fn scan(&self) {
        let findings = lock(&self.scanner).scan();
        findings.update(&mut lock(&self.roster));
    }

    /// Builds each mod whose sources changed since the last attempt. Returns whether any had.
    fn build_stale(&self, flavour: Flavour) -> bool {
        // Mods that share a type must change together, and one save can be seen to reach them in
        // turn. So no build is offered until every mod that is stale has one.
        let mut attempts = BTreeMap::<String, (Sources, Result<Build, Vec<Problem>>)>::new();
        loop {
            let stale = self.stale_mods(|id| !attempts.contains_key(id));
            if stale.is_empty() {
                break;
            }
            let results =
                self.build(&Vec::from_iter(stale.iter().map(|(folder, _)| folder)), flavour);
            for ((folder, sources), result) in stale.into_iter().zip(results) {
                let sources = sources.or(self.builder.last_built_from(&folder));
                attempts.insert(folder.id, (sources, result));
            }
        }
        let (any, mut roster) = (!attempts.is_empty(), lock(&self.roster));
        for (id, (sources, result)) in attempts {
            let Some(entry) = roster.entries.get_mut(&id) else { continue };
            entry.attempted = Some(sources);
            entry.code_problems =
                result.map(|it| entry.build = Some(Arc::new(it))).err().unwrap_or_default();
        }
        any
    }

    fn stale_mods(&self, is_wanted: impl Fn(&String) -> bool) -> Vec<(ModFolder, Sources)> {
        let roster = lock(&self.roster);
        let natives = roster.entries.iter().filter(|(id, entry)| entry.is_native && is_wanted(id));
        let natives: Vec<_> =
            natives.map(|(_, it)| (it.folder.clone(), it.attempted.clone())).collect();
        drop(roster);
        let if_changed = |(folder, attempted): (ModFolder, Option<Sources>)| {
            let sources = self.builder.sources(&folder);
            (attempted.as_ref() != Some(&sources)).then_some((folder, sources))
        };
        natives.into_iter().filter_map(if_changed).collect()
    }

    fn build(&self, folders: &[&ModFolder], flavour: Flavour) -> Vec<Result<Build, Vec<Problem>>> {
        let compiled = folders.iter().filter(|it| self.builder.ready(it, flavour).is_none());
        let (mods, started): (Vec<_>, _) =
            (compiled.map(|it| it.id.clone()).collect(), Instant::now());
        let compiles = !mods.is_empty();
        if compiles {
            (self.report)(&Event::Building { mods });
        }
        let progress = |name: &str| (self.report)(&Event::Compiled { name: name.to_owned() });
        let libraries = self.builder.build(folders, flavour, &progress);
        if compiles {
            (self.report)(&Event::Built { seconds: started.elapsed().as_secs_f32() });
        }

        let checked = folders.iter().zip(libraries).map(|(folder, library)| {
            let checked = self.prober.check(&library?, self.builder.workspace_of(folder));
            checked.map_err(|rejection| self.reject(&folder.id, rejection))
        });
        checked.collect()
    }

    fn reject(&self, mod_id: &str, Rejection { problem, fault }: Rejection) -> Vec<Problem> {
        if let Some(kind) = fault {
            self.faulted.store(true, Relaxed);
            let file =
                problem.line.and(problem.file.as_ref()).map(|it| it.to_string_lossy().into());
            let (mod_id, message, line) = (mod_id.into(), problem.message.clone(), problem.line);
            (self.report)(&Event::Fault {
                mod_id,
                kind,
                message,
                tick: 0,
                file,
                line,
                report: None,
            });
        }
        problem.of_mod(mod_id).into()
    }

    /// Chooses the loadout again, says what is newly wrong or mended, and returns whether it changed.
    fn reconcile(&self) -> bool {
        let mut roster = lock(&self.roster);
        let changed = roster.reconcile();
        let (problems, mut told) = (roster.problems(), lock(&self.told));
        let chosen = roster.current.clone();
        drop(std::mem::replace(&mut *lock(&self.loadout), chosen));
        drop(roster);
        let mended = told.iter().filter(|it| !problems.contains(it));
        for mod_id in mended.map(|it| it.mod_id.clone()).collect::<BTreeSet<_>>() {
            told.retain(|it| it.mod_id != mod_id);
            (self.report)(&Event::ProblemsCleared { mod_id });
        }
        for problem in problems.iter().filter(|it| !told.contains(it)) {
            (self.report)(&Event::Problem(problem.clone()));
        }
        *told = problems;
        if let Some(wake) = self.wake.get().filter(|_| changed) {
            wake();
        }
        changed
    }
}

//! Opens and closes libraries on a thread of its own, so that no tick waits for one.

use crate::marker::Marker;
use crate::protocol::{EncodedCatalog, LibraryFile};
use emberkeep_api::Name;
use emberkeep_files::Problem;
use emberkeep_native::Reloader;
use emberkeep_sandbox::{SandboxedCode, limits};
use emberkeep_sim::catalog::Catalog;
use emberkeep_sim::{Levels, LinkError, ModCode, ModSlot};
use rayon::prelude::*;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Weak};

/// As much as a main thread has, since mods run on these threads.
pub const STACK: usize = 8 << 20;

/// A set of mods, ready to run.
#[derive(Default)]
pub struct Loaded {
    pub mods: Vec<ModSlot>,
    pub catalog: Arc<Catalog>,
    pub levels: Arc<Levels>,
}

type Outcome = Result<Loaded, LinkError>;

/// What is to be loaded.
pub struct Order {
    pub libraries: Vec<LibraryFile>,
    pub catalog: EncodedCatalog,
}

enum Job {
    Open(Order, Sender<Outcome>),
    Close(Loaded),
}

pub struct Loader {
    jobs: Sender<Job>,
    /// The outcome of the latest job. Those of earlier ones are dropped.
    latest: Option<Receiver<Outcome>>,
}

impl Loader {
    pub fn start(marker: Arc<Marker>, staging: PathBuf) -> Self {
        let (jobs, queue) = channel();
        let work = move || {
            let reloader = Reloader::new(staging.clone());
            let (open, levels) = Default::default();
            let mut libraries = OpenLibraries { marker, staging, reloader, open, levels };
            for job in queue {
                match job {
                    // Nobody listens if a later job has replaced this one.
                    Job::Open(order, done) => drop(done.send(libraries.open_all(order))),
                    Job::Close(loaded) => {
                        loaded.mods.into_iter().for_each(|it| libraries.close(it))
                    }
                }
            }
        };
        let thread = std::thread::Builder::new().name("loader".into()).stack_size(STACK);
        thread.spawn(work).expect("a thread to load on");
        Self { jobs, latest: None }
    }

    pub fn load(&mut self, order: Order) {
        let (done, outcome) = channel();
        self.give(Job::Open(order, done));
        self.latest = Some(outcome);
    }

    /// Lets go of mods that have been swapped out.
    pub fn close(&self, replaced: Loaded) {
        self.give(Job::Close(replaced));
    }

    fn give(&self, job: Job) {
        self.jobs.send(job).expect("the loader outlives its handle");
    }

    pub fn take(&mut self, wait: bool) -> Option<Outcome> {
        let latest = self.latest.as_ref()?;
        let outcome = if wait { latest.recv().ok() } else { latest.try_recv().ok() }?;
        self.latest = None;
        Some(outcome)
    }
}

/// The builds that are open. One closes when the last program that uses it is dropped.
struct OpenLibraries {
    marker: Arc<Marker>,
    staging: PathBuf,
    reloader: Reloader,
    open: HashMap<(String, u64), Weak<dyn ModCode>>,
    /// Those of the last set, most of which the next will share.
    levels: Arc<Levels>,
}

impl OpenLibraries {
    fn open_all(&mut self, Order { libraries, catalog }: Order) -> Outcome {
        self.open.retain(|_, code| code.strong_count() > 0);
        // All are staged first, so that hot-lib-reloader notices them in one wait.
        let staged: Vec<_> = libraries
            .iter()
            .map(|it| it.is_rebuilt && !it.is_sandboxed && self.stage(it))
            .collect();
        let catalog = catalog.decode();
        // A module can neither crash nor hang, so the new ones are opened together, and unwatched.
        let is_new = |it: &LibraryFile| !self.open.contains_key(&(it.mod_id.clone(), it.hash));
        let wanted = Vec::from_iter(libraries.iter().filter(|it| it.is_sandboxed && is_new(it)));
        let mut modules = HashMap::new();
        // Asking would start the threads.
        if wanted.len() > 1 {
            modules.par_extend(wanted.into_par_iter().map(|it| (&it.mod_id, open_module(it))));
        }
        let mods = libraries.iter().zip(staged);
        let mods =
            mods.map(|(file, is_staged)| self.open(file, is_staged, modules.remove(&file.mod_id)));
        let mods = emberkeep_scripted::enlist(&mods.collect::<Result<Vec<_>, _>>()?, &catalog);
        self.levels = Arc::new(Levels::of(&catalog, &self.levels));
        Ok(Loaded { mods, catalog, levels: self.levels.clone() })
    }

    /// Returns whether it could. If not, the library is opened where it is.
    fn stage(&self, file: &LibraryFile) -> bool {
        let stage = |()| emberkeep_native::stage(&self.staging, &file.mod_id, &file.path);
        std::fs::create_dir_all(&self.staging).and_then(stage).is_ok()
    }

    /// Closing a library runs some of its code too.
    fn close(&self, slot: ModSlot) {
        self.marker.loading.enter(Name::new(&slot.id));
        drop(slot);
        self.marker.loading.leave();
    }

    fn open(
        &mut self,
        file: &LibraryFile,
        is_staged: bool,
        module: Option<Opened>,
    ) -> Result<ModSlot, LinkError> {
        let (id, key) = (file.mod_id.clone(), (file.mod_id.clone(), file.hash));
        if let Some(code) = self.open.get(&key).and_then(Weak::upgrade) {
            return Ok(ModSlot { id, code });
        }
        self.marker.loading.enter(Name::new(&id));
        let opened = match (file.is_sandboxed, is_staged) {
            (true, _) => module.unwrap_or_else(|| open_module(file)),
            (false, true) => self.reloader.open(&id, file.hash, &file.path).map(shared),
            (false, false) => emberkeep_native::open(&file.path).map(shared),
        };
        self.marker.loading.leave();
        let code = opened.map_err(|it| LinkError { mod_id: id.clone(), message: it.message })?;
        self.open.insert(key, Arc::downgrade(&code));
        Ok(ModSlot { id, code })
    }
}

type Opened = Result<Arc<dyn ModCode>, Problem>;

fn open_module(file: &LibraryFile) -> Opened {
    Ok(shared(SandboxedCode::open(emberkeep_files::read(&file.path, limits::MODULE as u64)?)?))
}

fn shared(code: impl ModCode + 'static) -> Arc<dyn ModCode> {
    Arc::new(code)
}

//! Opens libraries on a thread of its own, so that no tick waits for one.

use crate::marker::Marker;
use crate::protocol::LibraryFile;
use emberkeep_api::Name;
use emberkeep_loader::Reloader;
use emberkeep_sim::catalog::Catalog;
use emberkeep_sim::{LinkError, ModCode, ModSlot};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Weak};

/// A set of mods, ready to run.
#[derive(Default)]
pub struct Loaded {
    pub mods: Vec<ModSlot>,
    pub catalog: Arc<Catalog>,
}

type Outcome = Result<Loaded, LinkError>;

pub struct Loader {
    jobs: Sender<(Vec<LibraryFile>, Arc<Catalog>, Sender<Outcome>)>,
    /// The outcome of the latest job. Those of earlier ones are dropped.
    latest: Option<Receiver<Outcome>>,
}

impl Loader {
    pub fn start(marker: Arc<Marker>, staging: PathBuf) -> Self {
        let (jobs, queue) = channel::<(Vec<LibraryFile>, _, Sender<Outcome>)>();
        let work = move || {
            let mut shelf =
                Shelf { marker, reloader: Reloader::new(staging), open: HashMap::new() };
            for (libraries, catalog, done) in queue {
                shelf.open.retain(|_, code| code.strong_count() > 0);
                let mods = libraries.iter().map(|it| shelf.open(it)).collect::<Result<_, _>>();
                // Nobody listens if a later job has replaced this one.
                let _ = done.send(mods.map(|mods| Loaded { mods, catalog }));
            }
        };
        let thread = std::thread::Builder::new().name("loader".into()).stack_size(super::STACK);
        thread.spawn(work).expect("a thread to load on");
        Self { jobs, latest: None }
    }

    pub fn load(&mut self, libraries: Vec<LibraryFile>, catalog: Arc<Catalog>) {
        let (done, outcome) = channel();
        self.jobs.send((libraries, catalog, done)).expect("the loader outlives its handle");
        self.latest = Some(outcome);
    }

    pub fn take(&mut self, wait: bool) -> Option<Outcome> {
        let latest = self.latest.as_ref()?;
        let outcome = if wait { latest.recv().ok() } else { latest.try_recv().ok() }?;
        self.latest = None;
        Some(outcome)
    }
}

/// The builds that are open. One closes when the last program that uses it is dropped.
struct Shelf {
    marker: Arc<Marker>,
    reloader: Reloader,
    open: HashMap<(String, u64), Weak<ModCode>>,
}

impl Shelf {
    fn open(&mut self, file: &LibraryFile) -> Result<ModSlot, LinkError> {
        let (id, key) = (file.mod_id.clone(), (file.mod_id.clone(), file.hash));
        if let Some(code) = self.open.get(&key).and_then(Weak::upgrade) {
            return Ok(ModSlot { id, code });
        }
        self.marker.loading.enter(Name::new(&id));
        let opened = match file.staged {
            true => self.reloader.open(&id, file.hash, &file.path),
            false => emberkeep_loader::open(&file.path),
        };
        self.marker.loading.leave();
        let code =
            Arc::new(opened.map_err(|it| LinkError { mod_id: id.clone(), message: it.message })?);
        self.open.insert(key, Arc::downgrade(&code));
        Ok(ModSlot { id, code })
    }
}

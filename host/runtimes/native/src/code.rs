//! An opened mod: the host's side of its root module.

#![allow(unsafe_code)]

use emberkeep_abi::declare::{Declarations, Panic};
use emberkeep_abi::{Call, ModRoot_Ref, PART, Sink};
use emberkeep_boundary::{Batch, Halt, Instance, ModCode, Part};
use emberkeep_files::Problem;
use std::any::Any;
use std::sync::Arc;

pub const REBUILD: &str = "build it again against this game's emberkeep-api";

/// One build of one native mod.
pub struct NativeCode {
    declarations: Declarations,
    root: ModRoot_Ref,
    callbacks: *mut (),
    /// Dropped last: `root` points into it.
    _library: Box<dyn Any + Send + Sync>,
}

// SAFETY: the callbacks are a list of functions that the API requires to be `Send + Sync`.
unsafe impl Send for NativeCode {}
// SAFETY: as above.
unsafe impl Sync for NativeCode {}

impl NativeCode {
    /// Runs the mod's entry point. `root` must have passed the layout checks, and `library` is
    /// whatever keeps it mapped.
    pub fn open(root: ModRoot_Ref, library: impl Any + Send + Sync) -> Result<Self, Problem> {
        let unreadable = |error| {
            Problem::new(format!("its declarations cannot be read: {error}")).advise(REBUILD)
        };
        let mut reply = Vec::new();
        let callbacks = root.open()(Sink::new(&mut |bytes| reply.extend_from_slice(bytes)));
        if callbacks.is_null() {
            let Panic { message, file, line } =
                rmp_serde::from_slice(&reply).map_err(unreadable)?;
            let problem = Problem::new(format!("it panicked while registering: {message}"));
            return Err(Problem { line: Some(line), ..problem.in_file(&file) });
        }
        let mut this = Self {
            declarations: Declarations::default(),
            root,
            callbacks,
            _library: Box::new(library),
        };
        this.declarations = rmp_serde::from_slice(&reply).map_err(unreadable)?;
        Ok(this)
    }

    /// What it registered.
    pub fn declarations(&self) -> &Declarations {
        &self.declarations
    }

    /// `call` must be that of a batch or a part, which are as their system was declared to need.
    #[inline]
    fn run(&self, system: u32, call: &Call) -> Result<(), Halt> {
        let mut panic = None;
        let mut receive = |bytes: &[u8]| panic = Some(rmp_serde::from_slice(bytes));
        // SAFETY: the library is open.
        unsafe { self.root.run()(self.callbacks, system, call, Sink::new(&mut receive)) };
        panic.map_or(Ok(()), |panic| Err(Halt::Panic(panic.unwrap_or_default())))
    }
}

impl Drop for NativeCode {
    fn drop(&mut self) {
        // SAFETY: the callbacks came from this root, and are closed once.
        unsafe { self.root.close()(self.callbacks) };
    }
}

impl ModCode for NativeCode {
    fn declarations(&self) -> &Declarations {
        &self.declarations
    }

    fn start(self: Arc<Self>) -> Box<dyn Instance> {
        Box::new(Shared(self))
    }

    fn can_split(&self, system: u32) -> bool {
        self.declarations.parallel.contains(&system)
    }

    fn run_part(&self, system: u32, part: Part<'_>) -> Result<(), Halt> {
        self.run(system | PART, part.call())
    }
}

/// A library keeps nothing for a run, so all runs call the same one.
struct Shared(Arc<NativeCode>);

impl Instance for Shared {
    fn run(&mut self, system: u32, batch: Batch<'_>) -> Result<u64, Halt> {
        self.0.run(system, batch.call()).map(|()| 0)
    }
}

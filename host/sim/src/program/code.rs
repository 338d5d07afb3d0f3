//! An opened mod: the host's side of the root module, or scripts in its place.

#![allow(unsafe_code)]

use crate::script::Scripts;
use crate::services::script::{Batch, Runner};
use emberkeep_abi::declare::{Declarations, Panic};
use emberkeep_abi::{Call, ModRoot_Ref, Sink};
use emberkeep_api::__private::declare_vocabulary;
use std::any::Any;
use std::sync::Arc;

/// The code of one build of one mod.
pub struct ModCode {
    declarations: Declarations,
    systems: Systems,
}

enum Systems {
    Library(Library),
    Scripts(Box<Runner>),
}

struct Library {
    root: ModRoot_Ref,
    instance: *mut (),
    /// Dropped last: `root` points into it.
    _library: Box<dyn Any + Send + Sync>,
}

// SAFETY: the instance is a list of functions that the API requires to be `Send + Sync`.
unsafe impl Send for Library {}
// SAFETY: as above.
unsafe impl Sync for Library {}

/// Why a mod could not be opened.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// Its entry point panicked.
    #[error("it panicked while registering: {}", .0.message)]
    Panicked(Panic),
    /// It spoke of something that this host does not know.
    #[error("its declarations cannot be read: {0}")]
    Unreadable(#[from] rmp_serde::decode::Error),
}

impl ModCode {
    /// Runs the mod's entry point. `root` must have passed the layout checks, and `library` is
    /// whatever keeps it mapped.
    pub fn open(root: ModRoot_Ref, library: impl Any + Send + Sync) -> Result<Self, OpenError> {
        let mut reply = Vec::new();
        let instance = root.open()(Sink::new(&mut |bytes| reply.extend_from_slice(bytes)));
        if instance.is_null() {
            return Err(OpenError::Panicked(rmp_serde::from_slice(&reply)?));
        }
        let systems = Systems::Library(Library { root, instance, _library: Box::new(library) });
        Ok(Self { declarations: rmp_serde::from_slice(&reply)?, systems })
    }

    pub(crate) fn scripted(scripts: Arc<Scripts>) -> Self {
        let mut declarations = scripts.declarations.clone();
        declarations.types.extend(declare_vocabulary());
        Self { declarations, systems: Systems::Scripts(Runner::new(scripts).into()) }
    }

    pub(crate) fn is_scripted(&self) -> bool {
        matches!(self.systems, Systems::Scripts(_))
    }

    /// Whether it is scripts that have used up this tick's steps.
    #[inline]
    pub(crate) fn is_spent(&self, tick: u32) -> bool {
        matches!(&self.systems, Systems::Scripts(runner) if runner.is_spent(tick))
    }

    /// What it registered.
    pub fn declarations(&self) -> &Declarations {
        &self.declarations
    }

    /// # Safety
    /// `call` must be as [`Call`] describes, for the system as it was declared.
    pub(crate) unsafe fn run(&self, system: u32, call: &Call) -> Result<(), Panic> {
        let library = match &self.systems {
            Systems::Library(library) => library,
            Systems::Scripts(runner) => {
                // SAFETY: the caller's promise, and linking checked the length of the event.
                runner.run(system, unsafe { Batch::new(call, runner.event_length(system)) });
                return Ok(());
            }
        };
        let mut panic = None;
        let mut receive = |bytes: &[u8]| panic = Some(rmp_serde::from_slice(bytes));
        // SAFETY: the instance is open, and the rest is the caller's promise.
        unsafe { library.root.run()(library.instance, system, call, Sink::new(&mut receive)) };
        panic.map_or(Ok(()), |panic| Err(panic.unwrap_or_default()))
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        // SAFETY: the instance came from this root, and is closed once.
        unsafe { self.root.close()(self.instance) };
    }
}

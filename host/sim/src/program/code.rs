//! An opened mod: the host's side of the root module.

#![allow(unsafe_code)]

use emberkeep_abi::declare::{Declarations, Panic};
use emberkeep_abi::{Call, ModRoot_Ref, Sink};
use std::any::Any;

/// The code of one build of one mod.
pub struct ModCode {
    root: ModRoot_Ref,
    instance: *mut (),
    declarations: Declarations,
    /// Dropped last: `root` points into it.
    _library: Box<dyn Any + Send + Sync>,
}

// SAFETY: the instance is a list of functions that the API requires to be `Send + Sync`.
unsafe impl Send for ModCode {}
// SAFETY: as above.
unsafe impl Sync for ModCode {}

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
        let declarations = Declarations::default();
        let mut code = Self { root, instance, declarations, _library: Box::new(library) };
        code.declarations = rmp_serde::from_slice(&reply)?;
        Ok(code)
    }

    /// What it registered.
    pub fn declarations(&self) -> &Declarations {
        &self.declarations
    }

    /// # Safety
    /// `call` must be as [`Call`] describes, for the system as it was declared.
    pub(crate) unsafe fn run(&self, system: u32, call: &Call) -> Result<(), Panic> {
        let mut panic = None;
        let mut receive = |bytes: &[u8]| panic = Some(rmp_serde::from_slice(bytes));
        // SAFETY: the instance is open, and the rest is the caller's promise.
        unsafe { self.root.run()(self.instance, system, call, Sink::new(&mut receive)) };
        panic.map_or(Ok(()), |panic| Err(panic.unwrap_or_default()))
    }
}

impl Drop for ModCode {
    fn drop(&mut self) {
        // SAFETY: the instance came from this root, and is closed once.
        unsafe { self.root.close()(self.instance) };
    }
}

//! The binary boundary between the host and a mod. Modders use `emberkeep-api` instead.
//!
//! Compiled mods must load in every later host, so each part grows in one way only:
//!
//! | Part | May change by | Checked by |
//! |---|---|---|
//! | [`ModRoot`], [`Call`] and the other types here | nothing | abi_stable |
//! | [`HostTable`] | functions at the end | abi_stable, the mod's table against the host's |
//! | [`declare`], sent as MessagePack | fields with defaults | serde |
//! | components and events, as packed bytes | fields at the end | their [`schema`], at load |
//! | queries and answers, as packed bytes | fields at the end | a test, against the released schemas |
//!
//! A record that lies within another cannot grow in place: what a `Filter` or an `Area` gains goes
//! at the end of each query that holds one.

// This crate is the ABI glue, and abi_stable's derives generate undocumented items.
#![allow(unsafe_code, missing_docs, non_camel_case_types, non_local_definitions)]

pub mod declare;
pub mod schema;
mod table;

pub use abi_stable;
pub use table::{HostTable, HostTable_Ref};

use abi_stable::library::RootModule;
use abi_stable::sabi_types::VersionStrings;
use abi_stable::std_types::RSlice;
use abi_stable::type_layout::TypeLayout;
use abi_stable::{StableAbi, declare_root_module_statics, package_version_strings};
use std::marker::PhantomData;

/// Rises whenever the boundary grows. A host loads mods of its own level and below.
pub const LEVEL: u32 = 1;

/// How many components one system can take.
pub const MAX_COLUMNS: usize = 4;

/// All that a mod exports.
#[repr(C)]
#[derive(StableAbi)]
#[sabi(kind(Prefix(prefix_ref = ModRoot_Ref)), missing_field(panic))]
pub struct ModRoot {
    /// The [`LEVEL`] that the mod was built against.
    pub level: u32,
    /// The version of `emberkeep-api` that it was built against, for messages.
    pub api_version: VersionStrings,
    /// The `&'static TypeLayout` of its [`HostTable_Ref`]. The table itself crosses as an opaque
    /// pointer, or else a host with one more function would refuse every older mod.
    pub table_layout: extern "C" fn() -> *const (),
    /// Runs the mod's entry point. Sends [`declare::Declarations`] and returns an instance, or
    /// sends a [`declare::Panic`] and returns null.
    pub open: extern "C" fn(reply: Sink<'_>) -> *mut (),
    /// Runs one declared system. Sends a [`declare::Panic`] if it panicked.
    pub run: unsafe extern "C" fn(instance: *mut (), system: u32, call: &Call, panic: Sink<'_>),
    /// Frees an instance.
    #[sabi(last_prefix_field)]
    pub close: unsafe extern "C" fn(instance: *mut ()),
}

impl RootModule for ModRoot_Ref {
    declare_root_module_statics! {ModRoot_Ref}
    const BASE_NAME: &'static str = "emberkeep_mod";
    const NAME: &'static str = "emberkeep_mod";
    const VERSION_STRINGS: VersionStrings = package_version_strings!();
}

/// This build's answer for [`ModRoot::table_layout`].
pub extern "C" fn table_layout() -> *const () {
    std::ptr::from_ref::<TypeLayout>(HostTable_Ref::LAYOUT).cast()
}

/// Exports the root that `$make` returns, under the symbol that abi_stable looks for. Its own
/// attribute would make every mod depend on it by name.
#[macro_export]
macro_rules! export_root {
    ($make:expr) => {
        const _: () = {
            use $crate::abi_stable::library as sabi;
            extern "C" fn load() -> sabi::RootModuleResult {
                sabi::__call_root_module_loader::<$crate::ModRoot_Ref>($make)
            }
            #[unsafe(export_name = "_1as_0lib_1header_0root_bmodule_bloader")]
            // SAFETY: `load` returns the module type named here.
            static HEADER: sabi::LibHeader = unsafe {
                sabi::LibHeader::from_constructor::<$crate::ModRoot_Ref>(
                    load,
                    sabi::CheckTypeLayout::Yes,
                )
            };
        };
    };
}

/// One system's work for one batch of rows. Every pointer holds until the call returns.
#[repr(C)]
#[derive(StableAbi)]
pub struct Call {
    /// A [`HostTable_Ref`].
    pub table: *const (),
    pub context: Context,
    pub tick: u32,
    /// Derived from the run's seed, the system and the event, to key random numbers with.
    pub salt: u64,
    /// The entity that carries the rules and the globals.
    pub world: u64,
    pub rows: *const Row,
    pub row_count: usize,
    /// The host rewrites these when a spawn moves a column, so read them afresh for each access.
    pub columns: *const Columns,
    /// The event's bytes for a handler, otherwise null.
    pub event: *mut u8,
}

/// One entity in a batch. Rows stay put for a whole phase: columns only grow until it ends.
#[repr(C)]
#[derive(StableAbi, Clone, Copy)]
pub struct Row {
    /// The entity whose components these are.
    pub entity: u64,
    /// The entity that acts: the same, or for an upgrade or status its holder.
    pub actor: u64,
    /// The tuning of the entity's definition.
    pub tuning: *const u8,
    /// The actor's row in the body, motor and look columns.
    pub actor_row: u32,
    /// How many times an upgrade or status is held; otherwise 1.
    pub stacks: u32,
    /// The entity's row in each of the system's own columns.
    pub rows: [u32; MAX_COLUMNS],
}

/// The columns that a call reads and writes in place.
#[repr(C)]
#[derive(StableAbi, Clone, Copy)]
pub struct Columns {
    pub body: Column,
    pub motor: Column,
    pub look: Column,
    pub own: [Column; MAX_COLUMNS],
}

/// Packed records. The stride is the host's, which may be longer than the mod's idea of them.
#[repr(C)]
#[derive(StableAbi, Clone, Copy)]
pub struct Column {
    pub bytes: *mut u8,
    pub stride: usize,
}

/// Where one record lives, until the next call to the host.
#[repr(C)]
#[derive(StableAbi, Clone, Copy)]
pub struct Place {
    /// Null if there is no such record.
    pub bytes: *mut u8,
    /// The length of the type's records, as the host has them.
    pub length: u32,
    /// False if the mod never declared the type.
    pub declared: bool,
}

/// The host's side of a call, opaque to the mod.
#[repr(transparent)]
#[derive(StableAbi, Clone, Copy)]
pub struct Context(*mut ());

impl Context {
    /// # Safety
    /// `host` must be what the table's functions expect, for as long as the context is used.
    pub unsafe fn new(host: *mut ()) -> Self {
        Self(host)
    }

    pub fn as_ptr(self) -> *mut () {
        self.0
    }
}

/// Takes answers as borrowed bytes, so that neither side frees what the other allocated.
#[repr(C)]
#[derive(StableAbi)]
pub struct Sink<'a> {
    receiver: *mut (),
    deliver: unsafe extern "C" fn(receiver: *mut (), bytes: RSlice<'_, u8>),
    borrow: PhantomData<&'a mut ()>,
}

impl<'a> Sink<'a> {
    /// A sink that hands each answer to `receiver`, which must not panic.
    #[inline]
    pub fn new<F: FnMut(&[u8])>(receiver: &'a mut F) -> Self {
        unsafe extern "C" fn deliver<F: FnMut(&[u8])>(receiver: *mut (), bytes: RSlice<'_, u8>) {
            // SAFETY: `new` made the pointer from an `F` that the sink still borrows.
            unsafe { (*receiver.cast::<F>())(bytes.as_slice()) }
        }
        let receiver = std::ptr::from_mut(receiver).cast();
        Self { receiver, deliver: deliver::<F>, borrow: PhantomData }
    }

    #[inline]
    pub fn send(&mut self, bytes: &[u8]) {
        // SAFETY: `new` paired this function with this receiver.
        unsafe { (self.deliver)(self.receiver, bytes.into()) }
    }
}

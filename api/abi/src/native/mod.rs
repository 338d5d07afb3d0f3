//! The boundary as a native library meets it.

mod call;
mod table;

pub use abi_stable;
pub use call::{Call, Column, Columns, Context, Place, Row, Sink};
pub use table::{Bytes, HostTable, HostTable_Ref, Text};

use abi_stable::library::RootModule;
use abi_stable::sabi_types::VersionStrings;
use abi_stable::type_layout::TypeLayout;
use abi_stable::{StableAbi, declare_root_module_statics, package_version_strings};

/// With the number of a [parallel](crate::declare::Declarations::parallel) system, has it run only
/// the call's rows, beside other such calls. The event is eight zero bytes, in which it can leave a
/// handle on work for later.
pub const PART: u32 = 1 << 31;
/// With the same, has it do that work. The event is those bytes, and the rows mean nothing.
pub const FINISH: u32 = 1 << 30;

/// All that a mod exports.
#[repr(C)]
#[derive(StableAbi)]
#[sabi(kind(Prefix(prefix_ref = ModRoot_Ref)), missing_field(panic))]
pub struct ModRoot {
    /// The [`crate::LEVEL`] that the mod was built against.
    pub level: u32,
    /// The version of `emberkeep-api` that it was built against, for messages.
    pub api_version: VersionStrings,
    /// The `&'static TypeLayout` of its [`HostTable_Ref`]. The table itself crosses as an opaque
    /// pointer, or else a host with one more function would refuse every older mod.
    pub table_layout: extern "C" fn() -> *const (),
    /// Runs the mod's entry point. Sends [`crate::declare::Declarations`] and returns an instance, or
    /// sends a [`crate::declare::Panic`] and returns null.
    pub open: extern "C" fn(reply: Sink<'_>) -> *mut (),
    /// Runs one declared system. Sends a [`crate::declare::Panic`] if it panicked.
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

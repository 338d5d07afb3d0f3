//! The functions that a mod exports. No panic gets past them.

use super::Batch;
use crate::Registry;
use crate::registry::Callback;
use emberkeep_abi::abi_stable::package_version_strings;
use emberkeep_abi::abi_stable::prefix_type::{PrefixRef, WithMetadata};
use emberkeep_abi::declare::Panic;
use emberkeep_abi::{Call, FINISH, ModRoot, ModRoot_Ref, PART, Sink};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, Once, PoisonError};

/// A mod's entry point.
pub trait Entry {
    /// Registers everything in the mod.
    fn register(game: &mut Registry);
}

/// What `#[emberkeep_api::main]` expands to.
#[doc(hidden)]
#[macro_export]
macro_rules! __export_mod {
    ($register:ident) => {
        const _: () = {
            struct __Mod;
            impl $crate::__private::Entry for __Mod {
                fn register(game: &mut $crate::Registry) {
                    $register(game)
                }
            }
            $crate::__private::abi::export_root!($crate::__private::root::<__Mod>);
        };
    };
}

/// The root module of the mod whose entry point is `E`.
pub fn root<E: Entry>() -> ModRoot_Ref {
    extern "C" fn open_entry<E: Entry>(reply: Sink<'_>) -> *mut () {
        open(E::register, reply)
    }
    let root: &'static WithMetadata<ModRoot> = const {
        &WithMetadata::new(ModRoot {
            level: emberkeep_abi::LEVEL,
            api_version: package_version_strings!(),
            table_layout: emberkeep_abi::table_layout,
            open: open_entry::<E>,
            run,
            close,
        })
    };
    ModRoot_Ref(PrefixRef::from_ref(root))
}

/// Runs an entry point, as `ModRoot::open` promises.
fn open(register: fn(&mut Registry), mut reply: Sink<'_>) -> *mut () {
    note_panic_places();
    let mut game = Registry::new();
    if !guard(&mut reply, || register(&mut game)) {
        return std::ptr::null_mut();
    }
    let (declarations, callbacks) = game.finish();
    send(&mut reply, &declarations);
    Box::into_raw(Box::new(callbacks)).cast()
}

unsafe extern "C" fn run(instance: *mut (), system: u32, call: &Call, mut panic: Sink<'_>) {
    // SAFETY: the host passes what `open` returned, and has not closed it.
    let callbacks = unsafe { &*instance.cast::<Vec<Callback>>() };
    let stage = system & (PART | FINISH);
    guard(&mut panic, || callbacks[(system ^ stage) as usize](&Batch(call, stage)));
}

unsafe extern "C" fn close(instance: *mut ()) {
    // SAFETY: the host passes what `open` returned, once.
    drop(unsafe { Box::from_raw(instance.cast::<Vec<Callback>>()) });
}

/// Not a thread-local, because one with a destructor would keep the library mapped for good.
static LAST_PANIC_PLACE: Mutex<Option<(String, u32)>> = Mutex::new(None);

/// Each library has its own copy of `std`, so only a hook in here learns where a panic was.
fn note_panic_places() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let outer = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |info| {
            let place = info.location().map(|at| (at.file().to_owned(), at.line()));
            *LAST_PANIC_PLACE.lock().unwrap_or_else(PoisonError::into_inner) = place;
            if !GUARDED.get() {
                outer(info);
            }
        }));
    });
}

thread_local! {
    /// Whether a panic on this thread will be reported to the host, and so need not be printed.
    static GUARDED: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Returns whether `work` finished, and otherwise sends its panic.
fn guard(report: &mut Sink<'_>, work: impl FnOnce()) -> bool {
    GUARDED.set(true);
    let result = catch_unwind(AssertUnwindSafe(work));
    GUARDED.set(false);
    let Err(payload) = result else { return true };
    let text = payload.downcast_ref::<&str>().copied();
    let text = text.or_else(|| payload.downcast_ref::<String>().map(String::as_str));
    let place = LAST_PANIC_PLACE.lock().unwrap_or_else(PoisonError::into_inner).clone();
    let (file, line) = place.unwrap_or_default();
    send(report, &Panic { message: text.unwrap_or("a panic with no message").into(), file, line });
    false
}

fn send(sink: &mut Sink<'_>, message: &impl serde::Serialize) {
    sink.send(&rmp_serde::to_vec_named(message).expect("plain data always encodes"));
}

//! The server and the probe as processes of their own.

use crate::marker::Marker;
use crate::protocol::{Greeting, PROBE, Probed, SERVE};
use crate::server::{self, watchdog};
use crate::wire;
use emberkeep_api::Name;
use ipc_channel::ipc::IpcSender;
use std::error::Error;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// If a session started this process to be its server or to try a library, does that and exits.
pub fn serve_if_asked() {
    let arguments: Vec<OsString> = std::env::args_os().skip(1).collect();
    let outcome = match &arguments[..] {
        [role, folder, address, threads] if role == SERVE => {
            serve(folder.as_ref(), address, threads)
        }
        [role, library, marker, answer] if role == PROBE => {
            probe(library.as_ref(), marker.as_ref(), answer.as_ref())
        }
        _ => return,
    };
    if let Err(error) = &outcome {
        eprintln!("error: the simulation's process could not start: {error}");
    }
    std::process::exit(outcome.is_err().into());
}

fn supervised(marker: &Path) -> std::io::Result<Arc<Marker>> {
    let marker = Arc::new(Marker::open(marker)?);
    watchdog::start(marker.clone());
    #[cfg(windows)]
    crash_quietly();
    // A mod's panics go to the hook in its own copy of `std`, so any that come here are the host's.
    let (report, marks) = (std::panic::take_hook(), marker.clone());
    std::panic::set_hook(Box::new(move |info| {
        marks.host_panicked.store(1, Relaxed);
        report(info);
        std::process::abort();
    }));
    Ok(marker)
}

/// Windows would hold a crashed process still behind a dialog, and the run with it.
#[cfg(windows)]
#[allow(unsafe_code)]
fn crash_quietly() {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn SetErrorMode(mode: u32) -> u32;
        safe fn SetUnhandledExceptionFilter(filter: extern "system" fn(usize) -> i32) -> usize;
    }
    extern "system" fn end_at_once(_: usize) -> i32 {
        const EXCEPTION_EXECUTE_HANDLER: i32 = 1;
        EXCEPTION_EXECUTE_HANDLER
    }
    SetUnhandledExceptionFilter(end_at_once);
    const SEM_FAILCRITICALERRORS: u32 = 1;
    const SEM_NOGPFAULTERRORBOX: u32 = 2;
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
}

fn serve(folder: &Path, address: &OsString, threads: &OsString) -> Result<(), Box<dyn Error>> {
    let marker = supervised(&folder.join("marker"))?;
    let (front_end, own_end) = wire::line()?;
    // Never written to, so that even a server stuck in a mod hears that its front has gone.
    let (pulse, listener) = ipc_channel::ipc::channel::<()>()?;
    let front = IpcSender::<Greeting>::connect(address.to_string_lossy().into_owned())?;
    front.send((front_end, pulse))?;

    // Windows will not delete a loaded library, so there the next session clears up.
    let abandoned = folder.parent().filter(|_| !cfg!(windows)).map(Path::to_owned);
    std::thread::Builder::new().name("pulse".into()).spawn(move || {
        // A front that ends in good order kills this process first, so this one has died.
        let _ = listener.recv();
        let _ = abandoned.map(std::fs::remove_dir_all);
        std::process::exit(0);
    })?;
    server::serve(own_end, marker, folder, threads.to_string_lossy().parse()?);
    loop {
        std::thread::park();
    }
}

fn probe(library: &Path, marker: &Path, answer: &Path) -> Result<(), Box<dyn Error>> {
    let marker = supervised(marker)?;
    marker.loading.enter(Name::new("the library"));
    let probed: Probed = emberkeep_native::Checked::open(library).and_then(|checked| {
        // From here on, a crash is the mod's own doing, not a damaged file's.
        marker.ticking.enter(Name::new("its entry point"));
        Ok(checked.register()?.declarations().clone())
    });
    Ok(std::fs::write(answer, rmp_serde::to_vec_named(&probed)?)?)
}

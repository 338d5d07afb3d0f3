//! The line to the server, in another process or on another thread.

use crate::marker::Marker;
use crate::protocol::{Greeting, Reply, Request, SERVE, command_for};
use crate::wire::{self, End};
use emberkeep_api::Name;
use emberkeep_files::Problem;
use ipc_channel::ipc::{IpcOneShotServer, IpcSender};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;
use tempfile::TempDir;

/// These endings come from the user or the system, whatever happened to be running. The last is
/// Windows' for a console that was closed.
const FROM_OUTSIDE: [&str; 5] = ["SIGKILL", "SIGTERM", "SIGINT", "SIGHUP", "0xc000013a"];

pub struct Connection {
    line: End<Request, Reply>,
    marker: Arc<Marker>,
    /// With its pulse.
    process: Option<(Child, IpcSender<()>)>,
    /// Each server has its own, since Windows keeps the files of the last one locked for a while.
    _folder: Option<TempDir>,
}

/// How the server ended.
#[derive(Clone, Debug)]
pub struct Death {
    /// The hash of the id of the mod that was running, unless it is not to blame.
    pub culprit: Option<Name>,
    pub hung: bool,
    /// The tick that was running a mod, if that is what it was doing.
    pub tick: Option<u32>,
    /// The culprit's number for the system that was running in that tick.
    pub system: Option<usize>,
    /// What the system says, such as `signal: 11 (SIGSEGV)`.
    pub status: String,
}

/// Kills a process, unless it has ended by itself, and says how it ended.
fn end(process: &mut Child) -> String {
    let _ = process.kill();
    process.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
}

/// What it takes to start a server.
#[derive(Clone)]
pub struct Launcher {
    /// The program to run again; without one, the server is a thread.
    pub program: Option<PathBuf>,
    pub folder: PathBuf,
    pub threads: usize,
}

impl Launcher {
    pub fn launch(&self) -> Result<Connection, Problem> {
        Connection::open(self.program.as_deref(), &self.folder, self.threads).map_err(cannot_start)
    }
}

pub fn cannot_start(error: impl std::fmt::Display) -> Problem {
    Problem::new(format!("the simulation's process could not be started: {error}"))
}

impl Connection {
    fn open(program: Option<&Path>, folder: &Path, threads: usize) -> Result<Self, Box<dyn Error>> {
        let own = tempfile::Builder::new().prefix("server-").tempdir_in(folder);
        if let Some(program) = program {
            let own = own?;
            let marker = Arc::new(Marker::create(&own.path().join("marker"))?);
            let (process, (line, pulse)) = spawn(program, own.path(), threads)?;
            return Ok(Self { line, marker, process: Some((process, pulse)), _folder: Some(own) });
        }
        let (line, front) = wire::line()?;
        let marker = Arc::new(Marker::private()?);
        let (marks, folder) =
            (marker.clone(), own.as_ref().map_or(folder, TempDir::path).to_owned());
        let serve = move || crate::server::serve(front, marks, &folder, threads);
        std::thread::Builder::new().name("server".into()).spawn(serve)?;
        Ok(Self { line, marker, process: None, _folder: own.ok() })
    }

    /// Has the watchdog give up sooner, since a hang is expected.
    pub fn expect_hang(&self) {
        self.marker.impatient.store(1, Relaxed);
    }

    /// Asks what needs no answer. A dead server is noticed at the next [`ask`](Self::ask).
    pub fn tell(&mut self, request: Request) {
        self.exchange(&request);
    }

    pub fn ask(&mut self, request: Request) -> Result<Reply, Death> {
        self.exchange(&request).ok_or_else(|| self.post_mortem())
    }

    fn exchange(&mut self, request: &Request) -> Option<Reply> {
        self.line.send(request).and_then(|()| self.line.receive())
    }

    /// The server's process id, if it is a process.
    pub fn process_id(&self) -> Option<u32> {
        self.process.as_ref().map(|(process, _)| process.id())
    }

    fn post_mortem(&mut self) -> Death {
        let status = self.process.as_mut().map_or_else(|| "it stopped".into(), |it| end(&mut it.0));
        let marks = &**self.marker;
        let hung = Some(Name(marks.hung.load(Relaxed))).filter(|name| name.0 != 0);
        let running = marks.ticking.current().or(marks.loading.current()).map(|(name, _)| name);
        let from_outside = FROM_OUTSIDE.iter().any(|it| status.contains(it));
        let culprit =
            hung.or(running.filter(|_| marks.host_panicked.load(Relaxed) == 0 && !from_outside));
        let tick = marks.ticking.current().and(marks.tick.load(Relaxed).checked_sub(1));
        let was_ticking = tick.is_some() && culprit == running;
        let system = was_ticking.then(|| marks.system.load(Relaxed) as usize);
        Death { culprit, hung: hung.is_some(), tick: tick.map(|tick| tick as u32), system, status }
    }
}

impl Drop for Connection {
    /// Before the channels close, which would tell the server that the front had died.
    fn drop(&mut self) {
        self.process.as_mut().map(|it| end(&mut it.0));
    }
}

fn spawn(
    program: &Path,
    folder: &Path,
    threads: usize,
) -> Result<(Child, Greeting), Box<dyn Error>> {
    let (listener, address) = IpcOneShotServer::<Greeting>::new()?;
    let mut command = command_for(program, SERVE);
    command.arg(folder).args([&address, &threads.to_string()]);
    // Whatever a mod prints must stay out of the JSON on standard output.
    let mut process = command.stdout(std::io::stderr()).spawn()?;

    // Accepting blocks for good if the process dies first.
    let (accepted, acceptance) = channel();
    std::thread::spawn(move || accepted.send(listener.accept().map(|(_, greeting)| greeting)));
    loop {
        match acceptance.recv_timeout(Duration::from_millis(100)) {
            Ok(Ok(greeting)) => return Ok((process, greeting)),
            Err(RecvTimeoutError::Timeout) if process.try_wait()?.is_none() => {}
            _ => return Err(end(&mut process).into()),
        }
    }
}

//! Runs and supervises the simulation's process, and keeps its mods up to date.
//!
//! ```text
//! front: Session, or Live in real time  ── requests ──▶  server: the Sim, and all mod code
//!        the workshop, history, files   ◀── replies ───
//! ```
//!
//! It must not know a window, a GPU or the command line.
//! One program plays both parts: it must call [`serve_if_asked`] before anything else.

mod event;
mod front;
mod live;
mod marker;
mod process;
mod protocol;
mod server;
mod stored;
mod wire;
mod workshop;

pub use event::{Changed, Event, FaultKind, Reporter, Summary, TickTimes};
pub use front::{Frame, Inspector, Options, RunRequest, Session, Timings};
pub use live::{Control, Live, Sighting, Update, Watch};
pub use process::serve_if_asked;
pub use stored::{ModInfo, Recording, Save, SaveId, SavedRun};

//! The messages between the front and the server. The front asks, and the server answers in order.

use crate::wire::End;
use bytemuck::Pod;
use emberkeep_abi::declare::{Declarations, Panic};
use emberkeep_api::Actions;
use emberkeep_sim::frame::{Scene, Sprite};
use emberkeep_sim::observe::{Answer, Entry, Question, Timing};
use emberkeep_sim::{Command, Digest, Fault, Keyframe, Notice, Packed, Setup, Status};
pub use emberkeep_workshop::{EncodedCatalog, LibraryFile};
use ipc_channel::ipc::IpcSender;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::path::Path;
use std::process::Stdio;
use std::sync::Arc;

/// The first argument of a process that is to be the server, and of one that is to try a library.
pub const SERVE: &str = "--internal-serve";
pub const PROBE: &str = "--internal-probe";

/// The command that starts `program` as a server or a probe.
pub fn command_for(program: &Path, role: &str) -> std::process::Command {
    #[cfg(windows)]
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    let mut command = std::process::Command::new(program);
    command.arg(role).stdin(Stdio::null());
    // In a group of its own, Ctrl-C does not reach it and look like a crash.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NEW_PROCESS_GROUP);
    command
}

/// What the server sends first: the front's end of the line, and a pulse to hold while the front lives.
pub type Greeting = (End<Request, Reply>, IpcSender<()>);

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Starts opening these mods beside the tick, for a later `Swap`.
    Load {
        libraries: Vec<LibraryFile>,
        catalog: EncodedCatalog,
    },
    /// Makes what was loaded the mods in play, migrating the run if there is one.
    Swap {
        wait: bool,
    },
    Begin(Setup),
    Restore(SharedKeyframe),
    /// Drops the run.
    End,
    Advance(Advance),
    Keyframe,
    Status,
    Ask(Question),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Advance {
    /// It stops sooner if the run ends or a mod panics.
    pub ticks: u32,
    /// Whether it may also stop once it has taken a while, so that the front stays responsive.
    pub may_yield: bool,
    pub commands: Vec<(u32, Command)>,
    /// Whether to answer with a picture, and whether that shows the BVH.
    pub picture: Option<bool>,
    /// What the person at the window is doing, if there is one.
    pub viewer: Option<Packed<Actions>>,
    pub digests: bool,
    pub observe: Observe,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Observe {
    /// The events to keep a journal of.
    pub events: Vec<String>,
    pub timings: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Done,
    StillLoading,
    Refused {
        mod_id: String,
        message: String,
    },
    /// With a keyframe if there is a run.
    Ready {
        keyframe: Option<SharedKeyframe>,
        notices: Vec<Notice>,
    },
    Advanced(Box<Advanced>),
    Status(Status),
    /// `None` if there is no run.
    Answer(Option<Answer>),
}

#[derive(Default, Serialize, Deserialize)]
pub struct Advanced {
    /// How many ticks have run in all.
    pub tick: u32,
    pub over: bool,
    pub fault: Option<Fault>,
    pub notices: Vec<Notice>,
    /// What mods stored in the player's profile.
    pub keepsakes: emberkeep_sim::Store,
    pub picture: Option<(Scene, Bulk<Sprite>)>,
    /// For each tick that ran.
    pub nanos: Vec<u64>,
    pub digests: Vec<Digest>,
    pub journal: Vec<Entry>,
    pub timings: Vec<Timing>,
}

/// Many plain values, which travel as one run of bytes. The sender keeps the buffer, to fill again.
#[derive(Clone)]
pub struct Bulk<T>(pub Arc<Vec<T>>);

impl<T: Pod> Serialize for Bulk<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(&self.0))
    }
}

impl<'de, T: Pod> Deserialize<'de> for Bulk<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(
            bytemuck::pod_collect_to_vec::<u8, T>(Deserialize::deserialize(deserializer)?).into(),
        ))
    }
}

#[derive(Serialize, Deserialize)]
pub struct SharedKeyframe(pub u32, pub Bulk<u8>);

impl From<&Keyframe> for SharedKeyframe {
    fn from(keyframe: &Keyframe) -> Self {
        Self(keyframe.tick, Bulk(keyframe.bytes().clone()))
    }
}

impl From<SharedKeyframe> for Keyframe {
    fn from(SharedKeyframe(tick, Bulk(bytes)): SharedKeyframe) -> Self {
        Self::new(tick, bytes)
    }
}

/// What a probe leaves in its answer file.
pub type Probed = Result<Declarations, emberkeep_files::Problem>;

/// A panic as one sentence.
pub fn describe_panic(Panic { message, file, line }: &Panic) -> String {
    format!("panicked at {file}:{line}: {message}")
}

//! One server, and the mods that it runs.

use super::connection::{Connection, Launcher};
use super::failure::Failure;
use super::relay::Relay;
use crate::protocol::{Advance, Advanced, LibraryFile, Reply, Request};
use emberkeep_api::Actions;
use emberkeep_files::Problem;
use emberkeep_sim::observe::{Answer, Question};
use emberkeep_sim::{Keyframe, Notice, Packed, Setup, Status};
use emberkeep_workshop::Loadout;
use std::sync::Arc;

/// Has one server run one loadout. It keeps no history, and recovers from nothing.
pub struct Simulator {
    pub launcher: Launcher,
    pub connection: Connection,
    /// The mods that the server is running.
    pub loadout: Arc<Loadout>,
    /// The mods that it is opening.
    pub arriving: Option<Arc<Loadout>>,
    /// The serial of the last loadout that it was sent.
    pub offered: u64,
    /// Without one, what mods say is dropped.
    pub relay: Option<Relay>,
    /// What the person at the window is doing, if there is one.
    pub viewer: Option<Actions>,
}

/// What came of asking for the arriving mods to be swapped in.
pub enum Swap {
    NotYet,
    /// With the world as it is under them, if there is one.
    Done(Option<Keyframe>),
}

impl Simulator {
    pub fn start(launcher: Launcher, relay: Option<Relay>) -> Result<Self, Problem> {
        let connection = launcher.launch()?;
        Ok(Self {
            launcher,
            connection,
            loadout: Arc::default(),
            arriving: None,
            offered: 0,
            relay,
            viewer: None,
        })
    }

    /// Starts a new server, which has neither mods nor a world.
    pub fn restart(&mut self) -> Result<(), Failure> {
        self.connection = self.launcher.launch()?;
        Ok(())
    }

    /// The libraries of a loadout that follows from edits to this one.
    pub fn edited(&self, loadout: &Loadout) -> Vec<LibraryFile> {
        let mut libraries = loadout.libraries();
        for library in &mut libraries {
            let old = self.loadout.member(&library.mod_id);
            library.is_rebuilt = old.is_some_and(|it| it.hash() != Some(library.hash));
        }
        libraries
    }

    /// Has the server open a loadout's libraries beside the tick.
    pub fn load(&mut self, libraries: Vec<LibraryFile>, loadout: Arc<Loadout>) {
        self.connection.tell(Request::Load { libraries, catalog: loadout.catalog.clone() });
        self.offered = self.offered.max(loadout.serial);
        self.arriving = Some(loadout);
    }

    pub fn swap(&mut self, wait: bool) -> Result<Swap, Failure> {
        let Some(arriving) = self.arriving.clone() else { return Ok(Swap::NotYet) };
        let (keyframe, notices) = match self.connection.ask(Request::Swap { wait })? {
            Reply::StillLoading => return Ok(Swap::NotYet),
            Reply::Ready { keyframe, notices } => (keyframe, notices),
            other => return Err(other.into()),
        };
        let before = std::mem::replace(&mut self.loadout, arriving);
        self.arriving = None;
        if let Some(relay) = &mut self.relay {
            relay.withdraw_replaced(&before, &self.loadout);
        }
        self.pass_on(notices);
        Ok(Swap::Done(keyframe.map(Into::into)))
    }

    /// Swaps in a loadout now.
    pub fn install(&mut self, loadout: Arc<Loadout>) -> Result<Swap, Failure> {
        self.load(loadout.libraries(), loadout);
        self.swap(true)
    }

    pub fn begin(&mut self, setup: Setup) -> Result<Keyframe, Failure> {
        self.ask_for_keyframe(Request::Begin(setup))
    }

    /// Returns the same world as it is under these mods.
    pub fn restore(&mut self, keyframe: &Keyframe) -> Result<Keyframe, Failure> {
        self.ask_for_keyframe(Request::Restore(keyframe.into()))
    }

    pub fn keyframe(&mut self) -> Result<Keyframe, Failure> {
        self.ask_for_keyframe(Request::Keyframe)
    }

    pub fn drop_world(&mut self) {
        self.connection.tell(Request::End);
    }

    /// Runs ticks. What mods say on the way is passed on only if the ticks are `new`.
    pub fn advance(&mut self, mut advance: Advance, new: bool) -> Result<Advanced, Failure> {
        advance.viewer = self.viewer.map(Packed);
        self.viewer.iter_mut().for_each(|it| it.picked = None);
        let mut done = match self.connection.ask(Request::Advance(advance))? {
            Reply::Advanced(done) => *done,
            other => return Err(other.into()),
        };
        if new {
            self.pass_on(std::mem::take(&mut done.notices));
        }
        done.fault.take().map_or(Ok(done), |fault| Err(Failure::Halted(fault)))
    }

    pub fn status(&mut self) -> Result<Status, Failure> {
        match self.connection.ask(Request::Status)? {
            Reply::Status(status) => Ok(status),
            other => Err(other.into()),
        }
    }

    pub fn answer(&mut self, question: Question) -> Result<Answer, Failure> {
        match self.connection.ask(Request::Ask(question))? {
            Reply::Answer(Some(answer)) => Ok(answer),
            other => Err(other.into()),
        }
    }

    fn ask_for_keyframe(&mut self, request: Request) -> Result<Keyframe, Failure> {
        match self.connection.ask(request)? {
            Reply::Ready { keyframe: Some(keyframe), notices } => {
                self.pass_on(notices);
                Ok(keyframe.into())
            }
            other => Err(other.into()),
        }
    }

    fn pass_on(&mut self, notices: Vec<Notice>) {
        if let Some(relay) = &mut self.relay {
            relay.pass_on(notices, &self.loadout);
        }
    }
}

//! What a window and a live session say to each other.

use crate::event::Event;
use crate::front::{Frame, RunRequest, Timings};
use crate::stored::{ModInfo, SaveId, SavedRun};
use emberkeep_api::{Actions, Entity, Input, Vec2};
use emberkeep_content::{Content, Override};
use emberkeep_files::Problem;
use emberkeep_sim::Command;
use emberkeep_sim::observe::{Entry, Geometry, Inspection, Listing, Survey};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

/// What a window can ask.
#[derive(Clone, Debug)]
pub enum Control {
    /// Begins a run, and unpauses.
    Begin(RunRequest),
    /// Goes on with a saved run.
    Continue(SaveId),
    /// Deletes one.
    DeleteSave(SaveId),
    /// Leaves the run, saving it if it is not over.
    End,
    /// What the player is doing from now on. A press is never lost between two ticks.
    Input(Input),
    /// The same, for the rest of what they do.
    Actions(Actions),
    /// Stops or restarts the clock.
    Pause(bool),
    /// Whether frames carry the BVH.
    ShowTree(bool),
    /// Runs one tick while paused.
    Step,
    /// Multiplies the clock.
    Speed(f32),
    /// Goes to a tick of the timeline.
    Rewind(u32),
    /// Repeats some ticks with the input that they had, or stops doing so.
    Loop(Option<Range<u32>>),
    /// Takes up the library of mods as it is now, under this profile. A change of profile leaves
    /// the run first; otherwise the run goes on under the new mods.
    UseMods(String),
    /// Takes up the installed mods that a save or a replay was made with, for the next run alone.
    UseRecordedMods(Vec<ModInfo>),
    /// Takes a mod out of play, until its files change or the game is closed.
    DoWithout(String),
    /// Says what to tell of the run from now on.
    Watch(Watch),
    /// Asks which body is at a place.
    Pick(Vec2),
    /// Gives the next tick a command.
    Command(Command),
    /// Lays these values over the mods' data, in place of any given before.
    Tune(Vec<Override>),
    /// Loads one more mod's folder, in a session that follows edits.
    AddMod(PathBuf),
    /// Ends the run and the session.
    Quit,
}

/// What a window is told.
#[derive(Clone, Debug)]
pub enum Update {
    /// The latest tick, with the cues of any that were not taken in time.
    Frame(Frame),
    /// The data of the mods in play, first and after each reload.
    Content(Arc<Content>, Vec<ModInfo>),
    /// Something that has also been reported.
    Event(Event),
    /// The runs that can be continued, the newest first.
    Saves(Vec<SavedRun>),
    /// The names in the profile's store that lift a lock.
    Unlocked(std::collections::BTreeSet<String>),
    /// A saved run could not be continued or deleted.
    Refused(Problem),
    /// The ticks that can be rewound to.
    Timeline(Range<u32>),
    /// The entity and the shapes that are being watched.
    Sighting(Box<Sighting>),
    /// Every entity, while that is being watched.
    Entities(Vec<Listing>),
    /// The body that was found by [`Control::Pick`].
    Picked(Entity),
    /// The events that are being watched.
    Journal {
        /// Any that were told of from this tick on have been rewound.
        from: u32,
        /// Those since.
        entries: Vec<Entry>,
    },
    /// Where the time of the last few ticks went, while that is being watched.
    Timings(Timings),
    /// The session has ended.
    Quit,
}

/// What a window wants to be told. The default is nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Watch {
    /// The entity to inspect at each tick, unless it is [`Entity::NONE`].
    pub entity: Entity,
    /// Whether to list the entities, a few times a second.
    pub entities: bool,
    /// The shapes to send at each tick.
    pub survey: Option<Survey>,
    /// The events to keep a journal of.
    pub events: Vec<String>,
    /// Whether to time each system.
    pub timings: bool,
}

/// What a [`Watch`] asks for at each tick.
#[derive(Clone, Debug, Default)]
pub struct Sighting {
    /// How many ticks have run.
    pub tick: u32,
    /// The entity that was asked for.
    pub entity: Entity,
    /// That entity, unless it is gone.
    pub inspection: Option<Inspection>,
    /// The shapes.
    pub geometry: Geometry,
}

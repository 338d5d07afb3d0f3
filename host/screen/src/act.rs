//! The pages that there are, and all that the player can do on them.

use crate::keys::{Action, Button};
use crate::mod_cards::ModRequest;
use crate::outbox::Request;
use crate::settings::{Dial, Level};
use crate::shelf::Errand;

/// What the player is looking at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Page {
    /// The first page.
    Title,
    /// The ways to play.
    Modes,
    /// Who to play as.
    Heroes,
    /// The runs that can be continued.
    Saves,
    /// Volume and the like.
    Settings,
    /// What the keys do.
    Keys,
    /// The best runs.
    Scores,
    /// The mods, on and off.
    Mods,
    /// The mods in the indexes.
    Browse,
    /// A download, as it goes.
    Download,
    /// The sets of mods.
    Profiles,
    /// The name for another.
    NewProfile,
    /// The text of a mod's setting.
    Typing,
    /// Something to answer first.
    Question,
    /// The run itself, with no menu.
    Playing,
    /// The run, held still.
    Paused,
    /// Cards to choose from.
    Offer,
    /// A page that a mod draws.
    Drawn,
    /// Victory or defeat.
    Ended,
}

impl Page {
    /// Whether it is one of the two tabs of the Mods screen.
    pub(crate) fn lists_mods(self) -> bool {
        matches!(self, Self::Mods | Self::Browse)
    }

    /// Whether the mods' HUD and actions are live under it.
    pub(crate) fn shows_run(self) -> bool {
        matches!(self, Self::Playing | Self::Offer | Self::Paused | Self::Drawn)
    }
}

/// What comes of a press.
#[derive(Clone, Debug, PartialEq)]
pub enum Act {
    /// Only the selection changed.
    Moved,
    Open(Page),
    Back,
    /// Asks who is to play by the rules with this id, if there is a choice.
    ChooseRules(String),
    /// Starts a run by the rules, and with the hero, of these ids.
    Begin(String, Option<String>),
    /// Takes a choice on a mod's page.
    Pick(emberkeep_api::Name),
    /// Asks for the text of the setting with this id, which is now that.
    Type(String, String),
    Again,
    /// Takes up the saved run with this id.
    Continue(u64),
    /// Asks what to do with it.
    ShowSave(u64),
    /// Closes a question, and asks this of the session.
    Answer(Request),
    /// Goes on with a save or a replay, under its own mods or those that are on.
    Resume {
        switches: bool,
    },
    Leave,
    Quit,
    /// Takes one of an offer's cards.
    Choose(u8),
    /// Pauses, if anybody is playing.
    Interrupt,
    ToggleTree,
    ToggleFullscreen,
    /// Steps a setting up or down.
    Turn(Dial, isize),
    /// Gives a setting a percentage.
    Slide(Level, u8),
    /// Waits for the action's new key.
    Rebind(Action),
    /// `None` leaves it as it was.
    Bind(Action, Option<Button>),
    ResetKeys,
    /// Shows the scores of the next mode, or the last.
    TurnTable(isize),
    /// Nothing: selecting it shows its details.
    Inspect,
    /// Changes the mods, and closes any question or list of profiles.
    Send(Vec<ModRequest>),
    /// The mod with this id, which may take consent.
    TurnOn(String),
    /// Asks whether to remove the mod with this id.
    Remove(String),
    /// Asks whether to delete the profile in use.
    DeleteProfile,
    /// Asks where a mod is to come from.
    AddMod,
    /// Asks which index to forget.
    ShowIndexes,
    /// Asks this of the indexes, and leaves the page as it is.
    Run(Errand),
}

/// The index `by` places on from `index`, round a ring of `count`.
pub fn around(index: usize, by: isize, count: usize) -> usize {
    (index as isize + by).rem_euclid(count.max(1) as isize) as usize
}

//! All that the screen has to say: requests to the session, and notices to the player.

use crate::mod_cards::ModRequest;
use crate::notices::Notices;
use crate::shelf::Errand;
use emberkeep_api::{Actions, Id, Input};
use emberkeep_files::Problem;
use std::time::Instant;

/// What the screen wants of the session or the window.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// Start a run by the rules, and with the hero, of these ids.
    Begin(String, Option<String>),
    /// The player is now doing this too.
    Actions(Actions),
    /// Take up the saved run with this id.
    Continue(u64),
    /// Delete it.
    DeleteSave(u64),
    /// Go on with the run without the mod of this id.
    DoWithout(String),
    /// Answers [`offer_switch`](crate::Screen::offer_switch).
    Resume {
        /// Whether to go over to the mods that the run was made with.
        switches: bool,
    },
    /// Leave the run.
    End,
    /// The player is now doing this.
    Input(Input),
    /// Hold the run still, or let it go.
    Pause(bool),
    /// Send the BVH's boxes, or stop.
    ShowTree(bool),
    /// Play a mod's sound, or one of [`MENU_SOUNDS`](crate::MENU_SOUNDS).
    Sound(Id),
    /// Change the mods.
    Mods(ModRequest),
    /// Something for the indexes.
    Errand(Errand),
    /// Have the player choose a mod's zip.
    PickMod,
    /// Show the mods folder in the file manager.
    ShowModsFolder,
    /// Print a problem with the player's files.
    Print(Problem),
    /// Close the game.
    Quit,
}

#[derive(Default)]
pub struct Outbox {
    pub requests: Vec<Request>,
    pub notices: Notices,
}

impl Outbox {
    pub fn ask(&mut self, request: Request) {
        self.requests.push(request);
    }

    /// Shows problems for a while, and has them printed. One that is on show is passed over.
    pub fn complain(&mut self, problems: Vec<Problem>, now: Instant) {
        for problem in problems {
            if self.notices.problems().all(|it| *it != problem) {
                self.ask(Request::Print(problem.clone()));
                self.notices.warn(problem, now);
            }
        }
    }
}

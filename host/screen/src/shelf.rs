//! What the Browse tab is told of the indexes, and what it asks of them.

use crate::mod_cards::ModCard;
use emberkeep_draw::Image;
use emberkeep_files::Problem;
use emberkeep_text::Phrase;
use std::sync::Arc;

/// The answer to a [`Query`].
#[derive(Clone, Debug, Default)]
pub struct Shelf {
    /// The best matches, in order.
    pub found: Vec<ModCard>,
    /// How many there are in all.
    pub total: usize,
    /// The commonest tags.
    pub tags: Vec<String>,
    /// The id of the mod that is selected, and a picture of it in play.
    pub picture: Option<(String, Arc<Image>)>,
    /// The addresses of the indexes that the player has added.
    pub indexes: Vec<String>,
    /// Whether their listings are on their way.
    pub is_fetching: bool,
    /// Why some did not come.
    pub problems: Vec<Problem>,
    /// How much of a download has come, from 0 to 1, while there is one.
    pub download: Option<f32>,
}

/// What an index adds to a mod's card.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// Why it would not go with the mods that are on.
    pub clashes: Vec<Phrase>,
    /// What it defines.
    pub adds: Vec<String>,
    /// What it changes of other mods.
    pub changes: Vec<String>,
    /// What its code took of a tick, in milliseconds, if the bot has played it.
    pub tick_ms: Option<f64>,
}

/// What the player is looking for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    /// As they were typed.
    pub words: String,
    /// Which of the matches.
    pub filter: Filter,
    /// The ids of the mods whose pictures are wanted, the selected one first.
    pub in_view: Vec<String>,
}

/// A part of what the indexes list.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub enum Filter {
    #[default]
    All,
    Updates,
    Tag(String),
}

/// What the player asks of the indexes.
#[derive(Clone, Debug, PartialEq)]
pub enum Errand {
    /// Fill the shelf.
    Search(Query),
    /// Install this mod at this version, with all that it needs.
    Get(String, String),
    /// Install what the save or the replay in question lacks.
    GetMissing,
    /// Take up the code, or the index's address, that is on the clipboard.
    Paste,
    /// Put the profile's code there.
    CopyCode,
    /// Stop using the index at this address.
    Forget(String),
    /// Answers [`confirm`](crate::Screen::confirm).
    Agree,
    /// Stop the download.
    Cancel,
}

//! What the Browse tab is told of the indexes, and what it asks of them.

use emberkeep_text::Phrase;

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

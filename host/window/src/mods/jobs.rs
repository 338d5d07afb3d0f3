//! What the librarian is asked to do, and what comes of it.

use emberkeep_content::Content;
use emberkeep_draw::Image;
use emberkeep_files::Problem;
use emberkeep_index::{Address, Fetched, Indexes, Order, Plan, Progress};
use emberkeep_mods::{ContentHash, Installed, ModInfo};
use emberkeep_screen::{Errand, Mismatch, ModRequest};
use emberkeep_text::Phrase;
use std::path::PathBuf;
use std::sync::Arc;

pub enum Job {
    InPlay(Arc<Content>, Vec<ModInfo>),
    /// Nothing but the cards that follow any job.
    List,
    /// Take up what the mods folder and other games have changed.
    Refresh,
    Change(ModRequest),
    Install(PathBuf),
    ShowFolder,
    Compare(Vec<ModInfo>),
    Errand(Errand),
    /// Install what a save or a replay lacks of these.
    Fetch(Vec<ModInfo>),
    Arrived(Arrival),
    /// Tell the player of this.
    Fail(Problem),
}

/// Has a job done, from any thread.
pub type Post = Arc<dyn Fn(Job) + Send + Sync>;

pub enum Outcome {
    Installed(Installed),
    NotInstalled(Vec<Problem>),
    Failed(Problem),
    Compared(Mismatch),
    /// The player must agree to these first.
    Proposed(Vec<Phrase>),
    Said(Phrase),
}

/// What another thread has brought.
pub enum Arrival {
    Listings(Indexes, Vec<Problem>),
    Picture(ContentHash, Option<Arc<Image>>),
    /// For the errand that has this progress.
    Errand(Arc<Progress>, Box<Result<Step, Problem>>),
}

/// What is left to do of an errand.
pub enum Step {
    /// Fetch the listings of these, and go on to any order.
    Visit(Vec<Address>, Option<Order>),
    Visited(Indexes, Vec<Address>, Option<Order>),
    Download(Plan, Indexes),
    Install(Fetched),
}

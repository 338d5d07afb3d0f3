//! Manifests, archives, installed mods, profiles and trust, and the roster that they add up to.
//! Nothing here builds or runs a mod's code, or knows what its data means.
//!
//! A [`Bundle`] is what an archive or a folder holds: one or more [`Package`]s, and for a mod pack
//! the [`Pack`] that pins them. The [`Library`] keeps the installed packages, the profiles that
//! choose among them, and the player's consent to native code. The [`Roster`] says which mods
//! load, in what order, and why the others don't.

mod archive;
mod bisect;
mod bundle;
mod code;
mod confine;
mod hash;
mod helpers;
mod info;
mod library;
mod listing;
mod manifest;
mod order;
mod pack;
mod package;
mod platform;
mod profile;
mod ranges;
mod roster;

pub use archive::Limits;
pub use bisect::smallest_failing;
pub use bundle::{Bundle, is_archive};
pub use code::{CodeSource, RunsAs};
pub use hash::ContentHash;
pub use info::ModInfo;
pub use library::{Delivery, Installed, Library, LibraryChange, Selection, Switch};
pub use listing::code_problem;
pub use manifest::{Links, ModFolder, check_mod_id, check_name};
pub use order::load_order;
pub use pack::Pack;
pub use package::Package;
pub use platform::Platform;
pub use profile::{Profile, Settings};
pub use ranges::{GAME, accepts, in_words, unfit_game};
pub use roster::{Listed, Origin, Roster, awaiting_consent};

/// What a player must be told before they agree to a mod's native code.
pub const NATIVE_WARNING: &str = "Native mods are not sandboxed. Like any program, one can read, \
    change or delete your files and use the network. Trust it only if you trust where it came from.";

//! `emberkeep mods`. Only `bisect` runs an installed mod's native code.

mod bisect;
mod consent;
mod list;
mod manage;
mod profile;
mod remote;
mod review;
mod setting;
mod switch;

pub use switch::offer_switch;

use crate::given::open_library;
use crate::output::{Exit, Output};
use emberkeep_files::{Problem, folders};
use emberkeep_index::Order;
use emberkeep_session::Options;
use manage::{Versioned, versioned};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Subcommand)]
pub enum ModsCommand {
    /// Show every mod, and whatever keeps one from loading
    List,
    /// Install mods and switch them on: from zips or folders, from the indexes, or by a shared code
    Install {
        #[arg(required = true, value_name = "PATH|ID[@RANGE]|CODE")]
        paths: Vec<PathBuf>,
        /// Agree to their native code, which is not sandboxed
        #[arg(long)]
        trust: bool,
        /// Agree to a code's indexes, and to a base mod being replaced
        #[arg(long)]
        yes: bool,
    },
    /// Look for mods in the indexes
    Search { words: Vec<String> },
    /// Go over to the newest versions that fit, keeping the earlier ones for saves
    Update {
        #[arg(value_name = "ID")]
        ids: Vec<String>,
        /// Agree to a base mod being replaced
        #[arg(long)]
        yes: bool,
    },
    /// Print the current profile as a code, for `mods install`
    Share,
    /// Add, remove or list the indexes in use
    #[command(subcommand)]
    Source(remote::Source),
    /// Uninstall mods, or one version of each
    Remove {
        #[arg(required = true, value_name = "ID[@VERSION]", value_parser = versioned)]
        mods: Vec<Versioned>,
    },
    /// Switch mods on in the current profile
    Enable {
        #[arg(required = true, value_name = "ID[@VERSION]", value_parser = versioned)]
        mods: Vec<Versioned>,
        /// Agree to their native code, which is not sandboxed
        #[arg(long)]
        trust: bool,
    },
    /// Switch mods off in the current profile
    Disable {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
    },
    /// Agree to mods' native code, which is not sandboxed
    Trust {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
        /// Take that back
        #[arg(long)]
        revoke: bool,
    },
    /// Show or change a mod's settings in the current profile
    Set(setting::Set),
    /// Show the profiles, or switch to one
    Profile(profile::Profile),
    /// Write the current profile as a mod pack
    Export {
        #[arg(long, value_name = "FILE.zip")]
        out: PathBuf,
    },
    /// Find the smallest set of mods under which a replay still faults
    Bisect(bisect::Bisect),
}

pub fn mods(command: ModsCommand, output: &Arc<Output>) -> Result<Exit, Problem> {
    let mut opened = open_library(&Options { home: folders::home(), ..Options::default() })?;
    let library = &mut opened;
    let outcome = match command {
        ModsCommand::List => list::list(library, output),
        ModsCommand::Install { paths, trust, yes } => {
            manage::install(paths, trust, yes, library, output)
        }
        ModsCommand::Search { words } => remote::search(&words, library, output),
        ModsCommand::Update { ids, yes } => {
            let updated = remote::fulfil(&Order::Update(ids), yes, library, output);
            manage::welcome(vec![updated], false, library, output)
        }
        ModsCommand::Share => remote::share(library, output),
        ModsCommand::Source(command) => remote::source(command, library, output),
        ModsCommand::Remove { mods } => manage::remove(&mods, library, output),
        ModsCommand::Enable { mods, trust } => manage::enable(&mods, trust, library, output),
        ModsCommand::Disable { ids } => manage::disable(&ids, library, output),
        ModsCommand::Trust { ids, revoke } => manage::trust(&ids, revoke, library, output),
        ModsCommand::Set(set) => setting::set(set, library, output),
        ModsCommand::Profile(profile) => profile::profile(profile, library, output),
        ModsCommand::Export { out } => manage::export(&out, library, output),
        ModsCommand::Bisect(bisect) => bisect::bisect(&bisect, library, output),
    };
    opened.close();
    outcome
}

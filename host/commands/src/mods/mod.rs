//! `emberkeep mods`. Only `bisect` runs an installed mod's native code.

mod bisect;
mod consent;
mod list;
mod profile;
mod remote;
mod review;
mod setting;
mod switch;

pub use switch::offer_switch;

use crate::given::open_library;
use crate::output::{Exit, Output};
use emberkeep_content::ModData;
use emberkeep_files::{Problem, folders};
use emberkeep_index::{Order, Share};
use emberkeep_mods::{Installed, Library, LibraryChange, ModFolder};
use emberkeep_session::Options;
use semver::Version;
use std::path::{Path, PathBuf};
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

#[derive(Clone)]
pub struct Versioned(String, Option<Version>);

fn versioned(text: &str) -> Result<Versioned, &'static str> {
    let Some((id, version)) = text.split_once('@') else { return Ok(Versioned(text.into(), None)) };
    let version = version.parse().or(Err("expected ID@VERSION, such as NAME@1.2.0"))?;
    Ok(Versioned(id.into(), Some(version)))
}

pub fn mods(command: ModsCommand, output: &Arc<Output>) -> Result<Exit, Problem> {
    let mut library = open_library(&Options { home: folders::home(), ..Options::default() })?;
    let mut manager = Manager { library: &mut library, output };
    let outcome = match command {
        ModsCommand::List => list::list(&library, output),
        ModsCommand::Install { paths, trust, yes } => manager.install(paths, trust, yes),
        ModsCommand::Search { words } => remote::search(&words, &library, output),
        ModsCommand::Update { ids, yes } => {
            let updated = remote::fulfil(&Order::Update(ids), yes, manager.library, output);
            manager.welcome(vec![updated], false)
        }
        ModsCommand::Share => remote::share(&library, output),
        ModsCommand::Source(command) => remote::source(command, &mut library, output),
        ModsCommand::Remove { mods } => manager.remove(&mods),
        ModsCommand::Enable { mods, trust } => manager.enable(&mods, trust),
        ModsCommand::Disable { ids } => manager.disable(&ids),
        ModsCommand::Trust { ids, revoke } => manager.trust(&ids, revoke),
        ModsCommand::Set(set) => setting::set(set, &mut library, output),
        ModsCommand::Profile(profile) => profile::profile(profile, &mut library, output),
        ModsCommand::Export { out } => manager.export(&out),
        ModsCommand::Bisect(bisect) => bisect::bisect(&bisect, &library, output),
    };
    library.close();
    outcome
}

struct Manager<'a> {
    library: &'a mut Library,
    output: &'a Output,
}

impl Manager<'_> {
    fn install(
        &mut self,
        mut paths: Vec<PathBuf>,
        trust: bool,
        yes: bool,
    ) -> Result<Exit, Problem> {
        let code = |it: &Path| Share::parse(it.to_str().filter(|_| !it.exists())?);
        let mut orders = paths
            .iter()
            .filter_map(|it| Some(code(it)?.map(Order::Shared)))
            .collect::<Result<Vec<_>, _>>()?;
        let wishes =
            paths.iter().filter_map(|it| remote::wish(it)).collect::<Result<Vec<_>, _>>()?;
        orders.extend((!wishes.is_empty()).then_some(Order::Install(wishes)));
        paths.retain(|it| code(it).is_none() && remote::wish(it).is_none());
        let mut each = self.library.install_each(&paths, trust, &ModData::errors_in)?;
        for folder in
            each.iter().flatten().flat_map(|it| &it.folders).flat_map(|it| ModFolder::open(it))
        {
            self.output.note(format!("installed {} {}", folder.id, folder.version));
            self.output.report(folder.icon_problem());
        }
        each.extend(orders.iter().map(|it| remote::fulfil(it, yes, self.library, self.output)));
        self.welcome(each, trust)
    }

    /// Follows up some installs: what was refused, consent, and what is wrong now.
    fn welcome(
        &mut self,
        each: Vec<Result<Installed, Vec<Problem>>>,
        trust: bool,
    ) -> Result<Exit, Problem> {
        let (mut exit, mut ids) = (Exit::Fine, Vec::new());
        for installed in each {
            let installed = match installed {
                Ok(installed) => installed,
                Err(problems) => {
                    let note = |it: Problem| it.note("nothing in it was installed");
                    exit = self.output.report(problems.into_iter().map(note));
                    continue;
                }
            };
            ids.extend(installed.mods);
            let profile = installed.profile.map(|name| {
                format!("this mod pack has its own profile, `{name}`, which is now the current one")
            });
            profile
                .into_iter()
                .chain(installed.notes.iter().map(ToString::to_string))
                .for_each(|note| self.output.note(note));
        }
        consent::seek(self.library, &ids, trust, self.output)?;
        self.tell_problems();
        self.output
            .report(review::data_problems(self.library, |id| ids.iter().any(|it| it == id))?);
        Ok(exit)
    }

    fn remove(&mut self, mods: &[Versioned]) -> Result<Exit, Problem> {
        let before = self.library.passed_over();
        let remove = |Versioned(id, version)| LibraryChange::Remove(id, version);
        self.library.change(mods.iter().cloned().map(remove))?;
        for Versioned(id, version) in mods {
            let version = version.as_ref().map(|it| format!(" {it}")).unwrap_or_default();
            self.output.note(format!("removed {id}{version}"));
        }
        for path in self.library.passed_over().difference(&before).map(|it| it.display()) {
            self.output.note(format!("{path} is still there, and is passed over until it changes"));
        }
        self.tell_problems();
        Ok(Exit::Fine)
    }

    fn enable(&mut self, mods: &[Versioned], trust: bool) -> Result<Exit, Problem> {
        self.library.change(mods.iter().cloned().flat_map(|Versioned(id, version)| {
            let chosen = version.map(|it| LibraryChange::UseVersion(id.clone(), it));
            chosen.into_iter().chain([LibraryChange::Enable(id)])
        }))?;
        let ids: Vec<_> = mods.iter().map(|Versioned(id, _)| id.clone()).collect();
        for it in ids.iter().filter_map(|id| self.library.roster().get(id)) {
            self.output.note(format!("enabled {} {}", it.folder.id, it.folder.version));
        }
        consent::seek(self.library, &ids, trust, self.output)?;
        self.tell_problems();
        Ok(Exit::Fine)
    }

    fn disable(&mut self, ids: &[String]) -> Result<Exit, Problem> {
        self.library.change(ids.iter().cloned().map(LibraryChange::Disable))?;
        ids.iter().for_each(|id| self.output.note(format!("disabled {id}")));
        self.tell_problems();
        Ok(Exit::Fine)
    }

    fn trust(&mut self, ids: &[String], revoke: bool) -> Result<Exit, Problem> {
        let is_native =
            |id| Ok((id, self.library.roster().find(String::as_str(id))?.trustable().is_some()));
        let mods = ids.iter().map(is_native).collect::<Result<Vec<_>, Problem>>()?;
        match revoke {
            true => self.library.change(ids.iter().cloned().map(LibraryChange::Distrust))?,
            false => consent::seek(self.library, ids, true, self.output)?,
        }
        for (id, is_native) in mods {
            if !is_native {
                self.output.note(format!("{id} needs no consent"));
            } else if revoke {
                self.output.note(format!("the native code of {id} is no longer trusted"));
            }
        }
        self.tell_problems();
        Ok(Exit::Fine)
    }

    fn export(&self, out: &Path) -> Result<Exit, Problem> {
        let bundle = match self.library.export() {
            Ok(bundle) => bundle,
            Err(problems) => {
                let note = |it: Problem| it.note("nothing was exported");
                return Ok(self.output.report(problems.into_iter().map(note)));
            }
        };
        crate::archive::write(&bundle, out, &[], self.output)
    }

    /// What is now in the way of play. The change itself has been made, so it is no failure.
    fn tell_problems(&self) {
        self.output.report(self.library.roster().all_problems());
    }
}

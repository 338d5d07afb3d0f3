//! What a user asks of a session and of a run.

use super::showcase::Showcase;
use crate::stored::{Conditions, Recording, Save};
use emberkeep_api::{Kind, Name, Player};
use emberkeep_content::{Content, ModData, Override};
use emberkeep_files::Problem;
use emberkeep_mods::Selection;
use emberkeep_sim::catalog::{Def, id_of};
use emberkeep_sim::{Command, Setup};
use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

const SPAWNABLE: &[Kind] = &[Kind::Enemy, Kind::Hero, Kind::Prop, Kind::Shot];

/// What holds for a whole session.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Where installed mods, saves and fault reports are.
    pub home: PathBuf,
    /// The profile, if not the current one.
    pub profile: Option<String>,
    /// Which of the base and installed mods to load.
    pub selection: Selection,
    /// Mods, folders of mods or archives, on top of those. Naming one is consent to its code.
    pub mods: Vec<PathBuf>,
    /// Whether those run as players will get them, in the sandbox.
    pub sandbox: bool,
    /// The ids of mods to do without, unless they are base mods.
    pub without: BTreeSet<String>,
    /// Values laid over the mods' data.
    pub overrides: Vec<Override>,
    /// A map file or a room's id, to replace the first room.
    pub room: Option<String>,
    /// How many threads a tick may use; zero for one on each core.
    pub threads: usize,
    /// Whether to follow edits to the mods.
    pub watch: bool,
    /// Whether to report a `status` each second, and to begin under the rules tagged `dev`.
    pub dev: bool,
    /// A mod to show off: its rules are played, its upgrades given, and its enemies kept in supply.
    pub showcase: Option<String>,
    /// Whether to keep a save of a live run, for Continue.
    pub autosave: bool,
    /// Where to write a replay when a run ends.
    pub record: Option<PathBuf>,
    /// Runs mods in this process, where a debugger sees them and a crash is fatal.
    pub unsupervised: bool,
    /// Set it, as on a signal, to end a live session in good order.
    pub stop: Arc<AtomicBool>,
    /// The program to run as the server, if not this one.
    pub server: Option<PathBuf>,
}

impl Options {
    /// Takes on the `--set` and `--room` that a save was made under. This session's own win.
    pub fn inherit_from_save(&mut self, save: &Save) {
        self.inherit(&save.conditions);
    }

    /// The same, from a replay.
    pub fn inherit_from_replay(&mut self, recording: &Recording) {
        self.inherit(&recording.conditions);
    }

    fn inherit(&mut self, conditions: &Conditions) {
        // Continue could not bring them back.
        self.autosave &= *conditions == Conditions::default();
        let mut stored = conditions.overrides.clone();
        stored.iter_mut().for_each(|it| it.optional = true);
        self.overrides.splice(..0, stored);
        // A stored world has its own copy of the room, so a map that has gone is only not drawn.
        let stored =
            conditions.room.clone().filter(|room| !is_path(room) || Path::new(room).exists());
        self.room = self.room.take().or(stored);
    }

    pub(crate) fn conditions(&self) -> Conditions {
        let map = self.map().and_then(|map| map.canonicalize().ok());
        let room = map.map(|map| map.to_string_lossy().into_owned()).or(self.room.clone());
        Conditions { overrides: self.overrides.clone(), room }
    }

    /// The mods on the command line, which safe mode passes over.
    pub(crate) fn given_mods(&self) -> &[PathBuf] {
        if self.selection == Selection::SafeMode { &[] } else { &self.mods }
    }

    /// The room, if it is a file.
    pub(crate) fn map(&self) -> Option<PathBuf> {
        self.room.as_deref().filter(|room| is_path(room)).map(PathBuf::from)
    }

    pub(crate) fn showcase<'a>(&'a self, content: &'a Content) -> Showcase<'a> {
        Showcase { mod_id: self.showcase.as_ref(), content }
    }

    pub(super) fn program(&self) -> std::io::Result<Option<PathBuf>> {
        match &self.server {
            _ if self.unsupervised => Ok(None),
            Some(program) => Ok(Some(program.clone())),
            // This names the running program even after a build has replaced its file.
            None if cfg!(target_os = "linux") => Ok(Some("/proc/self/exe".into())),
            None => std::env::current_exe().map(Some),
        }
    }
}

/// No id has a dot or a slash.
fn is_path(room: &str) -> bool {
    room.contains(['.', '/', '\\'])
}

/// How a run is to begin. Ids may leave out `mod:`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RunRequest {
    /// `None` for a fresh one.
    pub seed: Option<u64>,
    /// `None` for the rules tagged `default`.
    pub rules: Option<String>,
    /// `None` for one that the rules draw.
    pub hero: Option<String>,
    /// Who plays.
    pub player: Player,
    /// `None` for 1.
    pub depth: Option<u32>,
    /// What to spawn in the first room, and how many.
    pub spawns: Vec<(String, u32)>,
    /// Upgrades for the hero.
    pub gifts: Vec<String>,
}

impl RunRequest {
    pub(super) fn resolve(
        &self,
        options: &Options,
        content: &Content,
    ) -> Result<(Setup, Vec<Command>), Problem> {
        let find = |typed: &str, kinds| content.find(typed, kinds).map(|def| def.id());
        let showcase = options.showcase(content);
        let rules = match &self.rules {
            Some(typed) => find(typed, &[Kind::Rules])?,
            None => {
                let tag = Name::new(if options.dev { "dev" } else { "default" });
                let rules = content.of_kind(Kind::Rules).min_by_key(|def| !def.tags.contains(&tag));
                showcase
                    .own(Kind::Rules)
                    .next()
                    .or(rules)
                    .ok_or_else(|| Problem::new("no enabled mod defines any rules to play by"))?
                    .id()
            }
        };
        let room = match &options.room {
            Some(room) if !is_path(room) => Some(find(room, &[Kind::Room])?),
            loose => loose.as_ref().map(|_| id_of(ModData::LOOSE_ROOM)),
        };
        // Short enough to read off the end screen and type in again.
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000);
        let hero = self.hero.as_ref().map(|it| find(it, &[Kind::Hero])).transpose()?;
        let hero = hero.or(showcase.own(Kind::Hero).next().map(Def::id));
        let setup =
            Setup { seed, rules, player: self.player, depth: self.depth.unwrap_or(1), room, hero };
        let spawns =
            self.spawns.iter().map(|(it, count)| Ok(Command::Spawn(find(it, SPAWNABLE)?, *count)));
        let gifts = self.gifts.iter().map(|it| Ok(Command::Give(find(it, &[Kind::Upgrade])?)));
        let mut commands: Vec<_> = spawns.chain(gifts).collect::<Result<_, Problem>>()?;
        commands.extend(showcase.own(Kind::Upgrade).map(|def| Command::Give(def.id())));
        for id in showcase.enemies().map(Def::id) {
            if !commands.iter().any(|it| matches!(it, Command::Spawn(asked, _) if *asked == id)) {
                commands.push(Command::Spawn(id, 1));
            }
        }
        Ok((setup, commands))
    }
}

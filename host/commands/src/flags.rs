//! The flags that several commands share.

use clap::{Args, ValueEnum, value_parser};
use emberkeep_api::Player;
use emberkeep_content::Override;
use emberkeep_mods::Selection;
use emberkeep_render::Redraw;
use emberkeep_session::{Options, RunRequest};
use emberkeep_text::Language;
use std::path::PathBuf;

/// Which mods run, and how.
#[derive(Args, Default, PartialEq)]
pub struct Mods {
    /// A mod, a folder of mods or a zip, on top of the enabled mods; its native code is trusted
    #[arg(long = "mod", value_name = "PATH")]
    pub mods: Vec<PathBuf>,
    /// Build and run each --mod, and the mod in hand, as players will get it
    #[arg(long)]
    sandbox: bool,
    /// Use this profile's mods, saves and scores [default: the current one]
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
    /// Load the base game only
    #[arg(long)]
    safe_mode: bool,
    /// Change one value, such as enemy.NAME.health=90
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<Override>,
    /// Threads for the tick [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// Run mods in this process, for a debugger; a crash is then fatal
    #[arg(long)]
    no_supervisor: bool,
}

/// How a run begins.
#[derive(Args, Clone, Default, PartialEq)]
pub struct Start {
    /// The seed [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The way to play
    #[arg(long, value_name = "ID")]
    rules: Option<String>,
    /// Who the run starts with, locked or not
    #[arg(long, value_name = "ID")]
    hero: Option<String>,
    /// A Tiled map, or a room's id, in place of the first room
    #[arg(long, value_name = "MAP")]
    pub room: Option<String>,
    /// The depth to start at
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    depth: Option<u32>,
    /// Spawn some of a definition in the first room
    #[arg(long = "spawn", value_name = "ID=COUNT", value_parser = spawn)]
    spawns: Vec<(String, u32)>,
    /// Give the hero an upgrade
    #[arg(long = "give", value_name = "UPGRADE")]
    gifts: Vec<String>,
}

#[derive(Args, Default, PartialEq)]
pub struct Play {
    #[command(flatten)]
    pub mods: Mods,
    #[command(flatten)]
    pub start: Start,
    /// Write a replay when the run ends
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Go on with a saved run
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "rules", "hero", "depth", "spawns", "gifts"])]
    pub load: Option<PathBuf>,
    /// Use the installed mods that the save was made with, without asking
    #[arg(long, requires = "load")]
    pub switch_mods: bool,
    /// The same, first fetching from your indexes those that are missing
    #[arg(long, requires = "load")]
    pub fetch_mods: bool,
    /// Who plays [default: a person; in `sim`, the bot]
    #[arg(long, value_enum)]
    pub player: Option<Who>,
    /// How much of each frame is drawn again: full, changed or merged
    #[arg(long, value_name = "MODE")]
    pub redraw: Option<Redraw>,
    /// The language, such as de or zh_CN [default: the one in the settings]
    #[arg(long, value_name = "CODE")]
    pub lang: Option<Language>,
}

/// What has been agreed to beforehand, for a file that was made with other mods.
pub struct Agreed {
    pub switch_mods: bool,
    pub fetch_mods: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Who {
    Bot,
    Idle,
}

fn spawn(text: &str) -> Result<(String, u32), &'static str> {
    let (id, count) = text.split_once('=').unwrap_or((text, "1"));
    Ok((id.trim().into(), count.trim().parse().or(Err("expected ID=COUNT, with a whole number"))?))
}

impl Mods {
    pub fn options(&self) -> Options {
        Options {
            home: emberkeep_files::folders::home(),
            profile: self.profile.clone(),
            selection: if self.safe_mode { Selection::SafeMode } else { Selection::Profile },
            mods: self.mods.clone(),
            sandbox: self.sandbox,
            overrides: self.overrides.clone(),
            threads: self.threads.map_or(0, usize::from),
            unsupervised: self.no_supervisor,
            ..Options::default()
        }
    }
}

impl Play {
    /// Whether the run goes otherwise than its rules and mods would have it.
    pub fn is_rigged(&self) -> bool {
        let Start { seed, rules, .. } = &self.start;
        let fair = Start { seed: *seed, rules: rules.clone(), ..Start::default() };
        self.start != fair || !self.mods.overrides.is_empty()
    }

    pub fn options(&self) -> Options {
        Options {
            room: self.start.room.clone(),
            record: self.record.clone(),
            ..self.mods.options()
        }
    }

    pub fn request(&self, default_player: Player) -> RunRequest {
        let Start { seed, rules, hero, depth, spawns, gifts, .. } = self.start.clone();
        let player = self.player.map_or(default_player, |who| match who {
            Who::Bot => Player::Bot,
            Who::Idle => Player::Idle,
        });
        RunRequest { seed, rules, hero, player, depth, spawns, gifts }
    }
}

//! The records of many runs: their file, and merging shards.

use super::record::Run;
use emberkeep_files::{self as files, Problem};
use emberkeep_session::ModInfo;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

/// The most seeds in one sweep.
pub const MAX_RUNS: u32 = 100_000;
const FORMAT: &str = "emberkeep-balance";
const VERSION: u32 = 1;
const MAX_FILE: u64 = 1 << 30;

/// One part of a sweep: every `count`th seed, from the `index`th.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    /// Every seed.
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    fn is_sound(self) -> bool {
        (1..=self.count).contains(&self.index) && self.count <= MAX_RUNS
    }

    /// The numbers of its runs, counted from 0, in a sweep of `runs`.
    pub fn runs(self, runs: u32) -> impl ExactSizeIterator<Item = u32> {
        (self.index - 1..runs).step_by(self.count as usize)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(index, count): (&str, &str)| {
            Some(Self { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
        };
        let shard = text.split_once('/').and_then(parse).filter(|it| it.is_sound());
        shard.ok_or("expected I/N, such as 2/8, with I from 1 to N")
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}/{}", self.index, self.count)
    }
}

/// All that decides how the runs come out. Shards belong together if theirs are equal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    pub game: String,
    /// The first seed.
    pub seed: u64,
    pub runs: u32,
    pub ticks: u32,
    pub rules: String,
    /// The other flags that were given, as they would be typed.
    pub flags: Vec<String>,
    /// The id of the mod that the second arm adds.
    pub against: Option<String>,
    /// Without that mod, and then with it.
    pub arms: Vec<Arm>,
}

/// The mods that each seed is played under.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arm {
    pub mods: Vec<ModInfo>,
    /// A hash of all their data, with patches and `--set` applied.
    pub data: u64,
}

impl Plan {
    /// A way in which another differs.
    fn difference(&self, other: &Self) -> Option<String> {
        let plain = [
            ("version of the game", self.game != other.game),
            ("--seed", self.seed != other.seed),
            ("--runs", self.runs != other.runs),
            ("--ticks", self.ticks != other.ticks),
            ("--rules", self.rules != other.rules),
            ("--against", self.against != other.against),
            ("--set, --room, --hero, --depth, --spawn or --give", self.flags != other.flags),
        ];
        let plain = plain.iter().find(|(_, differs)| *differs).map(|(what, _)| what.to_string());
        let mods = |plan: &Self| Vec::from_iter(plan.arms.iter().flat_map(|arm| arm.mods.clone()));
        let (these, those) = (mods(self), mods(other));
        let odd = these.iter().chain(&those).find(|it| !these.contains(it) || !those.contains(it));
        let of_mod = odd.map(|it| format!("build or version of the mod {}", it.id));
        plain.or(of_mod).or((self != other).then(|| "set of values".into()))
    }
}

/// The runs of a sweep, or of one shard of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sweep {
    format: String,
    version: u32,
    pub(crate) plan: Plan,
    shard: Shard,
    /// By the run's number, a record for each arm.
    pub(crate) runs: BTreeMap<u32, Vec<Run>>,
}

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u32,
}

impl Sweep {
    /// Is near the start of each file of runs.
    pub(crate) const MARK: &str = "\"format\":\"emberkeep-balance\"";

    pub(crate) fn new(plan: Plan, shard: Shard, runs: BTreeMap<u32, Vec<Run>>) -> Self {
        Self { format: FORMAT.into(), version: VERSION, plan, shard, runs }
    }

    /// How many ticks were played in all.
    pub fn ticks(&self) -> u64 {
        self.runs.values().flatten().map(|run| u64::from(run.ticks)).sum()
    }

    /// Writes it as JSON.
    pub fn write(&self, path: &Path) -> Result<(), Problem> {
        files::write_atomically(path, &serde_json::to_vec(self).expect("plain data always encodes"))
    }

    fn read(path: &Path) -> Result<Self, Problem> {
        let bytes = files::read(path, MAX_FILE)?;
        let refuse = |why: &str, help: &str| Problem::new(why).in_file(path).advise(help);
        let header = serde_json::from_slice::<Header>(&bytes).ok().filter(|it| it.format == FORMAT);
        match header.map(|it| it.version) {
            Some(..=VERSION) => {}
            Some(_) => return Err(refuse("this is from a later version", "update the game")),
            None => {
                let help = "give the files that `balance --out` wrote";
                return Err(refuse("this is not a whole file of balance runs", help));
            }
        }
        let sweep = serde_json::from_slice(&bytes).ok().filter(Self::is_sound);
        sweep.ok_or_else(|| refuse("this file of runs is damaged", "play that shard again"))
    }

    fn is_sound(&self) -> bool {
        let Plan { seed, runs, against, arms, .. } = &self.plan;
        self.shard.is_sound()
            && *runs <= MAX_RUNS
            && seed.checked_add(u64::from(*runs)).is_some()
            && arms.len() == 1 + usize::from(against.is_some())
            && self.runs.keys().copied().eq(self.shard.runs(*runs))
            && self.runs.values().all(|records| records.len() == arms.len())
    }

    /// Reads every shard of one sweep, in any order, and gives the whole.
    pub fn merge(paths: &[PathBuf]) -> Result<Self, Problem> {
        let (first_path, rest) =
            paths.split_first().ok_or(Problem::new("there is nothing to merge"))?;
        let mut whole = Self::read(first_path)?;
        let (count, mut seen) =
            (whole.shard.count, BTreeMap::from([(whole.shard.index, first_path)]));
        for path in rest {
            let Self { plan, shard, runs, .. } = Self::read(path)?;
            let split = (shard.count != count).then(|| "number of shards".into());
            if let Some(what) = whole.plan.difference(&plan).or(split) {
                let message = format!("this has another {what} than {}", first_path.display());
                let help = "play every shard with the same game, mods and flags";
                return Err(Problem::new(message).in_file(path).advise(help));
            }
            if let Some(twin) = seen.insert(shard.index, path) {
                let message = format!("this is shard {shard}, and so is {}", twin.display());
                return Err(Problem::new(message).in_file(path).advise("give each shard once"));
            }
            whole.runs.extend(runs);
        }
        match (1..=count).find(|index| !seen.contains_key(index)) {
            Some(index) => Err(Problem::new(format!("shard {index}/{count} is missing"))
                .advise(format!("give all {count} files; there are {} here", seen.len()))),
            None => Ok(Self { shard: Shard::WHOLE, ..whole }),
        }
    }
}

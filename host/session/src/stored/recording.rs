//! A replay: keyframes, the commands after them, and hashes to check each tick against.

use super::conditions::Conditions;
use super::container::Format;
use emberkeep_content::Override;
use emberkeep_files::Problem;
use emberkeep_mods::ModInfo;
use emberkeep_sim::{Command, Digest, History, Keyframe};
use emberkeep_workshop::Loadout;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const FORMAT: Format = Format { noun: "replay", magic: b"Emberkeep replay", version: 2 };

/// A recorded run.
#[derive(Clone, Serialize, Deserialize)]
pub struct Recording {
    pub(crate) conditions: Conditions,
    /// A reload, a rewind or a fault starts a new one.
    pub(crate) segments: Vec<Segment>,
}

/// A stretch of play under one set of mods.
#[derive(Clone, Serialize, Deserialize)]
pub struct Segment {
    pub mods: Vec<ModInfo>,
    /// The values that had been tuned live.
    #[serde(default)]
    pub tuned: Vec<Override>,
    /// Whether its mods were edited later in the run, so that no files may be left to repeat it.
    #[serde(default)]
    pub is_before_edit: bool,
    #[serde(with = "stored_keyframe")]
    pub start: Keyframe,
    /// The tick that it stops before.
    pub end: u32,
    pub commands: Vec<(u32, Command)>,
    /// The names of the parts of the world that `hashes` speaks of.
    parts: Vec<String>,
    /// For each tick, the parts whose hashes it changed; zero for one that is gone. A fault's
    /// replay has none.
    hashes: Vec<Vec<(u16, u32)>>,
    #[serde(skip)]
    latest: Hashes,
}

type Hashes = BTreeMap<u16, u32>;

fn short(hash: u64) -> u32 {
    (hash as u32).max(1)
}

impl Segment {
    pub fn new(loadout: &Loadout, start: Keyframe) -> Self {
        let (mods, tuned) = (loadout.info().to_vec(), loadout.tuned.clone());
        let (is_before_edit, commands, parts, hashes, latest) = Default::default();
        Self {
            mods,
            tuned,
            is_before_edit,
            end: start.tick,
            start,
            commands,
            parts,
            hashes,
            latest,
        }
    }

    /// Adds some ticks.
    pub fn extend(&mut self, commands: &[(u32, Command)], digests: &[Digest]) {
        self.commands.extend_from_slice(commands);
        self.end += digests.len() as u32;
        for digest in digests {
            let now: Hashes =
                digest.iter().map(|(name, hash)| (self.part(name), short(*hash))).collect();
            let gone =
                self.latest.keys().filter(|part| !now.contains_key(part)).map(|&part| (part, 0));
            let changed = now.iter().filter(|(part, hash)| self.latest.get(part) != Some(hash));
            self.hashes.push(changed.map(|(&part, &hash)| (part, hash)).chain(gone).collect());
            self.latest = now;
        }
    }

    fn part(&mut self, name: &str) -> u16 {
        let index = self.parts.iter().position(|known| known == name).unwrap_or_else(|| {
            self.parts.push(name.to_owned());
            self.parts.len() - 1
        });
        index as u16
    }

    fn is_sound(&self) -> bool {
        let adds_up = |ticks: u32| {
            ticks as usize == self.hashes.len()
                || (self.hashes.is_empty() && ticks <= History::SPAN)
        };
        self.end.checked_sub(self.start.tick).is_some_and(adds_up)
            && self.commands.is_sorted_by_key(|(tick, _)| *tick)
            && self.hashes.iter().flatten().all(|&(part, _)| usize::from(part) < self.parts.len())
    }
}

/// Checks a segment's ticks, in order, as they are played again.
#[derive(Default)]
pub struct Verifier {
    expected: Hashes,
    checked: usize,
}

impl Verifier {
    /// The parts of the world that the next tick left otherwise than was recorded.
    pub fn check(&mut self, segment: &Segment, digest: &Digest) -> Vec<String> {
        let Some(changes) = segment.hashes.get(self.checked) else { return Vec::new() };
        self.checked += 1;
        self.expected.extend(changes.iter().copied());
        self.expected.retain(|_, hash| *hash != 0);
        let name = |part: u16| segment.parts[usize::from(part)].as_str();
        let mut expected: BTreeMap<_, _> =
            self.expected.iter().map(|(&it, &hash)| (name(it), hash)).collect();
        let wrong = digest
            .iter()
            .filter(|(name, hash)| expected.remove(name.as_str()) != Some(short(*hash)));
        let mut wrong: Vec<_> = wrong.map(|(name, _)| name.clone()).collect();
        wrong.extend(expected.into_keys().map(str::to_owned));
        wrong
    }
}

impl Recording {
    /// Reads and checks a replay.
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let recording: Self = FORMAT.read(path)?;
        let is_sound =
            !recording.segments.is_empty() && recording.segments.iter().all(Segment::is_sound);
        is_sound.then_some(recording).ok_or_else(|| FORMAT.damaged(path, "its ticks do not add up"))
    }

    /// A recording leaves out a tick that failed, and goes on without the mod at fault. This plays
    /// that tick too, wherever a mod drops out, so that the fault can happen again.
    pub fn with_failed_ticks(mut self) -> Self {
        for next in 1..self.segments.len() {
            let [.., this, next] = &mut self.segments[..=next] else { continue };
            let kept: BTreeSet<_> = next.mods.iter().map(|it| &it.id).collect();
            if this.end == next.start.tick && this.mods.iter().any(|it| !kept.contains(&it.id)) {
                let commands =
                    next.commands.iter().take_while(|(tick, _)| *tick == next.start.tick);
                this.commands.extend(commands.cloned());
                this.end = this.end.saturating_add(1);
            }
        }
        self
    }

    /// The mods that its run began with.
    pub fn made_with(&self) -> Vec<ModInfo> {
        self.segments.iter().take(1).flat_map(|it| &it.mods).cloned().collect()
    }

    /// Checks that one at `path` would replace none of the `inputs`, and nothing but another replay.
    pub fn check_output<'a>(
        path: &Path,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<(), Problem> {
        FORMAT.check_output(path, inputs)
    }

    /// Writes it whole or not at all.
    pub fn write(&self, path: &Path) -> Result<(), Problem> {
        FORMAT.write(path, self)
    }
}

mod stored_keyframe {
    use emberkeep_sim::Keyframe;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(keyframe: &Keyframe, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&keyframe.to_stored())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Keyframe, D::Error> {
        Keyframe::from_stored(&serde_bytes::ByteBuf::deserialize(deserializer)?)
            .map_err(Error::custom)
    }
}

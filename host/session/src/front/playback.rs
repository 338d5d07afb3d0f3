//! Commands that are already written: a replay, or a looped stretch of this run.

use crate::stored::{ModInfo, Recording, Segment, Verifier};
use emberkeep_files::Problem;
use emberkeep_sim::Digest;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Gives a run its commands in place of the player.
pub enum Playback {
    /// The verifier goes once the segment has come out otherwise.
    Replay {
        recording: Arc<Recording>,
        index: usize,
        verifier: Option<Verifier>,
    },
    Loop(Box<Segment>),
}

impl Playback {
    pub fn replay(recording: Arc<Recording>) -> Self {
        Self::Replay { recording, index: 0, verifier: Some(Verifier::default()) }
    }

    pub fn segment(&self) -> &Segment {
        match self {
            Self::Replay { recording, index, .. } => &recording.segments[*index],
            Self::Loop(segment) => segment,
        }
    }

    pub fn verifies(&self) -> bool {
        matches!(self, Self::Replay { verifier: Some(_), .. })
    }

    /// Whether anything follows this segment.
    pub fn goes_on(&self) -> bool {
        !matches!(self, Self::Replay { recording, index, .. } if index + 1 == recording.segments.len())
    }

    /// The mods that a replay had in some segment, but not in this one. A loop has no say in them.
    pub fn dropped_mods(&self) -> Option<Vec<String>> {
        let Self::Replay { recording, index, .. } = self else { return None };
        let ids = |it: &[Segment]| {
            BTreeSet::from_iter(
                it.iter()
                    .flat_map(|it| &it.mods)
                    .filter(|it| !it.presentation)
                    .map(|it| it.id.clone()),
            )
        };
        Some(Vec::from_iter(&ids(&recording.segments) - &ids(&recording.segments[*index..=*index])))
    }

    /// Moves on to the segment that follows.
    pub fn turn(&mut self) {
        if let Self::Replay { index, verifier, .. } = self {
            (*index, *verifier) = (*index + 1, Some(Verifier::default()));
        }
    }

    /// Checks the ticks from `start` against a replay. The first of a segment to differ is a problem.
    pub fn verify(&mut self, start: u32, digests: &[Digest], mods: &[ModInfo]) -> Option<Problem> {
        let Self::Replay { recording, index, verifier } = self else { return None };
        let (checking, segment) = (verifier.as_mut()?, &recording.segments[*index]);
        let mut checked =
            digests.iter().zip(start..).map(|(it, tick)| (tick, checking.check(segment, it)));
        let (tick, parts) = checked.find(|(_, wrong)| !wrong.is_empty())?;
        *verifier = None;
        let advice = match ModInfo::differences(&segment.mods, mods)[..] {
            [] => {
                "the mods are the same, so one of them may read a clock or keep state in a static"
            }
            _ => "play it with the mods that it was recorded with",
        };
        let message = format!("the replay first differs at tick {tick}, in {}", parts.join(", "));
        Some(Problem::new(message).advise(advice))
    }
}

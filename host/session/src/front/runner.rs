//! Running ticks, forwards and again.

use super::announcer::Announcer;
use super::failure::Failure;
use super::observer::Observer;
use super::playback::Playback;
use super::run::{Frame, Run};
use super::simulator::{Simulator, Swap};
use crate::protocol::Advance;
use crate::stored::{ModInfo, Segment};
use emberkeep_sim::History;
use emberkeep_workshop::{Loadout, Workshop};
use std::sync::Arc;

/// Keeps the server's world in step with the run's history. A failure is its caller's to mend.
pub struct Runner {
    pub simulator: Simulator,
    pub run: Option<Run>,
    pub observer: Observer,
    pub workshop: Arc<Workshop>,
    pub announcer: Announcer,
}

impl Runner {
    pub fn tick(&self) -> u32 {
        self.run.as_ref().map_or(0, |run| run.tick)
    }

    pub fn is_running(&self) -> bool {
        self.run.as_ref().is_some_and(|run| !run.over && !run.halted)
    }

    /// Swaps in a loadout now.
    pub fn install(&mut self, loadout: Arc<Loadout>) -> Result<(), Failure> {
        let swap = self.simulator.install(loadout)?;
        self.follow(swap);
        Ok(())
    }

    /// Goes on from the world that a swap left, and returns whether there was a swap.
    pub fn follow(&mut self, swap: Swap) -> bool {
        let Swap::Done(keyframe) = swap else { return false };
        if let Some((run, keyframe)) = self.run.as_mut().zip(keyframe) {
            run.branch(keyframe, &self.simulator.loadout);
        }
        true
    }

    /// Runs ticks as far as the next keyframe at most, and returns how many.
    pub fn step(
        &mut self,
        most: u32,
        picture: Option<bool>,
    ) -> Result<(u32, Option<Frame>), Failure> {
        self.keep_history()?;
        let most = most.min(self.follow_playback()?);
        let Self { simulator, run: Some(run), observer, announcer, .. } = self else {
            return Ok((0, None));
        };
        // After a rewind, the ticks that are about to be played anew are dropped. A run's first
        // tick keeps its commands, which set the run up.
        if run.tick < run.head {
            let keyframe = simulator.keyframe()?;
            run.head = if run.tick == 0 { 0 } else { run.head };
            run.branch(keyframe, &simulator.loadout);
        }
        if run.over {
            return Ok((0, None));
        }
        let start = run.tick;
        let keyframe_due = run.history.keyframe_for(start).tick + History::INTERVAL;
        let ticks = most.min(keyframe_due.saturating_sub(start).max(1));
        let commands = run.log_commands(start..start + ticks);
        let digests =
            run.recording.is_some() || run.playback.as_ref().is_some_and(Playback::verifies);
        let observe = observer.wanted.clone();
        let advance =
            Advance { ticks, may_yield: true, commands, picture, viewer: None, digests, observe };
        let mut done = simulator.advance(advance, true)?;

        observer.note_new(start, &mut done);
        if let Some(playback) = &mut run.playback
            && let Some(problem) = playback.verify(start, &done.digests, simulator.loadout.info())
        {
            match playback.segment().is_before_edit {
                true => {
                    announcer.note(format!("{}: the mods were edited after that", problem.message))
                }
                false => announcer.fail(problem),
            }
        }
        run.take_in(&mut done);
        let (ticks, frame) = (done.tick - start, run.frame_of(done));
        // A frame is not kept waiting.
        if frame.is_none() {
            self.keep_history()?;
        }
        Ok((ticks, frame))
    }

    /// Takes a keyframe, if one is due.
    pub fn keep_history(&mut self) -> Result<(), Failure> {
        if let Some(Run { history, tick, head, .. }) = &mut self.run
            && tick == head
            && *tick >= history.keyframe_for(*tick).tick + History::INTERVAL
        {
            history.add(self.simulator.keyframe()?);
        }
        Ok(())
    }

    /// Moves on to the next segment if this one is over, and returns how many ticks it has left.
    fn follow_playback(&mut self) -> Result<u32, Failure> {
        let Some(run) = &mut self.run else { return Ok(0) };
        let Some(playback) = &mut run.playback else { return Ok(u32::MAX) };
        if run.tick < playback.segment().end && !run.at_segment_end {
            return Ok(playback.segment().end - run.tick);
        }
        if !playback.goes_on() {
            run.over = true;
            return Ok(0);
        }
        playback.turn();
        let segment = playback.segment().clone();
        if let Some(dropped) = playback.dropped_mods() {
            self.prepare_for(&segment, &dropped)?;
        }
        let keyframe = self.simulator.restore(&segment.start)?;
        if let Some(run) = &mut self.run {
            run.at_segment_end = false;
            run.branch(keyframe, &self.simulator.loadout);
        }
        Ok(segment.end - segment.start.tick)
    }

    /// Takes on the values that a stretch of a replay was played with, leaves out the mods that it
    /// had `dropped` by then, and says what else differs.
    pub fn prepare_for(&mut self, segment: &Segment, dropped: &[String]) -> Result<(), Failure> {
        self.workshop.tune(segment.tuned.clone());
        let whole = self.workshop.loadout();
        let rest = (!dropped.is_empty()).then(|| whole.without(dropped)).flatten();
        let loadout = rest.map_or(whole, Arc::new);
        if !Arc::ptr_eq(&loadout, &self.simulator.loadout) {
            self.install(loadout)?;
        }
        let differences = ModInfo::differences(&segment.mods, self.simulator.loadout.info());
        if !differences.is_empty() {
            let (tick, differences) = (segment.start.tick, differences.join("; "));
            self.announcer
                .note(format!("from tick {tick} this was recorded with other mods: {differences}"));
        }
        Ok(())
    }

    /// Brings the server to `tick`, with what mods drew in the tick before.
    pub fn show(&mut self, tick: u32) -> Result<(), Failure> {
        let Some(Run { history, .. }) = &self.run else { return Ok(()) };
        let earlier = history.keyframe_for(tick.saturating_sub(1));
        // No tick runs to rebuild a keyframe's own moment, so those before it are run for the picture.
        if history.keyframe_for(tick).tick == tick && earlier.tick < tick {
            let (ticks, commands) =
                (tick - earlier.tick, history.commands(earlier.tick..tick).into());
            self.simulator.restore(earlier)?;
            let advance = Advance { ticks, commands, picture: Some(false), ..Advance::default() };
            self.simulator.advance(advance, false)?;
        }
        self.rebuild(tick, Some(false))
    }

    /// Brings the server to `tick` from the history. What mods say on the way is dropped.
    fn rebuild(&mut self, tick: u32, picture: Option<bool>) -> Result<(), Failure> {
        let Some(run) = &mut self.run else { return Ok(()) };
        let keyframe = run.history.keyframe_for(tick);
        // A batch that faulted was never recorded, though its first ticks were good.
        let (from, recorded) = (keyframe.tick, run.recording.as_ref().and_then(|it| it.last()));
        let unrecorded = recorded.map(|it| it.end).filter(|end| (from..tick).contains(end));
        let advance = Advance {
            ticks: tick.saturating_sub(from),
            commands: run.history.commands(from..tick).to_vec(),
            observe: self.observer.wanted_again(tick),
            digests: unrecorded.is_some(),
            picture,
            ..Advance::default()
        };
        self.simulator.restore(keyframe)?;
        let mut done = self.simulator.advance(advance, false)?;
        self.observer.note_rebuilt(&mut done);
        (run.tick, run.over) = (done.tick, done.over);
        // Those of a batch that faulted were lost with it.
        run.keep(done.keepsakes);
        if let Some(end) = unrecorded.filter(|&end| end < done.tick) {
            let digests = done.digests.get((end - from) as usize..).unwrap_or_default();
            run.record(end..done.tick, digests);
        }
        Ok(())
    }

    /// Rebuilds `tick` under the mods that led to it, and only then takes up the workshop's.
    pub fn replay_to(&mut self, tick: u32) -> Result<(), Failure> {
        self.simulator.drop_world();
        self.install(self.simulator.loadout.clone())?;
        self.rebuild(tick, None)?;
        self.install(self.workshop.loadout())
    }

    /// Goes on from the last keyframe at or before `tick`, under the workshop's mods.
    pub fn fall_back(&mut self, tick: u32) -> Result<(), Failure> {
        self.simulator.drop_world();
        self.install(self.workshop.loadout())?;
        let Some(run) = &mut self.run else { return Ok(()) };
        let keyframe = self.simulator.restore(run.history.keyframe_for(tick))?;
        // The commands of that first tick, such as a run's spawns, are still wanted.
        run.head = keyframe.tick;
        run.branch(keyframe, &self.simulator.loadout);
        Ok(())
    }
}

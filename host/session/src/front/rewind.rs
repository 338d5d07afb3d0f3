//! Going back in time.

use super::Session;
use super::playback::Script;
use super::recovery::Failure;
use crate::protocol::Request;
use crate::stored::Segment;
use std::ops::Range;

impl Session {
    /// The ticks that [`rewind`](Self::rewind) can reach, the end included.
    pub fn timeline(&self) -> Range<u32> {
        self.run.as_ref().map_or(0..0, |run| run.history.start()..run.head)
    }

    /// Shows the run as it was at `tick`, or as near as the history reaches, under today's mods.
    /// What came after is kept until another tick runs.
    pub fn rewind(&mut self, tick: u32) {
        let Range { start, end } = self.timeline();
        let Some(run) = self.run.as_mut().filter(|_| self.replay.is_none()) else { return };
        (run.concluded, run.at_script_end) = (false, false);
        self.rebuild(tick.clamp(start, end)).unwrap_or_else(|failure| self.recover(failure));
    }

    /// Plays a stretch of the past over and over with the input that it had, so that each edit to a
    /// mod can be seen on the same fight. `None` hands the game back to the player.
    pub fn repeat(&mut self, ticks: Option<Range<u32>>) {
        let timeline = self.timeline();
        let Some(run) = self.run.as_mut().filter(|_| self.replay.is_none()) else { return };
        run.script = None;
        let ticks = ticks.map(|it| it.start.max(timeline.start)..it.end.min(timeline.end));
        let Some(ticks) = ticks.filter(|ticks| !ticks.is_empty()) else { return };
        let commands = run.history.commands(ticks.clone()).to_vec();
        self.rewind(ticks.start);
        if let Some((save, run)) = self.save().zip(self.run.as_mut()) {
            let mut segment = Segment::new(&self.loadout, save.keyframe);
            (segment.end, segment.commands) = (ticks.end.max(segment.end + 1), commands);
            run.script = Some(Script::Loop(Box::new(segment)));
        }
    }

    /// After a rewind, drops the ticks that are about to be played anew. A run's first tick keeps
    /// its commands, which set the run up.
    pub(super) fn leave_the_future(&mut self) -> Result<(), Failure> {
        if self.run.as_ref().is_some_and(|run| run.tick < run.head) {
            let keyframe = self.ask_keyframe(Request::Keyframe)?;
            if let Some(run) = &mut self.run {
                run.head = if run.tick == 0 { 0 } else { run.head };
                run.branch(keyframe, &self.loadout);
            }
        }
        Ok(())
    }
}

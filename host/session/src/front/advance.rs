//! Running ticks.

use super::Session;
use super::playback::Script;
use super::recovery::Failure;
use crate::protocol::{Advance, Advanced, Reply, Request};
use emberkeep_api::Id;
use emberkeep_sim::frame::{Scene, Sprite};
use emberkeep_sim::{History, Setup};
use std::time::Instant;

/// One tick, to draw.
#[derive(Clone, Debug)]
pub struct Frame {
    /// All but the sprites.
    pub scene: Scene,
    /// The picture of each entity.
    pub sprites: Vec<Sprite>,
    /// The run's seed.
    pub seed: u64,
    /// The run's rules.
    pub rules: Id,
    /// When it arrived.
    pub at: Instant,
}

impl Session {
    /// Runs up to `ticks` ticks, recovering from any fault on the way.
    pub fn advance(&mut self, ticks: u32) {
        self.run_ticks(ticks, None);
    }

    /// The same, and returns a picture of the last. With no ticks, it is a picture of the present.
    pub fn advance_watched(&mut self, ticks: u32, with_tree: bool) -> Option<Frame> {
        self.run_ticks(ticks, Some(with_tree)).or_else(|| {
            let request =
                || Request::Advance(Advance { picture: Some(with_tree), ..Advance::default() });
            let Reply::Advanced(done) = self.ask_surely(request)? else { return None };
            self.frame_of(*done)
        })
    }

    fn run_ticks(&mut self, mut left: u32, picture: Option<bool>) -> Option<Frame> {
        let mut frame = None;
        while left > 0 && self.is_running() {
            let before = self.tick();
            match self.step(left, picture) {
                Ok((ticks, done)) => {
                    left -= ticks;
                    frame = self.frame_of(done).or(frame);
                }
                Err(failure) => {
                    self.recover(failure);
                    left = left.saturating_add(before).saturating_sub(self.tick());
                }
            }
        }
        frame
    }

    /// Runs ticks as far as the next keyframe at most, and returns how many.
    fn step(&mut self, most: u32, picture: Option<bool>) -> Result<(u32, Advanced), Failure> {
        let most = most.min(self.follow_script()?);
        self.leave_the_future()?;
        let Some(run) = self.run.as_mut().filter(|run| !run.over) else {
            return Ok(Default::default());
        };
        let (start, keyframe_due) =
            (run.tick, run.history.keyframe_for(run.tick).tick + History::INTERVAL);
        let ticks = most.min(keyframe_due.saturating_sub(start).max(1));
        if let Some(script) = &run.script {
            run.history.forget_commands_from(start);
            run.queued.clear();
            for (tick, command) in script.commands(start..start + ticks) {
                run.history.record(*tick, command.clone());
            }
        }
        run.queued.drain(..).for_each(|command| run.history.record(start, command));

        let commands = run.history.commands(start..start + ticks).to_vec();
        let digests = run.recording.is_some() || run.script.as_ref().is_some_and(Script::verifies);
        let observe = self.observer.wanted.clone();
        let mut done =
            self.simulate(Advance { ticks, commands, picture, digests, observe }, true)?;
        self.observer.note_new(start, &mut done);
        self.verify(start, &done.digests);

        let Some(run) = &mut self.run else { return Ok(Default::default()) };
        (run.tick, run.head, run.over) = (done.tick, done.tick, done.over);
        run.keep(std::mem::take(&mut done.keepsakes));
        done.nanos.drain(..).for_each(|nanos| run.times.add(nanos));
        if let Some(segment) = run.recording.as_mut().and_then(|segments| segments.last_mut()) {
            segment.extend(run.history.commands(start..done.tick), &done.digests);
        }
        self.reach_end_of_script();
        if done.tick >= keyframe_due {
            let keyframe = self.ask_keyframe(Request::Keyframe)?;
            if let Some(run) = &mut self.run {
                run.history.add(keyframe);
            }
        }
        Ok((done.tick - start, done))
    }

    /// Has the server run ticks. What mods say on the way is passed on only if it is `new`.
    pub(super) fn simulate(&mut self, advance: Advance, new: bool) -> Result<Advanced, Failure> {
        let mut done = match self.link.ask(Request::Advance(advance))? {
            Reply::Advanced(done) => *done,
            other => return Err(Failure::refusal(other)),
        };
        if new {
            self.tell_notices(std::mem::take(&mut done.notices));
        }
        done.fault.take().map_or(Ok(done), |fault| Err(Failure::Panicked(fault)))
    }

    fn frame_of(&self, done: Advanced) -> Option<Frame> {
        let ((scene, sprites), Setup { seed, rules, .. }) =
            (done.picture?, self.run.as_ref()?.setup);
        let sprites =
            sprites.chunks_exact(size_of::<Sprite>()).map(bytemuck::pod_read_unaligned).collect();
        Some(Frame { scene, sprites, seed, rules, at: Instant::now() })
    }
}

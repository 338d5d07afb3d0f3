//! Sharing a pass over many rows among threads, with the same result for any number of them.

use rayon::prelude::*;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A buffer for each task of a pass. They last, so that a warm tick allocates nothing.
#[derive(Default)]
pub struct Tasks<B>(Vec<B>);

impl<B: Default + Send> Tasks<B> {
    /// Runs `work` for each stretch of `size` of `count` rows, and returns their buffers in order.
    pub fn run(
        &mut self,
        count: usize,
        size: usize,
        work: impl Fn(Range<usize>, &mut B) + Sync,
    ) -> &mut [B] {
        let tasks = count.div_ceil(size);
        self.0.resize_with(self.0.len().max(tasks), B::default);
        let run = |(index, buffer)| work(index * size..count.min((index + 1) * size), buffer);
        match &mut self.0[..tasks] {
            [only] => run((0, only)),
            [] => {}
            many => many.par_iter_mut().enumerate().for_each(run),
        }
        &mut self.0[..tasks]
    }
}

/// Runs both, side by side if that `is_worth_it`.
pub fn both(is_worth_it: bool, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    if is_worth_it {
        rayon::join(first, second);
    } else {
        first();
        second();
    }
}

/// Runs `work` with another thread of the pool kept awake for its tasks. One that has gone to sleep
/// can take longer to wake than a pass takes.
pub fn with_helper<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    /// Some milliseconds. The helper must end even if `work` panics, or comes to wait for its thread.
    const MOST_IDLE_TURNS: u32 = 20_000;
    let own = rayon::current_thread_index().filter(|_| rayon::current_num_threads() > 1);
    let Some(own) = own else { return work() };
    let is_done = AtomicBool::new(false);
    let help = || {
        let mut idle_turns =
            if rayon::current_thread_index() == Some(own) { MOST_IDLE_TURNS } else { 0 };
        while idle_turns < MOST_IDLE_TURNS && !is_done.load(Relaxed) {
            idle_turns = match rayon::yield_now() {
                Some(rayon::Yield::Executed) => 0,
                _ => idle_turns + 1,
            };
            std::thread::yield_now();
        }
    };
    rayon::join(|| (work(), is_done.store(true, Relaxed)).0, help).0
}

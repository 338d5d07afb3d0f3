//! A session as the game opens one, with its events to wait for.

use anyhow::{Result, bail};
use emberkeep_session::{Event, Options, RunRequest, Session};
use emberkeep_tests::Scratch;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

pub struct Events(Receiver<(Event, Instant)>);

impl Events {
    /// What `pick` makes of the next event that it wants, and when that came.
    pub fn wait<T>(&self, pick: impl Fn(&Event) -> Option<T>) -> Result<(T, Instant)> {
        loop {
            let (event, at) = self.0.recv_timeout(Duration::from_secs(120))?;
            match (pick(&event), event) {
                (Some(picked), _) => return Ok((picked, at)),
                (None, Event::Problem(problem)) => bail!(problem),
                _ => {}
            }
        }
    }
}

/// Begins a run in the arena, with `count` of an enemy.
pub fn arena(
    scratch: &Scratch,
    options: Options,
    enemy: &str,
    count: u32,
) -> Result<(Session, Events)> {
    let (sender, events) = channel();
    let report = move |event: &Event| drop(sender.send((event.clone(), Instant::now())));
    let mut session =
        Session::open(Options { home: scratch.path("home"), ..options }, Arc::new(report))?;
    let (rules, spawns) = (Some("arena".into()), vec![(enemy.into(), count)]);
    session.begin(&RunRequest { seed: Some(1), rules, spawns, ..RunRequest::default() })?;
    Ok((session, Events(events)))
}

pub fn millis(from: Instant, to: Instant) -> f64 {
    (to - from).as_secs_f64() * 1e3
}

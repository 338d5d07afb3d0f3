//! A swarm as a player gets it: at sixty ticks a second, with the server in its own process, history
//! and autosaves, from the front's request to its draw list.

use crate::live::millis;
use crate::report::{Report, percentile, timed};
use crate::tick::{SETTLING_TICKS, TIMED_TICKS, beside_peers, settings};
use crate::usage::Usage;
use anyhow::{Context, Error, Result, ensure};
use emberkeep_api::{Player, TICKS_PER_SECOND};
use emberkeep_draw::DrawList;
use emberkeep_screen::{Moment, Screen, ScreenOptions};
use emberkeep_session::{Frame, Options, RunRequest, Session};
use emberkeep_sim::History;
use emberkeep_tests::Scratch;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const ENEMIES: usize = 25_000;
const SHOTS: usize = 100_000;
const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
/// The two games take turns of this many ticks, so that both meet the same machine.
const TURN: usize = 150;

struct Swarm {
    session: Session,
    screen: Screen,
    list: DrawList,
    scratch: Scratch,
    writer: Option<JoinHandle<()>>,
    frames_ms: Vec<f64>,
    keyframes_ms: Vec<f64>,
    /// Of the frames that follow a keyframe, until its save is written, from when each was due.
    saving_ms: Vec<f64>,
}

impl Swarm {
    fn start(threads: usize) -> Result<Self> {
        let (scratch, values) = (Scratch::default(), settings(ENEMIES, SHOTS));
        let overrides =
            values.iter().map(|it| it.parse().map_err(Error::msg)).collect::<Result<_>>()?;
        let options =
            Options { home: scratch.path("home"), overrides, threads, ..Options::default() };
        let mut session = Session::open(options, Arc::new(|_: &_| {}))?;
        let (seed, rules) = (Some(1), Some("horde".into()));
        session.begin(&RunRequest { seed, rules, player: Player::Bot, ..RunRequest::default() })?;
        // Half a turn more, so that each save falls within one.
        session.advance_watched(SETTLING_TICKS + TURN as u32 / 2, false);
        let options = ScreenOptions { skip_title: true, ..ScreenOptions::default() };
        let mut screen = Screen::new(&scratch.path("home"), options, Instant::now());
        screen.set_content(session.content(), Default::default());
        let (list, writer, frames_ms, keyframes_ms, saving_ms) = Default::default();
        Ok(Self { session, screen, list, scratch, writer, frames_ms, keyframes_ms, saving_ms })
    }

    fn frame(&mut self) -> Result<()> {
        let frame = self.session.advance_watched(1, false).context("the run has stopped")?;
        let Frame { scene, sprites, rules, seed, at } = frame;
        self.screen.show(Moment { scene, sprites, rules, seed, at }, at);
        self.screen.draw(at, &mut self.list);
        drop((self.screen.take_requests(), self.screen.take_images()));
        ensure!(self.list.world.len() > 100, "the swarm is not on show");
        Ok(())
    }

    /// Does what a live session does between two frames.
    fn save(&mut self) -> Result<()> {
        self.keyframes_ms.push(timed(|| self.session.keep_history()).1);
        let (save, path) = (self.session.save().context("a save")?, self.scratch.path("save"));
        self.writer =
            Some(std::thread::spawn(move || save.write_in_background(&path).expect("a save")));
        Ok(())
    }

    fn play_turn(&mut self) -> Result<()> {
        let mut due = Instant::now();
        for _ in 0..TURN {
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            let asked = Instant::now();
            self.frame()?;
            self.frames_ms.push(millis(asked, Instant::now()));
            self.saving_ms.extend(self.writer.is_some().then(|| millis(due, Instant::now())));
            self.writer.take_if(|it| it.is_finished());
            due = asked + TICK;
            if self.session.tick().is_multiple_of(History::INTERVAL) {
                self.save()?;
            }
        }
        Ok(())
    }
}

pub fn run(report: &Report) -> Result<()> {
    let (mut two, mut one) = (Swarm::start(2)?, Swarm::start(1)?);
    for _ in 0..TIMED_TICKS / TURN {
        two.play_turn()?;
        one.play_turn()?;
    }
    let [ends, alone] = [&mut two, &mut one].map(|it| it.session.summary().context("a summary"));
    let (ends, alone) = (ends?, alone?);
    ensure!(ends.hash == alone.hash, "the threads have changed the result");
    let alive = ["skeleton:skeleton", "horde:spark"].map(|it| ends.alive[it] as usize);
    ensure!(alive == [ENEMIES, SHOTS] && ends.score > 0, "the swarm is not as it should be");
    let peak_mb = Usage::of(two.session.server_id().context("a server")?)?.peak_mb;
    let save_mb = std::fs::metadata(two.scratch.path("save"))?.len() as f64 / 1e6;

    let mut result = beside_peers("swarm", &two.frames_ms, ENEMIES, SHOTS)?;
    let one_thread_ms = percentile(&one.frames_ms, 0.5);
    result.details.extend([
        ("tick_alone_ms", ends.tick_ms.p50),
        ("one_thread_ms", one_thread_ms),
        ("times_one_thread", one_thread_ms / result.ours_ms),
        ("peak_mb", peak_mb),
        ("save_mb", save_mb),
        ("keyframe_ms", percentile(&two.keyframes_ms, 0.5)),
        ("longest_while_saving_ms", percentile(&two.saving_ms, 1.0)),
    ]);
    report.print(&result);
    Ok(())
}

//! Paces a session by the clock, and turns a window's controls into commands.

use super::hands::Hands;
use super::messages::{Control, Update};
use super::watch::Watcher;
use crate::event::{Event, Summary};
use crate::front::{RunRequest, Session};
use crate::stored::{SaveId, Saves};
use emberkeep_api::{Actions, Player, TICKS_PER_SECOND};
use emberkeep_files::Problem;
use emberkeep_mods::Selection;
use emberkeep_sim::frame::PageOwner;
use emberkeep_sim::{Command, History, Packed};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
/// How far behind the clock the game tries to catch up. Beyond it, the game slows down instead.
const MAX_LAG: Duration = Duration::from_millis(100);
/// Between ticks, how often a swap in progress, or else news of a build, is looked for.
const SWAP_POLL: Duration = Duration::from_millis(2);
const IDLE_POLL: Duration = Duration::from_millis(100);
/// A swap is not begun this soon before a tick, but follows it.
const SWAP_TIME: Duration = Duration::from_millis(4);
/// Windows rounds a wait for a message up to 15.6 ms, but times a sleep finely. Shorter waits are slept.
const SHORTEST_WAIT: Duration = Duration::from_millis(if cfg!(windows) { 32 } else { 0 });
const SPEEDS: std::ops::RangeInclusive<f32> = 0.01..=1000.0;

pub struct Driver {
    session: Session,
    publish: Box<dyn Fn(Update)>,
    saves: Option<Saves>,
    saved_at: u32,
    /// Whether the mods are those of a save, in place of the profile's.
    is_switched: bool,
    hands: Hands,
    paused: bool,
    awaits_choice: bool,
    /// Whose page holds the run.
    page: Option<PageOwner>,
    with_tree: bool,
    watcher: Watcher,
    period: Duration,
    due: Instant,
    status_due: Instant,
}

fn saves_of(session: &Session) -> Option<Saves> {
    let is_saved = session.options().autosave && !session.supervisor.replays;
    is_saved.then(|| Saves::open(&session.profile_folder(), session.announcer().report.clone()))
}

impl Driver {
    pub fn new(session: Session, publish: Box<dyn Fn(Update)>) -> Self {
        Self {
            saves: saves_of(&session),
            is_switched: matches!(session.options().selection, Selection::Recorded(_)),
            saved_at: session.tick(),
            session,
            publish,
            hands: Hands::default(),
            paused: false,
            awaits_choice: false,
            page: None,
            with_tree: false,
            watcher: Watcher::default(),
            period: TICK,
            due: Instant::now(),
            status_due: Instant::now(),
        }
    }

    pub fn run(mut self, inbox: &Receiver<Option<Control>>) -> Session {
        self.publish_content();
        self.publish_saves();
        'session: while !self.session.options().stop.load(Relaxed) {
            self.forward_events();
            let was_ticking = self.is_ticking();
            let mut wait =
                if self.session.supervisor.is_reloading() { SWAP_POLL } else { IDLE_POLL };
            if was_ticking {
                wait = wait.min(self.due.saturating_duration_since(Instant::now()));
            }
            if wait < SHORTEST_WAIT {
                std::thread::sleep(std::mem::take(&mut wait));
            }
            for control in inbox.recv_timeout(wait).into_iter().chain(inbox.try_iter()).flatten() {
                if !self.obey(control) {
                    break 'session;
                }
            }
            self.session.supervisor.start_loading();
            let now = Instant::now();
            if !was_ticking {
                self.due = now;
            }
            let is_due = self.is_ticking() && self.due <= now;
            if is_due {
                self.advance(1);
                self.due = (self.due + self.period).max(now.checked_sub(MAX_LAG).unwrap_or(now));
            }
            if is_due || !self.is_ticking() || now + SWAP_TIME <= self.due {
                self.take_up_edits();
            }
            self.report_status(now);
        }
        self.leave_run();
        self.forward_events();
        (self.publish)(Update::Quit);
        self.session
    }

    fn is_ticking(&self) -> bool {
        let waits = self.awaits_choice && !self.hands.has_chosen();
        self.session.is_running() && !self.paused && !waits && self.page.is_none()
    }

    fn take_up_edits(&mut self) {
        if self.session.refresh() {
            self.publish_content();
            if !self.is_ticking() {
                self.advance(0);
            }
        }
    }

    /// Returns whether to go on.
    fn obey(&mut self, control: Control) -> bool {
        match control {
            Control::Quit => return false,
            Control::Begin(request) => self.start(&request),
            Control::Continue(id) => match self.saves.as_mut().map(|saves| saves.read(id)) {
                Some(Ok(save)) => {
                    self.session.continue_from(save);
                    self.start(&RunRequest::default());
                }
                Some(Err(problem)) => self.refuse(problem),
                None => {}
            },
            Control::DeleteSave(id) => match self.saves.as_mut().map(|saves| saves.delete(id)) {
                Some(Err(problem)) => self.refuse(problem),
                _ => self.publish_saves(),
            },
            Control::UseMods(profile) => {
                self.is_switched = false;
                self.use_mods(&profile);
            }
            Control::UseRecordedMods(mods) => {
                self.session.workshop().select_recorded(mods);
                self.is_switched = true;
                self.use_mods(&self.session.workshop().profile().0);
            }
            Control::DoWithout(mod_id) => self.session.workshop().set_aside(&mod_id),
            Control::End => self.turn_from_run(),
            Control::Input(input) => self.hands.hold(input),
            Control::Actions(actions) => self.grip(actions),
            Control::Pause(paused) => self.paused = paused,
            Control::ShowTree(with_tree) => {
                self.with_tree = with_tree;
                self.advance(0);
            }
            Control::Step => self.advance(1),
            Control::Speed(speed) if SPEEDS.contains(&speed) => self.period = TICK.div_f32(speed),
            Control::Speed(_) => {}
            Control::Rewind(tick) => self.travel(|session| session.rewind(tick)),
            Control::Loop(ticks) => self.travel(|session| session.repeat(ticks)),
            Control::Watch(watch) => self.watcher.set(watch, &mut self.session, &self.publish),
            Control::Pick(place) => {
                let found = self.session.inspector().inspect_at(place);
                found.into_iter().for_each(|it| (self.publish)(Update::Picked(it.entity)));
            }
            Control::Command(command) => self.session.command(command),
            Control::Tune(values) => drop(self.session.workshop().tune(values)),
            Control::AddMod(folder) => self.session.workshop().add_mod(folder),
        }
        true
    }

    /// A still picture answers too. It takes a second run for a mod to draw what has come of a press.
    fn grip(&mut self, actions: Actions) {
        let is_press = self.hands.grip(actions);
        let ticks = u32::from(self.page == Some(PageOwner::Game) && !self.paused && is_press);
        if !self.is_ticking() && (ticks > 0 || !self.session.content().catalog.onlookers.is_empty())
        {
            (0..=u8::from(is_press)).for_each(|_| self.advance(ticks));
        }
    }

    fn use_mods(&mut self, profile: &str) {
        let is_another = self.session.workshop().profile().0 != profile;
        if is_another {
            self.leave_run();
        }
        let workshop = self.session.workshop().clone();
        // On another thread, so that the window hears of any build as it goes.
        let taken = std::thread::scope(|scope| {
            let work = scope.spawn(|| workshop.use_profile(profile));
            while !work.is_finished() {
                self.forward_events();
                std::thread::sleep(SWAP_POLL);
            }
            work.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        taken.unwrap_or_else(|problem| self.session.announcer().tell(Event::Problem(problem)));
        self.session.supervisor.catch_up();
        if is_another {
            self.saves = saves_of(&self.session);
        }
        self.publish_content();
        self.publish_saves();
        self.advance(0);
    }

    fn start(&mut self, request: &RunRequest) {
        self.turn_from_run();
        // Under other mods a run may come to harm, so its save then stays as it is.
        let same =
            self.session.loaded.as_ref().filter(|it| self.session.changes_since(it).is_empty());
        let same = same.map(SaveId::of);
        match self.session.begin(request) {
            Ok(()) => self.saves.iter_mut().zip(same).for_each(|(saves, id)| saves.take_over(id)),
            Err(problem) => self.session.announcer().fail(problem),
        }
        (self.paused, self.awaits_choice, self.saved_at) = (false, false, self.session.tick());
        (self.hands, self.page) = Default::default();
        if self.session.tick() > 0 {
            self.advance(0);
        }
    }

    fn travel(&mut self, go: impl FnOnce(&mut Session)) {
        go(&mut self.session);
        self.hands.say_again();
        self.advance(0);
    }

    /// Leaves the run, and any mods that were switched to for it.
    fn turn_from_run(&mut self) {
        let had_run = self.session.run().is_some() && !self.session.supervisor.replays;
        self.leave_run();
        if had_run && std::mem::take(&mut self.is_switched) {
            self.use_mods(&self.session.workshop().profile().0);
        }
    }

    fn leave_run(&mut self) {
        if self.session.run().is_some_and(|run| !run.over && run.tick > 0) {
            self.save();
        }
        self.session.end();
        self.leave_save(false);
    }

    fn save(&mut self) {
        if let Some(saves) = &mut self.saves
            && let Some(save) = self.session.save()
        {
            saves.keep(save);
            self.saved_at = self.session.tick();
        }
    }

    fn leave_save(&mut self, has_ended: bool) {
        self.saves.iter_mut().for_each(|saves| saves.leave(has_ended));
        self.publish_saves();
    }

    fn refuse(&mut self, problem: Problem) {
        self.publish_saves();
        (self.publish)(Update::Refused(problem));
    }

    fn advance(&mut self, ticks: u32) {
        if ticks > 0
            && let Some(input) = self.hands.next_input()
        {
            self.session.command(Command::Input(Packed(input)));
        }
        let actions = self.hands.take_actions();
        self.session.supervisor.runner.simulator.viewer = Some(actions);
        if ticks > 0 && self.hands.is_news(actions) {
            self.session.command(Command::Actions(Packed(actions)));
        }
        let before = self.session.loadout().serial;
        let frame = self.session.advance_watched(ticks, self.with_tree);
        if self.session.loadout().serial != before {
            self.publish_content();
        }
        let Some((frame, run)) = frame.zip(self.session.run()) else { return };
        let by_hand = run.playback.is_none() && frame.scene.run.0.player == Player::Human;
        self.awaits_choice = by_hand && !frame.scene.offer.0.options.is_empty();
        self.page = frame.scene.page.filter(|_| by_hand && !self.awaits_choice);
        let (ended, tick) = (run.over && !run.concluded, run.tick);
        // First, so that the shapes over a frame are never those of the one before.
        self.watcher.report(ticks, &mut self.session, &self.publish);
        (self.publish)(Update::Frame(frame));
        self.session.keep_history();
        if self.session.options().dev {
            (self.publish)(Update::Timeline(self.session.timeline()));
        }
        if ended {
            self.session.conclude();
            self.leave_save(true);
        } else if ticks > 0 && tick >= self.saved_at + History::INTERVAL {
            self.save();
        }
    }

    /// Also replaces the enemies on show that have died, or are new.
    fn report_status(&mut self, now: Instant) {
        if self.session.options().dev && now >= self.status_due && self.session.tick() > 0 {
            self.status_due = now + Duration::from_secs(1);
            if let Some(Summary { tick, alive, tick_ms, .. }) = self.session.summary() {
                let content = self.session.content();
                let shown = self.session.options().showcase(&content).enemies();
                let missing = shown.filter(|it| !alive.contains_key(&it.name));
                for id in missing.map(|def| def.id()).collect::<Vec<_>>() {
                    if self.is_ticking() {
                        self.session.command(Command::Spawn(id, 1));
                    }
                }
                self.session.announcer().tell(Event::Status { tick, alive, tick_ms });
            }
        }
    }

    fn forward_events(&mut self) {
        self.session.backlog.try_iter().for_each(|event| (self.publish)(Update::Event(event)));
    }

    fn publish_saves(&mut self) {
        (self.publish)(Update::Unlocked(self.session.unlocked()));
        (self.publish)(Update::Saves(self.saves.as_mut().map(Saves::list).unwrap_or_default()));
    }

    fn publish_content(&self) {
        (self.publish)(Update::Content(self.session.content(), self.session.mods()));
    }
}

//! Carries the session's news to the screen, and the screen's requests to the session.

use crate::mods::Mods;
use crate::panel::Panel;
use crate::sound::{RunState, Speaker};
use emberkeep_files::Problem;
use emberkeep_screen::{Moment, Page, Request, SaveCard, Screen};
use emberkeep_session::{
    Changed, Control, Event, FaultKind, Frame, Live, Reporter, RunRequest, SaveId, SavedRun,
    Session, Update,
};
use emberkeep_text::{Phrase, say};
use std::time::Instant;

pub fn moment(Frame { scene, sprites, rules, seed, at }: Frame) -> Moment {
    Moment { scene, sprites, rules, seed, at }
}

fn card(SavedRun { id, rules, depth, ticks, saved_at, .. }: &SavedRun) -> SaveCard {
    let date = jiff::ZonedDateTime::try_from(*saved_at)
        .map(|it| it.strftime("%Y-%m-%d %H:%M").to_string());
    SaveCard {
        id: id.0,
        rules: *rules,
        depth: *depth,
        ticks: *ticks,
        date: date.unwrap_or_default(),
    }
}

pub struct Bridge {
    live: Live,
    pub mods: Mods,
    template: RunRequest,
    saves: Vec<SavedRun>,
    speaker: Speaker,
    pub report: Reporter,
    /// The mods being compiled, and how many crates are done.
    building: (Phrase, u32),
    is_menu_paused: bool,
    /// What the session was last told.
    is_paused: bool,
    has_quit: bool,
}

impl Bridge {
    /// The run waits for the first [`exchange`](Self::exchange), when there is a window to see it in.
    pub fn new(
        live: Live,
        mods: Mods,
        template: RunRequest,
        speaker: Speaker,
        report: Reporter,
    ) -> Self {
        live.send(Control::Pause(true));
        Self {
            live,
            mods,
            template,
            saves: Vec::new(),
            speaker,
            report,
            building: Default::default(),
            is_menu_paused: false,
            is_paused: true,
            has_quit: false,
        }
    }

    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    pub fn finish(self) -> Session {
        let session = self.live.finish();
        self.mods.finish();
        session
    }

    /// Says whether the screen was told anything.
    pub fn exchange(
        &mut self,
        screen: &mut Screen,
        mut panel: Option<&mut Panel>,
        now: Instant,
    ) -> bool {
        let updates: Vec<_> = self.live.updates().collect();
        let has_news = !updates.is_empty();
        for update in updates {
            panel.iter_mut().for_each(|panel| panel.note(&update));
            self.tell(screen, update, now);
        }
        for request in screen.take_requests() {
            self.obey(request, screen);
        }
        let (has_mods_news, controls) = self.mods.exchange(screen, now);
        for control in controls {
            // Beginning or continuing a run also unpauses the session.
            self.is_paused &= !matches!(control, Control::Begin(_) | Control::Continue(_));
            self.live.send(control);
        }
        let is_paused = self.is_menu_paused || panel.as_ref().is_some_and(|it| it.is_paused());
        let was_paused = std::mem::replace(&mut self.is_paused, is_paused);
        // The clock stops first and starts last: a stray tick after a rewind would erase the future.
        if is_paused && !was_paused {
            self.live.send(Control::Pause(true));
        }
        for control in panel.into_iter().flat_map(Panel::take_controls) {
            if let Control::Speed(speed) = control {
                screen.set_speed(speed);
            }
            self.live.send(control);
        }
        if was_paused && !is_paused {
            self.live.send(Control::Pause(false));
        }
        self.speaker.follow(match is_paused {
            _ if screen.is_run_over() => RunState::Over,
            true => RunState::Paused,
            false => RunState::Playing,
        });
        let settings = screen.settings();
        let percent = u16::from(settings.volume) * u16::from(settings.music) / 100;
        self.speaker.want_music(screen.music(), percent as u8);
        has_news || has_mods_news
    }

    fn obey(&mut self, request: Request, screen: &Screen) {
        match request {
            Request::Begin(rules, hero) => {
                self.mods.begin(RunRequest { rules: Some(rules), hero, ..self.template.clone() });
            }
            Request::Continue(id) => {
                let save = self.saves.iter().find(|it| it.id.0 == id);
                let made_with = save.map(|it| it.made_with.clone()).unwrap_or_default();
                self.mods.try_opening(None, made_with, Control::Continue(SaveId(id)));
            }
            Request::DeleteSave(id) => self.live.send(Control::DeleteSave(SaveId(id))),
            Request::DoWithout(mod_id) => self.live.send(Control::DoWithout(mod_id)),
            Request::Resume { switches } => self.mods.resume(switches),
            Request::Mods(request) => self.mods.change(request),
            Request::Errand(errand) => self.mods.run(errand),
            Request::PickMod => self.mods.pick(),
            Request::ShowModsFolder => self.mods.show_folder(),
            Request::End => {
                self.mods.cancel_start();
                self.live.send(Control::End);
            }
            Request::Input(input) => self.live.send(Control::Input(input)),
            Request::Actions(actions) => self.live.send(Control::Actions(actions)),
            Request::ShowTree(is_on) => self.live.send(Control::ShowTree(is_on)),
            Request::Pause(is_on) => self.is_menu_paused = is_on,
            Request::Sound(sound) => self.speaker.play(sound, screen.settings().volume),
            Request::Print(problem) => (self.report)(&Event::Problem(problem)),
            Request::Quit => self.has_quit = true,
        }
    }

    fn tell(&mut self, screen: &mut Screen, update: Update, now: Instant) {
        match update {
            Update::Frame(frame) => screen.show(moment(frame), now),
            Update::Content(content, mods) => {
                self.speaker.load(content.clone());
                self.mods.note_content(content.clone(), mods.clone());
                screen
                    .set_content(content, mods.into_iter().map(|it| (it.id, it.version)).collect());
            }
            Update::Event(event) => self.announce(screen, event, now),
            Update::Saves(saves) => {
                screen.set_saves(saves.iter().map(card).collect());
                self.saves = saves;
            }
            Update::Unlocked(names) => screen.set_unlocked(names),
            Update::Refused(problem) => {
                screen.return_to_title(now);
                screen.refuse(say!("That did not work"), vec![problem], now);
            }
            // The rest are for the developer's panels.
            Update::Timeline(_) | Update::Timings(_) | Update::Journal { .. } => {}
            Update::Sighting(_) | Update::Entities(_) | Update::Picked(_) => {}
            Update::Quit => self.has_quit = true,
        }
    }

    fn announce(&mut self, screen: &mut Screen, event: Event, now: Instant) {
        match event {
            Event::Building { mods } => {
                let what = if mods.len() > 3 {
                    say!("{count} mod" | "{count} mods", count = mods.len())
                } else {
                    mods.join(", ").into()
                };
                screen.notices().status = Some(say!("Building {what}…", what = what.clone()));
                self.building = (what, 0);
            }
            Event::Compiled { .. } => {
                let (what, done) = &mut self.building;
                *done += 1;
                screen.notices().status = Some(say!(
                    "Building {what}… {count} compiled",
                    what = what.clone(),
                    count = *done
                ));
            }
            Event::Built { .. } => screen.notices().status = None,
            Event::Note { message } => screen.notices().toast(message.into(), now),
            // On the Mods screen these only echo the player, and crowd out what was installed.
            Event::Reloaded { .. } | Event::Changed { .. }
                if screen.is_at_title() && screen.page() != Page::Title => {}
            Event::Reloaded { mod_id, what, .. } => {
                let news = match what {
                    Changed::Code => say!("Reloaded the code of {name}", name = mod_id),
                    _ => say!("Reloaded the data of {name}", name = mod_id),
                };
                screen.notices().toast(news, now);
            }
            Event::Changed { change, .. } => screen.notices().toast(change.to_string().into(), now),
            Event::Problem(problem) if problem.is_warning() => screen.notices().warn(problem, now),
            Event::Problem(problem) => screen.add_problem(problem),
            Event::ProblemsCleared { mod_id } => screen.clear_problems(mod_id.as_deref()),
            Event::Fault { mod_id, kind, message, file, line, .. } => {
                let failed = match kind {
                    FaultKind::Panic => "panicked",
                    FaultKind::Crash => "crashed",
                    FaultKind::Hang => "hung",
                };
                let problem = Problem::new(format!("the mod {failed}: {message}")).of_mod(&mod_id);
                screen.notices().warn(Problem { file: file.map(Into::into), line, ..problem }, now);
            }
            Event::Slow { mod_id, .. } => screen.offer_to_drop(&mod_id, now),
            Event::Resumed { .. } => screen.notices().toast(say!("The run goes on"), now),
            _ => {}
        }
    }
}

//! Joins the Mods screen to the library, whose files are read and written on a thread of its own.

mod cards;
mod jobs;
mod librarian;
mod shelf;
mod shop;

use crate::desktop;
use emberkeep_content::Content;
use emberkeep_screen::{Errand, Mismatch, ModRequest, Page, RunFile, Screen};
use emberkeep_session::{Control, ModInfo, RunRequest, Session};
use emberkeep_text::say;
use jobs::{Job, Outcome, Post};
use librarian::{Librarian, Report};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::Instant;

struct Opening {
    /// What it is, if it is a file from the command line.
    file: Option<RunFile>,
    made_with: Vec<ModInfo>,
    start: Control,
}

pub struct Mods {
    jobs: Sender<Job>,
    reports: Receiver<Report>,
    thread: JoinHandle<()>,
    /// How many jobs have not been reported on.
    pending: usize,
    /// These wait for the cards that follow the last job.
    outcomes: Vec<Outcome>,
    /// The profile and its folder, if the session has yet to hear of a change to the library.
    unapplied: Option<(String, PathBuf)>,
    /// The session's profile.
    profile: String,
    /// The mods in play, if the librarian has yet to hear of them.
    in_play: Option<(Arc<Content>, Vec<ModInfo>)>,
    /// The saved run or the file whose mods are being compared with those that are on.
    opening: Option<Opening>,
    /// How a run is to begin once the mods have settled.
    start: Vec<Control>,
    last_page: Page,
    /// Other threads' jobs come by way of this one, which counts them, and can end without them.
    post: Post,
    posted: Receiver<Job>,
}

impl Mods {
    /// `wake` is called when there is news.
    pub fn new(session: &Session, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let ((jobs, inbox), (outbox, reports)) = (channel(), channel());
        let ((poster, posted), wake) = (channel(), Arc::new(wake));
        let waker = wake.clone();
        let post: Post = Arc::new(move |job| poster.send(job).into_iter().for_each(|()| waker()));
        let librarian = Librarian::new(session, post.clone());
        let profile = librarian.profile().to_owned();
        let work = move || {
            librarian.run(&inbox, |report| {
                // Nobody listens once the window has closed.
                let _ = outbox.send(report);
                wake();
            });
        };
        let thread = std::thread::Builder::new().name("librarian".into()).spawn(work);
        Self {
            jobs,
            reports,
            thread: thread.expect("a thread for the library"),
            pending: 0,
            outcomes: Vec::new(),
            unapplied: None,
            profile,
            in_play: Some((session.content(), session.mods())),
            opening: None,
            start: Vec::new(),
            last_page: Page::Title,
            post,
            posted,
        }
    }

    /// Waits for what has been asked, so that a last change is not lost.
    pub fn finish(self) {
        drop(self.jobs);
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }

    fn ask(&mut self, job: Job) {
        let news = self.in_play.take().map(|(content, mods)| Job::InPlay(content, mods));
        for job in news.into_iter().chain([job]) {
            self.pending += usize::from(self.jobs.send(job).is_ok());
        }
    }

    pub fn change(&mut self, request: ModRequest) {
        self.ask(Job::Change(request));
    }

    pub fn install(&mut self, path: PathBuf, screen: &mut Screen) {
        let name = path.file_name().unwrap_or_default().display().to_string();
        screen.notices().status = Some(say!("Installing {name}…", name));
        self.ask(Job::Install(path));
    }

    pub fn pick(&mut self) {
        let post = self.post.clone();
        desktop::pick_zips(move |files| match files {
            Ok(files) => files.into_iter().for_each(|it| post(Job::Install(it))),
            Err(problem) => post(Job::Fail(problem)),
        });
    }

    pub fn run(&mut self, errand: Errand) {
        match &self.opening {
            Some(opening) if errand == Errand::GetMissing => {
                self.ask(Job::Fetch(opening.made_with.clone()))
            }
            _ => self.ask(Job::Errand(errand)),
        }
    }

    /// Takes up what has been put in the mods folder.
    pub fn refresh(&mut self) {
        self.ask(Job::Refresh);
    }

    pub fn show_folder(&mut self) {
        self.ask(Job::ShowFolder);
    }

    pub fn note_content(&mut self, content: Arc<Content>, mods: Vec<ModInfo>) {
        self.in_play = Some((content, mods));
    }

    pub fn begin(&mut self, run: RunRequest) {
        self.start = vec![Control::Begin(run)];
    }

    /// Goes on with a saved run or a file, unless it was made with other mods and the player has to choose.
    pub fn try_opening(&mut self, file: Option<RunFile>, made_with: Vec<ModInfo>, start: Control) {
        self.ask(Job::Compare(made_with.clone()));
        self.opening = Some(Opening { file, made_with, start });
    }

    /// A switch of mods lasts for this run, and leaves the profile as it is.
    pub fn resume(&mut self, switches: bool) {
        if let Some(Opening { made_with, start, .. }) = self.opening.take() {
            let switch = switches.then_some(Control::UseRecordedMods(made_with));
            self.start = switch.into_iter().chain([start]).collect();
        }
    }

    /// Tells the screen what has been done. Returns whether anything had, and what the session is
    /// to be told.
    pub fn exchange(&mut self, screen: &mut Screen, now: Instant) -> (bool, Vec<Control>) {
        let page = std::mem::replace(&mut self.last_page, screen.page());
        if (page, screen.page()) == (Page::Title, Page::Mods) {
            self.ask(Job::Refresh);
        } else if screen.is_at_title() && self.in_play.is_some() {
            self.ask(Job::List);
        }
        let mut has_news = false;
        while let Ok(job) = self.posted.try_recv() {
            self.ask(job);
        }
        while let Ok(Report { jobs, outcomes, changed, cards }) = self.reports.try_recv() {
            self.pending -= jobs;
            self.outcomes.extend(outcomes);
            self.unapplied = changed.or(self.unapplied.take());
            // Earlier cards would undo, for a moment, what the player has done since.
            if self.pending == 0 {
                has_news = true;
                screen.set_mods(cards, now);
                for outcome in std::mem::take(&mut self.outcomes) {
                    self.tell(outcome, screen, now);
                }
            }
        }
        let mut controls = Vec::new();
        // A run keeps the mods that it began with.
        if self.pending == 0 && (screen.is_at_title() || !self.start.is_empty()) {
            if let Some((profile, folder)) = self.unapplied.take() {
                screen.set_profile_folder(&folder, now);
                self.profile.clone_from(&profile);
                controls.extend([Control::End, Control::UseMods(profile)]);
            }
            controls.append(&mut self.start);
        }
        (has_news, controls)
    }

    fn tell(&mut self, outcome: Outcome, screen: &mut Screen, now: Instant) {
        match outcome {
            Outcome::Proposed(steps) => screen.confirm(&steps, now),
            Outcome::Said(news) => screen.notices().toast(news, now),
            // Those were for the save or the replay in question, which can now go on.
            Outcome::Installed(it) if it.mods.is_empty() && it.profile.is_none() => {
                if let Some(opening) = &self.opening {
                    screen.await_run(now);
                    self.ask(Job::Compare(opening.made_with.clone()));
                }
            }
            Outcome::Installed(installed) => {
                screen.notices().status = None;
                screen.show_installed(&installed.mods, now);
                let profile =
                    installed.profile.map(|name| say!("The pack has the profile {name}", name));
                for note in profile.into_iter().chain(installed.notes) {
                    screen.notices().toast(note, now);
                }
            }
            Outcome::NotInstalled(problems) => {
                screen.notices().status = None;
                screen.refuse(say!("Not installed"), problems, now);
            }
            Outcome::Failed(problem) => {
                // The save must not go on without the mods that the player chose for it.
                if matches!(self.start[..], [.., Control::Continue(_)]) {
                    self.start.clear();
                    screen.return_to_title(now);
                }
                screen.refuse(say!("That did not work"), vec![problem], now);
            }
            // The player has gone back to the title meanwhile.
            Outcome::Compared(_) if screen.is_at_title() => self.opening = None,
            // A pack has just brought another profile, with another save.
            Outcome::Compared(_) if self.unapplied.iter().any(|it| it.0 != self.profile) => {
                screen.return_to_title(now);
            }
            Outcome::Compared(mismatch) if mismatch == Mismatch::default() => self.resume(false),
            Outcome::Compared(mismatch) => {
                screen.offer_switch(self.opening.as_ref().and_then(|it| it.file), &mismatch, now);
            }
        }
    }

    /// Forgets a run that has not begun yet.
    pub fn cancel_start(&mut self) {
        self.start.clear();
    }
}

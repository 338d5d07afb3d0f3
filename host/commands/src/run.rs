//! The commands that run the game: `play`, `dev`, `sim` and `replay`.

use crate::flags::{Agreed, Mods, Play, Start};
use crate::mods::offer_switch;
use crate::output::{Exit, Output};
use emberkeep_api::Player;
use emberkeep_files::{Problem, folders};
use emberkeep_mods::ModFolder;
use emberkeep_render::Redraw;
use emberkeep_session::{Live, Options, Recording, RunRequest, Save, Session, Update};
use emberkeep_sim::History;
use emberkeep_text::{Language, Translator};
use emberkeep_window::{Launch, Offer, RunFile, WindowError};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(clap::Args)]
pub struct Dev {
    pub mod_dir: Option<PathBuf>,
    #[command(flatten)]
    pub play: Play,
    /// Run in real time with no window, until SIGINT or SIGTERM
    #[arg(long)]
    pub headless: bool,
}

#[derive(clap::Args)]
pub struct Sim {
    #[command(flatten)]
    pub play: Play,
    /// Stop after this many more ticks
    #[arg(long, value_name = "N")]
    pub ticks: Option<u32>,
    /// Write a save at the end
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Draw the last frame
    #[arg(long, value_name = "FILE.png")]
    pub screenshot: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Replay {
    pub file: PathBuf,
    #[command(flatten)]
    pub mods: Mods,
    /// Use the installed mods that it was recorded with, without asking
    #[arg(long)]
    pub switch_mods: bool,
    /// The same, first fetching from your indexes those that are missing
    #[arg(long)]
    pub fetch_mods: bool,
    /// Check it as fast as possible, with no window
    #[arg(long)]
    pub headless: bool,
    /// How much of each frame is drawn again: full, changed or merged
    #[arg(long, value_name = "MODE")]
    pub redraw: Option<Redraw>,
    /// The language, such as de or zh_CN [default: the one in the settings]
    #[arg(long, value_name = "CODE")]
    pub lang: Option<Language>,
}

/// A session, and whether a signal has asked it to stop.
struct Opened {
    session: Session,
    stop: Arc<AtomicBool>,
    /// The mods of its save, if the player has yet to be asked about them.
    offer: Option<Offer>,
}

/// Opens a session that SIGINT and SIGTERM end in good order; a second signal ends it at once.
fn open_stoppable(
    options: Options,
    language: Option<&Language>,
    output: &Arc<Output>,
) -> Result<Opened, Problem> {
    let stop = options.stop.clone();
    let session = Session::open(options, output.reporter())?;
    output.report(language.and_then(|it| lacking(it, &session)));
    let signalled = stop.clone();
    let on_signal = move || {
        if signalled.swap(true, Relaxed) {
            std::process::exit(130);
        }
    };
    ctrlc::set_handler(on_signal).map_err(Problem::new)?;
    Ok(Opened { session, stop, offer: None })
}

/// A warning, if there is no catalogue for a language.
fn lacking(language: &Language, session: &Session) -> Option<Problem> {
    let known = Translator::languages(&session.content().translations);
    known.iter().all(|it| language.affinity(it).is_none()).then(|| {
        let known = Vec::from_iter(known.iter().map(ToString::to_string)).join(", ");
        let problem = Problem::new(format!("nothing is translated into `{language}`"));
        problem.advise(format!("install a language pack, or choose from {known}")).into_warning()
    })
}

/// Opens a session for a run that may go on from a save.
fn open_for(play: &Play, mut options: Options, output: &Arc<Output>) -> Result<Opened, Problem> {
    play.record.iter().try_for_each(|path| Recording::check_output(path, play.load.as_deref()))?;
    let Some(path) = &play.load else { return open_stoppable(options, play.lang.as_ref(), output) };
    let save = Save::read(path)?;
    options.inherit_from_save(&save);
    let agreed = Agreed { switch_mods: play.switch_mods, fetch_mods: play.fetch_mods };
    let unasked = offer_switch(&mut options, save.made_with(), agreed, output)?;
    let mut opened = open_stoppable(options, play.lang.as_ref(), output)?;
    opened.session.continue_from(save);
    opened.offer = unasked.map(|made_with| Offer { file: RunFile::Save, made_with });
    Ok(opened)
}

/// Shows a session until the player quits. With no display, it hands the session back as an error.
fn show(
    session: Session,
    launch: Launch,
    output: &Arc<Output>,
) -> Result<Result<Exit, Problem>, Box<Session>> {
    match emberkeep_window::run(session, launch, output.reporter()) {
        Ok(session) => Ok(Ok(exit_of(&session))),
        Err(WindowError::Failed(problem)) => Ok(Err(problem)),
        Err(WindowError::NoDisplay(session)) => Err(session),
    }
}

fn exit_of(session: &Session) -> Exit {
    if session.has_faulted() {
        Exit::ModFaulted
    } else if session.has_failed() || session.is_halted() {
        Exit::BadInput
    } else {
        Exit::Fine
    }
}

pub fn play(play: Play, output: &Arc<Output>) -> Result<Exit, Problem> {
    // An experiment from the command line is no run to go back to.
    let autosave = play.player.is_none() && !play.is_rigged();
    let options = Options { watch: true, autosave, ..play.options() };
    let (home, run) = (options.home.clone(), play.request(Player::Human));
    let Opened { session, stop, offer } = open_for(&play, options, output)?;
    session.check(&run)?;
    let skip_title = play.load.is_some() || play.player.is_some() || play.start != Start::default();
    let is_unscored = play.load.is_some() || play.is_rigged();
    let launch = Launch {
        home,
        run,
        skip_title,
        is_unscored,
        dev: false,
        redraw: play.redraw,
        language: play.lang.clone(),
        offer,
    };
    let mut session = match show(session, launch, output) {
        Ok(outcome) => return outcome,
        Err(session) => session,
    };
    output.note("there is no display, so the bot will play a run without a window");
    session.stop_saving();
    play_out(&mut session, &play.request(Player::Bot), &stop)
}

pub fn dev(Dev { mod_dir, play, headless }: Dev, output: &Arc<Output>) -> Result<Exit, Problem> {
    let mut options = Options { watch: true, dev: true, ..play.options() };
    if let Some(folder) = mod_dir {
        options.showcase = Some(ModFolder::open(&folder).map_err(|mut all| all.remove(0))?.id);
        options.mods.push(folder);
    }
    let (home, request) = (options.home.clone(), play.request(Player::Human));
    let Opened { mut session, offer, .. } = open_for(&play, options, output)?;
    session.check(&request)?;
    if !headless {
        let launch = Launch {
            home,
            run: request.clone(),
            skip_title: true,
            is_unscored: true,
            dev: true,
            redraw: play.redraw,
            language: play.lang.clone(),
            offer,
        };
        session = match show(session, launch, output) {
            Ok(outcome) => return outcome,
            Err(session) => *session,
        };
        output.note("there is no display, so this runs without a window until it is interrupted");
    }
    session.begin(&request)?;
    let main = std::thread::current();
    let live = Live::start(session, move || main.unpark());
    while !live.updates().any(|update| matches!(update, Update::Quit)) {
        std::thread::park();
    }
    Ok(exit_of(&live.finish()))
}

pub fn sim(sim: Sim, output: &Arc<Output>) -> Result<Exit, Problem> {
    let runs = || [&sim.play.load, &sim.play.record].into_iter().flatten().map(PathBuf::as_path);
    sim.save.iter().try_for_each(|path| Save::check_output(path, runs()))?;
    let others = || runs().chain(sim.save.as_deref());
    sim.screenshot.iter().try_for_each(|path| crate::picture::check(path, others()))?;
    let Opened { mut session, stop, .. } = open_for(&sim.play, sim.play.options(), output)?;
    // Figures from other mods than were asked for would mislead. A fault is told apart by its status.
    if session.has_problems() && !session.has_faulted() {
        return Ok(Exit::BadInput);
    }
    session.begin(&sim.play.request(Player::Bot))?;
    let frame = match &sim.screenshot {
        Some(_) => watch(&mut session, sim.ticks, &stop),
        None => {
            simulate(&mut session, sim.ticks, &stop);
            None
        }
    };
    let saved = sim.save.and_then(|path| Some(session.save()?.write(&path)));
    session.conclude();
    saved.transpose()?;
    if let Some((path, frame)) = sim.screenshot.zip(frame) {
        let (content, home) = (session.content(), folders::home());
        let image = emberkeep_window::screenshot(&content, &frame, &home, sim.play.lang)?;
        crate::picture::write_png(&image, &path)?;
    }
    Ok(exit_of(&session))
}

pub fn replay(replay: Replay, output: &Arc<Output>) -> Result<Exit, Problem> {
    let (recording, mut options) = (Recording::read(&replay.file)?, replay.mods.options());
    options.inherit_from_replay(&recording);
    let agreed = Agreed { switch_mods: replay.switch_mods, fetch_mods: replay.fetch_mods };
    let unasked = offer_switch(&mut options, recording.made_with(), agreed, output)?;
    let (home, run) = (options.home.clone(), RunRequest::default());
    let Opened { mut session, stop, .. } = open_stoppable(options, replay.lang.as_ref(), output)?;
    session.play_back(recording);
    if !replay.headless {
        let launch = Launch {
            home,
            run: run.clone(),
            skip_title: true,
            is_unscored: true,
            dev: false,
            redraw: replay.redraw,
            language: replay.lang,
            offer: unasked.map(|made_with| Offer { file: RunFile::Replay, made_with }),
        };
        session = match show(session, launch, output) {
            Ok(outcome) => return outcome,
            Err(session) => *session,
        };
        output.note("there is no display, so the replay is checked without a window");
    }
    play_out(&mut session, &run, &stop)
}

/// Plays a whole run with no window.
fn play_out(session: &mut Session, run: &RunRequest, stop: &AtomicBool) -> Result<Exit, Problem> {
    session.begin(run)?;
    simulate(session, None, stop);
    session.conclude();
    Ok(exit_of(session))
}

/// Calls `advance` with batches of ticks until `ticks` have passed, the run ends or `stop` is set.
fn in_batches(
    session: &mut Session,
    ticks: Option<u32>,
    stop: &AtomicBool,
    mut advance: impl FnMut(&mut Session, u32),
) {
    let end = ticks.map_or(u32::MAX, |ticks| session.tick().saturating_add(ticks));
    while session.is_running() && session.tick() < end && !stop.load(Relaxed) {
        advance(session, (end - session.tick()).min(History::INTERVAL));
    }
}

fn simulate(session: &mut Session, ticks: Option<u32>, stop: &AtomicBool) {
    in_batches(session, ticks, stop, Session::advance);
}

/// The same, and returns the last frame, with the sparks and numbers of its last tick alone.
fn watch(
    session: &mut Session,
    ticks: Option<u32>,
    stop: &AtomicBool,
) -> Option<emberkeep_session::Frame> {
    let mut frame = None;
    in_batches(session, ticks, stop, |session, batch| {
        // Watched too, in case the run ends within it.
        session.advance_watched(batch - 1, false);
        frame = session.advance_watched(1, false);
    });
    frame.or_else(|| session.advance_watched(0, false))
}

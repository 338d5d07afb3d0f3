//! What the commands, the window and the tests hold.

use super::announcer::Announcer;
use super::connection::{Launcher, cannot_start};
use super::folder::WorkingFolder;
use super::inspector::Inspector;
use super::observer::Observer;
use super::options::{Options, RunRequest};
use super::playback::Playback;
use super::relay::Relay;
use super::retrace::retrace;
use super::run::{Frame, Run};
use super::runner::Runner;
use super::simulator::Simulator;
use super::supervisor::Supervisor;
use crate::event::{Event, Reporter, Summary};
use crate::protocol::Advance;
use crate::stored::{Keepsakes, ModInfo, Recording, Save, Segment};
use emberkeep_content::Content;
use emberkeep_files::Problem;
use emberkeep_mods::{Library, Selection};
use emberkeep_sim::{Command, Digest, Status, Store};
use emberkeep_workshop::{Loadout, Workshop};
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::Receiver;

/// The mods, a server that runs them, and at most one run.
pub struct Session {
    pub(crate) supervisor: Supervisor,
    /// What every run is to be, whatever is asked for.
    replay: Option<Arc<Recording>>,
    /// What the next run is to go on from.
    pub(crate) loaded: Option<Save>,
    /// The events that no window has taken yet.
    pub(crate) backlog: Receiver<Event>,
    /// Dropped last, after the server and the libraries in it.
    _folder: WorkingFolder,
}

impl Session {
    /// Reads and builds the mods, and starts the server. A mod with a problem is reported and left out.
    pub fn open(options: Options, reporter: Reporter) -> Result<Self, Problem> {
        let (announcer, backlog) = Announcer::new(reporter);
        let working = WorkingFolder::new(&options.home);
        let mut program = options.program().map_err(cannot_start)?;
        if program.take_if(|_| !working.has_room()).is_some() {
            let problem = Problem::new("the disk is full, so a mod that crashes will end the game");
            let problem = problem.in_file(&options.home).advise("make some room, and start again");
            announcer.tell(Event::Problem(problem.into_warning()));
        }
        let (folder, report) = (working.path().to_owned(), announcer.report.clone());
        let workshop =
            crate::workshop::open(&options, program.clone(), folder.clone(), report.clone())?;
        let launcher = Launcher { program, folder, threads: options.threads };
        let simulator = Simulator::start(launcher, Some(Relay::new(report, workshop.clone())))?;
        let observer = Observer::default();
        let runner = Runner { simulator, run: None, observer, workshop, announcer };
        let supervisor = Supervisor::new(runner, options)?;

        let Runner { simulator, announcer, .. } = &supervisor.runner;
        let members = &simulator.loadout.members;
        let mods = members.iter().map(|it| it.folder.id.clone()).collect();
        announcer.tell(Event::Started { mods });
        members.iter().for_each(|member| announcer.tell_logs(member));
        Ok(Self { supervisor, replay: None, loaded: None, backlog, _folder: working })
    }

    pub(crate) fn options(&self) -> &Options {
        &self.supervisor.options
    }

    pub(crate) fn workshop(&self) -> &Arc<Workshop> {
        &self.supervisor.runner.workshop
    }

    pub(crate) fn announcer(&self) -> &Announcer {
        &self.supervisor.runner.announcer
    }

    pub(crate) fn loadout(&self) -> &Loadout {
        &self.supervisor.runner.simulator.loadout
    }

    pub(crate) fn run(&self) -> Option<&Run> {
        self.supervisor.runner.run.as_ref()
    }

    fn run_mut(&mut self) -> Option<&mut Run> {
        self.supervisor.runner.run.as_mut()
    }

    /// The data of the mods in play.
    pub fn content(&self) -> Arc<Content> {
        self.loadout().content.clone()
    }

    /// The mods in play, in load order.
    pub fn mods(&self) -> Vec<ModInfo> {
        self.loadout().info().to_vec()
    }

    /// A view of the installed mods, under this session's profile. Changes that are made through
    /// it reach the session by [`Control::UseMods`](crate::Control::UseMods).
    pub fn library(&self) -> Library {
        self.workshop().library(&self.options().home)
    }

    /// Whether the library's mods stay out, whatever the profile says.
    pub fn is_in_safe_mode(&self) -> bool {
        self.options().selection == Selection::SafeMode
    }

    /// The folder for the profile's saves and scores, and for what its mods keep between runs.
    pub fn profile_folder(&self) -> PathBuf {
        self.workshop().profile().1
    }

    /// Whether anything is wrong with the files of the base mods or of those on the command line.
    pub fn has_problems(&self) -> bool {
        self.workshop().has_problems()
    }

    /// Whether a mod has panicked, crashed or hung.
    pub fn has_faulted(&self) -> bool {
        self.workshop().faulted.load(Relaxed)
    }

    /// Whether a replay came out otherwise, a file could not be written, or the host broke down.
    pub fn has_failed(&self) -> bool {
        self.announcer().has_failed()
    }

    /// The id of the process that runs the mods, unless that is this one.
    pub fn server_id(&self) -> Option<u32> {
        self.supervisor.runner.simulator.connection.process_id()
    }

    /// Swaps in whatever has been edited, if it is ready. Returns whether anything was swapped.
    pub fn refresh(&mut self) -> bool {
        self.supervisor.refresh()
    }

    /// Makes the next run to begin go on from this save.
    pub fn continue_from(&mut self, save: Save) {
        self.loaded = Some(save);
    }

    /// Makes every later run a playback of this recording.
    pub fn play_back(&mut self, recording: Recording) {
        (self.replay, self.supervisor.replays) = (Some(Arc::new(recording)), true);
    }

    /// Keeps later runs away from the player's saves, and from what mods keep in the profile.
    pub fn stop_saving(&mut self) {
        self.supervisor.options.autosave = false;
    }

    /// Checks that a run could begin as asked.
    pub fn check(&self, request: &RunRequest) -> Result<(), Problem> {
        request.resolve(self.options(), &self.loadout().content).map(drop)
    }

    /// Begins a run, ending any other.
    pub fn begin(&mut self, request: &RunRequest) -> Result<(), Problem> {
        self.end();
        if let Some(recording) = self.replay.clone() {
            let first = &recording.segments[0];
            let playback = Playback::replay(recording.clone());
            self.supervisor
                .runner
                .prepare_for(first, &playback.dropped_mods().unwrap_or_default())?;
            self.supervisor.start_run(|simulator| simulator.restore(&first.start))?;
            if let Some(run) = self.run_mut() {
                run.playback = Some(playback);
            }
        } else if let Some(save) = self.loaded.take() {
            self.resume(&save)?;
            self.command(Command::Player(request.player));
        } else {
            let (setup, commands) = request.resolve(self.options(), &self.loadout().content)?;
            self.supervisor.start_run(|simulator| simulator.begin(setup))?;
            commands.into_iter().for_each(|command| self.command(command));
            self.open_keepsakes();
        }
        Ok(())
    }

    /// Goes on with a saved run, saying how the mods have changed since.
    pub fn resume(&mut self, save: &Save) -> Result<(), Problem> {
        self.end();
        let differences = self.changes_since(save);
        if !differences.is_empty() {
            self.announcer().note(format!("since this was saved: {}", differences.join("; ")));
        }
        self.supervisor.start_run(|simulator| simulator.restore(&save.keyframe))?;
        self.open_keepsakes();
        Ok(())
    }

    /// A phrase for each way in which the mods in play are not those of a save.
    pub(crate) fn changes_since(&self, save: &Save) -> Vec<String> {
        ModInfo::differences(&save.mods, self.loadout().info())
    }

    /// Ties a run that is played in earnest to the profile, which may be newer than a save.
    fn open_keepsakes(&mut self) {
        let (profile, announcer) = (self.profile_folder(), self.announcer().clone());
        let Supervisor { runner, options, .. } = &mut self.supervisor;
        let Some(run) = runner.run.as_mut().filter(|_| options.autosave) else { return };
        match Keepsakes::open(&profile, announcer.report.clone()) {
            Ok((keepsakes, kept)) => {
                run.keepsakes = Some(keepsakes);
                self.hand_over(kept);
            }
            Err(problem) => announcer.tell(Event::Problem(problem.note(Keepsakes::NOT_KEPT))),
        }
    }

    /// What mods have kept for later runs, by the end of the last tick.
    pub fn keepsakes(&self) -> Store {
        self.run().map(|run| run.kept.clone()).unwrap_or_default()
    }

    /// The names in the profile's store that lift a lock.
    pub(crate) fn unlocked(&self) -> BTreeSet<String> {
        let mut kept = Keepsakes::peek(&self.profile_folder());
        kept.extend(
            self.run()
                .filter(|it| it.keepsakes.is_some())
                .map(|it| it.kept.clone())
                .unwrap_or_default(),
        );
        kept.into_iter()
            .filter(|it| emberkeep_sim::catalog::unlocks(&it.1))
            .map(|it| it.0)
            .collect()
    }

    /// Gives the run what an earlier one kept. It travels as a command, so a replay has it too.
    pub fn hand_over(&mut self, kept: Store) {
        if let Some(run) = self.run_mut() {
            run.kept.clone_from(&kept);
        }
        self.command(Command::Keepsakes(kept));
    }

    /// Gives the next tick a command. A replay or a loop ignores it.
    pub fn command(&mut self, command: Command) {
        if let Some(run) = self.run_mut().filter(|run| run.playback.is_none()) {
            run.queued.push(command);
        }
    }

    /// Whether there is a run that has ticks left in it, and the mods that it needs.
    pub fn is_running(&self) -> bool {
        self.supervisor.runner.is_running()
    }

    /// Whether the run waits for a mod that it cannot do without.
    pub fn is_halted(&self) -> bool {
        self.run().is_some_and(|run| run.halted)
    }

    /// How many ticks the run has had.
    pub fn tick(&self) -> u32 {
        self.supervisor.runner.tick()
    }

    /// Runs up to `ticks` ticks, recovering from any fault on the way.
    pub fn advance(&mut self, ticks: u32) {
        self.supervisor.advance(ticks, None);
    }

    /// The same, and returns a picture of the last. With no ticks, it is a picture of the present.
    pub fn advance_watched(&mut self, ticks: u32, with_tree: bool) -> Option<Frame> {
        let picture = Some(with_tree);
        self.supervisor.advance(ticks, picture).or_else(|| {
            let present = || Advance { picture, ..Advance::default() };
            let done = self.supervisor.ask(|simulator| simulator.advance(present(), false))?;
            self.run()?.frame_of(done)
        })
    }

    /// Takes any keyframe that is due, which the next tick would otherwise wait for.
    pub fn keep_history(&mut self) {
        self.supervisor.runner.keep_history().unwrap_or_else(|it| self.supervisor.recover(it));
    }

    /// The ticks that [`rewind`](Self::rewind) can reach, the end included.
    pub fn timeline(&self) -> Range<u32> {
        self.run().map_or(0..0, |run| run.history.start()..run.head)
    }

    /// Shows the run as it was at `tick`, or as near as the history reaches, under today's mods.
    /// What came after is kept until another tick runs.
    pub fn rewind(&mut self, tick: u32) {
        let (Range { start, end }, replays) = (self.timeline(), self.supervisor.replays);
        let Some(run) = self.run_mut().filter(|_| !replays) else { return };
        (run.concluded, run.at_segment_end) = (false, false);
        let rebuilt = self.supervisor.runner.show(tick.clamp(start, end));
        rebuilt.unwrap_or_else(|failure| self.supervisor.recover(failure));
    }

    /// Plays a stretch of the past over and over with the input that it had, so that each edit to a
    /// mod can be seen on the same fight. `None` hands the game back to the player.
    pub fn repeat(&mut self, ticks: Option<Range<u32>>) {
        let (timeline, replays) = (self.timeline(), self.supervisor.replays);
        let Some(run) = self.run_mut().filter(|_| !replays) else { return };
        run.playback = None;
        let ticks = ticks.map(|it| it.start.max(timeline.start)..it.end.min(timeline.end));
        let Some(ticks) = ticks.filter(|ticks| !ticks.is_empty()) else { return };
        let commands = run.history.commands(ticks.clone()).to_vec();
        self.rewind(ticks.start);
        let segment = self.save().map(|save| Segment::new(self.loadout(), save.keyframe));
        if let Some((mut segment, run)) = segment.zip(self.run_mut()) {
            (segment.end, segment.commands) = (ticks.end.max(segment.end + 1), commands);
            run.playback = Some(Playback::Loop(Box::new(segment)));
        }
    }

    /// For questions about the run, its journal and its timings.
    pub fn inspector(&mut self) -> Inspector<'_> {
        Inspector(&mut self.supervisor)
    }

    /// How the run stands.
    pub fn summary(&mut self) -> Option<Summary> {
        let Status { tick, outcome, score, depth, hero, hash, alive, checks } =
            self.supervisor.ask(Simulator::status)?;
        let run = self.run()?;
        let (hash, seed, tick_ms) = (format!("{hash:016x}"), run.setup.seed, run.times.figures());
        Some(Summary { tick, outcome, hash, score, depth, hero, seed, alive, tick_ms, checks })
    }

    /// The run as it stands, to write to a file.
    pub fn save(&mut self) -> Option<Save> {
        let run = self.run()?;
        let latest = run.history.keyframe_for(run.head);
        // An autosave tends to fall on a tick that has just had its keyframe.
        let keyframe = match (latest.tick, run.head) == (run.tick, run.tick) {
            true => latest.clone(),
            false => self.supervisor.ask(Simulator::keyframe)?,
        };
        Some(self.supervisor.save_of(keyframe))
    }

    /// Writes the run's recording and reports its summary, unless that has been done.
    pub fn conclude(&mut self) {
        let Some(run) = self.run_mut().filter(|run| !run.concluded) else { return };
        run.concluded = true;
        self.supervisor.write_recording();
        if let Some(summary) = self.summary() {
            self.announcer().tell(Event::Summary(summary));
        }
    }

    /// Concludes the run and drops it.
    pub fn end(&mut self) {
        self.conclude();
        self.supervisor.runner.run = None;
        self.supervisor.runner.simulator.drop_world();
    }

    /// Ends the run, plays `commands` from a save up to the tick `end`, and returns the digest of
    /// each tick. Before each tick in `reloads`, which are in order, the mods are swapped in again,
    /// with `mod_id`'s library opened from a new copy.
    ///
    /// It does not recover from a fault, so after an error the session is of no more use.
    pub fn retrace(
        &mut self,
        start: &Save,
        commands: &[(u32, Command)],
        end: u32,
        mod_id: &str,
        reloads: &[u32],
    ) -> Result<Vec<Digest>, Problem> {
        self.end();
        let stops = reloads.iter().copied().chain([end]);
        let simulator = &mut self.supervisor.runner.simulator;
        Ok(retrace(simulator, &start.keyframe, commands, stops, mod_id)?)
    }
}

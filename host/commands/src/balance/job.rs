//! Playing the seeds, with a session for each core.

use super::record::{EVENTS, Ending, Recorder, Run};
use super::sweep::{Arm, Plan, Shard, Sweep};
use crate::output::is_of_build;
use emberkeep_api::{Kind, Player};
use emberkeep_files::Problem;
use emberkeep_mods::ModFolder;
use emberkeep_session::{Event, ModInfo, Options, Reporter, RunRequest, Session};
use emberkeep_sim::History;
use emberkeep_sim::catalog::Catalog;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use xxhash_rust::xxh3::xxh3_64;

/// How many different problems and faults are reported. The rest are only counted.
const MAX_REPORTED: usize = 20;

/// A sweep to play.
#[derive(Clone, Debug)]
pub struct Job {
    /// The mods. Its `threads` is how many runs are played at once.
    pub options: Options,
    /// How each run begins. Its seed is the first, or `None` for 1.
    pub request: RunRequest,
    /// How many seeds the whole sweep has.
    pub runs: u32,
    /// When a run that has not ended is stopped.
    pub ticks: u32,
    /// A mod to play each seed both without and with.
    pub against: Option<PathBuf>,
    /// Which of the seeds to play.
    pub shard: Shard,
}

impl Job {
    /// How many runs this shard plays.
    pub fn length(&self) -> usize {
        self.shard.runs(self.runs).len() * (1 + usize::from(self.against.is_some()))
    }

    /// `report` hears of builds, and once of each problem and fault. `played` is called after each run.
    pub fn play(&self, report: Reporter, played: &(dyn Fn() + Sync)) -> Result<Sweep, Problem> {
        let report = without_repeats(report);
        let (plan, sessions) = self.prepare(&report)?;
        let numbers = Vec::from_iter(self.shard.runs(self.runs));
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let workers = Some(self.options.threads).filter(|it| *it > 0).unwrap_or_else(cores);
        let next = AtomicUsize::new(0);
        let work = |mut sessions: Vec<Option<Session>>| {
            let mut done = Vec::new();
            while let Some(&number) = numbers.get(next.fetch_add(1, Relaxed)) {
                let runs = sessions.iter_mut().enumerate().map(|(arm, session)| {
                    self.play_run(&plan, arm, number, session, &report).inspect(|_| played())
                });
                let runs = runs.collect::<Result<Vec<_>, _>>();
                done.push((number, runs.inspect_err(|_| next.store(numbers.len(), Relaxed))?));
            }
            Ok::<_, Problem>(done)
        };
        let runs = std::thread::scope(|scope| {
            let unopened = || Vec::from_iter(plan.arms.iter().map(|_| None));
            let others = (1..workers.min(numbers.len())).map(|_| unopened());
            let others = Vec::from_iter(others.map(|sessions| scope.spawn(|| work(sessions))));
            let mut runs = BTreeMap::from_iter(work(sessions.into_iter().map(Some).collect())?);
            for other in others {
                runs.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
            }
            Ok::<_, Problem>(runs)
        })?;
        Ok(Sweep::new(plan, self.shard, runs))
    }

    /// Builds and checks the mods, and returns a session for each arm.
    fn prepare(&self, report: &Reporter) -> Result<(Plan, Vec<Session>), Problem> {
        let seed = self.request.seed.unwrap_or(1);
        if seed.checked_add(self.runs.into()).is_none() {
            return Err(Problem::new("the seeds would run past the largest").advise("lower --seed"));
        }
        let against = self.against.as_ref().map(|path| match path.is_dir() {
            true => ModFolder::open(path).map(|it| it.id).map_err(|mut all| all.remove(0)),
            false => Ok(path.file_stem().unwrap_or_default().to_string_lossy().into_owned()),
        });
        let against = against.transpose()?;
        let sessions = (0..=usize::from(against.is_some())).map(|arm| self.open(arm, report));
        let sessions = sessions.collect::<Result<Vec<_>, _>>()?;
        let arms = Vec::from_iter(sessions.iter().map(describe));
        if let (Some(id), [without, with]) = (&against, &arms[..])
            && without == with
        {
            let problem =
                Problem::new(format!("{id} is in play already, so both sides are the same"));
            return Err(problem.advise("disable it, or leave it out of --mod"));
        }
        // An archive's name need not be that of its mod.
        let is_new = |it: &&ModInfo| arms[0].mods.iter().all(|old| old.id != it.id);
        let added = arms[1..].iter().flat_map(|arm| &arm.mods).filter(is_new);
        let added = Vec::from_iter(added.map(|it| it.id.as_str())).join(", ");
        let against = if added.is_empty() { against } else { Some(added) };
        // Named in full, lest the mod under test bring other rules of that name or tag.
        let content = sessions[0].content();
        let usual =
            content.of_kind(Kind::Rules).min_by_key(|def| !def.tags.contains(&"default".into()));
        let rules = match &self.request.rules {
            Some(typed) => content.find(typed, &[Kind::Rules])?,
            None => {
                usual.ok_or_else(|| Problem::new("no enabled mod defines any rules to play by"))?
            }
        };
        let (game, rules) = (env!("CARGO_PKG_VERSION").into(), rules.name.clone());
        let (runs, ticks, flags) = (self.runs, self.ticks, self.flags());
        let plan = Plan { game, seed, runs, ticks, rules, flags, against, arms };
        sessions.iter().try_for_each(|session| session.check(&self.request(&plan, 0)))?;
        Ok((plan, sessions))
    }

    fn flags(&self) -> Vec<String> {
        let RunRequest { hero, depth, spawns, gifts, .. } = &self.request;
        let sets =
            self.options.overrides.iter().map(|it| format!("--set {}={}", it.key(), it.value()));
        // A map is known by its name, since each machine may keep it elsewhere.
        let room = self.options.room.iter().filter_map(|room| room.rsplit(['/', '\\']).next());
        sets.chain(room.map(|room| format!("--room {room}")))
            .chain(hero.iter().map(|hero| format!("--hero {hero}")))
            .chain(depth.map(|depth| format!("--depth {depth}")))
            .chain(spawns.iter().map(|(id, count)| format!("--spawn {id}={count}")))
            .chain(gifts.iter().map(|id| format!("--give {id}")))
            .collect()
    }

    fn request(&self, plan: &Plan, number: u32) -> RunRequest {
        let (seed, rules) = (Some(plan.seed + u64::from(number)), Some(plan.rules.clone()));
        RunRequest { seed, rules, player: Player::Bot, ..self.request.clone() }
    }

    fn open(&self, arm: usize, report: &Reporter) -> Result<Session, Problem> {
        let mut options = Options { threads: 1, ..self.options.clone() };
        options.mods.extend(self.against.clone().filter(|_| arm == 1));
        let mut session = Session::open(options, report.clone())?;
        if session.has_problems() {
            // Figures from other mods than were asked for would mislead.
            return Err(Problem::new("no runs are played while a mod has a problem"));
        }
        session.inspector().keep_journal(&EVENTS);
        Ok(session)
    }

    fn play_run(
        &self,
        plan: &Plan,
        arm: usize,
        number: u32,
        kept: &mut Option<Session>,
        report: &Reporter,
    ) -> Result<Run, Problem> {
        let mut session = kept.take().map_or_else(|| self.reopen(plan, arm, report), Ok)?;
        session.begin(&self.request(plan, number))?;
        let mut recorder = Recorder::new(&session.content());
        while session.is_running() && session.tick() < self.ticks && !session.has_faulted() {
            session.advance((self.ticks - session.tick()).min(History::INTERVAL));
            session.inspector().take_journal().iter().for_each(|entry| recorder.note(entry));
        }
        if session.has_faulted() {
            // It has taken the mod out of play, so the next run needs another session.
            return Ok(Run { ending: Ending::Faulted, ..Run::default() });
        }
        let summary = session.summary().ok_or_else(|| Problem::new("the simulation broke down"))?;
        *kept = Some(session);
        Ok(recorder.finish(&summary))
    }

    fn reopen(&self, plan: &Plan, arm: usize, report: &Reporter) -> Result<Session, Problem> {
        let changed =
            || Problem::new("a mod changed while the runs were played").advise("start again");
        Some(self.open(arm, report)?)
            .filter(|it| describe(it) == plan.arms[arm])
            .ok_or_else(changed)
    }
}

fn describe(session: &Session) -> Arm {
    // The rest of a catalog tells where files are, which differs between machines.
    let Catalog { definitions, stats, settings, variables, .. } = &*session.content().catalog;
    let data = rmp_serde::to_vec(&(definitions, stats, settings, variables));
    let data = data.expect("plain data always encodes");
    Arm { mods: session.mods(), data: xxh3_64(&data) }
}

/// Passes on builds, and each problem or fault the first time that it happens.
fn without_repeats(report: Reporter) -> Reporter {
    let heard = Mutex::new(Vec::new());
    Arc::new(move |event: &Event| {
        let gist = match event {
            _ if is_of_build(event) => return report(event),
            Event::Problem(problem) => problem.to_string(),
            Event::Fault { mod_id, kind, file, line, .. } => {
                format!("{:?}", (mod_id, kind, file, line))
            }
            _ => return,
        };
        let mut heard = heard.lock().unwrap_or_else(PoisonError::into_inner);
        if heard.len() < MAX_REPORTED && !heard.contains(&gist) {
            heard.push(gist);
            report(event);
        }
    })
}

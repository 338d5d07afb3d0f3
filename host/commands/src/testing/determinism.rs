//! Playing the same commands again, to catch a mod whose ticks depend on anything else.

use super::host::{Failure, Host};
use emberkeep_api::{Kind, Player, TICKS_PER_SECOND};
use emberkeep_content::Content;
use emberkeep_files::Problem;
use emberkeep_session::{RunRequest, Save, Session};
use emberkeep_sim::catalog::Def;
use emberkeep_sim::{Command, Digest, Store};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// How long the bot plays in a mod's own runs.
const TICKS: u32 = 20 * TICKS_PER_SECOND;
/// How many times a library is opened again in one playing.
const RELOADS: u32 = 7;
/// How many enemies are spawned at most, lest a large pack's bury the hero.
const MAX_ENEMIES: usize = 32;

/// All that it takes to play a run again.
pub struct Track {
    start: Save,
    commands: Vec<(u32, Command)>,
    /// How many ticks it has.
    pub end: u32,
}

impl Track {
    pub fn begin(session: &mut Session, request: &RunRequest) -> Result<Self, Problem> {
        session.begin(request)?;
        let start = session.save().ok_or_else(|| Problem::new("the run could not begin"))?;
        Ok(Self { start, commands: Vec::new(), end: 0 })
    }

    /// Gives the session a command, and remembers it.
    pub fn command(&mut self, session: &mut Session, command: Command) {
        self.commands.push((session.tick(), command.clone()));
        session.command(command);
    }

    /// The same for what an earlier run kept.
    pub fn hand_over(&mut self, session: &mut Session, kept: Store) {
        self.commands.push((session.tick(), Command::Keepsakes(kept.clone())));
        session.hand_over(kept);
    }

    /// Plays it three times: twice as it is, and once with the mod reloaded on the way. A sandboxed
    /// mod's is played by the native build too.
    ///
    /// With `patient`, a clock that is read in whole seconds is made to differ too.
    pub fn check(&self, host: &mut Host, mod_id: &str, patient: bool) -> Result<(), Failure> {
        let retrace = |session: &mut Session, reloads: &[u32]| {
            let digests = session.retrace(&self.start, &self.commands, self.end, mod_id, reloads);
            digests.map_err(|problem| Failure { problems: problem.into(), faulted: true })
        };
        let mut play = |reloads: &[u32]| retrace(&mut host.session, reloads);
        let (first, then) = (play(&[])?, since_epoch());
        if patient {
            let next_second = Duration::from_secs(then.as_secs() + 1);
            std::thread::sleep(next_second.saturating_sub(since_epoch()));
        }
        let refuse = |(tick, parts): (usize, String), how: &str, help: &str| {
            let message = format!("{how}, the run first differs at tick {tick}, in {parts}");
            Err(Problem::new(message).of_mod(mod_id).advise(help).into())
        };
        if let Some(difference) = first_difference(&first, &play(&[])?) {
            let help = "keep state in a `State` struct, not a `static`; take time from `cx.tick()`, \
                        and chance from `cx.random`; and use a `BTreeMap`, not a `HashMap`";
            return refuse(difference, "played again", help);
        }
        // From before the first tick, and at no regular beat, which a mod's own could hide behind.
        let mut reloads =
            Vec::from_iter((0..RELOADS).map(|it| self.end * it * it / (RELOADS * RELOADS) + it));
        reloads.retain(|tick| *tick < self.end);
        if let Some(difference) = first_difference(&first, &play(&reloads)?) {
            let help = "a reload forgets what is in a `static`: keep it in a `State` struct, or with `cx.store`";
            return refuse(difference, "with the mod reloaded on the way", help);
        }
        if let Some(native) = &mut host.native
            && let Some(difference) = first_difference(&first, &retrace(&mut native.session, &[])?)
        {
            let help = "take `sin` and its kin from `math`, not from `f32`; in the sandbox a `usize` \
                        has 32 bits, and there is no clock, file or environment";
            return refuse(difference, "between the sandbox and the native build", help);
        }
        Ok(())
    }
}

fn since_epoch() -> Duration {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
}

/// The tick, and the parts of the world that differ after it.
fn first_difference(these: &[Digest], those: &[Digest]) -> Option<(usize, String)> {
    // A run that ended sooner has already differed, in its outcome.
    let (tick, (these, those)) = these.iter().zip(those).enumerate().find(|(_, (a, b))| a != b)?;
    let odd = these.iter().chain(those).filter(|it| !these.contains(it) || !those.contains(it));
    let mut parts = Vec::from_iter(odd.map(|(name, _)| name.as_str()));
    // A mod's own component is the likeliest cause, and the host's are its effects.
    parts.sort_by_key(|name| (!name.contains(':') || name.starts_with("emberkeep:"), *name));
    parts.dedup();
    Some((tick, parts.join(", ")))
}

/// Has the bot play among all that a mod defines, and returns the runs.
pub fn exercise(host: &mut Host, mod_id: &str) -> Result<Vec<Track>, Failure> {
    let content = host.session.content();
    let mut enemies = Vec::from_iter(own(&content, mod_id, Kind::Enemy));
    if enemies.is_empty() {
        // It may act on other mods' enemies, or need some to act on. Those in no pool are parts.
        let usual = content.of_kind(Kind::Enemy).filter(|def| !def.pools.is_empty());
        enemies.extend(usual.filter(|def| !def.tags.contains(&"boss".into())));
    }
    let spawns = enemies.iter().take(MAX_ENEMIES).map(|def| Command::Spawn(def.id(), 1));
    let gifts = own(&content, mod_id, Kind::Upgrade).map(|def| Command::Give(def.id()));
    let mut runs = vec![(None, Vec::from_iter(spawns.chain(gifts)))];
    let usual = content.of_kind(Kind::Rules).filter(|def| def.tags.contains(&"default".into()));
    let rules = own(&content, mod_id, Kind::Rules).chain(usual.take(1));
    runs.extend(rules.map(|def| (Some(def.name.clone()), Vec::new())));

    host.session.inspector().keep_journal(&[""; 0]);
    let play = |(rules, commands): (_, Vec<Command>)| {
        let request =
            RunRequest { seed: Some(1), rules, player: Player::Bot, ..RunRequest::default() };
        let mut track = Track::begin(&mut host.session, &request)?;
        commands.into_iter().for_each(|command| track.command(&mut host.session, command));
        host.session.advance(TICKS);
        track.end = host.session.tick();
        host.listen().map(|_| track)
    };
    runs.into_iter().map(play).collect()
}

fn own<'a>(content: &'a Content, mod_id: &'a str, kind: Kind) -> impl Iterator<Item = &'a Def> {
    content.of_kind(kind).filter(move |def| def.mod_id() == mod_id)
}

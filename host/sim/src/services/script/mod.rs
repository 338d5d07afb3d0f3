//! Runs a mod's scripts as its systems, within limits that no script can get past.

mod caller;
mod library;
mod link;

pub use library::signatures;
pub use link::Batch;

use crate::script::{Entry, Guard, Scripts};
use crate::world::ColumnId;
use caller::Caller;
use emberkeep_api::{Entity, Room, State, Target};
use emberkeep_script::{Machine, OUT_OF_STEPS, Stop};
use link::Link;
use rustc_hash::FxHashSet;
use std::fmt::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A step is a few nanoseconds' work. One mod's scripts share those of a tick.
const STEPS_PER_CALL: i64 = 250_000;
const STEPS_PER_TICK: i64 = 5_000_000;
/// For finding a row and starting on it.
const STEPS_PER_ROW: i64 = 10;
/// How many lines of a call stack are shown.
const MAX_STACK: usize = 8;

/// The scripts of one mod in one run, until the next reload. Nothing here outlasts a tick and can
/// affect a result.
pub struct Runner {
    pub scripts: Arc<Scripts>,
    inner: Mutex<Inner>,
}

#[derive(Default)]
struct Inner {
    machine: Machine,
    purse: Purse,
    scratch: Scratch,
    /// The system and line of each failure that has been reported.
    reported: FxHashSet<(u32, u32)>,
}

/// What is left for one tick.
#[derive(Default)]
struct Purse {
    tick: Option<u32>,
    steps: i64,
    lines_logged: usize,
    /// How many bodies there are on each layer bit of each team, once a query has needed to know.
    census: Option<[usize; 32]>,
}

#[derive(Default)]
struct Scratch {
    /// The column of each record that is a component.
    columns: Vec<Option<ColumnId>>,
    event: Vec<u8>,
    targets: Vec<Target>,
    text: String,
}

impl Runner {
    pub fn new(scripts: Arc<Scripts>) -> Self {
        Self { scripts, inner: Mutex::default() }
    }

    fn lock(&self) -> MutexGuard<'_, Inner> {
        self.inner.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether nothing more will run in this tick, so that no rows need be gathered.
    pub fn is_spent(&self, tick: u32) -> bool {
        let purse = &self.lock().purse;
        purse.tick == Some(tick) && purse.steps <= 0
    }

    /// The length of the event that a system reads.
    pub fn event_length(&self, system: u32) -> usize {
        match self.scripts.entries[system as usize] {
            Entry::Handler { event, .. } => event,
            Entry::Reset(_) => 0,
        }
    }

    pub fn run(&self, system: u32, mut batch: Batch<'_>) {
        let (scripts, mut inner) = (&*self.scripts, self.lock());
        let Inner { machine, purse, scratch, reported } = &mut *inner;
        if purse.tick != Some(batch.tick()) {
            *purse = Purse { tick: Some(batch.tick()), steps: STEPS_PER_TICK, ..Purse::default() };
        }
        if scratch.columns.is_empty() {
            let mut link = batch.link(0);
            let components = &link.services().caller.components;
            scratch
                .columns
                .extend(scripts.records.iter().map(|it| components.get(&it.key).copied()));
        }
        let (number, guard) = match scripts.entries[system as usize] {
            Entry::Handler { number, guard, .. } => (number, guard),
            Entry::Reset(record) => {
                let (mut link, record) = (batch.link(0), record as usize);
                let (world, default) =
                    (&mut link.services().stage.world, &scripts.records[record].default);
                if let (Some(column), root) = (scratch.columns[record], world.root) {
                    world[column].overwrite(root, 0, default);
                }
                return;
            }
        };
        let functions = library::functions();
        for index in 0..batch.len() {
            if purse.steps <= 0 {
                break;
            }
            let mut link = batch.link(index);
            let Some(definition) = definition_for(guard, &mut link) else { continue };
            let given = STEPS_PER_CALL.min(purse.steps);
            let mut steps = given - STEPS_PER_ROW;
            let mut caller = Caller { link, scripts, functions, definition, purse, scratch };
            let mut outcome = machine.run(&scripts.program, number, &mut steps, &mut caller);
            caller.purse.steps -= given - steps;
            if caller.purse.steps <= 0 {
                outcome = outcome.and(Err(OUT_OF_STEPS));
            }
            if let Err(stop) = outcome {
                report(stop, system, machine, reported, &mut caller);
            }
        }
    }
}

/// Whose tuning a row reads, if the handler is for that row.
#[inline]
fn definition_for(guard: Guard, link: &mut Link<'_>) -> Option<crate::definitions::DefIndex> {
    let entity = Entity(link.row.entity);
    if guard == Guard::Named && Entity::read(link.event()) != entity {
        return None;
    }
    let services = link.services();
    let Guard::InRoom(key) = guard else { return services.stage.def_of_existing(entity) };
    let defs = &services.stage.defs;
    let room = defs.find(services.stage.world.global::<Room>().id?)?;
    (defs.traits(room).code?.tuning == Some((services.mod_index, key))).then_some(room)
}

#[cold]
fn report(
    stop: Stop,
    system: u32,
    machine: &Machine,
    reported: &mut FxHashSet<(u32, u32)>,
    caller: &mut Caller<'_>,
) {
    let Scripts { program, files, mod_id, .. } = caller.scripts;
    let mut stack = machine.stack(program).peekable();
    let Some(&top) = stack.peek() else { return };
    // The steps run out on whichever line they happen to.
    let is_spent = stop == OUT_OF_STEPS && caller.purse.steps <= 0;
    let key = match stop {
        _ if is_spent => (u32::MAX, 0),
        OUT_OF_STEPS => (system, 0),
        _ => (system, top.line),
    };
    if !reported.insert(key) {
        return;
    }
    let mut message = match stop {
        _ if is_spent => format!(
            "the mod's scripts were stopped for the rest of a tick: together they took more than {STEPS_PER_TICK} steps"
        ),
        OUT_OF_STEPS => format!(
            "a script was stopped: one call took more than {STEPS_PER_CALL} steps; look for a loop that never ends"
        ),
        _ => format!("a script was stopped: {stop}"),
    };
    for shown in 0.. {
        let Some(at) = stack.next() else { break };
        let times = 1 + std::iter::from_fn(|| stack.next_if_eq(&at)).count();
        // The handler is always shown.
        if shown >= MAX_STACK && stack.peek().is_some() {
            message.extend((shown == MAX_STACK).then_some("\n  …"));
            continue;
        }
        let file = files[at.file].rsplit(['/', '\\']).next().unwrap_or_default();
        let verb = if shown == 0 { "in" } else { "called from" };
        let _ = write!(message, "\n  {verb} `{}` at {file}:{}", at.routine, at.line);
        message.extend((times > 1).then(|| format!(", {times} times")));
    }
    let notices = &mut caller.link.services().stage.output.notices;
    notices.problem(Some(mod_id), message, Some((&files[top.file], top.line)));
}

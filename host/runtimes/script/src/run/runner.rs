//! Runs a mod's scripts as its systems, within limits that no script can get past.

use super::builtins::builtins;
use super::caller::{Caller, Purse, Scratch};
use super::row::RowInHand;
use crate::compiled::{Entry, Guard, Scripts, decode};
use emberkeep_abi::declare::Declarations;
use emberkeep_api::__private::declare_vocabulary;
use emberkeep_api::{Entity, State};
use emberkeep_boundary::{Batch, Halt, Instance, ModCode, ModSlot};
use emberkeep_catalog::Catalog;
use emberkeep_script::{Machine, OUT_OF_STEPS, Stop};
use rustc_hash::FxHashSet;
use std::fmt::Write;
use std::sync::Arc;

/// A step is a few nanoseconds' work. One mod's scripts share those of a tick.
const STEPS_PER_CALL: i64 = 250_000;
const STEPS_PER_TICK: i64 = 5_000_000;
/// For finding a row and starting on it.
const STEPS_PER_ROW: i64 = 10;
/// How many lines of a call stack are shown.
const MAX_STACK: usize = 8;

/// All the code of a set of mods, in load order: `libraries`, and the catalog's scripts among them.
pub fn enlist(libraries: &[ModSlot], catalog: &Catalog) -> Vec<ModSlot> {
    let mut slots = libraries.to_vec();
    for (earlier, mut scripts) in decode(&catalog.scripts).into_iter().enumerate() {
        scripts.declarations.types.extend(declare_vocabulary());
        let place = slots.len().min(scripts.libraries_before + earlier);
        slots.insert(place, ModSlot { id: scripts.mod_id.clone(), code: Arc::new(scripts) });
    }
    slots
}

impl ModCode for Scripts {
    fn declarations(&self) -> &Declarations {
        &self.declarations
    }

    fn start(self: Arc<Self>) -> Box<dyn Instance> {
        let (machine, purse, scratch, reported) = Default::default();
        Box::new(Runner { scripts: self, machine, purse, scratch, reported })
    }

    /// While a script runs, it is the host's code that does.
    fn needs_witness(&self) -> bool {
        false
    }
}

struct Runner {
    scripts: Arc<Scripts>,
    machine: Machine,
    purse: Purse,
    scratch: Scratch,
    /// The system and line of each failure that has been reported.
    reported: FxHashSet<(u32, u32)>,
}

impl Instance for Runner {
    fn refill(&mut self) {
        self.purse.tick = None;
    }

    fn is_spent(&self, tick: u32) -> bool {
        self.purse.tick == Some(tick) && self.purse.steps <= 0
    }

    /// A script that goes wrong is stopped and reported, and the tick goes on.
    fn run(&mut self, system: u32, batch: Batch<'_>) -> Result<u64, Halt> {
        let Self { scripts, machine, purse, scratch, reported } = self;
        let (tick, rows) = (Some(batch.call().tick), batch.rows());
        if purse.tick != tick {
            *purse = Purse { tick, steps: STEPS_PER_TICK, ..Purse::default() };
        }
        let mut row = RowInHand::first(batch);
        let (number, guard) = match scripts.entries[system as usize] {
            Entry::Handler { number, guard } => (number, guard),
            Entry::Reset(record) => {
                let (used, world) = (&scripts.records[record as usize], row.world());
                if let Some(state) = row.host().component(used.key, world.0).record() {
                    state[..used.default.len()].copy_from_slice(&used.default);
                }
                return Ok(0);
            }
        };
        let mut room = None;
        if let Guard::InRoom(key) = guard {
            let id = row.cx().room().id;
            room =
                id.filter(|id| row.host().tuning(key, id.0).record().is_some()).map(|id| (key, id));
            if room.is_none() {
                return Ok(0);
            }
        }
        let before = purse.steps;
        let mut caller = Caller { row, scripts, builtins: builtins(), room, purse, scratch };
        for (index, row) in rows.iter().enumerate() {
            if caller.purse.steps <= 0 {
                break;
            }
            if guard == Guard::Named && Entity::read(caller.row.event()).0 != row.entity {
                continue;
            }
            caller.row.turn_to(index);
            let given = STEPS_PER_CALL.min(caller.purse.steps);
            let mut steps = given - STEPS_PER_ROW;
            let mut outcome = machine.run(&scripts.program, number, &mut steps, &mut caller);
            caller.purse.steps -= given - steps;
            if caller.purse.steps <= 0 {
                outcome = outcome.and(Err(OUT_OF_STEPS));
            }
            if let Err(stop) = outcome {
                report(stop, system, machine, reported, &mut caller);
            }
        }
        Ok(before.abs_diff(caller.purse.steps))
    }
}

#[cold]
fn report(
    stop: Stop,
    system: u32,
    machine: &Machine,
    reported: &mut FxHashSet<(u32, u32)>,
    caller: &mut Caller<'_>,
) {
    let Scripts { program, files, .. } = caller.scripts;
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
    caller.row.host().report(message, Some((&files[top.file], top.line)));
}

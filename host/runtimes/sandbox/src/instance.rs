//! A module within one run.

#![allow(unsafe_code)]

use crate::code::SandboxedCode;
use crate::limits;
use crate::running::Running;
use crate::stop::halt;
use crate::turn::Turn;
use emberkeep_abi::declare::Declarations;
use emberkeep_boundary::{Batch, Halt, Instance, ModCode};
use std::sync::Arc;

struct Sandbox {
    code: Arc<SandboxedCode>,
    /// Made at the first call, since many mods have nothing in play.
    running: Option<Running>,
}

impl ModCode for SandboxedCode {
    fn declarations(&self) -> &Declarations {
        &self.declarations
    }

    fn start(self: Arc<Self>) -> Box<dyn Instance> {
        Box::new(Sandbox { code: self, running: None })
    }

    fn state_limit(&self) -> Option<usize> {
        Some(limits::STATE)
    }
}

impl Instance for Sandbox {
    fn refill(&mut self) {
        self.running.iter_mut().for_each(|it| it.store.data_mut().meter = Default::default());
    }

    fn run(&mut self, system: u32, batch: Batch<'_>) -> Result<u64, Halt> {
        let running = match &mut self.running {
            Some(running) => running,
            none => none.insert(self.code.resume().map_err(|it| Halt::Crash(it.to_string()))?),
        };
        let meter = &mut running.store.data_mut().meter;
        meter.enter(batch.call().tick);
        let before = meter.steps_left();
        let trigger = self.code.declarations().systems[system as usize].trigger;
        // SAFETY: the turn is dropped below, or by a panic left where only this function, which
        // first replaces it, can run the code that reads it.
        let batch = unsafe { std::mem::transmute::<Batch<'_>, Batch<'static>>(batch) };
        let outcome = running.call(system, Turn { batch, trigger, row: 0 });
        let guest = running.store.data_mut();
        guest.log_prints(true);
        guest.turn = None;
        outcome.map_err(|error| halt(&error, guest.meter.limit()))?;
        Ok(before - guest.meter.steps_left())
    }
}

//! One tick, from input to the last despawn.

mod collide;
mod commands;
mod dispatch;
mod flight;
mod motion;
mod picture;

use crate::observe::Pass;
use crate::program::Program;
use crate::stage::Stage;
use crate::{Command, Fault, Witness};
use emberkeep_abi::Row;
use emberkeep_api::{Chosen, Input, Intent, Motor, Offer, Phase, RunStarted, Scope};

/// How often the end of a tick can change room, if each new room asks for another.
const MAX_ROOM_CHANGES: usize = 8;

/// Buffers that last from tick to tick, so that a warm tick allocates nothing.
#[derive(Default)]
pub struct Buffers {
    pub rows: Vec<Row>,
    pub event: Vec<u8>,
    steering: motion::Buffers,
    flight: flight::Flight,
    collisions: collide::Buffers,
}

// SAFETY: the rows' pointers are used only within the call that they were written for.
#[allow(unsafe_code)]
unsafe impl Send for Buffers {}

pub struct Tick<'a> {
    pub stage: &'a mut Stage,
    pub program: &'a Program,
    pub buffers: &'a mut Buffers,
    pub witness: &'a dyn Witness,
}

impl Tick<'_> {
    pub fn run<'c>(
        &mut self,
        commands: impl Iterator<Item = &'c Command> + Clone,
    ) -> Result<(), Fault> {
        self.stage.events.begin_tick();
        self.stage.output.figures.clear();
        self.stage.capture_view();
        // The rules read these as the run starts.
        for command in commands.clone() {
            if let Command::Keepsakes(kept) = command {
                self.stage.world.stores[Scope::Profile as usize].clone_from(kept);
            }
        }
        if self.stage.world.tick == 0 {
            self.stage.events.emit(|_: &mut RunStarted| {});
            self.settle()?;
            self.stage.capture_view();
        }
        let mut spawned = 0;
        let mut changed = false;
        for command in commands {
            self.stage.obey(command, &mut spawned);
            changed |= !matches!(command, Command::Input(_));
        }
        if changed {
            self.settle()?;
            self.stage.capture_view();
        }

        self.begin();
        self.phase(Phase::Input)?;
        self.take_choice();
        self.phase(Phase::Think)?;
        self.phase(Phase::Steer)?;
        self.pass("paths, avoidance and walls", |stage, it| {
            stage.move_bodies(&mut it.steering, &mut it.flight)
        });
        self.pass("collisions", |stage, it| stage.collide(&mut it.collisions, &mut it.flight));
        self.phase(Phase::React)?;
        self.stage.expire();
        self.stage.tend_parts();
        self.phase(Phase::Resolve)?;
        self.settle()?;
        self.phase(Phase::Draw)?;
        self.settle()?;
        self.stage.world.tick += 1;
        Ok(())
    }

    fn pass(&mut self, name: &'static str, run: impl FnOnce(&mut Stage, &mut Buffers)) {
        let started = self.stage.output.stopwatch.start();
        run(self.stage, self.buffers);
        self.stage.output.stopwatch.stop(Pass::Host(name), started);
    }

    /// Input and intent last one tick.
    fn begin(&mut self) {
        let world = &mut self.stage.world;
        let input = world.held_input.0;
        world.held_input.0.choice = None;
        world.update_global(|global: &mut Input| *global = input);
        for row in 0..world.all().len() {
            let mut motor: Motor = world.read(row);
            (motor.intent, motor.haste) = (Intent::Stand, 1.0);
            world.write(row, &motor);
        }
    }

    fn take_choice(&mut self) {
        let world = &mut self.stage.world;
        let offer: Offer = world.global();
        let choice = world.global::<Input>().choice;
        if let Some(&option) = choice.and_then(|index| offer.options.get(usize::from(index))) {
            world.update_global(|offer: &mut Offer| *offer = Offer::default());
            self.stage.events.emit(|it: &mut Chosen| (it.title, it.option) = (offer.title, option));
        }
    }

    fn phase(&mut self, phase: Phase) -> Result<(), Fault> {
        self.dispatch_events()?;
        let announced = self.stage.world.all().len();
        for system in self.program.systems(phase) {
            self.run_system(phase, system, announced)?;
        }
        self.dispatch_events()
    }

    /// Carries out all that waited for no system to be running.
    fn settle(&mut self) -> Result<(), Fault> {
        self.dispatch_events()?;
        for _ in 0..MAX_ROOM_CHANGES {
            let Some(destination) = self.stage.pending.destination.take() else { break };
            self.stage.leave_room();
            self.dispatch_events()?;
            self.stage.bury();
            self.stage.enter_room(destination);
            self.stage.capture_view();
            self.dispatch_events()?;
        }
        if self.stage.pending.destination.take().is_some() {
            let message = format!("one tick can enter {MAX_ROOM_CHANGES} rooms at most");
            self.stage.output.notices.problem(None, message, None);
        }
        self.stage.apply_edits();
        self.stage.bury();
        debug_assert!(self.stage.events.is_empty());
        Ok(())
    }
}

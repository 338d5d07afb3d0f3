//! One tick, from input to the last despawn.

mod caller;
mod collide;
mod commands;
mod dispatch;
mod flight;
mod migration;
mod motion;
mod rows;
mod seekers;
mod split;

pub use caller::{Caller, Line};
pub use dispatch::Dispatcher;
pub use migration::Due;

use crate::command::Command;
use crate::lifecycle::{despawn, leave_room, tend_parts};
use crate::notice::Fault;
use crate::population::Population;
use crate::program::{BoundMod, Program};
use crate::seat;
use crate::stage::Stage;
use crate::world::{TableId, World};
use emberkeep_api::{Actions, Look, Phase, RunStarted, Scope};
use emberkeep_boundary::Halt;

/// How often the end of a tick can change room, if each new room asks for another.
const MAX_ROOM_CHANGES: usize = 8;
const CLIPS_CHECKED: usize = 16;

/// The host's own passes. Their buffers last, so that a warm tick allocates nothing.
#[derive(Default)]
pub struct Passes {
    motion: motion::Mover,
    flight: flight::Flight,
    collisions: collide::Collisions,
}

pub fn run<'c>(
    stage: &mut Stage,
    passes: &mut Passes,
    mods: &mut Dispatcher<'_>,
    commands: impl Iterator<Item = &'c Command> + Clone,
) -> Result<(), Fault> {
    stage.events.begin_tick();
    stage.output.figures.clear();
    capture_view(stage);
    // The rules read these as the run starts.
    for command in commands.clone() {
        if let Command::Keepsakes(kept) = command {
            stage.population.world.stores[Scope::Profile as usize].clone_from(kept);
        }
    }
    if stage.population.world.tick == 0 {
        stage.events.emit(|_: &mut RunStarted| {});
        settle(stage, mods)?;
        capture_view(stage);
    }
    let (mut spawned, mut changed) = (0, false);
    for command in commands {
        let Stage { population, events, site, output, .. } = stage;
        if let Err(refusal) = commands::obey(population, events, site, command, &mut spawned) {
            output.notices.problem(None, refusal.to_string(), None);
        }
        changed |= !matches!(command, Command::Input(_) | Command::Actions(_));
    }
    if changed {
        settle(stage, mods)?;
        capture_view(stage);
    }

    seat::renew_input(&mut stage.population.world);
    stage.population.world.renew_intents();
    mods.phase(stage, Phase::Input)?;
    seat::take_choice(&mut stage.population.world, &mut stage.events);
    mods.phase(stage, Phase::Think)?;
    mods.phase(stage, Phase::Steer)?;

    let (Stage { population, site, view, events, output, .. }, watch) =
        (&mut *stage, &mut mods.caller.stopwatch);
    let Passes { motion, flight, collisions } = passes;
    watch.time("paths, avoidance and walls", || motion.move_bodies(population, site, view, flight));
    watch.time("collisions", || {
        collisions.find(population, view, flight, site.size(), &mut output.notices);
        collisions.resolve(population, events, view, flight.landings(), motion.bumps());
    });

    mods.phase(stage, Phase::React)?;
    stage.population.for_each_expired(|population, it| despawn(population, &mut stage.events, it));
    tend_parts(&mut stage.population, &mut stage.events);
    mods.phase(stage, Phase::Resolve)?;
    settle(stage, mods)?;
    mods.phase(stage, Phase::Draw)?;
    settle(stage, mods)?;
    check_room(&stage.population.world, mods.program)?;
    stage.ledger.close_tick(&stage.population, collisions.meetings(), &mut stage.output.notices);
    check_clips(stage);
    stage.population.world.tick += 1;
    Ok(())
}

/// Runs the phases of the presentation mods, on a world that has settled. `viewer` is what the
/// person at the window is doing, if there is one.
pub fn present(
    stage: &mut Stage,
    mods: &mut Dispatcher<'_>,
    viewer: Option<Actions>,
) -> Result<(), Fault> {
    stage.output.overlay.clear();
    if mods.program.presenters.is_empty() || stage.population.world.tick == 0 {
        return Ok(());
    }
    let world = &stage.population.world;
    let mut actions = viewer.unwrap_or(world.seat.grip.now.0);
    seat::held_in(world.global()).for_each(|it| _ = actions.held.push(it));
    stage.output.viewer.change(actions, []);
    capture_view(stage);
    stage.output.is_presenting = true;
    mods.present(stage)?;
    stage.output.is_presenting = false;
    stage.population.bury();
    Ok(())
}

/// The host keeps a mod's state, so a mod that is kept from taking memory must not take it that way.
fn check_room(world: &World, program: &Program) -> Result<(), Fault> {
    for BoundMod { id, room, .. } in &program.mods {
        let Some((limit, columns)) = room else { continue };
        if columns.iter().map(|&it| world[it].footprint(world.count())).sum::<usize>() > *limit {
            let why = format!("it ran out of memory: its components can take {} MiB", limit >> 20);
            return Err(Fault { mod_id: id.clone(), halt: Halt::Crash(why), tick: world.tick });
        }
    }
    Ok(())
}

/// A `Look` keeps its last clip, so a few entities at each tick soon cover them all.
fn check_clips(Stage { population, output, .. }: &mut Stage) {
    let Population { world, defs, .. } = &*population;
    let (rows, main) = (world.count(), world.table(TableId::Main).len());
    for row in
        (0..rows.min(CLIPS_CHECKED)).map(|it| (world.tick as usize * CLIPS_CHECKED + it) % rows)
    {
        let spot =
            row.checked_sub(main).map_or(TableId::Main.spot(row), |it| TableId::Shots.spot(it));
        let (look, def) =
            (world.read::<Look>(spot), population.def_of_existing(world.entity_at(spot)));
        if let Some(def) = def.map(|it| &defs[it]).filter(|it| look.sprite.or(it.sprite).is_some())
        {
            output.check_clip(look.clip, def.mod_id(), defs.catalog());
        }
    }
}

fn capture_view(Stage { population, site, view, .. }: &mut Stage) {
    view.capture_bodies(population, site.size());
    view.capture_shots(&mut population.world, site.size());
}

/// Carries out all that waited for no system to be running.
fn settle(stage: &mut Stage, mods: &mut Dispatcher<'_>) -> Result<(), Fault> {
    mods.events(stage)?;
    for _ in 0..MAX_ROOM_CHANGES {
        let Some(destination) = stage.site.destination.take() else { break };
        leave_room(&mut stage.population, &mut stage.events);
        mods.events(stage)?;
        stage.population.bury();
        stage.output.notes[Scope::Room as usize].clear();
        stage.site.enter(&mut stage.population, &mut stage.events, destination);
        capture_view(stage);
        mods.events(stage)?;
    }
    if stage.site.destination.take().is_some() {
        let message = format!("one tick can enter {MAX_ROOM_CHANGES} rooms at most");
        stage.output.notices.problem(None, message, None);
    }
    stage.site.apply_edits(&mut stage.population);
    stage.population.bury();
    debug_assert!(stage.events.is_empty());
    Ok(())
}

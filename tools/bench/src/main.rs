//! Benchmarks beside their peers: `cargo xtask bench NAME`.

mod apply;
mod balance;
mod broad_phase;
mod crowd;
mod dodgy_crowd;
mod index;
mod live;
mod paths;
mod recovery;
mod reload;
mod sandbox;
mod script;
mod startup;
mod swarm;
mod tick;
mod usage;

use anyhow::Result;
use clap::{Parser, Subcommand};
use emberkeep_report as report;
use report::Report;

#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Arguments {
    #[command(subcommand)]
    benchmark: Benchmark,
    /// Print one `bench` event a line.
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Benchmark {
    /// Moving enemies against shots, beside static_aabb2d_index, parry2d and broccoli.
    BroadPhase,
    /// ORCA beside dodgy_2d with a grid.
    Crowd,
    /// Paths on the nav mesh, beside polyanya.
    Paths(paths::Options),
    /// The whole tick of a horde, beside the peers' broad phase and avoidance alone.
    Tick,
    /// 25,000 enemies and 100,000 shots, from the front's request to its draw list, beside the same.
    Swarm,
    /// From saving a mod to its new code running, beside a bare cargo build.
    Reload,
    /// What a thousand reloads, a swap, a crash, a hang and keyframes cost, beside their budgets.
    Recovery,
    /// How many times faster than real time `balance` plays on each core, beside its target.
    Balance,
    /// What 20 to 200 installed mods add to start-up, beside the budget.
    Startup,
    /// A chase script on 10,000 enemies, beside Lua 5.4.
    Script,
    /// From saving a data file or a script to the game acting on it, beside the budget.
    Apply,
    /// Sandboxed mods in a horde, a dungeon run and start-up, beside their native builds.
    Sandbox,
    /// Opening, searching and choosing versions in an index of 10,000 mods, beside the budgets.
    Index,
}

fn main() -> Result<()> {
    emberkeep_session::serve_if_asked();
    let arguments = Arguments::parse();
    let report = Report { json: arguments.json };
    match arguments.benchmark {
        Benchmark::BroadPhase => broad_phase::run(&report),
        Benchmark::Tick => tick::run(&report),
        Benchmark::Swarm => swarm::run(&report),
        Benchmark::Reload => reload::run(&report),
        Benchmark::Balance => balance::run(&report),
        Benchmark::Recovery => recovery::run(&report),
        Benchmark::Startup => startup::run(&report),
        Benchmark::Script => script::run(&report),
        Benchmark::Apply => apply::run(&report),
        Benchmark::Sandbox => sandbox::run(&report),
        Benchmark::Index => index::run(&report),
        Benchmark::Crowd => crowd::run(&report),
        Benchmark::Paths(options) => paths::run(&options, &report),
    }
}

//! Benchmarks beside their peers: `cargo xtask bench NAME`.

mod broad_phase;
mod crowd;
mod dodgy_crowd;
mod paths;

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
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let report = Report { json: arguments.json };
    match arguments.benchmark {
        Benchmark::BroadPhase => broad_phase::run(&report),
        Benchmark::Crowd => crowd::run(&report),
        Benchmark::Paths(options) => paths::run(&options, &report),
    }
}

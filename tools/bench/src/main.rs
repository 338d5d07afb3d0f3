//! Benchmarks beside their peers: `cargo xtask bench NAME`.

mod broad_phase;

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
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let report = Report { json: arguments.json };
    match arguments.benchmark {
        Benchmark::BroadPhase => broad_phase::run(&report),
    }
}

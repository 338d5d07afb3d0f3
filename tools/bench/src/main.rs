//! Benchmarks beside their peers: `cargo xtask bench NAME`.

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
enum Benchmark {}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let report = Report { json: arguments.json };
    match arguments.benchmark {}
}

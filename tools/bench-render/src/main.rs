//! The renderer's benchmarks, beside their peers.

#[cfg(target_os = "linux")]
mod latency;
mod modes;
mod prepare;
mod scenes;
#[cfg(target_os = "linux")]
mod title;
#[cfg(target_os = "linux")]
mod windowed;

use anyhow::Result;
use clap::{Parser, Subcommand};
use emberkeep_report::Report;

#[derive(Parser)]
struct Arguments {
    /// Which to run; all of them by default.
    #[command(subcommand)]
    benchmark: Option<Benchmark>,
    /// Print one `bench` event a line.
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Benchmark {
    /// `changed` and `merged` beside `full`, offscreen.
    Modes,
    /// The CPU's work on 100,000 sprites, beside a plain copy of them.
    Prepare,
    /// Sprites in a 16 ms frame beside macroquad, and the modes in a window. Needs Xvfb.
    #[cfg(target_os = "linux")]
    Windowed,
    /// From a key to its picture in the real game, under Weston at 60 Hz. Not run by default.
    #[cfg(target_os = "linux")]
    Latency(Builds),
    /// From starting the real game to its title, under Xvfb. Not run by default.
    #[cfg(target_os = "linux")]
    Title(Builds),
    /// One part of `windowed`.
    #[cfg(target_os = "linux")]
    #[command(hide = true)]
    Child { role: windowed::Role },
}

#[cfg(target_os = "linux")]
#[derive(clap::Args)]
struct Builds {
    /// The game's program.
    game: std::path::PathBuf,
    /// Another build of it, to measure by turns.
    against: Option<std::path::PathBuf>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let report = Report { json: arguments.json };
    match arguments.benchmark {
        Some(Benchmark::Modes) => modes::run(&report),
        Some(Benchmark::Prepare) => prepare::run(&report),
        #[cfg(target_os = "linux")]
        Some(Benchmark::Windowed) => windowed::run(&report),
        #[cfg(target_os = "linux")]
        Some(Benchmark::Child { role }) => windowed::play(role, &report),
        #[cfg(target_os = "linux")]
        Some(Benchmark::Latency(it)) => latency::run(&it.game, it.against.as_deref(), &report),
        #[cfg(target_os = "linux")]
        Some(Benchmark::Title(it)) => title::run(&it.game, it.against.as_deref(), &report),
        None => {
            modes::run(&report)?;
            prepare::run(&report)?;
            #[cfg(target_os = "linux")]
            windowed::run(&report)?;
            Ok(())
        }
    }
}

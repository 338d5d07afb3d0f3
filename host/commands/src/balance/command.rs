//! `emberkeep balance`.

use super::findings::Findings;
use super::job::Job;
use super::sweep::{MAX_RUNS, Shard, Sweep};
use crate::flags::{Mods, Play, Start};
use crate::output::{Exit, Output};
use clap::value_parser;
use emberkeep_api::{Player, TICKS_PER_SECOND};
use emberkeep_files::{self as files, Problem};
use emberkeep_session::Event;
use indicatif::{ProgressBar, ProgressStyle};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(clap::Args)]
#[command(mut_arg("seed", |it| it.help("The first seed [default: 1]")))]
#[command(mut_arg("threads", |it| it.help("How many runs to play at once [default: one for each core]")))]
pub struct Balance {
    /// How many seeds to play
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=i64::from(MAX_RUNS)))]
    runs: u32,
    /// Play each seed without and with this mod, and say which differences are real
    #[arg(long, value_name = "MOD_DIR")]
    against: Option<PathBuf>,
    /// Stop a run that has not ended after this many ticks
    #[arg(long, value_name = "N", default_value_t = 30 * 60 * TICKS_PER_SECOND, value_parser = value_parser!(u32).range(1..))]
    ticks: u32,
    /// Write a page with charts
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Write the figures for a spreadsheet
    #[arg(long, value_name = "FILE.csv")]
    csv: Option<PathBuf>,
    /// Write the record of each run, for --merge
    #[arg(long, value_name = "FILE.json")]
    out: Option<PathBuf>,
    /// Play only one part of the seeds, and write it to --out
    #[arg(long, value_name = "I/N", requires = "out", conflicts_with_all = ["report", "csv"])]
    shard: Option<Shard>,
    /// Play nothing, and report on these shards together
    #[arg(long, value_name = "FILE.json", num_args = 1.., conflicts_with_all = ["runs", "against", "ticks", "shard", "Mods", "Start"])]
    merge: Vec<PathBuf>,
    #[command(flatten)]
    mods: Mods,
    #[command(flatten)]
    start: Start,
}

pub fn balance(balance: Balance, output: &Arc<Output>) -> Result<Exit, Problem> {
    let Balance { runs, against, ticks, report, csv, out, shard, merge, mods, start } = balance;
    let outputs = [
        (&report, "report", Findings::PAGE_MARK),
        (&csv, "spreadsheet", Findings::CSV_MARK),
        (&out, "record of runs", Sweep::MARK),
    ];
    let mut taken = Vec::from_iter(merge.iter().map(PathBuf::as_path));
    for (path, noun, mark) in outputs {
        let Some(path) = path else { continue };
        let is_ours = |it: &Path| String::from_utf8_lossy(&files::head(it)).contains(mark);
        files::check_output(path, noun, taken.clone(), is_ours)?;
        taken.push(path);
    }
    let sweep = if merge.is_empty() {
        let given = Play { mods, start, ..Play::default() };
        let (options, request) = (given.options(), given.request(Player::Bot));
        let shard = shard.unwrap_or(Shard::WHOLE);
        play(&Job { options, request, runs, ticks, against, shard }, output)?
    } else {
        Sweep::merge(&merge)?
    };
    let findings = Findings::of(&sweep);
    // The files come first, since a reader of the table may hang up.
    let written = [
        out.map(|path| (sweep.write(&path), path)),
        csv.map(|path| (files::write_atomically(&path, &findings.csv()), path)),
        report.map(|path| (files::write_atomically(&path, findings.page().as_bytes()), path)),
    ];
    match shard {
        Some(shard) => output.note(format!("played shard {shard}; give every shard to --merge")),
        None if output.json => output.json_line(&findings),
        None => output.line(&findings.table()),
    }
    for (outcome, path) in written.into_iter().flatten() {
        outcome?;
        output.note(format!("wrote {}", path.display()));
    }
    Ok(if findings.has_faults() { Exit::ModFaulted } else { Exit::Fine })
}

fn play(job: &Job, output: &Arc<Output>) -> Result<Sweep, Problem> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} runs, {eta} left");
    let bar = ProgressBar::new(job.length() as u64).with_style(style.expect("a valid template"));
    let (beside, output) = (bar.clone(), output.clone());
    let report = move |event: &Event| match event {
        Event::Problem(_) | Event::Fault { .. } => beside.suspend(|| output.event(event)),
        _ => output.event(event),
    };
    let sweep = job.play(Arc::new(report), &|| {
        bar.inc(1);
        // A log has no bar, and gets a line for each tenth.
        let (done, all) = (bar.position(), job.length() as u64);
        if bar.is_hidden() && 10 * done / all != 10 * (done - 1) / all {
            crate::output::aside(&format!("played {done} of {all} runs"));
        }
    });
    bar.finish_and_clear();
    sweep
}

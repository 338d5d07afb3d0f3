//! Printing events: for people, or one JSON object a line.

use emberkeep_api::{Outcome, TICKS_PER_SECOND};
use emberkeep_files::{Problem, printable};
use emberkeep_session::{Changed, Event, Reporter, Summary};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// The exit status. Wrong usage is 2, and is clap's to give.
#[derive(Clone, Copy)]
pub enum Exit {
    /// All went well.
    Fine = 0,
    /// Something that the user gave was refused.
    BadInput = 1,
    /// A mod panicked, crashed or hung.
    ModFaulted = 3,
}

/// Where a command says what it has to say.
#[derive(Default)]
pub struct Output {
    pub json: bool,
    started: AtomicBool,
    warnings: AtomicUsize,
    progress: Mutex<Option<ProgressBar>>,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json, ..Self::default() }
    }

    pub fn note(&self, message: impl Into<String>) {
        self.event(&Event::Note { message: message.into() });
    }

    /// Prints each problem, and gives the status for there having been any.
    pub fn report(&self, problems: impl IntoIterator<Item = Problem>) -> Exit {
        let printed = problems.into_iter().map(|problem| self.event(&Event::Problem(problem)));
        if printed.count() == 0 { Exit::Fine } else { Exit::BadInput }
    }

    /// How many warnings it has printed.
    pub fn warnings(&self) -> usize {
        self.warnings.load(Relaxed)
    }

    /// Prints all that a session reports.
    pub fn reporter(self: &Arc<Self>) -> Reporter {
        let output = self.clone();
        Arc::new(move |event: &Event| output.event(event))
    }

    pub fn event(&self, event: &Event) {
        let started = self.started.fetch_or(matches!(event, Event::Started { .. }), Relaxed);
        self.warnings
            .fetch_add(matches!(event, Event::Problem(it) if it.is_warning()).into(), Relaxed);
        match event {
            // The first build is long, and comes before anything that a script waits for.
            Event::Building { .. } | Event::Built { .. } if !started => self.first_build(event),
            Event::Compiled { .. } => self.first_build(event),
            _ if self.json => self.json_line(event),
            Event::Problem(problem) => aside(&format!("{problem}\n")),
            Event::Fault { mod_id, message, tick, report, .. } => {
                let report = report
                    .iter()
                    .map(|it| format!("\n  = a report and a replay are in {}", it.display()));
                aside(&format!(
                    "error: the mod {mod_id} failed at tick {tick}: {message}{}",
                    report.collect::<String>()
                ));
            }
            _ => describe(event).iter().for_each(|text| self.line(&printable(text))),
        }
    }

    pub fn json_line(&self, event: &impl serde::Serialize) {
        let json = serde_json::to_string(event).expect("events are plain data");
        // JSON allows these raw, but a terminal obeys them.
        let mut safe = String::with_capacity(json.len());
        for character in json.chars() {
            match character.is_control() {
                true => safe += &format!("\\u{:04x}", u32::from(character)),
                false => safe.push(character),
            }
        }
        self.line(&safe);
    }

    pub fn line(&self, text: &str) {
        let mut out = std::io::stdout().lock();
        let exit = match writeln!(out, "{text}").and_then(|()| out.flush()) {
            Ok(()) => return,
            // Whoever was reading has gone, as `head` does.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Exit::Fine,
            Err(error) => {
                aside(&format!("error: cannot write the output: {error}"));
                Exit::BadInput
            }
        };
        std::process::exit(exit as i32);
    }

    fn first_build(&self, event: &Event) {
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        match (event, &*progress) {
            (Event::Building { mods }, _) => {
                aside(&format!("building {}", mods.join(", ")));
                let style = ProgressStyle::with_template("{spinner} {pos} crates, {elapsed} {msg}");
                let bar = ProgressBar::new_spinner().with_style(style.expect("a valid template"));
                bar.enable_steady_tick(Duration::from_millis(100));
                *progress = Some(bar);
            }
            (Event::Compiled { name }, Some(bar)) if std::io::stderr().is_terminal() => {
                bar.inc(1);
                bar.set_message(printable(name));
            }
            (Event::Compiled { name }, Some(_)) => aside(&format!("  compiled {name}")),
            (Event::Built { seconds }, Some(bar)) => {
                bar.finish_and_clear();
                *progress = None;
                aside(&format!("finished in {seconds:.1} s"));
            }
            _ => {}
        }
    }
}

/// Whether an event tells how a build is going.
pub(crate) fn is_of_build(event: &Event) -> bool {
    matches!(event, Event::Building { .. } | Event::Compiled { .. } | Event::Built { .. })
}

/// A reporter that passes on how builds are going, and where it keeps all the other events.
pub(crate) fn keep_all_but_builds(report: Reporter) -> (Reporter, Receiver<Event>) {
    let (keep, kept) = channel();
    let listen = move |event: &Event| match is_of_build(event) {
        true => report(event),
        false => drop(keep.send(event.clone())),
    };
    (Arc::new(listen), kept)
}

pub fn aside(text: &str) {
    // With nowhere to say it, there is nothing more to do.
    let _ = writeln!(std::io::stderr(), "{}", printable(text));
}

fn describe(event: &Event) -> Option<String> {
    Some(match event {
        Event::Building { mods } => format!("building {}", mods.join(", ")),
        Event::Started { mods } => format!("loaded {}", mods.join(", ")),
        // Each line is marked, so that a mod cannot pass its words off as the game's.
        Event::Log { mod_id, message } => {
            format!("[{mod_id}] {}", message.replace('\n', &format!("\n[{mod_id}] ")))
        }
        Event::Note { message } => message.clone(),
        Event::Reloaded { mod_id, what, tick, .. } => {
            let what = if *what == Changed::Code { "code" } else { "data" };
            format!("reloaded the {what} of {mod_id} at tick {tick}")
        }
        Event::Changed { change, .. } => format!("  {change}"),
        Event::Slow { mod_id, percent, tick } => format!(
            "{mod_id} is slowing the game: by tick {tick} it took {percent}% of what a tick can bear"
        ),
        Event::Resumed { tick, .. } => format!("resumed at tick {tick}"),
        Event::Summary(summary) => describe_summary(summary),
        _ => return None,
    })
}

fn describe_summary(summary: &Summary) -> String {
    let Summary { tick, outcome, hash, score, depth, seed, alive, tick_ms, checks, .. } = summary;
    let outcome = match outcome {
        Outcome::Won => "won",
        Outcome::Lost => "lost",
        _ => "still running",
    };
    let seconds = tick / TICKS_PER_SECOND;
    let alive: Vec<_> = alive.iter().map(|(id, count)| format!("{count} {id}")).collect();
    format!(
        "{outcome} after {}:{:02} (tick {tick}) at depth {depth}, with {score} points\n  \
         seed {seed}, hash {hash}\n  alive: {}\n  \
         tick: {} ms typical, {} ms p99, {} ms worst\n  box checks: {} by BVH, {} by brute force",
        seconds / 60,
        seconds % 60,
        if alive.is_empty() { "nothing".into() } else { alive.join(", ") },
        tick_ms.p50,
        tick_ms.p99,
        tick_ms.max,
        checks.bvh,
        checks.brute_force,
    )
}

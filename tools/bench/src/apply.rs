//! From saving a data file or a script to a running enemy acting on it, beside the budget.

use crate::live::{arena, millis};
use crate::report::{Measurement, Report, percentile};
use anyhow::Result;
use emberkeep_session::{Event, Live, Options};
use emberkeep_tests::Scratch;
use std::time::{Duration, Instant};

const EDITS: u64 = 40;
const BUDGET_MS: f64 = 100.0;

fn data(edit: u64) -> String {
    format!("[enemy.probe]\nhealth = 10\n\n[enemy.probe.tuning]\nedit = {edit}\n")
}

/// It logs the sum of its own edit and the data's, once.
fn script(edit: u64) -> String {
    format!(
        "enemy probe {{\n  tuning edit\n  state told = -1\n  on think {{\n    let now = edit + {edit}\n    \
         if now != told {{ told = now; log(now) }}\n  }}\n}}\n"
    )
}

pub fn run(report: &Report) -> Result<()> {
    let scratch = Scratch::default();
    let script_file = scratch.write("probe/scripts/probe.ember", script(0));
    let options = Options {
        mods: vec![scratch.data_mod("probe", &data(0))],
        watch: true,
        ..Options::default()
    };
    let (session, events) = arena(&scratch, options, "probe", 1)?;
    let live = Live::start(session, || {});
    let logged = |sum: u64| {
        events.wait(|it| {
            matches!(it, Event::Log { message, .. } if *message == sum.to_string()).then_some(())
        })
    };
    logged(0)?;
    let files = [
        ("data", scratch.path("probe/data/probe.toml"), data as fn(u64) -> String, 0),
        ("script", script_file, script, EDITS),
    ];
    for (name, file, text, earlier) in files {
        let mut times = Vec::new();
        for edit in 1..=EDITS {
            // So that saves fall at all times within a tick.
            std::thread::sleep(Duration::from_millis(100 + edit));
            live.updates().for_each(drop);
            let saved = Instant::now();
            std::fs::write(&file, text(edit))?;
            times.push(millis(saved, logged(earlier + edit)?.1));
        }
        report.print(&Measurement {
            name: format!("apply/{name}"),
            ours_ms: percentile(&times, 0.5),
            peers_ms: vec![("the budget", BUDGET_MS)],
            details: vec![("slowest_ms", percentile(&times, 1.0))],
        });
    }
    live.finish();
    Ok(())
}

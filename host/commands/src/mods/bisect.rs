//! `emberkeep mods bisect`.

use crate::flags::Mods;
use crate::output::{Exit, Output, keep_all_but_builds};
use emberkeep_files::Problem;
use emberkeep_mods::{Library, Selection, smallest_failing};
use emberkeep_session::{Event, FaultKind, Options, Recording, RunRequest, Session};
use emberkeep_sim::History;
use serde_json::json;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Bisect {
    /// A replay that faults, such as the one in a fault's report
    replay: PathBuf,
    #[command(flatten)]
    mods: Mods,
}

/// Who failed, and how. The message may hold numbers that vary with the other mods.
type Fault = (String, FaultKind);

/// One playing of the replay.
struct Trial {
    /// The mods that were asked for and loaded, or that faulted as they did.
    mods: Vec<String>,
    faults: Vec<(Fault, String)>,
    problems: Vec<Problem>,
}

pub fn bisect(
    arguments: &Bisect,
    library: &Library,
    output: &Arc<Output>,
) -> Result<Exit, Problem> {
    let recording = Recording::read(&arguments.replay)?.with_failed_ticks();
    let mut options = arguments.mods.options();
    options.inherit_from_replay(&recording);
    if options.selection == Selection::Profile {
        options.selection = Selection::Recorded(recording.made_with());
    }
    let whole = play(&recording, options.clone(), None, output)?;
    let Some((fault, message)) = whole.faults.first().cloned() else {
        output.report(whole.problems);
        let absent = recording.made_with().into_iter().filter(|it| !whole.mods.contains(&it.id));
        let absent: Vec<_> = absent.map(|it| format!("{} {}", it.id, it.version)).collect();
        let help = (!absent.is_empty())
            .then(|| format!("install, or give with --mod: {}", absent.join(", ")));
        return Err(Problem::new("no mod faults in this replay")
            .in_file(&arguments.replay)
            .help(help));
    };

    // One with a base mod's id may be standing in for it, so only the others are surely the game's.
    let given: BTreeSet<_> = crate::given::given_manifests(&options).map(|it| it.id).collect();
    let is_base = |id: &String| {
        library.roster().get(id).is_some_and(|it| it.is_base()) && !given.contains(id)
    };
    let suspects: Vec<_> = whole.mods.into_iter().filter(|id| !is_base(id)).collect();
    let mut trials = 1;
    let smallest = smallest_failing(&suspects, |kept| {
        let without = suspects.iter().filter(|id| !kept.contains(id)).cloned().collect();
        let trial = play(&recording, Options { without, ..options.clone() }, Some(&fault), output)?;
        let faults = trial.faults.iter().any(|(it, _)| *it == fault);
        let verdict = if faults { "it faults" } else { "no fault" };
        output.note(format!("with {} of {} mods: {verdict}", kept.len(), suspects.len()));
        trials += 1;
        Ok::<_, Problem>(faults)
    })?;

    let (mod_id, kind) = fault;
    if output.json {
        output.json_line(&json!({
            "event": "bisected", "mods": smallest, "mod": mod_id, "kind": kind,
            "message": message, "trials": trials,
        }));
    } else {
        output.note(format!("the fault is in {mod_id}: {message}"));
        output.note(match &smallest[..] {
            [] => "it happens with the base game alone".into(),
            mods => format!("the smallest set of mods that still faults: {}", mods.join(", ")),
        });
    }
    Ok(Exit::Fine)
}

/// Plays until the `awaited` fault, or without one until any.
fn play(
    recording: &Recording,
    options: Options,
    awaited: Option<&Fault>,
    output: &Arc<Output>,
) -> Result<Trial, Problem> {
    let (listen, events) = keep_all_but_builds(output.reporter());
    let mut session = Session::open(options, listen)?;
    let mods = session.mods().into_iter().map(|it| it.id).collect();
    let mut trial = Trial { mods, faults: Vec::new(), problems: Vec::new() };
    session.play_back(recording.clone());
    trial.problems.extend(session.begin(&RunRequest::default()).err());
    loop {
        for event in events.try_iter() {
            match event {
                Event::Fault { mod_id, failed_in, kind, message, .. } => {
                    let mod_id = failed_in.unwrap_or(mod_id);
                    trial.mods.extend(Some(mod_id.clone()).filter(|it| !trial.mods.contains(it)));
                    trial.faults.push(((mod_id, kind), message));
                }
                Event::Problem(problem) => trial.problems.push(problem),
                _ => {}
            }
        }
        let has_faulted =
            trial.faults.iter().any(|(it, _)| awaited.is_none_or(|wanted| wanted == it));
        if has_faulted || !session.is_running() {
            return Ok(trial);
        }
        session.advance(History::INTERVAL);
    }
}

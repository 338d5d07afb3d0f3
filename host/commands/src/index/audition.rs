//! Trying a mod as a new player would get it: alone with what it needs, and with no consent.

use crate::archive::file_problems;
use crate::given::open_library;
use crate::output::Output;
use emberkeep_api::{Kind, Name, Player};
use emberkeep_content::{Content, Sheet};
use emberkeep_draw::Image;
use emberkeep_files::Problem;
use emberkeep_index::{About, Indexes, Order, Plan, Progress, Trial};
use emberkeep_mods::{Delivery, Library, ModFolder, Package};
use emberkeep_session::{Event, Frame, Options, RunRequest, Session};
use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

/// How long the mod is shown off.
const SHOW_TICKS: u32 = 1800;
/// How often a picture is tried for.
const PICTURE_TICKS: u32 = 100;
/// How long a run of the usual game goes on.
const RUN_TICKS: u32 = 72_000;
/// How long either may take on the clock.
const PATIENCE: Duration = Duration::from_secs(60);
/// Of the things that it defines, and of those that it overrides.
const MOST_NAMED: usize = 200;

#[derive(Default)]
pub struct Findings {
    pub about: About,
    pub icon: Option<Image>,
    pub picture: Option<Image>,
}

pub fn hold(
    package: &Package,
    indexes: &Indexes,
    output: &Output,
) -> Result<Findings, Vec<Problem>> {
    let home = tempfile::tempdir()
        .map_err(|error| Problem::new(format!("cannot make a folder: {error}")))?;
    let id = &package.manifest.id;
    let options = Options {
        home: home.path().into(),
        showcase: Some(id.clone()),
        dev: true,
        ..Options::default()
    };
    let mut library = open_library(&options)?;
    install(package, &mut library, indexes)?;
    let own = library.roster().find(id)?.clone();
    let mut findings = Findings { icon: own.folder.read_icon(), ..Findings::default() };
    if library.roster().enabled().any(|it| !it.trusted) {
        return Ok(findings);
    }

    let (keep, heard) = channel();
    let mut session =
        Session::open(options, Arc::new(move |event: &Event| drop(keep.send(problem_of(event)))))?;
    let content = session.content();
    let mut problems = Vec::from_iter(
        heard.try_iter().flatten().chain(crate::check::mod_problems(&own.folder, &content)),
    );
    let played =
        problems.iter().all(Problem::is_warning).then(|| play(&mut session, id)).transpose()?;
    problems.extend(heard.try_iter().flatten());
    problems.dedup();
    let moved = problems.into_iter().map(|it| it.moved(&own.folder.path, &package.manifest.path));
    let (warnings, errors): (Vec<_>, Vec<_>) = moved.partition(Problem::is_warning);
    output.report(warnings);
    let Some((trial, frame)) = played.filter(|_| errors.is_empty()) else { return Err(errors) };

    let picture = frame.map(|it| {
        emberkeep_window::screenshot(&content, &it, home.path(), Some(Default::default()))
    });
    findings.picture = picture.and_then(|it| {
        it.map_err(|it| output.report([it.about("there is no picture").into_warning()])).ok()
    });
    findings.icon = findings.icon.or_else(|| content.emblem(id).map(|it| resting_frame(it)));
    findings.about = About { played: Some(trial), ..describe(id, &content) };
    Ok(findings)
}

fn install(
    package: &Package,
    library: &mut Library,
    indexes: &Indexes,
) -> Result<(), Vec<Problem>> {
    let ModFolder { id, version, path, .. } = &package.manifest;
    let vet = |folder: &ModFolder| {
        file_problems(folder).into_iter().map(|it| it.moved(&folder.path, path)).collect()
    };
    let delivery =
        Delivery { pins: vec![(id.clone(), Some(package.hash()))], ..Delivery::default() };
    library.deliver([Ok((package.clone(), String::new()))].into_iter(), delivery, &vet)?;
    let order =
        Order::Install(vec![(id.clone(), format!("={version}").parse().unwrap_or_default())]);
    Plan::new(&order, library, indexes)?
        .fetch(indexes, &Progress::default())?
        .install(library, &file_problems)
        .map(drop)
}

fn problem_of(event: &Event) -> Option<Problem> {
    match event {
        Event::Problem(problem) => Some(problem.clone()),
        Event::Fault { mod_id, message, tick, .. } => Some(
            Problem::new(format!("it failed at tick {tick} of the bot's play: {message}"))
                .of_mod(mod_id),
        ),
        _ => None,
    }
}

/// Shows the mod off as `dev` does, and then plays the usual game with it.
fn play(session: &mut Session, id: &str) -> Result<(Trial, Option<Frame>), Problem> {
    let content = session.content();
    let usual = content.of_kind(Kind::Rules).find(|it| it.tags.contains(&Name::new("default")));
    let (mut ticks, mut nanos, mut frames) = (0, 0, Vec::new());
    session.inspector().keep_timings(true);
    for (rules, length) in [(None, SHOW_TICKS), (usual.map(|it| it.name.clone()), RUN_TICKS)] {
        session.begin(&RunRequest {
            seed: Some(1),
            player: Player::Bot,
            rules,
            ..RunRequest::default()
        })?;
        session.advance_watched(PICTURE_TICKS - 1, false);
        let mut frame = session.advance_watched(1, false);
        let deadline = Instant::now() + PATIENCE;
        while session.is_running()
            && session.tick() < length
            && Instant::now() < deadline
            && !session.has_faulted()
        {
            session.advance(PICTURE_TICKS);
            // An empty room shows nothing of a mod.
            frame = frame
                .filter(|it| it.sprites.len() > 1)
                .or_else(|| session.advance_watched(1, false));
        }
        let timings = session.inspector().take_timings();
        ticks += timings.ticks;
        let own = timings.parts.iter().filter(|it| it.mod_id.as_deref() == Some(id));
        nanos += own.map(|it| it.nanos).sum::<u64>();
        frames.extend(frame);
    }
    let tick_ms = (nanos / u64::from(ticks.max(1))) as f64 / 1e6;
    let best = frames.into_iter().min_by_key(|it| it.sprites.len() <= 1);
    Ok((Trial { game: env!("CARGO_PKG_VERSION").into(), ticks, tick_ms }, best))
}

fn describe(id: &str, content: &Content) -> About {
    let own = content.catalog.definitions.iter().filter(|def| def.mod_id() == id);
    let defines = own.map(|def| format!("{}.{}", def.kind.table(), def.name));
    let patched = content.patched().into_iter();
    let changed = patched.filter(|it| it.owner != id && it.by.iter().any(|by| by == id));
    About {
        defines: defines.take(MOST_NAMED).collect(),
        overrides: changed.map(|it| it.key).take(MOST_NAMED).collect(),
        ..About::default()
    }
}

fn resting_frame(sheet: &Sheet) -> Image {
    let ([left, top, width, height], image) =
        (sheet.resting().source.map(usize::from), &sheet.image);
    let rows = image.rgba.chunks(image.width as usize * 4).skip(top).take(height);
    let rgba = rows.flat_map(|row| &row[left * 4..][..width * 4]).copied().collect();
    Image { width: width as u32, height: height as u32, rgba }
}

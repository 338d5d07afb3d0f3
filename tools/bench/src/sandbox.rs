//! Sandboxed mods, beside the native builds of the same source. The two are timed by turns.

use crate::report::{Measurement, Report, percentile, timed};
use crate::{startup, tick};
use anyhow::{Result, anyhow, ensure};
use emberkeep_api::Player;
use emberkeep_mods::{Library, Platform};
use emberkeep_tests::{Plan, Scratch, library_of, module_of};
use emberkeep_workshop::Sdk;
use std::fs;

const NATIVE: &str = "the native build";
const TICKS: usize = 600;
const SEEDS: [u64; 3] = [1, 2, 3];
const MODS: usize = 50;
const STARTS: usize = 15;

pub fn run(report: &Report) -> Result<()> {
    report.print(&rayon::ThreadPoolBuilder::new().build()?.install(horde)?);
    report.print(&dungeon()?);
    report.print(&start_up()?);
    Ok(())
}

fn compared(
    name: &str,
    [native_ms, ours_ms]: [f64; 2],
    details: Vec<(&'static str, f64)>,
) -> Measurement {
    Measurement {
        name: format!("sandbox/{name}"),
        ours_ms,
        peers_ms: vec![(NATIVE, native_ms)],
        details,
    }
}

/// The whole tick of `tick`, with the skeleton sandboxed.
fn horde() -> Result<Measurement> {
    let plan = tick::plan(tick::ENEMIES, 2 * tick::ENEMIES);
    let mut games =
        [plan.clone(), plan.sandboxed(|it| it.ends_with("skeleton"))].map(|it| tick::settled(&it));
    let (mut times, mut sprites) = ([Vec::new(), Vec::new()], Vec::new());
    // In stretches, so that neither always finds the caches full of the other's world.
    for _ in 0..TICKS / 50 {
        for (game, times) in games.iter_mut().zip(&mut times) {
            times.extend((0..50).map(|_| tick::time_tick(game, &mut sprites)));
        }
    }
    ensure!(games[0].sim.hash() == games[1].sim.hash(), "the two builds played otherwise");
    let details = vec![("p99_ms", percentile(&times[1], 0.99))];
    Ok(compared("tick", times.map(|it| percentile(&it, 0.5)), details))
}

/// Whole runs by the bot, with every base mod sandboxed.
fn dungeon() -> Result<Measurement> {
    let (mut times, mut ticks) = ([0.0; 2], 0);
    for seed in SEEDS {
        let plan = Plan::new("dungeon").player(Player::Bot).seed(seed);
        let mut games = [plan.start(), plan.sandboxed(|_| true).start()];
        for (game, time) in games.iter_mut().zip(&mut times) {
            *time +=
                timed(|| game.run_until(u32::MAX, |it| it.sim.is_over())).1 / SEEDS.len() as f64;
        }
        ensure!(games[0].sim.hash() == games[1].sim.hash(), "the two builds played otherwise");
        ticks += games[0].sim.ticks() as usize / SEEDS.len();
    }
    Ok(compared("dungeon", times, vec![("ticks", ticks as f64)]))
}

/// What fifty installed copies of the ogre add to start-up.
fn start_up() -> Result<Measurement> {
    let (bare, ogre) = (Scratch::default(), Sdk::locate()?.base_mods().join("ogre"));
    let builds = [(Platform::here(), library_of(&ogre)), (Platform::wasm(), module_of(&ogre))];
    let homes = [Scratch::default(), Scratch::default()];
    for (home, (platform, binary)) in homes.iter().zip(&builds) {
        let mut folders = Vec::new();
        for id in (0..MODS).map(|it| format!("ogre{it}")) {
            let copied =
                [("data", "toml"), ("sprites", "png"), ("sprites", "toml"), ("sounds", "wav")];
            for path in copied
                .into_iter()
                .flat_map(|(it, kind)| emberkeep_files::list(&ogre, it, &[kind]))
                .flatten()
            {
                home.write(
                    &format!("{id}/{}", path.strip_prefix(&ogre)?.display()),
                    fs::read(&path)?,
                );
            }
            let manifest = fs::read_to_string(ogre.join("mod.toml"))?;
            home.write(
                &format!("{id}/mod.toml"),
                manifest.replacen("\"ogre\"", &format!("\"{id}\""), 1),
            );
            home.write(
                &format!("{id}/lib/{platform}/{id}.{}", platform.extension()),
                &binary.bytes,
            );
            folders.push(home.path(&id));
        }
        let mut library = Library::open(&home.path("home"), &Sdk::locate()?.base_mods());
        for installed in library.install_each(&folders, true, &|_| Vec::new())? {
            installed.map_err(|all| anyhow!("{all:?}"))?;
        }
    }
    let first_ms = startup::start(&homes[1], MODS)? - startup::start(&bare, 0)?;
    let mut added = [Vec::new(), Vec::new()];
    for _ in 0..STARTS {
        let bare_ms = startup::start(&bare, 0)?;
        for (home, added) in homes.iter().zip(&mut added) {
            added.push(startup::start(home, MODS)? - bare_ms);
        }
    }
    let details = vec![
        ("first_start_added_ms", first_ms),
        ("module_kb", builds[1].1.bytes.len() as f64 / 1e3),
    ];
    Ok(compared("startup", added.map(|it| percentile(&it, 0.5)), details))
}

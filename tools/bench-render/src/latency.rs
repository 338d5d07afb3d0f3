//! From a key going down to the hero moving on the screen.
//!
//! Xvfb shows a frame at once, so the game runs under Weston, which paces it as a display does.

use crate::windowed::{Process, xvfb};
use anyhow::{Context, Result, ensure};
use emberkeep_report::{Measurement, Report, percentile, timed};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat, KEY_PRESS_EVENT, KEY_RELEASE_EVENT};
use x11rb::protocol::xtest::ConnectionExt as _;

const SCREEN: [u16; 2] = [720, 440];
/// Blue first.
const ROBE: [u8; 3] = [220, 128, 70];
/// The codes of D and A.
const KEYS: [u8; 2] = [40, 38];
const BUDGET_MS: f64 = 4000.0 / 60.0;

pub fn run(game: &Path, against: Option<&Path>, report: &Report) -> Result<()> {
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..3 {
        ours.extend(presses(game)?);
        theirs.extend(against.map(presses).transpose()?.into_iter().flatten());
    }
    let peer =
        against.map_or(("four frames", BUDGET_MS), |_| ("the other", percentile(&theirs, 0.5)));
    let (name, ours_ms) = ("render/latency".into(), percentile(&ours, 0.5));
    let details = vec![("p90_ms", percentile(&ours, 0.9))];
    report.print(&Measurement { name, ours_ms, peers_ms: vec![peer], details });
    Ok(())
}

fn presses(game: &Path) -> Result<Vec<f64>> {
    let ((_server, display), folder) = (xvfb()?, tempfile::tempdir()?);
    let mut weston = Command::new("weston");
    weston.args(["--backend=x11-backend.so", "--use-pixman", "--no-config", "--socket=wayland"]);
    weston.args([format!("--width={}", SCREEN[0]), format!("--height={}", SCREEN[1])]);
    weston.env("DISPLAY", &display).env("XDG_RUNTIME_DIR", folder.path());
    let _weston = Process::start(weston.stderr(Stdio::null()))?;
    sleep(Duration::from_secs(2));
    let mut game = Command::new(game);
    game.args(["play", "--rules", "arena"])
        .env("EMBERKEEP_HOME", folder.path())
        .env_remove("DISPLAY");
    let mut game = Process::start(
        game.env("XDG_RUNTIME_DIR", folder.path()).env("WAYLAND_DISPLAY", "wayland"),
    )?;
    game.read_line()?;
    sleep(Duration::from_secs(3));

    let server = x11rb::connect(Some(&display))?.0;
    let root = server.setup().roots[0].root;
    server.warp_pointer(0_u32, root, 0, 0, 0, 0, 5, SCREEN[1] as i16 - 5)?.check()?;
    let robe = |top: i16, rows: u16| -> Result<Vec<usize>> {
        let pixels = server
            .get_image(ImageFormat::Z_PIXMAP, root, 0, top, SCREEN[0], rows, !0)?
            .reply()?
            .data;
        let pixels = pixels.as_chunks::<4>().0.iter().enumerate();
        Ok(pixels.filter(|it| it.1[..3] == ROBE).map(|it| it.0).collect())
    };
    let width = usize::from(SCREEN[0]);
    let top = (robe(0, SCREEN[1])?.first().context("the hero is not in sight")? / width) as i16 - 2;
    let place = || {
        robe(top, 16).map(|all| all.iter().map(|it| it % width).sum::<usize>() / all.len().max(1))
    };
    let press = |index: usize| {
        sleep(Duration::from_millis(300 + fastrand::Rng::with_seed(index as u64).u64(..17)));
        let (key, before) = (KEYS[index % 2], place()?);
        server.xtest_fake_input(KEY_PRESS_EVENT, key, 0, root, 0, 0, 0)?.check()?;
        let moves = |_| {
            sleep(Duration::from_millis(1));
            place().is_ok_and(|it| it.abs_diff(before) >= 2)
        };
        let (has_moved, ms) = timed(|| (0..1000).any(moves));
        server.xtest_fake_input(KEY_RELEASE_EVENT, key, 0, root, 0, 0, 0)?.check()?;
        ensure!(has_moved, "the hero did not move");
        Ok(ms)
    };
    (0..30).map(press).collect()
}

//! From starting the game to its title on the screen.

use crate::windowed::{Process, xvfb};
use anyhow::{Result, ensure};
use emberkeep_report::{Measurement, Report, percentile};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

const STARTS: usize = 15;
const BUDGET_MS: f64 = 300.0;
/// The first start builds the base mods.
const PATIENCE: Duration = Duration::from_secs(600);

pub fn run(game: &Path, against: Option<&Path>, report: &Report) -> Result<()> {
    let ((_server, display), home) = (xvfb()?, tempfile::tempdir()?);
    let server = x11rb::connect(Some(&display))?.0;
    let root = server.setup().roots[0].root;
    let is_blank = || -> Result<bool> {
        let column =
            server.get_image(ImageFormat::Z_PIXMAP, root, 400, 0, 1, 720, 0xff_ffff)?.reply()?;
        Ok(column.data.iter().all(|&it| it == 0))
    };
    let start = |game: &Path| -> Result<f64> {
        while !is_blank()? {}
        let (started, mut command) = (Instant::now(), Command::new(game));
        command.env("DISPLAY", &display).env("EMBERKEEP_HOME", home.path()).stderr(Stdio::null());
        let _game = Process::start(command.env_remove("WAYLAND_DISPLAY"))?;
        while is_blank()? {
            ensure!(started.elapsed() < PATIENCE, "the title did not come");
            std::thread::sleep(Duration::from_millis(3));
        }
        Ok(started.elapsed().as_secs_f64() * 1e3)
    };
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..STARTS {
        ours.push(start(game)?);
        theirs.extend(against.map(start).transpose()?);
    }
    let peer =
        against.map_or(("the budget", BUDGET_MS), |_| ("the other", percentile(&theirs, 0.5)));
    let (name, ours_ms) = ("render/title".into(), percentile(&ours, 0.5));
    report.print(&Measurement { name, ours_ms, peers_ms: vec![peer], details: Vec::new() });
    Ok(())
}

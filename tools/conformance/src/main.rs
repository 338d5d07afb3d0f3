//! Checks the host against outside test data: `cargo xtask conformance DIR`.

mod orca;
mod paths;
mod tiled;

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};

/// What one suite found.
#[derive(Default)]
struct Tally {
    passed: usize,
    /// One line for each wrong answer.
    failures: Vec<String>,
}

type Suite = fn(&Path) -> Result<Tally>;

/// Each suite runs if the folder of its name is there.
const SUITES: &[(&str, Suite)] =
    &[("paths", paths::run), ("orca", orca::run), ("tiled", tiled::run)];

fn main() -> Result<()> {
    let dir: PathBuf = std::env::args_os().nth(1).context("name the folder of test data")?.into();
    let (mut passed, mut failed) = (0, 0);
    for (name, suite) in SUITES.iter().filter(|(name, _)| dir.join(name).is_dir()) {
        let tally = suite(&dir.join(name))?;
        for failure in tally.failures.iter().take(20) {
            println!("{name}: {failure}");
        }
        println!("{name}: {} passed, {} failed", tally.passed, tally.failures.len());
        ensure!(tally.passed + tally.failures.len() > 0, "{name}/ holds no case");
        passed += tally.passed;
        failed += tally.failures.len();
    }
    ensure!(passed + failed > 0, "{} holds none of paths/, orca/ and tiled/", dir.display());
    ensure!(failed == 0, "{failed} wrong answers");
    Ok(())
}

//! The project's own chores: `cargo xtask test`, `bench`, `dist`, `wine` and `conformance`.

mod cross;
mod dist;
mod system;
mod toolchain;
mod windows;
mod wine;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The moment that the README shows.
const PICTURE: &str = "--seed 1 --depth 3 --room forge-boss --spawn cinder-wyrm --ticks 490 \
    --give shot_count --give shot_count --give homing --give burn --give orbit --give fire_rate";

/// The tests that take under a minute together.
const QUICK: &str = "--test language --test maps --test packs --test screen --test collision";

/// The project's own, and the templates for a mod and for an index.
const WORKFLOWS: [&str; 4] = [
    ".github/workflows/test.yml",
    ".github/workflows/release.yml",
    "host/commands/templates/workflow.yml",
    "host/index/src/publish.yml",
];

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run every test, first installing a display, Wine and a second Rust if they are missing
    Test {
        /// Passed on to `cargo test`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Run the tests that need no window, no compiler and no whole run
    Quick,
    /// Look for dependencies that nothing uses
    Unused,
    /// Run a benchmark beside its peers: broad-phase, paths, crowd, tick, swarm, reload, recovery,
    /// balance, startup, script, apply, sandbox, index or render
    Bench {
        name: String,
        /// Such as --json
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Make the archive that players unpack
    Dist(dist::Dist),
    /// Build the game for Windows, and run it under Wine
    #[command(disable_help_flag = true)]
    Wine {
        /// The game's arguments. Paths are this machine's
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Type-check the game for macOS, and check GitHub's workflows
    Elsewhere,
    /// Draw the README's picture afresh
    Picture,
    /// Check the host against the outside test data in a folder
    Conformance { folder: PathBuf },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Test { arguments } => {
            let mut tests = tests();
            if cfg!(target_os = "linux") {
                tests.env("EMBERKEEP_WINEPATH", wine::provide()?);
                tests.env("EMBERKEEP_WINDOWS_RUSTC", cross::compiler(cross::WINDOWS)?);
            }
            run(tests.env("EMBERKEEP_OTHER_RUST", toolchain::other_rust()?).args(arguments))
        }
        Task::Quick => run(tests().args(QUICK.split(' '))),
        Task::Unused => run(Command::new(toolchain::machete()?).arg(root())),
        Task::Bench { name, arguments } if name == "render" => {
            system::provide(system::GRAPHICS)?;
            system::provide(system::OPENGL)?;
            run(cargo("run")
                .args(["--release", "-p", "emberkeep-bench-render", "--"])
                .args(arguments))
        }
        Task::Bench { name, arguments } => {
            let mut bench = cargo("run");
            if name == "sandbox" {
                bench.env("EMBERKEEP_OTHER_RUST", toolchain::other_rust()?);
            }
            run(bench.args(["--release", "-p", "emberkeep-bench", "--", &name]).args(arguments))
        }
        Task::Dist(dist) => dist::dist(dist),
        Task::Wine { arguments } => wine::wine(arguments),
        Task::Elsewhere => {
            run(Command::new(toolchain::actionlint()?).current_dir(root()).args(WORKFLOWS))?;
            run(cross::aim(cargo("check").args(["--package", "emberkeep"]), cross::MACOS)?)
        }
        Task::Picture => {
            system::provide(system::GRAPHICS)?;
            let (mut game, picture) = (cargo("run"), root().join("docs/screenshot.png"));
            // The game replaces only a picture that it can tell for its own.
            let _ = std::fs::remove_file(&picture);
            game.args(["--release", "-p", "emberkeep", "--", "sim"]).args(PICTURE.split(' '));
            run(game.arg("--screenshot").arg(picture))
        }
        Task::Conformance { folder } => {
            if folder.join("tiled").is_dir() {
                system::provide(system::TILED)?;
            }
            run(cargo("run").args(["-p", "emberkeep-conformance", "--"]).arg(folder))
        }
    }
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("it is in a workspace").into()
}

fn target() -> PathBuf {
    std::env::var_os("CARGO_TARGET_DIR").map_or(root().join("target"), PathBuf::from)
}

/// All tests are built alike, so that choosing some builds nothing again.
fn tests() -> Command {
    let mut command = cargo("test");
    command.args(["--workspace", "--features", "graphics-tests,install-tests,other-rustc"]);
    // The benchmarks' peers would turn on features that the game's own libraries lack.
    command.args(["--exclude", "emberkeep-bench", "--exclude", "emberkeep-bench-render"]);
    command.arg("--no-fail-fast");
    command
}

fn cargo(verb: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.arg(verb).arg("--manifest-path").arg(root().join("Cargo.toml"));
    command
}

fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}

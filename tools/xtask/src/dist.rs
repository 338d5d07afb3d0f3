//! The archive that players unpack.

use crate::{cargo, cross, root, run, target, toolchain, windows};
use anyhow::{Context, Result, bail};
use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const WINDOWS: &str = "windows-x86_64";

/// What goes in as it stands in the checkout.
const COPIED: [&str; 7] = [
    "assets",
    "docs",
    "README.md",
    "CHANGELOG.md",
    "CONTRIBUTING.md",
    "LICENSE-APACHE",
    "LICENSE-MIT",
];

#[derive(clap::Args)]
pub struct Dist {
    #[command(flatten)]
    build: Build,
    /// Where the archive goes [default: target/dist]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Build {
    /// This machine's platform, or windows-x86_64
    #[arg(long = "target", value_name = "PLATFORM", default_value_t = here())]
    platform: String,
    /// The cargo profile of the program. Mods are always optimised
    #[arg(long, default_value = "release")]
    profile: String,
    /// Passed on to `cargo build`
    #[arg(last = true)]
    arguments: Vec<OsString>,
}

fn here() -> String {
    format!("{OS}-{ARCH}")
}

impl Build {
    /// The quickest to make.
    pub fn for_windows() -> Self {
        Self { platform: WINDOWS.into(), profile: "dev".into(), arguments: Vec::new() }
    }

    fn is_for_windows(&self) -> bool {
        self.platform.starts_with("windows")
    }

    /// Rust's name for the platform, unless it is this machine's.
    fn triple(&self) -> Result<Option<&'static str>> {
        match &*self.platform {
            own if own == here() => Ok(None),
            WINDOWS => Ok(Some(cross::WINDOWS)),
            other => bail!("only {} and {WINDOWS} can be built here, not {other}", here()),
        }
    }

    /// Builds the game for this machine or for `triple`, and returns its file.
    fn program(&self, profile: &str, triple: Option<&str>) -> Result<PathBuf> {
        let (mut build, mut folder) = (cargo("build"), target());
        build.args(["--locked", "--package", "emberkeep", "--profile", profile]);
        build.arg("--target-dir").arg(&folder).args(&self.arguments);
        if let Some(triple) = triple {
            cross::aim(&mut build, triple)?;
            folder.push(triple);
        }
        if cfg!(target_env = "msvc") {
            // Players need not have the Visual C++ runtime.
            build.env("RUSTFLAGS", "-Ctarget-feature=+crt-static");
        }
        run(&mut build)?;
        folder.push(if profile == "dev" { "debug" } else { profile });
        Ok(folder.join(format!("emberkeep{}", triple.map_or(EXE_SUFFIX, |_| ".exe"))))
    }
}

pub fn dist(Dist { build, out }: Dist) -> Result<()> {
    let out = out.unwrap_or_else(|| target().join("dist"));
    let name = format!("emberkeep-{}-{}", env!("CARGO_PKG_VERSION"), build.platform);
    let work = target().join("dist-work").join(&build.platform);
    lay_out(&build, &work.join(&name))?;
    let archive = format!("{name}.{}", if build.is_for_windows() { "zip" } else { "tar.gz" });
    if build.is_for_windows() {
        windows::zip(&work.join(&name), &work.join(&archive))?;
    } else {
        run(Command::new("tar").current_dir(&work).args(["-czf", &archive, &name]))?;
    }
    let draft = out.join(format!(".{archive}"));
    copy(&work.join(&archive), &draft)?;
    fs::rename(draft, out.join(&archive))?;
    fs::remove_dir_all(work)?;
    println!("{}", out.join(archive).canonicalize()?.display());
    Ok(())
}

/// Makes `folder` afresh, with all that the archive holds.
pub fn lay_out(build: &Build, folder: &Path) -> Result<()> {
    let triple = build.triple()?;
    let program = build.program(&build.profile, triple)?;
    // The game builds its own mods.
    let native = if triple.is_some() { build.program("dev", None)? } else { program.clone() };
    if folder.exists() {
        fs::remove_dir_all(folder).context("cannot clear away the last attempt")?;
    }
    COPIED.iter().try_for_each(|part| copy(&root().join(part), &folder.join(part)))?;
    let shipped = folder.join(program.file_name().unwrap_or_default());
    copy(&program, &shipped)?;
    if cfg!(target_os = "linux") {
        let [strip, what] = triple
            .map_or(["strip", "--strip-debug"], |_| ["x86_64-w64-mingw32-strip", "--strip-all"]);
        run(Command::new(strip).arg(what).arg(&shipped))?;
    }
    if build.is_for_windows() {
        windows::dress(&shipped, triple)?;
    }
    let mut mods = game(&native, "lay-out");
    if let Some(triple) = triple {
        cross::aim(&mut mods, triple)?;
    }
    run(mods.arg(folder))?;
    // In the archive, the mods' sources are under `sdk`.
    relink(&folder.join("README.md"), "](mods/", "](sdk/mods/")?;
    relink(&folder.join("docs"), "](../mods/", "](../sdk/mods/")?;
    relink(&folder.join("sdk/mods"), "../../docs/", "../../../docs/")?;
    add_examples(&native, folder)
}

/// A command of a game that runs on this machine.
fn game(program: &Path, verb: &str) -> Command {
    let mut game = Command::new(program);
    game.env("EMBERKEEP_SDK", root()).env("EMBERKEEP_HOME", target().join("dist-work/home"));
    // Standard output is for results.
    game.arg(verb).stdout(std::io::stderr());
    game
}

/// Puts the example mods in `folder`, as one zip and as an index.
fn add_examples(program: &Path, folder: &Path) -> Result<()> {
    let (examples, zip) = (root().join("mods").join("examples"), folder.join("examples.zip"));
    let mut pack = game(program, "pack");
    pack.arg(examples).args(["--target", "wasm32", "--out"]).arg(&zip);
    run(toolchain::with_wasm(&mut pack)?)?;
    // Playing them all takes a while, so the last index is kept for as long as they are the same.
    let index = target().join("dist-work/index");
    let made_from = index.with_extension("zip");
    let lock = fs::File::create(index.with_extension("lock"))?;
    lock.lock()?;
    if fs::read(&made_from).ok() != Some(fs::read(&zip)?) {
        let _ = (fs::remove_file(&made_from), fs::remove_dir_all(&index));
        run(game(program, "index").arg("add").arg(&index).arg(&zip))?;
        copy(&zip, &made_from)?;
    }
    ["index.json", "index.html", "mods", "pictures"]
        .iter()
        .try_for_each(|it| copy(&index.join(it), &folder.join("index").join(it)))
}

/// Replaces part of the links in each page under `path`.
fn relink(path: &Path, old: &str, new: &str) -> Result<()> {
    if path.is_dir() {
        fs::read_dir(path)?.try_for_each(|entry| relink(&entry?.path(), old, new))?;
    } else if path.extension().is_some_and(|it| it == "md") {
        fs::write(path, fs::read_to_string(path)?.replace(old, new))?;
    }
    Ok(())
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_dir() {
        return fs::read_dir(from)?.try_for_each(|entry| {
            let name = entry?.file_name();
            copy(&from.join(&name), &to.join(name))
        });
    }
    let copied = to.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::copy(from, to));
    copied.map(drop).with_context(|| format!("cannot copy {}", from.display()))
}

//! Building for another platform.

use crate::toolchain::{cache, conda, has_micromamba, has_std, rustc};
use crate::{run, system};
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const WINDOWS: &str = "x86_64-pc-windows-gnu";
pub const MACOS: &str = "aarch64-apple-darwin";

/// Has a cargo, or a game that runs one, build for `triple`.
pub fn aim<'a>(command: &'a mut Command, triple: &str) -> Result<&'a mut Command> {
    Ok(command.env("RUSTC", compiler(triple)?).args(["--target", triple]))
}

/// A `rustc` that can build for `triple`.
pub fn compiler(triple: &str) -> Result<PathBuf> {
    if triple == WINDOWS {
        system::provide(system::MINGW)?;
    }
    if has_std(triple)? {
        return Ok("rustc".into());
    }
    if !has_micromamba() {
        run(Command::new("rustup").args(["target", "add", triple]))?;
        return Ok("rustc".into());
    }
    // conda-forge lacks these targets' standard libraries, but has their source.
    let version = rustc(&["--version"])?.split(' ').nth(1).context("no version")?.to_owned();
    let sysroot = cache()?.join(format!("{triple}-{version}"));
    let wrapper = sysroot.join("rustc");
    if !wrapper.exists() {
        let source = "lib/rustlib/src/rust/library";
        let bin = conda(&format!("rust-src-{version}"), &[format!("rust-src={version}")], source)?;
        build_std(&bin.with_file_name(source), triple, &sysroot)?;
        // In a wrapper, since what is built to ship takes no flags from outside.
        let (real, sysroot) = (rustc(&["--print", "sysroot"])?, sysroot.display());
        let script = format!(
            "#!/bin/sh\ncase \"$*\" in *'--target {triple}'*) set -- --sysroot '{sysroot}' \"$@\";; esac\n\
             exec '{real}/bin/rustc' \"$@\"\n"
        );
        fs::write(&wrapper, script)?;
        run(Command::new("chmod").arg("+x").arg(&wrapper))?;
    }
    Ok(wrapper)
}

fn build_std(source: &Path, triple: &str, sysroot: &Path) -> Result<()> {
    let (work, libraries) =
        (sysroot.join("work"), sysroot.join(format!("lib/rustlib/{triple}/lib")));
    [&work.join("src"), &libraries].into_iter().try_for_each(fs::create_dir_all)?;
    fs::write(work.join("Cargo.toml"), "[package]\nname = 'empty'\nedition = '2024'\n[workspace]")?;
    fs::write(work.join("src/lib.rs"), "")?;
    // Nothing is linked for macOS.
    let verb = if triple == WINDOWS { "build" } else { "check" };
    let mut cargo = Command::new("cargo");
    cargo.args([verb, "--quiet", "--release", "--target", triple, "--target-dir", "target"]);
    cargo.arg("-Zbuild-std=std,panic_unwind,panic_abort").current_dir(&work);
    cargo.env("RUSTC_BOOTSTRAP", "1").env("__CARGO_TESTS_ONLY_SRC_ROOT", source);
    run(cargo.env("RUSTFLAGS", "-Zforce-unstable-if-unmarked"))?;
    for entry in fs::read_dir(work.join(format!("target/{triple}/release/deps")))? {
        let entry = entry?;
        fs::rename(entry.path(), libraries.join(entry.file_name()))?;
    }
    for name in ["rsbegin", "rsend"].into_iter().filter(|_| triple == WINDOWS) {
        let mut rustc = Command::new("rustc");
        rustc
            .args(["--target", triple, "--emit=obj", "-o"])
            .arg(libraries.join(format!("{name}.o")));
        run(rustc.arg(source.join(format!("rtstartup/{name}.rs"))).env("RUSTC_BOOTSTRAP", "1"))?;
    }
    Ok(fs::remove_dir_all(work)?)
}

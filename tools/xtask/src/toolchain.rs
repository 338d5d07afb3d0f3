//! Programs that come from rustup and cargo, or where there is micromamba, from conda-forge.

use crate::run;
use anyhow::{Context, Result};
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Not the project's own compiler, to show that another's mods load.
const OTHER_VERSION: &str = "1.94.0";
const WASM: &str = "wasm32-unknown-unknown";

/// The `bin` folder of a second Rust, which can build for the sandbox.
pub fn other_rust() -> Result<PathBuf> {
    if has_micromamba() {
        let packages =
            [format!("rust={OTHER_VERSION}"), format!("rust-std-{WASM}={OTHER_VERSION}")];
        return conda(&format!("rust-{OTHER_VERSION}"), &packages, format!("lib/rustlib/{WASM}"));
    }
    let mut install = Command::new("rustup");
    install.args(["toolchain", "install", OTHER_VERSION, "--profile", "minimal", "--target", WASM]);
    run(install.arg("--no-self-update").stdout(std::io::stderr()))?;
    let sysroot =
        answer(Command::new("rustup").args(["run", OTHER_VERSION, "rustc", "--print", "sysroot"]))?;
    Ok(Path::new(&sysroot).join("bin"))
}

/// Puts a Rust that can build for the sandbox on a command's path, unless the usual one can.
pub fn with_wasm(command: &mut Command) -> Result<&mut Command> {
    if has_std(WASM)? {
        return Ok(command);
    }
    let usual = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([other_rust()?].into_iter().chain(env::split_paths(&usual)))?;
    Ok(command.env("PATH", path).env_remove("CARGO").env_remove("RUSTC"))
}

/// The program that finds unused dependencies.
pub fn machete() -> Result<PathBuf> {
    let bin = if has_micromamba() {
        conda("cargo-machete", &["cargo-machete=0.9".into()], "bin/cargo-machete")?
    } else {
        let root = cache()?.join("cargo-machete");
        let install = ["install", "--quiet", "--locked", "cargo-machete@^0.9", "--root"];
        run(Command::new("cargo").args(install).arg(&root))?;
        root.join("bin")
    };
    Ok(bin.join("cargo-machete"))
}

/// The program that checks GitHub's workflows.
pub fn actionlint() -> Result<PathBuf> {
    if !has_micromamba() {
        return Ok("actionlint".into());
    }
    Ok(conda("actionlint", &["actionlint".into()], "bin/actionlint")?.join("actionlint"))
}

/// Makes an environment unless it already has the file `sign`, and returns its `bin` folder.
pub fn conda(name: &str, packages: &[String], sign: impl AsRef<Path>) -> Result<PathBuf> {
    let prefix = cache()?.join(name);
    if !prefix.join(sign).exists() {
        let mut create = Command::new("micromamba");
        create.args(["create", "--quiet", "--yes", "--channel", "conda-forge", "--prefix"]);
        run(create.arg(&prefix).args(packages).stdout(std::io::stderr()))?;
    }
    Ok(prefix.join("bin"))
}

pub fn has_micromamba() -> bool {
    Command::new("micromamba").arg("--version").output().is_ok()
}

pub fn cache() -> Result<PathBuf> {
    let usual = || Some(env::home_dir()?.join(".cache"));
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(usual);
    Ok(cache.context("there is no home folder")?.join("emberkeep"))
}

/// Whether the usual Rust has the standard library for `triple`.
pub fn has_std(triple: &str) -> Result<bool> {
    Ok(Path::new(&rustc(&["--print", "target-libdir", "--target", triple])?).exists())
}

/// What the usual `rustc` prints.
pub fn rustc(arguments: &[&str]) -> Result<String> {
    answer(Command::new("rustc").args(arguments))
}

fn answer(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    Ok(String::from_utf8(output.stdout)?.trim_end().into())
}

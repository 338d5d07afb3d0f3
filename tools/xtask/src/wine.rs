//! The Windows game, under Wine.

use crate::dist::{self, Build};
use crate::{run, system, target, toolchain};
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Rust's standard library wants this function of Windows 10, which Wine 8 lacks.
const PROCESS_PRNG: &str = "char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *to, unsigned long length) { return SystemFunction036(to, length); }";

/// Runs the game, and exits as it does.
pub fn wine(arguments: Vec<OsString>) -> Result<()> {
    let folder = target().join("wine/game");
    dist::lay_out(&Build::for_windows(), &folder)?;
    let (mut wine, prefix) = (Command::new("wine"), target().join("wine/prefix"));
    wine.env("WINEPATH", windows_path(provide()?.into())).env("WINEPREFIX", prefix);
    wine.env("WINEDEBUG", std::env::var_os("WINEDEBUG").unwrap_or("-all".into()));
    // Without these, a new prefix offers to download them.
    wine.env("WINEDLLOVERRIDES", "mscoree,mshtml=").env("LC_ALL", "C.UTF-8");
    for name in ["EMBERKEEP_HOME", "EMBERKEEP_CACHE"] {
        wine.envs(std::env::var_os(name).map(|folder| (name, windows_path(folder))));
    }
    wine.arg(folder.join("emberkeep.exe")).args(arguments.into_iter().map(windows_path));
    let status = wine.env_remove("EMBERKEEP_SDK").status().context("cannot run wine")?;
    std::process::exit(status.code().unwrap_or(1))
}

/// Installs Wine, and returns a folder for its `WINEPATH`.
pub fn provide() -> Result<PathBuf> {
    system::provide(&[system::WINE, system::MINGW, system::GRAPHICS].concat())?;
    let folder = toolchain::cache()?.join("wine");
    let library = folder.join("bcryptprimitives.dll");
    if !library.exists() {
        fs::create_dir_all(&folder)?;
        fs::write(library.with_extension("c"), PROCESS_PRNG)?;
        let mut gcc = Command::new("x86_64-w64-mingw32-gcc");
        run(gcc
            .arg(library.with_extension("c"))
            .args(["-shared", "-ladvapi32", "-o"])
            .arg(library))?;
    }
    Ok(folder)
}

/// An argument, with any absolute path in it put on the drive that Wine has for this machine's root.
fn windows_path(argument: OsString) -> OsString {
    match argument.to_str() {
        Some(path) if Path::new(path).is_absolute() => format!("Z:{path}").into(),
        Some(flag) if flag.starts_with("--") => flag.replacen("=/", "=Z:/", 1).into(),
        _ => argument,
    }
}

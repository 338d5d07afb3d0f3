//! System packages, by their names on Debian and Ubuntu.

use anyhow::{Result, bail};
use std::process::{Command, Stdio};

/// Software Vulkan and OpenGL, two displays and keys to press on them, and ALSA's and udev's libraries.
pub const GRAPHICS: &[&str] = &[
    "libvulkan1",
    "mesa-vulkan-drivers",
    "xvfb",
    "xauth",
    "xdotool",
    "libxkbcommon-x11-0",
    "libxcursor1",
    "libxi6",
    "libx11-xcb1",
    "libasound2",
    "libudev1",
    "libegl1",
    "libgl1-mesa-dri",
    "weston",
    // A web server, and a certificate for it.
    "python3",
    "openssl",
    "xclip",
];
pub const MINGW: &[&str] = &["gcc-mingw-w64-x86-64-win32"];
pub const WINE: &[&str] = &["wine", "wine64", "unzip"];
/// For the renderer's peer.
pub const OPENGL: &[&str] = &["libgl1", "libgl1-mesa-dri", "libglx-mesa0"];
/// The oracle for maps.
pub const TILED: &[&str] = &["tiled"];

/// Installs those of `packages` that are missing, or where it may not, names them.
pub fn provide(packages: &[&str]) -> Result<()> {
    if !succeeds(Command::new("dpkg-query").arg("--version")) {
        eprintln!("this needs your system's equivalents of: {}", packages.join(" "));
        return Ok(());
    }
    let missing: Vec<_> = packages.iter().copied().filter(|name| !is_installed(name)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let is_root =
        Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout.trim_ascii() == b"0");
    let elevate: &[_] = if is_root { &["env"] } else { &["sudo", "-n", "env"] };
    let apt = |arguments: &[&str]| {
        let mut command = Command::new(elevate[0]);
        command.args(&elevate[1..]).args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]);
        // Standard output is for results, which may be JSON.
        command.args(arguments).stdout(std::io::stderr()).status().is_ok_and(|it| it.success())
    };
    eprintln!("installing {}", missing.join(" "));
    // One source that cannot be reached fails the update, but need not fail the install.
    apt(&["update"]);
    if !apt(&[&["install", "-y", "--no-install-recommends"], &missing[..]].concat()) {
        bail!("install these first:\n  sudo apt-get install {}", missing.join(" "));
    }
    Ok(())
}

/// Some releases add `t64` to a library's name.
fn is_installed(name: &str) -> bool {
    [name.to_owned(), format!("{name}t64")].iter().any(|name| {
        let query =
            Command::new("dpkg-query").args(["-W", "-f=${db:Status-Status}", name]).output();
        query.is_ok_and(|it| it.stdout.starts_with(b"installed"))
    })
}

fn succeeds(command: &mut Command) -> bool {
    command.stdout(Stdio::null()).status().is_ok_and(|status| status.success())
}

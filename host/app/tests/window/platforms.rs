//! The window on other screens, drivers and window systems.

use crate::desk::{Desk, find, shows};
use crate::{GOLD, ROBE, in_checkout};
use emberkeep_tests::{Finished, Running};
use image::RgbImage;
use std::process::{Command, Stdio};

fn without_vulkan(desk: &Desk) -> Command {
    let mut command = desk.emberkeep();
    command.envs(["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|it| (it, desk.scratch.path("none"))));
    command
}

#[test]
fn with_no_graphics_adapter_there_is_advice() {
    let desk = Desk::new();
    let mut command = without_vulkan(&desk);
    command.env("__EGL_VENDOR_LIBRARY_FILENAMES", desk.scratch.path("none"));
    let finished = Finished::run(command.arg("play")).exited(1);
    assert!(finished.first("problem")["help"].as_str().unwrap().contains("Vulkan driver"));
}

#[test]
fn without_vulkan_the_game_draws_with_opengl() {
    let desk = Desk::new();
    let game = desk.start(without_vulkan(&desk).arg("play"));
    let title = image::open(in_checkout("assets/ui/title.png")).unwrap().into_rgb8();
    desk.wait_for("the title", |it| shows(it, &title, [0, 0], 1));
    desk.hands("key Up key Return");
    game.finish().exited(0);
}

/// How far right and down the screen is lit, above row `limit`.
fn extent(picture: &RgbImage, limit: u32) -> [u32; 2] {
    let lit = picture.enumerate_pixels().filter(|it| it.1 < limit && it.2.0 != [0; 3]);
    lit.fold([0; 2], |[right, down], (x, y, _)| [right.max(x + 1), down.max(y + 1)])
}

#[test]
fn a_small_screen_is_used_with_the_panel_and_without() {
    let desk = Desk::new();
    let game = desk.open(desk.emberkeep().arg("play"));
    desk.wait_for("a large title", |it| extent(it, 720) == [1152, 648]);
    desk.hands("key Up key Return");
    game.finish().exited(0);

    let _game = desk.open(desk.emberkeep().arg("dev"));
    // The hero begins in the middle of the room.
    desk.wait_for("a room of 792 pixels", |it| !find(it, ROBE, 390..402, 100..540).is_empty());
}

#[test]
fn the_mods_screen_opens_the_mods_folder_and_installs_what_a_dialog_chooses() {
    use std::os::unix::fs::PermissionsExt;
    let desk = Desk::new();
    desk.scratch.data_mod("picked", "");
    let zip = desk.scratch.path("picked.zip");
    let mut pack = desk.emberkeep();
    Finished::run(pack.arg("pack").arg(desk.scratch.path("picked")).arg("--out").arg(&zip))
        .exited(0);
    let told = desk.scratch.path("told");
    let (zip, told_name) = (zip.display(), told.display());
    for (name, script) in
        [("zenity", format!("echo '{zip}'")), ("xdg-open", format!("echo \"$1\" >'{told_name}'"))]
    {
        let program = desk.scratch.write(&format!("bin/{name}"), format!("#!/bin/sh\n{script}"));
        std::fs::set_permissions(program, PermissionsExt::from_mode(0o755)).unwrap();
    }
    let path = format!("{}:{}", desk.scratch.path("bin").display(), std::env::var("PATH").unwrap());
    let no_bus = format!("unix:path={}", desk.scratch.path("no-bus").display()).replace(' ', "%20");
    let mut game = desk.start(
        desk.emberkeep().env("PATH", path).env("DBUS_SESSION_BUS_ADDRESS", no_bus).arg("play"),
    );
    crate::mods::wait_for_title(&desk, 264);
    desk.hands("key Up key Up key Return key Up key Left key Return");
    desk.wait_for("the ways to add a mod", crate::mods::asks);
    desk.hands("key Down key Return");
    let wanted = format!("{}\n", desk.scratch.path("home/mods").display());
    desk.wait_for("the file manager", |_| {
        std::fs::read_to_string(&told).is_ok_and(|it| it == wanted)
    });
    desk.wait_for("the list", |it| !crate::mods::asks(it));
    desk.hands("key Return");
    desk.wait_for("the ways again", crate::mods::asks);
    desk.hands("key Return");
    assert_eq!(game.expect("reloaded")["mod"], "picked");
}

#[test]
fn under_wayland_the_window_has_a_title_takes_keys_and_asks_when_to_draw() {
    let desk = Desk::new();
    let sockets = tempfile::tempdir().unwrap();
    let mut weston = desk.command("weston");
    weston.args(["--backend=x11-backend.so", "--use-pixman", "--no-config", "--socket=wayland"]);
    weston.args(["--width=1280", "--height=720", "--idle-time=0"]).stderr(Stdio::null());
    let _weston = crate::desk::Server(
        weston.env("XDG_RUNTIME_DIR", sockets.path()).spawn().expect("weston is installed"),
    );
    desk.wait_for("a desktop", |it| it[(640, 360)].0 != [0; 3]);
    let pointed = desk.command("xdotool").arg("getmouselocation").output().unwrap().stdout;
    let window = String::from_utf8(pointed).unwrap().rsplit(':').next().unwrap().trim().to_owned();
    desk.hands(&format!("windowfocus --sync {window}"));

    let mut command = desk.emberkeep();
    command.env_remove("DISPLAY").env("XDG_RUNTIME_DIR", sockets.path());
    command.env("WAYLAND_DISPLAY", "wayland").env("WAYLAND_DEBUG", "client");
    let game = Running::start(command.args(["play", "--rules", "arena"]));
    let hero = |it: &RgbImage| find(it, ROBE, 0..1280, 0..720).first().map(|it| it[0]);
    let start = hero(&desk.wait_for("the hero", |it| hero(it).is_some())).unwrap();
    desk.hands("keydown a");
    desk.wait_for("a move left", |it| hero(it).is_some_and(|x| x + 60 < start));
    desk.hands("keyup a key Escape");
    desk.wait_for("the pause", |it| find(it, GOLD, 0..1280, 0..720).len() > 600);
    desk.hands("key Up key Return");
    let said = game.finish().exited(0).errors;
    assert!(
        said.contains(r#"set_title("Emberkeep")"#) && said.contains(r#"set_app_id("emberkeep")"#)
    );
    // One request for each frame is the driver's.
    assert!(said.matches(".frame(new id").count() > said.matches(".attach(").count());
}

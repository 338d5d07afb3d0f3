//! The `emberkeep` command, run as its users run it.

mod balance;
mod blame;
mod builds;
mod data;
mod examples;
mod faults;
mod formats;
mod heroes;
mod indexes;
mod judgement;
mod languages;
mod libraries;
mod maps;
mod outputs;
mod overrides;
mod packs;
mod presentation;
mod reload;
mod runs;
mod sandbox;
mod scale;
mod scenarios;
mod scripts;
mod silence;
mod templates;

use emberkeep_tests::{Finished, Running, Scratch};
use std::process::Command;

/// The command, in a folder outside the checkout, with a home of its own and no display.
fn emberkeep(scratch: &Scratch, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_emberkeep"));
    command.args(arguments.split_whitespace()).current_dir(scratch.root());
    command.env("EMBERKEEP_HOME", scratch.path("home")).env("LANGUAGE", "en");
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

/// The same, with a Rust on the path that can build for the sandbox.
fn with_wasm(scratch: &Scratch, arguments: &str) -> Command {
    let usual = std::env::var_os("PATH").unwrap();
    let path = [emberkeep_tests::wasm_rust()].into_iter().chain(std::env::split_paths(&usual));
    let mut command = emberkeep(scratch, arguments);
    command
        .env("PATH", std::env::join_paths(path).unwrap())
        .env_remove("CARGO")
        .env_remove("RUSTC");
    command
}

fn run(scratch: &Scratch, arguments: &str) -> Finished {
    Finished::run(&mut emberkeep(scratch, arguments))
}

/// `dev --headless`, once its run is under way.
fn dev(scratch: &Scratch, arguments: &str) -> Running {
    let mut game = Running::start(&mut emberkeep(scratch, &format!("dev --headless {arguments}")));
    game.expect("status");
    game
}

/// Makes a mod of one data file and one script. `manifest` follows its id and version.
fn scripted(scratch: &Scratch, id: &str, manifest: &str, data: &str, script: &str) {
    scratch.data_mod(id, data);
    scratch.write(
        &format!("{id}/mod.toml"),
        format!("[mod]\nid = '{id}'\nversion = '1.0.0'\n{manifest}"),
    );
    scratch.write(&format!("{id}/scripts/{id}.ember"), script);
}

/// What the mods logged, in order.
fn logged(done: &Finished) -> Vec<&str> {
    done.all("log").into_iter().map(|it| text(&it["message"])).collect()
}

fn text(value: &serde_json::Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

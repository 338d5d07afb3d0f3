//! The archive for Windows, under Wine.

use crate::desk::{Desk, find, shows};
use crate::{checkout, command, game, only_entry, succeed, warm};
use emberkeep_mods::Bundle;
use emberkeep_tests::{Finished, Running, fixture};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

const ROBE: [u8; 3] = [70, 128, 220];
const USER: &str = "Zoë 山田";

/// The folder that the archive holds.
static UNPACKED: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("Jeux vidéo");
    let _ = fs::remove_dir_all(&folder);
    let words = "xtask dist --target windows-x86_64 --profile dev --out";
    let mut dist = command(env!("CARGO"), &checkout(), words);
    succeed(dist.arg(&folder).args(["--", "--features", warm::FEATURES]));
    let archive = only_entry(&folder);
    succeed(command("unzip", &folder, "-q").arg(&archive));
    fs::remove_file(archive).unwrap();
    only_entry(&folder)
});

fn given(variable: &str) -> String {
    std::env::var(variable).expect("run this with `cargo xtask test`")
}

/// A new Windows with nothing installed, a screen, and one user.
struct Machine(Desk);

impl Machine {
    fn new() -> Self {
        LazyLock::force(&UNPACKED);
        let machine = Self(Desk::new());
        fs::create_dir(machine.0.scratch.path("prefix")).unwrap();
        // What these leave running must not hold a test's pipes open.
        for (program, words) in [("wineserver", "-p"), ("wine", "wineboot -i")] {
            let mut command = machine.command(program);
            command.args(words.split(' ')).stdout(Stdio::null()).stderr(Stdio::null());
            assert!(command.status().unwrap().success());
        }
        machine
    }

    fn command(&self, program: &str) -> Command {
        let (mut command, scratch) = (self.0.command(program), &self.0.scratch);
        command.current_dir(scratch.root()).env("WINEPREFIX", scratch.path("prefix"));
        command.env("WINEPATH", format!("Z:{}", given("EMBERKEEP_WINEPATH"))).env("USER", USER);
        command
            .env("WINEDLLOVERRIDES", "mscoree,mshtml=,winemenubuilder.exe=")
            .env("WINEDEBUG", "-all");
        command.env("LC_ALL", "C.UTF-8").env("ALSA_CONFIG_PATH", scratch.write("alsa.conf", ""));
        command
    }

    fn program(&self, file: &str, words: &str) -> Command {
        let mut wine = self.command("wine");
        wine.arg(UNPACKED.join(file)).args(words.split_whitespace());
        wine
    }

    /// As typed in a terminal.
    fn run(&self, words: &str) -> Finished {
        Finished::run(&mut self.program("emberkeep.com", words))
    }

    fn start(&self, words: &str) -> Running {
        Running::start(&mut self.program("emberkeep.exe", words))
    }

    fn linux(&self, words: &str) -> Command {
        game(env!("CARGO_BIN_EXE_emberkeep").as_ref(), &self.0.scratch, words)
    }

    fn on_linux(&self, words: &str) -> Finished {
        Finished::run(&mut self.linux(words)).exited(0)
    }

    fn home(&self) -> PathBuf {
        self.0.scratch.path(&format!("prefix/drive_c/users/{USER}/AppData/Roaming/Emberkeep/data"))
    }

    /// Packs a crate with a DLL alone.
    fn pack(&self, folder: &Path, zip: &str) {
        let mut pack = self.linux("pack --target x86_64-pc-windows-gnu --out");
        Finished::run(pack.arg(zip).arg(folder).env("RUSTC", given("EMBERKEEP_WINDOWS_RUSTC")))
            .exited(0);
    }

    /// The files and mappings that its processes have open. Wine keeps one for each handle to memory.
    fn handles(&self) -> usize {
        let mark = format!("WINEPREFIX={}", self.0.scratch.path("prefix").display());
        let is_ours = |process: &PathBuf| {
            fs::read(process.join("environ"))
                .is_ok_and(|it| String::from_utf8_lossy(&it).contains(&mark))
        };
        let processes =
            fs::read_dir("/proc").unwrap().flatten().map(|it| it.path()).filter(is_ours);
        processes.flat_map(|it| fs::read_dir(it.join("fd"))).map(Iterator::count).sum()
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        for flag in ["-k", "-w"] {
            self.command("wineserver").arg(flag).status().ok();
        }
    }
}

fn hash(done: &Finished) -> &Value {
    &done.first("summary")["hash"]
}

fn tick_after(game: &mut Running, ticks: u64) {
    let start = game.expect("status")["tick"].as_u64().unwrap();
    game.expect_where("status", |it| it["tick"].as_u64() > Some(start + ticks));
}

#[test]
fn runs_saves_replays_and_sandboxed_mods_are_the_same_on_both_systems() {
    let machine = Machine::new();
    let whole = "sim --seed 910001";
    assert_eq!(hash(&machine.run(whole).exited(0)), hash(&machine.on_linux(whole)));

    let examples = UNPACKED.join("examples.zip");
    fs::copy(examples, machine.0.scratch.path("examples.zip")).unwrap();
    machine.on_linux("mods install examples.zip");
    machine.run("mods install examples.zip").exited(0);
    let start =
        |name| format!("sim --seed 5 --ticks 1500 --save {name}.save --record {name}.replay");
    let first = machine.on_linux(&start("linux"));
    let second = machine.run(&start("windows")).exited(0);
    assert!(second.first("started")["mods"].as_array().unwrap().contains(&"storm".into()));
    assert_eq!(hash(&first), hash(&second));
    let straight = machine.on_linux("sim --seed 5 --ticks 2000");
    assert_eq!(hash(&machine.run("sim --load linux.save --ticks 500").exited(0)), hash(&straight));
    assert_eq!(hash(&machine.on_linux("sim --load windows.save --ticks 500")), hash(&straight));
    assert_eq!(hash(&machine.run("replay linux.replay --headless").exited(0)), hash(&first));
    assert_eq!(hash(&machine.on_linux("replay windows.replay --headless")), hash(&first));
    machine.run("sim --load missing.save").exited(1);
}

#[test]
fn native_mods_are_swapped_survived_and_changed_while_a_game_runs() {
    let machine = Machine::new();
    let scratch = &machine.0.scratch;
    machine.pack(&fixture("faulty"), "faulty.zip");
    for (how, kind) in
        [("panic", "panic"), ("segfault", "crash"), ("abort", "crash"), ("spin", "hang")]
    {
        let words = format!(
            "sim --seed 1 --rules arena --mod faulty.zip --spawn faulty --ticks 500 --set enemy.faulty.fault={how}"
        );
        let done = machine.run(&words).exited(3);
        assert_eq!(
            (&done.first("fault")["kind"], &done.first("resumed")["tick"]),
            (&kind.into(), &400.into())
        );
        assert_eq!(done.first("summary")["tick"], 500);
    }

    let build = |fields: &str, word: &str| {
        let code = format!(
            r#"use emberkeep_api::prelude::*;
            #[derive(State, Default)]
            struct Count {{ {fields} }}
            #[emberkeep_api::main]
            fn register(game: &mut Registry) {{
                game.enemy::<Count, ()>("counter").think(|cx, _, count, _| {{
                    count.ticks += 1;
                    cx.log(format!("{word} {{}}", cx.tick() as i64 - count.ticks as i64));
                }});
            }}"#
        );
        let folder = scratch.native_mod("counter", "[enemy.counter]\nhealth = 9", &code);
        machine.pack(&folder, &format!("{word}.zip"));
        let unpacked = scratch.path(word);
        Bundle::read(&unpacked.with_extension("zip")).unwrap().packages[0]
            .unpack(&unpacked)
            .unwrap();
        fs::remove_file(unpacked.join("package.toml")).unwrap();
    };
    build("ticks: u32", "old");
    build("added: u8, ticks: u64", "new");
    let mut game = machine.start("dev old --headless");
    tick_after(&mut game, 30);
    let born = game.expect_log("old ");
    let dll = "lib/windows-x86_64/counter.dll";
    scratch.write(&format!("old/{dll}"), fs::read(scratch.path("new").join(dll)).unwrap());
    assert_eq!(game.expect_log("new "), born, "it has counted every tick, under both builds");

    tick_after(&mut game, 60);
    let before = machine.handles();
    tick_after(&mut game, 400);
    assert!(before > 0 && machine.handles() < before + 20, "{before}, then {}", machine.handles());
    drop(game);

    machine.run("mods install old.zip --trust").exited(0);
    let mut game = machine.start("dev --headless --spawn counter");
    game.expect_log("old ");
    machine.run("mods install new.zip --trust").exited(0);
    assert!(
        format!("{:?}", machine.run("sim --rules arena --spawn counter --ticks 2"))
            .contains("new ")
    );
    machine.run("mods remove counter").exited(0);
    tick_after(&mut game, 200);
    assert!(!machine.run("mods list").all("mod").iter().any(|it| it["id"] == "counter"));
}

#[test]
fn the_archive_installs_the_examples_and_continues_a_save_from_linux_in_a_window() {
    let machine = Machine::new();
    let desk = &machine.0;
    let headers =
        succeed(&mut command("x86_64-w64-mingw32-objdump", &UNPACKED, "-p emberkeep.exe"));
    assert!(headers.contains("(Windows GUI)"), "it opens no console");
    let icon = fs::read(checkout().join("assets/ui/program.png")).unwrap();
    assert!(
        fs::read(UNPACKED.join("emberkeep.exe")).unwrap().windows(icon.len()).any(|it| it == icon)
    );

    machine.on_linux("sim --seed 3 --rules arena --player idle --ticks 600 --save linux.save");
    fs::create_dir_all(machine.home().join("saves")).unwrap();
    fs::rename(desk.scratch.path("linux.save"), machine.home().join("saves/autosave.save"))
        .unwrap();
    let mut game = desk.open(&mut machine.program("emberkeep.exe", ""));
    desk.on_window("windowmove --sync %1 0 0");
    desk.resize([640, 360]);
    let title = image::open(checkout().join("assets/ui/title.png")).unwrap().into_rgb8();
    desk.wait_for("the title", |it| shows(it, &title, [0, 0], 1));
    desk.hands("key Return");
    let hero = |it: &_| find(it, ROBE, 64..576, 28..332).first().map(|it| it[0]);
    let start =
        hero(&desk.wait_for("the hero", |it| !shows(it, &title, [0, 0], 1) && hero(it).is_some()))
            .unwrap();
    desk.hands("keydown d");
    desk.wait_for("a move right", |it| hero(it).is_some_and(|x| x > start + 32));
    desk.hands("keyup d key Escape key Up key Up key Return");
    assert!(game.expect("summary")["tick"].as_u64() > Some(600));

    desk.wait_for("the title again", |it| shows(it, &title, [0, 0], 1));
    desk.drop_file(&UNPACKED.join("examples.zip"));
    game.expect_where("reloaded", |it| it["mod"] == "storm");
}

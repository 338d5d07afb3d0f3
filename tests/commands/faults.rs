//! Mods that panic, crash and hang.

use crate::{dev, emberkeep, text};
use emberkeep_tests::{Finished, Scratch, fixture};
use std::process::Command;

const FAULTS: [(&str, &str); 7] = [
    ("panic", "panic"),
    ("segfault", "crash"),
    ("abort", "crash"),
    ("overflow", "crash"),
    ("exit", "crash"),
    ("spin", "hang"),
    ("block", "hang"),
];

fn with_faulty(scratch: &Scratch, arguments: &str) -> Command {
    let mut command = emberkeep(scratch, arguments);
    command.arg("--mod").arg(fixture("faulty"));
    command
}

#[test]
fn each_fault_in_play_is_blamed_and_the_run_goes_on_from_that_very_tick() {
    let scratch = Scratch::default();
    let hashes = FAULTS.map(|(how, kind)| {
        let flags = format!("sim --seed 1 --rules arena --spawn faulty --spawn ogre=2 --ticks 500 --set enemy.faulty.fault={how}");
        let done = Finished::run(&mut with_faulty(&scratch, &flags)).exited(3);
        let [fault] = done.all("fault")[..] else { panic!("{done:?}") };
        assert_eq!((text(&fault["mod"]), text(&fault["kind"]), &fault["tick"]), ("faulty", kind, &400.into()));
        assert!(kind == "panic" || text(&fault["message"]).contains("faulty: Think"), "{fault}");
        assert_eq!(done.first("resumed")["tick"], 400);
        let summary = done.first("summary");
        assert!(summary["tick"] == 500 && summary["alive"]["faulty:faulty"].is_null(), "{done:?}");
        summary["hash"].clone()
    });
    assert!(hashes.iter().all(|hash| *hash == hashes[0]), "nothing of the failed tick is left");
}

#[test]
fn each_fault_at_load_is_blamed_and_the_game_goes_on_without_the_mod() {
    for (how, kind) in FAULTS {
        let scratch = Scratch::default();
        let done = Finished::run(with_faulty(&scratch, "sim --ticks 9").env("FAULTY_AT_LOAD", how))
            .exited(3);
        assert_eq!(
            (text(&done.first("fault")["mod"]), text(&done.first("fault")["kind"])),
            ("faulty", kind)
        );
        assert!(
            !done.first("started").to_string().contains("faulty")
                && done.first("summary")["tick"] == 9
        );
    }
}

#[test]
fn a_panic_names_its_file_and_line_and_leaves_a_replay_that_reproduces_it() {
    let scratch = Scratch::default();
    let flags = "sim --rules arena --spawn faulty --ticks 500 --set enemy.faulty.fault=panic";
    let done = Finished::run(&mut with_faulty(&scratch, flags)).exited(3);
    let (fault, source) =
        (done.first("fault"), std::fs::read_to_string(fixture("faulty/src/lib.rs")).unwrap());
    let line = 1 + source.lines().position(|line| line.contains("panic!(")).unwrap();
    assert_eq!(fault["message"], format!("panicked at src/lib.rs:{line}: the fixture gives up"));
    assert!(text(&fault["file"]).ends_with("faulty/src/lib.rs") && fault["line"] == line);

    let report =
        std::fs::read_dir(scratch.path("home/faults")).unwrap().next().unwrap().unwrap().path();
    assert!(
        std::fs::read_to_string(report.join("report.txt"))
            .unwrap()
            .contains("the fixture gives up")
    );
    let again =
        Finished::run(with_faulty(&scratch, "replay --headless").arg(report.join("fault.replay")))
            .exited(3);
    assert_eq!(again.first("fault"), fault);
}

#[test]
fn the_bot_finishes_a_run_in_which_an_enemy_mod_crashed() {
    let scratch = Scratch::default();
    // It cannot be killed, so it would hold the first room's doors shut for good.
    let flags = "sim --seed 2 --spawn faulty --set enemy.faulty.fault=segfault --set hero.hero.health=100000";
    let done = Finished::run(&mut with_faulty(&scratch, flags)).exited(3);
    assert_eq!(done.first("summary")["outcome"], "won");
    assert!(done.all("problem").is_empty(), "the other `--set` still holds");
}

#[test]
fn without_its_rules_a_run_is_saved_and_pauses() {
    let scratch = Scratch::default();
    let done = Finished::run(&mut with_faulty(&scratch, "sim --seed 1 --rules doomed")).exited(3);
    assert!(
        text(&done.first("problem")["message"])
            .contains("cannot go on without the mod of its rules")
    );
    let mended = "sim --load home/saves/paused-1-20.save --set rules.doomed.fault=none --ticks 5";
    assert_eq!(
        Finished::run(&mut with_faulty(&scratch, mended)).exited(0).first("summary")["tick"],
        25
    );
}

#[test]
fn a_bad_edit_goes_back_to_the_last_build_and_a_mended_mod_picks_up_its_state() {
    let scratch = Scratch::default();
    let code = |name: &str, extra: &str| {
        format!(
            "use emberkeep_api::prelude::*;
            #[derive(State, Default)] struct Imp {{ age: u32 }}
            #[emberkeep_api::main]
            fn register(game: &mut Registry) {{
                game.enemy::<Imp, ()>(\"imp\").think(|cx, _, imp, _| {{ imp.age += 1; {extra}; cx.log(format!(\"{name} {{}}\", imp.age)) }});
            }}"
        )
    };
    scratch.native_mod("imp", "[enemy.imp]\nhealth = 1", &code("first", "assert!(imp.age < 100)"));
    scratch.write(
        "needy/mod.toml",
        "[mod]\nid = \"needy\"\nversion = \"1.0.0\"\n[dependencies]\nimp = \"*\"",
    );
    let mut game = dev(&scratch, "imp --mod needy");
    game.expect("fault");
    assert_eq!(game.expect("problem")["mod"], "needy");
    game.expect("resumed");
    game.expect_where("status", |it| it["alive"]["imp:imp"].is_null());

    scratch.write("imp/src/lib.rs", code("second", ""));
    assert_eq!(game.expect_log("second "), "100");
    scratch.write("imp/src/lib.rs", code("third", "if imp.age > 0 { std::process::abort() }"));
    assert_eq!(game.expect("fault")["kind"], "crash");
    let last = game
        .seen
        .iter()
        .rev()
        .find_map(|it| it["message"].as_str()?.strip_prefix("second ")?.parse::<u32>().ok());
    assert_eq!(game.expect_log("second ").parse().ok(), last.map(|age| age + 1));
}

#[test]
fn what_a_mod_prints_or_logs_stays_text() {
    let scratch = Scratch::default();
    let flags = "sim --rules arena --spawn faulty --ticks 401 --set enemy.faulty.fault=chatter";
    let done = Finished::run(&mut with_faulty(&scratch, flags)).exited(0);
    assert!(
        done.errors.contains("not JSON")
            && text(&done.first("log")["message"]).starts_with("\u{1b}[2J")
    );
    let plain = String::from_utf8(with_faulty(&scratch, flags).output().unwrap().stdout).unwrap();
    assert!(
        !plain.contains(['\u{1b}', '\u{9b}']) && plain.contains("\n[faulty] error: forged"),
        "{plain:?}"
    );
}

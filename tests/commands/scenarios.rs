//! `emberkeep test`.

use crate::{run, text};
use emberkeep_tests::{Finished, Scratch};

const DUMMY: &str = r#"
[enemy.dummy]
health = 12
mass = 1000
tags = ["target"]

[upgrade.plate]
add.health = 2
"#;

/// The game has a `Health`, a `Spawned` and a wolf too, as a later one might of any name.
const NAMESAKES: &str = "
component Health { luck = 1 }
event Spawned {}
enemy wolf { on spawned { me.Health.luck = 7; emit Spawned() } }
";

const OWN_NAMES: &str = r#"
[[step]]
edit.depth.Health.luck = "depth.Health.luck + 1"
spawn.depth = { id = "wolf", at = [4, 9] }
expect = [
    "depth.id == 'range:wolf' and depth.health == 3 and depth.Health.luck == 8 and tick == 7",
    "events('Spawned') == 1 and alive('wolf') == 1 and depth.'emberkeep:Health'.max == 3",
    "-2 ^ 2 == -4 and -1 % 8 == 7 and min(3, 2, 1e-1) == .1 and floor(2.5) == 2",
    "depth.team == 'monsters'",
]
let.tick = 7

[[step]]
restart = true
spawn.other = { id = "wolf", at = [4, 9] }
expect = "not exists(depth) and tick == 7"
"#;

/// Each test's name, and whether it passed.
fn verdicts(finished: &Finished) -> Vec<(&str, bool)> {
    finished.all("test").iter().map(|it| (text(&it["name"]), it["passed"] == true)).collect()
}

#[test]
fn a_scenario_acts_runs_and_expects() {
    let scratch = Scratch::default();
    scratch.write("mods/range/data/range.toml", DUMMY);
    scratch.write("mods/range/mod.toml", "[mod]\nid = 'range'\nversion = '1.0.0'");
    scratch.write("mods/range/tests/everything.toml", include_str!("../fixtures/everything.toml"));
    scratch.write("mods/range/tests/offer.toml", include_str!("../fixtures/offer.toml"));
    let manual = include_str!("../../docs/testing.md");
    let example = manual.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    scratch.write(
        "mods/range/tests/manual.TOML",
        format!("\u{feff}{}", example.replace('\n', "\r\n")),
    );
    scratch.write("mods/range/tests/.manual.toml.swp", "not a scenario");
    scratch.write("mods/range/scripts/range.ember", NAMESAKES);
    scratch.write("mods/range/data/wolf.toml", "[enemy.wolf]\nhealth = 3");
    scratch.write("mods/range/tests/own-names.toml", OWN_NAMES);
    let needs = "[mod]\nid = 'addon'\nversion = '1.0.0'\n[dependencies]\nrange = '^1'";
    scratch.write("mods/addon/mod.toml", needs);

    let finished = run(&scratch, "test mods").exited(0);
    let names = ["(determinism)", "(determinism)", "everything", "manual", "offer", "own-names"];
    assert_eq!(verdicts(&finished), names.map(|name| (name, true)));
    assert_eq!(finished.first("tested")["passed"], 6);
    assert!(!scratch.path("home/saves").exists());
}

#[test]
fn a_failure_gives_its_line_and_the_values_found() {
    let spawn = "[[step]]\nspawn.it = { id = 'dummy', at = [16, 9] }\n";
    let cases = [
        ("expect = 'it.health + depth < 5'", 3, "it.health is 12; depth is 1"),
        ("until = 'not exists(it)'\nwithin = 7", 3, "after 7 ticks"),
        ("run = 9\nalways = 'tick < 5'", 4, "at tick 5"),
        ("expect = 'it.helth > 0'", 3, "did you mean `health`?"),
        ("expect = 'it.Health.curent > 0'", 3, "did you mean `current`?"),
        ("expect = 'ti.health > 0'", 3, "did you mean `it`?"),
        ("expect = 'it.health = 12'", 3, "to compare, write `==`"),
        ("expect = 'it.health'", 3, "compare it with something"),
        ("expect = \"it.health != 'full'\"", 3, "has no value"),
        ("expect = \"alive('dumy') == 0\"", 3, "did you mean"),
        ("expect = \"events('Damge') == 0\"", 3, "did you mean `Damage`?"),
        ("expect = 'distance(it) > 1'", 3, "distance(hero, [4, 9])"),
        (&format!("expect = '{}true'", "(".repeat(400)), 3, "nested 100 deep"),
        ("expect = '1 < tick < 5'", 3, "cannot be chained"),
        ("expect = 'it.health > 1,5'", 3, "write `1.5`"),
        ("expect = '[1, 2][5] == 1'", 3, "has no item 5"),
        ("always = 'false'", 3, "needs a `run`"),
        ("let.none = 1", 3, "cannot be a name"),
        ("edit.it.team = 'Pirates'\nexpect = 'true'", 3, "one of Neutral"),
        ("choose = 0\nexpect = 'true'", 3, "no offer is open"),
        ("expect = 'true'\nrun = 5", 4, "begin another [[step]]"),
        ("run = 1.5", 3, "a whole number"),
        ("expcet = 'true'", 3, "did you mean `expect`?"),
    ];
    let scratch = Scratch::default();
    scratch.data_mod("range", DUMMY);
    for (index, (step, ..)) in cases.iter().enumerate() {
        scratch.write(&format!("range/tests/case-{index:02}.toml"), format!("{spawn}{step}"));
    }
    scratch.write("range/tests/case-empty.toml", "");
    scratch.write("range/tests/case-future.toml", "format = 2\nnovelty = true");

    let finished = run(&scratch, "test range case").exited(1);
    let problems = finished.all("problem");
    assert_eq!(problems.len(), cases.len() + 2, "{problems:#?}");
    for (index, (problem, (_, line, words))) in problems.iter().zip(&cases).enumerate() {
        assert!(text(&problem["file"]).ends_with(&format!("case-{index:02}.toml")), "{problem}");
        assert!(
            problem["line"] == *line && text(&problem["rendered"]).contains(words),
            "{problem}"
        );
    }
    assert!(text(&problems[cases.len()]["message"]).contains("checks nothing"));
    assert!(text(&problems[cases.len() + 1]["message"]).contains("later version"));
    run(&scratch, "test nowhere").exited(1);
}

/// Its upgrade misbehaves in the way that its tuning says.
const FICKLE: &str = r#"
use emberkeep_api::prelude::*;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

static CALLS: AtomicU64 = AtomicU64::new(0);
static FIRST_SEEN: OnceLock<u32> = OnceLock::new();

#[derive(Tuning)]
struct Way { way: u32 }

#[derive(State, Default)]
struct Noted { value: u64 }

#[emberkeep_api::main]
fn register(game: &mut Registry) {
    game.upgrade::<Noted, Way>("fickle").think(|cx, _, noted, tuning| {
        noted.value = match tuning.way {
            _ if cx.tick() < 40 => 0,
            1 => CALLS.fetch_add(1, Relaxed),
            2 => std::time::UNIX_EPOCH.elapsed().unwrap().as_secs(),
            3 => u64::from(*FIRST_SEEN.get_or_init(|| cx.tick())),
            _ => panic!("no such way"),
        };
    });
}
"#;

#[test]
fn statics_and_clocks_are_caught_with_no_scenario() {
    let scratch = Scratch::default();
    scratch.native_mod("fickle", "[upgrade.fickle]\ntuning.way = 1", FICKLE);
    let test = |way| run(&scratch, &format!("test fickle --set upgrade.fickle.way={way}"));
    let message = |way| text(&test(way).exited(1).first("problem")["message"]).to_owned();
    let again = "played again, the run first differs at tick 40, in fickle:Noted";
    assert_eq!([message(1), message(2)], [again; 2]);
    let reloaded = message(3);
    assert!(reloaded.contains("reloaded") && reloaded.ends_with("in fickle:Noted"), "{reloaded}");
    assert!(text(&test(4).exited(3).first("problem")["message"]).contains("no such way"));
}

//! A designer at work, with no compiler.

use crate::{emberkeep, run, text};
use emberkeep_tests::{Finished, Running, Scratch, library_of};
use serde_json::{Value, json};
use std::process::Command;

const DOUBLE: &str = "[patch.enemy.\"ogre:ogre\"]\nhealth = \"base * 2\"\n";

/// Halves each ogre's health once, and logs it whenever its maximum changes.
const NURSE: &str = r#"
use emberkeep_api::prelude::*;

#[derive(State, Default)]
struct Chart { max: f32 }

#[emberkeep_api::main]
fn register(game: &mut Registry) {
    game.on(|cx, new: &Spawned| if cx.id("ogre:ogre") == Some(new.id) {
        cx.update(new.entity, |health: &mut Health| health.current /= 2.0);
        cx.set(new.entity, Chart::default());
    });
    game.system(Phase::Think, |cx: &mut Cx, _: &mut Actor, chart: &mut Chart, health: &Health| {
        if std::mem::replace(&mut chart.max, health.max) != health.max {
            cx.log(format!("health {} of {}", health.current, health.max));
        }
    });
}
"#;

/// The command, where no program at all can be found.
fn without_cargo(scratch: &Scratch, arguments: &str) -> Command {
    // The base mods come compiled with the game; in a checkout, any run compiles them.
    run(scratch, "sim --ticks 0").exited(0);
    let mut command = emberkeep(scratch, arguments);
    command.env("PATH", "").env_remove("CARGO").env("CARGO_HOME", scratch.path("no cargo"));
    command
}

fn change(event: &Value) -> Value {
    json!([event["key"], event["old"], event["new"]])
}

#[test]
fn with_no_cargo_a_data_mod_doubles_the_ogres_health_in_a_running_game() {
    let scratch = Scratch::default();
    scratch.data_mod("tough", "# Nothing yet.\n");
    let nurse = library_of(&Scratch::default().native_mod("nurse", "", NURSE));
    scratch.prebuilt_mod("nurse", "", &nurse.bytes);
    let arguments = "dev --headless tough --mod nurse --spawn ogre=1 --player idle";
    let mut game = Running::start(&mut without_cargo(&scratch, arguments));
    assert_eq!(game.expect_log("health "), "30 of 60");

    scratch.write("tough/data/tough.toml", DOUBLE);
    assert_eq!(game.expect("reloaded")["mod"], "tough");
    assert_eq!(change(&game.expect("changed")), json!(["enemy.ogre:ogre.health", 60, 120]));
    assert_eq!(game.expect_log("health "), "60 of 120");

    scratch.replace("tough/data/tough.toml", "health", "helth");
    let problem = game.expect("problem");
    assert_eq!((&problem["line"], text(&problem["help"])), (&json!(2), "did you mean `health`?"));
    assert_eq!(problem["note"], "the game keeps the last good values");
    std::fs::write(scratch.path("tough/data/tough.toml"), "").unwrap();
    game.expect_where("problem", |it| text(&it["message"]).contains("is empty"));

    // Neither changed anything, so the next change is from the doubled value.
    scratch.write("tough/data/tough.toml", DOUBLE.replace('2', "2 + 1"));
    assert_eq!(change(&game.expect("changed")), json!(["enemy.ogre:ogre.health", 120, 121]));
    assert_eq!(game.expect_log("health "), "60.5 of 121");
    game.signal("TERM");
    assert_eq!(game.finish().exited(0).all("building").len(), 0);
}

#[test]
fn explain_gives_each_step_and_a_conflict_stops_nothing() {
    let scratch = Scratch::default();
    scratch.data_mod("mods-a", "[patch.enemy.'ogre:ogre']\nhealth = 100\n");
    scratch.data_mod("mods-b", "[patch.enemy.'ogre:ogre']\n\nhealth = 80\n");
    let mods = "--mod mods-a --mod mods-b --set enemy.ogre.health=base*2+5*depth";
    let explained = run(&scratch, &format!("explain enemy.ogre.health {mods}")).exited(0);
    let value = explained.first("value");
    assert_eq!((text(&value["key"]), &value["value"]), ("enemy.ogre.health", &json!(165)));
    let steps = value["steps"].as_array().unwrap();
    let rows = Value::from_iter(steps.iter().map(|it| json!([it["mod"], it["line"], it["value"]])));
    assert_eq!(
        rows,
        json!([["ogre", 5, 60], ["mods-a", 2, 100], ["mods-b", 3, 80], [null, 1, 165]])
    );
    assert!(text(&steps[0]["file"]).ends_with("ogre.toml"));

    let played = run(&scratch, &format!("sim --ticks 1 {mods}")).exited(0);
    let warning = played.first("problem");
    assert_eq!(warning["severity"], "warning");
    assert!(text(&warning["message"]).starts_with("mods-a and mods-b both overwrite"));

    let misspelt = run(&scratch, "explain enemy.ogre.charge_sped").exited(1);
    assert_eq!(misspelt.first("problem")["help"], "did you mean `charge_speed`?");
}

#[test]
fn schema_writes_a_file_for_each_format() {
    let scratch = Scratch::default();
    scratch.data_mod("lucky", "[stat.luck]\ndescription = 'Shifts every roll.'\n");
    Finished::run(&mut emberkeep(&scratch, "schema --mod lucky --out schemas")).exited(0);
    for (file, word) in [("data", "Shifts every roll."), ("mod", "dependencies"), ("sprite", "fps")]
    {
        let written = scratch.read(&format!("schemas/{file}.schema.json"));
        assert!(serde_json::from_str::<Value>(&written).unwrap()["$schema"].is_string());
        assert!(written.contains(word), "{file}");
    }
}

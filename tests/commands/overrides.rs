//! One mod's code in the place of another's.

use crate::{logged, run, scripted, text, with_wasm};
use emberkeep_tests::{Finished, Scratch};
use serde_json::json;

const FIGHT: &str = "sim --rules arena --seed 4 --spawn ogre=3 --spawn mage=3 --ticks 600";

fn hash(scratch: &Scratch, flags: &str) -> String {
    text(&run(scratch, &format!("{FIGHT} {flags}")).exited(0).first("summary")["hash"]).into()
}

fn with_rat(scratch: &Scratch) {
    let data = "[enemy.rat]\nhealth = 100\n[enemy.big]\nextends = 'rat'";
    let script = r#"enemy rat {
        on think { if tick == 2 { log("rat"); damage(me, 1) } }
        on steer { if tick == 2 { log("steer") } }
        modify Damage(hit) { hit.amount += 1 }
        on Damage(hit) { log("lost ", hit.amount) }
    }"#;
    scripted(scratch, "rat", "", data, script);
}

fn overriding(scratch: &Scratch, id: &str, block: &str) {
    scripted(scratch, id, "", "", block);
}

#[test]
fn wrappers_stack_in_load_order_round_phases_and_events_and_reach_variants() {
    let scratch = Scratch::default();
    with_rat(&scratch);
    for (id, factor) in [("a", 10), ("z", 3)] {
        let block = format!(
            r#"override enemy "rat:rat" {{
                on think {{ if tick == 2 {{ log("{id}("); original(); log(")") }} }}
                modify Damage(hit) {{ hit.amount *= {factor}; original() }}
            }}"#
        );
        overriding(&scratch, id, &block);
    }
    for rat in ["rat:rat", "rat:big"] {
        let words = format!(
            "sim --rules arena --player idle --ticks 5 --mod rat --mod a --mod z --spawn {rat}=1"
        );
        let done = run(&scratch, &words).exited(0);
        assert_eq!(logged(&done), ["z(", "a(", "rat", ")", ")", "lost 31", "steer"]);
        assert!(done.all("problem").is_empty(), "{done:?}");
    }
    let done = run(&scratch, "explain enemy.rat:rat --mod rat --mod a --mod z").exited(0);
    let first = done.first("override");
    assert_eq!(
        (&first["key"], &first["by"]),
        (&json!("enemy.rat:rat.modify Damage"), &json!(["a", "z"]))
    );
}

#[test]
fn replacements_conflict_and_a_handler_or_all_can_be_switched_off_until_the_mod_goes() {
    let scratch = Scratch::default();
    with_rat(&scratch);
    overriding(&scratch, "off", "override enemy \"rat:rat\" {\n on think {}\n}");
    overriding(
        &scratch,
        "whole",
        "override all enemy \"rat:rat\" {\n on think { if tick == 2 { log(\"only\") } }\n}",
    );
    let sim =
        |flags: &str| run(&scratch, &format!("sim --player idle --mod rat {flags}")).exited(0);
    let start = "--rules arena --spawn rat:rat=1";
    assert_eq!(logged(&sim(&format!("{start} --ticks 5 --mod off"))), ["steer"]);
    let both = sim(&format!("{start} --ticks 5 --mod off --mod whole"));
    assert_eq!(logged(&both), ["only"]);
    assert_eq!(
        both.first("problem")["message"],
        "off and whole both override `on think` of rat:rat"
    );
    sim(&format!("{start} --ticks 2 --mod whole --save run.save"));
    assert_eq!(logged(&sim("--load run.save --ticks 5")), ["rat", "lost 2", "steer"]);

    overriding(&scratch, "typo", "\noverride enemy \"rat:rta\" {}");
    let problem = run(&scratch, "check typo --mod rat").exited(1).first("problem").clone();
    assert_eq!(
        (&problem["message"], &problem["line"]),
        (&json!("there is no enemy `rat:rta`"), &json!(2))
    );
}

#[test]
fn a_room_is_overridden_too() {
    let scratch = Scratch::default();
    let data = "[room.den]\nextends = 'dungeon:hall'";
    scripted(
        &scratch,
        "den",
        "",
        data,
        "room den {\n on think { if tick == 1 { log(\"den\") } }\n}",
    );
    overriding(
        &scratch,
        "more",
        "override room \"den:den\" {\n on think { if tick == 1 { log(\"more\") }\n original() }\n}",
    );
    let sim = |flags| {
        run(&scratch, &format!("sim --rules arena --ticks 3 --mod den --mod more {flags}"))
            .exited(0)
    };
    assert_eq!(logged(&sim("--room den:den")), ["more", "den"]);
    assert!(logged(&sim("")).is_empty());
}

#[test]
fn a_bare_wrapper_changes_no_play_whether_it_is_a_script_native_or_sandboxed() {
    let scratch = Scratch::default();
    overriding(&scratch, "script", "override enemy \"ogre:ogre\" {\n on think { original() }\n}");
    let code = r#"use emberkeep_api::prelude::*;
        #[emberkeep_api::main]
        fn register(game: &mut Registry) {
            game.overriding::<()>(Kind::Enemy, "ogre:ogre").wrapping()
                .think(|cx, me, _, _| { cx.original(); me.update_look(|_| ()); me.hasten(1.0) })
                .modify(|cx, hit: &mut Damage, _, _| cx.original_with(hit));
        }"#;
    scratch.native_mod("plain", "", code);
    let outcome =
        |done: Finished| ["score", "alive", "checks"].map(|it| done.first("summary")[it].clone());
    let usual = outcome(run(&scratch, FIGHT));
    for id in ["script", "plain"] {
        assert_eq!(outcome(run(&scratch, &format!("{FIGHT} --mod {id}")).exited(0)), usual);
    }
    let sandboxed =
        Finished::run(&mut with_wasm(&scratch, &format!("{FIGHT} --mod plain --sandbox")));
    assert_eq!(sandboxed.exited(0).first("summary")["hash"], hash(&scratch, "--mod plain"));
}

//! Mods that only look on.

use crate::{logged, run, scripted, text, with_wasm};
use emberkeep_tests::{Finished, Scratch};

const ONLY: &str = "presentation = true";

#[test]
fn the_minimap_and_a_music_pack_leave_a_replays_hashes_as_they_were() {
    let scratch = Scratch::default();
    let recorded = run(&scratch, "sim --seed 3 --ticks 1500 --record run.replay").exited(0);
    let examples = emberkeep_workshop::Sdk::locate().unwrap().example_mods();
    let mut replay = with_wasm(&scratch, "replay run.replay --headless");
    for id in ["minimap", "music-box"] {
        replay.arg("--mod").arg(examples.join(id));
    }
    let done = Finished::run(&mut replay).exited(0);
    assert_eq!(done.first("summary")["hash"], recorded.first("summary")["hash"]);
    assert!(done.all("problem").is_empty() && done.all("note").is_empty(), "{done:?}");
}

#[test]
fn a_library_that_tries_everything_changes_nothing_and_keeps_its_own_state() {
    let scratch = Scratch::default();
    let code = r#"use emberkeep_api::prelude::*;
        #[derive(State, Default)]
        struct Seen { ticks: u32 }
        #[emberkeep_api::main]
        fn register(game: &mut Registry) {
            game.component::<Seen>();
            game.on(|cx, hit: &Damage| cx.heal(hit.entity, 9.0));
            game.system(Phase::Think, |cx: &mut Cx, me: &mut Actor, health: &mut Health| {
                health.current = 1.0;
                me.update_body(|it| it.position.x += 1.0);
                cx.set(me.entity(), Seen::default());
                cx.despawn(me.entity());
                cx.fire("hero:bolt", Vec2::X);
                cx.nearest(Filter::all(Layers::SHOTS), &me, 30.0);
            });
            game.system(Phase::React, |_: &mut Cx, _: &mut Actor, seen: &mut Seen, _: &Health| seen.ticks += 1);
            game.each_tick(Phase::Draw, |cx| {
                cx.add_score(1);
                cx.offer("No", &[cx.rules()]);
                cx.hold("dash");
                cx.store(Scope::Run, "ticks", &(cx.load::<u32>(Scope::Run, "ticks") + 1));
                cx.update_global(|it: &mut Seen| it.ticks += 1);
                if cx.tick() == 300 {
                    let own = cx.get::<Seen>(cx.run().hero).unwrap().ticks;
                    let sight = cx.field("bot:autopilot", "tuning.sight").unwrap().number;
                    cx.log(format!("{} {} {own} {sight}", cx.global::<Seen>().ticks, cx.load::<u32>(Scope::Run, "ticks")));
                }
            });
        }"#;
    scratch.native_mod("plain", "", code);
    scratch.replace("plain/mod.toml", "[mod]", &format!("[mod]\n{ONLY}"));
    let words = "sim --rules arena --seed 4 --spawn ogre=3 --ticks 300";
    let usual = run(&scratch, words).exited(0);
    for flag in ["", "--sandbox"] {
        let done = Finished::run(&mut with_wasm(&scratch, &format!("{words} --mod plain {flag}")));
        assert_eq!(done.first("summary")["hash"], usual.first("summary")["hash"]);
        assert_eq!(logged(&done), ["300 300 1 9"]);
        assert!(text(&done.first("problem")["message"]).contains("cannot change the game"));
    }
}

#[test]
fn data_and_scripts_that_would_change_the_game_are_refused_by_name() {
    let scratch = Scratch::default();
    for (data, script, cause) in [
        ("[enemy.rat]", "", "cannot change the game"),
        ("[patch.enemy.'ogre:ogre']\nhealth = 1", "", "cannot change the game"),
        ("", "on draw { hero.health = 9 }", "cannot change the game"),
        ("", "modify Damage { cancel() }", "cannot modify"),
        ("", "override enemy \"ogre:ogre\" {}", "cannot give code"),
        ("[action.go]\nkeys = ['Escape']", "", "cannot have the key `Escape`"),
        ("[action.go]\nbuttons = ['Wset']", "", "cannot have the button `Wset`"),
        ("[music.tune]\nfile = 'music/none.ogg'", "", "there is no sound"),
        ("", "on draw { if held(\"og\") {} }", "there is no action `og`"),
    ] {
        scripted(&scratch, "eye", ONLY, data, script);
        let done = run(&scratch, "check eye").exited(1);
        assert!(done.first("problem").to_string().contains(cause), "{cause}: {done:?}");
    }
}

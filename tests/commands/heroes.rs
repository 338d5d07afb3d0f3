//! Heroes, and what a player tells them.

use crate::{logged, run, scripted, text};
use emberkeep_tests::Scratch;

fn passes(scratch: &Scratch, id: &str, scenario: &str) {
    scratch.write(&format!("{id}/tests/one.toml"), scenario);
    run(scratch, &format!("test {id}")).exited(0);
}

#[test]
fn the_bot_fights_as_each_hero_and_chance_gives_none_that_is_locked_or_by_choice() {
    let scratch = Scratch::default();
    for hero in ["hero", "warden", "ranger", "stoker"] {
        let done = run(&scratch, &format!("sim --seed 2 --ticks 2000 --hero {hero}")).exited(0);
        assert_eq!(done.first("summary")["hero"], format!("hero:{hero}"));
        assert!(done.first("summary")["score"].as_u64() > Some(50), "{done:?}");
    }
    scratch.data_mod(
        "secret",
        "[hero.secret]\nhealth = 1\npools.heroes = 1000\nunlocked_by = 'found'",
    );
    for seed in 0..4 {
        let done = run(&scratch, &format!("sim --seed {seed} --ticks 1 --mod secret")).exited(0);
        assert_eq!(done.first("summary")["hero"], "hero:hero");
    }
    assert!(text(&run(&scratch, "sim --hero wardn").first("problem")["help"]).contains("warden"));
}

#[test]
fn any_mods_hero_has_mercy_a_tally_and_the_effects_of_a_hit() {
    let scratch = Scratch::default();
    let script = "hero monk {\n on think {\n let foe = nearest_foe(9)\n if foe and tick == 20 { damage(foe, 2, \"palm\") } }\n}";
    scripted(&scratch, "monk", "", "[hero.monk]\nhealth = 9\nspeed = 1", script);
    let scenario = r#"hero = "monk"
        give = ["burn"]
        [[step]]
        spawn.slime = { id = "slime", at = "hero + [0, -0.5]" }
        run = 50
        expect = ["hero.health == 8", "events('Spawned', id = 'upgrades:burning') == 1", "Tally.hits_taken == 1"]"#;
    passes(&scratch, "monk", scenario);
}

#[test]
fn a_shield_stops_a_piercing_shot_even_within_one_tick() {
    let scratch = Scratch::default();
    let data = "[enemy.wall]\nhealth = 50\n[enemy.post]\nhealth = 50";
    scripted(
        &scratch,
        "wall",
        "",
        data,
        "enemy wall {\n modify Damage(hit) { block(hit.source) }\n}",
    );
    let scenario = r#"give = ["pierce"]
        set = { "hero.hero:hero.stats.shot_speed" = 80 }
        [[step]]
        spawn.wall = { id = "wall:wall", at = "hero + [0, -2.1]" }
        spawn.post = { id = "post", at = "hero + [0, -2.95]" }
        input = { aim = "wall", fire = true }
        run = 60
        expect = ["cancelled('Damage') > 1", "post.health == 50"]"#;
    passes(&scratch, "wall", scenario);
}

#[test]
fn actions_the_cursor_and_offers_in_their_turn_reach_a_script() {
    let scratch = Scratch::default();
    let script = r#"on think {
        if pressed("go") { log("pressed at ", cursor.x); offer("First", ["upgrades:crit"]); offer("Second", ["upgrades:burn"]) }
        if held("go") { log("held") }
        if pressed("dash") { log("dashed") }
    }
    on Chosen(it) { log(it.title) }"#;
    scripted(
        &scratch,
        "asker",
        "",
        "[action.go]\nkeys = ['g', 'KeyH', 'page up']\nbuttons = ['X', 'left_bumper']",
        script,
    );
    let scenario = r#"[[step]]
        input = { actions = ["go", "dash"], cursor = [7, 2] }
        run = 3
        expect = ["logged('pressed at 7') == 1", "logged('held') == 3", "logged('dashed') == 1"]
        [[step]]
        choose = 1
        expect = ["logged('First') == 1", "logged('Second') == 0"]
        [[step]]
        choose = 1
        expect = "logged('Second') == 1""#;
    passes(&scratch, "asker", scenario);
}

#[test]
fn a_setting_can_be_a_choice_or_a_text() {
    let scratch = Scratch::default();
    let data = "[setting.pace]\nvalue = 'slow'\nchoices = ['slow', 'fast']\n[setting.motto]\nvalue = 'Onward'";
    let script = r#"on RunStarted { log(setting("pace"), " ", setting_text("pace"), " ", setting_text("motto")) }"#;
    scripted(&scratch, "words", "", data, script);
    run(&scratch, "mods install words").exited(0);
    assert_eq!(logged(&run(&scratch, "sim --ticks 1")), ["0 slow Onward"]);
    assert_eq!(
        run(&scratch, "mods set words pace=quick").first("problem")["help"],
        "give one of slow, fast"
    );
    run(&scratch, "mods set words pace=fast motto=12").exited(0);
    assert_eq!(logged(&run(&scratch, "sim --ticks 1")), ["1 fast 12"]);
}

#[test]
fn a_packed_map_has_the_tileset_of_a_mod_that_it_depends_on_and_of_no_other() {
    let scratch = Scratch::default();
    let arena =
        emberkeep_workshop::Sdk::locate().unwrap().base_sources().join("arena/rooms/arena.tmx");
    scripted(&scratch, "yard", "", "[room.yard]\nmap = 'rooms/yard.tmx'", "");
    scratch.write("yard/rooms/yard.tmx", std::fs::read(arena).unwrap());
    assert!(
        run(&scratch, "check yard")
            .exited(1)
            .first("problem")
            .to_string()
            .contains("outside the mod")
    );
    scratch.replace("yard/mod.toml", "'1.0.0'", "'1.0.0'\n[dependencies]\ndungeon = '1'");
    for words in [
        "check yard",
        "lang yard --out y.pot",
        "pack yard --out y.zip",
        "mods install y.zip",
        "sim --room yard:yard --ticks 9",
    ] {
        let done = run(&scratch, words).exited(0);
        assert!(done.all("problem").is_empty(), "{done:?}");
    }
}

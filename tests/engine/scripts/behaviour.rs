//! What scripts can do.

use super::{last_log, plan, scripted, start};
use crate::linked_mod;
use emberkeep_api::prelude::*;
use emberkeep_content::{FileCache, ModData, ModInput};
use emberkeep_mods::ModFolder;
use emberkeep_native::NativeCode;
use emberkeep_sim::{ModSlot, Setup, Sim};
use emberkeep_tests::Plan;
use emberkeep_workshop::Sdk;
use std::sync::Arc;

const SPOT: Vec2 = vec2(16.0, 8.0);

#[test]
fn state_follows_its_name_through_a_reload() {
    let mut game = start(
        "enemy bat {
            state mood: one of 'calm', 'cross'; state flaps = 0; state trail: list of 4 vector
            on think { flaps += 1.5; mood = 'cross'; trail = [me.position] }
        }",
    );
    game.spawn("bat", SPOT);
    game.run(3);
    let after = "enemy bat {
        state fresh = 7; state beats: whole was flaps; state trail: list of 9 vector
        state mood: one of 'asleep', 'calm', 'cross'
        on think { log(fresh, ' ', beats, ' ', mood, ' ', trail) }
    }";
    game.reload(&plan("", after).1).unwrap();
    game.run(1);
    assert_eq!(last_log(&game), "7 6 cross [(16, 8)]");
}

#[test]
fn data_builds_on_a_scripts_default_names_and_ids() {
    let data = "
        [enemy.bat.tuning]
        prey.add = ['vole']
        friends = { add = ['bat'], remove = ['pup'] }
        foe = 'bat'
        [patch.enemy.bat.tuning]
        remove = ['foe']
        [enemy.pup]";
    let script = "enemy bat {
            tuning prey: list of 3 name = ['mouse']; tuning foe: id = 'pup'
            tuning friends: list of 3 id = ['pup', 'slime:slime']
            on think { log(prey, ' ', friends, ' ', foe) }
        }";
    let mut game = plan(data, script).1.start();
    game.spawn("bat", SPOT);
    assert_eq!(last_log(&game), "[mouse, vole] [slime:slime, test:bat] test:pup");
    assert_eq!(game.content.explain("enemy.bat.foe").unwrap()[0].value.to_string(), "\"test:pup\"");
}

#[test]
fn tuning_comes_from_defaults_data_formulas_and_variants() {
    let data = "
        [enemy.bat.tuning]
        bite = 'depth * 2 + heat'
        friends = ['slime:slime', 'bat']
        [enemy.pup]
        extends = 'bat'
        tuning.sight = 'base + 1'
        [config.all.tuning]
        motto = 'onward'";
    let script = "config all { tuning motto: name }
        enemy bat {
            tuning sight = 8; tuning bite; tuning friends: list of 3 id; tuning glow = '#102030'
            on think { log(me.id, ' ', sight, ' ', bite, ' ', friends, ' ', glow, ' ', motto) }
            on despawned { publish('heat', variable('heat') + 5 * setting('level')) }
            on resolve { if me.id == 'bat' { despawn(me) } }
        }";
    let (_scratch, plan) = plan(data, script);
    let mut game = plan.depth(3).start();
    game.command(emberkeep_sim::Command::SpawnAt(game.id("bat"), SPOT));
    game.run(1);
    assert_eq!(last_log(&game), "test:bat 8 6 [slime:slime, test:bat] #102030ff onward");
    game.spawn("pup", SPOT);
    assert_eq!(last_log(&game), "test:pup 9 16 [slime:slime, test:bat] #102030ff onward");
    let tunables = game.content.tunables();
    assert!(tunables.iter().any(|it| it.key == "enemy.test:bat.sight"));
}

#[test]
fn an_upgrade_modifies_cancels_and_hears_its_holders_events() {
    let mut game = start(
        "upgrade charm {
            on spawned { log('given') }
            on think { if every(0.5) { damage(nearest_foe(99), 2, 'zap'); damage(me, 1) } }
            modify caused Damage(hit) { if hit.sort == 'zap' { hit.amount *= 1 + stacks } }
            modify Damage { cancel() }
            on caused Died(death) { log(me, ' slew ', death.id, ' with ', this) }
        }",
    );
    let bat = game.spawn("bat", SPOT);
    game.give("charm");
    game.give("charm");
    assert_eq!(game.health(bat).unwrap().current, 6.0);
    game.run(30);
    assert_eq!(game.logs, ["given", "hero:hero slew test:bat with test:charm"]);
    assert_eq!(game.health(game.hero()).unwrap().fraction(), 1.0);
}

#[test]
fn a_room_rule_runs_in_its_room_alone_and_starts_afresh() {
    let script = "
        state visits = 0
        on think {
            if tick == 10 or tick == 30 { enter_room('vault') }
            if tick == 20 { enter_room('arena:ground') }
        }
        room vault {
            tuning patience = 99
            state waited = 0
            on RoomEntered { visits += 1 }
            on think {
                waited += 1
                if waited == patience {
                    spawn('bat', hero.position - [0, 5])
                    set_tile([5.5, 5.5], 'pit')
                    log(visits, ' at ', tick, ' with ', count_foes())
                }
            }
        }";
    let mut game = plan("[room.vault.tuning]\npatience = 4", script).1.start();
    game.run(40);
    assert_eq!(game.logs, ["1 at 14 with 1", "2 at 34 with 1"]);
}

#[test]
fn scripts_alone_can_be_a_way_to_play() {
    let script = "rules duel {
        on RunStarted { enter_open_room(20, 10); spawn(pick_from('heroes'), [5, 5]) }
        on RoomEntered { offer('Arm', ['charm', 'upgrades:damage']) }
        on input { if tick == 3 { Input.choice = 1 } }
        on Chosen(it) { give(hero, it.option); kill(spawn('bat', [15, 5])) }
        on Died { Run.score = 70; add_score(stat(hero, 'damage') > 5); remember('wins', recall('wins') + 2); end_run('won') }
        on RunEnded(it) { log(it.outcome, recall('wins'), Room.size) }
    }";
    let (_scratch, folder) = scripted("[rules.duel]", script);
    let mut game = Plan::new("duel").with_mod(folder).start();
    game.run(5);
    assert_eq!((game.progress().outcome, game.progress().score), (Outcome::Won, 71));
    assert_eq!(game.logs, ["Won2(20, 10)"]);
}

#[derive(Event)]
struct Knock {
    entity: Entity,
    times: u8,
}

#[derive(Event)]
#[event(name = "test:Answer")]
struct Answer {
    loudness: f64,
}

#[derive(State, Default)]
struct Door {
    wear: Option<i16>,
}

linked_mod!(Knocker, |game| {
    game.component::<Door>();
    game.event::<Knock>();
    game.on(|cx, spawned: &Spawned| cx.emit(Knock { entity: spawned.entity, times: 3 }));
    game.on(|cx, knock: &Knock| {
        cx.log(format!(
            "{} {:?}",
            knock.times,
            cx.get::<Door>(knock.entity).and_then(|it| it.wear)
        ));
    });
    game.on(|cx, answer: &Answer| cx.log(answer.loudness));
});

#[test]
fn a_script_and_a_library_share_events_and_components_by_name() {
    let script = "use 'native:Knock'; use 'native:Door'
        event Answer { loudness = 1 }
        enemy bat {
            modify Knock(it) { it.times *= 1000; me.Door.wear -= 7; emit Answer(loudness = 0.5) }
        }";
    let (_scratch, plan) = plan("", script);
    let mut game = plan.with_linked::<Knocker>("native", "").start();
    game.logs.clear();
    game.spawn("bat", SPOT);
    assert_eq!(game.logs, ["255 Some(-7)", "0.5"]);
}

linked_mod!(Early, |game| game.each_tick(Phase::Think, |cx| cx.log("library")));
linked_mod!(Late, |game| game.each_tick(Phase::Think, |cx| cx.log("later mod")));

#[test]
fn a_mods_scripts_run_after_its_library_and_before_the_next_mod() {
    let scratch = emberkeep_tests::Scratch::default();
    scratch.write("a/scripts/a.ember", "on think { log('script') }");
    let folders = [("a", "[rules.none]"), ("b", "")]
        .map(|(id, data)| ModFolder::open(&scratch.data_mod(id, data)).unwrap());
    let data = folders.each_ref().map(|it| ModData::read(it, &mut FileCache::default()).unwrap());
    let roots =
        [emberkeep_api::__private::root::<Early>(), emberkeep_api::__private::root::<Late>()];
    let code = roots.map(|root| Arc::new(NativeCode::open(root, ()).unwrap()));
    let input = |it: usize| ModInput {
        folder: Some(&folders[it]),
        data: &data[it],
        code: Some(code[it].declarations()),
    };
    let content = emberkeep_content::assemble(&[input(0), input(1)], &[]).unwrap();
    let mods = [0, 1].map(|it| ModSlot { id: folders[it].id.clone(), code: code[it].clone() });
    let rules = content.find("none", &[Kind::Rules]).unwrap().id();
    let setup = Setup { seed: 1, rules, player: Player::Idle, depth: 1, room: None, hero: None };
    let mut sim = Sim::new(
        setup,
        &emberkeep_scripted::enlist(&mods, &content.catalog),
        content.catalog,
        Arc::new(()),
    )
    .unwrap();
    sim.tick([]).unwrap();
    let said = |mod_id: &str, message: &str| emberkeep_sim::Notice::Log {
        mod_id: mod_id.into(),
        message: message.into(),
    };
    assert_eq!(
        sim.take_notices(),
        [said("a", "library"), said("a", "script"), said("b", "later mod")]
    );
}

#[test]
fn sight_passes_over_foes_that_a_wall_hides() {
    let mut game = start(
        "upgrade charm { on think { log(nearest_foe(99).position.y, ' ', nearest_visible_foe(99).position) } }",
    );
    game.place(game.hero(), vec2(10.0, 17.0));
    (0..10)
        .for_each(|it| _ = game.spawn("bat", vec2(9.5 + (it % 2) as f32, 14.0 - (it / 2) as f32)));
    game.spawn("bat", vec2(22.0, 17.0));
    game.give("charm");
    assert_eq!(last_log(&game), "14 (22, 17)");
}

#[test]
fn the_examples_restore_in_lockstep_and_a_warm_tick_allocates_nothing() {
    let examples = Sdk::locate().unwrap().example_mods();
    let plan = Plan::new("arena")
        .with_mod(examples.join("spitfire"))
        .with_mod(examples.join("last-stand"));
    let (mut game, mut twin) = (plan.start(), plan.prepare());
    game.give("last-stand");
    for x in [12.0, 16.0, 20.0] {
        game.spawn("spitfire", vec2(x, 10.0));
    }
    game.run(300);
    twin.restore(&game.sim.keyframe());
    twin.sim.set_watched(true);
    let mut most_sparks = 0;
    for tick in 0..600 {
        if tick % 100 == 50 {
            twin.reload(&plan).unwrap();
        }
        game.run(1);
        twin.run(1);
        assert_eq!(game.sim.digest(), twin.sim.digest(), "at {tick}");
        most_sparks = most_sparks.max(game.bodies("spitfire:spark").len());
    }
    assert!(most_sparks >= 40, "only {most_sparks} sparks");
    let growing = crate::allocation::ticks_that_allocate(&mut game, 600);
    assert!(growing <= 5, "{growing} ticks of 600 allocated");
}

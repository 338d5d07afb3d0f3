//! Entities, events and effects, as a mod sees them.

use crate::linked_mod;
use emberkeep_api::prelude::*;
use emberkeep_sim::{Command, MAX_ENTITIES};
use emberkeep_tests::Plan;

const DUMMY: &str = "[enemy.dummy]\nhealth = 100\n[prop.pebble]\n";
const PLACE: Vec2 = vec2(5.5, 5.5);

#[derive(Event)]
struct Ping {
    count: u32,
}

#[test]
fn spawns_take_effect_at_once_and_despawns_are_heard_while_the_entity_can_be_read() {
    linked_mod!(Mod, |game| {
        game.enemy::<(), ()>("dummy").think(|cx, me, _, _| {
            // Enough to move every column under the running system.
            let pebbles: Vec<_> = (0..5000).map(|_| cx.spawn("pebble", PLACE)).collect();
            assert_eq!(cx.position_of(pebbles[4999]), Some(PLACE));
            me.teleport(vec2(6.5, 5.5));
            cx.despawn(me.entity());
            assert!(!cx.is_alive(me.entity()));
        });
        game.on(|cx, it: &Spawned| {
            if Some(it.id) == cx.id("dummy") {
                cx.log("spawned");
            }
        });
        game.on(|cx, it: &Despawned| {
            cx.log(format!("gone from {}", cx.position_of(it.entity).unwrap()))
        });
    });
    let mut game = Plan::new("arena").with_linked::<Mod>("test", DUMMY).start();
    game.logs.clear();
    game.command(Command::SpawnAt(game.id("dummy"), PLACE));
    game.run(1);
    assert_eq!(game.logs, ["spawned", "gone from [6.5, 5.5]"]);
    assert_eq!((game.bodies("dummy").len(), game.bodies("pebble").len()), (0, 5000));
}

#[test]
fn an_entity_hears_of_its_own_spawn_before_any_system_runs_for_it() {
    linked_mod!(Mod, |game| {
        game.each_tick(Phase::Think, |cx| {
            if cx.tick() == 1 {
                cx.spawn("pebble", PLACE);
            }
        });
        game.prop::<(), ()>("pebble")
            .on(|cx, _: &Spawned, _, _| cx.log("spawned"))
            .think(|cx, _, _, _| cx.log(format!("thinks at {}", cx.tick())));
    });
    let mut game = Plan::new("arena").with_linked::<Mod>("test", DUMMY).start();
    game.run(2);
    assert_eq!(game.logs, ["spawned", "thinks at 2"]);
}

#[test]
fn a_handle_never_names_a_later_entity() {
    linked_mod!(Mod, |_| {});
    let mut game =
        Plan::new("arena").with_linked::<Mod>("test", "[prop.mote]\nlifetime = 0.05").start();
    let first = game.spawn("mote", PLACE);
    game.run(5);
    let second = game.spawn("mote", PLACE);
    assert_eq!(first.0 >> 32, second.0 >> 32, "the slot is reused");
    assert!(game.body(first).is_none() && game.body(second).is_some());
}

#[test]
fn an_event_passes_every_modifier_in_load_order_then_takes_effect_then_is_observed() {
    linked_mod!(First, |game| {
        game.on(|cx, it: &Damage| {
            cx.log(format!("{} leaves {}", it.amount, cx.get::<Health>(it.entity).unwrap().current))
        });
        game.modify(|_, it: &mut Damage| it.amount += 1.0);
        game.enemy::<(), ()>("dummy")
            .think(|cx, me, _, _| cx.damage(me.entity(), cx.tick() as f32, "test"));
    });
    linked_mod!(Second, |game| {
        game.modify(
            |cx, it: &mut Damage| if it.amount == 3.0 { cx.cancel() } else { it.amount *= 10.0 },
        );
    });
    let mut game =
        Plan::new("arena").with_linked::<Second>("b", "").with_linked::<First>("a", DUMMY).start();
    game.spawn("dummy", PLACE);
    game.run(2);
    assert_eq!(game.logs, ["20 leaves 80", "40 leaves 40"]);
}

#[test]
fn a_chain_of_events_ends_even_if_it_forks() {
    linked_mod!(Chain, |game| {
        game.each_tick(Phase::Think, |cx| cx.emit(Ping { count: 1 }));
        game.on(|cx, ping: &Ping| {
            cx.update_global(|run: &mut Run| run.score = ping.count.into());
            cx.emit(Ping { count: ping.count + 1 });
        });
    });
    linked_mod!(Fork, |game| {
        game.each_tick(Phase::Think, |cx| cx.emit(Ping { count: 0 }));
        game.on(|cx, _: &Ping| (0..2).for_each(|count| cx.emit(Ping { count })));
    });
    let mut chain = Plan::new("arena").with_linked::<Chain>("chain", "").prepare();
    assert!(chain.tick_for_problems()[0].starts_with("chain: an event or spawn was dropped"));
    assert_eq!(chain.progress().score, 32);
    let mut fork = Plan::new("arena").with_linked::<Fork>("fork", "").prepare();
    assert!(fork.tick_for_problems()[0].starts_with("fork: an event or spawn was dropped"));
}

#[test]
fn mods_share_a_type_by_name_and_a_wrong_copy_is_refused() {
    #[derive(Event)]
    struct Rang {
        volume: u32,
        pitch: f32,
    }
    #[derive(Event)]
    #[event(name = "bell:Rang")]
    struct Heard {
        volume: u32,
    }
    #[derive(Event)]
    #[event(name = "bell:Rang")]
    struct Misheard {
        volume: f32,
    }
    linked_mod!(Bell, |game| {
        game.event::<Rang>();
        game.each_tick(Phase::Think, |cx| cx.emit(Rang { volume: 11, pitch: 1.0 }));
    });
    linked_mod!(Ear, |game| game.on(|cx, it: &Heard| cx.log(it.volume)));
    linked_mod!(WrongEar, |game| game.on(|cx, it: &Misheard| cx.log(it.volume)));
    let plan = Plan::new("arena").with_linked::<Bell>("bell", "");
    let mut game = plan.clone().with_linked::<Ear>("ear", "").start();
    assert_eq!(game.logs, ["11"]);

    let mut mods = game.mods.clone();
    let wrong = Plan::new("arena").with_linked::<WrongEar>("ear", "").prepare().mods;
    mods.retain(|it| it.id != "ear");
    mods.extend(wrong.into_iter().filter(|it| it.id == "ear"));
    let error =
        game.sim.reload(&mods, game.content.catalog.clone(), std::sync::Arc::new(())).unwrap_err();
    assert!(error.mod_id == "ear" && error.message.contains("volume, pitch"), "{error}");
    game.run(1);
    assert_eq!(game.logs, ["11", "11"]);
}

#[test]
fn an_edit_reaches_the_living_and_upgrades_already_held() {
    linked_mod!(Mod, |game| game
        .each_tick(Phase::Think, |cx| cx.log(cx.stat(cx.run().hero, "mass"))));
    let data = format!("{DUMMY}[upgrade.boots]\nadd.mass = 1\nmultiply.mass = 2");
    let plan = Plan::new("arena").set("hero.hero.mass=3").with_linked::<Mod>("test", &data);
    let mut game = plan.start();
    let dummy = game.spawn("dummy", PLACE);
    game.edit(dummy, "emberkeep:Health", |health: &mut Health| health.current = 25.0);
    game.give("boots");
    game.give("boots");
    assert_eq!(game.logs.last().unwrap(), "20");

    game.reload(
        &plan
            .set("upgrade.boots.add.mass=2")
            .set("enemy.dummy.health=200")
            .set("enemy.dummy.radius=0.3"),
    )
    .unwrap();
    game.run(1);
    assert_eq!(game.logs.last().unwrap(), "28");
    assert_eq!(
        (game.health(dummy).unwrap().current, game.body(dummy).unwrap().radius),
        (50.0, 0.3)
    );
}

#[test]
fn the_store_lasts_for_its_scope() {
    linked_mod!(Mod, |game| game.each_tick(Phase::Think, |cx| {
        for scope in [Scope::Room, Scope::Run] {
            let mut ticks: Vec<u32> = cx.load(scope, "ticks");
            ticks.push(cx.tick());
            cx.store(scope, "ticks", &ticks);
            cx.log(format!("{ticks:?}"));
        }
        if cx.tick() == 1 {
            cx.enter_open_room(8, 8);
        }
    }));
    let mut game = Plan::new("arena").with_linked::<Mod>("test", "").start();
    game.run(1);
    game.restore(&game.sim.keyframe());
    game.run(1);
    assert_eq!(game.logs[4..], ["[2]", "[0, 1, 2]"]);
}

#[test]
fn spawns_past_the_limit_are_refused_with_a_message() {
    linked_mod!(Mod, |game| game.each_tick(Phase::Resolve, |cx| {
        let spawned = (0..600_000).filter(|_| cx.spawn("pebble", PLACE) != Entity::NONE).count();
        cx.add_score(spawned as u64);
    }));
    let mut game = Plan::new("arena").with_linked::<Mod>("greedy", DUMMY).prepare();
    assert_eq!(
        game.tick_for_problems(),
        [format!("greedy: a spawn was refused: there can be {MAX_ENTITIES} entities at most")]
    );
    assert!((500_000..MAX_ENTITIES as u64).contains(&game.progress().score));
}

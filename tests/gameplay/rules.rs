//! The ways to play: the dungeon, the horde and the arena.

use crate::range::{HERO, Marksman, assert_near, range};
use crate::yard::{SECOND, Watch};
use emberkeep_api::{Entity, FigureKind, Kind, Outcome, Player, Room, Vec2, vec2};
use emberkeep_sim::Command;
use emberkeep_tests::{Game, Plan, Scratch};
use std::collections::BTreeSet;

/// In the top wall of [`room`].
const EXIT: &str = r#"<object type="door" x="144" y="0" width="32" height="32"/>"#;
/// Parts the west of a [`room`] from the east.
const PARTITION: &str = r#"x="320" y="0" width="16" height="320""#;

fn dungeon() -> Plan {
    Plan::new("dungeon")
}

/// A dungeon whose rooms are empty but for what their maps ask for.
fn quiet() -> Plan {
    dungeon().set("rules.dungeon.waves.most_threat=0")
}

/// Starts in 32 by 20 open tiles, with these Tiled objects.
fn room(plan: Plan, objects: &str) -> Game {
    let scratch = Scratch::default();
    let map = format!(
        r#"<map orientation="orthogonal" width="32" height="20" tilewidth="16" tileheight="16">
        <objectgroup><object type="hero" x="160" y="160"/>{objects}</objectgroup></map>"#
    );
    let plan = plan.with_mod(scratch.data_mod("range", crate::range::DUMMIES));
    let mut game = plan.map(scratch.write("room.tmx", map)).start();
    game.sim.set_watched(true);
    game
}

/// A marker in the east of a [`room`] that asks for an enemy.
fn spawn_of(enemy: &str) -> String {
    format!(
        r#"<object type="spawn" x="448" y="160">
        <properties><property name="enemy" value="{enemy}"/></properties></object>"#
    )
}

fn current_room(game: &Game) -> Room {
    game.sim.inspect(game.sim.root(), "emberkeep:Room").unwrap()
}

fn leaves_within(game: &mut Game, seconds: u32) -> bool {
    let room = current_room(game);
    game.run_until(seconds * SECOND, |game| current_room(game) != room)
}

fn enemies(game: &Game) -> Vec<Entity> {
    let kinds = game.content.catalog.definitions.iter().filter(|it| it.kind == Kind::Enemy);
    kinds.flat_map(|it| game.sim.bodies(it.id())).map(|(enemy, _)| enemy).collect()
}

fn count(game: &Game, name: &str) -> usize {
    game.bodies(name).len()
}

fn give_gems(game: &mut Game, gems: usize) {
    let gem = Command::SpawnAt(game.id("gem"), game.position(game.hero()));
    (0..gems).for_each(|_| game.command(gem.clone()));
    game.run(1);
}

/// The bot, with a hero that nothing can stop.
fn champion(plan: Plan) -> Plan {
    plan.player(Player::Bot).set("hero.hero.health=1e6").set("hero.hero.damage=1000")
}

#[test]
fn enemies_come_after_a_warning_and_away_from_the_hero() {
    let mut game = dungeon().start();
    assert!(game.run_until(2 * SECOND, |game| count(game, "summoning") > 0));
    let warnings = game.bodies("summoning");
    assert!(!game.run_until(SECOND / 2, |game| !enemies(game).is_empty()));
    assert!(game.run_until(SECOND, |game| enemies(game).len() == warnings.len()));
    let hero = game.position(game.hero());
    assert!(enemies(&game).iter().all(|&enemy| game.position(enemy).distance(hero) > 5.0));
}

#[test]
fn an_exit_opens_only_when_the_room_is_clear() {
    let mut game = room(quiet(), &(spawn_of("straw") + EXIT));
    game.input(|it| it.movement = Vec2::NEG_Y);
    assert!(!leaves_within(&mut game, 10));
    assert!(game.position(game.hero()).y > 2.0);

    game.place(game.bodies("straw")[0].0, vec2(10.0, 6.0));
    game.input(|it| (it.movement, it.aim, it.fire) = (Vec2::NEG_Y, Vec2::Y, true));
    assert!(leaves_within(&mut game, 2));
}

#[test]
fn a_hero_who_kills_quickly_is_sent_more_waves() {
    let waves = |damage: u32| {
        let plan = champion(dungeon()).set(&format!("hero.hero.damage={damage}"));
        let (mut game, mut waves, mut warnings) = (plan.start(), 0, 0);
        let left = game.run_until(180 * SECOND, |game| {
            waves += u32::from(count(game, "summoning") > warnings);
            warnings = count(game, "summoning");
            count(game, "way_on") > 0
        });
        assert!(left);
        waves
    };
    assert!(waves(1000) > waves(3));
}

#[test]
fn an_inner_door_opens_during_the_fight() {
    let gate = r#"<object type="door" x="192" y="128" width="16" height="64"/>"#;
    let mut game = room(quiet(), &(spawn_of("dummy") + gate));
    game.input(|it| it.movement = Vec2::X);
    let is_through = |game: &mut Game| game.position(game.hero()).x > 13.0;
    assert!(!game.run_until(SECOND / 2, is_through));
    assert!(game.run_until(20 * SECOND, is_through));
    assert_eq!(count(&game, "summoning") + count(&game, "dummy"), 1);
}

#[test]
fn slow_ground_slows_a_walk_but_not_a_dash() {
    let mud = r#"<object type="zone" x="0" y="0" width="512" height="320">
        <properties><property name="impedance" type="float" value="2"/></properties></object>"#;
    let mut game = room(quiet(), mud);
    let speeds = [false, true].map(|dash| {
        game.input(|it| (it.movement, it.dash) = (Vec2::X, dash));
        game.run(1);
        game.velocity(game.hero()).x
    });
    assert_near(speeds[0], 6.5 / 2.0);
    assert_near(speeds[1], 19.0);
}

#[test]
fn each_25_gems_buy_one_of_three_upgrades_on_the_way_out() {
    for (gems, upgrades) in [(24, 0), (25, 1), (60, 2)] {
        let mut game = room(quiet(), EXIT);
        give_gems(&mut game, gems);
        assert!(!game.run_until(2 * SECOND, |game| !game.offer().options.is_empty()));
        game.input(|it| it.movement = Vec2::NEG_Y);
        for _ in 0..upgrades {
            assert!(!leaves_within(&mut game, 3));
            assert_eq!(BTreeSet::from_iter(game.offer().options.iter()).len(), 3);
            game.input(|it| it.choice = Some(1));
        }
        assert!(leaves_within(&mut game, 3), "{gems} gems");
    }
}

#[test]
fn a_room_with_no_way_out_does_not_trap_the_run() {
    let walled_off = format!(
        r#"<object type="wall" {PARTITION}/><object type="door" x="400" y="0" width="32" height="32"/>"#
    );
    for objects in ["", &walled_off] {
        assert!(leaves_within(&mut room(quiet(), objects), 10));
    }
}

#[test]
fn an_enemy_out_of_reach_is_brought_to_the_hero_and_at_last_sent_away() {
    let mut game =
        room(quiet(), &format!(r#"<object type="wall" {PARTITION}/>{}"#, spawn_of("dummy")));
    game.run(3 * SECOND);
    let dummy = game.bodies("dummy")[0].0;
    assert!(game.run_until(30 * SECOND, |game| game.position(dummy).x < 20.0));
    assert!(leaves_within(&mut game, 130));
}

#[test]
fn deeper_floors_have_more_and_tougher_enemies() {
    let [shallow, deep, abyss] = [1, 3, u32::MAX].map(|depth| {
        let mut game = room(dungeon().depth(depth), &spawn_of("dummy"));
        assert!(game.run_until(3 * SECOND, |game| count(game, "dummy") == 1));
        (game.health(game.bodies("dummy")[0].0).unwrap().max, enemies(&game).len())
    });
    assert!(shallow.0 < deep.0 && deep.0 < abyss.0);
    assert!(shallow.1 < deep.1 && deep.1 < abyss.1);
}

#[test]
fn a_win_passes_through_three_floors_of_different_rooms_and_three_bosses() {
    let mut game = champion(dungeon()).start();
    let (mut rooms, mut bosses) = (BTreeSet::new(), Vec::new());
    let is_over = game.run_until(20 * 60 * SECOND, |game| {
        rooms.insert(current_room(game).id);
        for boss in ["bone-king", "mire-witch", "cinder-wyrm"] {
            if count(game, boss) > 0 && !bosses.iter().any(|&(seen, _)| seen == boss) {
                bosses.push((boss, game.progress().depth));
            }
        }
        game.sim.is_over()
    });
    assert!(is_over && game.progress().outcome == Outcome::Won);
    assert_eq!(bosses, [("bone-king", 1), ("mire-witch", 2), ("cinder-wyrm", 3)]);
    assert_eq!(rooms.len(), 18);
}

#[test]
fn a_lost_run_reports_its_figures() {
    let mut game = room(quiet().set("hero.hero.health=1"), &spawn_of("dummy"));
    give_gems(&mut game, 2);
    game.spawn("cactus", game.position(game.hero()));
    assert!(game.run_until(5 * SECOND, |game| game.progress().outcome == Outcome::Lost));
    let cues = game.sim.scene(false).cues.into_iter();
    let report = cues.filter(|it| it.figure.0.kind == FigureKind::Report).map(|it| it.text);
    let report: Vec<_> = report.collect();
    for line in ["Reached\tFloor 1, room 1", "Gems collected\t2", "Hits taken\t1"] {
        assert!(report.contains(&line.into()), "{report:?}");
    }
}

#[test]
fn a_new_mods_enemy_upgrade_and_room_turn_up_by_themselves() {
    let scratch = Scratch::default();
    let map =
        r#"<map orientation="orthogonal" width="21" height="13" tilewidth="16" tileheight="16"/>"#;
    scratch.write("newcomer/rooms/cell.tmx", map);
    let data = "[enemy.imp]\nhealth = 5\npools.enemies = 1\n\
                [upgrade.charm]\nadd.damage = 1\npools.upgrades = 5\n\
                [room.cell]\nmap = \"rooms/cell.tmx\"\npools.rooms = 1";
    let mut game = champion(dungeon()).with_mod(scratch.data_mod("newcomer", data)).start();
    let (mut enemy, mut upgrade, mut room) = (false, false, false);
    let all_came = game.run_until(20 * 60 * SECOND, |game| {
        enemy |= count(game, "imp") > 0;
        upgrade |= game.offer().options.contains(&game.id("charm"));
        room |= current_room(game).id == Some(game.id("cell"));
        enemy && upgrade && room
    });
    assert!(all_came, "enemy {enemy}, upgrade {upgrade}, room {room}");
}

#[test]
fn the_dungeon_can_be_won_without_either_upgrade_mod_or_both() {
    let plans = [dungeon().without("homing"), dungeon().without("upgrades")];
    for plan in plans.into_iter().chain([dungeon().without("homing").without("upgrades")]) {
        let mut game = champion(plan).depth(3).start();
        assert!(game.run_until(10 * 60 * SECOND, |game| game.progress().outcome == Outcome::Won));
    }
}

#[test]
fn the_arena_never_ends_and_its_hero_never_dies() {
    let mut game = range(&[]);
    game.spawn("cactus", HERO);
    game.run(30 * SECOND);
    assert!(!game.sim.is_over() && game.health(game.hero()).is_some());
    assert_eq!(enemies(&game).len(), 1);
}

#[test]
fn the_horde_grows_offers_upgrades_and_shows_its_checks() {
    let mut game = Plan::new("horde").start();
    game.sim.set_watched(true);
    game.shield_hero();
    let [first, second] = [(); 2].map(|()| {
        let before = enemies(&game).len();
        game.run(30 * SECOND);
        enemies(&game).len() - before
    });
    assert!(0 < first && first < second, "{first}, then {second}");

    let checks = game.sim.status().checks;
    assert!(0 < checks.bvh && checks.bvh < checks.brute_force);
    let texts: Vec<_> = game.texts().iter().map(|text| text.replace(',', "")).collect();
    assert!(texts.contains(&format!("BVH checks {}", checks.bvh)), "{texts:?}");
    assert!(texts.contains(&format!("brute-force checks {}", checks.brute_force)));

    give_gems(&mut game, 25);
    assert_eq!(game.offer().options.len(), 3);
}

#[test]
fn the_horde_overruns_an_idle_hero() {
    let mut game = Plan::new("horde").start();
    assert!(game.run_until(60 * SECOND, |game| game.progress().outcome == Outcome::Lost));
}

#[test]
fn the_stress_test_holds_its_numbers_while_shots_kill() {
    let plan = Plan::new("horde").set("rules.horde.enemies=400").set("rules.horde.shots=800");
    let mut game = plan.set("hero.hero.health=1").player(Player::Bot).start();
    assert_eq!(current_room(&game).size.element_product(), 400.0 * 16.0);
    let first = game.bodies("skeleton");
    for _ in 0..30 * SECOND {
        assert_eq!((count(&game, "skeleton"), count(&game, "spark")), (400, 800));
        assert_eq!(count(&game, "gem"), 0);
        game.run(1);
    }
    assert!(first.iter().filter(|&&(it, _)| game.body(it).is_none()).count() > 200);
    assert!(!game.sim.is_over() && game.health(game.hero()).is_some());
}

#[test]
fn the_horde_starts_without_skeletons() {
    for enemies in [0, 100] {
        let plan = Plan::new("horde").without("skeleton");
        let mut game = plan.set(&format!("rules.horde.enemies={enemies}")).start();
        game.run(5 * SECOND);
        assert!(!game.sim.is_over() && game.health(game.hero()).is_some());
    }
}

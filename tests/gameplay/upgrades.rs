//! What sets each upgrade apart, and how they combine. The victims are a stranger's.

use crate::range::{AHEAD, HERO, Marksman, assert_near, range, range_under};
use crate::yard::{SECOND, Watch, arena};
use emberkeep_api::{Body, Entity, Kind, Vec2, vec2};
use emberkeep_tests::Game;

/// What one volley takes from a dummy at this place, by the time that its last bolt is gone.
fn damage_at(place: Vec2, upgrades: &[&str]) -> f32 {
    let mut game = range(upgrades);
    let dummy = game.spawn("dummy", place);
    game.shoot_and_wait();
    game.lost(dummy)
}

fn damage(upgrades: &[&str]) -> f32 {
    damage_at(AHEAD, upgrades)
}

fn volley(upgrades: &[&str]) -> Vec<Body> {
    range(upgrades).shoot(Vec2::X).into_iter().map(|(_, bolt)| bolt).collect()
}

/// What a dummy loses to fire that is held for this long.
fn barrage(upgrades: &[&str], ticks: u32) -> f32 {
    let mut game = range(upgrades);
    let dummy = game.spawn("dummy", HERO + 2.0 * Vec2::X);
    game.input(|it| (it.aim, it.fire) = (Vec2::X, true));
    game.run(ticks);
    game.lost(dummy)
}

/// The angle that a volley covers, in degrees.
fn width(volley: &[Body]) -> f32 {
    2.0 * volley.iter().map(|bolt| bolt.velocity.to_angle().to_degrees()).fold(0.0, f32::max)
}

fn max_health(upgrades: &[&str]) -> f32 {
    let game = range(upgrades);
    game.health(game.hero()).unwrap().max
}

/// What an entity loses in this long from now.
fn loss_over(game: &mut Game, entity: Entity, ticks: u32) -> f32 {
    let before = game.lost(entity);
    game.run(ticks);
    game.lost(entity) - before
}

#[test]
fn there_are_over_twenty_and_each_has_a_card() {
    let game = range(&[]);
    let all = game.content.catalog.definitions.iter().filter(|it| it.kind == Kind::Upgrade);
    let carded = all.inspect(|it| assert!(it.sprite.is_some() && !it.description.is_empty()));
    assert!(carded.count() > 20);
}

#[test]
fn damage_stacks() {
    assert_near(damage(&["damage"]), 5.0 * 1.25);
    assert_near(damage(&["damage", "damage"]), 5.0 * 1.25 * 1.25);
}

#[test]
fn glass_cannon_trades_a_heart_for_damage() {
    assert_near(damage(&["glass_cannon"]), 5.0 * 1.6);
    assert_eq!(max_health(&["glass_cannon"]), 4.0);
}

#[test]
fn damage_modifiers_all_apply_whether_stats_or_code() {
    let mut game =
        range_under(arena().set("upgrade.crit.chance=1"), &["damage", "glass_cannon", "crit"]);
    let dummy = game.spawn("dummy", AHEAD);
    game.shoot_and_wait();
    assert_near(game.lost(dummy), 5.0 * 1.25 * 1.6 * 3.0);
}

#[test]
fn crit_triples_some_hits() {
    let gain = barrage(&["crit"], 40 * SECOND) / barrage(&[], 40 * SECOND);
    assert!((1.1..1.5).contains(&gain), "{gain}");
}

#[test]
fn fire_rate_shortens_the_delay() {
    assert_near(barrage(&["fire_rate"], 20 * SECOND) / barrage(&[], 20 * SECOND), 1.25);
}

#[test]
fn shot_count_adds_a_shot_for_each_stack() {
    assert_eq!(volley(&["shot_count"]).len(), 2);
    assert_eq!(volley(&["shot_count"; 3]).len(), 4);
}

#[test]
fn spread_widens_the_fan() {
    let (wide, narrow) = (volley(&["spread"]), volley(&["shot_count"; 2]));
    assert_eq!(wide.len(), narrow.len());
    assert!(width(&wide) > 1.5 * width(&narrow));
}

#[test]
fn shot_speed_quickens_shots() {
    assert_near(volley(&["shot_speed"])[0].velocity.x / volley(&[])[0].velocity.x, 1.3);
}

#[test]
fn range_reaches_further() {
    let far = HERO + 13.0 * Vec2::X;
    assert_eq!(damage_at(far, &[]), 0.0);
    assert!(damage_at(far, &["range"]) > 0.0);
}

#[test]
fn big_shots_hit_what_small_ones_miss() {
    let aside = AHEAD + 0.68 * Vec2::Y;
    assert_eq!(damage_at(aside, &[]), 0.0);
    assert!(damage_at(aside, &["big_shots"]) > 0.0);
}

#[test]
fn pierce_passes_through_one_more_enemy_for_each_stack() {
    for stacks in 0..3 {
        let mut game = range(&vec!["pierce"; stacks]);
        let row = [2.0, 4.0, 6.0, 8.0].map(|x| game.spawn("dummy", HERO + x * Vec2::X));
        game.shoot_and_wait();
        assert_eq!(row.iter().filter(|&&dummy| game.lost(dummy) == 5.0).count(), stacks + 1);
    }
}

#[test]
fn bounce_rebounds_once_for_each_stack() {
    for stacks in 0..3 {
        let mut game = range_under(arena().set("hero.hero.range=90"), &vec!["bounce"; stacks]);
        let (bolt, Body { mut velocity, .. }) = game.shoot(Vec2::Y)[0];
        let mut turns = 0;
        while let Some(body) = game.body(bolt) {
            turns += usize::from(body.velocity.dot(velocity) < 0.0);
            velocity = body.velocity;
            game.run(1);
        }
        assert_eq!(turns, stacks);
    }
}

#[test]
fn homing_bends_shots_more_for_each_stack() {
    let (near, far) = (AHEAD + 1.5 * Vec2::Y, AHEAD + 3.0 * Vec2::Y);
    assert_eq!(damage_at(near, &[]), 0.0);
    assert_eq!(damage_at(near, &["homing"]), 5.0);
    assert_eq!(damage_at(far, &["homing"]), 0.0);
    assert_eq!(damage_at(far, &["homing"; 3]), 5.0);
}

#[test]
fn knockback_throws_enemies_further() {
    let thrown = |upgrades| {
        let mut game = range(upgrades);
        let cactus = game.spawn("cactus", AHEAD);
        game.shoot_and_wait();
        game.run(SECOND);
        game.position(cactus).x - AHEAD.x
    };
    assert!(thrown(&["knockback"]) > 3.0 * thrown(&[]));
}

#[test]
fn max_health_adds_a_full_heart() {
    assert_eq!(max_health(&["max_health"]), 8.0);
    assert!(!range(&["max_health"]).is_hero_hurt());
}

#[test]
fn move_speed_quickens_the_hero() {
    let mut game = range(&["move_speed"]);
    game.input(|it| it.movement = Vec2::X);
    game.run(1);
    assert_near(game.velocity(game.hero()).x, 6.5 * 1.12);
}

#[test]
fn dash_cooldown_lets_the_hero_dash_sooner() {
    let wait = |upgrades| {
        let mut game = range(upgrades);
        game.input(|it| (it.movement, it.dash) = (Vec2::X, true));
        let first = game.sim.ticks();
        game.run(SECOND / 2);
        assert!(game.run_until(2 * SECOND, |game| game.velocity(game.hero()).x > 10.0));
        (game.sim.ticks() - first - 1) as f32
    };
    assert_near(wait(&[]) / wait(&["dash_cooldown"]), 1.4);
}

#[test]
fn magnet_draws_gems_from_further_away() {
    let collects = |upgrades| {
        let mut game = range(upgrades);
        game.spawn("gem", AHEAD);
        game.run_until(SECOND, |game| game.progress().score > 0)
    };
    assert!(collects(&["magnet"]) && !collects(&[]));
}

#[test]
fn a_rear_shot_gains_from_other_upgrades() {
    let behind = HERO - 3.0 * Vec2::X;
    assert_eq!(damage_at(behind, &[]), 0.0);
    assert_near(damage_at(behind + 0.8 * Vec2::Y, &["rear_shot", "damage", "homing"]), 6.25);
}

#[test]
fn explode_sets_off_a_chain_of_any_length() {
    let mut game = range_under(arena().set("upgrade.explode.radius=0.6"), &["explode"]);
    for index in 0..20 {
        game.spawn("straw", AHEAD + 0.9 * index as f32 * Vec2::X);
    }
    let dummy = game.spawn("dummy", AHEAD + 0.9 * Vec2::Y);
    game.shoot_and_wait();
    game.run(SECOND);
    assert!(game.bodies("straw").is_empty());
    assert_near(game.lost(dummy), 7.5);
}

#[test]
fn dash_blast_hurts_enemies_near_where_the_dash_began() {
    let mut game = range(&["dash_blast"]);
    let [near, far] = [2.0, 4.0].map(|y| game.spawn("dummy", HERO + y * Vec2::Y));
    game.input(|it| (it.movement, it.dash) = (Vec2::X, true));
    game.run(SECOND);
    assert_eq!([near, far, game.hero()].map(|it| game.lost(it)), [15.0, 0.0, 0.0]);
}

#[test]
fn wisps_burn_enemies_and_eat_shots() {
    let mut game = range(&["orbit", "orbit"]);
    let dummy = game.spawn("dummy", HERO + 1.5 * Vec2::X);
    let dart = game.spawn("dart", HERO + vec2(1.06, 1.06));
    game.run(2 * SECOND);
    assert_eq!(game.bodies("wisp").len(), 2);
    assert!(game.lost(dummy) > 0.0 && game.body(dart).is_none());
}

#[test]
fn burn_goes_on_hurting_for_a_while() {
    let afterburn = |upgrades| {
        let mut game = range(upgrades);
        let dummy = game.spawn("dummy", AHEAD);
        game.shoot_and_wait();
        [4 * SECOND, 4 * SECOND].map(|time| loss_over(&mut game, dummy, time))
    };
    let [once, twice] = [afterburn(&["burn"]), afterburn(&["burn", "burn"])];
    assert!(once[0] > 5.0 && once[1] == 0.0, "{once:?}");
    assert_near(twice[0], 2.0 * once[0]);
}

#[test]
fn poison_builds_up_with_each_hit() {
    let aftermath = |hits| {
        let mut game = range(&["poison"]);
        let dummy = game.spawn("dummy", HERO + 7.0 * Vec2::X);
        (0..hits).for_each(|_| game.shoot_and_wait());
        loss_over(&mut game, dummy, 96)
    };
    assert!(aftermath(1) > 0.0);
    assert_near(aftermath(4), 4.0 * aftermath(1));
}

#[test]
fn frost_slows_for_a_while() {
    let mut game = range_under(arena().set("hero.hero.knockback=0"), &["frost"]);
    let slime = game.spawn("slime", HERO + 10.0 * Vec2::X);
    let pace = |game: &mut Game| {
        game.run(SECOND / 4);
        game.velocity(slime).length()
    };
    let normal = pace(&mut game);
    game.shoot_and_wait();
    assert_near(pace(&mut game), 0.75 * normal);
    game.run(2 * SECOND);
    assert_near(pace(&mut game), normal);
}

#[test]
fn shield_blocks_one_hit_and_recharges() {
    let mut game = range_under(arena().set("upgrade.shield.recharge=5"), &["shield"]);
    let mut lost_to_a_dart = |wait| {
        game.run(wait * SECOND);
        game.command(emberkeep_sim::Command::SpawnAt(game.id("dart"), HERO));
        let hero = game.hero();
        loss_over(&mut game, hero, 2)
    };
    assert_eq!([0, 2, 4].map(&mut lost_to_a_dart), [0.0, 1.0, 0.0]);
}

#[test]
fn leech_heals_after_enough_kills() {
    let mut game = range_under(arena().set("upgrade.leech.kills=2"), &["leech"]);
    game.set_health(game.hero(), 1.0);
    let health = [(); 2].map(|()| {
        game.spawn("straw", HERO + 8.0 * Vec2::X);
        game.shoot_and_wait();
        game.health(game.hero()).unwrap().current
    });
    assert_eq!(health, [1.0, 2.0]);
}

#[test]
fn thorns_hurt_the_attacker() {
    let mut game = range(&["thorns"]);
    let cactus = game.spawn("cactus", HERO);
    assert_eq!((game.lost(game.hero()), game.lost(cactus)), (1.0, 40.0));
}

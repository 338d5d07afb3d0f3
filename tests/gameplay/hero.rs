//! The hero, and what it picks up.

use crate::range::{AHEAD, HERO, Marksman, assert_near, range, range_under};
use crate::yard::{SECOND, Watch, arena};
use emberkeep_api::{FigureKind, Look, Vec2, vec2};

#[test]
fn it_walks_at_its_speed_and_stops_at_once() {
    let mut game = range_under(arena().set("hero.hero.speed=4"), &[]);
    game.input(|it| it.movement = Vec2::X);
    game.run(SECOND);
    game.input(|_| {});
    game.run(SECOND);
    assert_near(game.position(game.hero()).x - HERO.x, 4.0);
}

#[test]
fn holding_fire_shoots_at_a_steady_rate_for_its_damage() {
    let mut game = range(&[]);
    let dummy = game.spawn("dummy", AHEAD);
    game.input(|it| (it.aim, it.fire) = (Vec2::X, true));
    game.run(3 * SECOND);
    game.input(|_| {});
    game.run(SECOND);
    assert_near(game.lost(dummy), 9.0 * 5.0);
}

#[test]
fn a_dash_is_fast_passes_through_harm_and_must_recharge() {
    let mut game = range(&[]);
    game.spawn("cactus", HERO + vec2(1.5, 0.0));
    game.input(|it| (it.movement, it.dash) = (Vec2::X, true));
    game.run(12);
    assert!(game.position(game.hero()).x > HERO.x + 3.0);
    assert!(!game.is_hero_hurt());

    let is_dashing = |game: &mut emberkeep_tests::Game| game.velocity(game.hero()).x > 10.0;
    assert!(!game.run_until(SECOND, is_dashing));
    assert!(game.run_until(SECOND, is_dashing));
}

#[test]
fn a_hit_makes_it_safe_for_a_moment() {
    let mut game = range(&[]);
    game.spawn("cactus", HERO);
    game.run(SECOND / 2);
    assert_eq!(game.lost(game.hero()), 1.0);
    game.spawn("cactus", HERO);
    game.run(SECOND);
    assert_eq!(game.lost(game.hero()), 2.0);
}

#[test]
fn a_kill_scores_and_drops_gems_that_blink_and_expire() {
    let mut game = range(&[]);
    game.spawn("straw", AHEAD + Vec2::X);
    game.shoot_and_wait();
    assert_eq!(game.progress().score, 70);
    let gems = game.bodies("gem");
    assert_eq!(gems.len(), 3);

    let is_hidden = |game: &mut emberkeep_tests::Game| {
        game.sim.inspect::<Look>(gems[0].0, "emberkeep:Look").unwrap().hidden
    };
    assert!(!game.run_until(3 * SECOND, is_hidden));
    assert!(game.run_until(3 * SECOND, is_hidden));
    assert!(game.run_until(4 * SECOND, |game| game.bodies("gem").is_empty()));
    assert_eq!(game.progress().score, 70);
}

#[test]
fn a_gem_nearby_flies_to_the_hero_and_shows_on_the_hud() {
    let mut game = range(&[]);
    game.spawn("gem", HERO + vec2(1.8, 0.0));
    assert!(game.run_until(SECOND, |game| game.bodies("gem").is_empty()));
    let texts = game.texts();
    assert!(texts.contains(&"1 / 25".into()) && texts.contains(&"Score 5".into()), "{texts:?}");
}

#[test]
fn a_heart_waits_until_the_hero_is_hurt() {
    let mut game = range(&[]);
    let heart = game.spawn("heart", HERO);
    game.run(20 * SECOND);
    game.set_health(game.hero(), 1.0);
    assert_eq!(game.health(game.hero()).unwrap().current, 3.0);
    assert!(game.body(heart).is_none());
}

#[test]
fn a_hit_on_any_enemy_shows_its_damage() {
    let mut game = range(&[]);
    game.spawn("dummy", AHEAD);
    game.shoot_and_wait();
    let cues = game.sim.scene(false).cues;
    assert!(cues.iter().any(|cue| cue.figure.0.kind == FigureKind::Popup && cue.text == "5"));
}

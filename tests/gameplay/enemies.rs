//! What sets each enemy apart.

use crate::yard::{SECOND, Watch, arena, yard};
use emberkeep_api::{Entity, Outcome, Player, Vec2, vec2};
use emberkeep_tests::{Game, Plan};

const HERO: Vec2 = vec2(10.0, 10.0);
/// Stands between [`HERO`] and [`BEYOND`], with a way round at each end.
const SCREEN: [f32; 4] = [13.0, 4.0, 2.0, 12.0];
const BEYOND: Vec2 = vec2(18.0, 10.0);
/// No enemy walks this fast, in tiles a second.
const RUSHING: f32 = 8.0;

fn is_rushing(game: &Game, enemy: Entity) -> bool {
    game.velocity(enemy).length() > RUSHING
}

/// Runs through the enemy's next rush, and gives its place at each tick of it.
fn rush(game: &mut Game, enemy: Entity) -> Vec<Vec2> {
    assert!(game.run_until(5 * SECOND, |game| is_rushing(game, enemy)), "it never set off");
    let mut places = vec![game.position(enemy)];
    let ended = game.run_until(10 * SECOND, |game| {
        places.push(game.position(enemy));
        game.is_stunned(enemy) || !is_rushing(game, enemy)
    });
    assert!(ended, "it never stopped");
    places
}

/// How far a path strays from the line between its ends.
fn bow(path: &[Vec2]) -> f32 {
    let across = (path[path.len() - 1] - path[0]).normalize().perp();
    path.iter().map(|&place| (place - path[0]).dot(across).abs()).fold(0.0, f32::max)
}

#[test]
fn a_skeleton_wanders_until_the_hero_is_near_and_then_chases() {
    let plan = arena().set("enemy.skeleton.sight=5").set("enemy.skeleton.bow_range=0");
    let mut game = yard(plan, vec2(1.0, 1.0), &[]);
    let start = vec2(26.0, 15.0);
    let skeleton = game.spawn("skeleton", start);
    assert!(game.run_until(5 * SECOND, |game| game.position(skeleton).distance(start) > 1.0));
    assert!(game.position(skeleton).length() > 20.0);

    game.place(skeleton, vec2(4.0, 4.0));
    assert!(game.run_until(3 * SECOND, |game| game.is_hero_hurt()));
}

#[test]
fn a_skeleton_fires_arrows_at_a_hero_that_it_can_see() {
    let plan = arena().set("enemy.skeleton.speed=0");
    let mut game = yard(plan, HERO, &[SCREEN]);
    let skeleton = game.spawn("skeleton", vec2(16.0, 10.0));
    assert!(!game.run_until(8 * SECOND, |game| !game.bodies("arrow").is_empty()));

    game.place(skeleton, vec2(4.0, 10.0));
    assert!(game.next_volley("arrow").heading().abs_diff_eq(Vec2::X, 0.01));
    assert!(game.run_until(2 * SECOND, |game| game.is_hero_hurt()));
}

#[test]
fn a_slime_comes_slowly_round_walls_from_afar_and_hurts_on_contact() {
    let mut game = yard(arena(), HERO, &[SCREEN]);
    let slime = game.spawn("slime", vec2(30.0, 10.0));
    let arrived = game.run_until(40 * SECOND, |game| {
        assert!(game.velocity(slime).length() < 2.5);
        game.is_hero_hurt()
    });
    assert!(arrived && game.position(slime).distance(HERO) < 1.0);
}

#[test]
fn an_ogre_roams_while_it_cannot_see_the_hero() {
    let mut game = yard(arena(), HERO, &[[13.0, 0.0, 2.0, 20.0]]);
    let ogre = game.spawn("ogre", BEYOND);
    let mut strayed = 0.0_f32;
    assert!(!game.run_until(10 * SECOND, |game| {
        strayed = strayed.max(game.position(ogre).distance(BEYOND));
        is_rushing(game, ogre)
    }));
    assert!(strayed > 1.0);
}

#[test]
fn an_ogre_warns_charges_straight_into_a_wall_and_is_stunned_for_a_while() {
    let mut game = yard(arena(), HERO, &[[3.0, 0.0, 1.0, 20.0]]);
    let ogre = game.spawn("ogre", BEYOND);
    game.run(SECOND / 3);
    assert!(game.is_warning() && game.position(ogre) == BEYOND);

    // It does not follow a hero who steps aside.
    game.place(game.hero(), vec2(10.0, 14.0));
    assert!(rush(&mut game, ogre).iter().all(|place| (place.y - 10.0).abs() < 0.01));
    let crash = game.position(ogre);
    assert!(crash.x < 4.8 && !game.is_hero_hurt());
    game.run(SECOND);
    assert!(game.is_stunned(ogre) && game.position(ogre).distance(crash) < 0.01);
    assert!(game.run_until(5 * SECOND, |game| is_rushing(game, ogre)));
}

#[test]
fn a_graze_does_not_end_a_charge_but_the_corner_does() {
    let mut game = yard(arena(), vec2(15.0, 0.35), &[]);
    game.shield_hero();
    let ogre = game.spawn("ogre", vec2(22.0, 1.5));
    let path = rush(&mut game, ogre);
    assert!(path.iter().any(|place| place.y < 0.75 && place.x > 10.0), "it never grazed");
    assert!(game.position(ogre).x < 1.0 && game.is_stunned(ogre));
}

#[test]
fn an_ogre_gives_up_a_charge_that_meets_no_wall() {
    let mut game = yard(arena().set("enemy.ogre.longest_charge=0.5"), vec2(20.0, 10.0), &[]);
    let ogre = game.spawn("ogre", vec2(29.0, 10.0));
    assert!(rush(&mut game, ogre).len() < 35 && !game.is_stunned(ogre));
}

#[test]
fn a_wolf_dashes_through_the_hero_in_a_short_arc() {
    for seed in 1..=4 {
        let mut game = yard(arena().seed(seed), HERO, &[]);
        let wolf = game.spawn("wolf", BEYOND);
        assert!(game.run_until(3 * SECOND, |game| game.is_warning()));
        let path = rush(&mut game, wolf);
        assert!(bow(&path) > 1.0 && path[0].distance(game.position(wolf)) < 8.0);
        assert!(game.is_hero_hurt() && !game.is_stunned(wolf));
    }
}

#[test]
fn a_wolf_is_stunned_by_a_wall() {
    let mut game = yard(arena(), vec2(0.5, 10.0), &[]);
    let wolf = game.spawn("wolf", vec2(4.0, 10.0));
    rush(&mut game, wolf);
    assert!(game.is_stunned(wolf));
}

#[test]
fn a_ghost_comes_straight_through_walls_from_any_distance() {
    let mut game = yard(arena(), HERO, &[[13.0, 0.0, 4.0, 20.0]]);
    let ghost = game.spawn("ghost", vec2(31.0, 10.0));
    let arrived = game.run_until(20 * SECOND, |game| {
        assert!((game.position(ghost).y - 10.0).abs() < 0.5);
        game.is_hero_hurt()
    });
    assert!(arrived);
}

#[test]
fn a_ghost_gains_pace_until_it_is_hurt() {
    let mut game = yard(arena(), vec2(2.0, 10.0), &[]);
    let ghost = game.spawn("ghost", vec2(31.0, 10.0));
    assert!(game.run_until(20 * SECOND, |game| game.position(ghost).x < 11.0));
    let pace = game.velocity(ghost).length();
    game.input(|input| (input.aim, input.fire) = (Vec2::X, true));
    assert!(game.run_until(SECOND, |game| game.health(ghost).unwrap().fraction() < 1.0));
    game.input(|_| {});
    game.run(SECOND / 2);
    assert!(game.velocity(ghost).length() < 0.7 * pace);
}

#[test]
fn a_mage_warns_then_casts_a_fan_of_orbs() {
    let mut game = yard(arena().set("enemy.mage.summon_chance=0"), HERO, &[]);
    game.spawn("mage", BEYOND);
    let volley = game.next_volley("mage:orb");
    assert!(volley.shots.len() > 1 && volley.warning > SECOND / 3);
    assert!(volley.heading().abs_diff_eq(Vec2::NEG_X, 0.01));
}

#[test]
fn a_mage_backs_away() {
    let mut game = yard(arena(), HERO, &[]);
    let mage = game.spawn("mage", vec2(12.0, 10.0));
    assert!(game.run_until(5 * SECOND, |game| game.position(mage).distance(HERO) > 4.5));
}

/// A mage that summons whenever it can, and has had time to.
fn summoner(plan: Plan) -> Game {
    let plan = plan.set("enemy.mage.summon_chance=1").set("enemy.mage.most_minions=8");
    let mut game = yard(plan.set("enemy.mage.rest=0.1"), HERO, &[]);
    game.shield_hero();
    game.spawn("mage", BEYOND);
    game.run(20 * SECOND);
    game
}

#[test]
fn a_mage_summons_skeletons_and_ghosts_up_to_a_limit() {
    let mut game = summoner(arena());
    let [skeletons, ghosts] = ["skeleton", "ghost"].map(|name| game.bodies(name).len());
    assert!(skeletons > 0 && ghosts > 0);
    assert_eq!(skeletons + ghosts, 8);
    game.next_volley("mage:orb");
}

#[test]
fn a_mage_makes_do_when_either_minion_is_off_or_both() {
    for (off, left) in [("skeleton", "ghost"), ("ghost", "skeleton")] {
        assert_eq!(summoner(arena().without(off)).bodies(left).len(), 8);
    }
    summoner(arena().without("skeleton").without("ghost")).next_volley("mage:orb");
}

#[test]
fn the_game_is_won_with_any_one_enemy_or_boss_removed() {
    let enemies = ["ghost", "mage", "ogre", "skeleton", "slime", "wolf"];
    for off in enemies.into_iter().chain(["bone-king", "mire-witch", "cinder-wyrm"]) {
        // A strong hero and short floors, so that every floor and boss is met quickly.
        let plan = Plan::new("dungeon").player(Player::Bot).without(off);
        let plan = plan.set("rules.dungeon.rooms_per_floor=1").set("hero.hero.damage=80");
        let mut game = plan.start();
        game.shield_hero();
        let ended = game.run_until(600 * SECOND, |game| game.sim.is_over());
        assert!(ended && game.progress().outcome == Outcome::Won, "without {off}");
    }
}

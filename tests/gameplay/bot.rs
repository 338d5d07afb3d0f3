//! The bot's skills, and the balance of the game that it measures.

use crate::range::{AHEAD, HERO, Marksman, range_under};
use crate::yard::{SECOND, Watch, arena};
use emberkeep_api::{Body, Outcome, Player, Run, Vec2, vec2};
use emberkeep_tests::{Game, Plan};
use std::sync::atomic::{AtomicU64, Ordering};

const MINUTE: u32 = 60 * SECOND;
/// A run that has not ended by then is stuck.
const LONGEST_RUN: u32 = 25 * MINUTE;

fn bot_on_range(settings: &[&str]) -> Game {
    let alert = arena().player(Player::Bot).set("status.autopilot.lapses=0");
    range_under(settings.iter().fold(alert, |plan, it| plan.set(it)), &[])
}

/// Plays a dungeon for each seed, on every core, and gives how and when each ended.
fn play(player: Player, seeds: u64) -> Vec<(u64, Run, u32)> {
    let next = AtomicU64::new(0);
    let work = || {
        let seeds = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
            .take_while(|&it| it < seeds);
        let ended = seeds.map(|seed| {
            let mut game = Plan::new("dungeon").player(player).seed(seed).start();
            assert!(game.run_until(LONGEST_RUN, |game| game.sim.is_over()), "seed {seed} is stuck");
            (seed, game.progress(), game.sim.ticks())
        });
        ended.collect::<Vec<_>>()
    };
    std::thread::scope(|scope| {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    })
}

#[test]
fn it_leads_a_moving_target() {
    let mut game = bot_on_range(&["hero.hero.speed=0"]);
    let cactus = game.spawn("cactus", AHEAD + vec2(2.0, -6.0));
    for _ in 0..2 * SECOND {
        game.edit(cactus, "emberkeep:Motor", |it: &mut emberkeep_api::Motor| {
            it.push = 6.0 * Vec2::Y
        });
        game.run(1);
    }
    assert!(game.lost(cactus) >= 10.0);
}

#[test]
fn it_steps_aside_from_shots() {
    let mut game = bot_on_range(&[]);
    for _ in 0..10 {
        let dart = game.spawn("dart", game.position(game.hero()) + 6.0 * Vec2::X);
        game.edit(dart, "emberkeep:Body", |it: &mut Body| it.velocity = 8.0 * Vec2::NEG_X);
        game.run(SECOND);
    }
    assert!(!game.is_hero_hurt());
}

#[test]
fn it_gets_out_of_the_way_of_charges() {
    let mut game = bot_on_range(&["enemy.ogre.health=1e6"]);
    game.spawn("ogre", AHEAD);
    assert!(!game.run_until(30 * SECOND, |game| game.is_hero_hurt()));
}

#[test]
fn it_walks_round_a_wall_for_a_gem() {
    let mut game = crate::yard::yard(arena().player(Player::Bot), HERO, &[[8.0, 5.0, 1.0, 10.0]]);
    game.spawn("gem", AHEAD + 3.0 * Vec2::X);
    assert!(game.run_until(5 * SECOND, |game| game.progress().score > 0));
}

#[test]
fn it_leaves_a_persons_hero_alone() {
    let mut game = range_under(arena(), &[]);
    let dummy = game.spawn("dummy", AHEAD);
    game.run(SECOND);
    assert_eq!((game.position(game.hero()), game.lost(dummy)), (HERO, 0.0));
}

#[test]
fn an_idle_hero_always_loses() {
    for (seed, run, _) in play(Player::Idle, 200) {
        assert_eq!(run.outcome, Outcome::Lost, "seed {seed}");
    }
}

#[test]
fn over_200_seeds_it_wins_a_fair_share_in_a_fair_time() {
    let mut wins = play(Player::Bot, 200);
    wins.retain(|(_, run, _)| run.outcome == Outcome::Won);
    wins.sort_by_key(|&(_, _, ticks)| ticks);
    let minutes: Vec<_> = wins.iter().map(|&(_, _, ticks)| ticks as f32 / MINUTE as f32).collect();
    println!("{} wins, taking these minutes: {minutes:.1?}", wins.len());
    assert!((40..=140).contains(&wins.len()));
    assert!(minutes.iter().all(|minutes| (8.0..=15.0).contains(minutes)));
}

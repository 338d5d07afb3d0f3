//! A sandboxed build plays as the native one does.

use emberkeep_api::Player;
use emberkeep_sim::Keyframe;
use emberkeep_tests::{Game, Plan};

fn twins(plan: Plan) -> [Game; 2] {
    [plan.start(), plan.sandboxed(|_| true).start()]
}

fn play_alike([native, sandboxed]: &mut [Game; 2], ticks: u32) {
    native.run(ticks);
    sandboxed.run(ticks);
    assert_eq!(sandboxed.sim.digest(), native.sim.digest(), "by tick {}", native.sim.ticks());
}

#[test]
fn the_whole_base_game_plays_twenty_seeds_to_their_ends_with_the_native_hashes() {
    let play = |seed| {
        let mut games = twins(Plan::new("dungeon").player(Player::Bot).seed(seed));
        while !games[0].sim.is_over() {
            assert!(games[0].sim.ticks() < 100_000, "seed {seed} is stuck");
            play_alike(&mut games, 500);
        }
        assert_eq!(games[1].sim.status(), games[0].sim.status());
    };
    std::thread::scope(|scope| {
        scope.spawn(|| (1..=10).for_each(play));
        (11..=20).for_each(play);
    });
}

#[test]
fn the_examples_play_and_draw_alike_and_a_save_moves_between_the_builds() {
    let plan = Plan::new("dungeon").with_examples().player(Player::Bot).seed(5).depth(2);
    let mut games = twins(plan.set("config.flood.chance=1").set("hero.hero.health=200"));
    for game in &mut games {
        game.sim.set_watched(true);
        for enemy in ["worm", "necromancer", "spitfire:spitfire"] {
            game.command(emberkeep_sim::Command::Spawn(game.id(enemy), 1));
        }
        for upgrade in ["second_heart", "homing", "lightning", "charm", "fox_whistle"] {
            game.give(upgrade);
        }
    }
    for _ in 0..4 {
        for _ in 0..600 {
            play_alike(&mut games, 1);
            let [native, sandboxed] =
                games.each_mut().map(|it| rmp_serde::to_vec(&it.sim.scene(false)).unwrap());
            assert!(native == sandboxed, "they draw otherwise at tick {}", games[0].sim.ticks());
        }
        let saves = games.each_ref().map(|it| it.sim.keyframe().to_stored());
        for (game, save) in games.iter_mut().zip(saves.iter().rev()) {
            game.restore(&Keyframe::from_stored(save).unwrap());
            game.sim.set_watched(true);
        }
    }
    assert_eq!(games[0].logs, games[1].logs);
}

#[test]
fn what_a_library_runs_on_many_threads_a_module_runs_alike_on_one() {
    let plan = Plan::new("horde").player(Player::Bot).set("rules.horde.enemies=1500");
    let mut games = twins(plan.set("enemy.skeleton.sight=60").set("enemy.skeleton.bow_range=60"));
    play_alike(&mut games, 200);
    assert!(games[1].bodies("arrow").len() > 100);
}

#[test]
fn the_base_mods_have_fuel_for_twenty_five_thousand_enemies() {
    let plan = Plan::new("horde").player(Player::Bot).set("rules.horde.enemies=25000");
    play_alike(&mut twins(plan.set("rules.horde.shots=50000")), 12);
}

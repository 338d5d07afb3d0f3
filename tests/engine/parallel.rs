//! Systems whose rows are shared among threads.

use crate::linked_mod;
use emberkeep_api::prelude::*;
use emberkeep_sim::{Command, Halt};
use emberkeep_tests::{Game, Plan};

fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[test]
fn a_swarm_has_one_hash_on_any_number_of_threads_restored_or_not() {
    let plan = Plan::new("horde").player(Player::Bot).set("rules.horde.enemies=5000");
    let plan = plan
        .set("rules.horde.shots=10000")
        .set("enemy.skeleton.sight=40")
        .set("enemy.skeleton.bow_range=40");
    let play = |(threads, restores)| {
        let mut game = plan.start();
        game.give("homing");
        on_threads(threads, move || {
            for _ in 0..8 {
                game.run(30);
                if restores {
                    game.restore(&game.sim.keyframe());
                }
            }
            assert!(game.bodies("arrow").len() > 20 && game.progress().score > 0);
            game.sim.digest()
        })
    };
    let alone = play((1, false));
    for other in [(2, false), (5, true)] {
        assert_eq!(play(other), alone, "{other:?}");
    }
}

const MOTES: u32 = 3000;

#[derive(State, Default)]
struct Mote {
    luck: f32,
}

/// Some motes, a tick after they came.
fn motes<E: emberkeep_api::__private::Entry>() -> Game {
    let mut game = Plan::new("arena").with_linked::<E>("test", "[prop.mote]").start();
    (0..MOTES).for_each(|_| game.command(Command::SpawnAt(game.id("mote"), vec2(9.0, 9.0))));
    game.logs.clear();
    game
}

#[test]
fn what_is_left_for_later_runs_in_the_order_of_the_rows_after_them_all() {
    linked_mod!(Mod, |game| {
        game.prop::<Mote, ()>("mote").think_in_parallel(|cx, _, mote, _| {
            mote.luck = cx.random(1.0..2.0);
            if cx.chance(0.01) {
                cx.later(|cx| {
                    let last = *cx.entities_with::<Mote>().last().unwrap();
                    assert!(cx.get::<Mote>(last).unwrap().luck >= 1.0);
                    cx.log(format!("{:020}", cx.me().0));
                });
            }
        });
    });
    let [one, four] = [1, 4].map(|threads| {
        let mut game = motes::<Mod>();
        on_threads(threads, || game.run(1));
        game.logs
    });
    assert!((10..60).contains(&one.len()) && one.is_sorted(), "{one:?}");
    assert_eq!(one, four);
}

#[test]
fn a_mistake_or_a_panic_on_any_thread_is_the_mods() {
    linked_mod!(Mod, |game| {
        game.prop::<Mote, ()>("mote");
        game.system_in_parallel(Phase::Steer, |cx: &mut ParallelCx, me: &mut Actor, _: &Mote| {
            me.set_velocity(Vec2::NAN);
            assert!(cx.tick() < 2 || cx.me().0 >> 32 < 2500, "a late mote");
        });
    });
    let mut game = motes::<Mod>();
    let problems = on_threads(4, || game.tick_for_problems());
    assert_eq!(problems, ["test: a value was refused: a velocity must be finite"]);
    let fault = on_threads(4, || game.sim.tick([])).unwrap_err();
    let Halt::Panic(panic) = fault.halt else { panic!("{fault:?}") };
    assert_eq!((&*fault.mod_id, &*panic.message), ("test", "a late mote"));
    assert!(panic.file.ends_with("parallel.rs"), "{panic:?}");
}

//! Shots are kept apart from all else, and no mod can tell.

use crate::linked_mod;
use emberkeep_api::prelude::*;
use emberkeep_tests::{Game, Plan};

const DATA: &str = "[shot.dart]\nspeed = 6\nrange = 3\n[prop.post]";
const START: Vec2 = vec2(6.0, 4.0);

#[derive(State, Default)]
struct Marked {}

fn start<E: emberkeep_api::__private::Entry>(data: &str) -> Game {
    let mut game = Plan::new("arena").with_linked::<E>("test", data).start();
    game.logs.clear();
    game
}

fn darts(cx: &mut Cx, count: usize) -> Vec<Entity> {
    let fire = |row| cx.fire_from(Entity::NONE, "dart", START + Vec2::Y * row as f32, Vec2::X);
    (0..count).map(fire).collect()
}

#[test]
fn one_system_writes_the_records_of_shots_and_of_others_and_intent_lasts_a_tick() {
    linked_mod!(Mod, |game| {
        game.each_tick(Phase::Input, |cx| {
            if cx.tick() == 2 {
                let (before, post) = (darts(cx, 2), cx.spawn("post", START));
                [before[1], post].into_iter().for_each(|it| cx.set(it, Marked {}));
            }
        });
        game.system(Phase::Think, |cx: &mut Cx, me: &mut Actor, _: &Marked, it: &Identity| {
            if cx.tick() == 3 {
                me.lift(2.0);
                me.wander();
            }
            let (look, motor) = (cx.get::<Look>(cx.me()).unwrap(), me.motor());
            if cx.tick() > 2 {
                cx.log(format!("{} {} {:?}", cx.name_of(it.id), look.lift, motor.intent));
            }
        });
    });
    let mut game = start::<Mod>(DATA);
    game.run(5 - game.sim.ticks());
    let expected = ["post 2 Wander", "dart 2 Wander", "post 2 Stand", "dart 2 Stand"];
    assert_eq!(game.logs, expected);
}

#[test]
fn a_query_sees_the_shots_as_the_tick_found_them() {
    linked_mod!(Mod, |game| {
        game.each_tick(Phase::Think, |cx| match cx.tick() {
            2 => drop(darts(cx, 3)),
            3 => {
                let [moved, gone, _] = cx.entities_of("dart")[..] else { panic!() };
                cx.update(moved, |body: &mut Body| body.position.x = 20.0);
                cx.despawn(gone);
                darts(cx, 1);
                let found = cx.k_nearest(Filter::all(Layers::SHOTS), START, 99.0, 9);
                cx.log(format!(
                    "{:.1?}",
                    Vec::from_iter(found.iter().map(|it| it.position.to_array()))
                ));
            }
            _ => {}
        });
    });
    let mut game = start::<Mod>(DATA);
    game.run(4);
    assert_eq!(game.logs, ["[[6.1, 4.0], [6.1, 6.0]]"]);
}

#[test]
fn a_shot_that_loses_its_record_flies_on_and_takes_no_other_range() {
    linked_mod!(Mod, |game| {
        game.each_tick(Phase::Think, |cx| {
            if cx.tick() == 2 {
                let (post, all) = (cx.spawn("post", START), darts(cx, 3));
                cx.set(post, Shot::default());
                cx.remove::<Shot>(all[0]);
                cx.update(all[2], |shot: &mut Shot| shot.range = 5.0);
            }
        });
    });
    let mut game = start::<Mod>(DATA);
    for rows in [&[4.0, 5.0, 6.0][..], &[4.0, 6.0], &[4.0]] {
        game.run(20);
        assert_eq!(Vec::from_iter(game.bodies("dart").iter().map(|it| it.1.position.y)), rows);
    }
}

#[test]
fn a_definition_that_becomes_a_shot_flies_as_one() {
    linked_mod!(Mod, |_| {});
    let mut game = start::<Mod>("[prop.dart]");
    let dart = game.spawn("dart", START);
    game.edit(dart, "emberkeep:Body", |body: &mut Body| body.velocity = Vec2::NEG_X * 30.0);
    game.run(30);
    assert!(game.body(dart).is_some(), "a prop stops at a wall");
    game.reload(&Plan::new("arena").with_linked::<Mod>("test", DATA)).unwrap();
    game.edit(dart, "emberkeep:Body", |body: &mut Body| body.velocity = Vec2::NEG_X * 30.0);
    game.run(5);
    assert_eq!(game.body(dart), None, "a shot ends there");
}

//! Bodies that are one with another.

use crate::linked_mod;
use emberkeep_api::prelude::*;
use emberkeep_tests::{Game, Plan};

const DATA: &str = r#"
    [enemy.snake]
    health = 100
    [prop.coil]
    layers = ["creatures"]
    [shot.lance]
    speed = 30
    damage = 7
    pierce = 9
    [status.marked]
"#;
const HEAD: Vec2 = vec2(12.5, 9.5);

/// A snake whose head has three coils to its left, with a mod that acts at tick 3.
macro_rules! snake {
    ($act:expr) => {{
        linked_mod!(Mod, |game| {
            game.enemy::<(), ()>("snake").spawned(|cx, me, _, _| {
                for index in 1..=3 {
                    cx.spawn_part(me.entity(), "coil", HEAD - Vec2::X * index as f32);
                }
            });
            game.on(|cx, hit: &Damage| {
                let name = |entity| cx.name_of(cx.id_of(entity).unwrap());
                cx.log(format!("{} to {} at {}", hit.amount, name(hit.entity), name(hit.part)));
            });
            game.each_tick(Phase::Think, |cx| {
                let act: fn(&mut Cx, Entity) = $act;
                if cx.tick() == 3 {
                    act(cx, cx.entities_of("snake")[0]);
                }
            });
        });
        let mut game = Plan::new("arena").with_linked::<Mod>("test", DATA).start();
        game.place(game.hero(), HEAD + vec2(0.0, 4.0));
        game.logs.clear();
        game.spawn("snake", HEAD);
        game.run(20);
        game
    }};
}

fn health(game: &Game) -> f32 {
    game.health(game.bodies("snake")[0].0).unwrap().current
}

#[test]
fn an_area_finds_a_creature_once_at_its_nearest_part() {
    let game = snake!(|cx, snake| {
        let (foes, tail) = (Filter::team(Team::Monsters), HEAD - Vec2::X * 3.0);
        let [found] = cx.overlapping(foes, Area::circle(tail, 9.0))[..] else { panic!() };
        assert_eq!((found.entity, found.position), (snake, tail));
        assert_eq!((cx.count(foes), cx.k_nearest(foes, tail, 9.0, 9).len()), (1, 4));
        assert_eq!(cx.nearest(foes.except(snake), tail, 9.0), None);
        assert_eq!(cx.ray(foes, tail - Vec2::X, HEAD).unwrap().entity, Some(snake));
        cx.damage(found.part, 5.0, "blast");
    });
    assert_eq!(game.logs, ["5 to snake at coil"]);
    assert_eq!(health(&game), 95.0);
}

#[test]
fn a_shot_that_pierces_every_part_hits_once() {
    let game = snake!(|cx, _| {
        cx.fire_from(cx.run().hero, "lance", HEAD - Vec2::X * 4.0, Vec2::X);
    });
    assert_eq!(game.logs, ["7 to snake at coil"]);
    assert_eq!(health(&game), 93.0);
}

#[test]
fn parts_pass_on_statuses_and_change_sides_with_the_whole() {
    let game = snake!(|cx, snake| {
        cx.inflict(cx.entities_of("coil")[0], "marked", Seconds(9.0));
        assert_eq!(cx.stacks_of(snake, "marked"), 1);
        cx.update(snake, |body: &mut Body| body.team = Team::Heroes);
    });
    let teams: Vec<_> = game.bodies("coil").iter().map(|(_, body)| body.team).collect();
    assert_eq!(teams, [Team::Heroes; 3]);
}

#[test]
fn parts_go_with_the_whole() {
    let game = snake!(|cx, _| cx.kill(cx.entities_of("coil")[2]));
    assert_eq!((game.bodies("snake").len(), game.bodies("coil").len()), (0, 0));
}

//! Collision and navigation, as a mod reaches them.

use crate::linked_mod;
use emberkeep_api::prelude::*;
use emberkeep_sim::{Command, Notice};
use emberkeep_tests::{Game, Plan};

/// Rules that enter an empty 40×20 room, with a wall down column 20 but for a gap in the top row.
const RULES: &str = "[rules.bare]\n";

fn bare(game: &mut Registry) {
    game.rules::<(), ()>("bare").on(|cx, _: &RunStarted, _, _| cx.enter_open_room(40, 20)).on(
        |cx, _: &RoomEntered, _, _| {
            (1..20).for_each(|y| {
                cx.set_tile(vec2(20.5, y as f32 + 0.5), Tile::new(Ground::Wall, 1.0))
            });
        },
    );
}

fn start<E: emberkeep_api::__private::Entry>(data: &str) -> Game {
    Plan::new("bare").with_linked::<E>("test", &format!("{RULES}{data}")).start()
}

#[test]
fn queries_agree_with_looking_at_every_body() {
    linked_mod!(Mod, |game| {
        bare(game);
        game.enemy::<(), ()>("rat").think(|_, me, _, _| me.wander());
        game.each_tick(Phase::React, |cx| {
            let (center, filter) =
                (vec2(cx.random(0.0..40.0), cx.random(0.0..20.0)), Filter::team(Team::Monsters));
            let bodies = cx
                .entities_with::<Health>()
                .into_iter()
                .map(|it| (it, cx.get::<Body>(it).unwrap()));
            let mut all: Vec<_> =
                bodies.map(|(it, body)| (body.position.distance(center), it, body)).collect();
            all.sort_by(|a, b| a.0.total_cmp(&b.0));
            let entities =
                |found: Vec<Target>| found.iter().map(|it| it.entity).collect::<Vec<_>>();

            let within = all.iter().filter(|it| it.0 <= 4.0);
            assert_eq!(
                entities(cx.k_nearest(filter, center, 4.0, 5)),
                Vec::from_iter(within.map(|it| it.1).take(5))
            );
            let visible = all.iter().find(|it| cx.line_of_sight(center, it.2.position));
            assert_eq!(
                cx.nearest(filter.visible(), center, 99.0).map(|it| it.entity),
                visible.map(|it| it.1)
            );
            let mut touched: Vec<_> =
                all.iter().filter(|it| it.0 < 3.0 + it.2.radius).map(|it| it.1).collect();
            touched.sort();
            assert_eq!(entities(cx.overlapping(filter, Area::circle(center, 3.0))), touched);
            assert_eq!(cx.count(filter.tagged("beast")) as usize, all.len());
            cx.add_score(touched.len() as u64);
        });
    });
    let mut game =
        start::<Mod>("[enemy.rat]\nhealth = 1\nspeed = 3\nradius = 0.3\ntags = [\"beast\"]");
    game.command(Command::Spawn(game.id("rat"), 300));
    game.run(200);
    assert!(game.progress().score > 1000);
}

#[test]
fn casts_stop_at_the_first_body_or_wall() {
    linked_mod!(Mod, |game| {
        bare(game);
        game.prop::<(), ()>("crate").think(|cx, me, _, _| {
            let (props, from) = (Filter::all(Layers::PROPS), vec2(2.0, 10.0));
            let ray = cx.ray(props, from, vec2(30.0, 10.0)).unwrap();
            assert!(
                ray.entity == Some(me.entity()) && ray.position.distance(vec2(9.0, 10.0)) < 1e-3,
                "{ray:?}"
            );
            let plank = Area::rectangle(vec2(2.0, 13.0), vec2(5.0, 0.2), math::PI / 2.0);
            assert_eq!(
                cx.cast(props, plank, vec2(30.0, 0.0), Mobility::Walking).unwrap().entity,
                Some(me.entity())
            );
            let wall = cx
                .cast(Filter::NOTHING, Area::circle(from, 0.5), vec2(30.0, 0.0), Mobility::Walking)
                .unwrap();
            assert!(
                wall.entity.is_none()
                    && wall.normal == -Vec2::X
                    && (wall.position.x - 19.5).abs() < 1e-3
            );
            assert!(
                cx.cast(
                    Filter::NOTHING,
                    Area::circle(from, 0.5),
                    vec2(30.0, 0.0),
                    Mobility::Phasing
                )
                .is_none()
            );
            cx.log("cast");
        });
    });
    let mut game = start::<Mod>("[prop.crate]\nbox = [2, 2]");
    game.spawn("crate", vec2(10.0, 10.0));
    assert_eq!(game.logs, ["cast"]);
}

#[test]
fn no_shot_or_charge_tunnels_at_any_speed() {
    #[derive(Tuning)]
    struct Speed {
        velocity: f32,
    }
    linked_mod!(Mod, |game| {
        bare(game);
        game.enemy::<(), Speed>("bull").think(|cx, me, _, speed| {
            me.drive(Vec2::X * speed.velocity);
            if cx.age_of(me.entity()).0 == 0.0 {
                let shot = cx.fire("dart", Vec2::X);
                cx.update(shot, |body: &mut Body| body.velocity = Vec2::X * speed.velocity);
            }
        });
        game.on(|cx, it: &Damage| {
            cx.log(format!("{} at {}", it.amount, cx.position_of(it.entity).unwrap().x.round()))
        });
    });
    for speed in [700.0, 1e4, 1e9, 3e38] {
        let mut game = start::<Mod>(&format!(
            "[enemy.bull]\ncontact_damage = 2\ntuning.velocity = {speed:e}\n[shot.dart]\nradius = 0.01\ndamage = 1\npierce = 9\n\
             [prop.post]\nhealth = 9\nradius = 0.05\nteam = \"heroes\"\nlayers = [\"creatures\"]"
        ));
        game.spawn("post", vec2(10.0, 10.0));
        game.spawn("post", vec2(25.0, 10.0));
        let bull = game.spawn("bull", vec2(2.0, 10.0));
        game.run(10);
        game.logs.sort();
        assert_eq!(game.logs, ["1 at 10", "2 at 10"], "at {speed}");
        assert!(
            (19.0..20.0).contains(&game.body(bull).unwrap().position.x)
                && game.bodies("dart").is_empty()
        );
    }
}

#[test]
fn every_way_of_walking_finds_the_gap_and_a_broken_wall_shortens_the_route() {
    const GOAL: Vec2 = vec2(30.5, 15.5);
    linked_mod!(Mod, |game| {
        bare(game);
        game.enemy::<(), ()>("walker").think(|_, me, _, _| me.go_to(GOAL));
        game.enemy::<(), ()>("stepper").think(|_, me, _, _| me.step_to(GOAL));
        game.enemy::<(), ()>("chaser").think(|cx, me, _, _| {
            me.chase(cx.nearest(Filter::all(Layers::PROPS), GOAL, 1.0).unwrap())
        });
        game.prop::<(), ()>("pick").think(|cx, me, _, _| {
            cx.log(cx.path(vec2(10.5, 15.5), GOAL, 0.3, Mobility::Walking).len());
            cx.set_tile(me, Tile::default());
        });
    });
    let kinds = ["walker", "stepper", "chaser"];
    let data: String =
        kinds.map(|name| format!("[enemy.{name}]\nspeed = 8\nradius = 0.3\n")).concat();
    let data = format!("{data}[prop.bait]\n[prop.pick]\nmobility = \"phasing\"");
    for kind in kinds {
        let mut game = start::<Mod>(&data);
        game.spawn("bait", GOAL);
        let walker = game.spawn(kind, vec2(10.5, 15.5));
        assert!(
            game.run_until(600, |game| game.body(walker).unwrap().position.distance(GOAL) < 0.5),
            "{kind}"
        );
        assert!(game.sim.ticks() > 240, "{kind} went through the wall");
    }
    let mut game = start::<Mod>(&data);
    game.spawn("pick", vec2(20.5, 15.5));
    game.run(1);
    assert!(game.logs[0] != "2" && game.logs[1] == "2", "{:?}", game.logs);
}

#[test]
fn a_value_that_is_not_finite_is_refused_and_blamed() {
    linked_mod!(Mod, |game| {
        bare(game);
        game.enemy::<(), ()>("glitch").think(|cx, me, _, _| {
            me.drive(Vec2::NAN);
            me.teleport(Vec2::INFINITY);
            cx.update(me.entity(), |body: &mut Body| body.velocity.x = f32::NAN);
            assert_eq!(cx.spawn("glitch", Vec2::NAN), Entity::NONE);
            assert!(
                cx.overlapping(Filter::all(Layers::ALL), Area::circle(Vec2::NAN, 1.0)).is_empty()
            );
            assert!(cx.nearest(Filter::all(Layers::ALL), Vec2::NAN, f32::NAN).is_none());
        });
    });
    let mut game = start::<Mod>("[enemy.glitch]");
    game.command(Command::SpawnAt(game.id("glitch"), vec2(5.0, 5.0)));
    let problems = game.tick_for_problems();
    assert_eq!(problems.len(), 5, "{problems:?}");
    assert!(
        problems.iter().all(|it| it.starts_with("test: ") && it.contains("finite")),
        "{problems:?}"
    );
    assert_eq!(game.tick_for_problems(), [""; 0], "each is reported once");
    assert_eq!(game.bodies("glitch")[0].1.position, vec2(5.0, 5.0));
}

#[test]
fn a_start_inside_a_wall_or_an_unreachable_goal_has_a_defined_answer() {
    linked_mod!(Mod, |game| {
        bare(game);
        game.enemy::<(), ()>("giant").think(|cx, me, _, _| {
            assert_eq!(cx.path(vec2(20.5, 10.5), vec2(5.0, 5.0), 0.0, Mobility::Walking), []);
            assert_eq!(cx.path(&*me, vec2(30.0, 10.0), 1.0, Mobility::Walking), []);
            me.go_to(vec2(30.0, 10.0));
            cx.log(format!("{:?}", me.progress()));
        });
    });
    let mut game = start::<Mod>("[enemy.giant]\nspeed = 2\nradius = 1");
    let giant = game.spawn("giant", vec2(20.2, 10.5));
    assert!(game.body(giant).unwrap().position.x <= 19.0, "it is moved out of the wall");
    game.run(5);
    assert_eq!(game.logs.last().unwrap(), "Unreachable");
}

#[test]
fn a_misspelt_id_or_stat_is_reported_with_its_line() {
    const LINE: u32 = line!();
    linked_mod!(Mod, |game| {
        bare(game);
        game.enemy::<(), ()>("glitch").think(|cx, me, _, _| {
            assert_eq!(cx.fire("glicth", Vec2::X), Entity::NONE);
            assert_eq!(cx.stat(me.entity(), "sped"), 0.0);
            assert_eq!(cx.stat(me.entity(), "speed"), 0.0);
        });
    });
    let mut game = start::<Mod>("[enemy.glitch]");
    game.sim.tick(&[Command::SpawnAt(game.id("glitch"), vec2(5.0, 5.0))]).unwrap();
    let notices = game.sim.take_notices();
    let [Notice::Problem { message, place, .. }, stat] = &notices[..] else {
        panic!("{notices:?}")
    };
    assert!(message.contains("did you mean `glitch`?"), "{message}");
    assert_eq!(*place, Some((file!().into(), LINE + 4)));
    let (mod_id, name, place) = ("test".into(), Name::new("sped"), (file!().into(), LINE + 5));
    assert_eq!(*stat, Notice::UnknownStat { mod_id, name, place });
}

#[test]
fn a_shot_is_found_where_it_stood_as_the_phase_began() {
    linked_mod!(Mod, |game| {
        bare(game);
        let seen = |cx: &mut Cx, me: &mut Actor, _: &mut (), _: &()| {
            me.teleport(me.position() + Vec2::Y);
            let found = cx.nearest(Filter::all(Layers::SHOTS), Vec2::ZERO, 99.0);
            cx.log(format!("{:?}", found.map(|it| it.position.to_array())));
        };
        game.shot::<(), ()>("dart")
            .think(seen)
            .during(Phase::React, seen)
            .during(Phase::Draw, seen);
    });
    let mut game = start::<Mod>("[shot.dart]");
    game.logs.clear();
    game.spawn("dart", vec2(5.0, 5.0));
    assert_eq!(game.logs, ["Some([5.0, 5.0])", "Some([5.0, 6.0])", "Some([5.0, 6.0])"]);
}

#[test]
fn a_crowd_has_one_sprite_for_each_body_that_shows_near_the_screen() {
    let plan = Plan::new("horde").set("rules.horde.enemies=3000").set("rules.horde.shots=9000");
    let (mut game, mut sprites) = (plan.start(), Vec::new());
    let hidden = Vec::from_iter(game.bodies("spark").into_iter().step_by(7));
    for (entity, _) in &hidden {
        game.edit(*entity, "emberkeep:Look", |look: &mut Look| look.hidden = true);
    }
    game.run(1);
    game.sim.sprites(&mut sprites);
    let bodies = ["hero", "skeleton", "spark"].into_iter().flat_map(|it| game.bodies(it));
    let shown = bodies.filter(|(entity, _)| hidden.iter().all(|it| it.0 != *entity));
    let sorted = |places: Vec<Vec2>| {
        let mut bits = Vec::from_iter(places.iter().map(|it| it.to_array().map(f32::to_bits)));
        bits.sort_unstable();
        bits
    };
    let hero = game.body(game.hero()).unwrap().position;
    let is_near = |it: &Vec2| (*it - hero).abs().cmple(vec2(55.0, 48.0)).all();
    let expected = sorted(shown.map(|(_, body)| body.position).filter(is_near).collect());
    assert_eq!(sorted(sprites.iter().map(|it| it.position).filter(is_near).collect()), expected);
    assert!(expected.len() > 2000 && sprites.len() < expected.len() * 11 / 10, "{}", sprites.len());
}

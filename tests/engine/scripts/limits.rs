//! No script hangs the game, floods it, or makes the host panic.

use super::{plan, start};
use emberkeep_api::vec2;
use emberkeep_script::{Form, Signature};
use emberkeep_sim::Notice;
use emberkeep_tests::Game;
use fastrand::Rng;

fn problems_in(game: &mut Game, ticks: u32) -> Vec<String> {
    (0..ticks).flat_map(|_| game.tick_for_problems()).collect()
}

#[test]
fn a_runaway_is_reported_once_with_its_stack_and_the_rest_goes_on() {
    let mut game = start(
        "fn circle() {
            while true {}
        }
        enemy bat {
            on think { if tick > 3 { circle() } }
            on steer { drive([1, 0]) }
        }",
    );
    let bat = game.spawn("bat", vec2(10.0, 8.0));
    (0..60).for_each(|_| game.sim.tick([]).unwrap());
    let notices = game.sim.take_notices();
    let [Notice::Problem { message, place: Some((file, 2)), .. }] = &notices[..] else {
        panic!("{notices:?}")
    };
    assert!(file.ends_with("test.ember"));
    let stack = "\n  in `fn circle` at test.ember:2\n  called from `on think` at test.ember:5";
    assert!(message.contains("250000 steps") && message.ends_with(stack), "{message}");
    assert!(game.body(bat).unwrap().position.x > 10.9);
}

#[test]
fn a_failure_says_why() {
    for (body, said) in [
        ("log(1 / (depth - 1))", "division by zero"),
        ("log(nearest_foe(1).position)", "`none` or gone"),
        ("dive()", "in `fn dive` at test.ember:1, 64 times\n  called from `on think`"),
        ("let l = [1]; while true { l = append(l, 1) }", "65,536 items"),
        ("few = [1, 2, 3]", "longer than its declaration"),
        ("enter_open_room(4000, 4000)", "96 tiles"),
        ("remove(me, Body)", "cannot do without"),
    ] {
        let script =
            format!("fn dive() {{ dive() }}; state few: list of 2 number\non think {{ {body} }}");
        let mut game = plan("", &script).1.prepare();
        let problems = problems_in(&mut game, 3);
        assert!(matches!(&problems[..], [it] if it.contains(said)), "{body}: {problems:?}");
    }
}

#[test]
fn floods_are_cut_short() {
    for (script, said) in [
        (
            "on think { spawn('bat', hero) }\nenemy bat { on spawned { for i in 1 to 9 { spawn('bat', me) } } }",
            "2,000",
        ),
        (
            "on think { for i in 1 to 99 { fire('dart', [9, 9], heading(i)) } }\nshot dart { on steer { for i in 1 to 9 { fire('dart', heading(i)) } } }",
            "4,000",
        ),
        (
            "event Echo {}\non think { emit Echo() }\non Echo { emit Echo(); emit Echo() }",
            "rest of a tick",
        ),
        (
            "on think { spawn('bat', hero) }\non Damage { while true { burst(me, 1e9, 9, '#ffffff') } }\non draw { damage(nearest_foe(9), 0) }",
            "250000 steps",
        ),
        ("on RoomEntered { enter_open_room(96, 96) }", "8 rooms"),
    ] {
        let mut game = plan("", script).1.prepare();
        game.sim.set_watched(true);
        let problems = problems_in(&mut game, 4);
        assert!(problems.iter().any(|it| it.contains(said)), "{script}: {problems:?}");
        assert!(game.sim.status().alive.values().sum::<u32>() <= 4001);
    }
    assert_eq!(start("on think { for i in 1 to 500 { log(i) } }").logs.len(), 20);
}

#[test]
fn a_heap_of_bodies_that_sense_each_other_is_passed_over() {
    let script = "on think { for i in 1 to 400 { spawn('burr', [9, 9]) } }\n".repeat(3);
    let mut game = plan("[prop.burr]\nsenses = ['props']", &script).1.prepare();
    let problems = problems_in(&mut game, 2);
    for said in ["pass through each other", "lie in a heap"] {
        assert!(problems.iter().any(|it| it.contains(said)), "{problems:?}");
    }
}

/// Values of a sort, with the worst among them.
fn values(sort: &str) -> &'static [&'static str] {
    match sort {
        "number" => {
            &["0", "1", "-1", "0.3", "7", "96", "1e-30", "4e9", "1e300", "-1e300", "random(0, 30)"]
        }
        "bool" => &["true", "false"],
        "vector" | "place" => &[
            "vec(0, 0)",
            "me.position",
            "vec(9.5, 15.5)",
            "vec(-5, 1e-40)",
            "vec(3e38, -3e38)",
            "vec(32, 19)",
            "random_direction()",
            "vec(random(0, 32), random(0, 19))",
        ],
        "entity" => &[
            "me",
            "this",
            "hero",
            "world",
            "none",
            "kept",
            "nearest_foe(99)",
            "pick(entities_with(Body))",
        ],
        "timer" => &["after(1)", "after(1e30)"],
        "color" => &["'#ff00ff80'"],
        "text" => &["me, kept, room, ring(vec(1, 0), 99)"],
        "component" => &["Health", "Body", "Mark", "Bat", "Part", "ScriptState"],
        "list" | "list of id" => &["pool('upgrades')", "pool('none')", "[room, me.id]"],
        "marker" => &["pick(markers('spawn'))", "pick(markers('hero'))"],
        "body id" => {
            &["'bat'", "'dart'", "'rock'", "'hero:hero'", "'slime:slime'", "this.id", "none"]
        }
        "effect id" => &["'charm'", "'hex'", "'upgrades:orbit'", "me.id"],
        "sprite id" => &["'sprites/dot.png'", "me.id"],
        "sound id" => &["'sounds/pop.wav'", "none"],
        "room id" => &["'vault'", "me.id", "room"],
        "setting id" => &["'level'"],
        "id" => &["'bat'", "none"],
        "stat name" => &["'speed'", "none"],
        "variable name" => &["'heat'", "none"],
        "name" => &["'idle'", "'spawn'", "none"],
        "open|wall|pit" => &["'open'", "'wall'", "'pit'"],
        "action id" => &["'dash'", "'ability'", "me.id", "none"],
        _ if sort.starts_with("top_left|") => &["'top_left'", "'bottom_right'"],
        "won|lost" => &["'won'"],
        _ => panic!("no values of {sort}"),
    }
}

fn any(sort: &str, dice: &mut Rng) -> &'static str {
    values(sort)[dice.usize(..values(sort).len())]
}

fn use_of(Signature { name, form, parameters, result }: &Signature, dice: &mut Rng) -> String {
    let values: Vec<_> = parameters.iter().map(|(_, sort)| any(sort, dice)).collect();
    let call = match form {
        Form::Call => format!("{name}({})", values.join(", ")),
        Form::Variable => (*name).into(),
        Form::Property => format!("{}.{name}", values[0]),
    };
    match *result {
        "" if *name == "cancel" => "veto()".into(),
        "" => call,
        "entity" => format!("kept = {call}"),
        _ => format!("let value = {call}"),
    }
}

#[test]
fn no_call_with_any_values_upsets_the_host_or_its_determinism() {
    const WRITES: &[(&str, &str)] = &[
        ("position", "vector"),
        ("velocity", "vector"),
        ("angle", "number"),
        ("radius", "number"),
        ("health", "number"),
        ("Motor.push", "vector"),
        ("Shot.range", "number"),
        ("Shot.pierce", "number"),
        ("Look.lift", "number"),
        ("Mark.n", "number"),
        ("Input.movement", "vector"),
        ("Input.aim", "vector"),
        ("Run.hero", "entity"),
        ("Run.depth", "number"),
    ];
    const HANDLERS: &[&str] =
        &["on think", "on react", "on draw", "on Spawned", "modify Damage", "on Despawned"];
    let signatures = emberkeep_scripted::signatures();
    for seed in 0..8 {
        let mut dice = Rng::with_seed(seed);
        let mut lines: Vec<_> = signatures.iter().map(|it| use_of(it, &mut dice)).collect();
        for (field, sort) in WRITES.iter().chain(WRITES) {
            lines.push(format!("{}.{field} = {}", any("entity", &mut dice), any(sort, &mut dice)));
        }
        dice.shuffle(&mut lines);
        let mut script = "state kept: entity\ncomponent Mark { n: whole }\nfn veto() { cancel() }\nmodify RunEnded { veto() }\n\
            on input { if every(0.1) { give(spawn('bat', [16, 9]), 'charm'); fire('dart', [9, 9], [1, 0]) } }\n"
            .to_owned();
        let heads = ["enemy bat { state x = 0", "shot dart {", "upgrade charm {", "config all {"];
        for (head, lines) in heads.iter().zip(lines.chunks(lines.len().div_ceil(heads.len()))) {
            let handler = |line: &String| {
                let odds = if line.starts_with("enter_") { 0.002 } else { 0.1 };
                format!(
                    "\n{} {{ if chance({odds}) {{ {line} }} }}",
                    HANDLERS[dice.usize(..HANDLERS.len())]
                )
            };
            script += &format!("{head}{}\n}}\n", String::from_iter(lines.iter().map(handler)));
        }
        let (_scratch, plan) = plan("", &script);
        let (mut game, mut twin) = (plan.prepare(), plan.prepare());
        problems_in(&mut game, 40);
        twin.restore(&game.sim.keyframe());
        twin.sim.set_watched(true);
        let problems = [problems_in(&mut game, 20), problems_in(&mut twin, 20)].concat();
        assert_eq!((game.sim.ticks(), game.sim.digest()), (60, twin.sim.digest()), "{script}");
        assert!(
            !problems.iter().any(|it| it.starts_with("test: a value was refused")),
            "{problems:?}"
        );
    }
}

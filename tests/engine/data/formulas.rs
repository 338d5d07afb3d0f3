//! Numbers that follow the depth and published variables during a run.

use emberkeep_api::prelude::*;
use emberkeep_sim::{Keyframe, Notice};
use emberkeep_tests::{Game, Plan, Scratch};

#[derive(Tuning)]
struct GaugeTuning {
    /// What it logs.
    reading: u8,
}

crate::linked_mod!(Gauge, |game| {
    game.prop::<(), GaugeTuning>("gauge").think(|cx, _, _, tuning| {
        cx.publish("heat", cx.variable("heat") + cx.setting("warming"));
        let rare = cx.pool("rare").first().map_or(0.0, |it| it.weight);
        cx.log(format!("{} {rare}", tuning.reading));
    });
});

const GAUGE: &str = r#"
    [setting.warming]
    value = 1

    [variable.heat]
    default = 10

    [prop.gauge]
    tuning.reading = "min(heat / 2, 200)"
    pools.rare = "max(heat - 11, 0)"

    [patch.enemy."ogre:ogre"]
    health = "base + heat * depth"
    speed = "base + heat / 100"
    radius = "0.5 + depth / 10"
"#;

fn descend(game: &mut Game, depth: u32) {
    game.edit(game.sim.root(), "emberkeep:Run", |run: &mut Run| run.depth = depth);
}

#[test]
fn living_entities_follow_the_depth_and_keep_their_fraction_of_health() {
    let plan = Plan::new("arena").with_linked::<Gauge>("gauge", GAUGE);
    let mut game = plan.set("upgrade.max_health.add.health=2 * depth").start();
    game.give("max_health");
    let ogre = game.spawn("ogre", vec2(3.0, 4.0));
    game.edit(ogre, "emberkeep:Health", |health: &mut Health| health.current = 35.0);
    descend(&mut game, 3);
    game.run(1);
    let (health, hero) = (game.health(ogre).unwrap(), game.health(game.hero()).unwrap());
    assert_eq!((health.current, health.max, hero.max), (45.0, 90.0, 12.0));
    assert_eq!(game.body(ogre).unwrap().radius, 0.8);
}

#[test]
fn tuning_and_pools_follow_what_code_publishes() {
    let plan = Plan::new("arena").with_linked::<Gauge>("gauge", GAUGE);
    let mut game = plan.set("setting.warming.value=2").start();
    game.spawn("gauge", vec2(3.0, 4.0));
    game.run(2);
    assert_eq!(game.logs, ["5 0", "6 1", "7 3"]);
}

#[test]
fn keyframes_saves_and_reloads_change_nothing() {
    let plan = Plan::new("arena").with_linked::<Gauge>("gauge", GAUGE).player(Player::Bot);
    let mut games = [(); 4].map(|()| plan.start());
    for game in &mut games {
        game.spawn("gauge", vec2(3.0, 4.0));
        game.spawn("ogre", vec2(16.0, 9.0));
    }
    for round in 2..8 {
        let [steady, restored, saved, reloaded] = &mut games;
        restored.restore(&restored.sim.keyframe());
        saved.restore(&Keyframe::from_stored(&saved.sim.keyframe().to_stored()).unwrap());
        reloaded.reload(&plan).unwrap();
        assert_eq!(steady.bodies("ogre").len(), 1);
        for game in &mut games {
            game.run(9);
            descend(game, round);
            game.run(1);
        }
        assert_eq!(games.each_ref().map(|it| it.sim.hash()), [games[0].sim.hash(); 4]);
    }
}

#[test]
fn a_formula_that_fails_only_deeper_down_is_reported_and_harms_nothing() {
    let scratch = Scratch::default();
    let data = "[patch.enemy.'slime:slime']\nhealth = 'base / abs(3 - depth)'\nradius = '1.5 - depth / 1.5'\n";
    let mut game = Plan::new("arena").with_mod(scratch.data_mod("deep", data)).start();
    let warned = Vec::from_iter(game.content.check_depths(1..=3).iter().map(|it| it.line));
    assert_eq!(warned, [Some(2), Some(3)]);
    let slime = game.spawn("slime", vec2(3.0, 4.0));
    descend(&mut game, 2);
    game.run(1);
    assert_eq!(game.health(slime).unwrap().max, 20.0);

    let mut run = game.progress();
    run.depth = 3;
    let mut bytes = vec![0; Run::SIZE];
    run.write(&mut bytes);
    let (entity, component) = (game.sim.root(), "emberkeep:Run".into());
    game.sim.tick([&emberkeep_sim::Command::Edit { entity, component, offset: 0, bytes }]).unwrap();
    let mut lines = Vec::new();
    for notice in game.sim.take_notices() {
        let Notice::Problem { mod_id, message, place: Some((file, line)) } = notice else {
            panic!()
        };
        assert!(mod_id.unwrap() == "deep" && file.ends_with("deep.toml"));
        assert!(message.contains("at depth 3"), "{message}");
        lines.push(line);
    }
    lines.sort();
    assert_eq!(lines, [2, 3]);
    game.run(30);
    assert_eq!((game.health(slime).unwrap().max, game.body(slime).unwrap().radius), (10.0, 0.0));
}

#[test]
fn a_stats_default_and_a_box_follow_the_depth() {
    let scratch = Scratch::default();
    let data = "[stat.grit]\ndefault = '2 * depth'\n[prop.crate]\nbox = ['3 * depth', '4 * depth']";
    crate::linked_mod!(Reader, |game| {
        game.each_tick(Phase::Draw, |cx| cx.log(cx.stat(cx.run().hero, "grit").to_string()));
    });
    let plan = Plan::new("arena").with_mod(scratch.data_mod("grit", data));
    let mut game = plan.with_linked::<Reader>("reader", "").start();
    let entity = game.spawn("crate", vec2(16.0, 9.0));
    descend(&mut game, 2);
    game.run(1);
    assert_eq!(game.logs, ["2", "2", "4"]);
    assert_eq!(game.body(entity).unwrap().radius, 5.0);
}

#[test]
fn an_undeclared_variable_or_setting_is_reported() {
    crate::linked_mod!(Careless, |game| {
        game.each_tick(Phase::Think, |cx| cx.publish("haet", cx.setting("wamring")));
    });
    let mut game = Plan::new("arena").with_linked::<Careless>("careless", "").prepare();
    let problems = game.tick_for_problems().join("\n");
    assert!(problems.contains("no setting `wamring`") && problems.contains("[variable.haet]"));
}

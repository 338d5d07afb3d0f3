//! Each phase of each boss, and what lies between phases.

use crate::yard::{SECOND, Volley, Watch, arena, yard};
use emberkeep_api::{Entity, Health, Vec2, vec2};
use emberkeep_tests::{Game, Plan};

const HERO: Vec2 = vec2(16.0, 14.0);
const LAIR: Vec2 = vec2(16.0, 7.0);
/// The least warning that counts as fair, in ticks.
const FAIR: u32 = SECOND / 2;
/// Each boss, with a shot of its first phase.
const BOSSES: [(&str, &str); 3] =
    [("bone-king", "shard"), ("mire-witch", "hex"), ("cinder-wyrm", "cinder-wyrm:flame")];

fn wound(game: &mut Game, boss: Entity, left: f32) {
    game.edit(boss, "emberkeep:Health", |health: &mut Health| health.current = left * health.max);
    game.run(1);
}

/// A boss at the start of a phase, from 1, against a hero who stands still.
fn duel(plan: Plan, name: &str, phase: usize) -> (Game, Entity) {
    let mut game = yard(plan, HERO, &[]);
    let boss = game.spawn(name, LAIR);
    wound(&mut game, boss, [1.0, 0.6, 0.3][phase - 1]);
    (game, boss)
}

/// The same, with a hero whom shots pass through.
fn display(name: &str, phase: usize) -> (Game, Entity) {
    let (mut game, boss) = duel(arena(), name, phase);
    game.shield_hero();
    (game, boss)
}

/// The spaces between neighbours, widest first.
fn spaces(places: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut places: Vec<_> = places.collect();
    places.sort_by(f32::total_cmp);
    let mut spaces: Vec<_> = places.windows(2).map(|pair| pair[1] - pair[0]).collect();
    spaces.sort_by(|a, b| b.total_cmp(a));
    spaces
}

/// The angles between neighbouring shots all the way round, widest first, in degrees.
fn angles(volley: &Volley) -> Vec<f32> {
    let angles = volley.shots.iter().map(|(_, shot)| shot.velocity.to_angle().to_degrees());
    let lowest = angles.clone().fold(f32::MAX, f32::min);
    spaces(angles.chain([lowest + 360.0]))
}

#[track_caller]
fn assert_ring_with_one_gap(volley: &Volley) {
    let angles = angles(volley);
    assert!(angles[0] > 30.0 && angles[0] < 120.0 && angles[1] < 15.0, "{angles:?}");
    assert!(volley.warning >= FAIR);
}

#[test]
fn a_change_of_phase_clears_the_air_and_gives_a_pause() {
    for (name, shot) in BOSSES {
        let (mut game, boss) = display(name, 1);
        for left in [0.6, 0.3] {
            game.next_volley(if left < 0.5 && name == "mire-witch" {
                "creeping_hex"
            } else {
                shot
            });
            wound(&mut game, boss, left);
            let cues = game.sim.scene(false).cues;
            let roar = emberkeep_sim::catalog::id_of(&format!("{name}:sounds/roar.wav"));
            assert!(cues.iter().any(|cue| cue.figure.0.asset == roar), "{name}");

            let aim = (game.position(boss) - game.position(game.hero())).normalize_or(Vec2::X);
            game.input(|input| (input.aim, input.fire) = (aim, true));
            let health = game.health(boss).unwrap().current;
            for _ in 0..SECOND {
                game.run(1);
                let alive = game.sim.status().alive;
                assert_eq!(alive.keys().filter(|id| id.starts_with(name)).count(), 1, "{alive:?}");
                assert!(game.is_stunned(boss) && game.health(boss).unwrap().current == health);
            }
            game.input(|_| {});
        }
    }
}

#[test]
fn healing_does_not_bring_a_phase_back() {
    let (mut game, boss) = display("bone-king", 2);
    game.run(2 * SECOND);
    for left in [1.0, 0.6] {
        wound(&mut game, boss, left);
        assert!(!game.is_stunned(boss));
    }
}

#[test]
fn shots_and_minions_go_with_their_boss() {
    let (mut game, king) = display("bone-king", 2);
    game.next_volley("slow_shard");
    assert!(!game.bodies("skeleton").is_empty());
    wound(&mut game, king, 0.3);
    game.next_volley("slow_shard");
    wound(&mut game, king, 0.0001);
    let killed = game.run_until(5 * SECOND, |game| {
        let Some(body) = game.body(king) else { return true };
        let aim = (body.position - game.position(game.hero())).normalize_or(Vec2::X);
        game.input(|input| (input.aim, input.fire) = (aim, true));
        false
    });
    assert!(killed && game.bodies("skeleton").is_empty() && game.bodies("slow_shard").is_empty());
}

#[test]
fn the_king_first_cleaves_in_aimed_fans_and_throws_rings_with_a_gap() {
    let (mut game, king) = display("bone-king", 1);
    let (first, second) = (game.next_volley("shard"), game.next_volley("shard"));
    assert!(first.warning >= FAIR && second.shots.len() == first.shots.len() + 1);
    assert!(first.heading().abs_diff_eq((HERO - game.position(king)).normalize(), 0.02));
    assert_ring_with_one_gap(&game.next_volley("slow_shard"));
}

#[test]
fn the_king_next_musters_guards_and_sends_ranks_with_a_gap() {
    let (mut game, _) = display("bone-king", 2);
    let guards = game.next_volley("skeleton");
    assert!(guards.warning >= FAIR);

    let rank = game.next_volley("slow_shard");
    let heading = rank.heading();
    assert!(rank.shots.iter().all(|(_, it)| it.velocity.normalize().abs_diff_eq(heading, 1e-3)));
    let spaces = spaces(rank.shots.iter().map(|(_, shot)| shot.position.dot(heading.perp())));
    assert!(spaces[0] > 2.0 && spaces[1] < 1.0 && spaces.iter().sum::<f32>() > 18.0);
    assert!(rank.warning >= FAIR);

    game.run(60 * SECOND);
    assert_eq!(game.bodies("skeleton").len(), guards.shots.len());
}

#[test]
fn the_king_fights_on_with_no_skeletons_to_muster() {
    duel(arena().without("skeleton"), "bone-king", 2).0.next_volley("slow_shard");
}

#[test]
fn the_king_last_whirls_spokes_and_hurls_skulls_that_bounce() {
    let (mut game, _) = display("bone-king", 3);
    let (first, second) = (game.next_volley("slow_shard"), game.next_volley("slow_shard"));
    let step = 360.0 / first.shots.len() as f32;
    assert!(first.warning >= FAIR && angles(&first).iter().all(|it| (it - step).abs() < 0.1));
    let turn = first.shots[0].1.velocity.angle_to(second.shots[0].1.velocity).to_degrees();
    assert!((2.0..step - 2.0).contains(&turn.rem_euclid(step)), "{turn}");

    let (skull, thrown) = game.next_volley("skull").shots[0];
    assert!(game.run_until(5 * SECOND, |game| game.velocity(skull) != thrown.velocity));
}

#[test]
fn the_witch_first_blinks_and_grows_curling_petals() {
    let (mut game, witch) = display("mire-witch", 1);
    assert!(game.next_volley("bloom").warning >= FAIR);
    assert!(game.position(witch).distance(LAIR) > 1.0);

    let petals = game.next_volley("hex");
    assert!(petals.warning >= FAIR && petals.center().distance(game.position(witch)) < 1.0);
    game.run(SECOND / 2);
    let flying = petals.shots.iter().filter_map(|(hex, was)| Some((was, game.body(*hex)?)));
    let turns: Vec<_> = flying.map(|(was, is)| was.velocity.angle_to(is.velocity)).collect();
    assert!(!turns.is_empty() && turns.iter().all(|&turn| turn > 0.2), "{turns:?}");
}

#[test]
fn the_witchs_bubbles_drift_after_the_hero_and_pop_into_rings() {
    let (mut game, _) = display("mire-witch", 1);
    let (bubble, blown) = game.next_volley("bubble").shots[0];
    game.run(2 * SECOND);
    assert!(game.position(bubble).distance(HERO) < blown.position.distance(HERO) - 2.0);
    let ring = game.next_volley("hex");
    assert!(game.body(bubble).is_none() && ring.warning >= FAIR && angles(&ring)[0] < 60.0);
}

#[test]
fn the_witch_next_snares_the_hero_in_a_closing_ring_with_one_way_out() {
    for escapes in [false, true] {
        let (mut game, _) = duel(arena().seed(2), "mire-witch", 2);
        let snare = game.next_volley("creeping_hex");
        assert_ring_with_one_gap(&snare);
        for (_, hex) in &snare.shots {
            assert!(hex.velocity.normalize().abs_diff_eq((HERO - hex.position).normalize(), 0.01));
        }
        if escapes {
            // The missing hexes would have come from there.
            game.input(|input| input.movement = snare.heading());
            game.run(SECOND * 2 / 3);
            game.input(|_| {});
        }
        assert_eq!(game.run_until(SECOND * 2, |game| game.is_hero_hurt()), !escapes);
    }
}

#[test]
fn the_witch_last_stirs_two_spirals_and_grows_petals_that_cross() {
    let (mut game, _) = display("mire-witch", 3);
    assert_eq!(game.next_volley("whirlpool").shots.len(), 2);
    let (first, second) = (game.next_volley("hex"), game.next_volley("hex"));
    assert!(first.warning >= FAIR);
    for (_, later) in &second.shots {
        assert!(first.shots.iter().all(|(_, it)| it.position.distance(later.position) > 0.1));
    }

    game.next_volley("nightshade");
    let petals = game.next_volley("hex");
    game.run(SECOND / 4);
    let turn = |(hex, was): &(Entity, emberkeep_api::Body)| {
        game.body(*hex).map_or(0.0, |is| was.velocity.angle_to(is.velocity))
    };
    assert!(petals.shots.iter().any(|it| turn(it) > 0.1));
    assert!(petals.shots.iter().any(|it| turn(it) < -0.1));
}

#[test]
fn the_wyrm_first_sweeps_its_breath_across_the_hero_and_spits_fireballs_that_burst() {
    let (mut game, wyrm) = duel(arena(), "cinder-wyrm", 1);
    let first = game.next_volley("cinder-wyrm:flame");
    let toward_hero = HERO - game.position(wyrm);
    assert!(first.warning >= FAIR && first.heading().angle_to(toward_hero).abs() > 0.4);
    assert!(game.run_until(3 * SECOND, |game| game.is_hero_hurt()));

    game.shield_hero();
    let (fireball, _) = game.next_volley("fireball").shots[0];
    assert!(game.next_volley("cinder-wyrm:ember").shots.len() > 3 && game.body(fireball).is_none());
}

#[test]
fn the_wyrm_next_dives_into_a_wall_and_its_wake_gathers_speed() {
    let (mut game, wyrm) = display("cinder-wyrm", 2);
    let wake = game.next_volley("cinder-wyrm:ember");
    let (dive, (ember, shed)) = (game.velocity(wyrm), wake.shots[0]);
    assert!(wake.warning >= FAIR && dive.length() > 10.0 && dive.dot(shed.velocity).abs() < 0.01);
    assert!(game.run_until(2 * SECOND, |game| game.is_stunned(wyrm)));
    assert!(game.velocity(ember).length() > 2.0 * shed.velocity.length());
}

#[test]
fn the_wyrm_last_drops_meteors_on_a_hero_who_stands_still() {
    for runs in [false, true] {
        let (mut game, _) = duel(arena(), "cinder-wyrm", 3);
        let (meteor, marked) = game.next_volley("meteor").shots[0];
        assert_eq!(marked.position, HERO);
        game.input(|input| input.movement = if runs { Vec2::X } else { Vec2::ZERO });
        let blast = game.next_volley("cinder-wyrm:ember");
        assert!(blast.warning >= FAIR && game.body(meteor).is_none());
        assert_eq!(game.is_hero_hurt(), !runs);
    }
}

//! The whole tick of a horde, beside the peers' broad phase and avoidance on the same positions.

use crate::broad_phase::peers;
use crate::dodgy_crowd::DodgyCrowd;
use crate::report::{Measurement, Report, percentile, timed};
use crate::usage::Usage;
use anyhow::{Result, ensure};
use emberkeep_api::{Body, Entity, Player, Seconds, Vec2};
use emberkeep_sim::frame::Sprite;
use emberkeep_spatial::{Aabb, Bvh, Mobility, OrcaAgent, Probe, Proxy, Traffic};
use emberkeep_tests::{Game, Plan};
use std::collections::BTreeMap;

pub const ENEMIES: usize = 10_000;
pub const SETTLING_TICKS: u32 = 300;
pub const TIMED_TICKS: usize = 1200;
/// The peers are given the first this many of those ticks.
const PEER_TICKS: usize = 100;

/// The values that keep so many enemies and shots alive.
pub fn settings(enemies: usize, shots: usize) -> [String; 2] {
    [format!("rules.horde.enemies={enemies}"), format!("rules.horde.shots={shots}")]
}

pub fn plan(enemies: usize, shots: usize) -> Plan {
    settings(enemies, shots)
        .iter()
        .fold(Plan::new("horde").player(Player::Bot), |plan, it| plan.set(it))
}

pub fn settled(plan: &Plan) -> Game {
    let mut game = plan.start();
    game.sim.set_watched(true);
    game.run(SETTLING_TICKS);
    game
}

/// The time of the next tick, with its draw list.
pub fn time_tick(game: &mut Game, sprites: &mut Vec<Sprite>) -> f64 {
    let (_, ms) = timed(|| {
        game.run(1);
        game.sim.sprites(sprites);
        game.sim.scene(false)
    });
    ms
}

fn ours(enemies: usize) -> Vec<f64> {
    let (mut game, mut sprites) = (settled(&plan(enemies, 2 * enemies)), Vec::new());
    let times = (0..TIMED_TICKS).map(|_| time_tick(&mut game, &mut sprites)).collect();
    assert_eq!([game.bodies("skeleton").len(), game.bodies("spark").len()], [enemies, 2 * enemies]);
    times
}

/// One tick's bodies, in the forms that the peers take.
struct Positions {
    enemies: Vec<Proxy>,
    shots: Vec<Probe>,
    agents: Vec<OrcaAgent>,
}

impl Positions {
    fn of(skeletons: &[Body], sparks: &[Body]) -> Self {
        let bounds = |it: Body| Aabb::around(it.position, Vec2::splat(it.radius));
        let agent = |it: Body| OrcaAgent {
            position: it.position,
            velocity: it.velocity,
            preferred: (it.position - it.previous) / Seconds::TICK.0,
            radius: it.radius,
            max_speed: it.velocity.length().max(1.0),
            mass: 1.0,
            ignores: None,
            avoids: true,
            queues: false,
            mobility: Mobility::Walking,
        };
        Self {
            enemies: skeletons
                .iter()
                .copied()
                .map(|it| Proxy { bounds: bounds(it), layers: 1 })
                .collect(),
            shots: sparks.iter().copied().map(|it| Probe { bounds: bounds(it), mask: 1 }).collect(),
            agents: skeletons.iter().copied().map(agent).collect(),
        }
    }
}

/// Lets each body keep its index while it lives, as a peer that refits its tree needs.
#[derive(Default)]
struct Seats(Vec<Entity>);

impl Seats {
    fn assign(&mut self, bodies: Vec<(Entity, Body)>) -> Vec<Body> {
        let mut standing = BTreeMap::from_iter(bodies);
        self.0.resize(standing.len(), Entity::NONE);
        let kept: Vec<_> = self.0.iter().map(|entity| standing.remove_entry(entity)).collect();
        let seated = kept.into_iter().filter_map(|kept| kept.or_else(|| standing.pop_first()));
        let bodies;
        (self.0, bodies) = seated.unzip();
        bodies
    }
}

/// The median times of the fastest broad phase and of the fastest avoidance.
fn fastest_peers(ticks: &[Positions]) -> Result<(f64, f64)> {
    let (mut broad_phase_ms, mut pairs, mut expected) = (f64::MAX, Vec::new(), Vec::new());
    let (last, mut bvh) = (&ticks[ticks.len() - 1], Bvh::default());
    bvh.rebuild(&last.enemies);
    bvh.pairs(&last.shots, &mut expected);
    'configurations: for configuration in peers::all().iter().flatten() {
        let mut peer = (configuration.start)();
        let (mut times, hopeless) = (Vec::new(), 3.0 * broad_phase_ms * ticks.len() as f64);
        for tick in ticks {
            pairs.clear();
            times.push(timed(|| peer(&tick.enemies, &tick.shots, &mut pairs)).1);
            if times.iter().sum::<f64>() > hopeless {
                continue 'configurations;
            }
        }
        broad_phase_ms = broad_phase_ms.min(percentile(&times, 0.5));
        ensure!(pairs.len() == expected.len(), "{} finds other pairs", configuration.library);
    }
    let avoidance = DodgyCrowd::configurations().map(|mut peer| {
        let mut velocities = Vec::new();
        let time = |tick: &Positions| {
            timed(|| peer.avoid(&Traffic::AVOIDANCE, &tick.agents, &mut velocities)).1
        };
        percentile(&ticks.iter().map(time).collect::<Vec<_>>(), 0.5)
    });
    Ok((broad_phase_ms, avoidance.into_iter().fold(f64::MAX, f64::min)))
}

/// A measurement of a horde's ticks, beside the peers on a horde of that size.
pub fn beside_peers(
    name: &str,
    times: &[f64],
    enemies: usize,
    shots: usize,
) -> Result<Measurement> {
    // The same seed, so the same positions.
    let (mut game, mut skeletons, mut sparks) =
        (settled(&plan(enemies, shots)), Seats::default(), Seats::default());
    let record = |_| {
        game.run(1);
        Positions::of(
            &skeletons.assign(game.bodies("skeleton")),
            &sparks.assign(game.bodies("spark")),
        )
    };
    let ticks: Vec<_> = (0..PEER_TICKS).map(record).collect();
    ensure!(ticks.iter().all(|it| (it.enemies.len(), it.shots.len()) == (enemies, shots)));
    let (broad_phase_ms, avoidance_ms) = fastest_peers(&ticks)?;
    Ok(Measurement {
        name: name.into(),
        ours_ms: percentile(times, 0.5),
        peers_ms: vec![("the fastest broad phase + dodgy_2d", broad_phase_ms + avoidance_ms)],
        details: vec![
            ("peer_broad_phase_ms", broad_phase_ms),
            ("peer_avoidance_ms", avoidance_ms),
            ("p99_ms", percentile(times, 0.99)),
        ],
    })
}

pub fn run(report: &Report) -> Result<()> {
    let all_threads = rayon::ThreadPoolBuilder::new().build()?;
    let (tenth, full) = all_threads.install(|| (ours(ENEMIES / 10), ours(ENEMIES)));
    let (peak_mb, tenth_ms) = (Usage::of(std::process::id())?.peak_mb, percentile(&tenth, 0.5));
    let mut result = beside_peers("tick", &full, ENEMIES, 2 * ENEMIES)?;
    result.details.extend([
        ("peak_mb", peak_mb),
        ("tenth_of_the_load_ms", tenth_ms),
        ("times_a_tenth", result.ours_ms / tenth_ms),
        ("threads", all_threads.current_num_threads() as f64),
    ]);
    report.print(&result);
    Ok(())
}

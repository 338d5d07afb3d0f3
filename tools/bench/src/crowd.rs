//! `crowd`: one step of avoidance, neighbour search included, beside dodgy_2d with a grid.

use crate::dodgy_crowd::DodgyCrowd;
use crate::report::{Measurement, Report, percentile, timed};
use anyhow::{Result, ensure};
use emberkeep_spatial::{Crowd, OrcaAgent, OrcaParams, Outlines, Traffic};
use glam::Vec2;

/// The game's own settings, less queueing, which dodgy_2d lacks.
const PARAMS: OrcaParams = OrcaParams { queue_gap: 0.0, ..Traffic::AVOIDANCE };
const RADIUS: f32 = 0.4;
const SPEED: f32 = 3.0;
const TICK: f32 = 1.0 / 60.0;
/// Ticks for the crowd to get moving, or to close up, before any is timed.
const SETTLING_TICKS: usize = 180;
const TIMED_TICKS: usize = 60;
/// Answers agree if they are within this many tiles a second.
const TOLERANCE: f32 = 0.02;
/// Where constraints are all but parallel, rounding alone can move the answer further.
const MAX_DISAGREEMENT: f64 = 0.001;

#[derive(Clone, Copy)]
enum Scene {
    /// Sixteen square tiles each, and everyone bound for a different place.
    Open,
    /// Shoulder to shoulder, and everyone pressing towards the middle.
    Congested,
}

pub fn run(report: &Report) -> Result<()> {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let mut results = Vec::new();
    for count in [1_000, 10_000] {
        for scene in [Scene::Open, Scene::Congested] {
            let result = one_thread.install(|| measure(count, scene))?;
            report.print(&result);
            results.push(result);
        }
    }
    report.print(&Measurement::mean_of("crowd", "dodgy_2d", &results));
    Ok(())
}

fn measure(count: usize, scene: Scene) -> Result<Measurement> {
    let (name, mut agents, goals) = populate(count, scene);
    let (mut crowd, outlines) = (Crowd::default(), Outlines::default());
    let mut peers = DodgyCrowd::configurations().map(|peer| (peer, Vec::new()));
    let (mut ours, mut theirs, mut ours_ms) = (Vec::new(), Vec::new(), Vec::new());
    let mut disagreements = 0;
    for tick in 0..SETTLING_TICKS + TIMED_TICKS {
        for (agent, &goal) in agents.iter_mut().zip(&goals) {
            agent.preferred = (goal - agent.position).clamp_length_max(SPEED);
        }
        let ((), ms) = timed(|| crowd.avoid(&PARAMS, &outlines, &agents, &mut ours));
        if tick >= SETTLING_TICKS {
            ours_ms.push(ms);
            for (peer, samples) in &mut peers {
                samples.push(timed(|| peer.avoid(&PARAMS, &agents, &mut theirs)).1);
                let agreeing =
                    ours.iter().zip(&theirs).filter(|(a, b)| a.distance(**b) <= TOLERANCE);
                disagreements += count - agreeing.count();
            }
        }
        for (agent, &velocity) in agents.iter_mut().zip(&ours) {
            agent.velocity = velocity;
            agent.position += velocity * TICK;
        }
    }
    let disagreement = disagreements as f64 / (count * TIMED_TICKS * peers.len()) as f64;
    ensure!(
        disagreement <= MAX_DISAGREEMENT,
        "{name}: {:.2}% of the velocities differ from dodgy_2d's",
        disagreement * 100.0
    );
    Ok(Measurement {
        name,
        ours_ms: percentile(&ours_ms, 0.5),
        peers_ms: peers.iter().map(|(peer, ms)| (peer.name, percentile(ms, 0.5))).collect(),
        details: vec![("answers_equal_percent", 100.0 * (1.0 - disagreement))],
    })
}

/// The workload's name, its agents in no particular order, and where each is going.
fn populate(count: usize, scene: Scene) -> (String, Vec<OrcaAgent>, Vec<Vec2>) {
    let (name, spacing) = match scene {
        Scene::Open => ("open", 4.0),
        Scene::Congested => ("congested", 1.0),
    };
    let columns = count.isqrt() + 1;
    let side = columns as f32 * spacing;
    let mut random = fastrand::Rng::with_seed(count as u64);
    let mut places: Vec<_> = (0..count).collect();
    random.shuffle(&mut places);
    let mut within = |size: f32| Vec2::new(random.f32(), random.f32()) * size;
    let (agents, goals) = places
        .into_iter()
        .map(|place| {
            let cell = Vec2::new((place % columns) as f32, (place / columns) as f32) * spacing;
            let agent = OrcaAgent::at_rest(cell + within(spacing - 2.0 * RADIUS), RADIUS, SPEED);
            match scene {
                Scene::Open => (agent, within(side)),
                Scene::Congested => (agent, Vec2::splat(side / 2.0)),
            }
        })
        .unzip();
    (format!("crowd/{count}/{name}"), agents, goals)
}

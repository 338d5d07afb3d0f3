//! Enemies against twice as many shots, all moving: the whole cost of a tick's broad phase.

pub mod peers;
mod scene;

use crate::report::{Measurement, Report, timed};
use anyhow::{Result, ensure};
use emberkeep_spatial::{Bvh, Pair, Probe, Proxy};
use scene::{Layout, Scene};

/// Each peer's configurations race once, and the best two are measured.
const FINALISTS: usize = 2;
/// Enough for a whole cycle of every configuration that does some work only now and then.
const TICKS: usize = 20;
/// The ticks are replayed, and each counts at its fastest, which drops the machine's noise but not
/// a cost that comes only on some ticks.
const ROUNDS: usize = 3;

/// Appends a tick's overlaps. It may keep what it likes from one tick to the next.
pub type BroadPhase = Box<dyn FnMut(&[Proxy], &[Probe], &mut Vec<Pair>)>;

/// One way of using a library.
pub struct Configuration {
    pub library: &'static str,
    pub description: String,
    pub start: Box<dyn Fn() -> BroadPhase>,
}

pub fn run(report: &Report) -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| {
        for enemies in [1_000, 10_000, 100_000] {
            for (name, layout) in [("uniform", Layout::Uniform), ("clustered", Layout::Clustered)] {
                let name = format!("broad-phase/{enemies}/{name}");
                report.print(&measure(name, &Scene::new(enemies, layout))?);
            }
        }
        Ok(())
    })
}

fn ours() -> BroadPhase {
    let mut bvh = Bvh::default();
    Box::new(move |enemies, shots, out| {
        bvh.rebuild(enemies);
        bvh.pairs(shots, out);
    })
}

fn measure(name: String, scene: &Scene) -> Result<Measurement> {
    let libraries = peers::all();
    let finalists: Vec<_> = libraries.iter().flat_map(|it| fastest(it, scene)).collect();
    let mut times = vec![[f64::INFINITY; TICKS]; 1 + finalists.len()];
    let (mut expected, mut found) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let (mut scene, mut ours) = (scene.clone(), ours());
        let mut peers: Vec<_> = finalists.iter().map(|peer| (peer.start)()).collect();
        warm_up(&mut ours, &scene);
        peers.iter_mut().for_each(|peer| warm_up(peer, &scene));
        for tick in 0..TICKS {
            scene.step();
            times[0][tick] = times[0][tick].min(time(&mut ours, &scene, &mut expected));
            expected.sort_unstable();
            for ((peer, finalist), times) in peers.iter_mut().zip(&finalists).zip(&mut times[1..]) {
                times[tick] = times[tick].min(time(peer, &scene, &mut found));
                found.sort_unstable();
                let Configuration { library, description, .. } = finalist;
                ensure!(
                    found == expected,
                    "{name}: {library} ({description}) differs at tick {tick}"
                );
            }
        }
    }
    let means: Vec<_> = times.iter().map(|it| it.iter().sum::<f64>() / TICKS as f64).collect();
    let results: Vec<_> = finalists.iter().zip(&means[1..]).collect();
    let best =
        results.chunks(FINALISTS).filter_map(|it| it.iter().min_by(|a, b| a.1.total_cmp(b.1)));
    let peers_ms = best.map(|&(peer, &ms)| {
        eprintln!("{name}: {} is best with {}", peer.library, peer.description);
        (peer.library, ms)
    });
    Ok(Measurement {
        ours_ms: means[0],
        peers_ms: peers_ms.collect(),
        details: counts(scene),
        name,
    })
}

/// The configurations that get through the trial soonest.
fn fastest<'a>(configurations: &'a [Configuration], scene: &Scene) -> Vec<&'a Configuration> {
    let (mut best, mut pairs) = (Vec::<(f64, _)>::new(), Vec::new());
    for configuration in configurations {
        let (mut scene, mut peer) = (scene.clone(), (configuration.start)());
        warm_up(&mut peer, &scene);
        let to_beat = best.get(FINALISTS - 1).map_or(f64::INFINITY, |&(ms, _)| ms);
        let mut total = 0.0;
        for tick in 0..TICKS {
            scene.step();
            total += time(&mut peer, &scene, &mut pairs);
            // It has lost, or is so far off the pace that it will.
            if total > to_beat * (1.5 * (tick + 2) as f64 / TICKS as f64).min(1.0) {
                total = f64::INFINITY;
                break;
            }
        }
        best.insert(best.partition_point(|&(ms, _)| ms <= total), (total, configuration));
    }
    best.into_iter().take(FINALISTS).map(|(_, configuration)| configuration).collect()
}

/// An untimed first tick, so that nobody pays for first allocations.
fn warm_up(broad_phase: &mut BroadPhase, scene: &Scene) {
    time(broad_phase, scene, &mut Vec::new());
}

fn time(broad_phase: &mut BroadPhase, scene: &Scene, pairs: &mut Vec<Pair>) -> f64 {
    pairs.clear();
    timed(|| broad_phase(&scene.enemies, &scene.shots, pairs)).1
}

fn counts(scene: &Scene) -> Vec<(&'static str, f64)> {
    let (mut bvh, mut pairs) = (Bvh::default(), Vec::new());
    bvh.rebuild(&scene.enemies);
    let checks = bvh.pairs(&scene.shots, &mut pairs);
    vec![
        ("pairs", pairs.len() as f64),
        ("bvh_checks", checks.bvh as f64),
        ("brute_force_checks", checks.brute_force as f64),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_configuration_finds_our_pairs() {
        for configuration in peers::all().iter().flatten() {
            let (mut scene, mut peer) =
                (Scene::new(300, Layout::Clustered), (configuration.start)());
            let (mut expected, mut found) = (Vec::new(), Vec::new());
            for _ in 0..3 {
                scene.step();
                time(&mut ours(), &scene, &mut expected);
                time(&mut peer, &scene, &mut found);
                expected.sort_unstable();
                found.sort_unstable();
                assert!(!found.is_empty() && found == expected, "{}", configuration.description);
            }
        }
    }
}

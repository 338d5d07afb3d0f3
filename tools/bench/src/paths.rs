//! One path on the nav mesh, beside polyanya, on Sturtevant's maps.

mod peer;

use crate::report::{Measurement, Report, timed};
use anyhow::{Context, Result, ensure};
use emberkeep_conformance::path_maps::{self, Case, MEAN_RATIO, PathMap, WORST_RATIO};
use emberkeep_spatial::{Clearance, NavMesh, PathRequest, Search};
use peer::Peer;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Instant;

/// About how many scenarios are taken from a map that has no any-angle cases.
const SAMPLE: usize = 300;
/// Every map gets this many rounds, and a small one as many more as fit in a second.
const ROUNDS: usize = 5;

#[derive(clap::Args)]
pub struct Options {
    /// The folder of `.map` files [default: ../shared/conformance/paths beside the workspace]
    #[arg(long, value_name = "DIR")]
    maps: Option<PathBuf>,
}

pub fn run(options: &Options, report: &Report) -> Result<()> {
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/conformance/paths");
    let dir = options.maps.as_ref().unwrap_or(&beside);
    let advice = "name a folder of `.map` and `.map.scen` files with `--maps DIR`";
    ensure!(dir.is_dir(), "there is no folder {}: {advice}", dir.display());
    let mut results = Vec::new();
    for map in path_maps::read_all(dir)? {
        let cases = cases_of(&map);
        if !cases.is_empty() {
            let result = measure(&map, &cases).with_context(|| format!("on {}", map.name))?;
            report.print(&result);
            results.push(result);
        }
    }
    ensure!(!results.is_empty(), "{} holds no map with cases: {advice}", dir.display());

    report.print(&Measurement::mean_of("paths", "polyanya", &results));
    Ok(())
}

fn cases_of(map: &PathMap) -> Vec<Case> {
    if !map.any_angle_cases.is_empty() {
        return map.any_angle_cases.clone();
    }
    let stride = map.grid_cases.len().div_ceil(SAMPLE).max(1);
    map.grid_cases.iter().copied().step_by(stride).collect()
}

/// The mean time of a path, in each contender's quickest round.
fn measure(map: &PathMap, cases: &[Case]) -> Result<Measurement> {
    let (mesh, build_ms) = timed(|| NavMesh::build(&map.terrain, Clearance::default()));
    let peers = Peer::configurations(map, &mesh, cases)?;
    let (mut search, mut points) = (Search::default(), Vec::new());
    let mut lengths = Vec::new();
    let mut work = 0.0;
    for case in cases {
        let request = PathRequest::new(case.from, case.to);
        work += f64::from(mesh.find_path(&request, &mut search, &mut points).work);
        lengths.push(map.measure(case, &points)?);
    }

    let (mut ours_ms, mut peers_ms) = (f64::MAX, vec![f64::MAX; peers.len()]);
    let mut excess = [0.0; 2];
    let started = Instant::now();
    for _ in (0..).take_while(|&round| round < ROUNDS || started.elapsed().as_secs() < 1) {
        let ((), ms) = timed(|| {
            for case in cases {
                let request = PathRequest::new(case.from, case.to);
                black_box(mesh.find_path(&request, &mut search, &mut points));
            }
        });
        ours_ms = ours_ms.min(ms);
        for (peer, peer_ms) in peers.iter().zip(&mut peers_ms) {
            let (optima, ms) = timed(|| peer.lengths());
            *peer_ms = peer_ms.min(ms);
            excess = compare(cases, &lengths, &optima).context(peer.name)?;
        }
    }

    let count = cases.len() as f64;
    Ok(Measurement {
        name: format!("paths/{}", map.name),
        ours_ms: ours_ms / count,
        peers_ms: peers.iter().zip(peers_ms).map(|(peer, ms)| (peer.name, ms / count)).collect(),
        details: vec![
            ("build_ms", build_ms),
            ("memory_mb", mesh.memory_bytes() as f64 / 1e6),
            ("mean_work", work / count),
            ("mean_excess_percent", excess[0]),
            ("worst_excess_percent", excess[1]),
        ],
    })
}

/// Checks our lengths against the peer's, which are optimal. Returns the mean and worst excess.
fn compare(cases: &[Case], lengths: &[f64], optima: &[f64]) -> Result<[f64; 2]> {
    let (mut mean, mut worst) = (0.0, 1.0_f64);
    for ((case, &length), &optimum) in cases.iter().zip(lengths).zip(optima) {
        let ratio = if length == optimum { 1.0 } else { length / optimum };
        let agrees = (0.999..=WORST_RATIO).contains(&ratio);
        ensure!(agrees, "{} to {}: we found {length}, the peer {optimum}", case.from, case.to);
        (mean, worst) = (mean + ratio / cases.len() as f64, worst.max(ratio));
    }
    ensure!(mean <= MEAN_RATIO, "our paths are {mean} times as long on average");
    Ok([mean, worst].map(|ratio| (ratio - 1.0).max(0.0) * 100.0))
}

//! Grid paths must equal the published optima, and mesh paths come close to the any-angle ones.

use crate::Tally;
use anyhow::{Result, ensure};
use emberkeep_conformance::path_maps::{self, Case, MEAN_RATIO, PathMap, WORST_RATIO};
use emberkeep_spatial::{Clearance, NavGrid, NavMesh, PathRequest, Search};
use rayon::prelude::*;
use std::path::Path;

pub fn run(dir: &Path) -> Result<Tally> {
    let mut tally = Tally::default();
    for map in path_maps::read_all(dir)? {
        let grid = NavGrid::build(&map.terrain, Clearance::default());
        let mesh = NavMesh::build(&map.terrain, Clearance::default());
        let on_mesh = |case: &Case, search: &mut Search| {
            let mut points = Vec::new();
            mesh.find_path(&PathRequest::new(case.from, case.to), search, &mut points);
            let length = map.measure(case, &points)?;
            ensure!(length <= case.optimum * WORST_RATIO, "{length} on the mesh is too long");
            Ok(length)
        };

        check(&mut tally, &map, &map.grid_cases, |case, search| {
            let mut points = Vec::new();
            grid.find_path(&PathRequest::new(case.from, case.to), search, &mut points);
            let length = map.measure(case, &points)?;
            ensure!((length - case.optimum).abs() <= rounding(case), "{length} on the grid");
            Ok(length)
        });
        // A grid path is one of the any-angle paths, so these bound the mesh's from above.
        check(&mut tally, &map, &map.grid_cases, on_mesh);
        let ratios = check(&mut tally, &map, &map.any_angle_cases, |case, search| {
            let length = on_mesh(case, search)?;
            ensure!(length >= case.optimum - rounding(case), "{length} on the mesh is too short");
            Ok(if case.optimum > 0.0 { length / case.optimum } else { 1.0 })
        });

        if !ratios.is_empty() {
            let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
            let [mean_over, worst_over] = [mean, ratios.into_iter().fold(1.0, f64::max)]
                .map(|ratio| (ratio - 1.0).abs() * 100.0);
            let summary = format!(
                "{}: mesh paths are {mean_over:.3}% over on average and {worst_over:.3}% at worst",
                map.name
            );
            if mean <= MEAN_RATIO {
                println!("paths: {summary}");
            } else {
                tally.failures.push(summary);
            }
        }
    }
    Ok(tally)
}

/// The published lengths have as few as six significant digits, or two decimals.
fn rounding(case: &Case) -> f64 {
    let has_two_decimals = ((case.optimum * 100.0).round() - case.optimum * 100.0).abs() < 1e-6;
    case.optimum * 1e-5 + if has_two_decimals { 0.005 } else { 0.0 }
}

/// Tallies `cases`, and returns the figures of those that passed.
fn check(
    tally: &mut Tally,
    map: &PathMap,
    cases: &[Case],
    judge: impl Fn(&Case, &mut Search) -> Result<f64> + Sync,
) -> Vec<f64> {
    let verdicts = cases.par_iter().map_init(Search::default, |search, case| judge(case, search));
    let mut figures = Vec::new();
    for (Case { from, to, optimum }, verdict) in cases.iter().zip(verdicts.collect::<Vec<_>>()) {
        match verdict {
            Ok(figure) => figures.push(figure),
            Err(error) => {
                tally
                    .failures
                    .push(format!("{}: {from} to {to}, optimum {optimum}: {error}", map.name));
            }
        }
    }
    tally.passed += figures.len();
    figures
}

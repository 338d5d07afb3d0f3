//! One step of avoidance, against the velocities that RVO2 gives.

use crate::Tally;
use anyhow::{Context, Result};
use emberkeep_spatial::{Crowd, OrcaAgent, OrcaParams, Outline, Outlines, Slack};
use glam::Vec2;
use serde::Deserialize;
use std::fs;
use std::path::Path;

#[derive(Deserialize)]
struct Cases {
    suggested_abs_tolerance: f32,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    id: serde_json::Value,
    kind: String,
    params: Params,
    obstacles: Vec<Vec<Vec2>>,
    agents: Vec<Agent>,
}

#[derive(Deserialize)]
struct Params {
    time_step: f32,
    neighbor_dist: f32,
    max_neighbors: usize,
    time_horizon: f32,
    time_horizon_obst: f32,
}

#[derive(Deserialize)]
struct Agent {
    position: Vec2,
    velocity: Vec2,
    pref_velocity: Vec2,
    radius: f32,
    max_speed: f32,
    new_velocity: Vec2,
}

/// Runs every `.json` file in `dir`. A case passes if all its agents are within the tolerance.
pub fn run(dir: &Path) -> Result<Tally> {
    let mut files =
        fs::read_dir(dir)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "json"));
    files.sort();

    let (mut tally, mut worst) = (Tally::default(), 0f32);
    for file in files {
        let read = || anyhow::Ok(serde_json::from_slice::<Cases>(&fs::read(&file)?)?);
        let Cases { suggested_abs_tolerance, cases } =
            read().with_context(|| format!("cannot read the cases in {}", file.display()))?;
        for case in cases {
            let wrong =
                case.agents.iter().zip(step(&case)).enumerate().find(|(_, (agent, ours))| {
                    let error = ours.distance(agent.new_velocity);
                    worst = worst.max(error);
                    error.is_nan() || error > suggested_abs_tolerance
                });
            match wrong {
                None => tally.passed += 1,
                Some((index, (agent, ours))) => tally.failures.push(format!(
                    "case {} ({}), agent {index}: {ours}, but RVO2 gives {}",
                    case.id, case.kind, agent.new_velocity
                )),
            }
        }
    }
    println!("orca: the largest difference from RVO2 is {worst}");
    Ok(tally)
}

fn step(case: &Case) -> Vec<Vec2> {
    let params = OrcaParams {
        time_step: case.params.time_step,
        neighbour_distance: case.params.neighbor_dist,
        max_neighbours: case.params.max_neighbors,
        time_horizon: case.params.time_horizon,
        wall_time_horizon: case.params.time_horizon_obst,
        ordinary_radius: f32::INFINITY,
        right_of_way_ratio: f32::INFINITY,
        slack: Slack::Shared,
        queue_gap: 0.0,
    };
    let walking = Outline::of_polygons(case.obstacles.iter().map(Vec::as_slice));
    let agents = case.agents.iter().map(|agent| OrcaAgent {
        velocity: agent.velocity,
        preferred: agent.pref_velocity,
        ..OrcaAgent::at_rest(agent.position, agent.radius, agent.max_speed)
    });
    let (outlines, mut velocities) = (Outlines { walking, ..Outlines::default() }, Vec::new());
    Crowd::default().avoid(&params, &outlines, &agents.collect::<Vec<_>>(), &mut velocities);
    velocities
}

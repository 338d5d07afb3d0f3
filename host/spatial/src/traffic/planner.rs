//! Runs the searches that are due, longest waiting first, until the tick's budget is spent.
//!
//! Searches go in waves. Each is allowed an amount of work beforehand, a wave holds as many as the
//! budget has room for, and what they leave unused pays for the next wave. So the threads that run
//! a wave have no say in who is served.

use super::level::ClassId;
use super::memory::TrafficMemory;
use super::trip::Errand;
use super::{Agent, Clock, Goal, Level, Traffic};
use crate::{Collider, Crowding, Mobility, PathOutcome, PathRequest, Search};
use glam::Vec2;
use rayon::prelude::*;

/// What any search is charged on top of its own work, for finding its ends and so on.
const OVERHEAD: u32 = 32;
/// The least that a search is allowed. One that runs out is allowed more on a later tick.
const LEAST_ALLOWANCE: u32 = 512;
/// A wave that is expected to cost less stays on one thread.
const WORK_WORTH_SHARING: u32 = 1024;
/// What pushing past a standing creature costs, in tiles of walking.
const CREATURE_COST: f32 = 6.0;
/// A search heeds this many standing creatures, the nearest.
const CREATURES_HEEDED: usize = 12;
/// How many standing creatures can be looked over for one unit of work.
const CREATURES_PER_WORK: usize = 32;
/// Slower than this, in tiles a second, a creature is standing.
const STANDING_SPEED: f32 = 0.25;
/// How far a fleeing agent plans ahead, in tiles, unless a second takes it further.
const FLIGHT_DISTANCE: f32 = 6.0;

/// The searching done in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// Path searches run.
    pub searches: u32,
    /// What they were charged against [`Traffic::SEARCH_BUDGET`].
    pub nodes: u32,
}

#[derive(Default)]
struct Job {
    /// An index into the tick's agents.
    agent: usize,
    class: ClassId,
    allowance: u32,
    work: u32,
    ran_out: bool,
    points: Vec<Vec2>,
}

/// One thread's working space.
#[derive(Default)]
struct Worker {
    search: Search,
    /// The bits of the squared distance, and the index of the agent.
    nearest: Vec<(u32, u32)>,
    crowding: Vec<Crowding>,
}

/// What every search reads.
struct Scene<'a> {
    level: &'a Level,
    agents: &'a [Agent],
    standing: &'a [(Vec2, u32)],
}

#[derive(Default)]
pub struct Planner {
    /// The tick on which each began to wait, and its index.
    queue: Vec<(u32, u32)>,
    standing: Vec<(Vec2, u32)>,
    jobs: Vec<Job>,
    workers: Vec<Worker>,
}

impl Planner {
    pub fn enqueue(&mut self, waiting_since: u32, agent: usize) {
        self.queue.push((waiting_since, agent as u32));
    }

    /// Serves as much of the queue as the budget allows, and empties it.
    pub fn run(
        &mut self,
        clock: Clock,
        level: &mut Level,
        agents: &[Agent],
        memory: &mut TrafficMemory,
    ) -> Work {
        let mut work = Work::default();
        if !self.queue.is_empty() && memory.debt < Traffic::SEARCH_BUDGET {
            keep_least(&mut self.queue, (Traffic::SEARCH_BUDGET / OVERHEAD) as usize);
            self.find_standing(agents, memory);
            while self.run_wave(clock, level, agents, memory, &mut work) {}
        }
        self.queue.clear();
        memory.debt = memory.debt.saturating_add(work.nodes).saturating_sub(Traffic::SEARCH_BUDGET);
        work
    }

    /// One that wants to move is no obstacle, even while it is held up: so a queue forms at a door.
    fn find_standing(&mut self, agents: &[Agent], memory: &TrafficMemory) {
        let is_standing = |agent: &Agent| {
            let is_content = match agent.goal {
                Goal::Stand => true,
                Goal::Drive(velocity) | Goal::Steer(velocity) => velocity == Vec2::ZERO,
                Goal::Wander => false,
                _ => memory.paces.get(agent.id).is_some_and(|pace| pace.is_resting),
            };
            (is_content || agent.max_speed <= 0.0)
                && agent.velocity.length_squared() < STANDING_SPEED * STANDING_SPEED
                && agent.mobility != Mobility::Phasing
                && memory.claim(agent.id).is_none()
                && agent.is_sane()
        };
        self.standing.clear();
        let standing = agents.iter().zip(0..).filter(|(agent, _)| is_standing(agent));
        self.standing.extend(standing.map(|(agent, index)| (agent.position, index)));
    }

    /// False if there was nothing more that the budget had room for.
    fn run_wave(
        &mut self,
        clock: Clock,
        level: &mut Level,
        agents: &[Agent],
        memory: &mut TrafficMemory,
        work: &mut Work,
    ) -> bool {
        let overhead = OVERHEAD + (self.standing.len() / CREATURES_PER_WORK) as u32;
        let (mut promised, mut expected) = (memory.debt.saturating_add(work.nodes), 0u32);
        let mut count = 0;
        for &(_, index) in &self.queue[work.searches as usize..] {
            let agent = &agents[index as usize];
            let last_work = memory.trips.entry(agent.id).work;
            let allowance = last_work.saturating_mul(2).max(LEAST_ALLOWANCE);
            // A search too long for any one tick may run alone, and leave a debt.
            let is_alone = promised == 0;
            promised = promised.saturating_add(allowance).saturating_add(overhead);
            if promised > Traffic::SEARCH_BUDGET && !is_alone {
                break;
            }
            if self.jobs.len() == count {
                self.jobs.push(Job::default());
            }
            let job = &mut self.jobs[count];
            (job.agent, job.allowance) = (index as usize, allowance);
            job.class = level.class(agent.clearance());
            expected = expected.saturating_add(last_work).saturating_add(overhead);
            count += 1;
        }

        let (jobs, scene) =
            (&mut self.jobs[..count], Scene { level, agents, standing: &self.standing });
        let is_heavy = count > 1 && expected >= WORK_WORTH_SHARING;
        let threads = if is_heavy { rayon::current_num_threads() } else { 1 };
        let workers = if threads > 1 { count.min(2 * threads) } else { 1 };
        if self.workers.len() < workers {
            self.workers.resize_with(workers, Worker::default);
        }
        let serve = |(jobs, worker): (&mut [Job], &mut Worker)| {
            jobs.iter_mut().for_each(|job| worker.search(&scene, job));
        };
        if workers > 1 {
            jobs.par_chunks_mut(count.div_ceil(workers)).zip(&mut self.workers).for_each(serve);
        } else {
            serve((jobs, &mut self.workers[0]));
        }

        for job in jobs {
            let agent = &agents[job.agent];
            let trip = memory.trips.entry(agent.id);
            if job.ran_out {
                trip.work = job.allowance.saturating_mul(2);
            } else {
                trip.work = job.work;
                trip.adopt(clock, agent, memory.paces.entry(agent.id), &job.points);
            }
            work.searches += 1;
            work.nodes = work.nodes.saturating_add(job.work).saturating_add(overhead);
        }
        count > 0
    }
}

impl Worker {
    fn search(&mut self, scene: &Scene, job: &mut Job) {
        let (level, agent) = (scene.level, &scene.agents[job.agent]);
        let (errand, target) = Errand::of(agent.goal);
        self.find_crowding(scene, agent);
        let work_limit = job.allowance;
        let request = |from, to| PathRequest { from, to, crowding: &self.crowding, work_limit };
        let fits =
            |place| level.walls().is_clear(&Collider::circle(place, agent.radius), agent.mobility);
        job.points.clear();

        let result = if errand == Errand::Step {
            let open = |place| level.walls().nearest_open(place, agent.radius, agent.mobility);
            open(agent.position).zip(open(target)).map(|(from, to)| {
                let grid = level.grid_of(job.class);
                grid.find_path(&request(from, to), &mut self.search, &mut job.points)
            })
        } else {
            let mesh = level.mesh_of(job.class);
            mesh.nearest_point(agent.position).and_then(|from| {
                let to = match errand {
                    Errand::Flee => {
                        mesh.flee_point(from, target, FLIGHT_DISTANCE.max(agent.max_speed))
                    }
                    _ => mesh.nearest_point(target),
                }?;
                let result = mesh.find_path(&request(from, to), &mut self.search, &mut job.points);
                // The mesh is made for the largest of a class, and this agent may fit nearer.
                let falls_short = errand == Errand::Walk && to != target && !job.points.is_empty();
                if falls_short && fits(target) {
                    let is_near = to.distance(target) < agent.radius;
                    if is_near { job.points.push(target) } else { job.points.clear() }
                }
                Some(result)
            })
        };
        job.work = result.map_or(0, |result| result.work);
        job.ran_out = result.is_some_and(|result| result.outcome == PathOutcome::OutOfWork);
    }

    fn find_crowding(&mut self, scene: &Scene, agent: &Agent) {
        let distance = |position: Vec2| position.distance_squared(agent.position).to_bits();
        self.nearest.clear();
        self.nearest.extend(scene.standing.iter().map(|&(at, index)| (distance(at), index)));
        keep_least(&mut self.nearest, CREATURES_HEEDED);
        let others = self.nearest.iter().map(|&(_, index)| &scene.agents[index as usize]);
        let in_the_way = others.filter(|other| {
            other.id != agent.id
                && Some(other.id) != agent.ignores
                && (other.max_speed <= 0.0
                    || other.mass * Traffic::AVOIDANCE.right_of_way_ratio > agent.mass)
        });
        self.crowding.clear();
        self.crowding.extend(in_the_way.map(|&Agent { position, radius, .. }| Crowding {
            position,
            radius,
            cost: CREATURE_COST,
        }));
    }
}

/// Leaves the least `count` items, in order.
fn keep_least(items: &mut Vec<(u32, u32)>, count: usize) {
    if items.len() > count {
        items.select_nth_unstable(count);
        items.truncate(count);
    }
    items.sort_unstable();
}

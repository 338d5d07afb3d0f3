//! Standing creatures that close a passage from wall to wall.
//!
//! Only these are worth a detour: an agent steps round any other as it goes. Each becomes a toll
//! line across the passage, so what a path pays depends only on which way round the walls it goes.

use super::NavMesh;
use super::locate::Spot;
use crate::Crowding;
use glam::DVec2;

/// A gap this narrow, beside what the agent needs, is too tight to steer through.
const TOO_TIGHT: f64 = 0.05;
/// The most creatures that can close a passage between them, on each side of the first.
const LONGEST_CHAIN: u32 = 6;

/// Looking at this many creatures takes about as long as crossing a polygon.
const CREATURES_PER_WORK: usize = 16;

const DIAGONAL: f64 = std::f64::consts::FRAC_1_SQRT_2;
const SHALLOW: DVec2 = DVec2::new(0.923_879_532_511_286_7, 0.382_683_432_365_089_8);
/// Every sixteenth of a turn, over half a turn.
const AXES: [DVec2; 8] = [
    DVec2::X,
    DVec2::Y,
    DVec2::new(DIAGONAL, DIAGONAL),
    DVec2::new(-DIAGONAL, DIAGONAL),
    SHALLOW,
    DVec2::new(SHALLOW.y, SHALLOW.x),
    DVec2::new(-SHALLOW.y, SHALLOW.x),
    DVec2::new(-SHALLOW.x, SHALLOW.y),
];

#[derive(Clone, Copy)]
struct Plug {
    ends: [DVec2; 2],
    cost: f64,
}

#[derive(Default)]
pub(super) struct Plugs(Vec<Plug>);

impl Plugs {
    /// Finds the plugs among `crowding`, first to last until `work_limit`, and returns the work done.
    pub fn find(&mut self, mesh: &NavMesh, crowding: &[Crowding], work_limit: u32) -> u32 {
        self.0.clear();
        let mut probe = Probe { mesh, crowding, work: 0 };
        for creature in crowding.iter().filter(|creature| creature.counts()) {
            if probe.work >= work_limit {
                break;
            }
            let reach = probe.reach_of(creature);
            let Some(centre) = mesh.nearest_spot(creature.position.as_dvec2(), reach) else {
                continue;
            };
            let chords = AXES.iter().filter_map(|&axis| {
                Some([probe.wall_past_crowd(centre, axis)?, probe.wall_past_crowd(centre, -axis)?])
            });
            let length = |[a, b]: &[DVec2; 2]| a.distance_squared(*b);
            if let Some(ends) = chords.min_by(|a, b| length(a).total_cmp(&length(b))) {
                // Each creature abreast adds a line of its own, but a path meets only one of them.
                let cost = f64::from(creature.cost) / probe.count_abreast(ends).max(1.0);
                self.0.push(Plug { ends, cost });
            }
        }
        probe.work
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// What the segment pays.
    #[inline]
    pub fn toll(&self, from: DVec2, to: DVec2) -> f64 {
        let is_left = |a: DVec2, b: DVec2, point: DVec2| (b - a).perp_dot(point - a) > 0.0;
        let crossed = self.0.iter().filter(|&&Plug { ends: [a, b], .. }| {
            is_left(a, b, from) != is_left(a, b, to) && is_left(from, to, a) != is_left(from, to, b)
        });
        crossed.fold(0.0, |toll, plug| toll + plug.cost)
    }
}

struct Probe<'a> {
    mesh: &'a NavMesh,
    crowding: &'a [Crowding],
    work: u32,
}

impl Probe<'_> {
    /// How far from a creature's centre the agent's centre must stay.
    fn reach_of(&self, creature: &Crowding) -> f64 {
        f64::from(creature.radius) + self.mesh.radius + TOO_TIGHT
    }

    /// Where a ray goes into and out of each creature that it meets.
    fn spans(&self, origin: DVec2, direction: DVec2) -> impl Iterator<Item = (f64, f64)> {
        self.crowding.iter().filter(|creature| creature.counts()).filter_map(move |creature| {
            let offset = creature.position.as_dvec2() - origin;
            let (reach, aside) = (self.reach_of(creature), direction.perp_dot(offset));
            let half = (aside.abs() < reach).then(|| (reach * reach - aside * aside).sqrt())?;
            Some((direction.dot(offset) - half, direction.dot(offset) + half))
        })
    }

    /// A point just inside the wall that a ray meets, if creatures cover all the way to it.
    fn wall_past_crowd(&mut self, origin: Spot, direction: DVec2) -> Option<DVec2> {
        let mut covered = 0.0;
        for _ in 0..LONGEST_CHAIN {
            let touching = self.spans(origin.point, direction).filter(|span| span.0 <= covered);
            let further = touching.map(|span| span.1).fold(covered, f64::max);
            if further == covered {
                break;
            }
            covered = further;
            let walk = self.mesh.walk(origin, origin.point + direction * covered);
            self.work += walk.polygons + (self.crowding.len() / CREATURES_PER_WORK) as u32;
            if walk.reached < 1.0 {
                return Some(origin.point + direction * (covered * walk.reached + 1e-5));
            }
        }
        None
    }

    /// How many creatures stand side by side along a chord.
    fn count_abreast(&self, [a, b]: [DVec2; 2]) -> f64 {
        let (direction, length) = (b - a).normalize_and_length();
        let on_chord = self.crowding.iter().filter(|creature| {
            let (offset, reach) = (creature.position.as_dvec2() - a, self.reach_of(creature));
            creature.counts()
                && direction.perp_dot(offset).abs() < f64::from(creature.radius)
                && (-reach..length + reach).contains(&direction.dot(offset))
        });
        on_chord.count() as f64
    }
}

//! What collision, paths and avoidance see, as shapes to draw.

use crate::frame::TreeBox;
use crate::levels::mobility;
use crate::population::Population;
use crate::site::Site;
use crate::view::{Presence, View, agent_id, swept_bounds};
use emberkeep_api::{Body, Entity, Intent, Motor, Team, Vec2};
use emberkeep_catalog::Packed;
use emberkeep_spatial::{Aabb, Clearance, Mobility, Shape};
use serde::{Deserialize, Serialize};

/// The most shapes of one sort in an answer.
const MAX_SHAPES: usize = 8192;
/// The radius that the nav mesh is shown for while no creature is chosen.
const USUAL_RADIUS: f32 = 0.4;

/// Which shapes are wanted, and where.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Survey {
    /// The corners of the part of the room that is on show.
    pub area: [Vec2; 2],
    /// The nav mesh is that of this creature, or else that of a small walking one.
    pub creature: Entity,
    pub colliders: bool,
    pub tree: bool,
    pub mesh: bool,
    pub impedance: bool,
    pub paths: bool,
    pub velocities: bool,
}

/// Shapes in tiles. Those that were not wanted are empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Geometry {
    /// Bodies, each with its team.
    pub colliders: Vec<(Outline, Packed<Team>)>,
    /// The doors, wall objects and tiles' shapes that are solid.
    pub obstacles: Vec<Vec<Vec2>>,
    /// The BVH's boxes.
    pub tree: Vec<TreeBox>,
    /// The nav mesh's polygons.
    pub mesh: Vec<Vec<Vec2>>,
    /// The top left corner of each open tile whose impedance is not 1, and that impedance.
    pub impedance: Vec<(Vec2, f32)>,
    /// Each creature's place and then the points that it has still to pass, and whether those are a
    /// path of its own rather than just its goal.
    pub paths: Vec<(Vec<Vec2>, bool)>,
    /// What avoidance did to each creature that moves or means to.
    pub velocities: Vec<Course>,
}

/// The shape of a body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Outline {
    Circle { center: Vec2, radius: f32 },
    Polygon(Vec<Vec2>),
}

/// A creature's velocity before and after avoidance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Course {
    pub position: Vec2,
    pub wanted: Vec2,
    pub taken: Vec2,
}

pub(super) fn survey(
    population: &Population,
    site: &mut Site,
    view: &View,
    survey: &Survey,
) -> Geometry {
    let [min, max] = survey.area;
    let shows = move |it: Aabb| it.min.cmple(max).all() && it.max.cmpge(min).all();
    let mut geometry = Geometry::default();
    if survey.tree {
        let boxes = view.tree_boxes().filter(|it| shows(Aabb { min: it.min, max: it.max }));
        geometry.tree.extend(boxes.take(MAX_SHAPES));
    }
    if survey.mesh {
        let body = presences(population).find(|it| it.entity == survey.creature);
        let usual = Clearance { radius: USUAL_RADIUS, mobility: Mobility::Walking };
        let clearance = body.filter(|it| it.kind.is_creature()).map_or(usual, |it| Clearance {
            radius: it.body.radius,
            mobility: mobility(it.body.mobility),
        });
        let polygons = site.level.mesh(clearance).polygons().map(Vec::from_iter);
        geometry.mesh.extend(polygons.filter(|it| shows(Aabb::of_points(it))).take(MAX_SHAPES));
    }
    if survey.impedance {
        geometry.impedance.extend(impedances(site, survey.area).take(MAX_SHAPES));
    }
    let shown =
        || presences(population).filter(|it| shows(swept_bounds(&it.body))).take(MAX_SHAPES);
    if survey.colliders {
        geometry
            .colliders
            .extend(shown().map(|it| (outline(population, &it), Packed(it.body.team))));
        let obstacles = site.level.terrain().obstacles.iter();
        let solid = obstacles.filter(|it| it.solid && shows(Aabb::of_points(&it.outline)));
        geometry.obstacles.extend(solid.map(|it| it.outline.clone()).take(MAX_SHAPES));
    }
    for creature in shown().filter(|it| it.kind.is_creature()) {
        geometry.paths.extend(survey.paths.then(|| path(population, site, &creature)).flatten());
        geometry.velocities.extend(survey.velocities.then(|| course(site, &creature)).flatten());
    }
    geometry
}

/// The bodies as they are now. The view may be from the middle of the last tick.
fn presences(population: &Population) -> impl Iterator<Item = Presence> {
    population.world.spots().filter_map(|spot| Presence::at(population, spot))
}

fn outline(population: &Population, it: &Presence) -> Outline {
    let Body { position, radius, angle, .. } = it.body;
    it.with_collider(&population.defs, position, |collider| match collider.shape {
        Shape::Polygon(corners) => {
            let turn = Vec2::from_angle(angle);
            Outline::Polygon(corners.iter().map(|it| position + turn.rotate(*it)).collect())
        }
        _ => Outline::Circle { center: position, radius },
    })
}

fn impedances(site: &Site, [min, max]: [Vec2; 2]) -> impl Iterator<Item = (Vec2, f32)> {
    let terrain = site.level.terrain();
    let (first, end) = (min.max(Vec2::ZERO).as_uvec2(), max.ceil().min(terrain.size()).as_uvec2());
    let cells = (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| (x, y)));
    cells.filter_map(|(x, y)| {
        let tile = terrain.tiles[y as usize * terrain.width as usize + x as usize];
        let differs = tile.barrier.is_none() && tile.impedance != 1.0;
        differs.then_some((Vec2::new(x as f32, y as f32), tile.impedance))
    })
}

fn path(population: &Population, site: &Site, it: &Presence) -> Option<(Vec<Vec2>, bool)> {
    let Motor { intent, goal, .. } = population.world.read(it.spot);
    let has_goal = matches!(intent, Intent::GoTo | Intent::StepTo | Intent::Chase);
    match site.traffic.route(agent_id(it.entity)) {
        [] => has_goal.then(|| (vec![it.body.position, goal], false)),
        route => Some(([&[it.body.position], route].concat(), true)),
    }
}

fn course(site: &Site, it: &Presence) -> Option<Course> {
    let (wanted, taken) = site.traffic.avoidance(agent_id(it.entity))?;
    let moves = wanted != Vec2::ZERO || taken != Vec2::ZERO;
    moves.then_some(Course { position: it.body.position, wanted, taken })
}

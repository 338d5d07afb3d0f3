//! Splits any polygon into convex ones.

use crate::error::{MapError, Result};
use glam::Vec2;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};
use std::collections::BTreeMap;

/// A sloppy outline crosses itself a few times; one that does so more is a scribble.
const MOST_CROSSINGS: usize = 32;

/// Twice the signed area of a triangle. In `f64` its sign is right for any corners a map can have.
fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    let [[ax, ay], [bx, by], [cx, cy]] = [a, b, c].map(|point| point.to_array().map(f64::from));
    (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
}

fn edges<T: Copy>(outline: &[T]) -> impl Iterator<Item = (T, T)> + Clone {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

pub fn area(outline: &[Vec2]) -> f64 {
    edges(outline).map(|(a, b)| turn(outline[0], a, b)).sum::<f64>().abs() / 2.0
}

pub fn has_area(outline: &[Vec2]) -> bool {
    area(outline) > 1e-8
}

/// Convex polygons that together cover what Tiled fills of `outline`, and share their corners.
pub fn split(outline: &[Vec2]) -> Result<Vec<Vec<Vec2>>> {
    let outline = &with_crossings(outline)?;
    let mut mesh = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let mut vertices = Vec::new();
    for corner in outline {
        let point = spade::mitigate_underflow(Point2::new(corner.x.into(), corner.y.into()));
        vertices.push(mesh.insert(point).map_err(|error| MapError::new(error.to_string()))?);
    }
    for (from, to) in edges(&vertices).filter(|(from, to)| from != to) {
        // This fails only where rounding a crossing made another, too thin to matter.
        mesh.try_add_constraint(from, to);
    }
    let corners: Vec<_> = mesh.vertices().map(|v| v.position()).map(to_vec2).collect();
    let inside = mesh.inner_faces().filter(|face| encloses(outline, face.center()));
    let triangles = inside.map(|face| face.vertices().map(|v| v.fix().index()).to_vec());
    let pieces = merge(triangles.collect(), &corners).into_iter();
    let pieces = pieces.map(|piece| piece.iter().map(|&index| corners[index]).collect::<Vec<_>>());
    Ok(pieces.filter(|piece| has_area(piece)).collect())
}

fn to_vec2(point: Point2<f64>) -> Vec2 {
    Vec2::new(point.x as f32, point.y as f32)
}

/// The same outline, with a corner wherever two of its edges cross.
fn with_crossings(outline: &[Vec2]) -> Result<Vec<Vec2>> {
    let mut stops: Vec<_> = outline.iter().map(|&start| vec![(0.0, start)]).collect();
    let mut crossings = 0;
    for (i, (a, b)) in edges(outline).enumerate() {
        for (j, (c, d)) in edges(outline).enumerate().take(i) {
            let (from_a, from_b) = (turn(c, d, a), turn(c, d, b));
            let (from_c, from_d) = (turn(a, b, c), turn(a, b, d));
            if from_a * from_b < 0.0 && from_c * from_d < 0.0 {
                let along = from_a / (from_a - from_b);
                let point = a + (b - a) * along as f32;
                stops[i].push((along, point));
                stops[j].push((from_c / (from_c - from_d), point));
                crossings += 1;
            }
        }
        if crossings > MOST_CROSSINGS {
            let message = format!("the polygon crosses itself more than {MOST_CROSSINGS} times");
            return Err(MapError::new(message).help("redraw it as one simple outline"));
        }
    }
    stops.iter_mut().for_each(|stops| stops.sort_by(|one, other| one.0.total_cmp(&other.0)));
    Ok(stops.into_iter().flatten().map(|(_, point)| point).collect())
}

/// By the even-odd rule.
fn encloses(outline: &[Vec2], point: Point2<f64>) -> bool {
    let crossed = edges(outline).filter(|(a, b)| {
        let [[ax, ay], [bx, by]] = [a, b].map(|end| end.to_array().map(f64::from));
        (ay > point.y) != (by > point.y) && point.x < ax + (point.y - ay) / (by - ay) * (bx - ax)
    });
    crossed.count() % 2 == 1
}

/// Joins neighbours wherever the union stays convex (Hertel and Mehlhorn).
fn merge(mut pieces: Vec<Vec<usize>>, corners: &[Vec2]) -> Vec<Vec<usize>> {
    let mut owners = BTreeMap::new();
    for (index, piece) in pieces.iter().enumerate() {
        owners.extend(edges(piece).map(|edge| (edge, index)));
    }
    let shared: Vec<_> = owners.keys().copied().filter(|(a, b)| a < b).collect();
    for (a, b) in shared {
        let (Some(&one), Some(&other)) = (owners.get(&(a, b)), owners.get(&(b, a))) else {
            continue;
        };
        // Each piece the long way round, from one end of the shared edge to just before the other.
        let around = |piece: &[usize], start| {
            let from_start = piece.iter().cycle().skip_while(move |&&corner| corner != start);
            from_start.take(piece.len() - 1).copied().collect::<Vec<_>>()
        };
        let (first, second) = (around(&pieces[one], b), around(&pieces[other], a));
        let bulges = |before: &[usize], after: &[usize]| {
            turn(corners[before[before.len() - 1]], corners[after[0]], corners[after[1]]) >= 0.0
        };
        if bulges(&first, &second) && bulges(&second, &first) {
            owners.extend(edges(&pieces[other]).map(|edge| (edge, one)));
            pieces[one] = [first, second].concat();
            pieces[other].clear();
        }
    }
    // Corners along a straight edge are dropped.
    let true_corners = |piece: &Vec<usize>| {
        let at = |index: usize| corners[piece[index % piece.len()]];
        let kept = (0..piece.len()).filter(|&i| turn(at(i), at(i + 1), at(i + 2)) > 0.0);
        kept.map(|index| piece[(index + 1) % piece.len()]).collect()
    };
    pieces.iter().map(true_corners).collect()
}

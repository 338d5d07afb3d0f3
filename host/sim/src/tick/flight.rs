//! Moving the shots. They are many, so it touches only their bodies and ranges, in order.

use crate::levels::mobility;
use crate::view::{STEP, at_rest, layer_bits, length, limited, mask_of, swept_bounds};
use crate::world::{BuiltIn, ShotRecords, Spot, TableId, World};
use emberkeep_api::{Body, Filter, Layers, Shot, State, Vec2};
use emberkeep_spatial::{Collider, Mesh, Probe, Trace, WallHit, Walls};
use rayon::prelude::*;

/// A shot meets walls with this core only, so that a large one can be fired from beside a wall.
const CORE: f32 = 0.125;
/// A shot with less range than this left is spent, in tiles.
const SPENT: f32 = 1e-3;
const SHOTS_PER_TASK: usize = 4096;
/// Where fields are in a [`Shot`] and a [`Body`], in which they never move. Packing a whole record
/// costs more than the rest of a flight.
const RANGE_OFFSET: usize = 4;
const POSITION_OFFSET: usize = 0;
const PREVIOUS_OFFSET: usize = 28;

/// A shot that met a wall, or has gone its range.
#[derive(Clone, Copy)]
pub struct Landing {
    pub spot: Spot,
    pub wall: Option<WallHit>,
    pub is_spent: bool,
}

#[derive(Default)]
struct Task {
    landings: Vec<Landing>,
    layers: u32,
    traces: Vec<Trace>,
}

#[derive(Default)]
pub struct Flight {
    tasks: Vec<Task>,
}

impl Flight {
    pub fn landings(&self) -> impl Iterator<Item = Landing> {
        self.tasks.iter().flat_map(|it| &it.landings).copied()
    }

    /// The traces of the shots' moves for a sieve over the room: stretches, each with its first row.
    pub fn traces(&self) -> impl Iterator<Item = (usize, &[Trace])> {
        (0..).step_by(SHOTS_PER_TASK).zip(&self.tasks).map(|(first, it)| (first, &it.traces[..]))
    }

    /// The union of the shots' layer bits.
    pub fn layers(&self) -> u32 {
        self.tasks.iter().fold(0, |all, it| all | it.layers)
    }

    /// Each shot goes as far as its range or the first wall.
    pub fn fly(&mut self, records: &mut ShotRecords, world: &World, walls: &Walls, room: Vec2) {
        let (all, ranged) = (world.table(TableId::Shots), world[Shot::COLUMN].entities());
        // If a mod has taken a `Shot` away, no task can tell where its own begin.
        let is_aligned = records.shot_count == all.len();
        let size = if is_aligned { SHOTS_PER_TASK } else { all.len() };
        let (count, mesh) = (all.len().div_ceil(size), Mesh::over(room));
        self.tasks.resize_with(self.tasks.len().max(count), Task::default);
        for task in &mut self.tasks {
            task.landings.clear();
            task.traces.clear();
            task.layers = 0;
        }
        let run = |first: usize, task: &mut Task, bodies: &mut [u8], shots: &mut [u8]| {
            let (mut shots, mut next, mut layers) = (shots.chunks_exact_mut(Shot::SIZE), first, 0);
            let records = bodies.as_chunks_mut::<{ Body::SIZE }>().0.iter_mut().zip(first..);
            task.traces.extend(records.map(|(record, row)| {
                let has_range = is_aligned || ranged.get(next) == Some(&all[row]);
                next += usize::from(has_range);
                let mut range =
                    has_range.then(|| shots.next()).flatten().map(|it| &mut it[RANGE_OFFSET..]);
                if range.as_mut().and_then(|it| fly_in_the_open(record, it, walls)).is_none() {
                    task.landings.extend(fly(
                        record,
                        range,
                        (walls, room),
                        TableId::Shots.spot(row),
                    ));
                }
                let body = Body::read(record);
                layers |= layer_bits(body.layers, body.team);
                let probe = Probe {
                    bounds: swept_bounds(&body),
                    mask: mask_of(&Filter::hostile_to(body.team)),
                };
                if body.senses == Layers::NONE { mesh.trace(probe) } else { Trace::LARGE }
            }));
            task.layers = layers;
        };
        let ShotRecords { bodies, shots, .. } = records;
        match &mut self.tasks[..count] {
            [] => {}
            [only] => run(0, only, bodies, shots),
            many => (
                many,
                bodies.par_chunks_mut(size * Body::SIZE),
                shots.par_chunks_mut(size * Shot::SIZE),
            )
                .into_par_iter()
                .enumerate()
                .for_each(|(index, (task, bodies, shots))| run(index * size, task, bodies, shots)),
        }
    }
}

/// The usual flight, which meets no wall and no limit. Where [`fly`] is needed, it changes nothing.
#[inline(always)]
fn fly_in_the_open(record: &mut [u8], range_field: &mut [u8], walls: &Walls) -> Option<()> {
    let Body { position, velocity, radius, mobility: way, .. } = Body::read(record);
    let step = velocity * STEP;
    let (end, needed) = (position + step, CORE + step.abs().element_sum());
    let range = f32::read(range_field);
    let is_usual = (range > needed + SPENT) & (radius > 0.0) & (radius < 1.0);
    (is_usual && walls.has_room(position, needed, mobility(way))).then(|| {
        end.write(&mut record[POSITION_OFFSET..]);
        position.write(&mut record[PREVIOUS_OFFSET..]);
        (range - length(end - position)).write(range_field);
    })
}

#[inline(never)]
fn fly(
    record: &mut [u8],
    range_field: Option<&mut [u8]>,
    (walls, room): (&Walls, Vec2),
    spot: Spot,
) -> Option<Landing> {
    let mut body = at_rest(Body::read(record), room);
    let range = range_field.as_deref().map(f32::read);
    body.velocity = limited(body.velocity);
    let (mut step, mut wall) = (body.velocity * STEP, None);
    if step != Vec2::ZERO {
        step = range.map_or(step, |range| step.clamp_length_max(range.max(0.0)));
        let core = Collider::circle(body.position, body.radius.min(CORE));
        wall = walls.sweep(&core, step, mobility(body.mobility));
        body.position += step * wall.map_or(1.0, |wall| wall.fraction);
    }
    let left = range.map(|range| range - length(body.position - body.previous));
    left.zip(range_field).into_iter().for_each(|(left, field)| left.write(field));
    body.write(record);
    let is_spent = left.is_some_and(|left| left.is_nan() || left < SPENT);
    (is_spent || wall.is_some()).then_some(Landing { spot, wall, is_spent })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_offsets_are_those_of_their_fields() {
        for (schema, field) in [
            (Shot::schema(), (RANGE_OFFSET, "range")),
            (Body::schema(), (POSITION_OFFSET, "position")),
            (Body::schema(), (PREVIOUS_OFFSET, "previous")),
        ] {
            assert!(schema.fields().any(|(at, it)| (at, &*it.label.name) == field));
        }
    }
}

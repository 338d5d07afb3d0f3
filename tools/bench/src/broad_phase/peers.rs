//! Every way of using each peer that might be its fastest. None of them looks at layers.

use super::{BroadPhase, Configuration};
use broccoli::aabb::pin::AabbPin;
use broccoli::axgeom::Rect;
use broccoli::build::{DefaultSorter, TreeEmbryo};
use emberkeep_spatial::{Aabb, Pair};
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhNode, BvhWorkspace};
use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};

/// The configurations of each library.
pub fn all() -> [Vec<Configuration>; 3] {
    let upkeeps = [
        Upkeep::Rebuild(BvhBuildStrategy::Binned),
        Upkeep::Rebuild(BvhBuildStrategy::Ploc),
        Upkeep::Incremental,
        Upkeep::RefitAndRebuildEvery(10),
        Upkeep::RefitAndRebuildEvery(20),
    ];
    [
        configurations("static_aabb2d_index", &[4, 8, 16, 32].map(NodeSize), static_index),
        configurations("parry2d", &upkeeps, parry),
        configurations("broccoli", &[8, 24, 80, 240].map(NodeSize), broccoli),
    ]
}

/// What is put in a tree.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Indexed {
    /// Each shot is a query.
    Enemies,
    /// The shots too, in the way that suits the library.
    EnemiesAndShots,
}

#[derive(Clone, Copy, Debug)]
struct NodeSize(usize);

fn configurations<T: Copy + std::fmt::Debug + 'static>(
    library: &'static str,
    settings: &[T],
    start: fn(Indexed, T) -> BroadPhase,
) -> Vec<Configuration> {
    let each = [Indexed::EnemiesAndShots, Indexed::Enemies].into_iter().flat_map(|indexed| {
        settings.iter().map(move |&setting| Configuration {
            library,
            description: format!("{indexed:?}, {setting:?}"),
            start: Box::new(move || start(indexed, setting)),
        })
    });
    each.collect()
}

/// An index of the shots serves to put the queries in Hilbert order.
fn static_index(indexed: Indexed, NodeSize(node_size): NodeSize) -> BroadPhase {
    fn build(boxes: impl ExactSizeIterator<Item = Aabb>, size: usize) -> StaticAABB2DIndex<f32> {
        let mut builder = StaticAABB2DIndexBuilder::new_with_node_size(boxes.len(), size);
        for Aabb { min, max } in boxes {
            builder.add(min.x, min.y, max.x, max.y);
        }
        builder.build().expect("as many boxes as promised")
    }
    let mut stack = Vec::new();
    Box::new(move |enemies, shots, out| {
        let index = build(enemies.iter().map(|enemy| enemy.bounds), node_size);
        let mut query = |probe: usize, left, top, right, bottom| {
            let mut visit = |item: usize| out.push(Pair { probe: probe as u32, item: item as u32 });
            index.visit_query_with_stack(left, top, right, bottom, &mut visit, &mut stack);
        };
        if indexed == Indexed::Enemies {
            for (probe, Aabb { min, max }) in shots.iter().map(|shot| shot.bounds).enumerate() {
                query(probe, min.x, min.y, max.x, max.y);
            }
        } else {
            let sorted = build(shots.iter().map(|shot| shot.bounds), 16);
            for (&probe, it) in sorted.item_indices().iter().zip(sorted.item_boxes()) {
                query(probe, it.min_x, it.min_y, it.max_x, it.max_y);
            }
        }
    })
}

/// How a parry2d tree follows its boxes.
#[derive(Clone, Copy, Debug)]
enum Upkeep {
    Rebuild(BvhBuildStrategy),
    /// As the Rapier physics engine does.
    Incremental,
    RefitAndRebuildEvery(u32),
}

#[derive(Default)]
struct ParryTree {
    bvh: Bvh,
    workspace: BvhWorkspace,
    age: u32,
}

impl ParryTree {
    fn update(&mut self, boxes: impl ExactSizeIterator<Item = Aabb>, upkeep: Upkeep) {
        let Self { bvh, workspace, age } = self;
        if bvh.leaf_count() as usize != boxes.len() {
            *bvh = Bvh::from_iter(BvhBuildStrategy::Binned, boxes.map(parry_box).enumerate());
            return;
        }
        for (index, bounds) in (0..).zip(boxes) {
            bvh.insert_or_update_partially(parry_box(bounds), index, 0.0);
        }
        *age += 1;
        match upkeep {
            Upkeep::Rebuild(strategy) => bvh.rebuild(workspace, strategy),
            Upkeep::Incremental => bvh.optimize_incremental(workspace),
            Upkeep::RefitAndRebuildEvery(ticks) if age.is_multiple_of(ticks) => {
                bvh.rebuild(workspace, BvhBuildStrategy::Binned);
            }
            Upkeep::RefitAndRebuildEvery(_) => {}
        }
        bvh.refit(workspace);
    }
}

fn parry_box(Aabb { min, max }: Aabb) -> parry2d::bounding_volume::Aabb {
    parry2d::bounding_volume::Aabb::new(min.to_array().into(), max.to_array().into())
}

/// A tree of the shots is walked together with that of the enemies.
fn parry(indexed: Indexed, upkeep: Upkeep) -> BroadPhase {
    let (mut enemy_tree, mut shot_tree) = (ParryTree::default(), ParryTree::default());
    Box::new(move |enemies, shots, out| {
        enemy_tree.update(enemies.iter().map(|enemy| enemy.bounds), upkeep);
        if indexed == Indexed::Enemies {
            for (probe, shot) in (0..).zip(shots) {
                let bounds = parry_box(shot.bounds);
                out.extend(enemy_tree.bvh.intersect_aabb(&bounds).map(|item| Pair { probe, item }));
            }
        } else {
            shot_tree.update(shots.iter().map(|shot| shot.bounds), upkeep);
            let pairs = shot_tree.bvh.leaf_pairs(&enemy_tree.bvh, BvhNode::intersects);
            out.extend(pairs.map(|(probe, item)| Pair { probe, item }));
        }
    })
}

/// The shots share the enemies' tree, since `find_colliding_pairs_with` reports only boxes that are
/// wholly inside others. The boxes stay in last tick's order, which is nearly sorted.
fn broccoli(indexed: Indexed, NodeSize(leaf_size): NodeSize) -> BroadPhase {
    let rect = |Aabb { min, max }| broccoli::rect(min.x, max.x, min.y, max.y);
    let mut boxes: Vec<(Rect<f32>, u32)> = Vec::new();
    Box::new(move |enemies, shots, out| {
        let first_shot = enemies.len() as u32;
        let count = enemies.len() + if indexed == Indexed::Enemies { 0 } else { shots.len() };
        if boxes.len() != count {
            boxes = (0..count as u32).map(|index| (rect(Aabb::default()), index)).collect();
        }
        for (bounds, index) in &mut boxes {
            *bounds = rect(match index.checked_sub(first_shot) {
                Some(shot) => shots[shot as usize].bounds,
                None => enemies[*index as usize].bounds,
            });
        }
        let levels = broccoli::num_level::with_num_elem_in_leaf(count, leaf_size);
        let (mut embryo, visitor) = TreeEmbryo::with_num_level(&mut boxes, levels);
        embryo.recurse(visitor, &mut DefaultSorter);
        let mut tree = embryo.finish();
        if indexed == Indexed::Enemies {
            for (probe, Aabb { min, max }) in (0..).zip(shots.iter().map(|shot| shot.bounds)) {
                // This query leaves out boxes that only touch.
                let grown = Aabb { min: min.map(f32::next_down), max: max.map(f32::next_up) };
                tree.find_all_intersect_rect(AabbPin::new(&mut rect(grown)), |_, enemy| {
                    out.push(Pair { probe, item: enemy.1 });
                });
            }
        } else {
            tree.find_colliding_pairs(|a, b| {
                let (item, shot) = (a.1.min(b.1), a.1.max(b.1));
                if item < first_shot && shot >= first_shot {
                    out.push(Pair { probe: shot - first_shot, item });
                }
            });
        }
    })
}

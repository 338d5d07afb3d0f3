//! Every way of using each peer that might be its fastest. None of them looks at layers.

use super::{BroadPhase, Configuration};
use broccoli::aabb::pin::AabbPin;
use broccoli::axgeom::Rect;
use broccoli::build::{DefaultSorter, TreeEmbryo};
use emberkeep_spatial::{Aabb, Pair, Probe};
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhNode, BvhWorkspace};
use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};

/// The configurations of each library.
pub fn all() -> [Vec<Configuration>; 3] {
    let upkeeps = [
        Upkeep::RefitAndRebuildEvery(10),
        Upkeep::RefitAndRebuildEvery(20),
        Upkeep::Incremental,
        Upkeep::Rebuild(BvhBuildStrategy::Binned),
        Upkeep::Rebuild(BvhBuildStrategy::Ploc),
    ];
    [
        configurations("static_aabb2d_index", &[8, 4, 16].map(NodeSize), static_index),
        configurations("parry2d", &upkeeps, parry),
        configurations("broccoli", &[24, 80, 8].map(NodeSize), broccoli),
    ]
}

/// What is done with the shots.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Shots {
    /// Each is a query of the enemies' tree.
    Queried,
    /// Likewise, but neighbours in turn, which suits the caches and the branch predictor.
    QueriedInOrder,
    /// They go in a tree too.
    Indexed,
}

/// Boxes along a Hilbert curve. They move slowly, so an order serves for several ticks.
#[derive(Default)]
struct Order {
    indices: Vec<usize>,
    age: u32,
}

impl Order {
    fn update(&mut self, boxes: impl ExactSizeIterator<Item = Aabb>) -> &[usize] {
        self.age += 1;
        if self.indices.len() != boxes.len() || self.age.is_multiple_of(10) {
            self.indices = build_index(boxes, 16).item_indices().to_vec();
        }
        &self.indices
    }

    fn each_shot(&mut self, shots: &[Probe], how: Shots, mut query: impl FnMut(u32, Aabb)) {
        let query = |index: usize| query(index as u32, shots[index].bounds);
        if how == Shots::Queried {
            (0..shots.len()).for_each(query);
        } else {
            self.update(shots.iter().map(|shot| shot.bounds)).iter().copied().for_each(query);
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct NodeSize(usize);

fn configurations<T: Copy + std::fmt::Debug + 'static>(
    library: &'static str,
    settings: &[T],
    start: fn(Shots, T) -> BroadPhase,
) -> Vec<Configuration> {
    let each =
        [Shots::QueriedInOrder, Shots::Indexed, Shots::Queried].into_iter().flat_map(|how| {
            settings.iter().map(move |&setting| Configuration {
                library,
                description: format!("shots {how:?}, {setting:?}"),
                start: Box::new(move || start(how, setting)),
            })
        });
    each.collect()
}

fn build_index(boxes: impl ExactSizeIterator<Item = Aabb>, size: usize) -> StaticAABB2DIndex<f32> {
    let mut builder = StaticAABB2DIndexBuilder::new_with_node_size(boxes.len(), size);
    for Aabb { min, max } in boxes {
        builder.add(min.x, min.y, max.x, max.y);
    }
    builder.build().expect("as many boxes as promised")
}

/// This has no walk of two trees, so to index the shots is to make the enemies the queries.
fn static_index(how: Shots, NodeSize(node_size): NodeSize) -> BroadPhase {
    let (mut stack, mut order) = (Vec::new(), Order::default());
    Box::new(move |enemies, shots, out| {
        let enemy_boxes = enemies.iter().map(|enemy| enemy.bounds);
        if how == Shots::Indexed {
            let index = build_index(shots.iter().map(|shot| shot.bounds), node_size);
            for &item in order.update(enemy_boxes) {
                let Aabb { min, max } = enemies[item].bounds;
                let mut visit = |probe| out.push(Pair { probe: probe as u32, item: item as u32 });
                index.visit_query_with_stack(min.x, min.y, max.x, max.y, &mut visit, &mut stack);
            }
        } else {
            let index = build_index(enemy_boxes, node_size);
            order.each_shot(shots, how, |probe, Aabb { min, max }| {
                let mut visit = |item| out.push(Pair { probe, item: item as u32 });
                index.visit_query_with_stack(min.x, min.y, max.x, max.y, &mut visit, &mut stack);
            });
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
fn parry(how: Shots, upkeep: Upkeep) -> BroadPhase {
    let (mut enemy_tree, mut shot_tree) = (ParryTree::default(), ParryTree::default());
    let mut order = Order::default();
    Box::new(move |enemies, shots, out| {
        enemy_tree.update(enemies.iter().map(|enemy| enemy.bounds), upkeep);
        if how != Shots::Indexed {
            order.each_shot(shots, how, |probe, bounds| {
                let bounds = parry_box(bounds);
                out.extend(enemy_tree.bvh.intersect_aabb(&bounds).map(|item| Pair { probe, item }));
            });
        } else {
            shot_tree.update(shots.iter().map(|shot| shot.bounds), upkeep);
            let pairs = shot_tree.bvh.leaf_pairs(&enemy_tree.bvh, BvhNode::intersects);
            out.extend(pairs.map(|(probe, item)| Pair { probe, item }));
        }
    })
}

/// Indexed shots share the enemies' tree, since `find_colliding_pairs_with` reports only boxes that
/// are wholly inside others. The boxes stay in last tick's order, which is nearly sorted.
fn broccoli(how: Shots, NodeSize(leaf_size): NodeSize) -> BroadPhase {
    let rect = |Aabb { min, max }| broccoli::rect(min.x, max.x, min.y, max.y);
    let mut boxes: Vec<(Rect<f32>, u32)> = Vec::new();
    let mut order = Order::default();
    Box::new(move |enemies, shots, out| {
        let first_shot = enemies.len() as u32;
        let count = enemies.len() + if how == Shots::Indexed { shots.len() } else { 0 };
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
        if how != Shots::Indexed {
            order.each_shot(shots, how, |probe, Aabb { min, max }| {
                // This query leaves out boxes that only touch.
                let grown = Aabb { min: min.map(f32::next_down), max: max.map(f32::next_up) };
                tree.find_all_intersect_rect(AabbPin::new(&mut rect(grown)), |_, enemy| {
                    out.push(Pair { probe, item: enemy.1 });
                });
            });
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

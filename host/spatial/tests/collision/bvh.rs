use crate::{point, seeded};
use emberkeep_spatial::{Aabb, Bvh, Checks, Collider, Pair, Probe, Proxy, Shape, Simd, sweep};
use glam::Vec2;
use proptest::prelude::*;
use std::ops::Range;

fn layers() -> impl Strategy<Value = u32> {
    prop_oneof![10 => 0..8u32, 10 => Just(1), 1 => Just(1 << 31)]
}

/// Boxes that are scattered, clustered, coincident, tiny, huge or far off, in varying shares.
fn proxies(count: Range<usize>) -> impl Strategy<Value = Vec<Proxy>> {
    (1..20u32, 0..20u32, 0..20u32, 0..2u32).prop_flat_map(move |(wide, near, same, odd)| {
        let center = prop_oneof![
            wide => point(60.0),
            near => point(0.5).prop_map(|at| at + 20.0),
            near => point(1e-4),
            same => Just(Vec2::new(-7.0, 3.0)),
            odd => prop_oneof![point(4000.0), point(1e12)],
        ];
        let half_size = prop_oneof![40 => point(2.0), 10 => point(1e-6), odd => point(1e6)];
        let proxy = (center, half_size, layers()).prop_map(|(center, half_size, layers)| Proxy {
            bounds: Aabb::around(center, half_size.abs()),
            layers,
        });
        prop::collection::vec(proxy, count.clone())
    })
}

fn any_number_of_proxies() -> impl Strategy<Value = Vec<Proxy>> {
    prop_oneof![proxies(0..20), proxies(20..100), proxies(500..700)]
}

fn as_probes(proxies: &[Proxy]) -> Vec<Probe> {
    proxies.iter().map(|proxy| Probe { bounds: proxy.bounds, mask: proxy.layers }).collect()
}

fn built(simd: Simd, items: &[Proxy]) -> Bvh {
    let mut bvh = Bvh::with_simd(simd);
    bvh.rebuild(items);
    bvh
}

fn on_each_path(items: &[Proxy]) -> [Bvh; 2] {
    [Simd::SCALAR, Simd::default()].map(|simd| built(simd, items))
}

fn pairs_of(bvh: &mut Bvh, probes: &[Probe]) -> (Vec<Pair>, Checks) {
    let mut pairs = vec![Pair::default()];
    let checks = bvh.pairs(probes, &mut pairs);
    (pairs, checks)
}

fn on_layers(items: &[Proxy], mask: u32) -> impl Iterator<Item = u32> {
    (0..).zip(items).filter(move |(_, item)| item.layers & mask != 0).map(|(index, _)| index)
}

/// Checks every way of asking for overlaps, and returns how many there are.
fn check_overlaps(items: &[Proxy], probes: &[Probe]) -> usize {
    let [mut scalar, mut fastest] = on_each_path(items);
    let (mut expected, mut singly) = (Vec::new(), Vec::new());
    for (probe, &Probe { bounds, mask }) in (0..).zip(probes) {
        let found = on_layers(items, mask).filter(|&it| items[it as usize].bounds.overlaps(bounds));
        expected.extend(found.map(|item| Pair { probe, item }));
        fastest.overlapping(bounds, mask, |item| singly.push(Pair { probe, item }));
    }
    let (mut pairs, checks) = pairs_of(&mut fastest, probes);
    assert!(pairs_of(&mut scalar, probes) == (pairs.clone(), checks), "the paths differ");
    assert_eq!(checks.brute_force, (items.len() * probes.len()) as u64);
    assert!(checks.bvh >= pairs.len() as u64);
    pairs.sort();
    singly.sort();
    assert!(pairs == expected && singly == expected);
    pairs.len()
}

/// Unit boxes spread evenly but irregularly, 16 square units to each.
fn field(count: u32, offset: f32) -> Vec<Proxy> {
    let side = 4.0 * f64::from(count).sqrt();
    let proxy = |index| {
        let at = (glam::DVec2::new(0.754_877_666, 0.569_840_291) * f64::from(index)).fract() * side;
        Proxy { bounds: Aabb::around(at.as_vec2() + offset, Vec2::splat(0.5)), layers: 1 }
    };
    (0..count).map(proxy).collect()
}

fn as_collider(bounds: Aabb) -> Collider<'static> {
    // The largest disc inside, so that exact answers differ from those for the box.
    let radius = (bounds.max - bounds.min).min_element() / 2.0;
    Collider::circle(bounds.min.midpoint(bounds.max), radius)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn overlaps_equal_brute_force(items in any_number_of_proxies(), probes in any_number_of_proxies()) {
        check_overlaps(&items, &as_probes(&probes));
    }

    #[test]
    fn nearest_equals_brute_force(
        items in any_number_of_proxies(),
        queries in prop::collection::vec((
            point(70.0),
            prop_oneof![Just(0.0), 0.0..40.0f32, Just(f32::INFINITY)],
            layers(),
            prop_oneof![Just(1), 0..20usize, Just(usize::MAX)],
        ), 20),
    ) {
        let trees = on_each_path(&items);
        for (at, range, mask, k) in queries {
            let distance = |item: u32| {
                let Aabb { min, max } = items[item as usize].bounds;
                (item % 7 != 3).then(|| at.clamp(min, max).distance(at) + (item % 2) as f32)
            };
            let all = on_layers(&items, mask).filter_map(|item| Some((item, distance(item)?)));
            let mut expected: Vec<_> = all.filter(|&(_, distance)| distance <= range).collect();
            expected.sort_by(|a, b| a.1.total_cmp(&b.1));
            expected.truncate(k);
            for bvh in &trees {
                let mut found = vec![(0, 0.0)];
                bvh.nearest(at, range, mask, k, distance, &mut found);
                prop_assert_eq!(&found, &expected);
            }
        }
    }

    #[test]
    fn casts_equal_brute_force(
        items in any_number_of_proxies(),
        queries in prop::collection::vec((
            point(70.0),
            prop_oneof![Just(Vec2::ZERO), point(3.0)],
            prop_oneof![point(1.0), point(140.0), point(1e6)],
            layers(),
        ), 20),
    ) {
        let trees = on_each_path(&items);
        for (position, half_size, delta, mask) in queries {
            let mover = Collider { shape: Shape::Box { half_size }, position, angle: 0.0 };
            let hit = |item: u32| {
                Some(sweep(&mover, delta, &as_collider(items[item as usize].bounds))?.fraction)
            };
            let all = on_layers(&items, mask).filter_map(|item| Some((item, hit(item)?)));
            let expected = all.min_by(|a, b| a.1.total_cmp(&b.1));
            for bvh in &trees {
                prop_assert_eq!(bvh.cast(mover.bounds(), delta, mask, hit), expected);
            }
        }
    }
}

#[test]
fn pairs_and_counts_depend_on_neither_threads_nor_history() {
    let (items, probes) = (field(10_000, 0.0), as_probes(&field(20_001, 0.3)));
    let mut used = built(Simd::default(), &field(30_000, 5.0));
    let answers = [1, 2, 7, 1].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            pairs_of(&mut used, &as_probes(&field(25_000, 1.0)));
            used.rebuild(&items);
            pairs_of(&mut used, &probes)
        })
    });
    let fresh = pairs_of(&mut built(Simd::SCALAR, &items), &probes);
    assert!(fresh.0.len() > 1000 && answers.iter().all(|answer| *answer == fresh));
}

#[test]
fn a_search_gives_up_exactly_when_it_passes_its_limit() {
    for (items, probes) in [(5, 100), (300, 10), (300, 300), (2000, 9000)] {
        let (mut bvh, probes) =
            (built(Simd::default(), &field(items, 0.0)), as_probes(&field(probes, 0.3)));
        let ((all, checks), mut pairs) = (pairs_of(&mut bvh, &probes), Vec::new());
        assert_eq!(bvh.pairs_up_to(all.len() - 1, &probes, &mut pairs), None);
        assert_eq!(pairs, []);
        assert_eq!(bvh.pairs_up_to(all.len(), &probes, &mut pairs), Some(checks));
        assert_eq!(pairs, all);
    }
    let (heap, mut pairs) = (field(1, 0.0).repeat(100_000), Vec::new());
    assert_eq!(
        built(Simd::default(), &heap).pairs_up_to(1000, &as_probes(&heap), &mut pairs),
        None
    );
    assert!(pairs.capacity() <= 2000);
}

#[test]
fn far_outliers_do_not_spoil_the_tree() {
    let mut items = field(10_000, 0.0);
    for (item, far) in items.iter_mut().zip([1e6, -1e12, 3e38, -3e38, f32::INFINITY, f32::NAN]) {
        item.bounds = Aabb::around(Vec2::splat(far), Vec2::ONE);
    }
    let (_, checks) = pairs_of(&mut built(Simd::default(), &items), &as_probes(&items));
    assert!(checks.bvh < 60 * 10_000, "{checks:?}");
}

#[test]
fn a_box_that_is_not_finite_hides_no_other() {
    let mut items = field(600, 0.0);
    for (index, item) in items.iter_mut().enumerate().step_by(5) {
        let Aabb { min, max } = &mut item.bounds;
        *[&mut min.x, &mut min.y, &mut max.x, &mut max.y][index % 4] =
            [f32::NAN, f32::INFINITY, f32::NEG_INFINITY][index % 3];
    }
    assert!(check_overlaps(&items, &as_probes(&items)) > 480);
    let (bvh, mut found) = (built(Simd::default(), &items), vec![(0, 0.0)]);
    bvh.nearest(Vec2::NAN, 10.0, 1, 1, |_| Some(0.0), &mut found);
    assert_eq!(found, []);
    assert_eq!(bvh.cast(Aabb::default(), Vec2::INFINITY, 1, |_| Some(0.0)), None);
}

#[test]
fn one_item_on_its_own_layer_is_found_without_trying_others() {
    let mut items = field(10_000, 0.0);
    items[1234].layers = 2;
    let (mut tried, mut found) = (0, Vec::new());
    let distance = |_| {
        tried += 1;
        Some(1000.0)
    };
    built(Simd::default(), &items).nearest(Vec2::ZERO, f32::INFINITY, 2, 1, distance, &mut found);
    assert_eq!((tried, found), (1, vec![(1234, 1000.0)]));
}

#[test]
fn a_layer_with_few_items_is_searched_from_lower_down() {
    let mut items = field(5000, 0.0);
    for (index, item) in items.iter_mut().enumerate() {
        // Layer n holds the items within n of a point, and the last is one item alone.
        let distance = item.bounds.min.distance(Vec2::splat(100.0)) as u32;
        item.layers =
            if index == 77 { 1 << 31 } else { u32::MAX.unbounded_shl(distance) << 1 >> 1 };
    }
    let everywhere = Aabb::around(Vec2::ZERO, Vec2::splat(1e4));
    let probes: Vec<_> =
        (0..32).map(|layer| Probe { bounds: everywhere, mask: 1 << layer }).collect();
    assert!(check_overlaps(&items, &probes) > 1000);
    assert_eq!(pairs_of(&mut built(Simd::default(), &items), &probes[31..]).1.bvh, 8);
}

#[test]
fn the_overlay_has_each_node_inside_one_above_it() {
    assert_eq!(Bvh::default().node_bounds().count(), 0);
    let nodes: Vec<_> = built(Simd::default(), &field(100, 0.0)).node_bounds().collect();
    assert_eq!(nodes.len(), 1 + 2 + 13);
    for &(inner, depth) in &nodes[1..] {
        assert!(nodes.iter().any(|&(outer, at)| at + 1 == depth && outer.union(inner) == outer));
    }
}

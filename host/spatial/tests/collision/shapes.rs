use crate::oracle::{Body, Difference, body, polygon};
use crate::{point, seeded};
use emberkeep_spatial::{Aabb, Collider, Shape, contact, is_convex, sweep};
use glam::{DVec2, Vec2};
use proptest::prelude::*;

/// Two bodies near each other, and the size of the larger. They are huge, tiny, one of each, or
/// far from the origin.
fn two_bodies() -> impl Strategy<Value = (Body, Body, f32)> {
    let scale = || prop_oneof![4 => Just(1.0f32), 1 => Just(1e-3), 1 => Just(1e3)];
    let origin = prop_oneof![Just(Vec2::ZERO), point(4000.0)];
    (body(1.0), body(1.0), scale(), scale(), origin).prop_map(|(a, b, a_scale, b_scale, origin)| {
        let size = a_scale.max(b_scale);
        let place = |body: Body| Body { position: origin + body.position * size, ..body };
        (place(a.scaled(a_scale)), place(b.scaled(b_scale)), size)
    })
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn a_contact_is_the_shortest_way_out((a, b, size) in two_bodies()) {
        let (difference, tolerance) = (Difference::new(&a, &b), 1e-6 * f64::from(size));
        let gap = difference.gap(DVec2::ZERO);
        match contact(&a.collider(), &b.collider()) {
            None => prop_assert!(gap > -tolerance, "missed an overlap of {gap}"),
            Some(found) => {
                prop_assert!(found.normal.is_normalized());
                prop_assert!((f64::from(found.depth) + gap).abs() < tolerance, "{found:?}, {gap}");
                let after = difference.gap((found.normal * found.depth).as_dvec2());
                prop_assert!(after.abs() < tolerance, "{found:?} leaves a gap of {after}");
            }
        }
    }

    #[test]
    fn a_sweep_stops_at_the_first_touch(
        (mut a, b, size) in two_bodies(),
        heading in point(1.0),
        speed in prop_oneof![Just(0.1f32), Just(2.0), Just(50.0), Just(1e5)],
        start in prop_oneof![Just(0.0), 0.0..1.2f32],
    ) {
        let delta = heading * speed * size;
        a.position -= delta * start;
        let found = sweep(&a.collider(), delta, &b.collider());
        let (difference, delta) = (Difference::new(&a, &b), delta.as_dvec2());
        let exact = 1e-6 * f64::from(size);
        let Some(impact) = found else {
            prop_assert!(difference.least_gap(delta) > -exact, "tunnelled");
            return Ok(());
        };
        prop_assert!(impact.normal.is_normalized() && (0.0..=1.0).contains(&impact.fraction));
        prop_assert!(difference.least_gap(delta) < 2.0 * exact, "hit nothing");
        if difference.gap(DVec2::ZERO) < -exact {
            prop_assert_eq!(impact.fraction, 0.0);
            return Ok(());
        }
        // The fraction is an `f32`.
        let (moved, tolerance) = (delta * f64::from(impact.fraction), exact + 1e-7 * delta.length());
        prop_assert!(difference.gap(moved) < tolerance, "early: {impact:?}");
        prop_assert!(difference.least_gap(moved) > -tolerance, "late: {impact:?}");
        let away = difference.gap(moved + (impact.normal * size).as_dvec2());
        prop_assert!((away - f64::from(size)).abs() < 2.0 * tolerance, "askew: {impact:?}");
    }

    #[test]
    fn bounds_are_exact(body in body(5.0)) {
        let (corners, radius) = body.core();
        let corners: Vec<_> = corners.iter().map(|corner| corner.as_vec2()).collect();
        let (expected, bounds) = (Aabb::of_points(&corners), body.collider().bounds());
        prop_assert!(bounds.min.abs_diff_eq(expected.min - radius as f32, 1e-5));
        prop_assert!(bounds.max.abs_diff_eq(expected.max + radius as f32, 1e-5));
    }

    #[test]
    fn hulls_are_convex_until_two_corners_swap(mut corners in polygon()) {
        let bends = |corners: &[Vec2]| -> Vec<f32> {
            let ring = [corners, &corners[..2]].concat();
            ring.windows(3).map(|it| (it[1] - it[0]).perp_dot(it[2] - it[1]).abs()).collect()
        };
        prop_assume!(bends(&corners).iter().all(|&bend| bend > 1e-4));
        prop_assert!(is_convex(&corners));
        corners.swap(0, 1);
        prop_assert_eq!(is_convex(&corners), corners.len() == 3);
    }
}

#[test]
fn convexity_of_awkward_outlines() {
    let check =
        |corners: &[(f32, f32)]| is_convex(&Vec::from_iter(corners.iter().map(|&it| it.into())));
    assert!(check(&[(0., 0.), (1., 0.), (2., 0.), (2., 2.), (2., 2.), (0., 2.), (0., 0.)]));
    assert!(!check(&[]) && !check(&[(0., 0.)]) && !check(&[(0., 0.), (1., 1.), (2., 2.)]));
    assert!(!check(&[(0., 0.), (2., 0.), (1., 0.5), (1., 2.)]), "a dart");
    assert!(!check(&[(0., -10.), (6., 8.), (-9., -3.), (9., -3.), (-6., 8.)]), "a star");
    assert!(!check(&[(0., 0.), (1., 0.), (0., 1.), (f32::NAN, 0.)]));
}

#[test]
fn touching_shapes_part_or_pass_freely_but_cannot_close() {
    let square = [Vec2::ONE, Vec2::new(1.0, -1.0), -Vec2::ONE, Vec2::new(-1.0, 1.0)];
    let shapes = [
        Shape::Circle { radius: 1.0 },
        Shape::Box { half_size: Vec2::ONE },
        Shape::Polygon(&square),
    ];
    for (a, b) in shapes.iter().flat_map(|&a| shapes.map(|b| (a, b))) {
        let a = Collider { shape: a, position: Vec2::new(2.0, 0.0), angle: 0.0 };
        let b = Collider { shape: b, position: Vec2::ZERO, angle: 0.0 };
        assert_eq!(contact(&a, &b), None);
        for free in [Vec2::X, Vec2::Y, Vec2::NEG_Y, Vec2::ZERO] {
            assert_eq!(sweep(&a, free, &b), None, "{a:?} {free} {b:?}");
        }
        let impact = sweep(&a, Vec2::NEG_X, &b).unwrap();
        assert_eq!((impact.fraction, impact.normal), (0.0, Vec2::X));
    }
}

#[test]
fn shapes_that_are_not_finite_meet_nothing() {
    let sound = Collider {
        shape: Shape::Box { half_size: Vec2::ONE },
        ..Collider::circle(Vec2::ZERO, 0.0)
    };
    for bad in [f32::NAN, f32::INFINITY] {
        let corners = [Vec2::X, Vec2::Y, Vec2::splat(bad)];
        for broken in [
            Collider::circle(Vec2::ZERO, bad),
            Collider { position: Vec2::new(bad, 0.0), ..sound },
            Collider { angle: bad, ..sound },
            Collider { shape: Shape::Polygon(&corners), ..sound },
            Collider { shape: Shape::Polygon(&[]), ..sound },
        ] {
            assert_eq!(contact(&broken, &sound).or(contact(&sound, &broken)), None);
            assert_eq!(sweep(&broken, Vec2::X, &sound).or(sweep(&sound, Vec2::X, &broken)), None);
        }
        assert_eq!(sweep(&sound, Vec2::splat(bad), &sound), None);
    }
}

//! The renderer paints what a plain painter does.

use crate::painter::Painting;
use crate::scenes::{blank, map, noise, picture, quad, renderer, room};
use emberkeep_draw::{DrawList, Flip, Image, ImageId, Quad};
use emberkeep_render::Redraw;
use fastrand::Rng;
use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

#[test]
fn every_kind_of_quad_matches_the_plain_painter() {
    for seed in 0..6 {
        let rng = &mut Rng::with_seed(seed);
        let (images, mut list) = room(rng, [203, 117], 200);
        list.camera = [rng.i32(-30..30), rng.i32(-30..30)];
        list.millis = rng.u64(..1000);
        list.clear[3] = [255, 0, 100][seed as usize % 3];
        let actual = picture(&mut renderer(Redraw::Full, &images), &list);
        Painting::of(&list, &images).assert_matches(&actual, 3.0);
    }
}

#[test]
fn odd_and_even_sprites_keep_their_bytes_at_any_fraction_of_a_pixel() {
    let images = [noise(&mut Rng::with_seed(1), [8, 8], &[255])];
    let mut list = blank([330, 60]);
    for (row, [width, height]) in [[8, 8], [7, 7], [1, 4], [6, 3]].into_iter().enumerate() {
        for step in 0..32 {
            let center = [step as f32 * 10.125 - 3.0, row as f32 * 12.0 + step as f32 / 8.0];
            list.world.push(quad(ImageId(0), [0, 0, width, height], center));
        }
    }
    let actual = picture(&mut renderer(Redraw::Full, &images), &list);
    Painting::of(&list, &images).assert_matches(&actual, 0.0);
}

#[test]
fn flips_follow_tiled_and_angles_turn_clockwise() {
    let rgba = [1, 2, 3, 4].into_iter().flat_map(|red| [red, 0, 0, 255]).collect();
    let mut renderer = renderer(Redraw::Changed, &[Arc::new(Image { width: 2, height: 2, rgba })]);
    let clockwise = [3, 1, 4, 2];
    for (flip, angle, expected) in [
        (Flip::NONE, 0.0, [1, 2, 3, 4]),
        (Flip::HORIZONTAL, 0.0, [2, 1, 4, 3]),
        (Flip::VERTICAL, 0.0, [3, 4, 1, 2]),
        (Flip::DIAGONAL, 0.0, [1, 3, 2, 4]),
        (Flip(Flip::DIAGONAL.0 | Flip::HORIZONTAL.0), 0.0, clockwise),
        (Flip::NONE, FRAC_PI_2, clockwise),
    ] {
        let world = vec![Quad { flip, angle, ..quad(ImageId(0), [0, 0, 2, 2], [1.0; 2]) }];
        let actual = picture(&mut renderer, &DrawList { world, ..blank([2, 2]) });
        let reds: Vec<_> = actual.rgba.into_iter().step_by(4).collect();
        assert_eq!(reds, expected, "{flip:?}, {angle}");
    }
}

#[test]
fn a_large_map_scrolls_and_animates_wherever_the_camera_goes() {
    let rng = &mut Rng::with_seed(2);
    let mut list = DrawList { backdrop: Some(map(rng, [150, 120])), ..blank([160, 90]) };
    let mut renderer = renderer(Redraw::Changed, &[]);
    for step in 0..18 {
        // The camera and the clock move in turn, then together, then not at all.
        if step % 2 == 0 {
            list.camera = [rng.i32(-100..2400), rng.i32(-50..1900)];
        }
        list.millis += if step % 3 == 0 { 0 } else { 70 };
        Painting::of(&list, &[]).assert_matches(&picture(&mut renderer, &list), 2.0);
    }
}

#[test]
fn images_keep_their_pixels_as_the_atlas_grows_and_they_reload() {
    let rng = &mut Rng::with_seed(3);
    let mut renderer = renderer(Redraw::Changed, &[]);
    let mut images = Vec::new();
    let mut list = blank([128, 128]);
    for id in 0..120 {
        let [added, replacement] = [(); 2].map(|()| {
            let size = [rng.u32(8..90), rng.u32(8..90)];
            noise(rng, size, &[255])
        });
        images.push(added);
        let replaced = rng.u16(..=id);
        images[usize::from(replaced)] = replacement;
        for id in [id, replaced] {
            renderer.set_image(ImageId(id), images[usize::from(id)].clone()).unwrap();
        }
        let center = [id % 12, id / 12].map(|n| f32::from(n) * 10.0 + 5.0);
        list.world.push(quad(ImageId(id), [0, 0, 8, 8], center));
        let actual = picture(&mut renderer, &list);
        if id % 10 == 9 {
            Painting::of(&list, &images).assert_matches(&actual, 0.0);
        }
    }
    renderer.remove_image(ImageId(119));
    Painting::of(&list, &images[..119]).assert_matches(&picture(&mut renderer, &list), 0.0);
}

#[test]
fn a_picture_larger_than_one_band_reads_back_whole() {
    let corner = quad(ImageId::WHITE, [0, 0, 1, 1], [2099.5; 2]);
    let list = DrawList { screen: vec![corner], ..blank([2100, 2100]) };
    let actual = picture(&mut renderer(Redraw::Full, &[]), &list);
    let mut expected = crate::scenes::BLACK.repeat(2100 * 2100 - 1);
    expected.extend([255; 4]);
    assert!(actual.rgba == expected);
}

//! Nonsense, refusals and a lost device leave the renderer working.

use crate::scenes::{BLACK, blank, noise, picture, quad, renderer, room};
use emberkeep_draw::{Animation, AnimationFrame, Backdrop, DrawList, Image, ImageId, Quad};
use emberkeep_render::{Redraw, RenderError, Renderer};
use fastrand::Rng;
use std::process::Command;
use std::sync::Arc;

#[test]
fn nonsense_paints_nothing() {
    let images = vec![noise(&mut Rng::with_seed(0), [8, 8], &[255])];
    let good = quad(ImageId(0), [0, 0, 8, 8], [20.0; 2]);
    let mut quads = vec![
        Quad { image: ImageId(1), ..good },
        Quad { image: ImageId(60_000), ..good },
        Quad { source: [u16::MAX; 4], ..good },
        Quad { source: [0; 4], ..good },
        Quad { size: [-8.0, 8.0], ..good },
        Quad { size: [0.2; 2], ..good },
        Quad { angle: f32::NAN, ..good },
        Quad { angle: f32::INFINITY, ..good },
    ];
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1e12] {
        quads.push(Quad { center: [20.0, bad], ..good });
        quads.push(Quad { size: [bad, 8.0], angle: 1.0, ..good });
    }
    let instant = AnimationFrame { image: ImageId(9), source: [0; 4], millis: 0 };
    let animations =
        [vec![], vec![instant]].map(|frames| Animation { quads: vec![0, 999], frames });
    let backdrop =
        Backdrop { images: images.clone(), quads: quads.clone(), animations: animations.into() };
    let mut renderer = renderer(Redraw::Changed, &images);
    let mut list = DrawList { backdrop: Some(backdrop.into()), world: quads, ..blank([40, 40]) };
    for camera in [[0; 2], [i32::MAX; 2], [i32::MIN; 2]] {
        (list.camera, list.millis) = (camera, u64::MAX);
        assert!(picture(&mut renderer, &list).rgba == BLACK.repeat(1600));
    }
    assert_eq!(picture(&mut renderer, &DrawList::default()).rgba, [0; 4]);
}

#[test]
fn the_largest_quad_covers_the_view_and_a_source_stays_inside_its_image() {
    let red = Arc::new(Image { width: 1, height: 1, rgba: vec![255, 0, 0, 255] });
    let mut renderer = renderer(Redraw::Changed, std::slice::from_ref(&red));
    for angle in [0.0, 0.7, 1e30] {
        let huge =
            Quad { size: [65_536.0; 2], angle, ..quad(ImageId(0), [0, 0, 99, 99], [9.0; 2]) };
        let list = DrawList { world: vec![huge], ..blank([40, 40]) };
        assert!(picture(&mut renderer, &list).rgba == red.rgba.repeat(1600), "{angle}");
    }
}

#[test]
fn a_refused_list_leaves_the_renderer_working() {
    let (images, list) = room(&mut Rng::with_seed(0), [160, 90], 30);
    let mut renderer = renderer(Redraw::Changed, &images);
    let expected = picture(&mut renderer, &list);

    let error = renderer.draw(&blank([u32::MAX, 10])).unwrap_err();
    assert!(matches!(error, RenderError::TooLarge { what: "a view", .. }), "{error}");
    let images = vec![Arc::new(Image { width: 2, height: 2, rgba: vec![0; 15] })];
    let backdrop = Some(Arc::new(Backdrop { images, ..Default::default() }));
    let error = renderer.draw(&DrawList { backdrop, ..list.clone() }).unwrap_err();
    assert_eq!(error.to_string(), "an image of 2×2 pixels came with 15 bytes");

    assert!(renderer.read_pixels().unwrap() == expected);
    assert!(picture(&mut renderer, &list) == expected);
}

#[test]
fn a_destroyed_device_is_replaced_with_everything_on_it() {
    let (images, mut list) = room(&mut Rng::with_seed(0), [160, 90], 30);
    let [mut steady, mut unlucky] = [(); 2].map(|()| renderer(Redraw::Changed, &images));
    for round in 0..4 {
        list.millis += 60;
        list.world[round].center = [50.0; 2];
        let expected = picture(&mut steady, &list);
        unlucky.draw(&list).unwrap();
        unlucky.destroy_device();
        if round % 2 == 0 {
            unlucky.finish().unwrap();
            assert!(unlucky.draw(&list).unwrap().submitted);
        }
        assert!(unlucky.read_pixels().unwrap() == expected, "round {round}");
    }
    unlucky.destroy_device();
    assert!(unlucky.draw(&list).unwrap().recovered);
}

#[test]
fn no_adapter_gives_advice() {
    // No build has this backend, so asking for it finds no adapter.
    let (variable, backend) = ("WGPU_BACKEND", "webgpu");
    if std::env::var(variable).as_deref() != Ok(backend) {
        return rerun("survival::no_adapter_gives_advice", &[(variable, backend)]);
    }
    let error = Renderer::offscreen().err().unwrap();
    assert!(matches!(error, RenderError::NoAdapter(_)), "{error}");
    assert!(error.advice().contains("Vulkan") || error.advice().contains("Metal"));
}

/// Runs one test again, in a process with these environment variables, and asserts that it passes.
pub fn rerun(test: &str, variables: &[(&str, &str)]) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command.args(["--exact", test]).envs(variables.iter().copied()).output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|b| String::from_utf8_lossy(b));
    assert!(output.status.success() && stdout.contains(" 1 passed"), "{stdout}{stderr}");
}

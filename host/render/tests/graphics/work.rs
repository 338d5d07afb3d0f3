//! The renderer does no needless work.

use crate::scenes::{blank, map, noise, quad, renderer, room};
use emberkeep_draw::{DrawList, ImageId};
use emberkeep_render::Redraw;
use fastrand::Rng;

const VIEW: [u32; 2] = [640, 360];
const WHOLE: u64 = 640 * 360;

#[test]
fn an_unchanged_frame_submits_nothing_except_in_full_mode() {
    let (images, mut list) = room(&mut Rng::with_seed(0), VIEW, 50);
    list.world.push(quad(ImageId(0), [0, 0, 8, 8], [50.0; 2]));
    for mode in Redraw::ALL {
        let mut renderer = renderer(mode, &images);
        assert!(renderer.draw(&list).unwrap().submitted);
        let mut same = list.clone();
        same.millis += 10;
        same.world.last_mut().unwrap().center[0] += 0.25;
        same.world.insert(0, quad(ImageId(0), [0, 0, 8, 8], [-50.0; 2]));
        renderer.set_image(ImageId(0), images[0].clone()).unwrap();
        assert_eq!(renderer.draw(&same).unwrap().submitted, mode == Redraw::Full, "{mode}");
    }
}

#[test]
fn few_changes_redraw_little_and_many_redraw_everything() {
    let spot = |n: u16| [n % 40 * 16 + 4, n / 40 * 16 + 4].map(f32::from);
    let world = (0..880).map(|n| quad(ImageId::WHITE, [0, 0, 4, 4], spot(n))).collect();
    let mut list = DrawList { world, ..blank(VIEW) };
    let mut renderers = [Redraw::Changed, Redraw::Merged].map(|mode| renderer(mode, &[]));
    let mut draw = |list: &DrawList| renderers.each_mut().map(|r| r.draw(list).unwrap());
    draw(&list);

    list.world.iter_mut().step_by(29).for_each(|quad| quad.center[0] += 1.0);
    let [changed, merged] = draw(&list);
    assert_eq!((changed.regions, changed.pixels), (31, 31 * 64));
    assert!(merged.regions <= 16 && merged.pixels < WHOLE / 3, "{merged:?}");

    list.world.iter_mut().for_each(|quad| quad.size = [14.0; 2]);
    assert_eq!(draw(&list).map(|stats| (stats.regions, stats.pixels)), [(1, WHOLE); 2]);
}

#[test]
fn a_large_map_is_uploaded_once_and_culled() {
    let backdrop = map(&mut Rng::with_seed(0), [300, 300]);
    let bytes = size_of_val(&backdrop.quads[..]);
    let mut list = DrawList { backdrop: Some(backdrop), ..blank(VIEW) };
    let mut renderer = renderer(Redraw::Full, &[]);
    assert!(renderer.draw(&list).unwrap().uploaded_bytes >= bytes);

    list.camera = [2000, 2000];
    let scrolled = renderer.draw(&list).unwrap();
    assert!(scrolled.quads < 3000 && scrolled.uploaded_bytes < bytes / 30, "{scrolled:?}");
    assert_eq!(renderer.draw(&list).unwrap().uploaded_bytes, 0);
}

#[test]
fn sprites_of_many_images_are_culled_and_drawn_in_one_call() {
    let rng = &mut Rng::with_seed(0);
    let images: Vec<_> = (0..500).map(|_| noise(rng, [16, 16], &[255])).collect();
    let sprite = |n: u16| quad(ImageId(n % 500), [0, 0, 16, 16], [f32::from(n) - 7.0, 100.0]);
    let list = DrawList { world: (0..5000).map(sprite).collect(), ..blank(VIEW) };
    let stats = renderer(Redraw::Changed, &images).draw(&list).unwrap();
    assert_eq!((stats.sprites, stats.draw_calls), (655, 1));
}

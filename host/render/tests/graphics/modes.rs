//! Every redraw mode gives the same pixels.

use crate::scenes::{any_quad, map, noise, renderer, room, sheet};
use emberkeep_draw::{DrawList, ImageId};
use emberkeep_render::Redraw;
use fastrand::Rng;

#[test]
fn all_modes_give_identical_pixels_through_a_fight() {
    const FRAMES: usize = 200;
    for (seed, size) in [(0, [640, 360]), (1, [331, 187]), (2, [1100, 203])] {
        let rng = &mut Rng::with_seed(seed);
        let (mut images, mut list) = room(rng, size, 120);
        let mut renderers = Redraw::ALL.map(|mode| renderer(mode, &images));
        let mut partial_frames = [0; 3];
        for frame in 0..FRAMES {
            advance(rng, &mut list);
            if frame % 23 == 22 {
                let id = rng.u16(..4);
                let image = &mut images[usize::from(id)];
                let same_size = noise(rng, [image.width, image.height], &[100, 255]);
                *image = if rng.bool() { same_size } else { sheet(rng) };
                renderers.iter_mut().for_each(|r| r.set_image(ImageId(id), image.clone()).unwrap());
            }
            let [full, changed, merged] = [0, 1, 2].map(|mode| {
                let stats = renderers[mode].draw(&list).unwrap();
                assert!(!stats.recovered);
                partial_frames[mode] += usize::from(stats.regions > 1);
                renderers[mode].read_pixels().unwrap()
            });
            assert!(changed == full, "`changed` differs in frame {frame} of seed {seed}");
            assert!(merged == full, "`merged` differs in frame {frame} of seed {seed}");
        }
        let [full, changed, merged] = partial_frames;
        assert!(full == 0 && changed.min(merged) > FRAMES / 3, "{partial_frames:?}");
    }
}

/// One frame in which a few things move, and now and then something bigger happens.
fn advance(rng: &mut Rng, list: &mut DrawList) {
    list.millis += 16;
    for _ in 0..rng.u8(..25) {
        let quads = if rng.u8(..8) == 0 { &mut list.screen } else { &mut list.world };
        let (one, other) = (rng.usize(..quads.len()), rng.usize(..quads.len()));
        match rng.u8(..10) {
            0 => quads.insert(one, any_quad(rng, list.size)),
            1 if quads.len() > 1 => drop(quads.remove(one)),
            2 => quads.swap(one, other),
            3 => quads.insert(one, quads[other]),
            4 => quads[one].angle += 0.3,
            5 => quads[one].tint[3] = rng.u8(..),
            // Piled up, so that their order shows.
            6 => quads[one].center = quads[other].center.map(|n| n + 2.0),
            _ => quads[one].center = quads[one].center.map(|n| n + rng.f32() * 6.0 - 3.0),
        }
    }
    match rng.u8(..100) {
        0..8 => list.camera = [rng.i32(-4..=4), rng.i32(-4..=4)],
        8..11 => list.backdrop = Some(map(rng, list.size.map(|side| side / 16 + 2))),
        11 => list.backdrop = None,
        12 => rng.fill(&mut list.clear),
        13 => list.size[1] ^= 1,
        14 => list.world.reverse(),
        _ => {}
    }
}

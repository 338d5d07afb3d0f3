//! The workloads, each a function of the frame's number.

use emberkeep_draw::{Animation, AnimationFrame, Backdrop, DrawList, Flip, Image, ImageId, Quad};
use fastrand::Rng;
use std::sync::Arc;

pub const VIEW: [u32; 2] = [640, 360];
pub const SHEET: ImageId = ImageId(0);
const ROOM: [u16; 2] = [32, 19];

/// A row of eight 16-pixel discs on nothing, over a row of eight opaque tiles.
pub fn sheet() -> Arc<Image> {
    let mut rng = Rng::with_seed(0);
    let pixel = |index: i32| {
        let (x, y) = (index % 16 * 2 - 15, index / 128 * 2 - 15);
        let is_solid = y > 15 || x * x + y * y < 256;
        [rng.u8(..), rng.u8(..), rng.u8(..), if is_solid { 255 } else { 0 }]
    };
    Arc::new(Image { width: 128, height: 32, rgba: (0..128 * 32).flat_map(pixel).collect() })
}

fn sprite(index: usize, center: [f32; 2], side: f32) -> Quad {
    let source = [index as u16 % 8 * 16, 0, 16, 16];
    let (flip, tint, flash) = (Flip::NONE, [255; 4], [0; 4]);
    Quad { center, size: [side; 2], angle: 0.0, source, image: SHEET, flip, tint, flash }
}

/// Where something that crosses `area` at `speed` pixels a frame is by now.
fn wander(rng: &mut Rng, area: [f32; 2], speed: f32, frame: usize) -> [f32; 2] {
    let (sin, cos) = (rng.f32() * std::f32::consts::TAU).sin_cos();
    [(area[0], cos), (area[1], sin)]
        .map(|(side, step)| (rng.f32() * side + step * speed * frame as f32).rem_euclid(side))
}

/// `count` sprites of 16×16 pixels, all moving and all in view, on a plain colour.
pub fn swarm(count: usize, frame: usize) -> DrawList {
    let rng = &mut Rng::with_seed(1);
    let area = VIEW.map(|side| side as f32);
    let world = (0..count).map(|n| sprite(n, wander(rng, area, 2.0, frame), 16.0)).collect();
    DrawList { size: VIEW, clear: [20, 16, 28, 255], world, ..Default::default() }
}

/// A floor, with walls, clutter and eight flickering torches on a second layer.
pub fn room() -> Arc<Backdrop> {
    let mut rng = Rng::with_seed(2);
    let (mut quads, mut torches) = (Vec::new(), Vec::new());
    for is_floor in [true, false] {
        for (x, y) in (0..ROOM[1]).flat_map(|y| (0..ROOM[0]).map(move |x| (x, y))) {
            let mut tile = sprite(rng.usize(..8), [x, y].map(|n| f32::from(n * 16 + 8)), 16.0);
            let is_wall = x % (ROOM[0] - 1) == 0 || y % (ROOM[1] - 1) == 0;
            tile.source[1] = if is_floor || is_wall { 16 } else { 0 };
            if !is_floor && is_wall && x % 8 == 4 {
                torches.push(quads.len() as u32);
            }
            if is_floor || is_wall || rng.u8(..20) == 0 {
                quads.push(tile);
            }
        }
    }
    let frame = |n: u16| AnimationFrame { image: SHEET, source: [n * 16, 16, 16, 16], millis: 120 };
    let animations = vec![Animation { quads: torches, frames: (0..4).map(frame).collect() }];
    Arc::new(Backdrop { images: vec![sheet()], quads, animations })
}

/// A fight: 16 bodies with shadows, 20 turned shots and 20 sparks, all moving, under a still HUD.
pub fn fight(room: &Arc<Backdrop>, frame: usize) -> DrawList {
    let rng = &mut Rng::with_seed(3);
    let area = ROOM.map(|tiles| f32::from(tiles * 16));
    let mut world = Vec::new();
    for body in 0..16 {
        let ([x, y], side) = (wander(rng, area, 1.0, frame), if body < 3 { 32.0 } else { 16.0 });
        let shadow = sprite(0, [x, y + side / 2.0], side);
        world.push(Quad { size: [side, side / 3.0], tint: [0, 0, 0, 90], ..shadow });
        world.push(sprite(body + frame / 8, [x, y], side));
    }
    for shot in 0..20 {
        let center = wander(rng, area, 4.0, frame);
        world.push(Quad { angle: 0.1 + shot as f32, ..sprite(shot, center, 8.0) });
        world.push(Quad { image: ImageId::WHITE, ..sprite(0, wander(rng, area, 1.5, frame), 2.0) });
    }
    let screen = (0..40).map(|n| sprite(n, [12.0 + n as f32 * 8.0, 12.0], 8.0)).collect();
    DrawList { world, screen, ..in_room(room, swarm(0, frame), frame) }
}

/// Puts the room behind a list, in the middle of the view.
pub fn in_room(room: &Arc<Backdrop>, mut list: DrawList, frame: usize) -> DrawList {
    list.camera = [0, 1].map(|axis| (i32::from(ROOM[axis]) * 16 - VIEW[axis] as i32) / 2);
    for quad in &mut list.world {
        quad.center = [0, 1].map(|axis| quad.center[axis] + list.camera[axis] as f32);
    }
    DrawList { backdrop: Some(room.clone()), millis: frame as u64 * 1000 / 60, ..list }
}

//! Seeded things to draw.

use emberkeep_draw::{Animation, AnimationFrame, Backdrop, DrawList, Flip, Image, ImageId, Quad};
use emberkeep_render::{Redraw, Renderer};
use fastrand::Rng;
use std::sync::Arc;

pub const BLACK: [u8; 4] = [0, 0, 0, 255];

/// An offscreen renderer whose image ids index `images`.
pub fn renderer(redraw: Redraw, images: &[Arc<Image>]) -> Renderer {
    let mut renderer = Renderer::offscreen().unwrap_or_else(|e| panic!("{e}: {}", e.advice()));
    renderer.set_redraw(redraw);
    set_images(&mut renderer, images);
    renderer
}

pub fn set_images(renderer: &mut Renderer, images: &[Arc<Image>]) {
    for (id, image) in (0..).zip(images) {
        renderer.set_image(ImageId(id), image.clone()).unwrap();
    }
}

pub fn picture(renderer: &mut Renderer, list: &DrawList) -> Image {
    assert!(!renderer.draw(list).unwrap().recovered);
    renderer.read_pixels().unwrap()
}

pub fn blank(size: [u32; 2]) -> DrawList {
    DrawList { size, clear: BLACK, ..Default::default() }
}

/// Random colours, with alpha picked from `alphas`.
pub fn noise(rng: &mut Rng, [width, height]: [u32; 2], alphas: &[u8]) -> Arc<Image> {
    let pixel = |_| [rng.u8(..), rng.u8(..), rng.u8(..), *rng.choice(alphas).unwrap()];
    Arc::new(Image { width, height, rgba: (0..width * height).flat_map(pixel).collect() })
}

/// A translucent image from 16 to 47 pixels a side.
pub fn sheet(rng: &mut Rng) -> Arc<Image> {
    let size = [rng.u32(16..48), rng.u32(16..48)];
    noise(rng, size, &[0, 90, 200, 255])
}

/// Part of an image at its own size.
pub fn quad(image: ImageId, source: [u16; 4], center: [f32; 2]) -> Quad {
    let size = [source[2].into(), source[3].into()];
    let (tint, flash) = ([255; 4], [0; 4]);
    Quad { center, size, angle: 0.0, source, image, flip: Flip::NONE, tint, flash }
}

/// A quad in or near the view that may use every feature, of one of the first four sheets.
pub fn any_quad(rng: &mut Rng, view: [u32; 2]) -> Quad {
    let image = if rng.u8(..8) == 0 { ImageId::WHITE } else { ImageId(rng.u16(..4)) };
    let source = [rng.u16(..4), rng.u16(..4), rng.u16(1..13), rng.u16(1..13)];
    let center = view.map(|side| rng.i32(-80..side as i32 * 4 + 80) as f32 / 4.0);
    let mut quad = Quad { flip: Flip(rng.u16(..8)), ..quad(image, source, center) };
    match rng.u8(..6) {
        0 => quad.size = [rng.f32() * 30.0, rng.f32() * 30.0],
        1 => quad.angle = rng.f32() * 40.0 - 20.0,
        2 => rng.fill(&mut quad.tint),
        3 => rng.fill(&mut quad.flash),
        _ => {}
    }
    quad
}

/// A floor of 16-pixel tiles, a few of them animated and translucent, under oversized ones.
pub fn map(rng: &mut Rng, [columns, rows]: [u32; 2]) -> Arc<Backdrop> {
    let images = vec![noise(rng, [64, 16], &[255]), noise(rng, [48, 40], &[0, 128, 255])];
    let mut quads = Vec::new();
    let mut animated = Vec::new();
    for layer in 0..2 {
        for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
            let center = [x, y].map(|n| n as f32 * 16.0 + 8.0);
            if layer == 0 {
                animated.extend((rng.u8(..20) == 0).then_some(quads.len() as u32));
                let tile = quad(ImageId(0), [rng.u16(..4) * 16, 0, 16, 16], center);
                quads.push(Quad { flip: Flip(rng.u16(..8)), ..tile });
            } else if rng.u8(..10) == 0 {
                quads.push(quad(ImageId(1), [0, 0, 48, 40], center));
            }
        }
    }
    let frame =
        |image, x, millis| AnimationFrame { image: ImageId(image), source: [x, 0, 16, 16], millis };
    let frames = vec![frame(0, 16, 100), frame(1, 0, 50), frame(1, 32, 130)];
    Arc::new(Backdrop { images, quads, animations: vec![Animation { quads: animated, frames }] })
}

/// Four sheets, and a view of a map with sprites of every kind on it.
pub fn room(rng: &mut Rng, size: [u32; 2], sprites: usize) -> (Vec<Arc<Image>>, DrawList) {
    let images = (0..4).map(|_| sheet(rng)).collect();
    let list = DrawList {
        backdrop: Some(map(rng, size.map(|side| side / 16))),
        world: (0..sprites).map(|_| any_quad(rng, size)).collect(),
        screen: (0..sprites / 8).map(|_| any_quad(rng, size)).collect(),
        clear: [40, 30, 60, 255],
        ..blank(size)
    };
    (images, list)
}

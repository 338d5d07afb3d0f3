//! The host's own pictures, colours and sounds.

use emberkeep_api::Id;
use emberkeep_draw::{Image, ImageId};
use emberkeep_sim::catalog::id_of;
use glam::Vec2;
use std::sync::Arc;

/// The width and height of the view, in pixels of art.
pub const VIEW: Vec2 = emberkeep_api::Figure::HUD_SIZE;
/// Pixels to a tile.
pub const TILE: f32 = 16.0;

/// An image for the renderer to add or replace, or with `None` to free.
pub type ImageChange = (ImageId, Option<Arc<Image>>);

/// Red, green, blue and opacity.
pub type Rgba = [u8; 4];

const fn hex(rgb: u32) -> Rgba {
    emberkeep_api::Color::hex(rgb).0
}

pub const PLAIN: Rgba = hex(0xffffff);
pub const INK: Rgba = hex(0x0d0a14);
pub const NIGHT: Rgba = hex(0x1a1626);
pub const DUSK: Rgba = hex(0x252238);
pub const SHADE: Rgba = hex(0x2f2c47);
pub const SLATE: Rgba = hex(0x403e5c);
pub const STONE: Rgba = hex(0x585a7a);
pub const DIM: Rgba = hex(0x7c82a0);
pub const PALE: Rgba = hex(0xaab2c8);
pub const TEXT: Rgba = hex(0xf8f6f0);
pub const GOLD: Rgba = hex(0xffc23c);
pub const EMBER: Rgba = hex(0xf08522);
pub const BLOOD: Rgba = hex(0xd8403a);
pub const HOSTILE: Rgba = hex(0xe81c78);
pub const ROSE: Rgba = hex(0xff78b8);
pub const MOSS: Rgba = hex(0x378a40);
pub const LEAF: Rgba = hex(0x6cc044);
pub const LIME: Rgba = hex(0xc4ec70);
pub const SKY: Rgba = hex(0x8cc0f4);
pub const LILAC: Rgba = hex(0xc0a0f0);
pub const VIOLET: Rgba = hex(0x8a58c8);
/// The empty part of a mod's bar.
pub const TROUGH: Rgba = hex(0x2a2740);

/// `color` with its opacity multiplied.
pub fn faded([red, green, blue, alpha]: Rgba, opacity: f32) -> Rgba {
    [red, green, blue, (f32::from(alpha) * opacity.clamp(0.0, 1.0)) as u8]
}

macro_rules! asset {
    ($path:literal) => {
        include_bytes!(concat!("../../../assets/", $path))
    };
}
pub(crate) use asset;

pub const FONT: ImageId = ImageId(0);
pub const DIGITS: ImageId = ImageId(1);
pub const SHADOW: ImageId = ImageId(2);
pub const PANEL: ImageId = ImageId(3);
pub const PANEL_SELECTED: ImageId = ImageId(4);
pub const LOGO: ImageId = ImageId(5);
pub const TITLE: ImageId = ImageId(6);
pub const STAND_IN: ImageId = ImageId(7);
pub const VOUCHED_FONT: ImageId = ImageId(8);
/// The ids from here on are for mods' sheets.
pub const FIRST_FREE: u16 = 9;

pub const SHADOW_SOURCE: [u16; 4] = [0, 0, 16, 6];
pub const LOGO_SOURCE: [u16; 4] = [0, 0, 304, 62];
pub const TITLE_SOURCE: [u16; 4] = [0, 0, 640, 360];
pub const STAND_IN_SOURCE: [u16; 4] = [0, 0, 16, 16];

pub fn decode(file: &[u8]) -> Image {
    emberkeep_maps::decode_image(file).expect("the built-in pictures are valid")
}

/// A picture made pixel by pixel.
pub fn picture([width, height]: [u32; 2], color: impl Fn(u32, u32) -> Rgba) -> Image {
    let rgba = (0..width * height).flat_map(|index| color(index % width, index / width)).collect();
    Image { width, height, rgba }
}

/// A pixel; clear outside the picture.
pub fn pixel(image: &Image, x: u32, y: u32) -> Rgba {
    let inside = x < image.width && y < image.height;
    if inside { image.rgba.as_chunks().0[(y * image.width + x) as usize] } else { [0; 4] }
}

/// The mouse's crosshair, enlarged. Its middle is the hot spot.
pub fn cursor(scale: u32) -> Image {
    let small = decode(asset!("ui/cursor.png"));
    picture([small.width * scale, small.height * scale], |x, y| pixel(&small, x / scale, y / scale))
}

/// The window's icon.
pub fn icon() -> Image {
    decode(asset!("ui/icon.png"))
}

pub const MOVE: Id = id_of("emberkeep:sounds/move.wav");
pub const CONFIRM: Id = id_of("emberkeep:sounds/confirm.wav");
pub const BACK: Id = id_of("emberkeep:sounds/back.wav");
pub const VICTORY: Id = id_of("emberkeep:sounds/victory.wav");
pub const DEFEAT: Id = id_of("emberkeep:sounds/defeat.wav");

/// The WAV files that a [`Request::Sound`](crate::Request::Sound) may name, besides the mods'.
pub const MENU_SOUNDS: [(Id, &[u8]); 5] = [
    (MOVE, asset!("sounds/move.wav")),
    (CONFIRM, asset!("sounds/confirm.wav")),
    (BACK, asset!("sounds/back.wav")),
    (VICTORY, asset!("sounds/victory.wav")),
    (DEFEAT, asset!("sounds/defeat.wav")),
];

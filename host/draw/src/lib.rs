//! The plain draw list that the renderer draws. Knows no game and no GPU.
//!
//! Lengths are art pixels, y points down, and colours are sRGB bytes with straight alpha, blended
//! as they are stored, the way Tiled blends them.

use bytemuck::{Pod, Zeroable};
use std::sync::Arc;

/// A decoded picture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// Columns.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// Four bytes a pixel, row by row from the top.
    pub rgba: Vec<u8>,
}

/// Names an image that the renderer holds, or one of a [`Backdrop`]'s own.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
pub struct ImageId(pub u16);

impl ImageId {
    /// Opaque white, whatever the source rectangle, for plain shapes.
    pub const WHITE: Self = Self(u16::MAX);
}

/// How a quad's picture is mirrored.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct Flip(pub u16);

impl Flip {
    /// As drawn.
    pub const NONE: Self = Self(0);
    /// Left for right.
    pub const HORIZONTAL: Self = Self(1);
    /// Top for bottom.
    pub const VERTICAL: Self = Self(2);
    /// x for y, before the other two.
    pub const DIAGONAL: Self = Self(4);
}

/// One textured rectangle.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Quad {
    /// Where its middle goes.
    pub center: [f32; 2],
    /// Width and height as drawn.
    pub size: [f32; 2],
    /// Radians clockwise about the middle.
    pub angle: f32,
    /// x, y, width and height within the image.
    pub source: [u16; 4],
    /// The picture.
    pub image: ImageId,
    /// Its mirroring.
    pub flip: Flip,
    /// Multiplies each pixel, alpha included.
    pub tint: [u8; 4],
    /// A colour that replaces each pixel's, to the degree of its fourth byte.
    pub flash: [u8; 4],
}

/// A map's layers as quads, from the bottom up. The renderer uploads them once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Backdrop {
    /// The pictures that the quads' [`ImageId`]s index.
    pub images: Vec<Arc<Image>>,
    /// In drawing order.
    pub quads: Vec<Quad>,
    /// The quads that change with time.
    pub animations: Vec<Animation>,
}

/// A looping change of picture that some of a backdrop's quads share.
#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    /// Indices into [`Backdrop::quads`].
    pub quads: Vec<u32>,
    /// In order; never empty.
    pub frames: Vec<AnimationFrame>,
}

/// One picture of an [`Animation`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AnimationFrame {
    /// Replaces [`Quad::image`].
    pub image: ImageId,
    /// Replaces [`Quad::source`].
    pub source: [u16; 4],
    /// How long it shows.
    pub millis: u32,
}

/// Everything in one frame. It is drawn at `size`, then enlarged by a whole number to fit.
#[derive(Clone, Debug, Default)]
pub struct DrawList {
    /// Width and height of the view.
    pub size: [u32; 2],
    /// The point of the world at the view's top-left corner.
    pub camera: [i32; 2],
    /// The colour behind everything.
    pub clear: [u8; 4],
    /// Drawn first, through the camera. The same `Arc` means the same picture.
    pub backdrop: Option<Arc<Backdrop>>,
    /// The clock of the backdrop's animations.
    pub millis: u64,
    /// Drawn next, in order, through the camera.
    pub world: Vec<Quad>,
    /// Drawn last, in order, from the view's top-left corner.
    pub screen: Vec<Quad>,
}

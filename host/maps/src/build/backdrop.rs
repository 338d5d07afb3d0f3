//! Collects the quads that draw a map as Tiled does.

use super::placement::Placement;
use super::tiles::{Frame, TileKind};
use crate::limits::{self, Budget};
use crate::normalise::{PictureId, Tables};
use crate::paint::bounds;
use emberkeep_draw::{Animation, AnimationFrame, Backdrop, Flip, Image, ImageId, Quad};
use emberkeep_files::Problem;
use emberkeep_spatial::Aabb;
use glam::{Vec2, Vec4};
use std::collections::BTreeMap;
use std::sync::Arc;

pub fn rgba(colour: tiled::Color) -> [u8; 4] {
    [colour.red, colour.green, colour.blue, colour.alpha]
}

/// How a layer is drawn, with its groups taken into account.
#[derive(Clone, Copy)]
pub struct Look {
    pub offset: Vec2,
    pub tint: Vec4,
    pub opacity: f32,
    pub visible: bool,
}

impl Look {
    pub const PLAIN: Self =
        Self { offset: Vec2::ZERO, tint: Vec4::ONE, opacity: 1.0, visible: true };

    /// The look of a layer within a group that has this one.
    pub fn within(self, layer: &tiled::LayerData) -> Self {
        let tint = layer.tint_color.map_or([255; 4], rgba).map(|byte| f32::from(byte) / 255.0);
        Self {
            offset: self.offset + Vec2::new(layer.offset_x, layer.offset_y),
            tint: self.tint * Vec4::from(tint),
            visible: self.visible && layer.visible,
            ..self.faded(layer.opacity)
        }
    }

    pub fn faded(self, opacity: f32) -> Self {
        Self { opacity: self.opacity * opacity.clamp(0.0, 1.0), ..self }
    }

    fn is_tinted(self) -> bool {
        self.tint != Vec4::ONE
    }

    fn bytes(self) -> [u8; 4] {
        let tint = self.tint.with_w(self.tint.w * self.opacity);
        tint.to_array().map(|share| (share * 255.0 + 0.5) as u8)
    }
}

pub struct Canvas<'a> {
    tables: &'a Tables,
    /// All that Tiled's picture of the map shows.
    view: Aabb,
    backdrop: Backdrop,
    /// By picture, and whether it is under a tint.
    images: BTreeMap<(PictureId, bool), ImageId>,
    /// By tile, and whether it is under a tint.
    animations: BTreeMap<(usize, bool), usize>,
    quads: Budget,
    pixels: Budget,
}

impl<'a> Canvas<'a> {
    pub fn new(tables: &'a Tables, view: Aabb) -> Self {
        Self {
            tables,
            view,
            backdrop: Backdrop::default(),
            images: BTreeMap::new(),
            animations: BTreeMap::new(),
            quads: Budget::new(limits::QUADS, "tiles and pictures drawn"),
            pixels: Budget::new(limits::DRAWN_PIXELS, "pixels drawn in all its layers"),
        }
    }

    pub fn finish(self) -> Backdrop {
        self.backdrop
    }

    /// Draws a tile, and gives the index of its quad unless it is hidden.
    pub fn tile(
        &mut self,
        tile: &TileKind,
        placement: Placement,
        look: Look,
    ) -> Result<Option<u32>, Problem> {
        if !look.visible {
            return Ok(None);
        }
        let index = self.push(tile.frames[0], placement, look)?;
        if tile.frames.len() > 1 {
            let (key, next) = ((tile.index, look.is_tinted()), self.backdrop.animations.len());
            let animation = *self.animations.entry(key).or_insert(next);
            if animation == next {
                let frames = tile.frames.iter().map(|&Frame { picture, source, millis }| {
                    AnimationFrame { image: self.image(picture, look), source, millis }
                });
                let frames = frames.collect();
                self.backdrop.animations.push(Animation { quads: Vec::new(), frames });
            }
            self.backdrop.animations[animation].quads.push(index);
        }
        Ok(Some(index))
    }

    pub fn image_layer(
        &mut self,
        layer: &tiled::ImageLayerData,
        look: Look,
    ) -> Result<(), Problem> {
        let Some(image) = layer.image.as_ref().filter(|_| look.visible) else { return Ok(()) };
        let source = [0, 0, image.width as u16, image.height as u16];
        let frame = Frame { picture: PictureId::of(image), source, millis: 0 };
        let size = frame.size();
        let first = ((self.view.min - look.offset) / size).floor();
        let end = ((self.view.max - look.offset) / size).ceil();
        let copies = |repeats, axis: usize| match repeats {
            true => first[axis] as i64..end[axis] as i64,
            false => 0..1,
        };
        for y in copies(layer.repeat_y, 1) {
            for x in copies(layer.repeat_x, 0) {
                let center = look.offset + (Vec2::new(x as f32, y as f32) + 0.5) * size;
                let placement = Placement { center, size, degrees: 0.0, flips: [false; 3] };
                self.push(frame, placement, look)?;
            }
        }
        Ok(())
    }

    fn push(&mut self, frame: Frame, placement: Placement, look: Look) -> Result<u32, Problem> {
        let placement = placement.on_pixels(frame.size());
        let flips = [Flip::HORIZONTAL, Flip::VERTICAL, Flip::DIAGONAL].into_iter();
        let flips = flips.zip(placement.flips).filter(|(_, is_set)| *is_set);
        let quad = Quad {
            center: placement.center.into(),
            size: placement.size.into(),
            angle: (placement.degrees % 360.0).to_radians(),
            source: frame.source,
            image: self.image(frame.picture, look),
            flip: Flip(flips.map(|(flip, _)| flip.0).sum()),
            tint: look.bytes(),
            flash: [0; 4],
        };
        let Aabb { min, max } = bounds(&quad);
        let shown = (max.min(self.view.max) - min.max(self.view.min)).max(Vec2::ZERO);
        self.pixels.spend(shown.element_product() as u64)?;
        self.quads.spend(1)?;
        self.backdrop.quads.push(quad);
        Ok(self.backdrop.quads.len() as u32 - 1)
    }

    /// Only the pictures that are drawn go into the backdrop.
    fn image(&mut self, id: PictureId, look: Look) -> ImageId {
        if let Some(&image) = self.images.get(&(id, look.is_tinted())) {
            return image;
        }
        let picture = self.tables.picture(id);
        let image = match look.is_tinted().then(|| for_tinting(picture)) {
            Some(None) => self.image(id, Look::PLAIN),
            variant => {
                self.backdrop.images.push(variant.flatten().map_or(picture.clone(), Arc::new));
                ImageId(self.backdrop.images.len() as u16 - 1)
            }
        };
        *self.images.entry((id, look.is_tinted())).or_insert(image)
    }
}

/// Tiled tints a translucent pixel as though white lay behind it, and then restores its alpha. This
/// is the picture that gives the same result under plain multiplication, if that is another.
fn for_tinting(picture: &Image) -> Option<Image> {
    let pixels = picture.rgba.as_chunks::<4>().0;
    let whitened = pixels.iter().flat_map(|&[red, green, blue, alpha]| {
        let over_white = |c: u8| ((u32::from(c) * u32::from(alpha) + 127) / 255) as u8 + !alpha;
        [over_white(red), over_white(green), over_white(blue), alpha]
    });
    let is_translucent = pixels.iter().any(|pixel| !matches!(pixel[3], 0 | 255));
    is_translucent.then(|| Image { rgba: whitened.collect(), ..*picture })
}

//! Where Tiled draws a tile. Its picture and its collision shapes both follow from this.

use super::shapes;
use super::tiles::TileKind;
use glam::{Affine2, Mat2, Vec2};
use tiled::{FillMode, ObjectAlignment, TileRenderSize};

/// The least shift, in pixels, that every GPU notices.
const NUDGE: f32 = 1.0 / 256.0;

/// Horizontal, vertical and diagonal.
pub type Flips = [bool; 3];

/// A tile's place, in pixels.
#[derive(Clone, Copy)]
pub struct Placement {
    pub center: Vec2,
    /// As drawn, so after any diagonal flip.
    pub size: Vec2,
    pub degrees: f32,
    pub flips: Flips,
}

impl Placement {
    /// In a layer, a tile of any size stands on the bottom-left corner of its cell.
    pub fn in_cell(tile: &TileKind, top_left: Vec2, cell: Vec2, flips: Flips) -> Self {
        let fills_cell = tile.tileset.tile_render_size == TileRenderSize::Grid;
        let size = if fills_cell { cell } else { tile.size };
        Self::in_box(tile, top_left + Vec2::new(0.0, cell.y - size.y), size, flips)
    }

    /// An object's tile is aligned to its position as the tileset says, and turns about it.
    pub fn as_object(
        tile: &TileKind,
        position: Vec2,
        size: Vec2,
        degrees: f32,
        flips: Flips,
    ) -> Self {
        use ObjectAlignment::*;
        let anchor = match tile.tileset.object_alignment {
            TopLeft => [0.0, 0.0],
            Top => [0.5, 0.0],
            TopRight => [1.0, 0.0],
            Left => [0.0, 0.5],
            Center => [0.5, 0.5],
            Right => [1.0, 0.5],
            BottomLeft | Unspecified => [0.0, 1.0],
            Bottom => [0.5, 1.0],
            BottomRight => [1.0, 1.0],
        };
        let upright = Self::in_box(tile, -Vec2::from(anchor) * size, size, flips);
        let center = shapes::turned_about(position, degrees).transform_point2(upright.center);
        Self { center, degrees, ..upright }
    }

    fn in_box(tile: &TileKind, top_left: Vec2, size: Vec2, flips: Flips) -> Self {
        let picture = tile.frames[0].size();
        let mut drawn = size;
        if tile.tileset.fill_mode == FillMode::PreserveAspectFit {
            drawn = picture * (size / picture).min_element();
        }
        let offset = Vec2::new(tile.tileset.offset_x as f32, tile.tileset.offset_y as f32);
        let mut center = top_left + size / 2.0 + offset * drawn / picture;
        let [mut horizontal, mut vertical, diagonal] = flips;
        if diagonal {
            // The tile lies down, and keeps its bottom-left corner.
            center += (size.y - size.x) / 2.0;
            drawn = Vec2::new(drawn.y, drawn.x);
        }
        horizontal ^= drawn.x < 0.0;
        vertical ^= drawn.y < 0.0;
        Self { center, size: drawn.abs(), degrees: 0.0, flips: [horizontal, vertical, diagonal] }
    }

    /// Moves an upright picture by less than a pixel, so that no pixel's centre is left on its edge
    /// for rounding to decide. Each then gets the texel that Tiled gives it.
    pub fn on_pixels(self, picture: Vec2) -> Self {
        if self.degrees % 90.0 != 0.0 {
            return self;
        }
        // How far one texel reaches along each axis of the map: backwards, where it is mirrored.
        let texel = self.transform(picture).transform_vector2(Vec2::ONE);
        let lies_down = self.degrees % 180.0 != 0.0;
        let half = if lies_down { Vec2::new(self.size.y, self.size.x) } else { self.size } / 2.0;
        let center = [0, 1].map(|axis| {
            let start = self.center[axis] - half[axis];
            let is_tied = [start, start + 2.0 * half[axis]].iter().any(|x| x.fract().abs() == 0.5);
            match texel[axis] {
                1.0 => (start + 0.5).floor() + half[axis],
                -1.0 => (start - 0.5).ceil() + half[axis],
                step if is_tied && step > 0.0 => self.center[axis] + NUDGE,
                _ => self.center[axis],
            }
        });
        Self { center: center.into(), ..self }
    }

    /// From the pixels of a tile of `tile_size` to those of the map.
    pub fn transform(&self, tile_size: Vec2) -> Affine2 {
        let [horizontal, vertical, diagonal] = self.flips;
        let (swap, swapped_size) = match diagonal {
            true => (Mat2::from_cols(Vec2::Y, Vec2::X), Vec2::new(tile_size.y, tile_size.x)),
            false => (Mat2::IDENTITY, tile_size),
        };
        let mirror = Vec2::from([horizontal, vertical].map(|flip| if flip { -1.0 } else { 1.0 }));
        shapes::turned_about(self.center, self.degrees)
            * Affine2::from_mat2(Mat2::from_diagonal(mirror * self.size / swapped_size) * swap)
            * Affine2::from_translation(-tile_size / 2.0)
    }
}

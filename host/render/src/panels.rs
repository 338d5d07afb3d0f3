//! The developer panels as egui last described them.

use egui::epaint::{ClippedPrimitive, ImageData, ImageDelta, Primitive};
use egui::{TextureId, TexturesDelta};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// One frame of egui's output. The default shows nothing.
#[derive(Default)]
pub struct Panels {
    /// From [`egui::Context::tessellate`].
    pub primitives: Vec<ClippedPrimitive>,
    /// Every change since the last `Panels` that the renderer was given.
    pub textures_delta: TexturesDelta,
    /// The scale that the primitives were tessellated for.
    pub pixels_per_point: f32,
}

/// Keeps whole textures rather than egui's changes to them, so that a new device can be given them.
#[derive(Default)]
pub struct PanelState {
    pub primitives: Vec<ClippedPrimitive>,
    pub pixels_per_point: f32,
    /// What they keep for themselves at the right and bottom, in physical pixels.
    pub margin: [u32; 2],
    pub textures: BTreeMap<TextureId, ImageDelta>,
    /// The textures that were changed or freed since the last upload.
    pub stale: BTreeSet<TextureId>,
    /// Freed by egui, but perhaps still used by `primitives`.
    retiring: Vec<TextureId>,
}

impl PanelState {
    /// Takes in a frame, and says whether it looks any different from the last.
    pub fn update(&mut self, mut panels: Panels) -> bool {
        for id in self.retiring.drain(..) {
            self.textures.remove(&id);
            self.stale.insert(id);
        }
        self.retiring.extend(panels.textures_delta.free.drain());
        let is_retextured = !panels.textures_delta.set.is_empty();
        for (id, deltas) in panels.textures_delta.set.drain() {
            deltas.into_iter().for_each(|delta| self.apply(id, delta));
            self.stale.insert(id);
        }
        let is_hidden = self.primitives.is_empty() && panels.primitives.is_empty();
        let is_same = !is_retextured
            && self.pixels_per_point == panels.pixels_per_point
            && self.primitives.len() == panels.primitives.len()
            && self.primitives.iter().zip(&panels.primitives).all(|(a, b)| looks_same(a, b));
        (self.primitives, self.pixels_per_point) = (panels.primitives, panels.pixels_per_point);
        !(is_hidden || is_same)
    }

    fn apply(&mut self, id: TextureId, delta: ImageDelta) {
        let Some([left, top]) = delta.pos else {
            self.textures.insert(id, delta);
            return;
        };
        let Some(whole) = self.textures.get_mut(&id) else { return };
        whole.options = delta.options;
        let (ImageData::Color(whole), ImageData::Color(patch)) = (&mut whole.image, &delta.image);
        let (stride, width) = (whole.width(), patch.width());
        if width == 0 || left + width > stride {
            return;
        }
        let rows = Arc::make_mut(whole).pixels_mut().chunks_exact_mut(stride).skip(top);
        for (row, patch) in rows.zip(patch.pixels().chunks_exact(width)) {
            row[left..left + width].copy_from_slice(patch);
        }
    }
}

fn looks_same(a: &ClippedPrimitive, b: &ClippedPrimitive) -> bool {
    a.clip_rect == b.clip_rect
        && matches!((&a.primitive, &b.primitive), (Primitive::Mesh(a), Primitive::Mesh(b)) if a == b)
}

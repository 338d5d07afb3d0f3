//! Packs any number of images into one texture, so that one call can draw them all.

use crate::RenderError;
use emberkeep_draw::{Image, ImageId};
use etagere::{AllocId, AtlasAllocator, size2};
use std::cmp::Reverse;
use std::sync::Arc;

const SMALLEST_SIDE: u32 = 256;

/// x, y, width and height within the atlas; all zero for an image that is not there.
pub type Place = [u16; 4];

/// Where each image is, and which still have to be uploaded.
pub struct Atlas {
    limit: u32,
    allocator: AtlasAllocator,
    /// By slot. Apart from `entries`, since every sprite reads it.
    places: Vec<Place>,
    entries: Vec<Option<Entry>>,
    has_news: bool,
}

#[derive(Clone)]
struct Entry {
    image: Arc<Image>,
    allocation: AllocId,
    is_uploaded: bool,
}

/// White, the highest id, wraps round to slot 0, so that the tables stay short.
fn slot(id: ImageId) -> usize {
    id.0.wrapping_add(1).into()
}

impl Atlas {
    /// An atlas of only white, which may grow to `limit` pixels a side.
    pub fn new(limit: u32) -> Self {
        Self::of_images(&[], limit).expect("one pixel fits")
    }

    /// An atlas in which each image's id is its index.
    pub fn of_images(images: &[Arc<Image>], limit: u32) -> Result<Self, RenderError> {
        let white = Arc::new(Image { width: 1, height: 1, rgba: vec![255; 4] });
        let named = images.iter().take(ImageId::WHITE.0.into());
        named.clone().try_for_each(|image| check(image, limit))?;
        Self::pack([&white].into_iter().chain(named).enumerate().collect(), limit)
    }

    /// Adds or replaces an image. After an error the atlas is as it was.
    pub fn set(&mut self, id: ImageId, image: Arc<Image>) -> Result<(), RenderError> {
        if id == ImageId::WHITE {
            return Err(RenderError::ReservedImage);
        }
        check(&image, self.limit)?;
        if let Some(Some(old)) = self.entries.get_mut(slot(id))
            && [old.image.width, old.image.height] == [image.width, image.height]
        {
            if old.image != image {
                (old.image, old.is_uploaded, self.has_news) = (image, false, true);
            }
        } else if !self.insert(slot(id), &image) {
            let others = self.images().filter(|&(other, _)| other != slot(id));
            *self = Self::pack(others.chain([(slot(id), &image)]).collect(), self.limit)?;
        }
        Ok(())
    }

    /// Frees an image's space.
    pub fn remove(&mut self, id: ImageId) {
        if id != ImageId::WHITE {
            self.vacate(slot(id));
        }
    }

    #[inline(always)]
    pub fn place(&self, id: ImageId) -> Place {
        self.places.get(slot(id)).copied().unwrap_or_default()
    }

    pub fn size(&self) -> [u32; 2] {
        self.allocator.size().to_u32().to_array()
    }

    /// Whether any image's pixels changed or moved since the last upload.
    pub fn has_news(&self) -> bool {
        self.has_news
    }

    /// Hands `write` each image that is new since the last call, or `all` of them.
    pub fn upload(&mut self, all: bool, mut write: impl FnMut(Place, &Image)) {
        if !(std::mem::take(&mut self.has_news) || all) {
            return;
        }
        for (entry, &place) in self.entries.iter_mut().zip(&self.places) {
            if let Some(entry) = entry.as_mut().filter(|entry| all || !entry.is_uploaded) {
                write(place, &entry.image);
                entry.is_uploaded = true;
            }
        }
    }

    fn images(&self) -> impl Iterator<Item = (usize, &Arc<Image>)> {
        let entries = self.entries.iter().enumerate();
        entries.filter_map(|(slot, entry)| Some((slot, &entry.as_ref()?.image)))
    }

    /// Lays the images out afresh, in the smallest atlas that leaves room for more.
    fn pack(mut images: Vec<(usize, &Arc<Image>)>, limit: u32) -> Result<Self, RenderError> {
        images.sort_by_key(|(_, image)| Reverse((image.height, image.width)));
        let mut size = [SMALLEST_SIDE; 2];
        let mut pixels = 0;
        for (_, image) in &images {
            size = [size[0].max(image.width), size[1].max(image.height)];
            pixels += u64::from(image.width) * u64::from(image.height);
        }
        size = size.map(|side| side.next_power_of_two().min(limit));
        loop {
            let is_largest = size == [limit; 2];
            // Without slack, every further image would cause another repacking.
            if is_largest || u64::from(size[0]) * u64::from(size[1]) >= pixels + pixels / 4 {
                let allocator = AtlasAllocator::new(size2(size[0] as i32, size[1] as i32));
                let mut atlas =
                    Self { limit, allocator, places: vec![], entries: vec![], has_news: true };
                if images.iter().all(|&(slot, image)| atlas.insert(slot, image)) {
                    return Ok(atlas);
                }
            }
            if is_largest {
                return Err(RenderError::AtlasFull { limit });
            }
            let shorter = usize::from(size[1] < size[0]);
            size[shorter] = (size[shorter] * 2).min(limit);
        }
    }

    /// Puts an image in free space, in place of the slot's last. False if there is no room.
    fn insert(&mut self, slot: usize, image: &Arc<Image>) -> bool {
        let size = size2(image.width as i32, image.height as i32);
        let Some(allocation) = self.allocator.allocate(size) else { return false };
        self.vacate(slot);
        if slot >= self.entries.len() {
            self.entries.resize(slot + 1, None);
            self.places.resize(slot + 1, Place::default());
        }
        let corner = allocation.rectangle.min;
        self.places[slot] = [corner.x, corner.y, size.width, size.height].map(|n| n as u16);
        self.entries[slot] =
            Some(Entry { image: image.clone(), allocation: allocation.id, is_uploaded: false });
        self.has_news = true;
        true
    }

    fn vacate(&mut self, slot: usize) {
        if let Some(entry) = self.entries.get_mut(slot).and_then(Option::take) {
            self.allocator.deallocate(entry.allocation);
            self.places[slot] = Place::default();
        }
    }
}

fn check(&Image { width, height, ref rgba }: &Image, limit: u32) -> Result<(), RenderError> {
    if width.max(height) > limit {
        Err(RenderError::TooLarge { what: "an image", width, height, limit })
    } else if rgba.is_empty() || rgba.len() != width as usize * height as usize * 4 {
        Err(RenderError::MalformedImage { width, height, bytes: rgba.len() })
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rect::Rect;
    use fastrand::Rng;

    fn image(width: u32, height: u32) -> Arc<Image> {
        Arc::new(Image { width, height, rgba: vec![0; (width * height * 4) as usize] })
    }

    #[test]
    fn reloading_reclaims_space_and_never_overlaps() {
        let (mut rng, mut atlas) = (Rng::with_seed(0), Atlas::new(4096));
        for _ in 0..2000 {
            atlas.set(ImageId(rng.u16(..30)), image(rng.u32(1..100), rng.u32(1..100))).unwrap();
            let rect = |&[x, y, width, height]: &Place| {
                Rect::of_size([width.into(), height.into()]).moved([x.into(), y.into()])
            };
            let rects: Vec<_> = atlas.places.iter().map(rect).collect();
            for (index, &rect) in rects.iter().enumerate() {
                assert_eq!(rect.intersection(Rect::of_size(atlas.size())), rect);
                assert!(!rects[..index].iter().any(|other| other.overlaps(rect)));
            }
        }
        assert!(atlas.size().iter().all(|&side| side <= 512), "{:?}", atlas.size());
    }

    #[test]
    fn a_refused_image_leaves_the_old_one() {
        let mut atlas = Atlas::new(512);
        atlas.set(ImageId(0), image(512, 300)).unwrap();
        atlas.set(ImageId(1), image(8, 8)).unwrap();
        let places = atlas.places.clone();
        for (id, image, message) in [
            (ImageId(1), image(512, 300), "do not all fit in an atlas of 512×512"),
            (ImageId(1), image(513, 1), "513×1 pixels is past the limit of 512"),
            (ImageId(1), image(0, 4), "0×4 pixels came with 0 bytes"),
            (ImageId::WHITE, image(1, 1), "reserved"),
        ] {
            let error = atlas.set(id, image).unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
            assert_eq!(atlas.places, places);
        }
        atlas.remove(ImageId(0));
        atlas.set(ImageId(1), image(512, 300)).unwrap();
    }
}

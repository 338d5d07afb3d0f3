//! Loads the pictures that tilesets and layers name.

use super::cells;
use super::sources::{Sources, reference};
use crate::document::{Element, Kind};
use crate::limits::{Budget, PICTURE_PIXELS, PICTURES};
use crate::picture::decode_image;
use emberkeep_draw::Image;
use emberkeep_files::Problem;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A picture that has been loaded. Its size is the true one, whatever the map said.
#[derive(Clone, Copy)]
pub struct Picture {
    index: usize,
    pub size: [u32; 2],
}

impl Picture {
    pub fn element(self) -> Element {
        let image = Element::new("image", 0).with("source", self.index);
        image.with("width", self.size[0]).with("height", self.size[1])
    }
}

pub struct Pictures {
    pub images: Vec<Arc<Image>>,
    /// By file and transparent colour.
    known: HashMap<(PathBuf, Option<[u8; 3]>), usize>,
    count: Budget,
    pixels: Budget,
}

impl Pictures {
    pub fn new() -> Self {
        let pixels = Budget::new(PICTURE_PIXELS, "pixels in all its pictures");
        Self {
            images: Vec::new(),
            known: HashMap::new(),
            count: Budget::new(PICTURES, "pictures"),
            pixels,
        }
    }

    /// The picture of a tileset, tile or image layer, if it has one.
    pub fn of(
        &mut self,
        owner: &Element,
        file: &Path,
        sources: &mut Sources<'_>,
    ) -> Result<Option<Picture>, Problem> {
        let Some(image) = owner.child("image") else { return Ok(None) };
        let colour = image.spelled("trans", Kind::Colour)?;
        let colour = colour.and_then(|text| text.parse::<tiled::Color>().ok());
        let transparent = colour.map(|colour| [colour.red, colour.green, colour.blue]);
        let index = if let Some(path) = reference(image, "source", file)? {
            let key = (path, transparent);
            if let Some(&index) = self.known.get(&key) {
                index
            } else {
                let (path, bytes) = sources.follow("image", &key.0, image)?;
                let name = format!("the image `{}`", path.display());
                let index = self.add(&bytes, transparent, image, &name)?;
                *self.known.entry(key).or_insert(index)
            }
        } else if let Some(data) = image.child("data") {
            let bytes = cells::from_base64(&data.text).map_err(|error| error.at(data.line))?;
            self.add(&bytes, transparent, image, "the embedded image")?
        } else {
            return Ok(None);
        };
        let picture = &self.images[index];
        Ok(Some(Picture { index, size: [picture.width, picture.height] }))
    }

    fn add(
        &mut self,
        bytes: &[u8],
        transparent: Option<[u8; 3]>,
        image: &Element,
        name: &str,
    ) -> Result<usize, Problem> {
        self.count.spend(1)?;
        let unusable = |why| image.error(format!("{name} cannot be used: {why}"));
        let mut picture = decode_image(bytes).map_err(unusable)?;
        self.pixels.spend(u64::from(picture.width) * u64::from(picture.height))?;
        if let Some([red, green, blue]) = transparent {
            let pixels = picture.rgba.as_chunks_mut().0.iter_mut();
            pixels.filter(|pixel| **pixel == [red, green, blue, 255]).for_each(|p| *p = [0; 4]);
        }
        self.images.push(Arc::new(picture));
        Ok(self.images.len() - 1)
    }
}

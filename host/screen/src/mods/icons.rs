//! Each mod's picture, at the two sizes that the Mods screen shows.

use crate::art::{self, ImageChange, PLAIN, Rgba};
use crate::canvas::{Area, Canvas, Pen};
use crate::mod_cards::{Icon, ModCard};
use emberkeep_api::Name;
use emberkeep_draw::{Image, ImageId};
use glam::{Vec2, vec2};
use std::collections::BTreeMap;
use std::sync::Arc;

pub const SMALL: u32 = 22;
pub const LARGE: u32 = 44;
pub const PICTURE: [u16; 2] = [320, 180];
/// Any further mods are shown by their initials.
const MOST: usize = 4096;
const INITIALS: [Rgba; 6] = [art::EMBER, art::LEAF, art::SKY, art::ROSE, art::GOLD, art::VIOLET];

/// Their ids count down from the top, and those of sprite sheets up from the bottom.
#[derive(Default)]
pub struct Icons {
    images: Vec<Arc<Image>>,
    places: BTreeMap<String, usize>,
    pub changes: Vec<ImageChange>,
}

fn image_id(place: usize) -> ImageId {
    ImageId(ImageId::WHITE.0 - 1 - place as u16)
}

impl Icons {
    pub fn update(&mut self, cards: &[ModCard], picture: Option<&Arc<Image>>) {
        let pictured = cards.iter().filter_map(|it| Some((&it.id, both_sizes(it.icon.as_ref()?)?)));
        let (ids, mut images): (Vec<_>, Vec<_>) = pictured.take(MOST).unzip();
        images.extend(picture.map(|it| halved(it)));
        for place in 0..images.len().max(self.images.len()) {
            if images.get(place) != self.images.get(place) {
                self.changes.push((image_id(place), images.get(place).cloned()));
            }
        }
        self.images = images;
        self.places = ids.into_iter().cloned().zip(0..).collect();
    }

    /// The picture of a mod in play.
    pub fn paint_picture(&self, canvas: &mut Canvas<'_>, corner: Vec2) {
        let area = Area { corner, size: PICTURE.map(f32::from).into() };
        canvas.outline(area.grown(1.0), art::STONE);
        canvas.image(area, image_id(self.places.len()), [0, 0, PICTURE[0], PICTURE[1]], PLAIN);
    }

    /// `side` is [`SMALL`] or [`LARGE`].
    pub fn paint(&self, canvas: &mut Canvas<'_>, card: &ModCard, corner: Vec2, side: u32) {
        let area = Area { corner, size: Vec2::splat(side as f32) };
        let opacity =
            if card.may_run() || card.listing.is_some() || side == LARGE { 1.0 } else { 0.4 };
        canvas.fill(area, art::DUSK);
        if let Some(&place) = self.places.get(&card.id) {
            let source = [if side == LARGE { 0 } else { LARGE }, 0, side, side].map(|it| it as u16);
            return canvas.image(area, image_id(place), source, art::faded(PLAIN, opacity));
        }
        let initial = canvas
            .lettering
            .say(&card.title())
            .chars()
            .find(|it| it.is_alphanumeric())
            .unwrap_or('?');
        let color = INITIALS[(Name::new(&card.id).0 % INITIALS.len() as u64) as usize];
        let scale = (side / SMALL * 2) as f32;
        let pen = Pen::center(art::faded(color, opacity)).scaled(scale);
        let at = area.middle() - vec2(0.0, 4.5 * scale);
        canvas.text(at, &String::from_iter(initial.to_uppercase().take(1)).into(), pen);
    }
}

fn halved(image: &Image) -> Arc<Image> {
    Arc::new(art::picture(PICTURE.map(u32::from), |x, y| {
        let four = [0, 1, 2, 3].map(|it| art::pixel(image, 2 * x + it % 2, 2 * y + it / 2));
        [0, 1, 2, 3]
            .map(|channel| (four.iter().map(|it| u16::from(it[channel])).sum::<u16>() / 4) as u8)
    }))
}

/// The large one, with the small one on its right. `None` for a blank picture.
fn both_sizes(icon: &Icon) -> Option<Arc<Image>> {
    let (image, [left, top, width, height]) = match icon {
        Icon::Image(image) => (image, [0, 0, image.width, image.height]),
        Icon::Sprite(sheet) => (&sheet.image, sheet.resting().source.map(u32::from)),
    };
    let is_inked = |x, y| art::pixel(image, x, y)[3] > 0;
    let columns = || (left..left + width).filter(|&x| (top..top + height).any(|y| is_inked(x, y)));
    let rows = || (top..top + height).filter(|&y| (left..left + width).any(|x| is_inked(x, y)));
    let ink = [columns().next()?, rows().next()?, columns().next_back()?, rows().next_back()?];
    Some(Arc::new(art::picture([LARGE + SMALL, LARGE], |x, y| match x.checked_sub(LARGE) {
        None => fitted(image, ink, LARGE, [x, y]),
        Some(x) if y < SMALL => fitted(image, ink, SMALL, [x, y]),
        Some(_) => [0; 4],
    })))
}

/// One pixel of a square that shows the `ink` of an image. Pixel art bears only whole scales, so a
/// picture that is a little too large is cropped instead.
fn fitted(image: &Image, ink: [u32; 4], side: u32, at: [u32; 2]) -> Rgba {
    let size = [0, 1].map(|axis| ink[axis + 2] + 1 - ink[axis]);
    let longest = size[0].max(size[1]);
    let room = if side == LARGE { side + side / 6 } else { side };
    let (grow, shrink) = ((room / longest).clamp(1, 4), longest.div_ceil(side * 3 / 2));
    let start = [0, 1].map(|axis| {
        let shown = (size[axis] * grow / shrink) as i32;
        let inside = at[axis] as i32 - (side as i32 - shown) / 2;
        (0..shown).contains(&inside).then(|| ink[axis] + inside as u32 * shrink / grow)
    });
    let [Some(left), Some(top)] = start else { return [0; 4] };
    let mut sum = [0_u64; 4];
    for index in 0..shrink * shrink {
        let pixel = art::pixel(image, left + index % shrink, top + index / shrink).map(u64::from);
        (0..3).for_each(|channel| sum[channel] += pixel[channel] * pixel[3]);
        sum[3] += pixel[3];
    }
    let [red, green, blue, _] = sum.map(|it| (it / sum[3].max(1)) as u8);
    [red, green, blue, (sum[3] / u64::from(shrink * shrink)) as u8]
}

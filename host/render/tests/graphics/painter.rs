//! The plainest painter of a draw list, to check the renderer against.

use emberkeep_draw::{Backdrop, DrawList, Flip, Image, ImageId, Quad};
use std::sync::Arc;

/// How near an edge, in pixels or texels, a pixel's centre must be for a GPU to take either side.
const EDGE: f64 = 0.02;

/// What a list should look like.
pub struct Painting {
    size: [u32; 2],
    /// Multiplied by alpha, from 0 to 255.
    pixels: Vec<[f64; 4]>,
    /// Pixels that lie on an edge of a turned quad, or of one of its texels.
    unsure: Vec<bool>,
}

impl Painting {
    /// Paints `list`, whose image ids index `images`.
    pub fn of(list: &DrawList, images: &[Arc<Image>]) -> Self {
        let count = (list.size[0] * list.size[1]) as usize;
        let mut painting =
            Self { size: list.size, pixels: vec![[0.0; 4]; count], unsure: vec![false; count] };
        (0..count).for_each(|index| painting.blend(index, list.clear.map(f64::from)));
        if let Some(backdrop) = &list.backdrop {
            for quad in animated(backdrop, list.millis) {
                painting.paint(&quad, list.camera, &backdrop.images);
            }
        }
        list.world.iter().for_each(|quad| painting.paint(quad, list.camera, images));
        list.screen.iter().for_each(|quad| painting.paint(quad, [0; 2], images));
        painting
    }

    /// Asserts that no channel of `actual` is more than `tolerance` levels off.
    #[track_caller]
    pub fn assert_matches(&self, actual: &Image, tolerance: f64) {
        assert_eq!([actual.width, actual.height], self.size);
        let unsure = self.unsure.iter().filter(|&&unsure| unsure).count();
        assert!(unsure * 10 <= self.unsure.len(), "too little is checked");
        for (index, &pixel) in actual.rgba.as_chunks::<4>().0.iter().enumerate() {
            let (pixel, expected) = (premultiply(pixel.map(f64::from)), self.pixels[index]);
            let is_close = pixel.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
            let at = [index % self.size[0] as usize, index / self.size[0] as usize];
            assert!(is_close || self.unsure[index], "{pixel:?}, not {expected:?}, at {at:?}");
        }
    }

    fn paint(&mut self, quad: &Quad, camera: [i32; 2], images: &[Arc<Image>]) {
        let [mut center, mut size] = [quad.center, quad.size].map(|pair| pair.map(f64::from));
        for axis in 0..2 {
            if quad.angle == 0.0 {
                size[axis] = size[axis].round_ties_even();
                center[axis] = (center[axis] - size[axis] / 2.0 + 0.5).floor() + size[axis] / 2.0;
            }
            center[axis] -= f64::from(camera[axis]);
        }
        let reach = size[0].hypot(size[1]) / 2.0 + 1.0;
        let span = |axis: usize| {
            (center[axis] - reach) as u32..((center[axis] + reach) as u32).min(self.size[axis])
        };
        let (sin, cos) = f64::from(quad.angle).sin_cos();
        let columns = span(0);
        for (x, y) in span(1).flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let index = (y * self.size[0] + x) as usize;
            let (dx, dy) = (f64::from(x) + 0.5 - center[0], f64::from(y) + 0.5 - center[1]);
            let local = [dx * cos + dy * sin, dy * cos - dx * sin];
            let color = |nudge: [f64; 2]| {
                sample(quad, images, [0, 1].map(|axis| (local[axis] + nudge[axis]) / size[axis]))
            };
            let exact = color([0.0; 2]);
            if quad.angle != 0.0 {
                self.unsure[index] |= color([EDGE; 2]) != exact || color([-EDGE; 2]) != exact;
            }
            if let Some(color) = exact {
                self.blend(index, color);
            }
        }
    }

    fn blend(&mut self, index: usize, color: [f64; 4]) {
        for (below, above) in self.pixels[index].iter_mut().zip(premultiply(color)) {
            *below = (above + *below * (1.0 - color[3] / 255.0)).round();
        }
    }
}

/// The quad's colour at a point that runs from -0.5 to 0.5 across it.
fn sample(quad: &Quad, images: &[Arc<Image>], mut point: [f64; 2]) -> Option<[f64; 4]> {
    if !point.iter().all(|n| n.abs() < 0.5) {
        return None;
    }
    let has = |flip: Flip| quad.flip.0 & flip.0 != 0;
    point[0] *= if has(Flip::HORIZONTAL) { -1.0 } else { 1.0 };
    point[1] *= if has(Flip::VERTICAL) { -1.0 } else { 1.0 };
    if has(Flip::DIAGONAL) {
        point.reverse();
    }
    let mut color = [255.0; 4];
    if quad.image != ImageId::WHITE {
        let image = images.get(usize::from(quad.image.0))?;
        let [x, y] = [0, 1].map(|axis| {
            let texel = (point[axis] + 0.5) * f64::from(quad.source[axis + 2]);
            usize::from(quad.source[axis]) + (texel - 1e-6) as usize
        });
        color = image.rgba.as_chunks().0[y * image.width as usize + x].map(f64::from);
    }
    let flash = f64::from(quad.flash[3]) / 255.0;
    for (channel, value) in color.iter_mut().enumerate() {
        *value *= f64::from(quad.tint[channel]) / 255.0;
        if channel < 3 {
            *value += (f64::from(quad.flash[channel]) - *value) * flash;
        }
    }
    Some(color)
}

fn premultiply([red, green, blue, alpha]: [f64; 4]) -> [f64; 4] {
    [red, green, blue, 255.0].map(|channel| channel * alpha / 255.0)
}

fn animated(backdrop: &Backdrop, millis: u64) -> Vec<Quad> {
    let mut quads = backdrop.quads.clone();
    for animation in &backdrop.animations {
        let each_milli = animation.frames.iter().flat_map(|f| (0..f.millis).map(move |_| f));
        let frame = each_milli.cycle().nth(millis as usize).unwrap();
        for &index in &animation.quads {
            let quad = &mut quads[index as usize];
            (quad.image, quad.source) = (frame.image, frame.source);
        }
    }
    quads
}

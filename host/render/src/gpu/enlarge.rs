//! Fits the picture to the window.
//!
//! A graphics card does that with one textured rectangle. On a software driver the same rectangle
//! costs several times more than drawing the game, while copies are nearly free. So there the
//! shader only widens the picture, and only where it changed; copies then repeat each row.

use super::device::{Gpu, begin_pass, clip, extent, size_of_view};
use super::pipelines::{PICTURE_FORMAT, TEXTURE, bindings, pipeline};
use crate::Fit;
use crate::rect::Rect;
use wgpu::{BufferUsages, TextureUsages};

/// Draws one picture on a window's textures.
pub struct Enlarger {
    /// Whether to repeat rows by copying. The window must then take copies of a picture.
    pub copies: bool,
    whole: wgpu::RenderPipeline,
    uneven: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    setup: Option<Setup>,
}

/// What depends on the picture and the window's size.
struct Setup {
    picture: wgpu::TextureView,
    window_size: [u32; 2],
    fit: Fit,
    bind_group: wgpu::BindGroup,
    canvas: Option<Canvas>,
}

/// The stages of enlarging by copies.
struct Canvas {
    scale: u32,
    /// The picture at its final width; none at a scale of one.
    widened: Option<wgpu::TextureView>,
    /// All the window's pixels, bars included.
    pixels: wgpu::Buffer,
    stride: u32,
}

impl Enlarger {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, copies: bool) -> Self {
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let layout = bindings(gpu, [TEXTURE, sampler].map(|ty| (wgpu::ShaderStages::FRAGMENT, ty)));
        let shader = gpu.shader(include_str!("enlarge.wgsl"));
        let [whole, uneven] = ["enlarge", "enlarge_unevenly"]
            .map(|it| pipeline(gpu, &shader, &layout, &[], it, format.into()));
        Self { copies, whole, uneven, layout, setup: None }
    }

    /// Notes that the picture has changed without its being told.
    pub fn forget(&mut self) {
        self.setup = None;
    }

    /// Fills `window`. `changed` is where the picture differs from what the last call was given.
    pub fn enlarge(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        picture: &wgpu::TextureView,
        changed: impl Iterator<Item = Rect>,
        window: &wgpu::TextureView,
        margin: [u32; 2],
    ) {
        let window_size = size_of_view(window);
        let fit = Fit::beside(margin, size_of_view(picture), window_size);
        let holds =
            |it: &Setup| (&it.picture, it.window_size, it.fit) == (picture, window_size, fit);
        let kept = self.setup.take().filter(holds);
        let is_new = kept.is_none();
        let setup = kept.unwrap_or_else(|| self.set_up(gpu, picture, window_size, fit));
        let Setup { fit, bind_group, canvas, .. } = self.setup.insert(setup);
        let mut begin = |target, clear| {
            let mut pass = begin_pass(encoder, target, clear);
            pass.set_pipeline(if fit.is_whole() { &self.whole } else { &self.uneven });
            pass.set_bind_group(0, &*bind_group, &[]);
            pass
        };
        let Some(canvas) = canvas else {
            let mut pass = begin(window, Some(wgpu::Color::BLACK));
            let [[x, y], [width, height]] = [fit.origin, fit.size].map(|p| p.map(|n| n as f32));
            pass.set_viewport(x, y, width, height, 0.0, 1.0);
            return pass.draw(0..4, 0..1);
        };
        let mut pass = canvas.widened.as_ref().map(|widened| begin(widened, None));
        let whole = is_new.then(|| Rect::of_size(size_of_view(picture)));
        let mut stale = Rect::EMPTY;
        for mut region in changed.filter(|_| !is_new).chain(whole) {
            region.min[0] *= canvas.scale as i32;
            region.max[0] *= canvas.scale as i32;
            stale = stale.union(region);
            if let Some(pass) = &mut pass {
                clip(pass, region);
                pass.draw(0..4, 0..1);
            }
        }
        drop(pass);
        if !stale.is_empty() {
            let widened = canvas.widened.as_ref().unwrap_or(picture);
            canvas.repeat_rows(encoder, widened, stale, fit.origin);
        }
        let to = window.texture().as_image_copy();
        encoder.copy_buffer_to_texture(canvas.rows(0, canvas.stride), to, extent(window_size));
    }

    fn set_up(
        &self,
        gpu: &Gpu,
        picture: &wgpu::TextureView,
        window_size: [u32; 2],
        fit: Fit,
    ) -> Setup {
        let filter =
            if fit.is_whole() { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear };
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: filter,
            min_filter: filter,
            ..Default::default()
        });
        let texture = wgpu::BindingResource::TextureView(picture);
        let bind_group =
            gpu.bind(&self.layout, [texture, wgpu::BindingResource::Sampler(&sampler)]);
        let copies = self.copies && fit.is_whole();
        let canvas = copies.then(|| Canvas::new(gpu, size_of_view(picture), fit, window_size));
        Setup { picture: picture.clone(), window_size, fit, bind_group, canvas: canvas.flatten() }
    }
}

impl Canvas {
    /// `None` for a window too large for one buffer.
    fn new(gpu: &Gpu, view: [u32; 2], fit: Fit, [width, height]: [u32; 2]) -> Option<Self> {
        let stride = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = stride as usize * height as usize;
        if bytes as u64 > gpu.device.limits().max_buffer_size {
            return None;
        }
        let pixels = gpu.buffer(bytes, BufferUsages::COPY_SRC);
        gpu.queue.write_buffer(&pixels, 0, &[0, 0, 0, 255].repeat(bytes / 4));
        let scale = fit.size[0] / view[0];
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let widened =
            (scale > 1).then(|| gpu.texture([fit.size[0], view[1]], PICTURE_FORMAT, usage));
        Some(Self { scale, widened, pixels, stride })
    }

    /// Brings a part of the widened picture into `pixels`, where the picture starts at `origin`.
    fn repeat_rows(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        widened: &wgpu::TextureView,
        part: Rect,
        origin: [u32; 2],
    ) {
        let [x, y] = part.min.map(|n| n as u32);
        let corner = wgpu::Origin3d { x, y, z: 0 };
        let from =
            wgpu::TexelCopyTextureInfo { origin: corner, ..widened.texture().as_image_copy() };
        let (left, top) = (origin[0] + x, origin[1] + y * self.scale);
        for row in top..top + self.scale {
            let spaced = self.rows(row * self.stride + left * 4, self.stride * self.scale);
            encoder.copy_texture_to_buffer(from, spaced, extent(part.size()));
        }
    }

    fn rows(&self, offset: u32, stride: u32) -> wgpu::TexelCopyBufferInfo<'_> {
        let (offset, bytes_per_row) = (offset.into(), Some(stride));
        let layout = wgpu::TexelCopyBufferLayout { offset, bytes_per_row, rows_per_image: None };
        wgpu::TexelCopyBufferInfo { buffer: &self.pixels, layout }
    }
}

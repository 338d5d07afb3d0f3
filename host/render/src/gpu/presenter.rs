//! Shows the picture in a window, with the panels on top.

use super::adapters::Window;
use super::device::{Gpu, begin_pass, size_of_view};
use super::direct::Direct;
use super::enlarge::Enlarger;
use super::painter::Painter;
use super::pipelines::PICTURE_FORMAT;
use crate::panels::PanelState;
use crate::{Fit, RenderError};
use wgpu::{CurrentSurfaceTexture as Acquired, TextureFormat};

/// A window's surface, and what draws on it.
pub struct Presenter {
    /// The texture that has been waited for, and not yet drawn on. It goes before its surface.
    next: Option<wgpu::SurfaceTexture>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    pub enlarger: Enlarger,
    pub direct: Option<Direct>,
    /// Made when the first panel shows, which for most players is never.
    egui: Option<egui_wgpu::Renderer>,
}

impl Presenter {
    pub fn new(
        gpu: &Gpu,
        surface: wgpu::Surface<'static>,
        window: &dyn Window,
    ) -> Result<Self, RenderError> {
        let offered = surface.get_capabilities(&gpu.adapter);
        let plain = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm];
        let mut formats = plain.into_iter().chain(plain.map(|format| format.add_srgb_suffix()));
        let format = formats.find(|format| offered.formats.contains(format));
        let (Some(format), Some(default)) =
            (format, surface.get_default_config(&gpu.adapter, 1, 1))
        else {
            return Err(RenderError::NoAdapter("the window takes no 8-bit colour".into()));
        };
        // Drawn through a view that is not sRGB, so that the bytes arrive unchanged.
        let drawn = format.remove_srgb_suffix();
        let info = gpu.adapter.get_info();
        // Direct3D 12, and so WARP, copies only to offsets of 512 bytes, and a row may start anywhere.
        let copies = (info.device_type, info.backend)
            == (wgpu::DeviceType::Cpu, wgpu::Backend::Vulkan)
            && format == PICTURE_FORMAT
            && offered.usages.contains(wgpu::TextureUsages::COPY_DST);
        let mut usage = default.usage;
        usage.set(wgpu::TextureUsages::COPY_DST, copies);
        let configuration = wgpu::SurfaceConfiguration {
            usage,
            format,
            view_formats: if drawn == format { vec![] } else { vec![drawn] },
            present_mode: wgpu::PresentMode::Fifo,
            // Each frame in the queue is a frame between a key and its picture.
            desired_maximum_frame_latency: 1,
            ..default
        };
        let (enlarger, direct) = (Enlarger::new(gpu, drawn, copies), Direct::new(gpu, window));
        let (next, is_configured, egui) = Default::default();
        Ok(Self { next, surface, configuration, is_configured, enlarger, direct, egui })
    }

    /// Waits until the window can take a frame.
    pub fn wait(&mut self, gpu: &Gpu, size: [u32; 2]) -> Result<(), RenderError> {
        self.next = self.acquire(gpu, size)?;
        Ok(())
    }

    /// The texture to draw the next frame on; none while the window cannot be seen.
    pub fn acquire(
        &mut self,
        gpu: &Gpu,
        size: [u32; 2],
    ) -> Result<Option<wgpu::SurfaceTexture>, RenderError> {
        if size.contains(&0) {
            return Ok(None);
        }
        let size = size.map(|side| side.min(gpu.texture_limit()));
        self.is_configured &= size == self.size();
        if let Some(texture) = self.next.take().filter(|_| size == self.size()) {
            return Ok(Some(texture));
        }
        for _ in 0..2 {
            if !std::mem::replace(&mut self.is_configured, true) {
                [self.configuration.width, self.configuration.height] = size;
                self.surface.configure(&gpu.device, &self.configuration);
                gpu.check()?;
            }
            match self.surface.get_current_texture() {
                Acquired::Success(texture) => return Ok(Some(texture)),
                Acquired::Suboptimal(texture) => {
                    self.is_configured = false;
                    return Ok(Some(texture));
                }
                Acquired::Outdated => self.is_configured = false,
                Acquired::Timeout | Acquired::Occluded => break,
                Acquired::Lost | Acquired::Validation => {
                    return Err(RenderError::Driver("the window's surface was lost".into()));
                }
            }
        }
        Ok(None)
    }

    /// Finishes `encoder` with the enlarged picture and the panels, and shows the result.
    pub fn present(
        &mut self,
        gpu: &Gpu,
        mut encoder: wgpu::CommandEncoder,
        texture: wgpu::SurfaceTexture,
        painter: &mut Painter,
        panels: &mut PanelState,
        is_exposed: bool,
    ) {
        let size = self.size();
        let fit = Fit::beside(panels.margin, size_of_view(painter.picture()), size);
        if let Some(direct) = &mut self.direct {
            let is_plain = panels.primitives.is_empty() && fit.is_whole();
            direct.shown.take_if(|_| is_exposed || !is_plain);
            if is_plain {
                self.enlarger.forget();
                if direct.show(gpu, encoder, painter.take_changes(), (size, fit)).is_ok() {
                    return self.next = Some(texture);
                }
                (self.direct, encoder) = (None, gpu.encoder());
            }
        }
        let format = Some(self.configuration.format.remove_srgb_suffix());
        let view = wgpu::TextureViewDescriptor { format, ..Default::default() };
        let view = texture.texture.create_view(&view);
        let (picture, changed) = painter.take_changes();
        self.enlarger.enlarge(gpu, &mut encoder, picture, changed, &view, panels.margin);
        let mut commands = Vec::new();
        if !panels.primitives.is_empty() {
            let screen = egui_wgpu::ScreenDescriptor {
                size_in_pixels: self.size(),
                pixels_per_point: panels.pixels_per_point,
            };
            let egui = self.egui(gpu, panels);
            let primitives = &panels.primitives;
            commands =
                egui.update_buffers(&gpu.device, &gpu.queue, &mut encoder, primitives, &screen);
            egui.render(&mut begin_pass(&mut encoder, &view, None), primitives, &screen);
        }
        gpu.queue.submit(commands.into_iter().chain([encoder.finish()]));
        gpu.queue.present(texture);
    }

    fn size(&self) -> [u32; 2] {
        [self.configuration.width, self.configuration.height]
    }

    /// egui's renderer, with its textures up to date.
    fn egui(&mut self, gpu: &Gpu, panels: &mut PanelState) -> &mut egui_wgpu::Renderer {
        let egui = self.egui.get_or_insert_with(|| {
            panels.stale.extend(panels.textures.keys());
            let format = self.configuration.format.remove_srgb_suffix();
            let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
            egui_wgpu::Renderer::new(&gpu.device, format, options)
        });
        for id in std::mem::take(&mut panels.stale) {
            // egui's font texture starts out empty, which a GPU's cannot be.
            let sides = 1..=gpu.texture_limit() as usize;
            let fits = |size: [usize; 2]| size.iter().all(|side| sides.contains(side));
            match panels.textures.get(&id).filter(|whole| fits(whole.image.resolution())) {
                Some(whole) => egui.update_texture(&gpu.device, &gpu.queue, id, whole),
                None => egui.free_texture(&id),
            }
        }
        egui
    }
}

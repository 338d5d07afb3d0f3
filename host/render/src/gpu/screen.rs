//! Shows the picture in a window, with the panels on top.

use super::device::{Gpu, begin_pass, size_of_view};
use super::pipelines::{TEXTURE, bindings, pipeline};
use crate::panels::PanelState;
use crate::{Fit, RenderError};
use wgpu::{CurrentSurfaceTexture as Acquired, TextureFormat};

/// A window's surface, and what draws on it.
pub struct Screen {
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    enlarge: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    /// The picture that is bound, whether it is smoothed, and the binding.
    bound: Option<(wgpu::TextureView, bool, wgpu::BindGroup)>,
    /// Made when the first panel shows, which for most players is never.
    egui: Option<egui_wgpu::Renderer>,
}

impl Screen {
    pub fn new(gpu: &Gpu, surface: wgpu::Surface<'static>) -> Result<Self, RenderError> {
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
        let configuration = wgpu::SurfaceConfiguration {
            format,
            view_formats: if drawn == format { vec![] } else { vec![drawn] },
            present_mode: wgpu::PresentMode::Fifo,
            ..default
        };
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let layout = bindings(gpu, [TEXTURE, sampler].map(|ty| (wgpu::ShaderStages::FRAGMENT, ty)));
        let shader = gpu.device.create_shader_module(wgpu::include_wgsl!("enlarge.wgsl"));
        let enlarge = pipeline(gpu, &shader, &layout, &[], "enlarge", drawn.into());
        Ok(Self {
            surface,
            configuration,
            is_configured: false,
            enlarge,
            layout,
            bound: None,
            egui: None,
        })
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
        picture: &wgpu::TextureView,
        panels: &mut PanelState,
    ) {
        let format = Some(self.configuration.format.remove_srgb_suffix());
        let view = wgpu::TextureViewDescriptor { format, ..Default::default() };
        let view = texture.texture.create_view(&view);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: self.size(),
            pixels_per_point: panels.pixels_per_point,
        };
        let mut commands = Vec::new();
        let fit = Fit::new(size_of_view(picture), self.size());
        let bind_group = self.bind(gpu, picture, fit.is_shrunk());
        let enlarge = self.enlarge.clone();
        let egui = (!panels.primitives.is_empty()).then(|| {
            let egui = self.egui(gpu, panels);
            let (device, queue) = (&gpu.device, &gpu.queue);
            commands =
                egui.update_buffers(device, queue, &mut encoder, &panels.primitives, &screen);
            egui
        });

        let mut pass = begin_pass(&mut encoder, &view, Some(wgpu::Color::BLACK));
        let [[x, y], [width, height]] = [fit.origin, fit.size].map(|pair| pair.map(|n| n as f32));
        pass.set_viewport(x, y, width, height, 0.0, 1.0);
        pass.set_pipeline(&enlarge);
        pass.set_bind_group(0, &bind_group, &[]);
        pass.draw(0..4, 0..1);
        if let Some(egui) = egui {
            egui.render(&mut pass, &panels.primitives, &screen);
        }
        drop(pass);
        gpu.queue.submit(commands.into_iter().chain([encoder.finish()]));
        gpu.queue.present(texture);
    }

    fn size(&self) -> [u32; 2] {
        [self.configuration.width, self.configuration.height]
    }

    /// A shrunk picture is smoothed, since dropping whole rows would make text unreadable.
    fn bind(&mut self, gpu: &Gpu, picture: &wgpu::TextureView, smooth: bool) -> wgpu::BindGroup {
        self.bound.take_if(|(view, is_smooth, _)| view != picture || *is_smooth != smooth);
        let (.., bind_group) = self.bound.get_or_insert_with(|| {
            let filter = if smooth { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest };
            let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: filter,
                min_filter: filter,
                ..Default::default()
            });
            let texture = wgpu::BindingResource::TextureView(picture);
            let resources = [texture, wgpu::BindingResource::Sampler(&sampler)];
            (picture.clone(), smooth, gpu.bind(&self.layout, resources))
        });
        bind_group.clone()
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

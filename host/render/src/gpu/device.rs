//! The device, with its failures turned from panics into errors.

use crate::RenderError;
use crate::rect::Rect;
use std::sync::{Arc, OnceLock};

/// An open device and its queue.
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first thing that went wrong. A device is not used after that.
    failure: Arc<OnceLock<String>>,
}

/// A driver frees what a frame needed, and glibc may hand it back to the system each time, which
/// more than doubles a small frame on a software driver. Once a large block has been freed, glibc
/// keeps up to twice its size: see "dynamic mmap threshold" in mallopt(3).
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
}

impl Gpu {
    pub fn new(adapter: wgpu::Adapter) -> Result<Self, RenderError> {
        keep_freed_memory();
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: wgpu::Limits::downlevel_webgl2_defaults()
                .using_resolution(adapter.limits()),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| RenderError::NoAdapter(error.to_string()))?;

        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.to_string());
        }));
        device.set_device_lost_callback(move |_, why| {
            on_loss.get_or_init(|| format!("the device was lost: {why}"));
        });
        Ok(Self { adapter, device, queue, failure })
    }

    pub fn name(&self) -> String {
        super::adapters::name(&self.adapter)
    }

    pub fn texture_limit(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Fails if the device has reported a failure.
    pub fn check(&self) -> Result<(), RenderError> {
        self.failure.get().map_or(Ok(()), |why| Err(RenderError::Driver(why.clone())))
    }

    /// Has the device report a loss, which it otherwise keeps until the next submission.
    pub fn poll(&self) -> Result<(), RenderError> {
        self.maintain(wgpu::PollType::Poll)
    }

    /// Waits for all submitted work.
    pub fn wait(&self) -> Result<(), RenderError> {
        self.maintain(wgpu::PollType::wait_indefinitely())
    }

    fn maintain(&self, how: wgpu::PollType) -> Result<(), RenderError> {
        self.check()?;
        self.device.poll(how).map_err(|error| RenderError::Driver(error.to_string()))?;
        self.check()
    }

    /// With no perspective, `linear` only saves Mesa's software driver some work, and OpenGL ES lacks it.
    pub fn shader(&self, source: &str) -> wgpu::ShaderModule {
        let is_vulkan = self.adapter.get_info().backend == wgpu::Backend::Vulkan;
        let source = if is_vulkan {
            source.into()
        } else {
            source.replace("@interpolate(linear)", "").into()
        };
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source),
        })
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub fn submit(&self, encoder: wgpu::CommandEncoder) {
        self.queue.submit([encoder.finish()]);
    }

    pub fn buffer(&self, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    /// A texture that shaders can read.
    pub fn texture(
        &self,
        size: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: extent(size),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// Binds `resources` to 0, 1 and so on.
    pub fn bind<const N: usize>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: [wgpu::BindingResource; N],
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources).map(entry).collect();
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        self.device.create_bind_group(&descriptor)
    }
}

pub fn extent([width, height]: [u32; 2]) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}

pub fn size_of_view(view: &wgpu::TextureView) -> [u32; 2] {
    [view.texture().width(), view.texture().height()]
}

/// Starts drawing into `view`, over what it holds or else over `clear`.
pub fn begin_pass(
    encoder: &mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    clear: Option<wgpu::Color>,
) -> wgpu::RenderPass<'static> {
    let load = clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear);
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let attachment =
        wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    let descriptor =
        wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() };
    encoder.begin_render_pass(&descriptor).forget_lifetime()
}

/// Limits what the pass draws next.
pub fn clip(pass: &mut wgpu::RenderPass, to: Rect) {
    let [width, height] = to.size();
    pass.set_scissor_rect(to.min[0] as u32, to.min[1] as u32, width, height);
}

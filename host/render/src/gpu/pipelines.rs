//! The shaders, and how each is fed and blended.

use super::device::Gpu;
use crate::instance::Instance;

/// The format of the pictures. Not sRGB, since colours blend as they are stored; and the order of
/// channels that windows use, which lets a software driver copy rather than convert.
pub const PICTURE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Bgra8Unorm;

/// The ways to draw a run of [`Instance`]s.
pub struct Pipelines {
    /// A view's uniforms, then a texture.
    pub layout: wgpu::BindGroupLayout,
    /// Blends their pictures in.
    pub blend: wgpu::RenderPipeline,
    /// Replaces their pixels with the texture's at the same place.
    pub copy: wgpu::RenderPipeline,
    /// Replaces their pixels with their tint.
    pub fill: wgpu::RenderPipeline,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        let uniforms = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let layout = bindings(
            gpu,
            [(wgpu::ShaderStages::VERTEX, uniforms), (wgpu::ShaderStages::FRAGMENT, TEXTURE)],
        );
        let instances = wgpu::VertexBufferLayout {
            array_stride: size_of::<Instance>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![
                0 => Float32x4, 1 => Float32, 2 => Uint16x4, 3 => Uint32, 4 => Unorm8x4, 5 => Unorm8x4
            ],
        };
        let shader = gpu.shader(include_str!("sprites.wgsl"));
        let buffers = [Some(instances)];
        let build = |fragment, blend| {
            let target = wgpu::ColorTargetState { blend, ..PICTURE_FORMAT.into() };
            pipeline(gpu, &shader, &layout, &buffers, fragment, target)
        };
        Self {
            blend: build("blend", Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING)),
            copy: build("copy", None),
            fill: build("fill", None),
            layout,
        }
    }
}

pub const TEXTURE: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};

/// A layout of bindings 0, 1 and so on.
pub fn bindings<const N: usize>(
    gpu: &Gpu,
    bindings: [(wgpu::ShaderStages, wgpu::BindingType); N],
) -> wgpu::BindGroupLayout {
    let entries: [_; N] = std::array::from_fn(|index| {
        let (visibility, ty) = bindings[index];
        wgpu::BindGroupLayoutEntry { binding: index as u32, visibility, ty, count: None }
    });
    let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries };
    gpu.device.create_bind_group_layout(&descriptor)
}

/// A pipeline that draws strips with the module's only vertex shader.
pub fn pipeline(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    bindings: &wgpu::BindGroupLayout,
    buffers: &[Option<wgpu::VertexBufferLayout>],
    fragment: &str,
    target: wgpu::ColorTargetState,
) -> wgpu::RenderPipeline {
    let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(bindings)],
        ..Default::default()
    });
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers,
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: Default::default(),
            targets: &[Some(target)],
        }),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

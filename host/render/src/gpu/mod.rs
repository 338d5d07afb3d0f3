//! All that lives on a device, and is made anew when the device is lost.

mod device;
mod enlarge;
mod layer;
mod painter;
mod pipelines;
mod readback;
mod screen;

use crate::RenderError;
use device::Gpu;
use painter::Painter;
use screen::Screen;
use std::sync::Arc;
pub use wgpu::DisplayAndWindowHandle as Window;

/// A device, and everything made with it.
pub struct Graphics {
    pub screen: Option<Screen>,
    pub painter: Painter,
    pub gpu: Gpu,
}

impl Graphics {
    pub fn new(window: Option<Arc<dyn Window>>) -> Result<Self, RenderError> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.flags = wgpu::InstanceFlags::empty();
        let instance = wgpu::Instance::new(descriptor.with_env());
        let surface = window.map(|window| instance.create_surface(window)).transpose();
        let surface = surface.map_err(|error| RenderError::NoAdapter(error.to_string()))?;
        let gpu = Gpu::new(&instance, surface.as_ref())?;
        let screen = surface.map(|surface| Screen::new(&gpu, surface)).transpose()?;
        let painter = Painter::new(&gpu);
        gpu.check()?;
        Ok(Self { screen, painter, gpu })
    }
}

//! All that lives on a device, and is made anew when the device is lost.

mod adapters;
mod device;
mod direct;
mod enlarge;
mod layer;
mod painter;
mod pipelines;
mod presenter;
mod readback;

use crate::RenderError;
pub use adapters::Window;
use device::Gpu;
use painter::Painter;
use presenter::Presenter;
use std::sync::Arc;

/// A device, and everything made with it.
pub struct Graphics {
    pub presenter: Option<Presenter>,
    pub painter: Painter,
    pub gpu: Gpu,
}

impl Graphics {
    /// On the best adapter that works. `failed` has the names of those to pass over, each with why.
    pub fn new(
        window: Option<&Arc<dyn Window>>,
        failed: &mut Vec<(String, String)>,
    ) -> Result<Self, RenderError> {
        for (instance, adapter) in adapters::by_merit(window) {
            let name = adapters::name(&adapter);
            if failed.iter().all(|it| it.0 != name) {
                match Self::on(&instance, adapter, window) {
                    Ok(graphics) => return Ok(graphics),
                    Err(error) => failed.push((name, error.reason())),
                }
            }
        }
        let reasons = Vec::from_iter(failed.iter().map(|(name, why)| format!("{name}: {why}")));
        let none = reasons.is_empty().then(|| "no driver offers one".into());
        Err(RenderError::NoAdapter(none.unwrap_or(reasons.join("; "))))
    }

    fn on(
        instance: &wgpu::Instance,
        adapter: wgpu::Adapter,
        window: Option<&Arc<dyn Window>>,
    ) -> Result<Self, RenderError> {
        let surface = window.map(|window| instance.create_surface(window.clone())).transpose();
        let surface = surface.map_err(|error| RenderError::NoAdapter(error.to_string()))?;
        let gpu = Gpu::new(adapter)?;
        let presenter = surface
            .zip(window)
            .map(|(it, window)| Presenter::new(&gpu, it, &**window))
            .transpose()?;
        let painter = Painter::new(&gpu);
        gpu.check()?;
        Ok(Self { presenter, painter, gpu })
    }
}

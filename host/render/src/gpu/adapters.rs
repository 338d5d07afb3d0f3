//! The adapters that a machine has, in the order to try them.

use std::sync::Arc;
use wgpu::rwh::{HasDisplayHandle, HasWindowHandle};
use wgpu::{Adapter, Backends, DeviceType, Instance, InstanceDescriptor, PowerPreference};

/// Something to show pictures in.
pub trait Window: HasWindowHandle + HasDisplayHandle + std::fmt::Debug + Send + Sync {}

impl<W: HasWindowHandle + HasDisplayHandle + std::fmt::Debug + Send + Sync> Window for W {}

pub fn name(adapter: &Adapter) -> String {
    let info = adapter.get_info();
    format!("{} ({})", info.name, info.backend)
}

/// Graphics cards, then cards that have only OpenGL, then software. Each driver is started only
/// when its turn comes.
pub fn by_merit(window: Option<&Arc<dyn Window>>) -> impl Iterator<Item = (Instance, Adapter)> {
    let (mut tiers, mut found) = ([Backends::PRIMARY, Backends::GL].into_iter(), Vec::new());
    std::iter::from_fn(move || {
        loop {
            let best =
                found.iter().map(|it: &(_, _)| rank(&it.1)).enumerate().min_by_key(|it| it.1);
            let is_card = best.is_some_and(|(_, rank)| rank != SOFTWARE);
            match if is_card { None } else { tiers.next() } {
                Some(backends) => found.extend(of(backends, window)),
                None => return Some(found.remove(best?.0)),
            }
        }
    })
}

const SOFTWARE: u8 = 3;

/// The lowest is the best. Unless `WGPU_POWER_PREF` says otherwise, that is the one to spare a battery.
fn rank(adapter: &Adapter) -> u8 {
    let wants_power = PowerPreference::from_env() == Some(PowerPreference::HighPerformance);
    match adapter.get_info().device_type {
        DeviceType::IntegratedGpu => wants_power.into(),
        DeviceType::DiscreteGpu => (!wants_power).into(),
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => SOFTWARE,
    }
}

fn of(backends: Backends, window: Option<&Arc<dyn Window>>) -> Vec<(Instance, Adapter)> {
    let mut descriptor = InstanceDescriptor::new_without_display_handle();
    descriptor.flags = wgpu::InstanceFlags::empty();
    descriptor.display = window.map(|window| Box::new(window.clone()) as _);
    let mut descriptor = descriptor.with_env();
    descriptor.backends &= backends;
    let instance = Instance::new(descriptor);
    let adapters = pollster::block_on(instance.enumerate_adapters(backends));
    adapters.into_iter().map(|adapter| (instance.clone(), adapter)).collect()
}

//! Sends the changed parts of a software driver's picture straight to an X server.
//!
//! Mesa presents by sending every pixel of the window, which takes several times as long as drawing
//! the game.

use super::adapters::Window;
use super::device::{Gpu, extent, size_of_view};
use crate::Fit;
use crate::rect::{Rect, both};
use std::error::Error;
use wgpu::rwh::RawWindowHandle;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat, ImageOrder, Rectangle};
use x11rb::rust_connection::RustConnection;

/// The depth at which a window's pixels are the picture's own four bytes.
const DEPTH: u8 = 24;
/// Every server takes a request of this many bytes.
const BAND_BYTES: usize = 250_000;

pub struct Direct {
    server: RustConnection,
    window: u32,
    context: u32,
    /// The window's size and the fit, if the window shows what was last sent.
    pub shown: Option<([u32; 2], Fit)>,
    pixels: Option<wgpu::Buffer>,
    band: Vec<[u8; 4]>,
}

impl Direct {
    /// `None` for a graphics card, and for any other kind of window.
    pub fn new(gpu: &Gpu, window: &dyn Window) -> Option<Self> {
        (gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu).then_some(())?;
        let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else {
            return None;
        };
        let (server, window) = (RustConnection::connect(None).ok()?.0, handle.window as u32);
        let depth = server.get_geometry(window).ok()?.reply().ok()?.depth;
        ((depth, server.setup().image_byte_order) == (DEPTH, ImageOrder::LSB_FIRST))
            .then_some(())?;
        let context = server.generate_id().ok()?;
        server.create_gc(context, window, &Default::default()).ok()?.check().ok()?;
        Some(Self { server, window, context, shown: None, pixels: None, band: Vec::new() })
    }

    /// Submits `encoder`, and shows the picture at a whole scale. It has `changed` since the last call.
    pub fn show(
        &mut self,
        gpu: &Gpu,
        mut encoder: wgpu::CommandEncoder,
        (picture, changed): (&wgpu::TextureView, impl Iterator<Item = Rect>),
        (size, fit): ([u32; 2], Fit),
    ) -> Result<(), Box<dyn Error>> {
        let Self { server, window, context, shown, pixels, band } = self;
        let view = size_of_view(picture);
        let stride = (view[0] * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let length = stride as usize * view[1] as usize;
        pixels.take_if(|it| it.size() != length as u64);
        let pixels = pixels.get_or_insert_with(|| gpu.buffer(length, wgpu::BufferUsages::MAP_READ));
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        let to = wgpu::TexelCopyBufferInfo { buffer: pixels, layout };
        encoder.copy_texture_to_buffer(picture.texture().as_image_copy(), to, extent(view));
        gpu.submit(encoder);
        pixels.map_async(wgpu::MapMode::Read, .., drop);
        gpu.wait()?;

        let is_new = shown.replace((size, fit)) != Some((size, fit));
        if is_new {
            // A new context draws in black.
            server.poly_fill_rectangle(*window, *context, &bars(size, fit))?;
        }
        let (bytes, scale) = (pixels.get_mapped_range(..)?, (fit.size[0] / view[0]) as usize);
        for part in changed.filter(|_| !is_new).chain(is_new.then(|| Rect::of_size(view))) {
            let ([left, top], [right, bottom]) =
                (part.min.map(|it| it as usize), part.max.map(|it| it as usize));
            let width = (right - left) * scale;
            let rows_at_once = (BAND_BYTES / (4 * width * scale).max(1)).max(1);
            for first in (top..bottom).step_by(rows_at_once) {
                band.clear();
                for row in
                    bytes.chunks_exact(stride as usize).take(bottom).skip(first).take(rows_at_once)
                {
                    add_enlarged(band, &row.as_chunks().0[left..right], scale);
                }
                let [x, y] =
                    both(|axis| (fit.origin[axis] as usize + [left, first][axis] * scale) as i16);
                let (height, data) = ((band.len() / width.max(1)) as u16, band.as_flattened());
                server.put_image(
                    ImageFormat::Z_PIXMAP,
                    *window,
                    *context,
                    width as u16,
                    height,
                    x,
                    y,
                    0,
                    DEPTH,
                    data,
                )?;
            }
        }
        drop(bytes);
        pixels.unmap();
        // The answer keeps frames from piling up, and any event is an error.
        server.get_input_focus()?.reply()?;
        server.poll_for_event()?.map_or(Ok(()), |_| Err("the server refused a picture".into()))
    }
}

/// The parts of a window of this size that lie round the view.
fn bars([width, height]: [u32; 2], fit: Fit) -> [Rectangle; 4] {
    let ([left, top], [right, bottom]) =
        (fit.origin, both(|axis| fit.origin[axis] + fit.size[axis]));
    [
        [0, 0, width, top],
        [0, bottom, width, height],
        [0, 0, left, height],
        [right, 0, width, height],
    ]
    .map(|[x, y, width, height]| Rectangle {
        x: x as i16,
        y: y as i16,
        width: width as u16,
        height: height as u16,
    })
}

fn add_enlarged(band: &mut Vec<[u8; 4]>, row: &[[u8; 4]], scale: usize) {
    let start = band.len();
    // The usual scales get loops of their own, which are several times as quick.
    match scale {
        2 => band.extend(row.iter().flat_map(|&it| [it; 2])),
        3 => band.extend(row.iter().flat_map(|&it| [it; 3])),
        _ => band.extend(row.iter().flat_map(|&it| std::iter::repeat_n(it, scale))),
    }
    (1..scale).for_each(|_| band.extend_from_within(start..start + row.len() * scale));
}

//! Copies a picture back from the GPU.

use super::device::Gpu;
use crate::RenderError;
use emberkeep_draw::Image;

/// A large picture comes back in bands of at most this size, since buffers are limited.
const BAND_BYTES: u32 = 1 << 24;

impl Gpu {
    /// Submits `encoder`, then reads `picture` as RGBA with straight alpha.
    pub fn read(
        &self,
        encoder: wgpu::CommandEncoder,
        picture: &wgpu::Texture,
    ) -> Result<Image, RenderError> {
        self.submit(encoder);
        let (width, height) = (picture.width(), picture.height());
        let stride = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let band = (BAND_BYTES / stride).min(height);
        let buffer = self.buffer((stride * band) as usize, wgpu::BufferUsages::MAP_READ);
        let mut rgba = Vec::with_capacity(width as usize * height as usize * 4);
        for y in (0..height).step_by(band as usize) {
            let rows = band.min(height - y);
            let origin = wgpu::Origin3d { x: 0, y, z: 0 };
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
            let mut encoder = self.encoder();
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo { origin, ..picture.as_image_copy() },
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                super::device::extent([width, rows]),
            );
            self.submit(encoder);
            // A failure to map shows again just below.
            buffer.map_async(wgpu::MapMode::Read, .., drop);
            self.wait()?;
            let bytes = buffer.get_mapped_range(..);
            let bytes = bytes.map_err(|error| RenderError::Driver(error.to_string()))?;
            for row in bytes.chunks_exact(stride as usize).take(rows as usize) {
                rgba.extend_from_slice(&row[..width as usize * 4]);
            }
            drop(bytes);
            buffer.unmap();
        }
        rgba.as_chunks_mut().0.iter_mut().for_each(straighten);
        Ok(Image { width, height, rgba })
    }
}

/// From the picture's BGRA, multiplied by alpha.
fn straighten(pixel: &mut [u8; 4]) {
    let [blue, green, red, alpha] = *pixel;
    *pixel = [red, green, blue, alpha];
    if alpha != 0 && alpha != 255 {
        let alpha = u32::from(alpha);
        for channel in &mut pixel[..3] {
            *channel = ((u32::from(*channel) * 255 + alpha / 2) / alpha).min(255) as u8;
        }
    }
}

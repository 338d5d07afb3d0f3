//! Decodes pictures.

use crate::limits::PICTURE_SIDE;
use emberkeep_draw::Image;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use std::io::Cursor;
use std::path::Path;

const FORMATS: [ImageFormat; 4] =
    [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Bmp, ImageFormat::Gif];

/// Decodes a PNG, JPEG, BMP or GIF file, whatever its name. Of an animation, the first frame.
///
/// # Errors
///
/// Says why not, as a sentence that starts with "it". A picture with a side longer than
/// [`PICTURE_SIDE`] is refused by its header, before any pixel is allocated.
pub fn decode_image(bytes: &[u8]) -> Result<Image, String> {
    if let Some(why) = emberkeep_files::hollowness(bytes) {
        return Err(why.into());
    }
    let format = image::guess_format(bytes).ok().filter(|format| FORMATS.contains(format));
    let format = format.ok_or("it is not a PNG, JPEG, BMP or GIF picture")?;
    let damaged = |error: image::ImageError| format!("it is damaged or cut short: {error}");
    let reader = ImageReader::with_format(Cursor::new(bytes), format);
    let decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > PICTURE_SIDE {
        return Err(format!(
            "it is too large: {width} × {height} pixels, and the limit is {PICTURE_SIDE} a side"
        ));
    }
    if width.min(height) == 0 {
        return Err("it has no pixels".into());
    }
    let rgba = DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8().into_raw();
    Ok(Image { width, height, rgba })
}

/// How many bytes the picture in a file will take, by its header; none if it is to be refused.
pub fn decoded_size(path: &Path) -> usize {
    let reader = path.is_file().then(|| ImageReader::open(path)?.with_guessed_format());
    let size = reader.and_then(|it| it.ok()?.into_dimensions().ok());
    let size = size.filter(|(width, height)| *width.max(height) <= PICTURE_SIDE);
    size.map_or(0, |(width, height)| 4 * width as usize * height as usize)
}

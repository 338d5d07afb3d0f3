//! Writing pictures.

use emberkeep_draw::Image;
use emberkeep_files::{self as files, Problem};
use std::path::Path;

/// Tells a picture that the game drew from one that somebody made.
const SIGNATURE: [&str; 2] = ["Software", "Emberkeep"];

/// Checks that a picture at `path` would replace nothing but another of the game's.
pub fn check<'a>(path: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<(), Problem> {
    let signature = SIGNATURE.join("\0");
    files::check_output(path, "picture", inputs, |it| {
        String::from_utf8_lossy(&files::head(it)).contains(&signature)
    })
}

pub fn write_png(image: &Image, path: &Path) -> Result<(), Problem> {
    files::write_atomically(path, &png(image).map_err(|it| it.in_file(path))?)
}

pub fn png(image: &Image) -> Result<Vec<u8>, Problem> {
    let mut bytes = Vec::new();
    let mut encode = || {
        let mut encoder = png::Encoder::new(&mut bytes, image.width, image.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.add_text_chunk(SIGNATURE[0].into(), SIGNATURE[1].into())?;
        encoder.write_header()?.write_image_data(&image.rgba)
    };
    encode().map_err(|error| Problem::new(format!("cannot make this picture: {error}")))?;
    Ok(bytes)
}

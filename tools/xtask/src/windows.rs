//! What the archive needs on Windows alone.

use crate::{cross, root, run};
use anyhow::Result;
use editpe::Image;
use editpe::constants::IMAGE_SUBSYSTEM_WINDOWS_GUI;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// Gives the program its icon, has it open no console, and puts its twin for terminals beside it.
pub fn dress(program: &Path, triple: Option<&str>) -> Result<()> {
    let mut image = Image::parse(fs::read(program)?)?;
    let mut resources = image.resource_directory().cloned().unwrap_or_default();
    resources.set_main_icon(icon(&fs::read(root().join("assets/ui/program.png"))?))?;
    image.set_resource_directory(resources)?;
    image.set_subsystem(IMAGE_SUBSYSTEM_WINDOWS_GUI);
    image.write_file(program)?;

    let mut rustc = Command::new(triple.map_or(Ok("rustc".into()), cross::compiler)?);
    rustc.args(triple.into_iter().flat_map(|triple| ["--target", triple]));
    rustc.args([
        "--edition=2024",
        "-Copt-level=s",
        "-Cstrip=symbols",
        "-Ctarget-feature=+crt-static",
    ]);
    let twin = program.with_extension("com");
    run(rustc.arg(root().join("tools/xtask/src/bin/twin.rs")).arg("-o").arg(twin))
}

/// An `.ico` file of one PNG, 256 pixels a side.
fn icon(png: &[u8]) -> Vec<u8> {
    let header = [0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 1, 0, 32, 0];
    let start = header.len() as u32 + 8;
    [&header[..], &(png.len() as u32).to_le_bytes(), &start.to_le_bytes(), png].concat()
}

/// Writes a zip that holds `folder`.
pub fn zip(folder: &Path, archive: &Path) -> Result<()> {
    let mut zip = ZipWriter::new(File::create(archive)?);
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() {
            let name = path.strip_prefix(folder.parent().unwrap_or(folder))?;
            zip.start_file_from_path(name, SimpleFileOptions::default())?;
            std::io::copy(&mut File::open(&path)?, &mut zip)?;
        }
    }
    zip.finish()?;
    Ok(())
}

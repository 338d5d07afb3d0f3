//! Tiled maps, and their JSON exports, against the pictures that `tmxrasterizer` draws of them.

use crate::Tally;
use anyhow::{Context, Result, anyhow, ensure};
use emberkeep_draw::Image;
use emberkeep_maps::{Folder, decode_image, load, paint};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// How far a channel of a pixel may be from Tiled's.
const LEVELS: u8 = 2;
/// The share of pixels that must be that near.
const AGREEMENT: f64 = 0.99;

pub fn run(dir: &Path) -> Result<Tally> {
    // Exports go beside their maps, so the work is done on a copy.
    let scratch = tempfile::tempdir()?;
    let mut files = Vec::new();
    copy_tree(dir, scratch.path(), &mut files)?;
    files.sort();
    let is_map = |file: &&PathBuf| file.extension().is_some_and(|e| e == "tmx" || e == "tmj");
    let mut tally = Tally::default();
    let mut worst = (f64::INFINITY, String::new());
    for map in files.iter().filter(is_map) {
        let json = map.with_added_extension("export.tmj");
        tool("tiled", &["--export-map", "json"], map, &json)?;
        let expected = reference_picture(map, &json)?;
        for file in [map, &json] {
            let name = file.strip_prefix(scratch.path())?.display();
            match agreement(file, &expected) {
                Ok(share) if share >= AGREEMENT => {
                    tally.passed += 1;
                    if share < worst.0 {
                        worst = (share, name.to_string());
                    }
                }
                Ok(share) => {
                    tally.failures.push(format!("{name}: {:.3}% of pixels agree", share * 100.0));
                }
                Err(error) => tally.failures.push(format!("{name}: {error}")),
            }
        }
    }
    if let (share @ ..=1.0, name) = worst {
        println!("tiled: the closest pass is {name}, where {:.3}% of pixels agree", share * 100.0);
    }
    Ok(tally)
}

fn copy_tree(from: &Path, to: &Path, copies: &mut Vec<PathBuf>) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let copy = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_tree(&entry.path(), &copy, copies)?;
        } else {
            fs::write(&copy, fs::read(entry.path())?)?;
            copies.push(copy);
        }
    }
    Ok(())
}

fn tool(program: &str, flags: &[&str], input: &Path, output: &Path) -> Result<()> {
    let mut command = Command::new(program);
    command.args(flags).args([input, output]).env("QT_QPA_PLATFORM", "offscreen");
    let run = command.output().with_context(|| format!("cannot run `{program}`: install Tiled"))?;
    let complaint = String::from_utf8_lossy(&run.stderr);
    ensure!(run.status.success(), "`{program}` failed on {}: {complaint}", input.display());
    Ok(())
}

fn rasterise(map: &Path) -> Result<Image> {
    let picture = map.with_added_extension("png");
    tool("tmxrasterizer", &["--no-smoothing"], map, &picture)?;
    decode_image(&fs::read(&picture)?).map_err(|why| anyhow!("{}: {why}", picture.display()))
}

/// Tiled's picture of a map, without the objects that are not tiles.
///
/// `tmxrasterizer` 1.8 cannot load templates, and draws a grey box for each object that uses one.
/// So a map with templates or outlines is drawn from a copy in which Tiled has detached them.
fn reference_picture(map: &Path, export: &Path) -> Result<Image> {
    let copy = map.with_added_extension("detached.tmj");
    tool("tiled", &["--detach-templates", "--export-map", "json"], map, &copy)?;
    let read = |path| anyhow::Ok(serde_json::from_slice::<Value>(&fs::read(path)?)?);
    let mut tiles_only = read(copy.as_path())?;
    remove_shapes(&mut tiles_only);
    if tiles_only == read(export)? {
        return rasterise(map);
    }
    fs::write(&copy, tiles_only.to_string())?;
    rasterise(&copy)
}

fn remove_shapes(parent: &mut Value) {
    for layer in parent.get_mut("layers").and_then(Value::as_array_mut).into_iter().flatten() {
        if layer["type"] == "group" {
            remove_shapes(layer);
        } else if let Some(objects) = layer.get_mut("objects").and_then(Value::as_array_mut) {
            objects.retain(|object| object.get("gid").is_some());
        }
    }
}

/// The share of the map's pixels that are as Tiled draws them.
fn agreement(map: &Path, expected: &Image) -> Result<f64> {
    let ours = paint(&load(map, &Folder::anywhere())?);
    let [size, expected_size] = [&ours, expected].map(|image| [image.width, image.height]);
    ensure!(size == expected_size, "the picture is {size:?} pixels, not {expected_size:?}");
    let pairs = ours.rgba.chunks(4).zip(expected.rgba.chunks(4));
    let near = pairs.filter(|(a, b)| a.iter().zip(*b).all(|(a, b)| a.abs_diff(*b) <= LEVELS));
    Ok(near.count() as f64 / (ours.rgba.len() / 4) as f64)
}

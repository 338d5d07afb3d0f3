//! Checks a map's files, and rewrites them in the one dialect that the `tiled` crate never refuses.
//!
//! That crate reads only XML, reports no lines, trusts sizes and tile ids, and follows references
//! without limit. What it gets from here is finite, uncompressed, checked and free of cycles. In it
//! each reference to a file is an index into a table of [`Normalised`], and so is each object's id.

mod cells;
mod layers;
mod objects;
mod parts;
mod pictures;
mod properties;
mod review;
mod sources;
mod tables;

pub use sources::Sources;
pub use tables::{PictureId, Tables};

use crate::classes::Classes;
use crate::document::{self, Element, Kind, to_xml};
use crate::limits::{self, Budget, check_pixel_size};
use cells::Bounds;
use emberkeep_files::{Problem, excerpt};
use layers::Layers;
use parts::{Parts, Scope, reference_to};
use std::io::{self, ErrorKind};
use std::path::Path;

const MAP: &[(&str, Kind)] = &[
    ("backgroundcolor", Kind::Colour),
    ("renderorder", Kind::OneOf(&["right-down", "right-up", "left-down", "left-up"])),
];

/// A map as the `tiled` crate read it, with what that crate does not keep.
pub struct Normalised {
    pub map: tiled::Map,
    /// The column and row, in the file, of the top-left cell. Tile layers are shifted already.
    pub origin: [i64; 2],
    pub tables: Tables,
    pub classes: Classes,
    pub warnings: Vec<Problem>,
}

pub fn normalise(path: &Path, sources: &mut Sources) -> Result<Normalised, Problem> {
    let (path, bytes) = sources.read("map", path)?;
    let classes = sources.classes(&path)?;
    let mut parts = Parts::new(sources);
    let (map, bounds) = rewrite(&document::parse(&bytes, "map")?, &path, &mut parts)?;
    let Parts { tables, pictures, mut documents, warnings, .. } = parts;
    documents.insert("map".into(), to_xml(&map));
    drop(map);
    let reader = |name: &Path| match documents.get(name) {
        Some(bytes) => Ok(bytes.as_slice()),
        None => Err(io::Error::from(ErrorKind::NotFound)),
    };
    let map = tiled::Loader::with_reader(reader).load_tmx_map("map");
    let map = map.map_err(|error| Problem::new(format!("the map cannot be read: {error}")))?;
    Ok(Normalised {
        map,
        origin: bounds.start,
        classes,
        warnings: warnings.0,
        tables: Tables { pictures: pictures.images, ..tables },
    })
}

fn rewrite(map: &Element, file: &Path, parts: &mut Parts) -> Result<(Element, Bounds), Problem> {
    let orientation = map.get("orientation").unwrap_or("orthogonal").trim();
    if !orientation.eq_ignore_ascii_case("orthogonal") {
        let name = if orientation == "staggered" { "staggered isometric" } else { orientation };
        let message = format!("the map is {}; only orthogonal maps work", excerpt(name));
        return Err(map.error(message).advise("make a new map, with the orientation Orthogonal"));
    }
    let tile_size = [map.required("tilewidth", 1)?, map.required("tileheight", 1)?];
    let size = match map.spelled("infinite", Kind::Flag)?.as_deref() {
        Some("1") => None,
        _ => Some([map.required("width", 1)?, map.required("height", 1)?]),
    };
    let finite = size.map(|size| Bounds { start: [0; 2], end: size.map(i64::from) });
    if let Some(bounds) = finite {
        check_size(bounds, tile_size).map_err(|error| error.at(map.line))?;
    }

    parts.warnings.review(map, file);
    let mut out = map.copy_as("map", MAP)?.with("class", map.get("class").unwrap_or_default());
    out.children.push(properties::flatten(map)?);
    let catalogue = parts.catalogue(map, file)?;
    out.children.extend(catalogue.0.iter().map(|&(first, index)| reference_to(index, first)));
    let scope = Scope { file, catalogue: Some(&catalogue) };
    let cell_count = || Budget::new(limits::CELLS, "cells in all its tile layers");
    let mut layers = Layers { scope, map_size: size, cell_count: cell_count(), grids: Vec::new() };
    out.children.extend(layers.within(map, parts)?);
    let grids = layers.grids;

    let filled = || grids.iter().filter_map(|cells| cells.bounds()).reduce(Bounds::union);
    let bounds = finite.or_else(filled).unwrap_or(Bounds { start: [0; 2], end: [1; 2] });
    check_size(bounds, tile_size).map_err(|error| error.at(map.line))?;
    let [width, height] = bounds.size();
    cell_count().spend((width * height) as u64 * grids.len() as u64)?;
    layers::fill(&mut out, &mut grids.into_iter(), bounds);
    let out = out.with("version", "1.10").with("orientation", "orthogonal");
    let out = out.with("width", width).with("height", height);
    Ok((out.with("tilewidth", tile_size[0]).with("tileheight", tile_size[1]), bounds))
}

fn check_size(bounds: Bounds, tile_size: [u32; 2]) -> Result<(), Problem> {
    let [columns, rows] = bounds.size();
    if columns.max(rows) > limits::MAP_SIDE.into() {
        let limit = limits::MAP_SIDE;
        let message = format!(
            "the map is too large: {columns} × {rows} tiles, and the limit is {limit} a side"
        );
        return Err(Problem::new(message).advise("split it into smaller rooms"));
    }
    check_pixel_size([0, 1].map(|axis| bounds.size()[axis] as u64 * u64::from(tile_size[axis])))
}

//! `emberkeep map`.

use crate::output::{Exit, Output};
use emberkeep_api::Vec2;
use emberkeep_files::Problem;
use emberkeep_maps::{Folder, Map};
use emberkeep_spatial::{Clearance, Mobility, NavGrid, NavMesh, PathOutcome, PathRequest, Search};
use serde::Serialize;
use std::io::BufRead;
use std::path::{Path, PathBuf};

const MESH_COLOR: [u8; 4] = [56, 230, 200, 255];

#[derive(clap::Subcommand)]
pub enum MapCommand {
    /// Draw the whole map as Tiled would, without markers
    Render(MapRender),
    /// Answer `x0 y0 x1 y1` lines from standard input, in tiles
    Path(MapPath),
}

#[derive(clap::Args)]
pub struct MapRender {
    map: PathBuf,
    #[arg(long, value_name = "FILE.png")]
    out: PathBuf,
    /// Add the nav mesh
    #[arg(long)]
    nav: bool,
    /// The radius of the body that the nav mesh is for
    #[arg(long, value_name = "R", default_value_t = 0.0, value_parser = radius)]
    radius: f32,
}

#[derive(clap::Args)]
pub struct MapPath {
    map: PathBuf,
    /// The radius of the body
    #[arg(long, value_name = "R", default_value_t = 0.0, value_parser = radius)]
    radius: f32,
    /// Step from tile to tile
    #[arg(long)]
    grid: bool,
}

fn radius(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|it| (0.0..=256.0).contains(it)).ok_or("expected 0 to 256 tiles")
}

pub fn map(command: MapCommand, output: &Output) -> Result<Exit, Problem> {
    match command {
        MapCommand::Render(arguments) => render(&arguments, output),
        MapCommand::Path(arguments) => path(&arguments, output),
    }
}

fn render(
    MapRender { map, out, nav, radius }: &MapRender,
    output: &Output,
) -> Result<Exit, Problem> {
    let map = load(map, output)?;
    crate::picture::check(out, map.sources.iter().map(PathBuf::as_path))?;
    let mut image = emberkeep_maps::paint(&map);
    if *nav {
        let mesh = NavMesh::build(&map.terrain, walker(*radius));
        let outlines = mesh.polygons().map(Iterator::collect::<Vec<_>>);
        emberkeep_maps::paint_outlines(&mut image, &map, outlines, MESH_COLOR);
    }
    crate::picture::write_png(&image, out).map(|()| Exit::Fine)
}

/// Reads a map that belongs to no mod, and prints its warnings.
pub(crate) fn load(path: &Path, output: &Output) -> Result<Map, Problem> {
    let map = emberkeep_maps::load(path, &Folder::anywhere())?;
    output.report(map.warnings.clone());
    Ok(map)
}

fn walker(radius: f32) -> Clearance {
    Clearance { radius, mobility: Mobility::Walking }
}

#[derive(Serialize)]
#[serde(tag = "event", rename = "path")]
struct Answer<'a> {
    points: Option<&'a [Vec2]>,
    length: Option<f32>,
}

enum Router {
    Mesh(Box<NavMesh>),
    Grid(Box<NavGrid>),
}

fn path(MapPath { map, radius, grid }: &MapPath, output: &Output) -> Result<Exit, Problem> {
    let terrain = load(map, output)?.terrain;
    let router = match grid {
        true => Router::Grid(NavGrid::build(&terrain, walker(*radius)).into()),
        false => Router::Mesh(NavMesh::build(&terrain, walker(*radius)).into()),
    };
    let (mut search, mut points, mut exit) = (Search::default(), Vec::new(), Exit::Fine);
    for (line, number) in std::io::stdin().lock().split(b'\n').zip(1..) {
        let line = line.map_err(|error| Problem::new(format!("cannot read the input: {error}")))?;
        let request = match emberkeep_files::decode(&line).and_then(|it| parse(&it)) {
            Ok(Some(request)) => request,
            Ok(None) => continue,
            Err(problem) => {
                let problem = Problem { line: Some(number), ..problem.in_file("<stdin>") };
                exit = output.report([problem]);
                continue;
            }
        };
        let result = match &router {
            Router::Mesh(mesh) => mesh.find_path(&request, &mut search, &mut points),
            Router::Grid(grid) => grid.find_path(&request, &mut search, &mut points),
        };
        let length = match result.outcome {
            PathOutcome::Found { length, .. } => Some(length),
            _ => None,
        };
        match length {
            _ if output.json => {
                output.json_line(&Answer { points: length.map(|_| &points[..]), length })
            }
            None => output.line("no way"),
            Some(length) => {
                let points: Vec<_> = points.iter().map(|it| format!("{},{}", it.x, it.y)).collect();
                output.line(&format!("{length}: {}", points.join(" ")));
            }
        }
    }
    Ok(exit)
}

/// `None` for an empty line.
fn parse(line: &str) -> Result<Option<PathRequest<'static>>, Problem> {
    let words = line.split_whitespace();
    let numbers: Option<Vec<f32>> =
        words.map(|it| it.parse().ok().filter(|it: &f32| it.is_finite())).collect();
    match numbers.as_deref() {
        Some([]) => Ok(None),
        Some(&[x0, y0, x1, y1]) => Ok(Some(PathRequest::new(Vec2::new(x0, y0), Vec2::new(x1, y1)))),
        _ => Err(Problem::new("expected four numbers")
            .advise("write `x0 y0 x1 y1`, such as `1.5 2.5 8 9`")),
    }
}

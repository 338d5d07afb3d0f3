//! Sturtevant's grid maps, their scenarios, and the judge of a path across one.

use anyhow::{Context, Result, bail, ensure};
use emberkeep_spatial::{Terrain, Tile};
use glam::{DVec2, IVec2, Vec2};
use std::path::Path;

/// The longest side of a map that is read.
const LONGEST_SIDE: usize = 4096;
/// The most that one any-angle path may be over the optimum, as a ratio...
pub const WORST_RATIO: f64 = 1.10;
/// ...and the most that a map's paths may be on average.
pub const MEAN_RATIO: f64 = 1.01;

/// Two cell centres, and the length of the best path between them.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// The start.
    pub from: Vec2,
    /// The goal.
    pub to: Vec2,
    /// In tiles.
    pub optimum: f64,
}

/// A map with its cases.
pub struct PathMap {
    /// The file's name without `.map`.
    pub name: String,
    /// Open and wall tiles only.
    pub terrain: Terrain,
    /// From `NAME.map.scen`, if there: optima with eight neighbours.
    pub grid_cases: Vec<Case>,
    /// From `NAME.anyangle.tsv`, if there: optima at any angle.
    pub any_angle_cases: Vec<Case>,
}

/// Reads every `.map` in `dir`, in order of name.
pub fn read_all(dir: &Path) -> Result<Vec<PathMap>> {
    let entries =
        std::fs::read_dir(dir).with_context(|| format!("cannot read {}", dir.display()))?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "map"));
    files.sort();
    files.iter().map(|file| PathMap::read(file)).collect()
}

impl PathMap {
    fn read(file: &Path) -> Result<Self> {
        let cases = |extension, shift| {
            let file = file.with_extension(extension);
            if file.exists() {
                parse_file(&file, |text| parse_cases(text, shift))
            } else {
                Ok(vec![])
            }
        };
        Ok(Self {
            name: file.file_stem().unwrap_or_default().to_string_lossy().into(),
            terrain: parse_file(file, parse_terrain)?,
            grid_cases: cases("map.scen", 0.5)?,
            any_angle_cases: cases("anyangle.tsv", 0.0)?,
        })
    }

    /// Whether `cell` is a wall or off the map.
    pub fn is_blocked(&self, cell: IVec2) -> bool {
        let index = self.terrain.cell_at(cell.as_vec2());
        index.is_none_or(|index| self.terrain.tiles[index].barrier.is_some())
    }

    /// The length of a path that joins the ends of `case`. It may touch walls, but must not enter
    /// one, or pass between two that meet at a side or a corner.
    pub fn measure(&self, case: &Case, points: &[Vec2]) -> Result<f64> {
        let ends = (points.first(), points.last());
        ensure!(ends == (Some(&case.from), Some(&case.to)), "the path does not join the two ends");
        let mut length = 0.0;
        for leg in points.windows(2) {
            let (a, b) = (leg[0].as_dvec2(), leg[1].as_dvec2());
            ensure!(self.is_clear(a, b), "the leg from {a} to {b} crosses a wall");
            length += a.distance(b);
        }
        Ok(length)
    }

    fn is_clear(&self, a: DVec2, b: DVec2) -> bool {
        const NEAR: f64 = 1e-7;
        let mut stops = vec![0.0, 1.0];
        for axis in (0..2).filter(|&axis| a[axis] != b[axis]) {
            let lines = a[axis].min(b[axis]).ceil() as i32..=a[axis].max(b[axis]).floor() as i32;
            stops.extend(lines.map(|line| (f64::from(line) - a[axis]) / (b[axis] - a[axis])));
        }
        stops.sort_by(f64::total_cmp);
        let middles = stops.windows(2).map(|pair| (pair[0] + pair[1]) / 2.0);
        stops.iter().copied().chain(middles).all(|fraction| {
            let around = [(-NEAR, -NEAR), (NEAR, -NEAR), (NEAR, NEAR), (-NEAR, NEAR)];
            let cells = around.map(|near| (a.lerp(b, fraction) + DVec2::from(near)).floor());
            let blocked = cells.map(|cell| self.is_blocked(cell.as_ivec2()));
            !matches!(
                blocked,
                [true, true, true, true] | [true, false, true, false] | [false, true, false, true]
            )
        })
    }
}

fn parse_file<T>(file: &Path, parse: impl Fn(&str) -> Result<T>) -> Result<T> {
    let text = std::fs::read_to_string(file).map_err(anyhow::Error::from);
    text.and_then(|text| parse(&text)).with_context(|| format!("cannot read {}", file.display()))
}

fn parse_terrain(text: &str) -> Result<Terrain> {
    let header = |name: &str| {
        let value =
            text.lines().take(4).find_map(|line| line.strip_prefix(name)?.trim().parse().ok());
        value.filter(|&side: &usize| side <= LONGEST_SIDE).with_context(|| {
            format!("the first four lines must hold `{name} N`, with N at most {LONGEST_SIDE}")
        })
    };
    let (width, height) = (header("width")?, header("height")?);
    let mut terrain = Terrain::open(width as u32, height as u32);
    let mut rows = text.lines().skip(4);
    for y in 0..height {
        let row = rows.next().unwrap_or_default().trim_end();
        ensure!(row.len() == width, "line {}: expected {width} cells, found {}", y + 5, row.len());
        for (x, cell) in row.bytes().enumerate() {
            terrain.tiles[y * width + x] = match cell {
                b'.' | b'G' | b'S' => Tile::OPEN,
                b'@' | b'O' | b'T' | b'W' => Tile::WALL,
                _ => bail!("line {}: unknown cell `{}`", y + 5, cell.escape_ascii()),
            };
        }
    }
    Ok(terrain)
}

/// After a header line, both kinds of file end each line in `x0 y0 x1 y1 length`.
fn parse_cases(text: &str, shift: f32) -> Result<Vec<Case>> {
    let lines = (1..).zip(text.lines()).skip(1).filter(|(_, line)| !line.trim().is_empty());
    let cases = lines.map(|(number, line)| {
        let fields = line.split_whitespace().rev().take(5);
        let values: Vec<f64> = fields.filter_map(|field| field.parse().ok()).collect();
        let [optimum, y1, x1, y0, x0] = values[..] else {
            bail!("line {number}: expected it to end in `x0 y0 x1 y1 length`");
        };
        let [from, to] = [(x0, y0), (x1, y1)].map(|point| DVec2::from(point).as_vec2() + shift);
        Ok(Case { from, to, optimum })
    });
    cases.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAP: &str = "type octile\r\nheight 3\r\nwidth 4\r\nmap\r\n.@..\r\n..T.\r\n..@.\r\n";

    #[test]
    fn the_judge_allows_touching_but_not_crossing_or_squeezing() {
        let terrain = parse_terrain(MAP).unwrap();
        let map = PathMap { name: "".into(), terrain, grid_cases: vec![], any_angle_cases: vec![] };
        let allows = |from: (f32, f32), to: (f32, f32)| {
            let case = Case { from: from.into(), to: to.into(), optimum: 0.0 };
            map.measure(&case, &[case.from, case.to]).is_ok()
        };
        assert!(allows((0.5, 0.5), (1.5, 1.5)) && allows((3.0, 0.5), (3.0, 2.5)));
        assert!(!allows((0.5, 0.5), (2.5, 0.5)), "through a wall");
        assert!(!allows((1.5, 1.5), (2.5, 0.5)), "between two corners");
        assert!(!allows((1.5, 2.0), (3.5, 2.0)), "between two sides");
    }

    #[test]
    fn bad_files_name_the_line() {
        assert!(
            parse_terrain(&MAP.replace("..T.", "..T")).unwrap_err().to_string().contains("line 6")
        );
        assert!(
            parse_terrain(&MAP.replace("4", "99999")).unwrap_err().to_string().contains("width")
        );
        assert!(
            parse_cases("version 1\n1 2 x 4 5", 0.5).unwrap_err().to_string().contains("line 2")
        );
    }
}

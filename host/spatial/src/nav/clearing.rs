//! Finds the tiles whose centres are far enough from walls, in time that does not grow with the
//! distance.

use glam::Vec2;

/// Of the `open` tiles, in rows of `width`, keeps those whose centre is not near any other tile or
/// the map's edge. `is_near` is given the gap along each axis, and holds for all gaps up to a point.
pub(super) fn clear_centres(
    mut open: Vec<bool>,
    width: usize,
    is_near: impl Fn(Vec2) -> bool,
) -> Vec<bool> {
    if !is_near(Vec2::new(0.5, 0.0)) {
        return open;
    }
    // To the nearest wall in the same column.
    let mut rows_away = vec![0_u32; open.len()];
    for cell in (0..open.len()).filter(|&cell| open[cell]) {
        rows_away[cell] = cell.checked_sub(width).map_or(0, |above| rows_away[above]) + 1;
    }
    for cell in (0..open.len()).rev() {
        rows_away[cell] = rows_away[cell].min(rows_away.get(cell + width).unwrap_or(&0) + 1);
    }

    // For a wall so many rows away, the columns that it is near: its own, and those to one side.
    let gap = |x: u32, y: u32| (Vec2::new(x as f32, y as f32) - 0.5).max(Vec2::ZERO);
    let spans = (0..).map(|y| (0..).take_while(|&x| is_near(gap(x, y))).count());
    let spans: Vec<_> = spans.take_while(|&span| span > 0).collect();
    for (open, rows_away) in open.chunks_mut(width).zip(rows_away.chunks(width)) {
        // One sweep from each edge of the map.
        let mut reaches = [spans[0]; 2];
        for step in 0..width {
            for (reach, x) in reaches.iter_mut().zip([step, width - 1 - step]) {
                let span = spans.get(rows_away[x] as usize).copied().unwrap_or(0);
                *reach = reach.saturating_sub(1).max(span);
                open[x] &= *reach == 0;
            }
        }
    }
    open
}

#[cfg(test)]
mod tests {
    use glam::IVec2;

    #[test]
    fn it_equals_measuring_to_every_wall() {
        let mut random = fastrand::Rng::with_seed(0);
        for _ in 0..100 {
            let (width, height) = (random.i32(1..24), random.i32(1..24));
            let open: Vec<_> = (0..width * height).map(|_| random.u8(..60) > 0).collect();
            let radius = f32::from(random.u8(1..24)) / 4.0;
            let cell = |index: i32| IVec2::new(index % width, index / width);
            let clear =
                super::clear_centres(open.clone(), width as usize, |gap| gap.length() < radius);
            for (at, is_clear) in (0..).map(cell).zip(clear) {
                let walls = (0..).map(cell).zip(&open).filter(|(_, open)| !**open).map(|it| it.0);
                let edges = [at.with_x(-1), at.with_x(width), at.with_y(-1), at.with_y(height)];
                let gap = |wall: IVec2| ((wall - at).abs().as_vec2() - 0.5).map(|n| n.max(0.0));
                assert_eq!(is_clear, walls.chain(edges).all(|wall| gap(wall).length() >= radius));
            }
        }
    }
}

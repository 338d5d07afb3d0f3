//! String pulling across surfaces.
//!
//! The search leaves a path taut on each surface, but crosses between them only at vertices. Here
//! its bends are dropped or moved wherever that costs no more, so the route's choices stand.

use super::NavMesh;
use super::locate::Spot;
use super::plugs::Plugs;
use crate::DOOR_COST;
use crate::nav::convex::length;
use glam::DVec2;

/// How far a bend is slid at a try.
const SLIDES: [f64; 6] = [4.0, 2.0, 1.0, 0.5, 0.25, 0.125];
/// How far a leg is lifted off a seam, so that it is plainly on the cheaper side...
const LIFT: f64 = 1.0 / 256.0;
/// ...and what that may cost.
const LIFT_COST: f64 = 0.05;
/// Costs this close are the same.
const SLACK: f64 = 1e-3;

/// A point of a path.
#[derive(Clone, Copy)]
pub(super) struct Bend {
    pub point: DVec2,
    /// Of the leg that ends here.
    pub cost: f64,
    pub on_seam: bool,
    /// False on a doorstep.
    pub in_door: bool,
}

/// What a leg costs. The two differ when it runs along a seam.
#[derive(Clone, Copy)]
struct Price {
    cheaper_side: f64,
    dearer_side: f64,
}

pub(super) struct Puller<'a> {
    pub mesh: &'a NavMesh,
    pub plugs: &'a Plugs,
    pub work: u32,
}

impl Puller<'_> {
    pub fn pull(&mut self, path: &mut Vec<Bend>) {
        drop_straight_bends(path);
        if path.iter().any(|bend| bend.on_seam) {
            // A crossing stays until it has been slid, or a short way out of a swamp would be lost.
            self.drop_needless_bends(path, |legs| !is_crossing(legs));
            (2..path.len()).for_each(|end| self.slide(&mut path[end - 2..=end]));
            self.drop_needless_bends(path, |_| true);
            (2..path.len()).for_each(|end| self.lift(&mut path[end - 2..=end]));
        }
    }

    fn drop_needless_bends(&mut self, path: &mut Vec<Bend>, may_drop: fn([Bend; 3]) -> bool) {
        drop_bends(path, |before, bend, after| {
            let is_loose = (before.on_seam || bend.on_seam || after.on_seam)
                && may_drop([before, bend, after]);
            let cost = is_loose.then(|| self.price(before, after))??.cheaper_side;
            (cost <= bend.cost + after.cost + SLACK).then_some(cost)
        });
    }

    /// Moves the middle of three bends to where it is cheaper to cross.
    fn slide(&mut self, bends: &mut [Bend]) {
        if !bends[1].on_seam {
            return;
        }
        let span = bends[0].point.distance(bends[2].point);
        for distance in SLIDES.into_iter().filter(|&distance| distance <= span.max(0.5)) {
            for direction in [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y] {
                let point = bends[1].point + direction * distance;
                if let Some(legs @ [into, out]) = self.prices_via(bends, point)
                    && into.cheaper_side + out.cheaper_side < bends[1].cost + bends[2].cost - SLACK
                {
                    move_middle(bends, point, legs);
                    break;
                }
            }
        }
    }

    /// Moves the middle of three bends a little, if that takes a leg off a seam.
    fn lift(&mut self, bends: &mut [Bend]) {
        let (origin, cost) = (bends[1].point, bends[1].cost + bends[2].cost);
        let on_seam = bends.iter().any(|bend| bend.on_seam);
        let Some([into, out]) = on_seam.then(|| self.prices_via(bends, origin)).flatten() else {
            return;
        };
        let mut worst = into.dearer_side + out.dearer_side;
        for (x, y) in [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)] {
            let point = origin + DVec2::new(x.into(), y.into()) * LIFT;
            if worst > cost + LIFT_COST
                && let Some(legs @ [into, out]) = self.prices_via(bends, point)
                && into.cheaper_side + out.cheaper_side < cost + LIFT_COST
                && into.dearer_side + out.dearer_side < worst - LIFT_COST
            {
                worst = into.dearer_side + out.dearer_side;
                move_middle(bends, point, legs);
            }
        }
    }

    fn prices_via(&mut self, bends: &[Bend], point: DVec2) -> Option<[Price; 2]> {
        let middle = Bend { point, ..bends[1] };
        Some([self.price(bends[0], middle)?, self.price(middle, bends[2])?])
    }

    /// `None` if a wall is in the way.
    fn price(&mut self, from: Bend, to: Bend) -> Option<Price> {
        // Walk just beside the leg, and a little short of its ends, so as to meet no vertex.
        let (along, span) = (to.point - from.point).normalize_and_length();
        let (inset, beside) = (along * 1e-4, along.perp() * 1e-7);
        if span < 1e-3 {
            return None;
        }
        let toll = self.plugs.toll(from.point, to.point);
        let [left, right] = [beside, -beside].map(|shift| {
            let point = from.point + inset + shift;
            let polygon = self.mesh.polygon_around(point)?;
            let walk = self.mesh.walk(Spot { polygon, point }, to.point - inset + shift);
            self.work += walk.polygons;
            let doorsteps = [(from, polygon), (to, walk.last_polygon)].map(|(end, polygon)| {
                f64::from(end.in_door != self.mesh.polygon(polygon).surface.is_door)
            });
            let doors = (doorsteps[0] + doorsteps[1]) * f64::from(DOOR_COST) / 2.0;
            (walk.reached == 1.0).then_some(walk.cost + doors + toll)
        });
        let (left, right) = (left.or(right)?, right.or(left)?);
        Some(Price { cheaper_side: left.min(right), dearer_side: left.max(right) })
    }
}

/// Whether the legs on either side of a bend differ in impedance.
fn is_crossing([before, bend, after]: [Bend; 3]) -> bool {
    let into = bend.cost * length(after.point - bend.point);
    let out = after.cost * length(bend.point - before.point);
    (into - out).abs() > (into + out) * SLACK
}

fn move_middle(bends: &mut [Bend], point: DVec2, [into, out]: [Price; 2]) {
    (bends[1].point, bends[1].cost, bends[2].cost) = (point, into.cheaper_side, out.cheaper_side);
}

fn drop_straight_bends(path: &mut Vec<Bend>) {
    drop_bends(path, |before, bend, after| {
        let (into, out) = (bend.point - before.point, after.point - bend.point);
        let is_straight = into.perp_dot(out).abs() < 1e-9 && into.dot(out) >= 0.0;
        (is_straight && !bend.on_seam).then_some(bend.cost + after.cost)
    });
}

/// Drops each bend for which `shortcut` gives the cost of going straight past.
fn drop_bends(path: &mut Vec<Bend>, mut shortcut: impl FnMut(Bend, Bend, Bend) -> Option<f64>) {
    let mut kept = 1;
    for index in 1..path.len() {
        let mut after = path[index];
        while kept >= 2
            && let Some(cost) = shortcut(path[kept - 2], path[kept - 1], after)
        {
            after.cost = cost;
            kept -= 1;
        }
        path[kept] = after;
        kept += 1;
    }
    path.truncate(kept);
}

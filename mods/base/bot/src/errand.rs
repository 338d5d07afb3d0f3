//! Where the bot would go if nothing were coming at it.

use crate::tuning::BotTuning;
use emberkeep_api::prelude::*;

/// How far it looks for an enemy, or for the way on, in tiles.
const FAR: f32 = 1000.0;
/// A corner of a route counts as passed within this many tiles.
const PASSED: f32 = 0.3;
/// Routes keep this much further from walls than they must, if they can, since steps are coarse.
const WALL_GAP: f32 = 0.15;

/// A direction, or zero to stay put. `prey` is the enemy that it is shooting at.
pub fn wish(cx: &Cx, me: &Actor, prey: Option<Target>, tuning: &BotTuning) -> Vec2 {
    let foe = cx.nearest_foe(me, FAR);
    let reach = if foe.is_some() { tuning.sight } else { FAR };
    let prop = |tag: &str, range| cx.nearest(Filter::all(Layers::PROPS).tagged(tag), me, range);
    let is_hurt = cx.get::<Health>(me.entity()).is_some_and(|it| it.current < it.max);
    let is_unguarded = |loot: &Target| {
        foe.is_none() || cx.nearest(Filter::foes_of(me), loot, tuning.keep_away / 2.0).is_none()
    };
    let loot = is_hurt.then(|| prop("healing", reach)).flatten().or_else(|| prop("pickup", reach));
    if let Some(way) = loot.filter(is_unguarded).and_then(|loot| way_to(cx, me, loot.position)) {
        return way;
    }
    match (prey, foe) {
        (Some(prey), _) => circle(cx, me, prey, tuning),
        (None, Some(foe)) => {
            let beside = cx.nearest_open(foe, me.body().radius).unwrap_or(foe.position);
            way_to(cx, me, beside).unwrap_or_else(|| me.direction_to(foe))
        }
        (None, None) => {
            let goals = cx.k_nearest(Filter::all(Layers::PROPS).tagged("goal"), me, FAR, 8);
            goals.iter().find_map(|goal| way_to(cx, me, goal.position)).unwrap_or_default()
        }
    }
}

/// Keeps its distance, and drifts round the prey towards the middle of the room.
fn circle(cx: &Cx, me: &Actor, prey: Target, tuning: &BotTuning) -> Vec2 {
    let towards = me.direction_to(prey);
    let keep_away = tuning.keep_away.min(0.7 * cx.stat(me.entity(), "range"));
    let closer = (prey.distance - prey.radius - keep_away).clamp(-1.0, 1.0);
    let inwards = (cx.room().size / 2.0 - me.position()) / cx.room().size;
    let sideways = towards.perp() * towards.perp().dot(inwards + 0.03 * me.velocity()).signum();
    (towards * closer + tuning.circling * sideways).normalize_or_zero()
}

/// The direction of the first leg of the route to a place, if there is one.
fn way_to(cx: &Cx, me: &Actor, place: Vec2) -> Option<Vec2> {
    let Body { radius, mobility, .. } = me.body();
    let routes = [radius + WALL_GAP, radius].into_iter().map(|it| cx.path(me, place, it, mobility));
    let route = routes.into_iter().find(|route| !route.is_empty())?;
    let corner = route.into_iter().skip(1).find(|&corner| me.distance_to(corner) > PASSED);
    Some(me.direction_to(corner.unwrap_or(place)))
}

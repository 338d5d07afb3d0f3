//! A harmless walker, for watching how a room is crossed.

use emberkeep_api::prelude::*;

/// How many places it thinks of, to go to the farthest.
const CANDIDATES: usize = 24;

#[derive(State, Default)]
struct Wayfarer {
    goal: Option<Vec2>,
}

pub fn register(game: &mut Registry) {
    game.enemy::<Wayfarer, ()>("wayfarer").think(cross_the_room);
}

fn cross_the_room(cx: &mut Cx, me: &mut Actor, wayfarer: &mut Wayfarer, _: &()) {
    let goal = *wayfarer.goal.get_or_insert_with(|| far_side(cx, me));
    me.go_to(goal);
    if matches!(me.progress(), Progress::Arrived | Progress::Unreachable) {
        cx.draw(Figure::burst(me.position(), 8, 3.0));
        cx.despawn(me.entity());
    }
}

fn far_side(cx: &mut Cx, me: &Actor) -> Vec2 {
    let (range, radius) = (cx.room().size.length(), me.body().radius);
    let places = (0..CANDIDATES).filter_map(|_| cx.random_reachable(me.position(), range, radius));
    let farthest = places.max_by(|&a, &b| me.distance_to(a).total_cmp(&me.distance_to(b)));
    farthest.unwrap_or(me.position())
}

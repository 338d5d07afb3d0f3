//! Shots that split when they hit a foe.
//!
//! A splinter is an ordinary shot of the holder's. So homing steers it, it burns and poisons, and
//! it sets off lightning, with no word here of any of those.

use emberkeep_api::prelude::*;

#[derive(Tuning)]
struct SplitTuning {
    /// What a shot splits into. That shot does not split again.
    splinter: Id,
    /// How many, with one stack. Each further stack adds one.
    #[tuning(min = 1, max = 16)]
    count: u32,
    /// The angle between them, in degrees.
    #[tuning(min = 0, max = 180)]
    spread: f32,
    /// The share of the hit's damage that each deals.
    #[tuning(min = 0, max = 2)]
    share: f32,
}

pub fn register(game: &mut Registry) {
    game.upgrade::<(), SplitTuning>("split").on_caused(split);
}

fn split(cx: &mut Cx, hit: &Damage, _: &mut (), tuning: &SplitTuning) {
    if hit.sort != "shot" || cx.id_of(hit.source) == Some(tuning.splinter) {
        return;
    }
    // A shot that the hit has spent can still be read until the tick ends.
    let (Some(body), Some(parent)) = (cx.get::<Body>(hit.source), cx.get::<Shot>(hit.source))
    else {
        return;
    };
    let count = tuning.count + cx.stacks() - 1;
    for direction in math::fan(body.velocity, count, tuning.spread.to_radians()) {
        let splinter = cx.fire_from(hit.by, tuning.splinter, body.position, direction);
        cx.update(splinter, |shot: &mut Shot| {
            (shot.damage, shot.bounces) = (hit.amount * tuning.share, parent.bounces);
            // It starts inside the victim, and passes through it until it has bounced.
            shot.struck.push(hit.entity);
        });
    }
    cx.play_sound("sounds/split.wav");
}

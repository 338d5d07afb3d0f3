//! The ghost drifts straight at its foe, and gains pace the longer it is left alone.
//!
//! It passes through walls because its definition says `mobility = "phasing"`.

use emberkeep_api::prelude::*;

#[derive(Tuning)]
struct GhostTuning {
    /// How many times its `speed` it reaches in the end.
    #[tuning(min = 1, max = 100)]
    top_haste: f32,
    /// How long it takes to get that fast. Any hurt sets it back to the start.
    #[tuning(min = 0.1, max = 10_000)]
    gathering: Seconds,
    /// How near a foe must be for it to reach out, in tiles.
    #[tuning(min = 0, max = 100)]
    reach: f32,
}

#[derive(State, Default)]
struct Ghost {
    /// How much of its pace it has gathered, from 0 to 1.
    pace: f32,
}

#[emberkeep_api::main]
fn register(game: &mut Registry) {
    game.enemy::<Ghost, GhostTuning>("ghost")
        .think(think)
        .on(|_, _: &Damage, ghost, _| ghost.pace = 0.0)
        .on(|cx, _: &Died, _, _| cx.play_sound("sounds/die.wav"));
}

fn think(cx: &mut Cx, me: &mut Actor, ghost: &mut Ghost, tuning: &GhostTuning) {
    let in_wall = cx.tile(&me).ground == Ground::Wall;
    // Only the opacity, so that a status can still colour it.
    me.update_look(|look| look.tint = look.tint.faded(if in_wall { 0.45 } else { 0.9 }));

    let Some(prey) = cx.nearest_foe(me, f32::INFINITY) else { return me.wander() };
    ghost.pace = (ghost.pace + Seconds::TICK / tuning.gathering).min(1.0);
    me.chase(prey);
    me.hasten(1.0 + ghost.pace * (tuning.top_haste - 1.0));
    if prey.distance <= tuning.reach {
        me.pose("attack");
    }
}

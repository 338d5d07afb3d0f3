//! The slime oozes after its foe from anywhere in the room. Its `contact_damage` does the rest.

use emberkeep_api::prelude::*;

#[derive(Tuning)]
struct SlimeTuning {
    /// How near a foe must be for it to rear up, in tiles.
    #[tuning(min = 0, max = 100)]
    reach: f32,
}

#[emberkeep_api::main]
fn register(game: &mut Registry) {
    game.enemy::<(), SlimeTuning>("slime")
        .think_in_parallel(think)
        .on(|cx, _: &Died, _, _| cx.play_sound("sounds/die.wav"));
}

fn think(cx: &mut ParallelCx, me: &mut Actor, _: &mut (), tuning: &SlimeTuning) {
    let Some(prey) = cx.nearest_foe(me, f32::INFINITY) else { return me.wander() };
    me.chase(prey);
    if prey.distance <= tuning.reach {
        me.pose("attack");
    }
}

//! An upgrade that bends its holder's shots towards enemies.

use emberkeep_api::prelude::*;

#[derive(Tuning)]
struct HomingTuning {
    /// How near an enemy must be for a shot to notice it, in tiles.
    #[tuning(min = 0, max = 100)]
    sight: f32,
}

/// Put on each shot that the holder fires.
#[derive(State, Default)]
struct Seeker {
    /// Radians a tick.
    turn: f32,
    sight: f32,
}

#[emberkeep_api::main]
fn register(game: &mut Registry) {
    game.upgrade::<(), HomingTuning>("homing").on_caused(mark);
    game.system_in_parallel(Phase::Steer, seek);
}

fn mark(cx: &mut Cx, new: &Spawned, _: &mut (), tuning: &HomingTuning) {
    if cx.get::<Shot>(new.entity).is_some() {
        let turn = cx.stat(new.by, "homing").max(0.0).to_radians() * Seconds::TICK.0;
        cx.set(new.entity, Seeker { turn, sight: tuning.sight });
    }
}

fn seek(cx: &mut ParallelCx, me: &mut Actor, seeker: &Seeker, shot: &Shot) {
    // A shot that has pierced one enemy looks for the next.
    let foes =
        Filter::foes_of(me).visible().except(shot.struck.last().copied().unwrap_or_default());
    if let Some(prey) = cx.nearest(foes, &me, seeker.sight) {
        let (velocity, wanted) = (me.velocity(), me.direction_to(prey));
        let error = math::atan2(velocity.perp_dot(wanted), velocity.dot(wanted));
        me.set_velocity(velocity.rotate_angle(error.clamp(-seeker.turn, seeker.turn)));
    }
}

//! The skeleton wanders, chases a foe that comes near, and stops to fire arrows.
//!
//! Hordes have thousands, so each looks for a foe once a tick, and for walls only to shoot.

use emberkeep_api::prelude::*;

#[derive(Tuning)]
struct SkeletonTuning {
    /// How near a foe must be for it to give chase, in tiles.
    #[tuning(min = 0, max = 1000)]
    sight: f32,
    /// How near a foe must be for it to shoot, in tiles.
    #[tuning(min = 0, max = 1000)]
    bow_range: f32,
    /// How long it stands with its bow drawn.
    #[tuning(min = 0, max = 10_000)]
    wind_up: Seconds,
    /// The usual time between arrows.
    #[tuning(min = 0, max = 10_000)]
    reload: Seconds,
    /// How much that time varies, as a fraction of it, so that a group does not fire as one.
    #[tuning(min = 0, max = 1)]
    raggedness: f32,
    /// What it fires.
    arrow: Id,
}

#[derive(State, Default)]
struct Skeleton {
    /// Where its bow points, while it is drawn.
    aim: Option<Vec2>,
    ready: Timer,
}

#[emberkeep_api::main]
fn register(game: &mut Registry) {
    game.enemy::<Skeleton, SkeletonTuning>("skeleton")
        .think(think)
        .spawned(|cx, _, skeleton, tuning| reload(cx, skeleton, tuning))
        .on(|cx, _: &Died, _, _| cx.play_sound("sounds/die.wav"));
}

fn think(cx: &mut Cx, me: &mut Actor, skeleton: &mut Skeleton, tuning: &SkeletonTuning) {
    if let Some(aim) = skeleton.aim {
        me.face(aim);
        me.pose("attack");
        if cx.is_due(skeleton.ready) {
            cx.fire(tuning.arrow, aim);
            cx.play_sound("sounds/shoot.wav");
            reload(cx, skeleton, tuning);
        }
        return;
    }
    let Some(prey) = cx.nearest_foe(me, tuning.sight) else { return me.wander() };
    me.chase(prey);
    if prey.distance <= tuning.bow_range && cx.is_due(skeleton.ready) {
        if cx.line_of_sight(&me, prey) {
            skeleton.aim = Some(me.direction_to(prey));
        }
        // With no clear shot, it looks again after the same time.
        skeleton.ready = cx.after(tuning.wind_up);
    }
}

fn reload(cx: &mut Cx, skeleton: &mut Skeleton, tuning: &SkeletonTuning) {
    let luck = cx.random(-tuning.raggedness..tuning.raggedness);
    skeleton.aim = None;
    skeleton.ready = cx.after(tuning.reload * (1.0 + luck));
}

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

impl SkeletonTuning {
    /// The time until the next arrow, for luck from -1 to 1.
    fn pause(&self, luck: f32) -> Seconds {
        self.reload * (1.0 + luck * self.raggedness)
    }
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
        .think_in_parallel(think)
        .spawned(|cx, _, skeleton, tuning| {
            let pause = tuning.pause(cx.random(-1.0..1.0));
            skeleton.ready = cx.after(pause);
        })
        .on(|cx, _: &Died, _, _| cx.play_sound("sounds/die.wav"));
}

fn think(cx: &mut ParallelCx, me: &mut Actor, skeleton: &mut Skeleton, tuning: &SkeletonTuning) {
    if let Some(aim) = skeleton.aim {
        me.face(aim);
        me.pose("attack");
        if cx.is_due(skeleton.ready) {
            let (arrow, pause) = (tuning.arrow, tuning.pause(cx.random(-1.0..1.0)));
            *skeleton = Skeleton { aim: None, ready: cx.after(pause) };
            cx.later(move |cx| {
                cx.fire(arrow, aim);
                cx.play_sound("sounds/shoot.wav");
            });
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

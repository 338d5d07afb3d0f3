//! Ground that is costly to cross is slow to cross.

use emberkeep_api::prelude::*;

/// Marks the creatures of a dungeon, so that other ways to play pay nothing for this.
#[derive(State, Default)]
pub struct Wader {}

pub fn weigh_down(cx: &mut Cx, new: &Spawned) {
    if cx.definition(new.id).is_some_and(|it| it.kind.is_creature()) {
        cx.set(new.entity, Wader {});
    }
}

pub fn wade(cx: &mut ParallelCx, me: &mut Actor, _: &Wader) {
    let impedance = cx.tile(&me).impedance;
    if impedance > 1.0 && me.body().mobility == Mobility::Walking && !is_rushing(cx, me) {
        me.hasten(1.0 / impedance);
    }
}

/// A dash or a charge carries over slow ground.
fn is_rushing(cx: &ParallelCx, me: &Actor) -> bool {
    let motor = me.motor();
    motor.intent == Intent::Drive && motor.goal.length() > 1.1 * cx.stat(me.entity(), "speed")
}

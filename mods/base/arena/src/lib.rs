//! The least that rules can be: a room and a hero, who gets up again.

mod wayfarer;

use emberkeep_api::prelude::*;

#[derive(Tuning)]
struct ArenaTuning {
    /// Where it is played.
    room: Id,
}

#[emberkeep_api::main]
fn register(game: &mut Registry) {
    game.rules::<(), ArenaTuning>("arena").on(start).modify(revive);
    wayfarer::register(game);
}

fn start(cx: &mut Cx, _: &RunStarted, _: &mut (), tuning: &ArenaTuning) {
    cx.enter_room(tuning.room);
    if let Some(hero) = cx.draw_from("heroes") {
        cx.spawn(hero, cx.room().start);
    }
}

fn revive(cx: &mut Cx, death: &mut Died, _: &mut (), _: &ArenaTuning) {
    if cx.hero() == Some(death.entity) {
        cx.heal(death.entity, f32::MAX);
        cx.cancel();
    }
}

use emberkeep_api::prelude::*;

fn no_actor(_: &mut Cx, _: &mut Health) {}

fn by_value(_: &mut Cx, _: &mut Actor, _: Health) {}

fn five(_: &mut Cx, _: &mut Actor, _: &Health, _: &Shot, _: &Body, _: &Look, _: &Motor) {}

fn no_tuning(_: &mut Cx, _: &mut Actor, _: &mut ()) {}

fn register(game: &mut Registry) {
    game.system(Phase::React, no_actor);
    game.system(Phase::React, by_value);
    game.system(Phase::React, five);
    game.enemy::<(), ()>("imp").think(no_tuning);
}

fn main() {}

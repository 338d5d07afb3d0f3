use emberkeep_api::prelude::*;

fn register(game: &mut Registry) {
    game.system(Phase::Steer, |_: &mut Cx, _: &mut Actor, body: &mut Body| body.radius = 1.0);
    game.each_tick(Phase::Think, |cx| cx.set(cx.me(), Identity::default()));
    game.each_tick(Phase::Think, |cx| cx.remove::<Body>(cx.me()));
}

fn main() {
    std::hint::black_box(register as fn(&mut Registry));
}

use emberkeep_api::prelude::*;

#[derive(Default)]
struct Plain;

#[derive(State)]
struct NoDefault {
    count: u32,
}

#[derive(State, Default)]
struct Imp {
    rest: std::time::Duration,
}

fn register(game: &mut Registry) {
    game.enemy::<Plain, ()>("state");
    game.enemy::<(), Plain>("tuning");
    game.event::<Plain>();
}

fn main() {}

use emberkeep_api::prelude::*;

#[derive(State, Default)]
enum Mood {
    #[default]
    Calm,
    Chasing(Entity),
}

#[derive(State, Default)]
struct Pair<T> {
    both: [T; 2],
}

#[derive(Event)]
enum Noise {
    Roar,
}

#[derive(Tuning)]
struct ImpTuning {
    #[tuning(least = 0)]
    sight: f32,
}

#[emberkeep_api::main]
fn register(game: Registry) -> Registry {
    game
}

fn main() {}

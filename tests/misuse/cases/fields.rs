use emberkeep_api::prelude::*;

#[derive(State, Default)]
struct Imp {
    name: String,
    trail: Vec<Vec2>,
    step: usize,
    grudges: std::collections::HashMap<u32, f32>,
    friend: Option<Box<Imp>>,
    cell: (i32, i32),
    taunts: List<&'static str, 4>,
}

#[derive(Tuning)]
struct ImpTuning {
    shot: String,
}

#[derive(State, Default)]
struct Hunter<'a> {
    prey: Option<&'a Body>,
}

fn register(game: &mut Registry) {
    game.enemy::<Imp, ImpTuning>("imp");
}

fn main() {}

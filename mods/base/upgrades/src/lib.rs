//! The upgrades that need code. The rest only change stats: see `data/stats.toml`.
//!
//! None of these knows another. They combine because each goes through stats and events.

mod ailments;
mod attacks;
mod blasts;
mod defences;
mod wisps;

use emberkeep_api::prelude::*;

const EMBER: Color = Color::hex(0xffc23c);

#[emberkeep_api::main]
fn register(game: &mut Registry) {
    ailments::register(game);
    attacks::register(game);
    blasts::register(game);
    defences::register(game);
    wisps::register(game);
}

/// `power` times an attacker's `damage`, for each stack of the upgrade or status that is running.
fn scaled_damage(cx: &Cx, attacker: Entity, power: f32) -> f32 {
    cx.stat(attacker, "damage") * power * cx.stacks() as f32
}

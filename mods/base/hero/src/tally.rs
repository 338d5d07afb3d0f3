//! The hero's deeds, for the screen that ends the run.

use emberkeep_api::prelude::*;

/// A global, so that it outlasts the hero.
#[derive(State, Default)]
pub struct Tally {
    kills: u32,
    damage: f64,
    hits_taken: u32,
}

pub fn count_kill(cx: &mut Cx, _: &Died) {
    cx.update_global(|tally: &mut Tally| tally.kills += 1);
}

pub fn count_damage(cx: &mut Cx, hit: &Damage) {
    cx.update_global(|tally: &mut Tally| tally.damage += f64::from(hit.amount));
}

pub fn count_hit_taken(cx: &mut Cx, _: &Damage) {
    cx.update_global(|tally: &mut Tally| tally.hits_taken += 1);
}

pub fn report(cx: &mut Cx, _: &RunEnded) {
    let tally: Tally = cx.global();
    cx.report("Enemies slain", tally.kills);
    cx.report("Damage dealt", tally.damage.round());
    cx.report("Hits taken", tally.hits_taken);
}

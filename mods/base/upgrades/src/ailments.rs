//! Statuses that hurt or slow, and the upgrades that make attacks inflict them.

use crate::common::scaled_damage;
use emberkeep_api::prelude::*;

#[derive(Tuning)]
struct CoatingTuning {
    /// What each hit inflicts a stack of.
    status: Id,
    /// How long after the last hit it wears off.
    #[tuning(max = 600)]
    lasts: Seconds,
}

#[derive(Tuning)]
struct AilmentTuning {
    /// The damage of each pang for each stack, as a multiple of the inflicter's.
    #[tuning(default = 0.0, min = 0, max = 1000)]
    power: f32,
    /// What each stack multiplies the victim's speed by, even in a charge.
    #[tuning(default = 1.0, min = 0, max = 1)]
    haste: f32,
    /// The time between pangs.
    #[tuning(default = Seconds(1.0), min = 0.05, max = 10_000)]
    period: Seconds,
    /// The colour of the motes that show it.
    color: Color,
}

#[derive(State, Default)]
struct Ailment {
    /// How many times the inflicter holds the upgrade. Each stack of the status counts this often.
    potency: f32,
}

pub fn register(game: &mut Registry) {
    for (upgrade, status) in [("burn", "burning"), ("poison", "poisoned"), ("frost", "chilled")] {
        game.upgrade::<(), CoatingTuning>(upgrade).on_caused(inflict);
        game.status::<Ailment, AilmentTuning>(status).during(Phase::Steer, suffer);
    }
}

fn inflict(cx: &mut Cx, hit: &Damage, _: &mut (), tuning: &CoatingTuning) {
    if cx.is_attack(hit) {
        let status = cx.inflict(hit.entity, tuning.status, tuning.lasts);
        cx.set(status, Ailment { potency: cx.stacks() as f32 });
    }
}

fn suffer(cx: &mut Cx, me: &mut Actor, ailment: &mut Ailment, tuning: &AilmentTuning) {
    me.hasten(math::pow(tuning.haste, ailment.potency * cx.stacks() as f32));
    let age = cx.age_of(cx.this()).ticks();
    if age.is_multiple_of(8) {
        cx.draw(Figure::burst(&me, 2, 2.0).color(tuning.color));
    }
    if tuning.power > 0.0 && age > 0 && age.is_multiple_of(tuning.period.ticks()) {
        let inflicter = cx.owner_of(cx.this());
        let amount = scaled_damage(cx, inflicter, tuning.power * ailment.potency);
        cx.emit(Damage::new(me.entity(), amount, inflicter, "ailment").with_source(cx.this()));
    }
}

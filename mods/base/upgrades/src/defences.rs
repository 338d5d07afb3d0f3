//! Staying alive.

use crate::common::{EMBER, scaled_damage};
use emberkeep_api::prelude::*;

#[derive(Tuning)]
struct ShieldTuning {
    /// How long one stack takes to recharge. Two take half as long.
    #[tuning(max = 3600)]
    recharge: Seconds,
    /// How long nothing can hurt the holder after a block.
    #[tuning(max = 10)]
    mercy: Seconds,
}

#[derive(Tuning)]
struct LeechTuning {
    /// How many kills heal, with one stack. Two need half as many.
    #[tuning(min = 1, max = 1_000_000)]
    kills: u32,
    /// The health that they give back.
    #[tuning(min = 0, max = 10_000)]
    heals: f32,
}

#[derive(Tuning)]
struct ThornsTuning {
    /// The damage sent back for each stack, as a multiple of the holder's.
    #[tuning(min = 0, max = 1000)]
    power: f32,
}

#[derive(State, Default)]
struct Shield {
    charged: Timer,
}

#[derive(State, Default)]
struct Leech {
    kills: u32,
}

pub fn register(game: &mut Registry) {
    game.upgrade::<Shield, ShieldTuning>("shield").modify(block).during(Phase::Draw, glow);
    game.upgrade::<Leech, LeechTuning>("leech").on_caused(feed);
    game.upgrade::<(), ThornsTuning>("thorns").on(retaliate);
}

fn block(cx: &mut Cx, hit: &mut Damage, shield: &mut Shield, tuning: &ShieldTuning) {
    if cx.every(&mut shield.charged, tuning.recharge / cx.stacks() as f32) {
        cx.block(hit);
        cx.protect(hit.entity, tuning.mercy);
        cx.play_sound("sounds/block.wav");
        let place = cx.position_of(hit.entity).unwrap_or_default();
        cx.draw(Figure::burst(place, 16, 6.0).color(EMBER));
    }
}

fn glow(cx: &mut Cx, me: &mut Actor, shield: &mut Shield, _: &ShieldTuning) {
    if cx.is_due(shield.charged) {
        let chest = me.position() - vec2(0.0, 0.3);
        cx.draw(Figure::ring(chest, me.body().radius + 0.5).color(EMBER.faded(0.6)));
    }
}

fn feed(cx: &mut Cx, _: &Died, leech: &mut Leech, tuning: &LeechTuning) {
    leech.kills = leech.kills.saturating_add(cx.stacks());
    if leech.kills >= tuning.kills {
        leech.kills -= tuning.kills;
        cx.heal(cx.me(), tuning.heals);
        let place = cx.position_of(cx.me()).unwrap_or_default();
        cx.write(Figure::popup(place).color(EMBER), "♥");
    }
}

fn retaliate(cx: &mut Cx, hit: &Damage, _: &mut (), tuning: &ThornsTuning) {
    // Two holders would otherwise answer each other for ever.
    if hit.sort != "thorns" && hit.by != hit.entity {
        cx.damage(hit.by, scaled_damage(cx, hit.entity, tuning.power), "thorns");
    }
}

//! What every hero shares, whichever mod made it: mercy after a hit, and a tally of its deeds.

use crate::state::Hero;
use emberkeep_api::prelude::*;

#[derive(Tuning)]
struct HeroicTuning {
    /// How long nothing can hurt a hero after a hit, if it has no `mercy` of its own.
    #[tuning(max = 10)]
    mercy: Seconds,
}

#[derive(State, Default)]
struct Heroic {
    blink_ends: Timer,
}

/// A global, so that it outlasts the hero.
#[derive(State, Default)]
struct Tally {
    kills: u32,
    damage: f64,
    hits_taken: u32,
}

pub fn register(game: &mut Registry) {
    game.component::<Tally>();
    game.each_tick(Phase::Input, |cx| bestow(cx, cx.run().hero));
    game.status::<Heroic, HeroicTuning>("heroic")
        .during(Phase::Draw, blink)
        .on(flinch)
        .on_caused(|cx, hit: &Damage, _, _| {
            cx.update_global(|it: &mut Tally| it.damage += f64::from(hit.amount))
        })
        .on_caused(|cx, _: &Died, _, _| cx.update_global(|it: &mut Tally| it.kills += 1));
    game.on(report);
}

pub fn bestow(cx: &mut Cx, hero: Entity) {
    if cx.is_alive(hero) && cx.effect(hero, "heroic").is_none() {
        cx.give(hero, "heroic");
    }
}

fn flinch(cx: &mut Cx, hit: &Damage, heroic: &mut Heroic, tuning: &HeroicTuning) {
    let own = cx.id_of(hit.entity).and_then(|id| cx.field(id, "tuning.mercy"));
    let mercy = own.map_or(tuning.mercy, |it| Seconds(it.number as f32));
    heroic.blink_ends = cx.after(mercy);
    cx.update(hit.entity, |hero: &mut Hero| hero.blink_ends = heroic.blink_ends);
    cx.protect(hit.entity, mercy);
    cx.play_sound("sounds/hurt.wav");
    cx.shake(4.0);
    cx.update_global(|tally: &mut Tally| tally.hits_taken += 1);
}

fn blink(cx: &mut Cx, me: &mut Actor, heroic: &mut Heroic, _: &HeroicTuning) {
    if cx.since(heroic.blink_ends) == Seconds::ZERO {
        let dim = cx.until(heroic.blink_ends).ticks() % 10 >= 5;
        me.update_look(|look| look.tint = look.tint.faded(if dim { 0.35 } else { 1.0 }));
    }
}

fn report(cx: &mut Cx, _: &RunEnded) {
    let tally: Tally = cx.global();
    cx.report("Enemies slain", tally.kills);
    cx.report("Damage dealt", tally.damage.round());
    cx.report("Hits taken", tally.hits_taken);
}

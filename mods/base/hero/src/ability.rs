//! What a hero does at the press of a key. Each part is optional, so a new one is data alone.

use crate::state::EMBER;
use emberkeep_api::prelude::*;

const DIM: Color = Color::hex(0x7c82a0);

#[derive(Tuning)]
struct AbilityTuning {
    /// From one use to the next.
    #[tuning(default = Seconds(10.0), min = 0.5, max = 3600)]
    cooldown: Seconds,
    /// What it fires in a ring.
    shot: Option<Id>,
    /// How many of those.
    #[tuning(default = 0, max = 64)]
    count: u32,
    /// How far it strikes foes and breaks their shots, in tiles.
    #[tuning(default = 0.0, min = 0, max = 20)]
    radius: f32,
    /// The damage of that, as a multiple of the holder's.
    #[tuning(default = 0.0, min = 0, max = 1000)]
    power: f32,
    /// The speed that it gives a foe of mass 1.
    #[tuning(default = 0.0, min = 0, max = 100)]
    push: f32,
    /// How long those foes are stunned.
    #[tuning(default = Seconds(0.0), max = 60)]
    stun: Seconds,
    /// How long nothing can hurt the holder.
    #[tuning(default = Seconds(0.0), max = 60)]
    safety: Seconds,
    /// A status for the holder.
    boon: Option<Id>,
    /// How long that lasts.
    #[tuning(default = Seconds(3.0), max = 600)]
    boon_lasts: Seconds,
}

#[derive(State, Default)]
struct Ability {
    ready: Timer,
}

pub fn register(game: &mut Registry) {
    game.status::<Ability, AbilityTuning>("ability").think(act).during(Phase::Draw, draw);
}

fn act(cx: &mut Cx, me: &mut Actor, ability: &mut Ability, tuning: &AbilityTuning) {
    if !cx.held("ability") || !cx.every(&mut ability.ready, tuning.cooldown) {
        return;
    }
    for (shot, direction) in tuning.shot.into_iter().cycle().zip(math::fan(
        Vec2::X,
        tuning.count,
        math::TAU / tuning.count.max(1) as f32,
    )) {
        cx.fire(shot, direction);
    }
    if tuning.radius > 0.0 {
        let (foes, reach) = (Filter::foes_of(me), Area::circle(&me, tuning.radius));
        let amount = tuning.power * cx.stat(me.entity(), "damage");
        for foe in cx.overlapping(foes, reach) {
            let hit = Damage::new(foe.part, amount, me.entity(), "blast").with_source(cx.this());
            cx.emit(hit.with_knockback(me.direction_to(foe) * tuning.push));
            cx.stun(foe.entity, tuning.stun);
        }
        cx.overlapping(foes.on(Layers::SHOTS), reach)
            .into_iter()
            .for_each(|it| cx.despawn(it.entity));
        cx.shake(3.0);
    }
    tuning.boon.into_iter().for_each(|it| _ = cx.inflict(me.entity(), it, tuning.boon_lasts));
    cx.protect(me.entity(), tuning.safety);
    cx.draw(Figure::burst(&me, 40, 4.0 + 2.0 * tuning.radius).color(EMBER));
    cx.play_sound("sounds/ability.wav");
}

fn draw(cx: &mut Cx, me: &mut Actor, ability: &mut Ability, tuning: &AbilityTuning) {
    if cx.hero() != Some(me.entity()) {
        return;
    }
    let charge = 1.0 - cx.until(ability.ready).0 / tuning.cooldown.0;
    let (color, since) = (if charge < 1.0 { DIM } else { EMBER }, charge * tuning.cooldown.0);
    if since < tuning.safety.0.max(0.25) && charge < 1.0 {
        let radius = if since < 0.25 { 4.0 * since * tuning.radius.max(1.0) } else { 0.8 };
        cx.draw(Figure::ring(&me, radius).color(EMBER));
    }
    cx.group(Figure::column().anchored(Anchor::TopLeft).at(vec2(0.0, 3.0)).wide(50.0), |cx| {
        cx.write(
            Figure::text(Vec2::ZERO).aligned(Align::Center).color(color),
            &cx.key_of("ability"),
        );
        cx.draw(Figure::bar(vec2(50.0, 3.0), charge).color(color));
    });
}

//! The affixes that need code. None knows what it is attached to.

use emberkeep_api::prelude::*;

#[derive(Tuning)]
struct WardTuning {
    /// How many shots the ward stops before it breaks.
    #[tuning(min = 1, max = 100)]
    blocks: u32,
    /// How long after the last of those it is whole again.
    #[tuning(min = 1, max = 600)]
    recharge: Seconds,
}

#[derive(Tuning)]
struct MendingTuning {
    /// The time between pulses.
    #[tuning(min = 0.1, max = 60)]
    period: Seconds,
    /// How far a pulse reaches, in tiles.
    #[tuning(min = 0, max = 20)]
    reach: f32,
    /// The health that it gives each ally.
    #[tuning(min = 0, max = 1000)]
    heals: f32,
}

#[derive(Tuning)]
struct BombTuning {
    /// How long it lies before it goes off.
    #[tuning(min = 0, max = 10)]
    fuse: Seconds,
    /// How far the blast reaches, in tiles.
    #[tuning(min = 0, max = 20)]
    reach: f32,
    /// What it deals to other enemies. Heroes take its `damage`.
    #[tuning(min = 0, max = 1000)]
    friendly_fire: f32,
}

#[derive(State, Default)]
struct Ward {
    blocked: u32,
    whole_again: Timer,
}

#[derive(State, Default)]
struct Mending {
    pulses: Timer,
}

const SKY: Color = Color::hex(0x8cc0f4);
const LEAF: Color = Color::hex(0x6cc044);
const EMBER: Color = Color::hex(0xf08522);

pub fn register(game: &mut Registry) {
    game.status::<Ward, WardTuning>("warded").modify(block).think(keep_ward);
    game.status::<Mending, MendingTuning>("mending").think(pulse);
    game.status::<(), ()>("volatile").on(|cx, death: &Died, _, _| {
        cx.spawn("bomb", death.position);
    });
    game.prop::<(), BombTuning>("bomb").think(burn_fuse);
}

fn block(cx: &mut Cx, hit: &mut Damage, ward: &mut Ward, tuning: &WardTuning) {
    if hit.sort == "shot" && ward.blocked < tuning.blocks {
        (ward.blocked, ward.whole_again) = (ward.blocked + 1, cx.after(tuning.recharge));
        cx.cancel();
        cx.draw(Figure::burst(cx.position_of(hit.part).unwrap_or_default(), 8, 5.0).color(SKY));
        cx.play_sound("sounds/ward.wav");
    }
}

fn keep_ward(cx: &mut Cx, me: &mut Actor, ward: &mut Ward, tuning: &WardTuning) {
    if cx.is_due(ward.whole_again) {
        ward.blocked = 0;
    }
    let left = 1.0 - ward.blocked as f32 / tuning.blocks as f32;
    if left > 0.0 {
        let (chest, radius) = (me.position() - Vec2::Y * me.body().radius, me.body().radius);
        cx.draw(Figure::disc(chest, radius + 0.55).color(SKY.faded(0.25 * left)));
        cx.draw(Figure::ring(chest, radius + 0.55).color(SKY.faded(left)));
    }
}

/// It never heals itself, so there is always a way to end the fight.
fn pulse(cx: &mut Cx, me: &mut Actor, mending: &mut Mending, tuning: &MendingTuning) {
    if cx.every(&mut mending.pulses, tuning.period) {
        for ally in cx.overlapping(Filter::allies_of(me), Area::circle(&me, tuning.reach)) {
            if ally.entity != cx.run().hero && cx.stacks_of(ally.entity, "mending") == 0 {
                cx.heal(ally.entity, tuning.heals);
                cx.draw(Figure::burst(ally, 6, 2.0).color(LEAF));
            }
        }
    }
    let grown = 1.0 - cx.until(mending.pulses) / tuning.period;
    cx.draw(Figure::ring(&me, tuning.reach * grown).color(LEAF.faded(0.5)).on(Plane::Ground));
}

fn burn_fuse(cx: &mut Cx, me: &mut Actor, _: &mut (), tuning: &BombTuning) {
    if cx.age_of(me.entity()) < tuning.fuse {
        return cx.telegraph_circle(&me, tuning.reach);
    }
    let [damage, force] = ["damage", "knockback"].map(|stat| cx.stat(me.entity(), stat));
    for victim in cx.overlapping(Filter::all(Layers::CREATURES), Area::circle(&me, tuning.reach)) {
        let is_hero = cx.team_of(victim.entity) == Team::Heroes;
        cx.damage(victim.part, if is_hero { damage } else { tuning.friendly_fire }, "blast");
        cx.push(victim.entity, me.direction_to(victim) * force);
    }
    cx.draw(Figure::burst(&me, 70, 6.0 * tuning.reach).color(EMBER));
    cx.draw(Figure::burst(&me, 30, 3.0 * tuning.reach));
    cx.play_sound("sounds/bomb.wav");
    cx.shake(3.0);
    cx.despawn(me.entity());
}

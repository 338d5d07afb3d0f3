//! What the wyrm leaves behind: embers that gather speed, fireballs that burst, and meteors.

use emberkeep_api::prelude::*;

const FLAME: Color = Color::hex(0xf08522);
/// How fast a meteor is drawn falling, in tiles a second.
const FALL: Vec2 = vec2(0.0, 22.0);

#[derive(Tuning)]
struct EmberTuning {
    /// How much speed it gains each second, in tiles a second.
    #[tuning(min = 0, max = 1000)]
    acceleration: f32,
    /// In tiles a second.
    #[tuning(min = 0, max = 1000)]
    top_speed: f32,
}

#[derive(Tuning)]
struct Burst {
    /// What flies out.
    shot: Id,
    /// How many of them.
    #[tuning(max = 256)]
    count: u32,
}

#[derive(Tuning)]
struct MeteorTuning {
    /// How long it marks the ground before it lands.
    #[tuning(min = 0.05, max = 10_000)]
    warning: Seconds,
    /// The sprite that is seen falling.
    rock: Id,
    /// What flies from the crater.
    burst: Burst,
}

pub fn register(game: &mut Registry) {
    game.shot::<(), EmberTuning>("ember").think(|_, me, _, tuning| {
        let speed = me.velocity().length() + tuning.acceleration * Seconds::TICK.0;
        me.set_velocity(me.velocity().normalize_or_zero() * speed.min(tuning.top_speed));
    });
    game.shot::<(), Burst>("fireball").on(|cx, hit: &HitWall, _, burst| {
        splash(cx, hit.by, burst.shot, burst.count, hit.normal, math::PI);
    });
    game.prop::<(), MeteorTuning>("meteor").think(fall);
}

fn fall(cx: &mut Cx, me: &mut Actor, _: &mut (), tuning: &MeteorTuning) {
    let (wyrm, radius) = (cx.owner_of(me.entity()), me.body().radius);
    let age = cx.age_of(me.entity());
    if age < tuning.warning {
        cx.telegraph_circle(&me, radius);
        cx.telegraph_circle(&me, radius * (age / tuning.warning));
        let rock = Figure::sprite(tuning.rock, me.position() - FALL * (tuning.warning - age).0);
        return cx.draw(rock.playing("idle", age));
    }
    let damage = cx.stat(me.entity(), "damage");
    for victim in cx.overlapping(Filter::foes_of(me), Area::circle(&me, radius)) {
        cx.emit(Damage::new(victim.part, damage, wyrm, "blast").with_source(me.entity()));
    }
    let heading = cx.random_direction();
    splash(cx, wyrm, tuning.burst.shot, tuning.burst.count, heading, math::TAU);
    cx.shake(3.0);
    cx.despawn(me.entity());
}

/// Throws shots of `owner`'s over an arc, from the entity that is running.
pub fn splash(cx: &mut Cx, owner: Entity, shot: Id, count: u32, heading: Vec2, arc: f32) {
    let Some(place) = cx.position_of(cx.me()) else { return };
    for direction in math::fan(heading, count, arc / count as f32) {
        cx.fire_from(owner, shot, place, direction);
    }
    cx.draw(Figure::burst(place, 18, 6.0).color(FLAME));
}

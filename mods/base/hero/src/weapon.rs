//! Attacks: with the newest thing that the hero holds that is tagged `weapon`, or else its own shot.

use crate::state::{Hero, HeroTuning};
use emberkeep_api::prelude::*;

#[derive(Tuning)]
struct WeaponTuning {
    /// What it fires, with the holder's stats. With none, it swings as far as the holder's `range`.
    shot: Option<Id>,
    /// How wide a swing is, in degrees. It hits each foe within that, and breaks their shots.
    #[tuning(default = 0.0, min = 0, max = 360)]
    arc: f32,
    /// What an attack sounds like.
    sound: Option<Id>,
}

/// The hero fired a volley.
#[derive(Event)]
struct Fired {
    entity: Entity,
    aim: Vec2,
    shot: Id,
}

#[derive(State, Default)]
struct Swing {
    aim: Vec2,
    fades: Timer,
}

// These hold whatever ranges a mod gives the stats.
const MOST_SHOTS: u32 = 1024;
const LARGEST_SHOT: f32 = 256.0;
const FASTEST_SHOT: f32 = 1e6;
const SWING_SHOWS: Seconds = Seconds(0.14);
const STEEL: Color = Color::hex(0xf8f6f0);

pub fn register(game: &mut Registry) {
    game.event::<Fired>();
    game.upgrade::<Swing, WeaponTuning>("weapon").during(Phase::Draw, draw_swing);
}

/// What is held, and how it attacks, unless it has code of its own for that.
fn in_hand(cx: &Cx, hero: Entity, own: &HeroTuning) -> (Entity, Option<WeaponTuning>) {
    let weapons = cx.effects_of(hero).into_iter().filter(|&it| cx.has_tag(it, "weapon"));
    match weapons.max_by_key(|&it| cx.get::<Identity>(it).map(|it| it.born)) {
        Some(held) => (held, cx.id_of(held).and_then(|id| cx.tuning(id))),
        None => (
            hero,
            Some(WeaponTuning { shot: Some(own.shot), arc: 0.0, sound: cx.id("sounds/shoot.wav") }),
        ),
    }
}

pub fn attack(cx: &mut Cx, me: &mut Actor, hero: &mut Hero, tuning: &HeroTuning) {
    let Input { aim, fire, movement, .. } = cx.input();
    if !fire || aim == Vec2::ZERO {
        return;
    }
    me.face(aim);
    let (held, Some(weapon)) = in_hand(cx, me.entity(), tuning) else { return };
    if !cx.every(&mut hero.reloaded, Seconds(cx.stat(me.entity(), "fire_delay"))) {
        return;
    }
    hero.last_shot = weapon.shot;
    match weapon.shot {
        Some(shot) => volley(cx, shot, aim),
        None => swing(cx, me, held, aim, weapon.arc),
    }
    // On the move, the legs matter more than the arms.
    if movement == Vec2::ZERO || weapon.shot.is_none() {
        me.play("attack", Seconds(0.2));
    }
    weapon.sound.into_iter().for_each(|it| cx.play_sound(it));
}

fn volley(cx: &mut Cx, shot: Id, aim: Vec2) {
    let entity = cx.me();
    let count = MOST_SHOTS.min(cx.stat(entity, "shot_count") as u32);
    for direction in math::fan(aim, count, cx.stat(entity, "spread").to_radians()) {
        cx.fire(shot, direction);
    }
    cx.emit(Fired { entity, aim, shot });
}

fn swing(cx: &mut Cx, me: &Actor, weapon: Entity, aim: Vec2, arc: f32) {
    let [damage, range, knockback] =
        ["damage", "range", "knockback"].map(|it| cx.stat(me.entity(), it));
    let least = Vec2::from_angle(arc.to_radians() / 2.0).x;
    let is_met =
        |it: &Target| me.distance_to(it) <= it.radius || me.direction_to(it).dot(aim) >= least;
    let (foes, reach) = (Filter::foes_of(me).visible(), Area::circle(me, range));
    for foe in cx.overlapping(foes, reach).into_iter().filter(is_met) {
        let hit = Damage::new(foe.part, damage, me.entity(), "melee").with_source(weapon);
        cx.emit(hit.with_knockback(me.direction_to(foe) * knockback));
    }
    for shot in cx.overlapping(foes.on(Layers::SHOTS), reach).into_iter().filter(is_met) {
        cx.draw(Figure::burst(shot, 4, 4.0).color(STEEL));
        cx.despawn(shot.entity);
    }
    cx.set(weapon, Swing { aim, fades: cx.after(SWING_SHOWS) });
}

fn draw_swing(cx: &mut Cx, me: &mut Actor, swing: &mut Swing, tuning: &WeaponTuning) {
    const PIECES: usize = 12;
    let left = cx.until(swing.fades).0 / SWING_SHOWS.0;
    if left > 0.0 {
        let (reach, arc) = (cx.stat(me.entity(), "range") - 0.2, tuning.arc.to_radians());
        let along = |piece: usize| piece as f32 / PIECES as f32;
        let point =
            |piece| me.position() + swing.aim.rotate_angle(arc * (along(piece) - 0.5)) * reach;
        for piece in 0..PIECES {
            let width = 0.45 * (1.0 - (along(piece) - 1.0 + left).abs());
            cx.draw(
                Figure::line(point(piece), point(piece + 1), width)
                    .color(STEEL.faded(0.3 + 0.6 * left)),
            );
        }
    }
}

/// Done when the shot appears, so that those which an upgrade fires gain from the rest too.
pub fn empower_shot(cx: &mut Cx, new: &Spawned, hero: &mut Hero, tuning: &HeroTuning) {
    let is_tagged = || cx.has_tag(new.entity, "weapon") && cx.get::<Shot>(new.entity).is_some();
    if !(new.id == tuning.shot || Some(new.id) == hero.last_shot || is_tagged()) {
        return;
    }
    let [damage, range, knockback, pierce, bounces, speed, size] =
        ["damage", "range", "knockback", "pierce", "bounces", "shot_speed", "shot_size"]
            .map(|stat| cx.stat(new.by, stat));
    cx.update(new.entity, |shot: &mut Shot| {
        (shot.damage, shot.range, shot.knockback) = (damage, range, knockback);
        (shot.pierce, shot.bounces) = (pierce as u16, bounces as u16);
    });
    cx.update(new.entity, |body: &mut Body| {
        body.velocity =
            body.velocity.normalize_or_zero() * speed.clamp(-FASTEST_SHOT, FASTEST_SHOT);
        body.radius = (body.radius * size).clamp(0.0, LARGEST_SHOT);
    });
}

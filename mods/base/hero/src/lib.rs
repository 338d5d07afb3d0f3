//! The heroes: each turns the player's input into steps, dashes, attacks and an ability.

mod ability;
mod heroic;
mod hud;
mod state;
mod weapon;

use emberkeep_api::prelude::*;
use state::{EMBER, Hero, HeroTuning};

/// The hero began a dash.
#[derive(Event)]
struct Dashed {
    entity: Entity,
    heading: Vec2,
}

#[emberkeep_api::main]
fn register(game: &mut Registry) {
    game.event::<Dashed>();
    game.hero::<Hero, HeroTuning>("hero")
        .think(walk_or_dash)
        .think(weapon::attack)
        .during(Phase::Input, equip)
        .on_caused(weapon::empower_shot)
        .on(fall);
    game.prop::<(), ()>("remains").during(Phase::Draw, |_, me, _, _| me.pose("dead"));
    game.each_tick(Phase::Draw, hud::draw);
    game.on(unlock);
    weapon::register(game);
    ability::register(game);
    heroic::register(game);
}

fn equip(cx: &mut Cx, me: &mut Actor, hero: &mut Hero, tuning: &HeroTuning) {
    if !std::mem::replace(&mut hero.is_equipped, true) {
        heroic::bestow(cx, me.entity());
        tuning.gear.iter().for_each(|&it| _ = cx.give(me.entity(), it));
    }
}

fn walk_or_dash(cx: &mut Cx, me: &mut Actor, hero: &mut Hero, tuning: &HeroTuning) {
    let movement = cx.input().movement;
    if cx.is_due(hero.dash_ends) {
        hero.heading = movement.normalize_or(hero.heading.normalize_or(Vec2::NEG_Y));
        if !(cx.held("dash") && cx.is_due(hero.dash_ready)) {
            return me.drive(movement * cx.stat(me.entity(), "speed"));
        }
        hero.dash_ready = cx.after(Seconds(cx.stat(me.entity(), "dash_delay")));
        hero.dash_ends = cx.after(tuning.dash_time);
        cx.protect(me.entity(), tuning.dash_safety);
        cx.play_sound("sounds/dash.wav");
        cx.emit(Dashed { entity: me.entity(), heading: hero.heading });
    }
    me.drive(hero.heading * tuning.dash_speed);
    me.pose("dash");
    cx.draw(Figure::burst(me, 2, 1.5).color(EMBER));
}

fn fall(cx: &mut Cx, death: &Died, _: &mut Hero, _: &HeroTuning) {
    let (remains, sprite) =
        (cx.spawn("remains", death.position), cx.definition(death.id).and_then(|it| it.sprite));
    cx.update(remains, |look: &mut Look| look.sprite = sprite);
    cx.play_sound("sounds/die.wav");
}

/// Keeps `floor2` and so on in the profile, for heroes' `unlocked_by`.
fn unlock(cx: &mut Cx, _: &RoomEntered) {
    if let depth @ 2..=9 = cx.run().depth {
        cx.store(Scope::Profile, &format!("floor{depth}"), &true);
    }
}

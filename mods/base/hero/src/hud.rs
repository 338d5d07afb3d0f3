//! Hearts, the dash, the score and the upgrades held, in the margins round a one-screen room.

use crate::state::{EMBER, Hero};
use emberkeep_api::prelude::*;

const HEALTH_PER_HEART: f32 = 2.0;
/// More hearts than this are shown as a number.
const MOST_HEARTS: u32 = 10;
const ICONS_PER_ROW: usize = 3;
const DIM: Color = Color::hex(0x7c82a0);

pub fn draw(cx: &mut Cx) {
    cx.group(Figure::row().anchored(Anchor::TopRight).at(vec2(-60.0, 6.0)), |cx| {
        cx.label(&format!("Score {}", cx.run().score));
    });
    if let Some(hero) = cx.hero() {
        hearts(cx, hero);
        dash(cx, hero);
        upgrades(cx, hero);
    }
}

fn hearts(cx: &mut Cx, hero: Entity) {
    let (Some(health), Some(sprite)) = (cx.get::<Health>(hero), cx.id("sprites/heart.png")) else {
        return;
    };
    let mut count = (health.max / HEALTH_PER_HEART).ceil() as u32;
    if count > MOST_HEARTS {
        let text = format!("{} / {}", health.current.ceil(), health.max.ceil());
        cx.write(Figure::text(vec2(78.0, 6.0)).on(Plane::Hud), &text);
        count = 1;
    }
    for index in 0..count {
        let clip = match health.current - index as f32 * HEALTH_PER_HEART {
            ..=0.0 => "empty",
            ..=1.0 => "half",
            _ => "full",
        };
        let heart = Figure::sprite(sprite, vec2(69.0 + 12.0 * index as f32, 11.0));
        cx.draw(heart.playing(clip, Seconds::ZERO).on(Plane::Hud));
    }
}

fn dash(cx: &mut Cx, hero: Entity) {
    let Some(Hero { dash_ready, .. }) = cx.get(hero) else { return };
    let charge = (1.0 - cx.until(dash_ready).0 / cx.stat(hero, "dash_delay")).max(0.0);
    let color = if cx.is_due(dash_ready) { EMBER } else { DIM };
    cx.draw(Figure::bar(vec2(35.0, 3.0), charge).at(vec2(64.0, 19.0)).color(color));
}

fn upgrades(cx: &mut Cx, hero: Entity) {
    let mut held = cx.effects_of(hero);
    held.sort_by_key(|&effect| cx.get::<Identity>(effect).map(|identity| identity.born));
    let mut shown = 0;
    for effect in held {
        let definition = cx.id_of(effect).and_then(|id| cx.definition(id));
        let Some(Definition { kind: Kind::Upgrade, sprite: Some(icon), .. }) = definition else {
            continue;
        };
        let cell = vec2((shown % ICONS_PER_ROW) as f32, (shown / ICONS_PER_ROW) as f32);
        let center = vec2(12.0, 38.0) + cell * 20.0;
        cx.draw(Figure::sprite(icon, center).on(Plane::Hud));
        if let Some(Effect { stacks: stacks @ 2.., .. }) = cx.get(effect) {
            let count = Figure::text(center + vec2(10.0, 2.0)).aligned(Align::Right);
            cx.write(count.on(Plane::Hud), &stacks.to_string());
        }
        shown += 1;
    }
}

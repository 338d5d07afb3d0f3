//! Crowns some of any mod's enemies as they spawn.
//!
//! An affix is a status in the pool `affixes`, and its sprite is its badge. So another mod can add
//! one with no code at all.

mod affixes;

use emberkeep_api::prelude::*;

#[derive(Tuning)]
struct EliteTuning {
    /// The chance of each affix after the first.
    #[tuning(min = 0, max = 1)]
    another: f32,
    /// The most affixes that one can have.
    #[tuning(min = 1, max = 4)]
    most_affixes: u32,
    /// The colour of the line round it.
    color: Color,
}

#[derive(State, Default)]
struct Elite {
    affixes: List<Id, 4>,
}

/// From one badge to the next, in tiles.
const BADGE_STEP: f32 = 0.7;

#[emberkeep_api::main]
fn register(game: &mut Registry) {
    game.on(crown);
    game.status::<Elite, EliteTuning>("elite")
        .spawned(draw_affixes)
        .think(shine)
        .during(Phase::Draw, show_badges);
    affixes::register(game);
}

/// Bosses are hard enough, and what is summoned drops no loot to be worth the trouble.
fn crown(cx: &mut Cx, new: &Spawned) {
    if new.by == Entity::NONE
        && cx.kind_of(new.entity) == Some(Kind::Enemy)
        && cx.team_of(new.entity) != Team::Heroes
        && !cx.has_tag(new.entity, "boss")
        && cx.chance(cx.stat(new.entity, "elite_chance"))
    {
        cx.give(new.entity, "elite");
    }
}

fn draw_affixes(cx: &mut Cx, me: &mut Actor, elite: &mut Elite, tuning: &EliteTuning) {
    let mut pool = cx.pool("affixes");
    while let Some(affix) = cx.take_from(&mut pool) {
        cx.give(me.entity(), affix);
        elite.affixes.push(affix);
        if elite.affixes.len() >= tuning.most_affixes as usize || !cx.chance(tuning.another) {
            break;
        }
    }
    let names: Vec<String> = elite.affixes.iter().map(|&affix| cx.name_of(affix)).collect();
    cx.write(Figure::popup(overhead(me) - Vec2::Y).color(tuning.color), &names.join(" "));
    cx.play_sound("sounds/crown.wav");
}

/// Early in the tick, so that a passing status can outline it over this.
fn shine(_: &mut Cx, me: &mut Actor, _: &mut Elite, tuning: &EliteTuning) {
    me.outline(tuning.color);
}

fn show_badges(cx: &mut Cx, me: &mut Actor, elite: &mut Elite, _: &EliteTuning) {
    if cx.get(me.entity()).is_some_and(|look: Look| look.hidden) {
        return;
    }
    let mut place = overhead(me) - Vec2::X * BADGE_STEP * (elite.affixes.len() as f32 - 1.0) / 2.0;
    for &affix in &elite.affixes {
        if let Some(badge) = cx.definition(affix).and_then(|it| it.sprite) {
            cx.draw(Figure::sprite(badge, place));
        }
        place.x += BADGE_STEP;
    }
}

/// A guess, since a sprite stands taller than its body.
fn overhead(me: &Actor) -> Vec2 {
    me.position() - vec2(0.0, 0.9 + 1.7 * me.body().radius)
}

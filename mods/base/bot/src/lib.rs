//! Plays the game through the ordinary input. It knows no enemy, upgrade or room by name.

mod build;
mod dodge;
mod errand;
mod tuning;

use dodge::Threat;
use emberkeep_api::prelude::*;
use tuning::BotTuning;

#[derive(State, Default)]
struct Bot {
    /// What it holds down between decisions.
    input: Input,
    decides: Timer,
    lapse_ends: Timer,
    /// The ground that was telegraphed in the last tick.
    warnings: List<Threat, 12>,
}

/// A global: the hero that has been given the autopilot.
#[derive(State, Default)]
struct Piloted {
    hero: Entity,
}

#[emberkeep_api::main]
fn register(game: &mut Registry) {
    game.component::<Piloted>();
    game.each_tick(Phase::Input, take_over);
    game.status::<Bot, BotTuning>("autopilot").during(Phase::Input, play).on(heed);
}

fn take_over(cx: &mut Cx) {
    let Run { player, hero, .. } = cx.run();
    if player == Player::Bot && cx.global::<Piloted>().hero != hero {
        cx.give(hero, "autopilot");
        cx.update_global(|piloted: &mut Piloted| piloted.hero = hero);
    }
}

fn heed(cx: &mut Cx, warning: &Telegraph, bot: &mut Bot, tuning: &BotTuning) {
    let threat = Threat::from(warning);
    let is_near = |place| threat.gap(place, Seconds::ZERO) < tuning.sight / 2.0;
    if cx.until(bot.decides) <= Seconds::TICK && cx.position_of(cx.me()).is_some_and(is_near) {
        bot.warnings.push(threat);
    }
}

fn play(cx: &mut Cx, me: &mut Actor, bot: &mut Bot, tuning: &BotTuning) {
    if cx.run().player != Player::Bot {
        return;
    }
    (bot.input.dash, bot.input.ability, bot.input.choice) = (false, false, None);
    if cx.every(&mut bot.decides, tuning.reaction) {
        let range = cx.stat(me.entity(), "range");
        let prey = cx.nearest_visible_foe(me, range.max(tuning.ability_range));
        bot.input.fire = prey.is_some();
        bot.input.ability = prey.is_some_and(|it| it.distance - it.radius < tuning.ability_range);
        bot.input.aim = prey.map_or(Vec2::ZERO, |prey| aim(cx, me, prey, tuning));

        let wish = errand::wish(cx, me, prey, tuning);
        if cx.chance(tuning.lapses * tuning.reaction.0) {
            bot.lapse_ends = cx.after(tuning.lapse);
        }
        (bot.input.movement, bot.input.dash) = if cx.is_due(bot.lapse_ends) {
            dodge::choose(cx, me, wish, &bot.warnings, tuning)
        } else {
            (wish, false)
        };
        bot.warnings.clear();

        bot.input.choice = build::choose(cx, tuning);
    }
    cx.update_global(|input: &mut Input| *input = bot.input);
}

/// Towards where the prey will be when a shot gets there, if it keeps going.
fn aim(cx: &mut Cx, me: &Actor, prey: Target, tuning: &BotTuning) -> Vec2 {
    let speed = cx.stat(me.entity(), "shot_speed").max(1.0);
    let mut place = prey.position;
    for _ in 0..2 {
        place = prey.position + prey.velocity * me.distance_to(place) / speed;
    }
    if !cx.line_of_sight(me, place) {
        place = prey.position;
    }
    let error = cx.random(-1.0..1.0) * tuning.aim_error.to_radians();
    me.direction_to(place).normalize_or(Vec2::X).rotate_angle(error)
}

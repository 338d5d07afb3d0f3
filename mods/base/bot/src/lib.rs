//! Plays the game through the ordinary input. It knows no enemy, upgrade or room by name.

mod build;
mod dodge;
mod errand;

use dodge::Threat;
use emberkeep_api::prelude::*;

#[derive(Tuning)]
struct BotTuning {
    /// The time between its decisions.
    #[tuning(max = 5)]
    reaction: Seconds,
    /// How far ahead it imagines where things will be.
    #[tuning(min = 0.1, max = 5)]
    foresight: Seconds,
    /// How far away it notices danger and loot, in tiles.
    #[tuning(min = 1, max = 100)]
    sight: f32,
    /// The most that its aim is off, in degrees.
    #[tuning(min = 0, max = 180)]
    aim_error: f32,
    /// How many tiles it likes between itself and the nearest enemy.
    #[tuning(min = 0, max = 100)]
    keep_away: f32,
    /// The gap that it likes between itself and danger, in tiles.
    #[tuning(min = 0.01, max = 10)]
    margin: f32,
    /// How often a second its attention lapses, and it sees no danger. Without these it is hardly
    /// ever hit, and says little about how a person would fare.
    #[tuning(min = 0, max = 60)]
    lapses: f32,
    /// How long a lapse lasts.
    #[tuning(max = 60)]
    lapse: Seconds,
    /// The share of its upgrades that it wants from the pool `attacks`.
    #[tuning(min = 0, max = 1)]
    attack_share: f32,
    /// How many of the nearest shots, and of the nearest enemies, it keeps in mind.
    #[tuning(max = 100)]
    attention: u32,
    /// What being hit at once costs, where going just the way it wishes is worth 1.
    #[tuning(min = 0, max = 1000)]
    hit_cost: f32,
    /// What a step that ends on telegraphed ground costs.
    #[tuning(min = 0, max = 1000)]
    warning_cost: f32,
    /// It dashes when even its best step costs this much.
    #[tuning(min = 0, max = 1000)]
    dash_at: f32,
    /// How much it likes to circle its prey, where keeping its distance is 1.
    #[tuning(min = 0, max = 10)]
    circling: f32,
}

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

/// How far it looks for an enemy, or for the way on, in tiles.
const FAR: f32 = 1000.0;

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
    (bot.input.dash, bot.input.choice) = (false, None);
    if cx.every(&mut bot.decides, tuning.reaction) {
        let range = cx.stat(me.entity(), "range");
        let prey = cx.nearest_visible_foe(me, range);
        bot.input.fire = prey.is_some();
        bot.input.aim = prey.map_or(Vec2::ZERO, |prey| aim(cx, me, prey, tuning));

        let wish = errand::wish(cx, me, prey, tuning);
        if cx.chance(tuning.lapses * tuning.reaction.0) {
            bot.lapse_ends = cx.after(tuning.lapse);
        }
        (bot.input.movement, bot.input.dash) = if cx.is_due(bot.lapse_ends) {
            dodge::choose(cx, me, wish, bot, tuning)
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

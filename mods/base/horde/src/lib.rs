//! An endless flood, which is also the game's stress test.

mod hud;
mod ranks;
mod stress;
mod tuning;

use emberkeep_api::prelude::*;
use ranks::{Horde, Member, count_loss, recruit};
use tuning::HordeTuning;

/// Marks the enemies that always know where the hero is.
#[derive(State, Default)]
struct Hunter {}

#[derive(Event)]
#[event(name = "gems:Spend")]
struct Spend {}

/// How many directions are tried for a place that is inside the room.
const TRIES: usize = 8;

#[emberkeep_api::main]
fn register(game: &mut Registry) {
    game.component::<Member>();
    game.event::<Spend>();
    game.rules::<Horde, HordeTuning>("horde")
        .on(start)
        .on(count_loss)
        .on(hud::report)
        .modify(stress::revive_hero)
        .modify(stress::withhold_loot)
        .during(Phase::Resolve, advance)
        .during(Phase::Draw, hud::draw)
        .during(Phase::Draw, |cx, _, _| cx.play_music("music2"));
    game.system_in_parallel(Phase::Steer, hunt);
}

fn start(cx: &mut Cx, _: &RunStarted, _: &mut Horde, tuning: &HordeTuning) {
    if tuning.is_stress_test() {
        stress::enter_room(cx, tuning);
    } else {
        cx.enter_room(tuning.room);
    }
    if let Some(hero) = cx.draw_from("heroes") {
        let hero = cx.spawn(hero, cx.room().start);
        if !tuning.is_stress_test() {
            cx.give(hero, "last_stand");
        }
    }
}

fn advance(cx: &mut Cx, horde: &mut Horde, tuning: &HordeTuning) {
    match cx.hero().and_then(|hero| cx.position_of(hero)) {
        Some(hero) => {
            horde.survived = cx.now();
            if tuning.is_stress_test() {
                return stress::top_up(cx, horde, tuning);
            }
            flood(cx, hero, horde, tuning);
            cx.emit(Spend {});
        }
        None if cx.since(horde.survived) >= tuning.ending => cx.end_run(Outcome::Lost),
        None => {}
    }
}

fn flood(cx: &mut Cx, hero: Vec2, horde: &mut Horde, tuning: &HordeTuning) {
    let time = cx.time();
    horde.owed += (tuning.rate + tuning.growth * time.0 / 60.0) * Seconds::TICK.0;
    let due = (horde.owed as u32).min(tuning.most_alive.saturating_sub(horde.enemies));
    horde.owed = horde.owed.fract();
    for _ in 0..due {
        let place = place_around(cx, hero, tuning.distance);
        let Some(enemy) = recruit(cx, horde, place) else { return };
        cx.set(enemy, Hunter {});
        cx.draw(Figure::burst(place, 8, 3.0).color(Color::hex(0xff78b8)));
        let stacks = (time / tuning.toughen_every) as u32;
        cx.give_stacks(enemy, "hardened", stacks.saturating_add(cx.run().depth.saturating_sub(1)));
    }
}

/// A place this far from `center` that the room holds, or in a small room its furthest corner.
fn place_around(cx: &mut Cx, center: Vec2, distance: f32) -> Vec2 {
    let size = cx.room().size;
    let mut places = (0..TRIES).map(|_| center + cx.random_direction() * distance);
    let inside = places.find(|place| place.cmpgt(Vec2::ZERO).all() && place.cmplt(size).all());
    inside.unwrap_or(Vec2::select(center.cmplt(size / 2.0), size, Vec2::ZERO))
}

/// A flood does not stroll: those that would wander make for the hero.
fn hunt(cx: &mut ParallelCx, me: &mut Actor, _: &Hunter) {
    if me.motor().intent == Intent::Wander
        && let Some(prey) = cx.nearest_foe(me, cx.room().size.length())
    {
        me.chase(prey);
    }
}

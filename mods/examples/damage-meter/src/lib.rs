//! Adds up the damage that the hero's side deals, by what dealt it. It changes nothing in play.

mod hud;

use emberkeep_api::prelude::*;

#[derive(Tuning)]
struct MeterTuning {
    /// How many sources it shows.
    #[tuning(max = 12)]
    rows: u32,
    /// About how far back the damage a second looks.
    #[tuning(min = 0.1, max = 60)]
    memory: Seconds,
    /// Its top-left corner, in pixels of a screen of 640 by 360.
    corner: Vec2,
    /// The colours of the bars, which sources take in the order that they first hit.
    colors: List<Color, 12>,
}

/// A global, so that it outlasts the hero.
#[derive(State, Default)]
struct Meter {
    total: f64,
    /// Damage that fades with age.
    recent: f32,
    /// In the order that they first hit. Any further ones count towards the total alone.
    sources: List<Source, 32>,
}

#[derive(State, Clone, Copy, Default)]
struct Source {
    id: Id,
    damage: f64,
}

#[emberkeep_api::main]
fn register(game: &mut Registry) {
    game.config::<MeterTuning>("meter");
    game.component::<Meter>();
    game.on(count);
    game.each_tick(Phase::Resolve, forget);
    game.each_tick(Phase::Draw, hud::draw);
    game.on(hud::report);
}

fn count(cx: &mut Cx, hit: &Damage) {
    if cx.team_of(hit.by) != Team::Heroes || cx.team_of(hit.entity) == Team::Heroes {
        return;
    }
    // The hero's damage goes to the shot, status or upgrade that dealt it, and an ally's to the ally.
    let source = if hit.by == cx.run().hero { hit.source } else { hit.by };
    let Some(id) = cx.id_of(source).or(cx.id_of(hit.by)) else { return };
    let damage = f64::from(hit.amount.max(0.0));
    cx.update_global(|meter: &mut Meter| {
        meter.total += damage;
        meter.recent += damage as f32;
        match meter.sources.iter_mut().find(|source| source.id == id) {
            Some(source) => source.damage += damage,
            None => _ = meter.sources.push(Source { id, damage }),
        }
    });
}

fn forget(cx: &mut Cx) {
    let Some(MeterTuning { memory, .. }) = cx.tuning("meter") else { return };
    cx.update_global(|meter: &mut Meter| meter.recent *= 1.0 - Seconds::TICK / memory);
}

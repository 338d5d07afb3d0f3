//! Charm changes only an enemy's team. Its own code asks for the nearest foe, and finds a new one.

use emberkeep_api::prelude::*;

#[derive(Tuning)]
struct CharmTuning {
    /// What each stack adds to the chance that a shot charms.
    #[tuning(min = 0, max = 1)]
    chance: f32,
    /// How long the charm lasts.
    #[tuning(min = 0, max = 60)]
    lasts: Seconds,
}

#[derive(Tuning)]
struct CharmedTuning {
    /// What its damage is multiplied by. Enemies have far more health than a hero.
    #[tuning(min = 0, max = 100)]
    fury: f32,
    /// The least time between touches that hurt, by it or to it.
    #[tuning(min = 0, max = 10)]
    breather: Seconds,
    /// The colour of the line round it.
    color: Color,
}

#[derive(State, Default)]
struct Charmed {
    /// The team that it goes back to.
    home: Team,
    bites: Timer,
    bitten: Timer,
}

pub fn register(game: &mut Registry) {
    game.upgrade::<(), CharmTuning>("charm").on_caused(charm);
    game.status::<Charmed, CharmedTuning>("charmed")
        .spawned(defect)
        .despawned(|_, me, charmed, _| me.update_body(|body| body.team = charmed.home))
        .think(end_when_alone)
        .modify_caused(strike)
        .modify(suffer)
        .during(Phase::Draw, swoon);
}

fn charm(cx: &mut Cx, hit: &Damage, _: &mut (), tuning: &CharmTuning) {
    if hit.sort == "shot"
        && cx.chance(tuning.chance * cx.stacks() as f32)
        && !cx.has_tag(hit.entity, "boss")
        && cx.count(Filter::hostile_to(cx.team_of(hit.by)).except(hit.entity)) > 0
    {
        cx.inflict(hit.entity, "charmed", tuning.lasts);
    }
}

fn defect(cx: &mut Cx, me: &mut Actor, charmed: &mut Charmed, _: &CharmedTuning) {
    let charmer = cx.owner_of(cx.this());
    charmed.home = me.team();
    me.update_body(|body| body.team = cx.team_of(charmer));
    cx.play_sound("sounds/charm.wav");
}

/// The hero's shots pass through a friend, so the last one standing would keep the room shut.
fn end_when_alone(cx: &mut Cx, me: &mut Actor, _: &mut Charmed, _: &CharmedTuning) {
    if cx.nearest_foe(me, f32::INFINITY).is_none() {
        cx.despawn(cx.this());
    }
}

/// A touch hurts at every tick, which only a hero has a mercy against.
fn strike(cx: &mut Cx, hit: &mut Damage, charmed: &mut Charmed, tuning: &CharmedTuning) {
    let is_too_soon = hit.sort == "contact" && !cx.every(&mut charmed.bites, tuning.breather);
    if is_too_soon || cx.team_of(hit.entity) == cx.team_of(hit.by) {
        return cx.cancel();
    }
    hit.amount *= tuning.fury;
}

fn suffer(cx: &mut Cx, hit: &mut Damage, charmed: &mut Charmed, tuning: &CharmedTuning) {
    if hit.sort == "contact" && !cx.every(&mut charmed.bitten, tuning.breather) {
        cx.cancel();
    }
}

fn swoon(cx: &mut Cx, me: &mut Actor, _: &mut Charmed, tuning: &CharmedTuning) {
    me.outline(tuning.color);
    if let Some(hearts) = cx.id("sprites/hearts.png") {
        let overhead = me.position() - vec2(0.0, 1.0 + 1.7 * me.body().radius);
        cx.draw(Figure::sprite(hearts, overhead).playing("idle", cx.age_of(cx.this())));
    }
}

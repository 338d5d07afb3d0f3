//! The mage keeps its distance, casts fans of orbs, and raises minions from other mods.

use emberkeep_api::prelude::*;

/// The size of the circle that a minion rises from, in tiles.
const CIRCLE: f32 = 0.6;

#[derive(Tuning)]
struct MageTuning {
    /// How far the mage sees, in tiles.
    #[tuning(min = 0, max = 1000)]
    sight: f32,
    /// It backs away from a foe nearer than this, in tiles.
    #[tuning(min = 0, max = 100)]
    comfort: f32,
    /// How long a spell takes.
    #[tuning(min = 0, max = 10_000)]
    casting: Seconds,
    /// The time between spells.
    #[tuning(min = 0, max = 10_000)]
    rest: Seconds,
    /// What it casts.
    orb: Id,
    /// How many at once.
    #[tuning(max = 64)]
    orbs: u32,
    /// The angle between them, in degrees.
    #[tuning(min = 0, max = 180)]
    spread: f32,
    /// What it can raise. The host leaves out those whose mod is off.
    minions: List<Id, 8>,
    /// How many of them it keeps at once.
    #[tuning(max = 8)]
    most_minions: u32,
    /// How likely a spell is to be a summoning, while there is room for one.
    #[tuning(min = 0, max = 1)]
    summon_chance: f32,
    /// How far away a minion can rise, in tiles.
    #[tuning(min = 0, max = 100)]
    summon_range: f32,
}

#[derive(State, Default)]
enum Spell {
    #[default]
    None,
    Orbs,
    Summoning,
}

#[derive(State, Default)]
struct Mage {
    spell: Spell,
    /// The place that the spell is aimed at.
    mark: Vec2,
    ready: Timer,
    minions: List<Entity, 8>,
}

#[emberkeep_api::main]
fn register(game: &mut Registry) {
    game.enemy::<Mage, MageTuning>("mage")
        .think(think)
        .spawned(|cx, _, mage, tuning| {
            // So that a group does not cast as one.
            let delay = tuning.rest * cx.random(0.0..1.0);
            mage.ready = cx.after(delay);
        })
        .on(|cx, _: &Died, _, _| cx.play_sound("sounds/die.wav"));
}

fn think(cx: &mut Cx, me: &mut Actor, mage: &mut Mage, tuning: &MageTuning) {
    let ready = cx.is_due(mage.ready);
    match mage.spell {
        Spell::None => match cx.nearest_visible_foe(me, tuning.sight) {
            Some(prey) if ready => begin_spell(cx, me, mage, tuning, prey),
            Some(prey) if prey.distance < tuning.comfort => me.flee(prey),
            Some(prey) => me.face(me.direction_to(prey)),
            None => me.wander(),
        },
        _ if ready => finish_spell(cx, me, mage, tuning),
        spell => {
            me.face(me.direction_to(mage.mark));
            me.pose("cast");
            match spell {
                Spell::Summoning => cx.telegraph_circle(mage.mark, CIRCLE),
                _ => cx.telegraph_line(me, me.direction_to(mage.mark)),
            }
        }
    }
}

fn begin_spell(cx: &mut Cx, me: &Actor, mage: &mut Mage, tuning: &MageTuning, prey: Target) {
    (mage.spell, mage.mark) = (Spell::Orbs, prey.position);
    mage.ready = cx.after(tuning.casting);
    mage.minions.retain(|&minion| cx.is_alive(minion));
    if !tuning.minions.is_empty()
        && mage.minions.len() < tuning.most_minions as usize
        && cx.chance(tuning.summon_chance)
        && let Some(place) = cx.random_reachable(me, tuning.summon_range, me.body().radius)
    {
        (mage.spell, mage.mark) = (Spell::Summoning, place);
    }
}

fn finish_spell(cx: &mut Cx, me: &mut Actor, mage: &mut Mage, tuning: &MageTuning) {
    if mage.spell == Spell::Orbs {
        let aim = me.direction_to(mage.mark);
        for direction in math::fan(aim, tuning.orbs, tuning.spread.to_radians()) {
            cx.fire(tuning.orb, direction);
        }
        cx.play_sound("sounds/cast.wav");
    } else if let Some(&minion) = cx.pick(&tuning.minions) {
        mage.minions.push(cx.spawn_for(me.entity(), minion, mage.mark));
        cx.draw(Figure::burst(mage.mark, 14, 4.0).color(Color::hex(0xc0a0f0)));
        cx.play_sound("sounds/summon.wav");
    }
    me.play("attack", Seconds(0.3));
    (mage.spell, mage.ready) = (Spell::None, cx.after(tuning.rest));
}

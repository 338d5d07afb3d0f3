//! An upgrade keeps one familiar for each stack. `persistent = true` takes it from room to room.

use emberkeep_api::prelude::*;

#[derive(Tuning)]
struct BondTuning {
    /// What each stack keeps one of.
    familiar: Id,
}

#[derive(Tuning)]
struct FamiliarTuning {
    /// How near its keeper it stays when there is no fight, in tiles.
    #[tuning(min = 0, max = 20)]
    heel: f32,
    /// It goes for foes within this many tiles of its keeper.
    #[tuning(min = 0, max = 50)]
    guard: f32,
    /// Further from its keeper than this, in tiles, it jumps back.
    #[tuning(min = 1, max = 100)]
    leash: f32,
    /// From how far it attacks, in tiles from its foe's edge.
    #[tuning(min = 0, max = 50)]
    reach: f32,
    /// The time between attacks.
    #[tuning(min = 0.05, max = 60)]
    rest: Seconds,
    /// Its damage, as a multiple of its keeper's.
    #[tuning(min = 0, max = 100)]
    power: f32,
    /// What it fires. With none, it bites.
    shot: Option<Id>,
    /// The sound of its attack.
    cry: Id,
}

#[derive(State, Default)]
struct Bond {
    familiars: List<Entity, MOST>,
}

#[derive(State, Default)]
struct Familiar {
    rested: Timer,
}

/// The most familiars that one upgrade keeps.
const MOST: usize = 8;
/// How long the clip `attack` plays.
const LUNGE: Seconds = Seconds(0.3);

pub fn register(game: &mut Registry) {
    for (upgrade, familiar) in [("fox_whistle", "fox"), ("warm_egg", "hatchling")] {
        game.upgrade::<Bond, BondTuning>(upgrade).think(call).despawned(dismiss);
        game.enemy::<Familiar, FamiliarTuning>(familiar).think(think);
    }
}

fn call(cx: &mut Cx, me: &mut Actor, bond: &mut Bond, tuning: &BondTuning) {
    bond.familiars.retain(|&familiar| cx.is_alive(familiar));
    if bond.familiars.len() < MOST.min(cx.stacks() as usize) {
        let place = me.position() + cx.random_direction();
        bond.familiars.push(cx.spawn_for(me.entity(), tuning.familiar, place));
        cx.draw(Figure::burst(place, 12, 4.0));
    }
}

fn dismiss(cx: &mut Cx, _: &mut Actor, bond: &mut Bond, _: &BondTuning) {
    for &familiar in &bond.familiars {
        cx.despawn(familiar);
    }
}

fn think(cx: &mut Cx, me: &mut Actor, familiar: &mut Familiar, tuning: &FamiliarTuning) {
    let keeper = cx.owner_of(me.entity());
    let Some(home) = cx.position_of(keeper) else { return me.wander() };
    if me.distance_to(home) > tuning.leash {
        return me.teleport(home);
    }
    if cx.input().ability {
        return me.go_to(home);
    }
    match cx.nearest(Filter::foes_of(me).visible(), home, tuning.guard) {
        Some(prey) if is_in_reach(cx, me, prey, tuning) => {
            me.face(me.direction_to(prey));
            if cx.every(&mut familiar.rested, tuning.rest) {
                attack(cx, me, keeper, prey, tuning);
            }
        }
        Some(prey) => return me.chase(prey),
        None => {}
    }
    // One that shoots can do so on the wing. One that bites stays by its prey while it rests.
    let is_free = tuning.shot.is_some() || cx.is_due(familiar.rested);
    if is_free && me.distance_to(home) > tuning.heel {
        me.go_to(home);
    }
}

fn is_in_reach(cx: &Cx, me: &Actor, prey: Target, tuning: &FamiliarTuning) -> bool {
    me.distance_to(prey) - prey.radius <= tuning.reach && cx.line_of_sight(me, prey)
}

/// It attacks in its keeper's name, so the keeper's upgrades work through it.
fn attack(cx: &mut Cx, me: &mut Actor, keeper: Entity, prey: Target, tuning: &FamiliarTuning) {
    let (amount, aim) = (cx.stat(keeper, "damage") * tuning.power, me.direction_to(prey));
    if let Some(shot) = tuning.shot {
        let shot = cx.fire_from(keeper, shot, &me, aim);
        cx.update(shot, |shot: &mut Shot| shot.damage = amount);
    } else {
        let bite = Damage::new(prey.part, amount, keeper, "bite").with_source(me.entity());
        cx.emit(bite.with_knockback(aim * cx.stat(me.entity(), "knockback")));
    }
    me.play("attack", LUNGE);
    cx.play_sound(tuning.cry);
}

//! The ogre roams until it spots a foe, charges in a straight line, and is stunned by walls.

use emberkeep_api::prelude::*;

#[derive(Tuning)]
struct OgreTuning {
    /// How far the ogre sees, in tiles.
    #[tuning(min = 0, max = 1000)]
    sight: f32,
    /// How long it shows where it will charge.
    #[tuning(min = 0, max = 10_000)]
    wind_up: Seconds,
    /// In tiles a second.
    #[tuning(min = 0, max = 1000)]
    charge_speed: f32,
    /// When it gives up a charge that has met no wall.
    #[tuning(min = 0, max = 10_000)]
    longest_charge: Seconds,
    /// How squarely it must hit a wall to crash: 0 is any graze, and 1 is head-on.
    #[tuning(min = 0, max = 1)]
    squareness: f32,
    /// How long a crash stuns it.
    #[tuning(min = 0, max = 10_000)]
    stun: Seconds,
}

#[derive(State, Default)]
enum Mood {
    #[default]
    Roaming,
    WindingUp,
    Charging,
}

#[derive(State, Default)]
struct Ogre {
    mood: Mood,
    heading: Vec2,
    ready: Timer,
}

#[emberkeep_api::main]
fn register(game: &mut Registry) {
    let ogre = game.enemy::<Ogre, OgreTuning>("ogre").think(think).on(crash);
    ogre.on(|cx, _: &Died, _, _| cx.play_sound("sounds/die.wav"));
}

fn think(cx: &mut Cx, me: &mut Actor, ogre: &mut Ogre, tuning: &OgreTuning) {
    match ogre.mood {
        Mood::Roaming => {
            let Some(prey) = cx.nearest_visible_foe(me, tuning.sight) else { return me.wander() };
            ogre.heading = me.direction_to(prey);
            ogre.ready = cx.after(tuning.wind_up);
            ogre.mood = Mood::WindingUp;
            cx.play_sound("sounds/roar.wav");
        }
        Mood::WindingUp if cx.is_due(ogre.ready) => ogre.mood = Mood::Charging,
        Mood::WindingUp => {
            me.face(ogre.heading);
            me.pose("wind_up");
            cx.telegraph_line(me, ogre.heading);
        }
        Mood::Charging if cx.since(ogre.ready) > tuning.longest_charge => ogre.mood = Mood::Roaming,
        Mood::Charging => {
            me.pose("charge");
            me.drive(ogre.heading * tuning.charge_speed);
        }
    }
}

fn crash(cx: &mut Cx, hit: &HitWall, ogre: &mut Ogre, tuning: &OgreTuning) {
    if ogre.mood == Mood::Charging && -hit.normal.dot(ogre.heading) >= tuning.squareness {
        cx.stun(hit.entity, tuning.stun);
        cx.play_sound("sounds/crash.wav");
        cx.shake(3.0);
        ogre.mood = Mood::Roaming;
    }
}

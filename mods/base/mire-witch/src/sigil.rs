//! A sigil glows on the ground as a warning, then pours out rings of hexes, which curl as they fly.

use emberkeep_api::prelude::*;

#[derive(Tuning)]
struct SigilTuning {
    /// How long it glows before the first ring.
    #[tuning(min = 0, max = 10_000)]
    warning: Seconds,
    /// How many rings it pours out.
    #[tuning(min = 1, max = 1000)]
    rings: u32,
    /// The time between them.
    #[tuning(min = 0, default = Seconds::ZERO, max = 10_000)]
    interval: Seconds,
    /// What they are made of.
    shot: Id,
    /// How many a whole ring has.
    #[tuning(min = 1, max = 256)]
    count: u32,
    /// How many of those are left out, as a way through.
    #[tuning(max = 256, default = 0)]
    gap: u32,
    /// How far from its centre they appear, in tiles.
    #[tuning(min = 0, max = 100)]
    radius: f32,
    /// Whether they fly towards its centre.
    #[tuning(default = false)]
    inward: bool,
    /// How far each ring is turned from the last, in degrees.
    #[tuning(min = -180, max = 180, default = 0.0)]
    twist: f32,
    /// How hard a hex curls at first, in degrees a second. Each entry gives a hex of its own.
    #[tuning(min = -720, max = 720)]
    curls: List<f32, 4>,
    /// How far its heading strays from straight out of the room's middle, in tiles.
    #[tuning(min = 0, max = 100)]
    wobble: f32,
}

#[derive(State, Default)]
struct Sigil {
    /// Where the middle of the next ring points. Any gap is opposite.
    heading: Option<Vec2>,
    poured: u32,
    ready: Timer,
}

#[derive(Tuning)]
struct HexTuning {
    /// How long it takes to lose half of its curl, so that it leaves in the end.
    #[tuning(min = 0.05, max = 10_000)]
    straightening: Seconds,
}

#[derive(State, Default)]
struct Hex {
    /// In radians a second.
    curl: f32,
}

pub fn register(game: &mut Registry) {
    for name in ["bloom", "snare", "whirlpool", "nightshade"] {
        game.prop::<Sigil, SigilTuning>(name).think(pour);
    }
    for name in ["hex", "creeping_hex"] {
        game.shot::<Hex, HexTuning>(name).think(curl);
    }
}

/// Roughly away from the middle of the room, so that a way through never faces a wall.
fn outward(cx: &mut Cx, me: &Actor, wobble: f32) -> Vec2 {
    (me.position() - cx.room().size / 2.0 + cx.random_direction() * wobble).normalize_or(Vec2::Y)
}

fn pour(cx: &mut Cx, me: &mut Actor, sigil: &mut Sigil, tuning: &SigilTuning) {
    let heading = *sigil.heading.get_or_insert_with(|| outward(cx, me, tuning.wobble));
    let due =
        cx.age_of(me.entity()) >= tuning.warning && cx.every(&mut sigil.ready, tuning.interval);
    let count = tuning.count.saturating_sub(tuning.gap);
    for side in math::fan(heading, count, math::TAU / tuning.count as f32) {
        let place = me.position() + side * tuning.radius;
        if cx.tile(place).ground == Ground::Wall {
            continue;
        }
        if !due {
            cx.telegraph_circle(place, 0.2);
            continue;
        }
        for curl in tuning.curls.iter() {
            let direction = if tuning.inward { -side } else { side };
            let hex = cx.fire_from(cx.owner_of(me.entity()), tuning.shot, place, direction);
            cx.set(hex, Hex { curl: curl.to_radians() });
        }
    }
    if due {
        cx.play_sound("sounds/shoot.wav");
        sigil.heading = Some(heading.rotate_angle(tuning.twist.to_radians()));
        sigil.poured += 1;
        if sigil.poured >= tuning.rings {
            cx.despawn(me.entity());
        }
    }
}

fn curl(_: &mut Cx, me: &mut Actor, hex: &mut Hex, tuning: &HexTuning) {
    me.set_velocity(me.velocity().rotate_angle(hex.curl * Seconds::TICK.0));
    hex.curl *= math::pow(0.5, Seconds::TICK / tuning.straightening);
}

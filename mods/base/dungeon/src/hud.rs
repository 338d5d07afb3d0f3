//! Telling the player how far they have come.

use crate::state::{Dungeon, Stage};
use crate::tuning::DungeonTuning;
use emberkeep_api::prelude::*;

const BANNER_TIME: Seconds = Seconds(2.5);
const BEHIND: Color = Color::hex(0x7c82a0);
const HERE: Color = Color::hex(0xffc23c);
const AHEAD: Color = Color::hex(0x2a2740);
const LAIR: Color = Color::hex(0xe81c78);

fn floor_name(cx: &Cx, tuning: &DungeonTuning) -> String {
    let name = tuning.floors.get(tuning.floor(cx) as usize - 1);
    name.map(|&name| cx.text(name)).unwrap_or_default()
}

fn place(cx: &Cx, dungeon: &Dungeon, tuning: &DungeonTuning) -> String {
    if dungeon.is_in_lair(tuning) {
        format!("Floor {}, boss", cx.run().depth)
    } else {
        format!("Floor {}, room {}", cx.run().depth, dungeon.room + 1)
    }
}

pub fn draw(cx: &mut Cx, dungeon: &mut Dungeon, tuning: &DungeonTuning) {
    let is_boss_fight = dungeon.is_in_lair(tuning) && dungeon.stage == Stage::Fighting;
    cx.play_music(&if is_boss_fight {
        "boss_music".into()
    } else {
        format!("music{}", tuning.floor(cx))
    });
    let centered = |x, y| Figure::text(vec2(x, y)).aligned(Align::Center).on(Plane::Hud);
    cx.write(centered(380.0, 7.0), &place(cx, dungeon, tuning));

    let rooms = tuning.rooms_per_floor + 1;
    let step = (84 / rooms).max(2) as f32;
    for room in 0..rooms {
        let color = match room {
            _ if room < dungeon.room => BEHIND,
            _ if room == dungeon.room => HERE,
            _ if room == tuning.rooms_per_floor => LAIR,
            _ => AHEAD,
        };
        let pip = Figure::rectangle(vec2(339.0 + step * room as f32, 19.0), vec2(step - 1.0, 3.0));
        cx.draw(pip.color(color).on(Plane::Hud));
    }

    let left = (BANNER_TIME - cx.since(dungeon.entered)).0;
    if dungeon.room == 0 && left > 0.0 {
        let banner = centered(320.0, 150.0).scaled(2.0).color(HERE.faded(left.min(1.0)));
        cx.write(banner, &floor_name(cx, tuning));
    }
}

pub fn report(cx: &mut Cx, _: &RunEnded, dungeon: &mut Dungeon, tuning: &DungeonTuning) {
    cx.report("Reached", place(cx, dungeon, tuning));
}

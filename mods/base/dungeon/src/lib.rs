//! The main way to play: floors of rooms, each cleared in waves, with a boss at the end of each.

mod doors;
mod ground;
mod hud;
mod pools;
mod state;
mod tuning;
mod waves;

use doors::Doors;
use emberkeep_api::prelude::*;
use state::{Dungeon, Fight, Stage};
use tuning::DungeonTuning;

/// The last enemy of a room has fallen.
#[derive(Event)]
struct Cleared {
    floor: u32,
    room: u32,
}

/// The hero is about to enter this room. A modifier can put another in its place.
#[derive(Event)]
struct NextRoom {
    id: Id,
    floor: u32,
    is_lair: bool,
}

#[derive(Event)]
#[event(name = "gems:Spend")]
struct Spend {}

#[emberkeep_api::main]
fn register(game: &mut Registry) {
    game.event::<Cleared>();
    game.event::<Spend>();
    game.on(|cx, next: &NextRoom| cx.enter_room(next.id));
    game.rules::<Dungeon, DungeonTuning>("dungeon")
        .on(start)
        .on(arrive)
        .on(waves::enlist)
        .on(waves::note_blow)
        .on(|cx, new, _, _| ground::weigh_down(cx, new))
        .on(hud::report)
        .during(Phase::Resolve, advance)
        .during(Phase::Draw, |cx, dungeon, _| dungeon.doors.draw(cx))
        .during(Phase::Draw, hud::draw);
    waves::register(game);
    game.prop::<(), ()>("way_on").during(Phase::Draw, doors::beckon);
    game.system_in_parallel(Phase::Steer, ground::wade);
}

fn start(cx: &mut Cx, _: &RunStarted, dungeon: &mut Dungeon, tuning: &DungeonTuning) {
    if tuning.floor(cx) == 1 && !dungeon.is_in_lair(tuning) {
        cx.enter_room(tuning.first_room);
    } else {
        enter_next_room(cx, dungeon, tuning);
    }
    if let Some(hero) = cx.draw_from("heroes") {
        cx.spawn(hero, cx.room().start);
    }
}

fn arrive(cx: &mut Cx, _: &RoomEntered, dungeon: &mut Dungeon, tuning: &DungeonTuning) {
    dungeon.stage = Stage::Fighting;
    dungeon.entered = cx.now();
    dungeon.fight = Fight::new(cx, &tuning.waves);
    dungeon.doors = Doors::default();
}

fn advance(cx: &mut Cx, dungeon: &mut Dungeon, tuning: &DungeonTuning) {
    let hero = cx.hero().filter(|_| dungeon.stage != Stage::Won);
    let Some(hero) = hero else {
        if cx.is_due(dungeon.ends) {
            cx.end_run(if dungeon.stage == Stage::Won { Outcome::Won } else { Outcome::Lost });
        }
        return;
    };
    dungeon.ends = cx.after(tuning.ending);
    let stage = dungeon.stage;
    match stage {
        Stage::Fighting if waves::fight(cx, dungeon, tuning) => clear(cx, dungeon, tuning),
        Stage::Cleared if dungeon.doors.let_through(cx, hero, tuning.grace) => {
            cx.emit(Spend {});
            dungeon.stage = Stage::Leaving;
        }
        Stage::Leaving if !cx.is_offering() => {
            if dungeon.is_in_lair(tuning) {
                dungeon.room = 0;
                cx.update_global(|run: &mut Run| run.depth = run.depth.saturating_add(1));
                cx.heal(hero, tuning.floor_heal);
            } else {
                dungeon.room += 1;
            }
            enter_next_room(cx, dungeon, tuning);
        }
        _ => {}
    }
}

fn clear(cx: &mut Cx, dungeon: &mut Dungeon, tuning: &DungeonTuning) {
    let (hostile, size) = (Filter::hostile_to(Team::Heroes).on(Layers::SHOTS), cx.room().size);
    for shot in cx.overlapping(hostile, Area::circle(size / 2.0, size.length())) {
        cx.despawn(shot.entity);
    }
    cx.play_sound("sounds/clear.wav");
    cx.emit(Cleared { floor: cx.run().depth, room: dungeon.room + 1 });
    if dungeon.is_in_lair(tuning) && cx.run().depth as usize >= tuning.floors.len() {
        dungeon.stage = Stage::Won;
    } else {
        dungeon.doors.open_gates(cx);
        dungeon.doors.open_exits(cx, tuning.grace);
        dungeon.stage = Stage::Cleared;
    }
}

fn enter_next_room(cx: &mut Cx, dungeon: &mut Dungeon, tuning: &DungeonTuning) {
    let floor = tuning.floor(cx);
    let mut rooms = if dungeon.is_in_lair(tuning) {
        pools::of_floor(cx, "lairs", floor)
    } else {
        [pools::of_floor(cx, "rooms", floor), cx.pool("rooms")].concat()
    };
    if rooms.iter().any(|room| !dungeon.seen.contains(&room.id)) {
        rooms.retain(|room| !dungeon.seen.contains(&room.id));
    }
    let room = cx.take_from(&mut rooms).unwrap_or(tuning.first_room);
    dungeon.seen.push_evicting(room);
    cx.emit(NextRoom { id: room, floor: cx.run().depth, is_lair: dungeon.is_in_lair(tuning) });
}

//! A chase script on 10,000 enemies, beside the same logic in Lua 5.4.
//!
//! Ours is timed in the real game, with its limits checked and its state in the host's columns. Lua
//! has no limits, and is timed two ways: calling the host as a game's scripts would, and at its
//! best, with every number already in its own tables and nothing crossing while the clock runs.

use crate::report::{Measurement, Report, percentile, timed};
use anyhow::{Context, Result, ensure};
use emberkeep_api::{Entity, Intent, Motor, Vec2, vec2};
use emberkeep_sim::Command;
use emberkeep_tests::{Game, Plan, Scratch};
use mlua::{Function, Lua, Table};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;
use std::time::Instant;

const SIDE: usize = 100;
const TICKS: usize = 200;

const DATA: &str = "[enemy.hound]\nradius = 0.2\n[rules.chase]\n";

const SCRIPT: &str = r#"
rules chase {
    on RunStarted {
        enter_open_room(96, 96)
        spawn("hero:hero", [48, 48])
    }
}

enemy hound {
    tuning sight = 60
    tuning pace = 2
    tuning reach = 25
    tuning leap = 6
    state ready: timer
    state landed: timer
    state aim: vector

    on think {
        let offset = hero.position - me.position
        let gap = offset.length
        if not is_due(landed) {
            drive(aim * leap)
        } else if gap > 1 and gap < reach and is_due(ready) {
            aim = offset / gap
            landed = after(0.5)
            ready = after(2)
        } else if gap > 1 and gap < sight {
            drive(offset * (pace / gap))
        }
    }
}
"#;

const LUA: &str = r#"
local sqrt, position, drive = math.sqrt, position, drive
local tuning = { sight = 60, pace = 2, reach = 25, leap = 6 }

local function think_in_tables(me, tuning, hero, tick)
    local dx, dy = hero.x - me.x, hero.y - me.y
    local gap = sqrt(dx * dx + dy * dy)
    if me.landed > tick then
        local leap = tuning.leap
        me.vx, me.vy = me.aim_x * leap, me.aim_y * leap
    elseif gap > 1 and gap < tuning.reach and me.ready <= tick then
        me.aim_x, me.aim_y = dx / gap, dy / gap
        me.landed, me.ready = tick + 30, tick + 120
    elseif gap > 1 and gap < tuning.sight then
        local scale = tuning.pace / gap
        me.vx, me.vy = dx * scale, dy * scale
    end
end

local function think_through_host(me, tuning, hero, tick)
    local x, y = position(me.index)
    local dx, dy = hero.x - x, hero.y - y
    local gap = sqrt(dx * dx + dy * dy)
    if me.landed > tick then
        local leap = tuning.leap
        drive(me.index, me.aim_x * leap, me.aim_y * leap)
    elseif gap > 1 and gap < tuning.reach and me.ready <= tick then
        me.aim_x, me.aim_y = dx / gap, dy / gap
        me.landed, me.ready = tick + 30, tick + 120
    elseif gap > 1 and gap < tuning.sight then
        local scale = tuning.pace / gap
        drive(me.index, dx * scale, dy * scale)
    end
end

local function each(think)
    return function(all, hero_x, hero_y, tick)
        local hero = { x = hero_x, y = hero_y }
        for i = 1, #all do think(all[i], tuning, hero, tick) end
    end
end

local function pack(count)
    local all = {}
    for i = 1, count do
        all[i] = { index = i - 1, x = 0.0, y = 0.0, vx = 0.0, vy = 0.0, aim_x = 0.0, aim_y = 0.0, ready = 0, landed = 0 }
    end
    return all
end

return each(think_in_tables), each(think_through_host), pack
"#;

fn clock() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64
}

fn velocity_asked_by(game: &Game, hound: Entity) -> Vec2 {
    let motor: Motor = game.sim.inspect(hound, "emberkeep:Motor").unwrap_or_default();
    if motor.intent == Intent::Drive { motor.goal } else { Vec2::ZERO }
}

/// The position of each hound, and the velocity that it asked for.
type Pack = Rc<RefCell<Vec<(Vec2, Vec2)>>>;

fn lend(lua: &Lua, pack: &Pack) -> mlua::Result<()> {
    let (read, written) = (pack.clone(), pack.clone());
    let position = move |_: &Lua, index: usize| Ok(<(f32, f32)>::from(read.borrow()[index].0));
    let drive = move |_: &Lua, (index, x, y): (usize, f32, f32)| {
        written.borrow_mut()[index].1 = vec2(x, y);
        Ok(())
    };
    lua.globals().set("position", lua.create_function(position)?)?;
    lua.globals().set("drive", lua.create_function(drive)?)
}

/// mlua's errors cannot cross threads, as anyhow's must.
fn told<T>(result: mlua::Result<T>) -> Result<T> {
    result.map_err(|error| anyhow::anyhow!("{error}"))
}

pub fn run(report: &Report) -> Result<()> {
    let scratch = Scratch::default();
    scratch.write("hounds/scripts/hounds.ember", SCRIPT);
    let mut game = Plan::new("chase").with_mod(scratch.data_mod("hounds", DATA)).start();
    let hound = game.id("hounds:hound");
    let place = |index: usize| vec2((index % SIDE) as f32, (index / SIDE) as f32) * 0.93 + 1.3;
    (0..SIDE * SIDE).for_each(|index| game.command(Command::SpawnAt(hound, place(index))));
    game.sim.keep_time(Some(clock));

    let (lua, pack) = (Lua::new(), Pack::default());
    told(lend(&lua, &pack))?;
    let (in_tables, through_host, new_pack): (Function, Function, Function) =
        told(lua.load(LUA).eval())?;
    let (tables, others): (Table, Table) =
        (told(new_pack.call(SIDE * SIDE))?, told(new_pack.call(SIDE * SIDE))?);
    let rows: Vec<Table> = told(tables.sequence_values().collect())?;

    let mut places: Vec<_> = (0..SIDE * SIDE).map(place).collect();
    let [mut ours, mut alone, mut hosted] = [const { Vec::new() }; _];
    let (mut moved, mut disagreed) = (0, 0);
    for _ in 0..TICKS {
        let (tick, hero) = (game.sim.ticks(), game.body(game.hero()).context("no hero")?.position);
        game.run(1);
        let timings = game.sim.take_timings();
        let own = timings.iter().filter(|it| it.mod_id.as_deref() == Some("hounds"));
        ours.push(own.map(|it| it.nanos).sum::<u64>() as f64 / 1e6);

        *pack.borrow_mut() = places.iter().map(|&place| (place, Vec2::ZERO)).collect();
        for (row, place) in rows.iter().zip(&places) {
            let fields = [("x", place.x), ("y", place.y), ("vx", 0.0), ("vy", 0.0)];
            told(fields.into_iter().try_for_each(|(name, value)| row.raw_set(name, value)))?;
        }
        for (think, all, times) in
            [(&in_tables, &tables, &mut alone), (&through_host, &others, &mut hosted)]
        {
            let (outcome, ms) = timed(|| think.call::<()>((all, hero.x, hero.y, tick)));
            times.push(told(outcome).map(|()| ms)?);
        }

        let bodies = game.sim.bodies(hound);
        for (((entity, _), row), (_, lent)) in bodies.iter().zip(&rows).zip(&*pack.borrow()) {
            let (asked, own) = (
                velocity_asked_by(&game, *entity),
                vec2(told(row.get("vx"))?, told(row.get("vy"))?),
            );
            moved += usize::from(asked != Vec2::ZERO);
            disagreed += usize::from(asked.distance(own).max(asked.distance(*lent)) > 1e-3);
        }
        places = bodies.iter().map(|(_, body)| body.position).collect();
    }
    // Our vectors are in single precision, so a hound may cross a threshold a tick apart.
    ensure!(
        moved > TICKS * SIDE * SIDE / 2 && disagreed < moved / 1000,
        "{disagreed} of {moved} moves differ"
    );
    let ours_ms = percentile(&ours, 0.5);
    report.print(&Measurement {
        name: format!("script/chase/{}", SIDE * SIDE),
        ours_ms,
        peers_ms: vec![
            ("Lua 5.4, all in its own tables", percentile(&alone, 0.5)),
            ("Lua 5.4, calling the host", percentile(&hosted, 0.5)),
        ],
        details: vec![("each_enemy_ns", ours_ms * 1e6 / (SIDE * SIDE) as f64)],
    });
    Ok(())
}

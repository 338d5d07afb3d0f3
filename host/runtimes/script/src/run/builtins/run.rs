//! Time, chance, and the run.

use crate::run::caller::{Caller, EVENT};
use emberkeep_abi::Sink;
use emberkeep_api::{
    FieldValue, Id, Identity, Name, Offer, Outcome, PoolEntry, Scope, Seconds, State,
    TICKS_PER_SECOND, Timer,
};

/// How many lines one mod's scripts can log in a tick.
const MAX_LINES: usize = 20;

functions! {
    "tick -> number", 0, |it, _| it.row.look().tick();
    "time -> number", 0, |it, _| f64::from(it.row.look().tick()) / f64::from(TICKS_PER_SECOND);
    "after(seconds: number) -> timer", 1, |it, _, delay: Seconds| it.row.look().after(delay);
    "is_due(timer: timer) -> bool", 1, |it, _, timer: Timer| it.row.look().is_due(timer);
    "until(timer: timer) -> number", 1, |it, _, timer: Timer| it.row.look().until(timer);
    "since(timer: timer) -> number", 1, |it, _, timer: Timer| it.row.look().since(timer);
    "every(seconds: number) -> bool", 5, |it, _, period: Seconds| {
        let cx = it.row.look();
        let born = cx.get::<Identity>(cx.this()).unwrap_or_default().born;
        cx.tick().wrapping_sub(born.0).is_multiple_of(period.ticks().max(1))
    };

    "random(low: number, high: number) -> number", 2, |it, _, low: f64, high: f64| {
        low + f64::from(it.row.cx().random(0.0..1.0)) * (high - low)
    };
    "chance(probability: number) -> bool", 2, |it, _, share: f32| it.row.cx().chance(share);
    "random_direction() -> vector", 20, |it, _| it.row.cx().random_direction();
    "pick(of: list) -> item", 2, |it, memory, list: u64| {
        it.row.cx().pick(memory.items(list)).copied().ok_or("there is nothing to pick from an empty list")
    };
    "pick_from(pool: name) -> id", 20, |it, memory, pool: Name| {
        gather_pool(it, pool);
        memory.charge(it.scratch.pool.len());
        it.row.cx().take_from(&mut it.scratch.pool)
    };
    "pool(pool: name) -> list of id", 20, |it, memory, pool: Name| {
        gather_pool(it, pool);
        memory.list(|list| it.scratch.pool.iter().for_each(|entry| list.push(entry.id.0)))
    };

    "this -> entity", 0, |it, _| it.row.look().this();
    "stacks -> number", 0, |it, _| it.row.look().stacks();
    "world -> entity", 0, |it, _| it.row.world();
    "hero -> entity", 4, |it, _| it.row.hero();
    "depth -> number", 2, |it, _| it.row.look().run().depth;
    "add_score(points: number)", 10, |it, _, points: u32| it.row.cx().add_score(points.into());
    "end_run(outcome: won|lost)", EVENT, |it, _, lost: bool| {
        it.row.cx().end_run(if lost { Outcome::Lost } else { Outcome::Won })
    };
    "offer(title: name, options: list of id)", 50, |it, memory, title: Name, options: u64| {
        let (cx, mut offer) = (it.row.cx(), Offer::default());
        let known = memory.items(options).iter().take(5).map(|&id| Id(id));
        (offer.title, offer.options) = (title, known.filter(|&id| cx.definition(id).is_some()).collect());
        emberkeep_catalog::with_bytes(&offer, |offer| it.row.host().offer(offer))
    };
    "setting(name: setting id) -> number", 20, |it, _, id: Id| it.with_text(Name(id.0), |host, name| host.setting(name));
    "setting_text(name: setting id) -> name", 100, |it, _, id: Id| field(it, id, "value").text;
    "field(of: id, path: text) -> number", 100, |it, memory, id: Id| field(it, id, memory.text()).number;
    "field_text(of: id, path: text) -> name", 100, |it, memory, id: Id| field(it, id, memory.text()).text;
    "variable(name: variable name) -> number", 50, |it, _, name: Name| it.with_text(name, |host, name| host.variable(name));
    "publish(name: variable name, value: number)", 1000, |it, _, name: Name, value: f64| {
        it.with_text(name, |host, name| host.publish(name, value))
    };
    "remember(name: name, value: number)", 1000, |it, _, name: Name, value: f64| {
        // As MessagePack, so that the mod's library can load it.
        let mut bytes = [0xcb; 9];
        bytes[1..].copy_from_slice(&value.to_be_bytes());
        it.with_text(name, |host, name| host.store(Scope::Profile as u8, name, &bytes))
    };
    "recall(name: name) -> number", 100, |it, _, name: Name| {
        let mut value = None::<f64>;
        let mut take = |bytes: &[u8]| value = rmp_serde::from_slice(bytes.get(..9).unwrap_or(bytes)).ok();
        it.with_text(name, |host, name| host.load(Scope::Profile as u8, name, Sink::new(&mut take)));
        value
    };
    "original()", 60, |it, memory| {
        let (this, event) = (it.row.look().this(), &mut it.scratch.event);
        it.row.event().clone_into(event);
        let mut changed = None;
        it.row.host().original(this.0, event, Sink::new(&mut |bytes| changed = Some(bytes.to_vec())));
        changed.iter().for_each(|bytes| it.row.event().copy_from_slice(bytes));
        memory.charge(event.len())
    };
    "cancel()", 0, |it, _| it.row.cx().cancel();
    "log(text: text)", 100, |it, memory| {
        it.purse.lines_logged += 1;
        match it.purse.lines_logged {
            ..MAX_LINES => it.row.host().log(memory.text()),
            MAX_LINES => it.row.host().log("… and more lines in this tick, which are dropped"),
            _ => {}
        }
    };
}

fn field(caller: &mut Caller<'_>, id: Id, path: &str) -> FieldValue {
    let mut value = FieldValue::default();
    let mut take = |bytes: &[u8]| value = FieldValue::read(bytes);
    caller.with_text(Name(id.0), |host, id| host.field(id, path, Sink::new(&mut take)));
    value
}

fn gather_pool(caller: &mut Caller<'_>, pool: Name) {
    let entries = &mut caller.scratch.pool;
    entries.clear();
    caller.row.host().pool(pool.0, Sink::new(&mut |bytes| entries.push(PoolEntry::read(bytes))));
}

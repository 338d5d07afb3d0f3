//! Time, chance, and the run.

use super::super::caller::{Caller, EVENT};
use crate::services::Services;
use emberkeep_abi::Sink;
use emberkeep_api::{
    Id, Identity, Name, Offer, Outcome, Run, Scope, Seconds, TICKS_PER_SECOND, Timer,
};
use emberkeep_script::{Memory, Stop};

/// How many lines one mod's scripts can log in a tick.
const MAX_LINES: usize = 20;

functions! {
    "tick -> number", 0, |it, _| it.link.cx().tick();
    "time -> number", 0, |it, _| f64::from(it.link.cx().tick()) / f64::from(TICKS_PER_SECOND);
    "after(seconds: number) -> timer", 1, |it, _, delay: Seconds| it.link.cx().after(delay);
    "is_due(timer: timer) -> bool", 1, |it, _, timer: Timer| it.link.cx().is_due(timer);
    "until(timer: timer) -> number", 1, |it, _, timer: Timer| it.link.cx().until(timer);
    "since(timer: timer) -> number", 1, |it, _, timer: Timer| it.link.cx().since(timer);
    "every(seconds: number) -> bool", 5, |it, _, period: Seconds| {
        let this = it.link.cx().this();
        let world = &it.stage().world;
        let born = world.get::<Identity>(this).unwrap_or_default().born;
        world.tick.wrapping_sub(born.0).is_multiple_of(period.ticks().max(1))
    };

    "random(low: number, high: number) -> number", 2, |it, _, low: f64, high: f64| {
        low + f64::from(it.link.cx().random(0.0..1.0)) * (high - low)
    };
    "chance(probability: number) -> bool", 2, |it, _, share: f32| it.link.cx().chance(share);
    "random_direction() -> vector", 20, |it, _| it.link.cx().random_direction();
    "pick(of: list) -> item", 2, |it, memory, list: u64| {
        it.link.cx().pick(memory.items(list)).copied().ok_or("there is nothing to pick from an empty list")
    };
    "pick_from(pool: name) -> id", 20, |it, memory, pool: Name| pick_from(it, memory, pool);
    "pool(pool: name) -> list of id", 20, |it, memory, pool: Name| {
        memory.list(|list| it.stage().defs.pool(pool).iter().for_each(|entry| list.push(entry.id.0)))
    };

    "this -> entity", 0, |it, _| it.link.cx().this();
    "stacks -> number", 0, |it, _| it.link.cx().stacks();
    "world -> entity", 0, |it, _| it.stage().world.root;
    "hero -> entity", 4, |it, _| {
        let stage = it.stage();
        Some(stage.world.global::<Run>().hero).filter(|&hero| stage.def_of_living(hero).is_some())
    };
    "depth -> number", 2, |it, _| it.stage().world.global::<Run>().depth;
    "add_score(points: number)", 10, |it, _, points: u32| it.link.cx().add_score(points.into());
    "end_run(outcome: won|lost)", EVENT, |it, _, lost: bool| {
        it.link.cx().end_run(if lost { Outcome::Lost } else { Outcome::Won })
    };
    "offer(title: name, options: list of id)", 50, |it, memory, title: Name, options: u64| {
        let stage = it.stage();
        let mut offer = Offer::default();
        let known = memory.items(options).iter().take(5).map(|&id| Id(id));
        (offer.title, offer.options) = (title, known.filter(|&id| stage.defs.find(id).is_some()).collect());
        stage.world.update_global(|open: &mut Offer| *open = offer)
    };
    "setting(name: setting id) -> number", 20, |it, _, id: Id| it.stage().defs.catalog().settings.get(&id).copied();
    "variable(name: variable name) -> number", 50, |it, _, name: Name| {
        let stage = it.stage();
        stage.defs.catalog().variable(name, &stage.world)
    };
    "publish(name: variable name, value: number)", 1000, |it, _, name: Name, value: f64| {
        it.with_text(name, |services, name| services.publish(name, value))
    };
    "remember(name: name, value: number)", 1000, |it, _, name: Name, value: f64| {
        // As MessagePack, so that the mod's library can load it.
        let mut bytes = [0xcb; 9];
        bytes[1..].copy_from_slice(&value.to_be_bytes());
        it.with_text(name, |services, name| services.store(Scope::Profile as u8, name, &bytes))
    };
    "recall(name: name) -> number", 100, |it, _, name: Name| {
        let mut value = None::<f64>;
        let mut take = |bytes: &[u8]| value = rmp_serde::from_slice(bytes.get(..9).unwrap_or(bytes)).ok();
        it.with_text(name, |services, name| services.load(Scope::Profile as u8, name, Sink::new(&mut take)));
        value
    };
    "cancel()", 0, |it, _| it.link.cx().cancel();
    "log(text: text)", 100, |it, memory| {
        it.purse.lines_logged += 1;
        match it.purse.lines_logged {
            ..MAX_LINES => it.link.services().log(memory.text()),
            MAX_LINES => it.link.services().log("… and more lines in this tick, which are dropped"),
            _ => {}
        }
    };
}

impl Caller<'_> {
    fn with_text(&mut self, name: Name, act: impl FnOnce(&mut Services<'_>, &str)) {
        let (services, text) = (self.link.services(), &mut self.scratch.text);
        services.stage.world.names.text(name).unwrap_or_default().clone_into(text);
        act(services, text);
    }
}

fn pick_from(it: &mut Caller<'_>, memory: &mut Memory, pool: Name) -> Result<Option<Id>, Stop> {
    let share = it.link.cx().random(0.0..1.0);
    let entries = it.stage().defs.pool(pool);
    memory.charge(entries.len());
    let mut roll = share * entries.iter().map(|entry| entry.weight).sum::<f32>();
    let chosen = entries.iter().find(|entry| {
        roll -= entry.weight;
        roll < 0.0
    });
    Ok(chosen.or(entries.last()).map(|entry| entry.id))
}

//! Keeping gems, and trading them for upgrades.

use crate::tuning::GemTuning;
use emberkeep_api::prelude::*;

/// A global.
#[derive(State, Default)]
struct Purse {
    /// Gems not yet spent.
    gems: u32,
    collected: u32,
    upgrades: u32,
    /// Whether its offer is open, or waits its turn.
    is_asking: bool,
}

/// The rules send this when it suits them that the player is offered the upgrades that are due.
#[derive(Event)]
struct Spend {}

const TITLE: &str = "Choose an upgrade";
pub const TEAL: Color = Color::hex(0x38b0b8);
const TROUGH: Color = Color::hex(0x2a2740);
const GOLD: Color = Color::hex(0xffc23c);

pub fn register(game: &mut Registry) {
    game.component::<Purse>();
    game.on(|cx, _: &Spend| offer_upgrade(cx));
    game.on(buy_upgrade);
    game.on(report);
    game.each_tick(Phase::Draw, draw);
}

pub fn add_gem(cx: &mut Cx) {
    cx.update_global(|purse: &mut Purse| {
        purse.gems += 1;
        purse.collected += 1;
    });
}

fn offer_upgrade(cx: &mut Cx) {
    let (Some(hero), Some(tuning)) = (cx.hero(), cx.tuning::<GemTuning>("gem")) else { return };
    let Purse { gems, is_asking, .. } = cx.global();
    if gems < tuning.per_upgrade || (is_asking && cx.is_offering()) {
        return;
    }
    let mut pool = cx.pool("upgrades");
    pool.retain(|entry| cx.has_room_for(hero, entry.id) && cx.applies_to(entry.id, hero));
    let options: Vec<Id> = (0..tuning.choices).filter_map(|_| cx.take_from(&mut pool)).collect();
    cx.offer(TITLE, &options);
    cx.update_global(|purse: &mut Purse| purse.is_asking = !options.is_empty());
}

fn buy_upgrade(cx: &mut Cx, choice: &Chosen) {
    let (Some(hero), Some(tuning)) = (cx.hero(), cx.tuning::<GemTuning>("gem")) else { return };
    if choice.title == TITLE {
        cx.give(hero, choice.option);
        cx.update_global(|purse: &mut Purse| {
            purse.gems = purse.gems.saturating_sub(tuning.per_upgrade);
            (purse.upgrades, purse.is_asking) = (purse.upgrades + 1, false);
        });
        offer_upgrade(cx);
    }
}

fn report(cx: &mut Cx, _: &RunEnded) {
    let purse: Purse = cx.global();
    cx.report("Gems collected", purse.collected);
    cx.report("Upgrades", purse.upgrades);
}

fn draw(cx: &mut Cx) {
    let (Some(icon), Some(tuning)) = (cx.id("sprites/gem.png"), cx.tuning::<GemTuning>("gem"))
    else {
        return;
    };
    let (gems, price) = (cx.global::<Purse>().gems, tuning.per_upgrade);
    let (text, color) = match gems / price {
        0 => (format!("{gems} / {price}"), TEAL),
        due => (format!("{} / {price}  +{due}", gems % price), GOLD),
    };
    cx.draw(Figure::sprite(icon, vec2(200.0, 14.0)).on(Plane::Hud));
    cx.write(Figure::text(vec2(210.0, 7.0)).color(color).on(Plane::Hud), &text);
    for (width, color) in [(50, TROUGH), (50 * u64::from(gems % price) / u64::from(price), color)] {
        let bar = Figure::rectangle(vec2(210.0, 19.0), vec2(width as f32, 3.0));
        cx.draw(bar.color(color).on(Plane::Hud));
    }
}

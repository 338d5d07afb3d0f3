//! A trader who takes health as payment, and the revive that he sells.

mod pedestal;

use emberkeep_api::prelude::*;
use pedestal::Ware;

#[derive(Tuning)]
struct Trade {
    /// The room of each floor after which he comes.
    #[tuning(min = 1, max = 100)]
    room: u32,
    /// In the curse mode, he comes after this many waves.
    #[tuning(min = 1, max = 100)]
    every_curses: u32,
    /// How many upgrades he draws from the pool.
    #[tuning(max = 6)]
    wares: u32,
    /// The health that each costs.
    #[tuning(min = 0, max = 100)]
    price: f32,
    /// What he always has.
    specialty: Id,
    /// The health that it costs.
    #[tuning(min = 0, max = 100)]
    specialty_price: f32,
    /// The tiles between pedestals.
    #[tuning(min = 1, max = 10)]
    spacing: f32,
}

#[derive(Tuning)]
struct Revival {
    /// The share of its health that the holder comes back with.
    #[tuning(min = 0, max = 1)]
    health: f32,
    /// How long nothing can hurt it afterwards.
    #[tuning(max = 60)]
    safety: Seconds,
}

#[derive(Event)]
#[event(name = "dungeon:Cleared")]
struct Cleared {
    floor: u32,
    room: u32,
}

#[derive(Event)]
#[event(name = "curses:Cursed")]
struct Cursed {
    entity: Entity,
    curse: Id,
    wave: u32,
}

#[emberkeep_api::main]
fn register(game: &mut Registry) {
    game.prop::<(), Trade>("trader").spawned(set_up);
    pedestal::register(game);
    game.upgrade::<(), Revival>("second_heart").modify(revive);
    game.on(|cx, it: &Cleared| visit(cx, |trade| it.room == trade.room));
    game.on(|cx, it: &Cursed| visit(cx, |trade| it.wave.is_multiple_of(trade.every_curses)));
}

fn visit(cx: &mut Cx, is_due: impl Fn(&Trade) -> bool) {
    if cx.tuning("trader").as_ref().is_some_and(is_due) {
        for old in [cx.entities_of("trader"), cx.entities_of("pedestal")].concat() {
            cx.despawn(old);
        }
        let place = within_reach(cx, cx.room().size / 2.0 - Vec2::Y);
        cx.spawn("trader", place);
    }
}

/// The open place nearest to `wanted`, or if the hero cannot walk there, one where it can.
fn within_reach(cx: &mut Cx, wanted: Vec2) -> Vec2 {
    let place = cx.nearest_open(wanted, 0.5).unwrap_or(wanted);
    let Some(hero) = cx.get::<Body>(cx.run().hero) else { return place };
    if cx.path(hero.position, place, hero.radius, hero.mobility).is_empty() {
        return cx.random_reachable(hero.position, 6.0, 0.5).unwrap_or(place);
    }
    place
}

fn set_up(cx: &mut Cx, me: &mut Actor, _: &mut (), trade: &Trade) {
    let mut pool = cx.pool("upgrades");
    let drawn = (0..trade.wares).filter_map(|_| cx.take_from(&mut pool));
    let mut wares: Vec<_> = drawn.map(|id| (id, trade.price)).collect();
    wares.insert(wares.len() / 2, (trade.specialty, trade.specialty_price));
    let middle = (wares.len() - 1) as f32 / 2.0;
    for (index, (id, price)) in wares.into_iter().enumerate() {
        let offset = vec2(index as f32 - middle, 1.0) * trade.spacing;
        let place = within_reach(cx, me.position() + offset);
        let pedestal = cx.spawn("pedestal", place);
        cx.set(pedestal, Ware::new(id, price));
    }
    cx.draw(Figure::burst(&me, 16, 4.0).color(pedestal::BLOOD));
}

fn revive(cx: &mut Cx, death: &mut Died, _: &mut (), revival: &Revival) {
    cx.cancel();
    cx.despawn(cx.this());
    cx.heal(death.entity, revival.health * cx.stat(death.entity, "health"));
    cx.protect(death.entity, revival.safety);
    cx.play_sound("sounds/revive.wav");
    cx.draw(Figure::burst(death.position, 40, 8.0).color(Color::hex(0xfff0a0)));
    cx.write(Figure::popup(death.position - Vec2::Y), "Second Heart!");
}

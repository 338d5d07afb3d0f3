//! One ware on show. Standing on it for a moment buys it, so that nobody pays by accident.

use emberkeep_api::prelude::*;

pub const BLOOD: Color = Color::hex(0xd8403a);
const DIM: Color = Color::hex(0x7c82a0);
/// How near the hero must be for the ware to be described, in tiles.
const READING: f32 = 1.2;

#[derive(Tuning)]
struct Counter {
    /// How near the hero must stand to buy, in tiles.
    #[tuning(min = 0.1, max = 5)]
    reach: f32,
    /// For how long.
    #[tuning(min = 0.02, max = 10)]
    hold: Seconds,
}

#[derive(State, Default)]
pub struct Ware {
    id: Option<Id>,
    /// In health.
    price: f32,
    held: Seconds,
}

impl Ware {
    pub fn new(id: Id, price: f32) -> Self {
        Self { id: Some(id), price, ..Self::default() }
    }

    /// The hero, if it can hold one more of these and would live through paying.
    fn customer(&self, cx: &Cx) -> Option<Entity> {
        let hero = cx.hero()?;
        let can_pay = cx.get::<Health>(hero)?.current > self.price;
        (can_pay && cx.has_room_for(hero, self.id?)).then_some(hero)
    }
}

pub fn register(game: &mut Registry) {
    game.prop::<Ware, Counter>("pedestal").think(sell).during(Phase::Draw, show);
}

fn is_within(cx: &Cx, me: &Actor, entity: Entity, range: f32) -> bool {
    cx.position_of(entity).is_some_and(|place| me.distance_to(place) <= range)
}

fn sell(cx: &mut Cx, me: &mut Actor, ware: &mut Ware, counter: &Counter) {
    let buyer = ware.customer(cx).filter(|&hero| is_within(cx, me, hero, counter.reach));
    ware.held = if buyer.is_some() { ware.held + Seconds::TICK } else { Seconds::ZERO };
    let Some((hero, id)) = buyer.zip(ware.id).filter(|_| ware.held >= counter.hold) else { return };
    // Not as damage, which a shield would stop.
    cx.update(hero, |health: &mut Health| health.current -= ware.price);
    cx.give(hero, id);
    cx.play_sound("sounds/deal.wav");
    cx.draw(Figure::burst(&me, 14, 4.0).color(BLOOD));
    ware.id = None;
}

fn show(cx: &mut Cx, me: &mut Actor, ware: &mut Ware, counter: &Counter) {
    let Some(it) = ware.id.and_then(|id| cx.definition(id)) else { return };
    let bob = 0.08 * math::sin(cx.age_of(me.entity()).0 * 3.0);
    if let Some(icon) = it.sprite {
        cx.draw(Figure::sprite(icon, me.position() - vec2(0.0, 0.95 + bob)));
    }
    let line = |y| Figure::text(me.position() + vec2(0.0, y)).aligned(Align::Center);
    let color = if ware.customer(cx).is_some() { BLOOD } else { DIM };
    cx.write(line(0.4).color(color), &format!("{} HP", ware.price));
    if is_within(cx, me, cx.run().hero, READING.max(counter.reach)) {
        cx.write(line(1.1), &cx.text(it.name));
        cx.write(line(1.75).color(DIM), &cx.text(it.description));
    }
    let progress = vec2(ware.held / counter.hold, 0.125);
    cx.draw(Figure::rectangle(me.position() - vec2(0.5, 1.7), progress).color(BLOOD));
}

//! Makes every blow seen and heard, whichever mod struck it. Nothing here affects play.

use emberkeep_api::prelude::*;

/// Marks what gets a health bar.
#[derive(State, Default)]
struct Boss {
    /// The fraction of health shown as just lost, which drains down to the true one.
    trail: f32,
}

/// How far from the hero, across and down, anything can be on the screen, in tiles.
const VIEW: Vec2 = Vec2::new(40.0, 23.0);
const BAR: Vec2 = Vec2::new(320.0, 6.0);
/// How many bosses' bars fit.
const MOST_BARS: usize = 4;
/// How much of a bar's trail drains in a tick.
const DRAIN: f32 = 0.002;

const BONE: Color = Color::hex(0xf8f6f0);
const GOLD: Color = Color::hex(0xffc23c);
const BLOOD: Color = Color::hex(0xe81c78);
const NIGHT: Color = Color::hex(0x0d0a14);
const TROUGH: Color = Color::hex(0x2a2740);

#[emberkeep_api::main]
fn register(game: &mut Registry) {
    game.component::<Boss>();
    game.on(show_hit);
    game.on(show_death);
    game.on(notice_boss);
    game.each_tick(Phase::Draw, draw_bars);
}

/// An entity's body, if the player could be looking at it.
fn seen(cx: &Cx, entity: Entity) -> Option<Body> {
    let (body, hero) = (cx.get::<Body>(entity)?, cx.position_of(cx.run().hero)?);
    (body.position - hero).abs().cmplt(VIEW).all().then_some(body)
}

fn show_hit(cx: &mut Cx, hit: &Damage) {
    let Some(body) = seen(cx, hit.part) else { return };
    if body.team == Team::Heroes {
        return cx.draw(Figure::burst(body.position, 14, 6.0).color(BLOOD));
    }
    let is_heavy = hit.amount > 2.0 * cx.stat(hit.by, "damage");
    let above = body.position + vec2(cx.random(-0.4..0.4), -body.radius - 0.6);
    let number = Figure::popup(above).color(if is_heavy { GOLD } else { BONE });
    cx.write(number, &(hit.amount.round().max(1.0) as u64).to_string());
    cx.draw(Figure::burst(body.position, 4, 5.0).color(GOLD));
    cx.play_sound("sounds/hit.wav");
}

fn show_death(cx: &mut Cx, death: &Died) {
    let Some(Body { position, radius, .. }) = seen(cx, death.entity) else { return };
    cx.draw(Figure::burst(position, (40.0 * radius) as u16, 3.0 + 6.0 * radius).color(BONE));
    if cx.get::<Boss>(death.entity).is_some() {
        cx.draw(Figure::burst(position, 80, 14.0).color(GOLD));
        cx.shake(8.0);
    }
}

fn notice_boss(cx: &mut Cx, new: &Spawned) {
    if cx.has_tag(new.entity, "boss") {
        cx.set(new.entity, Boss::default());
    }
}

/// The bars share the margin under the room.
fn draw_bars(cx: &mut Cx) {
    let bosses = cx.entities_with::<Boss>();
    let share = BAR.x / bosses.len().clamp(1, MOST_BARS) as f32;
    for (index, &boss) in bosses.iter().take(MOST_BARS).enumerate() {
        let corner = vec2((Figure::HUD_SIZE.x - BAR.x) / 2.0 + share * index as f32, 348.0);
        draw_bar(cx, boss, corner.round(), vec2(share - 4.0, BAR.y).round());
    }
}

fn draw_bar(cx: &mut Cx, boss: Entity, corner: Vec2, size: Vec2) {
    let health = cx.get::<Health>(boss).unwrap_or_default().fraction();
    let trail = health.max(cx.get::<Boss>(boss).unwrap_or_default().trail - DRAIN);
    cx.set(boss, Boss { trail });

    cx.draw(Figure::rectangle(corner - 1.0, size + 2.0).color(NIGHT).on(Plane::Hud));
    for (fraction, color) in [(1.0, TROUGH), (trail, BONE), (health, BLOOD)] {
        let part = Figure::rectangle(corner, vec2((size.x * fraction).ceil(), size.y));
        cx.draw(part.color(color).on(Plane::Hud));
    }
    if let Some(id) = cx.id_of(boss) {
        let label = Figure::text(corner + vec2(size.x / 2.0, -12.0)).aligned(Align::Center);
        cx.write(label.on(Plane::Hud), &cx.name_of(id));
    }
}

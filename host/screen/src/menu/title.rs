//! The first screen: a mod's `[title]`, or else the keep at dusk.

use super::facts::Facts;
use crate::art::{self, PLAIN, VIEW};
use crate::canvas::{Area, Canvas, Pen};
use crate::widgets::middle;
use crate::words::title_of;
use emberkeep_api::{Kind, Name};
use emberkeep_sim::catalog::{Def, id_of};
use emberkeep_text::Phrase;
use fastrand::Rng;
use glam::{Vec2, vec2};
use std::time::Duration;

/// The beacon on the keep's tower.
const FIRE: Vec2 = vec2(320.0, 104.0);
const EMBERS: u64 = 28;
/// They die down after this long with no input, so that a game left open draws nothing.
const EMBERS_LAST: Duration = Duration::from_secs(10);
const EMBER_FRAME: Duration = Duration::from_millis(50);

fn chosen(facts: &Facts) -> Option<&Def> {
    facts.content.of_kind(Kind::Title).last()
}

fn backdrop(facts: &Facts) -> Option<&crate::sheets::Loaded> {
    facts.world.sheets.get(id_of(facts.content.texts(chosen(facts)?, "backdrop").pop()?))
}

pub fn paint_landscape(canvas: &mut Canvas<'_>, facts: &Facts) {
    match backdrop(facts) {
        Some(it) => canvas.image(Area::VIEW, it.image, it.sheet.resting().source, PLAIN),
        None => canvas.image(Area::VIEW, art::TITLE, art::TITLE_SOURCE, PLAIN),
    }
}

fn paint_name(canvas: &mut Canvas<'_>, facts: &Facts) {
    let Some(title) = chosen(facts) else {
        let [_, _, width, height] = art::LOGO_SOURCE.map(f32::from);
        let area = Area::centered(14.0, width, height);
        return canvas.image(area, art::LOGO, art::LOGO_SOURCE, PLAIN);
    };
    match title.sprite.and_then(|it| facts.world.sheets.get(it)) {
        Some(logo) => {
            let anchor = middle(40.0) - logo.size() / 2.0 + Vec2::from(logo.sheet.anchor);
            canvas.push(logo.quad(anchor, 1.0, Name::default(), 0, PLAIN));
        }
        None => _ = canvas.text(middle(20.0), &title_of(title), Pen::center(art::GOLD).scaled(4.0)),
    }
    canvas.text(middle(72.0), &Phrase::named(&title.description), Pen::center(art::TEXT));
}

/// Says how soon the embers move.
pub fn paint(
    canvas: &mut Canvas<'_>,
    facts: &Facts,
    age: Duration,
    idle: Duration,
) -> Option<Duration> {
    let glow =
        EMBERS_LAST.saturating_sub(idle).as_secs_f32().min(f32::from(backdrop(facts).is_none()));
    for ember in (0..EMBERS).filter(|_| glow > 0.0) {
        let mut dice = Rng::with_seed(ember);
        let flight = (age.as_secs_f32() / (3.0 + 3.0 * dice.f32()) + dice.f32()).fract();
        let wind = (20.0 + 130.0 * dice.f32()) * flight * flight;
        let sway = (flight * 9.0 + 6.0 * dice.f32()).sin() * (3.0 + 8.0 * flight);
        let corner = FIRE + vec2(wind + sway, -(50.0 + 55.0 * dice.f32()) * flight);
        let color = art::faded(
            if flight < 0.4 { art::GOLD } else { art::EMBER },
            glow * 2.0 * (1.0 - flight),
        );
        canvas.fill(Area { corner, size: Vec2::ONE }, color);
    }
    paint_name(canvas, facts);
    let version = concat!("v", env!("CARGO_PKG_VERSION"));
    canvas.text(vec2(6.0, VIEW.y - 14.0), &version.into(), Pen::left(art::STONE));
    (glow > 0.0).then_some(EMBER_FRAME)
}

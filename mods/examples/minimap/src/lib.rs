//! A presentation mod: it reads the world and draws, so it can be turned on over any run or replay.

use emberkeep_api::prelude::*;

const MAP: Vec2 = vec2(44.0, 30.0);
const FLOOR: Color = Color::hex(0x2f2c47);
const MOST_DOTS: usize = 300;
const STATS: [(&str, &str); 5] = [
    ("Health", "health"),
    ("Speed", "speed"),
    ("Damage", "damage"),
    ("Range", "range"),
    ("Knockback", "knockback"),
];

/// A global. Like all of a presentation mod's state, it is in no save and no hash.
#[derive(State, Default)]
struct Sheet {
    is_open: bool,
    /// The stat whose sources are shown.
    stat: u8,
}

#[emberkeep_api::main]
fn register(game: &mut Registry) {
    game.component::<Sheet>();
    game.each_tick(Phase::Draw, map);
    game.each_tick(Phase::Draw, stats);
}

fn map(cx: &mut Cx) {
    let room = cx.room().size;
    let scale = (MAP / room).min_element();
    let anchor =
        if cx.setting_text("corner") == "Top" { Anchor::TopRight } else { Anchor::BottomRight };
    let foes =
        cx.k_nearest(Filter::hostile_to(Team::Heroes), room / 2.0, room.length(), MOST_DOTS as _);
    let dots = foes.iter().map(|it| (it.position, Color::hex(0xe81c78)));
    let hero = cx.hero().and_then(|it| cx.position_of(it)).map(|it| (it, Color::hex(0xffc23c)));
    cx.group(Figure::panel().anchored(anchor), |cx| {
        cx.group(Figure::area(room * scale), |cx| {
            cx.draw(Figure::rectangle(Vec2::ZERO, room * scale).color(FLOOR));
            for (place, color) in dots.chain(hero) {
                cx.draw(Figure::rectangle(place * scale - 1.0, vec2(2.0, 2.0)).color(color));
            }
        });
    });
}

fn stats(cx: &mut Cx) {
    let (Some(hero), Sheet { is_open, mut stat }) = (cx.hero(), cx.global()) else { return };
    let is_open = is_open != cx.pressed("stats")
        && cx.page("Your stats", |cx| {
            for (index, (label, name)) in (0..).zip(STATS) {
                cx.pair(label, rounded(cx.stat(hero, name)));
                if index == stat {
                    sources(cx, hero, name);
                }
            }
            if cx.choice("Next stat") {
                stat = (stat + 1) % STATS.len() as u8;
            }
        });
    cx.update_global(|sheet: &mut Sheet| *sheet = Sheet { is_open, stat });
}

fn sources(cx: &mut Cx, hero: Entity, stat: &str) {
    let Some(id) = cx.id_of(hero) else { return };
    cx.group(Figure::panel(), |cx| {
        cx.pair(&cx.name_of(id), rounded(cx.base_stat(id, stat)));
        for share in cx.stat_shares(hero, stat) {
            cx.pair(
                &cx.name_of(share.id),
                format!("{:+} ×{}", rounded(share.add), rounded(share.multiply)),
            );
        }
    });
}

fn rounded(value: f32) -> f32 {
    (value * 100.0).round() / 100.0
}

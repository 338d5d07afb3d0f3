//! What lasts from run to run: the best wave, and the boons that it has earned.

use emberkeep_api::prelude::*;

const BEST: &str = "best wave";
const BOON: &str = "Choose a boon";

pub fn best_wave(cx: &Cx) -> u32 {
    cx.load(Scope::Profile, BEST)
}

fn unlocked_by(cx: &Cx, wave: u32) -> Vec<Id> {
    let boons = cx.pool("boons").into_iter().map(|entry| entry.id);
    boons.filter(|&boon| cx.base_stat(boon, "unlock_wave") <= wave as f32).collect()
}

pub fn offer_boons(cx: &mut Cx) {
    cx.offer(BOON, &unlocked_by(cx, best_wave(cx)));
}

pub fn take_boon(cx: &mut Cx, choice: &Chosen) {
    if let Some(hero) = cx.hero().filter(|_| choice.title == BOON) {
        cx.give(hero, choice.option);
    }
}

pub fn note_wave(cx: &mut Cx, hero: Entity, wave: u32) {
    let best = best_wave(cx);
    if wave <= best {
        return;
    }
    cx.store(Scope::Profile, BEST, &wave);
    let (known, place) = (unlocked_by(cx, best), cx.position_of(hero).unwrap_or_default());
    for boon in unlocked_by(cx, wave).into_iter().filter(|boon| !known.contains(boon)) {
        let news = format!("Unlocked: {}", cx.name_of(boon));
        cx.write(Figure::popup(place - Vec2::Y).color(Color::hex(0xc0a0f0)), &news);
        cx.log(news);
    }
}

//! Endless waves, with a curse after each.

mod unlocks;
mod waves;

use emberkeep_api::prelude::*;

#[derive(Tuning)]
struct CurseTuning {
    /// Where it is played.
    room: Id,
    /// The first wave's budget, spent on enemies by their `threat`.
    #[tuning(min = 0, max = 1000)]
    threat: f32,
    /// What each further wave adds to it.
    #[tuning(min = 0, max = 1000)]
    threat_per_wave: f32,
    /// The largest budget, however far the player gets.
    #[tuning(min = 0, max = 1000)]
    most_threat: f32,
    /// The last of this many waves has a boss, and then the depth rises.
    #[tuning(min = 1, max = 100)]
    waves_per_depth: u32,
    /// The rest before each wave.
    #[tuning(max = 60)]
    calm: Seconds,
    /// A wave counts as survived after this long, though its enemies stay.
    #[tuning(min = 1, max = 600)]
    longest_wave: Seconds,
    /// How many tiles from the hero enemies appear, if the room allows.
    #[tuning(min = 0, max = 100)]
    elbow_room: f32,
    /// How many curses there are to choose from.
    #[tuning(min = 1, max = 5)]
    choices: u32,
    /// How long the run goes on after the hero has fallen.
    #[tuning(max = 60)]
    ending: Seconds,
}

#[derive(State, Default)]
enum Stage {
    #[default]
    Calm,
    Fighting,
    /// The hero is choosing upgrades. The curse comes next.
    Rewarded,
}

#[derive(State, Default)]
struct Trial {
    stage: Stage,
    /// How many waves have come.
    wave: u32,
    /// When this stage is over at the latest.
    next: Timer,
    /// When the hero was last alive.
    survived: Timer,
}

/// The hero took a curse after this wave.
#[derive(Event)]
struct Cursed {
    entity: Entity,
    curse: Id,
    wave: u32,
}

#[derive(Event)]
#[event(name = "gems:Spend")]
struct Spend {}

const CURSE: &str = "Choose your curse";

#[emberkeep_api::main]
fn register(game: &mut Registry) {
    game.event::<Cursed>();
    game.event::<Spend>();
    waves::register(game);
    game.rules::<Trial, CurseTuning>("curses")
        .on(start)
        .on(take_curse)
        .on(|cx, choice, _, _| unlocks::take_boon(cx, choice))
        .on(|cx, new, _, _| waves::enlist(cx, new))
        .on(|cx, _: &RunEnded, trial, _| cx.report("Fell in wave", trial.wave))
        .during(Phase::Resolve, advance)
        .during(Phase::Draw, draw);
}

fn start(cx: &mut Cx, _: &RunStarted, trial: &mut Trial, tuning: &CurseTuning) {
    cx.enter_room(tuning.room);
    if let Some(hero) = cx.draw_from("heroes") {
        cx.spawn(hero, cx.room().start);
    }
    trial.next = cx.after(tuning.calm);
    unlocks::offer_boons(cx);
}

fn advance(cx: &mut Cx, trial: &mut Trial, tuning: &CurseTuning) {
    let Some(hero) = cx.hero() else {
        if cx.since(trial.survived) >= tuning.ending {
            cx.end_run(Outcome::Lost);
        }
        return;
    };
    trial.survived = cx.now();
    match trial.stage {
        _ if cx.is_offering() => {}
        Stage::Calm if cx.is_due(trial.next) => {
            trial.wave += 1;
            waves::send(cx, hero, trial.wave, tuning);
            (trial.stage, trial.next) = (Stage::Fighting, cx.after(tuning.longest_wave));
        }
        Stage::Fighting if waves::is_beaten(cx) || cx.is_due(trial.next) => {
            unlocks::note_wave(cx, hero, trial.wave);
            if trial.wave.is_multiple_of(tuning.waves_per_depth) {
                cx.update_global(|run: &mut Run| run.depth += 1);
            }
            cx.emit(Spend {});
            trial.stage = Stage::Rewarded;
        }
        Stage::Rewarded => {
            offer_curses(cx, hero, tuning);
            (trial.stage, trial.next) = (Stage::Calm, cx.after(tuning.calm));
        }
        _ => {}
    }
}

fn offer_curses(cx: &mut Cx, hero: Entity, tuning: &CurseTuning) {
    let mut pool = cx.pool("curses");
    pool.retain(|entry| cx.has_room_for(hero, entry.id));
    let options: Vec<Id> = (0..tuning.choices).filter_map(|_| cx.take_from(&mut pool)).collect();
    cx.offer(CURSE, &options);
}

fn take_curse(cx: &mut Cx, choice: &Chosen, trial: &mut Trial, _: &CurseTuning) {
    if let Some(hero) = cx.hero().filter(|_| choice.title == CURSE) {
        cx.give(hero, choice.option);
        cx.play_sound("sounds/curse.wav");
        cx.emit(Cursed { entity: hero, curse: choice.option, wave: trial.wave });
    }
}

fn draw(cx: &mut Cx, trial: &mut Trial, _: &CurseTuning) {
    let heading = Figure::text(vec2(380.0, 10.0)).aligned(Align::Center).on(Plane::Hud);
    cx.write(heading, &format!("Wave {}   best {}", trial.wave.max(1), unlocks::best_wave(cx)));
}

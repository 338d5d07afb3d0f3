//! The frame that a tick leaves.

use crate::frame::{PageOwner, Scene, Shown, Sprite, TreeBox};
use crate::output::Output;
use crate::population::Population;
use crate::view::STILL;
use crate::world::{BuiltIn, Spot, TableId};
use emberkeep_api::{
    Body, Figure, FigureKind, Identity, Kind, Layers, Look, Motor, Name, Offer, Plane, Room, Run,
    Seconds, State, Vec2,
};
use emberkeep_catalog::Packed;
use rayon::prelude::*;

const IDLE: Name = Name::new("idle");
const MOVE: Name = Name::new("move");
const STUNNED: Name = Name::new("stunned");
/// Half of what the screen shows, in tiles, and enough more for shaking and for large sprites.
const SIGHT: Vec2 = Vec2::new(23.0, 16.0);
/// How far a picture can reach from its body, lift included, in tiles; and in radii of that body.
const LARGEST_SPRITE: f32 = 32.0;
const GROWTH: f32 = 8.0;
/// Fewer entities than this are not worth waking another thread for.
const ROWS_PER_TASK: usize = 8192;

/// The middle of what the screen shows, when it follows this place.
fn camera(room: &Room, focus: Vec2) -> Vec2 {
    focus.min(room.size - SIGHT).max(SIGHT)
}

pub fn sprites(population: &Population, sprites: &mut Vec<Sprite>) {
    let world = &population.world;
    // With no hero, only the window knows where the camera has stayed.
    let (center, sight) = match world.get::<Body>(world.global::<Run>().hero) {
        Some(hero) => (camera(&world.global(), hero.position), SIGHT + LARGEST_SPRITE),
        None => (Vec2::ZERO, Vec2::INFINITY),
    };
    sprites.clear();
    for (table, records) in TableId::ALL.into_iter().zip(world.pieces(Body::COLUMN)) {
        let seen = |(task, records): (usize, _)| {
            let bodies = <[u8]>::chunks_exact(records, Body::SIZE).map(Body::read);
            let is_near = move |it: &Body| {
                (it.position - center).abs().cmple(sight + GROWTH * it.radius).all()
            };
            let near = bodies.zip(task * ROWS_PER_TASK..).filter(move |it| is_near(&it.0));
            near.filter_map(move |(_, row)| sprite(population, table.spot(row)))
        };
        if records.entities.len() <= ROWS_PER_TASK {
            sprites.extend(seen((0, records.bytes)));
        } else {
            let tasks = records.bytes.par_chunks(ROWS_PER_TASK * Body::SIZE).enumerate();
            sprites.par_extend(tasks.flat_map_iter(seen));
        }
    }
}

fn sprite(population: &Population, spot: Spot) -> Option<Sprite> {
    let def = &population.defs[population.def_of_existing(population.world.entity_at(spot))?];
    let (body, look): (Body, Look) = (population.world.read(spot), population.world.read(spot));
    let (kind, sheet) = (def.kind, look.sprite.or(def.sprite));
    // A creature or shot with no sprite gets a stand-in, so that it cannot hurt unseen.
    if look.hidden || !kind.is_physical() || (kind == Kind::Prop && sheet.is_none()) {
        return None;
    }
    // The tick being shown, which has ended.
    let now = population.world.tick.saturating_sub(1);
    let (is_shot, is_creature) = (kind == Kind::Shot, kind.is_creature());
    let is_stunned = now < population.world.read::<Motor>(spot).stunned_until.0;
    let is_moving = body.velocity.length_squared() > STILL * STILL;
    let gait = match is_creature {
        true if is_stunned => STUNNED,
        true if is_moving => MOVE,
        _ => IDLE,
    };
    let (clip, since) = match now < look.clip_until.0 {
        true => (look.clip, look.clip_since),
        false => (gait, population.world.read::<Identity>(spot).born),
    };
    let flag = |on: bool, flag: u16| u16::from(on) * flag;
    Some(Sprite {
        sheet: sheet.unwrap_or_default().0,
        clip: clip.0,
        position: body.position,
        previous: body.previous,
        heading: match body.angle {
            0.0 => body.velocity * f32::from(is_shot),
            angle => Vec2::from_angle(angle),
        },
        radius: body.radius,
        scale: if def.body.0.radius > 0.0 { body.radius / def.body.0.radius } else { 1.0 },
        age: now.saturating_sub(since.0),
        tint: look.tint.0,
        lift: (look.lift * 16.0) as i16,
        outline: if now < look.outline_until.0 { look.outline.0 } else { [0; 4] },
        flags: flag(look.mirrored, Sprite::MIRRORED)
            | flag(now < look.flash_until.0, Sprite::FLASHING)
            | flag(body.layers.meets(Layers::CREATURES) | is_creature, Sprite::CREATURE)
            | flag(is_shot, Sprite::SHOT),
    })
}

/// The cells that mods gave a look, from the top down, as far as the camera can see.
fn tiles_in_sight(population: &Population, run: Run) -> impl Iterator<Item = Shown> {
    let room = population.world.global::<Room>();
    let focus = population.world.get::<Body>(run.hero).map_or(room.start, |body| body.position);
    let center = camera(&room, focus);
    let [first, last] = [center - SIGHT, center + SIGHT].map(|it| it.min(room.size).as_uvec2());
    let (width, time) = (room.size.x as usize, Seconds::from_ticks(population.world.tick));
    let cell = move |x: u32, y: u32| y as usize * width + x as usize;
    let row = move |y| population.world.tile_looks.range(cell(first.x, y)..cell(last.x, y));
    (first.y..last.y).flat_map(row).map(move |(&cell, &(sprite, clip))| {
        let middle = Vec2::new((cell % width) as f32, (cell / width) as f32) + 0.5;
        let figure = Figure::sprite(sprite, middle).playing(clip, time).on(Plane::Ground);
        Shown { figure: Packed(figure), text: String::new() }
    })
}

/// Takes the cues that have gathered since the last scene.
pub fn scene(population: &Population, output: &mut Output, tree: Vec<TreeBox>) -> Scene {
    let (run, offer): (Run, Offer) = (population.world.global(), population.world.global());
    let offer_title = population.world.names.text(offer.title).unwrap_or_default();
    let drawn = output.figures.iter().chain(&output.overlay);
    let has_page = |all: &[Shown]| all.iter().any(|it| it.figure.0.kind == FigureKind::Page);
    let mut page = [(PageOwner::Presentation, &output.overlay), (PageOwner::Game, &output.figures)]
        .into_iter();
    Scene {
        tick: population.world.tick,
        run: Packed(run),
        room: Packed(population.world.global()),
        focus: population.world.get::<Body>(run.hero).map(|body| [body.previous, body.position]),
        offer: Packed(offer),
        offer_title: population.defs.catalog().phrases.reword(offer_title),
        hero: population.world.first_hero(),
        figures: tiles_in_sight(population, run).chain(drawn.cloned()).collect(),
        page: page.find(|it| has_page(it.1)).map(|it| it.0),
        cues: std::mem::take(&mut output.cues),
        tree,
    }
}

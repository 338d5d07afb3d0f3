//! The frame that a tick leaves.

use crate::frame::{PageOwner, Scene, Shown, Sprite, TreeBox};
use crate::output::Output;
use crate::population::Population;
use crate::view::STILL;
use bytemuck::Zeroable;
use emberkeep_api::{
    Body, Figure, FigureKind, Identity, Kind, Layers, Look, Motor, Name, Offer, Plane, Room, Run,
    Seconds, Vec2,
};
use emberkeep_catalog::Packed;
use rayon::prelude::*;
use std::hint::select_unpredictable as select;

const IDLE: Name = Name::new("idle");
const MOVE: Name = Name::new("move");
const STUNNED: Name = Name::new("stunned");
/// Half of what the screen shows, in tiles, and enough more for shaking and for large sprites.
const SIGHT: Vec2 = Vec2::new(23.0, 16.0);
/// Fewer entities than this are not worth waking another thread for.
const ROWS_PER_TASK: usize = 4096;

pub fn sprites(population: &Population, sprites: &mut Vec<Sprite>) {
    let rows = population.world.all().len();
    sprites.resize(rows, Sprite::zeroed());
    // Gives the places that the task's rows did not need.
    let fill = |(task, places): (usize, &mut [Sprite])| {
        let rows = task * ROWS_PER_TASK..task * ROWS_PER_TASK + places.len();
        let mut count = 0;
        for row in rows.clone() {
            if let Some(sprite) = sprite(population, row) {
                places[count] = sprite;
                count += 1;
            }
        }
        rows.start + count..rows.end
    };
    if rows <= ROWS_PER_TASK {
        let spare = fill((0, sprites));
        return sprites.truncate(spare.start);
    }
    let spare: Vec<_> = sprites.par_chunks_mut(ROWS_PER_TASK).enumerate().map(fill).collect();
    for gap in spare.into_iter().flatten().rev() {
        sprites.swap_remove(gap);
    }
}

#[inline(always)]
fn sprite(population: &Population, row: usize) -> Option<Sprite> {
    let def = &population.defs[population.def_of_existing(population.world.all()[row])?];
    let (body, look): (Body, Look) = (population.world.read(row), population.world.read(row));
    let (kind, sheet) = (def.kind, look.sprite.or(def.sprite));
    // A creature or shot with no sprite gets a stand-in, so that it cannot hurt unseen.
    if look.hidden || !kind.is_physical() || (kind == Kind::Prop && sheet.is_none()) {
        return None;
    }
    // The tick being shown, which has ended.
    let now = population.world.tick.saturating_sub(1);
    // Shots and creatures come in no order, so branches on the kind would be mispredicted.
    let (is_shot, is_creature) = (kind == Kind::Shot, kind.is_creature());
    let is_stunned = now < population.world.read::<Motor>(row).stunned_until.0;
    let is_moving = body.velocity.length_squared() > STILL * STILL;
    let gait =
        select(is_creature, select(is_stunned, STUNNED, select(is_moving, MOVE, IDLE)), IDLE);
    let (clip, since) = match now < look.clip_until.0 {
        true => (look.clip, look.clip_since),
        false => (gait, population.world.read::<Identity>(row).born),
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
    let center = focus.min(room.size - SIGHT).max(SIGHT);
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

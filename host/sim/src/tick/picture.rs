//! The frame that a tick leaves.

use super::motion::STILL;
use crate::Packed;
use crate::frame::{Scene, Shown, Sprite, TreeBox};
use crate::stage::Stage;
use emberkeep_api::{
    Body, Figure, Identity, Kind, Layers, Look, Motor, Name, Offer, Plane, Room, Run, Seconds, Vec2,
};

const IDLE: Name = Name::new("idle");
const MOVE: Name = Name::new("move");
const STUNNED: Name = Name::new("stunned");
/// Half of what the screen shows, in tiles, and enough more for shaking and for large sprites.
const SIGHT: Vec2 = Vec2::new(23.0, 16.0);

impl Stage {
    pub fn sprites(&self, sprites: &mut Vec<Sprite>) {
        sprites.clear();
        // The tick being shown, which has ended.
        let now = self.world.tick.saturating_sub(1);
        for (row, &entity) in self.world.all().iter().enumerate() {
            let Some(def) = self.def_of_existing(entity) else { continue };
            let (kind, def) = (self.defs.traits(def).kind, &self.defs[def]);
            let (body, look): (Body, Look) = (self.world.read(row), self.world.read(row));
            let sheet = look.sprite.or(def.sprite);
            // A creature or shot with no sprite gets a stand-in, so that it cannot hurt unseen.
            if look.hidden || !kind.is_physical() || (kind == Kind::Prop && sheet.is_none()) {
                continue;
            }
            let born = self.world.read::<Identity>(row).born;
            let (clip, since) = if now < look.clip_until.0 {
                (look.clip, look.clip_since)
            } else if !kind.is_creature() {
                (IDLE, born)
            } else if now < self.world.read::<Motor>(row).stunned_until.0 {
                (STUNNED, born)
            } else {
                (if body.velocity.length_squared() > STILL * STILL { MOVE } else { IDLE }, born)
            };
            let flag = |on: bool, flag: u16| if on { flag } else { 0 };
            sprites.push(Sprite {
                sheet: sheet.unwrap_or_default().0,
                clip: clip.0,
                position: body.position,
                previous: body.previous,
                heading: match kind {
                    _ if body.angle != 0.0 => Vec2::from_angle(body.angle),
                    Kind::Shot => body.velocity,
                    _ => Vec2::ZERO,
                },
                radius: body.radius,
                scale: if def.body.0.radius > 0.0 { body.radius / def.body.0.radius } else { 1.0 },
                age: now.saturating_sub(since.0),
                tint: look.tint.0,
                lift: (look.lift * 16.0) as i16,
                outline: if now < look.outline_until.0 { look.outline.0 } else { [0; 4] },
                flags: flag(look.mirrored, Sprite::MIRRORED)
                    | flag(now < look.flash_until.0, Sprite::FLASHING)
                    | flag(
                        body.layers.meets(Layers::CREATURES) || kind.is_creature(),
                        Sprite::CREATURE,
                    )
                    | flag(kind == Kind::Shot, Sprite::SHOT),
            });
        }
    }

    /// The cells that mods gave a look, from the top down, as far as the camera can see.
    fn tiles_in_sight(&self, run: Run) -> impl Iterator<Item = Shown> {
        let (room, terrain) = (self.world.global::<Room>(), self.level.terrain());
        let focus = self.world.get::<Body>(run.hero).map_or(room.start, |body| body.position);
        let center = focus.min(room.size - SIGHT).max(SIGHT);
        let [first, last] = [center - SIGHT, center + SIGHT].map(|it| it.min(room.size).as_uvec2());
        let (width, time) = (terrain.width as usize, Seconds::from_ticks(self.world.tick));
        let cell = move |x: u32, y: u32| y as usize * width + x as usize;
        let row = move |y| self.world.tile_looks.range(cell(first.x, y)..cell(last.x, y));
        (first.y..last.y).flat_map(row).map(move |(&cell, &(sprite, clip))| {
            let middle = Vec2::new((cell % width) as f32, (cell / width) as f32) + 0.5;
            let figure = Figure::sprite(sprite, middle).playing(clip, time).on(Plane::Ground);
            Shown { figure: Packed(figure), text: String::new() }
        })
    }

    /// Takes the cues that have gathered since the last scene.
    pub fn scene(&mut self, with_tree: bool) -> Scene {
        let (run, offer): (Run, Offer) = (self.world.global(), self.world.global());
        let offer_title = self.world.names.text(offer.title).unwrap_or_default();
        let every_layer = crate::view::mask_of(&emberkeep_api::Filter::all(Layers::ALL));
        let mut tree = Vec::new();
        if with_tree && self.view.bodies.prepare(every_layer) {
            let nodes = self.view.bodies.tree.node_bounds();
            tree.extend(nodes.map(|(it, depth)| TreeBox { min: it.min, max: it.max, depth }));
        }
        Scene {
            tick: self.world.tick,
            run: Packed(run),
            room: Packed(self.world.global()),
            focus: self.world.get::<Body>(run.hero).map(|body| [body.previous, body.position]),
            offer: Packed(offer),
            offer_title: self.defs.catalog().phrases.reword(offer_title),
            figures: self.tiles_in_sight(run).chain(self.output.figures.iter().cloned()).collect(),
            cues: std::mem::take(&mut self.output.cues),
            tree,
        }
    }
}

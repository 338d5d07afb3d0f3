//! Draws the latest frame through a camera that follows the hero.

use super::effects::Effects;
use super::moment::{Moment, between};
use super::room::{self, Scenery};
use super::{blocks, figures, sprites};
use crate::art::{self, ImageChange, TILE, VIEW};
use crate::canvas::{Area, Canvas};
use crate::keymap::Keymap;
use crate::keys::Declared;
use crate::lettering::{Lettering, Letterings};
use crate::settings::Settings;
use crate::sheets::Sheets;
use emberkeep_api::{Figure, Outcome, Plane, TICKS_PER_SECOND};
use emberkeep_content::Content;
use emberkeep_draw::DrawList;
use emberkeep_sim::frame::{Scene, Sprite};
use emberkeep_text::Language;
use glam::Vec2;
use std::time::Instant;

/// How long effects play on once the simulation has stopped for a choice or for good, in ticks.
const AFTERMATH: f32 = 120.0;

/// One frame with no menu over it, and the images that the list names.
pub fn still(
    content: &Content,
    mut moment: Moment,
    language: Language,
) -> (DrawList, Vec<ImageChange>) {
    let (mut view, mut list) = (WorldView::new(), DrawList::default());
    let now = moment.at + std::time::Duration::from_secs(1) / TICKS_PER_SECOND;
    view.sheets.update(content);
    let letterings = Letterings::new(language, content);
    let keymap = Keymap { settings: &Settings::default(), declared: &Declared::all_in(content) };
    keymap.name_keys(&mut moment.scene, false, &letterings.usual);
    view.show(moment);
    view.draw(content, &letterings.usual, 0.0, now, &mut list);
    (list, view.sheets.take_changes().into_iter().chain(letterings.take_changes()).collect())
}

pub struct WorldView {
    pub sheets: Sheets,
    /// Game time over real time.
    pub speed: f32,
    pub moment: Option<Moment>,
    /// The figures of the tick before the moment's.
    earlier_figures: Vec<Figure>,
    effects: Effects,
    scenery: Scenery,
    order: sprites::Order,
    /// The last place of the hero, in pixels, where the camera stays after its death.
    focus: Vec2,
    pub camera: Vec2,
}

impl WorldView {
    pub fn new() -> Self {
        Self {
            sheets: Sheets::new(),
            speed: 1.0,
            moment: None,
            earlier_figures: Vec::new(),
            effects: Effects::new(),
            scenery: Scenery::default(),
            order: sprites::Order::default(),
            focus: Vec2::ZERO,
            camera: Vec2::ZERO,
        }
    }

    /// Where the hero is in the view, if there is one.
    pub fn hero(&self) -> Option<Vec2> {
        self.moment.as_ref()?.scene.focus.map(|_| self.focus - self.camera)
    }

    /// The last page that mods drew, laid out, with its choice of this number in view.
    pub fn page(&self, lettering: &Lettering, selected: usize) -> Vec<blocks::Placed<'_>> {
        let groups = self.moment.iter().flat_map(|it| blocks::groups(&it.scene.figures));
        let page = groups.filter(blocks::Block::is_page).last();
        page.map(|it| it.into_page(selected, lettering, &self.sheets)).unwrap_or_default()
    }

    pub fn show(&mut self, mut moment: Moment) {
        // A reload shows the same tick again, which must not move again.
        let repeated = self.moment.as_ref().filter(|it| it.scene.tick == moment.scene.tick);
        moment.at = repeated.map_or(moment.at, |it| it.at);
        let scene = &moment.scene;
        let last = self.moment.as_ref().map(|it| &it.scene);
        let last = last.filter(|last| last.room == scene.room && last.tick <= scene.tick);
        self.earlier_figures.clear();
        match last {
            Some(last) if last.tick + 1 == scene.tick => {
                self.earlier_figures.extend(last.figures.iter().map(|it| it.figure.0));
            }
            Some(_) => {}
            None => {
                self.effects = Effects::new();
                self.focus = scene.room.0.start * TILE;
            }
        }
        self.effects.start(&scene.cues, scene.tick, &self.sheets);
        self.moment = Some(moment);
    }

    /// Starts `list` anew with the room and the mods' HUD. `shake` scales the shaking of the
    /// screen. Says whether it would look different a little later.
    pub fn draw(
        &mut self,
        content: &Content,
        lettering: &Lettering,
        shake: f32,
        now: Instant,
        list: &mut DrawList,
    ) -> bool {
        begin(list);
        let Some(Moment { scene, sprites, at, .. }) = &self.moment else { return false };
        let ticks = now.saturating_duration_since(*at).as_secs_f32() * TICKS_PER_SECOND as f32;
        let has_stopped =
            scene.run.0.outcome != Outcome::Running || !scene.offer.0.options.is_empty();
        let limit = if has_stopped { AFTERMATH } else { 1.0 };
        let elapsed = (ticks * self.speed).min(limit);
        let (progress, clock) = (elapsed.min(1.0), f64::from(scene.tick) + f64::from(elapsed));

        if let Some([previous, position]) = scene.focus {
            self.focus = between(previous, position, progress);
        }
        self.effects.expire(clock);
        self.camera = room::camera(scene.room.0.size * TILE, self.focus);
        let camera = self.camera + (self.effects.shake(clock) * shake).round();
        list.camera = camera.as_ivec2().into();
        list.backdrop = Some(self.scenery.of(&scene.room.0, content));
        list.millis = u64::from(scene.tick) * 1000 / u64::from(TICKS_PER_SECOND);

        let sheets = &self.sheets;
        let figures = |canvas: &mut Canvas<'_>, plane| {
            figures::draw(canvas, plane, &scene.figures, &self.earlier_figures, progress, sheets);
        };
        let world = &mut Canvas::new(&mut list.world, camera, lettering);
        self.order.sort(sprites, progress, sheets, world.view);
        figures(world, Plane::Ground);
        self.effects.draw(world, Plane::Ground, clock, sheets);
        self.order.draw_bodies(world);
        let is_hero = |it: &&Sprite| {
            scene.focus == Some([it.previous, it.position]) && it.flags & Sprite::CREATURE != 0
        };
        if let Some(hero) = sprites.iter().find(is_hero) {
            sprites::show_through(world, hero, progress, sheets);
        }
        self.effects.draw(world, Plane::Air, clock, sheets);
        figures(world, Plane::Air);
        self.order.draw_shots(world);
        draw_tree(world, scene);
        let hud = &mut Canvas::new(&mut list.screen, Vec2::ZERO, lettering);
        figures(hud, Plane::Hud);
        blocks::draw(hud, &scene.figures, sheets);
        self.effects.draw(hud, Plane::Hud, clock, sheets);
        elapsed < 1.0 || (elapsed < limit && !self.effects.is_empty())
    }
}

/// Empties a list, keeping its memory.
fn begin(list: &mut DrawList) {
    (list.size, list.clear) = (VIEW.as_uvec2().into(), art::INK);
    (list.camera, list.backdrop) = ([0; 2], None);
    list.world.clear();
    list.screen.clear();
}

fn draw_tree(canvas: &mut Canvas<'_>, scene: &Scene) {
    const BY_DEPTH: [art::Rgba; 5] = [art::BLOOD, art::GOLD, art::LEAF, art::SKY, art::VIOLET];
    for node in &scene.tree {
        let color = art::faded(BY_DEPTH[usize::from(node.depth) % BY_DEPTH.len()], 0.7);
        canvas.outline(Area { corner: node.min * TILE, size: (node.max - node.min) * TILE }, color);
    }
}

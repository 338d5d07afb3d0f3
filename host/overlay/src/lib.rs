//! The tools of `emberkeep dev`: a dock beside the game, a bar under it, and shapes over it.
//!
//! An [`Overlay`] is told a session's [`Update`]s and answers with [`Control`]s. It knows egui, but
//! no window and no GPU.

mod budget;
mod combat;
mod console;
mod fields;
mod inspector;
mod layers;
mod spawner;
mod style;
mod timeline;
mod tuning;
mod view;

pub use egui;
pub use view::View;

use egui::{Context, Panel, Shape, Ui};
use emberkeep_api::__private::Named;
use emberkeep_api::Damage;
use emberkeep_content::Content;
use emberkeep_session::{Control, Update, Watch};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tab {
    Inspect,
    Spawn,
    Tune,
    Combat,
    Time,
    Log,
}

/// All the panels, and what they have been told.
pub struct Overlay {
    is_open: bool,
    tab: Tab,
    view: View,
    content: Arc<Content>,
    budget: budget::Budget,
    combat: combat::CombatLog,
    console: console::Console,
    inspector: inspector::Inspector,
    layers: layers::Layers,
    spawner: spawner::Spawner,
    timeline: timeline::Timeline,
    tuning: tuning::Tuning,
    /// What the session was last asked to tell.
    watch: Watch,
    controls: Vec<Control>,
}

impl Overlay {
    /// The width of the dock and the height of the bar, in points. The game goes in the rest.
    pub const MARGIN: [f32; 2] = [360.0, 60.0];

    /// Open panels, which give `context` their look. New patch mods go in `mods_folder`.
    pub fn new(context: &Context, mods_folder: PathBuf) -> Self {
        style::apply(context);
        Self {
            is_open: true,
            tab: Tab::Inspect,
            view: View::default(),
            content: Arc::default(),
            budget: Default::default(),
            combat: Default::default(),
            console: Default::default(),
            inspector: Default::default(),
            layers: Default::default(),
            spawner: Default::default(),
            timeline: Default::default(),
            tuning: tuning::Tuning::new(mods_folder),
            watch: Watch::default(),
            controls: Vec::new(),
        }
    }

    /// Whether the panels are on show.
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Shows or hides them. Hidden, they ask the session for nothing.
    pub fn toggle(&mut self) {
        self.is_open = !self.is_open;
    }

    /// Whether they hold the game still.
    pub fn is_paused(&self) -> bool {
        self.timeline.is_paused
    }

    /// Says where the room is on the screen.
    pub fn set_view(&mut self, view: View) {
        self.view = view;
    }

    /// Takes in news from the session.
    pub fn note(&mut self, update: &Update) {
        match update {
            Update::Frame(frame) => self.timeline.tick = frame.scene.tick,
            Update::Timeline(reach) => self.timeline.set_reach(reach.clone()),
            Update::Content(content, mods) => {
                self.content = content.clone();
                self.tuning.set_content(content.clone(), mods.clone());
            }
            Update::Event(event) => {
                self.console.note(event, self.timeline.tick);
                self.timeline.note(event);
            }
            Update::Sighting(sighting) => {
                self.inspector.see(sighting);
                self.layers.geometry = sighting.geometry.clone();
            }
            Update::Entities(all) => self.inspector.list(all),
            Update::Picked(entity) => self.inspector.select(*entity),
            Update::Journal { from, entries } => self.combat.add(*from, entries),
            Update::Timings(timings) => self.budget.add(timings),
            _ => {}
        }
    }

    /// What it has to ask of the session, but for pausing.
    pub fn take_controls(&mut self) -> Vec<Control> {
        let watch = if self.is_open { self.wanted() } else { Watch::default() };
        if watch != self.watch {
            self.watch = watch.clone();
            self.controls.push(Control::Watch(watch));
        }
        self.controls.extend(self.tuning.take_controls());
        std::mem::take(&mut self.controls)
    }

    fn wanted(&self) -> Watch {
        Watch {
            entity: self.inspector.selected,
            entities: self.tab == Tab::Inspect && self.inspector.is_listing(),
            survey: self.layers.survey(&self.view, self.inspector.selected),
            events: vec![Damage::NAME.to_owned()],
            timings: self.tab == Tab::Time,
        }
    }

    /// What to draw over the room, within its view. It is cheap enough for every frame.
    pub fn shapes(&self) -> Vec<Shape> {
        let layers = self.layers.shapes(&self.view);
        let all = layers.into_iter().chain(self.inspector.marker(&self.view));
        all.filter(|_| self.is_open).collect()
    }

    /// Lays out the dock and the bar.
    pub fn show(&mut self, ui: &mut Ui) {
        if !self.is_open {
            return;
        }
        let [width, height] = Self::MARGIN;
        let dock = Panel::right("dock").exact_size(width).resizable(false);
        dock.frame(style::panel()).show(ui, |ui| self.dock(ui));
        let bar = Panel::bottom("bar").exact_size(height).resizable(false);
        bar.frame(style::panel()).show(ui, |ui| {
            self.timeline.show(ui, &mut self.controls);
            self.layers.show(ui);
        });
        let click =
            ui.input(|it| it.pointer.interact_pos().filter(|_| it.pointer.primary_pressed()));
        let is_picking = self.tab == Tab::Inspect && !self.inspector.is_pinned;
        if let Some(place) =
            click.and_then(|it| self.view.place_under(ui, it)).filter(|_| is_picking)
        {
            self.controls.push(Control::Pick(place));
        }
    }

    fn dock(&mut self, ui: &mut Ui) {
        use Tab::*;
        ui.horizontal(|ui| {
            for tab in [Inspect, Spawn, Tune, Combat, Time, Log] {
                let has_news = match tab {
                    Tune => self.tuning.has_changes(),
                    Log => self.console.has_problems(),
                    _ => false,
                };
                let button = ui.selectable_value(&mut self.tab, tab, format!("{tab:?}"));
                if has_news {
                    let color = if tab == Log { style::BAD } else { style::ACCENT };
                    ui.painter().circle_filled(
                        button.rect.right_top() + egui::vec2(-3.0, 4.0),
                        3.0,
                        color,
                    );
                }
            }
        });
        ui.separator();
        let status =
            Panel::bottom("status").frame(egui::Frame::NONE.inner_margin(egui::vec2(0.0, 4.0)));
        if status.resizable(false).show(ui, |ui| self.console.show_status(ui)).inner {
            self.tab = Log;
        }
        let mut commands = Vec::new();
        ui.push_id(self.tab as u8, |ui| match self.tab {
            Inspect => self.inspector.show(ui, &self.content, &mut commands),
            Spawn => self.spawner.show(ui, &self.content, &self.view, &mut commands),
            Tune => self.tuning.show(ui),
            Combat => {
                if let Some(tick) = self.combat.show(ui, self.timeline.reach()) {
                    self.timeline.go_to(tick, &mut self.controls);
                }
            }
            Time => self.budget.show(ui),
            Log => self.console.show(ui),
        });
        if !commands.is_empty() {
            // A loop would ignore them.
            self.timeline.stop_looping(&mut self.controls);
        }
        self.controls.extend(commands.into_iter().map(Control::Command));
    }
}

//! The developer's panel: what the game is doing, and control over its time.

use crate::display::Display;
use emberkeep_api::TICKS_PER_SECOND;
use emberkeep_content::printable;
use emberkeep_render::Panels;
use emberkeep_render::egui::{self, Color32, RichText, Ui, ViewportId};
use emberkeep_screen::Screen;
use emberkeep_session::{Control, Event, TickTimes, Update};
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::time::{Duration, Instant};
use winit::event::WindowEvent;
use winit::window::Window;

const LOG_LINES: usize = 200;
/// Figures that change at every tick are shown this often.
const REFRESH: Duration = Duration::from_millis(200);
const SPEEDS: [f32; 4] = [0.1, 0.25, 0.5, 1.0];
/// How much a loop repeats when there has been no rewind to start it from, in ticks.
const USUAL_LOOP: u32 = 5 * TICKS_PER_SECOND;

pub struct Panel {
    input: egui_winit::State,
    is_open: bool,
    painted: Instant,
    due: Option<Instant>,
    shown: Shown,
}

#[derive(Default)]
struct Shown {
    adapter: String,
    build: String,
    log: VecDeque<String>,
    alive: BTreeMap<String, u32>,
    tick_ms: TickTimes,
    tick: u32,
    timeline: Range<u32>,
    is_paused: bool,
    speed: f32,
    repeating: Option<Range<u32>>,
    controls: Vec<Control>,
}

impl Panel {
    pub fn new(display: &Display) -> Self {
        let (window, renderer, now) = (display.window(), display.renderer(), Instant::now());
        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        context.all_styles_mut(|style| {
            style.animation_time = 0.0;
            style.visuals.window_shadow = egui::Shadow::NONE;
            style.visuals.window_fill = Color32::from_rgba_unmultiplied(13, 10, 20, 225);
            style.interaction.selectable_labels = false;
        });
        let (scale, limit) = (window.scale_factor() as f32, renderer.texture_limit() as usize);
        let input = egui_winit::State::new(
            context,
            ViewportId::ROOT,
            window,
            Some(scale),
            None,
            Some(limit),
        );
        let (adapter, build) =
            (renderer.adapter_name().to_owned(), "Watching for changes".to_owned());
        let shown = Shown { adapter, build, speed: 1.0, ..Shown::default() };
        Self { input, is_open: true, painted: now, due: Some(now), shown }
    }

    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn is_paused(&self) -> bool {
        self.shown.is_paused
    }

    pub fn toggle(&mut self) {
        (self.is_open, self.due) = (!self.is_open, Some(self.painted));
    }

    pub fn next_change(&self) -> Option<Instant> {
        self.due
    }

    pub fn take_controls(&mut self) -> Vec<Control> {
        std::mem::take(&mut self.shown.controls)
    }

    fn repaint_after(&mut self, wait: Duration) {
        if self.is_open {
            self.due = self.due.into_iter().chain(self.painted.checked_add(wait)).min();
        }
    }

    /// Says whether the event was meant for the panel. Keys never are: they play the game.
    pub fn takes(&mut self, window: &Window, event: &WindowEvent) -> bool {
        use WindowEvent::*;
        let is_mouse = matches!(
            event,
            CursorMoved { .. } | CursorLeft { .. } | MouseInput { .. } | MouseWheel { .. }
        );
        if !(matches!(event, Resized(_) | ScaleFactorChanged { .. }) || (is_mouse && self.is_open))
        {
            return false;
        }
        self.repaint_after(Duration::ZERO);
        self.input.on_window_event(window, event).consumed
    }

    pub fn note(&mut self, update: &Update) {
        let shown = &mut self.shown;
        match update {
            Update::Frame(frame) => shown.tick = frame.scene.tick,
            Update::Timeline(timeline) => shown.timeline = timeline.clone(),
            Update::Event(event) => shown.note(event),
            _ => return,
        }
        self.repaint_after(REFRESH);
    }

    /// `None` if it looks as it did.
    pub fn paint(&mut self, window: &Window, screen: &Screen, now: Instant) -> Option<Panels> {
        self.due.take_if(|due| *due <= now)?;
        self.painted = now;
        if !self.is_open {
            return Some(Panels::default());
        }
        let context = self.input.egui_ctx().clone();
        let output = context.run_ui(self.input.take_egui_input(window), |ui| {
            let frame = egui::Window::new("Developer (F1)").default_pos([8.0, 64.0]);
            frame
                .default_width(230.0)
                .resizable([true, false])
                .show(ui.ctx(), |ui| self.shown.lay_out(ui, screen));
        });
        if let Some(viewport) = output.viewport_output.get(&ViewportId::ROOT) {
            self.repaint_after(viewport.repaint_delay);
        }
        let egui::FullOutput { shapes, textures_delta, pixels_per_point, .. } = output;
        Some(Panels {
            primitives: context.tessellate(shapes, pixels_per_point),
            textures_delta,
            pixels_per_point,
        })
    }
}

impl Shown {
    fn note(&mut self, event: &Event) {
        match event {
            Event::Building { mods } => self.build = format!("Building {}…", mods.join(", ")),
            Event::Built { seconds } => self.build = format!("The last build took {seconds:.2} s"),
            Event::Status { alive, tick_ms, .. } => {
                (self.alive, self.tick_ms) = (alive.clone(), *tick_ms)
            }
            Event::Log { mod_id, message } => self.log(&format!("{mod_id}: {message}")),
            Event::Note { message } => self.log(message),
            Event::Reloaded { mod_id, tick, .. } => {
                self.log(&format!("{mod_id} reloaded at tick {tick}"))
            }
            Event::Fault { mod_id, message, .. } => {
                self.log(&format!("{mod_id} failed: {message}"))
            }
            _ => {}
        }
    }

    fn log(&mut self, line: &str) {
        self.log.push_back(printable(line));
        self.log.drain(..self.log.len().saturating_sub(LOG_LINES));
    }

    fn lay_out(&mut self, ui: &mut Ui, screen: &Screen) {
        let TickTimes { p50, p99, .. } = self.tick_ms;
        ui.label(&self.build);
        ui.label(format!("Tick {}: {p50:.2} ms, p99 {p99:.2}", self.tick))
            .on_hover_text(&self.adapter);
        ui.separator();
        self.time_controls(ui);
        ui.separator();
        section(ui, "Problems", screen.problems().count(), |ui| {
            for problem in screen.problems() {
                ui.label(RichText::new(problem.to_string()).monospace().color(Color32::LIGHT_RED));
            }
        });
        section(ui, "Entities", self.alive.values().sum::<u32>() as usize, |ui| {
            for (id, count) in &self.alive {
                ui.monospace(format!("{count:>5} {id}"));
            }
        });
        section(ui, "Log", self.log.len(), |ui| {
            for line in self.log.iter().rev() {
                ui.label(line);
            }
        });
    }

    fn time_controls(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.toggle_value(&mut self.is_paused, "Pause");
            if ui.button("Step").clicked() {
                self.is_paused = true;
                self.controls.push(Control::Step);
            }
            let mut repeats = self.repeating.is_some();
            let hint =
                "Repeats from the slider's tick to the latest, or else the last five seconds";
            if ui.toggle_value(&mut repeats, "Loop").on_hover_text(hint).changed() {
                self.repeating = repeats.then(|| loop_of(self.tick, &self.timeline));
                self.is_paused &= !repeats;
                self.controls.push(Control::Loop(self.repeating.clone()));
            }
        });
        ui.horizontal(|ui| {
            ui.label("Speed");
            for speed in SPEEDS {
                if ui.selectable_value(&mut self.speed, speed, format!("{speed}×")).changed() {
                    self.controls.push(Control::Speed(speed));
                }
            }
        });
        ui.spacing_mut().slider_width = 160.0;
        let (mut tick, Range { start, end }) = (self.tick, self.timeline.clone());
        let slider = egui::Slider::new(&mut tick, start..=end.max(self.tick).max(start));
        let slider =
            slider.clamping(egui::SliderClamping::Edits).smart_aim(false).show_value(false);
        if ui.add(slider.text("Rewind")).changed() {
            (self.is_paused, self.tick) = (true, tick);
            self.controls.push(Control::Rewind(tick));
        }
    }
}

fn loop_of(tick: u32, timeline: &Range<u32>) -> Range<u32> {
    if tick + TICKS_PER_SECOND / 2 < timeline.end {
        return tick..timeline.end;
    }
    tick.saturating_sub(USUAL_LOOP).max(timeline.start)..tick
}

fn section(ui: &mut Ui, name: &str, count: usize, body: impl FnOnce(&mut Ui)) {
    egui::CollapsingHeader::new(format!("{name} ({count})")).id_salt(name).show(ui, |ui| {
        egui::ScrollArea::vertical().max_height(160.0).auto_shrink([false, true]).show(ui, body);
    });
}

//! Control over time: pause, step, slow motion, rewind and loop.

use crate::style::{self, clock};
use egui::{Color32, Rect, RichText, Sense, Stroke, Ui, vec2};
use emberkeep_api::TICKS_PER_SECOND;
use emberkeep_session::{Control, Event};
use std::ops::Range;

const SPEEDS: [f32; 5] = [0.1, 0.25, 0.5, 1.0, 4.0];
/// How much a loop repeats when there has been no rewind to start it from, in ticks.
const USUAL_LOOP: u32 = 5 * TICKS_PER_SECOND;
const MAX_MARKS: usize = 256;

pub struct Timeline {
    pub tick: u32,
    /// The ticks that can be gone to, the end included.
    reach: Range<u32>,
    pub is_paused: bool,
    speed: f32,
    repeating: Option<Range<u32>>,
    /// The ticks of reloads and faults.
    marks: Vec<(u32, Color32)>,
}

impl Default for Timeline {
    fn default() -> Self {
        Self { tick: 0, reach: 0..0, is_paused: false, speed: 1.0, repeating: None, marks: vec![] }
    }
}

impl Timeline {
    pub fn note(&mut self, event: &Event) {
        match *event {
            Event::Reloaded { tick, .. } => self.marks.push((tick, style::GOOD)),
            Event::Fault { tick, .. } => self.marks.push((tick, style::BAD)),
            Event::Summary(_) => self.repeating = None,
            _ => {}
        }
        self.marks.drain(..self.marks.len().saturating_sub(MAX_MARKS));
    }

    pub fn reach(&self) -> &Range<u32> {
        &self.reach
    }

    pub fn set_reach(&mut self, reach: Range<u32>) {
        if reach.end < self.reach.end {
            // Another run has begun, or this one has taken another course.
            self.marks.retain(|(tick, _)| *tick <= reach.end);
        }
        self.reach = reach;
    }

    pub fn go_to(&mut self, tick: u32, controls: &mut Vec<Control>) {
        // A loop has no input for the ticks outside it.
        if self.repeating.as_ref().is_some_and(|it| !(it.start..=it.end).contains(&tick)) {
            self.stop_looping(controls);
        }
        (self.is_paused, self.tick) = (true, tick);
        controls.push(Control::Rewind(tick));
    }

    pub fn stop_looping(&mut self, controls: &mut Vec<Control>) {
        controls.extend(self.repeating.take().map(|_| Control::Loop(None)));
    }

    pub fn show(&mut self, ui: &mut Ui, controls: &mut Vec<Control>) {
        ui.horizontal(|ui| {
            let pause = egui::Button::new("Pause").selected(self.is_paused);
            self.is_paused ^= ui.add(pause).clicked();
            if ui.button("Step").on_hover_text("Runs one tick").clicked() {
                self.is_paused = true;
                controls.push(Control::Step);
            }
            let hint = "Repeats from here to the latest tick, or else the last five seconds, with \
                        the same input and each new edit";
            let repeat = egui::Button::new("Loop").selected(self.repeating.is_some());
            if ui.add(repeat).on_hover_text(hint).clicked() {
                let ticks = self.stretch_to_loop();
                self.repeating = (self.repeating.is_none() && !ticks.is_empty()).then_some(ticks);
                self.is_paused &= self.repeating.is_none();
                controls.push(Control::Loop(self.repeating.clone()));
            }
            let speeds = egui::ComboBox::from_id_salt("speed").width(56.0);
            speeds.selected_text(format!("{}×", self.speed)).show_ui(ui, |ui| {
                for speed in SPEEDS {
                    if ui.selectable_value(&mut self.speed, speed, format!("{speed}×")).changed() {
                        controls.push(Control::Speed(speed));
                    }
                }
            });
            ui.label(RichText::new(clock(self.tick)).monospace().color(style::BRIGHT))
                .on_hover_text(format!("Tick {}", self.tick));
            if let Some(tick) = self.track(ui).filter(|tick| *tick != self.tick) {
                self.go_to(tick, controls);
            }
        });
    }

    /// Returns the tick that it is being dragged to.
    fn track(&self, ui: &mut Ui) -> Option<u32> {
        let size = vec2(ui.available_width().max(24.0), ui.spacing().interact_size.y);
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
        let rail = rect.shrink2(vec2(5.0, 6.0));
        let (start, end) = (self.reach.start, self.reach.end.max(self.tick).max(self.reach.start));
        let length = (end - start).max(1) as f32;
        let x_of = |tick: u32| {
            rail.left() + rail.width() * (tick.clamp(start, end) - start) as f32 / length
        };
        let stretch = |from, to| Rect::from_x_y_ranges(x_of(from)..=x_of(to), rail.y_range());

        let painter = ui.painter();
        painter.rect_filled(rail, 3.0, style::WELL);
        painter.rect_filled(stretch(start, self.tick), 3.0, style::EDGE);
        if let Some(ticks) = &self.repeating {
            painter.rect_filled(stretch(ticks.start, ticks.end), 3.0, style::TEAL);
        }
        for &(tick, color) in self.marks.iter().filter(|(tick, _)| (start..=end).contains(tick)) {
            painter.vline(x_of(tick), rail.y_range().expand(3.0), Stroke::new(2.0, color));
        }
        painter.circle_filled(egui::pos2(x_of(self.tick), rail.center().y), 6.0, style::ACCENT);

        let response = response.on_hover_text("Drag to rewind. Reloads are green, and faults red.");
        let along = (response.interact_pointer_pos()?.x - rail.left()) / rail.width();
        Some((start + (along.max(0.0) * length).round() as u32).min(end))
    }

    fn stretch_to_loop(&self) -> Range<u32> {
        if self.tick + TICKS_PER_SECOND / 2 < self.reach.end {
            return self.tick..self.reach.end;
        }
        self.tick.saturating_sub(USUAL_LOOP).max(self.reach.start)..self.tick
    }
}

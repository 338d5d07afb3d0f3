//! An overlay on a live session, with hands and eyes.

use emberkeep_overlay::egui::{self, Event, Key, Modifiers, Pos2, Rect, Shape, pos2, vec2};
use emberkeep_overlay::{Overlay, View};
use emberkeep_session::{Control, Frame, Live, Options, RunRequest, Session, Update};
use emberkeep_tests::Scratch;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Long enough for a very busy machine. No test depends on being quick.
const PATIENCE: Duration = Duration::from_secs(120);
pub const VIEW: View = View {
    rect: Rect { min: Pos2::ZERO, max: pos2(640.0, 400.0) },
    origin: pos2(64.0, 28.0),
    tile: 16.0,
};

/// The clock stands still: ticks run only by [`Rig::step`].
pub struct Rig {
    pub overlay: Overlay,
    pub frame: Option<Frame>,
    pub content: Arc<emberkeep_content::Content>,
    live: Live,
    context: egui::Context,
    time: f64,
    /// The text on show, and where.
    texts: Vec<(String, Rect)>,
    /// All that the overlay has asked of the session.
    pub asked: Vec<Control>,
}

impl Rig {
    /// A run in the arena with the mods in `scratch`, after its first tick.
    pub fn start(scratch: &Scratch, mods: &[&str], run: RunRequest) -> Self {
        Self::with(
            scratch,
            Options {
                mods: mods.iter().map(|it| scratch.path(it)).collect(),
                ..Options::default()
            },
            run,
        )
    }

    pub fn with(scratch: &Scratch, options: Options, run: RunRequest) -> Self {
        let options = Options {
            home: scratch.path("home"),
            unsupervised: true,
            watch: true,
            dev: true,
            threads: 1,
            ..options
        };
        let live = Live::start(Session::open(options, Arc::new(|_| {})).unwrap(), || {});
        live.send(Control::Pause(true));
        live.send(Control::Speed(0.01));
        live.send(Control::Begin(RunRequest { seed: Some(3), ..run }));
        live.send(Control::Pause(true));
        let context = egui::Context::default();
        let mut overlay = Overlay::new(&context, scratch.root().into());
        overlay.set_view(VIEW);
        let mut rig = Self {
            overlay,
            frame: None,
            content: Arc::default(),
            live,
            context,
            time: 0.0,
            texts: vec![],
            asked: vec![],
        };
        rig.step(1);
        rig
    }

    pub fn finish(self) -> Session {
        self.live.finish()
    }

    pub fn tick(&self) -> u32 {
        self.frame.as_ref().map_or(0, |it| it.scene.tick)
    }

    pub fn step(&mut self, ticks: u32) {
        self.lay_out(vec![]);
        let end = self.tick() + ticks;
        (0..ticks).for_each(|_| self.live.send(Control::Step));
        self.wait("the ticks", |rig| rig.tick() >= end);
    }

    /// Runs one tick, which in a loop may be an earlier one, and returns it.
    pub fn step_anywhere(&mut self) -> u32 {
        let before = self.tick();
        self.live.send(Control::Step);
        self.wait("another tick", |rig| rig.tick() != before);
        self.tick()
    }

    fn lay_out(&mut self, events: Vec<Event>) {
        for update in self.live.updates() {
            self.overlay.note(&update);
            match update {
                Update::Frame(frame) => self.frame = Some(frame),
                Update::Content(content, _) => self.content = content,
                _ => {}
            }
        }
        self.time += 0.1;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1000.0, 900.0)));
        let input =
            egui::RawInput { screen_rect, time: Some(self.time), events, ..Default::default() };
        let mut output = self.context.run_ui(input, |ui| self.overlay.show(ui));
        output.textures_delta.clear();
        self.texts.clear();
        output.shapes.iter().for_each(|it| gather(&it.shape, &mut self.texts));
        for control in self.overlay.take_controls() {
            self.asked.push(control.clone());
            self.live.send(control);
        }
    }

    #[track_caller]
    pub fn wait(&mut self, what: &str, done: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.lay_out(vec![]);
            if done(self) {
                return;
            }
            assert!(Instant::now() < deadline, "never saw {what} in {:#?}", self.lines());
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// The text of the dock, line by line, with a `|` between the parts of a line.
    pub fn lines(&self) -> Vec<String> {
        let mut texts =
            Vec::from_iter(self.texts.iter().filter(|(_, at)| at.left() > VIEW.rect.right()));
        texts.sort_by(|a, b| a.1.center().y.total_cmp(&b.1.center().y));
        let lines = texts.chunk_by_mut(|a, b| b.1.center().y - a.1.center().y < 5.0).map(|line| {
            line.sort_by(|a, b| a.1.left().total_cmp(&b.1.left()));
            Vec::from_iter(line.iter().map(|(text, _)| text.as_str())).join("|")
        });
        lines.collect()
    }

    pub fn shows(&self, part: &str) -> bool {
        self.lines().iter().any(|line| line.contains(part))
    }

    #[track_caller]
    pub fn see(&mut self, part: &str) {
        self.wait(part, |rig| rig.shows(part));
    }

    /// Where exactly this text is, once it is on show.
    #[track_caller]
    pub fn find(&mut self, text: &str) -> Rect {
        let place = |rig: &Self| rig.texts.iter().find(|(it, _)| it == text).map(|(_, at)| *at);
        self.wait(text, |rig| place(rig).is_some());
        self.lay_out(vec![]);
        place(self).unwrap()
    }

    /// The middle of a small widget with no text, at the end of a label's line.
    #[track_caller]
    pub fn beside(&mut self, label: &str) -> Pos2 {
        pos2(972.0, self.find(label).center().y)
    }

    /// The middle of the last text on the line of a label.
    #[track_caller]
    pub fn end_of_line(&mut self, label: &str) -> Pos2 {
        let label = self.find(label).center();
        let line =
            self.texts.iter().map(|(_, at)| at.center()).filter(|at| (at.y - label.y).abs() < 5.0);
        line.max_by(|a, b| a.x.total_cmp(&b.x)).unwrap()
    }

    /// Presses at the first point, and lets go at the last.
    pub fn drag(&mut self, points: &[Pos2]) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: egui::PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        // Long enough after the last not to be a double click.
        self.time += 1.0;
        self.lay_out(vec![Event::PointerMoved(points[0])]);
        self.lay_out(vec![button(points[0], true)]);
        points[1..].iter().for_each(|&point| self.lay_out(vec![Event::PointerMoved(point)]));
        self.lay_out(vec![button(points[points.len() - 1], false)]);
        self.lay_out(vec![Event::PointerGone]);
    }

    #[track_caller]
    pub fn click(&mut self, text: &str) {
        let point = self.find(text).center();
        self.drag(&[point]);
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        let event =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.lay_out(vec![event(true), event(false)]);
    }

    /// Replaces the text of the box at a point.
    pub fn type_at(&mut self, point: Pos2, text: &str) {
        self.drag(&[point]);
        self.press(Modifiers::COMMAND, Key::A);
        self.lay_out(vec![Event::Text(text.into())]);
        self.press(Modifiers::NONE, Key::Enter);
        self.lay_out(vec![]);
    }

    /// Types into the box on a label's line.
    #[track_caller]
    pub fn enter(&mut self, label: &str, text: &str) {
        let point = self.end_of_line(label);
        self.type_at(point, text);
    }

    /// Opens a tab, and types into the box at its top.
    pub fn search(&mut self, tab: &str, words: &str) {
        self.click(tab);
        let below = self.find(tab).center() + vec2(0.0, 36.0);
        self.type_at(below, words);
    }

    /// A value of the data in play, as TOML.
    pub fn value(&self, key: &str) -> String {
        self.content.explain(key).unwrap()[0].value.to_string()
    }

    /// Gives a value in the tuning panel, and waits until the game has it.
    #[track_caller]
    pub fn tune(&mut self, key: &str, value: &str) {
        let tunable = self.content.explain(key).unwrap().remove(0);
        self.search("Tune", &tunable.key);
        self.enter(&tunable.field.join("."), value);
        self.wait(key, |rig| rig.value(key).trim_matches('"') == value);
    }
}

fn gather(shape: &Shape, texts: &mut Vec<(String, Rect)>) {
    match shape {
        Shape::Vec(shapes) => shapes.iter().for_each(|it| gather(it, texts)),
        Shape::Text(text) if !text.galley.is_empty() => {
            texts.push((text.galley.text().into(), text.visual_bounding_rect()))
        }
        _ => {}
    }
}

pub fn with(spawns: &[&str], gifts: &[&str]) -> RunRequest {
    RunRequest {
        spawns: spawns.iter().map(|it| (it.to_string(), 1)).collect(),
        gifts: gifts.iter().map(ToString::to_string).collect(),
        ..RunRequest::default()
    }
}

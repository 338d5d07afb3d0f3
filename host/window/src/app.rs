//! The event loop.

use crate::bridge::Bridge;
use crate::display::{self, Display};
use crate::launch::{Launch, Offer, language_defaults};
use crate::mods::Mods;
use crate::panel::Panel;
use crate::sound::Speaker;
use crate::{keys, pad};
use emberkeep_files::Problem;
use emberkeep_overlay::Overlay;
use emberkeep_screen::{Button, Defaults, Page, Screen, ScreenOptions, Touch};
use emberkeep_session::{Control, Event, Live, Reporter, Session};
use std::time::Instant;
use winit::application::ApplicationHandler;
use winit::event::{ElementState, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

/// How far a touchpad scrolls for one notch of a wheel, in pixels.
const NOTCH: f32 = 40.0;

/// What another thread wakes the loop for.
pub enum News {
    Session,
    Pad(Touch),
}

struct App {
    screen: Screen,
    /// Until the loop ends, when it gives the session back.
    bridge: Option<Bridge>,
    session: Option<Session>,
    display: Option<Display>,
    /// Made with the display, if it is wanted.
    panel: Option<Panel>,
    wants_panel: bool,
    /// Unknown until the window system says.
    has_focus: Option<bool>,
    /// Notches of the wheel not yet acted on.
    scrolled: f32,
    is_stale: bool,
    failure: Option<Problem>,
}

pub fn run(
    events: EventLoop<News>,
    mut session: Session,
    launch: Launch,
    report: Reporter,
) -> Result<Session, Problem> {
    let Launch { home, run, skip_title, is_unscored, dev, redraw, language, offer } = launch;
    if skip_title && offer.is_none() {
        session.begin(&run)?;
    }
    let defaults =
        Defaults { redraw: redraw.map(display::setting_of), ..language_defaults(language) };
    let options = ScreenOptions { skip_title, is_unscored, dev, defaults };
    let mut screen = Screen::new(&home, options, Instant::now());
    screen.set_profile_folder(&session.profile_folder(), Instant::now());
    let waker = || {
        let proxy = events.create_proxy();
        // Sending fails only once the loop has ended, when nobody needs waking.
        move || drop(proxy.send_event(News::Session))
    };
    let mut mods = Mods::new(&session, waker());
    if let Some(Offer { file, made_with }) = offer {
        mods.try_opening(Some(file), made_with, Control::Begin(run.clone()));
    }
    let live = Live::start(session, waker());
    let for_pads = events.create_proxy();
    pad::watch(move |event| for_pads.send_event(News::Pad(event)).is_ok());

    let mut app = App {
        screen,
        bridge: Some(Bridge::new(live, mods, run, Speaker::open(), report)),
        session: None,
        display: None,
        panel: None,
        wants_panel: dev,
        has_focus: None,
        scrolled: 0.0,
        is_stale: true,
        failure: None,
    };
    let ended = events
        .run_app(&mut app)
        .map_err(|error| Problem::new(format!("the window was lost: {error}")));
    app.finish();
    app.failure.map_or(ended, Err).map(|()| app.session.expect("the bridge has given it back"))
}

impl App {
    fn finish(&mut self) {
        self.session = self.bridge.take().map(Bridge::finish).or(self.session.take());
    }

    fn exchange(&mut self, events: &ActiveEventLoop, now: Instant) {
        let Some(bridge) = self.bridge.as_mut().filter(|_| self.display.is_some()) else { return };
        self.is_stale |= bridge.exchange(&mut self.screen, self.panel.as_mut(), now);
        if bridge.has_quit() {
            events.exit();
        }
    }

    /// Passes on all news, and asks for a frame or to be woken when one is due.
    fn catch_up(&mut self, events: &ActiveEventLoop) {
        let now = Instant::now();
        self.exchange(events, now);
        let panel = self.panel.as_ref().and_then(Panel::next_change);
        let due = [self.is_stale.then_some(now), self.screen.next_change(), panel];
        let due = due.into_iter().flatten().min();
        let wake = self.display.as_mut().and_then(|display| display.schedule(due, now));
        events.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn fail(&mut self, events: &ActiveEventLoop, problem: Problem) {
        self.failure.get_or_insert(problem);
        events.exit();
    }

    fn button(&mut self, button: Button, state: ElementState, now: Instant) {
        match &mut self.panel {
            _ if !state.is_pressed() => self.screen.touch(Touch::Released(button), now),
            Some(panel) if button == Button::key("F1") => panel.toggle(),
            _ => self.screen.touch(Touch::Pressed(button), now),
        }
    }

    fn write(&mut self, event: &KeyEvent, now: Instant) {
        let text = event.logical_key.to_text().filter(|_| event.state.is_pressed());
        self.screen.touch(Touch::Wrote(text.unwrap_or_default().into()), now);
    }

    fn scroll(&mut self, delta: MouseScrollDelta, now: Instant) {
        self.scrolled += match delta {
            MouseScrollDelta::LineDelta(_, lines) => lines,
            MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / NOTCH,
        };
        if self.scrolled.abs() >= 1.0 {
            let is_down = std::mem::take(&mut self.scrolled) < 0.0;
            self.screen.touch(Touch::Scrolled { is_down }, now);
        }
    }

    /// The wait comes first, so that the picture is of the latest tick.
    fn redraw(&mut self, events: &ActiveEventLoop) {
        self.display.iter_mut().for_each(Display::wait);
        let now = Instant::now();
        self.exchange(events, now);
        let Some(display) = &mut self.display else { return };
        self.is_stale = false;
        if let Err(problem) = display.draw(events, &mut self.screen, self.panel.as_mut(), now) {
            self.fail(events, problem);
        }
    }
}

impl ApplicationHandler<News> for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.display.is_some() {
            return;
        }
        self.screen.set_takes_drops(!display::is_wayland(events));
        let margin = if self.wants_panel { Overlay::MARGIN } else { [0.0; 2] };
        match Display::open(events, &self.screen.settings(), margin) {
            Ok(display) => {
                self.panel = self
                    .wants_panel
                    .then(|| Panel::new(display.window(), display.renderer().texture_limit()));
                for (name, why) in display.renderer().passed_over() {
                    let used = display.renderer().adapter_name();
                    let message = format!("drawing with {used}, because {name} failed: {why}");
                    if let Some(bridge) = &self.bridge {
                        (bridge.report)(&Event::Note { message });
                    }
                }
                self.display = Some(display);
            }
            Err(problem) => self.fail(events, problem),
        }
    }

    fn user_event(&mut self, events: &ActiveEventLoop, news: News) {
        let now = Instant::now();
        match news {
            // While Windows drags the window, the loop never comes to wait.
            News::Session => return self.catch_up(events),
            // Unlike keys, pads reach every program at once.
            News::Pad(_) if self.has_focus == Some(false) => return,
            News::Pad(touch) => self.screen.touch(touch, now),
        }
        self.is_stale = true;
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let (Some(display), now) = (&mut self.display, Instant::now()) else { return };
        let is_taken = self.panel.as_mut().is_some_and(|it| it.takes(display.window(), &event));
        match event {
            WindowEvent::RedrawRequested => return self.redraw(events),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::Resized(size) => display.resize(size),
            WindowEvent::Occluded(is_hidden) => display.set_hidden(is_hidden),
            WindowEvent::Focused(has_focus) => {
                display.expose();
                if has_focus && self.screen.page() == Page::Mods {
                    self.bridge.iter_mut().for_each(|it| it.mods.refresh());
                }
                if self.has_focus.replace(has_focus) == Some(true) && !has_focus {
                    self.screen.touch(Touch::Interrupted, now);
                }
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.screen.touch(Touch::Pointed(display.to_view(position).into()), now);
            }
            WindowEvent::KeyboardInput { event, .. } if is_taken && event.state.is_pressed() => {}
            // A synthetic press is of a key that was already down when the focus came.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
                if !event.repeat
                    && let Some(button) = keys::of_keyboard(event.physical_key)
                {
                    self.button(button, event.state, now);
                }
                self.write(&event, now);
            }
            WindowEvent::HoveredFile(_) => self.screen.is_hovered = true,
            WindowEvent::HoveredFileCancelled => self.screen.is_hovered = false,
            WindowEvent::DroppedFile(path) => {
                self.screen.is_hovered = false;
                if let Some(bridge) = &mut self.bridge {
                    bridge.mods.install(path, &mut self.screen);
                }
            }
            WindowEvent::MouseInput { state, button, .. } if !(is_taken && state.is_pressed()) => {
                self.button(keys::of_mouse(button), state, now);
            }
            WindowEvent::MouseWheel { delta, .. } if !is_taken => self.scroll(delta, now),
            _ => return,
        }
        self.is_stale = true;
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        self.catch_up(events);
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // A surface must go before its connection to the display does.
        (self.panel, self.display) = (None, None);
        // After Cmd+Q on macOS the loop never returns, so the run is saved here.
        self.finish();
    }
}

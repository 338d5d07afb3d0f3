//! The window itself: its size, cursor and renderer, and the pace of its frames.

use crate::panel::Panel;
use emberkeep_api::Vec2;
use emberkeep_draw::DrawList;
use emberkeep_files::Problem;
use emberkeep_overlay::{View, egui};
use emberkeep_render::{Fit, Redraw, RenderError, Renderer};
use emberkeep_screen::{ImageChange, RedrawMode, Screen, Settings, TILE, Touch, VIEW};
use std::sync::Arc;
use std::time::{Duration, Instant};
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::{CustomCursor, Fullscreen, Icon, Window};

/// A new window takes at most this much of its monitor.
const MONITOR_SHARE: f32 = 0.9;
/// In points.
const LEAST_DOCK_HEIGHT: f32 = 640.0;
const LARGEST_CURSOR_SCALE: u32 = 8;
/// How long a graphics driver is given to come back, as after a reset or an update.
const DRIVER_PATIENCE: Duration = Duration::from_secs(10);
const USUAL_MILLIHERTZ: u32 = 60_000;

const MODES: [(Redraw, RedrawMode); 3] = [
    (Redraw::Full, RedrawMode::Full),
    (Redraw::Changed, RedrawMode::Changed),
    (Redraw::Merged, RedrawMode::Merged),
];

pub fn setting_of(redraw: Redraw) -> RedrawMode {
    MODES.iter().find(|it| it.0 == redraw).map_or(RedrawMode::Changed, |it| it.1)
}

pub fn advised(error: &RenderError) -> Problem {
    Problem::new(error).advise(error.advice())
}

pub fn change_image(renderer: &mut Renderer, (id, image): ImageChange) -> Result<(), RenderError> {
    match image {
        Some(image) => renderer.set_image(id, image)?,
        None => renderer.remove_image(id),
    }
    Ok(())
}

pub fn is_wayland(events: &ActiveEventLoop) -> bool {
    events.display_handle().is_ok_and(|it| matches!(it.as_raw(), RawDisplayHandle::Wayland(_)))
}

pub struct Display {
    renderer: Renderer,
    window: Arc<Window>,
    list: DrawList,
    size: PhysicalSize<u32>,
    /// What the developer's panels take from the right and the bottom.
    margin: [u32; 2],
    is_hidden: bool,
    is_fullscreen: bool,
    /// How much the cursor is enlarged; zero while it is hidden.
    cursor_scale: Option<u32>,
    /// Whether the next redraw is one that the game asked for, and not the window system.
    has_asked: bool,
    frame_time: Duration,
    frame_time_checked: Instant,
    next_frame: Instant,
    failing_since: Option<Instant>,
}

impl Display {
    /// It has room for a `margin`, in points, beside the view.
    pub fn open(
        events: &ActiveEventLoop,
        settings: &Settings,
        margin: [f32; 2],
    ) -> Result<Self, Problem> {
        let monitor = events.primary_monitor().or_else(|| events.available_monitors().next());
        let density = monitor.as_ref().map_or(1.0, |it| it.scale_factor() as f32);
        let margin = (Vec2::from(margin) * density).ceil();
        let scale = monitor.map_or(2.0, |monitor| {
            let size = Vec2::from(<[f32; 2]>::from(monitor.size()));
            let most = ((size * MONITOR_SHARE - margin) / VIEW).min_element().max(1.0);
            // On a small screen, a whole scale would leave most of it unused.
            if most < 2.0 { most } else { most.floor() }
        });
        let mut size = (VIEW * scale).round() + margin;
        if margin != Vec2::ZERO {
            size.y = size.y.max(LEAST_DOCK_HEIGHT * density);
        }
        let icon = emberkeep_screen::icon();
        let attributes = Window::default_attributes()
            .with_title("Emberkeep")
            .with_window_icon(Icon::from_rgba(icon.rgba, icon.width, icon.height).ok())
            .with_inner_size(PhysicalSize::new(size.x, size.y))
            .with_fullscreen(fullscreen(settings.fullscreen));
        // By which a desktop groups the game's windows, and finds its name and icon.
        #[cfg(target_os = "linux")]
        let attributes = winit::platform::wayland::WindowAttributesExtWayland::with_name(
            attributes,
            "emberkeep",
            "emberkeep",
        );
        let window = events.create_window(attributes);
        let window = Arc::new(
            window.map_err(|error| Problem::new(format!("cannot open a window: {error}")))?,
        );
        let (size, now) = (window.inner_size(), Instant::now());
        Ok(Self {
            // Told of each frame, Wayland holds back the next while the window is hidden.
            renderer: Renderer::for_window(window.clone(), size.into(), Window::pre_present_notify)
                .map_err(|it| advised(&it))?,
            list: DrawList::default(),
            size,
            margin: [0; 2],
            is_hidden: false,
            is_fullscreen: settings.fullscreen,
            cursor_scale: None,
            has_asked: false,
            frame_time: frame_time(&window),
            frame_time_checked: now,
            next_frame: now,
            failing_since: None,
            window,
        })
    }

    pub fn window(&self) -> &Window {
        &self.window
    }

    pub fn renderer(&self) -> &Renderer {
        &self.renderer
    }

    pub fn resize(&mut self, size: PhysicalSize<u32>) {
        self.size = size;
        self.renderer.resize(size.into());
    }

    pub fn set_hidden(&mut self, is_hidden: bool) {
        self.is_hidden = is_hidden;
        self.expose();
    }

    /// Has the next frame presented even if it is like the last.
    pub fn expose(&mut self) {
        self.renderer.invalidate();
    }

    pub fn to_view(&self, point: PhysicalPosition<f64>) -> [f32; 2] {
        self.fit().window_to_view(point.cast::<f32>().into())
    }

    fn fit(&self) -> Fit {
        Fit::beside(self.margin, VIEW.as_uvec2().into(), self.size.into())
    }

    /// Where the room of the last list is, in points.
    fn view(&self) -> View {
        let (fit, density) = (self.fit(), self.window.scale_factor() as f32);
        let points = |pixels: [u32; 2]| egui::Vec2::from(pixels.map(|it| it as f32)) / density;
        let rect = egui::Rect::from_min_size(points(fit.origin).to_pos2(), points(fit.size));
        let (pixel, camera) = (rect.width() / VIEW.x, self.list.camera.map(|it| it as f32));
        View { rect, origin: rect.min - egui::Vec2::from(camera) * pixel, tile: TILE * pixel }
    }

    /// Asks for a frame if one is `due`, or says when to ask again.
    pub fn schedule(&mut self, due: Option<Instant>, now: Instant) -> Option<Instant> {
        if self.is_hidden || self.size.width == 0 || self.size.height == 0 {
            return None;
        }
        let due = self.failing_since.or(due)?.max(self.next_frame);
        if due <= now {
            self.has_asked = true;
            self.window.request_redraw();
        }
        (due > now).then_some(due)
    }

    /// Waits until the window can take a frame. If the driver fails, the frame will find that out.
    pub fn wait(&mut self) {
        let _ = self.renderer.wait_for_window();
    }

    /// Fails only if the graphics driver does, for long. Other trouble is shown on the screen.
    pub fn draw(
        &mut self,
        events: &ActiveEventLoop,
        screen: &mut Screen,
        panel: Option<&mut Panel>,
        now: Instant,
    ) -> Result<(), Problem> {
        if !std::mem::take(&mut self.has_asked) {
            self.expose();
        }
        self.pace(now);
        self.obey(&screen.settings());
        let (margin, density) =
            (panel.as_deref().map(Panel::margin), self.window.scale_factor() as f32);
        self.margin = margin.unwrap_or_default().map(|points| (points * density).ceil() as u32);
        self.renderer.set_margin(self.margin);
        self.set_cursor(
            events,
            panel.as_deref().is_some_and(Panel::is_open) || screen.wants_cursor(),
        );
        self.compose(screen, now);
        let panels = panel.and_then(|it| it.paint(&self.window, self.view(), now));
        let failing_since = self.failing_since.take().unwrap_or(now);
        match self.renderer.draw_with_panels(&self.list, panels) {
            Ok(_) => Ok(()),
            Err(error @ RenderError::Driver(_)) if now > failing_since + DRIVER_PATIENCE => {
                Err(advised(&error))
            }
            Err(RenderError::Driver(_)) => {
                (self.failing_since, self.next_frame) =
                    (Some(failing_since), now + DRIVER_PATIENCE / 20);
                screen.touch(Touch::Interrupted, now);
                Ok(())
            }
            Err(error) => {
                // The room is too much to draw. The menus, and the reason, can still be shown.
                screen.notices().warn(advised(&error), now);
                self.compose(screen, now);
                self.list.backdrop = None;
                self.list.world.clear();
                self.renderer
                    .draw_with_panels(&self.list, None)
                    .map(drop)
                    .map_err(|it| advised(&it))
            }
        }
    }

    /// Fills the list, and gives the renderer the images that it names.
    fn compose(&mut self, screen: &mut Screen, now: Instant) {
        screen.draw(now, &mut self.list);
        for change in screen.take_images() {
            let image = change.0;
            if let Err(error) = change_image(&mut self.renderer, change) {
                let problem = match screen.name_of_image(image).and_then(|it| it.split_once(':')) {
                    Some((mod_id, file)) => advised(&error).of_mod(mod_id).in_file(file),
                    None => advised(&error),
                };
                screen.complain(problem, now);
                self.window.request_redraw();
            }
        }
    }

    fn pace(&mut self, now: Instant) {
        // The window may have been dragged to another monitor.
        if now > self.frame_time_checked + Duration::from_secs(2) {
            (self.frame_time, self.frame_time_checked) = (frame_time(&self.window), now);
        }
        // A little early, so that the display sets the pace wherever presenting waits for it.
        self.next_frame = now + self.frame_time.mul_f32(0.9);
    }

    fn obey(&mut self, settings: &Settings) {
        let redraw = MODES.iter().find(|it| it.1 == settings.redraw).map(|it| it.0);
        self.renderer.set_redraw(redraw.unwrap_or_default());
        if std::mem::replace(&mut self.is_fullscreen, settings.fullscreen) != settings.fullscreen {
            self.window.set_fullscreen(fullscreen(settings.fullscreen));
        }
    }

    /// The system draws the cursor, so that it keeps up with the hand whatever the frame rate.
    fn set_cursor(&mut self, events: &ActiveEventLoop, is_visible: bool) {
        // These take a cursor's pixels for points, and enlarge it themselves.
        let is_in_points = cfg!(target_os = "macos") || is_wayland(events);
        let density = if is_in_points { self.window.scale_factor() as f32 } else { 1.0 };
        let scale = (self.fit().size[0] as f32 / density / VIEW.x).round() as u32;
        let scale = scale.clamp(1, LARGEST_CURSOR_SCALE);
        let scale = if is_visible { scale } else { 0 };
        if self.cursor_scale.replace(scale) == Some(scale) {
            return;
        }
        self.window.set_cursor_visible(is_visible);
        let picture = emberkeep_screen::cursor(scale.max(1));
        let side = picture.width as u16;
        if let Ok(cursor) = CustomCursor::from_rgba(picture.rgba, side, side, side / 2, side / 2) {
            self.window.set_cursor(events.create_custom_cursor(cursor));
        }
    }
}

fn fullscreen(is_on: bool) -> Option<Fullscreen> {
    is_on.then_some(Fullscreen::Borderless(None))
}

fn frame_time(window: &Window) -> Duration {
    let rate = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
    Duration::from_secs(1000) / rate.filter(|&rate| rate >= 20_000).unwrap_or(USUAL_MILLIHERTZ)
}

//! The game's window, with its keys, gamepads and sound. Knows no rule of the game, and no menu.
//!
//! It joins a [`Session`], which runs the game, to a [`Screen`](emberkeep_screen::Screen), which
//! decides what the player sees. It sleeps until one of them, or the player, has news.

mod app;
mod bridge;
mod desktop;
mod display;
mod keys;
mod launch;
mod mods;
mod pad;
mod panel;
mod sound;

pub use desktop::alert;
pub use emberkeep_screen::RunFile;
pub use launch::{Launch, Offer};
pub use sound::{RunState, Speaker};

use emberkeep_content::Content;
use emberkeep_draw::Image;
use emberkeep_files::Problem;
use emberkeep_render::Renderer;
use emberkeep_session::{Frame, Reporter, Session};
use emberkeep_text::Language;
use std::path::Path;
use winit::event_loop::EventLoop;

const LIBRARY_ADVICE: &str = "install the window system's libraries; on Debian and Ubuntu they are \
    `libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1`";

/// Why there is no window.
pub enum WindowError {
    /// There is no display to open one on. The session is untouched.
    NoDisplay(Box<Session>),
    /// It could not be opened, or drawn in.
    Failed(Problem),
}

/// Shows the game until the player quits. Call it once, on the main thread.
///
/// `report` is told of the window's own problems, such as a refused zip.
pub fn run(session: Session, launch: Launch, report: Reporter) -> Result<Session, WindowError> {
    let lacking = |why: &str| {
        let problem = Problem::new(format!("cannot open a window: {why}"));
        WindowError::Failed(problem.advise(LIBRARY_ADVICE))
    };
    // winit panics when the keyboard's library is missing.
    let events = match std::panic::catch_unwind(|| EventLoop::with_user_event().build()) {
        Ok(Ok(events)) => events,
        Ok(Err(error)) if error.to_string().contains("librar") => {
            return Err(lacking(&error.to_string()));
        }
        Ok(Err(_)) => return Err(WindowError::NoDisplay(Box::new(session))),
        Err(_) => return Err(lacking("a system library is missing")),
    };
    app::run(events, session, launch, report).map_err(WindowError::Failed)
}

/// Draws a frame offscreen, as a window under `home` would show it with no menu open.
pub fn screenshot(
    content: &Content,
    frame: &Frame,
    home: &Path,
    language: Option<Language>,
) -> Result<Image, Problem> {
    let language = launch::language_defaults(language).language_at(home);
    let (list, images) = emberkeep_screen::still(content, bridge::moment(frame.clone()), language);
    let draw = || {
        let mut renderer = Renderer::offscreen()?;
        images.into_iter().try_for_each(|change| display::change_image(&mut renderer, change))?;
        renderer.draw(&list)?;
        renderer.read_pixels()
    };
    draw().map_err(|error| display::advised(&error))
}

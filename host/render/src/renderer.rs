//! The renderer's public face: one call a frame.

use crate::gpu::{Graphics, Window};
use crate::panels::PanelState;
use crate::plan::Work;
use crate::{FrameStats, Panels, Preparer, Redraw, RenderError};
use emberkeep_draw::{DrawList, Image, ImageId};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

/// Draws draw lists into a picture that it keeps, and shows that in a window if it has one.
pub struct Renderer {
    /// Missing between a loss and the next successful start.
    graphics: Option<Graphics>,
    adapter_name: String,
    window: Option<Arc<dyn Window>>,
    retained: Retained,
    /// The adapters that would not work, each with why.
    failed: Vec<(String, String)>,
}

/// All that outlives a device.
struct Retained {
    preparer: Preparer,
    panels: PanelState,
    window_size: [u32; 2],
    /// Whether the window needs presenting even if the picture is the same.
    is_exposed: bool,
    announce: Box<dyn Fn() + Send>,
}

impl Renderer {
    /// A renderer with no window, for [`read_pixels`](Self::read_pixels).
    pub fn offscreen() -> Result<Self, RenderError> {
        Self::new(None, [0; 2], Box::new(|| ()))
    }

    /// A renderer that presents to `window`, whose inner `size` is in physical pixels.
    /// `announce` is called just before each frame is presented.
    pub fn for_window<W: Window + 'static>(
        window: Arc<W>,
        size: [u32; 2],
        announce: fn(&W),
    ) -> Result<Self, RenderError> {
        let own = window.clone();
        Self::new(Some(window), size, Box::new(move || announce(&own)))
    }

    fn new(
        window: Option<Arc<dyn Window>>,
        window_size: [u32; 2],
        announce: Box<dyn Fn() + Send>,
    ) -> Result<Self, RenderError> {
        let mut failed = Vec::new();
        let graphics = Graphics::new(window.as_ref(), &mut failed)?;
        let retained = Retained {
            preparer: Preparer::new(graphics.gpu.texture_limit()),
            panels: PanelState::default(),
            window_size,
            is_exposed: true,
            announce,
        };
        Ok(Self {
            adapter_name: graphics.gpu.name(),
            graphics: Some(graphics),
            window,
            retained,
            failed,
        })
    }

    /// The graphics adapter and its interface, such as `llvmpipe (vulkan)`.
    pub fn adapter_name(&self) -> &str {
        &self.adapter_name
    }

    /// The adapters that were tried first, each with why it would not work.
    pub fn passed_over(&self) -> &[(String, String)] {
        &self.failed
    }

    /// The longest side, in pixels, that an image or a view may have.
    pub fn texture_limit(&self) -> u32 {
        self.retained.preparer.prepared.texture_limit
    }

    /// Adds or replaces an image. After an error the images are as they were.
    pub fn set_image(&mut self, id: ImageId, image: Arc<Image>) -> Result<(), RenderError> {
        self.retained.preparer.set_image(id, image)
    }

    /// Frees an image. Quads that still name it are not drawn.
    pub fn remove_image(&mut self, id: ImageId) {
        self.retained.preparer.prepared.atlas.remove(id);
    }

    /// Chooses how much of each frame is drawn.
    pub fn set_redraw(&mut self, redraw: Redraw) {
        self.retained.preparer.redraw = redraw;
    }

    /// Takes the window's new inner size in physical pixels. Zero means minimised.
    pub fn resize(&mut self, size: [u32; 2]) {
        self.retained.window_size = size;
        self.invalidate();
    }

    /// Keeps the view out of this many physical pixels at the right and bottom, for the panels.
    pub fn set_margin(&mut self, margin: [u32; 2]) {
        self.retained.is_exposed |=
            std::mem::replace(&mut self.retained.panels.margin, margin) != margin;
    }

    /// Has the next frame presented even if nothing changed, as when the window was uncovered.
    pub fn invalidate(&mut self) {
        self.retained.is_exposed = true;
    }

    /// Waits until the window can take a frame, so that what is then drawn can be up to date.
    pub fn wait_for_window(&mut self) -> Result<(), RenderError> {
        let wait = |retained: &mut Retained, Graphics { presenter, gpu, .. }: &mut Graphics| {
            presenter.iter_mut().try_for_each(|it| it.wait(gpu, retained.window_size))
        };
        self.with_graphics(wait).map(drop)
    }

    /// Draws a frame with no panels. After an error the renderer is still good for other lists.
    pub fn draw(&mut self, list: &DrawList) -> Result<FrameStats, RenderError> {
        self.draw_with_panels(list, Some(Panels::default()))
    }

    /// Draws a frame with panels on top. `None` keeps the panels as they were, and
    /// `Some(Panels::default())` hides them. Panels show only in a window.
    pub fn draw_with_panels(
        &mut self,
        list: &DrawList,
        panels: Option<Panels>,
    ) -> Result<FrameStats, RenderError> {
        if let Some(panels) = panels {
            self.retained.is_exposed |= self.retained.panels.update(panels);
        }
        let sprites = self.retained.preparer.prepare(list).inspect_err(|_| {
            self.graphics.iter_mut().for_each(|graphics| graphics.painter.forget());
        })?;
        let (stats, recovered) = self.with_graphics(Retained::draw)?;
        Ok(FrameStats { sprites, recovered, ..stats })
    }

    /// The latest frame at its own size, without panels.
    pub fn read_pixels(&mut self) -> Result<Image, RenderError> {
        Ok(self.with_graphics(Retained::read_pixels)?.0)
    }

    /// Waits until the GPU has drawn all that it was given.
    pub fn finish(&mut self) -> Result<(), RenderError> {
        self.with_graphics(|_, graphics| graphics.gpu.wait()).map(drop)
    }

    /// Destroys the device, as a driver's reset would.
    #[cfg(feature = "graphics-tests")]
    pub fn destroy_device(&self) {
        self.graphics.iter().for_each(|graphics| graphics.gpu.device.destroy());
    }

    /// Gives up one of the two short cuts for a software driver. Without both, it shows the picture
    /// as on a graphics card.
    #[cfg(feature = "graphics-tests")]
    pub fn drop_short_cut(&mut self) {
        let presenter = self.graphics.as_mut().and_then(|graphics| graphics.presenter.as_mut());
        presenter.into_iter().for_each(|it| it.enlarger.copies &= it.direct.take().is_some());
    }

    /// Runs `job`, and if the device or surface fails, runs it on new ones, with each adapter in
    /// turn. Also says whether they are new.
    fn with_graphics<T>(
        &mut self,
        job: impl Fn(&mut Retained, &mut Graphics) -> Result<T, RenderError>,
    ) -> Result<(T, bool), RenderError> {
        loop {
            let is_new = self.graphics.is_none();
            // Dropped on failure: a window takes a new surface only when the old one is gone.
            let mut graphics = match self.graphics.take() {
                Some(graphics) => graphics,
                // A driver that is being reset may be back by the next call.
                None => Graphics::new(self.window.as_ref(), &mut self.failed).map_err(|error| {
                    self.failed.clear();
                    RenderError::Driver(error.reason())
                })?,
            };
            let outcome = catch_unwind(AssertUnwindSafe(|| {
                graphics.gpu.poll()?;
                let value = job(&mut self.retained, &mut graphics)?;
                graphics.gpu.check().map(|()| value)
            }));
            // Some calls of wgpu and egui panic on a lost device. Any other panic is a bug.
            let outcome = outcome.unwrap_or_else(|panic| match graphics.gpu.wait() {
                Ok(()) => resume_unwind(panic),
                Err(error) => Err(error),
            });
            match outcome {
                Ok(value) => {
                    if is_new {
                        self.adapter_name = graphics.gpu.name();
                    }
                    self.graphics = Some(graphics);
                    return Ok((value, is_new));
                }
                Err(error @ (RenderError::Driver(_) | RenderError::NoAdapter(_))) => {
                    self.failed.extend(is_new.then(|| (graphics.gpu.name(), error.reason())));
                    self.retained.is_exposed = true;
                }
                Err(error) => return Err(error),
            }
        }
    }
}

impl Retained {
    fn draw(&mut self, graphics: &mut Graphics) -> Result<FrameStats, RenderError> {
        let Graphics { gpu, painter, presenter } = graphics;
        let Preparer { prepared, plan, work, .. } = &mut self.preparer;
        let work = if painter.has_picture() { *work } else { Work::Everything };
        if work == Work::Nothing && !(self.is_exposed && presenter.is_some()) {
            return Ok(FrameStats::default());
        }
        let mut showing = None;
        if let Some(presenter) = presenter {
            let Some(texture) = presenter.acquire(gpu, self.window_size)? else {
                painter.forget();
                return Ok(FrameStats::default());
            };
            showing = Some((presenter, texture));
        } else {
            // No display sets the pace, so frames would pile up in the queue.
            gpu.wait()?;
        }
        let mut encoder = gpu.encoder();
        let stats = painter.paint(gpu, &mut encoder, prepared, plan, work);
        match showing {
            Some((presenter, texture)) => {
                (self.announce)();
                presenter.present(
                    gpu,
                    encoder,
                    texture,
                    painter,
                    &mut self.panels,
                    self.is_exposed,
                );
            }
            None => gpu.submit(encoder),
        }
        self.is_exposed = false;
        Ok(FrameStats { submitted: true, ..stats })
    }

    fn read_pixels(&mut self, graphics: &mut Graphics) -> Result<Image, RenderError> {
        let Graphics { gpu, painter, .. } = graphics;
        let mut encoder = gpu.encoder();
        if !painter.has_picture() {
            let Preparer { prepared, plan, .. } = &mut self.preparer;
            painter.paint(gpu, &mut encoder, prepared, plan, Work::Everything);
            self.is_exposed = true;
        }
        gpu.read(encoder, painter.picture().texture())
    }
}

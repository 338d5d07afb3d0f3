//! What reaches a real window, on an X server of the test's own.

use crate::scenes::{BLACK, renderer, room};
use crate::survival::rerun;
use emberkeep_draw::{DrawList, Image};
use emberkeep_render::egui::{self, Color32};
use emberkeep_render::{Fit, Panels, Redraw, Renderer};
use fastrand::Rng;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};
use winit::dpi::PhysicalSize;
use winit::event_loop::EventLoop;
use winit::platform::x11::EventLoopBuilderExtX11;
use winit::window::Window;
use x11rb::protocol::xproto::{ConfigureWindowAux, ConnectionExt, ImageFormat};
use x11rb::rust_connection::RustConnection;

const VIEW: [u32; 2] = [160, 90];

/// A window with a renderer, and a way to see what the X server shows in it.
struct Stage {
    renderer: Renderer,
    list: DrawList,
    /// The list as an offscreen renderer draws it.
    picture: Image,
    size: [u32; 2],
    server: RustConnection,
    window: Arc<Window>,
}

struct Xvfb(Child);

impl Drop for Xvfb {
    fn drop(&mut self) {
        // Unlike `Child::kill`, this lets it remove its socket.
        Command::new("kill").arg(self.0.id().to_string()).status().ok();
        self.0.wait().ok();
    }
}

/// Runs `test` in a process of its own, since winit takes its display from the environment.
fn on_stage(name: &str, test: fn(&mut Stage)) {
    const MARKER: &str = "EMBERKEEP_TEST_ON_XVFB";
    if std::env::var_os(MARKER).is_none() {
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp"]);
        let mut xvfb = Xvfb(command.stdout(Stdio::piped()).spawn().expect("Xvfb is installed"));
        let number = BufReader::new(xvfb.0.stdout.as_mut().unwrap()).lines().next();
        let display = format!(":{}", number.expect("Xvfb starts").unwrap());
        return rerun(
            &format!("window::{name}"),
            &[(MARKER, "1"), ("DISPLAY", &display), ("WGPU_BACKEND", "vulkan")],
        );
    }
    let events = EventLoop::builder().with_x11().with_any_thread(true).build().unwrap();
    let size = [320, 180];
    let attributes = Window::default_attributes().with_inner_size(PhysicalSize::<u32>::from(size));
    #[expect(deprecated, reason = "the test needs a window, and no events")]
    let window = Arc::new(events.create_window(attributes).unwrap());
    let (images, list) = room(&mut Rng::with_seed(0), VIEW, 40);
    let picture = crate::scenes::picture(&mut renderer(Redraw::Full, &images), &list);
    let mut renderer = Renderer::for_window(window.clone(), size, |_| ()).unwrap();
    crate::scenes::set_images(&mut renderer, &images);
    let server = x11rb::connect(None).unwrap().0;
    test(&mut Stage { renderer, list, picture, size, server, window });
}

impl Stage {
    fn id(&self) -> u32 {
        u64::from(self.window.id()) as u32
    }

    fn draw(&mut self) -> bool {
        self.renderer.draw(&self.list).unwrap().submitted
    }

    fn draw_with(&mut self, panels: Option<Panels>) -> bool {
        self.renderer.draw_with_panels(&self.list, panels).unwrap().submitted
    }

    fn resize(&mut self, size: [u32; 2]) {
        let change = ConfigureWindowAux::new().width(size[0]).height(size[1]);
        self.server.configure_window(self.id(), &change).unwrap().check().unwrap();
        self.size = size;
        self.renderer.resize(size);
    }

    /// Paints the window over, as being covered would.
    fn spoil(&mut self) {
        self.server.unmap_window(self.id()).unwrap().check().unwrap();
        self.server.map_window(self.id()).unwrap().check().unwrap();
    }

    /// Waits for the window to satisfy `is_right`, which is given each pixel's place and colour.
    #[track_caller]
    fn expect(&self, is_right: impl Fn([u32; 2], [u8; 4]) -> bool) {
        let [width, height] = self.size;
        let deadline = Instant::now() + Duration::from_secs(20);
        loop {
            let (format, id) = (ImageFormat::Z_PIXMAP, self.id());
            let image = self.server.get_image(format, id, 0, 0, width as u16, height as u16, !0);
            let bytes = image.unwrap().reply().unwrap().data;
            let pixels = (0..).zip(bytes.as_chunks().0);
            let mut pixels =
                pixels.map(|(n, &[b, g, r, _])| ([n % width, n / width], [r, g, b, 255]));
            let Some(wrong) = pixels.find(|&(at, color)| !is_right(at, color)) else { return };
            assert!(Instant::now() < deadline, "the window shows {wrong:?}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// The colour due at a pixel when the picture is at `origin`, enlarged by `scale`.
    fn due(&self, at: [u32; 2], origin: [u32; 2], scale: u32) -> [u8; 4] {
        let [x, y] = [0, 1].map(|axis| at[axis].wrapping_sub(origin[axis]) / scale);
        if x >= VIEW[0] || y >= VIEW[1] {
            return BLACK;
        }
        self.picture.rgba.as_chunks().0[(y * VIEW[0] + x) as usize]
    }

    #[track_caller]
    fn expect_picture(&self, origin: [u32; 2], scale: u32) {
        self.expect(|at, color| color == self.due(at, origin, scale));
    }
}

#[test]
fn the_picture_arrives_unchanged_at_every_size() {
    on_stage("the_picture_arrives_unchanged_at_every_size", |stage| {
        let fits = [([320, 180], [0, 0], 2), ([501, 333], [10, 31], 3), ([319, 91], [79, 0], 1)];
        for (round, (size, origin, scale)) in fits.repeat(3).into_iter().enumerate() {
            if round > 0 && round % fits.len() == 0 {
                stage.renderer.drop_short_cut();
            }
            stage.resize(size);
            assert!(stage.draw());
            stage.expect_picture(origin, scale);
            for step in 0..3 {
                stage.list.world[round % 6 * 3 + step].center =
                    [step as f32 * 70.0, round as f32 * 17.0];
                assert!(stage.draw());
                stage.picture = stage.renderer.read_pixels().unwrap();
                stage.expect_picture(origin, scale);
            }
            assert!(!stage.draw());
            let corner = Fit::new(VIEW, size).window_to_view(origin.map(|n| (n + scale) as f32));
            assert_eq!(corner, [1.0; 2]);
        }

        stage.list = DrawList { size: VIEW, clear: [10, 128, 250, 255], ..Default::default() };
        stage.resize([80, 65]);
        assert!(stage.draw());
        let clear = stage.list.clear;
        stage.expect(|[_, y], color| color == if (10..55).contains(&y) { clear } else { BLACK });
    });
}

#[test]
fn at_a_scale_that_is_not_whole_only_the_borders_of_pixels_are_blended() {
    on_stage("at_a_scale_that_is_not_whole_only_the_borders_of_pixels_are_blended", |stage| {
        stage.resize([400, 225]);
        // A texture that was waited for at the old size must not be used.
        stage.renderer.resize([320, 180]);
        stage.renderer.wait_for_window().unwrap();
        stage.renderer.resize(stage.size);
        assert!(stage.draw());
        // At 2.5, the middle one of every five pixels lies across a border.
        stage.expect(|at, color| {
            let due = stage.due(at.map(|it| it * 2 + 1), [0, 0], 5);
            at.iter().any(|it| it % 5 == 2) || (0..3).all(|it| color[it].abs_diff(due[it]) <= 2)
        });
    });
}

#[test]
fn minimising_uncovering_and_a_lost_device_are_survived() {
    on_stage("minimising_uncovering_and_a_lost_device_are_survived", |stage| {
        let world = std::mem::take(&mut stage.list.world);
        assert!(stage.draw());
        stage.renderer.resize([0, 0]);
        stage.list.world = world;
        assert!(!stage.draw() && !stage.draw());
        assert!(stage.renderer.read_pixels().unwrap() == stage.picture);
        stage.renderer.resize(stage.size);
        assert!(stage.draw());
        stage.expect_picture([0, 0], 2);

        stage.spoil();
        stage.renderer.invalidate();
        let stats = stage.renderer.draw(&stage.list).unwrap();
        assert!(stats.submitted && stats.pixels == 0, "{stats:?}");
        stage.expect_picture([0, 0], 2);

        stage.spoil();
        stage.renderer.destroy_device();
        let stats = stage.renderer.draw(&stage.list).unwrap();
        assert!(stats.submitted && stats.recovered, "{stats:?}");
        stage.expect_picture([0, 0], 2);
    });
}

#[test]
fn a_late_resize_is_survived_and_a_destroyed_window_is_an_error() {
    on_stage("a_late_resize_is_survived_and_a_destroyed_window_is_an_error", |stage| {
        assert!(stage.draw());
        stage.resize([480, 270]);
        for stale_size in [[320, 180], [1, 1], [u32::MAX, 3]] {
            stage.renderer.resize(stale_size);
            stage.draw();
        }
        stage.renderer.resize(stage.size);
        assert!(stage.draw());
        stage.expect_picture([0, 0], 3);

        stage.server.destroy_window(stage.id()).unwrap().check().unwrap();
        stage.renderer.resize([320, 180]);
        for _ in 0..2 {
            let error = stage.renderer.draw(&stage.list).unwrap_err();
            assert!(!error.advice().is_empty());
        }
    });
}

#[test]
fn panels_draw_on_top_and_only_when_they_change() {
    on_stage("panels_draw_on_top_and_only_when_they_change", |stage| {
        let context = egui::Context::default();
        let image = |size, color| egui::ColorImage::filled(size, color);
        let options = egui::TextureOptions::NEAREST;
        let mut texture = context.load_texture("panel", image([2, 1], Color32::RED), options);
        let id = texture.id();
        let panels = || {
            let mut mesh = egui::Mesh::with_texture(id);
            let rect = |size| egui::Rect::from_min_size(egui::Pos2::ZERO, size);
            mesh.add_rect_with_uv(rect([20.0, 10.5].into()), rect([1.0; 2].into()), Color32::WHITE);
            let primitive = egui::epaint::Primitive::Mesh(mesh);
            let primitives =
                vec![egui::ClippedPrimitive { clip_rect: rect([99.0; 2].into()), primitive }];
            let textures_delta = context.tex_manager().write().take_delta();
            Some(Panels { primitives, textures_delta, pixels_per_point: 2.0 })
        };
        let expect_panel = |stage: &Stage, halves: [Color32; 2]| {
            stage.expect(|at, color| match at {
                [x @ 0..40, 0..21] => color == halves[x as usize / 20].to_array(),
                _ => color == stage.due(at, [0, 0], 2),
            });
        };

        assert!(stage.draw_with(panels()));
        expect_panel(stage, [Color32::RED; 2]);
        assert!(!stage.draw_with(None) && !stage.draw_with(panels()));
        assert!(stage.renderer.read_pixels().unwrap() == stage.picture);

        texture.set_partial([1, 0], image([1, 1], Color32::GREEN), options);
        let stats = stage.renderer.draw_with_panels(&stage.list, panels()).unwrap();
        assert!(stats.submitted && stats.pixels == 0, "{stats:?}");
        expect_panel(stage, [Color32::RED, Color32::GREEN]);

        stage.spoil();
        stage.renderer.destroy_device();
        assert!(stage.draw_with(None));
        expect_panel(stage, [Color32::RED, Color32::GREEN]);

        assert!(stage.draw_with(Some(Panels::default())));
        stage.expect_picture([0, 0], 2);
        assert!(!stage.draw());
    });
}

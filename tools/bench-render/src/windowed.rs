//! Whole frames in a window on Xvfb, where Vulkan and OpenGL both end in Mesa's llvmpipe.
//!
//! macroquad and winit each want a process's main thread, so each side runs in a child.

use crate::modes;
use crate::scenes::{self, SHEET, VIEW};
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use emberkeep_render::Renderer;
use emberkeep_report::{Measurement, Report, percentile};
use macroquad::prelude as quad;
use std::io::{BufRead, BufReader, Write, stdin};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::time::Instant;
use winit::dpi::PhysicalSize;
use winit::event_loop::EventLoop;
use winit::window::Window;

const BUDGET_MS: f64 = 16.0;
/// The frames timed for each count of sprites that a child is sent.
const FRAMES: usize = 12;

/// What a child does.
#[derive(Clone, Copy, ValueEnum)]
pub enum Role {
    /// Answers each count of sprites on standard input with the time of a frame.
    Ours,
    /// The same, with macroquad.
    Macroquad,
    /// Reports the redraw modes in a window twice the view's size.
    Modes,
}

/// A child that ends when this is dropped.
pub struct Process {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Process {
    pub fn start(command: &mut Command) -> Result<Self> {
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = child.with_context(|| format!("cannot run {:?}", command.get_program()))?;
        Ok(Self { output: BufReader::new(child.stdout.take().context("no pipe")?), child })
    }

    pub fn read_line(&mut self) -> Result<String> {
        let mut line = String::new();
        ensure!(self.output.read_line(&mut line)? > 0, "a child ended early; see its message");
        Ok(line.trim().into())
    }

    fn frame_ms(&mut self, sprites: usize) -> Result<f64> {
        writeln!(self.child.stdin.as_ref().context("no pipe")?, "{sprites}")?;
        Ok(self.read_line()?.parse()?)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Unlike `Child::kill`, this lets Xvfb remove its socket.
        Command::new("kill").arg(self.child.id().to_string()).status().ok();
        self.child.wait().ok();
    }
}

pub fn run(report: &Report) -> Result<()> {
    // A server each, so that neither window covers the other.
    let (_server, mut ours) = child_on_xvfb("ours")?;
    let (_other_server, mut theirs) = child_on_xvfb("macroquad")?;
    let mut sides = [Process::start(&mut ours)?, Process::start(&mut theirs)?];
    let mut quickest = [f64::INFINITY; 2];
    let mut guesses = [3000; 2];
    let mut most = [0; 2];
    for _ in 0..15 {
        for (side, process) in sides.iter_mut().enumerate() {
            quickest[side] = quickest[side].min(process.frame_ms(10_000)?);
            let ms = process.frame_ms(guesses[side])?;
            if ms <= BUDGET_MS {
                most[side] = most[side].max(guesses[side]);
            }
            // Just under, so that guesses which settle are ones that count.
            let scaled = guesses[side] as f64 * BUDGET_MS / ms * 0.99;
            guesses[side] = (scaled as usize).max(most[side] + 1);
        }
    }
    drop(sides);
    report.print(&Measurement {
        name: "render/window/10000-moving".into(),
        ours_ms: quickest[0],
        peers_ms: vec![("macroquad", quickest[1])],
        details: vec![
            ("sprites_per_16_ms", most[0] as f64),
            ("macroquad_sprites_per_16_ms", most[1] as f64),
        ],
    });

    let (_server, mut modes) = child_on_xvfb("modes")?;
    ensure!(modes.args(report.json.then_some("--json")).status()?.success(), "`modes` failed");
    Ok(())
}

/// Starts a server, and returns it with its display.
pub fn xvfb() -> Result<(Process, String)> {
    let arguments = "-displayfd 1 -screen 0 1280x720x24 -nolisten tcp".split(' ');
    let mut server = Process::start(Command::new("Xvfb").args(arguments))?;
    let display = format!(":{}", server.read_line()?);
    Ok((server, display))
}

/// Starts a server, and returns it with the command that plays `role` on it.
fn child_on_xvfb(role: &str) -> Result<(Process, Command)> {
    let ((server, display), mut command) = (xvfb()?, Command::new(std::env::current_exe()?));
    command.args(["child", role]).env("DISPLAY", display);
    Ok((server, command))
}

pub fn play(role: Role, report: &Report) -> Result<()> {
    match role {
        Role::Ours => with_renderer(1, play_ours),
        Role::Macroquad => {
            play_macroquad();
            Ok(())
        }
        Role::Modes => with_renderer(2, |renderer| {
            let room = scenes::room();
            let fight: Vec<_> = (0..60).map(|frame| scenes::fight(&room, frame)).collect();
            report.print(&modes::measure("render/window/room", renderer, &fight)?);
            Ok(())
        }),
    }
}

fn with_renderer(scale: u32, job: impl FnOnce(&mut Renderer) -> Result<()>) -> Result<()> {
    let events = EventLoop::new()?;
    let size = VIEW.map(|side| side * scale);
    let attributes = Window::default_attributes().with_inner_size(PhysicalSize::<u32>::from(size));
    #[expect(deprecated, reason = "the benchmark needs a window, and no events")]
    let window = Arc::new(events.create_window(attributes)?);
    job(&mut Renderer::for_window(window, size, |_| ())?)
}

/// For each count on standard input, the frames to draw.
fn requests() -> impl Iterator<Item = Vec<emberkeep_draw::DrawList>> {
    let counts = stdin().lines().map_while(|line| line.ok()?.parse().ok());
    counts.map(|count| (0..FRAMES).map(|frame| scenes::swarm(count, frame)).collect())
}

/// Prints the median time from one frame's end to the next's.
fn answer(ends: &[Instant]) {
    let times: Vec<_> = ends.windows(2).map(|end| (end[1] - end[0]).as_secs_f64() * 1e3).collect();
    println!("{}", percentile(&times, 0.5));
}

fn play_ours(renderer: &mut Renderer) -> Result<()> {
    eprintln!("drawing with {}", renderer.adapter_name());
    renderer.set_image(SHEET, scenes::sheet())?;
    for frames in requests() {
        let ends = frames.iter().map(|list| renderer.draw(list).map(|_| Instant::now()));
        let ends = ends.collect::<Result<Vec<_>, _>>()?;
        renderer.finish()?;
        answer(&ends);
    }
    Ok(())
}

/// macroquad at its best: one texture, the largest batches it allows, and no wait for the display.
fn play_macroquad() {
    let [window_width, window_height] = VIEW.map(|side| side as i32);
    let mut window = quad::Conf { window_width, window_height, ..Default::default() };
    window.platform.swap_interval = Some(0);
    let configuration = macroquad::conf::Conf {
        miniquad_conf: window,
        draw_call_vertex_capacity: 64_000,
        draw_call_index_capacity: 96_000,
        ..Default::default()
    };
    macroquad::Window::from_config(configuration, async {
        let sheet = scenes::sheet();
        let sheet =
            quad::Texture2D::from_rgba8(sheet.width as u16, sheet.height as u16, &sheet.rgba);
        sheet.set_filter(quad::FilterMode::Nearest);
        for frames in requests() {
            let mut ends = Vec::new();
            for list in frames {
                quad::clear_background(list.clear.into());
                for sprite in &list.world {
                    let [x, y, width, height] = sprite.source.map(f32::from);
                    let source = Some(quad::Rect::new(x, y, width, height));
                    let parameters = quad::DrawTextureParams { source, ..Default::default() };
                    let [left, top] = sprite.center.map(|n| n - width / 2.0);
                    quad::draw_texture_ex(&sheet, left, top, quad::WHITE, parameters);
                }
                quad::next_frame().await;
                ends.push(Instant::now());
            }
            answer(&ends);
        }
    });
}

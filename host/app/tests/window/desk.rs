//! The real game on an X server of its own, with hands and eyes.

use emberkeep_tests::{Running, Scratch};
use image::RgbImage;
use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

/// Long enough for a very busy machine. No test depends on being quick.
const PATIENCE: Duration = Duration::from_secs(300);

pub struct Server(pub Child);

impl Drop for Server {
    fn drop(&mut self) {
        // Unlike `Child::kill`, this lets it remove its socket.
        Command::new("kill").arg(self.0.id().to_string()).status().ok();
        self.0.wait().ok();
    }
}

/// With no window manager, the game's window opens in the corner.
pub struct Desk {
    pub scratch: Scratch,
    display: String,
    _server: Server,
}

impl Desk {
    pub fn new() -> Self {
        let mut command = Command::new("Xvfb");
        command.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1280x720x24",
            "-nolisten",
            "tcp",
            "-noreset",
        ]);
        // It complains of each display number that is taken.
        command.stderr(Stdio::null());
        let mut server = Server(command.stdout(Stdio::piped()).spawn().expect("Xvfb is installed"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next();
        let display = format!(":{}", number.expect("Xvfb starts").unwrap());
        Self { scratch: Scratch::default(), display, _server: server }
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("WAYLAND_SOCKET");
        command
    }

    /// The game's binary, with a home of its own and no sound device.
    pub fn emberkeep(&self) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_emberkeep"));
        command.env("LANGUAGE", "en");
        command.env("EMBERKEEP_HOME", self.scratch.path("home"));
        command.env("ALSA_CONFIG_PATH", self.scratch.write("alsa.conf", ""));
        command
    }

    /// Starts the game, and returns once its window has the keyboard, at one pixel to a pixel of art.
    pub fn start(&self, command: &mut Command) -> Running {
        let game = self.open(command);
        self.resize([640, 360]);
        game
    }

    /// The same, at the size that the game chooses.
    pub fn open(&self, command: &mut Command) -> Running {
        let mut game = Running::start(command);
        game.expect("started");
        self.wait_for("a window", |picture| picture.pixels().any(|it| it.0 != [0; 3]));
        self.on_window("windowfocus --sync %1");
        game
    }

    pub fn resize(&self, [width, height]: [u32; 2]) {
        self.on_window(&format!("windowsize --sync %1 {width} {height}"));
    }

    /// Runs xdotool with these words.
    pub fn hands(&self, words: &str) {
        let status = self.command("xdotool").args(words.split(' ')).status();
        assert!(status.expect("xdotool is installed").success(), "xdotool {words}");
    }

    pub fn on_window(&self, words: &str) {
        self.hands(&format!("search --name ^Emberkeep$ {words}"));
    }

    /// Drags a file onto the game's window, and lets go.
    pub fn drop_file(&self, file: &std::path::Path) {
        let found = self.command("xdotool").args(["search", "--name", "^Emberkeep$"]).output();
        let window = String::from_utf8(found.unwrap().stdout).unwrap().trim().parse().unwrap();
        crate::dragging::drop_file(&self.display, window, file).unwrap();
    }

    fn look(&self) -> RgbImage {
        let (server, screen) = x11rb::connect(Some(&self.display)).unwrap();
        let root = server.setup().roots[screen].root;
        let image = server
            .get_image(ImageFormat::Z_PIXMAP, root, 0, 0, 1280, 720, !0)
            .unwrap()
            .reply()
            .unwrap();
        let pixels = image.data.as_chunks().0;
        let bytes = pixels.iter().flat_map(|&[blue, green, red, _]| [red, green, blue]);
        RgbImage::from_raw(1280, 720, bytes.collect()).unwrap()
    }

    /// The first picture of the screen that `fits`.
    #[track_caller]
    pub fn wait_for(&self, what: &str, fits: impl Fn(&RgbImage) -> bool) -> RgbImage {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let picture = self.look();
            if fits(&picture) {
                return picture;
            }
            if Instant::now() > deadline {
                let path = format!("{}/waiting for {what}.png", env!("CARGO_TARGET_TMPDIR"));
                picture.save(&path).unwrap();
                panic!("the screen never showed {what}; see {path}");
            }
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

/// The places of the pixels of one colour within a box.
pub fn find(
    picture: &RgbImage,
    color: [u8; 3],
    across: Range<u32>,
    down: Range<u32>,
) -> Vec<[u32; 2]> {
    let places = down.flat_map(|y| across.clone().map(move |x| [x, y]));
    places.filter(|&[x, y]| picture[(x, y)].0 == color).collect()
}

/// Whether most of `part` is on the screen, with its corner at `at` and enlarged by `scale`.
pub fn shows(picture: &RgbImage, part: &RgbImage, at: [u32; 2], scale: u32) -> bool {
    let same = part.enumerate_pixels().filter(|&(x, y, color)| {
        let seen = picture[((at[0] + x) * scale, (at[1] + y) * scale)];
        (0..3).all(|channel| seen[channel].abs_diff(color[channel]) <= 2)
    });
    same.count() as f32 > 0.85 * (part.width() * part.height()) as f32
}

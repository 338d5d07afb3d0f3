//! Running the real binary, and reading its JSON events.

use serde_json::Value;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Long enough for a cold build of every mod on a busy machine. No test depends on being quick.
const PATIENCE: Duration = Duration::from_secs(900);

/// A program that is running with `--json`. It is killed when this is dropped.
pub struct Running {
    child: Child,
    lines: Receiver<String>,
    errors: Option<JoinHandle<String>>,
    /// Every event read so far.
    pub seen: Vec<Value>,
}

/// A program that has exited.
#[derive(Debug)]
pub struct Finished {
    /// Its exit status; `None` if a signal ended it.
    pub code: Option<i32>,
    /// Its standard output.
    pub events: Vec<Value>,
    /// Its standard error.
    pub errors: String,
}

impl Running {
    /// Starts `command`, adding `--json`.
    pub fn start(command: &mut Command) -> Self {
        command.arg("--json").stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (stdout, mut stderr) = child.stdout.take().zip(child.stderr.take()).unwrap();
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        let errors = std::thread::spawn(move || {
            let mut bytes = Vec::new();
            stderr.read_to_end(&mut bytes).unwrap();
            String::from_utf8_lossy(&bytes).into_owned()
        });
        Self { child, lines, errors: Some(errors), seen: Vec::new() }
    }

    /// Its process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    fn next(&mut self, deadline: Instant) -> Option<Value> {
        let line =
            self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok()?;
        let event: Value =
            serde_json::from_str(&line).unwrap_or_else(|_| panic!("not JSON: {line}"));
        self.seen.push(event.clone());
        Some(event)
    }

    /// The next event called `name`.
    pub fn expect(&mut self, name: &str) -> Value {
        self.expect_where(name, |_| true)
    }

    /// The next event called `name` that `fits`. A `problem` or `fault` on the way fails the test,
    /// unless that is what is awaited.
    pub fn expect_where(&mut self, name: &str, fits: impl Fn(&Value) -> bool) -> Value {
        let deadline = Instant::now() + PATIENCE;
        let is_trouble = |name: &str| ["problem", "fault"].contains(&name);
        while let Some(event) = self.next(deadline) {
            if event["event"] == name && fits(&event) {
                return event;
            }
            let trouble = is_trouble(event["event"].as_str().unwrap());
            assert!(!trouble || is_trouble(name), "waiting for {name}, but got {event}");
        }
        let _ = self.child.kill();
        let errors = self.errors.take().unwrap().join().unwrap();
        panic!("no such {name} came, after {:#?}\n{errors}", self.seen.iter().rev().take(20));
    }

    /// The next event called `name`, whatever comes first.
    pub fn expect_past_problems(&mut self, name: &str) -> Value {
        let deadline = Instant::now() + PATIENCE;
        let found = std::iter::from_fn(|| self.next(deadline)).find(|it| it["event"] == name);
        found.unwrap_or_else(|| panic!("no {name} came, after {:#?}", self.seen))
    }

    /// The next `log` event whose message starts with `start`, less that start.
    pub fn expect_log(&mut self, start: &str) -> String {
        let message = |event: &Value| event["message"].as_str().unwrap().to_owned();
        message(&self.expect_where("log", |it| message(it).starts_with(start)))
            .split_off(start.len())
    }

    /// Sends a signal, such as `TERM`.
    pub fn signal(&self, name: &str) {
        let command = format!("kill -{name} {}", self.id());
        assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
    }

    /// Waits for it to exit.
    pub fn finish(mut self) -> Finished {
        let deadline = Instant::now() + PATIENCE;
        while self.next(deadline).is_some() {}
        assert!(Instant::now() < deadline, "it never exited");
        let code = self.child.wait().unwrap().code();
        let errors = self.errors.take().unwrap().join().unwrap();
        Finished { code, events: std::mem::take(&mut self.seen), errors }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // It may have exited already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Finished {
    /// Runs `command` with `--json` to its end.
    pub fn run(command: &mut Command) -> Self {
        Running::start(command).finish()
    }

    /// Itself, if it exited with this status.
    #[track_caller]
    pub fn exited(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    /// Every event called `name`.
    pub fn all(&self, name: &str) -> Vec<&Value> {
        self.events.iter().filter(|event| event["event"] == name).collect()
    }

    /// The first event called `name`.
    #[track_caller]
    pub fn first(&self, name: &str) -> &Value {
        self.all(name).first().unwrap_or_else(|| panic!("no {name} in {self:#?}"))
    }
}

//! What a mod is built for, and the toolchain that builds it.

use emberkeep_files::Problem;
use emberkeep_files::folders::plain;
use emberkeep_mods::Platform;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// What cargo calls the target of the machine that it runs on.
pub const HOST: &str = "host-tuple";
const WASM: &str = "wasm32-unknown-unknown";

#[cfg(windows)]
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// Which toolchain builds, and for what.
#[derive(Clone, Debug, Default)]
pub struct Rust {
    /// Rust's name for the target; `None` for this very machine, with its owner's flags.
    pub triple: Option<String>,
    /// A folder of `cargo` and `rustc`, to use in place of those on the path.
    pub bin: Option<PathBuf>,
}

impl Rust {
    /// The one on the path, building for the sandbox.
    pub fn wasm() -> Self {
        Self { triple: Some(WASM.into()), bin: None }
    }

    /// The one on the path, building for other machines of this platform.
    pub fn to_ship() -> Self {
        Self { triple: Some(HOST.into()), bin: None }
    }

    pub(crate) fn is_wasm(&self) -> bool {
        self.triple.as_deref() == Some(WASM)
    }

    /// The problem that the toolchain for this folder lacks its target, if it does.
    pub fn lacks_target(&self, folder: &Path) -> Option<Problem> {
        let triple = self.triple.as_ref()?;
        let mut rustc = self.command("rustc", folder);
        let answer = rustc.args(["--print", "target-libdir", "--target", triple]).output().ok()?;
        let libraries = String::from_utf8(answer.stdout).ok()?;
        (answer.status.success() && !Path::new(libraries.trim_end()).exists()).then(|| {
            Problem::new(format!("this Rust has no target {triple}"))
                .advise(format!("run `rustup target add {triple}`"))
        })
    }

    pub(crate) fn command(&self, program: &str, folder: &Path) -> Command {
        let mut command = Command::new(match &self.bin {
            Some(bin) => bin.join(program).into(),
            None => env::var_os(program.to_uppercase()).unwrap_or_else(|| program.into()),
        });
        if let Some(bin) = &self.bin {
            let usual = env::var_os("PATH").unwrap_or_default();
            let path = env::join_paths([bin.clone()].into_iter().chain(env::split_paths(&usual)));
            command.env("PATH", path.unwrap_or(usual));
        }
        command.current_dir(plain(folder)).stdin(Stdio::null());
        // A game that has no console would otherwise open one for each build.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        command
    }
}

/// A platform, and the Rust that builds for it.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Target {
    pub platform: Platform,
    pub rust: Rust,
}

impl Target {
    /// Any machine of this one's platform.
    pub fn here() -> Self {
        Self { platform: Platform::here(), rust: Rust::to_ship() }
    }

    /// The sandbox.
    pub fn wasm() -> Self {
        Self { platform: Platform::wasm(), rust: Rust::wasm() }
    }
}

impl std::str::FromStr for Target {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (platform, triple) = Platform::parse(text).ok_or(
            "expected wasm32, a platform such as windows-x86_64, or a Rust target for Linux, Windows or macOS",
        )?;
        let is_own =
            Platform::parse(&Platform::here().to_string()).is_some_and(|it| it.1 == triple);
        Ok(if is_own {
            Self::here()
        } else {
            Self { platform, rust: Rust { triple: Some(triple), bin: None } }
        })
    }
}

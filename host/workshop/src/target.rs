//! What a mod is built for, to go to players.

use crate::Rust;
use emberkeep_mods::Platform;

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

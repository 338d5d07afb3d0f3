//! Where a mod's compiled code comes from.

use crate::platform::Platform;
use emberkeep_files as files;
use serde::Serialize;
use std::path::{Path, PathBuf};

pub(crate) const CRATE: &str = "Cargo.toml";
/// Holds a folder for each platform.
pub(crate) const LIBRARIES: &str = "lib";

/// Where a mod's compiled code comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum CodeSource {
    /// It has none.
    None,
    /// Its folder is a crate.
    Crate,
    /// Its folder is a crate, which is to be built for the sandbox.
    SandboxedCrate,
    /// It ships libraries, of which the one for this platform is to run.
    Prebuilt(Platform),
}

/// What a mod can reach as it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RunsAs {
    /// It is data and scripts.
    Data,
    /// Its compiled code reaches only the game.
    Sandbox,
    /// Its compiled code can do all that the player can.
    Native,
}

impl CodeSource {
    /// Looks in a mod's folder. Of two libraries, it takes the sandboxed one.
    pub(crate) fn of(folder: &Path) -> Self {
        match files::child(folder, LIBRARIES).filter(|it| it.is_dir()) {
            _ if folder.join(CRATE).is_file() => Self::Crate,
            Some(_) => Self::library_in(folder, Platform::wasm())
                .unwrap_or(Self::Prebuilt(Platform::here())),
            None => Self::None,
        }
    }

    /// The sandboxed code and the native code in a folder, if it has both.
    pub(crate) fn both_in(folder: &Path) -> Option<(Self, Self)> {
        let sandboxed = Self::library_in(folder, Platform::wasm())?;
        let source = folder.join(CRATE).is_file().then_some(Self::Crate);
        Some((sandboxed, source.or_else(|| Self::library_in(folder, Platform::here()))?))
    }

    fn library_in(folder: &Path, platform: Platform) -> Option<Self> {
        Some(Self::Prebuilt(platform)).filter(|it| it.library(folder).is_some())
    }

    /// The prebuilt library, in the mod's folder.
    pub(crate) fn library(&self, folder: &Path) -> Option<PathBuf> {
        let Self::Prebuilt(platform) = self else { return None };
        let libraries = files::child(folder, LIBRARIES)?.join(platform.to_string());
        let paths = std::fs::read_dir(libraries).ok()?.flatten().map(|entry| entry.path());
        let extension = [platform.extension()];
        paths.filter(|it| files::has_extension(it, &extension) && !files::is_litter(it)).min()
    }

    /// What that code can reach.
    pub fn runs_as(&self) -> RunsAs {
        match self {
            Self::None => RunsAs::Data,
            Self::SandboxedCrate => RunsAs::Sandbox,
            Self::Prebuilt(platform) if platform.is_wasm() => RunsAs::Sandbox,
            Self::Crate | Self::Prebuilt(_) => RunsAs::Native,
        }
    }
}

//! Where the API's sources and the base mods are.

use emberkeep_content::Problem;
use std::path::{Path, PathBuf};

/// A checkout of the game.
#[derive(Clone, Debug)]
pub struct Sdk {
    root: PathBuf,
}

impl Sdk {
    /// The folder in `EMBERKEEP_SDK`, or else the checkout that this program was built from.
    pub fn locate() -> Result<Self, Problem> {
        let built_from = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let root = std::env::var_os("EMBERKEEP_SDK").map_or_else(built_from, PathBuf::from);
        match root.canonicalize().map(|root| Self { root }) {
            Ok(sdk) if sdk.profile().is_file() => Ok(sdk),
            _ => Err(Problem::new("the game's own files are not here")
                .in_file(root)
                .advise("set EMBERKEEP_SDK to a checkout of Emberkeep")),
        }
    }

    /// The top of the checkout.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The crate `emberkeep-api`.
    pub fn api(&self) -> PathBuf {
        self.root.join("api")
    }

    /// The folder of the mods that make the game.
    pub fn base_mods(&self) -> PathBuf {
        self.root.join("mods").join("base")
    }

    /// The folder of the mods that show the API, which are off until asked for.
    pub fn example_mods(&self) -> PathBuf {
        self.root.join("mods").join("examples")
    }

    /// The target folder that every mod shares, so that the API is compiled once.
    pub fn target(&self) -> PathBuf {
        self.root.join("target").join("mod-builds")
    }

    pub(crate) fn profile(&self) -> PathBuf {
        self.api().join("mod-profile.toml")
    }

    /// The cargo settings that point a mod outside the checkout at this API, as lines of TOML.
    pub fn cargo_settings(&self) -> [String; 2] {
        // A JSON string is a TOML string too.
        let quoted = |path: PathBuf| serde_json::Value::from(path.to_string_lossy());
        [
            format!("patch.crates-io.emberkeep-api.path = {}", quoted(self.api())),
            format!("build.target-dir = {}", quoted(self.target())),
        ]
    }
}

//! Where the API's sources and the base mods are, however the game was installed.

mod bundle;
mod layout;
mod listing;

use bundle::Bundle;
use emberkeep_files::{self as files, Problem, folders, folders::plain};
use std::path::{Path, PathBuf};

/// How the `.cargo/config.toml` of a mod from `emberkeep new` begins.
const POINTER_HEADING: &str = "# Points cargo at the game";

/// The game's own files: in a checkout, beside the program, or unpacked from within it.
#[derive(Clone, Debug)]
pub struct Sdk {
    /// The workspace of the API. Builds go under it.
    root: PathBuf,
    /// The workspace of the game's mods.
    sources: PathBuf,
    base_mods: PathBuf,
}

impl Sdk {
    /// The first that there is of: the folder in `EMBERKEEP_SDK`, the archive that this program
    /// came in, the files within this program, and the checkout that it was built from.
    pub fn locate() -> Result<Self, Problem> {
        if let Some(folder) = folders::named("EMBERKEEP_SDK") {
            return Self::in_archive(&folder).unwrap_or_else(|| Self::in_workspace(&folder));
        }
        let program = std::env::current_exe().and_then(|it| it.canonicalize()).ok();
        if let Some(sdk) = program.as_deref().and_then(Path::parent).and_then(Self::in_archive) {
            return sdk;
        }
        match Bundle::embedded() {
            Some(bundle) => Self::in_workspace(&unpack(&bundle)?),
            None => Self::in_workspace(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")),
        }
    }

    fn in_workspace(root: &Path) -> Result<Self, Problem> {
        let at = |root: PathBuf| Self {
            base_mods: root.join("mods").join("base"),
            sources: root.clone(),
            root,
        };
        root.canonicalize().map(at).ok().filter(|sdk| sdk.profile().is_file()).ok_or_else(|| {
            Problem::new("the game's own files are not here").in_file(root).advise(
                "keep the program in the folder that it came in, or set EMBERKEEP_SDK to that \
                 folder or to a checkout of Emberkeep",
            )
        })
    }

    /// Mods build against a copy of the API, so the archive can be read-only, and can move.
    fn in_archive(folder: &Path) -> Option<Result<Self, Problem>> {
        let folder = folder.canonicalize().ok()?;
        let (sources, base_mods) = (folder.join(layout::SDK), folder.join("mods").join("base"));
        (sources.join("api").is_dir() && base_mods.is_dir()).then(|| {
            // Playing needs no copy.
            let root = unpack(&Bundle::read(&sources, listing::FOR_BUILDS)?);
            Ok(Self { root: root.unwrap_or_else(|_| sources.clone()), sources, base_mods })
        })
    }

    /// The top of the workspace that the API is in.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The crate `emberkeep-api`.
    pub fn api(&self) -> PathBuf {
        self.root.join("api")
    }

    /// The folder of the mods that make the game.
    pub fn base_mods(&self) -> PathBuf {
        self.base_mods.clone()
    }

    /// The same mods with their Rust source, which an archive keeps apart from their libraries.
    pub fn base_sources(&self) -> PathBuf {
        self.sources.join("mods").join("base")
    }

    /// The folder of the mods that show the API, which are off until asked for.
    pub fn example_mods(&self) -> PathBuf {
        self.sources.join("mods").join("examples")
    }

    /// The folder of the index of those mods, which only a release's archive has.
    pub fn example_index(&self) -> Option<PathBuf> {
        let is_archive = !self.base_mods.starts_with(&self.sources);
        is_archive.then(|| self.sources.with_file_name("index")).filter(|it| it.is_dir())
    }

    /// The target folder that every mod shares, so that the API is compiled once.
    pub fn target(&self) -> PathBuf {
        self.root.join("target").join("mod-builds")
    }

    /// Where the last good builds are.
    pub(crate) fn kept(&self) -> PathBuf {
        self.target().join("kept")
    }

    pub(crate) fn profile(&self) -> PathBuf {
        self.api().join("mod-profile.toml")
    }

    /// The game's own workspace, if the crate in this folder is a member of it.
    pub(crate) fn workspace_with(&self, folder: &Path) -> Option<&Path> {
        let is_member = listing::MODS.iter().any(|it| folder.starts_with(self.sources.join(it)));
        is_member.then_some(&self.sources)
    }

    pub(crate) fn owns(&self, workspace: &Path) -> bool {
        workspace == self.sources
    }

    /// The cargo settings that point a mod outside the checkout at this API, as lines of TOML.
    pub fn cargo_settings(&self) -> [String; 2] {
        // A JSON string is a TOML string too.
        let quoted = |path: PathBuf| serde_json::Value::from(plain(&path).to_string_lossy());
        [
            format!("patch.crates-io.emberkeep-api.path = {}", quoted(self.api())),
            format!("build.target-dir = {}", quoted(self.target())),
        ]
    }

    /// Gives a mod's workspace the game's own versions of every crate, so that all that is compiled
    /// is reused; and brings the settings from `emberkeep new` up to date, for plain cargo and editors.
    pub(crate) fn prepare(&self, workspace: &Path) {
        if !workspace.join("Cargo.lock").exists() {
            let _ = std::fs::read(self.root.join("Cargo.lock"))
                .and_then(|versions| std::fs::write(workspace.join("Cargo.lock"), versions));
        }
        let path = workspace.join(".cargo").join("config.toml");
        let old = std::fs::read_to_string(&path).unwrap_or_default();
        let settings = self.cargo_settings();
        let key = |line| str::split_once(line, " = ").map(|(key, _)| key);
        let renewed = old.lines().map(|line| {
            settings.iter().find(|it| key(it) == key(line)).map_or(line, String::as_str)
        });
        let new: String = renewed.flat_map(|line| [line, "\n"]).collect();
        if old.starts_with(POINTER_HEADING) && !new.lines().eq(old.lines()) {
            // The game's own builds do not depend on it.
            let _ = files::write_atomically(&path, new.as_bytes());
        }
    }
}

/// Into the user's cache, or failing that beside their other files.
fn unpack(bundle: &Bundle) -> Result<PathBuf, Problem> {
    let spare = |problem| bundle.unpack(&folders::home().join("cache")).map_err(|_| problem);
    bundle.unpack(&folders::cache()).or_else(spare)
}

//! `mod.toml`.

use crate::source::Source;
use crate::tree::Node;
use crate::{Problem, files};
use semver::{Version, VersionReq};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const MAX_ID_LENGTH: usize = 64;

/// A mod's folder, and what its manifest says.
#[derive(Clone, Debug, PartialEq)]
pub struct ModFolder {
    /// The folder, as an absolute path with no links.
    pub path: PathBuf,
    /// The namespace of all that it defines.
    pub id: String,
    /// Its version.
    pub version: Version,
    /// What players call it.
    pub name: Option<String>,
    /// What it does.
    pub description: Option<String>,
    /// Who made it.
    pub authors: Vec<String>,
    /// The mods that it needs.
    pub dependencies: BTreeMap<String, VersionReq>,
    /// The mods that it loads after, if they are there.
    pub optional_dependencies: BTreeMap<String, VersionReq>,
    /// The mods that it cannot run beside.
    pub conflicts: BTreeMap<String, VersionReq>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Manifest {
    #[serde(rename = "mod")]
    about: About,
    #[serde(default)]
    dependencies: BTreeMap<String, VersionReq>,
    #[serde(default)]
    optional_dependencies: BTreeMap<String, VersionReq>,
    #[serde(default)]
    conflicts: BTreeMap<String, VersionReq>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct About {
    id: String,
    version: String,
    name: Option<String>,
    description: Option<String>,
    #[serde(default)]
    authors: Vec<String>,
}

impl ModFolder {
    /// The manifest's file name.
    pub const MANIFEST: &str = "mod.toml";

    /// Reads the manifest in `folder`.
    pub fn open(folder: &Path) -> Result<Self, Vec<Problem>> {
        let unusable = |message: String| Problem::new(message).in_file(folder);
        let path =
            folder.canonicalize().map_err(|error| unusable(format!("no mod here: {error}")))?;
        let manifest = files::child(&path, Self::MANIFEST).ok_or_else(|| {
            let problem = unusable(format!("no mod here: there is no {}", Self::MANIFEST));
            problem.advise("give a mod's own folder, or make one with `emberkeep new NAME`")
        })?;
        let tree = Node::parse(&Source::read(&manifest, None)?)?;
        let Manifest { about, dependencies, optional_dependencies, conflicts } =
            tree.read(Self::MANIFEST)?;
        let About { id, version, name, description, authors } = about;
        let at = |field| &tree.at("mod").at(field).origin;
        check_mod_id(&id).map_err(|it| at("id").problem(it.message, it.help))?;
        let version = version.parse().map_err(|_| {
            at("version")
                .problem("this is not a version", "write three numbers: \"1.0.0\"".to_owned())
        })?;
        Ok(Self {
            path,
            id,
            version,
            name,
            description,
            authors,
            dependencies,
            optional_dependencies,
            conflicts,
        })
    }

    /// A problem with the manifest as a whole.
    pub fn problem(&self, message: impl std::fmt::Display) -> Problem {
        Problem::new(message).of_mod(&self.id).in_file(self.path.join(Self::MANIFEST))
    }
}

/// Checks that `id` can name a mod. An id is also used as a file name and a crate name.
pub fn check_mod_id(id: &str) -> Result<(), Problem> {
    if id == "emberkeep" {
        return Err(Problem::new("the id `emberkeep` is the game's own").advise("choose another"));
    }
    check_name(id)
}

/// Checks the name of a mod, definition or stat.
pub(crate) fn check_name(name: &str) -> Result<(), Problem> {
    let allowed = |it: char| it.is_ascii_lowercase() || it.is_ascii_digit() || "-_".contains(it);
    let starts_well = name.starts_with(|first: char| first.is_ascii_lowercase());
    if starts_well && name.chars().all(allowed) && name.len() <= MAX_ID_LENGTH {
        return Ok(());
    }
    Err(Problem::new(format!("`{name}` cannot be a name")).advise(format!(
        "use up to {MAX_ID_LENGTH} lower-case letters, digits, `-` and `_`, starting with a letter"
    )))
}

//! `mod.toml`.

use crate::code::CodeSource;
use crate::ranges::{GAME, unfit_game};
use emberkeep_draw::Image;
use emberkeep_files::source::Origin;
use emberkeep_files::{self as files, Problem, leaves_folder, tree::Node};
use emberkeep_files::{is_device_name, saving::Texts};
use emberkeep_maps::{Files, Folder};
use semver::{Version, VersionReq};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const MAX_ID_LENGTH: usize = 64;
/// The icon of a mod whose manifest names none.
const DEFAULT_ICON: &str = "icon.png";
/// The longest side of an icon, in pixels.
const MAX_ICON_SIDE: u32 = 512;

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
    /// The path of its picture, within its folder.
    pub icon: Option<String>,
    /// Where it is from, and what it is filed under.
    pub links: Links,
    /// The mods that it needs.
    pub dependencies: BTreeMap<String, VersionReq>,
    /// The mods that it loads after, if they are there.
    pub optional_dependencies: BTreeMap<String, VersionReq>,
    /// The mods that it cannot run beside.
    pub conflicts: BTreeMap<String, VersionReq>,
    /// Whether it can only read the game, draw and play sound.
    pub is_presentation: bool,
    /// The code that is to run. Nothing that is put in the folder later changes its kind.
    pub code: CodeSource,
}

/// What a manifest says for people alone. The game opens none of it.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Links {
    pub homepage: Option<String>,
    pub repository: Option<String>,
    pub license: Option<String>,
    pub tags: Vec<String>,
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
    icon: Option<String>,
    homepage: Option<String>,
    repository: Option<String>,
    license: Option<String>,
    #[serde(default)]
    tags: Vec<String>,
    #[serde(default)]
    presentation: bool,
}

impl ModFolder {
    /// The manifest's file name.
    pub const MANIFEST: &str = "mod.toml";

    /// A mod that is nowhere, and whose manifest says no more than it must.
    pub fn new(id: &str, version: Version) -> Self {
        let (path, name, description, authors, icon) = Default::default();
        let (dependencies, optional_dependencies, conflicts) = Default::default();
        Self {
            path,
            id: id.into(),
            version,
            name,
            description,
            authors,
            icon,
            dependencies,
            optional_dependencies,
            conflicts,
            links: Links::default(),
            is_presentation: false,
            code: CodeSource::None,
        }
    }

    /// Reads the manifest in `folder`.
    pub fn open(folder: &Path) -> Result<Self, Vec<Problem>> {
        Self::reopen(folder, &mut Texts::default())
    }

    /// The same, but a manifest that is caught in the middle of being saved is as it was before.
    pub fn reopen(folder: &Path, texts: &mut Texts) -> Result<Self, Vec<Problem>> {
        let unusable = |message: String| Problem::new(message).in_file(folder);
        let path =
            folder.canonicalize().map_err(|error| unusable(format!("no mod here: {error}")))?;
        let manifest = files::child(&path, Self::MANIFEST).unwrap_or(path.join(Self::MANIFEST));
        let source = texts.read(&manifest, None)?.ok_or_else(|| {
            let problem = unusable(format!("no mod here: there is no {}", Self::MANIFEST));
            problem.advise(match files::child(&path, "mod.toml.txt") {
                Some(_) => "rename mod.toml.txt to mod.toml; Windows may be hiding its `.txt`",
                None => "give a mod's own folder, or make one with `emberkeep new NAME`",
            })
        })?;
        let tree = Node::parse(&source)?;
        if tree.get("mod").is_none() && (tree.get("id").is_some() || tree.table()?.is_empty()) {
            let help = "start it with the lines `[mod]`, `id = \"NAME\"` and `version = \"1.0.0\"`";
            return Err(tree.origin.problem("there is no `[mod]` table", help.to_owned()).into());
        }
        let Manifest { about, dependencies, optional_dependencies, conflicts } = tree
            .read(Self::MANIFEST)
            .map_err(|problems| needs_newer_game(&tree).map_or(problems, Vec::from))?;
        for list in ["dependencies", "optional-dependencies", "conflicts"] {
            for (id, node) in tree.get(list).and_then(Node::as_table).into_iter().flatten() {
                check_name(id).map_err(|it| node.key.problem(it.message, it.help))?;
            }
        }
        let About { id, version, name, description, authors, icon, .. } = about;
        let About { homepage, repository, license, tags, presentation, .. } = about;
        let at = |field| &tree.at("mod").at(field).origin;
        check_mod_id(&id).map_err(|it| at("id").problem(it.message, it.help))?;
        let version = version.parse().map_err(|_| {
            at("version")
                .problem("this is not a version", "write three numbers: \"1.0.0\"".to_owned())
        })?;
        if icon.as_deref().is_some_and(leaves_folder) {
            return Err(way_out(at("icon")).into());
        }
        Ok(Self {
            is_presentation: presentation,
            code: CodeSource::of(&path),
            links: Links { homepage, repository, license, tags },
            path,
            id,
            version,
            name: name.filter(|it| !it.trim().is_empty()),
            description,
            authors,
            icon,
            dependencies,
            optional_dependencies,
            conflicts,
        })
    }

    /// Whether `folder` has a manifest, or had one a moment ago that may be about to come back.
    pub fn is_in(folder: &Path, texts: &mut Texts) -> bool {
        let was_there =
            |it: PathBuf| matches!(texts.read(&it.join(Self::MANIFEST), None), Ok(Some(_)));
        files::child(folder, Self::MANIFEST).is_some() || folder.canonicalize().is_ok_and(was_there)
    }

    /// Its own files, and those of the mods that it depends on, which its maps name as if they lay
    /// beside it. `elsewhere` has the folders of those that do not.
    pub fn map_files(&self, elsewhere: &BTreeMap<String, PathBuf>) -> Folder {
        let ids = self.dependencies.keys().chain(self.optional_dependencies.keys());
        let beside = |id: &String| {
            Some(self.path.with_file_name(id)).filter(|it| it.join(Self::MANIFEST).exists())
        };
        let neighbours =
            ids.map(|id| (id.clone(), elsewhere.get(id).cloned().or_else(|| beside(id))));
        Folder::confined_to(&self.path).beside(neighbours.collect())
    }

    /// The prebuilt library that is to run, if it is there.
    pub fn library(&self) -> Option<PathBuf> {
        self.code.library(&self.path)
    }

    /// Its picture, if it has one that can be shown.
    pub fn read_icon(&self) -> Option<Image> {
        self.decode_icon(self.icon.as_deref().unwrap_or(DEFAULT_ICON)).ok()
    }

    /// What is wrong with the icon that the manifest names.
    pub fn icon_problem(&self) -> Option<Problem> {
        let icon = self.icon.as_deref()?;
        let cause = self.decode_icon(icon).err()?;
        let problem = self.problem(format!("the icon `{icon}` cannot be shown: {cause}"));
        Some(problem.advise(format!("name a PNG file of up to {MAX_ICON_SIDE} pixels a side")))
    }

    fn decode_icon(&self, icon: &str) -> Result<Image, String> {
        let found = Folder::confined_to(&self.path).find(&self.path.join(icon));
        let image = emberkeep_maps::decode_image(&found.map_err(|error| error.to_string())?.1)?;
        let fits = image.width.max(image.height) <= MAX_ICON_SIDE;
        fits.then_some(image).ok_or_else(|| "it is too large".into())
    }

    /// The problem that another mod, at `other`, has the same id.
    pub fn duplicated_by(&self, other: &Path) -> Problem {
        let (id, own, other) = (&self.id, self.path.display(), other.display());
        self.problem(format!("Remove {own} or {other}: both have the id {id}"))
            .advise("if they are different mods, one needs another id in its mod.toml")
    }

    /// A problem with the manifest as a whole.
    pub fn problem(&self, message: impl std::fmt::Display) -> Problem {
        self.blame(Problem::new(message))
    }

    pub(crate) fn blame(&self, problem: Problem) -> Problem {
        problem.of_mod(&self.id).in_file(self.path.join(Self::MANIFEST))
    }
}

/// The problem that the path written here leads out of its mod.
pub fn way_out(origin: &Origin) -> Problem {
    let help = "put the file in the mod's folder, and give its path from there".to_owned();
    origin.problem("this path leads out of the mod's folder", help)
}

/// A manifest that asks for a later game may have fields that this one takes for mistakes.
fn needs_newer_game(tree: &Node) -> Option<Problem> {
    let range = tree.get("dependencies")?.get(GAME)?.read("").ok()?;
    let id: String = tree.get("mod")?.get("id")?.read("").ok()?;
    Some(unfit_game(&id, &range)?.in_file(&tree.origin.source.path))
}

/// Checks that `id` can name a mod. An id is also used as a file name and a crate name.
pub fn check_mod_id(id: &str) -> Result<(), Problem> {
    if id == GAME {
        return Err(Problem::new("the id `emberkeep` is the game's own").advise("choose another"));
    }
    if is_device_name(id) {
        let problem = Problem::new(format!("`{id}` cannot be a folder's name on Windows"));
        return Err(problem.advise("choose another"));
    }
    check_name(id)
}

/// Checks the name of a mod, definition or stat.
pub fn check_name(name: &str) -> Result<(), Problem> {
    let allowed = |it: char| it.is_ascii_lowercase() || it.is_ascii_digit() || "-_".contains(it);
    let starts_well = name.starts_with(|first: char| first.is_ascii_lowercase());
    if starts_well && name.chars().all(allowed) && name.len() <= MAX_ID_LENGTH {
        return Ok(());
    }
    Err(Problem::new(format!("`{name}` cannot be a name")).advise(format!(
        "use up to {MAX_ID_LENGTH} lower-case letters, digits, `-` and `_`, starting with a letter"
    )))
}

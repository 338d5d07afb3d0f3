//! Making a mod from a template.

use emberkeep_files::{self as files, Problem};
use emberkeep_mods::check_mod_id;
use emberkeep_workshop::Sdk;
use std::path::{Path, PathBuf};

/// What stands for the mod's id in a template's files and their names.
const PLACEHOLDER: &str = "NAME";

/// Each file under `templates/`, by its path from there.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/templates.rs"));

/// What every native mod gets, and where.
const NATIVE: &[(&str, &str)] = &[
    ("native/gitignore", ".gitignore"),
    ("native/manifest.toml", "Cargo.toml"),
    ("workflow.yml", ".github/workflows/pack.yml"),
];

/// Cargo keeps these names for itself, or every mod already links a crate that has one.
const TAKEN: &[&str] = &[
    "alloc",
    "build",
    "core",
    "deps",
    "examples",
    "incremental",
    "std",
    "test",
    "abi_stable",
    "autocfg",
    "glam",
    "libc",
    "libm",
    "paste",
    "quote",
    "rmp",
    "semver",
    "serde",
    "smallvec",
    "syn",
];

/// A kind of mod to start from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Template {
    #[default]
    Enemy,
    Upgrade,
    Boss,
    Rules,
    Data,
    Script,
    Hero,
    Presentation,
}

impl Template {
    /// Every kind.
    pub const ALL: [Self; 8] = [
        Self::Enemy,
        Self::Upgrade,
        Self::Boss,
        Self::Rules,
        Self::Data,
        Self::Script,
        Self::Hero,
        Self::Presentation,
    ];

    /// Its name on the command line, which is that of its folder.
    pub fn name(self) -> &'static str {
        match self {
            Self::Enemy => "enemy",
            Self::Upgrade => "upgrade",
            Self::Boss => "boss",
            Self::Rules => "rules",
            Self::Data => "data",
            Self::Script => "script",
            Self::Hero => "hero",
            Self::Presentation => "presentation",
        }
    }

    fn is_native(self) -> bool {
        !matches!(self, Self::Data | Self::Script | Self::Hero | Self::Presentation)
    }

    /// Each of its files, by its path in the mod.
    fn files(self) -> impl Iterator<Item = (&'static str, &'static [u8])> {
        FILES.iter().filter_map(move |&(path, bytes)| {
            let own = path.strip_prefix(self.name()).and_then(|rest| rest.strip_prefix('/'));
            let shared = NATIVE.iter().find(|(from, _)| self.is_native() && *from == path);
            Some((own.or(shared.map(|(_, to)| *to))?, bytes))
        })
    }

    /// The file that a newcomer should open first, in the mod `id`.
    pub fn first_file(self, id: &str) -> String {
        let under = |folder| self.files().map(|(path, _)| path).find(|it| it.starts_with(folder));
        let found = ["src/", "scripts/", "data/"].into_iter().find_map(under);
        found.unwrap_or("mod.toml").replace(PLACEHOLDER, id)
    }

    /// Makes a working mod in `parent/id`, whole or not at all, and returns that folder.
    pub fn make(self, sdk: &Sdk, parent: &Path, id: &str) -> Result<PathBuf, Problem> {
        check_mod_id(id)?;
        let is_crate_name = self.is_native() && TAKEN.contains(&id);
        if is_crate_name || id.starts_with("emberkeep") || sdk.base_mods().join(id).exists() {
            return Err(Problem::new(format!("the name `{id}` is taken")).advise("choose another"));
        }
        if self.files().any(|(path, bytes)| path.starts_with("data/") && defines(bytes, id)) {
            let problem = Problem::new(format!("this template already defines a `{id}`"));
            return Err(problem.advise("choose another name"));
        }
        let folder = parent.join(id);
        if folder.symlink_metadata().is_ok() {
            let problem = Problem::new("this already exists, and has been left as it is");
            return Err(problem.in_file(folder).advise("choose another name"));
        }
        let failed =
            |error| Problem::new(format!("cannot make this folder: {error}")).in_file(&folder);
        let draft =
            tempfile::Builder::new().prefix(".emberkeep").tempdir_in(parent).map_err(failed)?;
        let root = draft.path().join(id);
        let write = |name: &str, bytes: &[u8]| {
            files::write_atomically(&root.join(name.replace(PLACEHOLDER, id)), bytes)
        };
        for (name, bytes) in self.files() {
            match str::from_utf8(bytes) {
                Ok(text) => write(name, text.replace(PLACEHOLDER, id).as_bytes())?,
                Err(_) => write(name, bytes)?,
            }
        }
        if self.is_native() {
            let settings = sdk.cargo_settings().join("\n");
            let config = format!(
                "# Points cargo at the game on this machine. Keep it out of version control.\n{settings}\n"
            );
            write(".cargo/config.toml", config.as_bytes())?;
            // With the game's own versions of every crate, all that is already compiled is reused.
            write("Cargo.lock", &files::read(&sdk.root().join("Cargo.lock"), 16 << 20)?)?;
        }
        std::fs::rename(&root, &folder).map_err(failed)?;
        Ok(folder)
    }
}

/// Whether a data file has a table `[kind.id]`, which the mod's own would collide with.
fn defines(data: &[u8], id: &str) -> bool {
    let text = String::from_utf8_lossy(data);
    let mut headers = text.lines().filter_map(|line| line.strip_prefix('[')?.split(']').next());
    headers.any(|header| header.split_once('.').is_some_and(|(_, name)| name == id))
}

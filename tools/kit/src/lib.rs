//! The modder's tools.

use emberkeep_content::{Problem, check_mod_id, files};
use emberkeep_loader::Sdk;
use std::path::{Path, PathBuf};

/// What stands for the mod's id in a template's files and their names.
const PLACEHOLDER: &str = "NAME";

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

const ENEMY: &[(&str, &str)] = &[
    (".gitignore", include_str!("../templates/enemy/gitignore")),
    ("Cargo.toml", include_str!("../templates/enemy/manifest.toml")),
    ("README.md", include_str!("../templates/enemy/README.md")),
    ("data/NAME.toml", include_str!("../templates/enemy/data.toml")),
    ("mod.toml", include_str!("../templates/enemy/mod.toml")),
    ("sprites/NAME.toml", include_str!("../templates/enemy/sprite.toml")),
    ("src/lib.rs", include_str!("../templates/enemy/lib.rs")),
];
const ENEMY_SPRITE: &[u8] = include_bytes!("../templates/enemy/sprite.png");

/// Makes a working enemy mod in `parent/id`, whole or not at all, and returns that folder.
pub fn new_enemy(sdk: &Sdk, parent: &Path, id: &str) -> Result<PathBuf, Problem> {
    check_mod_id(id)?;
    if TAKEN.contains(&id) || id.starts_with("emberkeep") || sdk.base_mods().join(id).exists() {
        return Err(Problem::new(format!("the name `{id}` is taken")).advise("choose another"));
    }
    let folder = parent.join(id);
    if folder.symlink_metadata().is_ok() {
        let problem =
            Problem::new("this already exists, and has been left as it is").in_file(folder);
        return Err(problem.advise("choose another name"));
    }
    let failed = |error| Problem::new(format!("cannot make this folder: {error}")).in_file(&folder);
    let draft = tempfile::Builder::new().prefix(".emberkeep").tempdir_in(parent).map_err(failed)?;
    let root = draft.path().join(id);
    let write = |name: &str, bytes: &[u8]| {
        files::write_atomically(&root.join(name.replace(PLACEHOLDER, id)), bytes)
    };
    for (name, text) in ENEMY {
        write(name, text.replace(PLACEHOLDER, id).as_bytes())?;
    }
    write("sprites/NAME.png", ENEMY_SPRITE)?;
    let settings = sdk.cargo_settings().join("\n");
    let config = format!(
        "# Points cargo at the game on this machine. Keep it out of version control.\n{settings}\n"
    );
    write(".cargo/config.toml", config.as_bytes())?;
    // With the game's own versions of every crate, all that is already compiled is reused.
    write("Cargo.lock", &files::read(&sdk.root().join("Cargo.lock"), 16 << 20)?)?;
    std::fs::rename(&root, &folder).map_err(failed)?;
    Ok(folder)
}

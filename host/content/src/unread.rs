//! The files of a mod that nothing reads, though their author probably thinks that something does.

use crate::{sound, sprites};
use emberkeep_files::{self as files, Problem, fold_path, suggest};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use walkdir::{DirEntry, WalkDir};

pub const FONTS: &[&str] = &["ttf", "otf"];
/// Each folder that is read, what it holds, and the extensions of that.
const FOLDERS: [(&str, &str, &[&str]); 7] = [
    ("data", "data files", &["toml"]),
    ("scripts", "scripts", &["ember"]),
    ("lang", "translations", &["po"]),
    ("sprites", "sprites", sprites::EXTENSIONS),
    ("sounds", "sounds", sound::EXTENSIONS),
    ("music", "tracks", sound::EXTENSIONS),
    ("fonts", "fonts", FONTS),
];
/// The first folders are of files that nothing names, so that only this can miss them.
const UNNAMED: usize = 3;
/// What authors keep for themselves, or for readers.
const KEPT_KINDS: &[&str] =
    &["md", "pot", "mo", "xcf", "psd", "kra", "pxo", "piskel", "gpl", "aup3"];
const KEPT_NAMES: &[&str] = &["readme", "license", "licence", "credits", "copying", "notes", "ofl"];
/// The TOML files of the game and of Rust's tools.
const KNOWN_TOML: &[&str] =
    &["mod", "package", "pack", "cargo", "rustfmt", "clippy", "rust-toolchain", "deny", "taplo"];
const MAX_WALKED: usize = 20_000;
const MAX_REPORTED: usize = 20;
/// For how long a new file is taken for one that an editor has made in the course of a save.
const GRACE: Duration = Duration::from_secs(1);

/// Since when each mod has had each such file; `None` for all along.
#[derive(Default)]
pub struct Strays {
    by_mod: HashMap<PathBuf, HashMap<PathBuf, Option<Instant>>>,
    pub next_look: Option<Instant>,
}

impl Strays {
    /// A warning for each. `used` are the files that the mod's maps and manifest name.
    pub fn warnings(&mut self, root: &Path, used: &BTreeSet<String>) -> Vec<Problem> {
        let (before, now) = (self.by_mod.remove(root), Instant::now());
        let (mut found, mut warnings) = (HashMap::new(), Vec::new());
        for (path, help) in find(root, used).take(MAX_REPORTED) {
            let since = before.as_ref().and_then(|it| *it.get(&path).unwrap_or(&Some(now)));
            match since.map(|it| it + GRACE).filter(|&due| now < due) {
                Some(due) => self.next_look = Some(due),
                None => {
                    let name = path.strip_prefix(root).unwrap_or(&path).display();
                    let problem = Problem::new(format!("nothing reads `{name}`"));
                    warnings.push(problem.in_file(&path).advise(help).into_warning());
                }
            }
            found.insert(path, since);
        }
        self.by_mod.insert(root.into(), found);
        warnings
    }
}

/// Each with what was probably meant.
fn find(root: &Path, used: &BTreeSet<String>) -> impl Iterator<Item = (PathBuf, String)> {
    let is_wanted = |it: &DirEntry| {
        let name = it.file_name().to_string_lossy().to_lowercase();
        let is_elsewhere = it.depth() == 1 && ["src", "target", "lib", "tests"].contains(&&*name);
        let is_crate = it.file_type().is_dir() && it.path().join("Cargo.toml").exists();
        !files::is_litter(it.path()) && !is_elsewhere && !is_crate
    };
    let walk = WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(is_wanted).flatten().take(MAX_WALKED);
    entries.filter(|it| !it.file_type().is_dir()).filter_map(move |entry| {
        let within = fold_path(&entry.path().strip_prefix(root).ok()?.to_string_lossy());
        let help = (!used.contains(&within)).then(|| meant(entry.path(), &within))??;
        Some((entry.into_path(), help))
    })
}

/// `None` for a file that is read, or is not meant to be.
fn meant(path: &Path, within: &str) -> Option<String> {
    let (top, name) = (within.split_once('/').map(|it| it.0), path.file_name()?.to_string_lossy());
    let (stem, is) = (Path::new(path.file_stem()?), |kinds| files::has_extension(path, kinds));
    let folded = stem.to_string_lossy().to_lowercase();
    let here = FOLDERS.iter().find(|it| Some(it.0) == top);
    let home = FOLDERS.iter().position(|it| is(it.2));
    let describes = |kinds: &[&str]| kinds.iter().any(|it| sprites::beside(path, it).exists());
    let is_kept = KEPT_NAMES.iter().any(|it| folded.contains(it)) && home.is_none();
    if is_kept || is(KEPT_KINDS) || here.is_some_and(|it| is(it.2)) {
        return None;
    }
    Some(match (top, home.map(|index| (index, FOLDERS[index]))) {
        (Some("sprites"), _) if is(&["toml", "json"]) => {
            let why = "it describes the sprite of its own name, and there is none";
            (!describes(if is(&["json"]) { &["png"] } else { sprites::EXTENSIONS }))
                .then_some(why)?
                .into()
        }
        (Some("fonts"), _) if is(&["toml"]) && describes(FONTS) => return None,
        _ if is(&["txt"]) && FOLDERS.iter().any(|it| files::has_extension(stem, it.2)) => {
            format!("rename it to `{}`; Windows may be hiding its `.txt`", stem.display())
        }
        _ if is(&["tmx", "tmj"]) => {
            format!("give it a room: `[room.NAME]`, with `map = \"{within}\"`")
        }
        (None, _) if is(&["toml"]) && KNOWN_TOML.contains(&&*folded) => return None,
        (_, Some((index, (folder, what, _)))) => {
            match top.filter(|it| suggest(it, [folder]).is_some()) {
                Some(typo) => format!("rename the folder `{typo}` to `{folder}`"),
                None if index < UNNAMED || here.is_some() => {
                    format!("{what} go in `{folder}/`: move `{name}` there")
                }
                None => return None,
            }
        }
        (_, None) => {
            let (folder, what, kinds) = here?;
            format!("the {what} in `{folder}/` end in .{}", kinds.join(" or ."))
        }
    })
}

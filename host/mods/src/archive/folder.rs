//! Reading a folder as if it were an archive, and telling cheaply whether it has changed.

use super::names;
use super::tree::{Budget, Tree, add};
use crate::hash::ContentHash;
use crate::manifest::ModFolder;
use emberkeep_files::{self as files, Problem, unreadable};
use std::fmt::Write;
use std::fs::{self, File, Metadata};
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// Says whether to leave out the entry of a folder that has this name.
pub type Skip<'a> = &'a dyn Fn(&Path, &str) -> bool;

/// Leaves out what is no part of any mod.
pub fn is_passed_over(folder: &Path, name: &str) -> bool {
    names::is_passed_over(name) || (name == "target" && folder.join("Cargo.toml").exists())
}

struct Entry {
    name: String,
    path: PathBuf,
    metadata: Metadata,
}

/// The files under a folder, in order of name. A link counts as the file in the same mod that it
/// leads to; any other link is refused.
fn list(top: &Path, skip: Skip<'_>) -> Result<Vec<Entry>, Problem> {
    let is_wanted = |it: &DirEntry| {
        let is_litter = it.path_is_symlink() && files::is_litter(it.path());
        let name = files::composed(&it.file_name().to_string_lossy());
        !is_litter && !skip(it.path().parent().unwrap_or(top), &name)
    };
    let failed = |error: walkdir::Error| {
        unreadable(&PathBuf::from(error.path().unwrap_or(top)), error.into())
    };
    // Only a bound on the walk: the caller's own budget counts the files as they are read.
    let (mut found, mut budget) = (Vec::new(), Budget::default());
    for entry in WalkDir::new(top).min_depth(1).into_iter().filter_entry(is_wanted) {
        let entry = entry.map_err(failed)?;
        let within = entry.path().strip_prefix(top).unwrap_or(entry.path());
        // A careless tool unpacks a zip's backslashes as part of the name.
        let name = names::tidy(&within.to_string_lossy())?;
        let metadata = match entry.file_type() {
            it if it.is_dir() => continue,
            it if it.is_symlink() => follow(top, entry.path(), &name)?,
            _ => entry.metadata().map_err(failed)?,
        };
        if !metadata.is_file() {
            let problem = Problem::new(format!("`{name}` is not an ordinary file"));
            return Err(problem.advise("put the files themselves there"));
        }
        budget.spend(&name, 0)?;
        found.push(Entry { name, path: entry.into_path(), metadata });
    }
    found.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(found)
}

fn follow(top: &Path, link: &Path, name: &str) -> Result<Metadata, Problem> {
    let folders = link.ancestors().skip(1).take_while(|it| it.starts_with(top));
    let root = folders.filter(|it| files::child(it, ModFolder::MANIFEST).is_some()).last();
    match (link.canonicalize(), root.unwrap_or(top).canonicalize()) {
        (Ok(real), Ok(root)) if real.starts_with(&root) => {
            fs::metadata(real).map_err(|error| unreadable(link, error))
        }
        _ => Err(names::leads_out("link", name)),
    }
}

pub fn read(top: &Path, skip: Skip<'_>, budget: &mut Budget) -> Result<Tree, Problem> {
    let mut tree = Tree::new();
    for Entry { name, path, metadata } in list(top, skip)? {
        let file = File::open(&path).map_err(|error| unreadable(&path, error))?;
        let bytes = budget.read(&name, metadata.len(), file, |error| unreadable(&path, error))?;
        add(&mut tree, name, bytes)?;
    }
    Ok(tree)
}

/// Changes whenever the file does, or any file under the folder, and reads none of them.
pub fn stamp(path: &Path, skip: Skip<'_>) -> Result<ContentHash, Problem> {
    let mut text = String::new();
    let mut note = |name: &str, it: &Metadata| {
        let _ = write!(text, "{name:?} {} {:?}", it.len(), it.modified().ok());
        // A copy can be given its original's date, but not this one.
        #[cfg(unix)]
        let _ = {
            use std::os::unix::fs::MetadataExt;
            write!(text, " {} {}", it.ctime(), it.ctime_nsec())
        };
    };
    match fs::metadata(path).map_err(|error| unreadable(path, error))? {
        file if !file.is_dir() => note("", &file),
        _ => list(path, skip)?.iter().for_each(|entry| note(&entry.name, &entry.metadata)),
    }
    Ok(ContentHash::of_file(text.as_bytes()))
}

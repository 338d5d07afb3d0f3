//! Finding the paths, written in a mod's files, that lead out of its folder.

use crate::manifest::{ModFolder, way_out};
use emberkeep_files::leaves_folder;
use emberkeep_files::{
    self as files, Problem,
    source::Source,
    tree::{Node, Value},
};
use emberkeep_maps::{Files, Folder};
use std::cell::Cell;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::Path;

/// Text under these keys is a path, whatever it looks like.
const PATH_KEYS: &[&str] = &["map", "sprite", "sound", "script", "icon"];
/// Text that ends in one of these is a path, whatever its key.
const PATH_ENDINGS: &[&str] =
    &["png", "aseprite", "ase", "wav", "ogg", "mp3", "flac", "tmx", "tmj", "json", "toml", "ember"];

/// A problem for each path that leads out of a mod's folder, in its data files or in `maps`.
/// Whatever else is wrong with those files is left for when the mod is loaded.
pub fn paths_leading_out<'a>(
    folder: &ModFolder,
    maps: impl IntoIterator<Item = &'a str>,
) -> Vec<Problem> {
    let mut problems = Vec::new();
    for path in files::list(&folder.path, "data", &["toml"]).unwrap_or_default() {
        if let Ok(tree) = Source::read(&path, Some(&folder.id)).and_then(|it| Node::parse(&it)) {
            search("", &tree, &mut problems);
        }
    }
    for map in maps {
        let fence =
            Fence { folder: folder.map_files(&Default::default()), crossed: Cell::new(false) };
        let error = emberkeep_maps::load(&folder.path.join(map), &fence).err();
        let error = error.filter(|_| fence.crossed.get());
        problems.extend(error.map(|it| it.of_mod(&folder.id)));
    }
    problems
}

fn search(key: &str, node: &Node, problems: &mut Vec<Problem>) {
    match &node.value {
        Value::Table(table) => table.iter().for_each(|(key, it)| search(key, it, problems)),
        Value::List(items) => items.iter().for_each(|it| search(key, it, problems)),
        Value::Text(text) => {
            let is_path =
                PATH_KEYS.contains(&key) || files::has_extension(Path::new(text), PATH_ENDINGS);
            if is_path && leaves_folder(text) {
                problems.push(way_out(&node.origin));
            }
        }
        _ => {}
    }
}

/// A confined folder that notes whether it had to refuse a file.
struct Fence {
    folder: Folder,
    crossed: Cell<bool>,
}

impl Files for Fence {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.folder.read(path).inspect_err(|error| {
            self.crossed.set(self.crossed.get() || error.kind() == ErrorKind::PermissionDenied);
        })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        self.folder.list(folder)
    }
}

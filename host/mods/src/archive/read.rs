//! Reading a zip as people make them.

use super::names;
use super::tree::{Budget, Tree, add};
use emberkeep_files::{self as files, Problem, leaves_folder};
use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use zip::ZipArchive;
use zip::result::ZipError;

/// How the files begin that are often taken for zips.
const OTHER_FORMATS: &[(&[u8], &str)] = &[
    (b"Rar!\x1a\x07", "RAR"),
    (b"7z\xbc\xaf\x27\x1c", "7z"),
    (b"\x1f\x8b", "gzip"),
    (b"\xfd7zXZ", "xz"),
    (b"BZh", "bzip2"),
];
const AGAIN: &str = "download it again";
const REZIP: &str = "unpack it with a tool that can, and install the folder";

/// The same as [`unzip`], from the disk. A failure of the disk is not taken for a damaged zip.
pub fn unzip_file(path: &Path, budget: &mut Budget) -> Result<Tree, Problem> {
    let file = File::open(path).map_err(|error| files::unreadable(path, error))?;
    let mut disk = Disk { file, failure: None };
    let tree = unzip(BufReader::new(&mut disk), budget);
    tree.map_err(|problem| disk.failure.map_or(problem, |error| files::unreadable(path, error)))
}

/// A file that remembers why a read failed, which the zip library does not pass on.
struct Disk {
    file: File,
    failure: Option<io::Error>,
}

impl Read for Disk {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer).map_err(|error| self.failure.insert(error).kind().into())
    }
}

impl Seek for Disk {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

/// The files in a zip, less those that are no part of any mod.
pub fn unzip(mut file: impl Read + Seek, budget: &mut Budget) -> Result<Tree, Problem> {
    let mut head = Vec::new();
    file.by_ref().take(16).read_to_end(&mut head).map_err(damaged)?;
    if let Some((_, format)) = OTHER_FORMATS.iter().find(|(magic, _)| head.starts_with(magic)) {
        let problem = Problem::new(format!("this is a {format} archive, and only zip is read"));
        return Err(problem.advise(REZIP));
    }
    let mut zip = ZipArchive::new(file).map_err(|_| not_whole(&head))?;
    // What was found is the end of a zip that is stored within this one, whose own end is lost.
    if zip.offset() > 0 && head.starts_with(b"PK\x03\x04") {
        return Err(not_whole(&head));
    }
    if zip.has_duplicate_names() {
        let problem = Problem::new("it holds two files of the same name");
        return Err(problem.advise("ask its author to keep only one"));
    }

    let (mut entries, mut guessed) = (Vec::new(), Vec::new());
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index).map_err(damaged)?;
        // Many tools write UTF-8 without saying so.
        let written = match std::str::from_utf8(entry.name_raw()) {
            Ok(name) => name.into(),
            Err(_) => entry.name().map_err(damaged).inspect(|it| guessed.push(it.to_string()))?,
        };
        let name = names::tidy(&written)?;
        let is_file = !name.is_empty() && !written.ends_with(['/', '\\']);
        if is_file && !name.split('/').any(names::is_passed_over) {
            entries.push((index, name));
        }
    }
    drop_build_output(&mut entries);

    let (mut tree, mut links) = (Tree::new(), Vec::new());
    for (index, name) in entries {
        let entry = zip.by_index(index).map_err(|error| unopenable(&name, error))?;
        let (size, is_link) = (entry.size(), entry.is_symlink());
        let bytes =
            budget.read(&name, size, entry, |error| damaged(format!("`{name}`: {error}")))?;
        if is_link {
            links.push((name, String::from_utf8_lossy(&bytes).into_owned()));
        } else {
            add(&mut tree, name, bytes)?;
        }
    }
    for (name, target) in links {
        let bytes = follow(&tree, &name, &target)?;
        budget.spend(&name, bytes.len() as u64)?;
        let copy = bytes.clone();
        add(&mut tree, name, copy)?;
    }
    names::check_guesses(&guessed, &tree)?;
    Ok(tree)
}

/// Leaves out the `target` folder beside each `Cargo.toml`.
fn drop_build_output(entries: &mut Vec<(usize, String)>) {
    let crates = entries.iter().map(|(_, name)| names::split(name));
    let crates: BTreeSet<_> =
        crates.filter(|(_, name)| *name == "Cargo.toml").map(|(it, _)| it.to_owned()).collect();
    entries.retain(|(_, name)| {
        !name.match_indices("target/").any(|(start, _)| crates.contains(&name[..start]))
    });
}

/// The file that a link stands for, which must be in the same mod. No link is ever made on disk.
fn follow<'a>(tree: &'a Tree, link: &str, target: &str) -> Result<&'a Vec<u8>, Problem> {
    let is_root = |folder: &&str| {
        let mut within =
            tree.range(folder.to_string()..).map_while(|(it, _)| it.strip_prefix(folder));
        within.any(|name| name.eq_ignore_ascii_case("mod.toml"))
    };
    let mut folders = link.match_indices('/').map(|(slash, _)| &link[..=slash]);
    let root = Some("").filter(is_root).or_else(|| folders.find(is_root)).unwrap_or_default();
    let path = format!("{}{target}", names::split(&link[root.len()..]).0);
    // The first test is for a target that is absolute.
    if leaves_folder(&target.replace("..", ".")) || leaves_folder(&path) {
        return Err(names::leads_out("link", link));
    }
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    tree.get(&files::composed(&format!("{root}{}", parts.join("/")))).ok_or_else(|| {
        Problem::new(format!("the link `{link}` leads to no file of the mod"))
            .advise("ask its author to put the files themselves there")
    })
}

fn not_whole(head: &[u8]) -> Problem {
    if b"PK".starts_with(head) || head.starts_with(b"PK") {
        Problem::new("this zip is cut off: its download may not have finished").advise(AGAIN)
    } else if head.trim_ascii_start().starts_with(b"<") {
        Problem::new("this is a web page, not a zip").advise("download the file that it links to")
    } else {
        Problem::new("this is not a zip").advise("give a mod's zip, or its folder")
    }
}

fn unopenable(name: &str, error: ZipError) -> Problem {
    match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) | ZipError::InvalidPassword => {
            Problem::new(format!("`{name}` is locked with a password")).advise(REZIP)
        }
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            Problem::new(format!("`{name}` is compressed with something other than Deflate"))
                .advise(REZIP)
        }
        error => damaged(format!("`{name}`: {error}")),
    }
}

fn damaged(cause: impl Display) -> Problem {
    Problem::new(format!("this zip is damaged: {cause}")).advise(AGAIN)
}

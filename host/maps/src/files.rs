//! Where maps come from, and how the paths written in them are resolved.

use crate::limits::FILE_BYTES;
use emberkeep_files::fold_path;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

/// A tree of files: a folder on disk, or an archive.
pub trait Files {
    /// The contents of the file at exactly this path; [`ErrorKind::NotFound`] if there is none.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The names of the files and folders directly within exactly this folder. The empty path is
    /// the folder that relative paths start from.
    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>>;

    /// The true path and the contents of the file that someone on any platform meant by `path`:
    /// backslashes divide folders, and neither letter case nor the encoding of accents counts.
    fn find(&self, path: &Path) -> io::Result<(PathBuf, Vec<u8>)> {
        let path = tidy(path);
        match self.read(&path) {
            Ok(bytes) => Ok((path, bytes)),
            Err(error) => match respell(self, &path)? {
                Some(found) if found != path => self.read(&found).map(|bytes| (found, bytes)),
                _ => Err(error),
            },
        }
    }
}

/// `path` with backslashes as separators, and `.` and `..` worked out by name, as Tiled does.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    let mut add = |part: Component| match (part, tidied.components().next_back()) {
        (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
        (Component::ParentDir, Some(Component::Normal(_))) => drop(tidied.pop()),
        _ => tidied.push(part),
    };
    for part in path.components() {
        match (part, part.as_os_str().to_str()) {
            (Component::Normal(_), Some(name)) => {
                name.split('\\').flat_map(|piece| Path::new(piece).components()).for_each(&mut add);
            }
            _ => add(part),
        }
    }
    tidied
}

/// The existing path that differs from `path` in spelling alone.
fn respell(files: &(impl Files + ?Sized), path: &Path) -> io::Result<Option<PathBuf>> {
    let mut folders = path.ancestors().skip(1);
    let Some(start) = folders.find(|folder| files.list(folder).is_ok()) else { return Ok(None) };
    let mut found = start.to_path_buf();
    for wanted in path.iter().skip(start.iter().count()) {
        let mut names = files.list(&found).unwrap_or_default();
        if names.iter().any(|name| name == wanted) {
            found.push(wanted);
            continue;
        }
        let wanted = fold_path(&wanted.to_string_lossy());
        names.retain(|name| fold_path(&name.to_string_lossy()) == wanted);
        names.sort();
        match &names[..] {
            [] => return Ok(None),
            [name] => found.push(name),
            [one, other, ..] => {
                let (one, other) = (one.display(), other.display());
                return Err(io::Error::other(format!("it could mean `{one}` or `{other}`")));
            }
        }
    }
    Ok(Some(found))
}

/// The files on disk. Relative paths start from the working directory.
#[derive(Clone, Debug)]
pub struct Folder {
    /// `None` allows everything.
    root: Option<PathBuf>,
    /// The folders that are taken to lie beside that, by name, each with its true place if it has one.
    neighbours: BTreeMap<String, Option<PathBuf>>,
}

impl Folder {
    /// Reads any file.
    pub fn anywhere() -> Self {
        Self { root: None, neighbours: BTreeMap::new() }
    }

    /// Refuses the paths and links that lead out of `root`.
    pub fn confined_to(root: impl AsRef<Path>) -> Self {
        let root = or_here(root.as_ref());
        Self { root: Some(root.canonicalize().unwrap_or_else(|_| root.into())), ..Self::anywhere() }
    }

    /// Also reads from these.
    pub fn beside(self, neighbours: BTreeMap<String, Option<PathBuf>>) -> Self {
        Self { neighbours, ..self }
    }

    /// The neighbour that a path leads into, and the rest of it.
    fn neighbour<'a>(
        &'a self,
        path: &'a Path,
    ) -> Option<(&'a String, Option<&'a PathBuf>, &'a Path)> {
        let root = self.root.as_ref().filter(|root| !path.starts_with(root))?;
        let mut within = path.strip_prefix(root.parent()?).ok()?.components();
        let (name, place) = self.neighbours.get_key_value(within.next()?.as_os_str().to_str()?)?;
        Some((name, place.as_ref(), within.as_path()))
    }

    /// Where a file that has been read really is.
    pub fn true_path(&self, path: &Path) -> PathBuf {
        let moved = self.neighbour(path).and_then(|(_, place, rest)| Some(place?.join(rest)));
        moved.unwrap_or_else(|| path.into())
    }

    /// The end of the message for a file of a neighbour that is nowhere.
    pub const ABSENT: &str = "which is not installed";

    /// The path to open for `path`, if that is allowed.
    fn admit(&self, path: &Path) -> io::Result<PathBuf> {
        let Some(root) = &self.root else { return Ok(or_here(path).into()) };
        if let Some((name, place, rest)) = self.neighbour(path) {
            let absent = || io::Error::other(format!("it is in the mod {name}, {}", Self::ABSENT));
            let place = place.ok_or_else(absent)?;
            return Self::confined_to(place).admit(&place.join(rest));
        }
        // A missing file is judged by its folder, so that the answer says nothing of what is outside.
        let nearest = path.ancestors().find_map(|ancestor| or_here(ancestor).canonicalize().ok());
        if nearest.is_some_and(|real| real.starts_with(root)) {
            or_here(path).canonicalize()
        } else {
            Err(io::Error::new(ErrorKind::PermissionDenied, "it is outside the mod's folder"))
        }
    }
}

fn or_here(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}

impl Files for Folder {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let path = self.admit(path)?;
        let metadata = fs::metadata(&path)?;
        // Opening a pipe or a device could wait for ever.
        if !metadata.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        check_length(metadata.len())?;
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        fs::File::open(path)?.take(FILE_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        fs::read_dir(self.admit(folder)?)?.map(|entry| Ok(entry?.file_name())).collect()
    }
}

pub(crate) fn check_length(length: u64) -> io::Result<()> {
    if length <= FILE_BYTES {
        return Ok(());
    }
    let message = format!("it is too large: the limit for a file is {} MiB", FILE_BYTES >> 20);
    Err(io::Error::new(ErrorKind::FileTooLarge, message))
}

/// A set of files held in memory, such as an unpacked archive.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(BTreeMap<PathBuf, Vec<u8>>);

impl MemoryFiles {
    /// Adds a file, or replaces it.
    pub fn insert(&mut self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) {
        self.0.insert(tidy(path.as_ref()), bytes.into());
    }
}

impl Files for MemoryFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.get(path).cloned().ok_or(ErrorKind::NotFound.into())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        let after = self.0.range(folder.to_path_buf()..);
        let within = after.map_while(|(path, _)| path.strip_prefix(folder).ok());
        let mut names: Vec<_> =
            within.filter_map(|rest| Some(rest.iter().next()?.into())).collect();
        names.dedup();
        if names.is_empty() { Err(ErrorKind::NotFound.into()) } else { Ok(names) }
    }
}

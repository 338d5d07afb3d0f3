//! Finding the files that a map names, in memory and on disk.

use crate::support::*;
use emberkeep_maps::{Files, Folder, MemoryFiles, limits, load, paint};
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

/// As a Mac stores the names, and as someone on Windows wrote them.
fn misspelt_mod() -> [(&'static str, Vec<u8>); 3] {
    let body = r#"<tileset firstgid="1" source="..\TILE SETS\.\Forêt.TSX"/>"#.to_owned();
    let tileset =
        r#"<tileset tilewidth="2" tileheight="2"><image source="art\ÉTÉ.png"/></tileset>"#;
    [
        ("rooms/Hall.tmx", tmx([1, 1], 2, "", &(body + &layer("", &[2]))).into()),
        ("Tile sets/fore\u{302}t.tsx", tileset.into()),
        ("Tile sets/Art/été.PNG", png(SHEET)),
    ]
}

fn write(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

#[test]
fn any_spelling_resolves_in_memory() {
    let mut files = MemoryFiles::default();
    misspelt_mod().into_iter().for_each(|(path, bytes)| files.insert(path, bytes));
    let map = load("ROOMS\\hall.tmx".as_ref(), &files).unwrap();
    assert_eq!(letters(&paint(&map)), "ef gh");
    assert_eq!(map.path, Path::new("rooms/Hall.tmx"));
    assert!(misspelt_mod().iter().all(|(path, _)| map.sources.contains(&path.into())));
}

#[test]
fn any_spelling_resolves_on_disk() {
    let root = tempfile::tempdir().unwrap();
    misspelt_mod().iter().for_each(|(path, bytes)| write(&root.path().join(path), bytes));
    for files in [Folder::anywhere(), Folder::confined_to(root.path())] {
        let map = load(&root.path().join("Rooms/hall.TMX"), &files).unwrap();
        assert_eq!(letters(&paint(&map)), "ef gh");
        assert!(map.sources.iter().all(|source| source.is_file()));
    }
}

#[test]
fn the_exact_name_wins_and_a_toss_up_is_refused() {
    let mut files = MemoryFiles::default();
    files.insert("a.png", "lower");
    files.insert("A.png", "upper");
    assert_eq!(files.find("A.png".as_ref()).unwrap().1, b"upper");
    let error = files.find("a.PNG".as_ref()).unwrap_err();
    assert_eq!(error.to_string(), "it could mean `A.png` or `a.png`");
}

#[test]
fn a_confined_folder_keeps_to_its_root() {
    let top = tempfile::tempdir().unwrap();
    let at = |path: &str| top.path().join(path);
    for file in ["mod/own.png", "mod-two/other.png"] {
        write(&at(file), file);
    }
    let files = Folder::confined_to(at("mod"));
    assert!(files.find(&at("mod/own.png")).is_ok());
    assert!(files.find(&at("mod/../mod/Own.png")).is_ok());
    assert_eq!(files.find(&at("mod/none.png")).unwrap_err().kind(), ErrorKind::NotFound);
    let mut outside = vec!["mod/../mod-two/other.png", "mod/..\\mod-two\\other.png", "none.png"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(at("mod-two/other.png"), at("mod/link.png")).unwrap();
        std::os::unix::fs::symlink(at("mod-two"), at("mod/linked")).unwrap();
    }
    outside.extend(cfg!(unix).then_some(["mod/LINK.png", "mod/linked/other.png"]).iter().flatten());
    for path in outside {
        assert_eq!(
            files.find(&at(path)).unwrap_err().kind(),
            ErrorKind::PermissionDenied,
            "{path}"
        );
    }
    assert!(files.list(top.path()).is_err());
    assert!(Folder::confined_to(at("missing")).read(&at("mod/own.png")).is_err());
}

#[test]
fn only_ordinary_files_of_bounded_size_are_read() {
    let root = tempfile::tempdir().unwrap();
    let huge = root.path().join("huge.tmx");
    fs::File::create(&huge).unwrap().set_len(limits::FILE_BYTES + 1).unwrap();
    let refusal = |path: &Path| load(path, &Folder::anywhere()).unwrap_err().message;
    assert!(refusal(&huge).ends_with("the limit for a file is 64 MiB"));
    assert!(refusal(root.path()).ends_with("it is not an ordinary file"));
}

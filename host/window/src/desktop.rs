//! What the game asks of the player's desktop.

use emberkeep_files::{Problem, folders};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Nobody closes a dialog this soon, so it was never shown.
const TOO_SOON: Duration = Duration::from_millis(300);

/// Has the player choose zips, and tells `chosen` from another thread. Call it on the main one.
pub fn pick_zips(chosen: impl FnOnce(Result<Vec<PathBuf>, Problem>) + Send + 'static) {
    let asked = Instant::now();
    let dialog = rfd::AsyncFileDialog::new().add_filter("zip", &["zip"]).pick_files();
    std::thread::spawn(move || {
        chosen(match pollster::block_on(dialog) {
            None if asked.elapsed() < TOO_SOON => Err(Problem::new("this desktop has no dialog for choosing files")
                .advise("open the mods folder and put the zip there, or install xdg-desktop-portal or zenity")),
            files => Ok(files.into_iter().flatten().map(PathBuf::from).collect()),
        });
    });
}

/// Shows a folder in the file manager, first making it if need be.
pub fn show_folder(folder: &Path) -> Result<(), Problem> {
    let shown =
        std::fs::create_dir_all(folder).and_then(|()| open::that_detached(folders::plain(folder)));
    shown.map_err(|error| Problem::new(format!("cannot show {}: {error}", folder.display())))
}

/// Tells of a problem in a dialog, for a player with no terminal.
pub fn alert(problem: &Problem) {
    let dialog =
        rfd::MessageDialog::new().set_title("Emberkeep").set_level(rfd::MessageLevel::Error);
    dialog.set_description(emberkeep_files::printable(&problem.to_string())).show();
}

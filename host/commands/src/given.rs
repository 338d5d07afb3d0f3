//! The mods that a command's flags and the player's files name, as far as can be told without a session.

use crate::output::Output;
use emberkeep_files::Problem;
use emberkeep_index::{Indexes, Progress};
use emberkeep_mods::{Bundle, Library, ModFolder, is_archive};
use emberkeep_session::Options;
use emberkeep_workshop::{Sdk, mods_in};

/// The library, under the profile that a session would have.
pub fn open_library(options: &Options) -> Result<Library, Problem> {
    let mut library = Library::open(&options.home, &Sdk::locate()?.base_mods());
    options.profile.iter().try_for_each(|name| library.view_profile(name))?;
    Ok(library)
}

/// The manifests that can be read in the archives, and then the folders, given with `--mod`.
pub fn given_manifests(options: &Options) -> impl Iterator<Item = ModFolder> {
    let (archives, folders): (Vec<_>, Vec<_>) = options.mods.iter().partition(|it| is_archive(it));
    let bundles = archives.into_iter().filter_map(|it| Bundle::read(it).ok());
    let loose = folders.into_iter().flat_map(|it| mods_in(it));
    let packed = bundles.flat_map(|it| it.packages).map(|it| it.manifest);
    packed.chain(loose.filter_map(|it| ModFolder::open(&it).ok()))
}

/// The player's indexes, as they were last fetched.
pub fn open_indexes(library: &Library) -> Result<Indexes, Problem> {
    Ok(Indexes::open(library, Sdk::locate()?.example_index().as_deref()))
}

/// The same, brought up to date as far as they can be.
pub fn fresh_indexes(library: &Library, output: &Output) -> Result<Indexes, Problem> {
    let mut indexes = open_indexes(library)?;
    output.report(indexes.refresh_all(&Progress::default()));
    Ok(indexes)
}

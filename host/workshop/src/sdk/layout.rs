//! Making the folder that [`Sdk::locate`] looks for beside the program.

use super::{Bundle, Sdk, listing};
use crate::{Builder, Flavour, Progress, Target};
use emberkeep_files::{self as files, Problem};
use emberkeep_mods::ModFolder;
use std::path::Path;

/// The archive's folder of sources.
pub const SDK: &str = "sdk";

impl Sdk {
    /// Puts the base mods, built, and the sources of the API and of the game's mods, in `folder`.
    pub fn lay_out(
        &self,
        folder: &Path,
        target: Target,
        progress: Progress<'_>,
    ) -> Result<(), Vec<Problem>> {
        let failed = |error| Problem::new(format!("cannot copy this: {error}")).in_file(folder);
        let sources = Bundle::read(&self.sources, &[listing::FOR_BUILDS, listing::MODS].concat())?;
        sources.write(&folder.join(SDK)).map_err(failed)?;

        let (out, mut natives) = (folder.join("mods").join("base"), Vec::new());
        for name in listing::list(&self.base_mods, &[""]).map_err(failed)? {
            let parts: Vec<_> = name.split('/').collect();
            match parts[..] {
                [id, "Cargo.toml"] => natives.push(ModFolder::open(&self.base_mods.join(id))?),
                [_, "src" | "tests" | "build.rs", ..] => {}
                _ => {
                    let bytes = std::fs::read(self.base_mods.join(&name)).map_err(failed)?;
                    files::write_atomically(&out.join(parts.join("/")), &bytes)?;
                }
            }
        }
        let natives: Vec<_> = natives.iter().collect();
        let libraries =
            Builder::with(self.clone(), target.rust).build(&natives, Flavour::Optimised, progress);
        for (ModFolder { path, id, .. }, library) in natives.into_iter().zip(libraries) {
            let file = format!("lib/{}/{id}.{}", target.platform, target.platform.extension());
            let place = out.join(path.file_name().unwrap_or_default()).join(file);
            files::write_atomically(&place, &library?.bytes)?;
        }
        Ok(())
    }
}

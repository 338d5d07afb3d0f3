//! Writing an index's folder.

use crate::listing::{About, LISTING, Listing, MAX_LISTING, Release, picture_path};
use crate::page::{self, PAGE};
use emberkeep_files::{self as files, Problem};
use emberkeep_mods::{ContentHash, Package};
use semver::Version;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

const WORKFLOW: &str = ".github/workflows/publish.yml";

/// The one writer of an index. Each change is whole, since the listing is written last.
pub struct Publisher {
    folder: PathBuf,
    /// What it lists.
    pub listing: Listing,
    _lock: File,
}

impl Publisher {
    /// Opens the index in a folder, or begins one that will be there once it has a mod.
    pub fn open(folder: &Path) -> Result<Self, Problem> {
        let failed =
            |error| Problem::new(format!("cannot write an index here: {error}")).in_file(folder);
        let (path, page) = (folder.join(LISTING), folder.join(PAGE));
        if page.exists() && !path.exists() {
            return Err(Problem::new("an index would replace this page")
                .in_file(page)
                .advise("give the index a folder of its own"));
        }
        let lock = fs::create_dir_all(folder)
            .and_then(|()| File::create(folder.join(".lock")))
            .map_err(failed)?;
        // Some network drives have no locks.
        let _ = lock.lock();
        let read =
            || Listing::parse(&files::read(&path, MAX_LISTING)?).map_err(|it| it.in_file(&path));
        let listing = if path.exists() { read()? } else { Listing::default() };
        Ok(Self { folder: folder.into(), listing, _lock: lock })
    }

    /// Whether it has this very package. Another of its version is a problem.
    pub fn has(&self, package: &Package) -> Result<bool, Problem> {
        let (id, version) = (&package.manifest.id, &package.manifest.version);
        let mut releases = self.listing.mods.get(id).into_iter().flat_map(|it| &it.releases);
        match releases.find(|it| it.version.cmp_precedence(version).is_eq()) {
            Some(it) if it.hash != package.hash() => Err(Problem::new(format!(
                "Raise the version of {id}: {version} is published already, and never changes"
            ))),
            found => Ok(found.is_some()),
        }
    }

    /// Stores a PNG, and returns its name.
    pub fn keep_picture(&self, png: &[u8]) -> Result<ContentHash, Problem> {
        let hash = ContentHash::of_file(png);
        files::write_atomically(&self.folder.join(picture_path(hash)), png).map(|()| hash)
    }

    /// Lists a release, given its zip.
    pub fn add(
        &mut self,
        id: &str,
        release: Release,
        zip: &[u8],
        about: About,
    ) -> Result<(), Problem> {
        let mut entry = self.listing.mods.get(id).cloned().unwrap_or_default();
        let record = serde_json::to_vec_pretty(&about).expect("plain data always encodes");
        entry.about = about;
        entry.releases.push(release.clone());
        entry.releases.sort_by(|a, b| a.version.cmp(&b.version));
        entry.check(id).map_err(Problem::new)?;
        files::write_atomically(&self.folder.join(release.path()), zip)?;
        files::write_atomically(&self.record_of(&release), &record)?;
        self.listing.mods.insert(id.into(), entry);
        self.write(id)
    }

    /// Withdraws a version from all but the profiles and codes that name it.
    pub fn yank(&mut self, id: &str, version: &Version) -> Result<(), Problem> {
        let mut releases =
            self.listing.mods.get_mut(id).into_iter().flat_map(|it| &mut it.releases);
        let Some(release) = releases.find(|it| it.version == *version) else {
            return Err(
                Problem::new(format!("this index has no {id} {version}")).in_file(&self.folder)
            );
        };
        release.yanked = true;
        self.write(id)
    }

    fn record_of(&self, release: &Release) -> PathBuf {
        self.folder.join(release.path()).with_extension("json")
    }

    /// After a change to this mod.
    fn write(&mut self, id: &str) -> Result<(), Problem> {
        if let Some(record) = self.listing.mods[id].newest().map(|it| self.record_of(it)) {
            let about = serde_json::from_slice(&files::read(&record, MAX_LISTING)?);
            let about = about.map_err(|error| Problem::new(error).in_file(record))?;
            self.listing.mods.entry(id.into()).or_default().about = about;
        }
        if !self.folder.join(LISTING).exists() && !self.folder.join(WORKFLOW).exists() {
            files::write_atomically(&self.folder.join(WORKFLOW), include_bytes!("publish.yml"))?;
        }
        files::write_atomically(&self.folder.join(LISTING), self.listing.to_json().as_bytes())?;
        files::write_atomically(&self.folder.join(PAGE), page::page(&self.listing).as_bytes())
    }
}

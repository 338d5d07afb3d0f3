//! The installed mods, the profiles that choose among them, and consent to their native code.

mod change;
mod install;
mod mods_folder;
mod profiles;
mod state;
mod store;
mod switch;
mod versions;

pub use change::LibraryChange;
pub use install::{Delivery, Installed};
pub use switch::Switch;

use crate::bundle::Bundle;
use crate::hash::ContentHash;
use crate::info::ModInfo;
use crate::manifest::ModFolder;
use crate::pack::Pack;
use crate::package::Package;
use crate::profile::Profile;
use crate::roster::{Listed, Origin, Roster};
use emberkeep_files::Problem;
use profiles::DEFAULT_PROFILE;
use state::State;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use store::Store;
use versions::Versions;

/// Which mods a session takes from the library.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Selection {
    /// Those that the profile has on.
    #[default]
    Profile,
    /// The base game alone.
    SafeMode,
    /// Those that a save or a replay was made with, as far as they are installed.
    Recorded(Vec<ModInfo>),
}

/// A view of the mods under one home folder. Any number of games can have one at once.
///
/// Each change is atomic, is made to what is on disk at that moment, and brings the view up to
/// date. The files of the mods that it has listed stay in place for as long as it lasts.
#[derive(Default)]
pub struct Library {
    store: Store,
    base_folder: PathBuf,
    base: Vec<ModFolder>,
    /// The mods on the command line.
    given: Vec<Listed>,
    state: State,
    /// This view's profile, which another game's switch leaves alone.
    profile: String,
    /// Why the state could not be read, or the mods folder could not be taken up.
    trouble: Vec<Problem>,
    roster: Roster,
}

impl Library {
    /// Opens the library under `home`, beside the base mods in `base`, and takes up whatever has
    /// changed in the mods folder. What goes wrong is in its roster.
    pub fn open(home: &Path, base: &Path) -> Self {
        let mut library =
            Self { store: Store::new(home), base_folder: base.into(), ..Self::default() };
        library.store.sweep();
        library.refresh();
        library
    }

    /// The same, but reads nothing in the mods folder, and lists the `given` mods too.
    pub fn open_as_it_was(home: &Path, base: &Path, given: Vec<Listed>) -> Self {
        let mut library =
            Self { store: Store::new(home), base_folder: base.into(), given, ..Self::default() };
        let state = library.reread();
        library.adopt(state);
        library
    }

    /// Takes up what other games have changed, and what has changed in the mods folder.
    pub fn refresh(&mut self) {
        let mut state = self.reread();
        if self.trouble.is_empty() {
            let Self { store, profile, trouble, .. } = self;
            state.profiles.keep_or_replace(profile, &state.current);
            match mods_folder::take_up(store, &state, profile, trouble) {
                Ok(changed) => state = changed.unwrap_or(state),
                Err(problem) => trouble.push(problem),
            }
        }
        self.adopt(state);
    }

    /// Ends this view, and frees the disk of removed mods unless a game is still running.
    pub fn close(mut self) {
        self.store.sweep();
    }

    /// What becomes of each mod under this view's profile.
    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// The same, for any selection.
    pub fn select(&self, selection: &Selection) -> Roster {
        match selection {
            Selection::Profile => self.roster.clone(),
            Selection::SafeMode => {
                let base = self.roster.found().iter().filter(|it| it.is_base()).cloned();
                Roster::decide(base.collect(), Profile::default(), Vec::new())
            }
            Selection::Recorded(mods) => self.decide(self.profile_for(mods).0),
        }
    }

    /// How this view's profile differs from the mods of a save or a replay.
    pub fn compare(&self, recorded: &[ModInfo]) -> Switch {
        let (profile, missing) = self.profile_for(recorded);
        Switch { changes: switch::changes(&self.roster, &self.decide(profile)), missing }
    }

    /// Whether a save or a replay has mods that were installed then, and are not here now.
    pub fn lacks_packages(&self, recorded: &[ModInfo]) -> bool {
        let missing = self.profile_for(recorded).1;
        recorded.iter().any(|it| {
            it.package.is_some() && missing.contains(&format!("{} {}", it.id, it.version))
        })
    }

    /// Makes all of these changes, or none.
    pub fn change(&mut self, all: impl IntoIterator<Item = LibraryChange>) -> Result<(), Problem> {
        self.commit(|state, base, profile| {
            let versions = Versions::new(base, state);
            all.into_iter().try_for_each(|it| it.apply(state, &versions, profile))
        })
    }

    /// Installs the mods in a zip or a folder, all or none, and switches them on in this profile.
    /// A mod pack gets a profile of its own instead, which becomes the current one. Earlier
    /// builds stay, for the profiles and saves that use them.
    pub fn install(&mut self, path: &Path) -> Result<Installed, Vec<Problem>> {
        self.install_each(&[path.into()], false, &|_| Vec::new())?.remove(0)
    }

    /// The same for several, in one change. With `trusted`, the player has been shown
    /// [`NATIVE_WARNING`](crate::NATIVE_WARNING) and agrees to all of their native code. One
    /// in whose files `vet` finds problems is refused, so that it replaces no version that works.
    pub fn install_each(
        &mut self,
        paths: &[PathBuf],
        trusted: bool,
        vet: &dyn Fn(&ModFolder) -> Vec<Problem>,
    ) -> Result<Vec<Result<Installed, Vec<Problem>>>, Problem> {
        // Before any folder is made, in case the state is one that must be left alone.
        self.store.read()?;
        let placed = install::place_each(&mut self.store, paths)?.into_iter();
        let placed = Vec::from_iter(placed.map(|it| it?.vetted(vet)));
        if placed.iter().all(Result::is_err) {
            return Ok(placed.into_iter().filter_map(Result::err).map(Err).collect());
        }
        self.commit(|state, base, profile| {
            let each = placed.into_iter().map(|it| Ok(it?.install(state, base, profile, trusted)));
            Ok(each.collect())
        })
    }

    /// The name of the profile that this view shows and changes.
    pub fn profile(&self) -> &str {
        &self.profile
    }

    /// The names of all the profiles, in order.
    pub fn profiles(&self) -> Vec<String> {
        self.state.profiles.names().map(String::from).collect()
    }

    /// Makes a profile this view's, and changes nothing on disk.
    pub fn view_profile(&mut self, name: &str) -> Result<(), Problem> {
        let profile = self.state.profiles.get(name)?;
        if name != self.profile {
            (self.roster, self.profile) = (self.decide(profile.clone()), name.into());
        }
        Ok(())
    }

    /// The folder for this profile's saves, scores and whatever its mods keep between runs.
    pub fn profile_folder(&self) -> PathBuf {
        self.folder_of_profile(&self.profile)
    }

    /// The same, for any profile.
    pub fn folder_of_profile(&self, name: &str) -> PathBuf {
        match name {
            DEFAULT_PROFILE => self.store.home.clone(),
            name => self.store.home.join("profiles").join(name),
        }
    }

    /// The folder that players put zips and folders in. It may not exist yet.
    pub fn mods_folder(&self) -> PathBuf {
        self.store.mods_folder()
    }

    /// The entries of the mods folder that hold a mod that has been removed.
    pub fn passed_over(&self) -> BTreeSet<PathBuf> {
        mods_folder::passed_over(&self.state).map(|name| self.mods_folder().join(name)).collect()
    }

    /// The folder that it is under.
    pub fn home(&self) -> &Path {
        &self.store.home
    }

    /// The addresses of the indexes that the player has added, in order.
    pub fn sources(&self) -> &[String] {
        &self.state.sources
    }

    /// The address of the index that the mod in use was installed from.
    pub fn source_of(&self, id: &str) -> Option<&str> {
        self.state.installed.get(&self.roster.get(id)?.hash()?)?.source.as_deref()
    }

    /// The hash and manifest of each edition of a mod: the one in use, and then the newest first.
    pub fn editions(&self, id: &str) -> Vec<(Option<ContentHash>, ModFolder)> {
        let Some(in_use) = self.roster.get(id) else { return Vec::new() };
        let others =
            self.state.installed.iter().filter(|it| it.1.id == id && Some(*it.0) != in_use.hash());
        let others = others.filter_map(|(&hash, _)| {
            Some((Some(hash), ModFolder::open(&self.store.folder(id, hash)).ok()?))
        });
        let mut all =
            Vec::from_iter([(in_use.hash(), in_use.folder.clone())].into_iter().chain(others));
        all[1..].sort_by(|a, b| b.1.version.cmp(&a.1.version));
        all
    }

    /// Installs packages, each with the address of its index, and does what `delivery` says: all or none.
    pub fn deliver(
        &mut self,
        packages: impl Iterator<Item = Result<(Package, String), Vec<Problem>>>,
        delivery: Delivery,
        vet: &dyn Fn(&ModFolder) -> Vec<Problem>,
    ) -> Result<Installed, Vec<Problem>> {
        self.store.read()?;
        let placed = install::place_delivered(&mut self.store, packages, delivery)?.vetted(vet)?;
        Ok(self.commit(|state, base, profile| Ok(placed.install(state, base, profile, false)))?)
    }

    /// What this profile says beyond which installed mods are on.
    pub fn pack(&self) -> Pack {
        Pack::of(&self.roster, Some(self.profile.clone()).filter(|it| it != DEFAULT_PROFILE))
    }

    /// This profile as a mod pack. Every mod that is on must be able to load.
    pub fn export(&self) -> Result<Bundle, Vec<Problem>> {
        match &self.trouble[..] {
            [] => Bundle::of_roster(&self.roster, self.pack()),
            trouble => Err(trouble.into()),
        }
    }

    /// The state on disk, or the last one if that cannot be read.
    fn reread(&mut self) -> State {
        let folders = std::fs::read_dir(&self.base_folder).into_iter().flatten().flatten();
        self.base = folders.filter_map(|entry| ModFolder::open(&entry.path()).ok()).collect();
        self.base.sort_by(|a, b| a.id.cmp(&b.id));
        self.trouble.clear();
        self.store.read().unwrap_or_else(|problem| {
            self.trouble.push(problem.note("it is left as it is, and no mods can be changed"));
            self.state.clone()
        })
    }

    /// `edit` is given the base mods, and the name of this view's profile, which it may change.
    fn commit<R>(
        &mut self,
        edit: impl FnOnce(&mut State, &[ModFolder], &mut String) -> Result<R, Problem>,
    ) -> Result<R, Problem> {
        let mut profile = self.profile.clone();
        let (state, result) = self.store.change(|state| edit(state, &self.base, &mut profile))?;
        self.profile = profile;
        self.adopt(state);
        Ok(result)
    }

    fn adopt(&mut self, state: State) {
        state.profiles.keep_or_replace(&mut self.profile, &state.current);
        self.state = state;
        self.roster =
            self.decide(self.state.profiles.get(&self.profile).cloned().unwrap_or_default());
    }

    fn decide(&self, profile: Profile) -> Roster {
        let versions = Versions::new(&self.base, &self.state);
        let mut problems = self.trouble.clone();
        problems.extend(mods_folder::problems(&self.state, &self.mods_folder()));
        let mut found =
            Vec::from_iter(self.base.iter().map(|it| Listed::new(it.clone(), Origin::Base)));
        for hash in versions.ids().filter_map(|id| versions.in_use(&profile, id)?.hash) {
            match self.store.open(hash, &self.state) {
                Ok(listed) => found.push(listed),
                Err(problem) => problems.push(problem),
            }
        }
        found.iter_mut().for_each(|it| it.versions = versions.of(&it.folder.id));
        found.extend(self.given.iter().cloned());
        Roster::decide(found, profile, problems)
    }

    fn profile_for(&self, recorded: &[ModInfo]) -> (Profile, Vec<String>) {
        let versions = Versions::new(&self.base, &self.state);
        switch::profile_for(recorded, &self.roster, &versions, &self.store)
    }
}

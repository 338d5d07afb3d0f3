//! Installing: a bundle's folders are put in place, and one change of the state then names them.

use super::state::{Record, State};
use super::store::Store;
use crate::bundle::Bundle;
use crate::hash::ContentHash;
use crate::manifest::ModFolder;
use crate::pack::Pack;
use crate::package::Package;
use crate::profile::{Choice, Profile};
use emberkeep_files::Problem;
use emberkeep_text::{Phrase, say};
use std::path::{Path, PathBuf};

/// What an install did.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Installed {
    /// The ids of the mods, which are now switched on. Native code still needs consent.
    pub mods: Vec<String>,
    /// Where each of them is now.
    pub folders: Vec<PathBuf>,
    /// For a mod pack, the profile that holds it, which is now the current one.
    pub profile: Option<String>,
    /// What the player should know: that a pack was made with another base game, say.
    pub notes: Vec<Phrase>,
}

/// What is to be done along with installing some mods from indexes.
#[derive(Clone, Debug, Default)]
pub struct Delivery {
    /// The mods to switch on, each with its edition; `None` for the base game's.
    pub pins: Vec<(String, Option<ContentHash>)>,
    /// With one, that is done in a profile of its own.
    pub pack: Option<Pack>,
    /// The addresses of indexes to add.
    pub sources: Vec<String>,
}

/// A bundle whose folders are in place, but which the state does not name yet.
#[derive(Default)]
pub struct Placed {
    /// The mods to switch on.
    pins: Vec<(String, Option<ContentHash>)>,
    sources: Vec<String>,
    pub mods: Vec<(ContentHash, Record)>,
    folders: Vec<PathBuf>,
    /// Where a user would look for each.
    origins: Vec<PathBuf>,
    /// Those with native code.
    native: Vec<ContentHash>,
    /// With the title for its profile.
    pack: Option<(String, Pack)>,
}

/// Reads and places each bundle, or says why it is refused. It fails if the library is unwritable.
pub fn place_each(
    store: &mut Store,
    paths: &[PathBuf],
) -> Result<Vec<Result<Placed, Vec<Problem>>>, Problem> {
    let place = |path: &PathBuf| match Bundle::read(path) {
        Ok(bundle) => place(store, bundle, path).map(Ok),
        Err(problems) => Ok(Err(problems)),
    };
    paths.iter().map(place).collect()
}

fn place(store: &mut Store, bundle: Bundle, path: &Path) -> Result<Placed, Problem> {
    let mods = bundle.packages.iter().map(|it| store.place(it)).collect::<Result<Vec<_>, _>>()?;
    let native = bundle.packages.iter().zip(&mods).filter(|(it, _)| it.has_native_code());
    let native = native.map(|(_, (hash, _))| *hash).collect();
    let file = || path.file_stem().unwrap_or_default().to_string_lossy().into();
    let pack = bundle.pack.map(|pack| (pack.name.clone().unwrap_or_else(file), pack));
    let folders = mods.iter().map(|(hash, it)| store.folder(&it.id, *hash)).collect();
    let origins = bundle.packages.into_iter().map(|it| it.manifest.path).collect();
    let pins = mods.iter().map(|(hash, it)| (it.id.clone(), Some(*hash))).collect();
    Ok(Placed { mods, folders, origins, native, pack, pins, sources: Vec::new() })
}

/// One package is in memory at a time.
pub fn place_delivered(
    store: &mut Store,
    packages: impl Iterator<Item = Result<(Package, String), Vec<Problem>>>,
    Delivery { pins, pack, sources }: Delivery,
) -> Result<Placed, Vec<Problem>> {
    let pack = pack.map(|it| (it.name.clone().unwrap_or("shared".into()), it));
    let mut placed = Placed { pins, pack, sources, ..Placed::default() };
    for delivered in packages {
        let (package, source) = delivered?;
        let (hash, record) = store.place(&package)?;
        placed.folders.push(store.folder(&record.id, hash));
        placed.origins.push(record.id.clone().into());
        placed.mods.push((hash, Record { source: Some(source), ..record }));
    }
    Ok(placed)
}

impl Placed {
    pub fn vetted(self, vet: &dyn Fn(&ModFolder) -> Vec<Problem>) -> Result<Self, Vec<Problem>> {
        let mut problems = Vec::new();
        for (folder, origin) in self.folders.iter().zip(&self.origins) {
            let folder = ModFolder::open(folder)?;
            problems.extend(vet(&folder).into_iter().map(|it| it.moved(&folder.path, origin)));
        }
        if problems.is_empty() { Ok(self) } else { Err(problems) }
    }

    pub fn pack_hash(&self) -> Option<ContentHash> {
        self.pack.as_ref().map(|(_, pack)| ContentHash::of_file(&pack.write(&[])))
    }

    /// Registers it as the player has asked: to stay, and switched on.
    pub fn install(
        self,
        state: &mut State,
        base: &[ModFolder],
        profile: &mut String,
        trusted: bool,
    ) -> Installed {
        let (mut notes, is_pack) = (self.notes(base), self.pack.is_some());
        let mods = self.pins.iter().map(|it| it.0.clone()).collect();
        let known = state.sources.clone();
        state.sources.extend(self.sources.iter().filter(|it| !known.contains(it)).cloned());
        state.trusted.extend(self.native.iter().filter(|_| trusted));
        let folders = self.folders.clone();
        let copy = self.register(state, profile, true);
        notes.extend(
            copy.map(|name| say!("its profile as you had changed it is kept, as `{name}`", name)),
        );
        Installed { mods, folders, profile: is_pack.then(|| profile.clone()), notes }
    }

    /// Adds the mods to the state and to a profile. A pack changes `profile` to one of its own,
    /// and returns the name of any copy that was kept of that.
    pub fn register(self, state: &mut State, profile: &mut String, kept: bool) -> Option<String> {
        for (hash, record) in self.mods {
            let old = state.installed.remove(&hash);
            let kept = kept || old.as_ref().is_some_and(|it| it.kept);
            let source = old.and_then(|it| it.source).or(record.source);
            state.installed.insert(hash, Record { kept, source, ..record });
        }
        let pins = self.pins.into_iter().map(|(id, hash)| (id, Choice { enabled: true, hash }));
        if let Some((title, pack)) = self.pack {
            let mut own = Profile::default();
            pack.lay_over(&mut own);
            own.mods.extend(pins);
            let version_of = |hash| state.installed.get(&hash).map(|it| it.version.clone());
            let (name, copy) = state.profiles.add_pack(&title, own, version_of);
            (state.current, *profile) = (name.clone(), name);
            return copy;
        }
        for (id, pin) in pins {
            let choice = state.profiles.get_mut(profile).mods.entry(id).or_insert(pin);
            // A newer file in the mods folder does not undo the player's switching it off.
            *choice = Choice { enabled: choice.enabled || kept, ..pin };
        }
        None
    }

    fn notes(&self, base: &[ModFolder]) -> Vec<Phrase> {
        let find = |id: &String| base.iter().find(|it| it.id == *id);
        let replaced = self.mods.iter().filter_map(|(_, it)| find(&it.id));
        let replaced = replaced
            .map(|it| say!("{id} takes the place of the base mod with its id", id = &it.id));
        let expected = self.pack.iter().flat_map(|(_, pack)| &pack.base);
        let changed = expected.filter(|(id, then)| find(id).is_none_or(|it| it.version != **then));
        let changed = changed.map(|(id, version)| {
            say!(
                "it may play otherwise here: this game lacks the base mod {id} {version}",
                id,
                version = version.to_string()
            )
        });
        replaced.chain(changed).collect()
    }
}

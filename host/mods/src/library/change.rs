//! What a player can change in the library, short of installing.

use super::state::State;
use super::versions::Versions;
use crate::hash::ContentHash;
use crate::profile::{Choice, Profile};
use emberkeep_files::Problem;
use semver::Version;

/// One change to the library. Mods are named by id, and profiles by name.
#[derive(Clone, Debug, PartialEq)]
pub enum LibraryChange {
    /// Switches a mod on in this profile. Its native code still needs consent.
    Enable(String),
    /// Switches a mod off in this profile.
    Disable(String),
    /// Chooses among a mod's versions for this profile, and leaves it on or off.
    UseVersion(String, Version),
    /// Uninstalls a mod, or one version of it, and takes consent back. A profile that used it goes
    /// to the newest that is left. A file in the mods folder is passed over until it changes.
    Remove(String, Option<Version>),
    /// Records that the player, having been shown [`NATIVE_WARNING`](crate::NATIVE_WARNING), agrees
    /// to the native code in exactly these files, in every profile.
    Trust(ContentHash),
    /// Takes consent back from every version of a mod.
    Distrust(String),
    /// Changes one of a mod's settings in this profile.
    Set {
        /// Whose it is.
        mod_id: String,
        /// Its name within the mod.
        name: String,
        /// As TOML text; `None` for the mod's default.
        value: Option<String>,
    },
    /// Makes a profile with only the base game on.
    NewProfile(String),
    /// Makes a profile with this one's mods and settings, but not its saves or scores.
    CopyProfile(String),
    /// Makes a profile this view's, and the one that games start in.
    UseProfile(String),
    /// Forgets a profile's mods and settings. Its folder of saves and scores is left on disk.
    DeleteProfile(String),
    /// Adds the index at this address.
    AddSource(String),
    /// Forgets it. The mods that came from it stay.
    RemoveSource(String),
}

impl LibraryChange {
    pub(super) fn apply(
        self,
        state: &mut State,
        versions: &Versions,
        profile_name: &mut String,
    ) -> Result<(), Problem> {
        let profile = state.profiles.get_mut(profile_name);
        match self {
            Self::Enable(id) => choice(profile, versions, id, None)?.enabled = true,
            Self::Disable(id) => choice(profile, versions, id, None)?.enabled = false,
            Self::UseVersion(id, version) => _ = choice(profile, versions, id, Some(&version))?,
            Self::Remove(id, version) => {
                versions.find(profile, &id, version.as_ref())?;
                let editions = versions.editions(&id).iter();
                let going = editions.filter(|it| version.as_ref().is_none_or(|v| it.version == *v));
                let going: Vec<_> = going.filter_map(|it| it.hash).collect();
                if going.is_empty() {
                    let message = format!("{id} comes with the game, and cannot be removed");
                    let help = format!("switch it off with `emberkeep mods disable {id}`");
                    return Err(Problem::new(message).advise(help));
                }
                going.iter().for_each(|hash| _ = state.installed.remove(hash));
            }
            Self::Trust(hash) => _ = state.trusted.insert(hash),
            Self::Distrust(id) => {
                versions.find(profile, &id, None)?;
                let hashes = versions.editions(&id).iter().filter_map(|it| it.hash);
                hashes.for_each(|hash| _ = state.trusted.remove(&hash));
            }
            Self::Set { mod_id, name, value } => {
                let settings = profile.settings.entry(mod_id).or_default();
                match value {
                    Some(value) => settings.insert(name, value),
                    None => settings.remove(&name),
                };
                profile.settings.retain(|_, settings| !settings.is_empty());
            }
            Self::NewProfile(name) => state.profiles.add(name, Profile::default())?,
            Self::CopyProfile(name) => {
                let copy = profile.copy();
                state.profiles.add(name, copy)?;
            }
            Self::UseProfile(name) => {
                state.profiles.get(&name)?;
                (state.current, *profile_name) = (name.clone(), name);
            }
            Self::DeleteProfile(name) => state.profiles.delete(&name)?,
            Self::AddSource(address) if state.sources.contains(&address) => {}
            Self::AddSource(address) => state.sources.push(address),
            Self::RemoveSource(address) => {
                let place = state.sources.iter().position(|it| *it == address);
                let unknown = || {
                    Problem::new(format!("{address} is not one of your indexes"))
                        .advise("`emberkeep mods source list` shows them")
                };
                state.sources.remove(place.ok_or_else(unknown)?);
            }
        }
        Ok(())
    }
}

/// A profile's choice for a mod, pinned to the edition in use or to one of this `version`.
fn choice<'a>(
    profile: &'a mut Profile,
    versions: &Versions,
    id: String,
    version: Option<&Version>,
) -> Result<&'a mut Choice, Problem> {
    let hash = versions.find(profile, &id, version)?.hash;
    let enabled = versions.editions(&id).iter().any(|it| it.hash.is_none());
    let choice = profile.mods.entry(id).or_insert(Choice { enabled, hash });
    choice.hash = hash;
    Ok(choice)
}

//! The profiles, by name: separate sets of mods, each with its own settings, saves and scores.

use crate::hash::ContentHash;
use crate::manifest::check_mod_id;
use crate::profile::Profile;
use emberkeep_files::{Problem, suggest};
use semver::Version;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The profile that is always there.
pub const DEFAULT_PROFILE: &str = "default";
/// How much of a pack's name its profile takes.
const MAX_PACK_NAME: usize = 40;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Profiles(BTreeMap<String, Profile>);

impl Default for Profiles {
    fn default() -> Self {
        Self([(DEFAULT_PROFILE.into(), Profile::default())].into())
    }
}

impl Profiles {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn get(&self, name: &str) -> Result<&Profile, Problem> {
        self.0.get(name).ok_or_else(|| {
            let all = || format!("there are: {}", Vec::from_iter(self.names()).join(", "));
            let help = suggest(name, self.names()).unwrap_or_else(all);
            Problem::new(format!("there is no profile called `{name}`")).advise(help)
        })
    }

    /// Makes it again if another game has just deleted it.
    pub fn get_mut(&mut self, name: &str) -> &mut Profile {
        self.0.entry(name.into()).or_default()
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Profile> {
        self.0.values_mut()
    }

    /// Replaces a name that no profile has.
    pub fn keep_or_replace(&self, name: &mut String, other: &str) {
        if !self.0.contains_key(name) {
            other.clone_into(name);
        }
    }

    pub fn add(&mut self, name: String, profile: Profile) -> Result<(), Problem> {
        // The name is also its folder's.
        check_mod_id(&name)?;
        if self.0.contains_key(&name) {
            let problem = Problem::new(format!("there is already a profile called `{name}`"));
            return Err(problem.advise("choose another name"));
        }
        self.0.insert(name, profile);
        Ok(())
    }

    pub fn delete(&mut self, name: &str) -> Result<(), Problem> {
        if name == DEFAULT_PROFILE {
            return Err(Problem::new(format!("the profile `{name}` cannot be deleted")));
        }
        self.get(name)?;
        self.0.remove(name);
        Ok(())
    }

    /// Gives a mod pack of this title its profile, and returns the name of that. It takes the place
    /// of an earlier version's. If the player had changed that one, it also returns the name of a copy.
    pub fn add_pack(
        &mut self,
        title: &str,
        pack: Profile,
        version_of: impl Fn(ContentHash) -> Option<Version>,
    ) -> (String, Option<String>) {
        let stem = name_from(title);
        let is_namesake = |name: &str| {
            let number = name.strip_prefix(&stem).and_then(|it| it.strip_prefix('-'));
            name == stem || number.is_some_and(|it| it.parse::<u64>().is_ok())
        };
        let packed = |it: &Profile| it.as_packed.as_deref().unwrap_or(it).copy();
        let namesakes = self.0.iter().filter(|(name, it)| it.from_pack && is_namesake(name));
        let earlier = namesakes.filter(|(_, it)| follows(&pack, &packed(it), &version_of));
        let earlier = earlier.min_by_key(|(_, it)| packed(it) != pack);
        let (name, changed) = match earlier {
            Some((name, it)) => {
                let now = it.copy();
                let is_kept = now != pack && it.as_packed.as_deref() != Some(&now);
                (name.clone(), is_kept.then_some(now))
            }
            None => (self.free_name(&stem), None),
        };
        let as_packed = Some(Box::new(pack.clone()));
        self.0.insert(name.clone(), Profile { from_pack: true, as_packed, ..pack });
        let copy = changed.map(|changed| {
            let copy = self.free_name(&format!("{name}-before"));
            self.0.insert(copy.clone(), changed);
            copy
        });
        (name, copy)
    }

    /// The first of `name`, `name-2`, `name-3` and so on that no profile has.
    fn free_name(&self, name: &str) -> String {
        let numbered = (2_u64..).map(|it| format!("{name}-{it}"));
        let mut names = [name.to_owned()].into_iter().chain(numbered);
        names.find(|it| !self.0.contains_key(it)).expect("numbers never end")
    }
}

/// Whether a pack is a later version of another of its name: it has most of that one's mods, and
/// none of them is older.
fn follows(
    new: &Profile,
    old: &Profile,
    version_of: impl Fn(ContentHash) -> Option<Version>,
) -> bool {
    let pins = old.mods.iter().filter_map(|(id, it)| Some((it.hash?, new.mods.get(id))));
    let kept = pins.clone().filter_map(|(old, new)| Some([old, new?.hash?].map(&version_of)));
    let (count, kept) = (pins.count(), Vec::from_iter(kept));
    (count == 0 || 2 * kept.len() > count) && kept.iter().all(|[old, new]| old <= new)
}

/// A profile's name for a pack of any name. The ` (1)` of a second download is left off.
fn name_from(text: &str) -> String {
    let is_copy = |(_, it): &(&str, &str)| it.trim_end_matches(')').parse::<u32>().is_ok();
    let text = text.rsplit_once(" (").filter(is_copy).map_or(text, |(it, _)| it).to_lowercase();
    let text = emberkeep_files::composed(&text);
    let words = text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    let mut name = words.filter(|it| !it.is_empty()).collect::<Vec<_>>().join("-");
    let has_lost_letters = name.len() > MAX_PACK_NAME
        || text.contains(|it: char| it.is_alphanumeric() && !it.is_ascii());
    name.truncate(MAX_PACK_NAME);
    // Or two packs whose names differ only in those would take each other's profile.
    if has_lost_letters {
        let hash = ContentHash::of_file(text.as_bytes());
        name = format!("{name}-{hash:.6}").trim_start_matches('-').into();
    }
    if check_mod_id(&name).is_ok() {
        name
    } else {
        format!("pack-{name}").trim_end_matches('-').into()
    }
}

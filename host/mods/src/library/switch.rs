//! Going back, for one run, to the mods that a save or a replay was made with.

use super::store::Store;
use super::versions::{Edition, Versions};
use crate::info::ModInfo;
use crate::profile::{Choice, Profile};
use crate::roster::Roster;
use emberkeep_text::{Phrase, say};

/// How a profile differs from the mods of a save or a replay, in phrases for the player.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Switch {
    /// What switching would do, such as `enable tough-ogres 1.0.0`. With none, there is no offer to make.
    pub changes: Vec<Phrase>,
    /// The mods that it cannot bring back, since they are not installed: `tough-ogres 1.0.0`.
    pub missing: Vec<String>,
}

/// What must change for the mods `now` to be those of `then`.
pub fn changes(now: &Roster, then: &Roster) -> Vec<Phrase> {
    let pairs = then.mods().iter().filter_map(|then| Some((now.get(&then.folder.id)?, then)));
    let changes = pairs.filter_map(|(now, then)| {
        let (id, version) = (&then.folder.id, then.folder.version.to_string());
        if !then.enabled {
            (now.enabled && now.problems.is_empty()).then(|| say!("disable {id}", id))
        } else if !now.enabled {
            Some(say!("enable {id} {version}", id, version))
        } else if now.folder.version != then.folder.version {
            Some(say!(
                "use {id} {version} in place of {other}",
                id,
                version,
                other = now.folder.version.to_string()
            ))
        } else if now.origin != then.origin {
            Some(say!("use another build of {id} {version}", id, version))
        } else {
            (now.settings != then.settings).then(|| say!("put back the settings of {id}", id))
        }
    });
    changes.collect()
}

/// The profile of `roster` as it would be with the `recorded` mods, and those of them that are not installed.
pub fn profile_for(
    recorded: &[ModInfo],
    roster: &Roster,
    versions: &Versions,
    store: &Store,
) -> (Profile, Vec<String>) {
    let own = roster.profile();
    let (mut profile, mut missing) = (own.clone(), Vec::new());
    for id in versions.ids() {
        let hash = versions.in_use(own, id).and_then(|it| it.hash);
        profile.mods.insert(id.into(), Choice { enabled: false, hash });
    }
    let played = recorded.iter().filter(|it| !it.presentation);
    for ModInfo { id, version, package, settings, left_out, .. } in played {
        let (all, in_use) = (versions.editions(id), versions.in_use(own, id));
        let has_its_version = |it: &&Edition| it.version.to_string() == *version;
        let exact = all.iter().filter(has_its_version).find(|it| it.hash == *package);
        let twin = in_use.filter(|it| {
            it.hash.zip(*package).is_some_and(|(now, then)| store.are_twins(id, now, then))
        });
        let found = twin.or(exact).or(in_use.filter(has_its_version));
        let found = found.or(all.iter().rfind(has_its_version));
        missing.extend((found.is_none() && !left_out).then(|| format!("{id} {version}")));
        // Another version is nearer the mark than none.
        if let Some(&Edition { hash, .. }) = found.or(in_use) {
            profile.mods.insert(id.clone(), Choice { enabled: true, hash });
        }
        profile.settings.insert(id.clone(), settings.clone());
    }
    profile.settings.retain(|_, settings| !settings.is_empty());
    // Presentation mods are the player's own affair.
    for it in roster.mods().iter().filter(|it| it.folder.is_presentation) {
        profile.mods.entry(it.folder.id.clone()).and_modify(|choice| choice.enabled = it.enabled);
    }
    (profile, missing)
}

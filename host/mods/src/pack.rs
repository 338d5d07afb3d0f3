//! `pack.toml`, which makes an archive of several mods a mod pack.

use crate::hash::ContentHash;
use crate::listing::{FORMAT, read_toml};
use crate::package::Package;
use crate::profile::{Choice, Profile, Settings};
use crate::roster::Roster;
use emberkeep_files::Problem;
use semver::Version;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

pub(crate) const PACK: &str = "pack.toml";

/// What a mod pack says beyond its mods' own files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pack {
    /// What to call its profile. Without one, the archive's own name is used.
    pub name: Option<String>,
    /// The base mods that are switched off.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub disabled: BTreeSet<String>,
    /// The versions of the base mods that it was made with.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub base: BTreeMap<String, Version>,
    /// The settings that differ from the mods' defaults.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub settings: Settings,
}

#[derive(Serialize, Deserialize)]
struct PackFile {
    format: u32,
    #[serde(flatten)]
    pack: Pack,
    #[serde(default)]
    mods: BTreeMap<String, Pin>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Pin {
    version: Version,
    hash: ContentHash,
}

fn pins(packages: &[Package]) -> BTreeMap<String, Pin> {
    let pin = |it: &Package| Pin { version: it.manifest.version.clone(), hash: it.hash() };
    packages.iter().map(|it| (it.manifest.id.clone(), pin(it))).collect()
}

impl Pack {
    /// What a roster says of the base mods, and of settings.
    pub(crate) fn of(roster: &Roster, name: Option<String>) -> Self {
        let off = roster.found().iter().filter(|it| it.is_base() && !it.enabled);
        let base = roster.enabled().filter(|it| it.is_base());
        let set = roster.enabled().filter(|it| !it.settings.is_empty());
        Self {
            name,
            disabled: off.map(|it| it.folder.id.clone()).collect(),
            base: base.map(|it| (it.folder.id.clone(), it.folder.version.clone())).collect(),
            settings: set.map(|it| (it.folder.id.clone(), it.settings.clone())).collect(),
        }
    }

    /// Switches its base mods off in a profile, and gives that its settings.
    pub fn lay_over(&self, profile: &mut Profile) {
        let off = |id: &String| (id.clone(), Choice { enabled: false, hash: None });
        profile.mods.extend(self.disabled.iter().map(off));
        profile.settings.extend(self.settings.clone());
    }

    /// Reads the file, and checks that the archive holds just the mods that it pins.
    pub(crate) fn read(bytes: &[u8], packages: &[Package]) -> Result<Self, Problem> {
        let (PackFile { pack, mods, .. }, found) = (read_toml(PACK, bytes)?, pins(packages));
        let flaw =
            mods.keys().chain(found.keys()).find_map(|id| match (mods.get(id), found.get(id)) {
                (Some(pin), None) => {
                    Some(format!("the mod {id} {} is missing from it", pin.version))
                }
                (None, _) => {
                    Some(format!("the mod {id} has no hash in {PACK}: it was added later"))
                }
                (pin, found) => (pin != found).then(|| {
                    format!("the mod {id} has the wrong hash: it was changed after packing")
                }),
            });
        let advice = format!("download it again; or, if you changed it yourself, delete {PACK}");
        flaw.map_or(Ok(pack), |flaw| Err(Problem::new(flaw).advise(advice)))
    }

    pub(crate) fn write(&self, packages: &[Package]) -> Vec<u8> {
        let file = PackFile { format: FORMAT, pack: self.clone(), mods: pins(packages) };
        toml::to_string(&file).expect("plain data always encodes").into_bytes()
    }
}

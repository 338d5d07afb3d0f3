//! `index.json`, and the names of the files beside it.

use emberkeep_files::{self as files, Problem, excerpt};
use emberkeep_mods::{
    ContentHash, Limits, ModFolder, Package, Platform, RunsAs, check_mod_id, check_name,
};
use semver::{Version, VersionReq};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const LISTING: &str = "index.json";
/// In bytes.
pub const MAX_LISTING: u64 = 128 << 20;
const FORMAT: u32 = 1;
const MAX_RELEASES: usize = 2000;
/// In bytes, for one mod.
const MAX_TEXT: usize = 64 << 10;

/// All that an index lists.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Listing {
    format: u32,
    /// By id.
    pub mods: BTreeMap<String, Entry>,
}

/// One mod.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Entry {
    /// Of the newest release that is not yanked.
    pub about: About,
    /// The oldest first.
    pub releases: Vec<Release>,
}

/// What a release says of itself, and what the index found when it played it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "docs/indexes.md describes the fields")]
pub struct About {
    pub name: String,
    pub description: String,
    pub authors: Vec<String>,
    pub tags: Vec<String>,
    pub license: Option<String>,
    pub homepage: Option<String>,
    pub defines: Vec<String>,
    pub overrides: Vec<String>,
    pub played: Option<Trial>,
    pub icon: Option<ContentHash>,
    pub picture: Option<ContentHash>,
}

/// The bot's play with a mod, which had no fault.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// The version of the game.
    pub game: String,
    /// How long it lasted.
    pub ticks: u32,
    /// What the mod's own code took of a tick, on average.
    pub tick_ms: f64,
}

/// One version of a mod, which never changes but to be yanked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "docs/indexes.md describes the fields")]
pub struct Release {
    pub version: Version,
    pub hash: ContentHash,
    pub zip: ContentHash,
    pub size: u64,
    pub runs_as: RunsAs,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub platforms: Vec<String>,
    #[serde(default)]
    pub api: u32,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub yanked: bool,
    #[serde(default)]
    pub needs: Needs,
}

/// What a manifest asks of other mods.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs)]
pub struct Needs {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub dependencies: BTreeMap<String, VersionReq>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub optional: BTreeMap<String, VersionReq>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub conflicts: BTreeMap<String, VersionReq>,
}

impl Needs {
    pub(crate) fn of(folder: &ModFolder) -> Self {
        let ModFolder { dependencies, optional_dependencies: optional, conflicts, .. } =
            folder.clone();
        Self { dependencies, optional, conflicts }
    }

    /// The dependencies, the optional ones, and the conflicts.
    pub fn lists(&self) -> [&BTreeMap<String, VersionReq>; 3] {
        [&self.dependencies, &self.optional, &self.conflicts]
    }
}

impl Release {
    /// That of a package, given its zip.
    pub fn of(package: &Package, zip: &[u8]) -> Self {
        let platforms = Vec::from_iter(package.platforms().into_iter().map(String::from));
        Self {
            version: package.manifest.version.clone(),
            hash: package.hash(),
            zip: ContentHash::of_file(zip),
            size: zip.len() as u64,
            runs_as: package.safest_way_to_run(),
            platforms,
            api: package.api_level(),
            yanked: false,
            needs: Needs::of(&package.manifest),
        }
    }

    /// Why this game could not run it.
    pub fn unfitness(&self) -> Option<String> {
        let (here, game) =
            (Platform::here().to_string(), self.needs.dependencies.get(emberkeep_mods::GAME));
        let is_foreign = self.runs_as == RunsAs::Native
            && !self.platforms.is_empty()
            && !self.platforms.contains(&here);
        match game.and_then(|range| emberkeep_mods::unfit_game("", range)) {
            _ if is_foreign => Some(format!("it has no library for {here}")),
            None if self.api <= emberkeep_abi::LEVEL => None,
            _ => Some("it needs another version of Emberkeep".into()),
        }
    }

    pub(crate) fn path(&self) -> String {
        format!("mods/{}.zip", self.zip)
    }
}

/// Rises with a version, and puts every pre-release below all the others.
pub fn preference(version: &Version) -> (bool, &Version) {
    (version.pre.is_empty(), version)
}

pub fn picture_path(hash: ContentHash) -> String {
    format!("pictures/{hash}.png")
}

impl Entry {
    /// The release to offer: the newest that is not yanked, and a pre-release only if all are.
    pub fn newest(&self) -> Option<&Release> {
        self.releases.iter().filter(|it| !it.yanked).max_by_key(|it| preference(&it.version))
    }

    pub(crate) fn check(&self, id: &str) -> Result<(), String> {
        let About {
            name, description, authors, tags, license, homepage, defines, overrides, ..
        } = &self.about;
        let lists = [authors, tags, defines, overrides].into_iter().flatten();
        let text: usize = [name, description]
            .into_iter()
            .chain(lists)
            .chain(license)
            .chain(homepage)
            .map(|it| it.len() + 1)
            .sum();
        let needs = self.releases.iter().flat_map(|it| it.needs.lists());
        check_mod_id(id)
            .and_then(|()| needs.flat_map(BTreeMap::keys).try_for_each(|it| check_name(it)))
            .map_err(|it| excerpt(&it.message))?;
        if text > MAX_TEXT || self.releases.len() > MAX_RELEASES {
            return Err(format!(
                "{id} is past the limit of {} KiB of text, or of {MAX_RELEASES} versions",
                MAX_TEXT >> 10
            ));
        }
        let is_too_large = self.releases.iter().any(|it| it.size > Limits::default().total_bytes);
        if is_too_large { Err(format!("{id} is larger than a mod can be")) } else { Ok(()) }
    }
}

impl Default for Listing {
    fn default() -> Self {
        Self { format: FORMAT, mods: BTreeMap::new() }
    }
}

impl Listing {
    /// The problem says what is wrong with "it".
    pub fn parse(bytes: &[u8]) -> Result<Self, Problem> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let text = files::decode(bytes)?;
        let parsed = serde_json::from_str::<Self>(&text);
        let format = parsed
            .as_ref()
            .map(|it| it.format)
            .or_else(|_| serde_json::from_str(&text).map(|it: Header| it.format));
        let damaged = |why: String| Problem::new(format!("its {LISTING} is damaged: {why}"));
        match (format, parsed) {
            (Ok(format), _) if format > FORMAT => {
                Err(Problem::new(format!("it has the newer format {format}"))
                    .advise("update the game"))
            }
            _ if text.trim_start().starts_with('<') => {
                Err(Problem::new(format!("its {LISTING} is a web page"))
                    .advise("check the address, and that this network needs no sign-in"))
            }
            (_, Err(error)) => Err(damaged(excerpt(&error.to_string()))),
            (_, Ok(listing)) => {
                listing.mods.iter().try_for_each(|(id, it)| it.check(id)).map_err(damaged)?;
                Ok(listing)
            }
        }
    }

    /// With a line for each mod, so that a change reads well in a pull request.
    pub fn to_json(&self) -> String {
        let json = |it| serde_json::to_string(it).expect("plain data always encodes");
        let lines =
            Vec::from_iter(self.mods.iter().map(|(id, it)| format!("\"{id}\":{}", json(it))));
        format!("{{\"format\":{FORMAT},\"mods\":{{\n{}\n}}}}\n", lines.join(",\n"))
    }
}

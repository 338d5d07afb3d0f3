//! `package.toml`, which lists the hashes of a mod's files and the API that its libraries need.

use crate::archive::Tree;
use crate::code::{CodeSource, LIBRARIES};
use crate::hash::ContentHash;
use crate::manifest::ModFolder;
use crate::ranges::GAME_VERSION;
use emberkeep_files::{self as files, Problem, fold_path};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub const LISTING: &str = "package.toml";
/// The newest `package.toml` and `pack.toml` that this game reads, and the ones that it writes.
pub const FORMAT: u32 = 1;
/// The longest `package.toml` or `pack.toml`, in bytes.
const MAX_LISTING: u64 = 8 << 20;

#[derive(Serialize, Deserialize)]
pub struct Listing {
    format: u32,
    pub api: Option<Api>,
    pub files: BTreeMap<String, ContentHash>,
}

/// What a package's libraries were built against.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Api {
    pub level: u32,
    game: String,
}

impl Api {
    pub fn of_this_game() -> Self {
        Self { level: emberkeep_abi::LEVEL, game: GAME_VERSION.into() }
    }
}

impl Listing {
    pub fn write(files: &Tree, api: Option<Api>) -> Vec<u8> {
        let files = files.iter().map(|(name, it)| (name.clone(), ContentHash::of_file(it)));
        let listing = Self { format: FORMAT, api, files: files.collect() };
        toml::to_string(&listing).expect("plain data always encodes").into_bytes()
    }

    /// That of the unpacked mod in a folder.
    pub fn in_folder(folder: &Path) -> Option<Self> {
        read_toml(LISTING, &files::read(&folder.join(LISTING), MAX_LISTING).ok()?).ok()
    }

    pub fn verify(&self, files: &Tree) -> Result<(), Problem> {
        let mut listed: BTreeMap<_, _> =
            self.files.iter().map(|(name, it)| (fold_path(name), it)).collect();
        let flaw = files.iter().find_map(|(name, it)| match listed.remove(&fold_path(name)) {
            None => Some(format!("`{name}` has no hash in {LISTING}: it was added after packing")),
            Some(hash) if *hash != ContentHash::of_file(it) => {
                Some(format!("`{name}` has the wrong hash: it was changed after packing"))
            }
            Some(_) => None,
        });
        let missing = || Some(format!("`{}` has a hash but is missing", listed.keys().next()?));
        let advice = format!("download it again; or, if you changed it yourself, delete {LISTING}");
        flaw.or_else(missing).map_or(Ok(()), |flaw| Err(Problem::new(flaw).advise(advice)))
    }
}

/// Reads `package.toml` or `pack.toml`. Fields that this game does not know are passed over.
pub fn read_toml<T: DeserializeOwned>(name: &str, bytes: &[u8]) -> Result<T, Problem> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    let damaged = |error: toml::de::Error| {
        Problem::new(format!("its {name} is damaged: {}", error.message()))
            .advise("download it again")
    };
    if bytes.len() as u64 > MAX_LISTING {
        let limit = MAX_LISTING >> 20;
        return Err(Problem::new(format!("its {name} is larger than the limit of {limit} MiB")));
    }
    let text = &files::decode(bytes).map_err(|it| it.about(format!("its {name}")))?;
    match toml::from_str(text).map_err(damaged)? {
        Header { format: ..=FORMAT } => toml::from_str(text).map_err(damaged),
        Header { format } => Err(Problem::new(format!(
            "Update the game: this was packed by a newer Emberkeep, in format {format}"
        ))),
    }
}

/// Why a mod's prebuilt code cannot run here, as far as can be told without opening it.
pub fn code_problem(folder: &ModFolder) -> Option<Problem> {
    let (CodeSource::Prebuilt(platform), id) = (&folder.code, &folder.id) else { return None };
    let api = Listing::in_folder(&folder.path).and_then(|it| it.api);
    if let Some(Api { game, .. }) = api.filter(|it| it.level > emberkeep_abi::LEVEL) {
        let message = format!("Get Emberkeep {game} or later: {id} needs its newer API");
        return Some(folder.problem(message).advise("or use an older version of the mod"));
    }
    if folder.library().is_some() {
        return None;
    }
    let (all, own) = (files::child(&folder.path, LIBRARIES)?, platform.to_string());
    let others = std::fs::read_dir(&all).into_iter().flatten().flatten();
    let others = others.filter(|it| it.path().is_dir() && it.file_name() != *own);
    let others: BTreeSet<_> = others.filter_map(|it| it.file_name().into_string().ok()).collect();
    let others = Vec::from_iter(others).join(", ");
    let message = format!("Get a build of {id} for {own}: it has no library for this platform");
    let help = (!others.is_empty()).then(|| format!("it has libraries for {others}"));
    Some(Problem::new(message).of_mod(id).in_file(all.join(own)).help(help))
}

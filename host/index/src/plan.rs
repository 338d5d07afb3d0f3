//! From what a player asks for to the mods being installed: choosing, fetching, and one change.

use crate::address::Address;
use crate::indexes::Indexes;
use crate::listing::{Needs, Release, preference};
use crate::share::Share;
use crate::solve::{Candidate, Wish, solve};
use crate::transfer::Progress;
use emberkeep_files::Problem;
use emberkeep_mods::{
    Bundle, ContentHash, Delivery, Installed, Library, Listed, ModFolder, ModInfo, awaiting_consent,
};
use semver::{Version, VersionReq};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// What a player asks of the indexes.
#[derive(Clone, Debug)]
pub enum Order {
    /// To have these on, with all that they need. What is installed is kept wherever it can be.
    Install(Vec<(String, VersionReq)>),
    /// The newest versions that fit of these; with none, of all that are on and came from an index.
    Update(Vec<String>),
    /// The profile of a code. The player has agreed to its indexes.
    Shared(Share),
    /// The mods of a save or a replay, which are installed and left off.
    Recorded(Vec<ModInfo>),
}

/// One mod that is to be installed, switched on, or changed for another version.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Pick {
    pub id: String,
    pub version: Version,
    /// The version that it takes the place of.
    pub from: Option<Version>,
    /// Whether that is the base game's.
    pub replaces_base: bool,
    source: Source,
}

#[derive(Clone, Debug)]
enum Source {
    /// `None` is the base game's.
    Here(Option<ContentHash>),
    Index(Address, Box<Release>),
}

impl Source {
    fn hash(&self) -> Option<ContentHash> {
        match self {
            Self::Here(hash) => *hash,
            Self::Index(_, release) => Some(release.hash),
        }
    }
}

/// By id.
type Chosen = BTreeMap<String, (Version, Source)>;

/// What it takes to meet an order.
#[derive(Clone, Debug)]
pub struct Plan {
    /// In order of id.
    pub picks: Vec<Pick>,
    delivery: Delivery,
}

impl Plan {
    /// It reads nothing but the library.
    pub fn new(order: &Order, library: &Library, indexes: &Indexes) -> Result<Self, Problem> {
        let chosen = match order {
            Order::Install(named) => choose(named.iter().cloned(), false, library, indexes)?,
            Order::Update(ids) => {
                choose(updatable(ids, library, indexes)?, true, library, indexes)?
            }
            Order::Shared(share) => {
                let pin = |(id, (version, hash)): (&String, &(Version, _))| {
                    Ok((id.clone(), pinned(id, version, *hash, library, indexes)?))
                };
                share.mods.iter().map(pin).collect::<Result<_, Problem>>()?
            }
            Order::Recorded(mods) => absent(mods, library, indexes)?,
        };
        let is_for_profile = matches!(order, Order::Install(_) | Order::Update(_));
        let switches_on = !matches!(order, Order::Recorded(_));
        let picks = chosen.into_iter().filter_map(|(id, (version, source))| {
            let now = library.roster().get(&id);
            let replaced = now.filter(|it| it.hash() != source.hash());
            let from = replaced.filter(|_| is_for_profile).map(|it| it.folder.version.clone());
            let replaces_base = switches_on && replaced.is_some_and(Listed::is_base);
            let is_met = is_for_profile && replaced.is_none() && now.is_some_and(|it| it.enabled);
            (!is_met).then_some(Pick { id, version, from, replaces_base, source })
        });
        let picks = Vec::from_iter(picks);
        let mut delivery = Delivery::default();
        if switches_on {
            delivery.pins = picks.iter().map(|it| (it.id.clone(), it.source.hash())).collect();
        }
        if let Order::Shared(share) = order {
            delivery.sources = share.new_indexes(library).iter().map(Address::to_string).collect();
            delivery.pack = Some(share.pack.clone());
        }
        Ok(Self { picks, delivery })
    }

    fn downloads(&self) -> impl Iterator<Item = (&str, &Address, &Release)> {
        self.picks.iter().filter_map(|it| match &it.source {
            Source::Index(index, release) => Some((&*it.id, index, &**release)),
            Source::Here(_) => None,
        })
    }

    /// How many bytes there are to fetch.
    pub fn size(&self) -> u64 {
        self.downloads().map(|it| it.2.size).sum()
    }

    /// Downloads its zips, and changes nothing in the library.
    pub fn fetch(self, indexes: &Indexes, progress: &Progress) -> Result<Fetched, Problem> {
        let unwritable = |error| Problem::new(format!("cannot keep a download: {error}"));
        let scratch = indexes.scratch().map_err(unwritable)?;
        let download = |(id, index, release): (&str, &Address, &Release)| {
            let zip = indexes.fetch(index, &release.path(), release.zip, release.size, progress);
            let zip = zip.map_err(|it| {
                it.about(format!("cannot fetch {id} {} from {index}", release.version))
            })?;
            let path = scratch.1.path().join(format!("{id}.zip"));
            std::fs::write(&path, zip).map_err(unwritable).map(|()| path)
        };
        let zips = self.downloads().map(download).collect::<Result<_, _>>()?;
        Ok(Fetched { plan: self, zips, _scratch: scratch })
    }
}

/// A plan whose zips are on disk.
pub struct Fetched {
    /// The plan.
    pub plan: Plan,
    zips: Vec<PathBuf>,
    _scratch: (std::fs::File, tempfile::TempDir),
}

impl Fetched {
    /// Installs all or none. `vet` finds what is wrong with a mod's own files.
    pub fn install(
        &self,
        library: &mut Library,
        vet: &dyn Fn(&ModFolder) -> Vec<Problem>,
    ) -> Result<Installed, Vec<Problem>> {
        let packages = self.plan.downloads().zip(&self.zips).map(|((id, index, listed), zip)| {
            let Bundle { mut packages, pack } = Bundle::read(zip)?;
            let package = packages.pop().filter(|it| {
                let real = Release {
                    zip: listed.zip,
                    size: listed.size,
                    yanked: listed.yanked,
                    ..Release::of(it, &[])
                };
                packages.is_empty() && pack.is_none() && it.manifest.id == id && real == *listed
            });
            let lie = || {
                Problem::new(format!(
                    "the zip of {id} {} is not what the index {index} says it is",
                    listed.version
                ))
            };
            Ok((package.ok_or_else(lie)?, index.to_string()))
        });
        library.deliver(packages, self.plan.delivery.clone(), vet)
    }
}

fn pinned(
    id: &str,
    version: &Version,
    hash: ContentHash,
    library: &Library,
    indexes: &Indexes,
) -> Result<(Version, Source), Problem> {
    let lacking = || {
        Problem::new(format!(
            "Add an index that has {id} {version}: none of yours has that very build"
        ))
    };
    if let Some((_, folder)) = library.editions(id).into_iter().find(|it| it.0 == Some(hash)) {
        return Ok((folder.version, Source::Here(Some(hash))));
    }
    let (index, release) = indexes.release(id, hash).ok_or_else(lacking)?;
    Ok((release.version.clone(), Source::Index(index.clone(), release.clone().into())))
}

/// Those of the `recorded` mods that are not installed, and that an index has.
fn absent(recorded: &[ModInfo], library: &Library, indexes: &Indexes) -> Result<Chosen, Problem> {
    let pin = |it: &ModInfo| {
        let found =
            pinned(&it.id, &it.version.parse().ok()?, it.package?, library, indexes).ok()?;
        matches!(found.1, Source::Index(..)).then(|| (it.id.clone(), found))
    };
    let absent = Chosen::from_iter(recorded.iter().filter_map(pin));
    if absent.is_empty() {
        let problem = Problem::new("none of your indexes has the missing mods");
        return Err(problem.advise("ask whoever made this for their code"));
    }
    Ok(absent)
}

/// Each with the range of its version and all later.
fn updatable(
    ids: &[String],
    library: &Library,
    indexes: &Indexes,
) -> Result<Vec<(String, VersionReq)>, Problem> {
    let all = library
        .roster()
        .enabled()
        .filter(|it| ids.is_empty() && origin(&it.folder.id, library, indexes).is_some());
    let named = ids.iter().map(|id| match library.roster().find(id)? {
        it if it.enabled => Ok(it),
        _ => Err(Problem::new(format!("Enable {id} first: only what is on is updated"))),
    });
    let onwards = |it: &Listed| {
        (it.folder.id.clone(), format!(">={}", it.folder.version).parse().unwrap_or_default())
    };
    all.map(Ok).chain(named).map(|it| it.map(onwards)).collect()
}

/// The index that the mod in use came from, or that has the very same files.
fn origin<'a>(id: &str, library: &'a Library, indexes: &'a Indexes) -> Option<&'a str> {
    library
        .source_of(id)
        .or_else(|| Some(indexes.release(id, library.roster().get(id)?.hash()?)?.0.as_str()))
}

fn choose(
    named: impl IntoIterator<Item = (String, VersionReq)>,
    is_update: bool,
    library: &Library,
    indexes: &Indexes,
) -> Result<Chosen, Problem> {
    // One that cannot load as it is would stand in the way of everything.
    let works = |it: &&Listed| {
        it.problems.iter().all(|problem| *problem == awaiting_consent(&it.folder.id))
    };
    let mut wishes = BTreeMap::new();
    for it in library.roster().enabled().filter(works) {
        let wish = Wish { range: VersionReq::STAR, is_named: false, is_first: !is_update };
        wishes.insert(it.folder.id.clone(), wish);
    }
    for (id, range) in named {
        wishes.insert(id, Wish { range, is_named: true, is_first: is_update });
    }
    let list = |id: &str| {
        let is_named = wishes.get(id).is_some_and(|it| it.is_named);
        let mut all = candidates(id, is_named, library, indexes);
        if is_named && is_update {
            all.sort_by(|a, b| preference(&b.version).cmp(&preference(&a.version)));
        }
        all
    };
    for (id, _) in wishes.iter().filter(|it| it.1.is_named && list(it.0).is_empty()) {
        let Some(entry) = indexes.find(id).next().map(|it| it.entry) else { continue };
        let why =
            entry.newest().and_then(Release::unfitness).unwrap_or("it has been yanked".into());
        return Err(Problem::new(format!("{id} cannot be installed: {why}")));
    }
    solve(&wishes, &list)
}

/// The editions of a mod that are here, and then those that each index may offer, the best first.
fn candidates(
    id: &str,
    is_named: bool,
    library: &Library,
    indexes: &Indexes,
) -> Vec<Candidate<Source>> {
    let (here, origin) = (library.editions(id), origin(id, library, indexes));
    // Only the index that it came from may replace a mod, unless it came from none and is asked for.
    let may_offer =
        |index: &Address| origin.map_or(here.is_empty() || is_named, |it| it == index.as_str());
    let is_on_offer = |it: &&Release| {
        !it.yanked && it.unfitness().is_none() && here.iter().all(|own| own.0 != Some(it.hash))
    };
    let mut listed = Vec::new();
    for found in indexes.find(id).filter(|it| may_offer(it.index)) {
        let mut releases = Vec::from_iter(found.entry.releases.iter().filter(is_on_offer));
        releases.sort_by_key(|it| Reverse(preference(&it.version)));
        listed.extend(releases.into_iter().map(|it| Candidate {
            version: it.version.clone(),
            needs: it.needs.clone(),
            source: Source::Index(found.index.clone(), it.clone().into()),
        }));
    }
    let here = here.into_iter().map(|(hash, it)| Candidate {
        needs: Needs::of(&it),
        version: it.version,
        source: Source::Here(hash),
    });
    here.chain(listed).collect()
}

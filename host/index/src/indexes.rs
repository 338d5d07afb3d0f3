//! What a player's indexes list, kept on disk so that it is there offline.

use crate::address::Address;
use crate::listing::{Entry, LISTING, Listing, MAX_LISTING, Release, picture_path};
use crate::transfer::{self, Progress, Reply};
use emberkeep_draw::Image;
use emberkeep_files::{self as files, Problem};
use emberkeep_mods::{ContentHash, Library};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// In bytes.
const MAX_PICTURE: u64 = 4 << 20;
/// In pixels.
const MAX_PICTURE_SIDE: u32 = 1024;

/// Some indexes, the most preferred first. A copy is cheap.
#[derive(Clone, Default)]
pub struct Indexes {
    /// Where what has been fetched is kept.
    cache: PathBuf,
    /// The folder of the index that comes with the game, if one does.
    examples: Option<Address>,
    all: Vec<(Address, Arc<Index>)>,
}

#[derive(Default)]
struct Index {
    listing: Listing,
    /// For each mod, all that a search looks in.
    words: Vec<String>,
}

/// A mod in an index.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Found<'a> {
    pub index: &'a Address,
    pub id: &'a str,
    pub entry: &'a Entry,
}

impl From<Listing> for Index {
    fn from(listing: Listing) -> Self {
        let words = listing.mods.iter().map(|(id, Entry { about, .. })| {
            let (tags, authors) = (about.tags.join(" "), about.authors.join(" "));
            format!("{id} {}\n{} {tags} {authors}", about.name, about.description).to_lowercase()
        });
        Self { words: words.collect(), listing }
    }
}

impl Indexes {
    /// Those that the player has added, as they were last fetched, and then the folder of `examples`.
    pub fn open(library: &Library, examples: Option<&Path>) -> Self {
        let examples = examples.and_then(|it| Address::typed(&it.to_string_lossy()).ok());
        let mut indexes = Self { cache: library.home().join("indexes"), examples, all: Vec::new() };
        for address in library.sources().iter().flat_map(|it| Address::try_from(it.clone())) {
            let kept = files::read(&indexes.kept(&address, "json"), MAX_LISTING);
            let listing = kept.and_then(|it| Listing::parse(&it)).inspect_err(|_| {
                // Or the server would say that there is nothing to fetch.
                let _ = fs::remove_file(indexes.kept(&address, "etag"));
            });
            indexes.put(address, listing.unwrap_or_default());
        }
        if indexes.examples.is_some() {
            let _ = indexes.refresh(&Address::examples(), &Progress::default());
        }
        indexes
    }

    fn put(&mut self, address: Address, listing: Listing) {
        match self.all.iter_mut().find(|it| it.0 == address) {
            Some(known) => known.1 = Arc::new(listing.into()),
            None => self.all.push((address, Arc::new(listing.into()))),
        }
    }

    /// Has an index list this, and makes it the most preferred.
    pub fn put_first(&mut self, address: Address, listing: Listing) {
        self.all.retain(|it| it.0 != address);
        self.all.insert(0, (address, Arc::new(listing.into())));
    }

    /// The address of each, and how many mods it lists.
    pub fn sizes(&self) -> impl Iterator<Item = (&Address, usize)> {
        self.all.iter().map(|(address, it)| (address, it.listing.mods.len()))
    }

    fn kept(&self, address: &Address, extension: &str) -> PathBuf {
        self.cache
            .join(format!("{:.24}.{extension}", ContentHash::of_file(address.as_str().as_bytes())))
    }

    fn place_of<'a>(&'a self, index: &'a Address) -> Result<&'a Address, Problem> {
        let lacking = || {
            Problem::new("this copy of the game came without it").advise("use a release's archive")
        };
        if *index == Address::examples() {
            self.examples.as_ref().ok_or_else(lacking)
        } else {
            Ok(index)
        }
    }

    /// Fetches an index's listing if that has changed, and adds the index if it is new. After a
    /// problem, all is as it was.
    pub fn refresh(&mut self, address: &Address, progress: &Progress) -> Result<(), Problem> {
        let [json, tag] = ["json", "etag"].map(|it| self.kept(address, it));
        let is_known = self.all.iter().any(|it| it.0 == *address);
        let etag = fs::read_to_string(&tag).ok().filter(|_| is_known);
        let fetch = || {
            let place = self.place_of(address)?;
            let reply = transfer::get(place, LISTING, MAX_LISTING, etag.as_deref(), progress)?;
            reply.map(|it| Ok((Listing::parse(&it.bytes)?, it))).transpose()
        };
        let fetched =
            fetch().map_err(|it: Problem| it.about(format!("cannot read the index {address}")))?;
        let Some((listing, Reply { bytes, etag })) = fetched else { return Ok(()) };
        self.put(address.clone(), listing);
        // A copy that cannot be kept is only fetched again.
        let _ = fs::remove_file(&tag);
        let is_kept = fs::read(&json).is_ok_and(|it| it == bytes)
            || files::write_atomically(&json, &bytes).is_ok();
        let _ = etag.filter(|_| is_kept).map(|etag| files::write_atomically(&tag, etag.as_bytes()));
        Ok(())
    }

    /// The same for all, at once. What one listed before still stands, so its problem is a warning.
    pub fn refresh_all(&mut self, progress: &Progress) -> Vec<Problem> {
        let refresh = |address: &Address| {
            let mut own = Self {
                all: self.all.iter().filter(|it| it.0 == *address).cloned().collect(),
                ..self.clone()
            };
            let problem = own.refresh(address, progress).err();
            (own.all.remove(0), problem)
        };
        let (all, problems): (_, Vec<_>) = std::thread::scope(|scope| {
            let threads = Vec::from_iter(self.all.iter().map(|it| scope.spawn(|| refresh(&it.0))));
            threads.into_iter().map(|it| it.join().expect("fetching does not panic")).unzip()
        });
        self.all = all;
        problems.into_iter().flatten().map(Problem::into_warning).collect()
    }

    /// The mod with this id, in each index that has one.
    pub fn find<'a>(&'a self, id: &str) -> impl Iterator<Item = Found<'a>> {
        self.all.iter().filter_map(move |(index, it)| {
            it.listing.mods.get_key_value(id).map(|(id, entry)| Found { index, id, entry })
        })
    }

    /// The release with exactly these files, yanked or not.
    pub fn release<'a>(
        &'a self,
        id: &str,
        hash: ContentHash,
    ) -> Option<(&'a Address, &'a Release)> {
        self.find(id)
            .find_map(|it| Some((it.index, it.entry.releases.iter().find(|it| it.hash == hash)?)))
    }

    /// The index that a mod is to come from: the one that it was installed from, or else the first.
    pub fn offer<'a>(&'a self, id: &str, library: &Library) -> Option<Found<'a>> {
        let source = library.source_of(id);
        self.find(id).find(|it| {
            source.is_none_or(|source| source == it.index.as_str()) && it.entry.newest().is_some()
        })
    }

    /// A newer release of an installed mod, which this game can run.
    pub fn update_for<'a>(&'a self, id: &str, library: &Library) -> Option<&'a Release> {
        let own = library.roster().get(id).filter(|it| !it.is_base())?;
        self.offer(id, library)?
            .entry
            .newest()
            .filter(|it| it.version > own.folder.version && it.unfitness().is_none())
    }

    /// The mods on offer that have all these words, those that have them in their names first.
    pub fn search<'a>(&'a self, words: &str, library: &Library) -> Vec<Found<'a>> {
        let typed = words.to_lowercase();
        let (words, mut found) = (Vec::from_iter(typed.split_whitespace()), Vec::new());
        let has_all = |text: &str| words.iter().all(|word| text.contains(word));
        for (index, it) in &self.all {
            for ((id, entry), text) in
                it.listing.mods.iter().zip(&it.words).filter(|it| has_all(it.1))
            {
                if self.offer(id, library).is_some_and(|it| it.index == index) {
                    let is_named = text.lines().next().is_some_and(has_all);
                    found.push((id != typed.trim(), !is_named, Found { index, id, entry }));
                }
            }
        }
        found.sort_by_key(|it| (it.0, it.1, it.2.id));
        found.into_iter().map(|it| it.2).collect()
    }

    /// A file that is named by its hash, and that is checked against it.
    pub(crate) fn fetch(
        &self,
        index: &Address,
        path: &str,
        hash: ContentHash,
        limit: u64,
        progress: &Progress,
    ) -> Result<Vec<u8>, Problem> {
        let bytes =
            transfer::get(self.place_of(index)?, path, limit, None, progress)?.map(|it| it.bytes);
        bytes.filter(|it| ContentHash::of_file(it) == hash).ok_or_else(|| {
            Problem::new("what came has the wrong hash")
                .advise("try again; if it lasts, tell whoever keeps the index")
        })
    }

    /// An icon or a picture, which is fetched only once.
    pub fn picture(&self, index: &Address, hash: ContentHash) -> Option<Image> {
        let path = picture_path(hash);
        let kept = self.cache.join(&path);
        let bytes = files::read(&kept, MAX_PICTURE).ok().or_else(|| {
            let bytes = self.fetch(index, &path, hash, MAX_PICTURE, &Progress::default()).ok()?;
            let _ = index.is_url().then(|| files::write_atomically(&kept, &bytes));
            Some(bytes)
        })?;
        let header = bytes.strip_prefix(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")?;
        let (sides, _) = header.first_chunk::<8>()?.as_chunks();
        let fits = sides.iter().all(|&it| u32::from_be_bytes(it) <= MAX_PICTURE_SIDE);
        fits.then(|| emberkeep_maps::decode_image(&bytes).ok())?
    }

    /// A folder for downloads, which is cleared away even after a kill.
    pub(crate) fn scratch(&self) -> std::io::Result<(File, tempfile::TempDir)> {
        const LOCK: &str = "in-use";
        let parent = self.cache.join("downloads");
        fs::create_dir_all(&parent)?;
        for old in fs::read_dir(&parent)?.flatten().map(|it| it.path()) {
            if files::is_abandoned(&old.join(LOCK)) {
                let _ = fs::remove_dir_all(old);
            }
        }
        let folder = tempfile::tempdir_in(parent)?;
        // It gets its name only once it is locked.
        let lock = File::create(folder.path().join("locking"))?;
        if lock.lock().is_ok() {
            fs::rename(folder.path().join("locking"), folder.path().join(LOCK))?;
        }
        Ok((lock, folder))
    }
}

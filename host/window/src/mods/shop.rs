//! The player's errands to the indexes. Whatever waits for the network has a thread of its own.

use super::jobs::{Arrival, Job, Outcome, Post, Step};
use super::shelf::{self, Pictures};
use emberkeep_content::{Content, ModData};
use emberkeep_files::Problem;
use emberkeep_index::{Address, Indexes, Order, Pick, Plan, Progress, Share};
use emberkeep_mods::{Library, LibraryChange};
use emberkeep_screen::{Errand, Query, Shelf};
use emberkeep_text::{Phrase, say};
use emberkeep_workshop::Sdk;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// Listings are fetched again when the Mods screen opens, if they are this old.
const FRESH: Duration = Duration::from_secs(600);
const MOST_PICTURES: usize = 256;
/// How often a download's progress is shown.
const PULSE: Duration = Duration::from_millis(100);

/// What to tell the player, if there is anything yet; or why nothing was installed.
type Answer = Result<Option<Outcome>, Vec<Problem>>;

pub struct Shop {
    /// Read when they are first wanted.
    indexes: Option<Indexes>,
    refreshed: Option<Instant>,
    /// `None` while listings are on their way.
    problems: Option<Vec<Problem>>,
    query: Option<Query>,
    pictures: Pictures,
    /// What waits for the player to agree.
    proposed: Option<Step>,
    /// The errand under way, and how many bytes it has to fetch.
    download: Option<(Arc<Progress>, u64)>,
    /// On X11, what was copied goes when this does.
    clipboard: Option<arboard::Clipboard>,
    post: Post,
}

impl Shop {
    pub fn new(post: Post) -> Self {
        Self {
            indexes: None,
            refreshed: None,
            problems: Some(Vec::new()),
            query: None,
            pictures: Pictures::new(),
            proposed: None,
            download: None,
            clipboard: None,
            post,
        }
    }

    fn indexes(&mut self, library: &Library) -> &Indexes {
        let examples = || Sdk::locate().ok()?.example_index();
        self.indexes.get_or_insert_with(|| Indexes::open(library, examples().as_deref()))
    }

    pub fn has_indexes(&mut self, library: &Library) -> bool {
        self.indexes(library).sizes().next().is_some()
    }

    pub fn update_for(&self, id: &str, library: &Library) -> Option<String> {
        Some(self.indexes.as_ref()?.update_for(id, library)?.version.to_string())
    }

    pub fn shelf(&self, library: &Library, content: &Content) -> Shelf {
        let asked = self.query.as_ref().zip(self.indexes.as_ref());
        let fill = |(query, indexes)| shelf::fill(query, indexes, library, content, &self.pictures);
        let download = self.download.as_ref();
        Shelf {
            indexes: library.sources().to_vec(),
            is_fetching: self.problems.is_none() || asked.is_none(),
            problems: self.problems.clone().unwrap_or_default(),
            download: download.map(|(it, size)| it.bytes.load(Relaxed) as f32 / *size as f32),
            ..asked.map(fill).unwrap_or_default()
        }
    }

    pub fn refresh(&mut self, library: &Library) {
        if self.refreshed.is_none_or(|it| it.elapsed() > FRESH) {
            let (mut indexes, post) = (self.indexes(library).clone(), self.post.clone());
            (self.refreshed, self.problems) = (Some(Instant::now()), None);
            std::thread::spawn(move || {
                let problems = indexes.refresh_all(&Progress::default());
                post(Job::Arrived(Arrival::Listings(indexes, problems)));
            });
        }
    }

    pub fn run(&mut self, errand: Errand, library: &mut Library) -> Answer {
        match errand {
            Errand::Search(query) => self.search(query, library),
            Errand::Get(id, version) => {
                let range = format!("={version}").parse().map_err(Problem::new)?;
                return self.order(Order::Install(vec![(id, range)]), library);
            }
            Errand::Paste => return self.paste(library),
            Errand::CopyCode => {
                let code = Share::of(library, self.indexes(library))?.code();
                self.clipboard()?.set_text(code).map_err(Problem::new)?;
                return Ok(Some(Outcome::Said(say!("The code is on the clipboard"))));
            }
            Errand::Forget(address) => {
                library.change([LibraryChange::RemoveSource(address)])?;
                (self.indexes, self.refreshed) = (None, None);
                self.refresh(library);
            }
            Errand::Agree => {
                return self.proposed.take().map_or(Ok(None), |step| self.take(step, library));
            }
            Errand::Cancel => {
                self.download.take().iter().for_each(|it| it.0.is_cancelled.store(true, Relaxed))
            }
            Errand::GetMissing => {}
        }
        Ok(None)
    }

    pub fn order(&mut self, order: Order, library: &mut Library) -> Answer {
        let step = match order {
            Order::Install(_) => {
                Step::Visited(self.indexes(library).clone(), Vec::new(), Some(order))
            }
            _ => Step::Visit(Vec::new(), Some(order)),
        };
        self.take(step, library)
    }

    pub fn receive(&mut self, arrival: Arrival, library: &mut Library) -> Answer {
        match arrival {
            Arrival::Listings(indexes, problems) => {
                // An index may have been added or forgotten meanwhile.
                let is_current =
                    self.indexes(library).sizes().map(|it| it.0).eq(indexes.sizes().map(|it| it.0));
                if is_current {
                    self.indexes = Some(indexes);
                }
                self.problems = Some(problems);
            }
            Arrival::Picture(hash, image) => drop(self.pictures.insert(hash, image)),
            Arrival::Errand(progress, step) => {
                if self.download.take_if(|it| Arc::ptr_eq(&it.0, &progress)).is_some() {
                    return self.take((*step)?, library);
                }
            }
        }
        Ok(None)
    }

    fn search(&mut self, query: Query, library: &Library) {
        let (indexes, post) = (self.indexes(library).clone(), self.post.clone());
        let shown =
            Vec::from_iter(query.in_view.iter().filter_map(|id| indexes.offer(id, library)));
        let picture = shown.first().map(|it| (it.index, it.entry.about.picture));
        let wanted =
            picture.into_iter().chain(shown.iter().map(|it| (it.index, it.entry.about.icon)));
        let mut wanted =
            Vec::from_iter(wanted.filter_map(|(index, hash)| Some((index.clone(), hash?))));
        if self.pictures.len() > MOST_PICTURES {
            self.pictures.retain(|hash, _| wanted.iter().any(|it| it.1 == *hash));
        }
        wanted.retain(|it| {
            !self.pictures.contains_key(&it.1) && self.pictures.insert(it.1, None).is_none()
        });
        self.query = Some(query);
        if !wanted.is_empty() {
            std::thread::spawn(move || {
                for (index, hash) in wanted {
                    let picture = indexes.picture(&index, hash).map(Arc::new);
                    post(Job::Arrived(Arrival::Picture(hash, picture)));
                }
            });
        }
    }

    fn clipboard(&mut self) -> Result<&mut arboard::Clipboard, Problem> {
        let open = self.clipboard.take().map_or_else(arboard::Clipboard::new, Ok);
        Ok(self.clipboard.insert(open.map_err(|it| {
            Problem::new(it).advise("`emberkeep mods` does the same in a terminal")
        })?))
    }

    fn paste(&mut self, library: &mut Library) -> Answer {
        let text = self.clipboard()?.get_text().unwrap_or_default();
        let (new, order) = match Share::parse(&text).transpose()? {
            Some(share) => (share.new_indexes(library), Some(Order::Shared(share))),
            None if text.contains(['/', '\\']) => (vec![Address::typed(&text)?], None),
            None => {
                return Err(Problem::new("the clipboard has neither a code nor an address")
                    .advise("copy one first")
                    .into());
            }
        };
        let steps = new
            .iter()
            .map(|it| say!("Add the index {address}", address = it.to_string()))
            .collect();
        self.propose(steps, Step::Visit(new, order), library)
    }

    /// Takes a step, once the player has agreed to any `consequences`.
    fn propose(&mut self, consequences: Vec<Phrase>, step: Step, library: &mut Library) -> Answer {
        if consequences.is_empty() {
            return self.take(step, library);
        }
        self.proposed = Some(step);
        Ok(Some(Outcome::Proposed(consequences)))
    }

    fn take(&mut self, step: Step, library: &mut Library) -> Answer {
        match step {
            Step::Visit(new, order) => {
                let mut indexes = self.indexes(library).clone();
                self.in_background(u64::MAX, move |progress| {
                    // What they listed before may do.
                    indexes.refresh_all(progress);
                    new.iter().try_for_each(|it| indexes.refresh(it, progress))?;
                    Ok(Step::Visited(indexes, new, order))
                });
            }
            Step::Visited(_, new, None) => {
                library.change(new.iter().map(|it| LibraryChange::AddSource(it.to_string())))?;
                self.indexes = None;
                self.indexes(library);
            }
            Step::Visited(indexes, _, Some(order)) => {
                let plan = Plan::new(&order, library, &indexes)?;
                let consequences =
                    plan.picks.iter().filter_map(|it| consequence(it, &order)).collect();
                return self.propose(consequences, Step::Download(plan, indexes), library);
            }
            Step::Download(plan, indexes) => {
                let size = plan.size().max(1);
                self.in_background(size, move |it| plan.fetch(&indexes, it).map(Step::Install));
            }
            Step::Install(fetched) => {
                let installed = fetched.install(library, &ModData::errors_in)?;
                // A code may have brought indexes.
                self.indexes.take_if(|_| installed.profile.is_some());
                self.indexes(library);
                return Ok(Some(Outcome::Installed(installed)));
            }
        }
        Ok(None)
    }

    fn in_background(
        &mut self,
        size: u64,
        work: impl FnOnce(&Progress) -> Result<Step, Problem> + Send + 'static,
    ) {
        let (progress, post) = (Arc::<Progress>::default(), self.post.clone());
        self.download = Some((progress.clone(), size));
        std::thread::spawn(move || {
            let step = std::thread::scope(|scope| {
                let (work, mut shown) = (scope.spawn(|| work(&progress)), Instant::now());
                while !work.is_finished() {
                    std::thread::sleep(PULSE / 10);
                    if shown.elapsed() > PULSE {
                        shown = Instant::now();
                        post(Job::List);
                    }
                }
                work.join().expect("fetching does not panic")
            });
            post(Job::Arrived(Arrival::Errand(progress, step.into())));
        });
    }
}

/// What the player must agree to in a pick, beyond what they ordered.
fn consequence(
    Pick { id, version, from, replaces_base, .. }: &Pick,
    order: &Order,
) -> Option<Phrase> {
    if *replaces_base {
        return Some(say!("Replace the base mod {id}", id));
    }
    let is_asked = matches!(order, Order::Install(named) if named[0].0 == *id);
    let from = from.as_ref().filter(|_| !is_asked)?.to_string();
    Some(say!("Change {id} from {from} to {to}", id, from, to = version.to_string()))
}

//! The thread that reads and changes the library.

use super::cards::Cards;
use super::jobs::{Job, Outcome, Post};
use super::shop::Shop;
use emberkeep_content::ModData;
use emberkeep_files::Problem;
use emberkeep_index::Order;
use emberkeep_mods::{Library, LibraryChange, Switch};
use emberkeep_screen::{Mismatch, ModCards, ModRequest};
use emberkeep_session::{ModInfo, Session};
use emberkeep_text::{Phrase, say};
use std::path::PathBuf;
use std::sync::mpsc::Receiver;

/// What came of some jobs.
pub struct Report {
    pub jobs: usize,
    pub outcomes: Vec<Outcome>,
    /// The profile and its folder, if a session would now load other mods than before.
    pub changed: Option<(String, PathBuf)>,
    pub cards: ModCards,
}

pub struct Librarian {
    library: Library,
    cards: Cards,
    shop: Shop,
    in_play: Vec<ModInfo>,
    is_safe_mode: bool,
}

impl Librarian {
    pub fn new(session: &Session, post: Post) -> Self {
        Self {
            library: session.library(),
            cards: Cards::default(),
            shop: Shop::new(post),
            in_play: Vec::new(),
            is_safe_mode: session.is_in_safe_mode(),
        }
    }

    pub fn profile(&self) -> &str {
        self.library.profile()
    }

    pub fn run(mut self, inbox: &Receiver<Job>, report: impl Fn(Report)) {
        let mut known = self.choices();
        while let Ok(first) = inbox.recv() {
            let jobs: Vec<_> = [first].into_iter().chain(inbox.try_iter()).collect();
            let count = jobs.len();
            let outcomes = jobs.into_iter().filter_map(|job| self.work(job)).collect();
            let (before, library) = (std::mem::replace(&mut known, self.choices()), &self.library);
            let changed =
                (before != known).then(|| (library.profile().into(), library.profile_folder()));
            let shelf = self.shop.shelf(library, &self.cards.content);
            let mut cards =
                ModCards { is_safe_mode: self.is_safe_mode, shelf, ..self.cards.of(library) };
            cards.mods.iter_mut().for_each(|it| it.update = self.shop.update_for(&it.id, library));
            report(Report { jobs: count, outcomes, changed, cards });
        }
    }

    /// All that decides what a session loads.
    fn choices(&self) -> impl PartialEq + use<> {
        (self.library.profile().to_owned(), self.library.roster().clone())
    }

    fn work(&mut self, job: Job) -> Option<Outcome> {
        let told = |result: Result<_, _>| {
            result.unwrap_or_else(|problems| Some(Outcome::NotInstalled(problems)))
        };
        match job {
            Job::InPlay(content, mods) => {
                self.cards.set_content(content);
                self.in_play = mods;
            }
            Job::List => {}
            Job::ShowFolder => {
                return crate::desktop::show_folder(&self.library.mods_folder())
                    .err()
                    .map(Outcome::Failed);
            }
            Job::Refresh => {
                self.library.refresh();
                self.shop.refresh(&self.library);
            }
            Job::Fail(problem) => return Some(Outcome::Failed(problem)),
            Job::Errand(errand) => return told(self.shop.run(errand, &mut self.library)),
            Job::Fetch(mods) => {
                return told(self.shop.order(Order::Recorded(mods), &mut self.library));
            }
            Job::Arrived(arrival) => return told(self.shop.receive(arrival, &mut self.library)),
            Job::Change(request) => return self.change(request).err().map(Outcome::Failed),
            Job::Compare(mods) => return Some(Outcome::Compared(self.compare(&mods))),
            Job::Install(path) => {
                let each = self.library.install_each(&[path], false, &ModData::errors_in);
                let installed = each.map_err(Vec::from).and_then(|mut each| each.remove(0));
                return Some(installed.map_or_else(Outcome::NotInstalled, Outcome::Installed));
            }
        }
        None
    }

    fn change(&mut self, request: ModRequest) -> Result<(), Problem> {
        let roster = self.library.roster();
        let changes = match request {
            ModRequest::Enable(ids) => ids.into_iter().map(LibraryChange::Enable).collect(),
            ModRequest::Disable(id) => vec![LibraryChange::Disable(id)],
            ModRequest::Remove(id) => vec![LibraryChange::Remove(id, None)],
            ModRequest::UseVersion { id, version } => {
                let version = version.parse().map_err(Problem::new)?;
                vec![LibraryChange::UseVersion(id, version)]
            }
            ModRequest::DeleteProfile(name) => vec![LibraryChange::DeleteProfile(name)],
            ModRequest::UseProfile(name) => vec![LibraryChange::UseProfile(name)],
            ModRequest::NewProfile(name) => {
                vec![LibraryChange::NewProfile(name.clone()), LibraryChange::UseProfile(name)]
            }
            ModRequest::Trust { id, hash } => {
                let Some(hash) = roster.find(&id)?.hash().filter(|it| it.to_string() == hash)
                else {
                    let problem = Problem::new(format!("{id} has changed since you were asked"));
                    return Err(problem.advise("turn it on again"));
                };
                vec![LibraryChange::Trust(hash)]
            }
            ModRequest::Set(id, value) => {
                let (mod_id, name) = id.split_once(':').unwrap_or_default();
                let value = self.cards.text_of(&id, value);
                vec![LibraryChange::Set { mod_id: mod_id.into(), name: name.into(), value }]
            }
        };
        self.library.change(changes)
    }

    fn compare(&mut self, recorded: &[ModInfo]) -> Mismatch {
        let can_fetch = !self.is_safe_mode
            && self.library.lacks_packages(recorded)
            && self.shop.has_indexes(&self.library);
        let Switch { mut changes, missing } = self.library.compare(recorded);
        changes.retain(|_| !self.is_safe_mode);
        let lack = |ModInfo { id, version, .. }: &ModInfo| {
            let (name, listed) = (format!("{id} {version}"), self.library.roster().get(id));
            let why = match (self.in_play.iter().find(|it| it.id == *id), listed) {
                (Some(it), _) if it.version == *version => return None,
                (_, Some(it)) if missing.contains(&name) => {
                    say!("you have {version}", version = it.folder.version.to_string())
                }
                (_, None) => say!("not installed"),
                _ if self.is_safe_mode => say!("this is safe mode"),
                (_, Some(it)) if !it.trusted => say!("you have not allowed its code"),
                (None, Some(it)) if it.enabled && changes.is_empty() => {
                    say!("it did not load")
                }
                _ => return None,
            };
            Some(Phrase::Joined(vec![name.into(), why], ": "))
        };
        Mismatch {
            lacking: recorded.iter().filter(|it| !it.left_out).filter_map(lack).collect(),
            changes,
            can_fetch,
        }
    }
}

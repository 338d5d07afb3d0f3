//! Choosing a version of each mod, so that all have what they need.
//!
//! To pubgrub, a mod's versions are the places in its list of candidates, the most preferred first.
//! Place 0 is the mod being off, which lets a conflict or an optional need be a dependency.

use crate::listing::Needs;
use emberkeep_files::Problem;
use emberkeep_mods::{GAME, accepts, in_words};
use pubgrub::{
    Dependencies, DependencyProvider, DerivationTree, External, PackageResolutionStatistics,
    PubGrubError, Ranges,
};
use semver::{Version, VersionReq};
use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::{Duration, Instant};

/// An index can list needs that no solver would finish with.
const PATIENCE: Duration = Duration::from_secs(20);
/// How many needs a message names.
const MOST_NAMED: usize = 8;
/// Stands for the player, who needs what was asked for.
const ROOT: &str = "";

type Places = Ranges<usize>;

pub struct Candidate<T> {
    pub version: Version,
    pub needs: Needs,
    pub source: T,
}

/// A mod that must be on.
pub struct Wish {
    pub range: VersionReq,
    /// Whether the player has named it, and not just left it on.
    pub is_named: bool,
    /// Whether it has its way before those that are not.
    pub is_first: bool,
}

struct Solver<'a, T> {
    wishes: &'a BTreeMap<String, Wish>,
    list: &'a dyn Fn(&str) -> Vec<Candidate<T>>,
    lists: RefCell<BTreeMap<String, Rc<[Candidate<T>]>>>,
    deadline: Instant,
}

/// The version and source of each mod that is to be on. `list` gives a mod's candidates.
pub fn solve<T: Clone>(
    wishes: &BTreeMap<String, Wish>,
    list: &dyn Fn(&str) -> Vec<Candidate<T>>,
) -> Result<BTreeMap<String, (Version, T)>, Problem> {
    let solver =
        Solver { wishes, list, lists: RefCell::default(), deadline: Instant::now() + PATIENCE };
    let places = match pubgrub::resolve(&solver, ROOT.to_owned(), 1_usize) {
        Ok(places) => places,
        Err(PubGrubError::NoSolution(tree)) => return Err(solver.explain(&tree)),
        Err(_) => {
            return Err(Problem::new("these mods' needs are too tangled to work out")
                .advise("ask for exact versions, as in NAME@1.2.0"));
        }
    };
    // One that was picked for a need that has since been backed out of is not wanted.
    let (mut chosen, mut pending) = (BTreeMap::new(), Vec::from_iter(wishes.keys().cloned()));
    while let Some(id) = pending.pop() {
        let Some(place) = places.get(&id).filter(|_| !chosen.contains_key(&id)) else { continue };
        let Candidate { version, needs, source } = &solver.candidates(&id)[place - 1];
        pending.extend(needs.dependencies.keys().cloned());
        chosen.insert(id, (version.clone(), source.clone()));
    }
    Ok(chosen)
}

impl<T> Solver<'_, T> {
    fn candidates(&self, id: &str) -> Rc<[Candidate<T>]> {
        self.lists.borrow_mut().entry(id.into()).or_insert_with(|| (self.list)(id).into()).clone()
    }

    fn places(&self, id: &str, can_be_off: bool, fits: impl Fn(&Version) -> bool) -> Places {
        let candidates = self.candidates(id);
        let fitting = (1..).zip(&*candidates).filter(|it| fits(&it.1.version)).map(|it| it.0);
        fitting
            .chain(can_be_off.then_some(0))
            .fold(Places::empty(), |all, it: usize| all.union(&Places::between(it, it + 1)))
    }

    fn explain(&self, tree: &DerivationTree<String, Places, String>) -> Problem {
        let (mut pending, mut seen, mut causes) = (vec![tree], BTreeSet::new(), Vec::new());
        while let Some(node) = pending.pop() {
            match node {
                DerivationTree::Derived(it) if it.shared_id.is_none_or(|id| seen.insert(id)) => {
                    pending.extend([&*it.cause1, &*it.cause2])
                }
                DerivationTree::External(External::FromDependencyOf(id, places, other, _)) => {
                    causes.push((id, places, other))
                }
                _ => {}
            }
        }
        let (mut needs, mut lacks, mut wished) =
            (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        for (id, places, other) in causes {
            if id == ROOT {
                wished.insert(other);
                lacks.extend(self.lack("you", other, &self.wishes[other].range));
                continue;
            }
            for (_, it) in (1..).zip(&*self.candidates(id)).filter(|it| places.contains(&it.0)) {
                let own = format!("{id} {}", it.version);
                let [required, optional, conflict] = it.needs.lists().map(|it| it.get(other));
                lacks.extend(required.and_then(|range| self.lack(&own, other, range)));
                needs.extend(
                    required.or(optional).map(|it| format!("{own} needs {other}{}", exactly(it))),
                );
                needs.extend(
                    conflict
                        .map(|it| format!("{own} conflicts with {other}{}", in_words(it, None))),
                );
            }
        }
        let (named, others): (Vec<_>, Vec<_>) =
            wished.into_iter().map(String::as_str).partition(|it| self.wishes[*it].is_named);
        let count = needs.len();
        let mut needs = Vec::from_iter(needs.into_iter().take(MOST_NAMED));
        needs.extend((count > MOST_NAMED).then(|| format!("and {} more", count - MOST_NAMED)));
        match lacks.pop_last() {
            Some((message, help)) if others.is_empty() => Problem::new(message).advise(help),
            _ if others.is_empty() => {
                Problem::new(format!("Do without {}: {}", named.join(" or "), needs.join("; ")))
            }
            _ => {
                Problem::new(format!("Disable {} first: {}", others.join(" or "), needs.join("; ")))
            }
        }
    }

    /// What to do, and more help, if no candidate is in this range.
    fn lack(&self, who: &str, id: &str, range: &VersionReq) -> Option<(String, String)> {
        let versions = BTreeSet::from_iter(self.candidates(id).iter().map(|it| it.version.clone()));
        let some = Vec::from_iter(versions.iter().rev().take(MOST_NAMED).map(Version::to_string));
        let help = if some.is_empty() {
            "`emberkeep mods source add URL` adds one".into()
        } else {
            format!("there are: {}", some.join(", "))
        };
        let reason =
            if who == "you" { "none that you have does".into() } else { format!("{who} needs it") };
        (!versions.iter().any(|it| accepts(range, it)))
            .then(|| (format!("Add an index that has {id}{}: {reason}", exactly(range)), help))
    }
}

/// In words, with any upper end.
fn exactly(range: &VersionReq) -> String {
    in_words(range, Some(&Version::new(u64::MAX, 0, 0)))
}

impl<T> DependencyProvider for Solver<'_, T> {
    type P = String;
    type V = usize;
    type VS = Places;
    type M = String;
    type Priority = (u32, bool, bool, Reverse<String>);
    type Err = std::fmt::Error;

    fn prioritize(
        &self,
        id: &String,
        places: &Places,
        record: &PackageResolutionStatistics,
    ) -> Self::Priority {
        // One that can still be off waits, in case something needs it.
        let rank = self.wishes.get(id).map_or(0, |it| if it.is_first { 2 } else { 1 });
        (rank, !places.contains(&0), record.conflict_count() > 4, Reverse(id.clone()))
    }

    fn choose_version(&self, id: &String, places: &Places) -> Result<Option<usize>, Self::Err> {
        let count = if id == ROOT { 1 } else { self.candidates(id).len() };
        Ok((0..=count).find(|it| places.contains(it)))
    }

    fn get_dependencies(
        &self,
        id: &String,
        place: &usize,
    ) -> Result<Dependencies<String, Places, String>, Self::Err> {
        let mut all = BTreeMap::<String, Places>::new();
        let mut need = |id: &String, can_be_off, range, is_wanted: bool| {
            let places = self.places(id, can_be_off, |it| accepts(range, it) == is_wanted);
            all.entry(id.clone()).and_modify(|it| *it = it.intersection(&places)).or_insert(places);
        };
        let candidates = self.candidates(id);
        if id == ROOT {
            self.wishes.iter().for_each(|(id, wish)| need(id, false, &wish.range, true));
        } else if let Some(Candidate { needs, .. }) = place.checked_sub(1).map(|it| &candidates[it])
        {
            for (named, can_be_off, is_wanted) in [
                (&needs.dependencies, false, true),
                (&needs.optional, true, true),
                (&needs.conflicts, true, false),
            ] {
                let others = named.iter().filter(|it| it.0 != GAME && it.0 != id);
                others.for_each(|(id, range)| need(id, can_be_off, range, is_wanted));
            }
        }
        Ok(Dependencies::Available(all.into_iter().collect()))
    }

    fn should_cancel(&self) -> Result<(), Self::Err> {
        if Instant::now() < self.deadline { Ok(()) } else { Err(std::fmt::Error) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MODS: usize = 5;
    const VERSIONS: usize = 3;

    #[test]
    fn a_choice_is_found_whenever_brute_force_finds_one_and_it_is_sound() {
        let (mut solved, mut dice) = (0, fastrand::Rng::with_seed(1));
        for _ in 0..400 {
            let mut needs = || {
                let mut list = |count| {
                    BTreeMap::from_iter((0..count).map(|_| {
                        (
                            format!("m{}", dice.usize(..MODS)),
                            format!(
                                "{}{}",
                                dice.choice(["^", ">=", "<"]).unwrap(),
                                dice.usize(1..=VERSIONS)
                            )
                            .parse()
                            .unwrap(),
                        )
                    }))
                };
                Needs { dependencies: list(1), optional: list(1), conflicts: list(1) }
            };
            let all: [[Needs; VERSIONS]; MODS] =
                std::array::from_fn(|_| std::array::from_fn(|_| needs()));
            let number = |id: &str| id[1..].parse::<usize>().unwrap();
            // Zero is off.
            let is_sound = |on: [usize; MODS]| {
                let has = |id: &String, range| {
                    on[number(id)] > 0 && accepts(range, &Version::new(on[number(id)] as u64, 0, 0))
                };
                on[0] > 0
                    && (0..MODS).filter(|&it| on[it] > 0).all(|own| {
                        let (needs, is_own) =
                            (&all[own][on[own] - 1], |id: &String| number(id) == own);
                        needs.dependencies.iter().all(|(id, range)| is_own(id) || has(id, range))
                            && needs.optional.iter().all(|(id, range)| {
                                is_own(id) || on[number(id)] == 0 || has(id, range)
                            })
                            && needs
                                .conflicts
                                .iter()
                                .all(|(id, range)| is_own(id) || !has(id, range))
                    })
            };
            let choices = (0..(VERSIONS + 1).pow(MODS as u32)).map(|code| {
                std::array::from_fn(|it| code / (VERSIONS + 1).pow(it as u32) % (VERSIONS + 1))
            });
            let newest = choices.filter(|it| is_sound(*it)).map(|it| it[0]).max();

            let list = |id: &str| {
                let candidate = |major: usize| Candidate {
                    version: Version::new(major as u64, 0, 0),
                    needs: all[number(id)][major - 1].clone(),
                    source: major,
                };
                if id == ROOT { Vec::new() } else { (1..=VERSIONS).rev().map(candidate).collect() }
            };
            let wishes =
                [("m0".into(), Wish { range: VersionReq::STAR, is_named: true, is_first: true })]
                    .into();
            match solve(&wishes, &list) {
                Ok(chosen) => {
                    let on = std::array::from_fn(|it| {
                        chosen.get(&format!("m{it}")).map_or(0, |it| it.1)
                    });
                    assert!(is_sound(on) && Some(on[0]) == newest, "{on:?} in {all:?}");
                    solved += 1;
                }
                Err(problem) => {
                    assert!(newest.is_none() && problem.message.contains(" m"), "{problem}")
                }
            }
        }
        assert!((50..390).contains(&solved), "{solved}");
    }
}

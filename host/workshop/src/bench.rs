//! The newest files of each mod that could be read and built, and what is wrong with any newer.

use crate::forge::Build;
use crate::loadout::Member;
use crate::scanner::Findings;
use crate::sources::Sources;
use emberkeep_content::ModData;
use emberkeep_files::Problem;
use emberkeep_mods::{CodeSource, Listed, ModFolder, Origin, Roster};
use std::collections::BTreeMap;
use std::sync::Arc;

/// All that there is to make a loadout of.
#[derive(Default)]
pub struct Bench {
    pub roster: Roster,
    /// For each usable mod, by id.
    pub drafts: BTreeMap<String, Draft>,
    pub room: Option<Arc<ModData>>,
    /// With manifests, the command line and the room.
    pub problems: Vec<Problem>,
}

/// What there is of one mod, in one folder.
#[derive(Default)]
pub struct Draft {
    data: Option<Arc<ModData>>,
    pub build: Option<Arc<Build>>,
    /// The build that ran before the one in play, to go back to after a fault.
    earlier_build: Option<Arc<Build>>,
    /// The hash of the last build that failed, which is not to be fallen back on.
    condemned: Option<u64>,
    /// The mod as it was when it was taken out of play. It stays out until it changes.
    pub set_aside: Option<Member>,
    /// Its sources as they were at the last attempt to build it.
    pub attempted: Option<Sources>,
    pub data_problems: Vec<Problem>,
    pub code_problems: Vec<Problem>,
}

impl Bench {
    pub fn update(&mut self, Findings { roster, data, room, problems }: Findings) {
        let folders = |roster: &Roster| {
            BTreeMap::from_iter(roster.usable().map(|it| (it.folder.id.clone(), it.folder.clone())))
        };
        let (before, now) = (folders(&self.roster), folders(&roster));
        self.drafts.retain(|id, _| now.get(id).is_some_and(|it| it.path == before[id].path));
        for (id, data) in data {
            let is_recoded = before.get(&id).is_some_and(|it| it.code != now[&id].code);
            let draft = self.drafts.entry(id).or_default();
            if is_recoded {
                *draft = Draft { data: draft.data.take(), ..Draft::default() };
            }
            draft.data_problems = data.map(|it| draft.data = Some(it)).err().unwrap_or_default();
        }
        (self.roster, self.problems) = (roster, problems);
        self.room = room.map(Arc::new).or(self.room.take());
    }

    /// Each usable mod, with what there is of it.
    pub fn mods(&self) -> impl Iterator<Item = (&Listed, &Draft)> {
        self.roster.usable().zip(self.drafts.values())
    }

    /// Notes an attempt to build a mod, unless another has taken its place meanwhile.
    pub fn note_build(
        &mut self,
        built: &ModFolder,
        from: Sources,
        build: Result<Build, Vec<Problem>>,
    ) {
        let in_use = self.roster.in_use(&built.id).map(|it| &it.folder);
        if in_use.is_some_and(|it| it.path == built.path && it.code == built.code)
            && let Some(draft) = self.drafts.get_mut(&built.id)
        {
            draft.attempted = Some(from);
            let kept = build.map(|it| draft.build = Some(Arc::new(it)));
            draft.code_problems = kept.err().unwrap_or_default();
        }
    }

    /// Whether a problem is with what is installed, rather than with the game or the command line.
    pub fn is_of_library(&self, problem: &Problem) -> bool {
        let listed = problem.mod_id.as_ref().and_then(|id| self.roster.get(id));
        listed.is_some_and(|it| matches!(it.origin, Origin::Installed(_)))
            || self.roster.problems().contains(problem)
    }
}

impl Draft {
    /// The ways to run the mod, newest first, given the one that is `in_play`.
    pub fn candidates(&self, listed: &Listed, in_play: Option<&Member>) -> Vec<Member> {
        let Listed { folder, origin, settings, .. } = listed;
        // One version of a package is never pieced together from another's files.
        let old = in_play.filter(|it| it.origin.package() == origin.package());
        let datas = self.data.iter().chain(old.map(|it| &it.data));
        let good = old.filter(|it| it.hash() != self.condemned && it.folder.code == folder.code);
        let builds = [&self.build].into_iter().chain(good.map(|it| &it.build));
        let mut candidates = Vec::<Member>::new();
        for build in builds.filter(|it| it.is_none() == (folder.code == CodeSource::None)) {
            for data in datas.clone() {
                let (folder, data, build) = (folder.clone(), data.clone(), build.clone());
                let it =
                    Member { folder, origin: *origin, data, build, settings: settings.clone() };
                if !candidates.iter().chain(&self.set_aside).any(|known| known.is_same_as(&it)) {
                    candidates.push(it);
                }
            }
        }
        candidates
    }

    /// Notes that `old` has given way to `new`.
    pub fn note_swap(&mut self, old: &Member, new: &Member) {
        if ![new.hash(), self.condemned].contains(&old.hash()) && old.folder.code == new.folder.code
        {
            self.earlier_build.clone_from(&old.build);
        }
    }

    /// Takes a build that failed out of play, for the one before it if there is one.
    pub fn condemn(&mut self, hash: u64) {
        self.condemned = Some(hash);
        self.earlier_build.take_if(|build| build.hash == hash);
        if self.build.as_ref().is_some_and(|build| build.hash == hash) {
            self.build = self.earlier_build.take();
        }
    }
}

//! A set of mods that work together, ready for the simulation.

use crate::for_server::{EncodedCatalog, LibraryFile};
use crate::forge::Build;
use emberkeep_abi::declare::Role;
use emberkeep_catalog::Catalog;
use emberkeep_content::{Content, ModData, ModInput, Override};
use emberkeep_files::Problem;
use emberkeep_mods::{ModFolder, ModInfo, Origin, load_order};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

/// One mod as it is run.
#[derive(Clone)]
pub struct Member {
    /// Its folder and manifest.
    pub folder: ModFolder,
    /// Where that came from.
    pub origin: Origin,
    /// Its data, which may be older than its files.
    pub data: Arc<ModData>,
    /// Its compiled code, likewise.
    pub build: Option<Arc<Build>>,
    /// What the profile gives its settings, as TOML text.
    pub settings: BTreeMap<String, String>,
}

impl Member {
    /// Names its build.
    pub fn hash(&self) -> Option<u64> {
        self.build.as_ref().map(|build| build.hash)
    }

    /// Whether it comes with the game.
    pub fn is_base(&self) -> bool {
        self.origin == Origin::Base
    }

    /// Whether nothing in it has changed.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.same_build(other) && self.same_data(other) && self.data.is_same_as(&other.data)
    }

    /// Whether it has not been built again.
    pub fn same_build(&self, other: &Self) -> bool {
        self.build.as_ref().map(Arc::as_ptr) == other.build.as_ref().map(Arc::as_ptr)
    }

    /// Whatever became of its code, in a library or in scripts.
    pub fn same_data(&self, other: &Self) -> bool {
        self.data.is_same_but_for_scripts(&other.data)
            && self.folder == other.folder
            && self.settings == other.settings
    }

    /// Its settings, to lay over its data. One that this version of the mod lacks is passed over.
    fn chosen(&self) -> impl Iterator<Item = Override> {
        self.settings.iter().map(|(name, value)| {
            optional(&Override::new(&format!("setting.{}:{name}.value", self.folder.id), value))
        })
    }
}

/// The same value, to be passed over while it does not fit the mods.
pub fn optional(value: &Override) -> Override {
    let mut value = value.clone();
    value.optional = true;
    value
}

/// What a loadout is made of.
#[derive(Clone, Default)]
pub struct Parts {
    /// In load order.
    pub members: Vec<Member>,
    pub room: Option<Arc<ModData>>,
    pub overrides: Vec<Override>,
    pub tuned: Vec<Override>,
}

impl Parts {
    /// Checks the mods' code and data against each other.
    pub fn assemble(&self) -> Result<Content, Vec<Problem>> {
        let builds =
            self.members.iter().filter_map(|it| Some((&*it.folder.id, it.build.as_ref()?)));
        let declared: Vec<_> = builds.map(|(id, build)| (id, &build.declarations)).collect();
        emberkeep_boundary::check_links(&declared)
            .map_err(|it| Problem::new(&it).of_mod(&it.mod_id))?;
        self.check_shared_types()?;
        let inputs = self.members.iter().map(|it| {
            let code = it.build.as_ref().map(|build| &build.declarations);
            ModInput { folder: Some(&it.folder), data: &it.data, code }
        });
        let room = self.room.iter().map(|data| ModInput { folder: None, data, code: None });
        let chosen = self.members.iter().flat_map(Member::chosen);
        let values: Vec<_> = chosen.chain([&self.overrides[..], &self.tuned].concat()).collect();
        emberkeep_content::assemble(&inputs.chain(room).collect::<Vec<_>>(), &values)
    }

    /// A type is known by its mod and its name, so one from a crate that two mods share would be two
    /// unrelated types. Strangers' crates may share a name by chance, and are left alone.
    fn check_shared_types(&self) -> Result<(), Problem> {
        let mut users = BTreeMap::<_, Vec<&Member>>::new();
        for member in &self.members {
            let Some(declarations) = member.build.as_ref().map(|it| &it.declarations) else {
                continue;
            };
            let own = declarations.types.iter();
            for it in own.filter(|it| it.role != Role::Tuning && !it.name.contains(':')) {
                let Some(path) = declarations.foreign_types.get(&it.key) else { continue };
                let (earlier, folder) = (users.entry(path).or_default(), &member.folder);
                let is_related = |other: &&&Member| {
                    let mut named =
                        folder.dependencies.keys().chain(folder.optional_dependencies.keys());
                    named.any(|id| *id == other.folder.id)
                        || [member, other].iter().all(|it| it.origin == Origin::Folder)
                };
                if let Some(owner) = earlier.iter().find(is_related).map(|it| &it.folder.id) {
                    let (id, name) = (&folder.id, &it.name);
                    let attribute = if it.role == Role::Event { "event" } else { "state" };
                    let message =
                        format!("{owner} and {id} share `{path}`, but each would have its own");
                    let help =
                        format!("name its owner, with `#[{attribute}(name = \"{owner}:{name}\")]`");
                    let problem = Problem::new(message).in_file(folder.path.join("Cargo.toml"));
                    return Err(problem.of_mod(id).advise(help));
                }
                earlier.push(member);
            }
        }
        Ok(())
    }
}

/// A set of mods that work together.
#[derive(Default)]
pub struct Loadout {
    /// Rises with each one that is put forward.
    pub serial: u64,
    /// In load order.
    pub members: Vec<Member>,
    /// The room given on the command line.
    pub room: Option<Arc<ModData>>,
    /// What they add up to.
    pub content: Arc<Content>,
    /// The content's, for the server.
    pub catalog: EncodedCatalog,
    /// The values that have been changed live.
    pub tuned: Vec<Override>,
    /// The values from the command line that are in force.
    overrides: Vec<Override>,
    info: Vec<ModInfo>,
    left_out: Vec<ModInfo>,
    /// Each member's place, by id.
    places: BTreeMap<String, usize>,
}

impl Loadout {
    pub(crate) fn new(serial: u64, parts: Parts, content: Content, left_out: Vec<ModInfo>) -> Self {
        let Parts { members, room, overrides, tuned } = parts;
        Self {
            info: describe(&members, &content.catalog),
            places: members.iter().map(|it| it.folder.id.clone()).zip(0..).collect(),
            catalog: EncodedCatalog::new(&content.catalog),
            content: Arc::new(content),
            overrides: overrides.iter().map(optional).collect(),
            serial,
            members,
            room,
            tuned,
            left_out,
        }
    }

    /// Whether it was made of the same files as another, whatever values were laid over them.
    pub fn has_files_of(&self, other: &Self) -> bool {
        self.has_files(&other.members, other.room.as_deref())
    }

    fn has_files(&self, members: &[Member], room: Option<&ModData>) -> bool {
        let same_room = match (room, &self.room) {
            (Some(new), Some(old)) => new.is_same_as(old),
            (new, old) => new.is_none() && old.is_none(),
        };
        same_room
            && members.len() == self.members.len()
            && members.iter().zip(&self.members).all(|(new, old)| new.is_same_as(old))
    }

    /// Whether it was made of these.
    pub(crate) fn is_made_of(&self, parts: &Parts) -> bool {
        self.has_files(&parts.members, parts.room.as_deref())
            && parts.overrides.iter().map(optional).eq(self.overrides.iter().cloned())
            && parts.tuned == self.tuned
    }

    /// What a save or replay remembers of these mods.
    pub fn info(&self) -> &[ModInfo] {
        &self.info
    }

    /// The mods that the player has on, but that are not in play.
    pub fn left_out(&self) -> &[ModInfo] {
        &self.left_out
    }

    /// The member with this id.
    pub fn member(&self, mod_id: &str) -> Option<&Member> {
        self.places.get(mod_id).map(|&place| &self.members[place])
    }

    /// What the server is to open, in load order.
    pub fn libraries(&self) -> Vec<LibraryFile> {
        let file = |member: &Member| {
            let (mod_id, build) = (member.folder.id.clone(), member.build.as_ref()?);
            let (path, is_sandboxed) = (build.file.clone(), build.is_sandboxed);
            Some(LibraryFile { mod_id, hash: build.hash, path, is_sandboxed, is_rebuilt: false })
        };
        self.members.iter().filter_map(file).collect()
    }

    /// Where the file is that a mod's panic or complaint names.
    pub fn source_path(&self, mod_id: &str, file: &str) -> PathBuf {
        let build = self.member(mod_id).and_then(|member| member.build.as_ref());
        build.map_or_else(|| file.into(), |build| build.workspace.join(file))
    }

    /// The mods that need no trust, and so may be the cause of another's fault, in load order. The
    /// `needed` ones, and those that they need, are not among them.
    pub fn suspects(&self, needed: &[&str]) -> Vec<String> {
        let (mut needed, mut suspects) = (BTreeSet::from_iter(needed.iter().copied()), Vec::new());
        for it in self.members.iter().rev() {
            if needed.contains(&*it.folder.id) {
                needed.extend(it.folder.dependencies.keys().map(String::as_str));
            } else if !it.is_base() && it.build.as_ref().is_none_or(|it| it.is_sandboxed) {
                suspects.push(it.folder.id.clone());
            }
        }
        suspects.reverse();
        suspects
    }

    /// The same set without these mods and those that need them; `None` if the rest do not fit.
    pub fn without(&self, gone: &[String]) -> Option<Self> {
        let folders = self.members.iter().map(|it| &it.folder);
        let (order, _) = load_order(folders.filter(|it| !gone.contains(&it.id)));
        let members = order.iter().filter_map(|it| self.member(&it.id)).cloned().collect();
        let (overrides, tuned) = (self.overrides.clone(), self.tuned.clone());
        let parts = Parts { members, room: self.room.clone(), overrides, tuned };
        let content = parts.assemble().ok()?;
        Some(Self::new(self.serial, parts, content, self.left_out.clone()))
    }
}

fn describe(members: &[Member], catalog: &Catalog) -> Vec<ModInfo> {
    let mut own = BTreeMap::<_, Vec<_>>::new();
    for def in &catalog.definitions {
        own.entry(def.mod_id()).or_default().push(def);
    }
    let describe = |member: &Member| {
        let own = own.get(&*member.folder.id).map_or(&[][..], |it| it);
        ModInfo {
            id: member.folder.id.clone(),
            version: member.folder.version.to_string(),
            code: member.hash(),
            scripts: member.data.scripts_hash(),
            data: xxh3_64(&rmp_serde::to_vec(own).expect("plain data always encodes")),
            package: member.origin.package(),
            settings: member.settings.clone(),
            sandboxed: member.build.as_ref().is_some_and(|it| it.is_sandboxed),
            left_out: false,
            presentation: member.folder.is_presentation,
        }
    };
    members.iter().map(describe).collect()
}

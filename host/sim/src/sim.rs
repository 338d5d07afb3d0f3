//! A run: the world, the code that acts on it, and what the outside can do with them.

use crate::command::{Command, Setup, Store};
use crate::definitions::Definitions;
use crate::frame::{Scene, Sprite};
use crate::keyframe::Keyframe;
use crate::ledger::Ledger;
use crate::levels::Levels;
use crate::notice::{Fault, Notice};
use crate::observe::{self, Answer, Clock, Entry, Journal, Question, Timing};
use crate::program::{self, Program, Types};
use crate::services::Witness;
use crate::share::with_helper;
use crate::site::Site;
use crate::stage::Stage;
use crate::tick::{self, Caller, Dispatcher, Due, Passes};
use crate::world::World;
use crate::{picture, reload};
use emberkeep_api::{Actions, Body, Checks, Entity, Id, Outcome, Run};
use emberkeep_boundary::{LinkError, ModSlot};
use emberkeep_catalog::Catalog;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::mem::take;
use std::sync::Arc;
use xxhash_rust::xxh3::Xxh3Default;

/// The name and hash of each part of the world.
pub type Digest = Vec<(String, u64)>;

/// The figures of a run at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Status {
    pub tick: u32,
    pub outcome: Outcome,
    pub score: u64,
    pub depth: u32,
    /// The id of the hero that it began with.
    pub hero: Option<String>,
    pub hash: u64,
    /// How many heroes, enemies, shots and props there are, by id.
    pub alive: BTreeMap<String, u32>,
    pub checks: Checks,
}

/// A run of the game. Parallel work goes to the rayon pool that its methods are called in.
pub struct Sim {
    stage: Stage,
    program: Program,
    caller: Caller,
    passes: Passes,
    journal: Journal,
    viewer: Option<Actions>,
}

impl Sim {
    /// A run before its first tick. `mods` are in load order.
    pub fn new(
        setup: Setup,
        mods: &[ModSlot],
        catalog: Arc<Catalog>,
        witness: Arc<dyn Witness>,
    ) -> Result<Self, LinkError> {
        let mut world = World::new(setup);
        let site = Site::first(&mut world);
        Self::on((world, site), mods, catalog, witness)
    }

    /// The run as it was at a keyframe, migrated if the mods have changed since.
    pub fn restore(
        keyframe: &Keyframe,
        mods: &[ModSlot],
        catalog: Arc<Catalog>,
        witness: Arc<dyn Witness>,
    ) -> Result<Self, LinkError> {
        Self::on(keyframe.open(), mods, catalog, witness)
    }

    fn on(
        (world, site): (World, Site),
        mods: &[ModSlot],
        catalog: Arc<Catalog>,
        witness: Arc<dyn Witness>,
    ) -> Result<Self, LinkError> {
        let (types, (program, passes, journal)) =
            (program::check(mods, &catalog)?, Default::default());
        let mut sim = Self {
            stage: Stage::new(world, site),
            program,
            caller: Caller::new(),
            passes,
            journal,
            viewer: None,
        };
        sim.bind(mods, &types, catalog, witness)?;
        Ok(sim)
    }

    /// Swaps in other code or data between two ticks, migrating state by name. Entities whose
    /// definitions are gone lie dormant until they are back. If it fails, nothing has changed.
    pub fn reload(
        &mut self,
        mods: &[ModSlot],
        catalog: Arc<Catalog>,
        witness: Arc<dyn Witness>,
    ) -> Result<(), LinkError> {
        let types = program::check(mods, &catalog)?;
        if Due::find(mods, self.world()).is_empty() {
            return self.bind(mods, &types, catalog, witness);
        }
        // A mod's own migration can fail half way, so it works on a copy.
        let old_catalog = self.stage.population.defs.catalog().clone();
        let mut copy =
            Self::restore(&self.keyframe(), &self.program.slots(), old_catalog, Arc::new(()))?;
        copy.bind(mods, &types, catalog, witness)?;
        copy.keep_journal(&self.journal.names);
        copy.keep_time(self.caller.stopwatch.clock);
        copy.take_local_state(self);
        *self = copy;
        Ok(())
    }

    /// Only a mod's own migration can fail.
    fn bind(
        &mut self,
        mods: &[ModSlot],
        types: &Types,
        catalog: Arc<Catalog>,
        witness: Arc<dyn Witness>,
    ) -> Result<(), LinkError> {
        let Self { stage, program, caller, journal, .. } = self;
        let (due, notices) = (Due::find(mods, &stage.population.world), &mut stage.output.notices);
        notices.forget_problems();
        let mut report = |mod_id: &str, column: &str, loss| {
            if due.iter().all(|migration| migration.column() != column) {
                notices.problem(Some(mod_id), format!("state was reset: {loss}"), None);
            }
        };
        *program = Program::bind(mods, types, &catalog, &mut stage.population.world, &mut report);
        caller.start(program, witness);
        stage.ledger = Ledger::new(mods.iter().map(|it| it.id.clone()).collect());
        stage.events.channels = journal.channels(program);
        due.into_iter().try_for_each(|migration| migration.run(stage, program, caller))?;
        let defs = Definitions::new(catalog, |def| program.code_of(def));
        reload::redefine(&mut stage.population, &mut stage.site, &mut stage.output.notices, defs);
        stage.view.forget_shots();
        Ok(())
    }

    fn world(&self) -> &World {
        &self.stage.population.world
    }

    /// Takes large rooms from here from now on, the one that it is in included. It changes no result.
    pub fn use_levels(&mut self, levels: Arc<Levels>) {
        self.stage.site.use_levels(levels);
    }

    /// How many nav meshes and grids the room has had made.
    pub fn room_structures(&self) -> usize {
        self.stage.site.level.structures()
    }

    /// Takes from another copy of this run what a keyframe does not hold: the state of presentation
    /// mods and, if it is at this very moment, what was drawn.
    pub fn take_local_state(&mut self, twin: &mut Self) {
        if twin.world().setup != self.world().setup {
            return;
        }
        self.stage.population.world.take_local_columns(twin.world());
        let is_now = twin.ticks() == self.ticks();
        let (own, other) = (&mut self.stage.output, &mut twin.stage.output);
        (own.notes, own.viewer) = (take(&mut other.notes), take(&mut other.viewer));
        if is_now {
            own.figures = take(&mut other.figures);
        }
    }

    /// Says what the person at the window is doing, for presentation mods. With nobody, they see the seat.
    pub fn set_viewer(&mut self, viewer: Option<Actions>) {
        self.viewer = viewer;
    }

    /// Has presentation mods draw this moment. A tick ends with it. It changes no result.
    pub fn present(&mut self) -> Result<(), Fault> {
        let Self { stage, program, caller, journal, viewer, .. } = self;
        tick::present(stage, &mut Dispatcher { program, caller, journal }, *viewer)?;
        viewer.iter_mut().for_each(|it| it.picked = None);
        Ok(())
    }

    /// Says whether anybody will ask for a [`scene`](Self::scene). It changes no result.
    pub fn set_watched(&mut self, watched: bool) {
        self.stage.output.watched = watched;
    }

    /// Runs one tick, unless the run is over.
    pub fn tick<'c>(
        &mut self,
        commands: impl IntoIterator<Item = &'c Command, IntoIter: Clone + Send>,
    ) -> Result<(), Fault> {
        if self.is_over() {
            return Ok(());
        }
        let Self { stage, program, caller, passes, journal, .. } = self;
        let (is_large, commands) = (stage.population.world.is_large(), commands.into_iter());
        let run =
            || tick::run(stage, passes, &mut Dispatcher { program, caller, journal }, commands);
        if is_large { with_helper(run) } else { run() }?;
        self.present()
    }

    /// How many ticks have run.
    pub fn ticks(&self) -> u32 {
        self.world().tick
    }

    /// Whether the run has been won or lost.
    pub fn is_over(&self) -> bool {
        self.world().global::<Run>().outcome != Outcome::Running
    }

    /// A copy of everything that can affect a later tick.
    pub fn keyframe(&self) -> Keyframe {
        Keyframe::new(self.ticks(), Keyframe::bytes_of(self.world(), &self.stage.site, Vec::new()))
    }

    /// Its bytes, in place of those in `buffer`. Memory that has been used is much quicker to fill.
    pub fn write_keyframe(&self, buffer: &mut Vec<u8>) {
        *buffer = Keyframe::bytes_of(self.world(), &self.stage.site, take(buffer));
    }

    /// A hash of each part of the same: the components, the entity pool, the room and so on.
    pub fn digest(&self) -> Digest {
        fn hash(part: impl Hash) -> u64 {
            let mut hasher = Xxh3Default::new();
            part.hash(&mut hasher);
            hasher.finish()
        }
        let (world, Site { level, traffic, .. }) = (self.world(), &self.stage.site);
        let room = postcard::to_stdvec(level.terrain()).expect("plain data always encodes");
        let others = [
            ("the entities", hash(&world.entities)),
            ("the stores", hash(&world.stores)),
            ("the room", hash((room, &world.tile_looks))),
            ("the routes", hash(traffic.memory())),
        ];
        let columns = world.filled_columns().into_iter();
        let records = |id| world.pieces(id).map(|it| (it.entities, it.bytes));
        let columns = columns.map(|id| (world[id].name.as_str(), hash(records(id))));
        let waiting = Some(&world.seat.offers).filter(|it| !it.is_empty());
        let waiting = waiting.map(|it| ("the offers", hash(postcard::to_stdvec(it).ok())));
        columns.chain(others).chain(waiting).map(|(name, hash)| (name.to_owned(), hash)).collect()
    }

    /// One hash of it all. It is equal for any thread count and build profile.
    pub fn hash(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        (self.world().setup.seed, self.ticks(), self.digest()).hash(&mut hasher);
        hasher.finish()
    }

    /// The run's figures.
    pub fn status(&self) -> Status {
        let Run { outcome, score, depth, .. } = self.world().global();
        let mut counts = BTreeMap::<&str, u32>::new();
        for def in self.world().all().filter_map(|(_, it)| self.stage.population.def_of(it)) {
            if self.stage.population.defs[def].kind.is_physical() {
                *counts.entry(&self.stage.population.defs[def].name).or_default() += 1;
            }
        }
        let alive = counts.into_iter().map(|(name, count)| (name.to_owned(), count)).collect();
        let checks = self.world().global();
        let hero = self
            .world()
            .first_hero()
            .and_then(|it| self.world().names.text(emberkeep_api::Name(it.0)));
        let hero = hero.map(str::to_owned);
        Status { tick: self.ticks(), outcome, score, depth, hero, hash: self.hash(), alive, checks }
    }

    /// Fills `sprites` with the picture of each entity that the camera may see.
    pub fn sprites(&self, sprites: &mut Vec<Sprite>) {
        picture::sprites(&self.stage.population, sprites);
    }

    /// The rest of the frame, taking the cues since the last one.
    pub fn scene(&mut self, with_tree: bool) -> Scene {
        let Stage { population, view, output, .. } = &mut self.stage;
        picture::scene(
            population,
            output,
            if with_tree { view.tree_boxes().collect() } else { Vec::new() },
        )
    }

    /// Takes the logs and problems since the last call.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        self.stage.output.notices.take()
    }

    /// Keeps a journal of these events, each `mod:Type` or `*` for all. It changes no result.
    pub fn keep_journal(&mut self, events: &[String]) {
        if self.journal.names != events {
            self.journal.names = events.into();
            self.stage.events.channels = self.journal.channels(&self.program);
        }
    }

    /// Takes the journal's entries since the last call.
    pub fn take_journal(&mut self) -> Vec<Entry> {
        take(&mut self.journal.entries)
    }

    /// Times each system by this clock, or stops doing so. It changes no result.
    pub fn keep_time(&mut self, clock: Option<Clock>) {
        self.caller.stopwatch.clock = clock;
    }

    /// Takes the timings since the last call.
    pub fn take_timings(&mut self) -> Vec<Timing> {
        self.caller.stopwatch.take(&self.program)
    }

    /// Looks into the world. It changes no result.
    pub fn answer(&mut self, question: &Question) -> Answer {
        observe::answer(&mut self.stage, &self.program, question)
    }

    /// Takes what mods have stored in the player's profile since the last call.
    pub fn take_keepsakes(&mut self) -> Store {
        take(&mut self.stage.output.keepsakes)
    }

    /// The entity that carries the rules' state and the globals.
    pub fn root(&self) -> Entity {
        self.world().root
    }

    /// Every entity of a definition, with its body.
    pub fn bodies(&self, id: Id) -> Vec<(Entity, Body)> {
        let (world, wanted) = (self.world(), self.stage.population.defs.find(id));
        let is_wanted = |entity| wanted.is_some() && self.stage.population.def_of(entity) == wanted;
        world.all().filter(|it| is_wanted(it.1)).map(|(spot, it)| (it, world.read(spot))).collect()
    }

    /// An entity's component `mod:Type`, read as `T`, if that is its layout.
    pub fn inspect<T: emberkeep_api::State>(&self, entity: Entity, component: &str) -> Option<T> {
        let (world, id) = (self.world(), self.world().find_column(component)?);
        let spot =
            world.row_in(id, entity).filter(|_| T::schema().is_prefix_of(world[id].schema()))?;
        Some(T::read(world.record(id, spot)))
    }
}

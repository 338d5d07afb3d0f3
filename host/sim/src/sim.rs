//! A run: the world, the code that acts on it, and what the outside can do with them.

use crate::catalog::Catalog;
use crate::definitions::Definitions;
use crate::frame::{Scene, Sprite};
use crate::observe::{Answer, Clock, Entry, Question, Timing};
use crate::program::{Due, Program};
use crate::stage::Stage;
use crate::tick::{Buffers, Tick};
use crate::{Command, Fault, Keyframe, LinkError, ModSlot, Notice, Setup, Store};
use emberkeep_api::{Body, Checks, Entity, Id, Outcome, Run};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use xxhash_rust::xxh3::Xxh3Default;

/// The name and hash of each part of the world.
pub type Digest = Vec<(String, u64)>;

/// Is told whose code is running, so that a crash or a hang can be blamed.
pub trait Witness: Send + Sync {
    /// The mod at this index in load order and its number for the system, or else the host.
    fn running(&self, system: Option<(usize, u32)>);
}

impl Witness for () {
    fn running(&self, _: Option<(usize, u32)>) {}
}

/// The figures of a run at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Status {
    pub tick: u32,
    pub outcome: Outcome,
    pub score: u64,
    pub depth: u32,
    pub hash: u64,
    /// How many heroes, enemies, shots and props there are, by id.
    pub alive: BTreeMap<String, u32>,
    pub checks: Checks,
}

/// A run of the game. Parallel work goes to the rayon pool that its methods are called in.
pub struct Sim {
    stage: Stage,
    program: Program,
    buffers: Buffers,
    witness: Arc<dyn Witness>,
}

impl Sim {
    /// A run before its first tick. `mods` are in load order.
    pub fn new(
        setup: Setup,
        mods: &[ModSlot],
        catalog: Arc<Catalog>,
        witness: Arc<dyn Witness>,
    ) -> Result<Self, LinkError> {
        Self::on(Stage::new(setup), mods, catalog, witness)
    }

    /// The run as it was at a keyframe, migrated if the mods have changed since.
    pub fn restore(
        keyframe: &Keyframe,
        mods: &[ModSlot],
        catalog: Arc<Catalog>,
        witness: Arc<dyn Witness>,
    ) -> Result<Self, LinkError> {
        Self::on(keyframe.stage(), mods, catalog, witness)
    }

    fn on(
        stage: Stage,
        mods: &[ModSlot],
        catalog: Arc<Catalog>,
        witness: Arc<dyn Witness>,
    ) -> Result<Self, LinkError> {
        let (mods, witness) = crate::script::enlist(mods, &catalog, witness);
        let (program, buffers) = (Program::default(), Buffers::default());
        let mut sim = Self { stage, program, buffers, witness: witness.clone() };
        sim.bind(&mods, catalog, Due::find(&mods, &sim.stage.world), witness)?;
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
        let (mods, witness) = crate::script::enlist(mods, &catalog, witness);
        let (mods, due) = (&mods, Due::find(&mods, &self.stage.world));
        if due.is_empty() {
            return self.bind(mods, catalog, due, witness);
        }
        // A mod's own migration can fail half way, so it works on a copy.
        let mut copy = Self::restore(
            &self.keyframe(),
            &self.program.slots(),
            self.stage.defs.catalog().clone(),
            self.witness.clone(),
        )?;
        copy.bind(mods, catalog, due, witness)?;
        copy.keep_journal(&self.stage.output.journal.names);
        copy.keep_time(self.stage.output.stopwatch.clock);
        *self = copy;
        Ok(())
    }

    fn bind(
        &mut self,
        mods: &[ModSlot],
        catalog: Arc<Catalog>,
        due: Vec<Due>,
        witness: Arc<dyn Witness>,
    ) -> Result<(), LinkError> {
        let Stage { world, output, .. } = &mut self.stage;
        output.notices.forget_problems();
        let mut report = |mod_id: &str, column: &str, loss| {
            if due.iter().all(|migration| migration.column() != column) {
                output.notices.problem(Some(mod_id), format!("state was reset: {loss}"), None);
            }
        };
        self.program = Program::bind(mods, &catalog, world, &mut report)?;
        self.witness = witness;
        self.stage.open_channels(&self.program);
        for migration in due {
            migration.run(&mut self.stage, &self.program, &*self.witness)?;
        }
        self.stage.redefine(Definitions::new(catalog, |def| self.program.code_of(def)));
        Ok(())
    }

    /// Says whether anybody will ask for a [`scene`](Self::scene). It changes no result.
    pub fn set_watched(&mut self, watched: bool) {
        self.stage.output.watched = watched;
    }

    /// Runs one tick, unless the run is over.
    pub fn tick<'c>(
        &mut self,
        commands: impl IntoIterator<Item = &'c Command, IntoIter: Clone>,
    ) -> Result<(), Fault> {
        if self.is_over() {
            return Ok(());
        }
        let Self { stage, program, buffers, witness } = self;
        Tick { stage, program, buffers, witness: &**witness }.run(commands.into_iter())
    }

    /// How many ticks have run.
    pub fn ticks(&self) -> u32 {
        self.stage.world.tick
    }

    /// Whether the run has been won or lost.
    pub fn is_over(&self) -> bool {
        self.stage.world.global::<Run>().outcome != Outcome::Running
    }

    /// A copy of everything that can affect a later tick.
    pub fn keyframe(&self) -> Keyframe {
        Keyframe::new(self.ticks(), Keyframe::bytes_of(&self.stage, Vec::new()))
    }

    /// Its bytes, in place of those in `buffer`. Memory that has been used is much quicker to fill.
    pub fn write_keyframe(&self, buffer: &mut Vec<u8>) {
        *buffer = Keyframe::bytes_of(&self.stage, std::mem::take(buffer));
    }

    /// A hash of each part of the same: the components, the entity pool, the room and so on.
    pub fn digest(&self) -> Digest {
        fn hash(part: impl Hash) -> u64 {
            let mut hasher = Xxh3Default::new();
            part.hash(&mut hasher);
            hasher.finish()
        }
        let Stage { world, level, traffic, .. } = &self.stage;
        let room = postcard::to_stdvec(level.terrain()).expect("plain data always encodes");
        let others = [
            ("the entities", hash(&world.entities)),
            ("the stores", hash(&world.stores)),
            ("the room", hash((room, &world.tile_looks))),
            ("the routes", hash(traffic.memory())),
        ];
        let columns = world.filled_columns().into_iter();
        let columns = columns.map(|it| (it.name.as_str(), hash((it.entities(), it.bytes()))));
        columns.chain(others).map(|(name, hash)| (name.to_owned(), hash)).collect()
    }

    /// One hash of it all. It is equal for any thread count and build profile.
    pub fn hash(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        (self.stage.world.setup.seed, self.ticks(), self.digest()).hash(&mut hasher);
        hasher.finish()
    }

    /// The run's figures.
    pub fn status(&self) -> Status {
        let Run { outcome, score, depth, .. } = self.stage.world.global();
        let mut counts = BTreeMap::<&str, u32>::new();
        for def in self.stage.world.all().iter().filter_map(|&it| self.stage.def_of(it)) {
            if self.stage.defs[def].kind.is_physical() {
                *counts.entry(&self.stage.defs[def].name).or_default() += 1;
            }
        }
        let alive = counts.into_iter().map(|(name, count)| (name.to_owned(), count)).collect();
        let checks = self.stage.world.global();
        Status { tick: self.ticks(), outcome, score, depth, hash: self.hash(), alive, checks }
    }

    /// Fills `sprites` with the picture of each entity.
    pub fn sprites(&self, sprites: &mut Vec<Sprite>) {
        self.stage.sprites(sprites);
    }

    /// The rest of the frame, taking the cues since the last one.
    pub fn scene(&mut self, with_tree: bool) -> Scene {
        self.stage.scene(with_tree)
    }

    /// Takes the logs and problems since the last call.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        self.stage.output.notices.take()
    }

    /// Keeps a journal of these events, each `mod:Type` or `*` for all. It changes no result.
    pub fn keep_journal(&mut self, events: &[String]) {
        if self.stage.output.journal.names != events {
            self.stage.output.journal.names = events.into();
            self.stage.open_channels(&self.program);
        }
    }

    /// Takes the journal's entries since the last call.
    pub fn take_journal(&mut self) -> Vec<Entry> {
        std::mem::take(&mut self.stage.output.journal.entries)
    }

    /// Times each system by this clock, or stops doing so. It changes no result.
    pub fn keep_time(&mut self, clock: Option<Clock>) {
        self.stage.output.stopwatch.clock = clock;
    }

    /// Takes the timings since the last call.
    pub fn take_timings(&mut self) -> Vec<Timing> {
        self.stage.output.stopwatch.take(&self.program)
    }

    /// Looks into the world. It changes no result.
    pub fn answer(&mut self, question: &Question) -> Answer {
        self.stage.answer(question, &self.program)
    }

    /// Takes what mods have stored in the player's profile since the last call.
    pub fn take_keepsakes(&mut self) -> Store {
        std::mem::take(&mut self.stage.output.keepsakes)
    }

    /// The entity that carries the rules' state and the globals.
    pub fn root(&self) -> Entity {
        self.stage.world.root
    }

    /// Every entity of a definition, with its body.
    pub fn bodies(&self, id: Id) -> Vec<(Entity, Body)> {
        let (world, wanted) = (&self.stage.world, self.stage.defs.find(id));
        let rows = world.all().iter().enumerate();
        let found = rows.filter(|&(_, &it)| wanted.is_some() && self.stage.def_of(it) == wanted);
        found.map(|(row, &entity)| (entity, world.read(row))).collect()
    }

    /// An entity's component `mod:Type`, read as `T`, if that is its layout.
    pub fn inspect<T: emberkeep_api::State>(&self, entity: Entity, component: &str) -> Option<T> {
        let column = &self.stage.world[self.stage.world.find_column(component)?];
        let row = column.row_of(entity).filter(|_| T::schema().is_prefix_of(column.schema()))?;
        Some(T::read(column.record(row)))
    }
}

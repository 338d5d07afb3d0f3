//! The catalog, indexed for the tick, with its numbers at what their formulas give now.
//!
//! Those are a function of the catalog and of the world's variables alone, never of what they were
//! before, so a keyframe need not hold them.

use crate::notice::Notices;
use crate::world::{ColumnId, TableId, World};
use emberkeep_api::{Definition, Id, Kind, Name, PoolEntry, Run, Seconds};
use emberkeep_catalog::formulas::{Target, Varying};
use emberkeep_catalog::{Catalog, Def, RoomPlan, Stat, id_of, stats};
use emberkeep_files::suggest;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::sync::Arc;

/// An index into the catalog's definitions. It holds only until the next reload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DefIndex(NonZeroU32);

impl DefIndex {
    fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    #[inline]
    pub fn get(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// An index into the program's behaviours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BehaviourId(pub u32);

/// The code behind a definition.
#[derive(Clone, Copy)]
pub struct Code {
    pub behaviour: BehaviourId,
    /// The column of its state.
    pub state: ColumnId,
    /// The mod that declared it, and that mod's key for its tuning.
    pub tuning: Option<(usize, u64)>,
}

/// The stats of a creature that the host reads at every tick.
#[derive(Clone, Copy)]
pub struct Motion {
    pub speed: f32,
    pub mass: f32,
    pub contact_damage: f32,
}

impl Motion {
    pub fn from_stats(stat: impl Fn(Name) -> f32) -> Self {
        let (speed, mass) = (stat(stats::SPEED), stat(stats::MASS));
        Self { speed, mass, contact_damage: stat(stats::CONTACT_DAMAGE) }
    }
}

/// What the tick reads of a definition for every entity, kept small and together.
#[derive(Clone, Copy)]
pub struct Traits {
    pub id: Id,
    pub kind: Kind,
    pub code: Option<Code>,
    pub motion: Motion,
    /// Whether it has a lifetime, or is held and so may wear off.
    pub expires: bool,
}

impl Traits {
    pub fn table(&self) -> TableId {
        if self.kind == Kind::Shot { TableId::Shots } else { TableId::Main }
    }
}

/// What the last change of a variable did to one definition, for its living entities to follow.
#[derive(Clone, Copy, Default)]
pub struct Shift {
    pub old_radius: f32,
    /// Whether its health, or what it does to its holder's, is different.
    pub health: bool,
}

#[derive(Default)]
pub struct Definitions {
    catalog: Arc<Catalog>,
    /// The catalog's, with the numbers that their formulas give now.
    defs: Vec<Def>,
    traits: Vec<Traits>,
    /// The columns that hold the state of each one's overrides.
    override_states: Vec<Vec<ColumnId>>,
    shifts: Vec<Shift>,
    /// The names of each one's title and description.
    texts: Vec<[Name; 2]>,
    /// Each variable that a formula reads, with the value that `defs` were worked out for.
    variables: BTreeMap<Name, Option<f64>>,
    by_id: FxHashMap<Id, DefIndex>,
    assets: FxHashSet<Id>,
    stats: FxHashMap<Name, Stat>,
    pools: FxHashMap<Name, Vec<PoolEntry>>,
}

impl Definitions {
    pub fn new(
        catalog: Arc<Catalog>,
        code_of: impl Fn(&Def) -> (Option<Code>, Vec<ColumnId>),
    ) -> Self {
        let all_stats = catalog.stats.iter().chain(stats::BUILT_IN.iter().map(|(_, stat)| stat));
        let steps = catalog.definitions.iter().flat_map(|it| &it.varying).flat_map(|it| &it.steps);
        let mut this = Self {
            defs: catalog.definitions.clone(),
            shifts: vec![Shift::default(); catalog.definitions.len()],
            variables: steps
                .flat_map(|it| it.expression.variables())
                .map(|it| (it, None))
                .collect(),
            assets: catalog.assets.iter().map(|name| id_of(name)).collect(),
            stats: all_stats.map(|stat| (stat.name, *stat)).collect(),
            catalog: catalog.clone(),
            ..Self::default()
        };
        for (index, def) in catalog.definitions.iter().enumerate() {
            let (id, index) = (def.id(), DefIndex::new(index));
            this.by_id.insert(id, index);
            this.texts.push([&def.title, &def.description].map(Name::from));
            let motion = Motion::from_stats(|stat| this.base(index, stat));
            let expires = def.lifetime.is_some() || def.kind.is_effect();
            let (code, override_states) = code_of(def);
            this.traits.push(Traits { id, kind: def.kind, code, motion, expires });
            this.override_states.push(override_states);
        }
        this.fill_pools();
        this
    }

    fn fill_pools(&mut self) {
        self.pools.values_mut().for_each(Vec::clear);
        for (def, traits) in
            self.defs.iter().zip(&self.traits).filter(|it| !it.1.kind.is_for_window())
        {
            for &(pool, weight) in def.pools.iter().filter(|(_, weight)| *weight > 0.0) {
                let mut entry = PoolEntry::default();
                (entry.id, entry.weight) = (traits.id, weight);
                self.pools.entry(pool).or_default().push(entry);
            }
        }
    }

    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    #[inline]
    pub fn find(&self, id: Id) -> Option<DefIndex> {
        self.by_id.get(&id).copied()
    }

    /// Whether it names a definition, sprite or sound.
    pub fn knows(&self, id: Id) -> bool {
        self.by_id.contains_key(&id) || self.assets.contains(&id)
    }

    #[inline]
    pub fn traits(&self, index: DefIndex) -> &Traits {
        &self.traits[index.get()]
    }

    #[inline]
    pub fn override_states(&self, index: DefIndex) -> &[ColumnId] {
        &self.override_states[index.get()]
    }

    pub fn describe(&self, index: DefIndex) -> Definition {
        let (def, mut it) = (&self[index], Definition::default());
        (it.id, it.kind, it.sprite) = (self.traits(index).id, def.kind, def.sprite);
        [it.name, it.description] = self.texts[index.get()];
        (it.radius, it.max_stacks) = (def.body.0.radius, def.max_stacks);
        it
    }

    /// A definition's tuning, if it is of this mod's type of this key.
    pub fn tuning(&mut self, id: Id, declared: (usize, u64)) -> Option<&mut [u8]> {
        let index = self.find(id)?;
        let is_theirs = self.traits(index).code?.tuning == Some(declared);
        is_theirs.then_some(&mut self.defs[index.get()].tuning)
    }

    pub fn room(&self, id: Id) -> Option<&RoomPlan> {
        self[self.find(id)?].room.as_deref()
    }

    /// What a mod may have meant by an id that nothing has.
    pub fn suggest(&self, mod_id: &str, name: &str) -> Option<String> {
        let (own, ending) = (format!("{mod_id}:"), format!(":{name}"));
        let known = self.defs.iter().map(|it| &it.name).chain(&self.catalog.assets);
        let elsewhere = known.clone().find(|id| id.ends_with(&ending));
        let near = || suggest(name, known.map(|id| id.strip_prefix(&own).unwrap_or(id)));
        elsewhere.map(|id| format!("did you mean `{id}`?")).or_else(near)
    }

    pub fn pool(&self, name: Name) -> &[PoolEntry] {
        self.pools.get(&name).map_or(&[], Vec::as_slice)
    }

    /// A stat before any upgrade or status.
    pub fn base(&self, index: DefIndex, stat: Name) -> f32 {
        let declared = || self.stats.get(&stat).map_or(0.0, |stat| stat.default);
        value_of(&self[index].stats, stat).unwrap_or_else(declared)
    }

    pub fn has_stat(&self, stat: Name) -> bool {
        self.stats.contains_key(&stat)
    }

    /// A stat's value, unless nobody declares it. Such a stat has come out as zero.
    #[inline]
    pub fn if_declared(&self, stat: Name, value: f32) -> Option<f32> {
        (value != 0.0 || self.has_stat(stat)).then_some(value)
    }

    pub fn clamp(&self, stat: Name, value: f32) -> f32 {
        let (min, max) = self.stats.get(&stat).map_or((f32::MIN, f32::MAX), |it| (it.min, it.max));
        value.max(min).min(max)
    }

    /// Works out again the formulas whose variables have changed. Returns whether any had.
    pub fn follow(&mut self, world: &World, notices: &mut Notices) -> bool {
        let mut has_changed = false;
        for (name, seen) in &mut self.variables {
            let now = world.variable(&self.catalog, *name);
            has_changed |= std::mem::replace(seen, now).map(f64::to_bits) != now.map(f64::to_bits);
        }
        if !has_changed {
            return false;
        }
        for index in 0..self.defs.len() {
            let (before, health) = (self.defs[index].body.0.radius, health_of(&self.defs[index]));
            if !self.defs[index].varying.is_empty() {
                self.work_out(index, world, notices);
                let motion = Motion::from_stats(|stat| self.base(DefIndex::new(index), stat));
                self.traits[index].motion = motion;
            }
            self.shifts[index] =
                Shift { old_radius: before, health: health != health_of(&self.defs[index]) };
        }
        self.fill_pools();
        true
    }

    pub fn shift(&self, index: DefIndex) -> Shift {
        self.shifts[index.get()]
    }

    fn work_out(&mut self, index: usize, world: &World, notices: &mut Notices) {
        let (catalog, def) = (&*self.catalog, &mut self.defs[index]);
        let (written, depth) = (&catalog.definitions[index], world.global::<Run>().depth);
        let variable = |name| world.variable(catalog, name).unwrap_or_default();
        let mut report = |number: usize, step: usize, message: String| {
            let place = catalog.places.get(&(written.id(), number, step));
            notices.problem(
                place.map(|it| &*it.mod_id),
                message,
                place.map(|it| (&*it.file, it.line)),
            );
        };
        let mut corner = None;
        for (number, Varying { target, start, steps }) in written.varying.iter().enumerate() {
            let value = steps.iter().enumerate().fold(*start, |base, (place, step)| {
                step.apply(base, &variable, &mut |it| {
                    report(number, place, it.describe(step, depth))
                })
            });
            set(def, *target, value);
            corner = corner.or(matches!(target, Target::Corner { .. }).then_some(number));
        }
        if let Some(number) = corner.filter(|_| !emberkeep_spatial::is_convex(&def.outline)) {
            def.outline.copy_from_slice(&written.outline);
            let name = &written.name;
            report(
                number,
                0,
                format!(
                    "the outline of {name} is not convex at depth {depth}, so its first one stands"
                ),
            );
        }
        let reach = def.outline.iter().map(|corner| corner.length()).reduce(f32::max);
        def.body.0.radius = reach.unwrap_or(def.body.0.radius);
    }
}

fn health_of(def: &Def) -> [Option<f32>; 3] {
    [&def.stats, &def.add, &def.multiply].map(|values| value_of(values, stats::HEALTH))
}

fn set(def: &mut Def, target: Target, value: f64) {
    let single = value as f32;
    let named = |values: &mut [(Name, f32)], name| {
        values.iter_mut().filter(|it| it.0 == name).for_each(|it| it.1 = single);
    };
    match target {
        Target::Stat(name) => named(&mut def.stats, name),
        Target::Add(name) => named(&mut def.add, name),
        Target::Multiply(name) => named(&mut def.multiply, name),
        Target::Pool(name) => named(&mut def.pools, name),
        Target::Radius => def.body.0.radius = single,
        Target::Side { axis } => {
            def.outline.iter_mut().for_each(|it| it[axis] = (single / 2.0).copysign(it[axis]));
        }
        Target::Corner { index, axis } => def.outline[index][axis] = single,
        Target::Lifetime => def.lifetime = Some(Seconds(single).ticks()),
        Target::MaxStacks => def.max_stacks = value as u32,
        Target::Persistent => def.persistent = value != 0.0,
        Target::Tuning { offset, encoding } => encoding.write(value, &mut def.tuning[offset..]),
    }
}

#[inline]
pub fn value_of(values: &[(Name, f32)], name: Name) -> Option<f32> {
    values.iter().find(|(key, _)| *key == name).map(|&(_, value)| value)
}

impl std::ops::Index<DefIndex> for Definitions {
    type Output = Def;
    #[inline]
    fn index(&self, index: DefIndex) -> &Def {
        &self.defs[index.get()]
    }
}

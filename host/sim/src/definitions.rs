//! The catalog, indexed for the tick.

mod following;

use crate::catalog::{Catalog, Def, Stat, id_of, stats};
use crate::world::ColumnId;
use emberkeep_api::{Id, Kind, Name, PoolEntry};
use following::Shift;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::sync::Arc;

/// An index into the catalog's definitions. It holds only until the next reload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DefIndex(u32);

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

#[derive(Default)]
pub struct Definitions {
    catalog: Arc<Catalog>,
    /// The catalog's, with the numbers that their formulas give now.
    defs: Vec<Def>,
    traits: Vec<Traits>,
    shifts: Vec<Shift>,
    /// Each variable that a formula reads, with the value that `defs` were worked out for.
    variables: BTreeMap<Name, Option<f64>>,
    by_id: FxHashMap<Id, DefIndex>,
    assets: FxHashSet<Id>,
    stats: FxHashMap<Name, Stat>,
    pools: FxHashMap<Name, Vec<PoolEntry>>,
}

impl Definitions {
    pub fn new(catalog: Arc<Catalog>, code_of: impl Fn(&Def) -> Option<Code>) -> Self {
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
            let (id, index) = (def.id(), DefIndex(index as u32));
            this.by_id.insert(id, index);
            let motion = Motion::from_stats(|stat| this.base(index, stat));
            let expires = def.lifetime.is_some() || def.kind.is_effect();
            this.traits.push(Traits { id, kind: def.kind, code: code_of(def), motion, expires });
        }
        this.fill_pools();
        this
    }

    fn fill_pools(&mut self) {
        self.pools.values_mut().for_each(Vec::clear);
        for (def, traits) in self.defs.iter().zip(&self.traits) {
            for &(pool, weight) in def.pools.iter().filter(|(_, weight)| *weight > 0.0) {
                let mut entry = PoolEntry::default();
                (entry.id, entry.weight) = (traits.id, weight);
                self.pools.entry(pool).or_default().push(entry);
            }
        }
    }

    pub fn all(&self) -> &[Def] {
        &self.defs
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
        &self.traits[index.0 as usize]
    }

    pub fn pool(&self, name: Name) -> &[PoolEntry] {
        self.pools.get(&name).map_or(&[], Vec::as_slice)
    }

    /// A stat before any upgrade or status.
    pub fn base(&self, index: DefIndex, stat: Name) -> f32 {
        let declared = || self.stats.get(&stat).map_or(0.0, |stat| stat.default);
        value_of(&self[index].stats, stat).unwrap_or_else(declared)
    }

    /// A stat's value, or NaN if nobody declares it. Such a stat has come out as zero.
    pub fn if_declared(&self, stat: Name, value: f32) -> f32 {
        if value != 0.0 || self.stats.contains_key(&stat) { value } else { f32::NAN }
    }

    pub fn clamp(&self, stat: Name, value: f32) -> f32 {
        let (min, max) = self.stats.get(&stat).map_or((f32::MIN, f32::MAX), |it| (it.min, it.max));
        value.max(min).min(max)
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
        &self.defs[index.0 as usize]
    }
}

//! Keeping the definitions' numbers at what their formulas give.
//!
//! They are a function of the catalog and of the world's variables alone, never of what they were
//! before, so a keyframe need not hold them.

use super::{DefIndex, Definitions, Motion};
use crate::catalog::formulas::{DEPTH, Target, Varying};
use crate::catalog::{Catalog, Def, stats};
use crate::notice::Notices;
use crate::world::World;
use emberkeep_api::{Name, Run, Scope, Seconds};

/// What the last change of a variable did to one definition, for its living entities to follow.
#[derive(Clone, Copy, Default)]
pub struct Shift {
    pub old_radius: f32,
    /// Whether its health, or what it does to its holder's, is different.
    pub health: bool,
}

impl Catalog {
    /// The depth, or what was last published, or failing that the declared default.
    pub(crate) fn variable(&self, name: Name, world: &World) -> Option<f64> {
        if name == DEPTH {
            return Some(world.global::<Run>().depth.into());
        }
        let variable = self.variables.get(&name)?;
        let stored = world.stores[Scope::Run as usize].get(&variable.store_key);
        let published = stored.and_then(|bytes| bytes[..].try_into().ok()).map(f64::from_le_bytes);
        Some(published.unwrap_or(variable.default))
    }
}

impl Definitions {
    /// Works out again the formulas whose variables have changed. Returns whether any had.
    pub fn follow(&mut self, world: &World, notices: &mut Notices) -> bool {
        let mut has_changed = false;
        for (name, seen) in &mut self.variables {
            let now = self.catalog.variable(*name, world);
            has_changed |= std::mem::replace(seen, now).map(f64::to_bits) != now.map(f64::to_bits);
        }
        if !has_changed {
            return false;
        }
        for index in 0..self.defs.len() {
            let (before, health) = (self.defs[index].body.0.radius, health_of(&self.defs[index]));
            if !self.defs[index].varying.is_empty() {
                self.work_out(index, world, notices);
                let motion = Motion::from_stats(|stat| self.base(DefIndex(index as u32), stat));
                self.traits[index].motion = motion;
            }
            self.shifts[index] =
                Shift { old_radius: before, health: health != health_of(&self.defs[index]) };
        }
        self.fill_pools();
        true
    }

    pub fn shift(&self, index: DefIndex) -> Shift {
        self.shifts[index.0 as usize]
    }

    fn work_out(&mut self, index: usize, world: &World, notices: &mut Notices) {
        let (catalog, def) = (&*self.catalog, &mut self.defs[index]);
        let (written, depth) = (&catalog.definitions[index], world.global::<Run>().depth);
        let variable = |name| catalog.variable(name, world).unwrap_or_default();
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
    [&def.stats, &def.add, &def.multiply].map(|values| super::value_of(values, stats::HEALTH))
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

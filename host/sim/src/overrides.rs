//! Putting one mod's handlers in the place of another's.

use crate::definitions::BehaviourId;
use crate::system::{Rows, System};
use crate::world::ColumnId;
use emberkeep_api::{Id, Kind};
use emberkeep_catalog::Def;

/// One mod's code for another's definition.
pub struct Override {
    /// `mod:name`.
    pub target: String,
    pub kind: Kind,
    pub behaviour: BehaviourId,
    pub state: ColumnId,
    /// Whether it also switches off the handlers that it does not have.
    pub is_outright: bool,
}

impl Override {
    /// It reaches the variants that run its target's code, as a patch does.
    pub fn is_for(&self, def: &Def) -> bool {
        self.kind == def.kind && [&*def.name, def.code_name()].contains(&&*self.target)
    }
}

/// Lays a definition's overrides over its `own` code, among the systems of one phase or event.
/// Each takes the turn of what it replaces.
pub fn lay(systems: &mut [System], def: Id, own: Option<BehaviourId>, layers: &[&Override]) {
    for by_cause in [false, true] {
        let is_of = |it: &System, behaviour: Option<BehaviourId>| {
            let is_caused = matches!(it.rows, Rows::Behaviour { caused: true, .. });
            behaviour.is_some() && it.behaviour() == behaviour && is_caused == by_cause
        };
        let mut top = own;
        for layer in layers {
            let has_any = systems.iter().any(|it| is_of(it, Some(layer.behaviour)));
            if !has_any && !layer.is_outright {
                continue;
            }
            let mut turn = systems.iter().position(|it| is_of(it, top)).unwrap_or(systems.len());
            let mut replaced = Vec::new();
            for system in systems.iter_mut().filter(|it| is_of(it, top)) {
                replaced.push(System { superseded: Vec::new(), ..system.clone() });
                system.superseded.push(def);
            }
            top = Some(layer.behaviour);
            for index in 0..systems.len() {
                if is_of(&systems[index], top) {
                    systems[index].replaces.push((def, replaced.clone()));
                    if index > turn {
                        systems[turn..=index].rotate_right(1);
                        turn += 1;
                    }
                }
            }
        }
    }
}

//! Bringing living entities up to date with new definitions.

use super::Stage;
use crate::catalog::Def;
use crate::definitions::Definitions;
use emberkeep_api::{Body, Effect, Entity, Health, Identity, Room};

impl Stage {
    /// Swaps in new definitions. If they equal the old ones, the world does not change by a bit.
    pub fn redefine(&mut self, mut defs: Definitions) {
        defs.follow(&self.world, &mut self.output.notices);
        let old = std::mem::replace(&mut self.defs, defs);
        self.intern_names();
        let entities = self.world.all().to_vec();
        self.cache.mortals.clear();
        for (row, &entity) in entities.iter().enumerate() {
            let def = self.defs.find(self.world.read::<Identity>(row).id);
            self.note_definition(entity, def);
        }
        self.cache.effects.iter_mut().for_each(Vec::clear);
        for &entity in &entities {
            if let Some(effect) = self.world.get::<Effect>(entity) {
                self.note_effect(effect.holder, entity);
            }
        }
        // A restored world has no old definitions, and must come back exactly as it was.
        let restored = old.catalog().definitions.is_empty();
        let data_changed = !restored && old.all() != self.defs.all();
        for entity in entities {
            self.update_entity(entity, &old, data_changed);
        }
        if let Some(id) = self.world.global::<Room>().id {
            let plan = |defs: &Definitions| defs[defs.find(id)?].room.clone();
            if let (Some(before), Some(after)) = (plan(&old), plan(&self.defs))
                && before != after
            {
                self.replace_room(id, (*after).clone(), &before);
            }
        }
    }

    fn intern_names(&mut self) {
        let catalog = self.defs.catalog();
        let of_defs =
            catalog.definitions.iter().flat_map(|it| [&it.name, &it.title, &it.description]);
        for text in of_defs.chain(&catalog.assets).chain(&catalog.names) {
            if let Err(error) = self.world.names.intern(text) {
                self.output.notices.problem(None, error.to_string(), None);
            }
        }
    }

    fn update_entity(&mut self, entity: Entity, old: &Definitions, data_changed: bool) {
        let Some(def) = self.def_of_existing(entity) else { return };
        let traits = *self.defs.traits(def);
        let before = old.find(traits.id);
        let old_state = before.and_then(|def| old.traits(def).code).map(|code| code.state);
        if let Some(code) = traits.code.filter(|code| Some(code.state) != old_state) {
            let was_kept = old_state.filter(|&state| self.world[state].schema().size() > 0);
            if let (Some(state), None) = (was_kept, self.world[code.state].row_of(entity)) {
                let (from, to) = (&self.world[state].name, &self.world[code.state].name);
                let message = format!("state was reset: `{from}` has given way to `{to}`");
                self.output.notices.problem(self.defs[def].name.split(':').next(), message, None);
            }
            self.world[code.state].insert(entity);
        }
        if let Some(before) = before.filter(|&before| old[before].body != self.defs[def].body) {
            let (before, after) = (&old[before], &self.defs[def]);
            self.world.update(entity, |body| follow(body, before, after));
        }
        if data_changed {
            self.rescale_health(entity);
        }
    }

    /// Brings formulas, and living entities, up to date with the depth and the other variables. No
    /// system may be running, since they read their tuning in place.
    pub fn follow_variables(&mut self) {
        if !self.defs.follow(&self.world, &mut self.output.notices) {
            return;
        }
        for row in 0..self.world.all().len() {
            let entity = self.world.all()[row];
            let Some(def) = self.def_of_existing(entity) else { continue };
            let (old, new) = (self.defs.shift(def).old_radius, self.defs[def].body.0.radius);
            if old != new && self.world.read::<Body>(row).radius == old {
                self.world.update(entity, |body: &mut Body| body.radius = new);
            }
            let held = self.effects_of(entity).iter().filter_map(|&it| self.def_of_existing(it));
            if held.chain([def]).any(|it| self.defs.shift(it).health) {
                self.rescale_health(entity);
            }
        }
    }

    /// Gives an entity its new maximum, and the same fraction of it.
    fn rescale_health(&mut self, entity: Entity) {
        let Some(max) = self.max_health(entity) else { return };
        let mut health: Health = self.world.get(entity).unwrap_or_default();
        if health.max != max {
            health.current = if health.max > 0.0 { health.fraction() * max } else { max };
            health.max = max;
            self.world.set(entity, &health);
        }
    }
}

/// Gives a body the new values of its definition, but for those that a mod has set otherwise.
fn follow(body: &mut Body, before: &Def, after: &Def) {
    macro_rules! follow {
        ($($field:ident),*) => {$(
            if body.$field == before.body.0.$field {
                body.$field = after.body.0.$field;
            }
        )*};
    }
    follow!(radius, mobility, team, layers, senses);
}

//! Settings, and the variables that formulas read.

use super::Services;
use emberkeep_api::{Name, Scope};

impl Services<'_> {
    pub(super) fn setting(&mut self, name: &str) -> f64 {
        let id = self.id_for(name);
        self.stage.defs.catalog().settings.get(&id).copied().unwrap_or_else(|| {
            self.complain(format!(
                "there is no setting `{name}`: declare it with `[setting.NAME]`"
            ));
            0.0
        })
    }

    pub(super) fn variable(&mut self, name: &str) -> f64 {
        let value = self.stage.defs.catalog().variable(Name::new(name), &self.stage.world);
        value.unwrap_or_else(|| {
            self.complain(undeclared(name));
            0.0
        })
    }

    pub(super) fn publish(&mut self, name: &str, value: f64) {
        let Some(variable) = self.stage.defs.catalog().variables.get(&Name::new(name)) else {
            return self.complain(undeclared(name));
        };
        if !value.is_finite() {
            return self.complain(format!("`{name}` was not published: a number must be finite"));
        }
        let (store, bytes) =
            (&mut self.stage.world.stores[Scope::Run as usize], value.to_le_bytes());
        match store.get_mut(&variable.store_key) {
            Some(kept) => bytes[..].clone_into(kept),
            None => drop(store.insert(variable.store_key.clone(), bytes.to_vec().into())),
        }
    }
}

fn undeclared(name: &str) -> String {
    match name {
        "depth" => "`depth` cannot be published: change `Run::depth`".into(),
        _ => format!("there is no variable `{name}`: declare it with `[variable.{name}]`"),
    }
}

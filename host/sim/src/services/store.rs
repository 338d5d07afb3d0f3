//! Values of any size.

use super::Services;
use emberkeep_abi::Sink;
use emberkeep_api::Scope;
use std::ops::Bound;

/// What one mod may keep in one scope.
struct Allowance {
    values: usize,
    /// Of each value.
    bytes: usize,
    /// Of them all, with their names.
    total: usize,
}

const FOR_A_RUN: Allowance = Allowance { values: 4096, bytes: 1 << 20, total: 16 << 20 };
const FOR_GOOD: Allowance = Allowance { values: 256, bytes: 64 << 10, total: 16 << 20 };

impl Services<'_> {
    pub(super) fn load(&mut self, scope: u8, name: &str, mut sink: Sink<'_>) {
        self.qualify(name);
        let store = self.stage.world.stores.get(usize::from(scope));
        if let Some(value) = store.and_then(|store| store.get(&self.stage.scratch.text)) {
            sink.send(value);
        }
    }

    pub(super) fn store(&mut self, scope: u8, name: &str, value: &[u8]) {
        self.qualify(name);
        let Some(store) = self.stage.world.stores.get_mut(usize::from(scope)) else { return };
        let (key, lasts) = (&self.stage.scratch.text, scope == Scope::Profile as u8);
        let Allowance { values, bytes, total } = if lasts { FOR_GOOD } else { FOR_A_RUN };
        match store.get(key) {
            Some(kept) if **kept == value => return,
            Some(kept) if value.len() <= kept.len() => {}
            _ => {
                let prefix = &key[..key.len() - name.len()];
                let later = store.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
                let own = later.take_while(|it| it.0.starts_with(prefix)).filter(|it| it.0 != key);
                let (count, size) = own.fold((1, key.len() + value.len()), |(count, size), it| {
                    (count + 1, size + it.0.len() + it.1.len())
                });
                if count > values || value.len() > bytes || size > total {
                    return self.complain(format!(
                        "`{name}` was not stored: in this scope a mod can keep {values} values of \
                         {} KiB at most, and {} MiB in all",
                        bytes >> 10,
                        total >> 20
                    ));
                }
            }
        }
        match store.get_mut(key) {
            Some(kept) => value.clone_into(kept),
            None => drop(store.insert(key.clone(), value.to_vec().into())),
        }
        if lasts {
            self.stage.output.keepsakes.insert(key.clone(), value.to_vec().into());
        }
    }
}

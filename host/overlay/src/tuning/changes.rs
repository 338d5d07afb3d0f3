//! The values that have been changed live, with undo.

use emberkeep_content::{Content, Datum, Override, Step, Tunable};
use std::collections::BTreeMap;

const UNDO_STEPS: usize = 200;

/// A new value for one key.
#[derive(Clone, PartialEq)]
pub struct Change {
    /// How things stood when it was first changed.
    pub original: Tunable,
    pub value: Datum,
}

type ByKey = BTreeMap<String, Change>;

#[derive(Default)]
pub struct Changes {
    unsaved: ByKey,
    /// Written to files, but still laid over them until the game has read those.
    landing: ByKey,
    earlier: Vec<ByKey>,
    undone: Vec<ByKey>,
    /// The key being dragged. The whole drag is one step to undo.
    gesture: Option<String>,
    /// What the session was last given.
    sent: Vec<Override>,
}

/// The last place in a file that sets a value.
pub fn last_in_files(tunable: &Tunable) -> Option<&Step> {
    tunable.steps.iter().rfind(|step| step.mod_id.is_some())
}

/// Whether the game would find no difference.
pub fn is_same(a: &Datum, b: &Datum) -> bool {
    match (a, b) {
        (&Datum::Number(a), &Datum::Number(b)) => {
            a == b || (a.fract() != 0.0 && a as f32 == b as f32)
        }
        (Datum::Text(a), Datum::Text(b)) if a.starts_with('#') => a.eq_ignore_ascii_case(b),
        _ => a == b,
    }
}

impl Changes {
    pub fn unsaved(&self) -> &ByKey {
        &self.unsaved
    }

    pub fn value_of(&self, key: &str) -> Option<&Datum> {
        self.unsaved.get(key).or(self.landing.get(key)).map(|change| &change.value)
    }

    pub fn set(&mut self, tunable: &Tunable, value: Datum) {
        let key = &tunable.key;
        if self.gesture.replace(key.clone()).as_ref() != Some(key) {
            self.begin_step();
        }
        let new = || Change { original: tunable.clone(), value: Datum::Nothing };
        self.unsaved.entry(key.clone()).or_insert_with(new).value = value;
    }

    /// A value that has come back to where it began is no longer a change.
    pub fn end_gesture(&mut self) {
        let Some(key) = self.gesture.take() else { return };
        if self.unsaved.get(&key).is_some_and(|it| is_same(&it.value, &it.original.value)) {
            self.unsaved.remove(&key);
        }
        self.earlier.pop_if(|before| *before == self.unsaved);
    }

    pub fn revert(&mut self, key: &str) {
        self.begin_step();
        self.unsaved.remove(key);
    }

    /// Takes the files as they now are for what a change began from.
    pub fn rebase(&mut self, tunable: &Tunable) {
        if let Some(change) = self.unsaved.get_mut(&tunable.key) {
            change.original.steps.clone_from(&tunable.steps);
        }
    }

    fn begin_step(&mut self) {
        self.earlier.push(self.unsaved.clone());
        self.earlier.drain(..self.earlier.len().saturating_sub(UNDO_STEPS));
        self.undone.clear();
    }

    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn undo(&mut self) {
        self.undone.extend(self.earlier.pop().map(|it| std::mem::replace(&mut self.unsaved, it)));
    }

    pub fn redo(&mut self) {
        self.earlier.extend(self.undone.pop().map(|it| std::mem::replace(&mut self.unsaved, it)));
    }

    /// Undo does not reach back past a save, since the files have changed under its steps.
    pub fn mark_saved(&mut self, keys: &[String]) {
        if !keys.is_empty() {
            self.landing.extend(keys.iter().filter_map(|key| self.unsaved.remove_entry(key)));
            (self.earlier, self.undone) = Default::default();
        }
    }

    /// Stops laying a saved value over files that the game has read anew. Returns whether any was.
    pub fn forget_landed(&mut self, content: &Content) -> bool {
        let before = self.landing.len();
        self.landing.retain(|key, change| {
            let now = content.explain(key).unwrap_or_default();
            let [now, then] = [now.first(), Some(&change.original)].map(|it| it.map(last_in_files));
            now == then
                && !now
                    .flatten()
                    .is_some_and(|it| it.formula.is_none() && is_same(&it.value, &change.value))
        });
        self.landing.len() < before
    }

    /// All the values to lay over the files, if they are not those that were last taken.
    pub fn take_overrides(&mut self) -> Option<Vec<Override>> {
        let landing = self.landing.iter().filter(|(key, _)| !self.unsaved.contains_key(*key));
        let all = landing.chain(&self.unsaved);
        let all = Vec::from_iter(all.map(|(key, it)| Override::new(key, it.value.to_string())));
        (all != self.sent).then(|| {
            self.sent.clone_from(&all);
            all
        })
    }
}

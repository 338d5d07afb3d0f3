//! The string pool.

use emberkeep_api::Name;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const MAX_NAMES: usize = 1 << 18;
const MAX_LENGTH: usize = 4096;

/// Holds the text of each name once.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Names(BTreeMap<Name, String>);

#[derive(Debug, thiserror::Error)]
pub enum NameError {
    #[error("the names `{0}` and `{1}` have the same hash: change one of them")]
    Collision(String, String),
    #[error("there can be {MAX_NAMES} names of {MAX_LENGTH} bytes at most: use the store for text")]
    Full,
}

impl Names {
    pub fn intern(&mut self, text: &str) -> Result<Name, NameError> {
        let name = Name::new(text);
        match self.0.get(&name) {
            Some(known) if known == text => {}
            Some(known) => return Err(NameError::Collision(known.clone(), text.into())),
            None if self.0.len() >= MAX_NAMES || text.len() > MAX_LENGTH => {
                return Err(NameError::Full);
            }
            None => drop(self.0.insert(name, text.into())),
        }
        Ok(name)
    }

    pub fn text(&self, name: Name) -> Option<&str> {
        self.0.get(&name).map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_text_with_the_same_hash_is_refused() {
        let mut names = Names::default();
        names.0.insert(Name::new("second"), "first".into());
        assert!(matches!(names.intern("second"), Err(NameError::Collision(..))));
        assert_eq!(names.text(Name::new("second")), Some("first"));
    }
}

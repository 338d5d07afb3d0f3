//! A mod's `scripts/`: parsed as they are read.

use crate::tables::MAX_PROBLEMS;
use emberkeep_abi::declare::Declarations;
use emberkeep_api::Kind;
use emberkeep_files::{
    Problem,
    source::{Origin, Source},
};
use emberkeep_script::{Error, Script};
use emberkeep_scripted::{self as script, Mistakes};
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use xxhash_rust::xxh3::Xxh3Default;

/// The length of all of a mod's scripts together, in bytes.
const MAX_LENGTH: usize = 1 << 20;

#[derive(Debug, Default)]
pub struct ScriptFiles {
    pub sources: Vec<Arc<Source>>,
    pub parsed: Vec<Script>,
    pub declared: Declarations,
    /// Of their text alone, so that it is the same wherever the mod is kept. `None` for no script.
    pub hash: Option<u64>,
}

impl ScriptFiles {
    pub fn parse(mod_id: &str, sources: Vec<Arc<Source>>) -> Result<Self, Vec<Problem>> {
        let Some(last) = sources.last() else { return Ok(Self::default()) };
        if sources.iter().map(|it| it.text.len()).sum::<usize>() > MAX_LENGTH {
            let message =
                format!("a mod's scripts can be {} MiB together at most", MAX_LENGTH >> 20);
            return Err(Problem::new(message).in_file(&last.path).into());
        }
        let kinds: Vec<_> =
            Kind::ALL.iter().filter(|it| !it.is_for_window()).map(|kind| kind.table()).collect();
        let (mut parsed, mut mistakes, mut hasher) = (Vec::new(), Vec::new(), Xxh3Default::new());
        for (file, source) in sources.iter().enumerate() {
            source.text.hash(&mut hasher);
            match Script::parse(&source.text, &kinds) {
                Ok(script) => parsed.push(script),
                Err(errors) => mistakes.extend(errors.into_iter().map(|error| (file, error))),
            }
        }
        let this = Self { sources, parsed, hash: Some(hasher.finish()), ..Self::default() };
        let declared = match mistakes.is_empty() {
            true => script::declare(mod_id, &Vec::from_iter(&this.parsed)),
            false => Err(mistakes),
        };
        Ok(Self { declared: declared.map_err(|it| this.problems(it))?, ..this })
    }

    pub fn problems(&self, mistakes: Mistakes) -> Vec<Problem> {
        let problem = |(file, Error { message, help, span }): (usize, _)| {
            Origin { source: self.sources[file].clone(), span }.problem(message, help)
        };
        mistakes.into_iter().take(MAX_PROBLEMS).map(problem).collect()
    }
}

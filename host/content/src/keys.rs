//! What a user means by a key such as `enemy.ogre.health`.

use crate::tables::patchable;
use emberkeep_files::{Problem, suggest};

/// The first word of a key.
pub fn find_table(typed: &str) -> Result<&'static str, Problem> {
    patchable().find(|it| *it == typed).ok_or_else(|| {
        let all = || format!("a key starts with {}", Vec::from_iter(patchable()).join(", "));
        let problem = Problem::new(format!("there is no kind `{typed}`"));
        problem.advise(suggest(typed, patchable()).unwrap_or_else(all))
    })
}

fn without_mod(id: &str) -> &str {
    id.split_once(':').map_or(id, |(_, name)| name)
}

/// The index in `ids` of the one that a user means on a command line.
pub fn find_typed(typed: &str, kind: &str, ids: &[&str]) -> Result<usize, Problem> {
    let matches = |id: &str| id == typed || without_mod(id) == typed;
    let found: Vec<_> = (0..ids.len()).filter(|&index| matches(ids[index])).collect();
    match found[..] {
        [index] => Ok(index),
        [] => {
            let spellings = ids.iter().flat_map(|id| [*id, without_mod(id)]);
            let all = || (!ids.is_empty()).then(|| format!("there are: {}", ids.join(", ")));
            let problem = Problem::new(format!("no enabled mod defines the {kind} `{typed}`"));
            Err(problem.help(suggest(typed, spellings).or_else(all)))
        }
        _ => {
            let choices: Vec<_> = found.iter().map(|&index| ids[index]).collect();
            let problem = Problem::new(format!("more than one mod defines `{typed}`"));
            Err(problem.advise(format!("write {}", choices.join(" or "))))
        }
    }
}

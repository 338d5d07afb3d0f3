//! What a mod has done wrong, in a call that goes on.

use crate::notice::{Notice, Notices};
use crate::output::cut;
use emberkeep_api::Name;

pub enum Complaint {
    /// What the host has refused.
    Mistake(&'static str),
    /// What the API has refused, at a file and line.
    Value(String, (String, u32)),
    UnknownStat(Name, (String, u32)),
}

impl Complaint {
    /// The API complains next of an `unknown_stat` that it has just asked for.
    pub fn of_api(unknown_stat: Option<Name>, message: &str, file: &str, line: u32) -> Self {
        let place = (cut(file).into(), line);
        match unknown_stat {
            Some(name) => Self::UnknownStat(name, place),
            None => Self::Value(format!("a value was refused: {}", cut(message)), place),
        }
    }

    pub fn report(self, mod_id: &str, notices: &mut Notices) {
        match self {
            Self::Mistake(message) => notices.problem(Some(mod_id), message.into(), None),
            Self::Value(message, (file, line)) => {
                notices.problem(Some(mod_id), message, Some((&file, line)))
            }
            Self::UnknownStat(name, place) => {
                notices.once(Notice::UnknownStat { mod_id: mod_id.into(), name, place })
            }
        }
    }
}

//! Looking into a run: entities, events, geometry and where the time goes.
//!
//! Nothing here changes a hash, and what is not asked for costs nothing.

mod geometry;
mod inspect;
mod journal;
mod stats;
mod stopwatch;
mod value;

pub use geometry::{Course, Geometry, Outline, Survey};
pub use inspect::{Component, Inspection, Listing};
pub use journal::{Change, Entry, Modifier, Party};
pub use stats::{StatAccount, StatShare};
pub use stopwatch::{Clock, Timing};
pub use value::{EditError, Value};

pub(crate) use journal::Journal;
pub(crate) use stopwatch::{Pass, Stopwatch};

use crate::program::{Program, System};
use crate::stage::Stage;
use emberkeep_abi::declare::{Declarations, Subject, Trigger};
use emberkeep_api::{Entity, Id, Identity, Name, Vec2};
use serde::{Deserialize, Serialize};

/// Words that the host uses as names without putting them in the pool.
const HOST_WORDS: [&str; 5] = ["shot", "contact", "idle", "move", "stunned"];

/// Something to ask between two ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    /// Every entity that is not dormant.
    Entities,
    /// One entity.
    Inspect(Entity),
    /// The world's own entity, which has the globals and the rules' state.
    Globals,
    /// The body at a place, or within a little of it.
    At(Vec2),
    /// The names of all event types.
    Events,
    /// Shapes to draw over the room.
    Survey(Survey),
}

/// The answer to a [`Question`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Answer {
    Entities(Vec<Listing>),
    Inspection(Option<Inspection>),
    Events(Vec<String>),
    Geometry(Geometry),
}

impl Stage {
    pub(crate) fn answer(&mut self, question: &Question, program: &Program) -> Answer {
        match *question {
            Question::Entities => Answer::Entities(self.listings()),
            Question::Inspect(entity) => Answer::Inspection(self.inspection(entity)),
            Question::Globals => Answer::Inspection(self.inspection(self.world.root)),
            Question::At(place) => {
                Answer::Inspection(self.body_at(place).and_then(|it| self.inspection(it)))
            }
            Question::Events => {
                Answer::Events(program.events.iter().map(|it| it.name.clone()).collect())
            }
            Question::Survey(ref survey) => Answer::Geometry(self.survey(survey)),
        }
    }

    /// A name's text. Code can hash a word without pooling it, which is often a definition's name.
    fn word(&self, name: Name) -> Option<&str> {
        let definitions = self.defs.catalog().definitions.iter();
        let short = definitions.filter_map(|def| Some(def.name.split_once(':')?.1));
        let guess = || HOST_WORDS.into_iter().chain(short).find(|it| Name::new(it) == name);
        self.world.names.text(name).or_else(guess)
    }

    fn id_text(&self, id: Id) -> String {
        value::text_of(id.0, &|name| self.word(name))
    }

    /// The id of an entity that is alive, doomed or dormant.
    fn id_of_entity(&self, entity: Entity) -> Option<Id> {
        self.world.get::<Identity>(entity).map(|identity| identity.id)
    }
}

impl Program {
    fn describe(&self, system: &System) -> String {
        describe_system(self.mods[system.mod_index].code.declarations(), system.number as usize)
    }
}

/// What a system is called, such as `swoop (bat: Think)`, or for a closure `modifies Damage`.
pub fn describe_system(declarations: &Declarations, number: usize) -> String {
    let declared = &declarations.systems[number];
    let type_name = |key: &u64| {
        let found = declarations.types.iter().find(|it| it.key == *key);
        found.and_then(|it| it.name.rsplit(':').next()).unwrap_or_default()
    };
    let doing = match &declared.trigger {
        Trigger::Phase(phase) => format!("{phase:?}"),
        Trigger::Modify(key) => format!("modifies {}", type_name(key)),
        Trigger::Observe(key) => format!("on {}", type_name(key)),
        Trigger::Migration => "migration".to_owned(),
    };
    let behaviour = |index: &u32| &declarations.behaviours[*index as usize].name;
    let whole = match &declared.subject {
        Subject::World => doing,
        Subject::Components(keys) => {
            format!("{}: {doing}", Vec::from_iter(keys.iter().map(type_name)).join(" + "))
        }
        Subject::Behaviour(index) => format!("{}: {doing}", behaviour(index)),
        Subject::CausedBy(index) => format!("{}: {doing} that it causes", behaviour(index)),
    };
    let path = declarations.functions.get(&(number as u32));
    let function = path.and_then(|path| path.split('<').next()?.rsplit("::").next());
    let twins = declarations.systems[..number].iter().filter(|it| *it == declared).count();
    match function.filter(|name| !name.starts_with('{')) {
        Some(function) => format!("{function} ({whole})"),
        None if twins == 0 => whole,
        None => format!("{whole} #{}", twins + 1),
    }
}

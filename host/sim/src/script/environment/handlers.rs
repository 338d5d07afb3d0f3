//! Turns each handler into a system.

use super::Binder;
use crate::script::declare::{has_entities, kind_of};
use crate::script::{Entry, Guard, RecordUse};
use emberkeep_abi::declare::{Phase, Role, Subject, SystemDeclaration, Trigger};
use emberkeep_abi::schema::Schema;
use emberkeep_api::Kind;
use emberkeep_script::{BlockId, Error, Handler, When, Word, suggest};

const MAX_HANDLERS: usize = 256;

const PHASES: &[(&str, Phase)] = &[
    ("input", Phase::Input),
    ("think", Phase::Think),
    ("steer", Phase::Steer),
    ("react", Phase::React),
    ("resolve", Phase::Resolve),
    ("draw", Phase::Draw),
];

/// Handlers for an entity's own event, which an upgrade does not confuse with its holder's.
const LIFE: &[(&str, &str)] =
    &[("spawned", "emberkeep:Spawned"), ("despawned", "emberkeep:Despawned")];

impl Binder<'_> {
    pub(super) fn add_system(&mut self, trigger: Trigger, subject: Subject, entry: Entry) {
        self.out.declarations.systems.push(SystemDeclaration { trigger, subject });
        self.out.entries.push(entry);
    }

    /// Also the length of its event, and whether it is for the entity's own.
    fn trigger(&mut self, handler: &Handler, name: &Word) -> Result<(Trigger, usize, bool), Error> {
        let phase = PHASES.iter().find(|it| it.0 == name.text);
        let life = LIFE.iter().find(|it| it.0 == name.text);
        let event = match (handler.when, phase, life) {
            (When::Phase, Some(&(_, phase)), _) if !handler.caused => {
                return Ok((Trigger::Phase(phase), 0, false));
            }
            (When::Phase, _, Some((_, event))) if !handler.caused => (*event).to_owned(),
            _ => self.find(name, Some(Role::Event)).map_err(|error| {
                let words = || PHASES.iter().map(|it| it.0).chain(LIFE.iter().map(|it| it.0));
                let help = match handler.when {
                    When::Phase if error.help.is_none() => {
                        suggest(&name.text, words()).or(Some(format!(
                            "for each tick, write one of: {}",
                            Vec::from_iter(words()).join(", ")
                        )))
                    }
                    _ => None,
                };
                error.help(help)
            })?,
        };
        let schema = self.types[&event].1;
        let has_cause =
            schema.fields().any(|(_, it)| it.label.name == "by" && it.schema == Schema::Entity);
        if handler.caused && !has_cause {
            let error = Error::new(format!("nobody causes `{}`", name.text), &name.span);
            return Err(error.advise("it has no field `by`: leave out `caused`"));
        }
        let handle = self.bind(&event).handle;
        let RecordUse { key, default, .. } = &self.out.records[handle as usize];
        let trigger = if handler.when == When::Before { Trigger::Modify } else { Trigger::Observe };
        Ok((trigger(*key), default.len(), life.is_some()))
    }

    pub(super) fn add_handler(
        &mut self,
        id: BlockId,
        handler: &Handler,
        name: &Word,
        number: u32,
    ) -> Result<(), Error> {
        if self.out.entries.len() >= MAX_HANDLERS {
            return Err(Error::new(
                format!("a mod has {MAX_HANDLERS} handlers at most"),
                &name.span,
            ));
        }
        let (trigger, event, is_own) = self.trigger(handler, name)?;
        let (block, behaviours) = (self.block(id), &self.out.declarations.behaviours);
        let (kind, head) = (kind_of(block), block.head.as_ref().map(|(_, name)| &name.text));
        if (handler.caused || is_own) && !kind.is_some_and(|it| it.is_physical() || it.is_effect())
        {
            let error =
                Error::new("this is for the block of an entity, such as an enemy", &name.span);
            return Err(
                error.advise("here `on Spawned(it)` and the like hear of everybody's events")
            );
        }
        let behaviour = behaviours.iter().zip(0..).find(|(it, _)| Some(&it.name) == head);
        let (subject, guard) = match behaviour {
            Some((_, index)) if handler.caused => (Subject::CausedBy(index), Guard::All),
            Some((_, index)) if is_own => (Subject::Behaviour(index), Guard::Named),
            Some((_, index)) if has_entities(block) => (Subject::Behaviour(index), Guard::All),
            Some((it, _)) if kind == Some(Kind::Room) => {
                (Subject::World, Guard::InRoom(it.tuning.unwrap_or_default()))
            }
            _ => (Subject::World, Guard::All),
        };
        self.add_system(trigger, subject, Entry::Handler { number, guard, event });
        Ok(())
    }
}

//! Binds a mod's scripts to the game: each value to a slot of a record, each handler to a system.

use super::declare::{MAX_BYTES, Mistakes, SHARED_STATE, has_entities, key_of, kind_of, type_name};
use super::fields::{Access, PROPERTIES, fields_of};
use super::names::{HOST, Names, Surroundings};
use crate::compiled::{Entry, Guard, RecordUse, Scripts, Source};
use crate::run::builtins::signatures;
use emberkeep_abi::declare::{
    Declarations, Phase, Role, Subject, SystemDeclaration, Trigger, TypeDeclaration,
};
use emberkeep_abi::schema::Schema;
use emberkeep_api::__private::Named;
use emberkeep_api::{Kind, RoomEntered};
use emberkeep_boundary::qualified;
use emberkeep_catalog::id_of;
use emberkeep_files::suggest;
use emberkeep_script::{
    self as script, Block, BlockId, Environment, Error, Field, Handler, Record, Script, Signature,
    When, Word,
};
use std::collections::BTreeMap;
use std::rc::Rc;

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

/// The host's events that a script may send. The others report what the host has done.
const SENDABLE: &[&str] = &["Damage", "Died", "Telegraph", "RunEnded"];

/// Compiles the scripts of a mod, given what [`declare`](crate::declare) made of them, and what its
/// library declares.
pub fn compile(
    mod_id: &str,
    scripts: &[&Script],
    (declared, library): (&Declarations, Option<&Declarations>),
    surroundings: &Surroundings<'_>,
) -> Result<Scripts, Mistakes> {
    let mut names = Names::new(mod_id, declared, surroundings);
    let mut mistakes = names.check_declarations(scripts, library);
    let out =
        Scripts { mod_id: mod_id.into(), declarations: declared.clone(), ..Scripts::default() };
    let (records, shared) = Default::default();
    let mut binder = Binder { scripts, surroundings, names, records, shared, out };
    binder.shared = binder.shared_variables();
    match script::compile(scripts, &mut binder) {
        Ok(program) if mistakes.is_empty() => {
            Ok(Scripts { program, names: binder.names.used.into_iter().collect(), ..binder.out })
        }
        outcome => {
            mistakes.extend(outcome.err().into_iter().flatten());
            mistakes.sort_by_key(|(file, error)| (*file, error.span.start));
            Err(mistakes)
        }
    }
}

struct Binder<'a> {
    scripts: &'a [&'a Script],
    surroundings: &'a Surroundings<'a>,
    names: Names<'a>,
    /// By `mod:Type`.
    records: BTreeMap<String, Rc<Record>>,
    /// The state and tuning that every block sees.
    shared: Vec<Field>,
    out: Scripts,
}

impl<'a> Binder<'a> {
    fn block(&self, id: BlockId) -> &'a Block {
        &self.scripts[id.file].blocks[id.block]
    }

    /// The fields of one of the scripts' own types, if it has that one.
    fn own_fields(&mut self, role: Role, name: &str, source: Source) -> Vec<Field> {
        let Scripts { declarations, slots, .. } = &mut self.out;
        let access = if role == Role::Tuning { Access::Tuning } else { Access::Free };
        let found = declarations.types.iter().find(|it| it.key == key_of(role, name));
        found.map(|it| fields_of(&it.schema, source, 0, access, slots)).unwrap_or_default()
    }

    fn world_state(&mut self, name: &str) -> (u32, Vec<Field>) {
        let record = self.bind(&qualified(&self.out.mod_id, name)).handle;
        (record, self.own_fields(Role::Component, name, Source::Global(record)))
    }

    fn shared_variables(&mut self) -> Vec<Field> {
        let mut fields = Vec::new();
        if self.scripts.iter().any(|it| !it.blocks[0].state.is_empty()) {
            fields = self.world_state(SHARED_STATE).1;
        }
        let blocks = self.scripts.iter().flat_map(|it| &it.blocks);
        for (_, name) in
            blocks.filter(|it| kind_of(it) == Some(Kind::Config)).filter_map(|it| it.head.as_ref())
        {
            let source = self.config(name);
            fields.extend(self.own_fields(Role::Tuning, &type_name(&name.text), source));
        }
        fields
    }

    /// The record of a type that exists, which is declared if need be.
    fn bind(&mut self, name: &str) -> Rc<Record> {
        if let Some(record) = self.records.get(name) {
            return record.clone();
        }
        let Scripts { mod_id, declarations, records, slots, .. } = &mut self.out;
        let (role, schema) = self.names.types[name];
        let is_named =
            |it: &&TypeDeclaration| it.role == role && qualified(mod_id, &it.name) == name;
        let known = self
            .surroundings
            .vocabulary
            .iter()
            .chain(&declarations.types)
            .find(is_named)
            .map(|it| it.key);
        let key = known.unwrap_or_else(|| {
            let key = key_of(role, name);
            declarations.types.push(TypeDeclaration {
                key,
                name: name.into(),
                role,
                schema: schema.clone(),
            });
            key
        });
        let is_state = self.surroundings.states.contains(name);
        let (handle, hosts) = (records.len() as u32, name.strip_prefix(HOST));
        let is_small = schema.size() <= MAX_BYTES;
        records.push(RecordUse {
            key,
            default: schema.default_bytes(),
            is_optional: hosts.is_none() && !is_state && is_small,
        });
        let (source, access) = match role {
            Role::Event => (Source::Event, Access::Free),
            _ if self.surroundings.onlookers.contains(&**mod_id)
                && !name.starts_with(&format!("{mod_id}:")) =>
            {
                (Source::Component(handle), Access::Seen)
            }
            _ => (Source::Component(handle), hosts.map_or(Access::Free, Access::Hosts)),
        };
        let fields = fields_of(schema, source, 0, access, slots);
        let record = Rc::new(Record { name: hosts.unwrap_or(name).into(), handle, fields });
        self.records.insert(name.into(), record.clone());
        record
    }

    fn config(&self, name: &Word) -> Source {
        let key = key_of(Role::Tuning, &type_name(&name.text));
        Source::Config { key, id: id_of(&qualified(&self.out.mod_id, &name.text)) }
    }

    fn add_system(&mut self, trigger: Trigger, subject: Subject, entry: Entry) {
        self.out.declarations.systems.push(SystemDeclaration { trigger, subject });
        self.out.entries.push(entry);
    }

    /// Also whether it is for the entity's own event.
    fn trigger(&mut self, handler: &Handler, name: &Word) -> Result<(Trigger, bool), Error> {
        let phase = PHASES.iter().find(|it| it.0 == name.text);
        let life = LIFE.iter().find(|it| it.0 == name.text);
        let event = match (handler.when, phase, life) {
            (When::Phase, Some(&(_, phase)), _) if !handler.caused => {
                return Ok((Trigger::Phase(phase), false));
            }
            (When::Phase, _, Some((_, event))) if !handler.caused => (*event).to_owned(),
            _ => self.names.find(name, Some(Role::Event)).map_err(|error| {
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
        let schema = self.names.types[&event].1;
        let has_cause =
            schema.fields().any(|(_, it)| it.label.name == "by" && it.schema == Schema::Entity);
        if handler.caused && !has_cause {
            let error = Error::new(format!("nobody causes `{}`", name.text), &name.span);
            return Err(error.advise("it has no field `by`: leave out `caused`"));
        }
        let handle = self.bind(&event).handle;
        let key = self.out.records[handle as usize].key;
        let trigger = if handler.when == When::Before { Trigger::Modify } else { Trigger::Observe };
        Ok((trigger(key), life.is_some()))
    }

    fn add_handler(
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
        let (trigger, is_own) = self.trigger(handler, name)?;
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
        let room = behaviour.filter(|_| kind == Some(Kind::Room)).map(|it| it.1);
        let (subject, guard) = match behaviour {
            Some((_, index)) if handler.caused => (Subject::CausedBy(index), Guard::All),
            Some((_, index)) if is_own => (Subject::Behaviour(index), Guard::Named),
            Some((_, index)) if has_entities(block) => (Subject::Behaviour(index), Guard::All),
            Some((it, _)) if kind == Some(Kind::Room) => {
                (Subject::World, it.tuning.map_or(Guard::All, Guard::InRoom))
            }
            _ => (Subject::World, Guard::All),
        };
        let (declarations, system) = (&mut self.out.declarations, self.out.entries.len() as u32);
        declarations.rooms.extend(room.map(|index| (system, index)));
        declarations.wrappers.extend(handler.wraps.then_some(system));
        self.add_system(trigger, subject, Entry::Handler { number, guard });
        Ok(())
    }
}

impl Environment for Binder<'_> {
    fn functions(&self) -> &'static [Signature] {
        signatures()
    }

    fn variables(&mut self, id: BlockId) -> Vec<Field> {
        let block = self.block(id);
        let Some((_, name)) = &block.head else { return self.shared.clone() };
        let (name, kind) = (type_name(&name.text), kind_of(block));
        let mut fields = Vec::new();
        if has_entities(block) {
            fields = self.own_fields(Role::Component, &name, Source::State);
        } else if !block.state.is_empty() {
            let record;
            (record, fields) = self.world_state(&name);
            if kind == Some(Kind::Room) {
                self.add_system(
                    Trigger::Observe(RoomEntered::KEY),
                    Subject::World,
                    Entry::Reset(record),
                );
            }
        }
        let source = match (kind, &block.head) {
            (Some(Kind::Config), Some((_, it))) => self.config(it),
            _ => Source::Tuning,
        };
        fields.extend(self.own_fields(Role::Tuning, &name, source));
        [fields, self.shared.clone()].concat()
    }

    fn properties(&mut self) -> Vec<Field> {
        let property = |&(name, component, field): &(&str, &str, &str)| {
            let record = self.bind(&format!("{HOST}{component}"));
            let field = record.fields.iter().find(|it| it.name == field).expect("the API has it");
            Field { name: name.into(), ..field.clone() }
        };
        PROPERTIES.iter().map(property).collect()
    }

    fn record(&mut self, name: &Word, role: Option<script::Role>) -> Result<Rc<Record>, Error> {
        let role =
            role.map(|it| if it == script::Role::Event { Role::Event } else { Role::Component });
        Ok(self.bind(&self.names.find(name, role)?))
    }

    fn message(&mut self, name: &Word) -> Result<Rc<Record>, Error> {
        let found = self.names.find(name, Some(Role::Event))?;
        if found.strip_prefix(HOST).is_some_and(|it| !SENDABLE.contains(&it)) {
            let error =
                Error::new(format!("only the game itself sends `{}`", name.text), &name.span);
            return Err(error.advise("declare an `event` of your own"));
        }
        Ok(self.bind(&found))
    }

    fn literal(&mut self, text: &Word, sort: &str) -> Result<u64, Error> {
        self.names.literal(text, sort)
    }

    fn handle(
        &mut self,
        id: BlockId,
        handler: &Handler,
        name: &Word,
        number: u32,
    ) -> Result<(), Error> {
        self.add_handler(id, handler, name, number)
    }
}

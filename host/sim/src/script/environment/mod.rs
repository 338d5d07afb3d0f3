//! Binds the names in a mod's scripts to the host, to the mod's data and to the other mods.

mod handlers;
mod names;

use super::declare::{MAX_BYTES, SHARED_STATE, full_id, has_entities, key_of, kind_of, type_name};
use super::fields::{Access, PROPERTIES, fields_of};
use super::{Entry, Mistakes, RecordUse, Scripts, Source};
use crate::LinkError;
use crate::catalog::id_of;
use crate::program::{SharedTypes, link, qualified};
use crate::services::script::signatures;
use emberkeep_abi::declare::{Declarations, Role, Subject, Trigger, TypeDeclaration};
use emberkeep_abi::schema::Schema;
use emberkeep_api::__private::{Named, declare_vocabulary};
use emberkeep_api::{Kind, Name, RoomEntered};
use emberkeep_script::{
    self as script, Block, BlockId, Environment, Error, Field, Handler, Record, Script, Signature,
    Word, suggest,
};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

const HOST: &str = "emberkeep:";
/// The host's events that a script may send. The others report what the host has done.
const SENDABLE: &[&str] = &["Damage", "Died", "Telegraph", "RunEnded"];

/// What all the enabled mods offer to scripts.
pub struct Surroundings<'a> {
    /// By id: the table of each definition, `sprite` or `sound`.
    pub things: BTreeMap<String, &'static str>,
    /// By the sort of name, such as `stat`: those that are declared.
    pub words: BTreeMap<&'static str, BTreeSet<String>>,
    mods: BTreeSet<&'a str>,
    types: SharedTypes,
    vocabulary: Vec<TypeDeclaration>,
    /// The components that are some behaviour's state, which only its own entities have.
    states: BTreeSet<String>,
}

impl<'a> Surroundings<'a> {
    /// From the declarations of every library and of every mod's scripts, each with its mod. One
    /// that disagrees with another is reported, and spoils nobody's scripts.
    pub fn new(
        mut declarations: Vec<(&'a str, &Declarations)>,
        report: &mut dyn FnMut(LinkError),
    ) -> Self {
        let (mods, mut states) = (declarations.iter().map(|it| it.0).collect(), BTreeSet::new());
        for (owner, all) in &declarations {
            let is_state = |key| all.behaviours.iter().any(|it| it.state == Some(key));
            let kept = all.types.iter().filter(|it| is_state(it.key));
            states.extend(kept.map(|it| qualified(owner, &it.name)));
        }
        let types = loop {
            match link(&declarations) {
                Ok(types) => break types,
                Err(error) => {
                    declarations.retain(|(id, _)| *id != error.mod_id);
                    report(error);
                }
            }
        };
        let (things, words) = Default::default();
        Self { things, words, mods, types, vocabulary: declare_vocabulary(), states }
    }
}

/// Compiles the scripts of a mod, given what [`declare`](super::declare) made of them, and what its
/// library declares.
pub fn compile(
    mod_id: &str,
    scripts: &[&Script],
    (declared, library): (&Declarations, Option<&Declarations>),
    surroundings: &Surroundings<'_>,
) -> Result<Scripts, Mistakes> {
    let mut binder = Binder {
        scripts,
        surroundings,
        types: surroundings
            .types
            .iter()
            .map(|(name, (role, it))| (name.clone(), (*role, it)))
            .collect(),
        records: BTreeMap::new(),
        names: BTreeSet::new(),
        shared: Vec::new(),
        out: Scripts {
            mod_id: mod_id.into(),
            declarations: declared.clone(),
            ..Scripts::default()
        },
    };
    for it in declared.types.iter().filter(|it| it.role != Role::Tuning) {
        binder.types.insert(qualified(mod_id, &it.name), (it.role, &it.schema));
    }
    let mut mistakes = binder.check_declarations(library);
    binder.shared = binder.shared_variables();
    match script::compile(scripts, &mut binder) {
        Ok(program) if mistakes.is_empty() => {
            Ok(Scripts { program, names: binder.names.into_iter().collect(), ..binder.out })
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
    /// By `mod:Type`, like the next.
    types: BTreeMap<String, (Role, &'a Schema)>,
    records: BTreeMap<String, Rc<Record>>,
    names: BTreeSet<String>,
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
            let source = Source::Config(id_of(&qualified(&self.out.mod_id, &name.text)));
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
        let (role, schema) = self.types[name];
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
            _ => (Source::Component(handle), hosts.map_or(Access::Free, Access::Hosts)),
        };
        let fields = fields_of(schema, source, 0, access, slots);
        let record = Rc::new(Record { name: hosts.unwrap_or(name).into(), handle, fields });
        self.records.insert(name.into(), record.clone());
        record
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
            (Some(Kind::Config), Some((_, it))) => {
                Source::Config(id_of(&qualified(&self.out.mod_id, &it.text)))
            }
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
        Ok(self.bind(&self.find(name, role)?))
    }

    fn message(&mut self, name: &Word) -> Result<Rc<Record>, Error> {
        let found = self.find(name, Some(Role::Event))?;
        if found.strip_prefix(HOST).is_some_and(|it| !SENDABLE.contains(&it)) {
            let error =
                Error::new(format!("only the game itself sends `{}`", name.text), &name.span);
            return Err(error.advise("declare an `event` of your own"));
        }
        Ok(self.bind(&found))
    }

    fn literal(&mut self, text: &Word, sort: &str) -> Result<u64, Error> {
        let (table, is_id) = (sort.split(' ').next().unwrap_or_default(), sort.ends_with("id"));
        let spelt = if is_id { full_id(&text.text, &self.out.mod_id) } else { text.text.clone() };
        match self.surroundings.words.get(table) {
            None if is_id => return self.id(text, sort),
            Some(known) if !known.contains(&spelt) => {
                let own = format!("{}:", self.out.mod_id);
                let known = known.iter().map(|it| it.strip_prefix(&own).unwrap_or(it));
                let declare =
                    || format!("declare it in a data file with `[{table}.{}]`", text.text);
                let error = Error::new(format!("there is no {table} `{}`", text.text), &text.span);
                return Err(error.advise(suggest(&text.text, known).unwrap_or_else(declare)));
            }
            _ => {}
        }
        let name = Name::new(&spelt);
        self.names.insert(spelt);
        Ok(name.0)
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

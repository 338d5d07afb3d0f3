//! The types and behaviours that a mod's scripts declare, which depend on no other mod.

use crate::storage::Storage;
use emberkeep_abi::declare::{BehaviourDeclaration, Declarations, Role, TypeDeclaration};
use emberkeep_abi::schema::{Field, Label, Schema};
use emberkeep_api::{Kind, Name};
use emberkeep_script::{
    self as script, Block, Error, Literal, Memory, Script, Type, Variable, Word,
};
use std::collections::BTreeSet;

/// Mistakes, each with the index of its script.
pub type Mistakes = Vec<(usize, Error)>;

/// The component that holds the state that is declared outside any block.
pub const SHARED_STATE: &str = "ScriptState";

const MAX_FIELDS: usize = 64;
/// The longest record in bytes, and the length of all of a mod's `component`s together.
pub const MAX_BYTES: usize = 1024;
/// The most blocks and records in a mod.
const MAX_DECLARATIONS: usize = 256;
/// Every block sees their tuning.
const MAX_CONFIGS: usize = 8;

pub const UNBOUNDED: (f64, f64) = (f64::MIN, f64::MAX);

pub fn key_of(role: Role, name: &str) -> u64 {
    Name::new(&format!("{role:?} {name}")).0
}

/// `bone-king` keeps its state in `BoneKing`.
pub fn type_name(definition: &str) -> String {
    let capitalised = definition.split(['-', '_', ':']).flat_map(|word| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters)
    });
    capitalised.collect()
}

/// `None` for what stands outside any block.
pub fn kind_of(block: &Block) -> Option<Kind> {
    let (kind, _) = block.head.as_ref()?;
    Kind::ALL.iter().copied().find(|it| it.table() == kind.text)
}

/// Whether it runs for entities of its own, rather than for the world.
pub fn has_entities(block: &Block) -> bool {
    kind_of(block).is_some_and(|kind| kind.is_physical() || kind.is_effect() || kind == Kind::Rules)
}

/// The one spelling of an id that the mod `writer` wrote.
pub fn full_id(text: &str, writer: &str) -> String {
    let (mod_id, name) = text.split_once(':').unwrap_or((writer, text));
    format!("{mod_id}:{}", emberkeep_files::fold_path(name))
}

/// What the scripts of a mod declare, but for their systems.
pub fn declare(mod_id: &str, scripts: &[&Script]) -> Result<Declarations, Mistakes> {
    let mut this = Declarer { mod_id, declared: Declarations::default(), mistakes: Vec::new() };
    let (mut shared, mut component_bytes, mut count) = (Vec::new(), 0, 0);
    for (file, script) in scripts.iter().enumerate() {
        let in_file = |variable| (file, variable);
        let heads = script.blocks.iter().filter_map(|it| Some(&it.head.as_ref()?.1));
        for name in heads.chain(script.records.iter().map(|it| &it.name)) {
            count += 1;
            if count > MAX_DECLARATIONS {
                let message =
                    format!("a mod has {MAX_DECLARATIONS} blocks, events and components at most");
                return Err(vec![(file, Error::new(message, &name.span))]);
            }
        }
        for record in &script.records {
            let role =
                if record.role == script::Role::Event { Role::Event } else { Role::Component };
            let fields: Vec<_> = record.fields.iter().map(in_file).collect();
            let size = this.add(role, &record.name.text, (file, &record.name), &fields);
            component_bytes += if role == Role::Component { size } else { 0 };
            if role == Role::Component && size <= MAX_BYTES && component_bytes > MAX_BYTES {
                let message = format!("a mod's components take {MAX_BYTES} bytes together at most");
                this.complain(file, &record.name, message, "make their lists shorter");
            }
        }
        for block in &script.blocks {
            match &block.head {
                Some((kind, name)) => this.add_block(file, block, kind, name),
                None => {
                    shared.extend(block.state.iter().map(in_file));
                    for it in &block.tuning {
                        let help =
                            "for tuning that the whole mod shares, write `config NAME { … }`";
                        this.complain(file, &it.name, "tuning belongs in a block".into(), help);
                    }
                }
            }
        }
    }
    if let Some(&(file, last)) = shared.last() {
        this.add(Role::Component, SHARED_STATE, (file, &last.name), &shared);
    }
    if this.mistakes.is_empty() { Ok(this.declared) } else { Err(this.mistakes) }
}

struct Declarer<'a> {
    mod_id: &'a str,
    declared: Declarations,
    mistakes: Mistakes,
}

impl Declarer<'_> {
    fn complain(&mut self, file: usize, at: &Word, message: String, help: &str) {
        self.mistakes.push((file, Error::new(message, &at.span).advise(help)));
    }

    fn add_block(&mut self, file: usize, block: &Block, kind: &Word, name: &Word) {
        let is_foreign = name.text.split_once(':').is_some_and(|it| it.0 != self.mod_id);
        if name.text.contains(':') && !block.is_override {
            let message = "a block is for one of this mod's own definitions".into();
            let help =
                "write its name without `mod:`; or, to change another mod's, put `override` first";
            return self.complain(file, name, message, help);
        }
        if block.is_override && !is_foreign {
            let help = "name its mod too, as in `override enemy \"ogre:ogre\"`";
            return self.complain(
                file,
                name,
                "an override is for another mod's definition".into(),
                help,
            );
        }
        if block.is_override && kind_of(block) == Some(Kind::Config) {
            let help = "to change its values, patch it in a data file";
            return self.complain(file, kind, "a `config` cannot be overridden".into(), help);
        }
        for it in block.tuning.iter().filter(|_| block.is_override).take(MAX_FIELDS) {
            let help =
                "put it in a `config` block, or read the original's with `field(me.id, \"NAME\")`";
            self.complain(file, &it.name, "an override has no tuning of its own".into(), help);
        }
        self.declared
            .outright
            .extend(block.is_outright.then_some(self.declared.behaviours.len() as u32));
        if self.declared.behaviours.iter().any(|it| it.name == name.text) {
            let message = format!("`{}` has two blocks", name.text);
            return self.complain(file, name, message, "join them into one");
        }
        let kindred = self.declared.behaviours.iter().filter(|it| it.kind == kind.text).count();
        if kind_of(block) == Some(Kind::Config) && kindred >= MAX_CONFIGS {
            let message = format!("a mod has {MAX_CONFIGS} `config` blocks at most");
            return self.complain(file, name, message, "join some into one");
        }
        let type_name = type_name(&name.text);
        let [state, tuning] = [&block.state, &block.tuning]
            .map(|all| Vec::from_iter(all.iter().map(|it| (file, it))));
        self.add(Role::Tuning, &type_name, (file, name), &tuning);
        if !state.is_empty() {
            self.add(Role::Component, &type_name, (file, name), &state);
        }
        let tuned: BTreeSet<_> = block.tuning.iter().map(|it| &it.name.text).collect();
        for it in block.state.iter().filter(|it| tuned.contains(&it.name.text)).take(MAX_FIELDS) {
            let message = format!("`{}` is both state and tuning", it.name.text);
            self.complain(file, &it.name, message, "rename one");
        }
        let keeps_state = has_entities(block) && !state.is_empty();
        self.declared.behaviours.push(BehaviourDeclaration {
            kind: kind.text.clone(),
            name: name.text.clone(),
            state: keeps_state.then(|| key_of(Role::Component, &type_name)),
            tuning: (!block.is_override).then(|| key_of(Role::Tuning, &type_name)),
        });
    }

    /// Returns its length in bytes.
    fn add(
        &mut self,
        role: Role,
        name: &str,
        (file, at): (usize, &Word),
        variables: &[(usize, &Variable)],
    ) -> usize {
        let is_tuning = |role| role == Role::Tuning;
        if self
            .declared
            .types
            .iter()
            .any(|it| it.name == name && is_tuning(it.role) == is_tuning(role))
        {
            let help = "a block's state is a component of the same name: rename one";
            self.complain(file, at, format!("two things are called `{name}`"), help);
        }
        let (mut fields, mut default) = (Vec::<Field>::new(), Vec::new());
        for &(file, variable) in variables.iter().take(MAX_FIELDS) {
            let Variable { name, ty, .. } = variable;
            if fields.iter().any(|it| it.label.name == name.text) {
                self.complain(
                    file,
                    name,
                    format!("`{}` is declared twice", name.text),
                    "rename one",
                );
            }
            let item = if let Type::List(item) = ty { item } else { ty };
            if role == Role::Tuning && matches!(item, Type::Entity | Type::Timer) {
                self.complain(
                    file,
                    name,
                    format!("a data file cannot give {item}"),
                    "make it `state`",
                );
            }
            let field = field_of(variable, role);
            default.extend(self.default_of(variable, &field.schema));
            fields.push(field);
        }
        let size = default.len();
        if variables.len() > MAX_FIELDS || size > MAX_BYTES {
            let message =
                format!("`{name}` can have {MAX_FIELDS} values and {MAX_BYTES} bytes at most");
            self.complain(file, at, message, "a value, or an item of a list, takes 8 bytes");
        }
        let (key, schema) = (key_of(role, name), Schema::Struct { fields, default });
        self.declared.types.push(TypeDeclaration { key, name: name.into(), role, schema });
        size
    }

    fn default_of(&self, variable: &Variable, schema: &Schema) -> Vec<u8> {
        let (mut bytes, mut memory) = (schema.default_bytes(), Memory::default());
        let bits = |literal: &Literal, is_id| match literal {
            Literal::Text(it) if is_id => Name::new(&full_id(&it.text, self.mod_id)).0,
            Literal::Text(it) => Name::new(&it.text).0,
            Literal::Bits(bits) => *bits,
            Literal::List(_) => 0,
        };
        let is_id = holds_ids(variable);
        let bits = match &variable.default {
            Some(Literal::List(all)) => {
                memory.list(|list| all.iter().for_each(|it| list.push(bits(it, is_id))))
            }
            Some(literal) => Ok(bits(literal, is_id)),
            None if variable.ty == Type::Number => Ok(0),
            None => return bytes,
        };
        let (_, storage) = Storage::of(schema).expect("a script's type has a storage");
        let bounds = (variable.min.unwrap_or(UNBOUNDED.0), variable.max.unwrap_or(UNBOUNDED.1));
        let written = bits.and_then(|bits| storage.write(bits, bounds, &mut bytes, &mut memory));
        written.expect("the parser checked its length");
        bytes
    }
}

pub fn holds_ids(variable: &Variable) -> bool {
    variable.ty == Type::Id || variable.ty == Type::List(Type::Id.into())
}

fn field_of(variable: &Variable, role: Role) -> Field {
    let Variable { name, doc, min, max, renamed_from, default, .. } = variable.clone();
    let label = Label { name: name.text, renamed_from: renamed_from.into_iter().collect(), doc };
    let required = role == Role::Tuning && default.is_none();
    let schema = match (&variable.ty, default) {
        (Type::Number, _) if variable.whole => Schema::Integer { signed: true, bytes: 4 },
        // Such an id may name something of a mod that is not enabled.
        (Type::Id, Some(Literal::Bits(_))) => Schema::Option(Schema::Id.into()),
        (ty, _) => schema_of(ty, variable.capacity),
    };
    Field { label, schema, required, min, max }
}

fn schema_of(ty: &Type, capacity: u32) -> Schema {
    match ty {
        Type::Number | Type::Nothing | Type::Marker => Schema::F64,
        Type::Bool => Schema::Bool,
        Type::Vector => Schema::Vec2,
        Type::Entity => Schema::Entity,
        Type::Name => Schema::Name,
        Type::Id => Schema::Id,
        Type::Timer => Schema::Timer,
        Type::Color => Schema::Color,
        Type::Choice(words) => {
            let variants = words.iter().map(|it| Label { name: it.clone(), ..Label::default() });
            Schema::Enum { variants: variants.collect(), default: 0 }
        }
        Type::List(item) => Schema::List(schema_of(item, 0).into(), capacity),
    }
}

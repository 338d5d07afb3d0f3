//! Packs a `tuning` table by the schema of the mod's own Rust struct.

use super::Table;
use super::names::Names;
use crate::Problem;
use crate::tree::{Node, Value};
use emberkeep_abi::schema::{Field, Schema};
use emberkeep_api::{Color, State};

pub fn pack(table: &Table<'_>, names: &mut Names<'_>) -> Result<Vec<u8>, Vec<Problem>> {
    let nothing = <()>::schema();
    let schema = table.input.tuning_of(table.name).unwrap_or(&nothing);
    let absent = Node { value: Value::Table(Default::default()), ..table.node.clone() };
    let mut record = schema.default_bytes();
    let mut packer = Packer { table, names, problems: Vec::new() };
    packer.pack(table.node.get("tuning").unwrap_or(&absent), schema, &mut record);
    if packer.problems.is_empty() { Ok(record) } else { Err(packer.problems) }
}

struct Packer<'a, 'n> {
    table: &'a Table<'a>,
    names: &'a mut Names<'n>,
    problems: Vec<Problem>,
}

impl Packer<'_, '_> {
    /// Writes over `record`, which holds the default.
    fn pack(&mut self, node: &Node, schema: &Schema, record: &mut [u8]) {
        let result = self.try_pack(node, schema, record);
        self.problems.extend(result.err());
    }

    fn try_pack(&mut self, node: &Node, schema: &Schema, record: &mut [u8]) -> Result<(), Problem> {
        let wrong = |message: String| Err(node.origin.problem(message, None));
        match (schema, &node.value) {
            (Schema::Bool, Value::Bool(value)) => value.write(record),
            (Schema::F64, Value::Number(value)) => value.write(record),
            (Schema::Seconds, Value::Number(..0.0)) => {
                return wrong("a time cannot be negative".into());
            }
            (Schema::F32 | Schema::Seconds, &Value::Number(value)) => match value as f32 {
                value if value.is_finite() => value.write(record),
                _ => return wrong("this is too large".into()),
            },
            (&Schema::Integer { signed, bytes }, &Value::Number(value)) => {
                let limit = 1_i128 << (8 * bytes - u8::from(signed));
                let (min, max) = (if signed { -limit } else { 0 }, limit - 1);
                if value.fract() != 0.0 || !(min..=max).contains(&(value as i128)) {
                    return wrong(format!("expected a whole number from {min} to {max}"));
                }
                record.copy_from_slice(&(value as i128).to_le_bytes()[..usize::from(bytes)]);
            }
            (Schema::Vec2, _) => self.pack(node, &<[f32; 2]>::schema(), record),
            (Schema::Name, Value::Text(text)) => self.names.intern(text).write(record),
            (Schema::Id, Value::Text(text)) => {
                self.names.id(text, node, self.table.input.id())?.write(record);
            }
            (Schema::Color, Value::Text(text)) => match color(text) {
                Some(color) => color.write(record),
                None => return wrong(format!("expected {}", describe(schema))),
            },
            (Schema::Option(item), _) if self.is_absent(node, item) => record.fill(0),
            (Schema::Option(item), _) => {
                record[0] = 1;
                record[1..].copy_from_slice(&item.default_bytes());
                self.pack(node, item, &mut record[1..]);
            }
            (Schema::Array(item, length), Value::List(items)) => {
                if items.len() != *length as usize {
                    return wrong(format!("expected {length} items, but this has {}", items.len()));
                }
                self.pack_items(items.iter(), item, record);
            }
            (Schema::List(item, capacity), Value::List(items)) => {
                if items.len() > *capacity as usize {
                    return wrong(format!(
                        "expected {capacity} items at most, not {}",
                        items.len()
                    ));
                }
                let items: Vec<_> = items.iter().filter(|it| !self.is_absent(it, item)).collect();
                record.fill(0);
                (items.len() as u16).write(record);
                self.pack_items(items.into_iter(), item, &mut record[2..]);
            }
            (Schema::Enum { variants, .. }, Value::Text(text)) => {
                let plain = |name: &str| name.replace(['_', '-', ' '], "").to_lowercase();
                let names: Vec<_> = variants.iter().map(|it| it.name.as_str()).collect();
                let index = names.iter().position(|name| plain(name) == plain(text));
                record[0] = index.ok_or_else(|| node.unknown_choice(text, &names))? as u8;
            }
            (Schema::Struct { .. }, Value::Table(_)) => self.pack_fields(node, schema, record),
            _ => return Err(node.expected(describe(schema))),
        }
        Ok(())
    }

    /// An `Option` or `List` of ids does without those of a mod that is not enabled.
    fn is_absent(&self, node: &Node, schema: &Schema) -> bool {
        matches!((schema, &node.value), (Schema::Id, Value::Text(it)) if self.names.is_of_absent_mod(it))
    }

    fn pack_items<'i>(
        &mut self,
        items: impl Iterator<Item = &'i Node>,
        item: &Schema,
        record: &mut [u8],
    ) {
        let default = item.default_bytes();
        for (index, node) in items.enumerate() {
            let record = &mut record[index * default.len()..][..default.len()];
            record.copy_from_slice(&default);
            self.pack(node, item, record);
        }
    }

    fn pack_fields(&mut self, table: &Node, schema: &Schema, record: &mut [u8]) {
        let subject = format!("the tuning of {}", self.table.id);
        let known: Vec<_> = schema.fields().map(|(_, field)| field.label.name.as_str()).collect();
        let mut misspelt = Vec::new();
        for (name, node) in table.as_table().into_iter().flatten() {
            if !known.contains(&name.as_str()) {
                self.problems.push(node.unknown_field(name, &subject, &known));
                misspelt.push(name.as_str());
            }
        }
        for (offset, field) in schema.fields() {
            let name = &field.label.name;
            if let Some(node) = table.get(name) {
                self.pack(node, &field.schema, &mut record[offset..][..field.schema.size()]);
                self.problems.extend(out_of_range(node, field));
            } else if field.required && crate::suggest(name, misspelt.iter().copied()).is_none() {
                let (kind, def) = (self.table.kind.table(), self.table.name);
                let help = format!(
                    "add `{name} = …`, {}, to `[{kind}.{def}.tuning]`",
                    describe(&field.schema)
                );
                self.problems.push(table.key.problem(format!("{subject} needs `{name}`"), help));
            }
        }
    }
}

fn out_of_range(node: &Node, field: &Field) -> Option<Problem> {
    let Value::Number(value) = node.value else { return None };
    let (bound, limit) = match (field.min, field.max) {
        (Some(min), _) if value < min => ("at least", min),
        (_, Some(max)) if value > max => ("at most", max),
        _ => return None,
    };
    let doc = Some(field.label.doc.clone()).filter(|doc| !doc.is_empty());
    Some(node.origin.problem(format!("`{}` must be {bound} {limit}", field.label.name), doc))
}

fn color(text: &str) -> Option<Color> {
    let digits = text.strip_prefix('#').filter(|it| it.bytes().all(|it| it.is_ascii_hexdigit()))?;
    let value = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        6 => Some(Color::hex(value)),
        8 => Some(Color(value.to_be_bytes())),
        _ => None,
    }
}

fn describe(schema: &Schema) -> &'static str {
    match schema {
        Schema::Bool => "true or false",
        Schema::Integer { .. } => "a whole number",
        Schema::F32 | Schema::F64 => "a number",
        Schema::Seconds => "a number of seconds",
        Schema::Vec2 => "a list of two numbers",
        Schema::Name | Schema::Enum { .. } => "a word in quotes",
        Schema::Id => "an id or path in quotes",
        Schema::Color => "a colour such as \"#ffc23c\"",
        Schema::Option(item) => describe(item),
        Schema::Array(..) | Schema::List(..) => "a list",
        Schema::Struct { .. } => "a table",
        Schema::Entity | Schema::Timer => "nothing, since only code can set this",
    }
}

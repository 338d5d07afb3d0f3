//! Reading any value of a definition by its path.

use crate::definitions::{Definitions, value_of};
use crate::program::Program;
use emberkeep_abi::schema::Schema;
use emberkeep_api::{FieldValue, Id, Name, Seconds, State};

fn value(number: impl Into<f64>, text: Name) -> FieldValue {
    let mut value = FieldValue::default();
    (value.number, value.text) = (number.into(), text);
    value
}

fn number(number: impl Into<f64>) -> FieldValue {
    value(number, Name::default())
}

pub fn read(defs: &Definitions, program: &Program, id: Id, path: &str) -> Option<FieldValue> {
    let catalog = defs.catalog();
    if let Some(&setting) = catalog.settings.get(&id).filter(|_| path == "value") {
        return Some(value(setting, catalog.setting_texts.get(&id).copied().unwrap_or_default()));
    }
    let index = defs.find(id)?;
    let (def, (table, rest)) = (&defs[index], path.split_once('.').unwrap_or((path, "")));
    let within = |values| value_of(values, Name::new(rest)).map(number);
    let stat = |name| defs.has_stat(name).then(|| number(defs.base(index, name)));
    let tuned = |path: &str| {
        let schema = program.tuning_schema(defs.traits(index).code?)?;
        in_record(schema, &def.tuning, path)
    };
    match table {
        "name" => Some(value(0, Name::new(&def.title))),
        "description" => Some(value(0, Name::new(&def.description))),
        "sprite" => def.sprite.map(|it| value(0, Name(it.0))),
        "radius" if def.kind.is_physical() => Some(number(def.body.0.radius)),
        "persistent" => Some(number(def.persistent)),
        "lifetime" => def.lifetime.map(|it| number(Seconds::from_ticks(it).0)),
        "max_stacks" => Some(number(def.max_stacks)),
        "tags" => Some(number(def.tags.contains(&Name::new(rest)))),
        "pools" => within(&def.pools),
        "add" => within(&def.add),
        "multiply" => within(&def.multiply),
        "stats" => stat(Name::new(rest)),
        "tuning" => tuned(rest),
        _ => within_body(def, path).or_else(|| stat(Name::new(path))).or_else(|| tuned(path)),
    }
}

fn within_body(def: &emberkeep_catalog::Def, path: &str) -> Option<FieldValue> {
    let is_word = def.kind.is_physical() && ["team", "mobility"].contains(&path);
    let read = |bytes: &[u8]| in_record(&emberkeep_api::Body::schema(), bytes, path);
    is_word.then(|| emberkeep_catalog::with_bytes(&def.body.0, read))?
}

fn in_record(schema: &Schema, bytes: &[u8], path: &str) -> Option<FieldValue> {
    let (key, rest) = path.split_once('.').unwrap_or((path, ""));
    let item = |item: &Schema, bytes: &[u8], count: usize| match key {
        "" => Some(number(count as u32)),
        _ => {
            let index = key.parse::<usize>().ok().filter(|it| *it < count)?;
            in_record(item, &bytes[index * item.size()..], rest)
        }
    };
    match schema {
        Schema::Struct { .. } => {
            let (offset, field) = schema.fields().find(|it| it.1.label.name == key)?;
            in_record(&field.schema, &bytes[offset..], rest)
        }
        Schema::Option(inner) => (bytes[0] != 0).then(|| in_record(inner, &bytes[1..], path))?,
        Schema::Vec2 => item(&Schema::F32, bytes, 2),
        Schema::Array(of, count) => item(of, bytes, *count as usize),
        Schema::List(of, most) => {
            item(of, &bytes[2..], u32::from(u16::read(bytes)).min(*most) as usize)
        }
        _ if !path.is_empty() => None,
        Schema::Bool | Schema::Enum { .. } => Some(number(bytes[0])),
        &Schema::Integer { signed, bytes: length } => {
            let bytes = &bytes[..length.into()];
            let mut wide = [if signed && bytes[bytes.len() - 1] > 127 { 0xff } else { 0 }; 16];
            wide[..bytes.len()].copy_from_slice(bytes);
            Some(number(i128::from_le_bytes(wide) as f64))
        }
        Schema::F32 | Schema::Seconds => Some(number(f32::read(bytes))),
        Schema::F64 => Some(number(f64::read(bytes))),
        Schema::Timer | Schema::Color => Some(number(u32::read(bytes))),
        Schema::Name | Schema::Id | Schema::Entity => Some(value(0, Name::read(bytes))),
    }
}

//! A record as a tree of values, read and written through its schema.

use emberkeep_abi::schema::Schema;
use emberkeep_api::{Entity, Name, State, Vec2};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::Range;

/// Any part of a component or event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Value {
    /// An empty `Option`. A full one is the value in it.
    None,
    Bool(bool),
    /// An integer, or the tick of a `Timer`.
    Integer(i128),
    /// A float, or `Seconds`.
    Number(f64),
    Vec2(Vec2),
    Entity(Entity),
    Color([u8; 4]),
    /// A variant, id or name. One whose text is unknown is `#` and its hash.
    Text(String),
    List(Vec<Value>),
    Struct(Vec<(String, Value)>),
}

/// Why a field cannot be given a value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct EditError(pub String);

/// Gives the text of a name, if it is known.
pub(super) type Words<'a> = &'a dyn Fn(Name) -> Option<&'a str>;

pub(super) fn text_of(bits: u64, words: Words<'_>) -> String {
    match bits {
        0 => String::new(),
        _ => words(Name(bits)).map_or_else(|| format!("#{bits:016x}"), str::to_owned),
    }
}

fn bits_of(text: &str) -> u64 {
    let hash = text.strip_prefix('#').filter(|digits| digits.len() == 16);
    let hash = hash.and_then(|digits| u64::from_str_radix(digits, 16).ok());
    if text.is_empty() { 0 } else { hash.unwrap_or(Name::new(text).0) }
}

impl Value {
    /// The value that a new record of a schema has.
    pub fn default_of(schema: &Schema) -> Self {
        Self::read(schema, &schema.default_bytes(), &|_| None)
    }

    /// Reads the start of `bytes`.
    pub(super) fn read(schema: &Schema, bytes: &[u8], words: Words<'_>) -> Self {
        let items = |item: &Schema, start: usize, count: usize| {
            let read = |index| Self::read(item, &bytes[start + index * item.size()..], words);
            Self::List((0..count).map(read).collect())
        };
        match schema {
            Schema::Bool => Self::Bool(bool::read(bytes)),
            &Schema::Integer { signed, bytes: size } => {
                let bytes = &bytes[..usize::from(size)];
                let is_negative = signed && bytes.last().is_some_and(|top| *top >= 0x80);
                let mut wide = [if is_negative { u8::MAX } else { 0 }; 16];
                wide[..bytes.len()].copy_from_slice(bytes);
                Self::Integer(i128::from_le_bytes(wide))
            }
            Schema::Timer => Self::Integer(u32::read(bytes).into()),
            Schema::F32 | Schema::Seconds => Self::Number(f32::read(bytes).into()),
            Schema::F64 => Self::Number(f64::read(bytes)),
            Schema::Vec2 => Self::Vec2(Vec2::read(bytes)),
            Schema::Entity => Self::Entity(Entity::read(bytes)),
            Schema::Name | Schema::Id => Self::Text(text_of(u64::read(bytes), words)),
            Schema::Color => Self::Color(State::read(bytes)),
            Schema::Option(_) if bytes[0] == 0 => Self::None,
            Schema::Option(item) => Self::read(item, &bytes[1..], words),
            Schema::Array(item, length) => items(item, 0, *length as usize),
            Schema::List(item, most) => items(item, 2, list_length(bytes, *most)),
            Schema::Enum { variants, .. } => Self::Text(
                variants.get(usize::from(bytes[0])).map(|it| it.name.clone()).unwrap_or_default(),
            ),
            Schema::Struct { .. } => {
                Self::Struct(Vec::from_iter(schema.fields().map(|(at, it)| {
                    (it.label.name.clone(), Self::read(&it.schema, &bytes[at..], words))
                })))
            }
        }
    }

    /// Fills `bytes`, which are exactly as long as `schema` says.
    pub(super) fn write(&self, schema: &Schema, bytes: &mut [u8]) -> Result<(), EditError> {
        let write_all = |values: &[Self], item: &Schema, bytes: &mut [u8]| {
            let mut places = values.iter().enumerate();
            places.try_for_each(|(at, it)| {
                it.write(item, &mut bytes[at * item.size()..][..item.size()])
            })
        };
        let misfit = || EditError(format!("expected {}, not {self}", expected(schema)));
        match (schema, self) {
            (Schema::Option(_), Self::None) => bytes.fill(0),
            (Schema::Option(item), _) => {
                self.write(item, &mut bytes[1..])?;
                bytes[0] = 1;
            }
            (Schema::Bool, Self::Bool(value)) => value.write(bytes),
            (Schema::Integer { .. } | Schema::Timer, _) => {
                let whole = self.as_integer().filter(|it| integers_of(schema).contains(it));
                bytes.copy_from_slice(&whole.ok_or_else(misfit)?.to_le_bytes()[..schema.size()]);
            }
            (Schema::F32 | Schema::Seconds, _) => {
                let number = self.as_number().map(|it| it as f32).filter(|it| it.is_finite());
                number.ok_or_else(misfit)?.write(bytes);
            }
            (Schema::F64, _) => {
                self.as_number().filter(|it| it.is_finite()).ok_or_else(misfit)?.write(bytes);
            }
            (Schema::Vec2, Self::Vec2(value)) if value.is_finite() => value.write(bytes),
            (Schema::Vec2, Self::List(pair)) if pair.len() == 2 => {
                write_all(pair, &Schema::F32, bytes)?;
            }
            (Schema::Entity, Self::Entity(entity)) => entity.write(bytes),
            (Schema::Name | Schema::Id, Self::Text(text)) => bits_of(text).write(bytes),
            (Schema::Color, Self::Color(color)) => color.write(bytes),
            (Schema::Enum { variants, .. }, Self::Text(text)) => {
                let index = variants.iter().position(|it| it.name.eq_ignore_ascii_case(text));
                bytes[0] = index.ok_or_else(misfit)? as u8;
            }
            (Schema::Array(item, length), Self::List(all)) if all.len() == *length as usize => {
                write_all(all, item, bytes)?;
            }
            (Schema::List(item, most), Self::List(all)) if all.len() <= *most as usize => {
                bytes.fill(0);
                (all.len() as u16).write(bytes);
                write_all(all, item, &mut bytes[2..])?;
            }
            (Schema::Struct { .. }, Self::Struct(fields)) => {
                for (name, value) in fields {
                    let (place, field) = locate(schema, bytes, name)?;
                    value.write(field, &mut bytes[place])?;
                }
            }
            _ => return Err(misfit()),
        }
        Ok(())
    }

    /// The part at a dotted path, such as `position.x` or `struck.0`.
    pub fn get(&self, path: &str) -> Option<Self> {
        if path.is_empty() {
            return Some(self.clone());
        }
        let (step, rest) = path.split_once('.').unwrap_or((path, ""));
        match self {
            Self::Struct(fields) => fields.iter().find(|(name, _)| name == step)?.1.get(rest),
            Self::List(items) => items.get(step.parse::<usize>().ok()?)?.get(rest),
            Self::Vec2(vector) => Self::Number(vector[axis(step)?].into()).get(rest),
            _ => None,
        }
    }

    /// An integer or float, as a float.
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Integer(whole) => Some(whole as f64),
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    fn as_integer(&self) -> Option<i128> {
        match *self {
            Self::Integer(whole) => Some(whole),
            Self::Number(number) if number.fract() == 0.0 => Some(number as i128),
            _ => None,
        }
    }

    /// The text of a variant, id or name.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

fn axis(name: &str) -> Option<usize> {
    ["x", "y"].iter().position(|it| *it == name)
}

fn list_length(bytes: &[u8], most: u32) -> usize {
    usize::from(u16::read(bytes)).min(most as usize)
}

fn integers_of(schema: &Schema) -> Range<i128> {
    let count = 1_i128 << (8 * schema.size());
    match schema {
        Schema::Integer { signed: true, .. } => -count / 2..count / 2,
        _ => 0..count,
    }
}

fn expected(schema: &Schema) -> String {
    match schema {
        Schema::Bool => "true or false".into(),
        Schema::Integer { .. } | Schema::Timer => {
            let Range { start, end } = integers_of(schema);
            format!("a whole number from {start} to {}", end - 1)
        }
        Schema::F32 | Schema::F64 | Schema::Seconds => "a finite number".into(),
        Schema::Vec2 => "two finite numbers".into(),
        Schema::Entity => "an entity".into(),
        Schema::Name | Schema::Id => "text".into(),
        Schema::Color => "a colour".into(),
        Schema::Option(item) => expected(item),
        Schema::Array(_, length) => format!("a list of {length}"),
        Schema::List(_, most) => format!("a list of {most} at most"),
        Schema::Enum { variants, .. } => {
            format!("one of {}", Vec::from_iter(variants.iter().map(|it| &*it.name)).join(", "))
        }
        Schema::Struct { .. } => "a table of fields".into(),
    }
}

/// Where in a record the part at a dotted path is, and what it is.
pub(super) fn locate<'s>(
    schema: &'s Schema,
    bytes: &[u8],
    path: &str,
) -> Result<(Range<usize>, &'s Schema), EditError> {
    let (mut start, mut schema) = (0, schema);
    for step in path.split('.').filter(|_| !path.is_empty()) {
        while let Schema::Option(item) = schema
            && bytes[start] != 0
        {
            (start, schema) = (start + 1, &**item);
        }
        let index = |length: usize| step.parse::<usize>().ok().filter(|it| *it < length);
        let part = match schema {
            Schema::Vec2 => axis(step).map(|axis| (4 * axis, &Schema::F32)),
            Schema::Array(item, length) => {
                index(*length as usize).map(|index| (index * item.size(), &**item))
            }
            Schema::List(item, most) => index(list_length(&bytes[start..], *most))
                .map(|index| (2 + index * item.size(), &**item)),
            _ => {
                let field = schema.fields().find(|(_, it)| it.label.name == step);
                field.map(|(offset, it)| (offset, &it.schema))
            }
        };
        let (offset, inner) = part.ok_or_else(|| {
            let names = Vec::from_iter(schema.fields().map(|(_, it)| &*it.label.name));
            EditError(match names.join(", ").as_str() {
                "" => format!("there is no `{step}`"),
                names => format!("there is no field `{step}`, only {names}"),
            })
        })?;
        (start, schema) = (start + offset, inner);
    }
    Ok((start..start + schema.size(), schema))
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None | Self::Entity(Entity::NONE) => write!(out, "none"),
            Self::Bool(value) => write!(out, "{value}"),
            Self::Integer(whole) => write!(out, "{whole}"),
            // Most are `f32`, whose shortest form is the one that was typed.
            &Self::Number(it) if f64::from(it as f32) == it => write!(out, "{}", it as f32),
            Self::Number(number) => write!(out, "{number}"),
            Self::Vec2(Vec2 { x, y }) => write!(out, "[{x}, {y}]"),
            Self::Entity(entity) => write!(out, "#{}", crate::world::slot_of(*entity)),
            Self::Color(color) => write!(out, "#{:08x}", u32::from_be_bytes(*color)),
            Self::Text(text) => write!(out, "{text}"),
            Self::List(items) => {
                write!(out, "[{}]", Vec::from_iter(items.iter().map(Self::to_string)).join(", "))
            }
            Self::Struct(fields) => {
                let fields = fields.iter().map(|(name, value)| format!("{name} = {value}"));
                write!(out, "{{ {} }}", Vec::from_iter(fields).join(", "))
            }
        }
    }
}

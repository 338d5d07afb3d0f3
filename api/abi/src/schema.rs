//! The run-time description of a record.
//!
//! A record is its fields in order, little-endian, with no padding. Equal values therefore have
//! equal bytes under any compiler, and a field added at the end disturbs none before it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Schema {
    Bool,
    Integer {
        signed: bool,
        bytes: u8,
    },
    F32,
    F64,
    Vec2,
    Entity,
    Name,
    Id,
    Timer,
    Seconds,
    Color,
    /// One byte that is 1 for `Some`, then the value or zeroes.
    Option(Box<Schema>),
    Array(Box<Schema>, u32),
    /// A two-byte length, then this many items, the unused ones zero.
    List(Box<Schema>, u32),
    /// One byte: the variant's index.
    Enum {
        variants: Vec<Label>,
        default: u8,
    },
    Struct {
        fields: Vec<Field>,
        default: Vec<u8>,
    },
}

/// The name of a field or variant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Label {
    pub name: String,
    /// What earlier builds called it.
    pub renamed_from: Vec<String>,
    pub doc: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub label: Label,
    pub schema: Schema,
    /// Whether a data file must give it.
    pub required: bool,
    pub min: Option<f64>,
    pub max: Option<f64>,
}

impl Schema {
    /// The length of a record in bytes.
    pub fn size(&self) -> usize {
        match self {
            Self::Bool | Self::Enum { .. } => 1,
            Self::Integer { bytes, .. } => usize::from(*bytes),
            Self::F32 | Self::Timer | Self::Seconds | Self::Color => 4,
            Self::F64 | Self::Vec2 | Self::Entity | Self::Name | Self::Id => 8,
            Self::Option(value) => 1 + value.size(),
            Self::Array(item, length) => item.size() * *length as usize,
            Self::List(item, capacity) => 2 + item.size() * *capacity as usize,
            Self::Struct { fields, .. } => fields.iter().map(|field| field.schema.size()).sum(),
        }
    }

    /// The bytes of a new record.
    pub fn default_bytes(&self) -> Vec<u8> {
        match self {
            Self::Struct { default, .. } => default.clone(),
            Self::Enum { default, .. } => vec![*default],
            Self::Array(item, length) => item.default_bytes().repeat(*length as usize),
            Self::Color => vec![u8::MAX; 4],
            _ => vec![0; self.size()],
        }
    }

    /// A struct's fields, each with its offset. Nothing else has any.
    pub fn fields(&self) -> impl Iterator<Item = (usize, &Field)> {
        let fields = if let Self::Struct { fields, .. } = self { &fields[..] } else { &[] };
        fields.iter().scan(0, |end, field| {
            let offset = *end;
            *end += field.schema.size();
            Some((offset, field))
        })
    }

    /// Whether code built for this schema can work in place on records of `newer`: that is the same
    /// but for more fields at its end, or more variants at the end of an enum.
    pub fn is_prefix_of(&self, newer: &Self) -> bool {
        let whole = |a: &Self, b: &Self| a.size() == b.size() && a.is_prefix_of(b);
        match (self, newer) {
            (Self::Struct { fields: a, .. }, Self::Struct { fields: b, .. }) => {
                let same = |(a, b): (&Field, &Field)| {
                    a.label.name == b.label.name && whole(&a.schema, &b.schema)
                };
                a.len() <= b.len() && a.iter().zip(b).all(same)
            }
            (Self::Enum { variants: a, .. }, Self::Enum { variants: b, .. }) => {
                a.len() <= b.len() && a.iter().zip(b).all(|(a, b)| a.name == b.name)
            }
            (Self::Option(a), Self::Option(b)) => whole(a, b),
            (Self::Array(a, n), Self::Array(b, m)) | (Self::List(a, n), Self::List(b, m)) => {
                n == m && whole(a, b)
            }
            _ => self == newer,
        }
    }
}

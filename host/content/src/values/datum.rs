//! A value of a data file, on its own.

use serde::{Serialize, Serializer};
use std::collections::BTreeMap;
use std::fmt;

/// A value with its formula worked out. It displays as TOML, and serializes as plain JSON.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Datum {
    Switch(bool),
    Number(f64),
    Text(String),
    List(Vec<Datum>),
    Table(BTreeMap<String, Datum>),
    /// A field that is not set, or that a patch removed.
    Nothing,
}

impl Datum {
    /// The number, or 1 or 0 for a switch.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Number(value) => Some(value),
            Self::Switch(is_on) => Some(is_on.into()),
            _ => None,
        }
    }
}

/// Without the last bits, in which `0.1 * 3` is not `0.3`.
fn tidy(value: f64) -> f64 {
    if value.fract() == 0.0 {
        value + 0.0
    } else {
        format!("{value:.11e}").parse().unwrap_or(value)
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |text: &str| toml::Value::from(text).to_string();
        match self {
            Self::Switch(is_on) => is_on.fmt(f),
            Self::Number(value) if value.abs() >= 1e15 => write!(f, "{value:e}"),
            Self::Number(value) => tidy(*value).fmt(f),
            Self::Text(text) => f.write_str(&quoted(text)),
            Self::List(items) => {
                write!(f, "[{}]", Vec::from_iter(items.iter().map(Self::to_string)).join(", "))
            }
            Self::Table(table) => {
                let entries = table.iter().map(|(key, value)| format!("{key} = {value}"));
                write!(f, "{{ {} }}", Vec::from_iter(entries).join(", "))
            }
            Self::Nothing => f.write_str("nothing"),
        }
    }
}

impl Serialize for Datum {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Switch(is_on) => is_on.serialize(serializer),
            Self::Number(value) => match tidy(*value) {
                it if it.fract() == 0.0 && it.abs() < 1e15 => (it as i64).serialize(serializer),
                it => it.serialize(serializer),
            },
            Self::Text(text) => text.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Table(table) => table.serialize(serializer),
            Self::Nothing => serializer.serialize_none(),
        }
    }
}

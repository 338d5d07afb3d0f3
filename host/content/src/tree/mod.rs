//! TOML as a tree in which every value remembers where it was written, so that values from several
//! files can be laid over each other and still be blamed correctly.

mod deserialize;

use crate::Problem;
use crate::source::{Origin, Source};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    /// Where its key stands; for an item of a list, the item.
    pub key: Origin,
    /// Where its value stands.
    pub origin: Origin,
}

pub type Table = BTreeMap<String, Node>;

#[derive(Clone, Debug)]
pub enum Value {
    Bool(bool),
    /// Whole or not, since people write `60` for `60.0` and the reverse. It is finite.
    Number(f64),
    Text(String),
    List(Vec<Node>),
    Table(Table),
}

impl Value {
    /// What it is, in a designer's words.
    pub fn describe(&self) -> &'static str {
        match self {
            Self::Bool(_) => "true or false",
            Self::Number(_) => "a number",
            Self::Text(_) => "text",
            Self::List(_) => "a list",
            Self::Table(_) => "a table",
        }
    }
}

impl Node {
    /// Parses a whole file. The parser limits nesting.
    pub fn parse(source: &Arc<Source>) -> Result<Self, Problem> {
        let table = DeTable::parse(&source.text).map_err(|error| {
            let origin = Origin { source: source.clone(), span: error.span().unwrap_or_default() };
            let help = syntax_help(&origin);
            origin.problem(format!("this is not valid TOML: {}", error.message()), help)
        })?;
        let whole = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        Self::convert(source, 0..0, whole)
    }

    fn convert(
        source: &Arc<Source>,
        key: Range<usize>,
        value: Spanned<DeValue<'_>>,
    ) -> Result<Self, Problem> {
        let at = |span| Origin { source: source.clone(), span };
        let origin = at(value.span());
        let number = |number: Option<f64>| {
            let finite = number.filter(|number| number.is_finite()).map(Value::Number);
            finite.ok_or_else(|| origin.problem("a number must be finite", None))
        };
        let value = match value.into_inner() {
            DeValue::Boolean(value) => Value::Bool(value),
            DeValue::String(text) => Value::Text(text.into_owned()),
            DeValue::Integer(it) => {
                number(i128::from_str_radix(it.as_str(), it.radix()).ok().map(|it| it as f64))?
            }
            DeValue::Float(it) => number(it.as_str().parse().ok())?,
            DeValue::Datetime(_) => {
                return Err(
                    origin.problem("a date has no use here", "put text in quotes".to_owned())
                );
            }
            DeValue::Array(items) => {
                let items = items.into_iter().map(|it| Self::convert(source, it.span(), it));
                Value::List(items.collect::<Result<_, _>>()?)
            }
            DeValue::Table(entries) => {
                let entries = entries.into_iter().map(|(key, value)| {
                    let node = Self::convert(source, key.span(), value)?;
                    Ok((key.into_inner().into_owned(), node))
                });
                Value::Table(entries.collect::<Result<_, Problem>>()?)
            }
        };
        Ok(Self { value, key: at(key), origin })
    }

    pub fn as_table(&self) -> Option<&Table> {
        if let Value::Table(table) = &self.value { Some(table) } else { None }
    }

    /// Its entries, or a problem that says it should have had some.
    pub fn table(&self) -> Result<&Table, Problem> {
        self.as_table().ok_or_else(|| self.expected("a table"))
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_table()?.get(key)
    }

    /// The value under `key` if there is one, for pointing at; otherwise this one.
    pub fn at(&self, key: &str) -> &Self {
        self.get(key).unwrap_or(self)
    }

    pub fn expected(&self, wanted: &str) -> Problem {
        let help = match &self.value {
            Value::Text(text) if text.trim().parse::<f64>().is_ok() => Some("leave out the quotes"),
            Value::Text(text) if has_decimal_comma(text) => Some(DECIMAL_POINT),
            _ => None,
        };
        let message = format!("expected {wanted}, but this is {}", self.value.describe());
        self.origin.problem(message, help.map(Into::into))
    }

    /// Puts `value` at `path`, making tables on the way.
    pub fn set(&mut self, path: &[&str], value: Self) {
        let Some((first, rest)) = path.split_first() else { return *self = value };
        if self.as_table().is_none() {
            self.value = Value::Table(Table::new());
        }
        if let Value::Table(table) = &mut self.value {
            table.entry((*first).to_owned()).or_insert_with(|| value.clone()).set(rest, value);
        }
    }
}

/// The text under these keys in a TOML file.
pub fn text_at(file: &std::path::Path, keys: &[&str]) -> Result<String, Problem> {
    let tree = Node::parse(&Source::read(file, None)?)?;
    match keys.iter().try_fold(&tree, |node, key| node.get(key)).map(|node| &node.value) {
        Some(Value::Text(text)) => Ok(text.clone()),
        _ => Err(Problem::new(format!("`{}` is missing", keys.join("."))).in_file(file)),
    }
}

const DECIMAL_POINT: &str = "write a decimal with a point, such as 1.5";

fn has_decimal_comma(text: &str) -> bool {
    text.as_bytes().windows(3).any(|it| matches!(it, [b'0'..=b'9', b',', b'0'..=b'9']))
}

fn syntax_help(origin: &Origin) -> Option<String> {
    let line = origin.source.text.lines().nth(origin.line() as usize - 1)?;
    if line.contains(['“', '”', '‘', '’']) {
        Some("use plain quotes: \"".into())
    } else {
        (has_decimal_comma(line) && !line.contains('[')).then(|| DECIMAL_POINT.into())
    }
}

//! What a value can be. One description serves checking, patching, the tuning panel and editors.

use super::cell::Cell;
use emberkeep_catalog::formulas::{Bounds, Grain};
use emberkeep_files::{Problem, tree::Node};
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The table of a definition that holds the fields of its mod's own struct.
pub const TUNING: &str = "tuning";

#[derive(Clone, Debug)]
pub enum Shape {
    /// A number or a switch, or a formula for either.
    Number(Bounds),
    /// A number of seconds.
    Time(Bounds),
    Text,
    Color,
    Choice(Vec<String>),
    Id(Wanted),
    /// The path of a Tiled map in the mod that writes it.
    Map,
    List(ListShape),
    Table(Arc<Fields>),
    /// Only code can set it.
    Opaque,
}

/// What an id can name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wanted {
    Anything,
    /// The same, but it is left out if it is of a mod that is not enabled.
    IfPresent,
    Sprite,
    Sound,
}

#[derive(Clone, Debug)]
pub struct ListShape {
    pub item: Arc<Shape>,
    pub lengths: RangeInclusive<usize>,
    /// Whether adding what it has already does nothing.
    pub is_set: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub description: String,
    pub shape: Shape,
    pub default: Option<Cell>,
    /// Whether its code has a default that data cannot spell, and so cannot build on.
    pub hides_default: bool,
    pub required: bool,
}

/// The fields of a table.
#[derive(Debug, Default)]
pub struct Fields {
    list: Vec<Arc<Field>>,
    by_name: HashMap<String, usize>,
    pub keys: Keys,
}

#[derive(Debug, Default)]
pub enum Keys {
    /// Each field always has a meaning.
    #[default]
    Fixed,
    /// There is a field for each stat, and only those that are set are worth showing.
    Stats,
    /// Any name is a field like this one.
    Any(Arc<Field>),
}

impl Shape {
    pub const SWITCH: Self = Self::Number(Bounds { min: 0.0, max: 1.0, grain: Grain::Switch });

    pub fn real(min: f64, max: f64) -> Self {
        Self::Number(Bounds { min, max, grain: Grain::Real })
    }

    pub fn choice(words: &[&str]) -> Self {
        Self::Choice(words.iter().map(|&word| word.to_owned()).collect())
    }

    pub fn list(item: Self, lengths: RangeInclusive<usize>) -> Self {
        Self::List(ListShape { item: Arc::new(item), lengths, is_set: false })
    }

    pub fn table(fields: Fields) -> Self {
        Self::Table(Arc::new(fields))
    }

    /// Whether a formula can give it.
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Number(_) | Self::Time(_))
    }

    /// What to write, in a designer's words.
    pub fn describe(&self) -> &'static str {
        match self {
            Self::Number(Bounds { grain: Grain::Switch, .. }) => "true or false",
            Self::Number(Bounds { grain: Grain::Whole, .. }) => "a whole number",
            Self::Number(_) => "a number",
            Self::Time(_) => "a number of seconds",
            Self::Text => "text in quotes",
            Self::Choice(_) => "a word in quotes",
            Self::Id(_) | Self::Map => "an id or path in quotes",
            Self::Color => "a colour such as \"#ffc23c\"",
            Self::List(_) => "a list",
            Self::Table(_) => "a table",
            Self::Opaque => "nothing, since only code can set this",
        }
    }
}

impl ListShape {
    pub fn is_fixed(&self) -> bool {
        self.lengths.start() == self.lengths.end()
    }

    pub fn check_length(&self, node: &Node, length: usize) -> Result<(), Problem> {
        let wanted = match (self.lengths.start(), self.lengths.end()) {
            _ if self.lengths.contains(&length) => return Ok(()),
            (least, most) if least == most => format!("a list of length {most}"),
            (0, most) => format!("{most} items at most"),
            (least, most) => format!("from {least} to {most} items"),
        };
        Err(node.origin.problem(format!("expected {wanted}, but this has {length}"), None))
    }
}

impl Field {
    pub fn new(name: &str, description: &str, shape: Shape) -> Self {
        let (name, description) = (name.to_owned(), description.to_owned());
        Self { name, description, shape, default: None, hides_default: false, required: false }
    }

    pub fn or(self, default: Cell) -> Self {
        Self { default: Some(default), ..self }
    }
}

impl Fields {
    pub fn new(fields: impl IntoIterator<Item = impl Into<Arc<Field>>>, keys: Keys) -> Self {
        let list: Vec<Arc<Field>> = fields.into_iter().map(Into::into).collect();
        let by_name = list.iter().enumerate().map(|(index, it)| (it.name.clone(), index)).collect();
        Self { list, by_name, keys }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Field>> {
        self.list.iter()
    }

    pub fn are_fixed(&self) -> bool {
        matches!(self.keys, Keys::Fixed)
    }

    /// The field that has this very name.
    pub fn named(&self, name: &str) -> Option<&Field> {
        self.by_name.get(name).map(|&index| &*self.list[index])
    }

    pub fn get(&self, name: &str) -> Option<&Field> {
        self.named(name).or(if let Keys::Any(field) = &self.keys { Some(field) } else { None })
    }

    /// The fields that can also be written here, without `tuning.` before them.
    pub fn tuning(&self) -> Option<&Arc<Self>> {
        match &self.named(TUNING)?.shape {
            Shape::Table(fields) => Some(fields),
            _ => None,
        }
    }

    /// The tuning's field of this name.
    pub fn tuned(&self, name: &str) -> Option<&Field> {
        self.tuning()?.named(name)
    }

    /// Whether the tuning has a field of this name that one of these hides.
    pub fn hides(&self, name: &str) -> bool {
        self.named(name).is_some() && self.tuned(name).is_some()
    }

    /// Every name that can be written here.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let tuning = self.tuning().into_iter().flat_map(|it| it.iter());
        self.iter().chain(tuning).map(|field| field.name.as_str())
    }
}

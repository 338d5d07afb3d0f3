//! An element, whose attributes are checked and spelt the one way that the `tiled` crate reads.

use crate::limits::COORDINATE;
use crate::map::parse_bool;
use emberkeep_files::{Problem, excerpt};
use std::ops::RangeInclusive;

pub const SAVE_AGAIN: &str = "open it in Tiled and save it again, or restore an earlier copy";

/// What an attribute holds.
#[derive(Clone, Copy)]
pub enum Kind {
    Text,
    Number,
    Whole,
    Flag,
    Colour,
    OneOf(&'static [&'static str]),
}

/// A finite number no further from zero than anything in a map may be.
pub fn parse_number(text: &str) -> Option<f32> {
    text.trim().parse().ok().filter(|number: &f32| number.abs() <= COORDINATE)
}

/// Other tools write whole numbers as `16.0`.
pub fn parse_whole(text: &str) -> Option<i64> {
    let text = text.trim();
    let with_point = || text.parse().ok().filter(|n: &f64| n.fract() == 0.0).map(|n| n as i64);
    text.parse().ok().or_else(with_point)
}

/// An XML element, or what a JSON object would be as one.
#[derive(Clone, Debug, Default)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
    pub line: u32,
}

impl Element {
    pub fn new(name: &str, line: u32) -> Self {
        Self { name: name.into(), line, ..Self::default() }
    }

    /// An attribute. One that is blank counts as unset.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.get_verbatim(name).filter(|value| !value.trim().is_empty())
    }

    pub fn get_verbatim(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn set(&mut self, name: &str, value: impl ToString) {
        self.attributes.retain(|(key, _)| key != name);
        self.attributes.push((name.into(), value.to_string()));
    }

    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.set(name, value);
        self
    }

    pub fn child(&self, name: &str) -> Option<&Element> {
        self.children.iter().find(|child| child.name == name)
    }

    pub fn children_named(&self, name: &'static str) -> impl Iterator<Item = &Element> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// Its custom properties.
    pub fn properties(&self) -> impl Iterator<Item = &Element> {
        self.children_named("properties").flat_map(|list| list.children_named("property"))
    }

    pub fn error(&self, message: impl std::fmt::Display) -> Problem {
        Problem::new(message).at(self.line)
    }

    /// A new element of this name, with those of the listed attributes that are set.
    pub fn copy_as(&self, name: &str, attributes: &[(&str, Kind)]) -> Result<Element, Problem> {
        let mut copy = Element::new(name, self.line);
        for &(name, kind) in attributes {
            if let Some(value) = self.spelled(name, kind)? {
                copy.set(name, value);
            }
        }
        Ok(copy)
    }

    /// An attribute as the `tiled` crate reads it, if it is set.
    pub fn spelled(&self, name: &str, kind: Kind) -> Result<Option<String>, Problem> {
        let Some(text) = self.get(name) else { return Ok(None) };
        let word = text.trim();
        let value = match kind {
            Kind::Text => Some(text.into()),
            Kind::Number => parse_number(word).map(|number| number.to_string()),
            Kind::Whole => parse_number(word).map(|number| (number as i32).to_string()),
            Kind::Flag => parse_bool(word).map(|flag| u8::from(flag).to_string()),
            Kind::Colour => word.parse::<tiled::Color>().ok().map(|_| word.into()),
            Kind::OneOf(words) => Some(word.to_lowercase()).filter(|word| words.contains(&&**word)),
        };
        value.map(Some).ok_or_else(|| {
            let wanted = match kind {
                Kind::Flag => "0 or 1".into(),
                Kind::Colour => "a colour such as #ff8000".into(),
                Kind::OneOf(words) => format!("one of {}", words.join(", ")),
                _ => format!("a number from -{COORDINATE} to {COORDINATE}"),
            };
            self.wrong(name, &wanted)
        })
    }

    /// A whole number in `range`, if the attribute is set.
    pub fn whole(&self, name: &str, range: RangeInclusive<i64>) -> Result<Option<i64>, Problem> {
        let Some(text) = self.get(name) else { return Ok(None) };
        let wanted = || format!("a whole number from {} to {}", range.start(), range.end());
        let number = parse_whole(text).filter(|number| range.contains(number));
        number.map(Some).ok_or_else(|| self.wrong(name, &wanted()))
    }

    /// A count, size or id, if the attribute is set.
    pub fn unsigned(&self, name: &str) -> Result<Option<u32>, Problem> {
        Ok(self.whole(name, 0..=u32::MAX.into())?.map(|number| number as u32))
    }

    /// A count, size or id that must be there, and be `least` or more.
    pub fn required(&self, name: &str, least: u32) -> Result<u32, Problem> {
        let number = self.whole(name, least.into()..=u32::MAX.into())?;
        let missing = || self.error(format!("the {} has no `{name}`", self.name));
        number.map(|number| number as u32).ok_or_else(missing)
    }

    /// A column or row, which is zero if unset.
    pub fn coordinate(&self, name: &str) -> Result<i64, Problem> {
        Ok(self.whole(name, -COORDINATE as i64..=COORDINATE as i64)?.unwrap_or(0))
    }

    /// Tiled 1.9 wrote `class` where every other version writes `type`.
    pub fn class(&self) -> Option<&str> {
        self.get("class").or(self.get("type"))
    }

    fn wrong(&self, name: &str, wanted: &str) -> Problem {
        let found = excerpt(self.get(name).unwrap_or_default());
        self.error(format!("the {}'s `{name}` is `{found}`, but should be {wanted}", self.name))
    }
}

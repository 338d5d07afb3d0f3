//! `[setting.NAME]`: what a mod lets its players choose.

use crate::values::Datum;
use emberkeep_files::{
    Problem,
    tree::{Node, Value},
};
use serde::Deserialize;
use serde::de::IgnoredAny;

/// A number, a switch or a text that players choose, and that the mod's formulas and code read.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// `mod:name`.
    pub id: String,
    /// What players call it.
    pub name: String,
    /// What it does.
    pub description: String,
    /// What it is until a player chooses.
    pub value: Datum,
    /// The least that it can be.
    pub min: Option<f64>,
    /// The most that it can be.
    pub max: Option<f64>,
    /// How far one press of a key moves it.
    pub step: Option<f64>,
    /// The only texts that it can be, unless there are none.
    pub choices: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields {
    name: Option<String>,
    #[serde(default)]
    description: String,
    #[serde(rename = "value")]
    _value: IgnoredAny,
    min: Option<f64>,
    max: Option<f64>,
    step: Option<f64>,
    #[serde(default)]
    choices: Vec<String>,
}

impl Setting {
    /// The most characters in one that is text.
    pub const LONGEST: usize = 60;

    /// The key of an [`Override`](crate::Override) that chooses its value.
    pub fn key(&self) -> String {
        format!("setting.{}.value", self.id)
    }

    /// What one that is text would be, given this in TOML's quotes or bare; `None` if it cannot be that.
    pub fn text(&self, given: &str) -> Option<Datum> {
        let quoted = given.parse::<toml::Value>().ok();
        let text = quoted.as_ref().and_then(|it| it.as_str()).unwrap_or(given).to_owned();
        let fits = self.choices.contains(&text)
            || (self.choices.is_empty() && text.chars().count() <= Self::LONGEST);
        fits.then_some(Datum::Text(text))
    }

    pub(crate) fn read(mod_id: &str, key: &str, node: &Node) -> Result<Self, Vec<Problem>> {
        let Fields { name, description, min, max, step, choices, .. } =
            node.read(&format!("the setting `{key}`"))?;
        let wrong = |field, message: &str| Err(node.at(field).origin.problem(message, None).into());
        let has_range = min.or(max).or(step).is_some();
        let value = match node.at("value").value {
            Value::Number(value) => Datum::Number(value),
            Value::Bool(_) if has_range => {
                return wrong("value", "a switch has no `min`, `max` or `step`");
            }
            Value::Bool(value) => Datum::Switch(value),
            Value::Text(_) if has_range => {
                return Err(node.at("value").expected("a number, without quotes").into());
            }
            Value::Text(ref text) if text.chars().count() > Self::LONGEST => {
                let message = format!("a setting has {} characters at most", Self::LONGEST);
                return wrong("value", &message);
            }
            Value::Text(ref text) => Datum::Text(text.clone()),
            _ => return Err(node.at("value").expected("a number, true or false, or text").into()),
        };
        if !choices.is_empty() && !matches!(&value, Datum::Text(it) if choices.contains(it)) {
            return wrong("value", "`value` is not one of the `choices`");
        }
        if min.zip(max).is_some_and(|(min, max)| min > max) {
            return wrong("min", "`min` is above `max`");
        }
        if step.is_some_and(|step| step <= 0.0) {
            return wrong("step", "`step` must be above 0");
        }
        let name = name.unwrap_or_else(|| key.replace('_', " "));
        let id = format!("{mod_id}:{key}");
        Ok(Self { id, name, description, value, min, max, step, choices })
    }
}

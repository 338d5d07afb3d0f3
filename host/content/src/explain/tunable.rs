//! Values by key, for `explain` and the tuning panel.

use crate::keys::{find_table, find_typed};
use crate::values::{Cell, Datum, Entry, Fields, Keys, Shape, TUNING, Write};
use emberkeep_catalog::formulas::{Bounds, Grain};
use emberkeep_files::{Problem, suggest};
use serde::Serialize;
use std::path::PathBuf;

/// One value that a file, a patch or `--set` can change.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tunable {
    /// `kind.id.field`.
    pub key: String,
    /// The table that it stands in: a kind of definition, `stat`, `setting` or `variable`.
    #[serde(skip)]
    pub kind: &'static str,
    /// `mod:name`; but stats and variables have a name alone.
    #[serde(skip)]
    pub id: String,
    /// Its keys in a patch to that id. An item of a list has its index, from 0.
    #[serde(skip)]
    pub field: Vec<String>,
    /// The file that defines that id, and the keys from its root under which the value belongs.
    #[serde(skip)]
    pub home: Option<(PathBuf, Vec<String>)>,
    /// What it can be.
    #[serde(flatten)]
    pub form: Form,
    /// What it does.
    pub description: String,
    /// What it is at depth 1.
    pub value: Datum,
    /// How it came to be that. There are none for a default.
    pub steps: Vec<Step>,
}

/// The type and range of a [`Tunable`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", content = "range", rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Form {
    Number {
        min: Option<f64>,
        max: Option<f64>,
        whole: bool,
    },
    Switch,
    Text,
    /// Of a definition, sprite, sound or map.
    Id,
    Color,
    Choice(Vec<String>),
    /// Of words or ids. In a list of numbers or tables, each number is a [`Tunable`] of its own.
    List,
}

/// One place where a [`Tunable`] is written.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Step {
    /// `None` for an [`Override`](crate::Override).
    #[serde(rename = "mod")]
    pub mod_id: Option<String>,
    /// The file, or `--set`.
    #[serde(serialize_with = "lossy")]
    pub file: PathBuf,
    /// From 1.
    pub line: u32,
    /// The value after this step.
    pub value: Datum,
    /// What is written there, if it is a formula.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub formula: Option<String>,
    /// The keys that lead to it from the root of the file. An item of a list has its index.
    #[serde(skip)]
    pub path: Vec<String>,
}

fn lossy<S: serde::Serializer>(path: &std::path::Path, to: S) -> Result<S::Ok, S::Error> {
    path.to_string_lossy().serialize(to)
}

/// A field that a walk has come to.
#[derive(Clone, Copy)]
pub struct Spot<'a> {
    pub shape: &'a Shape,
    pub description: &'a str,
    /// What was written, if anything.
    pub cell: Option<&'a Cell>,
    pub default: Option<&'a Cell>,
}

impl<'a> Spot<'a> {
    /// What it is now.
    pub fn current(&self) -> Option<&'a Cell> {
        self.cell.filter(|it| it.is_set()).or(self.default)
    }

    pub fn value(&self) -> Datum {
        self.current().map_or(Datum::Nothing, Cell::datum)
    }

    pub fn writes(&self) -> &'a [Write] {
        self.cell.or(self.default).map_or(&[], |it| &it.writes)
    }

    fn of_field(fields: &'a Fields, table: Option<&'a Cell>, name: &str) -> Option<Self> {
        let (field, cell) = (fields.get(name)?, table.and_then(|it| it.field(name)));
        let (description, default) = (&*field.description, field.default.as_ref());
        Some(Self { shape: &field.shape, description, cell, default })
    }

    /// The spots within it, by key; or `None` if it is one value.
    fn parts(&self) -> Option<Vec<(String, Self)>> {
        match self.shape {
            Shape::Table(fields) => Some(parts_of(fields, self.current())),
            Shape::List(list)
                if matches!(form(&list.item), None | Some(Form::List)) || list.item.is_number() =>
            {
                let items = self.current().map_or(&[][..], Cell::items).iter().enumerate();
                let part =
                    |item| Self { shape: &list.item, cell: Some(item), default: None, ..*self };
                Some(items.map(|(index, item)| (index.to_string(), part(item))).collect())
            }
            _ => None,
        }
    }

    fn walk(self, path: &mut Vec<String>, visit: &mut impl FnMut(&[String], Self)) {
        let Some(parts) = self.parts() else { return visit(path, self) };
        for (key, part) in parts {
            path.push(key);
            part.walk(path, visit);
            path.pop();
        }
    }
}

fn parts_of<'a>(fields: &'a Fields, table: Option<&'a Cell>) -> Vec<(String, Spot<'a>)> {
    let names: Vec<&str> = match fields.keys {
        Keys::Fixed => fields.iter().map(|field| field.name.as_str()).collect(),
        _ => table.into_iter().flat_map(Cell::fields).map(|(name, _)| name).collect(),
    };
    let part = |name: &str| Some((name.to_owned(), Spot::of_field(fields, table, name)?));
    names.into_iter().filter_map(part).collect()
}

pub(super) fn limits(bounds: &Bounds) -> (Option<f64>, Option<f64>) {
    // The limits of a number's own type say nothing of what is sensible.
    let chosen = |limit: f64| (limit.abs() < 1e9).then_some(limit);
    (chosen(bounds.min), chosen(bounds.max))
}

fn form(shape: &Shape) -> Option<Form> {
    Some(match shape {
        Shape::Number(Bounds { grain: Grain::Switch, .. }) => Form::Switch,
        Shape::Number(bounds) | Shape::Time(bounds) => {
            let (min, max) = limits(bounds);
            Form::Number { min, max, whole: bounds.grain == Grain::Whole }
        }
        Shape::Text => Form::Text,
        Shape::Id(_) | Shape::Map => Form::Id,
        Shape::Color => Form::Color,
        Shape::Choice(words) => Form::Choice(words.clone()),
        Shape::List(_) => Form::List,
        Shape::Table(_) | Shape::Opaque => return None,
    })
}

/// Visits each value, set or not, with its keys in full.
pub fn walk<'a>(entry: &'a Entry, mut visit: impl FnMut(&[String], Spot<'a>)) {
    for (name, part) in parts_of(&entry.fields, Some(&entry.cell)) {
        part.walk(&mut vec![name], &mut visit);
    }
}

/// The same keys without `tuning.`, where that leaves no doubt.
fn shorten<'p>(entry: &Entry, path: &'p [String]) -> &'p [String] {
    match path {
        [first, name, ..] if first == TUNING && entry.fields.named(name).is_none() => &path[1..],
        _ => path,
    }
}

pub fn key(entry: &Entry, path: &[String]) -> String {
    format!("{}.{}.{}", entry.kind, entry.id, shorten(entry, path).join("."))
}

fn tunable(entry: &Entry, path: &[String], spot: Spot<'_>) -> Option<Tunable> {
    let step = |write: &Write| Step {
        mod_id: write.origin.source.mod_id.clone(),
        file: write.origin.source.path.clone(),
        line: write.origin.line(),
        value: write.result.clone(),
        formula: write.formula.as_ref().map(|(step, _)| step.expression.text.clone()),
        path: write.path.keys(),
    };
    let (file, keys) = &entry.home;
    let home = (file.path.clone(), [&keys.keys(), path].concat());
    Some(Tunable {
        home: file.mod_id.is_some().then_some(home),
        key: key(entry, path),
        kind: entry.kind,
        id: entry.id.clone(),
        field: shorten(entry, path).to_vec(),
        form: form(spot.shape)?,
        description: spot.description.to_owned(),
        value: spot.value(),
        steps: spot.writes().iter().map(step).collect(),
    })
}

pub fn tunables(entry: &Entry) -> Vec<Tunable> {
    let mut found = Vec::new();
    walk(entry, |path, spot| found.extend(spot.current().and_then(|_| tunable(entry, path, spot))));
    found
}

fn explain_within(entry: &Entry, typed: &[&str]) -> Result<Vec<Tunable>, Problem> {
    let Some(&first) = typed.first() else { return Ok(tunables(entry)) };
    let in_tuning = [&[TUNING], typed].concat();
    if entry.fields.hides(first) {
        // The name is of two fields, and either may be meant. The game's own comes first.
        return match (values_at(entry, typed, typed), values_at(entry, &in_tuning, typed)) {
            (Ok(own), Ok(tuned)) => Ok([own, tuned].concat()),
            (own, tuned) => own.or(tuned),
        };
    }
    let is_tuning = entry.fields.tuned(first).is_some();
    values_at(entry, if is_tuning { &in_tuning } else { typed }, typed)
}

/// All within the field that has these keys in full.
fn values_at(entry: &Entry, keys: &[&str], typed: &[&str]) -> Result<Vec<Tunable>, Problem> {
    let mut path: Vec<String> = keys.iter().map(|&key| key.to_owned()).collect();
    let root = Shape::Table(entry.fields.clone());
    let mut spot = Spot { shape: &root, description: "", cell: Some(&entry.cell), default: None };
    for key in &path {
        let parts = spot.parts().unwrap_or_default();
        let (next, known): (_, Vec<&str>) = match spot.shape {
            Shape::Table(fields) => {
                (Spot::of_field(fields, spot.current(), key), fields.names().collect())
            }
            _ => (
                parts.iter().find(|(index, _)| index == key).map(|(_, part)| *part),
                parts.iter().map(|(index, _)| index.as_str()).collect(),
            ),
        };
        spot = next.ok_or_else(|| {
            let all = (!known.is_empty()).then(|| format!("there are: {}", known.join(", ")));
            let problem = Problem::new(format!("{} has no field `{}`", entry.id, typed.join(".")));
            problem.help(suggest(key, known.iter().copied()).or(all))
        })?;
    }
    let mut found = Vec::new();
    spot.walk(&mut path, &mut |path, spot| found.extend(tunable(entry, path, spot)));
    Ok(found)
}

/// All the values at a key.
pub fn explain(entries: &[Entry], key: &str) -> Result<Vec<Tunable>, Problem> {
    let keys: Vec<_> = key.split('.').map(|it| it.trim_matches([' ', '"'])).collect();
    let [kind, id, field @ ..] = &keys[..] else {
        let problem = Problem::new(format!("`{key}` is not a key"));
        return Err(problem.advise("write kind.id.field, such as enemy.NAME.health"));
    };
    let kind = find_table(kind)?;
    let entries: Vec<_> = entries.iter().filter(|it| it.kind == kind).collect();
    let ids: Vec<_> = entries.iter().map(|it| it.id.as_str()).collect();
    explain_within(entries[find_typed(id, kind, &ids)?], field)
}

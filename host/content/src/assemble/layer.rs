//! Lays one table over the values so far, checking each as it goes. A definition is such a layer
//! over nothing, or over what it extends.

use super::names::Names;
use super::report::Report;
use super::scope::Scope;
use crate::values::fields::{ADD, EVERY, EXTENDS, REMOVE, SHAPES, misplaced, stat_help};
use crate::values::{
    Cell, Datum, Field, Fields, Held, Keys, ListShape, Shape, TUNING, Wanted, Write,
};
use emberkeep_catalog::formulas::{Bounds, Grain, Input, Step};
use emberkeep_catalog::id_of;
use emberkeep_files::tree::{Node, Value};
use emberkeep_files::{Problem, suggest};
use emberkeep_script::{Error, color, is_same_word};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Definition,
    Patch,
    /// A patch to all that meet some conditions.
    Broad,
}

/// What is written on.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub table: &'static str,
    pub id: &'a str,
    pub owner: &'a str,
}

pub struct Layer<'a> {
    pub names: &'a Names<'a>,
    pub scope: &'a Scope,
    pub report: &'a mut Report,
    pub subject: Subject<'a>,
    pub role: Role,
}

impl Layer<'_> {
    /// Lays the fields of a whole definition, stat, setting or variable.
    pub fn entry(&mut self, cell: &mut Cell, node: &Node, fields: &Arc<Fields>) {
        // A number suits either field, and one that has no value so far is seldom the one meant.
        let is_doubtful = |name: &str| {
            let is_number = |it: Option<&Field>| it.is_some_and(|it| it.shape.is_number());
            let suits_both = is_number(fields.named(name)) && is_number(fields.tuned(name));
            suits_both && !cell.writes.is_empty() && cell.get(name).is_none()
        };
        let hiding = node.as_table().into_iter().flatten().filter(|(name, _)| {
            let has_both = node.get(TUNING).is_some_and(|it| it.get(name).is_some());
            self.role != Role::Broad && fields.hides(name) && !has_both
        });
        let hiding: Vec<_> = hiding.map(|(name, it)| (name, it, is_doubtful(name))).collect();
        let known_problems = self.report.problems.len();
        self.table(cell, node, fields, true);
        self.keep_one_shape(cell, node, fields);
        for (name, value, is_doubtful) in hiding {
            let id = self.subject.id;
            let message = format!("this is the game's `{name}`, not the one in the tuning of {id}");
            let help = format!("for that one, write `{TUNING}.{name}`");
            let line = Some(value.key.line());
            if self.report.problems[known_problems..].iter().any(|it| it.line == line) {
                self.report.add(value.key.problem(message, help));
            } else if is_doubtful {
                self.report.warn(&value.key, message, help);
            }
        }
    }

    /// A shape that `node` has given a body takes the place of its others.
    fn keep_one_shape(&mut self, cell: &mut Cell, node: &Node, fields: &Fields) {
        let is_written = |it: &&str| fields.named(it).is_some() && node.get(it).is_some();
        let is_outlined = SHAPES[1..].iter().any(|it| cell.get(it).is_some());
        match Vec::from_iter(SHAPES.into_iter().filter(is_written))[..] {
            ["radius"] if self.role == Role::Broad && is_outlined => {
                cell.table_mut().remove("radius");
            }
            [kept] if cell.get(kept).is_some() => {
                cell.table_mut().retain(|it, _| it == kept || !SHAPES.contains(&&**it));
            }
            [] | [_] => {}
            _ => {
                let message = "give only one of `radius`, `box` and `outline`";
                self.report.add(node.key.problem(message, None));
            }
        }
    }

    /// The mod whose names and settings a value means: on the command line, the subject's.
    fn writer<'n>(&'n self, node: &'n Node) -> &'n str {
        node.origin.source.mod_id.as_deref().unwrap_or(self.subject.owner)
    }

    fn table(&mut self, cell: &mut Cell, node: &Node, fields: &Arc<Fields>, is_top: bool) {
        cell.table_mut();
        if cell.writes.is_empty() {
            let write = self.write(node, Datum::Nothing);
            cell.writes.push(Write { origin: node.key.clone(), ..write });
        }
        let has = |name: &str| fields.names().any(|it| it == name);
        let removal =
            node.get(REMOVE).filter(|it| !matches!(it.value, Value::Number(_)) && !has(REMOVE));
        if let Some(removal) = removal {
            removal.items().iter().for_each(|it| self.remove(cell, it, fields));
        }
        for (name, value) in node.as_table().into_iter().flatten() {
            let is_extends = is_top && name == EXTENDS && self.role == Role::Definition;
            if self.report.is_full() || is_extends || (name == REMOVE && removal.is_some()) {
                continue;
            }
            match locate(cell, fields, name) {
                Some((table, field)) => self.field(table, name, value, field),
                None if self.role == Role::Broad => self.report.lacks(value, name, fields),
                None => self.unknown(cell, name, value, fields, is_top),
            }
        }
    }

    fn field(&mut self, table: &mut Cell, name: &str, node: &Node, field: &Field) {
        let default = || field.default.clone().unwrap_or_default();
        let mut cell = match table.table_mut().remove(name) {
            Some(cell) if cell.is_set() => cell,
            Some(removed) => Cell { writes: removed.writes, ..default() },
            None => default(),
        };
        let was_set = cell.is_set();
        self.lay(&mut cell, node, &field.shape, field);
        let is_bare = matches!(&cell.value, Held::Table(it) if it.is_empty());
        let passed_over = self.role == Role::Broad && is_bare && !was_set;
        if !passed_over && (cell.is_set() || !cell.writes.is_empty()) {
            table.table_mut().insert(name.to_owned(), cell);
        }
    }

    /// `about` is the field that the value is, or is an item of.
    fn lay(&mut self, cell: &mut Cell, node: &Node, shape: &Shape, about: &Field) {
        let result = match (shape, &node.value) {
            (Shape::Number(bounds) | Shape::Time(bounds), _) => {
                self.number(cell, node, shape, *bounds, about)
            }
            (Shape::List(list), Value::List(items)) => self.list(cell, node, items, list, about),
            (Shape::List(list), Value::Table(_)) => self.edit_list(cell, node, list, about),
            (Shape::Table(fields), Value::Table(_)) => {
                self.table(cell, node, fields, false);
                Ok(())
            }
            (_, Value::Text(text)) => {
                self.text(text, node, shape).map(|value| self.set(cell, node, value, None))
            }
            _ => Err(node.expected(shape.describe())),
        };
        // One with no value for `base` is passed over, which says nothing of the patch.
        if self.role == Role::Broad && (result.is_err() || cell.is_set()) {
            self.report.tried(node, result);
        } else if let Err(problem) = result {
            self.report.add(problem);
            cell.value = Held::Mistake;
        }
    }

    fn text(&self, text: &str, node: &Node, shape: &Shape) -> Result<Held, Problem> {
        let writer = self.writer(node);
        Ok(Held::Text(match shape {
            Shape::Text => text.to_owned(),
            Shape::Color if color(text).is_some() => text.to_lowercase(),
            Shape::Color => {
                return Err(node.origin.problem(format!("expected {}", shape.describe()), None));
            }
            Shape::Choice(words) => {
                let known: Vec<_> = words.iter().map(String::as_str).collect();
                let word = words.iter().find(|word| is_same_word(word, text));
                word.ok_or_else(|| node.unknown_choice(text, &known))?.clone()
            }
            Shape::Id(Wanted::IfPresent) if self.names.is_absent(text, writer) => {
                return Ok(Held::Nothing);
            }
            Shape::Id(wanted) => self.names.find(text, &node.origin, writer, *wanted)?,
            Shape::Map => self.names.map(text, &node.origin, writer)?,
            _ => return Err(node.expected(shape.describe())),
        }))
    }

    fn number(
        &mut self,
        cell: &mut Cell,
        node: &Node,
        shape: &Shape,
        bounds: Bounds,
        about: &Field,
    ) -> Result<(), Problem> {
        let wrong = |message: &str| Err(node.origin.problem(message, None));
        let value = match (&node.value, bounds.grain) {
            (Value::Text(text), _) => return self.formula(cell, node, text, bounds, about),
            (&Value::Bool(is_on), Grain::Switch) => Held::Switch(is_on),
            (&Value::Number(value), Grain::Real | Grain::Whole) => match bounds.fit(value) {
                _ if !value.is_finite() => return wrong("a number must be finite"),
                _ if bounds.grain == Grain::Whole && value.fract() != 0.0 => {
                    return wrong("expected a whole number");
                }
                Ok(value) => Held::Number(value),
                Err(nearest) => {
                    // A patch to many goes on from the limit, as it does for a formula.
                    self.set(cell, node, Held::Number(nearest), None);
                    return Err(out_of_range(node, value, nearest, about, ""));
                }
            },
            _ => return Err(node.expected(shape.describe())),
        };
        self.set(cell, node, value, None);
        Ok(())
    }

    fn formula(
        &mut self,
        cell: &mut Cell,
        node: &Node,
        text: &str,
        bounds: Bounds,
        about: &Field,
    ) -> Result<(), Problem> {
        let explain = |it: Error| node.origin.within(text, it.span).problem(it.message, it.help);
        let expression = self.scope.compile(text, self.writer(node)).map_err(explain)?;
        let mut step = Step { expression, bounds, initial: 0.0 };
        let base = match (cell.number(), &cell.value) {
            (Some(base), _) => base,
            _ if !reads_base(&step) => 0.0,
            (_, Held::Mistake) => return Ok(()),
            _ if self.role == Role::Broad => return Ok(()),
            _ => {
                let (id, name) = (self.subject.id, &about.name);
                let message = format!("{id} has no `{name}` so far, so `base` means nothing");
                return Err(node.origin.problem(message, "write a number in its place".to_owned()));
            }
        };
        let value = step.expression.eval(base, &|it| self.scope.initial(it)).map_err(explain)?;
        let fitted = bounds.fit(value);
        step.initial = fitted.unwrap_or_else(|nearest| nearest);
        let held = match bounds.grain {
            Grain::Switch => Held::Switch(step.initial != 0.0),
            _ => Held::Number(step.initial),
        };
        let base = if reads_base(&step) { base } else { 0.0 };
        self.set(cell, node, held, Some((step, base)));
        fitted.map(drop).map_err(|nearest| {
            let gives =
                format!(", but this gives {} for {}", Datum::Number(value), self.subject.id);
            out_of_range(node, value, nearest, about, &gives)
        })
    }

    fn list(
        &mut self,
        cell: &mut Cell,
        node: &Node,
        nodes: &[Node],
        list: &ListShape,
        about: &Field,
    ) -> Result<(), Problem> {
        list.check_length(node, nodes.len())?;
        if !list.is_fixed() {
            let items = self.new_items(nodes, list, about);
            self.set(cell, node, Held::List(items), None);
            return Ok(());
        }
        // Each place has a meaning of its own, such as a width, so each has a `base`.
        let mut items = cell.items().to_vec();
        items.resize_with(nodes.len(), Cell::default);
        for (item, node) in items.iter_mut().zip(nodes) {
            self.lay(item, node, &list.item, about);
        }
        if items.iter().all(|it| it.is_set() || !it.writes.is_empty()) {
            self.note_edit(cell, node, items);
        }
        Ok(())
    }

    /// Without the ids of mods that are not enabled.
    fn new_items(&mut self, nodes: &[Node], list: &ListShape, about: &Field) -> Vec<Cell> {
        let item = |node| {
            let mut item = Cell::default();
            self.lay(&mut item, node, &list.item, about);
            item
        };
        nodes.iter().map(item).filter(Cell::is_set).collect()
    }

    fn note_edit(&self, cell: &mut Cell, node: &Node, items: Vec<Cell>) {
        cell.value = Held::List(items);
        cell.writes.push(Write { overwrites: false, ..self.write(node, cell.datum()) });
    }

    fn edit_list(
        &mut self,
        cell: &mut Cell,
        node: &Node,
        list: &ListShape,
        about: &Field,
    ) -> Result<(), Problem> {
        if matches!(cell.value, Held::Mistake) {
            return Ok(());
        }
        if about.hides_default && !cell.is_set() {
            let message = format!("only its code knows what `{}` holds by default", about.name);
            return Err(node.key.problem(message, "write the whole list".to_owned()));
        }
        let mut items = cell.items().to_vec();
        let edits = node.table()?;
        for (key, edit) in edits.iter().filter(|(key, _)| ![ADD, REMOVE].contains(&key.as_str())) {
            let chosen = match key.parse::<usize>() {
                Ok(index) if index < items.len() => index..index + 1,
                _ if key == EVERY => 0..items.len(),
                _ => return Err(no_such_item(key, edit, about, items.len())),
            };
            items[chosen].iter_mut().for_each(|item| self.lay(item, edit, &list.item, about));
        }
        for unwanted in node.get(REMOVE).map_or(&[][..], Node::items) {
            for gone in self.new_items(std::slice::from_ref(unwanted), list, about) {
                self.take_out(&mut items, &gone, unwanted);
            }
        }
        for new in self.new_items(node.get(ADD).map_or(&[], Node::items), list, about) {
            if !list.is_set || items.iter().all(|it| it.text() != new.text()) {
                items.push(new);
            }
        }
        if items.is_empty() && !cell.is_set() {
            return Ok(());
        }
        list.check_length(node, items.len())?;
        match node.get(ADD).or(node.get(REMOVE)) {
            Some(edit) => self.note_edit(cell, edit, items),
            None if items.iter().any(|it| it.text().is_some()) => self.note_edit(cell, node, items),
            None => cell.value = Held::List(items),
        }
        Ok(())
    }

    fn take_out(&mut self, items: &mut Vec<Cell>, gone: &Cell, node: &Node) {
        let (before, datum) = (items.len(), gone.datum());
        items.retain(|item| item.datum() != datum);
        // Another mod may have removed it already, so only a likely slip is worth a word.
        if let (true, Datum::Text(text)) = (items.len() == before, &datum)
            && self.role != Role::Broad
            && let Some(help) = suggest(text, items.iter().filter_map(Cell::text))
        {
            let message = format!("{} has no `{text}` to remove", self.subject.id);
            self.report.warn(&node.origin, message, help);
        }
    }

    fn write(&self, node: &Node, result: Datum) -> Write {
        let patched = (self.role != Role::Definition).then(|| id_of(self.subject.id));
        let (origin, path) = (node.origin.clone(), node.path.clone());
        Write { origin, path, result, formula: None, overwrites: true, patched }
    }

    fn set(&mut self, cell: &mut Cell, node: &Node, value: Held, formula: Option<(Step, f64)>) {
        cell.value = value;
        let overwrites = formula.as_ref().is_none_or(|(step, _)| !reads_base(step));
        let write = Write { formula, overwrites, ..self.write(node, cell.datum()) };
        let earlier = cell.writes.iter().rfind(|it| write.overwrites && it.overwrites);
        if let Some(earlier) = earlier.filter(|earlier| write.conflicts_with(earlier)) {
            let (id, writer) = (self.subject.id, self.writer(node).to_owned());
            let other = earlier.origin.source.mod_id.as_deref().unwrap_or_default();
            let field = node.path.keys().get(3..).unwrap_or_default().join(".");
            let message = format!("{other} and {writer} both overwrite `{field}` of {id}");
            let help = format!(
                "this wins over {} at {}, since {writer} loads later",
                earlier.result,
                earlier.origin.place()
            );
            self.report.warn(&node.origin, message, help);
        }
        cell.writes.push(write);
    }

    fn remove(&mut self, cell: &mut Cell, node: &Node, fields: &Arc<Fields>) {
        let Value::Text(name) = &node.value else {
            return self.report.add(node.expected("the name of a field, in quotes"));
        };
        let Some((table, _)) = locate(cell, fields, name) else {
            if self.role == Role::Broad {
                return self.report.lacks(node, name, fields);
            }
            let known = Vec::from_iter(fields.names());
            return self.report.add(node.unknown_field(name, self.subject.id, &known));
        };
        if self.role == Role::Broad {
            self.report.tried(node, Ok(()));
        }
        if let Some(removed) = table.table_mut().get_mut(name) {
            self.clear(removed, node);
        } else if self.role != Role::Broad {
            let help = suggest(name, table.fields().map(|(name, _)| name));
            let message = format!("{} has no `{name}` to remove", self.subject.id);
            self.report.warn(&node.origin, message, help);
        }
    }

    /// Field by field, so that each keeps its history.
    fn clear(&mut self, cell: &mut Cell, node: &Node) {
        match &mut cell.value {
            Held::Table(table) => table.values_mut().for_each(|field| self.clear(field, node)),
            _ => self.set(cell, node, Held::Nothing, None),
        }
    }

    fn unknown(&mut self, cell: &mut Cell, name: &str, node: &Node, fields: &Fields, is_top: bool) {
        let known: Vec<_> = fields.names().collect();
        let misplaced = is_top.then(|| misplaced(name, self.subject.table, fields)).flatten();
        let problem = match (misplaced, &fields.keys) {
            (Some((message, help)), _) => node.key.problem(message, help),
            (None, Keys::Stats) => {
                node.key.problem(format!("there is no stat `{name}`"), stat_help(name, &known))
            }
            (None, _) if is_top => node.unknown_field(name, self.subject.id, &known),
            (None, _) => {
                node.unknown_field(name, &format!("the tuning of {}", self.subject.id), &known)
            }
        };
        self.report.add(problem);
        // The field that was meant is then not missing as well.
        let meant = known.iter().find(|&&it| suggest(name, [it]).is_some());
        if let Some((table, field)) = meant.and_then(|meant| locate(cell, fields, meant)) {
            table.table_mut().entry(field.name.clone()).or_insert(Held::Mistake.into());
        }
    }
}

/// The table that holds the field `name`, which may be the tuning within this one.
fn locate<'c, 'f>(
    cell: &'c mut Cell,
    fields: &'f Fields,
    name: &str,
) -> Option<(&'c mut Cell, &'f Field)> {
    if let Some(field) = fields.get(name) {
        return Some((cell, field));
    }
    let field = fields.tuned(name)?;
    Some((cell.table_mut().entry(TUNING.into()).or_default(), field))
}

fn reads_base(step: &Step) -> bool {
    step.expression.inputs.contains(&Input::Base)
}

fn out_of_range(node: &Node, value: f64, limit: f64, about: &Field, gives: &str) -> Problem {
    let name = &about.name;
    let message = match (value < limit, Datum::Number(limit)) {
        _ if value.abs() > f32::MAX.into() => "this is too large".to_owned(),
        (true, limit) => format!("`{name}` must be at least {limit}{gives}"),
        (false, limit) => format!("`{name}` must be at most {limit}{gives}"),
    };
    node.origin.problem(message, Some(about.description.clone()).filter(|it| !it.is_empty()))
}

fn no_such_item(key: &str, node: &Node, about: &Field, length: usize) -> Problem {
    let help = suggest(key, [ADD, REMOVE]).filter(|_| key.parse::<usize>().is_err());
    let help = help.unwrap_or_else(|| match length {
        0 => "it is empty; write `add = […]`".into(),
        _ => format!("write `add`, `remove`, \"*\", or an index from 0 to {}", length - 1),
    });
    node.key.problem(format!("the list `{}` has no item `{key}`", about.name), help)
}

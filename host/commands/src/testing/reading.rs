//! What the terms of an expression are in the run.

use super::expression::{Body, Expression, Function, Shape, Term};
use super::memory::{Memory, SHORTHANDS};
use super::values::{self, as_vector, means, written};
use emberkeep_api::{Entity, Kind, Vec2};
use emberkeep_files::{Problem, suggest};
use emberkeep_script::{Binary, Type, truth};
use emberkeep_session::Session;
use emberkeep_sim::observe::{Entry, Inspection, Listing, Value};
use std::ops::Range;

/// The index of a list's first item, and of an offer's first option.
pub const FIRST_ITEM: f64 = 1.0;

/// Why an expression has no value.
#[derive(Clone)]
pub struct Lack {
    message: String,
    help: Option<String>,
    /// Whether it may have one at a later tick.
    pub may_pass: bool,
    span: Option<Range<usize>>,
}

impl Lack {
    fn mistake(message: String) -> Self {
        Self { message, help: None, may_pass: false, span: None }
    }

    fn absence(message: String) -> Self {
        Self { may_pass: true, ..Self::mistake(message) }
    }

    fn among<'a>(self, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known = Vec::from_iter(known);
        let listed = || (!known.is_empty()).then(|| format!("there are {}", known.join(", ")));
        Self { help: suggest(typed, known.iter().copied()).or_else(listed), ..self }
    }

    pub fn into_problem(self, expression: &Expression) -> Problem {
        let origin = expression.origin.within(&expression.text, self.span.unwrap_or_default());
        origin.problem(self.message, self.help)
    }
}

impl From<Problem> for Lack {
    fn from(problem: Problem) -> Self {
        Self { help: problem.help, ..Self::mistake(problem.message) }
    }
}

/// The value of a term.
#[derive(Clone)]
struct Operand {
    value: Value,
    span: Range<usize>,
    /// Whether it came from the run, and so is worth telling.
    is_read: bool,
}

impl Operand {
    fn is_not(&self, wanted: &str) -> Lack {
        let message = format!("expected {wanted}, but this is {}", written(&self.value));
        let may_pass = self.value == Value::None;
        Lack { span: Some(self.span.clone()), may_pass, ..Lack::mistake(message) }
    }

    fn text(&self) -> Result<&str, Lack> {
        self.value.as_text().ok_or_else(|| self.is_not("text"))
    }
}

/// One run of one expression.
pub struct Reading<'a> {
    session: &'a mut Session,
    memory: &'a Memory,
    expression: &'a Expression,
    /// A phrase for each thing that was read from the run.
    pub notes: Vec<String>,
}

impl<'a> Reading<'a> {
    pub fn new(session: &'a mut Session, memory: &'a Memory, expression: &'a Expression) -> Self {
        Self { session, memory, expression, notes: Vec::new() }
    }

    pub fn value(&mut self) -> Result<Value, Lack> {
        self.whole().map(|it| it.value)
    }

    pub fn holds(&mut self) -> Result<bool, Lack> {
        self.whole().and_then(|it| self.truth(&it))
    }

    pub fn place(&mut self) -> Result<Vec2, Lack> {
        self.whole().and_then(|it| self.place_of(&it))
    }

    /// The interpreter knows most values by their index. A lack is held too, until a number or
    /// a truth is wanted of it, since `exists` can make do with one.
    fn whole(&mut self) -> Result<Operand, Lack> {
        let (formula, terms) = match &self.expression.body {
            Body::Code(formula, terms) => (formula, terms),
            Body::Literal(it) => {
                return Ok(Operand { value: it.clone(), span: 0..0, is_read: false });
            }
        };
        let (mut held, mut stopped_by) = (Vec::new(), None);
        let outcome = formula.run(|number, operands| {
            let term = &terms[number];
            let operand = self.operand(term, operands, &held);
            let bits = match term.ty {
                Type::Number => operand.and_then(|it| self.number(&it)).map(f64::to_bits),
                Type::Bool => operand.and_then(|it| self.truth(&it)).map(truth),
                _ => {
                    held.push(operand);
                    Ok(held.len() as u64 - 1)
                }
            };
            bits.map_err(|lack| stopped_by = Some(lack)).or(Err("a term has no value"))
        });
        match outcome {
            Ok(index) => held.swap_remove(index as usize),
            Err(error) => Err(stopped_by
                .unwrap_or(Lack { span: Some(error.span), ..Lack::absence(error.message) })),
        }
    }

    fn operand(
        &mut self,
        Term { shape, span, .. }: &Term,
        operands: &[u64],
        held: &[Result<Operand, Lack>],
    ) -> Result<Operand, Lack> {
        let held = operands.iter().map(|&it| held[it as usize].clone());
        let value = match shape {
            Shape::Computed(Type::Bool) => Ok(Value::Bool(operands[0] != 0)),
            Shape::Computed(_) => Ok(Value::Number(f64::from_bits(operands[0]))),
            _ => Result::<Vec<_>, _>::from_iter(held).and_then(|it| self.read(shape, &it)),
        };
        let value = match (shape, value) {
            (Shape::Call(Function::Exists, _), Err(lack)) if lack.may_pass => Value::Bool(false),
            (_, value) => {
                value.map_err(|it| Lack { span: it.span.or(Some(span.clone())), ..it })?
            }
        };
        let is_read = !matches!(
            shape,
            Shape::Constant(_)
                | Shape::Computed(Type::Bool)
                | Shape::List
                | Shape::Negate
                | Shape::Binary(_)
        );
        Ok(Operand { value, span: span.clone(), is_read })
    }

    fn read(&mut self, shape: &Shape, operands: &[Operand]) -> Result<Value, Lack> {
        match (shape, operands) {
            (Shape::Constant(value), _) => Ok(value.clone()),
            (Shape::Name(name), _) => {
                Ok(self.memory.names.get(name).cloned().unwrap_or(Value::None))
            }
            (Shape::OfRun(name), _) => Ok(self.of_run(name)),
            (Shape::Global(name, field), _) => {
                let globals = self.session.inspector().globals();
                let globals = globals.ok_or_else(|| Lack::absence("there is no run".into()))?;
                let value = component(&globals, &self.memory.path(&globals, &name.text))?;
                self.field(&Operand { value, span: name.span.clone(), is_read: true }, field)
            }
            (Shape::List, items) => {
                Ok(Value::List(items.iter().map(|it| self.noted(it)).collect()))
            }
            (Shape::Field(field), [owner]) => self.field(owner, field),
            (Shape::Item, [list, index]) => self.item(list, index),
            (Shape::Negate, [it]) => {
                combine(Binary::Multiply, &Value::Number(-1.0), &self.noted(it))
            }
            (&Shape::Binary(operator), [a, b]) => {
                combine(operator, &self.side(operator, a)?, &self.side(operator, b)?)
            }
            (Shape::Call(function, names), operands) => self.call(*function, operands, names),
            _ => unreachable!("each shape was claimed with the operands that it takes"),
        }
    }

    fn text_of(&self, operand: &Operand) -> &'a str {
        self.expression.text.get(operand.span.clone()).unwrap_or_default()
    }

    /// Its value, which is kept for the report if it came from the run.
    fn noted(&mut self, operand: &Operand) -> Value {
        let mut phrase = format!("{} is {}", self.text_of(operand), written(&operand.value));
        if let Value::Entity(entity) = operand.value
            && let Some(found) = self.session.inspector().inspect(entity)
        {
            phrase += &format!(" ({})", found.id);
        }
        if operand.is_read && !self.notes.contains(&phrase) {
            self.notes.push(phrase);
        }
        operand.value.clone()
    }

    fn side(&mut self, operator: Binary, operand: &Operand) -> Result<Value, Lack> {
        match self.noted(operand) {
            Value::Entity(_) if matches!(operator, Binary::Add | Binary::Subtract) => {
                self.place_of(operand).map(Value::Vec2)
            }
            other => Ok(other),
        }
    }

    fn of_run(&mut self, name: &str) -> Value {
        if name == "tick" {
            return Value::Integer(self.session.tick().into());
        }
        match global(self.session, &format!("emberkeep:Run.{name}")) {
            Some(Value::Text(outcome)) => Value::Text(outcome.to_lowercase()),
            other => other.unwrap_or(Value::None),
        }
    }

    fn item(&mut self, list: &Operand, index: &Operand) -> Result<Value, Lack> {
        let index = self.number(index)?;
        let Value::List(items) = &list.value else { return Err(list.is_not("a list")) };
        let found = (0..).zip(items).find(|&(place, _)| FIRST_ITEM + f64::from(place) == index);
        found.map(|(_, item)| item.clone()).ok_or_else(|| Lack {
            help: Some(format!("it has {}, and the first is [{FIRST_ITEM}]", items.len())),
            ..Lack::absence(format!("{} has no item {index}", self.text_of(list)))
        })
    }

    fn field(&mut self, owner: &Operand, field: &str) -> Result<Value, Lack> {
        let missing = Lack::mistake(format!("{} has no `{field}`", self.text_of(owner)));
        match (&owner.value, field) {
            (Value::Entity(_) | Value::None, _) => {
                let found = self.entity(owner)?;
                let path = self.memory.path(&found, field);
                let (name, rest) = path.split_once('.').unwrap_or((&path, ""));
                component(&found, name)?.get(rest).ok_or(missing)
            }
            (Value::Vec2(vector), "length") => Ok(Value::Number(vector.length().into())),
            (Value::List(items), "length") => Ok(Value::Integer(items.len() as i128)),
            (value, _) => value.get(field).ok_or_else(|| missing.among(field, names_in(value))),
        }
    }

    fn truth(&mut self, operand: &Operand) -> Result<bool, Lack> {
        let Value::Bool(truth) = self.noted(operand) else {
            let help = Some("compare it with something".into());
            return Err(Lack { help, ..operand.is_not("true or false") });
        };
        Ok(truth)
    }

    fn number(&mut self, operand: &Operand) -> Result<f64, Lack> {
        self.noted(operand).as_number().ok_or_else(|| operand.is_not("a number"))
    }

    fn entity(&mut self, operand: &Operand) -> Result<Inspection, Lack> {
        let Value::Entity(entity) = operand.value else { return Err(operand.is_not("an entity")) };
        let (name, tick) = (self.text_of(operand), self.session.tick());
        let gone = Lack::absence(format!("{name} does not exist at tick {tick}"));
        let found = self.session.inspector().inspect(entity);
        found.ok_or(Lack { span: Some(operand.span.clone()), ..gone })
    }

    fn place_of(&mut self, operand: &Operand) -> Result<Vec2, Lack> {
        let position = match operand.value {
            Value::Entity(_) => self.entity(operand)?.get("emberkeep:Body.position"),
            _ => None,
        };
        as_vector(position.as_ref().unwrap_or(&operand.value))
            .ok_or_else(|| operand.is_not("a place, such as [4, 9]"))
    }

    /// The full id of the definition that an operand names, looking first among the likely kinds.
    fn id(&mut self, name: &Operand, is_likely: fn(Kind) -> bool) -> Result<String, Lack> {
        let (typed, content) = (name.text()?, self.session.content());
        let mut likely = Vec::from_iter(Kind::ALL.iter().copied().filter(|it| is_likely(*it)));
        // A refusal speaks of the first.
        likely.sort_by_key(|it| *it != Kind::Enemy);
        let find = |kinds| self.memory.definition(&content, typed, kinds);
        Ok(find(&likely).or_else(|problem| find(Kind::ALL).or(Err(problem)))?.name.clone())
    }

    fn all_of(&mut self, name: &Operand) -> Result<Vec<Listing>, Lack> {
        let id = self.id(name, Kind::is_physical)?;
        Ok(self.session.inspector().entities().into_iter().filter(|it| it.id == id).collect())
    }

    fn call(
        &mut self,
        function: Function,
        operands: &[Operand],
        names: &[String],
    ) -> Result<Value, Lack> {
        let (arguments, values) = operands.split_at(operands.len() - names.len());
        let fields = &Vec::from_iter(names.iter().zip(values));
        let (first, last) = (&arguments[0], &arguments[arguments.len() - 1]);
        let count = |count: usize| Value::Integer(count as i128);
        Ok(match function {
            Function::Exists => self.entity(first).map(|_| Value::Bool(true))?,
            Function::Has => {
                let (found, name) = (self.entity(first)?, last.text()?);
                Value::Bool(found.components.iter().any(|it| means(name, &it.name)))
            }
            Function::Stat => {
                let (found, name) = (self.entity(first)?, last.text()?);
                let unknown = Lack::mistake(format!("there is no stat `{name}`"));
                let known = found.stats.iter().map(|it| &*it.name);
                let stat = found.stat(name).ok_or_else(|| unknown.among(name, known))?;
                Value::Number(stat.value.into())
            }
            Function::Stacks => {
                let (found, id) = (self.entity(first)?, self.id(last, Kind::is_effect)?);
                let held = found.held.iter().find(|it| it.id == id);
                held.and_then(|it| it.get("emberkeep:Effect.stacks")).unwrap_or(count(0))
            }
            Function::Distance => {
                Value::Number(self.place_of(first)?.distance(self.place_of(last)?).into())
            }
            Function::Alive => count(self.all_of(first)?.len()),
            Function::Nearest => {
                let hero = Operand { value: self.of_run("hero"), ..first.clone() };
                let from = self.place_of(arguments.get(1).unwrap_or(&hero))?;
                let away = |it: &Listing| it.position.distance(from);
                let all = self.all_of(first)?.into_iter();
                let nearest = all.min_by(|a, b| away(a).total_cmp(&away(b)));
                Value::Entity(nearest.map_or(Entity::NONE, |it| it.entity))
            }
            Function::Events => count(self.events(first, fields, false)?.len()),
            Function::Cancelled => count(self.events(first, fields, true)?.len()),
            Function::Total => {
                let (entries, field) = (self.events(first, fields, false)?, last.text()?);
                let number = |entry| {
                    let value = field_of(entry, field)?;
                    let found = Operand { value, ..last.clone() };
                    found.value.as_number().ok_or_else(|| found.is_not("a field that is a number"))
                };
                Value::Number(entries.into_iter().map(number).sum::<Result<f64, _>>()? + 0.0)
            }
            Function::Last => {
                let latest = self.events(first, fields, false)?.pop();
                let none = || Lack::absence("there has been no such event".into());
                latest.ok_or_else(none)?.fields.clone()
            }
            Function::Logged => {
                let text = first.text()?;
                count(self.memory.logs.iter().filter(|line| line.contains(text)).count())
            }
            Function::Shown => {
                let (text, screen) = (first.text()?, &self.memory.screen);
                let is_shown = screen.iter().any(|line| line.contains(text));
                if !is_shown {
                    self.notes.push(format!("the text drawn is {screen:?}"));
                }
                Value::Bool(is_shown)
            }
        })
    }

    fn events(
        &mut self,
        name: &Operand,
        fields: &[(&String, &Operand)],
        cancelled: bool,
    ) -> Result<Vec<&'a Entry>, Lack> {
        let (name, memory) = (name.text()?, self.memory);
        let event = memory.event_names.get(name);
        let named = memory.events.iter().filter(|it| Some(&it.event) == event);
        let mut found = Vec::from_iter(named.filter(|it| it.cancelled == cancelled));
        for (field, wanted) in fields {
            for entry in std::mem::take(&mut found) {
                let fits = match (field_of(entry, field)?, &wanted.value) {
                    (Value::Entity(_), Value::Text(id)) => {
                        entry.party(field).is_some_and(|party| means(id, party))
                    }
                    (value, other) => values::equal(&value, other).ok_or_else(|| {
                        wanted.is_not(&format!("the like of {}", written(&value)))
                    })?,
                };
                found.extend(fits.then_some(entry));
            }
        }
        Ok(found)
    }
}

/// A field of a component of the world's own entity.
pub fn global(session: &mut Session, path: &str) -> Option<Value> {
    session.inspector().globals()?.get(path)
}

fn combine(operator: Binary, a: &Value, b: &Value) -> Result<Value, Lack> {
    values::combine(operator, a, b).ok_or_else(|| {
        let message = format!("`{} {} {}` has no value", written(a), operator.symbol(), written(b));
        let may_pass = [a, b].contains(&&Value::None) || operator == Binary::Divide;
        Lack { may_pass, ..Lack::mistake(message) }
    })
}

fn names_in(value: &Value) -> Vec<&str> {
    match value {
        Value::Struct(fields) => fields.iter().map(|(name, _)| name.as_str()).collect(),
        Value::Vec2(_) => vec!["x", "y", "length"],
        Value::List(_) => vec!["length"],
        _ => Vec::new(),
    }
}

fn field_of(entry: &Entry, field: &str) -> Result<Value, Lack> {
    let missing = || Lack::mistake(format!("{} has no field `{field}`", entry.event));
    entry.fields.get(field).ok_or_else(|| missing().among(field, names_in(&entry.fields)))
}

fn component(found: &Inspection, name: &str) -> Result<Value, Lack> {
    // The world has none until the first is made, which mods see as an empty one.
    if found.kind == Kind::Rules
        && means(name, "emberkeep:Offer")
        && found.component(name).is_none()
    {
        let fields = [("title", Value::Text(String::new())), ("options", Value::List(Vec::new()))];
        return Ok(Value::Struct(Vec::from(fields.map(|(name, value)| (name.to_owned(), value)))));
    }
    found.component(name).map(|it| it.value.clone()).ok_or_else(|| {
        let twins = found.components.iter().filter(|it| it.short_name() == name);
        if let [a, b, ..] = Vec::from_iter(twins)[..] {
            let help = Some(format!("write '{}' or '{}'", a.name, b.name));
            return Lack { help, ..Lack::mistake(format!("several components are called {name}")) };
        }
        let known = found.components.iter().map(|it| it.short_name());
        let known = known.chain(SHORTHANDS.iter().map(|(short, _)| *short));
        let is_type = |it: &str| it.starts_with(char::is_uppercase);
        let known = known.filter(|it| is_type(it) == is_type(name));
        Lack::absence(format!("{} has no `{name}`", found.id)).among(name, known)
    })
}

//! Declarations of state, tuning and the fields of events: `name: type = default from 0 to 9`.

use super::{Expr, ExprKind, Parser, Span, Tokens, Word};
use crate::error::listed;
use crate::types::{self, SIMPLE_TYPES};
use crate::{Error, Formula, Type, suggest};

/// The most items in a list that the host keeps, and the most words in a choice.
const MAX_CAPACITY: u32 = 100;
const MAX_CHOICES: usize = 64;
/// How far from a declaration its comment is looked for, in bytes.
const COMMENT_REACH: usize = 600;

/// A value that the host keeps.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Its name.
    pub name: Word,
    /// The comment beside it, or else the one above it.
    pub doc: String,
    /// Its type.
    pub ty: Type,
    /// Whether it is a number that has no fraction.
    pub whole: bool,
    /// The most items that it holds, if it is a list.
    pub capacity: u32,
    /// What it starts as.
    pub default: Option<Literal>,
    /// The least that it can be.
    pub min: Option<f64>,
    /// The most.
    pub max: Option<f64>,
    /// What it used to be called.
    pub renamed_from: Option<String>,
}

/// A value that is known before the script runs.
#[derive(Clone, Debug)]
pub enum Literal {
    /// See [`Type`].
    Bits(u64),
    /// A name or id, which only the host can turn into bits.
    Text(Word),
    /// A list.
    List(Vec<Literal>),
}

impl Tokens<'_> {
    /// The type of a parameter or a `let`.
    pub(super) fn value_type(&mut self) -> Result<Type, Error> {
        if self.take("list") {
            self.expect("of")?;
            return Ok(Type::List(self.item_type()?.into()));
        }
        self.item_type()
    }

    fn item_type(&mut self) -> Result<Type, Error> {
        let word = self.word("a type")?;
        if word.text == "one" {
            return self.choice();
        }
        Type::named(&word.text).ok_or_else(|| {
            let known = || SIMPLE_TYPES.iter().map(|(name, _)| *name);
            let help = suggest(&word.text, known());
            Error::new(format!("there is no type `{}`", word.text), &word.span)
                .advise(help.unwrap_or_else(|| format!("the types are {}", listed(known()))))
        })
    }

    fn choice(&mut self) -> Result<Type, Error> {
        self.expect("of")?;
        let mut words = Vec::new();
        loop {
            let Word { text, span } = self.quoted("a word in quotes")?;
            if words.contains(&text) || words.len() >= MAX_CHOICES {
                let message = format!("a choice has up to {MAX_CHOICES} words, all different");
                return Err(Error::new(message, &span));
            }
            words.push(text);
            if !(self.text_of_next().starts_with(['"', '\'']) && self.take(",")) {
                return Ok(Type::Choice(words));
            }
        }
    }
}

impl Parser<'_> {
    pub(super) fn variable(&mut self) -> Result<Variable, Error> {
        let name = self.tokens.new_name("a name")?;
        let whole = self.tokens.text_of_next() == "whole";
        let declared = self.tokens.take(":").then(|| self.kept_type()).transpose()?;
        let default = self.tokens.take("=").then(|| self.tokens.expression()).transpose()?;
        let (ty, capacity) = match (declared, &default) {
            (Some(declared), _) => declared,
            (None, Some(default)) => (self.type_of(default)?, 0),
            (None, None) => (Type::Number, 0),
        };
        let mut bound = |word| {
            let is_given = ty == Type::Number && self.tokens.take(word);
            is_given.then(|| self.tokens.expression().and_then(|it| self.number(&it))).transpose()
        };
        let (min, max) = (bound("from")?, bound("to")?);
        let old = self.tokens.take("was").then(|| self.tokens.name("its old name")).transpose()?;
        let variable = Variable {
            doc: comment_on(self.tokens.source, &name.span),
            default: default.as_ref().map(|it| self.literal(it, &ty)).transpose()?,
            renamed_from: old.map(|it| it.text),
            name,
            ty,
            whole,
            capacity,
            min,
            max,
        };
        variable.check(default.as_ref().map_or(&variable.name.span, |it| &it.span))?;
        Ok(variable)
    }

    /// With its capacity.
    fn kept_type(&mut self) -> Result<(Type, u32), Error> {
        let start = self.tokens.span();
        if self.tokens.take("whole") {
            return Ok((Type::Number, 0));
        }
        let mut capacity = 0;
        if self.tokens.take("list") {
            self.tokens.expect("of")?;
            let given =
                self.tokens.text().parse().ok().filter(|it| (1..=MAX_CAPACITY).contains(it));
            let wanted = format!("the most that it holds, from 1 to {MAX_CAPACITY}");
            let example = "write such as `list of 8 vector`";
            capacity = given.ok_or_else(|| self.tokens.unexpected(&wanted).advise(example))?;
            self.tokens.advance();
        }
        match self.tokens.item_type()? {
            Type::Marker => Err(Error::new("a marker cannot be kept", &start)
                .advise("keep its position, or ask for `markers` again")),
            item if capacity > 0 => Ok((Type::List(item.into()), capacity)),
            ty => Ok((ty, 0)),
        }
    }

    fn type_of(&self, value: &Expr) -> Result<Type, Error> {
        Ok(match self.resolved(value) {
            ExprKind::Quoted(text) if types::color(text).is_some() => Type::Color,
            ExprKind::Quoted(_) => Type::Name,
            ExprKind::Name(name) if name == "true" || name == "false" => Type::Bool,
            ExprKind::Name(name) if name == "none" => Type::Entity,
            ExprKind::Call(name, _) if name.text == "vec" => Type::Vector,
            ExprKind::List(_) => {
                return Err(Error::new("a list needs a type", &value.span)
                    .advise("write such as `: list of 8 number` after the name, or `vec(x, y)`"));
            }
            _ => Type::Number,
        })
    }

    fn resolved<'a>(&'a self, value: &'a Expr) -> &'a ExprKind {
        let is_named = |name: &Word| matches!(&value.kind, ExprKind::Name(it) if *it == name.text);
        self.constants.iter().find(|(name, _)| is_named(name)).map_or(&value.kind, |it| &it.1)
    }

    /// The value of a formula over the constants so far.
    pub(super) fn number(&self, value: &Expr) -> Result<f64, Error> {
        let numbers = self.constants.iter().filter_map(|(name, value)| match value {
            ExprKind::Number(value) => Some((&*name.text, *value)),
            _ => None,
        });
        let (names, values): (Vec<_>, Vec<_>) = numbers.unzip();
        Formula::of(value, self.tokens.source, &names)?.eval(&values)
    }

    fn literal(&self, value: &Expr, ty: &Type) -> Result<Literal, Error> {
        let vector = |x, y| {
            let both = [self.number(x)?, self.number(y)?].map(|it| it.clamp(-1e30, 1e30) as f32);
            Ok(Literal::Bits(types::pack_vector(both)))
        };
        let wrong = || Error::new(format!("expected {ty}"), &value.span);
        match (ty, self.resolved(value)) {
            (Type::Number, _) => Ok(Literal::Bits(self.number(value)?.to_bits())),
            (Type::Bool, ExprKind::Name(name)) if name == "true" || name == "false" => {
                Ok(Literal::Bits(types::truth(name == "true")))
            }
            (Type::Entity | Type::Id | Type::Name, ExprKind::Name(name)) if name == "none" => {
                Ok(Literal::Bits(0))
            }
            (Type::Name | Type::Id, ExprKind::Quoted(text)) => {
                Ok(Literal::Text(Word { text: text.clone(), span: value.span.clone() }))
            }
            (_, ExprKind::Quoted(text)) => (types::spelt(text, ty).ok_or_else(wrong)?)
                .map(Literal::Bits)
                .map_err(|(message, help)| Error::new(message, &value.span).advise(help)),
            (Type::Vector, ExprKind::Call(name, both)) if name.text == "vec" && both.len() == 2 => {
                vector(&both[0], &both[1])
            }
            (Type::Vector, ExprKind::List(both)) if both.len() == 2 => vector(&both[0], &both[1]),
            (Type::List(item), ExprKind::List(all)) => all
                .iter()
                .map(|it| self.literal(it, item))
                .collect::<Result<_, _>>()
                .map(Literal::List),
            (Type::Timer, _) => Err(Error::new("a timer starts out due", &value.span)
                .advise("leave out the value, and set it in `on spawned`")),
            _ => Err(wrong()),
        }
    }
}

impl Variable {
    fn check(&self, span: &Span) -> Result<(), Error> {
        let (min, max) = (self.min.unwrap_or(f64::MIN), self.max.unwrap_or(f64::MAX));
        let number = match self.default {
            Some(Literal::Bits(bits)) if self.ty == Type::Number => Some(f64::from_bits(bits)),
            _ => None,
        };
        let mistake = match (&self.default, number) {
            _ if min > max => "the range of this runs backwards",
            (_, Some(it)) if !(min..=max).contains(&it) => "this is outside its own range",
            (_, Some(it)) if self.whole && f64::from(it as i32) != it => {
                "expected a whole number, within 2 billion of zero"
            }
            (Some(Literal::List(all)), _) if all.len() > self.capacity as usize => {
                "this is more than the list holds"
            }
            _ => return Ok(()),
        };
        Err(Error::new(mistake, span))
    }
}

fn comment_on(source: &str, name: &Span) -> String {
    let after = &source[name.end..source.floor_char_boundary(name.end + COMMENT_REACH)];
    let mut quote = None;
    let mut line = after.char_indices().take_while(|&(_, it)| it != '\n');
    let beside = line.find(|&(_, it)| {
        match quote {
            None if it == '"' || it == '\'' => quote = Some(it),
            _ => quote = quote.filter(|&open| open != it),
        }
        it == '#' && quote.is_none()
    });
    let before =
        &source[source.ceil_char_boundary(name.start.saturating_sub(COMMENT_REACH))..name.start];
    let above = before.rsplit('\n').skip(1).take_while(|line| line.trim_start().starts_with('#'));
    let lines: Vec<_> = match beside {
        Some((start, _)) => after[start..].lines().take(1).collect(),
        None => above.collect(),
    };
    let lines = lines.iter().rev().map(|line| line.trim().trim_start_matches('#').trim_start());
    lines.collect::<Vec<_>>().join(" ")
}

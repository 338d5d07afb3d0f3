//! Parsing the expressions of a scenario.

use emberkeep_content::source::Origin;
use emberkeep_content::{Problem, suggest};
use emberkeep_sim::observe::Value;
use std::collections::BTreeSet;
use std::ops::Range;

/// The longest expression, in bytes. It also bounds how deep evaluating one can go.
const MAX_LENGTH: usize = 500;
const MAX_NESTING: usize = 32;

/// The names that every scenario has.
pub const BUILT_IN: &[&str] = &["hero", "tick", "depth", "score", "outcome"];
pub const KEYWORDS: &[&str] = &["and", "or", "not", "true", "false", "none"];

/// From the loosest to the tightest. `not` binds just more loosely than a comparison.
const OPERATORS: &[&[&str]] =
    &[&["or"], &["and"], &["==", "!=", "<=", ">=", "<", ">"], &["+", "-"], &["*", "/"]];
const COMPARISON: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Function {
    Abs,
    Min,
    Max,
    Exists,
    Has,
    Stat,
    Stacks,
    Distance,
    Alive,
    Nearest,
    Events,
    Cancelled,
    Total,
    Last,
    Logged,
    Shown,
}

/// Each with its name, how many arguments it takes, and an example of them.
const FUNCTIONS: &[(&str, Function, Range<usize>, &str)] = &[
    ("abs", Function::Abs, 1..2, "hero.x - 4"),
    ("min", Function::Min, 2..3, "depth, 3"),
    ("max", Function::Max, 2..3, "depth, 3"),
    ("exists", Function::Exists, 1..2, "hero"),
    ("has", Function::Has, 2..3, "hero, 'Health'"),
    ("stat", Function::Stat, 2..3, "hero, 'speed'"),
    ("stacks", Function::Stacks, 2..3, "hero, 'ID'"),
    ("distance", Function::Distance, 2..3, "hero, [4, 9]"),
    ("alive", Function::Alive, 1..2, "'ID'"),
    ("nearest", Function::Nearest, 1..3, "'ID'"),
    ("events", Function::Events, 1..2, "'Damage', entity = hero"),
    ("cancelled", Function::Cancelled, 1..2, "'Died', entity = hero"),
    ("total", Function::Total, 2..3, "'Damage', 'amount', by = hero"),
    ("last", Function::Last, 1..2, "'Damage', entity = hero"),
    ("logged", Function::Logged, 1..2, "'some text'"),
    ("shown", Function::Shown, 1..2, "'some text'"),
];

impl Function {
    fn reads_events(self) -> bool {
        matches!(self, Self::Events | Self::Cancelled | Self::Total | Self::Last)
    }
}

/// One part of an expression.
#[derive(Clone, Debug)]
pub struct Term {
    pub shape: Shape,
    /// Where it stands in the expression's text.
    pub span: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Constant(Value),
    Name(String),
    /// A component of the world's own entity.
    Global(String),
    List(Vec<Term>),
    Field(Box<Term>, String),
    Not(Box<Term>),
    Binary(&'static str, Box<[Term; 2]>),
    Call(Function, Vec<Term>, Vec<(String, Term)>),
}

/// A whole expression, and where it was written.
#[derive(Clone, Debug)]
pub struct Expression {
    pub text: String,
    pub term: Term,
    pub origin: Origin,
}

/// What a scenario's expressions may refer to, and what they need to be watched.
#[derive(Debug, Default)]
pub struct Scope {
    pub names: BTreeSet<String>,
    /// The events that they name, each with an expression that does.
    pub events: Vec<(String, Origin)>,
    pub reads_screen: bool,
}

impl Expression {
    pub fn constant(value: Value, origin: &Origin) -> Self {
        let (text, term) = (value.to_string(), Term { shape: Shape::Constant(value), span: 0..0 });
        Self { text, term, origin: origin.clone() }
    }

    pub fn parse(text: &str, origin: &Origin, scope: &mut Scope) -> Result<Self, Problem> {
        if text.len() > MAX_LENGTH {
            let message = format!("an expression can be {MAX_LENGTH} characters long at most");
            return Err(origin.problem(message, "name a part of it with `let`".to_owned()));
        }
        let mut parser = Parser { text, at: 0, depth: 0, origin, scope };
        let term = parser.binary(0)?;
        match parser.rest() {
            "" => Ok(Self { text: text.into(), term, origin: origin.clone() }),
            _ => Err(parser.unexpected("an operator")),
        }
    }
}

/// The part of a TOML string that holds `span` of its text, unless escapes have moved it.
pub fn narrow(origin: &Origin, text: &str, span: Range<usize>) -> Origin {
    let written = origin.source.text.get(origin.span.clone()).unwrap_or_default();
    let Some(start) = written.find(text).filter(|_| !span.is_empty()) else {
        return origin.clone();
    };
    let start = origin.span.start + start;
    Origin { source: origin.source.clone(), span: start + span.start..start + span.end }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    origin: &'a Origin,
    scope: &'a mut Scope,
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        self.text[self.at..].trim_start()
    }

    fn next_start(&self) -> usize {
        self.text.len() - self.rest().len()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let start = self.next_start();
        self.at = start + length;
        &self.text[start..self.at]
    }

    fn take_while(&mut self, fits: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest().find(|it| !fits(it)).unwrap_or(self.rest().len()))
    }

    fn eat(&mut self, token: &str) -> bool {
        let runs_on = |after: &str| token.ends_with(is_in_word) && after.starts_with(is_in_word);
        let found = self.rest().strip_prefix(token).is_some_and(|after| !runs_on(after));
        if found {
            self.take(token.len());
        }
        found
    }

    fn expect(&mut self, token: &str) -> Result<(), Problem> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    fn problem(&self, span: Range<usize>, message: String, help: Option<String>) -> Problem {
        narrow(self.origin, self.text, span).problem(message, help)
    }

    fn unexpected(&self, wanted: &str) -> Problem {
        let Some(found) = self.rest().chars().next() else {
            return self.problem(0..0, format!("expected {wanted}, but this ends"), None);
        };
        let help = match found {
            '=' => Some("compare with `==`"),
            '&' => Some("write `and`"),
            '|' => Some("write `or`"),
            '!' => Some("write `not`"),
            ',' => Some("write a decimal with a point, and several conditions as a list"),
            _ => None,
        };
        let span = self.next_start()..self.next_start() + found.len_utf8();
        self.problem(span, format!("expected {wanted}, not `{found}`"), help.map(Into::into))
    }

    fn term(&self, start: usize, shape: Shape) -> Term {
        Term { shape, span: start..self.at }
    }

    fn nested(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Result<Term, Problem>,
    ) -> Result<Term, Problem> {
        if self.depth == MAX_NESTING {
            return Err(self.problem(0..0, format!("this nests over {MAX_NESTING} deep"), None));
        }
        self.depth += 1;
        let term = parse(self);
        self.depth -= 1;
        term
    }

    fn whole(&mut self) -> Result<Term, Problem> {
        self.nested(|parser| parser.binary(0))
    }

    fn binary(&mut self, level: usize) -> Result<Term, Problem> {
        let start = self.next_start();
        let Some(operators) = OPERATORS.get(level) else { return self.operand() };
        if level == COMPARISON && self.eat("not") {
            let inner = self.nested(|parser| parser.binary(level))?;
            return Ok(self.term(start, Shape::Not(inner.into())));
        }
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = operators.iter().find(|it| self.eat(it)) {
            let right = self.binary(level + 1)?;
            left = self.term(start, Shape::Binary(operator, [left, right].into()));
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Term, Problem> {
        let start = self.next_start();
        if self.eat("-") {
            let sign = self.term(start, Shape::Constant(Value::Number(-1.0)));
            let inner = self.nested(Self::operand)?;
            return Ok(self.term(start, Shape::Binary("*", [sign, inner].into())));
        }
        let mut term = self.atom()?;
        loop {
            let is_index = self.eat("[");
            if !is_index && !self.eat(".") {
                return Ok(term);
            }
            let field = self.quoted()?.unwrap_or_else(|| self.take_while(is_in_word));
            if field.is_empty() {
                return Err(self.unexpected("a field"));
            }
            if is_index {
                self.expect("]")?;
            }
            term = self.term(start, Shape::Field(term.into(), field.into()));
        }
    }

    fn quoted(&mut self) -> Result<Option<&'a str>, Problem> {
        let Some(quote) = self.rest().chars().next().filter(|it| ['\'', '"'].contains(it)) else {
            return Ok(None);
        };
        let Some(length) = self.rest()[1..].find(quote) else {
            let span = self.next_start()..self.text.len();
            return Err(self.problem(span, format!("this text has no closing {quote}"), None));
        };
        Ok(Some(&self.take(length + 2)[1..=length]))
    }

    fn atom(&mut self) -> Result<Term, Problem> {
        let start = self.next_start();
        let shape = if let Some(text) = self.quoted()? {
            match self.rest().starts_with('.') {
                true => Shape::Global(text.into()),
                false => Shape::Constant(Value::Text(text.into())),
            }
        } else if self.eat("(") {
            let inner = self.whole()?;
            self.expect(")")?;
            inner.shape
        } else if self.eat("[") {
            let mut items = Vec::new();
            self.separated("]", |parser| parser.whole().map(|item| items.push(item)))?;
            Shape::List(items)
        } else if self.rest().starts_with(|it: char| it.is_ascii_digit()) {
            let digits = self.take_while(|it| is_in_word(it) || it == '.');
            let number =
                digits.parse().ok().filter(|it: &f64| it.is_finite()).ok_or_else(|| {
                    self.problem(start..self.at, format!("`{digits}` is not a number"), None)
                })?;
            Shape::Constant(Value::Number(number))
        } else {
            self.word(start)?
        };
        Ok(self.term(start, shape))
    }

    fn separated(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        while !self.eat(close) {
            item(self)?;
            if !self.eat(",") {
                return self.expect(close);
            }
        }
        Ok(())
    }

    fn word(&mut self, start: usize) -> Result<Shape, Problem> {
        let word = self.take_while(is_in_word);
        Ok(match word {
            "" => return Err(self.unexpected("a value")),
            "true" | "false" => Shape::Constant(Value::Bool(word == "true")),
            "none" => Shape::Constant(Value::None),
            _ if self.rest().starts_with('(') => self.call(word, start)?,
            _ if BUILT_IN.contains(&word) || self.scope.names.contains(word) => {
                Shape::Name(word.into())
            }
            _ if word.starts_with(char::is_uppercase) && self.rest().starts_with('.') => {
                Shape::Global(word.into())
            }
            _ => {
                let known = self.scope.names.iter().map(String::as_str);
                let help = suggest(word, known.chain(BUILT_IN.iter().copied()));
                let help = help.or_else(|| Some(format!("if it is text, write '{word}'")));
                let message = format!("nothing is called `{word}` here");
                return Err(self.problem(start..self.at, message, help));
            }
        })
    }

    fn call(&mut self, name: &str, start: usize) -> Result<Shape, Problem> {
        let Some((_, function, counts, example)) = FUNCTIONS.iter().find(|it| it.0 == name) else {
            let help = suggest(name, FUNCTIONS.iter().map(|it| it.0));
            return Err(self.problem(
                start..self.at,
                format!("there is no function `{name}`"),
                help,
            ));
        };
        let (mut arguments, mut fields) = (Vec::new(), Vec::new());
        self.expect("(")?;
        self.separated(")", |parser| {
            let before = parser.at;
            let field = parser.take_while(is_in_word);
            if !field.is_empty() && !parser.rest().starts_with("==") && parser.eat("=") {
                fields.push((field.to_owned(), parser.whole()?));
            } else {
                parser.at = before;
                arguments.push(parser.whole()?);
            }
            Ok(())
        })?;
        let event = arguments.first().and_then(|first| match &first.shape {
            Shape::Constant(Value::Text(event)) if function.reads_events() => Some((event, first)),
            _ => None,
        });
        let fits = if function.reads_events() { event.is_some() } else { fields.is_empty() };
        if !fits || !counts.contains(&arguments.len()) {
            let help = Some(format!("write it like `{name}({example})`"));
            return Err(self.problem(start..self.at, format!("`{name}` cannot take these"), help));
        }
        if let Some((event, term)) = event {
            let origin = narrow(self.origin, self.text, term.span.clone());
            self.scope.events.push((event.clone(), origin));
        }
        self.scope.reads_screen |= *function == Function::Shown;
        Ok(Shape::Call(*function, arguments, fields))
    }
}

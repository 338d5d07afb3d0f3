//! Expressions, parsed by the shunting-yard algorithm. Formulas, scripts and scenarios share it.

use super::lexer::Token;
use super::{Span, Tokens};
use crate::Error;

/// How deep an expression's tree can be. Whatever walks one may recurse.
pub const MAX_NESTING: usize = 100;

/// A name, and where it stands.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Word {
    pub text: String,
    pub span: Span,
}

/// A tree whose names are not yet resolved.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    height: usize,
}

/// What is at the root of an [`Expr`].
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum ExprKind {
    Number(f64),
    Quoted(String),
    Name(String),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    Call(Word, Vec<Expr>),
    Field(Box<Expr>, Word),
    Index(Box<[Expr; 2]>),
    List(Vec<Expr>),
    /// `name = value` in a call. Only a [query](Expr::query) has them.
    Named(Word, Box<Expr>),
}

/// An operator between two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[allow(missing_docs)]
pub enum Binary {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

/// How tightly operators bind.
const NAMING: u8 = 1;
const NOT: u8 = 4;
const COMPARISON: u8 = 5;
const SIGN: u8 = 8;

const OPERATORS: &[(&str, Binary, u8)] = &[
    ("or", Binary::Or, 2),
    ("and", Binary::And, 3),
    ("==", Binary::Equal, COMPARISON),
    ("!=", Binary::Unequal, COMPARISON),
    ("<", Binary::Less, COMPARISON),
    ("<=", Binary::AtMost, COMPARISON),
    (">", Binary::Greater, COMPARISON),
    (">=", Binary::AtLeast, COMPARISON),
    ("+", Binary::Add, 6),
    ("-", Binary::Subtract, 6),
    ("*", Binary::Multiply, 7),
    ("/", Binary::Divide, 7),
    ("%", Binary::Remainder, 7),
    ("^", Binary::Power, 9),
];

impl Binary {
    /// As it is written.
    pub fn symbol(self) -> &'static str {
        OPERATORS.iter().find(|it| it.1 == self).map_or("", |it| it.0)
    }
}

impl Expr {
    /// Reads a scenario's expression. It is a script's, but a call can name its values, as in
    /// `events('Died', by = hero)`, and a field can be in quotes.
    pub fn query(text: &str) -> Result<Self, Error> {
        let mut tokens = Tokens::new(text);
        tokens.is_query = true;
        tokens.whole_expression()
    }

    pub(crate) fn new(kind: ExprKind, span: Span) -> Result<Self, Error> {
        let children = match &kind {
            ExprKind::Number(_) | ExprKind::Quoted(_) | ExprKind::Name(_) => &[],
            ExprKind::Negate(it)
            | ExprKind::Not(it)
            | ExprKind::Field(it, _)
            | ExprKind::Named(_, it) => std::slice::from_ref(&**it),
            ExprKind::Binary(_, both) | ExprKind::Index(both) => &both[..],
            ExprKind::Call(_, all) | ExprKind::List(all) => &all[..],
        };
        match 1 + children.iter().map(|it| it.height).max().unwrap_or(0) {
            height @ ..=MAX_NESTING => Ok(Self { kind, span, height }),
            _ => Err(too_deep(&span)),
        }
    }
}

fn too_deep(span: &Span) -> Error {
    Error::new(format!("an expression can be nested {MAX_NESTING} deep at most"), span)
        .advise("make it simpler")
}

enum Operator {
    Negate,
    Not,
    Name(Word),
    Binary(Binary),
}

enum Bracket {
    Group,
    Call(Word),
    List,
    Index,
}

/// An open bracket, with how high the two stacks stood when it opened.
struct Open {
    bracket: Bracket,
    span: Span,
    operators: usize,
    operands: usize,
}

impl Open {
    fn closer(&self) -> &'static str {
        if matches!(self.bracket, Bracket::Group | Bracket::Call(_)) { ")" } else { "]" }
    }

    fn takes_many(&self) -> bool {
        matches!(self.bracket, Bracket::Call(_) | Bracket::List)
    }
}

#[derive(Default)]
struct Yard {
    operands: Vec<Expr>,
    operators: Vec<(Operator, u8, Span)>,
    open: Vec<Open>,
}

impl Yard {
    fn pop(&mut self) -> Expr {
        self.operands.pop().expect("operands and operators alternate")
    }

    fn push(&mut self, kind: ExprKind, span: Span) -> Result<(), Error> {
        self.operands.push(Expr::new(kind, span)?);
        Ok(())
    }

    /// The binding of the last operator within the innermost bracket.
    fn waiting(&self) -> Option<u8> {
        let floor = self.open.last().map_or(0, |open| open.operators);
        self.operators[floor..].last().map(|&(_, binding, _)| binding)
    }

    /// Applies the waiting operators that bind more tightly than `binding`.
    fn reduce(&mut self, binding: u8) -> Result<(), Error> {
        while self.waiting().is_some_and(|waiting| waiting > binding) {
            let (operator, _, span) = self.operators.pop().expect("one is waiting");
            let right = self.pop();
            let end = right.span.end;
            let (start, kind) = match operator {
                Operator::Negate => (span.start, ExprKind::Negate(right.into())),
                Operator::Not => (span.start, ExprKind::Not(right.into())),
                Operator::Name(name) => (name.span.start, ExprKind::Named(name, right.into())),
                Operator::Binary(binary) => {
                    let left = self.pop();
                    (left.span.start, ExprKind::Binary(binary, [left, right].into()))
                }
            };
            self.push(kind, start..end)?;
        }
        Ok(())
    }

    fn open(&mut self, bracket: Bracket, span: Span) -> Result<(), Error> {
        if self.open.len() >= MAX_NESTING {
            return Err(too_deep(&span));
        }
        let (operators, operands) = (self.operators.len(), self.operands.len());
        self.open.push(Open { bracket, span, operators, operands });
        Ok(())
    }

    fn close(&mut self, end: usize) -> Result<(), Error> {
        self.reduce(0)?;
        let Open { bracket, span, operands, .. } = self.open.pop().expect("one is open");
        let (start, kind) = match bracket {
            Bracket::Group => (span.start, self.pop().kind),
            Bracket::List => (span.start, ExprKind::List(self.operands.split_off(operands))),
            Bracket::Call(name) => {
                (name.span.start, ExprKind::Call(name, self.operands.split_off(operands)))
            }
            Bracket::Index => {
                let (index, list) = (self.pop(), self.pop());
                (list.span.start, ExprKind::Index([list, index].into()))
            }
        };
        self.push(kind, start..end)
    }
}

impl Tokens<'_> {
    /// Stops before the first token that cannot go on with the expression.
    pub fn expression(&mut self) -> Result<Expr, Error> {
        let mut yard = Yard::default();
        loop {
            self.operand(&mut yard)?;
            if !self.operator(&mut yard)? {
                yard.reduce(0)?;
                return Ok(yard.pop());
            }
        }
    }

    /// Takes signs and opening brackets, up to and with a value.
    fn operand(&mut self, yard: &mut Yard) -> Result<(), Error> {
        loop {
            if !(yard.open.is_empty() && yard.operators.is_empty()) {
                self.skip_line_ends();
            }
            let list = yard.open.last().filter(|it| it.takes_many() && yard.waiting().is_none());
            let may_close = list.is_some_and(|it| it.closer() == self.text());
            let may_name = self.is_query && list.is_some_and(|it| it.closer() == ")");
            match (self.peek().clone(), self.text()) {
                (Token::Number(it), _) => return yard.push(ExprKind::Number(it), self.advance()),
                (Token::Quoted(it), _) => return yard.push(ExprKind::Quoted(it), self.advance()),
                _ if may_close => return yard.close(self.advance().end),
                (_, "+") => _ = self.advance(),
                (_, "-") => yard.operators.push((Operator::Negate, SIGN, self.advance())),
                (_, "not") => yard.operators.push((Operator::Not, NOT, self.advance())),
                (_, "(") => yard.open(Bracket::Group, self.advance())?,
                (_, "[") => yard.open(Bracket::List, self.advance())?,
                (Token::Word, _) if may_name && self.text_of_next() == "=" => {
                    yard.operators.push((Operator::Name(self.word("")?), NAMING, self.advance()));
                }
                (Token::Word, text) if self.text_of_next() == "(" => {
                    let name = if text == "if" { self.word("") } else { self.name("a value") }?;
                    yard.open(Bracket::Call(name), self.advance())?;
                }
                _ => {
                    let Word { text, span } = self.name("a value")?;
                    return yard.push(ExprKind::Name(text), span);
                }
            }
        }
    }

    /// Takes what follows a value, and returns whether another value must come.
    fn operator(&mut self, yard: &mut Yard) -> Result<bool, Error> {
        loop {
            let before = self.position;
            if !yard.open.is_empty() {
                self.skip_line_ends();
            }
            let text = self.text();
            if let Some(&(_, binary, binding)) = OPERATORS.iter().find(|it| it.0 == text) {
                yard.reduce(binding)?;
                if binding == COMPARISON && yard.waiting() == Some(COMPARISON) {
                    let error = Error::new("comparisons cannot be chained", &self.span());
                    return Err(error.advise("write `a < b and b < c`"));
                }
                // A power binds from right to left, so an earlier one goes on waiting.
                yard.reduce(binding - u8::from(binary != Binary::Power))?;
                yard.operators.push((Operator::Binary(binary), binding, self.advance()));
                return Ok(true);
            }
            match (text, yard.open.last()) {
                (".", _) => {
                    self.advance();
                    let is_quoted = self.is_query && matches!(self.peek(), Token::Quoted(_));
                    let read = if is_quoted { Self::quoted } else { Self::word };
                    let (whole, field) = (yard.pop(), read(self, "the name of a field")?);
                    let span = whole.span.start..field.span.end;
                    yard.push(ExprKind::Field(whole.into(), field), span)?;
                }
                ("[", _) => return yard.open(Bracket::Index, self.advance()).map(|()| true),
                (_, None) => return Ok(false),
                (",", Some(open)) if open.takes_many() => {
                    self.advance();
                    return yard.reduce(0).map(|()| true);
                }
                (_, Some(open)) if text == open.closer() => yard.close(self.advance().end)?,
                (_, Some(open)) if self.position > before || self.is_at_end() => {
                    self.position = before;
                    let error = Error::new("this bracket is never closed", &open.span);
                    return Err(error.advise(format!("add `{}`", open.closer())));
                }
                (_, Some(open)) => return Err(self.unexpected(&format!("`{}`", open.closer()))),
            }
        }
    }
}

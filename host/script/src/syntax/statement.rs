//! The lines of a handler or function.

use super::{Binary, Expr, Parser, Span, Word};
use crate::{Error, Type};

/// How deep braces can be nested. Whatever walks statements may recurse.
const MAX_DEPTH: usize = 32;

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    /// Its first token.
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    Let(Word, Option<Type>, Expr),
    /// With the operator of `+=` and its kin.
    Assign(Expr, Option<Binary>, Expr),
    /// Each condition with its body, and the body after the last `else`.
    If(Vec<(Expr, Vec<Statement>)>, Vec<Statement>),
    While(Expr, Vec<Statement>),
    /// Over a list, or from one number to another.
    For(Word, Expr, Option<Expr>, Vec<Statement>),
    Return(Option<Expr>),
    Break,
    Continue,
    Emit(Word, Vec<(Word, Expr)>),
    Do(Expr),
}

const ASSIGNMENTS: &[(&str, Option<Binary>)] = &[
    ("=", None),
    ("+=", Some(Binary::Add)),
    ("-=", Some(Binary::Subtract)),
    ("*=", Some(Binary::Multiply)),
    ("/=", Some(Binary::Divide)),
];

/// What other languages start a line with.
const HABITS: &[(&str, &str)] = &[
    ("var", "write `let`"),
    ("local", "write `let`"),
    ("elif", "write `else if`"),
    ("elseif", "write `else if`"),
    ("state", "declare state outside any handler"),
    ("tuning", "declare tuning outside any handler"),
];

pub(super) fn unclosed(brace: &Span) -> Error {
    Error::new("this `{` is never closed", brace).advise("add a `}` where it should end")
}

impl Parser<'_> {
    /// Statements in braces. A mistake among them is reported, and the rest are read.
    pub(super) fn body(&mut self) -> Result<Vec<Statement>, Error> {
        if self.depth >= MAX_DEPTH {
            let message = format!("braces can be nested {MAX_DEPTH} deep at most");
            let error = Error::new(message, &self.tokens.span());
            self.tokens.skip_rest();
            return Err(error.advise("move a part into a function"));
        }
        let brace = self.open_brace()?;
        let mut statements = Vec::new();
        self.depth += 1;
        loop {
            while self.tokens.take("\n") || self.tokens.take(";") {}
            if self.tokens.take("}") {
                break;
            }
            if self.tokens.is_at_end() || self.is_before_word(&["on", "modify", "fn"]) {
                self.report(unclosed(&brace));
                break;
            }
            match self.statement() {
                Ok(statement) => statements.push(statement),
                Err(error) => self.recover(error),
            }
        }
        self.depth -= 1;
        Ok(statements)
    }

    /// It may stand on a line of its own.
    pub(super) fn open_brace(&mut self) -> Result<Span, Error> {
        if self.tokens.text() == "\n" && self.tokens.text_of_next() == "{" {
            self.tokens.advance();
        }
        self.tokens.expect("{")
    }

    /// Whether one of these comes next and then a word, as in no statement of ours.
    fn is_before_word(&self, words: &[&str]) -> bool {
        words.contains(&self.tokens.text())
            && self.tokens.text_of_next().starts_with(char::is_alphabetic)
    }

    /// Ends a line that ends with a body, unless that lacked its `}`, which has been reported.
    pub(super) fn end_line(&self) -> Result<(), Error> {
        if self.is_before_word(&["on", "modify", "fn"]) { Ok(()) } else { self.tokens.end_line() }
    }

    fn recover(&mut self, error: Error) {
        self.report(error);
        while !self.tokens.is_at_line_end() {
            if self.tokens.text() != "{" {
                self.tokens.advance();
            } else if let Err(error) = self.body() {
                self.report(error);
            }
        }
    }

    fn statement(&mut self) -> Result<Statement, Error> {
        let span = self.tokens.span();
        if let Some((word, help)) = HABITS.iter().find(|(word, _)| self.is_before_word(&[word])) {
            return Err(Error::new(format!("`{word}` means nothing here"), &span).advise(*help));
        }
        let kind = if self.tokens.take("let") {
            let name = self.tokens.new_name("a name")?;
            let ty = self.tokens.take(":").then(|| self.tokens.value_type()).transpose()?;
            self.tokens.expect("=")?;
            StatementKind::Let(name, ty, self.tokens.expression()?)
        } else if self.tokens.take("if") {
            self.branches()?
        } else if self.tokens.take("while") {
            StatementKind::While(self.tokens.expression()?, self.body()?)
        } else if self.tokens.take("for") {
            let name = self.tokens.new_name("a name")?;
            self.tokens.expect("in")?;
            let first = self.tokens.expression()?;
            let last = self.tokens.take("to").then(|| self.tokens.expression()).transpose()?;
            StatementKind::For(name, first, last, self.body()?)
        } else if self.tokens.take("return") {
            let has_value = !self.tokens.is_at_line_end();
            StatementKind::Return(has_value.then(|| self.tokens.expression()).transpose()?)
        } else if self.tokens.take("break") {
            StatementKind::Break
        } else if self.tokens.take("continue") {
            StatementKind::Continue
        } else if self.tokens.take("emit") {
            self.emit()?
        } else {
            let target = self.tokens.expression()?;
            match ASSIGNMENTS.iter().find(|(symbol, _)| self.tokens.take(symbol)) {
                Some(&(_, by)) => StatementKind::Assign(target, by, self.tokens.expression()?),
                None => StatementKind::Do(target),
            }
        };
        self.end_line().map(|()| Statement { kind, span })
    }

    fn branches(&mut self) -> Result<StatementKind, Error> {
        let mut arms = Vec::new();
        loop {
            arms.push((self.tokens.expression()?, self.body()?));
            let end = self.tokens.position;
            self.tokens.skip_line_ends();
            if !self.tokens.take("else") {
                self.tokens.position = end;
                return Ok(StatementKind::If(arms, Vec::new()));
            }
            if !self.tokens.take("if") {
                return Ok(StatementKind::If(arms, self.body()?));
            }
        }
    }

    fn emit(&mut self) -> Result<StatementKind, Error> {
        let event = self.tokens.name("the name of an event")?;
        self.tokens.expect("(")?;
        let fields = self.tokens.up_to_bracket(|tokens| {
            let name = tokens.word("the name of a field")?;
            tokens.expect("=").map_err(|it| it.advise("write each as `field = value`"))?;
            Ok((name, tokens.expression()?))
        })?;
        Ok(StatementKind::Emit(event, fields))
    }
}

//! A cursor over the tokens of a text.

use super::lexer::{Token, lex};
use super::{Expr, Span, Word};
use crate::Error;

/// Words that cannot be names.
const KEYWORDS: &[&str] = &[
    "and", "or", "not", "let", "if", "else", "while", "for", "in", "return", "break", "continue",
    "fn", "emit",
];

pub struct Tokens<'a> {
    pub(super) source: &'a str,
    tokens: Vec<(Token, Span)>,
    pub(super) position: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, tokens: lex(source), position: 0 }
    }

    fn at(&self, position: usize) -> &(Token, Span) {
        &self.tokens[position.min(self.tokens.len() - 1)]
    }

    pub(super) fn peek(&self) -> &Token {
        &self.at(self.position).0
    }

    pub(super) fn span(&self) -> Span {
        self.at(self.position).1.clone()
    }

    /// The token as it was written.
    pub(super) fn text(&self) -> &'a str {
        &self.source[self.span()]
    }

    pub(super) fn text_of_next(&self) -> &'a str {
        &self.source[self.at(self.position + 1).1.clone()]
    }

    pub(super) fn advance(&mut self) -> Span {
        let span = self.span();
        self.position = (self.position + 1).min(self.tokens.len() - 1);
        span
    }

    pub(super) fn take(&mut self, text: &str) -> bool {
        let found = self.text() == text;
        if found {
            self.advance();
        }
        found
    }

    pub(super) fn skip_line_ends(&mut self) {
        while self.take("\n") {}
    }

    /// Any word, as may follow a dot.
    pub(super) fn word(&mut self, wanted: &str) -> Result<Word, Error> {
        match self.peek() {
            Token::Word => Ok(Word { text: self.text().into(), span: self.advance() }),
            _ => Err(self.unexpected(wanted)),
        }
    }

    /// A word that is no keyword.
    pub(super) fn name(&mut self, wanted: &str) -> Result<Word, Error> {
        match KEYWORDS.contains(&self.text()) {
            true => Err(self.unexpected(wanted)),
            false => self.word(wanted),
        }
    }

    /// The whole text as one expression, on however many lines.
    pub fn formula(mut self) -> Result<Expr, Error> {
        self.tokens.retain(|(token, _)| *token != Token::LineEnd);
        let expr = self.expression()?;
        match self.peek() {
            Token::End => Ok(expr),
            _ => Err(self.unexpected("an operator such as `+`")),
        }
    }

    pub(super) fn unexpected(&self, wanted: &str) -> Error {
        let found = match self.peek() {
            Token::Bad(error) => return (**error).clone(),
            Token::LineEnd => "the line ends".into(),
            Token::End => "the text ends".into(),
            _ => format!("found `{}`", self.text()),
        };
        decimal_comma(self.source, self.span().start).unwrap_or_else(|| {
            let help = match self.text() {
                "=" => Some("to compare, write `==`".into()),
                ")" | "]" => Some("check that the brackets match".into()),
                _ => None,
            };
            Error::new(format!("expected {wanted}, but {found}"), &self.span()).help(help)
        })
    }
}

/// The error for a comma at `at`, if it stands between two digits.
pub fn decimal_comma(source: &str, at: usize) -> Option<Error> {
    let (before, after) = source.split_at_checked(at)?;
    let after = after.strip_prefix(',')?;
    let is_digit = |it: char| it.is_ascii_digit();
    let whole = &before[before.trim_end_matches(is_digit).len()..];
    let fraction = &after[..after.len() - after.trim_start_matches(is_digit).len()];
    let span = at - whole.len()..at + 1 + fraction.len();
    let error = Error::new("a number is written with a decimal point, not a comma", &span);
    (!whole.is_empty() && !fraction.is_empty())
        .then(|| error.advise(format!("write `{whole}.{fraction}`")))
}

//! What a script declares: blocks of state, tuning, handlers and functions, and its own records.

use super::statement::{body, end_line, open_brace, unclosed};
use super::variable::{Constants, value_type, variable};
use crate::error::{Error, MAX_ERRORS};
use crate::syntax::{
    Block, Expr, ExprKind, Function, Handler, RecordDeclaration, Role, Script, Statement, Tokens,
    When, decimal_comma,
};
use crate::types::Type;
use emberkeep_files::suggest;
use std::collections::BTreeSet;

/// The longest script, in bytes.
const MAX_LENGTH: usize = 256 << 10;
const MAX_CONSTANTS: usize = 256;

const MEMBERS: [&str; 5] = ["state", "tuning", "on", "modify", "fn"];
const OUTER: [&str; 5] = ["use", "const", "event", "component", "override"];

impl Script {
    /// Reads a script whose blocks may be of these kinds, or gives all its mistakes.
    pub fn parse(source: &str, kinds: &[&str]) -> Result<Self, Vec<Error>> {
        if source.len() > MAX_LENGTH {
            let message = format!("a script can be {} KiB long at most", MAX_LENGTH >> 10);
            return Err(vec![Error::new(message, &(0..0)).advise("split it into several files")]);
        }
        let constants = Constants { source, values: Vec::new() };
        let mut parser =
            Parser { tokens: Tokens::new(source), constants, wrapping: ["original".into()].into() };
        let mut script = Self {
            source: source.into(),
            uses: Vec::new(),
            constants: Vec::new(),
            records: Vec::new(),
            blocks: vec![Block::default()],
        };
        while parser.lines(|parser| parser.item(&mut script, kinds)) {
            let brace = parser.tokens.advance();
            parser.tokens.report(Error::new("this `}` closes nothing", &brace));
        }
        let (mut errors, constants) = (parser.tokens.errors, parser.constants.values);
        errors.truncate(MAX_ERRORS);
        errors.sort_by_key(|error| error.span.start);
        if errors.is_empty() { Ok(Self { constants, ..script }) } else { Err(errors) }
    }
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    constants: Constants<'a>,
    /// The functions that lead to `original`.
    wrapping: BTreeSet<String>,
}

impl Parser<'_> {
    /// Reads lines with `each`, and returns whether it stopped at a `}` rather than at the end.
    fn lines(&mut self, mut each: impl FnMut(&mut Self) -> Result<(), Error>) -> bool {
        loop {
            while self.tokens.take("\n") || self.tokens.take(";") {}
            if self.tokens.is_at_line_end() {
                return !self.tokens.is_at_end();
            }
            if let Err(error) = each(self) {
                self.tokens.report(error);
                self.tokens.skip_rest();
            }
        }
    }

    fn braced(&mut self, each: impl FnMut(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        let brace = open_brace(&mut self.tokens)?;
        self.lines(each);
        self.tokens.expect("}").map(drop).map_err(|_| unclosed(&brace))
    }

    fn item(&mut self, script: &mut Script, kinds: &[&str]) -> Result<(), Error> {
        match self.tokens.text() {
            word if MEMBERS.contains(&word) => return self.member(&mut script.blocks[0], kinds),
            "use" => {
                self.tokens.advance();
                script.uses.push(self.tokens.quoted("a name such as \"mod:Event\"")?);
            }
            "const" => self.constant()?,
            "event" => script.records.push(self.record(Role::Event)?),
            "component" => script.records.push(self.record(Role::Component)?),
            word if word == "override" || kinds.contains(&word) => {
                let is_override = self.tokens.take("override");
                let is_outright = is_override && self.tokens.take("all");
                if !kinds.contains(&self.tokens.text()) {
                    return Err(self.tokens.unexpected("a kind of block, such as `enemy`"));
                }
                let head = Some((self.tokens.word("")?, self.tokens.definition_name()?));
                if is_override && self.tokens.text() == ":" {
                    return Err(self.tokens.unexpected("`{`").advise("put the id in quotes"));
                }
                let mut block = Block { head, is_override, is_outright, ..Block::default() };
                self.braced(|parser| parser.member(&mut block, kinds))?;
                script.blocks.push(block);
            }
            word => {
                let known = MEMBERS.iter().chain(&OUTER).chain(kinds).copied();
                let error = self.tokens.unexpected("a block such as `enemy bat {`, or a handler");
                return Err(error.help(stray(word, known)));
            }
        }
        self.tokens.end_line()
    }

    fn constant(&mut self) -> Result<(), Error> {
        self.tokens.advance();
        let name = self.tokens.new_name("a name")?;
        self.tokens.expect("=")?;
        let value = Expr::read(&mut self.tokens)?;
        if self.constants.values.len() >= MAX_CONSTANTS {
            let message = format!("a script can have {MAX_CONSTANTS} constants at most");
            return Err(Error::new(message, &name.span));
        }
        let value = match value.kind {
            text @ ExprKind::Quoted(_) => text,
            _ => ExprKind::Number(self.constants.number(&value)?),
        };
        self.constants.values.push((name, value));
        Ok(())
    }

    fn record(&mut self, role: Role) -> Result<RecordDeclaration, Error> {
        self.tokens.advance();
        let (name, mut fields) = (self.tokens.name("a name")?, Vec::new());
        if !name.text.starts_with(char::is_uppercase) {
            let message = "the name of an event or component starts with a capital";
            return Err(Error::new(message, &name.span));
        }
        self.braced(|parser| {
            fields.push(variable(&mut parser.tokens, &parser.constants)?);
            let is_decimal = decimal_comma(parser.tokens.source, parser.tokens.span().start);
            if is_decimal.is_none() && parser.tokens.take(",") {
                Ok(())
            } else {
                parser.tokens.end_line()
            }
        })?;
        Ok(RecordDeclaration { role, name, fields })
    }

    fn member(&mut self, block: &mut Block, kinds: &[&str]) -> Result<(), Error> {
        let word = self.tokens.text();
        if !MEMBERS.contains(&word) {
            let error = self.tokens.unexpected("`state`, `tuning`, `on`, `modify` or `fn`");
            return Err(match OUTER.contains(&word) || kinds.contains(&word) {
                true => error.advise("this belongs outside any block: is a `}` missing above?"),
                false => error.help(stray(word, MEMBERS)),
            });
        }
        self.tokens.advance();
        match word {
            "state" => block.state.push(variable(&mut self.tokens, &self.constants)?),
            "tuning" => block.tuning.push(variable(&mut self.tokens, &self.constants)?),
            "fn" => block.functions.push(self.function()?),
            _ => block.handlers.push(self.handler(word == "modify")?),
        }
        end_line(&self.tokens)
    }

    fn function(&mut self) -> Result<Function, Error> {
        let name = self.tokens.name("a name")?;
        self.tokens.expect("(")?;
        let mut named = BTreeSet::new();
        let parameters = self.tokens.up_to_bracket(|tokens| {
            let name = tokens.new_name("a name")?;
            if !named.insert(name.text.clone()) {
                return Err(Error::new(format!("`{}` is declared twice", name.text), &name.span));
            }
            Ok((name, if tokens.take(":") { value_type(tokens)? } else { Type::Number }))
        })?;
        let result =
            if self.tokens.take("->") { value_type(&mut self.tokens)? } else { Type::Nothing };
        let (body, wraps) = self.body()?;
        self.wrapping.extend(wraps.then(|| name.text.clone()));
        Ok(Function { name, parameters, result, body })
    }

    fn handler(&mut self, modifies: bool) -> Result<Handler, Error> {
        let caused = self.tokens.take("caused");
        let name = self.tokens.name("a phase such as `think`, or an event such as `Damage`")?;
        if self.tokens.text() == ":" {
            let error = self.tokens.unexpected("`{`");
            return Err(error.advise("name another mod's event at the top: `use \"mod:Event\"`"));
        }
        let mut parameter = None;
        if self.tokens.take("(") && !self.tokens.take(")") {
            parameter = Some(self.tokens.new_name("a name for the event")?);
            self.tokens.expect(")")?;
        }
        let when = match modifies {
            true => When::Before,
            false if name.text.starts_with(char::is_lowercase) => When::Phase,
            false => When::After,
        };
        let (body, wraps) = self.body()?;
        Ok(Handler { when, name, caused, wraps, parameter, body })
    }

    /// Also whether it names `original`, or a function above that does.
    fn body(&mut self) -> Result<(Vec<Statement>, bool), Error> {
        let start = self.tokens.span().start;
        let body = body(&mut self.tokens, 0)?;
        let text = &self.tokens.source[start..self.tokens.span().start.max(start)];
        let wraps =
            crate::lex(text).into_iter().any(|(_, span)| self.wrapping.contains(&text[span]));
        Ok((body, wraps))
    }
}

/// Advice on a word that starts a line where a declaration should.
fn stray<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    match word {
        "let" | "var" => Some("outside a handler, write `state` or `const`".into()),
        "function" | "def" | "func" => Some("write `fn`".into()),
        _ if word.starts_with(char::is_alphabetic) => {
            suggest(word, known).or(Some("code goes in a handler, such as `on think { … }`".into()))
        }
        _ => None,
    }
}

//! What a script declares: blocks of state, tuning, handlers and functions, and its own records.

use super::statement::unclosed;
use super::{ExprKind, MAX_ERRORS, Parser, Statement, Tokens, Variable, Word};
use crate::{Error, Type, suggest};
use std::collections::BTreeSet;

/// The longest script, in bytes.
const MAX_LENGTH: usize = 256 << 10;
const MAX_CONSTANTS: usize = 256;

/// One file, parsed. Its names are not yet resolved.
#[derive(Debug)]
pub struct Script {
    pub(crate) source: String,
    /// Each is `mod:Type`.
    pub(crate) uses: Vec<Word>,
    /// Each is a number or a text.
    pub(crate) constants: Vec<(Word, ExprKind)>,
    /// Its own events and components.
    pub records: Vec<RecordDeclaration>,
    /// The first holds all that stands outside any block.
    pub blocks: Vec<Block>,
}

/// The code behind one definition, or a file's own.
#[derive(Debug, Default)]
pub struct Block {
    /// Its kind, such as `enemy`, and its name.
    pub head: Option<(Word, Word)>,
    /// What the host keeps for it.
    pub state: Vec<Variable>,
    /// What it reads from data files.
    pub tuning: Vec<Variable>,
    /// What the host calls.
    pub handlers: Vec<Handler>,
    pub(crate) functions: Vec<Function>,
}

/// What a record is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Role {
    Component,
    Event,
}

/// `event Name { … }` or `component Name { … }`.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct RecordDeclaration {
    pub role: Role,
    pub name: Word,
    pub fields: Vec<Variable>,
}

/// Code that the host calls.
#[derive(Debug)]
pub struct Handler {
    /// When.
    pub when: When,
    /// The phase or the event.
    pub name: Word,
    /// Whether it is for the events that its entity causes, rather than those that happen to it.
    pub caused: bool,
    /// What its body calls the event.
    pub(crate) parameter: Option<Word>,
    pub(crate) body: Vec<Statement>,
}

/// When a handler runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    /// In a phase of each tick.
    Phase,
    /// Before an event takes effect.
    Before,
    /// After it has.
    After,
}

#[derive(Debug)]
pub struct Function {
    pub name: Word,
    pub parameters: Vec<(Word, Type)>,
    pub result: Type,
    pub body: Vec<Statement>,
}

const MEMBERS: [&str; 5] = ["state", "tuning", "on", "modify", "fn"];
const OUTER: [&str; 4] = ["use", "const", "event", "component"];

impl Script {
    /// Reads a script whose blocks may be of these kinds, or gives all its mistakes.
    pub fn parse(source: &str, kinds: &[&str]) -> Result<Self, Vec<Error>> {
        if source.len() > MAX_LENGTH {
            let message = format!("a script can be {} KiB long at most", MAX_LENGTH >> 10);
            return Err(vec![Error::new(message, &(0..0)).advise("split it into several files")]);
        }
        let (tokens, errors, constants) = (Tokens::new(source), Vec::new(), Vec::new());
        let mut parser = Parser { tokens, errors, depth: 0, constants };
        let mut script = Self {
            source: source.into(),
            uses: Vec::new(),
            constants: Vec::new(),
            records: Vec::new(),
            blocks: vec![Block::default()],
        };
        while parser.lines(|parser| parser.item(&mut script, kinds)) {
            let brace = parser.tokens.advance();
            parser.report(Error::new("this `}` closes nothing", &brace));
        }
        let Parser { mut errors, constants, .. } = parser;
        errors.truncate(MAX_ERRORS);
        errors.sort_by_key(|error| error.span.start);
        if errors.is_empty() { Ok(Self { constants, ..script }) } else { Err(errors) }
    }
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
                self.report(error);
                self.tokens.skip_rest();
            }
        }
    }

    fn braced(&mut self, each: impl FnMut(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        let brace = self.open_brace()?;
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
            word if kinds.contains(&word) => {
                let head = (self.tokens.word("")?, self.tokens.definition_name()?);
                let mut block = Block { head: Some(head), ..Block::default() };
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
        let value = self.tokens.expression()?;
        if self.constants.len() >= MAX_CONSTANTS {
            let message = format!("a script can have {MAX_CONSTANTS} constants at most");
            return Err(Error::new(message, &name.span));
        }
        let value = match value.kind {
            text @ ExprKind::Quoted(_) => text,
            _ => ExprKind::Number(self.number(&value)?),
        };
        self.constants.push((name, value));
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
            fields.push(parser.variable()?);
            let is_decimal = super::decimal_comma(parser.tokens.source, parser.tokens.span().start);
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
            "state" => block.state.push(self.variable()?),
            "tuning" => block.tuning.push(self.variable()?),
            "fn" => block.functions.push(self.function()?),
            _ => block.handlers.push(self.handler(word == "modify")?),
        }
        self.end_line()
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
            Ok((name, if tokens.take(":") { tokens.value_type()? } else { Type::Number }))
        })?;
        let result = if self.tokens.take("->") { self.tokens.value_type()? } else { Type::Nothing };
        Ok(Function { name, parameters, result, body: self.body()? })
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
        Ok(Handler { when, name, caused, parameter, body: self.body()? })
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

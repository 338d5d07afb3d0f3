//! From trees to bytecode: resolves every name and checks every type.

mod assign;
mod call;
mod condition;
mod environment;
mod expression;
mod place;
mod statement;
mod writer;

pub use call::built_in_names;
pub use environment::{BlockId, Content, Environment, Field, Record};

use crate::machine::program::{Op, Program, Routine};
use crate::syntax::{ExprKind, Function, Handler, MAX_ERRORS, Role, Script, When};
use crate::{Error, Type, Word};
use std::collections::BTreeMap;
use writer::Writer;

/// A function, by the block that it is private to, if any, and its name.
type FunctionKey<'a> = (Option<BlockId>, &'a str);

/// What all the files of a mod share.
struct Shared<'a> {
    /// Each with the number of its routine.
    functions: BTreeMap<FunctionKey<'a>, (u32, &'a Function)>,
    constants: BTreeMap<&'a str, &'a ExprKind>,
    /// `mod:Type` by `Type`.
    uses: BTreeMap<&'a str, &'a str>,
    properties: Vec<Field>,
}

/// Compiles the scripts of one mod, or gives all their mistakes, each with the index of its script.
pub fn compile(
    scripts: &[&Script],
    environment: &mut dyn Environment,
) -> Result<Program, Vec<(usize, Error)>> {
    let (mut program, mut errors) = (Program::default(), Vec::new());
    let shared = Shared::of(scripts, environment, &mut errors);
    for (file, script) in scripts.iter().enumerate() {
        let line_ends: Vec<_> = script.source.match_indices('\n').map(|(at, _)| at).collect();
        for (index, block) in script.blocks.iter().enumerate() {
            let id = BlockId { file, block: index };
            let variables = environment.variables(id);
            let functions = block.functions.iter().map(Ok);
            for routine in functions.chain(block.handlers.iter().map(Err)) {
                if errors.len() >= MAX_ERRORS {
                    break;
                }
                let text = (&*script.source, &line_ends[..]);
                let mut writer =
                    Writer::new(&mut program, environment, &shared, text, id, &variables);
                match routine {
                    Ok(function) => writer.function(function),
                    Err(handler) => writer.handler(handler),
                }
                errors.extend(writer.errors.into_iter().map(|error| (file, error)));
            }
        }
    }
    errors.sort_by_key(|(file, error)| (*file, error.span.start));
    errors.dedup();
    errors.truncate(MAX_ERRORS);
    if errors.is_empty() { Ok(program) } else { Err(errors) }
}

impl<'a> Shared<'a> {
    fn of(
        scripts: &[&'a Script],
        environment: &mut dyn Environment,
        errors: &mut Vec<(usize, Error)>,
    ) -> Self {
        let (functions, constants, uses) = Default::default();
        let mut this = Self { functions, constants, uses, properties: environment.properties() };
        let mut number = 0;
        for (file, script) in scripts.iter().enumerate() {
            let mut twice = |name: &Word| {
                let error = Error::new(format!("`{}` is declared twice", name.text), &name.span);
                errors.push((file, error.advise("a mod's scripts share their names: rename one")));
            };
            for (name, value) in &script.constants {
                this.constants.insert(&name.text, value).inspect(|_| twice(name));
            }
            for (index, block) in script.blocks.iter().enumerate() {
                let owner = (index > 0).then_some(BlockId { file, block: index });
                for function in &block.functions {
                    let key = (owner, &*function.name.text);
                    this.functions
                        .insert(key, (number, function))
                        .inspect(|_| twice(&function.name));
                    number += 1;
                }
                number += block.handlers.len() as u32;
            }
            for used in &script.uses {
                let short = used.text.rsplit(':').next().unwrap_or_default();
                if this.uses.insert(short, &used.text).is_some_and(|it| it != used.text) {
                    twice(&Word { text: short.into(), span: used.span.clone() });
                }
            }
            let missing = script.uses.iter().filter_map(|it| environment.record(it, None).err());
            errors.extend(missing.take(MAX_ERRORS).map(|error| (file, error)));
        }
        this
    }

    /// The name of a record, with its mod if a `use` gave one.
    fn qualify(&self, name: &Word) -> Word {
        let text = self.uses.get(&*name.text).copied().unwrap_or(&name.text);
        Word { text: text.into(), span: name.span.clone() }
    }
}

impl Writer<'_> {
    fn begin(&mut self, name: String, at: &Word) -> u32 {
        let start = self.program.ops.len() as u32;
        self.program.routines.push(Routine { name, file: self.block.file, start });
        self.at(&at.span);
        self.program.routines.len() as u32 - 1
    }

    fn function(&mut self, function: &Function) {
        self.begin(format!("fn {}", function.name.text), &function.name);
        self.result = function.result.clone();
        for (name, ty) in &function.parameters {
            let declared = self.allocate().and_then(|it| self.declare(name, it, Some(ty.clone())));
            self.report(declared);
        }
        self.body(&function.body);
        self.at(&function.name.span);
        self.push(if self.result == Type::Nothing {
            Op::Return { value: 0 }
        } else {
            Op::NoResult
        });
    }

    fn handler(&mut self, handler: &Handler) {
        let verb = if handler.when == When::Before { "modify" } else { "on" };
        let caused = if handler.caused { " caused" } else { "" };
        let number = self.begin(format!("{verb}{caused} {}", handler.name.text), &handler.name);
        let name = self.shared.qualify(&handler.name);
        let handled = self.environment.handle(self.block, handler, &name, number);
        let event = handler.parameter.as_ref().map(|parameter| {
            if handled.is_ok() && handler.when == When::Phase {
                let error = Error::new("a phase gives its handler no value", &parameter.span);
                self.errors.push(error.advise(format!("write `on {} {{`", name.text)));
            }
            (parameter.text.clone(), self.environment.record(&name, Some(Role::Event)).ok())
        });
        (self.event, self.when) = (event, Some(handler.when));
        self.report(handled);
        self.body(&handler.body);
        self.push(Op::Return { value: 0 });
    }
}

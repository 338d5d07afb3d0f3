//! Calls: of the script's own functions, the language's, and the host's.

use super::writer::{Operand, Writer};
use crate::error::{Error, Span};
use crate::machine::built_in;
use crate::machine::program::{Op, Part, Register};
use crate::math::{self, Math};
use crate::signature::{Form, MAX_VALUES, Signature, type_of};
use crate::syntax::{Expr, ExprKind, Function, Role, When, Word, decimal_comma};
use crate::types::Type;
use emberkeep_files::suggest;
use std::sync::LazyLock;

static BUILT_IN: LazyLock<Vec<Signature>> =
    LazyLock::new(|| built_in::FUNCTIONS.iter().map(|(text, _)| Signature::new(text)).collect());

/// The names of the functions and properties that any script has, whatever its host.
pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    let names = math::FUNCTIONS.iter().map(|it| it.0).chain(BUILT_IN.iter().map(|it| it.name));
    names.filter(|name| name.starts_with(char::is_alphabetic))
}

/// A function that is not written in a script.
#[derive(Clone, Copy)]
struct Native {
    signature: &'static Signature,
    number: usize,
    is_hosts: bool,
}

impl<'a> Writer<'a> {
    fn all_natives(&self) -> impl Iterator<Item = Native> + use<> {
        let table = |all: &'static [Signature], is_hosts| {
            all.iter().enumerate().map(move |(number, signature)| Native {
                signature,
                number,
                is_hosts,
            })
        };
        table(&BUILT_IN, false).chain(table(self.environment.functions(), true))
    }

    pub fn natives(&self, form: Form) -> impl Iterator<Item = &'static str> + use<> {
        self.all_natives().filter(move |it| it.signature.form == form).map(|it| it.signature.name)
    }

    pub fn properties_of(&self, ty: &Type) -> Vec<&'a str> {
        let properties =
            self.all_natives().map(|it| it.signature).filter(|it| it.form == Form::Property);
        properties.filter(|it| type_of(it.parameters[0].1, ty) == *ty).map(|it| it.name).collect()
    }

    pub fn function_names(&self) -> impl Iterator<Item = &str> {
        let visible =
            self.shared.functions.keys().filter(|(of, _)| of.is_none_or(|it| it == self.block));
        let natives = self.natives(Form::Call).chain(math::FUNCTIONS.iter().map(|it| it.0));
        let natives = natives.filter(|name| name.starts_with(char::is_alphabetic));
        visible.map(|(_, name)| *name).chain(natives.map(|it| it as &str))
    }

    /// Calls the native function that takes these values.
    pub fn apply(
        &mut self,
        name: &str,
        values: &[Operand],
        output: (Register, Option<Register>),
    ) -> Result<Operand, Error> {
        let takes = |Signature { parameters, .. }: &Signature| match (parameters.first(), values) {
            (Some((_, sort)), [first, ..]) => first.ty.fits(&type_of(sort, &first.ty)),
            (first, values) => first.is_none() && values.is_empty(),
        };
        let mut named = self.all_natives().filter(|it| it.signature.name == name);
        let native = named.find(|it| takes(it.signature)).expect("the language relies on it");
        self.invoke(native, values, output)
    }

    fn invoke(
        &mut self,
        Native { signature, number, is_hosts }: Native,
        operands: &[Operand],
        output: (Register, Option<Register>),
    ) -> Result<Operand, Error> {
        let values: [_; MAX_VALUES] =
            std::array::from_fn(|index| operands.get(index).map_or(0, |it| it.register));
        let ty = type_of(signature.result, operands.first().map_or(&Type::Nothing, |it| &it.ty));
        self.produce(output, ty, |to| match is_hosts {
            true if signature.name == "is_due" => Op::IsDue { to, timer: values[0] },
            true => Op::Host { to, function: number as u16, values },
            false if signature.name == "length" => Op::Length { to, vector: values[0] },
            false => Op::BuiltIn { to, function: number as u8, values },
        })
    }

    /// A call that stands alone on its line.
    pub fn command(&mut self, name: &Word, values: &[Expr], span: &Span) -> Result<(), Error> {
        self.call(name, values, span, None, None)?;
        if self.own_function(name).is_none() && built_in_names().any(|it| it == name.text) {
            let help = format!("`{}` gives a new value: keep it with `x = …`", name.text);
            return Err(Error::new("this line does nothing", &name.span).advise(help));
        }
        Ok(())
    }

    /// A script's own come first, so that no function of a later host can break it.
    fn own_function(&self, name: &Word) -> Option<(u32, &'a Function)> {
        let find = |owner| self.shared.functions.get(&(owner, &*name.text)).copied();
        find(Some(self.block)).or_else(|| find(None))
    }

    pub fn call(
        &mut self,
        name: &Word,
        values: &[Expr],
        span: &Span,
        hint: Option<&Type>,
        into: Option<Register>,
    ) -> Result<Operand, Error> {
        if let Some((routine, function)) = self.own_function(name) {
            return self.call_own(routine, function, name, values, into);
        }
        if name.text == "if" {
            let wrong =
                |_| wrong_count(self.source, name, &["condition", "then", "otherwise"], values);
            return self.either(values.try_into().map_err(wrong)?, hint, into);
        }
        if let Some(&(_, function, parameters)) =
            math::FUNCTIONS.iter().find(|it| it.0 == name.text)
        {
            let count = parameters.len();
            if values.len() < count || (values.len() > count && !function.folds()) {
                return Err(wrong_count(self.source, name, parameters, values));
            }
            return self.call_math(function, values.split_at(count), span, into);
        }
        if name.text == "cancel" && self.when.is_some_and(|when| when != When::Before) {
            let error = Error::new("there is nothing to cancel here", &name.span);
            return Err(error.advise("only a `modify` handler runs before its event takes effect"));
        }
        let is_named =
            |it: &Native| it.signature.name == name.text && it.signature.form == Form::Call;
        let named: Vec<_> = self.all_natives().filter(is_named).collect();
        match (named.iter().find(|it| it.signature.takes(values.len())), named.last()) {
            (Some(&native), _) => self.call_native(native, name, values, into),
            (None, Some(last)) => {
                let parameters: Vec<_> = last.signature.parameters.iter().map(|it| it.0).collect();
                Err(wrong_count(self.source, name, &parameters, values))
            }
            (None, None) => Err(self.no_function(name)),
        }
    }

    fn no_function(&self, Word { text, span }: &Word) -> Error {
        let help = match &**text {
            "print" => Some("write `log`".into()),
            _ if self.natives(Form::Variable).any(|it| it == text) => {
                Some(format!("write `{text}` alone"))
            }
            _ if self.natives(Form::Property).any(|it| it == text) => {
                Some(format!("write `it.{text}`"))
            }
            _ if self.shared.functions.keys().any(|(_, it)| it == text) => {
                Some("it belongs to another block: move it outside to share it".into())
            }
            _ => suggest(text, self.function_names()),
        };
        Error::new(format!("there is no function `{text}`"), span).help(help)
    }

    fn call_own(
        &mut self,
        routine: u32,
        function: &Function,
        name: &Word,
        values: &[Expr],
        into: Option<Register>,
    ) -> Result<Operand, Error> {
        if values.len() != function.parameters.len() {
            let parameters: Vec<_> = function.parameters.iter().map(|it| &*it.0.text).collect();
            return Err(wrong_count(self.source, name, &parameters, values));
        }
        let first = self.top;
        for (value, (parameter, ty)) in values.iter().zip(&function.parameters) {
            let register = self.allocate()?;
            let given = self.value(value, Some(ty), Some(register))?;
            let help = (*ty == Type::Number).then(|| {
                format!(
                    "a parameter is a number, unless it says otherwise: `{}: type`",
                    parameter.text
                )
            });
            self.fit(given, value, ty).map_err(|error| error.help(help))?;
        }
        self.at(&name.span);
        self.push(Op::Call { routine, first });
        self.top = first;
        let result = Operand { register: self.allocate()?, ty: function.result.clone() };
        match into {
            Some(_) => self.produce((first, into), result.ty, |to| Op::Move { to, from: first }),
            None => Ok(result),
        }
    }

    fn call_math(
        &mut self,
        function: Math,
        (values, more): (&[Expr], &[Expr]),
        span: &Span,
        into: Option<Register>,
    ) -> Result<Operand, Error> {
        let (mark, mut registers) = (self.top, [0; 3]);
        for (register, value) in registers.iter_mut().zip(values) {
            *register = self.typed(value, &Type::Number, None)?.register;
        }
        for value in more {
            let fold = |to| Op::Math { to, function, values: registers };
            registers[0] = self.produce((mark, None), Type::Number, fold)?.register;
            registers[1] = self.typed(value, &Type::Number, None)?.register;
        }
        self.at(span);
        self.produce((mark, into), Type::Number, |to| Op::Math { to, function, values: registers })
    }

    fn call_native(
        &mut self,
        native: Native,
        name: &Word,
        values: &[Expr],
        into: Option<Register>,
    ) -> Result<Operand, Error> {
        let (mark, mut operands) = (self.top, Vec::<Operand>::new());
        for (index, (value, &(_, sort))) in
            values.iter().zip(&native.signature.parameters).enumerate()
        {
            let operand = match sort {
                "text" => {
                    self.phrase(&values[index..])?;
                    break;
                }
                "place" => self.place(value)?,
                "list" => self.list(value)?,
                "component" => self.component(value)?,
                "sought" => {
                    let ty = type_of(sort, &operands[0].ty);
                    operands.push(self.typed(value, &ty, None)?);
                    self.constant(built_in::likeness(&ty), Type::Nothing, None)?
                }
                _ => {
                    let ty = type_of(sort, operands.first().map_or(&Type::Nothing, |it| &it.ty));
                    match self
                        .quoted(value)
                        .filter(|_| sort.ends_with(" id") || sort.ends_with(" name"))
                    {
                        Some(text) if !matches!(ty, Type::List(_)) => {
                            let bits = self.environment.literal(&text, sort)?;
                            self.constant(bits, ty, None)?
                        }
                        _ => self.typed(value, &ty, None)?,
                    }
                }
            };
            operands.push(operand);
        }
        self.at(&name.span);
        self.invoke(native, &operands, (mark, into))
    }

    fn component(&mut self, value: &Expr) -> Result<Operand, Error> {
        let ExprKind::Name(text) = &value.kind else {
            return Err(Error::new("expected a component's name, such as `Health`", &value.span));
        };
        let name = self.shared.qualify(&Word { text: text.clone(), span: value.span.clone() });
        let record = self.environment.record(&name, Some(Role::Component))?;
        self.constant(record.handle.into(), Type::Nothing, None)
    }

    /// Leaves the values, joined, as the text of the next call.
    fn phrase(&mut self, values: &[Expr]) -> Result<(), Error> {
        let mut parts = Vec::new();
        for value in values {
            parts.push(match self.quoted(value) {
                Some(word) => Part::Text(word.text),
                None => self.value(value, None, None).map(|it| Part::Value(it.register, it.ty))?,
            });
        }
        self.push(Op::Phrase { index: self.program.phrases.len() as u32 });
        self.program.phrases.push(parts);
        Ok(())
    }
}

/// The error for a call with too few values or too many, as a decimal comma gives.
fn wrong_count(source: &str, name: &Word, parameters: &[&str], values: &[Expr]) -> Error {
    let (wanted, given) = (parameters.len(), values.len());
    let comma = values.iter().find_map(|value| decimal_comma(source, value.span.end));
    let plural = if wanted == 1 { "" } else { "s" };
    let message = format!("`{}` takes {wanted} value{plural}, not {given}", name.text);
    let usage = format!("write `{}({})`", name.text, parameters.join(", "));
    let help = match comma.filter(|_| given > wanted).and_then(|comma| comma.help) {
        Some(point) => format!("if that comma is a decimal point, {point}; otherwise {usage}"),
        None => usage,
    };
    Error::new(message, &name.span).advise(help)
}

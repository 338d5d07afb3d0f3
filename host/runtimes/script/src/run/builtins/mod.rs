//! The functions that the host gives to scripts: each with its signature and its cost in steps.
//!
//! Each is a thin call of the API's `Cx` or `Actor`, or where those would allocate, of the host
//! function behind them. A cost covers what the function sets off later in the tick, and never depends on who is watching.

/// Each entry is `"signature", cost, |caller, memory, values…| body;`.
macro_rules! functions {
    ($($signature:literal, $cost:expr, |$caller:pat_param, $memory:pat_param $(, $value:ident: $type:ty)*| $body:expr;)*) => {
        pub const FUNCTIONS: &[(&str, crate::run::caller::Builtin)] = &[$(($signature, |caller, _values, memory| {
            memory.charge($cost);
            let [$($value,)* ..] = *_values;
            $(let $value = <$type as super::values::Take>::take($value);)*
            let ($caller, $memory) = (caller, memory);
            super::values::Give::give($body)
        })),*];
    };
}

mod actions;
mod combat;
mod entities;
mod motion;
mod present;
mod room;
mod run;
mod screens;
mod space;
mod values;

use super::caller::Builtin;
use emberkeep_script::Signature;
use std::sync::LazyLock;

static TABLE: LazyLock<(Vec<Signature>, Vec<Builtin>)> = LazyLock::new(|| {
    let all = [
        run::FUNCTIONS,
        motion::FUNCTIONS,
        entities::FUNCTIONS,
        combat::FUNCTIONS,
        space::FUNCTIONS,
        room::FUNCTIONS,
        present::FUNCTIONS,
        actions::FUNCTIONS,
        screens::FUNCTIONS,
    ];
    all.concat().into_iter().map(|(text, function)| (Signature::new(text), function)).unzip()
});

/// The functions that the host gives to scripts.
pub fn signatures() -> &'static [Signature] {
    &TABLE.0
}

pub fn builtins() -> &'static [Builtin] {
    &TABLE.1
}

//! The functions that the host gives to scripts: each with its signature and its cost in steps.
//!
//! A cost covers what the function sets off later in the tick, and never depends on who is watching.

/// Each entry is `"signature", cost, |caller, memory, values…| body;`.
macro_rules! functions {
    ($($signature:literal, $cost:expr, |$caller:pat_param, $memory:pat_param $(, $value:ident: $type:ty)*| $body:expr;)*) => {
        pub const FUNCTIONS: &[(&str, super::Function)] = &[$(($signature, |caller, _values, memory| {
            memory.charge($cost);
            let [$($value,)* ..] = *_values;
            $(let $value = <$type as super::values::Take>::take($value);)*
            let ($caller, $memory) = (caller, memory);
            super::values::Give::give($body)
        })),*];
    };
}

mod combat;
mod entities;
mod motion;
mod present;
mod room;
mod run;
mod space;
mod values;

use super::caller::Caller;
use emberkeep_script::{Memory, Signature, Stop, Values};
use std::sync::LazyLock;

pub type Function = fn(&mut Caller<'_>, &Values, &mut Memory) -> Result<u64, Stop>;

static TABLE: LazyLock<(Vec<Signature>, Vec<Function>)> = LazyLock::new(|| {
    let all = [
        run::FUNCTIONS,
        motion::FUNCTIONS,
        entities::FUNCTIONS,
        combat::FUNCTIONS,
        space::FUNCTIONS,
        room::FUNCTIONS,
        present::FUNCTIONS,
    ];
    all.concat().into_iter().map(|(text, function)| (Signature::new(text), function)).unzip()
});

/// The functions that the host gives to scripts.
pub fn signatures() -> &'static [Signature] {
    &TABLE.0
}

pub fn functions() -> &'static [Function] {
    &TABLE.1
}

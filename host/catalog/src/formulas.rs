//! Numbers of the catalog that follow variables, such as the depth, during a run.

use emberkeep_api::Name;
use emberkeep_script::{Error, Formula};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The variable that is [`Run::depth`](emberkeep_api::Run::depth).
pub const DEPTH: Name = Name::new("depth");
/// How many different names one formula can read.
pub const MAX_INPUTS: usize = 16;

/// A number that mods publish for formulas to read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    /// What it is until a mod publishes it.
    pub default: f64,
    /// Where the run's store keeps it, under an id that no mod can have.
    pub store_key: String,
}

impl Variable {
    /// One that has not been published.
    pub fn new(name: &str, default: f64) -> Self {
        Self { default, store_key: format!("emberkeep:{name}") }
    }
}

/// What a number can be.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Bounds {
    pub min: f64,
    pub max: f64,
    pub grain: Grain,
}

/// What becomes of a formula's fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grain {
    /// It is kept.
    Real,
    /// The number is rounded to the nearest.
    Whole,
    /// Anything but 0 is 1.
    Switch,
}

impl Bounds {
    /// The value at its grain, or as an error the nearest that is in range.
    pub fn fit(&self, value: f64) -> Result<f64, f64> {
        let value = match self.grain {
            Grain::Real => value,
            Grain::Whole => value.round(),
            Grain::Switch => (value != 0.0).into(),
        };
        let nearest = value.max(self.min).min(self.max);
        if nearest == value { Ok(value) } else { Err(nearest) }
    }
}

/// What a name in a formula stands for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    /// The value so far.
    Base,
    /// The depth, or a variable that mods publish.
    Variable(Name),
    /// A setting, which stays as it is until the next reload.
    Constant(f64),
}

/// A formula, with its names resolved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Expression {
    /// As it is written.
    pub text: String,
    /// Compiled over `inputs`.
    pub formula: Formula,
    /// [`MAX_INPUTS`] at most.
    pub inputs: Vec<Input>,
}

impl Expression {
    /// The variables that it reads.
    pub fn variables(&self) -> impl Iterator<Item = Name> {
        self.inputs
            .iter()
            .filter_map(|it| if let Input::Variable(it) = *it { Some(it) } else { None })
    }

    /// Whether it can change during a run, given the same `base`.
    pub fn varies(&self) -> bool {
        self.variables().next().is_some()
    }

    /// Its value, which is finite.
    pub fn eval(&self, base: f64, variable: &dyn Fn(Name) -> f64) -> Result<f64, Error> {
        let mut values = [0.0; MAX_INPUTS];
        for (value, input) in values.iter_mut().zip(&self.inputs) {
            *value = match *input {
                Input::Base => base,
                Input::Variable(name) => variable(name),
                Input::Constant(constant) => constant,
            };
        }
        self.formula.eval(&values[..self.inputs.len()])
    }
}

/// One formula of those that are laid over each other to make a number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Step {
    pub expression: Arc<Expression>,
    pub bounds: Bounds,
    /// What it gives at depth 1, with every variable at its default.
    pub initial: f64,
}

/// Why a [`Step`] gave something other than its formula's value.
pub enum Trouble {
    /// It has none.
    Failed(Error),
    /// That is out of range, and this is the nearest.
    Clamped(f64),
}

impl Step {
    /// Its value. Whatever goes wrong, that is in range and depends on the arguments alone.
    pub fn apply(
        &self,
        base: f64,
        variable: &dyn Fn(Name) -> f64,
        report: &mut dyn FnMut(Trouble),
    ) -> f64 {
        let (value, trouble) =
            match self.expression.eval(base, variable).map(|it| self.bounds.fit(it)) {
                Ok(Ok(value)) => return value,
                Ok(Err(nearest)) => (nearest, Trouble::Clamped(nearest)),
                Err(error) => (self.initial, Trouble::Failed(error)),
            };
        report(trouble);
        value
    }
}

impl Trouble {
    /// What went wrong, and what is done instead.
    pub fn describe(&self, step: &Step, depth: u32) -> String {
        let text = &step.expression.text;
        match self {
            Self::Failed(Error { message, .. }) => {
                format!("`{text}` fails at depth {depth} ({message}), so its first value stands")
            }
            Self::Clamped(nearest) => {
                format!("`{text}` leaves its range at depth {depth}, so it is held at {nearest}")
            }
        }
    }
}

/// A number of a definition that follows variables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Varying {
    /// Where it goes.
    pub target: Target,
    /// The `base` of the first step.
    pub start: f64,
    /// Each is given the value of the one before.
    pub steps: Vec<Step>,
}

/// A number within a [`Def`](crate::Def).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Target {
    Stat(Name),
    Add(Name),
    Multiply(Name),
    Pool(Name),
    Radius,
    /// The width or the height of an outline that is a box.
    Side {
        axis: usize,
    },
    Corner {
        index: usize,
        axis: usize,
    },
    Lifetime,
    MaxStacks,
    Persistent,
    Tuning {
        offset: usize,
        encoding: Encoding,
    },
}

/// How a number is packed in a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Encoding {
    F32,
    F64,
    /// Of this many bytes. A `bool` is one of them.
    Integer(u8),
}

impl Encoding {
    /// Writes a value that is in the type's range to the start of `record`.
    pub fn write(self, value: f64, record: &mut [u8]) {
        let mut put = |bytes: &[u8]| record[..bytes.len()].copy_from_slice(bytes);
        match self {
            Self::F32 => put(&(value as f32).to_le_bytes()),
            Self::F64 => put(&value.to_le_bytes()),
            Self::Integer(bytes) => put(&(value as i128).to_le_bytes()[..usize::from(bytes)]),
        }
    }
}

/// Where a [`Step`] is written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Place {
    pub mod_id: String,
    pub file: String,
    pub line: u32,
}

//! Bytecode for a register machine.

use crate::math::{Binary, Math};
use crate::signature::MAX_VALUES;
use crate::types::Type;
use serde::{Deserialize, Serialize};

/// An index into the running routine's 256 registers, so that no access needs a check.
pub type Register = u8;

/// All the scripts of one mod, compiled.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Program {
    pub(crate) ops: Vec<Op>,
    /// The line of each op.
    pub(crate) lines: Vec<u32>,
    /// In the order of their ops.
    pub(crate) routines: Vec<Routine>,
    pub(crate) phrases: Vec<Vec<Part>>,
    /// For each `emit`, the host's handles of the event and of the fields that it gives.
    pub(crate) messages: Vec<(u32, Vec<u32>)>,
}

/// A handler or a function.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Routine {
    pub name: String,
    pub file: usize,
    pub start: u32,
}

/// A piece of a text that is put together as the script runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Text(String),
    Value(Register, Type),
}

/// Each reads all of its operands before it writes `to`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Op {
    Constant {
        to: Register,
        bits: u64,
    },
    Move {
        to: Register,
        from: Register,
    },
    Me {
        to: Register,
    },

    Add {
        to: Register,
        a: Register,
        b: Register,
    },
    Subtract {
        to: Register,
        a: Register,
        b: Register,
    },
    Multiply {
        to: Register,
        a: Register,
        b: Register,
    },
    Divide {
        to: Register,
        a: Register,
        b: Register,
    },
    Arithmetic {
        to: Register,
        operator: Binary,
        a: Register,
        b: Register,
    },
    Math {
        to: Register,
        function: Math,
        values: [Register; 3],
    },
    AddVectors {
        to: Register,
        a: Register,
        b: Register,
    },
    SubtractVectors {
        to: Register,
        a: Register,
        b: Register,
    },
    Scale {
        to: Register,
        vector: Register,
        factor: Register,
    },
    /// `.length`, which is too common to go through a call.
    Length {
        to: Register,
        vector: Register,
    },

    /// The same for `is_due`.
    IsDue {
        to: Register,
        timer: Register,
    },

    /// The others jump if their test comes out as `when`.
    Jump {
        target: u32,
    },
    JumpNonZero {
        value: Register,
        when: bool,
        target: u32,
    },
    JumpLess {
        a: Register,
        b: Register,
        when: bool,
        target: u32,
    },
    JumpEqual {
        a: Register,
        b: Register,
        when: bool,
        target: u32,
    },
    JumpSameBits {
        a: Register,
        b: Register,
        when: bool,
        target: u32,
    },
    /// Moves the first item of `list` into `to`, or jumps if there is none.
    Next {
        to: Register,
        list: Register,
        target: u32,
    },

    /// The callee's registers begin at `first`, where its result is left.
    Call {
        routine: u32,
        first: Register,
    },
    Return {
        value: Register,
    },
    /// The end of a function that should have returned a value.
    NoResult,
    BuiltIn {
        to: Register,
        function: u8,
        values: [Register; MAX_VALUES],
    },
    Host {
        to: Register,
        function: u16,
        values: [Register; MAX_VALUES],
    },
    Load {
        to: Register,
        subject: Register,
        slot: u32,
    },
    Store {
        from: Register,
        subject: Register,
        slot: u32,
    },
    List {
        to: Register,
        first: Register,
        count: u8,
    },
    Phrase {
        index: u32,
    },
    Emit {
        message: u32,
        first: Register,
    },
}

impl Op {
    pub fn target(&mut self) -> Option<&mut u32> {
        match self {
            Self::Jump { target }
            | Self::JumpNonZero { target, .. }
            | Self::JumpLess { target, .. }
            | Self::JumpEqual { target, .. }
            | Self::JumpSameBits { target, .. }
            | Self::Next { target, .. } => Some(target),
            _ => None,
        }
    }
}

/// A line of a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    /// The index of its file.
    pub file: usize,
    /// From 1.
    pub line: u32,
    /// The handler or function that it is in.
    pub routine: &'a str,
}

impl Program {
    pub(crate) fn locate(&self, op: usize) -> Location<'_> {
        let routine =
            &self.routines[self.routines.partition_point(|it| it.start as usize <= op) - 1];
        Location { file: routine.file, line: self.lines[op], routine: &routine.name }
    }
}

//! The interpreter. It never recurses, and allocates only while its buffers grow to their limits.

use super::built_in::{self, TRIGONOMETRY, float, length, vector, wide};
use super::host::{Host, Values};
use super::memory::{Memory, Stop, range_of};
use super::phrase;
use super::program::{Location, Op, Program};
use crate::math::{Binary, Math, finite};
use crate::signature::MAX_VALUES;
use crate::types::{truth, unpack_vector};

/// The [`Stop`] of a call that used up the steps that it was given.
pub const OUT_OF_STEPS: Stop = "it took too many steps";

/// How deep calls can go.
const MAX_DEPTH: usize = 64;
const TOO_DEEP: Stop = "its functions call each other more than 64 deep";
const WINDOW: usize = 256;

/// A call that waits for another.
struct Frame {
    /// The op after the call.
    resume: usize,
    base: usize,
}

/// Runs programs. It keeps nothing from one call to the next that a script can see.
pub struct Machine {
    registers: Vec<u64>,
    frames: Vec<Frame>,
    memory: Memory,
    /// The op after the last one that was begun.
    next: usize,
}

impl Default for Machine {
    fn default() -> Self {
        let (registers, frames) =
            (vec![0; (MAX_DEPTH + 1) * WINDOW], Vec::with_capacity(MAX_DEPTH));
        Self { registers, frames, memory: Memory::default(), next: 0 }
    }
}

#[inline]
fn window(registers: &mut [u64], base: usize) -> &mut [u64; WINDOW] {
    registers[base..].first_chunk_mut().expect("calls are limited in depth")
}

impl Machine {
    /// Runs a handler, and takes what it used from `steps`.
    #[inline]
    pub fn run(
        &mut self,
        program: &Program,
        handler: u32,
        steps: &mut i64,
        host: &mut impl Host,
    ) -> Result<(), Stop> {
        self.frames.clear();
        self.memory.items.clear();
        // Copies that the optimiser can keep in the processor's registers.
        let (mut next, mut left) = (program.routines[handler as usize].start as usize, *steps);
        let state = (&mut self.registers[..], &mut self.frames, &mut self.memory);
        let outcome = Self::interpret(state, program, &mut next, &mut left, host);
        (self.next, *steps) = (next, left - std::mem::take(&mut self.memory.charged));
        outcome
    }

    /// Where the last call was stopped, and then each call that led there.
    pub fn stack<'a>(&'a self, program: &'a Program) -> impl Iterator<Item = Location<'a>> {
        let waiting = self.frames.iter().rev().map(|frame| frame.resume);
        std::iter::once(self.next).chain(waiting).map(|next| program.locate(next - 1))
    }

    #[inline(always)]
    fn interpret(
        (all, frames, memory): (&mut [u64], &mut Vec<Frame>, &mut Memory),
        program: &Program,
        next: &mut usize,
        steps: &mut i64,
        host: &mut impl Host,
    ) -> Result<(), Stop> {
        let (ops, mut base) = (&program.ops[..], 0);
        let mut registers = window(all, base);
        macro_rules! bits {
            ($register:expr) => {
                registers[usize::from($register)]
            };
        }
        macro_rules! number {
            ($register:expr) => {
                f64::from_bits(bits!($register))
            };
        }
        macro_rules! charged {
            ($work:expr) => {{
                let result = $work?;
                *steps -= std::mem::take(&mut memory.charged);
                result
            }};
        }
        macro_rules! jump_if {
            ($test:expr, $target:expr) => {
                if $test {
                    *next = $target as usize;
                }
            };
        }
        loop {
            let op = &ops[*next];
            *next += 1;
            *steps -= 1;
            if *steps < 0 {
                return Err(OUT_OF_STEPS);
            }
            match *op {
                Op::Constant { to, bits } => bits!(to) = bits,
                Op::Move { to, from } => bits!(to) = bits!(from),
                Op::Me { to } => bits!(to) = host.me(),

                Op::Add { to, a, b } => bits!(to) = finite(number!(a) + number!(b))?.to_bits(),
                Op::Subtract { to, a, b } => bits!(to) = finite(number!(a) - number!(b))?.to_bits(),
                Op::Multiply { to, a, b } => bits!(to) = finite(number!(a) * number!(b))?.to_bits(),
                Op::Divide { to, a, b } => {
                    bits!(to) = Binary::Divide.apply(number!(a), number!(b))?.to_bits();
                }
                Op::Arithmetic { to, operator, a, b } => {
                    *steps -= TRIGONOMETRY as i64;
                    bits!(to) = operator.apply(number!(a), number!(b))?.to_bits();
                }
                Op::Math { to, function, values: [x, y, z] } => {
                    if matches!(function, Math::Sin | Math::Cos | Math::Exp | Math::Ln) {
                        *steps -= TRIGONOMETRY as i64;
                    }
                    bits!(to) = function.apply([number!(x), number!(y), number!(z)])?.to_bits();
                }
                Op::AddVectors { to, a, b } => {
                    let (a, b) = (unpack_vector(bits!(a)), unpack_vector(bits!(b)));
                    bits!(to) = vector([a[0] + b[0], a[1] + b[1]])?;
                }
                Op::SubtractVectors { to, a, b } => {
                    let (a, b) = (unpack_vector(bits!(a)), unpack_vector(bits!(b)));
                    bits!(to) = vector([a[0] - b[0], a[1] - b[1]])?;
                }
                Op::Scale { to, vector: of, factor } => {
                    let ([x, y], factor) = (unpack_vector(bits!(of)), float(bits!(factor)));
                    bits!(to) = vector([x * factor, y * factor])?;
                }
                Op::Length { to, vector: of } => bits!(to) = length(wide(bits!(of))).to_bits(),
                Op::IsDue { to, timer } => bits!(to) = truth(bits!(timer) as u32 <= host.tick()),

                Op::Jump { target } => *next = target as usize,
                Op::JumpNonZero { value, when, target } => {
                    jump_if!((number!(value) != 0.0) == when, target);
                }
                Op::JumpLess { a, b, when, target } => {
                    jump_if!((number!(a) < number!(b)) == when, target);
                }
                Op::JumpEqual { a, b, when, target } => {
                    jump_if!((number!(a) == number!(b)) == when, target);
                }
                Op::JumpSameBits { a, b, when, target } => {
                    jump_if!((bits!(a) == bits!(b)) == when, target);
                }
                Op::Next { to, list, target } => match range_of(bits!(list)).next() {
                    // A list starts in its low bits, so adding one drops its first item.
                    Some(first) => {
                        (bits!(to), bits!(list)) = (memory.items[first], bits!(list) + 1)
                    }
                    None => *next = target as usize,
                },

                Op::Call { routine, first } => {
                    if frames.len() >= MAX_DEPTH {
                        return Err(TOO_DEEP);
                    }
                    frames.push(Frame { resume: *next, base });
                    base += usize::from(first);
                    registers = window(all, base);
                    *next = program.routines[routine as usize].start as usize;
                }
                Op::Return { value } => {
                    let Some(frame) = frames.pop() else { return Ok(()) };
                    registers[0] = bits!(value);
                    (*next, base) = (frame.resume, frame.base);
                    registers = window(all, base);
                }
                Op::NoResult => return Err("this function came to its end without a `return`"),
                Op::BuiltIn { to, function, ref values } => {
                    let (_, function) = built_in::FUNCTIONS[usize::from(function)];
                    bits!(to) = charged!(function(&gather(registers, values), memory));
                }
                Op::Host { to, function, ref values } => {
                    bits!(to) = charged!(host.call(function, &gather(registers, values), memory));
                }
                // Only a list is charged for, and the room for those ends before the steps would.
                Op::Load { to, subject, slot } => {
                    bits!(to) = host.load(slot, bits!(subject), memory)?
                }
                Op::Store { from, subject, slot } => {
                    charged!(host.store(slot, bits!(subject), bits!(from), memory));
                }
                Op::List { to, first, count } => {
                    let items = &registers[usize::from(first)..][..usize::from(count)];
                    let fill = |memory: &mut Memory| items.iter().for_each(|&it| memory.push(it));
                    bits!(to) = charged!(memory.list(fill));
                }
                Op::Phrase { index } => {
                    phrase::compose(&program.phrases[index as usize], registers, host, memory);
                }
                Op::Emit { message, first } => {
                    let (event, slots) = &program.messages[message as usize];
                    let values = &registers[usize::from(first)..][..slots.len()];
                    charged!(host.emit(*event, slots, values, memory));
                }
            }
        }
    }
}

/// Runs a program that has no loop and no function, and gives its first register; or else why it
/// was stopped, and at which op. It needs no [`Machine`], so it allocates only for lists.
pub fn run_alone(program: &Program, host: &mut impl Host) -> Result<u64, (Stop, usize)> {
    let (mut registers, mut next) = ([0; WINDOW], 0);
    let state = (&mut registers[..], &mut Vec::new(), &mut Memory::default());
    let outcome = Machine::interpret(state, program, &mut next, &mut { i64::MAX }, host);
    outcome.map(|()| registers[0]).map_err(|stop| (stop, next - 1))
}

#[inline]
fn gather(registers: &[u64; WINDOW], values: &[u8; MAX_VALUES]) -> Values {
    std::array::from_fn(|index| registers[usize::from(values[index])])
}

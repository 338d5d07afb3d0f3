//! What a running script can reach.

use super::memory::{Memory, Stop};
use crate::signature::MAX_VALUES;
use crate::types::Type;
use std::fmt;

/// The bits of the values that a function is given. Those past its parameters mean nothing.
pub type Values = [u64; MAX_VALUES];

/// All that a script can reach. Slots and functions are numbered by the
/// [`Environment`](crate::Environment) that it was compiled in.
pub trait Host {
    /// The entity that the script acts as.
    fn me(&self) -> u64;
    /// The number of this tick, for a host that has the function `is_due`.
    fn tick(&self) -> u32 {
        0
    }
    /// Reads a field. `subject` is the entity, if the field is a component's.
    fn load(&mut self, slot: u32, subject: u64, memory: &mut Memory) -> Result<u64, Stop>;
    /// Writes one.
    fn store(
        &mut self,
        slot: u32,
        subject: u64,
        bits: u64,
        memory: &mut Memory,
    ) -> Result<(), Stop>;
    /// Calls a function.
    fn call(&mut self, function: u16, values: &Values, memory: &mut Memory) -> Result<u64, Stop>;
    /// Sends an event, with a value for each of some of its fields.
    fn emit(
        &mut self,
        event: u32,
        slots: &[u32],
        values: &[u64],
        memory: &mut Memory,
    ) -> Result<(), Stop>;
    /// Writes an entity, name, id or marker as text.
    fn spell(&mut self, ty: &Type, bits: u64, text: &mut dyn fmt::Write) -> fmt::Result;
}

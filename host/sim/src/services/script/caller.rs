//! One running handler, as the interpreter's host.

use super::library::Function;
use super::link::Link;
use super::{Purse, Scratch};
use crate::definitions::DefIndex;
use crate::script::{Scripts, Slot, Source};
use crate::stage::Stage;
use emberkeep_api::{Entity, Identity, Name};
use emberkeep_script::{Host, Memory, Stop, Type, Values};
use std::fmt;

/// Steps for an event, which every mod may handle.
pub const EVENT: usize = 300;

pub const GONE: Stop =
    "it used an entity that is `none` or gone: test it first, as in `if prey { … }`";

pub struct Caller<'a> {
    pub link: Link<'a>,
    pub scripts: &'a Scripts,
    pub functions: &'static [Function],
    /// Whose tuning it reads.
    pub definition: DefIndex,
    pub purse: &'a mut Purse,
    pub scratch: &'a mut Scratch,
}

impl Caller<'_> {
    #[inline]
    pub fn stage(&mut self) -> &mut Stage {
        self.link.services().stage
    }

    /// The record that a slot names, and the entity that has it.
    #[inline]
    fn owner(&mut self, source: Source, subject: u64) -> (usize, Entity) {
        match source {
            Source::Global(record) => (record as usize, self.stage().world.root),
            Source::Component(record) => (record as usize, Entity(subject)),
            _ => unreachable!("no entity has it"),
        }
    }
}

impl Host for Caller<'_> {
    #[inline]
    fn me(&self) -> u64 {
        self.link.row.actor
    }

    #[inline]
    fn load(&mut self, slot: u32, subject: u64, memory: &mut Memory) -> Result<u64, Stop> {
        let (scripts, definition, row) = (self.scripts, self.definition, self.link.row.rows[0]);
        let Slot { source, offset, ref storage, .. } = scripts.slots[slot as usize];
        let record: &[u8] = match source {
            Source::State => {
                let services = self.link.services();
                services.stage.world[services.own_columns[0]].record(row as usize)
            }
            Source::Tuning => &self.stage().defs[definition].tuning,
            Source::Config(id) => {
                let defs = &self.stage().defs;
                &defs[defs.find(id).ok_or("its `config` is not defined")?].tuning
            }
            Source::Event => self.link.event(),
            Source::Global(_) | Source::Component(_) => {
                let (record, entity) = self.owner(source, subject);
                let column = self.scratch.columns[record].ok_or(GONE)?;
                let world = &self.stage().world;
                match world[column].row_of(entity) {
                    Some(row) => world[column].record(row),
                    None => world
                        .row_of(entity)
                        .map(|_| &scripts.records[record].default)
                        .ok_or(GONE)?,
                }
            }
        };
        storage.read(&record[offset..], memory)
    }

    #[inline]
    fn store(
        &mut self,
        slot: u32,
        subject: u64,
        bits: u64,
        memory: &mut Memory,
    ) -> Result<(), Stop> {
        let (scripts, row) = (self.scripts, self.link.row.rows[0]);
        let Slot { source, offset, ref storage, bounds } = scripts.slots[slot as usize];
        let record = match source {
            Source::State => {
                let services = self.link.services();
                services.stage.world[services.own_columns[0]].record_mut(row as usize)
            }
            Source::Tuning | Source::Config(_) => unreachable!("the compiler refuses it"),
            Source::Event => self.link.event(),
            Source::Global(_) | Source::Component(_) => {
                let (record, entity) = self.owner(source, subject);
                let (column, used) =
                    (self.scratch.columns[record].ok_or(GONE)?, &scripts.records[record]);
                if used.is_optional && self.stage().world[column].row_of(entity).is_none() {
                    memory.charge(used.default.len());
                    self.link.services().insert(used.key, entity.0);
                }
                let column = &mut self.stage().world[column];
                // As for a native mod, what is done to something that is gone is not done.
                let Some(row) = column.row_of(entity) else { return Ok(()) };
                column.record_mut(row)
            }
        };
        storage.write(bits, bounds, &mut record[offset..], memory)
    }

    #[inline]
    fn call(&mut self, function: u16, values: &Values, memory: &mut Memory) -> Result<u64, Stop> {
        self.functions[usize::from(function)](self, values, memory)
    }

    fn emit(
        &mut self,
        event: u32,
        slots: &[u32],
        values: &[u64],
        memory: &mut Memory,
    ) -> Result<(), Stop> {
        let (used, bytes) = (&self.scripts.records[event as usize], &mut self.scratch.event);
        bytes.clone_from(&used.default);
        memory.charge(EVENT + bytes.len());
        for (&slot, &bits) in slots.iter().zip(values) {
            let Slot { offset, ref storage, bounds, .. } = self.scripts.slots[slot as usize];
            storage.write(bits, bounds, &mut bytes[offset..], memory)?;
        }
        self.link.services().emit(used.key, bytes);
        Ok(())
    }

    fn spell(&mut self, ty: &Type, bits: u64, text: &mut dyn fmt::Write) -> fmt::Result {
        let world = &self.stage().world;
        text.write_str(match ty {
            Type::Marker => world.markers.get(bits as usize).map_or("?", |it| &it.name),
            Type::Entity => match world.get::<Identity>(Entity(bits)) {
                Some(identity) => world.names.text(Name(identity.id.0)).unwrap_or("?"),
                None => "gone",
            },
            _ => world.names.text(Name(bits)).unwrap_or("?"),
        })
    }
}

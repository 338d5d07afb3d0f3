//! One running handler, as the interpreter's host.

use super::row::RowInHand;
use crate::compiled::{Scripts, Slot, Source};
use crate::storage::Storage;
use emberkeep_abi::Sink;
use emberkeep_api::__private::Named;
use emberkeep_api::{Body, Entity, Id, Identity, Look, Motor, Name, PoolEntry, Target};
use emberkeep_boundary::{self as boundary, Census, HostSide, Place};
use emberkeep_script::{Host, Memory, Stop, Type, Values};
use std::fmt;

/// Steps for an event, which every mod may handle.
pub const EVENT: usize = 300;

pub const GONE: Stop =
    "it used an entity that is `none` or gone: test it first, as in `if prey { … }`";

pub type Builtin = fn(&mut Caller<'_>, &Values, &mut Memory) -> Result<u64, Stop>;

/// What is left for one tick.
#[derive(Default)]
pub struct Purse {
    pub tick: Option<u32>,
    pub steps: i64,
    pub lines_logged: usize,
    /// Taken once a query has needed it.
    pub census: Option<Census>,
}

/// Buffers that last, so that a warm tick allocates nothing.
#[derive(Default)]
pub struct Scratch {
    pub event: Vec<u8>,
    pub entities: Vec<Entity>,
    pub pool: Vec<PoolEntry>,
    pub targets: Vec<Target>,
    pub text: String,
}

pub struct Caller<'a> {
    pub row: RowInHand<'a>,
    pub scripts: &'a Scripts,
    pub builtins: &'static [Builtin],
    /// The key of the tuning and the room that has it, if the handler is a room's.
    pub room: Option<(u64, Id)>,
    pub purse: &'a mut Purse,
    pub scratch: &'a mut Scratch,
}

impl Caller<'_> {
    /// `me`, unless that is the world, which has no team to hand on.
    pub fn owner_of_spawns(&self) -> Entity {
        if self.row.me() == self.row.world() { Entity::NONE } else { self.row.me() }
    }

    /// How many tiles the room has.
    pub fn tiles(&mut self) -> usize {
        self.row.cx().room().size.as_uvec2().element_product() as usize
    }

    /// Lends the text of a name, which is empty if the host does not know it.
    pub fn with_text<R>(
        &mut self,
        name: Name,
        act: impl FnOnce(&mut dyn HostSide, &str) -> R,
    ) -> R {
        let (host, text) = (self.row.host(), &mut self.scratch.text);
        text.clear();
        host.text(name.0, Sink::new(&mut |bytes| text.push_str(&String::from_utf8_lossy(bytes))));
        act(host, text)
    }

    /// The record that a slot names, and the entity that has it.
    #[inline]
    fn owner(&self, source: Source, subject: u64) -> (usize, u64) {
        match source {
            Source::Global(record) => (record as usize, self.row.world().0),
            Source::Component(record) => (record as usize, subject),
            _ => unreachable!("no entity has it"),
        }
    }

    /// Most of what a script reads is its own body, which needs no looking for.
    #[inline]
    fn in_row(&self, key: u64, entity: u64) -> Option<boundary::Source> {
        match (key, entity == self.row.me().0) {
            (Body::KEY, true) => Some(boundary::Source::Body),
            (Motor::KEY, true) => Some(boundary::Source::Motor),
            (Look::KEY, true) => Some(boundary::Source::Look),
            _ => None,
        }
    }

    /// Reads a field that is not in the row.
    #[inline(never)]
    fn look_up(
        &mut self,
        slot: u32,
        (record, entity): (usize, u64),
        memory: &mut Memory,
    ) -> Result<u64, Stop> {
        let (used, Slot { offset, storage, .. }) =
            (&self.scripts.records[record], &self.scripts.slots[slot as usize]);
        let record = match self.row.component(used.key, entity) {
            Place::Record(record) => record,
            Place::Undeclared => return Err(GONE),
            Place::Absent => {
                self.row.component(Identity::KEY, entity).record().ok_or(GONE)?;
                &used.default[..]
            }
        };
        let bits = storage.read(&record[*offset..], memory)?;
        // A list lasts for one row.
        if !matches!(storage, Storage::List { .. } | Storage::Option(..)) {
            self.row.remember(slot, entity, bits);
        }
        Ok(bits)
    }

    #[inline(never)]
    fn tuning(&mut self, key: u64, id: Id) -> Result<&[u8], Stop> {
        Ok(self.row.host().tuning(key, id.0).record().ok_or("its `config` is not defined")?)
    }
}

impl Host for Caller<'_> {
    #[inline]
    fn me(&self) -> u64 {
        self.row.me().0
    }

    #[inline]
    fn tick(&self) -> u32 {
        self.row.look().tick()
    }

    #[inline(always)]
    fn load(&mut self, slot: u32, subject: u64, memory: &mut Memory) -> Result<u64, Stop> {
        let scripts = self.scripts;
        let Slot { source, offset, ref storage, .. } = scripts.slots[slot as usize];
        let record: &[u8] = match source {
            Source::State => self.row.record(boundary::Source::Own(0)),
            Source::Tuning => match self.room {
                None => self.row.tuning(),
                Some((key, room)) => self.tuning(key, room)?,
            },
            Source::Config { key, id } => self.tuning(key, id)?,
            Source::Event => self.row.event(),
            Source::Global(_) | Source::Component(_) => {
                let (record, entity) = self.owner(source, subject);
                match self.in_row(scripts.records[record].key, entity) {
                    Some(source) => self.row.record(source),
                    None if let Some(bits) = self.row.recall(slot, entity) => return Ok(bits),
                    None => return self.look_up(slot, (record, entity), memory),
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
        let scripts = self.scripts;
        let Slot { source, offset, ref storage, bounds } = scripts.slots[slot as usize];
        let record = match source {
            Source::State => Some(self.row.record(boundary::Source::Own(0))),
            Source::Tuning | Source::Config { .. } => unreachable!("the compiler refuses it"),
            Source::Event => Some(self.row.event()),
            Source::Global(_) | Source::Component(_) => {
                let (record, entity) = self.owner(source, subject);
                let used = &scripts.records[record];
                let place = match self.in_row(used.key, entity) {
                    Some(source) => Place::Record(self.row.record(source)),
                    None => self.row.host().component(used.key, entity),
                };
                match place {
                    Place::Undeclared => return Err(GONE),
                    Place::Absent if used.is_optional => {
                        memory.charge(used.default.len());
                        self.row.host().insert(used.key, entity).record()
                    }
                    place => place.record(),
                }
            }
        };
        // As for a native mod, what is done to something that is gone is not done.
        record.map_or(Ok(()), |record| storage.write(bits, bounds, &mut record[offset..], memory))
    }

    #[inline]
    fn call(&mut self, function: u16, values: &Values, memory: &mut Memory) -> Result<u64, Stop> {
        self.builtins[usize::from(function)](self, values, memory)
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
        self.row.host().emit(used.key, bytes);
        Ok(())
    }

    fn spell(&mut self, ty: &Type, bits: u64, text: &mut dyn fmt::Write) -> fmt::Result {
        let name = match ty {
            Type::Marker => {
                let marker = self.row.host().marker_plans().get(bits as usize);
                return text.write_str(marker.map_or("?", |it| &it.name));
            }
            Type::Entity => match self.row.cx().id_of(Entity(bits)) {
                Some(id) => id.0,
                None => return text.write_str("gone"),
            },
            _ => bits,
        };
        let mut written = None;
        let mut write =
            |bytes: &[u8]| written = Some(text.write_str(&String::from_utf8_lossy(bytes)));
        self.row.host().text(name, Sink::new(&mut write));
        written.unwrap_or_else(|| text.write_str("?"))
    }
}

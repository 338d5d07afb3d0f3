//! A record of chosen events, with what each modifier did to them.

use super::{StatAccount, Value};
use crate::catalog::stats;
use crate::events::{EventId, HostEvent};
use crate::program::{Program, System};
use crate::stage::Stage;
use crate::tick::Tick;
use emberkeep_abi::schema::Schema;
use emberkeep_api::{Damage, Despawned, Entity, Id, Name, State};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// Past this many entries that nobody has taken, no more are made.
const MAX_ENTRIES: usize = 1 << 18;
/// The ids of at least this many of the latest creatures to go are remembered.
const DEPARTED: usize = 4096;

/// One event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The tick that it happened in, counted from 0.
    pub tick: u32,
    /// `mod:Type`.
    pub event: String,
    /// Its fields, as the last modifier left them.
    pub fields: Value,
    /// The entities that its fields name.
    pub parties: Vec<Party>,
    /// Whether a modifier cancelled it.
    pub cancelled: bool,
    /// The modifiers that changed or cancelled it, in order.
    pub modifiers: Vec<Modifier>,
    /// For damage, the stat that it began from, if there is one.
    pub stat: Option<StatAccount>,
}

/// An entity that an event names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Party {
    /// Such as `entity`, `by` or `source`.
    pub field: String,
    pub entity: Entity,
    /// Its definition, which is known even for a creature that has just died.
    pub id: String,
}

/// What one function of one mod did to an event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Modifier {
    pub mod_id: String,
    /// The upgrade, status, creature or rules that it ran for, unless it runs for the whole world.
    pub definition: Option<String>,
    /// What the function is called.
    pub system: String,
    pub changes: Vec<Change>,
    pub cancelled: bool,
}

/// A field that a modifier changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Change {
    pub field: String,
    pub before: Value,
    pub after: Value,
}

impl Entry {
    /// The definition of the entity in a field, such as `by`.
    pub fn party(&self, field: &str) -> Option<&str> {
        self.parties.iter().find(|it| it.field == field).map(|it| it.id.as_str())
    }

    /// A field that is a number, such as `amount`.
    pub fn number(&self, field: &str) -> Option<f64> {
        self.fields.get(field)?.as_number()
    }

    /// A field as it was before any modifier.
    pub fn original(&self, field: &str) -> Option<Value> {
        let first = self.modifiers.iter().flat_map(|it| &it.changes).find(|it| it.field == field);
        first.map(|change| change.before.clone()).or_else(|| self.fields.get(field))
    }
}

#[derive(Default)]
pub(crate) struct Journal {
    pub names: Vec<String>,
    /// By event id. It is empty while the journal is off.
    wanted: Vec<bool>,
    pub entries: Vec<Entry>,
    /// The event in hand as the last modifier left it, and what is known of it so far.
    record: Vec<u8>,
    modifiers: Vec<Modifier>,
    stat: Option<StatAccount>,
    /// A shot can outlive the creature that fired it. The newer map comes first.
    departed: [FxHashMap<Entity, Id>; 2],
}

impl Journal {
    /// The name that stands for every event.
    const EVERY: &str = "*";

    #[inline]
    pub fn is_on(&self) -> bool {
        !self.wanted.is_empty()
    }
}

impl Stage {
    /// The journal's events are queued even if no mod hears them, which no mod can tell.
    pub(crate) fn open_channels(&mut self, program: &Program) {
        let Journal { names, wanted, .. } = &mut self.output.journal;
        self.events.channels = program.channels();
        wanted.clear();
        if names.is_empty() {
            return;
        }
        for (event, channel) in program.events.iter().zip(&mut self.events.channels) {
            let is_wanted = names.iter().any(|it| *it == event.name || it == Journal::EVERY);
            channel.matters |= is_wanted;
            wanted.push(is_wanted);
        }
        self.events.channels[Despawned::ID.0 as usize].matters = true;
    }

    fn note_departure(&mut self, Despawned { entity, id, .. }: Despawned) {
        if self.defs.find(id).is_some_and(|def| self.defs.traits(def).kind.is_creature()) {
            let [newer, older] = &mut self.output.journal.departed;
            if newer.len() >= DEPARTED {
                *older = std::mem::take(newer);
            }
            newer.insert(entity, id);
        }
    }

    fn party(&self, field: &str, entity: Entity) -> Option<Party> {
        let departed = || self.output.journal.departed.iter().find_map(|it| it.get(&entity));
        let id = self.id_of_entity(entity).or_else(|| departed().copied())?;
        Some(Party { field: field.into(), entity, id: self.id_text(id) })
    }

    /// The stat that the amount equals, or failing that the attacker's, which mods deal multiples of.
    fn stat_behind(&self, damage: &Damage) -> Option<StatAccount> {
        let is_contact = damage.sort == const { Name::new("contact") };
        let stat = if is_contact { stats::CONTACT_DAMAGE } else { stats::DAMAGE };
        let mut dealers = [damage.by, damage.source].into_iter();
        let dealer = dealers.find(|&it| self.stat(it, stat) == damage.amount);
        self.stat_account(dealer.unwrap_or(damage.by), stat).filter(|it| it.value != 0.0)
    }
}

impl Tick<'_> {
    /// Begins an entry for the event in hand, and returns true, if it is one that is wanted.
    #[cold]
    pub(crate) fn open_entry(&mut self, id: EventId) -> bool {
        let (stage, event) = (&mut *self.stage, &self.buffers.event);
        if id == Despawned::ID {
            stage.note_departure(State::read(event));
        }
        let journal = &stage.output.journal;
        if !journal.wanted[id.0 as usize] || journal.entries.len() >= MAX_ENTRIES {
            return false;
        }
        let stat = (id == Damage::ID).then(|| stage.stat_behind(&State::read(event))).flatten();
        let journal = &mut stage.output.journal;
        journal.record.clone_from(event);
        journal.stat = stat;
        true
    }

    /// Notes what the modifier that has just run did, if anything. Cancelling ends the entry.
    #[cold]
    pub(crate) fn note_modifier(&mut self, id: EventId, system: &System, cancelled: bool) {
        let (stage, before, after) =
            (&*self.stage, &self.stage.output.journal.record, &self.buffers.event);
        if before == after && !cancelled {
            return;
        }
        let fields = self.program.events[id.0 as usize].schema.fields();
        let changes = fields.filter_map(|(offset, field)| {
            let [before, after] = [before, after].map(|it| &it[offset..][..field.schema.size()]);
            let read = |bytes| Value::read(&field.schema, bytes, &|name| stage.word(name));
            let field = field.label.name.clone();
            (before != after).then(|| Change { field, before: read(before), after: read(after) })
        });
        let row = self.buffers.rows.first().filter(|_| !system.columns.is_empty());
        let definition = row.and_then(|row| stage.id_of_entity(Entity(row.entity)));
        let modifier = Modifier {
            mod_id: self.program.mods[system.mod_index].id.clone(),
            definition: definition.map(|id| stage.id_text(id)),
            system: self.program.describe(system),
            changes: changes.collect(),
            cancelled,
        };
        let journal = &mut self.stage.output.journal;
        journal.modifiers.push(modifier);
        journal.record.clone_from(&self.buffers.event);
        if cancelled {
            self.close_entry(id, true);
        }
    }

    /// Ends the entry, before the event takes effect.
    #[cold]
    pub(crate) fn close_entry(&mut self, id: EventId, cancelled: bool) {
        let (stage, event, record) =
            (&*self.stage, &self.program.events[id.0 as usize], &self.buffers.event);
        let entities = event.schema.fields().filter(|(_, it)| it.schema == Schema::Entity);
        let parties = entities
            .filter_map(|(at, it)| stage.party(&it.label.name, Entity::read(&record[at..])))
            .collect();
        let fields = Value::read(&event.schema, record, &|name| stage.word(name));
        let (tick, event) = (stage.world.tick, event.name.clone());
        let journal = &mut self.stage.output.journal;
        let (modifiers, stat) = (std::mem::take(&mut journal.modifiers), journal.stat.take());
        journal.entries.push(Entry { tick, event, fields, parties, cancelled, modifiers, stat });
    }
}

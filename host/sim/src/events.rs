//! The queue of events that wait for the end of a phase.

use emberkeep_abi::schema::Schema;
use emberkeep_api::__private::Named;
use emberkeep_api::{
    Chosen, Damage, Despawned, Died, HitWall, RoomEntered, RunEnded, RunStarted, Spawned, State,
    Touch,
};
use emberkeep_catalog::with_bytes;
use std::collections::VecDeque;

/// How long a chain of events that cause events can be.
const MAX_DEPTH: u8 = 32;
/// How many events mods can send in one tick. A chain that forks would never reach the depth limit.
const MAX_SENT: u32 = 1 << 20;

/// An index into the program's event types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EventId(pub u32);

/// An event that the host sends. Its type has a fixed id.
pub trait HostEvent: Named {
    const ID: EventId;
}

macro_rules! host_events {
    ($($index:literal $event:ty),*) => {
        $(impl HostEvent for $event {
            const ID: EventId = EventId($index);
        })*

        /// Names and schemas, in the order of their ids.
        pub fn host_events() -> Vec<(&'static str, Schema)> {
            vec![$((<$event>::NAME, <$event>::schema())),*]
        }
    };
}

host_events!(
    0 Damage, 1 Died, 2 RunEnded, 3 Spawned, 4 Despawned, 5 HitWall, 6 Touch,
    7 RunStarted, 8 RoomEntered, 9 Chosen
);

/// What the queue knows of one event type.
pub struct Channel {
    pub default: Vec<u8>,
    /// False if no handler hears it and the host does not act on it, so it need not be queued.
    pub matters: bool,
    /// How many were dispatched this tick.
    pub serial: u32,
}

struct Queued {
    event: EventId,
    start: usize,
    depth: u8,
}

#[derive(Default)]
pub struct EventQueue {
    pub channels: Vec<Channel>,
    queued: VecDeque<Queued>,
    bytes: Vec<u8>,
    /// The depth of the event being dispatched.
    depth: u8,
    sent: u32,
    /// The most that have waited in this tick.
    most_bytes: usize,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "an event or spawn was dropped: a chain of events can be {MAX_DEPTH} long, and a tick can have \
     {MAX_SENT}; look for a handler that causes its own event"
)]
pub struct Overflow;

impl EventQueue {
    pub fn begin_tick(&mut self) {
        // What a burst of spawns has taken is given back.
        let most = std::mem::take(&mut self.most_bytes);
        self.bytes.shrink_to(4 * most + (1 << 20));
        self.queued.shrink_to(most + (1 << 15));
        self.sent = 0;
        self.channels.iter_mut().for_each(|channel| channel.serial = 0);
    }

    /// Queues an event from the host, whose fields `fill` sets.
    #[inline]
    pub fn emit<E: HostEvent>(&mut self, fill: impl FnOnce(&mut E)) {
        if self.channels[E::ID.0 as usize].matters {
            let mut event = E::initial();
            fill(&mut event);
            with_bytes(&event, |bytes| self.push(E::ID, bytes));
        }
    }

    pub fn length_of(&self, event: EventId) -> usize {
        self.channels[event.0 as usize].default.len()
    }

    /// Queues an event from a mod, without any bytes that it has too many.
    pub fn send(&mut self, event: EventId, bytes: &[u8]) {
        if self.channels[event.0 as usize].matters {
            self.push(event, &bytes[..bytes.len().min(self.length_of(event))]);
        }
    }

    /// Counts an event that a mod sends, or causes by a spawn.
    pub fn spend(&mut self) -> Result<(), Overflow> {
        if self.depth >= MAX_DEPTH || self.sent >= MAX_SENT {
            return Err(Overflow);
        }
        self.sent += 1;
        Ok(())
    }

    /// A mod built before the event gained its last fields sends fewer bytes.
    fn push(&mut self, event: EventId, bytes: &[u8]) {
        let depth = self.depth.saturating_add(1);
        self.queued.push_back(Queued { event, start: self.bytes.len(), depth });
        self.bytes.extend_from_slice(bytes);
        self.bytes.extend_from_slice(&self.channels[event.0 as usize].default[bytes.len()..]);
    }

    /// Moves the oldest event into `record`, and returns its type and its number within the tick.
    pub fn pop(&mut self, record: &mut Vec<u8>) -> Option<(EventId, u32)> {
        let Some(Queued { event, start, depth }) = self.queued.pop_front() else {
            self.clear();
            return None;
        };
        let channel = &mut self.channels[event.0 as usize];
        record.clear();
        record.extend_from_slice(&self.bytes[start..][..channel.default.len()]);
        channel.serial += 1;
        self.depth = depth;
        Some((event, channel.serial))
    }

    pub fn is_empty(&self) -> bool {
        self.queued.is_empty()
    }

    fn clear(&mut self) {
        self.most_bytes = self.most_bytes.max(self.bytes.len());
        self.queued.clear();
        self.bytes.clear();
        self.depth = 0;
    }
}

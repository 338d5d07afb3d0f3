//! Messages between two processes that take turns, through shared memory that is used again and again.
//!
//! On Windows ipc-channel leaks a handle for each piece of memory that it sends, and for each message
//! over 68 KiB. So it carries only a slip, and a tray when the last has been outgrown.

#![allow(unsafe_code)]

use ipc_channel::ipc::{self, IpcReceiver, IpcSender, IpcSharedMemory};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io;
use std::marker::PhantomData;

const LEAST_TRAY: usize = 1 << 20;
/// There, memory that is sent is a copy on write, and does not show what the sender writes later.
const IS_COPIED: bool = cfg!(target_os = "macos");

/// Says that a message is on the tray, and brings the tray if that is new.
type Slip = Option<IpcSharedMemory>;

/// One end of a line, which sends `Out` and receives `In`.
#[derive(Serialize, Deserialize)]
pub struct End<Out, In> {
    sender: IpcSender<Slip>,
    receiver: IpcReceiver<Slip>,
    #[serde(skip)]
    trays: Trays,
    #[serde(skip)]
    messages: PhantomData<fn(Out) -> In>,
}

#[derive(Default)]
struct Trays {
    outgoing: Option<IpcSharedMemory>,
    incoming: Option<IpcSharedMemory>,
}

pub fn line<A, B>() -> io::Result<(End<A, B>, End<B, A>)> {
    let ((there, from_here), (here, from_there)) = (ipc::channel()?, ipc::channel()?);
    Ok((End::new(there, from_there), End::new(here, from_here)))
}

impl<Out, In> End<Out, In> {
    fn new(sender: IpcSender<Slip>, receiver: IpcReceiver<Slip>) -> Self {
        Self { sender, receiver, trays: Trays::default(), messages: PhantomData }
    }
}

impl<Out: Serialize, In: DeserializeOwned> End<Out, In> {
    /// The last message must have been answered. `None` if the other end has gone.
    pub fn send(&mut self, message: &Out) -> Option<()> {
        let place = |tray: &mut IpcSharedMemory| {
            // SAFETY: the other end read the last message before it answered, and now waits.
            postcard::to_slice(message, unsafe { tray.deref_mut() }).is_ok()
        };
        let fits = self.trays.outgoing.as_mut().is_some_and(place);
        if !fits {
            let length = postcard::experimental::serialized_size(message).ok()?;
            let tray = IpcSharedMemory::from_byte(0, (length + length / 2).max(LEAST_TRAY));
            place(self.trays.outgoing.insert(tray)).then_some(())?;
        }
        self.sender.send(self.trays.outgoing.as_ref().filter(|_| !fits || IS_COPIED).cloned()).ok()
    }

    /// `None` if the other end has gone.
    pub fn receive(&mut self) -> Option<In> {
        self.trays.incoming = self.receiver.recv().ok()?.or(self.trays.incoming.take());
        postcard::from_bytes(self.trays.incoming.as_ref()?).ok()
    }
}

#[cfg(test)]
mod tests {
    use serde_bytes::ByteBuf;

    #[test]
    fn messages_of_any_size_arrive_whole_and_only_a_larger_one_takes_a_new_tray() {
        let (mut here, mut there) = super::line::<ByteBuf, ()>().unwrap();
        let trays = [10, 100_000, 3 << 20, 10, 4 << 20].map(|length| {
            let message = ByteBuf::from(Vec::from_iter((0..length).map(|it| (it + length) as u8)));
            here.send(&message).unwrap();
            assert!(there.receive() == Some(message));
            there.trays.incoming.as_ref().unwrap().len() >> 20
        });
        assert_eq!(trays, [1, 1, 4, 4, 4]);
    }
}

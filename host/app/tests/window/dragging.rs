//! A file manager's side of XDND, the protocol that drops a file on a window.

use std::error::Error;
use std::path::Path;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, EventMask, PropMode, SELECTION_NOTIFY_EVENT,
    SelectionNotifyEvent, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

const VERSION: u32 = 5;

/// Returns once the window has taken the file.
pub fn drop_file(display: &str, window: u32, file: &Path) -> Result<(), Box<dyn Error>> {
    let (x, screen) = x11rb::connect(Some(display))?;
    let (own, root) = (x.generate_id()?, x.setup().roots[screen].root);
    x.create_window(0, own, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &Default::default())?;
    let atom =
        |name: &str| Ok::<_, Box<dyn Error>>(x.intern_atom(false, name.as_bytes())?.reply()?.atom);
    let tell = |message, words: [u32; 5]| {
        let event = ClientMessageEvent::new(32, window, atom(message)?, words);
        Ok::<_, Box<dyn Error>>(x.send_event(false, window, EventMask::NO_EVENT, event)?.check()?)
    };
    x.set_selection_owner(own, atom("XdndSelection")?, x11rb::CURRENT_TIME)?;
    tell("XdndEnter", [own, VERSION << 24, atom("text/uri-list")?, 0, 0])?;
    tell("XdndPosition", [own, 0, 100 << 16 | 100, 0, atom("XdndActionCopy")?])?;
    loop {
        match x.wait_for_event()? {
            Event::SelectionRequest(it) => {
                let list = format!("file://{}\r\n", file.display()).replace(' ', "%20");
                x.change_property8(
                    PropMode::REPLACE,
                    window,
                    it.property,
                    it.target,
                    list.as_bytes(),
                )?;
                let answer = SelectionNotifyEvent {
                    response_type: SELECTION_NOTIFY_EVENT,
                    sequence: 0,
                    time: it.time,
                    requestor: window,
                    selection: it.selection,
                    target: it.target,
                    property: it.property,
                };
                x.send_event(false, window, EventMask::NO_EVENT, answer)?;
                tell("XdndDrop", [own, 0, 0, 0, 0])?;
            }
            Event::ClientMessage(it) if it.type_ == atom("XdndFinished")? => return Ok(()),
            _ => {}
        }
    }
}

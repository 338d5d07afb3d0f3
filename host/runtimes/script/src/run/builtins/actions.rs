//! What the player does with keys and buttons.

use crate::run::caller::Caller;
use emberkeep_abi::Sink;
use emberkeep_api::{Action, Id, Name, State};

functions! {
    "pressed(action: action id) -> bool", 60, |it, _, id: Id| action(it, id).is_pressed;
    "held(action: action id) -> bool", 60, |it, _, id: Id| action(it, id).is_held;
    "hold(action: action id)", 60, |it, _, id: Id| it.with_text(Name(id.0), |host, name| host.hold(name));
    "key_of(action: action id) -> name", 60, |it, _, id: Id| action(it, id).key;
    "has_cursor -> bool", 10, |it, _| it.row.cx().cursor().is_some();
    "cursor -> vector", 10, |it, _| it.row.cx().cursor();
}

fn action(caller: &mut Caller<'_>, id: Id) -> Action {
    let mut action = Action::default();
    let mut take = |bytes: &[u8]| action = Action::read(bytes);
    caller.with_text(Name(id.0), |host, name| host.action(name, Sink::new(&mut take)));
    action
}

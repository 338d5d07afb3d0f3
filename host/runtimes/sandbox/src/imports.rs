//! All that a module can import: the host's functions, made from their one declaration, and the few
//! that stand in for pointers and unwinding.

use crate::guest::Guest;
use crate::limits;
use crate::stop::Stop;
use crate::turn::{Layout, Turn};
use crate::wire::{self, Argument, Arrival, Outcome, copy_start};
use emberkeep_abi::Sink;
use emberkeep_abi::declare::{Panic, Trigger};
use emberkeep_abi::sandbox::{IMPORTS, Slot, Span, Window};
use emberkeep_boundary::Place;
use std::mem::offset_of;
use std::ops::Range;
use wasmi::{Engine, Error, Linker};

type Caller<'a> = wasmi::Caller<'a, Guest>;
type Text<'a> = &'a str;
type Bytes<'a> = &'a [u8];

const ONCE: &str = "each import has a name of its own";

pub fn linker(engine: &Engine) -> Linker<Guest> {
    let mut linker = Linker::new(engine);
    linker.func_wrap(IMPORTS, "declare", declare).expect(ONCE);
    linker.func_wrap(IMPORTS, "next_row", next_row).expect(ONCE);
    linker.func_wrap(IMPORTS, "write", write).expect(ONCE);
    linker.func_wrap(IMPORTS, "answers", answers).expect(ONCE);
    linker.func_wrap(IMPORTS, "print", print).expect(ONCE);
    linker.func_wrap(IMPORTS, "panicked", panicked).expect(ONCE);
    define_host_functions(&mut linker);
    linker
}

#[inline]
fn parts<'c>(caller: &'c mut Caller<'_>) -> (&'c mut [u8], &'c mut Guest) {
    caller.data().memory.expect("it is found before any code runs").data_and_store_mut(caller)
}

/// The call in progress, if it is one that may use the world. A migration finds it half changed.
#[inline]
fn in_play<'t>(turn: &'t mut Option<Turn<'static>>) -> Result<&'t mut Turn<'static>, Stop> {
    let turn = turn.as_mut().filter(|turn| turn.trigger != Trigger::Migration);
    turn.ok_or(Stop::Misuse("it used the game while registering or migrating"))
}

macro_rules! host_functions {
    ($($(#[$doc:meta])* fn $function:ident(
        $($(#[unnamed])? $name:ident: $type:ty),*
    ) $(-> $result:ty)?;)*) => {
        fn define_host_functions(linker: &mut Linker<Guest>) {$(
            #[allow(unused_mut, clippy::let_unit_value)]
            let function = |mut caller: Caller<'_>, $($name: <$type as Argument<'_>>::Wire),*| {
                let (memory, Guest { layout, meter, turn, answers, .. }) = parts(&mut caller);
                let (turn, mut count) = (in_play(turn)?, 0);
                let written = turn.take_writes(layout, memory)?;
                answers.clear();
                let mut keep = |answer: &[u8]| {
                    answers.extend_from_slice(answer);
                    count += 1;
                };
                let sink = Some(Sink::new(&mut keep));
                let mut arrival = Arrival { memory, sink, inbox: None, weight: 0 };
                $(let $name = <$type>::receive($name, &mut arrival)?;)*
                let outcome $(: $result)? = turn.batch.host().$function($($name),*);
                let Arrival { inbox, weight, .. } = arrival;
                let (outcome, found) = outcome.send(layout.slot(Slot::Found as usize, memory));
                if let Some(inbox) = inbox {
                    deliver(answers, count, inbox, layout, memory);
                }
                let mut copied = written + weight + found + answers.len();
                // Another mod has just had the actor.
                if stringify!($function) == "original" {
                    copied += turn.show_actor(layout, memory);
                }
                meter.charge(turn.batch.host().take_work(), copied)?;
                Ok::<_, Error>(outcome)
            };
            linker.func_wrap(IMPORTS, stringify!($function), function).expect(ONCE);
        )*}
    };
}

emberkeep_abi::host_functions!(host_functions);

#[inline]
fn deliver(answers: &[u8], count: u32, inbox: Range<usize>, layout: &Layout, memory: &mut [u8]) {
    let length = (answers.len() as u32).checked_div(count).unwrap_or(0);
    layout.set(offset_of!(Window, answer_count), count.to_le_bytes(), memory);
    layout.set(offset_of!(Window, answer_length), length.to_le_bytes(), memory);
    copy_start(answers, &mut memory[inbox]);
}

fn answers(mut caller: Caller<'_>, to: Span) -> Result<(), Error> {
    let (memory, guest) = parts(&mut caller);
    let to = wire::range(to, memory.len())?;
    Ok(guest.meter.charge(0, copy_start(&guest.answers, &mut memory[to]))?)
}

fn next_row(mut caller: Caller<'_>) -> Result<(), Error> {
    let unused = caller.get_fuel()?;
    let (memory, Guest { layout, meter, turn, .. }) = parts(&mut caller);
    let turn = turn.as_mut().ok_or(Stop::Misuse("it asked for a row while registering"))?;
    let copied = turn.take_writes(layout, memory)? + turn.next_row(layout, memory)?;
    meter.settle(unused)?;
    meter.charge(turn.batch.host().take_work(), copied)?;
    let fuel = meter.grant();
    caller.set_fuel(fuel)
}

fn write(mut caller: Caller<'_>, key: u64, entity: u64, record: Span) -> Result<u32, Error> {
    let (memory, Guest { layout, meter, turn, .. }) = parts(&mut caller);
    let turn = in_play(turn)?;
    let written = turn.take_writes(layout, memory)?;
    let (record, host) = (wire::bytes(record, memory)?, turn.batch.host());
    let is_declared = !matches!(host.component(key, entity), Place::Undeclared);
    if is_declared && let Err(mistake) = host.write(key, entity, record) {
        host.problem(mistake, "", 0);
    }
    // The record may have been one of the actor's own.
    let copied = written + record.len() + turn.show_actor(layout, memory);
    meter.charge(turn.batch.host().take_work(), copied)?;
    Ok(is_declared.into())
}

fn declare(mut caller: Caller<'_>, level: u32, declarations: Span) -> Result<(), Error> {
    let (memory, guest) = parts(&mut caller);
    let declarations = wire::bytes(declarations, memory)?;
    if guest.turn.is_some() || guest.declared.is_some() {
        return Err(Stop::Misuse("it registered twice").into());
    }
    guest.declared = Some((level, declarations.into()));
    Ok(())
}

fn print(mut caller: Caller<'_>, text: Span) -> Result<(), Error> {
    let (memory, guest) = parts(&mut caller);
    let text = wire::bytes(text, memory)?;
    // The entry point's prints wait here until it ends.
    if guest.printed.len() < limits::PRINTS {
        guest.printed += &String::from_utf8_lossy(&text[..text.len().min(limits::PRINTS)]);
    }
    guest.log_prints(false);
    let steps = guest.turn.as_mut().map_or(0, |turn| turn.batch.host().take_work());
    Ok(guest.meter.charge(steps + (text.len() + guest.printed.len()) as u64 / 4, 0)?)
}

fn panicked(mut caller: Caller<'_>, message: Span, file: Span, line: u32) -> Result<(), Error> {
    let (memory, _) = parts(&mut caller);
    let text = |span| {
        let bytes = wire::bytes(span, memory)?;
        Ok::<_, Stop>(String::from_utf8_lossy(&bytes[..bytes.len().min(limits::TEXT)]).into())
    };
    Err(Stop::Panic(Panic { message: text(message)?, file: text(file)?, line }).into())
}

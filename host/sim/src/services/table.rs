//! The host's side of the boundary: making a call into a mod, and the table that it calls back.

#![allow(unsafe_code)]

use super::{Services, locate_columns};
use crate::program::{Program, System};
use crate::stage::Stage;
use emberkeep_abi::abi_stable::prefix_type::WithMetadata;
use emberkeep_abi::abi_stable::std_types::{RSlice, RStr};
use emberkeep_abi::declare::Panic;
use emberkeep_abi::{Call, Context, HostTable, Place, Row, Sink};
use std::cell::Cell;

/// Runs a system for `rows`, and returns whether it cancelled the event. `event` is empty for a
/// system that is no handler. The rows must be of the system's columns, and `event` of its type.
pub fn call(
    stage: &mut Stage,
    program: &Program,
    system: &System,
    rows: &[Row],
    event: &mut [u8],
    salt: u64,
) -> Result<bool, Panic> {
    let (tick, world) = (stage.world.tick, stage.world.root.0);
    let columns = Cell::new(locate_columns(stage, &system.columns));
    let mut services = Services::new(stage, program, system, &columns);
    let call = Call {
        table: std::ptr::from_ref(&TABLE).cast(),
        // SAFETY: the table's functions expect `Services`, and nothing else touches it meanwhile.
        context: unsafe { Context::new(std::ptr::from_mut(&mut services).cast()) },
        tick,
        salt,
        world,
        rows: rows.as_ptr(),
        row_count: rows.len(),
        columns: columns.as_ptr(),
        event: event.as_mut_ptr(),
    };
    // SAFETY: linking checked that the columns, tuning and event are as long as the mod expects,
    // and no row moves or goes until the phase ends.
    unsafe { program.mods[system.mod_index].code.run(system.number, &call) }?;
    Ok(services.cancelled)
}

/// Makes each entry call the method of [`Services`] with the same name.
macro_rules! table {
    ($($function:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        HostTable {$(
            $function: {
                extern "C" fn entry(context: Context, $($argument: $type),*) $(-> $result)? {
                    // SAFETY: `call` made the context, and a mod makes one request at a time.
                    let services = unsafe { &mut *context.as_ptr().cast::<Services<'_>>() };
                    services.$function($($argument.into()),*)
                }
                entry
            },
        )*}
    };
}

static TABLE: WithMetadata<HostTable> = WithMetadata::new(table! {
    component(key: u64, entity: u64) -> Place;
    insert(key: u64, entity: u64) -> Place;
    remove(key: u64, entity: u64) -> bool;
    entities(key: u64, sink: Sink<'_>) -> bool;
    spawn(id: u64, x: f32, y: f32, owner: u64) -> u64;
    despawn(entity: u64);
    is_alive(entity: u64) -> bool;
    emit(key: u64, event: RSlice<'_, u8>) -> bool;
    cancel();
    resolve(name: RStr<'_>, file: RStr<'_>, line: u32) -> u64;
    intern(text: RStr<'_>) -> u64;
    text(name: u64, sink: Sink<'_>);
    describe(id: u64, sink: Sink<'_>);
    tuning(key: u64, id: u64) -> Place;
    find(kind: u8, name: RStr<'_>) -> u64;
    base_stat(id: u64, name: u64) -> f32;
    has_tag(entity: u64, tag: u64) -> bool;
    pool(name: u64, sink: Sink<'_>);
    attach(holder: u64, id: u64, ticks: u32, by: u64) -> u64;
    effects(holder: u64, sink: Sink<'_>);
    stat(entity: u64, name: u64) -> f32;
    nearest(query: RSlice<'_, u8>, sink: Sink<'_>);
    overlapping(query: RSlice<'_, u8>, sink: Sink<'_>);
    cast(query: RSlice<'_, u8>, sink: Sink<'_>);
    count(filter: RSlice<'_, u8>) -> u32;
    navigate(query: RSlice<'_, u8>, sink: Sink<'_>);
    enter_room(id: u64, width: u32, height: u32);
    tile(x: f32, y: f32, sink: Sink<'_>);
    set_tile(x: f32, y: f32, tile: RSlice<'_, u8>);
    markers(class: u64, sink: Sink<'_>);
    marker_property(marker: u32, name: RStr<'_>, sink: Sink<'_>);
    set_solid(marker: u32, solid: bool);
    load(scope: u8, name: RStr<'_>, sink: Sink<'_>);
    store(scope: u8, name: RStr<'_>, value: RSlice<'_, u8>);
    present(figure: RSlice<'_, u8>, text: RStr<'_>);
    log(message: RStr<'_>);
    problem(message: RStr<'_>, file: RStr<'_>, line: u32);
    setting(name: RStr<'_>) -> f64;
    variable(name: RStr<'_>) -> f64;
    publish(name: RStr<'_>, value: f64);
});

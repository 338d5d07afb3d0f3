//! The functions that a mod can call.

use crate::{Context, Place, Sink};
use abi_stable::StableAbi;
use abi_stable::std_types::{RSlice, RStr};

/// The host's services. New functions go at the end, and raise [`crate::LEVEL`]. abi_stable
/// allows 64, so the last of those must lead to a further table.
///
/// A `key` is the [`crate::declare::TypeDeclaration::key`] of a type; a function that takes one and
/// returns `bool` says whether the mod declared it. Entities, ids and names are `u64`, and zero
/// means none. Words in backticks name records of `emberkeep-api`.
#[repr(C)]
#[derive(StableAbi)]
#[sabi(kind(Prefix(prefix_ref = HostTable_Ref)), missing_field(panic))]
pub struct HostTable {
    // abi_stable refuses a table whose prefix ends elsewhere, so this mark must never move.
    #[sabi(last_prefix_field)]
    pub component: extern "C" fn(Context, key: u64, entity: u64) -> Place,
    /// As `component`, first adding the default if the entity lacks one.
    pub insert: extern "C" fn(Context, key: u64, entity: u64) -> Place,
    pub remove: extern "C" fn(Context, key: u64, entity: u64) -> bool,
    /// Sends each `Entity` that has the component.
    pub entities: extern "C" fn(Context, key: u64, Sink<'_>) -> bool,
    pub spawn: extern "C" fn(Context, id: u64, x: f32, y: f32, owner: u64) -> u64,
    pub despawn: extern "C" fn(Context, entity: u64),
    pub is_alive: extern "C" fn(Context, entity: u64) -> bool,

    pub emit: extern "C" fn(Context, key: u64, event: RSlice<'_, u8>) -> bool,
    /// Cancels the event that is being modified.
    pub cancel: extern "C" fn(Context),

    /// The id that a name means to this mod. A miss is reported at this place in the mod's source,
    /// unless the line is zero.
    pub resolve: extern "C" fn(Context, name: RStr<'_>, file: RStr<'_>, line: u32) -> u64,
    pub intern: extern "C" fn(Context, text: RStr<'_>) -> u64,
    /// Sends the text of a name or id.
    pub text: extern "C" fn(Context, name: u64, Sink<'_>),
    /// Sends a `Definition`.
    pub describe: extern "C" fn(Context, id: u64, Sink<'_>),
    pub tuning: extern "C" fn(Context, key: u64, id: u64) -> Place,
    /// The one definition of a `Kind` whose id is `name`, or ends in `:name`.
    pub find: extern "C" fn(Context, kind: u8, name: RStr<'_>) -> u64,
    /// NaN for a stat that nobody declares.
    pub base_stat: extern "C" fn(Context, id: u64, name: u64) -> f32,
    pub has_tag: extern "C" fn(Context, entity: u64, tag: u64) -> bool,
    /// Sends each `PoolEntry`.
    pub pool: extern "C" fn(Context, name: u64, Sink<'_>),

    /// Adds a stack of an upgrade or status for `ticks`, or for good if that is zero.
    pub attach: extern "C" fn(Context, holder: u64, id: u64, ticks: u32, by: u64) -> u64,
    /// Sends the `Entity` of each upgrade and status held.
    pub effects: extern "C" fn(Context, holder: u64, Sink<'_>),
    /// NaN for a stat that nobody declares.
    pub stat: extern "C" fn(Context, entity: u64, name: u64) -> f32,

    /// Takes a `NearestQuery`, and sends each `Target`.
    pub nearest: extern "C" fn(Context, query: RSlice<'_, u8>, Sink<'_>),
    /// Takes an `AreaQuery`, and sends each `Target`.
    pub overlapping: extern "C" fn(Context, query: RSlice<'_, u8>, Sink<'_>),
    /// Takes an `AreaQuery`, and sends the first `Hit`.
    pub cast: extern "C" fn(Context, query: RSlice<'_, u8>, Sink<'_>),
    /// Takes a `Filter`.
    pub count: extern "C" fn(Context, filter: RSlice<'_, u8>) -> u32,
    /// Takes a `PlaceQuery`, and sends each `Vec2`.
    pub navigate: extern "C" fn(Context, query: RSlice<'_, u8>, Sink<'_>),

    /// Enters the room `id`, or if that is zero an empty one of this size.
    pub enter_room: extern "C" fn(Context, id: u64, width: u32, height: u32),
    /// Sends the `Tile` at a point.
    pub tile: extern "C" fn(Context, x: f32, y: f32, Sink<'_>),
    pub set_tile: extern "C" fn(Context, x: f32, y: f32, tile: RSlice<'_, u8>),
    /// Sends each `Marker` of a class.
    pub markers: extern "C" fn(Context, class: u64, Sink<'_>),
    /// Sends a marker's property as text.
    pub marker_property: extern "C" fn(Context, marker: u32, name: RStr<'_>, Sink<'_>),
    pub set_solid: extern "C" fn(Context, marker: u32, solid: bool),

    /// Sends what `store` was last given. `scope` is a `Scope`.
    pub load: extern "C" fn(Context, scope: u8, name: RStr<'_>, Sink<'_>),
    pub store: extern "C" fn(Context, scope: u8, name: RStr<'_>, value: RSlice<'_, u8>),

    /// Takes a `Figure`, for the player to see or hear.
    pub present: extern "C" fn(Context, figure: RSlice<'_, u8>, text: RStr<'_>),
    pub log: extern "C" fn(Context, message: RStr<'_>),
    /// Reports a mistake at a place in the mod's source.
    pub problem: extern "C" fn(Context, message: RStr<'_>, file: RStr<'_>, line: u32),

    /// The value of a setting, named as an id is.
    pub setting: extern "C" fn(Context, name: RStr<'_>) -> f64,
    pub variable: extern "C" fn(Context, name: RStr<'_>) -> f64,
    pub publish: extern "C" fn(Context, name: RStr<'_>, value: f64),
}

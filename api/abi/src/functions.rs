//! The functions that a mod can call.

/// The host's functions, declared once: it hands the list to the macro `$make`, and every table,
/// trait and set of imports is made from it. `$make` says what `Text`, `Bytes`, `Sink` and `Place`
/// are, by having types of those names in scope.
///
/// New functions go at the end, and raise [`crate::LEVEL`]. abi_stable allows 64, so the last of
/// those must lead to a further table. It also compares the arguments' names, so those never change,
/// and one that is `#[unnamed]` has none in the native table.
///
/// A `key` is the [`crate::declare::TypeDeclaration::key`] of a type; a function that takes one and
/// returns `bool` says whether the mod declared it. Entities, ids and names are `u64`, and zero
/// means none. Words in backticks name records of `emberkeep-api`.
#[macro_export]
macro_rules! host_functions {
    ($make:ident) => {
        $make! {
            /// An entity's record of a component.
            fn component(key: u64, entity: u64) -> Place;
            /// As `component`, first adding the default if the entity lacks one.
            fn insert(key: u64, entity: u64) -> Place;
            fn remove(key: u64, entity: u64) -> bool;
            /// Sends each `Entity` that has the component.
            fn entities(key: u64, #[unnamed] sink: Sink<'_>) -> bool;
            fn spawn(id: u64, x: f32, y: f32, owner: u64) -> u64;
            fn despawn(entity: u64);
            fn is_alive(entity: u64) -> bool;

            fn emit(key: u64, event: Bytes<'_>) -> bool;
            /// Cancels the event that is being modified.
            fn cancel();

            /// The id that a name means to this mod. A miss is reported at this place in the mod's source,
            /// unless the line is zero.
            fn resolve(name: Text<'_>, file: Text<'_>, line: u32) -> u64;
            fn intern(text: Text<'_>) -> u64;
            /// Sends the text of a name or id.
            fn text(name: u64, #[unnamed] sink: Sink<'_>);
            /// Sends a `Definition`.
            fn describe(id: u64, #[unnamed] sink: Sink<'_>);
            fn tuning(key: u64, id: u64) -> Place;
            /// The one definition of a `Kind` whose id is `name`, or ends in `:name`.
            fn find(kind: u8, name: Text<'_>) -> u64;
            /// NaN for a stat that nobody declares.
            fn base_stat(id: u64, name: u64) -> f32;
            fn has_tag(entity: u64, tag: u64) -> bool;
            /// Sends each `PoolEntry`.
            fn pool(name: u64, #[unnamed] sink: Sink<'_>);

            /// Adds a stack of an upgrade or status for `ticks`, or for good if that is zero.
            fn attach(holder: u64, id: u64, ticks: u32, by: u64) -> u64;
            /// Sends the `Entity` of each upgrade and status held.
            fn effects(holder: u64, #[unnamed] sink: Sink<'_>);
            /// NaN for a stat that nobody declares.
            fn stat(entity: u64, name: u64) -> f32;

            /// Takes a `NearestQuery`, and sends each `Target`.
            fn nearest(query: Bytes<'_>, #[unnamed] sink: Sink<'_>);
            /// Takes an `AreaQuery`, and sends each `Target`.
            fn overlapping(query: Bytes<'_>, #[unnamed] sink: Sink<'_>);
            /// Takes an `AreaQuery`, and sends the first `Hit`.
            fn cast(query: Bytes<'_>, #[unnamed] sink: Sink<'_>);
            /// Takes a `Filter`.
            fn count(filter: Bytes<'_>) -> u32;
            /// Takes a `PlaceQuery`, and sends each `Vec2`.
            fn navigate(query: Bytes<'_>, #[unnamed] sink: Sink<'_>);

            /// Enters the room `id`, or if that is zero an empty one of this size.
            fn enter_room(id: u64, width: u32, height: u32);
            /// Sends the `Tile` at a point.
            fn tile(x: f32, y: f32, #[unnamed] sink: Sink<'_>);
            fn set_tile(x: f32, y: f32, tile: Bytes<'_>);
            /// Sends each `Marker` of a class.
            fn markers(class: u64, #[unnamed] sink: Sink<'_>);
            /// Sends a marker's property as text.
            fn marker_property(marker: u32, name: Text<'_>, #[unnamed] sink: Sink<'_>);
            fn set_solid(marker: u32, solid: bool);

            /// Sends what `store` was last given. `scope` is a `Scope`.
            fn load(scope: u8, name: Text<'_>, #[unnamed] sink: Sink<'_>);
            fn store(scope: u8, name: Text<'_>, value: Bytes<'_>);

            /// Takes a `Figure`, for the player to see or hear.
            fn present(figure: Bytes<'_>, text: Text<'_>);
            fn log(message: Text<'_>);
            /// Reports a mistake at a place in the mod's source.
            fn problem(message: Text<'_>, file: Text<'_>, line: u32);

            /// The value of a setting, named as an id is.
            fn setting(name: Text<'_>) -> f64;
            fn variable(name: Text<'_>) -> f64;
            fn publish(name: Text<'_>, value: f64);

            // Level 2.

            /// In an override, runs for an entity the handlers that it stands in for. `event` is
            /// written over the start of theirs, and it sends what they leave of that.
            fn original(entity: u64, event: Bytes<'_>, #[unnamed] sink: Sink<'_>);
            /// Sends the `Action` that a name means to this mod.
            fn action(name: Text<'_>, #[unnamed] sink: Sink<'_>);
            /// Holds it for this tick.
            fn hold(name: Text<'_>);
            /// Sends the `Actions` of this tick.
            fn actions(hero: u64, #[unnamed] sink: Sink<'_>);
            /// Takes an `Offer`, to be made in its turn.
            fn offer(offer: Bytes<'_>);
            /// Sends a `FieldValue` of a definition or a setting, by its path in data files.
            fn field(id: Text<'_>, path: Text<'_>, #[unnamed] sink: Sink<'_>);
            /// Sends the `Id` of each definition of a `Kind`.
            fn definitions(kind: u8, #[unnamed] sink: Sink<'_>);
            /// Whether an upgrade or status is of any use to a holder.
            fn applies_to(id: u64, holder: u64) -> bool;
            /// Despawns a shot, and drops the damage that it has yet to deal in this tick.
            fn stop_shot(shot: u64);
        }
    };
}

//! Values that the host can keep, and how they pack into bytes.

mod color;
mod handles;
mod list;
mod primitives;
mod time;

pub use color::Color;
pub use handles::{Entity, Id, Name, hash};
pub use list::List;
pub use time::{Seconds, TICKS_PER_SECOND, Timer};

use emberkeep_abi::schema::{Field, Label, Schema};

/// A value of fixed size that the host can keep, hash, save, and carry across a reload.
///
/// Numbers, `bool`, [`Vec2`](crate::Vec2), [`Entity`], [`Id`], [`Name`], [`Timer`], [`Seconds`] and
/// [`Color`] are state. So are an `Option`, array or [`List`] of state, and any struct or fieldless
/// enum with `#[derive(State)]`. Anything that holds a pointer is not:
///
/// ```compile_fail,E0277
/// # use emberkeep_api::prelude::*;
/// #[derive(State, Default)]
/// struct Trail { points: Vec<Vec2> }
/// ```
#[diagnostic::on_unimplemented(
    message = "the host cannot keep a `{Self}`",
    label = "state has a fixed size and no pointers",
    note = "use `List<T, N>` for a `Vec`, `Name` for a `String`, `u32` for a `usize`, and `Entity` for a reference",
    note = "use `Seconds` for a `Duration`, and `Timer` for an `Instant`",
    note = "add `#[derive(State, Default)]` to a struct or enum of your own",
    note = "keep data of any size with `cx.store` and `cx.load`"
)]
pub trait State: Sized + 'static {
    #[doc(hidden)]
    const SIZE: usize;
    /// Reads the start of `bytes`. Any bytes give some valid value.
    #[doc(hidden)]
    fn read(bytes: &[u8]) -> Self;
    /// Writes every one of the first `SIZE` bytes.
    #[doc(hidden)]
    fn write(&self, bytes: &mut [u8]);
    #[doc(hidden)]
    fn initial() -> Self;
    #[doc(hidden)]
    fn schema() -> Schema;
}

/// A type that the host knows by name.
pub trait Named: State {
    /// `Type`, or `mod:Type`.
    const NAME: &'static str;
    /// Tells types apart within one library.
    const KEY: u64;
}

/// Who may write a component.
pub enum Access {
    /// Anyone, in any way.
    Free,
    /// Every entity has it and an `Actor` writes it in place, so a system must not hold a copy.
    Core,
    /// The host alone.
    ReadOnly,
}

/// State that can be attached to an entity: any type with `#[derive(State)]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component",
    note = "add `#[derive(State, Default)]` to a type of your own, or wrap the value in a struct that has it",
    note = "a behaviour takes its state first and its tuning second: `game.enemy::<State, Tuning>`"
)]
pub trait Component: Named {
    #[doc(hidden)]
    const ACCESS: Access = Access::Free;
    /// Why this value must not be written, if it must not.
    #[doc(hidden)]
    #[inline]
    fn mistake(&self) -> Option<&'static str> {
        None
    }
}

/// The numbers of a definition: any struct with `#[derive(Tuning)]`, or `()` for none.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not tuning",
    note = "add `#[derive(Tuning)]`, or write `()` for none"
)]
pub trait Tuning: Named {}

/// Something that happens: any struct with `#[derive(Event)]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an event",
    note = "add `#[derive(Event)]`"
)]
pub trait Event: Named {}

impl Named for () {
    const NAME: &'static str = "emberkeep:Nothing";
    const KEY: u64 = 0;
}
impl Component for () {}
impl Tuning for () {}

/// Describes a field or variant.
pub fn label(name: &str, renamed_from: &[&str], doc: &str) -> Label {
    let renamed_from = renamed_from.iter().map(ToString::to_string).collect();
    Label { name: name.into(), renamed_from, doc: doc.into() }
}

/// Describes the struct `T`.
pub fn struct_schema<T: State>(fields: &[Field]) -> Schema {
    // Not generic, so that it is compiled once here rather than at each edit of a mod.
    fn describe(fields: &[Field], size: usize, write: &dyn Fn(&mut [u8])) -> Schema {
        let mut default = vec![0; size];
        write(&mut default);
        Schema::Struct { fields: fields.to_vec(), default }
    }
    describe(fields, T::SIZE, &|bytes| T::initial().write(bytes))
}

/// Describes the enum `T`.
pub fn enum_schema<T: State>(variants: &[Label]) -> Schema {
    fn describe(variants: &[Label], default: u8) -> Schema {
        Schema::Enum { variants: variants.to_vec(), default }
    }
    let mut default = [0];
    T::initial().write(&mut default);
    describe(variants, default[0])
}

/// Implements [`State`] for a wrapper of one packable field, under a schema of its own.
macro_rules! wrapper_state {
    ($wrapper:ident($inner:ty)) => {
        impl $crate::State for $wrapper {
            const SIZE: usize = <$inner as $crate::State>::SIZE;
            #[inline]
            fn read(bytes: &[u8]) -> Self {
                Self($crate::State::read(bytes))
            }
            #[inline]
            fn write(&self, bytes: &mut [u8]) {
                $crate::State::write(&self.0, bytes);
            }
            #[inline]
            fn initial() -> Self {
                Self::default()
            }
            fn schema() -> emberkeep_abi::schema::Schema {
                emberkeep_abi::schema::Schema::$wrapper
            }
        }
    };
}
use wrapper_state;

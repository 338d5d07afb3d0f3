//! Functions over every entity that has some components.

use super::{Registry, Shareable};
use crate::glue::{Batch, Host, Source};
use crate::state::Access;
use crate::{Actor, Component, Cx, ParallelCx, Phase};
use emberkeep_abi::declare::{Subject, Trigger};

/// A `fn(&mut Cx, &mut Actor, …)` that goes on to take one to four components, each by `&` or `&mut`.
#[diagnostic::on_unimplemented(
    message = "this function is not a system",
    label = "expected `fn(&mut Cx, &mut Actor, …)` with one to four components, each `&T` or `&mut T`",
    note = "a component has `#[derive(State, Default)]`",
    note = "read a fifth component with `cx.get(me.entity())`",
    note = "to run once a tick rather than once an entity, use `game.each_tick`"
)]
pub trait System<Components>: Shareable {
    #[doc(hidden)]
    #[track_caller]
    fn register(self, game: &mut Registry, phase: Phase);
}

/// The same with a [`ParallelCx`].
#[diagnostic::on_unimplemented(
    message = "this function is not a parallel system",
    label = "expected `fn(&mut ParallelCx, &mut Actor, …)` with one to four components, each `&T` or `&mut T`",
    note = "to do what needs a whole `Cx`, use `cx.later`"
)]
pub trait ParallelSystem<Components>: Shareable {
    #[doc(hidden)]
    #[track_caller]
    fn register(self, game: &mut Registry, phase: Phase);
}

/// `&T` or `&mut T`.
#[diagnostic::on_unimplemented(
    message = "a system cannot take a `{Self}`",
    note = "write `&T` or `&mut T`, where `T` has `#[derive(State, Default)]`"
)]
pub trait Parameter {
    type Component: Component;
    type Borrowed<'a>;
    fn borrow(value: &mut Self::Component) -> Self::Borrowed<'_>;
    fn write_back(host: &Host, source: Source, row: u32, value: &Self::Component);
}

impl<T: Component> Parameter for &T {
    type Component = T;
    type Borrowed<'a> = &'a T;
    #[inline]
    fn borrow(value: &mut T) -> &T {
        value
    }
    #[inline]
    fn write_back(_: &Host, _: Source, _: u32, _: &T) {}
}

impl<T: Component> Parameter for &mut T {
    type Component = T;
    type Borrowed<'a> = &'a mut T;
    #[inline]
    fn borrow(value: &mut T) -> &mut T {
        value
    }
    #[inline]
    fn write_back(host: &Host, source: Source, row: u32, value: &T) {
        const { assert_own_copy::<T>() };
        host.write(source, row, value);
    }
}

/// Writing back a copy of a core component would undo what the `Actor` did meanwhile.
pub(super) const fn assert_own_copy<T: Component>() {
    assert!(
        matches!(T::ACCESS, Access::Free),
        "this component cannot be held by `&mut`: change a Body, Motor or Look through the Actor"
    );
}

macro_rules! system_with {
    ($($parameter:ident $value:ident $index:tt),+) => {
        system_with!(System, Cx; $($parameter $value $index),+);
        system_with!(ParallelSystem, ParallelCx; $($parameter $value $index),+);
    };
    ($system:ident, $cx:ident; $($parameter:ident $value:ident $index:tt),+) => {
        impl<F, $($parameter: Parameter),+> $system<($($parameter,)+)> for F
        where
            // The first bound lets the compiler infer the parameters; the second is the one called.
            F: Fn(&mut $cx, &mut Actor, $($parameter),+)
                + for<'a> Fn(&mut $cx, &mut Actor, $($parameter::Borrowed<'a>),+)
                + Shareable,
        {
            fn register(self, game: &mut Registry, phase: Phase) {
                fn call<$($parameter),+>(
                    system: &impl Fn(&mut $cx, &mut Actor, $($parameter),+),
                    cx: &mut $cx,
                    me: &mut Actor,
                    $($value: $parameter),+
                ) {
                    system(cx, me, $($value),+);
                }
                $(game.component::<$parameter::Component>();)+
                let keys = vec![$(<$parameter::Component as crate::state::Named>::KEY),+];
                let run = move |batch: &Batch<'_>| {
                    let host = batch.host();
                    $cx::each_row(batch, |cx, row| {
                        $(let mut $value = host.read(Source::Own($index), row.rows[$index]);)+
                        let me = &mut Actor::new(batch, row);
                        call::<$($parameter::Borrowed<'_>),+>(
                            &self, cx, me, $($parameter::borrow(&mut $value)),+
                        );
                        $($parameter::write_back(&host, Source::Own($index), row.rows[$index], &$value);)+
                    });
                };
                game.add(Trigger::Phase(phase), Subject::Components(keys), Box::new(run));
            }
        }
    };
}

system_with!(A a 0);
system_with!(A a 0, B b 1);
system_with!(A a 0, B b 1, C c 2);
system_with!(A a 0, B b 1, C c 2, D d 3);

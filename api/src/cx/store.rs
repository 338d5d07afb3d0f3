//! State of any size.

use super::{Cx, raw};
use crate::State;
use crate::glue::call;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::panic::Location;

/// How long a stored value lasts.
#[derive(State, Debug, Default)]
#[non_exhaustive]
pub enum Scope {
    /// Until the run ends.
    #[default]
    Run,
    /// Until another room is entered.
    Room,
    /// For good, in the player's profile: unlocks and records. Each mod may keep 256 values of
    /// 64 KiB there.
    ///
    /// Only a run that a person plays in earnest reads and writes the profile. Any other, such as
    /// one in `dev`, `sim` or `test`, begins with nothing in this scope and leaves nothing behind.
    Profile,
}

/// # The store
///
/// For state that has no fixed size: a `Vec`, `String` or `BTreeMap`, or any serde type made of
/// them. Leave out `HashMap` and `HashSet`, whose order differs between runs. Each mod has its own
/// names, and a value may take 1 MiB.
///
/// [`Vec2`](crate::Vec2) and the API's handles, times and colours can be stored as they are. For a
/// struct of your own, `cargo add serde --features derive`.
///
/// ```
/// # use emberkeep_api::prelude::*;
/// fn remember_grave(cx: &mut Cx, death: &Died) {
///     let mut graves: Vec<(Id, Vec2, Timer)> = cx.load(Scope::Room, "graves");
///     graves.push((death.id, death.position, cx.now()));
///     cx.store(Scope::Room, "graves", &graves);
/// }
/// ```
impl Cx {
    /// What was stored under a name, or the default.
    ///
    /// Fields match by name; give new ones `#[serde(default)]`. A value that does not fit the type
    /// is reported, and gives the default.
    #[track_caller]
    pub fn load<T: DeserializeOwned + Default>(&self, scope: Scope, name: &str) -> T {
        let Some(bytes) = raw(|sink| call!(self.host, load(scope as u8, name.into(), sink))) else {
            return T::default();
        };
        let at = Location::caller();
        rmp_serde::from_slice(&bytes).unwrap_or_else(|error| {
            self.host.refuse(&format!("the stored `{name}` does not fit its type: {error}"), at);
            T::default()
        })
    }

    /// Keeps a value under a name.
    #[track_caller]
    pub fn store<T: Serialize>(&mut self, scope: Scope, name: &str, value: &T) {
        match rmp_serde::to_vec_named(value) {
            Ok(bytes) => call!(self.host, store(scope as u8, name.into(), bytes[..].into())),
            Err(error) => {
                self.host.refuse(&format!("cannot store `{name}`: {error}"), Location::caller());
            }
        }
    }
}

//! The host's promises, tested through real mods with no window.

mod abi;
mod allocation;
mod architecture;
mod content;
mod data;
mod determinism;
mod events;
mod files;
mod keepsakes;
mod library;
mod markers;
mod migration;
mod observation;
mod parallel;
mod parts;
mod saves;
mod scripts;
mod services;
mod sessions;
mod shots;
mod soundness;
mod stored;
mod verbs;

/// Declares `$name`, a mod whose entry point is the given closure.
macro_rules! linked_mod {
    ($name:ident, $register:expr) => {
        struct $name;
        impl emberkeep_api::__private::Entry for $name {
            fn register(game: &mut emberkeep_api::Registry) {
                let register: fn(&mut emberkeep_api::Registry) = $register;
                register(game);
            }
        }
    };
}
use linked_mod;

//! The binary boundary between the host and a mod. Modders use `emberkeep-api` instead.
//!
//! Compiled mods must load in every later host, so each part grows in one way only:
//!
//! | Part | May change by | Checked by |
//! |---|---|---|
//! | [`ModRoot`], [`Call`] and the other types here | nothing | abi_stable |
//! | [`HostTable`] | functions at the end | abi_stable, the mod's table against the host's |
//! | [`sandbox`], for a WebAssembly module | imports, and fields at the end | the host, as it opens the module |
//! | [`declare`], sent as MessagePack | fields with defaults | serde |
//! | components and events, as packed bytes | fields at the end | their [`schema`], at load |
//! | queries and answers, as packed bytes | fields at the end | a test, against the released schemas |
//!
//! A record that lies within another cannot grow in place: what a `Filter` or an `Area` gains goes
//! at the end of each query that holds one.

// This crate is the ABI glue, and abi_stable's derives generate undocumented items.
#![allow(unsafe_code, missing_docs, non_camel_case_types, non_local_definitions)]

pub mod declare;
mod functions;
#[cfg(not(target_family = "wasm"))]
mod native;
pub mod sandbox;
pub mod schema;

#[cfg(not(target_family = "wasm"))]
pub use native::*;

/// Rises whenever the boundary grows. A host loads mods of its own level and below.
pub const LEVEL: u32 = 2;

/// How many components one system can take.
pub const MAX_COLUMNS: usize = 4;

//! Shows the damage that the hero deals, by source.

use emberkeep_api::prelude::*;

#[emberkeep_api::main]
fn register(_: &mut Registry) {}

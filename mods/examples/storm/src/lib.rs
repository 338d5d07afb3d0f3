//! Two upgrades that answer a shot's hit. Neither knows any other, and they combine with all.

mod lightning;
mod splinters;

use emberkeep_api::prelude::*;

#[emberkeep_api::main]
fn register(game: &mut Registry) {
    lightning::register(game);
    splinters::register(game);
}

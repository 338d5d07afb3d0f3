//! Creatures on the hero's side: enemies won over for a while, and familiars that stay for good.

mod charm;
mod familiars;

use emberkeep_api::prelude::*;

#[emberkeep_api::main]
fn register(game: &mut Registry) {
    charm::register(game);
    familiars::register(game);
}

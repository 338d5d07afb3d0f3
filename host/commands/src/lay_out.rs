//! `emberkeep lay-out`, the part of `cargo xtask dist` that needs the game's own builder.

use crate::output::{Exit, Output};
use emberkeep_files::Problem;
use emberkeep_workshop::{Sdk, Target};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct LayOut {
    folder: PathBuf,
    #[arg(long)]
    target: Option<Target>,
}

pub fn lay_out(LayOut { folder, target }: LayOut, output: &Output) -> Result<Exit, Problem> {
    let progress = |name: &str| output.note(format!("compiled {name}"));
    let laid_out = Sdk::locate()?.lay_out(&folder, target.unwrap_or_else(Target::here), &progress);
    Ok(output.report(laid_out.err().unwrap_or_default()))
}

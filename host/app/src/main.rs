//! The `emberkeep` command: its arguments, and nothing else.

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use emberkeep_commands::flags::{Mods, Play};
use emberkeep_commands::output::Output;
use emberkeep_commands::{
    balance, check, console, explain, index, lang, lay_out, map, mods, new, pack, run, schema, test,
};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

/// A top-down action roguelite made of mods that reload while it runs.
#[derive(Parser)]
#[command(name = "emberkeep", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: Play,
    /// Print one JSON event a line
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Open the game (the default)
    Play(Play),
    /// Open the arena with the developer tools on, and show a mod off in it
    Dev(run::Dev),
    /// Play without a window, as fast as possible
    Sim(run::Sim),
    /// Play a recording, checking it as it goes
    Replay(run::Replay),
    /// Make a working mod in ./NAME
    New(new::New),
    /// Run a mod's scenarios, and check that it is deterministic and reload-safe
    Test(test::Test),
    /// Have the bot play many seeds, and report how they went
    Balance(balance::Balance),
    /// Report every problem with a mod's folder, an archive or a map
    Check {
        path: PathBuf,
        #[command(flatten)]
        mods: Mods,
    },
    /// Build a mod, or a folder of mods, and package it for players
    Pack(pack::Pack),
    /// Install, choose and share mods
    #[command(subcommand)]
    Mods(mods::ModsCommand),
    /// Publish mods in an index, for players to find
    #[command(subcommand)]
    Index(index::IndexCommand),
    /// Show a value, and every mod, file and line that shaped it
    Explain(explain::Explain),
    /// Write JSON Schemas, with which editors complete and check a mod's files
    Schema(schema::Schema),
    /// Write the texts of a mod, or of the game, as a template for translators
    Lang(lang::Lang),
    /// Draw a map, or find paths on it
    #[command(subcommand)]
    Map(map::MapCommand),
    #[command(hide = true)]
    LayOut(lay_out::LayOut),
}

fn main() -> ExitCode {
    console::join();
    emberkeep_session::serve_if_asked();
    let Arguments { command, play, json } = Arguments::parse();
    if command.is_some() && play != Play::default() {
        Arguments::command()
            .error(ErrorKind::ArgumentConflict, "put flags after the command")
            .exit();
    }
    let output = Arc::new(Output::new(json));
    let outcome = match command.unwrap_or(Command::Play(play)) {
        Command::Play(play) => run::play(play, &output),
        Command::Dev(dev) => run::dev(dev, &output),
        Command::Sim(sim) => run::sim(sim, &output),
        Command::Replay(replay) => run::replay(replay, &output),
        Command::New(arguments) => new::new(arguments, &output),
        Command::Test(arguments) => test::test(arguments, &output),
        Command::Balance(arguments) => balance::balance(arguments, &output),
        Command::Check { path, mods } => check::check(&path, mods, &output),
        Command::Explain(arguments) => explain::explain(arguments, &output),
        Command::Schema(arguments) => schema::schema(arguments, &output),
        Command::Lang(arguments) => lang::lang(arguments, &output),
        Command::LayOut(arguments) => lay_out::lay_out(arguments, &output),
        Command::Pack(arguments) => pack::pack(arguments, &output),
        Command::Mods(command) => mods::mods(command, &output),
        Command::Index(command) => index::index(command, &output),
        Command::Map(command) => map::map(command, &output),
    };
    ExitCode::from(
        outcome.inspect_err(console::make_heard).unwrap_or_else(|problem| output.report([problem]))
            as u8,
    )
}

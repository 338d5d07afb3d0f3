//! The `emberkeep` command.

mod arguments;
mod balance;
mod check;
mod explain;
mod lay_out;
mod map;
mod mods;
mod new;
mod output;
mod pack;
mod run;
mod schema;
mod test;

use arguments::{Arguments, Command, MapCommand, Play};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use emberkeep_content::{Problem, files};
use emberkeep_draw::Image;
use emberkeep_session::Event;
use image::ImageEncoder;
use output::Output;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

/// The exit status. Wrong usage is 2, and is clap's to give.
#[derive(Clone, Copy)]
enum Exit {
    Fine = 0,
    BadInput = 1,
    ModFaulted = 3,
}

fn main() -> ExitCode {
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
        Command::LayOut(arguments) => lay_out::lay_out(arguments, &output),
        Command::Pack(arguments) => pack::pack(arguments, &output),
        Command::Mods(command) => mods::mods(command, &output),
        Command::Map(MapCommand::Render(render)) => map::render(&render),
        Command::Map(MapCommand::Path(path)) => map::path(&path, &output),
    };
    let exit = outcome.unwrap_or_else(|problem| {
        output.event(&Event::Problem(problem));
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}

/// So that a slip in a path is found before hours of play, not after.
fn check_writable(path: &Path) -> Result<(), Problem> {
    if path.exists() && !path.is_file() {
        let what = if path.is_dir() { "a folder" } else { "not an ordinary file" };
        return Err(Problem::new(format!("this is {what}")).in_file(path).advise("name a file"));
    }
    let mut name = std::ffi::OsString::from(".trial-");
    name.push(path.file_name().unwrap_or_default());
    let trial = path.with_file_name(name);
    files::write_atomically(&trial, &[]).map_err(|problem| problem.in_file(path))?;
    // An empty hidden file that stays does no harm.
    let _ = std::fs::remove_file(trial);
    Ok(())
}

fn write_png(image: &Image, path: &Path) -> Result<(), Problem> {
    let mut png = Vec::new();
    image::codecs::png::PngEncoder::new(&mut png)
        .write_image(&image.rgba, image.width, image.height, image::ExtendedColorType::Rgba8)
        .map_err(|error| {
            Problem::new(format!("cannot make this picture: {error}")).in_file(path)
        })?;
    files::write_atomically(path, &png)
}

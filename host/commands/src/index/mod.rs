//! `emberkeep index`.

mod audition;

use crate::given::{fresh_indexes, open_library};
use crate::output::{Exit, Output};
use emberkeep_files::{Problem, folders};
use emberkeep_index::{About, Address, Indexes, Publisher, Release};
use emberkeep_mods::{Bundle, ModFolder, Package};
use emberkeep_session::Options;
use semver::Version;
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Subcommand)]
pub enum IndexCommand {
    /// Check mods, have the bot play them, and list them in the index in DIR, which may be new
    Add {
        dir: PathBuf,
        #[arg(required = true, value_name = "FILE.zip")]
        zips: Vec<PathBuf>,
    },
    /// Withdraw a version from all but the profiles and codes that name it
    Yank {
        dir: PathBuf,
        #[arg(value_name = "ID@VERSION", value_parser = release)]
        release: (String, Version),
    },
}

fn release(text: &str) -> Result<(String, Version), &'static str> {
    let parsed =
        text.split_once('@').and_then(|(id, version)| Some((id.into(), version.parse().ok()?)));
    parsed.ok_or("expected ID@VERSION, such as NAME@1.2.0")
}

pub fn index(command: IndexCommand, output: &Output) -> Result<Exit, Problem> {
    match command {
        IndexCommand::Add { dir, zips } => add(&dir, &zips, output),
        IndexCommand::Yank { dir, release: (id, version) } => {
            Publisher::open(&dir)?.yank(&id, &version)?;
            output.note(format!("yanked {id} {version}"));
            Ok(Exit::Fine)
        }
    }
}

fn add(folder: &Path, zips: &[PathBuf], output: &Output) -> Result<Exit, Problem> {
    let (mut exit, mut waiting) = (Exit::Fine, Vec::new());
    for zip in zips {
        match Bundle::read(zip) {
            Ok(bundle) => waiting.extend(bundle.packages),
            Err(problems) => exit = output.report(problems),
        }
    }
    let mut publisher = Publisher::open(folder)?;
    // What a mod needs may also be in an index that the publisher has added.
    let library = open_library(&Options { home: folders::home(), ..Options::default() })?;
    let (mut indexes, own) =
        (fresh_indexes(&library, output)?, Address::typed(&folder.to_string_lossy())?);
    while !waiting.is_empty() {
        let is_awaited = |id: &String| waiting.iter().any(|it: &Package| it.manifest.id == *id);
        let next = waiting.iter().position(|it| !it.manifest.dependencies.keys().any(is_awaited));
        let package = waiting.remove(next.unwrap_or(0));
        indexes.put_first(own.clone(), publisher.listing.clone());
        let note = format!("{} {} was not listed", package.manifest.id, package.manifest.version);
        if let Err(problems) = admit(package, &mut publisher, &indexes, output) {
            exit = output.report(problems.into_iter().map(|it| it.note(&note)));
        }
    }
    Ok(exit)
}

fn admit(
    package: Package,
    publisher: &mut Publisher,
    indexes: &Indexes,
    output: &Output,
) -> Result<(), Vec<Problem>> {
    let ModFolder { id, version, name, description, authors, links, .. } = package.manifest.clone();
    if publisher.has(&package)? {
        output.note(format!("{id} {version} is listed already"));
        return Ok(());
    }
    let findings = audition::hold(&package, indexes, output)?;
    let keep = |image: Option<_>| {
        image.map(|it| publisher.keep_picture(&crate::picture::png(&it)?)).transpose()
    };
    let about = About {
        name: name.unwrap_or_default(),
        description: description.unwrap_or_default(),
        authors,
        tags: links.tags,
        license: links.license,
        homepage: links.homepage.or(links.repository),
        icon: keep(findings.icon)?,
        picture: keep(findings.picture)?,
        ..findings.about
    };
    let bundle = Bundle { packages: vec![package], pack: None };
    let zip = bundle.zip()?;
    let release = Release::of(&bundle.packages[0], &zip);
    let (hash, runs_as, played) = (release.hash, release.runs_as, about.played.clone());
    publisher.add(&id, release, &zip, about)?;
    if output.json {
        output.json_line(&json!({
            "event": "listed", "id": id, "version": version, "hash": hash, "runs_as": runs_as,
            "played": played,
        }));
    } else if let Some(trial) = played {
        output.note(format!("listed {id} {version}, after {} ticks of play", trial.ticks));
    } else {
        output.note(format!("listed {id} {version}, unplayed: it needs native code"));
    }
    Ok(())
}

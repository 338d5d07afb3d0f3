//! The `mods` commands that install, remove, switch, trust and export mods.

use super::{consent, remote, review};
use crate::output::{Exit, Output};
use emberkeep_content::ModData;
use emberkeep_files::Problem;
use emberkeep_index::{Order, Share};
use emberkeep_mods::{Installed, Library, LibraryChange, ModFolder};
use semver::Version;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Versioned(String, Option<Version>);

pub fn versioned(text: &str) -> Result<Versioned, &'static str> {
    let Some((id, version)) = text.split_once('@') else { return Ok(Versioned(text.into(), None)) };
    let version = version.parse().or(Err("expected ID@VERSION, such as NAME@1.2.0"))?;
    Ok(Versioned(id.into(), Some(version)))
}

pub fn install(
    mut paths: Vec<PathBuf>,
    trust: bool,
    yes: bool,
    library: &mut Library,
    output: &Output,
) -> Result<Exit, Problem> {
    let code = |it: &Path| Share::parse(it.to_str().filter(|_| !it.exists())?);
    let mut orders = paths
        .iter()
        .filter_map(|it| Some(code(it)?.map(Order::Shared)))
        .collect::<Result<Vec<_>, _>>()?;
    let wishes = paths.iter().filter_map(|it| remote::wish(it)).collect::<Result<Vec<_>, _>>()?;
    orders.extend((!wishes.is_empty()).then_some(Order::Install(wishes)));
    paths.retain(|it| code(it).is_none() && remote::wish(it).is_none());
    let mut each = library.install_each(&paths, trust, &ModData::errors_in)?;
    for folder in
        each.iter().flatten().flat_map(|it| &it.folders).flat_map(|it| ModFolder::open(it))
    {
        output.note(format!("installed {} {}", folder.id, folder.version));
        output.report(folder.icon_problem());
    }
    each.extend(orders.iter().map(|it| remote::fulfil(it, yes, library, output)));
    welcome(each, trust, library, output)
}

/// Follows up some installs: what was refused, consent, and what is wrong now.
pub fn welcome(
    each: Vec<Result<Installed, Vec<Problem>>>,
    trust: bool,
    library: &mut Library,
    output: &Output,
) -> Result<Exit, Problem> {
    let (mut exit, mut ids) = (Exit::Fine, Vec::new());
    for installed in each {
        let installed = match installed {
            Ok(installed) => installed,
            Err(problems) => {
                let note = |it: Problem| it.note("nothing in it was installed");
                exit = output.report(problems.into_iter().map(note));
                continue;
            }
        };
        ids.extend(installed.mods);
        let profile = installed.profile.map(|name| {
            format!("this mod pack has its own profile, `{name}`, which is now the current one")
        });
        let notes = installed.notes.iter().map(ToString::to_string);
        profile.into_iter().chain(notes).for_each(|note| output.note(note));
    }
    consent::seek(library, &ids, trust, output)?;
    tell_problems(library, output);
    output.report(review::data_problems(library, |id| ids.iter().any(|it| it == id))?);
    Ok(exit)
}

pub fn remove(mods: &[Versioned], library: &mut Library, output: &Output) -> Result<Exit, Problem> {
    let before = library.passed_over();
    let remove = |Versioned(id, version)| LibraryChange::Remove(id, version);
    library.change(mods.iter().cloned().map(remove))?;
    for Versioned(id, version) in mods {
        let version = version.as_ref().map(|it| format!(" {it}")).unwrap_or_default();
        output.note(format!("removed {id}{version}"));
    }
    for path in library.passed_over().difference(&before).map(|it| it.display()) {
        output.note(format!("{path} is still there, and is passed over until it changes"));
    }
    tell_problems(library, output);
    Ok(Exit::Fine)
}

pub fn enable(
    mods: &[Versioned],
    trust: bool,
    library: &mut Library,
    output: &Output,
) -> Result<Exit, Problem> {
    library.change(mods.iter().cloned().flat_map(|Versioned(id, version)| {
        let chosen = version.map(|it| LibraryChange::UseVersion(id.clone(), it));
        chosen.into_iter().chain([LibraryChange::Enable(id)])
    }))?;
    let ids: Vec<_> = mods.iter().map(|Versioned(id, _)| id.clone()).collect();
    for it in ids.iter().filter_map(|id| library.roster().get(id)) {
        output.note(format!("enabled {} {}", it.folder.id, it.folder.version));
    }
    consent::seek(library, &ids, trust, output)?;
    tell_problems(library, output);
    Ok(Exit::Fine)
}

pub fn disable(ids: &[String], library: &mut Library, output: &Output) -> Result<Exit, Problem> {
    library.change(ids.iter().cloned().map(LibraryChange::Disable))?;
    ids.iter().for_each(|id| output.note(format!("disabled {id}")));
    tell_problems(library, output);
    Ok(Exit::Fine)
}

pub fn trust(
    ids: &[String],
    revoke: bool,
    library: &mut Library,
    output: &Output,
) -> Result<Exit, Problem> {
    let is_native = |id| Ok((id, library.roster().find(String::as_str(id))?.trustable().is_some()));
    let mods = ids.iter().map(is_native).collect::<Result<Vec<_>, Problem>>()?;
    match revoke {
        true => library.change(ids.iter().cloned().map(LibraryChange::Distrust))?,
        false => consent::seek(library, ids, true, output)?,
    }
    for (id, is_native) in mods {
        if !is_native {
            output.note(format!("{id} needs no consent"));
        } else if revoke {
            output.note(format!("the native code of {id} is no longer trusted"));
        }
    }
    tell_problems(library, output);
    Ok(Exit::Fine)
}

pub fn export(out: &Path, library: &Library, output: &Output) -> Result<Exit, Problem> {
    let bundle = match library.export() {
        Ok(bundle) => bundle,
        Err(problems) => {
            let note = |it: Problem| it.note("nothing was exported");
            return Ok(output.report(problems.into_iter().map(note)));
        }
    };
    crate::archive::write(&bundle, out, &[], output)
}

/// What is now in the way of play. The change itself has been made, so it is no failure.
fn tell_problems(library: &Library, output: &Output) {
    output.report(library.roster().all_problems());
}

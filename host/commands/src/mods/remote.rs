//! The `mods` commands that use indexes.

use super::consent;
use crate::given::{fresh_indexes, open_indexes};
use crate::output::{Exit, Output};
use emberkeep_content::ModData;
use emberkeep_files::{Problem, excerpt, printable};
use emberkeep_index::{Address, Found, Indexes, Order, Pick, Plan, Progress, Share};
use emberkeep_mods::{Installed, Library, LibraryChange, RunsAs};
use indicatif::{ProgressBar, ProgressStyle};
use semver::{Version, VersionReq};
use serde_json::json;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

#[derive(clap::Subcommand)]
pub enum Source {
    /// Use an index, and fetch its listing
    Add {
        #[arg(value_name = "URL|FOLDER")]
        address: String,
    },
    /// Stop using an index. The mods that came from it stay
    Remove {
        #[arg(value_name = "URL|FOLDER")]
        address: String,
    },
    /// Show the indexes in use
    List,
}

pub fn source(command: Source, library: &mut Library, output: &Output) -> Result<Exit, Problem> {
    match command {
        Source::Add { address } => {
            let address = Address::typed(&address)?;
            open_indexes(library)?.refresh(&address, &Progress::default())?;
            library.change([LibraryChange::AddSource(address.to_string())])?;
        }
        Source::Remove { address } => {
            library.change([LibraryChange::RemoveSource(Address::typed(&address)?.to_string())])?
        }
        Source::List => {}
    }
    for (address, mods) in open_indexes(library)?.sizes() {
        match output.json {
            true => output.json_line(&json!({"event": "source", "url": address, "mods": mods})),
            false => output.line(&printable(&format!("{address}  ({mods} mods)"))),
        }
    }
    Ok(Exit::Fine)
}

pub fn search(words: &[String], library: &Library, output: &Output) -> Result<Exit, Problem> {
    let indexes = fresh_indexes(library, output)?;
    let found = indexes.search(&words.join(" "), library);
    for Found { index, id, entry } in &found {
        let (Some(release), about) = (entry.newest(), &entry.about) else { continue };
        let own = library.roster().get(id).map(|it| &it.folder.version);
        if output.json {
            output.json_line(&json!({
                "event": "found", "id": id, "version": release.version, "name": about.name, "description": about.description,
                "runs_as": release.runs_as, "installed": own.is_some(), "installed_version": own, "tags": about.tags,
                "needs": release.needs.dependencies, "played": about.played, "index": index,
            }));
            continue;
        }
        let kind = if release.runs_as == RunsAs::Native { " (native)" } else { "" };
        let own = own.map(|it| format!(" (you have {it})")).unwrap_or_default();
        // On one line, so that a mod cannot pass its words off as another row.
        let words = Vec::from_iter(about.description.split_whitespace()).join(" ");
        output.line(&printable(&format!(
            "{id} {}{kind}{own}  {}",
            release.version,
            excerpt(&words)
        )));
    }
    if found.is_empty() {
        let has_none = indexes.sizes().next().is_none();
        output.note(if has_none {
            "you have no index; `emberkeep mods source add URL` adds one"
        } else {
            "no mod has those words"
        });
    }
    Ok(Exit::Fine)
}

pub fn share(library: &Library, output: &Output) -> Result<Exit, Problem> {
    let code = Share::of(library, &open_indexes(library)?)?.code();
    match output.json {
        true => output.json_line(&json!({"event": "shared", "code": code})),
        false => output.line(&code),
    }
    Ok(Exit::Fine)
}

/// What `ID[@RANGE]` asks for, unless it is meant for a path. A whole version means just that one.
pub fn wish(typed: &Path) -> Option<Result<(String, VersionReq), Problem>> {
    let text = typed.to_str().filter(|_| !typed.exists())?;
    let (id, range) = text.split_once('@').unwrap_or((text, "*"));
    emberkeep_mods::check_name(id).ok()?;
    let range = if range.parse::<Version>().is_ok() { format!("={range}") } else { range.into() };
    let unread = |_| {
        Problem::new(format!("`{text}` has no range after its `@`"))
            .advise("write NAME@1.2.0, or NAME@^1.2")
    };
    Some(range.parse().map(|range| (id.into(), range)).map_err(unread))
}

/// Meets an order, and tells of each mod. `agrees` answers any question beforehand.
pub fn fulfil(
    order: &Order,
    agrees: bool,
    library: &mut Library,
    output: &Output,
) -> Result<Installed, Vec<Problem>> {
    let agree = |question: String| match agrees || consent::ask(&question, output) == Some(true) {
        true => Ok(()),
        false => {
            Err(Problem::new(format!("nothing was installed, without a yes to this: {question}"))
                .advise("add --yes to agree"))
        }
    };
    let new =
        if let Order::Shared(share) = order { share.new_indexes(library) } else { Vec::new() };
    new.iter().try_for_each(|it| agree(format!("Add the index {it}?")))?;
    let mut indexes = fresh_indexes(library, output)?;
    new.iter().try_for_each(|it| indexes.refresh(it, &Progress::default()))?;
    let plan = Plan::new(order, library, &indexes)?;
    for Pick { id, .. } in plan.picks.iter().filter(|it| it.replaces_base) {
        agree(format!("Replace the base mod {id}?"))?;
    }
    let fetched = with_bar(plan, &indexes)?;
    let installed = fetched.install(library, &ModData::errors_in)?;
    for Pick { id, version, from, .. } in &fetched.plan.picks {
        match from {
            Some(from) if output.json => output
                .json_line(&json!({"event": "updated", "id": id, "from": from, "to": version})),
            Some(from) => output.note(format!("updated {id} from {from} to {version}")),
            None => output.note(format!("installed {id} {version}")),
        }
    }
    if fetched.plan.picks.is_empty() && installed.profile.is_none() {
        output.note("there is nothing to change");
    }
    let asked = match order {
        Order::Install(named) => {
            Vec::from_iter(named.iter().filter(|it| it.1 == VersionReq::STAR).map(|it| &it.0))
        }
        Order::Update(_) => library.roster().enabled().map(|it| &it.folder.id).collect(),
        _ => Vec::new(),
    };
    for (id, release) in
        asked.into_iter().filter_map(|id| Some((id, indexes.update_for(id, library)?)))
    {
        let version = &release.version;
        output.note(format!("there is also {id} {version}; `emberkeep mods install {id}@{version}` gets it, or says why not"));
    }
    Ok(installed)
}

fn with_bar(plan: Plan, indexes: &Indexes) -> Result<emberkeep_index::Fetched, Problem> {
    let style = ProgressStyle::with_template("{bar:30} {bytes} of {total_bytes}")
        .expect("a valid template");
    let (bar, progress) = (ProgressBar::new(plan.size()).with_style(style), Progress::default());
    std::thread::scope(|scope| {
        let work = scope.spawn(|| plan.fetch(indexes, &progress));
        while !work.is_finished() {
            bar.set_position(progress.bytes.load(Relaxed));
            std::thread::sleep(Duration::from_millis(10));
        }
        bar.finish_and_clear();
        work.join().expect("fetching does not panic")
    })
}

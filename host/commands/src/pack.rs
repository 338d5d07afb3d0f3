//! `emberkeep pack`.

use crate::archive::{file_problems, write};
use crate::output::{Exit, Output};
use emberkeep_files::Problem;
use emberkeep_mods::{Bundle, CodeSource, ModFolder, Package, Platform};
use emberkeep_session::{Event, Options};
use emberkeep_workshop::{Builder, Flavour, Sdk, Target, mods_in};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

#[derive(clap::Args)]
pub struct Pack {
    /// A mod's folder; a folder of mods, for a mod pack; or zips from other machines, to merge
    #[arg(required = true, value_name = "MOD_DIR")]
    paths: Vec<PathBuf>,
    /// The zip to write [default: ID-VERSION.zip]
    #[arg(long, value_name = "FILE.zip")]
    out: Option<PathBuf>,
    /// What to build for: wasm32, which runs everywhere in the sandbox; or, for a native library, a
    /// platform such as windows-x86_64 or a Rust target [default: wasm32]
    #[arg(long = "target", value_name = "TARGET")]
    targets: Vec<Target>,
}

pub fn pack(Pack { paths, out, targets }: Pack, output: &Output) -> Result<Exit, Problem> {
    let (mut whole, mut problems) = (Bundle::default(), Vec::new());
    for path in &paths {
        match if path.is_file() { Bundle::read(path) } else { build(path, &targets, output) } {
            Ok(part) => whole.merge(part)?,
            Err(more) => problems.extend(more),
        }
    }
    if !problems.is_empty() {
        return Ok(output.report(problems.into_iter().map(|it| it.note("nothing was packed"))));
    }
    let name = match (&whole.packages[..], &whole.pack) {
        ([only], None) => format!("{}-{}", only.manifest.id, only.manifest.version),
        (_, pack) => pack
            .as_ref()
            .and_then(|it| it.name.clone())
            .filter(|it| emberkeep_mods::check_mod_id(it).is_ok())
            .unwrap_or("mods".into()),
    };
    write(&whole, &out.unwrap_or_else(|| format!("{name}.zip").into()), &paths, output)
}

/// Reads and builds a mod, or a folder of mods.
fn build(path: &Path, targets: &[Target], output: &Output) -> Result<Bundle, Vec<Problem>> {
    let (folders, mut problems) = (mods_in(path), Vec::new());
    let mut packages = BTreeMap::<_, Package>::new();
    for folder in &folders {
        match read(folder) {
            Ok(package) => {
                let ModFolder { id, path, .. } = package.manifest.clone();
                let twin = packages.insert(id, package);
                problems.extend(twin.map(|it| it.manifest.duplicated_by(&path)));
            }
            Err(more) => problems.extend(more),
        }
    }
    let mut packages: Vec<_> = packages.into_values().collect();
    let is_crate = |it: &&mut Package| it.manifest.code == CodeSource::Crate;
    let mut crates: Vec<_> = packages.iter_mut().filter(is_crate).collect();
    let targets = match crates.first().filter(|_| targets.is_empty() && problems.is_empty()) {
        Some(first) => &[usual_target(&first.manifest.path, output)],
        None => targets,
    };
    if problems.is_empty() && !crates.is_empty() {
        problems = add_libraries(&mut crates, targets, output)?;
    }
    let has_crates = !crates.is_empty();
    let pack = (folders != [path]).then(|| {
        let name = path.canonicalize().ok().and_then(|it| Some(it.file_name()?.to_str()?.into()));
        emberkeep_mods::Pack { name, ..Default::default() }
    });
    let bundle = Bundle { packages, pack };
    let sandbox = has_crates && targets.iter().any(|it| it.platform.is_wasm());
    let runs_here =
        sandbox || !has_crates || targets.iter().any(|it| it.platform == Platform::here());
    if problems.is_empty() && runs_here {
        // With a home of its own, what the author has installed makes no difference.
        let home = tempfile::Builder::new().prefix("emberkeep").tempdir();
        let home = home.map_err(|error| Problem::new(format!("cannot make a folder: {error}")))?;
        let (home, mods) = (home.path().into(), vec![path.to_owned()]);
        let ids = Vec::from_iter(bundle.packages.iter().map(|it| &*it.manifest.id));
        problems =
            crate::trial::problems(Options { home, mods, sandbox, ..Options::default() }, &ids)?;
    }
    output.report(problems.extract_if(.., |it| it.is_warning()));
    if problems.is_empty() { Ok(bundle) } else { Err(problems) }
}

/// The sandbox, unless the Rust for this folder cannot build for it.
fn usual_target(folder: &Path, output: &Output) -> Target {
    let wasm = Target::wasm();
    let Some(Problem { message, help, .. }) = wasm.rust.lacks_target(folder) else { return wasm };
    let (here, help) = (Platform::here(), help.unwrap_or_default());
    output.note(format!(
        "{message}, so the code is packed for {here} alone, and players must trust it; for one \
         sandboxed file that runs everywhere, {help}"
    ));
    Target::here()
}

fn read(path: &Path) -> Result<Package, Vec<Problem>> {
    let folder = ModFolder::open(path)?;
    let package = Bundle::read_authors(&folder)?;
    let problems = file_problems(&folder);
    if problems.is_empty() { Ok(package) } else { Err(problems) }
}

/// Returns the compiler's errors.
fn add_libraries(
    crates: &mut [&mut Package],
    targets: &[Target],
    output: &Output,
) -> Result<Vec<Problem>, Problem> {
    let (sdk, started, mut problems) = (Sdk::locate()?, Instant::now(), Vec::new());
    let folders: Vec<_> = crates.iter().map(|it| it.manifest.clone()).collect();
    let progress = |name: &str| output.event(&Event::Compiled { name: name.into() });
    output.event(&Event::Building { mods: folders.iter().map(|it| it.id.clone()).collect() });
    for Target { platform, rust } in targets {
        let builder = Builder::with(sdk.clone(), rust.clone());
        let libraries = builder.build(&Vec::from_iter(&folders), Flavour::Optimised, &progress);
        for (package, library) in crates.iter_mut().zip(libraries) {
            match library {
                Ok(library) => package.add_library(platform, library.bytes),
                Err(errors) => problems.extend(errors.into_iter().map(|it| explain(it, platform))),
            }
        }
    }
    output.event(&Event::Built { seconds: started.elapsed().as_secs_f32() });
    Ok(problems)
}

/// Its author may only ever have built it natively.
fn explain(error: Problem, platform: &Platform) -> Problem {
    if !platform.is_wasm() || error.help.is_some() {
        return error;
    }
    let help = format!(
        "it was being built for the sandbox, which has no files, network, threads or C libraries; \
         code that needs them can be packed with `--target {}`, for players to trust",
        Platform::here()
    );
    let rendered = error.rendered.as_ref().map(|it| format!("{}\n  = help: {help}", it.trim_end()));
    Problem { rendered, ..error.advise(help) }
}

//! Running cargo, and reading what it says.

use crate::Sdk;
use crate::compiled::{self, Compiled, MAX_ERRORS, Output};
use crate::rustc::Recipe;
use crate::sources::Hashes;
use crate::target::{HOST, Rust};
use cargo_metadata::{Artifact, Message};
use emberkeep_files::folders::plain;
use emberkeep_files::{self as files, Problem};
use emberkeep_mods::ModFolder;
use serde::{Deserialize, Serialize};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};
use xxhash_rust::xxh3::xxh3_64;

/// The stack of a sandboxed mod, in bytes.
const WASM_STACK: u32 = 256 << 10;

/// How hard to optimise a mod's own code. The API under it is always optimised.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Flavour {
    /// For an edit, when the wait matters most.
    Quick,
    /// For play.
    Optimised,
}

/// Is told the name of each crate as it finishes compiling.
pub type Progress<'a> = &'a (dyn Fn(&str) + Sync);

/// A mod's crate.
pub struct Package<'a> {
    name: String,
    pub folder: &'a ModFolder,
    manifest: PathBuf,
}

impl<'a> Package<'a> {
    pub fn of(folder: &'a ModFolder) -> Result<Self, Problem> {
        let manifest = folder.path.join("Cargo.toml");
        let name = files::text_at(&manifest, &["package", "name"])?;
        Ok(Self { name, folder, manifest: plain(&manifest) })
    }
}

/// Cargo, for one workspace.
pub struct Cargo<'a> {
    pub sdk: &'a Sdk,
    pub rust: &'a Rust,
    pub workspace: &'a Path,
    pub flavour: Flavour,
}

/// All that one run of cargo said.
#[derive(Default)]
struct Transcript {
    artifacts: Vec<Artifact>,
    /// Each with its crate's root file.
    errors: Vec<(PathBuf, Problem)>,
    log: String,
    succeeded: bool,
}

impl Cargo<'_> {
    fn command(&self, verb: &str) -> Command {
        let mut command = self.rust.command("cargo", self.workspace);
        command.args([verb, "--profile", "mods", "--color", "never"]);
        command.arg("--config").arg(plain(&self.sdk.profile()));
        command.arg("--target-dir").arg(plain(&self.sdk.target()));
        if !self.sdk.owns(self.workspace) {
            command.arg("--config").arg(&self.sdk.cargo_settings()[0]);
        }
        if let Some(triple) = &self.rust.triple {
            command
                .args(["--target", triple])
                .env("CARGO_ENCODED_RUSTFLAGS", self.flags_to_ship(triple));
        }
        command
    }

    /// What is built for other machines takes none of its author's flags, and none of their paths.
    fn flags_to_ship(&self, triple: &str) -> String {
        let home = env::home_dir().filter(|it| it.parent().is_some());
        let cargo = env::var_os("CARGO_HOME")
            .map(PathBuf::from)
            .or(home.as_ref().map(|it| it.join(".cargo")));
        // Where two fit, the later is used.
        let places =
            [(home, "home"), (Some(self.sdk.root().into()), "emberkeep"), (cargo, "cargo")];
        let remap = |(from, to): (Option<PathBuf>, _)| {
            Some(format!("--remap-path-prefix={}={to}", plain(&from?).display()))
        };
        let mut flags = Vec::from_iter(places.into_iter().filter_map(remap));
        let is_own = triple == HOST;
        if self.rust.is_wasm() {
            flags.push(format!("-Clink-arg=-zstack-size={WASM_STACK}"));
        } else if triple.ends_with("msvc") || (is_own && cfg!(windows)) {
            // Players need not have the Visual C++ runtime.
            flags.push("-Ctarget-feature=+crt-static".into());
        } else if triple.ends_with("darwin") || (is_own && cfg!(target_os = "macos")) {
            // Otherwise the library is named by the path that it was built at.
            flags.push("-Clink-arg=-Wl,-install_name,mod.dylib".into());
        }
        flags.join("\x1f")
    }

    pub fn build_command(&self, packages: &[Package<'_>]) -> Command {
        let mut command = self.command("build");
        command.args(["--lib", "--keep-going"]);
        for Package { name, .. } in packages {
            command.args(["--package", name]);
            if self.flavour == Flavour::Quick {
                for setting in ["opt-level=0", "incremental=true", "codegen-units=4"] {
                    command.arg("--config").arg(format!("profile.mods.package.{name}.{setting}"));
                }
            }
        }
        command
    }

    /// Compiles `packages`, giving for each its binary or its errors, and the last compiler command.
    pub fn build(
        &self,
        packages: &[Package<'_>],
        hashes: &Hashes,
        progress: Progress<'_>,
    ) -> (Vec<Compiled>, Option<Recipe>) {
        let mut said = self.run(packages, progress);
        let mut doubtful = self.doubtful(said.iter().flat_map(|it| &it.artifacts), hashes);
        if !doubtful.is_empty() {
            doubtful.iter_mut().for_each(|id| id.insert_str(0, "--package="));
            // If this fails, so will the build, and with a better message.
            let _ = self.command("clean").args(doubtful).output();
            said = self.run(packages, progress);
            self.doubtful(said.iter().flat_map(|it| &it.artifacts), hashes);
        }
        match said {
            Ok(said) => {
                let compiled = packages.iter().map(|it| self.outcome(it, packages, &said));
                (compiled.collect(), Recipe::find(&said.log))
            }
            Err(error) => {
                let problem = format!("its code needs cargo, which did not start: {error}");
                let problem = Problem::new(problem).advise(
                    "install Rust from https://rustup.rs, then start the game from a new terminal",
                );
                (packages.iter().map(|_| Err(problem.clone().into())).collect(), None)
            }
        }
    }

    /// The local crates that cargo passed over, though their files are not what it last compiled.
    /// It goes by dates alone, and takes crates of one name in different workspaces for one.
    fn doubtful<'a>(
        &self,
        artifacts: impl Iterator<Item = &'a Artifact>,
        hashes: &Hashes,
    ) -> Vec<String> {
        let is_doubtful = |Artifact { target, manifest_path, filenames, fresh, .. }: &Artifact| {
            // A mod comes to cargo only when its last build is stale.
            if target.is_cdylib() {
                return *fresh;
            }
            let folder = manifest_path.parent().filter(|_| !target.is_custom_build());
            let now = hashes.of_tree(folder.unwrap_or(&target.src_path).as_ref()).to_string();
            let name = xxh3_64(format!("{filenames:?}").as_bytes());
            let note = self.sdk.kept().join(format!("{name:016x}.made"));
            if !fresh {
                // Failing to write it can only cost a build later.
                let _ = fs::write(&note, &now);
            }
            *fresh && !fs::read_to_string(note).is_ok_and(|then| then == now)
        };
        let local = artifacts.filter(|it| it.package_id.repr.starts_with("path+"));
        local.filter(|it| is_doubtful(it)).map(|it| it.package_id.to_string()).collect()
    }

    fn run(&self, packages: &[Package<'_>], progress: Progress<'_>) -> io::Result<Transcript> {
        let mut command = self.build_command(packages);
        command.args(["-vv", "--message-format", "json"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (stdout, mut stderr) =
            child.stdout.take().zip(child.stderr.take()).expect("both are piped");
        let (mut said, mut log) = (Transcript::default(), Vec::new());
        std::thread::scope(|scope| {
            scope.spawn(|| stderr.read_to_end(&mut log));
            // A build script's own line need not be UTF-8.
            for message in Message::parse_stream(BufReader::new(stdout)).flatten() {
                match message {
                    Message::CompilerArtifact(artifact) => {
                        if !artifact.fresh {
                            progress(&artifact.target.name);
                        }
                        said.artifacts.push(artifact);
                    }
                    Message::CompilerMessage(it) => {
                        let error = compiled::error(it.message, self.workspace);
                        said.errors.extend(error.map(|error| (it.target.src_path.into(), error)));
                    }
                    _ => {}
                }
            }
        });
        let (log, succeeded) = (String::from_utf8_lossy(&log).into(), child.wait()?.success());
        Ok(Transcript { log, succeeded, ..said })
    }

    fn outcome(&self, package: &Package<'_>, all: &[Package<'_>], said: &Transcript) -> Compiled {
        let own = said.artifacts.iter().filter(|it| it.manifest_path == package.manifest);
        let files = own.filter(|it| it.target.is_cdylib()).flat_map(|it| &it.filenames);
        if let Some(binary) = files.map(PathBuf::from).find(|it| compiled::is_binary(it)) {
            return Ok(Output { listing: binary.with_extension("d"), binary });
        }
        if let Some(problem) = self.rust.lacks_target(self.workspace) {
            return Err(problem.into());
        }
        // An error in a crate that is no mod is in a helper, and stops whoever is left unbuilt.
        let is_in = |root: &Path, it: &Package<'_>| root.starts_with(plain(&it.folder.path));
        let is_own = |root| is_in(root, package) || !all.iter().any(|it| is_in(root, it));
        let errors = said.errors.iter().filter(|(root, _)| is_own(root)).take(MAX_ERRORS);
        let mut errors = Vec::from_iter(errors.map(|(_, problem)| problem.clone()));
        if errors.is_empty() {
            errors.push(match said.succeeded {
                true => Problem::new("its crate makes no library that can be loaded")
                    .in_file(&package.manifest)
                    .advise("add `crate-type = [\"cdylib\"]` under `[lib]`"),
                false => cargo_failure(&said.log, &package.manifest),
            });
        }
        Err(errors)
    }
}

/// Cargo failed before the compiler had anything to say: a bad manifest, or a missing crate.
fn cargo_failure(log: &str, manifest: &Path) -> Problem {
    let lines = log.lines().skip_while(|line| !line.starts_with("error"));
    let complaint = lines
        .take_while(|line| !line.contains("process didn't exit"))
        .collect::<Vec<_>>()
        .join("\n");
    let first = complaint.lines().find_map(|line| line.strip_prefix("error: "));
    let place = complaint.lines().find_map(|line| line.split_once("--> Cargo.toml:"));
    Problem {
        line: place.and_then(|(_, place)| place.split(':').next()?.parse().ok()),
        rendered: first.map(|_| complaint.to_owned()),
        ..Problem::new(first.unwrap_or("cargo stopped without saying why")).in_file(manifest)
    }
}

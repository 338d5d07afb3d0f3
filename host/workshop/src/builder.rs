//! Getting a mod's binary: from its folder, from the last build, or from cargo.

use crate::Sdk;
use crate::cargo::{Cargo, Flavour, Package, Progress};
use crate::compiled::{Compiled, Output};
use crate::kept::{Binary, Kept, Record};
use crate::rustc::Recipe;
use crate::sources::{self, Hashes, Sources};
use crate::target::Rust;
use emberkeep_files::{self as files, Problem, Stamp};
use emberkeep_mods::{CodeSource, ModFolder};
use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

/// Builds mods into the target folder that they share. Any number of games can use it at once.
pub struct Builder {
    sdk: Sdk,
    rust: Rust,
    /// The same toolchain, for crates that are to be sandboxed.
    wasm: Rust,
    hashes: Hashes,
    /// For each mod's folder, its compiler command, and its sources outside `src/` at the time.
    recipes: Mutex<HashMap<PathBuf, (Recipe, Sources)>>,
}

impl Builder {
    /// A builder for this machine, of mods written against this SDK.
    pub fn new(sdk: Sdk) -> Self {
        Self::with(sdk, Rust::default())
    }

    /// The same, with another toolchain or target.
    pub fn with(sdk: Sdk, rust: Rust) -> Self {
        let wasm = Rust { bin: rust.bin.clone(), ..Rust::wasm() };
        Self { sdk, rust, wasm, hashes: Hashes::default(), recipes: Mutex::default() }
    }

    /// The files in the mod's `src/`, and those outside it that its last build read, as they are now.
    pub fn sources(&self, folder: &ModFolder) -> Sources {
        self.sources_with(folder, self.last_built_from(folder))
    }

    fn sources_with(&self, folder: &ModFolder, last: Sources) -> Sources {
        self.hashes.of(match folder.code {
            CodeSource::None => Vec::new(),
            CodeSource::Prebuilt(_) => folder.library().into_iter().collect(),
            CodeSource::Crate | CodeSource::SandboxedCrate => {
                let mut paths = files::list(&folder.path, "src", &["rs"]).unwrap_or_default();
                paths.extend([folder.path.join("Cargo.toml"), self.sdk.profile()]);
                paths.extend(last.0.into_keys());
                paths
            }
        })
    }

    /// The files that a mod's last good build read, as they were then.
    pub fn last_built_from(&self, folder: &ModFolder) -> Sources {
        self.kept(folder).record().map(|record| record.sources).unwrap_or_default()
    }

    /// The binary of a mod, if getting it needs no compiler.
    pub fn ready(&self, folder: &ModFolder, flavour: Flavour) -> Option<Result<Binary, Problem>> {
        if let CodeSource::Prebuilt(_) = folder.code {
            let missing = Problem::new("it has no library for this platform")
                .in_file(&folder.path)
                .advise("ask its author for a build for this platform");
            let library = folder.library().ok_or(missing);
            return Some(library.and_then(|path| Binary::read(&path, path.clone())));
        }
        let kept = self.kept(folder);
        let record = kept.record()?;
        let is_good_enough = flavour == Flavour::Quick || record.flavour == Flavour::Optimised;
        (is_good_enough && record.sources == self.sources_with(folder, record.sources.clone()))
            .then_some(())?;
        kept.binary(&record).map(Ok)
    }

    /// The binary of each of these mods, all of which have code. Only stale ones are compiled.
    pub fn build(
        &self,
        mods: &[&ModFolder],
        flavour: Flavour,
        progress: Progress<'_>,
    ) -> Vec<Result<Binary, Vec<Problem>>> {
        let mut results = BTreeMap::new();
        let mut stale = BTreeMap::<_, Vec<(usize, Package<'_>)>>::new();
        for (index, &folder) in mods.iter().enumerate() {
            if let Some(ready) = self.ready(folder, flavour) {
                results.insert(index, ready.map_err(Vec::from));
                continue;
            }
            let kind = (self.workspace_of(folder), self.rust_for(folder).is_wasm());
            match Package::of(folder) {
                Ok(package) => stale.entry(kind).or_default().push((index, package)),
                Err(problem) => drop(results.insert(index, Err(problem.into()))),
            }
        }
        for members in stale.into_values() {
            let (indices, packages): (Vec<_>, Vec<_>) = members.into_iter().unzip();
            results.extend(indices.into_iter().zip(self.compile(&packages, flavour, progress)));
        }
        let blamed = mods.iter().zip(results.into_values()).map(|(folder, result)| {
            result.map_err(|all| all.into_iter().map(|it| it.of_mod(&folder.id)).collect())
        });
        blamed.collect()
    }

    /// Compiles packages of one workspace, and keeps those that build.
    fn compile(
        &self,
        packages: &[Package<'_>],
        flavour: Flavour,
        progress: Progress<'_>,
    ) -> Vec<Result<Binary, Vec<Problem>>> {
        let cargo = self.cargo(packages[0].folder, flavour);
        // Held until the binaries are copied, since another mod may have the same crate name.
        let _lock = self.lock();
        self.sdk.prepare(cargo.workspace);
        let before = Vec::from_iter(packages.iter().map(|it| self.sources(it.folder)));
        let started = SystemTime::now();
        let compiled = match (packages, cargo.flavour) {
            ([package], Flavour::Quick) => {
                vec![self.compile_edit(&cargo, package, &before[0], progress)]
            }
            _ => cargo.build(packages, &self.hashes, progress).0,
        };
        let keep = |folder: &ModFolder, mut sources: Sources, Output { binary, listing }| {
            let binary = Binary::read(&binary, folder.path.join("Cargo.toml"))?;
            let found = self.hashes.of(sources::listed_in(&listing, cargo.workspace));
            for (path, hash) in found.0 {
                // A file that was saved during the build is noted as gone, so it counts as changed.
                let is_settled = Stamp::of(&path).modified() < Some(started);
                sources.0.entry(path).or_insert(hash.filter(|_| is_settled));
            }
            let (folder_path, hash) = (folder.path.clone(), binary.hash);
            let record = Record { folder: folder_path, flavour: cargo.flavour, hash, sources };
            self.kept(folder).replace(&record, &binary);
            Ok(binary)
        };
        let each = packages.iter().zip(before).zip(compiled);
        each.map(|((it, sources), compiled)| keep(it.folder, sources, compiled?)).collect()
    }

    /// Skips cargo if nothing but the mod's own `src/` has changed since cargo last built it.
    fn compile_edit(
        &self,
        cargo: &Cargo<'_>,
        package: &Package<'_>,
        sources: &Sources,
        progress: Progress<'_>,
    ) -> Compiled {
        let (folder, out) = (&package.folder.path, self.sdk.kept().join("direct"));
        let mut recipes = self.recipes.lock().unwrap_or_else(PoisonError::into_inner);
        let mut context = sources.clone();
        context.0.retain(|path, _| !path.starts_with(folder.join("src")));
        if let Some((recipe, _)) = recipes.get(folder).filter(|(_, then)| *then == context) {
            let _ = fs::remove_dir_all(&out);
            if let Some(compiled) = recipe.run(cargo.workspace, &out) {
                return compiled;
            }
        }
        let (mut compiled, recipe) =
            cargo.build(std::slice::from_ref(package), &self.hashes, progress);
        // A build script can depend on anything.
        match recipe.filter(|_| compiled[0].is_ok() && !folder.join("build.rs").exists()) {
            Some(recipe) => recipes.insert(folder.clone(), (recipe, context)),
            None => recipes.remove(folder),
        };
        compiled.remove(0)
    }

    /// The bare cargo command that [`build`](Self::build) would run for one mod.
    pub fn command(&self, folder: &ModFolder, flavour: Flavour) -> Result<Command, Problem> {
        Ok(self.cargo(folder, flavour).build_command(&[Package::of(folder)?]))
    }

    /// The folder that the paths in a mod's panics and errors are relative to.
    pub fn workspace_of<'a>(&'a self, folder: &'a ModFolder) -> &'a Path {
        self.sdk.workspace_with(&folder.path).unwrap_or(&folder.path)
    }

    fn cargo<'a>(&'a self, folder: &'a ModFolder, flavour: Flavour) -> Cargo<'a> {
        let rust = self.rust_for(folder);
        // Fuel is counted in instructions, so even an edit is built as players will get it.
        let flavour = if rust.is_wasm() { Flavour::Optimised } else { flavour };
        Cargo { sdk: &self.sdk, rust, workspace: self.workspace_of(folder), flavour }
    }

    fn rust_for(&self, folder: &ModFolder) -> &Rust {
        if folder.code == CodeSource::SandboxedCrate { &self.wasm } else { &self.rust }
    }

    /// Where to note what this program has found out about a mod's binary.
    pub(crate) fn memo_of(&self, folder: &ModFolder) -> PathBuf {
        let program = std::env::current_exe().unwrap_or_default();
        let program = program.file_name().unwrap_or_default().display();
        self.sdk.kept().join(format!("{}-{program}.tried", folder.id))
    }

    fn kept(&self, folder: &ModFolder) -> Kept {
        Kept::new(&self.sdk.kept(), folder, self.rust_for(folder).triple.as_deref())
    }

    /// Without the lock, a build still works unless two mods of one name are built at once.
    fn lock(&self) -> Option<File> {
        fs::create_dir_all(self.sdk.kept()).ok()?;
        File::create(self.sdk.kept().join("lock")).ok().filter(|file| file.lock().is_ok())
    }
}

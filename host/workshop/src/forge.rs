//! Gets each mod's library, and has it tried before anything relies on it.

use crate::builder::Builder;
use crate::cargo::Flavour;
use crate::kept::Binary;
use crate::news::{Listener, News};
use emberkeep_abi::declare::Declarations;
use emberkeep_files::{self as files, Problem, Stamp};
use emberkeep_mods::{Listed, ModFolder, Origin, Platform, RunsAs, code_problem};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::time::Instant;
use tempfile::TempPath;

/// The longest memo, in bytes.
const MAX_MEMO: u64 = 16 << 20;

/// One build of one mod, which has been tried and found good.
#[derive(Debug)]
pub struct Build {
    /// Names its bytes.
    pub hash: u64,
    /// Holds them for as long as this lasts.
    pub file: PathBuf,
    /// Deletes that file, if it is a copy.
    _copy: Option<TempPath>,
    /// Whether it is WebAssembly.
    pub is_sandboxed: bool,
    /// What it registered.
    pub declarations: Declarations,
    /// The folder that the paths in its panics are relative to.
    pub workspace: PathBuf,
}

/// A library to be tried.
pub struct Trial<'a> {
    /// Whose it is.
    pub mod_id: &'a str,
    /// The file to open.
    pub file: &'a Path,
    /// Its bytes, if it is for the sandbox.
    pub module: Option<&'a [u8]>,
    /// Where the user would look for it.
    pub origin: &'a Path,
    /// The folder that the paths in its panics are relative to.
    pub workspace: &'a Path,
}

/// Why a library cannot be used.
pub struct Rejection {
    /// What happened.
    pub problem: Problem,
    /// Whether it is a mod that failed, rather than a file that is none.
    pub is_fault: bool,
}

/// Opens a library, in a process that can be spared, to learn what it declares.
pub type Probe = Box<dyn Fn(Trial<'_>) -> Result<Declarations, Rejection> + Send + Sync>;

pub struct Forge {
    pub builder: Builder,
    pub probe: Probe,
    /// For copies of the libraries.
    pub scratch: PathBuf,
    pub tell: Listener,
}

impl Forge {
    /// A build of each of these mods, and whether any of them faulted as it was tried.
    pub fn build(
        &self,
        mods: &[&Listed],
        flavour: Flavour,
    ) -> (Vec<Result<Build, Vec<Problem>>>, bool) {
        let ready: Vec<_> =
            mods.par_iter().map(|it| self.builder.ready(&it.folder, flavour)).collect();
        let stale = mods.iter().zip(&ready).filter(|it| it.1.is_none());
        let mut compiled =
            self.compile(&Vec::from_iter(stale.map(|it| &it.0.folder)), flavour).into_iter();
        let mut has_faulted = false;
        let builds = mods.iter().zip(ready).map(|(listed, ready)| {
            let ready = ready.map(|it| it.map_err(|it| it.of_mod(&listed.folder.id).into()));
            let library = ready.or_else(|| compiled.next()).expect("each stale mod has an outcome");
            code_problem(&listed.folder).map_or(Ok(()), Err)?;
            self.check(listed, &library?).map_err(|Rejection { problem, is_fault }| {
                has_faulted |= is_fault;
                problem.of_mod(&listed.folder.id).into()
            })
        });
        (builds.collect(), has_faulted)
    }

    fn compile(&self, stale: &[&ModFolder], flavour: Flavour) -> Vec<Result<Binary, Vec<Problem>>> {
        if stale.is_empty() {
            return Vec::new();
        }
        let started = Instant::now();
        (self.tell)(News::Building(stale.iter().map(|it| it.id.clone()).collect()));
        let compiled =
            self.builder.build(stale, flavour, &|name| (self.tell)(News::Compiled(name.into())));
        (self.tell)(News::Built(started.elapsed()));
        compiled
    }

    /// A base or installed library that this very program has found good before is not tried again.
    fn check(&self, listed: &Listed, library: &Binary) -> Result<Build, Rejection> {
        let Binary { bytes, hash, origin, file } = library;
        let is_sandboxed = listed.runs_as() == RunsAs::Sandbox;
        // The copy only guards against an edit while the library is in play, so a full disk does without.
        let _copy = self.copy(bytes, is_sandboxed).ok();
        let file = _copy.as_deref().unwrap_or(file).to_owned();
        let (mod_id, workspace) = (&listed.folder.id, self.builder.workspace_of(&listed.folder));
        let memo = match listed.origin {
            Origin::Installed(_) => Some(listed.folder.path.with_extension("tried")),
            Origin::Base => Some(self.builder.memo_of(&listed.folder)),
            Origin::Archive(_) | Origin::Folder => None,
        };
        let declarations = match memo.as_ref().and_then(|path| Memo::recall(path, *hash)) {
            Some(declarations) => declarations,
            None => {
                let module = is_sandboxed.then_some(&bytes[..]);
                let declarations =
                    (self.probe)(Trial { mod_id, file: &file, module, origin, workspace })?;
                memo.inspect(|path| Memo::keep(path, *hash, declarations.clone()));
                declarations
            }
        };
        Ok(Build {
            hash: *hash,
            file,
            _copy,
            is_sandboxed,
            declarations,
            workspace: workspace.into(),
        })
    }

    fn copy(&self, bytes: &[u8], is_sandboxed: bool) -> std::io::Result<TempPath> {
        let platform = if is_sandboxed { Platform::wasm() } else { Platform::here() };
        let suffix = format!(".{}", platform.extension());
        let mut file =
            tempfile::Builder::new().rand_bytes(12).suffix(&suffix).tempfile_in(&self.scratch)?;
        std::io::Write::write_all(&mut file, bytes)?;
        Ok(file.into_temp_path())
    }
}

/// What a library declared when this very program last tried it.
#[derive(Serialize, Deserialize)]
struct Memo {
    program: Stamp,
    library: u64,
    declarations: Declarations,
}

impl Memo {
    fn program() -> Stamp {
        std::env::current_exe().map(|it| Stamp::of(&it)).unwrap_or_default()
    }

    fn recall(path: &Path, library: u64) -> Option<Declarations> {
        let memo: Self = rmp_serde::from_slice(&files::read(path, MAX_MEMO).ok()?).ok()?;
        (memo.library == library && memo.program == Self::program()).then_some(memo.declarations)
    }

    fn keep(path: &Path, library: u64, declarations: Declarations) {
        let memo = Self { program: Self::program(), library, declarations };
        // Without it, the library is only tried again.
        let _ = files::write_atomically(path, &rmp_serde::to_vec_named(&memo).unwrap_or_default());
    }
}

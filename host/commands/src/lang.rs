//! `emberkeep lang`.

use crate::output::{Exit, Output};
use emberkeep_content::{FileCache, ModData, ModTexts};
use emberkeep_files::{self as files, Problem};
use emberkeep_mods::ModFolder;
use emberkeep_text::{Text, template};
use emberkeep_workshop::{Sdk, mods_in};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Lang {
    /// A mod, or a folder of mods [default: the game and its base mods]
    mod_dir: Option<PathBuf>,
    /// The template to write
    #[arg(long, value_name = "FILE.pot")]
    out: PathBuf,
}

pub fn lang(Lang { mod_dir, out }: Lang, output: &Output) -> Result<Exit, Problem> {
    files::check_output(&out, "template", [], is_an_untouched_template)?;
    let (mut texts, path) = match mod_dir {
        Some(path) => (Vec::new(), path),
        None => (Text::own().collect(), Sdk::locate()?.base_sources()),
    };
    for folder in mods_in(&path) {
        match texts_of(&folder) {
            Ok(more) => texts.extend(more),
            Err(problems) => return Ok(output.report(problems)),
        }
    }
    files::write_atomically(&out, template(&texts).as_bytes())?;
    output.note(format!("wrote {}", out.display()));
    Ok(Exit::Fine)
}

fn texts_of(path: &Path) -> Result<Vec<Text>, Vec<Problem>> {
    let folder = ModFolder::open(path)?;
    let data =
        ModData::read(&folder, &mut FileCache::beside(&Sdk::locate()?.base_mods(), &folder))?;
    if !data.problems().is_empty() {
        return Err(data.problems().into());
    }
    Ok(ModTexts::find(&folder, &data)?.for_translators().collect())
}

/// A catalogue keeps its template's header, but has a translator's work in it.
fn is_an_untouched_template(path: &Path) -> bool {
    let text = std::fs::read_to_string(path).unwrap_or_default();
    let mut messages = text.split("\n\n");
    let is_blank = |message: &str| {
        let mut forms = message.lines().skip_while(|it| !it.starts_with("msgstr"));
        forms.all(|it| it.ends_with(" \"\""))
    };
    messages.next().is_some_and(|it| it.contains("X-Generator: Emberkeep") && !it.contains('\r'))
        && messages.all(is_blank)
}

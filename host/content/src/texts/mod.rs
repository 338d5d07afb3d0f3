//! The texts that a mod shows, found in its files without running it.

mod prose;
mod rust;
mod script;

use crate::data::ModData;
use crate::tables::{STAT, VARIABLE};
use emberkeep_files::source::Source;
use emberkeep_files::tree::{Node, Value};
use emberkeep_files::{self as files, Problem};
use emberkeep_mods::ModFolder;
use emberkeep_script::Expr;
use emberkeep_text::{Fonts, Text, is_drawable};
use prose::{Found, is_prose};
use std::collections::BTreeSet;

/// Past this many, no more characters are reported.
const MAX_REPORTED: usize = 20;

/// The texts of one mod.
pub struct ModTexts<'a> {
    folder: &'a ModFolder,
    data: &'a ModData,
    found: Vec<Found>,
    /// Shown, but not translated.
    credits: Vec<Found>,
}

impl<'a> ModTexts<'a> {
    /// Looks in its manifest, its data, its scripts and its Rust source.
    pub fn find(folder: &'a ModFolder, data: &'a ModData) -> Result<Self, Problem> {
        let (mut found, mut credits, tables) = (Vec::new(), Vec::new(), &data.tables);
        let read = |path: &_| Source::read(path, Some(&folder.id));
        if let Some(manifest) = files::child(&folder.path, ModFolder::MANIFEST) {
            let manifest = Node::parse(&read(&manifest)?)?;
            let about =
                |keys: &'static [&str]| keys.iter().filter_map(|it| manifest.at("mod").get(it));
            found.extend(about(&["name", "description"]).filter_map(text_of));
            let others = about(&["authors", "license", "tags"]).flat_map(Node::items);
            credits.extend(others.filter_map(text_of));
        }
        let definitions = tables.definitions.values().map(|(_, node)| node);
        let patches = tables.patches.iter().filter(|it| ![STAT, VARIABLE].contains(&it.table));
        for node in
            definitions.chain(tables.setting_nodes.values()).chain(patches.map(|it| &it.node))
        {
            in_data(node, true, &mut found);
        }
        let unnamed = tables.setting_nodes.iter().filter(|(_, it)| it.get("name").is_none());
        found.extend(unnamed.map(|(key, node)| (key.replace('_', " "), node.key.clone())));
        for (text, origin) in tables.phrases.iter().filter_map(|(_, new)| text_of(new)) {
            let emptied = (1..10).fold(text, |text, gap| text.replace(&format!("{{{gap}}}"), "{}"));
            found.push((emptied, origin));
        }
        found.extend(data.scripts.sources.iter().flat_map(script::texts));
        for path in files::list(&folder.path, "src", &["rs"])? {
            found.extend(rust::texts(&read(&path)?)?);
        }
        found.sort_by_key(|(_, it)| (it.source.path.clone(), it.span.start));
        Ok(Self { folder, data, found, credits })
    }

    /// Those that have words to translate. Their places start with the mod's id.
    pub fn for_translators(&self) -> impl Iterator<Item = Text> {
        let worded = self.found.iter().filter(|(it, _)| it.contains(char::is_alphabetic));
        worded.map(|(text, origin)| {
            let path = &origin.source.path;
            let file = path.strip_prefix(&self.folder.path).unwrap_or(path).to_string_lossy();
            let place = format!("{}/{}:{}", self.folder.id, file.replace('\\', "/"), origin.line());
            Text { forms: vec![files::composed(text)], place }
        })
    }

    /// A warning for each text with a character that would be drawn as a box.
    pub fn undrawable(&self, fonts: &Fonts) -> Vec<Problem> {
        let own = self.found.iter().chain(&self.credits).map(|(text, origin)| (&**text, origin));
        let mut told = BTreeSet::new();
        let all = own.chain(self.data.translations.iter().flat_map(|it| it.texts()));
        let warnings = all.filter_map(|(text, origin)| {
            let lacking = Vec::from_iter(fonts.lacking(text).filter(|&it| told.insert(it)));
            let (message, help) = match is_drawable(*lacking.first()?) {
                true => ("no font has", "put one that does in `fonts/`, or use another character"),
                false => ("the game cannot draw", "it draws no script that needs shaping"),
            };
            let named =
                lacking.iter().take(8).map(|&it| format!("`{it}` (U+{:04X})", u32::from(it)));
            let message = format!("{message} {}", Vec::from_iter(named).join(", "));
            Some(origin.problem(message, help.to_owned()).into_warning())
        });
        warnings.take(MAX_REPORTED).collect()
    }
}

fn text_of(node: &Node) -> Option<Found> {
    Some((node.text("").ok()?.to_owned(), node.origin.clone()))
}

/// A definition's name and description, and whatever else in it reads as words.
fn in_data(node: &Node, is_top: bool, found: &mut Vec<Found>) {
    match &node.value {
        Value::Table(table) => {
            for (key, field) in table {
                match &**key {
                    "name" | "description" | "unlock_hint" | "victory_title" | "defeat_title"
                        if is_top =>
                    {
                        found.extend(text_of(field))
                    }
                    "choices" if is_top => found.extend(field.items().iter().filter_map(text_of)),
                    "keys" | "buttons" if is_top => {}
                    _ => in_data(field, false, found),
                }
            }
        }
        Value::List(items) => items.iter().for_each(|it| in_data(it, false, found)),
        Value::Text(text) => {
            let is_formula =
                !text.contains(char::is_uppercase) && text.is_ascii() && Expr::parse(text).is_ok();
            found.extend(text_of(node).filter(|_| is_prose(text) && !is_formula));
        }
        _ => {}
    }
}

//! The tables of one mod's data files, sorted by what they are for.

use crate::settings::Setting;
use emberkeep_api::Kind;
use emberkeep_files::{Problem, tree::Node};
use emberkeep_mods::check_name;
use emberkeep_script::Formula;
use std::collections::{BTreeMap, BTreeSet};

/// Past this many, no more are looked for.
pub const MAX_PROBLEMS: usize = 200;

pub const STAT: &str = "stat";
pub const SETTING: &str = "setting";
pub const VARIABLE: &str = "variable";
pub const PATCH: &str = "patch";
pub const REPLACE: &str = "replace";
/// The table of phrases within [`REPLACE`].
pub const TEXT: &str = "text";

/// The tables whose entries have values: the first word of a key.
pub fn patchable() -> impl Iterator<Item = &'static str> {
    Kind::ALL.iter().map(|kind| kind.table()).chain([STAT, SETTING, VARIABLE])
}

/// The kind of definition that a table holds, if it holds any.
pub fn kind_of(table: &str) -> Option<Kind> {
    Kind::ALL.iter().copied().find(|kind| kind.table() == table)
}

/// One `[patch.TABLE."TARGET"]`.
#[derive(Debug)]
pub struct Patch {
    pub table: &'static str,
    pub target: String,
    pub node: Node,
}

#[derive(Debug, Default)]
pub struct Tables {
    pub definitions: BTreeMap<String, (Kind, Node)>,
    pub stats: BTreeMap<String, Node>,
    pub variables: BTreeMap<String, Node>,
    pub setting_nodes: BTreeMap<String, Node>,
    /// As they are written, like the next.
    pub settings: Vec<Setting>,
    pub patches: Vec<Patch>,
    /// By the id of the sprite or sound that gives way.
    pub replacements: BTreeMap<String, Node>,
    /// Each text with the node of its replacement.
    pub phrases: Vec<(String, Node)>,
    pub problems: Vec<Problem>,
}

impl Tables {
    pub fn add_file(&mut self, mod_id: &str, file: &Node) {
        self.each(file, |this, table, entries| {
            match (table, patchable().find(|it| *it == table)) {
                (PATCH, _) => this.each(entries, Self::add_patches),
                (REPLACE, _) => this.each(entries, Self::add_replacement),
                (_, Some(table)) => {
                    this.each(entries, |this, name, node| this.add(mod_id, table, name, node));
                }
                _ => {
                    let known: Vec<_> = patchable().chain([PATCH, REPLACE]).collect();
                    return Err(entries.unknown_field(table, "a data file", &known));
                }
            }
            Ok(())
        });
    }

    /// What a presentation mod may not have, since the game would go otherwise for it.
    pub fn meddling(&self) -> Vec<Problem> {
        let is_harmless = |(kind, node): &&(Kind, Node)| {
            kind.is_for_window() || (*kind == Kind::Config && node.get("pools").is_none())
        };
        let is_for_window = |table| kind_of(table).is_some_and(|it| it.is_for_window());
        let defined = self.definitions.values().filter(|it| !is_harmless(it)).map(|it| &it.1);
        let patched = self.patches.iter().filter(|it| !is_for_window(it.table)).map(|it| &it.node);
        let all = defined.chain(patched).chain(self.stats.values()).chain(self.variables.values());
        let help = "it can have actions, music, a title, settings, configs and replacements: move this to another mod";
        all.map(|it| it.key.problem("a presentation mod cannot change the game", help.to_owned()))
            .collect()
    }

    /// A file manager's copy of a data file would apply its patches a second time.
    pub fn copied_patches(&self) -> Vec<Problem> {
        let mut files = BTreeMap::<_, Vec<&Patch>>::new();
        for patch in &self.patches {
            files.entry(patch.node.key.source.path.with_extension("")).or_default().push(patch);
        }
        let (mut by_text, mut problems) = (BTreeMap::new(), Vec::new());
        for (stem, patches) in &files {
            let (name, copy) =
                (stem.file_name().unwrap_or_default().to_string_lossy(), &patches[0]);
            // Every language's word for a copy follows the old name after a space or a bracket.
            let starts =
                name.match_indices([' ', '(']).map(|(end, _)| stem.with_file_name(&name[..end]));
            let own = BTreeSet::from_iter(patches.iter().map(|it| (it.table, &it.target)));
            let mut namesakes = starts.filter_map(|it| files.get(&it)).flatten().copied();
            let namesake = namesakes.find(|it| own.contains(&(it.table, &it.target)));
            if let Some(original) = by_text.insert(&copy.node.key.source.text, *copy).or(namesake) {
                let [old, new] = [original, copy]
                    .map(|it| it.node.key.source.path.file_name().unwrap_or_default().display());
                let message =
                    format!("`{new}` looks like a copy of `{old}`, so patches would apply twice");
                let help =
                    "delete one; or, if both are meant, give this a name and a comment of its own";
                problems.push(copy.node.key.problem(message, help.to_owned()));
            }
        }
        problems
    }

    fn each(
        &mut self,
        node: &Node,
        mut add: impl FnMut(&mut Self, &str, &Node) -> Result<(), Problem>,
    ) {
        let entries = node.as_written().map_err(|it| self.problems.push(it));
        for (name, entry) in entries.unwrap_or_default() {
            if self.problems.len() < MAX_PROBLEMS {
                let result = add(self, name, entry);
                self.problems.extend(result.err());
            }
        }
    }

    fn add(&mut self, mod_id: &str, table: &str, name: &str, node: &Node) -> Result<(), Problem> {
        if node.as_table().is_none() {
            let help = format!("start a definition with `[{table}.name]`");
            return Err(node.key.problem(format!("`{name}` is not in a definition"), help));
        }
        check_name(name).map_err(|it| {
            let patch = format!("to change another mod's, write `[patch.{table}.\"{name}\"]`");
            node.key.problem(it.message, if name.contains(':') { Some(patch) } else { it.help })
        })?;
        if [SETTING, VARIABLE].contains(&table) {
            check_variable_name(name, node)?;
        }
        let (key, copy) = (name.to_owned(), node.clone());
        let earlier = match kind_of(table) {
            Some(kind) => self.definitions.insert(key, (kind, copy)).map(|(_, it)| it),
            None if table == STAT => self.stats.insert(key, copy),
            None if table == VARIABLE => self.variables.insert(key, copy),
            None => self.setting_nodes.insert(key, copy),
        };
        twice(name, node, earlier)?;
        if table == SETTING {
            match Setting::read(mod_id, name, node) {
                Ok(setting) => self.settings.push(setting),
                Err(problems) => self.problems.extend(problems),
            }
        }
        Ok(())
    }

    fn add_replacement(&mut self, id: &str, node: &Node) -> Result<(), Problem> {
        if id != TEXT {
            return twice(id, node, self.replacements.insert(id.to_owned(), node.clone()));
        }
        let phrases = node.as_written()?.into_iter();
        self.phrases.extend(phrases.map(|(old, new)| (old.to_owned(), new.clone())));
        Ok(())
    }

    fn add_patches(&mut self, table: &str, targets: &Node) -> Result<(), Problem> {
        let Some(table) = patchable().find(|it| *it == table) else {
            return Err(targets.unknown_field(table, "`[patch]`", &Vec::from_iter(patchable())));
        };
        self.each(targets, |this, target, node| {
            if node.as_table().is_none() {
                let help = format!("start a patch with `[patch.{table}.\"mod:name\"]`");
                return Err(node.key.problem(format!("`{target}` is not in a patch"), help));
            }
            this.patches.push(Patch { table, target: target.to_owned(), node: node.clone() });
            Ok(())
        });
        Ok(())
    }
}

fn twice(name: &str, node: &Node, earlier: Option<Node>) -> Result<(), Problem> {
    let Some(earlier) = earlier else { return Ok(()) };
    let help = format!("the other is at {}", earlier.key.place());
    Err(node.key.problem(format!("`{name}` is defined twice"), help))
}

/// Checks that a formula could speak of a setting or a variable by this name.
fn check_variable_name(name: &str, node: &Node) -> Result<(), Problem> {
    // The list never grows: a variable hides any name that formulas gain later.
    let is_free = !["base", "depth", "pi", "tau", "true", "false"].contains(&name);
    if is_free && Formula::parse(name, &[name]).is_ok_and(|it| it.uses(0)) {
        return Ok(());
    }
    let help = if name.contains('-') { "write `_` for `-`" } else { "choose another name" };
    Err(node
        .key
        .problem(format!("`{name}` would mean something else in a formula"), help.to_owned()))
}

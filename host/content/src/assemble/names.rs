//! Turning the names in data files into ids.

use super::ModInput;
use crate::data::asset_name;
use crate::tree::Node;
use crate::{Problem, suggest};
use emberkeep_api::{Id, Kind, Name};
use emberkeep_sim::catalog::{id_of, stats};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, PartialEq)]
enum Thing {
    Definition,
    Sprite,
    Sound,
}

/// Every name that the mods define, and the text of those that they use.
pub struct Names<'a> {
    mods: BTreeSet<&'a str>,
    things: BTreeMap<String, Thing>,
    stats: BTreeSet<&'a str>,
    texts: BTreeSet<String>,
}

impl<'a> Names<'a> {
    pub fn new(mods: &[ModInput<'a>]) -> Self {
        let mut things = BTreeMap::new();
        let mut stats: BTreeSet<_> = stats::BUILT_IN.iter().map(|(name, _)| *name).collect();
        for input in mods {
            let data = input.data;
            let definitions = data.definitions.keys().map(|name| (name, Thing::Definition));
            let sprites = data.sheets.keys().map(|name| (name, Thing::Sprite));
            let sounds = data.sounds.keys().map(|name| (name, Thing::Sound));
            let all = definitions.chain(sprites).chain(sounds);
            things.extend(all.map(|(name, thing)| (format!("{}:{name}", input.id()), thing)));
            stats.extend(data.stats.keys().map(String::as_str));
        }
        Self {
            mods: mods.iter().map(ModInput::id).collect(),
            things,
            stats,
            texts: BTreeSet::new(),
        }
    }

    pub fn intern(&mut self, text: &str) -> Name {
        self.texts.insert(text.to_owned());
        Name::new(text)
    }

    pub fn into_texts(self) -> Vec<String> {
        self.texts.into_iter().collect()
    }

    /// Whether `text` names something of a mod that is not enabled.
    pub fn is_of_absent_mod(&self, text: &str) -> bool {
        text.split_once(':').is_some_and(|(mod_id, _)| !self.mods.contains(mod_id))
    }

    /// What `text`, written at `node`, names. Without `mod:` it is the writer's own, or on the
    /// command line `owner`'s.
    pub fn id(&self, text: &str, node: &Node, owner: &str) -> Result<Id, Problem> {
        self.find(text, node, owner, None)
    }

    pub fn sprite(&self, text: &str, node: &Node, owner: &str) -> Result<Id, Problem> {
        self.find(text, node, owner, Some(Thing::Sprite))
    }

    fn find(
        &self,
        text: &str,
        node: &Node,
        owner: &str,
        wanted: Option<Thing>,
    ) -> Result<Id, Problem> {
        let writer = node.origin.source.mod_id.as_deref().unwrap_or(owner);
        let (mod_id, name) = text.split_once(':').unwrap_or((writer, text));
        let full = format!("{mod_id}:{}", asset_name(name));
        let fits = |thing: &Thing| wanted.is_none_or(|wanted| wanted == *thing);
        if self.things.get(&full).is_some_and(fits) {
            return Ok(id_of(&full));
        }
        let own = format!("{writer}:");
        let known = self.things.iter().filter(|(_, thing)| fits(thing));
        let help = suggest(text, known.map(|(name, _)| name.strip_prefix(&own).unwrap_or(name)));
        let help = help.or_else(|| match wanted {
            _ if self.is_of_absent_mod(text) => Some(format!("the mod {mod_id} is not enabled")),
            Some(_) => Some("a sprite is a PNG file in the mod's sprites/ folder".into()),
            None => None,
        });
        let what = if wanted.is_some() { "sprite" } else { "definition, sprite or sound" };
        Err(node.origin.problem(format!("there is no {what} `{text}`"), help))
    }

    pub fn stat(&self, name: &str, node: &Node) -> Result<Name, Problem> {
        if self.stats.contains(name) {
            return Ok(Name::new(name));
        }
        let help = suggest(name, self.stats.iter().copied())
            .unwrap_or_else(|| format!("declare it with `[stat.{name}]`"));
        Err(node.key.problem(format!("there is no stat `{name}`"), help))
    }
}

/// The index in `ids` of the one that a user means on a command line.
pub fn find_typed(typed: &str, kind: Kind, ids: &[&str]) -> Result<usize, Problem> {
    let short = |id: &'_ str| id.split_once(':').map_or(0, |(mod_id, _)| mod_id.len() + 1);
    let matches = |id: &str| id == typed || id[short(id)..] == *typed;
    let found: Vec<_> = (0..ids.len()).filter(|&index| matches(ids[index])).collect();
    let kind = kind.table();
    match found[..] {
        [index] => Ok(index),
        [] => {
            let spellings = ids.iter().flat_map(|id| [*id, &id[short(id)..]]);
            let help = suggest(typed, spellings)
                .unwrap_or_else(|| format!("there are: {}", ids.join(", ")));
            Err(Problem::new(format!("no enabled mod defines the {kind} `{typed}`")).advise(help))
        }
        _ => {
            let choices: Vec<_> = found.iter().map(|&index| ids[index]).collect();
            let problem = Problem::new(format!("more than one mod defines the {kind} `{typed}`"));
            Err(problem.advise(format!("write {}", choices.join(" or "))))
        }
    }
}

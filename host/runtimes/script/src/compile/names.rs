//! Checks the names that scripts use against those that exist, with advice on a miss.

use super::declare::{Mistakes, full_id, holds_ids, type_name};
use emberkeep_abi::declare::{Declarations, Role, TypeDeclaration};
use emberkeep_abi::schema::Schema;
use emberkeep_api::__private::declare_vocabulary;
use emberkeep_api::Name;
use emberkeep_boundary::{LinkError, SharedTypes, link, qualified};
use emberkeep_catalog::id_of;
use emberkeep_files::suggest;
use emberkeep_script::{Error, Literal, Script, Word};
use std::collections::{BTreeMap, BTreeSet};

pub const HOST: &str = "emberkeep:";
/// Past this many in a file, no more defaults are checked.
const MAX_ERRORS: usize = 50;

/// What all the enabled mods offer to scripts.
pub struct Surroundings<'a> {
    /// By id: the table of each definition, `sprite` or `sound`.
    pub things: BTreeMap<String, &'static str>,
    /// By the sort of name, such as `stat`: those that are declared.
    pub words: BTreeMap<&'static str, BTreeSet<String>>,
    /// The presentation mods.
    pub onlookers: BTreeSet<&'a str>,
    mods: BTreeSet<&'a str>,
    types: SharedTypes,
    pub(super) vocabulary: Vec<TypeDeclaration>,
    /// The components that are some behaviour's state, which only its own entities have.
    pub(super) states: BTreeSet<String>,
}

impl<'a> Surroundings<'a> {
    /// From the declarations of every library and of every mod's scripts, each with its mod. One
    /// that disagrees with another is reported, and spoils nobody's scripts.
    pub fn new(
        mut declarations: Vec<(&'a str, &Declarations)>,
        report: &mut dyn FnMut(LinkError),
    ) -> Self {
        let (mods, mut states) = (declarations.iter().map(|it| it.0).collect(), BTreeSet::new());
        for (owner, all) in &declarations {
            let is_state = |key| all.behaviours.iter().any(|it| it.state == Some(key));
            let kept = all.types.iter().filter(|it| is_state(it.key));
            states.extend(kept.map(|it| qualified(owner, &it.name)));
        }
        let types = loop {
            match link(&declarations) {
                Ok(types) => break types,
                Err(error) => {
                    declarations.retain(|(id, _)| *id != error.mod_id);
                    report(error);
                }
            }
        };
        let (things, words, onlookers) = Default::default();
        Self { things, words, onlookers, mods, types, vocabulary: declare_vocabulary(), states }
    }
}

/// What the scripts of one mod can name.
pub struct Names<'a> {
    mod_id: &'a str,
    surroundings: &'a Surroundings<'a>,
    /// By `mod:Type`.
    pub types: BTreeMap<String, (Role, &'a Schema)>,
    /// The text of each name that they have used.
    pub used: BTreeSet<String>,
}

impl<'a> Names<'a> {
    pub fn new(mod_id: &'a str, own: &'a Declarations, surroundings: &'a Surroundings<'a>) -> Self {
        let shared =
            surroundings.types.iter().map(|(name, (role, it))| (name.clone(), (*role, it)));
        let own = own.types.iter().filter(|it| it.role != Role::Tuning);
        let own = own.map(|it| (qualified(mod_id, &it.name), (it.role, &it.schema)));
        Self { mod_id, surroundings, types: shared.chain(own).collect(), used: BTreeSet::new() }
    }

    pub fn literal(&mut self, text: &Word, sort: &str) -> Result<u64, Error> {
        let (table, is_id) = (sort.split(' ').next().unwrap_or_default(), sort.ends_with("id"));
        let mut spelt = if is_id { full_id(&text.text, self.mod_id) } else { text.text.clone() };
        // The game has actions of its own.
        let (games, words) = (format!("{HOST}{}", text.text), self.surroundings.words.get(table));
        if words.is_some_and(|it| is_id && !it.contains(&spelt) && it.contains(&games)) {
            spelt = games;
        }
        match self.surroundings.words.get(table) {
            None if is_id => return self.id(text, sort),
            Some(known) if !known.contains(&spelt) => {
                let own = format!("{}:", self.mod_id);
                let known = known.iter().map(|it| it.strip_prefix(&own).unwrap_or(it));
                let declare =
                    || format!("declare it in a data file with `[{table}.{}]`", text.text);
                let error = Error::new(format!("there is no {table} `{}`", text.text), &text.span);
                return Err(error.advise(suggest(&text.text, known).unwrap_or_else(declare)));
            }
            _ => {}
        }
        let name = Name::new(&spelt);
        self.used.insert(spelt);
        Ok(name.0)
    }

    pub fn check_declarations(
        &mut self,
        scripts: &[&Script],
        library: Option<&Declarations>,
    ) -> Mistakes {
        let mut mistakes = Vec::new();
        let has_type = |name: &str| {
            let mut types = library.iter().flat_map(|it| &it.types);
            types.any(|it| it.name == name && it.role != Role::Tuning)
        };
        for (file, script) in scripts.iter().enumerate() {
            let mut errors = Vec::new();
            let mut taken: Vec<_> =
                script.records.iter().map(|it| &it.name).filter(|it| has_type(&it.text)).collect();
            for (block, (kind, name)) in
                script.blocks.iter().filter_map(|it| Some((it, it.head.as_ref()?)))
            {
                let is_native =
                    library.is_some_and(|it| it.behaviours.iter().any(|it| it.name == name.text));
                if is_native || (!block.state.is_empty() && has_type(&type_name(&name.text))) {
                    taken.push(name);
                }
                errors
                    .extend(self.check_head(&kind.text, name).err().filter(|_| !block.is_override));
            }
            errors.extend(taken.into_iter().map(|name| {
                let message = format!("the mod's library has a `{}` too", name.text);
                Error::new(message, &name.span).advise("rename one, or take one out")
            }));
            let in_blocks = script.blocks.iter().flat_map(|it| it.state.iter().chain(&it.tuning));
            for variable in in_blocks.chain(script.records.iter().flat_map(|it| &it.fields)) {
                let literals = match &variable.default {
                    Some(Literal::List(all)) => &all[..],
                    other => other.as_slice(),
                };
                for literal in literals {
                    if let Literal::Text(text) = literal
                        && errors.len() < MAX_ERRORS
                    {
                        errors.extend(
                            self.literal(text, if holds_ids(variable) { "id" } else { "name" })
                                .err(),
                        );
                    }
                }
            }
            mistakes.extend(errors.into_iter().map(|error| (file, error)));
        }
        mistakes
    }

    fn check_head(&self, kind: &str, name: &Word) -> Result<(), Error> {
        let (things, own) = (&self.surroundings.things, format!("{}:", self.mod_id));
        let error =
            Error::new(format!("no data file defines the {kind} `{}`", name.text), &name.span);
        match things.get(&format!("{own}{}", name.text)) {
            Some(defined) if *defined == kind => Ok(()),
            Some(defined) => {
                Err(error.advise(format!("it is defined as `[{defined}.{}]`", name.text)))
            }
            None => {
                let known = things
                    .iter()
                    .filter(|(_, it)| **it == kind)
                    .filter_map(|(id, _)| id.strip_prefix(&own));
                let add = || format!("add `[{kind}.{}]` to a file in data/", name.text);
                Err(error.advise(suggest(&name.text, known).unwrap_or_else(add)))
            }
        }
    }

    /// The `mod:Type` that a script means.
    pub fn find(&self, name: &Word, role: Option<Role>) -> Result<String, Error> {
        let (own, text) = (format!("{}:", self.mod_id), &*name.text);
        let fits = |name: &String| {
            self.types.get(name).is_some_and(|it| role.is_none_or(|role| role == it.0))
        };
        let spellings = [text.into(), format!("{own}{text}"), format!("{HOST}{text}")];
        if let Some(found) = spellings.into_iter().find(fits) {
            return Ok(found);
        }
        let known = || self.types.keys().filter(|it| fits(it));
        let elsewhere = known().find(|it| it.rsplit(':').next() == Some(text));
        let near =
            || known().map(|it| it.strip_prefix(&own).or(it.strip_prefix(HOST)).unwrap_or(it));
        let help = elsewhere.map(|it| format!("add `use \"{it}\"` at the top"));
        let help = help.or_else(|| suggest(text, near())).or_else(|| self.absent_mod(text));
        let what = match role {
            Some(Role::Event) => "event",
            Some(_) => "component",
            None => "event or component",
        };
        Err(Error::new(format!("there is no {what} `{text}`"), &name.span).help(help))
    }

    fn absent_mod(&self, id: &str) -> Option<String> {
        let (mod_id, _) = id.split_once(':')?;
        let is_present = self.surroundings.mods.contains(mod_id)
            || self.surroundings.things.keys().any(|it| it.split(':').next() == Some(mod_id));
        (!is_present)
            .then(|| format!("the mod {mod_id} is not enabled: name it under `[dependencies]`"))
    }

    fn id(&self, text: &Word, sort: &str) -> Result<u64, Error> {
        let (what, kinds): (_, &[_]) = match sort {
            "body id" => ("hero, enemy, shot or prop", &["hero", "enemy", "shot", "prop"]),
            "effect id" => ("upgrade or status", &["upgrade", "status"]),
            "sprite id" => ("sprite", &["sprite"]),
            "sound id" => ("sound", &["sound"]),
            "room id" => ("room", &["room"]),
            _ => ("definition, sprite or sound", &[]),
        };
        let (things, own) = (&self.surroundings.things, format!("{}:", self.mod_id));
        let (full, fits) =
            (full_id(&text.text, self.mod_id), |kind| kinds.is_empty() || kinds.contains(kind));
        let known = || {
            things
                .iter()
                .filter(|(_, kind)| fits(kind))
                .map(|(id, _)| id.strip_prefix(&own).unwrap_or(id))
        };
        let help = match things.get(&full) {
            Some(kind) if fits(kind) => return Ok(id_of(&full).0),
            Some(kind) => Some(format!("that is the name of this {kind}")),
            None => (known().find(|it| it.rsplit([':', '/']).next() == Some(&text.text)))
                .map(|it| format!("did you mean `{it}`?"))
                .or_else(|| suggest(&text.text, known()))
                .or_else(|| self.absent_mod(&text.text)),
        };
        Err(Error::new(format!("there is no {what} `{}`", text.text), &text.span).help(help))
    }
}

//! Turning the names in data files into ids.

use super::input::ModInput;
use crate::room_plan::Room;
use crate::values::Wanted;
use emberkeep_api::Kind;
use emberkeep_files::{Problem, fold_path, source::Origin, suggest};
use std::collections::{BTreeMap, HashMap, HashSet};

/// Every name that the mods define.
pub struct Names<'a> {
    mods: HashMap<&'a str, ModInput<'a>>,
    /// Of each id: `sprite`, `sound`, or the table of a definition.
    pub kinds: BTreeMap<String, &'static str>,
    /// The variants of definitions whose mods are not enabled.
    left_out: HashSet<String>,
}

/// `mod:name` in its one spelling. Without `mod:` it is the writer's own.
pub fn full_id(text: &str, writer: &str) -> String {
    let (mod_id, name) = text.split_once(':').unwrap_or((writer, text));
    format!("{mod_id}:{}", fold_path(name))
}

impl<'a> Names<'a> {
    pub fn new(mods: &[ModInput<'a>]) -> Self {
        let mut kinds = BTreeMap::new();
        for input in mods {
            let data = input.data;
            let definitions = data.tables.definitions.iter();
            let definitions = definitions.map(|(name, (kind, _))| (name, kind.table()));
            let sprites = data.sheets.keys().map(|name| (name, "sprite"));
            let sounds = data.sounds.keys().map(|name| (name, "sound"));
            let all = definitions.chain(sprites).chain(sounds);
            kinds.extend(all.map(|(name, kind)| (format!("{}:{name}", input.id()), kind)));
        }
        Self {
            mods: mods.iter().map(|it| (it.id(), *it)).collect(),
            kinds,
            left_out: HashSet::new(),
        }
    }

    pub fn leave_out(&mut self, id: &str) {
        self.kinds.remove(id);
        self.left_out.insert(id.into());
    }

    fn is_enabled(&self, mod_id: &str) -> bool {
        self.mods.contains_key(mod_id)
    }

    /// Whether `text` names something of a mod that is not enabled, or a variant of such a thing.
    pub fn is_absent(&self, text: &str, writer: &str) -> bool {
        text.split_once(':').is_some_and(|(mod_id, _)| !self.is_enabled(mod_id))
            || self.left_out.contains(&full_id(text, writer))
    }

    /// Whether it is absent and `writer` can do without it. Any other absence is a mistake.
    pub fn is_excused(&self, text: &str, at: &Origin, writer: &str) -> Result<bool, Problem> {
        let Some((mod_id, _)) = text.split_once(':').filter(|(it, _)| !self.is_enabled(it)) else {
            return Ok(self.is_absent(text, writer));
        };
        let folder = self.mods.get(writer).and_then(|it| it.folder);
        if folder.is_some_and(|it| it.optional_dependencies.contains_key(mod_id)) {
            return Ok(true);
        }
        let help = suggest(mod_id, self.mods.keys().copied()).unwrap_or_else(|| {
            "enable it, or list it under `[optional-dependencies]` in mod.toml".into()
        });
        Err(at.problem(format!("the mod {mod_id} is not enabled"), help))
    }

    /// The id in full of what `text` names.
    pub fn find(
        &self,
        text: &str,
        at: &Origin,
        writer: &str,
        wanted: Wanted,
    ) -> Result<String, Problem> {
        let kind = match wanted {
            Wanted::Sprite => Some("sprite"),
            Wanted::Sound => Some("sound"),
            Wanted::Anything | Wanted::IfPresent => None,
        };
        let what = kind.unwrap_or("definition, sprite or sound");
        self.look_up(text, writer, kind).map_err(|help| {
            let help = help.or_else(|| match (text.split_once(':'), wanted) {
                (Some((id, _)), _) if !self.is_enabled(id) => {
                    Some(format!("the mod {id} is not enabled"))
                }
                (_, Wanted::Sprite) => {
                    Some("a sprite is a PNG or Aseprite file in the mod's sprites/ folder".into())
                }
                (_, Wanted::Sound) => Some(
                    "a sound is a WAV, Ogg, MP3 or FLAC file in the mod's sounds/ folder, or for a track in music/".into(),
                ),
                _ => None,
            });
            at.problem(format!("there is no {what} `{text}`"), help)
        })
    }

    /// The id in full of a definition; `None` if it [is excused](Self::is_excused).
    pub fn definition(
        &self,
        text: &str,
        at: &Origin,
        writer: &str,
        kind: Kind,
    ) -> Result<Option<String>, Problem> {
        if self.is_excused(text, at, writer)? {
            return Ok(None);
        }
        self.look_up(text, writer, Some(kind.table())).map(Some).map_err(|help| {
            let help = match self.kinds.get(&full_id(text, writer)) {
                None | Some(&("sprite" | "sound")) => help,
                Some(other) => Some(format!("it is defined as `[{other}]`")),
            };
            at.problem(format!("there is no {} `{text}`", kind.table()), help)
        })
    }

    /// Fails with a suggestion, if there is one.
    fn look_up(
        &self,
        text: &str,
        writer: &str,
        wanted: Option<&str>,
    ) -> Result<String, Option<String>> {
        let full = full_id(text, writer);
        let fits = |kind: &&str| wanted.is_none_or(|wanted| wanted == *kind);
        if self.kinds.get(&full).is_some_and(fits) {
            return Ok(full);
        }
        let (own, ending) = (format!("{writer}:"), format!(":{text}"));
        let known = self.kinds.iter().filter(|(_, kind)| fits(kind)).map(|(id, _)| id);
        let elsewhere = known.clone().find(|id| id.ends_with(&ending));
        let elsewhere = elsewhere.map(|id| format!("did you mean `{id}`?"));
        Err(elsewhere
            .or_else(|| suggest(text, known.map(|id| id.strip_prefix(&own).unwrap_or(id)))))
    }

    pub fn room(&self, map: &str) -> Option<&'a Room> {
        let (mod_id, path) = map.split_once(':')?;
        self.mods.get(mod_id)?.data.rooms.get(path).map(|room| &**room)
    }

    pub fn map(&self, text: &str, at: &Origin, writer: &str) -> Result<String, Problem> {
        let full = full_id(text, writer);
        let help = "give the path of a map that a data file of its mod names";
        self.room(&full)
            .map(|_| full)
            .ok_or_else(|| at.problem(format!("there is no map `{text}`"), help.to_owned()))
    }
}

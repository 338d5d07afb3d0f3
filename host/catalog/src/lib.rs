//! Everything that the mods' data files define, checked and resolved: plain data, which `content`
//! makes and the simulation reads. It knows no file and no world.

pub mod formulas;
mod packed;
mod phrases;

pub use packed::{Packed, unpack, with_bytes};
pub use phrases::Phrases;

use emberkeep_api::{Id, Kind, Name, Vec2};
use emberkeep_spatial::Terrain;
use formulas::{Place, Variable, Varying};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

/// The id whose text is `name`, such as `mod:thing`.
pub const fn id_of(name: &str) -> Id {
    Id(Name::new(name).0)
}

/// The pool that a run's hero comes from.
pub const HEROES: Name = Name::new("heroes");
/// The game's own actions, which `Input` carries.
pub const DASH: &str = "emberkeep:dash";
#[allow(missing_docs)]
pub const ABILITY: &str = "emberkeep:ability";

/// What stands in drawn text for the key that is bound to an action, in pieces.
pub fn key_token(action: &str) -> [&str; 3] {
    ["[key:", action, "]"]
}

/// Whether a value in the profile's store lifts a lock: anything but nothing, false and zero does.
pub fn unlocks(stored: &[u8]) -> bool {
    !matches!(
        stored,
        [] | [0x00 | 0xc0 | 0xc2] | [0xca, 0, 0, 0, 0] | [0xcb, 0, 0, 0, 0, 0, 0, 0, 0]
    )
}

/// The data of a whole set of mods.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalog {
    /// In load order, and by name within a mod.
    pub definitions: Vec<Def>,
    /// The stats that mods declared.
    pub stats: Vec<Stat>,
    /// The ids of sprites and sounds, as text.
    pub assets: Vec<String>,
    /// The clips that any sprite has.
    pub clips: BTreeSet<Name>,
    /// The text of the names in the definitions.
    pub names: Vec<String>,
    /// What to show in place of text that mods draw.
    pub phrases: Phrases,
    /// The mods' scripts, compiled against all of this. Only their runtime can read them.
    #[serde(with = "serde_bytes")]
    pub scripts: Vec<u8>,
    /// What each setting is, with a switch as 1 or 0.
    pub settings: BTreeMap<Id, f64>,
    /// The text of each that is text, or one of some choices.
    pub setting_texts: BTreeMap<Id, Name>,
    /// For each hero that is locked, the `mod:name` in the profile's store that lifts the lock.
    pub locks: BTreeMap<Id, String>,
    /// For each upgrade or status that says so, the tags of what it applies to.
    pub applies_to: BTreeMap<Id, Vec<Name>>,
    /// The ids of the presentation mods.
    pub onlookers: BTreeSet<String>,
    /// The variables that mods declared.
    pub variables: BTreeMap<Name, Variable>,
    /// By definition, index in its `varying`, and step. They are apart from the definitions, which
    /// are the same wherever a mod is kept.
    pub places: BTreeMap<(Id, usize, usize), Place>,
}

/// A number that upgrades and statuses can change.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Stat {
    pub name: Name,
    /// The base for a definition that gives none.
    pub default: f32,
    pub min: f32,
    pub max: f32,
}

/// The stats that the host itself acts on.
#[allow(missing_docs)]
pub mod stats {
    use super::{Name, Stat};

    macro_rules! built_in {
        ($($constant:ident $name:literal = $default:literal, from $min:literal;)*) => {
            $(pub const $constant: Name = Name::new($name);)*
            /// Each with its name in data files.
            pub const BUILT_IN: &[(&str, Stat)] =
                &[$(($name, Stat { name: $constant, default: $default, min: $min, max: 1e9 })),*];
        };
    }

    built_in! {
        HEALTH "health" = 0.0, from 0.001;
        SPEED "speed" = 0.0, from 0.0;
        MASS "mass" = 1.0, from 0.001;
        CONTACT_DAMAGE "contact_damage" = 0.0, from 0.0;
        DAMAGE "damage" = 0.0, from 0.0;
        RANGE "range" = 100.0, from 0.0;
        KNOCKBACK "knockback" = 0.0, from 0.0;
        PIERCE "pierce" = 0.0, from 0.0;
        BOUNCES "bounces" = 0.0, from 0.0;
    }
}

/// One `[kind.name]` table with its patches, as it is at depth 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Def {
    /// `mod:name`.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// What the player calls it.
    pub title: String,
    /// What the player is told about it.
    pub description: String,
    /// Its picture.
    pub sprite: Option<Id>,
    /// Words that mods test for.
    pub tags: Vec<Name>,
    /// The pools that it is in, with its weight in each.
    pub pools: Vec<(Name, f32)>,
    /// Base values.
    pub stats: Vec<(Name, f32)>,
    /// What each stack adds to its holder's stats.
    pub add: Vec<(Name, f32)>,
    /// What each stack multiplies them by.
    pub multiply: Vec<(Name, f32)>,
    /// How many times it can be held.
    pub max_stacks: u32,
    /// The body that it is spawned with, at the origin.
    pub body: Packed<emberkeep_api::Body>,
    /// A convex outline at that body's radius; empty for a circle.
    pub outline: Vec<Vec2>,
    /// Whether it comes along to the next room.
    pub persistent: bool,
    /// The ticks after which it is despawned.
    pub lifetime: Option<u32>,
    /// Its tuning, packed by the schema that its behaviour declared.
    #[serde(with = "serde_bytes")]
    pub tuning: Vec<u8>,
    /// The map, if it is a room.
    pub room: Option<Arc<RoomPlan>>,
    /// For a variant with no code of its own, the `mod:name` whose code it runs.
    pub runs: Option<String>,
    /// Those of its numbers that follow variables.
    pub varying: Vec<Varying>,
}

impl Def {
    /// The mod that defines it.
    pub fn mod_id(&self) -> &str {
        self.name.split(':').next().unwrap_or_default()
    }

    /// Its id.
    pub fn id(&self) -> Id {
        id_of(&self.name)
    }

    /// The `mod:name` of its behaviour, if it has one.
    pub fn code_name(&self) -> &str {
        self.runs.as_deref().unwrap_or(&self.name)
    }
}

/// What a map means to the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoomPlan {
    /// Its ground and walls.
    pub terrain: Terrain,
    /// Its objects.
    pub markers: Vec<MarkerPlan>,
}

/// An object in a map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct MarkerPlan {
    /// The editor's id for it, which outlasts edits to the map.
    pub id: u32,
    pub class: String,
    pub name: String,
    pub center: Vec2,
    pub size: Vec2,
    pub angle: f32,
    /// Its part of [`Terrain::obstacles`].
    pub obstacles: Range<u32>,
    pub properties: BTreeMap<String, String>,
}

impl MarkerPlan {
    /// Whether it has this class, spelt as in the map or in lower case.
    pub fn is(&self, class: impl Into<Name>) -> bool {
        spells(class.into(), &self.class)
    }

    /// Its property of this name, spelt in either of those ways.
    pub fn property(&self, name: impl Into<Name>) -> Option<&str> {
        let name = name.into();
        self.properties.iter().find(|(key, _)| spells(name, key)).map(|(_, value)| &**value)
    }
}

fn spells(name: Name, text: &str) -> bool {
    name == text || (text.contains(char::is_uppercase) && name == &*text.to_lowercase())
}

//! What the Mods screen is told, and what it asks for.

use crate::shelf::Listing;
use emberkeep_content::Sheet;
use emberkeep_draw::Image;
use emberkeep_files::Problem;
use emberkeep_text::{Phrase, is_drawable, say};
use std::sync::Arc;

/// The mods that the player has.
#[derive(Clone, Debug, Default)]
pub struct ModCards {
    /// The profile in use.
    pub profile: String,
    /// All of them, in order.
    pub profiles: Vec<String>,
    /// In any order.
    pub mods: Vec<ModCard>,
    /// Whether only the base game is loaded, whatever is on.
    pub is_safe_mode: bool,
    /// The mods that they could have.
    pub shelf: Shelf,
}

/// One mod.
#[derive(Clone, Debug, Default)]
pub struct ModCard {
    /// Its id.
    pub id: String,
    /// What players call it, if it says.
    pub name: String,
    /// Its version.
    pub version: String,
    /// Those that the player could use instead, the newest first.
    pub other_versions: Vec<String>,
    /// What it does.
    pub description: String,
    /// Who made it.
    pub authors: Vec<String>,
    /// Its home page, its licence and the like, each after a label.
    pub links: Vec<(Phrase, String)>,
    /// Without one, it is shown by its initial.
    pub icon: Option<Icon>,
    /// Where it is from.
    pub origin: Origin,
    /// Whether the profile has it on.
    pub is_on: bool,
    /// Whether it has native code.
    pub code: Code,
    /// The mods that it names.
    pub needs: Vec<Need>,
    /// What is wrong with it.
    pub problems: Vec<Problem>,
    /// What the player can choose.
    pub settings: Vec<ModSetting>,
    /// What it changes of other mods', and they of its.
    pub overrides: Vec<Overridden>,
    /// A newer version that an index has.
    pub update: Option<String>,
    /// The rest, if it is on the shelf.
    pub listing: Option<Listing>,
}

/// A mod's picture.
#[derive(Clone, Debug)]
pub enum Icon {
    /// One made for the purpose.
    Image(Arc<Image>),
    /// The first frame of one of its sprites.
    Sprite(Arc<Sheet>),
}

/// Where a mod is from, in the order of the list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// The command line, so it is always on.
    Given,
    /// The player's library.
    #[default]
    Installed,
    /// The game itself.
    Base,
    /// An index.
    Listed,
}

/// What a mod can do to the computer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Code {
    /// Nothing: it is data and scripts.
    #[default]
    Data,
    /// Nothing: its compiled code runs in the sandbox.
    Sandboxed,
    /// Anything, and it may run.
    Trusted,
    /// Anything, once the player agrees to the content with this hash.
    Untrusted(String),
}

/// Another mod that one names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Need {
    /// Its id.
    pub id: String,
    /// The versions that are meant.
    pub range: String,
    /// What is asked of it.
    pub tie: Tie,
    /// Whether the version that the player has is one of them.
    pub is_in_range: bool,
}

/// What one mod asks of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tie {
    /// It must be on.
    Required,
    /// It is used if it is on.
    Optional,
    /// It must be off.
    Conflict,
}

/// Something that a mod lets its players choose.
#[derive(Clone, Debug, PartialEq)]
pub struct ModSetting {
    /// `mod:name`.
    pub id: String,
    /// What players call it.
    pub name: String,
    /// What it does.
    pub description: String,
    /// What it is now.
    pub value: SettingValue,
    /// What it is until the player chooses.
    pub usual: SettingValue,
    /// The least that a number can be.
    pub min: Option<f64>,
    /// The most.
    pub max: Option<f64>,
    /// How far one press moves it.
    pub step: Option<f64>,
    /// The only texts that it can be, unless there are none.
    pub choices: Vec<String>,
}

/// The value of a [`ModSetting`].
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum SettingValue {
    Switch(bool),
    Number(f64),
    Text(String),
}

/// Something of one mod that others change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overridden {
    /// Its key.
    pub key: String,
    /// The mod that it belongs to.
    pub owner: String,
    /// The mods that change it, in load order.
    pub by: Vec<String>,
    /// Whether a later one undoes an earlier one.
    pub is_contested: bool,
}

/// How the mods of a save or a replay differ from those that are on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mismatch {
    /// What switching would do, a phrase for each mod.
    pub changes: Vec<Phrase>,
    /// What it cannot mend.
    pub lacking: Vec<Phrase>,
    /// Whether an index might have some of those.
    pub can_fetch: bool,
}

/// What the player asks of the mods.
#[derive(Clone, Debug, PartialEq)]
pub enum ModRequest {
    /// Turn these on.
    Enable(Vec<String>),
    /// Turn this off.
    Disable(String),
    /// Let this mod's native code run.
    Trust {
        /// The mod.
        id: String,
        /// Of the content that the player was asked about.
        hash: String,
    },
    /// Go over to another of a mod's installed versions, leaving it on or off.
    UseVersion {
        /// The mod.
        id: String,
        /// One of its [`other_versions`](ModCard::other_versions).
        version: String,
    },
    /// Delete every version of this mod.
    Remove(String),
    /// Give the setting with this id a value.
    Set(String, SettingValue),
    /// Go over to this profile.
    UseProfile(String),
    /// Make a profile, and go over to it.
    NewProfile(String),
    /// Forget this profile, and go over to another.
    DeleteProfile(String),
}

impl ModCards {
    pub(crate) fn get(&self, id: &str) -> Option<&ModCard> {
        self.mods.iter().find(|it| it.id == id)
    }

    /// What to call a mod that may not be here.
    pub(crate) fn title_of(&self, id: &str) -> Phrase {
        self.get(id).map_or(id.into(), ModCard::title)
    }

    /// These mods, and all that they need which are not running yet.
    pub(crate) fn with_needs(&self, ids: &[String]) -> Vec<&ModCard> {
        let mut found: Vec<_> = ids.iter().filter_map(|id| self.get(id)).collect();
        let mut next = 0;
        while let Some(card) = found.get(next).copied() {
            next += 1;
            for need in card.needs.iter().filter(|it| it.tie == Tie::Required && it.is_in_range) {
                let is_new = found.iter().all(|it| it.id != need.id);
                found.extend(self.get(&need.id).filter(|it| is_new && !it.may_run()));
            }
        }
        found
    }
}

impl ModCard {
    /// Its name, unless that has no letter that can be drawn.
    pub(crate) fn title(&self) -> Phrase {
        let is_legible = self.name.contains(|it: char| it.is_alphanumeric() && is_drawable(it));
        if is_legible { Phrase::named(self.name.trim()) } else { (&self.id).into() }
    }

    /// Makes the change that a request will.
    pub(crate) fn expect(&mut self, request: &ModRequest) {
        match request {
            ModRequest::Enable(ids) => self.is_on |= ids.contains(&self.id),
            ModRequest::Disable(id) => self.is_on &= *id != self.id,
            ModRequest::Trust { id, .. } if *id == self.id => self.code = Code::Trusted,
            ModRequest::Set(id, value) => {
                let settings = self.settings.iter_mut();
                settings.filter(|it| it.id == *id).for_each(|it| it.value = value.clone());
            }
            _ => {}
        }
    }

    pub(crate) fn may_run(&self) -> bool {
        self.is_on && !matches!(self.code, Code::Untrusted(_))
    }
}

impl ModSetting {
    fn stride(&self) -> f64 {
        let SettingValue::Number(usual) = self.usual else { return 1.0 };
        let span = self.min.zip(self.max).map(|(min, max)| max - min).filter(|it| *it > 0.0);
        let is_whole =
            [Some(usual), self.min, self.max].iter().flatten().all(|it| it.fract() == 0.0);
        // A round number that crosses the range in 5 to 50 presses.
        let round = span.map_or(0.1, |span| 10_f64.powf((span / 5.0).log10().floor()));
        let is_counted = is_whole && span.is_none_or(|it| it > 1.0);
        self.step.unwrap_or(if is_counted { round.max(1.0) } else { round })
    }

    /// Its value after this many presses up.
    pub(crate) fn stepped(&self, by: f64) -> SettingValue {
        match self.value {
            SettingValue::Switch(is_on) => SettingValue::Switch(!is_on),
            SettingValue::Text(ref text) => {
                let place = self.choices.iter().position(|it| it == text).unwrap_or(0);
                let next =
                    self.choices.get(crate::act::around(place, by as isize, self.choices.len()));
                SettingValue::Text(next.unwrap_or(text).clone())
            }
            SettingValue::Number(value) => {
                // Ten figures, so that 0.1 + 0.2 is 0.3.
                let sum = value + by * self.stride();
                let sum = if sum.abs() < self.stride() * 1e-9 { 0.0 } else { sum };
                let next: f64 = format!("{sum:.9e}").parse().unwrap_or(value);
                let next = next.max(self.min.unwrap_or(f64::MIN)).min(self.max.unwrap_or(f64::MAX));
                SettingValue::Number(next)
            }
        }
    }

    /// How far along its range it is, if it has one.
    pub(crate) fn share(&self) -> Option<f32> {
        let SettingValue::Number(value) = self.value else { return None };
        let (min, max) = self.min.zip(self.max).filter(|(min, max)| min < max)?;
        Some(((value - min) / (max - min)).clamp(0.0, 1.0) as f32)
    }

    /// The value that is nearest to this share of its range.
    pub(crate) fn at_share(&self, share: f32) -> SettingValue {
        let Some((min, max)) = self.min.zip(self.max) else { return self.value.clone() };
        let presses = (f64::from(share) * (max - min) / self.stride()).round();
        Self { value: SettingValue::Number(min), ..self.clone() }.stepped(presses)
    }
}

impl From<SettingValue> for Phrase {
    fn from(value: SettingValue) -> Self {
        match value {
            SettingValue::Switch(true) => say!("On"),
            SettingValue::Switch(false) => say!("Off"),
            SettingValue::Text(text) => Phrase::Named(text),
            SettingValue::Number(value) => (value as f32).to_string().into(),
        }
    }
}

/// The answer to a [`Query`](crate::Query).
#[derive(Clone, Debug, Default)]
pub struct Shelf {
    /// The best matches, in order.
    pub found: Vec<ModCard>,
    /// How many there are in all.
    pub total: usize,
    /// The commonest tags.
    pub tags: Vec<String>,
    /// The id of the mod that is selected, and a picture of it in play.
    pub picture: Option<(String, Arc<Image>)>,
    /// The addresses of the indexes that the player has added.
    pub indexes: Vec<String>,
    /// Whether their listings are on their way.
    pub is_fetching: bool,
    /// Why some did not come.
    pub problems: Vec<Problem>,
    /// How much of a download has come, from 0 to 1, while there is one.
    pub download: Option<f32>,
}

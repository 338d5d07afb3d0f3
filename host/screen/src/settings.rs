//! What the player can set.

use crate::keys::{Bindings, Declared, Key, PadButton};
use crate::store::{Record, Store};
use emberkeep_text::Language;
use serde::{Deserialize, Deserializer, Serialize};
use std::collections::BTreeMap;
use std::path::Path;

/// One notch of a slider, in percent.
pub const NOTCH: u8 = 10;

/// The contents of `settings.json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    version: u64,
    /// In percent.
    #[serde(deserialize_with = "percent")]
    pub volume: u8,
    /// That of the music, in percent of `volume`.
    #[serde(deserialize_with = "percent")]
    pub music: u8,
    /// How much of the shaking that mods ask for is shown, in percent.
    #[serde(deserialize_with = "percent")]
    pub shake: u8,
    /// Whether the window fills the screen.
    pub fullscreen: bool,
    /// How much of each frame is drawn.
    pub redraw: RedrawMode,
    /// What the keys do.
    pub keys: Bindings,
    /// The keys that have been chosen for mods' actions, by id.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub actions: BTreeMap<String, Vec<Key>>,
    /// The same, for a pad's buttons.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub buttons: BTreeMap<String, Vec<PadButton>>,
    /// The system's, until the player chooses.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<Language>,
}

fn percent<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u8, D::Error> {
    Ok(f64::deserialize(deserializer)?.clamp(0.0, 100.0) as u8)
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: Self::VERSION,
            volume: 80,
            music: 80,
            actions: BTreeMap::new(),
            buttons: BTreeMap::new(),
            shake: 100,
            fullscreen: false,
            redraw: RedrawMode::Changed,
            keys: Bindings::default(),
            language: None,
        }
    }
}

impl Record for Settings {
    const NAME: &str = "settings";
    const VERSION: u64 = 1;
}

/// The renderer's modes, which all give the same pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RedrawMode {
    /// Everything, every frame.
    Full,
    /// What changed.
    Changed,
    /// What changed, in a few rectangles.
    Merged,
}

impl RedrawMode {
    /// Each in its place in the menu.
    const ALL: [Self; 3] = [Self::Full, Self::Changed, Self::Merged];
}

/// A setting in percent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Volume,
    Music,
    Shake,
}

impl Level {
    fn of(self, settings: &mut Settings) -> &mut u8 {
        match self {
            Self::Volume => &mut settings.volume,
            Self::Music => &mut settings.music,
            Self::Shake => &mut settings.shake,
        }
    }
}

/// A setting that steps through its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dial {
    Level(Level),
    Fullscreen,
    Redraw,
    Language,
}

/// What the command line and the system say of the settings.
#[derive(Clone, Debug, Default)]
pub struct Defaults {
    /// Stands in for the saved mode until the player chooses another.
    pub redraw: Option<RedrawMode>,
    /// The same, for the language.
    pub language: Option<Language>,
    /// The language of a player who has never chosen one.
    pub system_language: Language,
}

impl Defaults {
    /// The language that a game under `home` would start in.
    pub fn language_at(self, home: &Path) -> Language {
        Preferences::read(home, self).language().clone()
    }
}

/// The settings in force: those in the file, under what the command line says.
pub struct Preferences {
    pub store: Store<Settings>,
    pub declared: Vec<Declared>,
    defaults: Defaults,
}

impl Preferences {
    pub fn read(home: &Path, defaults: Defaults) -> Self {
        Self { store: Store::open(home), declared: Vec::new(), defaults }
    }

    pub fn in_force(&self) -> Settings {
        let saved = self.store.get();
        Settings { redraw: self.defaults.redraw.unwrap_or(saved.redraw), ..saved.clone() }
    }

    pub fn language(&self) -> &Language {
        let Defaults { language, system_language, .. } = &self.defaults;
        language.as_ref().or(self.store.get().language.as_ref()).unwrap_or(system_language)
    }

    /// From 0 to 1.
    pub fn shake(&self) -> f32 {
        f32::from(self.store.get().shake) / 100.0
    }

    /// Says whether that changed it. `languages` are those that there are catalogues for.
    pub fn turn(&mut self, dial: Dial, by: isize, languages: &[Language]) -> bool {
        let mut old = self.in_force();
        match dial {
            Dial::Level(level) => {
                let percent = level.of(&mut old).saturating_add_signed(by as i8 * NOTCH as i8);
                return self.slide(level, percent.min(100));
            }
            Dial::Fullscreen => self.store.change(|it| it.fullscreen = !old.fullscreen),
            Dial::Redraw => {
                let next = (old.redraw as isize + by).rem_euclid(RedrawMode::ALL.len() as isize);
                self.defaults.redraw = None;
                self.store.change(|it| it.redraw = RedrawMode::ALL[next as usize]);
            }
            Dial::Language => {
                let shown = self.language().nearest(languages);
                let index = languages.iter().position(|it| *it == shown).unwrap_or(0);
                let next = (index as isize + by).rem_euclid(languages.len() as isize);
                self.defaults.language = None;
                self.store.change(|it| it.language = Some(languages[next as usize].clone()));
            }
        }
        true
    }

    /// Says whether that changed it.
    pub fn slide(&mut self, level: Level, percent: u8) -> bool {
        let is_new = *level.of(&mut self.in_force()) != percent;
        if is_new {
            self.store.change(|it| *level.of(it) = percent);
        }
        is_new
    }
}

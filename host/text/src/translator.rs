//! Puts phrases in one language.

use crate::gaps::{Cut, fill, fit};
use crate::language::Language;
use crate::phrase::{Own, Phrase};
use crate::say;
use crate::translation::{BUILT_IN, Entry, Translation};
use emberkeep_files::composed;
use std::cell::{Cell, RefCell};
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

/// How many texts with gaps can be tried between two [`refresh`](Translator::refresh)es.
const MAX_TRIES: usize = 200_000;
/// How deep a gap can hold a text with gaps.
const MAX_DEPTH: u8 = 2;
const MAX_REMEMBERED: usize = 4096;

/// Puts phrases in one language. The default leaves them in English.
#[derive(Default)]
pub struct Translator {
    entries: HashMap<String, Arc<Entry>>,
    /// The pieces of each text with gaps that a mod may draw, those that say the most first.
    patterns: Vec<(Vec<String>, Arc<Entry>)>,
    drawn: RefCell<HashMap<String, String>>,
    tries: Cell<usize>,
}

impl Translator {
    /// From the game's own catalogues and then these. The nearest to `language` wins, then the last.
    pub fn new(language: &Language, translations: &[Arc<Translation>]) -> Self {
        let all = BUILT_IN.iter().chain(translations);
        let mut kin =
            Vec::from_iter(all.filter_map(|it| Some((language.affinity(&it.language)?, it))));
        kin.sort_by_key(|(affinity, _)| *affinity);
        let mut entries = HashMap::new();
        for entry in kin.iter().flat_map(|(_, it)| &it.entries) {
            for english in &entry.english {
                // One with no translation is kept, so that no shorter text is taken for it.
                if !entry.forms.is_empty() || !entries.contains_key(english) {
                    entries.insert(english.clone(), entry.clone());
                }
            }
        }
        let own = BTreeSet::from_iter(Own::all().into_iter().flat_map(|it| it.forms).copied());
        let mut patterns = Vec::new();
        for (english, entry) in entries.iter().filter(|it| !own.contains(&**it.0)) {
            let pieces = Vec::from_iter(Cut::of(english).pieces.into_iter().map(String::from));
            if pieces.len() > 1 {
                patterns.push((pieces, entry.clone()));
            }
        }
        patterns.sort_by_cached_key(|(pieces, _)| (Reverse(pieces.concat().len()), pieces.clone()));
        Self { entries, patterns, ..Self::default() }
    }

    /// English, and each language that the game or these have a catalogue in.
    pub fn languages(translations: &[Arc<Translation>]) -> Vec<Language> {
        let all = BUILT_IN.iter().chain(translations).map(|it| it.language.clone());
        BTreeSet::from_iter(all.chain([Language::default()])).into_iter().collect()
    }

    /// What its speakers call the language, if a catalogue says.
    pub fn own_name(&self) -> Option<String> {
        Some(self.say(&say!("English"))).filter(|it| it != "English")
    }

    /// Begins a frame. No catalogue can make one take long: past a limit, text stays in English.
    pub fn refresh(&self) {
        self.tries.set(0);
    }

    /// The phrase in the language, or as much of it as has been translated.
    pub fn say(&self, phrase: &Phrase) -> String {
        match phrase {
            Phrase::Verbatim(text) => text.clone(),
            Phrase::Named(text) => self.whole(text).unwrap_or_else(|| text.clone()),
            Phrase::Drawn(text) => self.remember(text),
            Phrase::Number(number @ ..1000) => number.to_string(),
            Phrase::Number(number) => {
                let thousand = self.say(&say!("1,000"));
                let mark = thousand.trim_matches(|it: char| it.is_ascii_digit());
                let mark = if mark.chars().count() > 1 { "," } else { mark };
                format!("{}{mark}{:03}", self.say(&Phrase::Number(number / 1000)), number % 1000)
            }
            Phrase::Joined(items, between) => {
                Vec::from_iter(items.iter().map(|it| self.say(it))).join(between)
            }
            Phrase::Own(Own { forms, .. }, gaps) => {
                let number =
                    |it: &Phrase| if let Phrase::Number(it) = it { Some(*it) } else { None };
                let count = gaps.iter().find_map(|(_, it)| number(it)).unwrap_or(1);
                let names = Cut::of(forms[forms.len() - 1]).gaps;
                let value =
                    |name: &&str| gaps.iter().find(|it| it.0 == *name).map(|it| self.say(&it.1));
                let values = Vec::from_iter(names.iter().filter_map(value));
                let english = forms[usize::from(count != 1).min(forms.len() - 1)];
                let form = self.entries.get(forms[0]).and_then(|it| it.form(count));
                let mut filled =
                    form.into_iter().chain([english]).map(|it| fill(it, &names, &values));
                filled.find_map(Result::ok).expect("`say!` was given every gap")
            }
        }
    }

    fn whole(&self, text: &str) -> Option<String> {
        let entry = self.entries.get(&*composed(text))?;
        let count = if entry.english.len() > 1 && entry.english[0] != text { 2 } else { 1 };
        // A singular may spell its number out.
        fill(entry.form(count)?, &entry.cut().gaps, &["1".into()]).ok()
    }

    fn remember(&self, text: &str) -> String {
        let mut drawn = self.drawn.borrow_mut();
        if self.entries.is_empty() {
            return text.into();
        } else if let Some(known) = drawn.get(text) {
            return known.clone();
        } else if drawn.len() >= MAX_REMEMBERED {
            drawn.clear();
        }
        let said = self.fitted(text, MAX_DEPTH);
        if self.tries.get() <= MAX_TRIES {
            drawn.insert(text.into(), said.clone());
        }
        said
    }

    fn fitted(&self, text: &str, depth: u8) -> String {
        if let Some(number) = number_in(text) {
            return if text.contains(',') {
                self.say(&Phrase::Number(number))
            } else {
                text.into()
            };
        }
        let by_pattern = || {
            let may_try = |_: &_| self.tries.replace(self.tries.get() + 1) < MAX_TRIES;
            let mut patterns = self.patterns.iter().take_while(may_try);
            let (found, entry) =
                patterns.find_map(|(pieces, it)| Some((fit(text, pieces)?, it)))?;
            let cut = entry.cut();
            let counted = cut.counted().and_then(|it| number_in(found.get(it)?));
            let count = counted.or_else(|| found.iter().find_map(|it| number_in(it))).unwrap_or(2);
            let values = Vec::from_iter(found.iter().map(|it| self.fitted(it, depth - 1)));
            fill(entry.form(count)?, &cut.gaps, &values).ok()
        };
        let is_open = depth > 0 && !self.entries.contains_key(text);
        self.whole(text).or_else(|| is_open.then(by_pattern)?).unwrap_or_else(|| text.into())
    }
}

/// A whole number, which may have commas between its thousands.
fn number_in(text: &str) -> Option<u64> {
    let is_grouped = text.split(',').skip(1).all(|it| it.len() == 3);
    (is_grouped && text.starts_with(|it: char| it.is_ascii_digit()))
        .then(|| text.replace(',', "").parse().ok())?
}

impl std::fmt::Display for Phrase {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&Translator::default().say(self))
    }
}

//! What is wrong, where, and what to do about it.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::{Path, PathBuf};

/// Something for the user to mend. Its `Display` is safe to print to a terminal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    /// What is wrong.
    pub message: String,
    /// The mod at fault.
    #[serde(rename = "mod", default, skip_serializing_if = "Option::is_none")]
    pub mod_id: Option<String>,
    /// The file at fault.
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "lossy")]
    pub file: Option<PathBuf>,
    /// The line in it, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// What to do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// All of the above laid out with the lines at fault, as a compiler shows them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rendered: Option<String>,
    /// What the game does meanwhile.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Whether it stops anything.
    #[serde(default)]
    pub severity: Severity,
    /// Whether a file could not be read at all, so that nothing is known against its contents.
    #[serde(skip)]
    pub is_unreadable: bool,
}

/// How much a [`Problem`] matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Something was refused.
    #[default]
    Error,
    /// All goes on, but perhaps not as was meant.
    Warning,
}

fn lossy<S: serde::Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    path.as_ref().map(|path| path.to_string_lossy()).serialize(serializer)
}

impl Problem {
    /// A problem with no place yet.
    pub fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), ..Self::default() }
    }

    /// The same, in this file.
    pub fn in_file(self, file: impl Into<PathBuf>) -> Self {
        Self { file: Some(file.into()), ..self }
    }

    /// The same, in this file unless the fault is known to lie in another.
    pub fn or_in_file(self, file: &Path) -> Self {
        if self.file.is_some() { self } else { self.in_file(file) }
    }

    /// The same, for files that are in the folder `to` rather than in its copy `from`.
    pub fn moved(mut self, from: &Path, to: &Path) -> Self {
        let within = self.file.as_ref().and_then(|file| file.strip_prefix(from).ok());
        self.file = within.map(|it| to.join(it)).or(self.file);
        let texts = [self.help.as_mut(), self.rendered.as_mut(), Some(&mut self.message)];
        for text in texts.into_iter().flatten() {
            *text = text.replace(&*from.to_string_lossy(), &to.to_string_lossy());
        }
        self
    }

    /// The same, at this line unless a more precise place is known.
    pub fn at(self, line: u32) -> Self {
        if self.file.is_some() { self } else { Self { line: self.line.or(Some(line)), ..self } }
    }

    /// The same, saying first what it is about.
    pub fn about(self, subject: impl fmt::Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }

    /// The same, blamed on this mod.
    pub fn of_mod(self, mod_id: &str) -> Self {
        Self { mod_id: Some(mod_id.to_owned()), ..self }
    }

    /// The same, with what to do.
    pub fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }

    /// The same, with what to do.
    pub fn advise(self, help: impl fmt::Display) -> Self {
        self.help(help.to_string())
    }

    /// The same, with what the game does meanwhile.
    pub fn note(self, note: &str) -> Self {
        Self { note: Some(note.to_owned()), ..self }
    }

    /// The same, stopping nothing.
    pub fn into_warning(self) -> Self {
        let retitle = |text: String| match text.strip_prefix("error") {
            Some(rest) => format!("warning{rest}"),
            None => text,
        };
        Self { severity: Severity::Warning, rendered: self.rendered.map(retitle), ..self }
    }

    /// Whether it stops nothing.
    pub fn is_warning(&self) -> bool {
        self.severity == Severity::Warning
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = self.rendered.as_deref().unwrap_or_default().trim_end().to_owned();
        if text.is_empty() {
            let blame = self.mod_id.as_ref().map(|id| format!("{id}: ")).unwrap_or_default();
            let level = if self.is_warning() { "warning" } else { "error" };
            text = format!("{level}: {blame}{}", self.message);
            if let Some(file) = &self.file {
                let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
                text += &format!("\n --> {}{line}", file.display());
            }
            text.extend(self.help.iter().map(|help| format!("\n  = help: {help}")));
        }
        text.extend(self.note.iter().map(|note| format!("\n  = {note}")));
        f.write_str(&printable(&text))
    }
}

impl std::error::Error for Problem {}

impl From<Problem> for Vec<Problem> {
    fn from(problem: Problem) -> Self {
        vec![problem]
    }
}

/// `text` with whatever could steer a terminal, or reorder a line, written out as an escape.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' | '\t' => safe.push(character),
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                safe.extend(character.escape_unicode());
            }
            _ if character.is_control() => safe.extend(character.escape_unicode()),
            _ => safe.push(character),
        }
    }
    safe
}

/// "did you mean …?", if one of `known` is close to `typed`.
pub fn suggest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    // A comparison takes time and memory by the product of the two lengths.
    let typed = Some(typed).filter(|it| it.len() <= 256)?.to_lowercase();
    let (length, most) = (typed.chars().count(), (typed.len() / 3).clamp(1, 3));
    let near = known.into_iter().filter(|name| name.chars().count().abs_diff(length) <= most);
    let distance = |name: &str| strsim::damerau_levenshtein(&typed, &name.to_lowercase());
    let (distance, closest) = near.map(|name| (distance(name), name)).min()?;
    (distance <= most).then(|| format!("did you mean `{closest}`?"))
}

/// The start of `text`, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// Text as it can stand in HTML, between tags or in a quoted attribute.
pub fn html(text: &str) -> String {
    let entities = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&#39;")];
    entities.iter().fold(printable(text), |text, (plain, entity)| text.replace(plain, entity))
}

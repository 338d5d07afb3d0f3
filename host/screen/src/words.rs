//! Names, numbers and phrases as the player reads them.

use emberkeep_sim::catalog::Def;
use emberkeep_text::{Phrase, say};

/// What the player calls a definition.
pub fn title_of(def: &Def) -> Phrase {
    Phrase::named(if def.title.is_empty() { &def.name } else { &def.title })
}

/// Ticks as minutes and seconds.
pub fn clock(ticks: u32) -> String {
    let seconds = ticks / emberkeep_api::TICKS_PER_SECOND;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// A problem's phrase, with a capital.
pub fn sentence(phrase: &str) -> Phrase {
    let mut sentence = phrase.to_owned();
    if let Some(first) = sentence.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    sentence.into()
}

/// What the keys do, for the foot of a page. It ends with the key that goes `back`, if one does.
pub fn hints(hints: impl IntoIterator<Item = Phrase>, back: Option<Phrase>) -> Phrase {
    let back = back.map(|key| say!("{key}: back", key));
    Phrase::Joined(hints.into_iter().chain(back).collect(), "      ")
}

/// The buttons that choose, and that go back.
pub fn menu_keys(uses_pad: bool) -> [Phrase; 2] {
    if uses_pad { ["A".into(), "B".into()] } else { [say!("Enter"), say!("Esc")] }
}

/// A heading with the number of its page, if it has several.
pub fn paged(title: Phrase, page: usize, pages: usize) -> Phrase {
    let number = if pages > 1 { format!(" ({page}/{pages})") } else { String::new() };
    Phrase::Joined(vec![title, number.into()], "")
}

/// Adds what a key wrote to a text of at most `longest` characters. Backspace takes one away.
pub fn type_text(text: &mut String, wrote: &str, longest: usize) {
    for character in wrote.chars() {
        if character == '\u{8}' {
            text.pop();
        } else if !character.is_control() && text.chars().count() < longest {
            text.push(character);
        }
    }
}

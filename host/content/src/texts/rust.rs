//! The texts in a mod's Rust source.

use super::prose::{Found, is_prose};
use emberkeep_files::Problem;
use emberkeep_files::source::{Origin, Source};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::sync::Arc;

/// The methods whose text is shown, whatever it looks like.
const SHOWING: [&str; 6] = ["write", "report", "offer", "label", "pair", "choice"];
/// The starts of the names of those whose text is for the modder.
const LOGGING: [&str; 9] =
    ["log", "panic", "assert", "debug_assert", "expect", "print", "eprint", "unreachable", "todo"];

/// What the brackets round a text say of it.
#[derive(Clone, Copy, Default)]
struct Within {
    is_shown: bool,
    is_format: bool,
}

pub fn texts(source: &Arc<Source>) -> Result<Vec<Found>, Problem> {
    let origin =
        |span: proc_macro2::Span| Origin { source: source.clone(), span: span.byte_range() };
    let tokens = source.text.parse::<TokenStream>();
    let tokens = tokens.map_err(|it| origin(it.span()).problem("this is not valid Rust", None))?;
    let (mut found, mut pending) = (Vec::new(), vec![(tokens, Within::default())]);
    while let Some((tokens, within)) = pending.pop() {
        let (mut name, mut is_test) = (String::new(), false);
        for token in tokens {
            match token {
                TokenTree::Ident(it) => name = it.to_string(),
                TokenTree::Punct(it) if it.as_char() == '!' => name.push('!'),
                TokenTree::Punct(it) => {
                    is_test &= it.as_char() != ';';
                    name = it.to_string();
                }
                TokenTree::Group(it) if name.starts_with('#') => {
                    is_test |= it.to_string().replace(' ', "") == "[cfg(test)]";
                }
                TokenTree::Group(it) if is_test => is_test = it.delimiter() != Delimiter::Brace,
                TokenTree::Group(it) => {
                    let is_call = it.delimiter() == Delimiter::Parenthesis;
                    let is_format = name.starts_with(['f', 'w']) && name.ends_with('!');
                    let is_shown = SHOWING.contains(&&*name) || (within.is_shown && is_format);
                    if !(is_call && LOGGING.iter().any(|it| name.starts_with(it))) {
                        pending.push((it.stream(), Within { is_shown, is_format }));
                    }
                }
                TokenTree::Literal(it) => {
                    let Ok(text) = litrs::StringLit::parse(it.to_string()) else { continue };
                    let text =
                        if within.is_format { emptied(text.value()) } else { text.value().into() };
                    // A tab divides a line of the last screen into its two texts.
                    let shown = text.split('\t').filter(|it| within.is_shown || is_prose(it));
                    found.extend(shown.map(|text| (text.to_owned(), origin(it.span()))));
                }
            }
        }
    }
    Ok(found)
}

/// A format string with each of its gaps as `{}`.
fn emptied(format: &str) -> String {
    let (mut text, mut rest) = (String::new(), format.chars().peekable());
    while let Some(character) = rest.next() {
        text.push(character);
        let is_doubled = "{}".contains(character) && rest.next_if_eq(&character).is_some();
        if character == '{' && !is_doubled {
            text.extend(rest.find(|&it| it == '}'));
        }
    }
    text
}

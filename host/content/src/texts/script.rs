//! The texts in a mod's scripts.

use super::prose::{Found, is_prose};
use emberkeep_files::source::{Origin, Source};
use emberkeep_script::{Token, lex};
use std::sync::Arc;

/// A call whose brackets are open.
struct Call<'a> {
    name: &'a str,
    start: usize,
    /// The tokens of each value so far, less those in further brackets.
    values: Vec<Vec<Token>>,
}

pub fn texts(source: &Arc<Source>) -> Vec<Found> {
    let (mut found, mut open, mut last) = (Vec::new(), Vec::<Call<'_>>::new(), "");
    for (token, span) in lex(&source.text) {
        let written = &source.text[span.clone()];
        let origin = |start| Origin { source: source.clone(), span: start..span.end };
        match (written, open.last_mut()) {
            ("(" | "[", _) => {
                open.push(Call { name: last, start: span.start, values: vec![vec![]] })
            }
            (")" | "]", Some(call)) => {
                found.extend(call.texts().into_iter().map(|text| (text, origin(call.start))));
                open.pop();
            }
            (",", Some(call)) => call.values.push(Vec::new()),
            ("\n", _) => {}
            (_, Some(Call { values, .. })) => values.last_mut().expect("never empty").push(token),
            _ => found.extend(prose(&token).map(|text| (text, origin(span.start)))),
        }
        last = written;
    }
    found
}

fn prose(token: &Token) -> Option<String> {
    if let Token::Quoted(text) = token { is_prose(text).then(|| text.clone()) } else { None }
}

impl Call<'_> {
    fn texts(&self) -> Vec<String> {
        let joined = |skipped, most| -> String {
            let values = self.values.iter().skip(skipped).take(most);
            values.map(|it| if let [Token::Quoted(text)] = &it[..] { text } else { "{}" }).collect()
        };
        match self.name {
            "draw_text" | "hud_text" | "popup" => vec![joined(2, usize::MAX)],
            "label" => vec![joined(1, usize::MAX)],
            "begin_page" | "choice" => vec![joined(0, usize::MAX)],
            "report" | "pair" => vec![joined(0, 1), joined(1, usize::MAX)],
            "offer" => vec![joined(0, 1)],
            "log" => Vec::new(),
            _ => self.values.iter().flatten().filter_map(prose).collect(),
        }
    }
}

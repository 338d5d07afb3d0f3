//! No text makes the parser, the compiler or the interpreter panic or hang.

use crate::programs::TOUR;
use crate::rig::run;
use emberkeep_script::{Error, Formula};
use fastrand::Rng;

const ODDITIES: &[&str] = &[
    "1e308", "-0", "0", "255", "none", "me", "true", "[]", "[[1]]", "\"\"", "é", "\u{feff}", "\0",
    "'", "#", "\n", "\r", "{", "}", "(", ")", ",", ".", "while", "world", "Hit", "return", "if(",
    ".x", "[1]", "not ", "list of ", "fib(99)", "log(1)",
];

/// Words, numbers and single marks, each with the space after it.
fn pieces(text: &str) -> Vec<&str> {
    let is_word = |it: char| it.is_alphanumeric() || it == '_';
    let starts = text
        .char_indices()
        .filter(|&(at, it)| it != ' ' && !(is_word(it) && text[..at].ends_with(is_word)));
    let starts: Vec<_> = starts.map(|(at, _)| at).chain([text.len()]).collect();
    starts.windows(2).map(|ends| &text[ends[0]..ends[1]]).collect()
}

fn mutate(original: &[&str], dice: &mut Rng) -> String {
    let mut pieces = original.to_vec();
    for _ in 0..dice.usize(1..=2) {
        let at = dice.usize(..pieces.len());
        let from = if dice.bool() { original } else { ODDITIES };
        let other = from[dice.usize(..from.len())];
        match dice.u8(..8) {
            0 => drop(pieces.remove(at)),
            1 => pieces.insert(at, other),
            2 => pieces.truncate(at + 2),
            // Like for like is the most likely to compile, and so to be run.
            _ => {
                let sort =
                    |it: &str| it.chars().next().map(|it| (it.is_alphabetic(), it.is_numeric()));
                let like = pieces.iter().skip(at).position(|it| sort(it) == sort(other));
                pieces[at + like.unwrap_or(0)] = other;
            }
        }
    }
    pieces.concat()
}

fn assert_points_into(text: &str, error: &Error) {
    assert!(
        text.get(error.span.clone()).is_some() && !error.message.is_empty(),
        "{error:?} in {text}"
    );
}

#[test]
fn scripts() {
    let (original, mut dice) = (pieces(TOUR), Rng::with_seed(6));
    let (mut ran, mut stopped) = (0, 0);
    for _ in 0..8000 {
        let text = mutate(&original, &mut dice);
        match run(&text) {
            Ok(rig) => (ran, stopped) = (ran + 1, stopped + usize::from(rig.stop.is_some())),
            Err(errors) => errors.iter().for_each(|error| assert_points_into(&text, error)),
        }
    }
    assert!(ran > 500 && stopped > 10, "only {ran} ran, and {stopped} were stopped");
}

#[test]
fn a_script_cut_at_any_byte() {
    for end in 0..TOUR.len() {
        let text = &TOUR[..end];
        run(text).err().iter().flatten().for_each(|error| assert_points_into(text, error));
    }
}

#[test]
fn formulas() {
    let original =
        pieces("clamp(base * 2.5 ^ -depth, 1, if(depth >= 3 and not base, 9 % 4, ln(7) / 0))");
    let (mut dice, mut values) = (Rng::with_seed(6), 0);
    for case in 0..20_000 {
        let text = match case % 4 {
            0 => (0..dice.usize(..30)).map(|_| dice.char('\0'..'\u{180}')).collect(),
            _ => mutate(&original, &mut dice),
        };
        match Formula::parse(&text, &["base", "depth"]).and_then(|it| it.eval(&[0.0, 3.0])) {
            Ok(value) => values += usize::from(value.is_finite()),
            Err(error) => assert_points_into(&text, &error),
        }
    }
    assert!(values > 500, "only {values} had a value");
}

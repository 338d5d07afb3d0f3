//! The gaps in a text: `{}`, `{2}` or `{name}`.

/// A text cut at its gaps. There is one piece more than there are gaps.
pub struct Cut<'a> {
    pub pieces: Vec<&'a str>,
    /// What stands between each pair of braces.
    pub gaps: Vec<&'a str>,
}

impl<'a> Cut<'a> {
    pub fn of(text: &'a str) -> Self {
        let (mut pieces, mut gaps, mut start) = (Vec::new(), Vec::new(), 0);
        for (open, _) in text.match_indices('{') {
            let inside = &text[open + 1..];
            let rest = inside.trim_start_matches(|it: char| it.is_alphanumeric() || it == '_');
            if rest.starts_with('}') {
                pieces.push(&text[start..open]);
                gaps.push(&inside[..inside.len() - rest.len()]);
                start = text.len() - rest.len() + 1;
            }
        }
        pieces.push(&text[start..]);
        Self { pieces, gaps }
    }

    /// The first gap that a word in the plural follows, as in `{} gems left`.
    pub fn counted(&self) -> Option<usize> {
        self.pieces[1..].iter().position(|piece| plural_word(piece).is_some())
    }
}

/// Of the first two words after a gap, one that looks like an English plural.
pub fn plural_word(piece: &str) -> Option<&str> {
    let mut words = piece.strip_prefix(' ')?.split([' ', ',', '.', '!', '?']).take(2);
    words.find(|it| it.len() > 3 && it.ends_with('s') && !it.ends_with("ss"))
}

/// Puts in `values`, whose gaps have these `names` in English. The error is a gap that is not there.
pub fn fill<'a>(text: &'a str, names: &[&str], values: &[String]) -> Result<String, &'a str> {
    if names.is_empty() {
        return Ok(text.into());
    }
    let Cut { pieces, gaps } = Cut::of(text);
    // They count from 1, as in `[replace.text]`, unless a translator has counted from 0.
    let (first, mut unnamed) = (usize::from(!gaps.contains(&"0")), 0..);
    let mut filled = pieces[0].to_owned();
    for (&gap, piece) in gaps.iter().zip(&pieces[1..]) {
        let index = match gap.parse::<usize>() {
            _ if gap.is_empty() => unnamed.next(),
            Ok(number) => number.checked_sub(first),
            Err(_) => names.iter().position(|it| *it == gap),
        };
        filled.extend([index.and_then(|it| values.get(it)).ok_or(gap)?, *piece]);
    }
    Ok(filled)
}

/// What stands in each gap, if `text` is these pieces with anything between them.
pub fn fit<'a>(text: &'a str, pieces: &[String]) -> Option<Vec<&'a str>> {
    let [first, middle @ .., last] = pieces else { return None };
    let (mut rest, mut values) = (text.strip_prefix(first)?.strip_suffix(last)?, Vec::new());
    for piece in middle {
        let (value, after) = rest.split_once(piece)?;
        values.push(value);
        rest = after;
    }
    values.push(rest);
    Some(values)
}

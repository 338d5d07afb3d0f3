//! The target of a patch to many: conditions, with spaces between them, that must all hold.

use super::names::Names;
use crate::tables::kind_of;
use crate::values::fields::{EVERY, TEAMS};
use crate::values::{Cell, Fields};
use emberkeep_files::{Problem, source::Origin, suggest};

/// Stands for the teams that fight the heroes.
const HOSTILE: &str = "hostile";

pub struct Selector(Vec<Condition>);

struct Condition {
    test: Test,
    is_negated: bool,
}

enum Test {
    Every,
    OfMod(String),
    Tagged(String),
    OnTeam(Vec<&'static str>),
}

impl Selector {
    /// Whether a target is one of these rather than an id, which has none of their signs.
    pub fn is_meant_by(target: &str) -> bool {
        target.contains(['*', '#', '@', '!'])
    }

    /// `None` if it asks for the definitions of an optional dependency that is not enabled.
    pub fn parse(
        target: &str,
        table: &str,
        at: &Origin,
        writer: &str,
        names: &Names<'_>,
    ) -> Result<Option<Self>, Problem> {
        let mut conditions = Vec::new();
        for word in target.split_whitespace() {
            let (is_negated, text) = word.strip_prefix('!').map_or((false, word), |it| (true, it));
            let test = if text == EVERY {
                Test::Every
            } else if let Some(tag) = text.strip_prefix('#') {
                Test::Tagged(tag.into())
            } else if let Some(team) = text.strip_prefix('@') {
                Test::OnTeam(teams(team, table, at)?)
            } else if let Some((mod_id, EVERY)) = text.split_once(':') {
                if names.is_excused(text, at, writer)? && !is_negated {
                    return Ok(None);
                }
                Test::OfMod(mod_id.into())
            } else {
                let help = "write `*`, `mod:*`, `#tag` or `@team`, with `!` before it for `not`";
                return Err(at.problem(format!("`{word}` is not a condition"), help.to_owned()));
            };
            conditions.push(Condition { test, is_negated });
        }
        Ok(Some(Self(conditions)))
    }

    /// Whether it reaches something of the mod `owner` that has these values so far.
    pub fn reaches(&self, owner: &str, cell: &Cell, fields: &Fields) -> bool {
        let team = || cell.get("team").or_else(|| fields.named("team")?.default.as_ref())?.text();
        self.0.iter().all(|Condition { test, is_negated }| {
            let holds = match test {
                Test::Every => true,
                Test::OfMod(mod_id) => mod_id == owner,
                Test::Tagged(tag) => cell.tags().any(|it| it == tag),
                Test::OnTeam(teams) => team().is_some_and(|it| teams.contains(&it)),
            };
            holds != *is_negated
        })
    }

    /// The tags that it names, each with whether it leaves out what has the tag.
    pub fn tags(&self) -> impl Iterator<Item = (&str, bool)> {
        self.0.iter().filter_map(|it| match &it.test {
            Test::Tagged(tag) => Some((tag.as_str(), it.is_negated)),
            _ => None,
        })
    }
}

fn teams(word: &str, table: &str, at: &Origin) -> Result<Vec<&'static str>, Problem> {
    if !kind_of(table).is_some_and(|it| it.is_physical()) {
        return Err(at.problem(format!("nothing in `[{table}]` has a team"), None));
    }
    if word == HOSTILE {
        return Ok(vec!["monsters", "wild"]);
    }
    TEAMS.into_iter().find(|it| *it == word).map(|it| vec![it]).ok_or_else(|| {
        let known = [&TEAMS[..], &[HOSTILE]].concat();
        let all = || format!("it can be {}", known.join(", "));
        let help = suggest(word, known.iter().copied()).unwrap_or_else(all);
        at.problem(format!("there is no team `{word}`"), help)
    })
}

//! `--set KEY=VALUE`.

use super::{Table, names};
use crate::source::{Origin, Source};
use crate::tree::{Node, Value};
use crate::{Problem, suggest};
use emberkeep_api::Kind;
use std::str::FromStr;
use std::sync::Arc;

/// One value from the command line, laid over every mod's data: `kind.id.field=value`.
///
/// A field of the definition's tuning needs no `tuning.` before it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Override {
    key: String,
    value: String,
    /// Whether it is passed over while no mod defines its id, rather than being a mistake.
    #[serde(skip)]
    pub optional: bool,
}

impl FromStr for Override {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once('=').filter(|(key, _)| key.split('.').count() >= 3);
        let (key, value) =
            parts.ok_or("expected kind.id.field=value, such as enemy.NAME.health=90")?;
        Ok(Self { key: key.trim().into(), value: value.trim().into(), optional: false })
    }
}

impl Override {
    pub(super) fn apply(&self, tables: &mut [Table<'_>]) -> Result<(), Problem> {
        let mut path: Vec<_> = self.key.split('.').collect();
        let (kind, id) = (path.remove(0), path.remove(0));
        let kinds = || Kind::ALL.iter().copied();
        let kind = kinds().find(|it| it.table() == kind).ok_or_else(|| {
            let problem = Problem::new(format!("--set {}: there is no kind `{kind}`", self.key));
            problem.help(suggest(kind, kinds().map(Kind::table)))
        })?;
        let mut tables: Vec<_> = tables.iter_mut().filter(|table| table.kind == kind).collect();
        let ids: Vec<_> = tables.iter().map(|table| table.id.as_str()).collect();
        let index = match names::find_typed(id, kind, &ids) {
            Err(_) if self.optional => return Ok(()),
            found => found?,
        };
        let table = &mut *tables[index];
        let mut tuning = table.input.tuning_of(table.name).into_iter().flat_map(|it| it.fields());
        if tuning.any(|(_, field)| field.label.name == path[0]) && table.node.get(path[0]).is_none()
        {
            path.insert(0, "tuning");
        }
        table.node.set(&path, self.node());
        Ok(())
    }

    /// The value as TOML, or failing that as text, since a shell eats quotes.
    fn node(&self) -> Node {
        let field = self.key.rsplit('.').next().unwrap_or_default();
        let text = format!("{field} = {}", self.value);
        let value_span = text.len() - self.value.len()..text.len();
        let source = Arc::new(Source { mod_id: None, path: "--set".into(), text });
        let parsed = Node::parse(&source).ok().and_then(|table| table.get(field).cloned());
        parsed.unwrap_or_else(|| Node {
            value: Value::Text(self.value.clone()),
            key: Origin { source: source.clone(), span: 0..field.len() },
            origin: Origin { source, span: value_span },
        })
    }
}

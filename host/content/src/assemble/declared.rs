//! Settings, variables and stats: what mods declare for definitions to use.

use super::input::ModInput;
use super::layer::{Role, Subject};
use super::patches::{Desk, Ids};
use crate::settings::Setting;
use crate::tables::{SETTING, STAT, Tables, VARIABLE};
use crate::values::fields::{HUGE, number, stat_fields, variable_fields};
use crate::values::{Cell, Datum, Entry, Field, Fields, Keys, Shape};
use emberkeep_api::Name;
use emberkeep_catalog::formulas::Variable;
use emberkeep_catalog::{Catalog, Stat, id_of, stats};
use emberkeep_files::tree::{Node, Value};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A name that belongs to all mods. Each that declares it again lays its values over the last.
struct Shared<'a> {
    owner: &'a str,
    nodes: Vec<&'a Node>,
}

fn shared<'a>(
    mods: &[ModInput<'a>],
    table: fn(&Tables) -> &BTreeMap<String, Node>,
) -> BTreeMap<&'a str, Shared<'a>> {
    let mut all = BTreeMap::new();
    for input in mods {
        for (name, node) in table(&input.data.tables) {
            let first = || Shared { owner: input.id(), nodes: Vec::new() };
            all.entry(name.as_str()).or_insert_with(first).nodes.push(node);
        }
    }
    all
}

pub fn ids<'a>(mods: &[ModInput<'a>]) -> Ids<'a> {
    let settings = mods.iter().flat_map(|it| it.data.settings()).map(|it| it.id.as_str());
    let names = |table| shared(mods, table).into_keys().collect();
    [
        (SETTING, settings.collect()),
        (VARIABLE, names(|it| &it.variables)),
        (STAT, names(|it| &it.stats)),
    ]
    .into()
}

fn lay_entry(desk: &mut Desk<'_>, subject: Subject<'_>, nodes: &[&Node], fields: Fields) -> Entry {
    let (mut cell, fields) = (Cell::default(), Arc::new(fields));
    nodes.iter().for_each(|node| desk.lay(subject, Role::Definition, &mut cell, node, &fields));
    desk.patch(subject, &mut cell, &fields, true);
    let (id, owner) = (subject.id.into(), subject.owner.into());
    let home = (nodes[0].key.source.clone(), nodes[0].path.clone());
    Entry { kind: subject.table, id, owner, home, fields, cell }
}

/// A number that stays the same for a whole run.
fn fixed(desk: &mut Desk<'_>, entry: &Entry, field: &str) -> Option<f64> {
    let cell = entry.cell.get(field)?;
    if let Some(write) = cell.varying().first() {
        let message = format!("`{field}` cannot follow `depth` or a variable here");
        desk.report.add(write.origin.problem(message, None));
    }
    cell.number()
}

pub fn settings(desk: &mut Desk<'_>, mods: &[ModInput<'_>], catalog: &mut Catalog) -> Vec<Entry> {
    let all = mods.iter().flat_map(|input| input.data.settings().iter().map(move |it| (input, it)));
    let entries: Vec<_> = all.clone().map(|(input, it)| setting_entry(desk, input, it)).collect();
    for (entry, (_, setting)) in entries.iter().zip(all) {
        let text = entry.cell.get("value").and_then(Cell::text);
        let place = setting.choices.iter().position(|it| Some(&**it) == text).map(|it| it as f64);
        let value = place.or(fixed(desk, entry, "value")).unwrap_or_default();
        catalog.setting_texts.extend(text.map(|it| (id_of(&entry.id), Name::new(it))));
        desk.scope.add_setting(&entry.id, value);
        catalog.settings.insert(id_of(&entry.id), value);
    }
    entries
}

fn setting_entry(desk: &mut Desk<'_>, input: &ModInput<'_>, setting: &Setting) -> Entry {
    let Setting { id, description, value, min, max, choices, .. } = setting;
    let shape = match value {
        Datum::Switch(_) => Shape::SWITCH,
        Datum::Text(_) if choices.is_empty() => Shape::Text,
        Datum::Text(_) => Shape::Choice(choices.clone()),
        _ => Shape::real(min.unwrap_or(-HUGE), max.unwrap_or(HUGE)),
    };
    let mut node = input.data.tables.setting_nodes[&id[input.id().len() + 1..]].clone();
    if let Value::Table(fields) = &mut node.value {
        fields.retain(|name, _| name == "value");
    }
    let fields = Fields::new([Field::new("value", description, shape)], Keys::Fixed);
    lay_entry(desk, Subject { table: SETTING, id, owner: input.id() }, &[&node], fields)
}

pub fn variables(desk: &mut Desk<'_>, mods: &[ModInput<'_>], catalog: &mut Catalog) -> Vec<Entry> {
    let entry_of = |(id, Shared { owner, nodes })| {
        lay_entry(desk, Subject { table: VARIABLE, id, owner }, &nodes, variable_fields())
    };
    let entries: Vec<_> = shared(mods, |it| &it.variables).into_iter().map(entry_of).collect();
    for entry in &entries {
        let default = fixed(desk, entry, "default").unwrap_or_default();
        desk.scope.add_variable(&entry.id, default);
        catalog.variables.insert(Name::new(&entry.id), Variable::new(&entry.id, default));
    }
    entries
}

/// Also gives each stat as a field of a definition's `stats`.
pub fn stats(
    desk: &mut Desk<'_>,
    mods: &[ModInput<'_>],
    catalog: &mut Catalog,
) -> (Vec<Entry>, Vec<Field>) {
    let mut all = (Vec::new(), Vec::new());
    for (id, Shared { owner, nodes }) in shared(mods, |it| &it.stats) {
        if stats::BUILT_IN.iter().any(|(name, _)| *name == id) {
            let help = "choose another name".to_owned();
            desk.report
                .add(nodes[0].key.problem(format!("the stat `{id}` is the game's own"), help));
            continue;
        }
        // Its default must be within its own limits, so they are worked out first.
        let subject = Subject { table: STAT, id, owner };
        let report = std::mem::take(&mut desk.report);
        let draft = lay_entry(desk, subject, &nodes, stat_fields(None));
        desk.report = report;
        let min = fixed(desk, &draft, "min").unwrap_or(-HUGE);
        let max = fixed(desk, &draft, "max").unwrap_or(HUGE);
        let limits = [draft.cell.get("min"), draft.cell.get("max")].into_iter().flatten();
        let latest = limits.max_by_key(|it| it.writes.len()).and_then(Cell::origin);
        if let Some(origin) = latest.filter(|_| min > max) {
            desk.report.add(origin.problem("`min` is above `max`", None));
        }
        let about = draft.cell.get("description").and_then(Cell::text).unwrap_or_default();
        let field = Field::new(id, about, Shape::real(min.min(max), max.max(min)));
        let entry = lay_entry(desk, subject, &nodes, stat_fields(Some(&field)));
        let cell = entry.cell.get("default").cloned().unwrap_or(number(0.0));
        let default = cell.number().unwrap_or_default() as f32;
        catalog.stats.push(Stat { name: Name::new(id), default, min: min as f32, max: max as f32 });
        all.extend([(entry, field.or(cell))]);
    }
    all
}

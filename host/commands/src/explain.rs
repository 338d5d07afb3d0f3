//! `emberkeep explain`.

use crate::flags::Mods;
use crate::output::{Exit, Output};
use emberkeep_content::{Datum, Form, Patched, Tunable};
use emberkeep_files::{Problem, printable};
use serde::Serialize;
use serde_json::json;
use std::path::Path;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Explain {
    /// kind.id.field, such as enemy.NAME.health; or kind.id for all of its values
    key: String,
    #[command(flatten)]
    mods: Mods,
}

#[derive(Serialize)]
#[serde(tag = "event", rename = "value")]
struct Value<'a> {
    #[serde(flatten)]
    tunable: &'a Tunable,
    /// The key with its id in full.
    full_key: &'a str,
}

pub fn explain(Explain { key, mods }: Explain, output: &Arc<Output>) -> Result<Exit, Problem> {
    let (content, has_problems) = crate::schema::content(&mods, output)?;
    // A script finds its answer under the key that it asked with.
    let id = key.split('.').nth(1).unwrap_or_default();
    let tunables = content.explain(&key)?;
    let whole = tunables.first().map(|it| format!("{}.{}.", it.kind, it.id));
    for mut tunable in tunables {
        if output.json {
            let asked = format!("{}.{id}.{}", tunable.kind, tunable.field.join("."));
            let full_key = std::mem::replace(&mut tunable.key, asked);
            output.json_line(&Value { tunable: &tunable, full_key: &full_key });
        } else {
            output.line(&printable(&describe(&tunable)));
        }
    }
    let is_asked = |it: &&Patched| {
        key.split('.').count() == 2 && whole.iter().any(|id| it.key.starts_with(id))
    };
    for Patched { key, by, conflict, .. } in content.overridden().iter().filter(is_asked) {
        if output.json {
            output.json_line(
                &json!({ "event": "override", "key": key, "by": by, "conflict": conflict }),
            );
        } else {
            let remark = if *conflict { ", in conflict" } else { "" };
            let by = by.join(", then ");
            output.line(&printable(&format!("{key} is overridden by {by}{remark}")));
        }
    }
    Ok(if has_problems { Exit::BadInput } else { Exit::Fine })
}

fn describe(Tunable { key, form, description, value, steps, .. }: &Tunable) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let mut rows: Vec<[String; 4]> = Vec::new();
    for step in steps {
        let file = Path::strip_prefix(&step.file, &here).unwrap_or(&step.file).display();
        let place = step.mod_id.as_ref().map(|_| format!("{file}:{}", step.line));
        let writer = step.mod_id.clone().unwrap_or_else(|| file.to_string());
        let formula = step.formula.iter().map(|it| format!("= {it}")).collect();
        rows.push([step.value.to_string(), writer, place.unwrap_or_default(), formula]);
    }
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let [first, second, third] = [0, 1, 2].map(|column| width(column).unwrap_or(0).min(200));
    let about = [description.as_str(), &range(form)].join(" ");
    let mut lines = vec![format!("{key} = {value}")];
    lines.extend(Some(about.trim()).filter(|it| !it.is_empty()).map(|it| format!("  {it}")));
    lines.extend(steps.is_empty().then(|| "    no mod sets it".to_owned()));
    for [value, writer, place, formula] in &rows {
        let line = format!("    {value:>first$}  {writer:second$}  {place:third$}  {formula}");
        lines.push(line.trim_end().into());
    }
    lines.join("\n")
}

fn range(form: &Form) -> String {
    match form {
        Form::Number { min, max, .. } => match (min.map(Datum::Number), max.map(Datum::Number)) {
            (Some(min), Some(max)) => format!("From {min} to {max}."),
            (Some(min), None) => format!("At least {min}."),
            (None, Some(max)) => format!("At most {max}."),
            (None, None) => String::new(),
        },
        Form::Choice(words) => format!("One of {}.", words.join(", ")),
        _ => String::new(),
    }
}

//! `emberkeep mods set`.

use crate::output::{Exit, Output};
use emberkeep_content::{Datum, FileCache, ModData, Setting};
use emberkeep_files::{Problem, printable, suggest};
use emberkeep_mods::{Library, LibraryChange};
use serde_json::json;

#[derive(clap::Args)]
pub struct Set {
    /// The mod
    id: String,
    /// A value to choose; `default` puts the mod's own back
    #[arg(value_name = "NAME=VALUE", value_parser = choice)]
    choices: Vec<(String, String)>,
}

fn choice(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().into(), value.trim().into()))
}

fn name_of(setting: &Setting) -> &str {
    setting.id.split_once(':').map_or(&setting.id, |(_, name)| name)
}

pub fn set(
    Set { id, choices }: Set,
    library: &mut Library,
    output: &Output,
) -> Result<Exit, Problem> {
    let folder = &library.roster().find(&id)?.folder;
    let data = match ModData::read(folder, &mut FileCache::of(library, &id)) {
        Ok(data) => data,
        Err(problems) => return Ok(output.report(problems)),
    };
    let settings = data.settings();
    let checked = choices.iter().map(|(name, value)| {
        let setting = settings.iter().find(|it| name_of(it) == name).ok_or_else(|| {
            let problem = Problem::new(format!("{id} has no setting `{name}`"));
            problem.help(suggest(name, settings.iter().map(name_of)))
        })?;
        let value = (value != "default").then(|| parse(setting, value)).transpose()?;
        let value = value.map(|it| it.to_string());
        Ok(LibraryChange::Set { mod_id: id.clone(), name: name.clone(), value })
    });
    if !choices.is_empty() {
        library.change(checked.collect::<Result<Vec<_>, Problem>>()?)?;
    }

    let chosen = &library.roster().find(&id)?.settings;
    for setting in settings {
        let (name, Setting { value: default, min, max, description, .. }) =
            (name_of(setting), setting);
        let chosen = chosen.get(name).and_then(|it| parse(setting, it).ok());
        let value = chosen.as_ref().unwrap_or(default);
        if output.json {
            output.json_line(&json!({
                "event": "setting", "mod": id, "name": name, "value": value, "default": default,
                "min": min, "max": max, "choices": setting.choices, "description": description,
            }));
        } else {
            let about = description.split_whitespace().collect::<Vec<_>>().join(" ");
            output.line(
                printable(&format!("{name} = {value}  (default {default})  {about}")).trim_end(),
            );
        }
    }
    if settings.is_empty() {
        output.note(format!("{id} has no settings"));
    }
    Ok(Exit::Fine)
}

fn parse(setting: &Setting, text: &str) -> Result<Datum, Problem> {
    let (min, max) = (setting.min.unwrap_or(f64::MIN), setting.max.unwrap_or(f64::MAX));
    let (value, wanted) = match (&setting.value, setting.min, setting.max) {
        (Datum::Switch(_), ..) => (text.parse().ok().map(Datum::Switch), "true or false".into()),
        (Datum::Text(_), ..) => match &setting.choices[..] {
            [] => (setting.text(text), format!("{} characters at most", Setting::LONGEST)),
            choices => (setting.text(text), format!("one of {}", choices.join(", "))),
        },
        (_, least, most) => {
            let least = least.map(|it| format!(", at least {it}")).unwrap_or_default();
            let most = most.map(|it| format!(", at most {it}")).unwrap_or_default();
            let number = text.parse().ok().filter(|it| (min..=max).contains(it));
            (number.map(Datum::Number), format!("a number{least}{most}"))
        }
    };
    value.ok_or_else(|| {
        Problem::new(format!("{} cannot be `{text}`", setting.id)).advise(format!("give {wanted}"))
    })
}

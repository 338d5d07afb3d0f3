//! Names for a mod's systems, for people to read.

use emberkeep_abi::declare::{Declarations, Subject, Trigger};

fn type_name<'a>(declarations: &'a Declarations, key: &u64) -> &'a str {
    let found = declarations.types.iter().find(|it| it.key == *key);
    found.and_then(|it| it.name.rsplit(':').next()).unwrap_or_default()
}

/// The start of a handler as a script has it, such as `on think` or `modify caused Damage`.
pub fn handler_name(declarations: &Declarations, number: usize) -> String {
    let declared = &declarations.systems[number];
    let caused = if matches!(declared.subject, Subject::CausedBy(_)) { "caused " } else { "" };
    match &declared.trigger {
        Trigger::Phase(phase) => format!("on {phase:?}").to_lowercase(),
        Trigger::Modify(key) => format!("modify {caused}{}", type_name(declarations, key)),
        Trigger::Observe(key) => format!("on {caused}{}", type_name(declarations, key)),
        Trigger::Migration => "migration".to_owned(),
    }
}

/// What a system is called, such as `swoop (bat: Think)`, or for a closure `modifies Damage`.
pub fn describe_system(declarations: &Declarations, number: usize) -> String {
    let declared = &declarations.systems[number];
    let type_name = |key: &u64| type_name(declarations, key);
    let doing = match &declared.trigger {
        Trigger::Phase(phase) => format!("{phase:?}"),
        Trigger::Modify(key) => format!("modifies {}", type_name(key)),
        Trigger::Observe(key) => format!("on {}", type_name(key)),
        Trigger::Migration => "migration".to_owned(),
    };
    let behaviour = |index: &u32| &declarations.behaviours[*index as usize].name;
    let whole = match &declared.subject {
        Subject::World => doing,
        Subject::Components(keys) => {
            format!("{}: {doing}", Vec::from_iter(keys.iter().map(type_name)).join(" + "))
        }
        Subject::Behaviour(index) => format!("{}: {doing}", behaviour(index)),
        Subject::CausedBy(index) => format!("{}: {doing} that it causes", behaviour(index)),
    };
    let path = declarations.functions.get(&(number as u32));
    let function = path.and_then(|path| path.split('<').next()?.rsplit("::").next());
    let twins = declarations.systems[..number].iter().filter(|it| *it == declared).count();
    match function.filter(|name| !name.starts_with('{')) {
        Some(function) => format!("{function} ({whole})"),
        None if twins == 0 => whole,
        None => format!("{whole} #{}", twins + 1),
    }
}

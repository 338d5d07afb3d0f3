//! Checks one mod's declarations, which need not have come from the API: the host indexes by them.

use emberkeep_abi::MAX_COLUMNS;
use emberkeep_abi::declare::{Declarations, Role, Subject, Trigger};
use emberkeep_abi::schema::Schema;
use emberkeep_api::__private::Named;
use emberkeep_api::Effect;
use std::collections::BTreeSet;

/// The longest record, in bytes.
const MAX_RECORD: usize = 1 << 16;
/// How deep types can lie within types. A save could not be read with many more.
const MAX_NESTING: usize = 28;
const MAX_TYPES: usize = 1024;
const MAX_BEHAVIOURS: usize = 1024;
const MAX_SYSTEMS: usize = 4096;

/// Whether records of this schema can be kept, migrated and shown.
pub fn is_sound_schema(schema: &Schema) -> bool {
    weight(schema, 0).is_some_and(|weight| weight <= MAX_RECORD)
}

/// The size, but with a byte for each empty value, since each is work too. `None` if it is
/// misshapen. It goes from the inside out, so that nothing overflows.
fn weight(schema: &Schema, depth: usize) -> Option<usize> {
    let of = |part| weight(part, depth + 1);
    let weight = match schema {
        _ if depth > MAX_NESTING => return None,
        Schema::Integer { bytes, .. } if ![1, 2, 4, 8].contains(bytes) => return None,
        Schema::Enum { variants, .. } if variants.len() > 256 => return None,
        Schema::Option(item) => 1 + of(item)?,
        Schema::Array(item, count) => of(item)?.saturating_mul(*count.max(&1) as usize),
        Schema::List(item, count) => {
            of(item)?.saturating_mul(*count.max(&1) as usize).saturating_add(2)
        }
        Schema::Struct { fields, default } => {
            let weight = fields.iter().map(|it| of(&it.schema)).sum::<Option<usize>>()?;
            (weight > MAX_RECORD || default.len() == schema.size()).then_some(weight)?
        }
        _ => schema.size(),
    };
    Some(weight.clamp(1, MAX_RECORD + 1))
}

pub fn check_declarations(declarations: &Declarations) -> Result<(), String> {
    let Declarations { types, behaviours, systems, migrations, .. } = declarations;
    if types.len() > MAX_TYPES
        || behaviours.len() > MAX_BEHAVIOURS
        || systems.len().max(migrations.len()) > MAX_SYSTEMS
    {
        return Err(format!(
            "a mod can register {MAX_TYPES} types, {MAX_BEHAVIOURS} behaviours and {MAX_SYSTEMS} \
             functions at most: split it in two"
        ));
    }
    for declared in types {
        let name = &declared.name;
        // The host names columns of its own with this sign.
        match weight(&declared.schema, 0).filter(|_| !name.contains("#members")) {
            Some(..=MAX_RECORD) => {}
            Some(_) => {
                return Err(format!(
                    "`{name}` is over {MAX_RECORD} bytes: keep large data with `cx.store`"
                ));
            }
            None => {
                return Err(format!(
                    "`{name}` is misshapen, or has types within types over {MAX_NESTING} deep"
                ));
            }
        }
    }
    if let Some(foreign) = behaviours.iter().find(|it| it.is_override() && it.tuning.is_some()) {
        let name = &foreign.name;
        return Err(format!("it registers `{name}`: name a definition of its own, with no prefix"));
    }
    if !references_hold(declarations) {
        let message =
            "it uses a type or behaviour that it does not declare: two types may share a name";
        return Err(message.into());
    }
    Ok(())
}

fn references_hold(declarations: &Declarations) -> bool {
    let Declarations { types, behaviours, systems, migrations, .. } = declarations;
    let keys: BTreeSet<_> = types.iter().map(|it| (it.key, it.role as u8)).collect();
    let names: BTreeSet<_> = behaviours.iter().map(|it| &it.name).collect();
    let has = |key: &u64, role: Role| keys.contains(&(*key, role as u8));
    // State is added to each entity as it is made, and only the host may make one an effect.
    let is_effect = |key: &u64| types.iter().any(|it| it.key == *key && it.name == Effect::NAME);
    let behaviours_hold = behaviours.iter().all(|it| {
        it.state.iter().all(|key| has(key, Role::Component) && !is_effect(key))
            && it.tuning.iter().all(|key| has(key, Role::Tuning))
    });
    let systems_hold = systems.iter().all(|it| {
        let trigger_holds = match &it.trigger {
            Trigger::Phase(_) | Trigger::Migration => true,
            Trigger::Modify(key) | Trigger::Observe(key) => has(key, Role::Event),
        };
        let subject_holds = match &it.subject {
            Subject::World => true,
            Subject::Components(keys) => {
                (1..=MAX_COLUMNS).contains(&keys.len())
                    && keys.iter().all(|key| has(key, Role::Component))
            }
            Subject::Behaviour(index) | Subject::CausedBy(index) => {
                (*index as usize) < behaviours.len()
            }
        };
        trigger_holds && subject_holds
    });
    let migrations_hold = migrations.iter().all(|it| {
        has(&it.key, Role::Component)
            && is_sound_schema(&it.from)
            && systems.get(it.system as usize).is_some_and(|it| it.trigger == Trigger::Migration)
    });
    (keys.len(), names.len()) == (types.len(), behaviours.len())
        && behaviours_hold
        && systems_hold
        && declarations.rooms.values().all(|&index| (index as usize) < behaviours.len())
        && migrations_hold
}

/// What a presentation mod may not register, if this has any of it.
pub fn meddling(declarations: &Declarations) -> Option<String> {
    let has_systems = |index| {
        (0..declarations.systems.len()).any(|it| declarations.behaviour_of(it) == Some(index))
    };
    let mut behaviours = declarations.behaviours.iter().zip(0..);
    let coded = behaviours
        .find(|(it, index)| it.kind != "config" || it.is_override() || has_systems(*index));
    if let Some((it, _)) = coded {
        return Some(format!(
            "a presentation mod cannot give code to the {} `{}`",
            it.kind, it.name
        ));
    }
    let modifies = declarations.systems.iter().any(|it| matches!(it.trigger, Trigger::Modify(_)));
    modifies.then(|| "a presentation mod can hear events, but cannot modify them".into())
}

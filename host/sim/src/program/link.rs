//! Checks that mods agree on the types that they share, before any state is touched.

use emberkeep_abi::declare::{Declarations, Role, Subject, Trigger, TypeDeclaration};
use emberkeep_abi::schema::Schema;
use emberkeep_api::__private::declare_vocabulary;
use std::collections::BTreeMap;

/// The namespace of the API's own types.
const HOST: &str = "emberkeep";
/// The longest record, in bytes.
pub const MAX_RECORD: usize = 1 << 16;

/// Why one mod cannot run beside the others.
#[derive(Clone, Debug, PartialEq, thiserror::Error, serde::Serialize, serde::Deserialize)]
#[error("{message}")]
#[allow(missing_docs)]
pub struct LinkError {
    pub mod_id: String,
    pub message: String,
}

/// The one true schema of each component and event, by `mod:Type`.
pub type SharedTypes = BTreeMap<String, (Role, Schema)>;

pub fn qualified(mod_id: &str, name: &str) -> String {
    if name.contains(':') { name.to_owned() } else { format!("{mod_id}:{name}") }
}

/// Checks that these mods, each with its id, could run together.
pub fn check_links(mods: &[(&str, &Declarations)]) -> Result<(), LinkError> {
    link(mods).map(drop)
}

/// A type's schema is its owner's, or with no owner the longest. All others must be a prefix of it.
pub fn link(mods: &[(&str, &Declarations)]) -> Result<SharedTypes, LinkError> {
    let vocabulary = declare_vocabulary();
    let mut uses: Vec<(&str, &TypeDeclaration)> = vocabulary.iter().map(|it| (HOST, it)).collect();
    for &(mod_id, declarations) in mods {
        check_references(declarations)
            .map_err(|message| LinkError { mod_id: mod_id.into(), message })?;
        let shared = declarations.types.iter().filter(|it| it.role != Role::Tuning);
        uses.extend(shared.map(|it| (mod_id, it)));
    }
    uses.sort_by_cached_key(|(user, it)| {
        let owns = it.name.split_once(':').is_none_or(|(owner, _)| owner == *user);
        std::cmp::Reverse((owns, it.schema.size()))
    });
    let mut types = SharedTypes::new();
    for (user, declared) in uses {
        let name = qualified(user, &declared.name);
        let (role, schema) =
            types.entry(name.clone()).or_insert_with(|| (declared.role, declared.schema.clone()));
        if *role != declared.role || !declared.schema.is_prefix_of(schema) {
            let fields: Vec<_> = schema.fields().map(|(_, it)| it.label.name.as_str()).collect();
            let message = format!(
                "its `{name}` does not match the original, whose fields are {}: keep their names, \
                 types and order, leaving out only the last ones",
                fields.join(", ")
            );
            return Err(LinkError { mod_id: user.into(), message });
        }
    }
    Ok(types)
}

/// The API cannot get these wrong, but the host indexes by them.
fn check_references(declarations: &Declarations) -> Result<(), String> {
    if let Some(long) = declarations.types.iter().find(|it| it.schema.size() > MAX_RECORD) {
        let name = &long.name;
        return Err(format!(
            "`{name}` is over {MAX_RECORD} bytes: keep large data with `cx.store`"
        ));
    }
    let has =
        |key: &u64, role| declarations.types.iter().any(|it| (it.key, it.role) == (*key, role));
    let behaviours_hold = declarations.behaviours.iter().all(|it| {
        it.state.iter().all(|key| has(key, Role::Component))
            && it.tuning.iter().all(|key| has(key, Role::Tuning))
    });
    let systems_hold = declarations.systems.iter().all(|it| {
        let trigger_holds = match &it.trigger {
            Trigger::Phase(_) | Trigger::Migration => true,
            Trigger::Modify(key) | Trigger::Observe(key) => has(key, Role::Event),
        };
        let subject_holds = match &it.subject {
            Subject::World => true,
            Subject::Components(keys) => {
                (1..=emberkeep_abi::MAX_COLUMNS).contains(&keys.len())
                    && keys.iter().all(|key| has(key, Role::Component))
            }
            Subject::Behaviour(index) | Subject::CausedBy(index) => {
                (*index as usize) < declarations.behaviours.len()
            }
        };
        trigger_holds && subject_holds
    });
    if behaviours_hold && systems_hold {
        return Ok(());
    }
    Err("it uses a type or behaviour that it does not declare: two types may share a name".into())
}

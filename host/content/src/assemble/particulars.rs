//! The fields that only some kinds have, and that no `Def` holds.

use super::report::Report;
use crate::buttons::{PadButton, key_named, key_names};
use crate::values::{Cell, Entry};
use emberkeep_api::{Kind, Name};
use emberkeep_catalog::{ABILITY, Catalog, DASH, id_of, key_token};
use emberkeep_files::suggest;
use std::collections::BTreeSet;

pub fn gather(
    entries: &[Entry],
    catalog: &mut Catalog,
    texts: &mut BTreeSet<String>,
    report: &mut Report,
) {
    texts.extend([DASH, ABILITY].map(|it| key_token(it).concat()));
    for Entry { kind, id, cell, .. } in entries {
        let list = |name| cell.get(name).map_or(&[][..], Cell::items).iter();
        if let Some(lock) = cell.get("unlocked_by").filter(|_| *kind == Kind::Hero.table())
            && let Some(name) = lock.text().filter(|it| !it.is_empty())
        {
            let writer = lock.origin().and_then(|it| it.source.mod_id.as_deref());
            let owner = writer.or(id.split(':').next()).unwrap_or_default();
            catalog.locks.insert(id_of(id), emberkeep_boundary::qualified(owner, name));
        }
        let tags = Vec::from_iter(list("applies_to").filter_map(Cell::text).map(Name::new));
        catalog.applies_to.extend((!tags.is_empty()).then(|| (id_of(id), tags)));
        if *kind != Kind::Action.table() {
            continue;
        }
        texts.insert(key_token(id).concat());
        let written = |name| list(name).filter_map(|it| it.text().zip(it.origin()));
        for (key, origin) in written("keys").filter(|it| key_named(it.0).is_none()) {
            let near = suggest(key, Vec::from_iter(key_names()).iter().map(String::as_str));
            let help = near.unwrap_or(
                "name it as R, 1, Tab or MouseRight; Escape, F1 and F11 are the game's".into(),
            );
            report.add(origin.problem(format!("an action cannot have the key `{key}`"), help));
        }
        for (button, origin) in written("buttons").filter(|it| PadButton::named(it.0).is_none()) {
            let help = format!("write one of {}", PadButton::FREE.map(|it| it.1).join(", "));
            report
                .add(origin.problem(format!("an action cannot have the button `{button}`"), help));
        }
    }
}

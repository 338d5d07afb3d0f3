//! The fields that a script sees of a record, and which of them it may write.

use super::declare::UNBOUNDED;
use crate::compiled::{Slot, Source};
use crate::storage::Storage;
use emberkeep_abi::schema::Schema;
use emberkeep_script::{Content, Field, Record};
use std::rc::Rc;

/// What a script may write of the host's components. The bounds keep the host's work in check.
const WRITABLE: &[(&str, &[&str], (f64, f64))] = &[
    ("Body", &["position", "velocity", "angle", "mobility", "team"], UNBOUNDED),
    ("Body", &["radius"], (0.01, 16.0)),
    ("Motor", &["push", "stunned_until"], UNBOUNDED),
    ("Look", &["sprite", "tint", "flash_until", "mirrored", "hidden"], UNBOUNDED),
    ("Look", &["lift"], (-64.0, 64.0)),
    // With none at all, a creature could be neither hurt nor killed.
    ("Health", &["current"], (0.001, f64::MAX)),
    ("Health", &["safe_until"], UNBOUNDED),
    ("Shot", &["damage", "range", "knockback", "pierce", "bounces"], UNBOUNDED),
    ("Run", &["hero", "score"], UNBOUNDED),
    ("Run", &["depth"], (1.0, 1000.0)),
    ("Input", &["movement", "aim", "fire", "dash", "ability", "choice"], UNBOUNDED),
];

/// What `entity.NAME` is short for.
pub const PROPERTIES: &[(&str, &str, &str)] = &[
    ("position", "Body", "position"),
    ("velocity", "Body", "velocity"),
    ("angle", "Body", "angle"),
    ("radius", "Body", "radius"),
    ("team", "Body", "team"),
    ("health", "Health", "current"),
    ("max_health", "Health", "max"),
    ("id", "Identity", "id"),
    ("owner", "Identity", "owner"),
    ("tint", "Look", "tint"),
    ("hidden", "Look", "hidden"),
    ("progress", "Motor", "progress"),
];

#[derive(Clone, Copy)]
pub enum Access<'a> {
    Free,
    Tuning,
    /// The game's, as a presentation mod sees it.
    Seen,
    /// The host's component of this name.
    Hosts(&'a str),
}

/// The fields of a struct that starts at `base`. Those that a script has no type for are left out.
pub fn fields_of(
    schema: &Schema,
    source: Source,
    base: usize,
    access: Access<'_>,
    slots: &mut Vec<Slot>,
) -> Vec<Field> {
    let field = |(offset, field): (usize, &emberkeep_abi::schema::Field)| {
        let (name, offset) = (field.label.name.clone(), base + offset);
        if let Schema::Struct { .. } = field.schema {
            let access = if let Access::Hosts(_) = access { Access::Hosts("") } else { access };
            let fields = fields_of(&field.schema, source, offset, access, slots);
            let record = Rc::new(Record { name: name.clone(), handle: 0, fields });
            return Some(Field { name, content: Content::Record(record) });
        }
        let bounds = match access {
            Access::Free => {
                let (min, max) = (field.min.unwrap_or(f64::MIN), field.max.unwrap_or(f64::MAX));
                Ok(if min <= max { (min, max) } else { UNBOUNDED })
            }
            Access::Tuning => Err("tuning comes from data files: copy it into state to change it"),
            Access::Seen => Err("a presentation mod cannot change the game"),
            Access::Hosts(component) => (WRITABLE.iter())
                .find(|(of, fields, _)| *of == component && fields.contains(&&*name))
                .map(|&(_, _, bounds)| bounds)
                .ok_or("only the game itself changes this"),
        };
        let ((ty, storage), slot) = (Storage::of(&field.schema)?, slots.len() as u32);
        slots.push(Slot { source, offset, storage, bounds: bounds.unwrap_or(UNBOUNDED) });
        Some(Field { name, content: Content::Value { ty, slot, fixed: bounds.err() } })
    };
    schema.fields().filter_map(field).collect()
}

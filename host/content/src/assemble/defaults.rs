//! The defaults in a mod's code, read back as a data file would have written them.

use super::fields::{decimal, number};
use super::tuning::snake_case;
use crate::values::{Cell, Held};
use emberkeep_abi::schema::Schema;
use emberkeep_api::{Color, Name, State};
use std::collections::{BTreeMap, HashMap};

/// The text of each id and name that is known. A record holds only its hash.
pub struct Spellings<'a>(HashMap<Name, &'a str>);

impl<'a> FromIterator<&'a String> for Spellings<'a> {
    fn from_iter<I: IntoIterator<Item = &'a String>>(texts: I) -> Self {
        Self(texts.into_iter().map(|text| (Name::new(text), text.as_str())).collect())
    }
}

impl Spellings<'_> {
    /// The value in a record, if a data file could have written it.
    pub fn unpack(&self, schema: &Schema, record: &[u8]) -> Option<Cell> {
        let list = |item: &Schema, length: usize, record: &[u8]| {
            let items = (0..length).map(|at| self.unpack(item, record.get(at * item.size()..)?));
            Some(Held::List(items.collect::<Option<_>>()?).into())
        };
        Some(match schema {
            Schema::Bool => Held::Switch(record[0] != 0).into(),
            &Schema::Integer { signed, bytes } => {
                let (digits, mut wide) = (&record[..usize::from(bytes)], [0; 16]);
                wide.fill(if signed && digits[digits.len() - 1] >= 0x80 { 0xff } else { 0 });
                wide[..digits.len()].copy_from_slice(digits);
                number(i128::from_le_bytes(wide) as f64)
            }
            Schema::F32 | Schema::Seconds => number(decimal(f32::read(record))),
            Schema::F64 => number(f64::read(record)),
            Schema::Name | Schema::Id => {
                Held::Text((*self.0.get(&Name::read(record))?).to_owned()).into()
            }
            Schema::Color => {
                Held::Text(format!("#{:08x}", u32::from_be_bytes(Color::read(record).0))).into()
            }
            Schema::Enum { variants, .. } => {
                Held::Text(snake_case(&variants.get(usize::from(record[0]))?.name)).into()
            }
            Schema::Option(item) if record[0] != 0 => self.unpack(item, &record[1..])?,
            Schema::Vec2 => list(&Schema::F32, 2, record)?,
            Schema::Array(item, length) => list(item, *length as usize, record)?,
            Schema::List(item, _) => list(item, u16::read(record).into(), &record[2..])?,
            Schema::Struct { default, .. } => {
                let mut table = BTreeMap::new();
                for (offset, field) in schema.fields() {
                    let place = offset..offset + field.schema.size();
                    let bytes = record.get(place.clone())?;
                    match self.unpack(&field.schema, bytes) {
                        Some(cell) => drop(table.insert(field.label.name.clone(), cell)),
                        // Leaving it out says the same.
                        None if !field.required && default.get(place) == Some(bytes) => {}
                        None => return None,
                    }
                }
                Held::Table(table).into()
            }
            Schema::Option(_) | Schema::Entity | Schema::Timer => return None,
        })
    }
}

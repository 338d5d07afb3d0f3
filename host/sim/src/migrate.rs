//! Carries records from one schema to another, matching fields and variants by name.

use emberkeep_abi::schema::{Label, Schema};
use emberkeep_api::State;
use std::ops::Range;

/// Rewrites `count` records for a new schema. Returns a sentence for each kind of value that was lost.
pub fn records(
    name: &str,
    from: &Schema,
    to: &Schema,
    bytes: &mut Vec<u8>,
    count: usize,
) -> Vec<String> {
    if from == to {
        return Vec::new();
    }
    let mut migration = Migration { losses: Vec::new() };
    let (step, mut new) = (migration.plan(name, from, to), to.default_bytes().repeat(count));
    let (old_size, new_size) = (from.size(), to.size());
    for row in 0..count {
        let old = &bytes[row * old_size..][..old_size];
        step.apply(old, &mut new[row * new_size..][..new_size], &mut migration.losses);
    }
    *bytes = new;
    migration.losses.into_iter().filter_map(|(text, happened)| happened.then_some(text)).collect()
}

/// Makes a plan once for a column.
struct Migration {
    /// Each way in which a value could be lost, and whether one was.
    losses: Vec<(String, bool)>,
}

/// An index into [`Migration::losses`].
type Loss = usize;

/// Each step writes over a record that already holds the new default.
enum Step {
    Copy,
    Reset(Loss),
    Number {
        from: Schema,
        to: Schema,
        loss: Loss,
    },
    Variant(Vec<Result<u8, Loss>>),
    Fields(Vec<(Range<usize>, Range<usize>, Step)>),
    /// Options, arrays and lists are all a count and some items.
    Items {
        from: Layout,
        to: Layout,
        default: Vec<u8>,
        item: Box<Step>,
        loss: Loss,
    },
}

#[derive(Clone, Copy)]
struct Layout {
    /// The size of the count; zero if it is always the capacity.
    header: usize,
    capacity: usize,
    item_size: usize,
}

impl Layout {
    /// Anything else counts as exactly one item, so `T` can become `Option<T>` or a list, and back.
    fn of(schema: &Schema) -> (Self, &Schema) {
        let (header, capacity, item) = match schema {
            Schema::Option(item) => (1, 1, &**item),
            Schema::List(item, capacity) => (2, *capacity as usize, &**item),
            Schema::Array(item, length) => (0, *length as usize, &**item),
            single => (0, 1, single),
        };
        (Self { header, capacity, item_size: item.size() }, item)
    }

    fn count(self, record: &[u8]) -> usize {
        match self.header {
            0 => self.capacity,
            1 => usize::from(record[0] != 0),
            _ => usize::from(u16::read(record)).min(self.capacity),
        }
    }

    fn item(self, index: usize) -> Range<usize> {
        let start = self.header + index * self.item_size;
        start..start + self.item_size
    }
}

impl Migration {
    fn loss(&mut self, text: String) -> Loss {
        self.losses.push((text, false));
        self.losses.len() - 1
    }

    fn plan(&mut self, path: &str, from: &Schema, to: &Schema) -> Step {
        use Schema::{Array, Enum, List, Option, Struct};
        match (from, to) {
            _ if from.size() == to.size() && from.is_prefix_of(to) => Step::Copy,
            (Struct { fields: old, .. }, Struct { .. }) => {
                let labels: Vec<_> = old.iter().map(|field| &field.label).collect();
                let steps = to.fields().filter_map(|(offset, field)| {
                    let (old_offset, old) = from.fields().nth(origin(&field.label, &labels)?)?;
                    let path = format!("{path}.{}", field.label.name);
                    let source = old_offset..old_offset + old.schema.size();
                    let target = offset..offset + field.schema.size();
                    Some((source, target, self.plan(&path, &old.schema, &field.schema)))
                });
                Step::Fields(steps.collect())
            }
            (Enum { variants: old, .. }, Enum { variants: new, .. }) => {
                let labels: Vec<_> = old.iter().collect();
                let targets = old.iter().enumerate().map(|(index, variant)| {
                    let target = new.iter().position(|it| origin(it, &labels) == Some(index));
                    target.map(|target| target as u8).ok_or_else(|| {
                        self.loss(format!("`{path}` was `{}`, which is gone", variant.name))
                    })
                });
                Step::Variant(targets.collect())
            }
            (Option(_) | List(..) | Array(..), _) | (_, Option(_) | List(..) | Array(..)) => {
                let ((from, old_item), (to, new_item)) = (Layout::of(from), Layout::of(to));
                let loss = self.loss(format!("`{path}` has room for fewer items than it held"));
                let item = Box::new(self.plan(path, old_item, new_item));
                Step::Items { from, to, default: new_item.default_bytes(), item, loss }
            }
            _ if is_number(from) && is_number(to) => {
                let loss = self.loss(format!("`{path}` held a number that its new type cannot"));
                Step::Number { from: from.clone(), to: to.clone(), loss }
            }
            _ => Step::Reset(self.loss(format!("`{path}` has changed type"))),
        }
    }
}

/// Which of the `old` labels `label` continues. Its own name comes first, since after one reload
/// the rename has been made.
fn origin(label: &Label, old: &[&Label]) -> Option<usize> {
    let mut names = std::iter::once(&label.name).chain(&label.renamed_from);
    names.find_map(|name| old.iter().position(|old| old.name == *name))
}

fn is_number(schema: &Schema) -> bool {
    matches!(schema, Schema::Integer { .. } | Schema::F32 | Schema::F64 | Schema::Seconds)
}

impl Step {
    fn apply(&self, old: &[u8], new: &mut [u8], losses: &mut [(String, bool)]) {
        match self {
            Self::Copy => new.copy_from_slice(old),
            Self::Reset(loss) => losses[*loss].1 = true,
            Self::Number { from, to, loss } => losses[*loss].1 |= !convert(from, old, to, new),
            Self::Variant(targets) => match targets.get(usize::from(old[0])) {
                Some(Ok(target)) => new[0] = *target,
                Some(Err(loss)) => losses[*loss].1 = true,
                None => {}
            },
            Self::Fields(fields) => {
                for (source, target, step) in fields {
                    step.apply(&old[source.clone()], &mut new[target.clone()], losses);
                }
            }
            Self::Items { from, to, default, item, loss } => {
                let count = from.count(old).min(to.capacity);
                losses[*loss].1 |= count < from.count(old);
                if to.header > 0 {
                    new.fill(0);
                    new[..to.header].copy_from_slice(&count.to_le_bytes()[..to.header]);
                }
                for index in 0..count {
                    let target = &mut new[to.item(index)];
                    if to.header > 0 {
                        target.copy_from_slice(default);
                    }
                    item.apply(&old[from.item(index)], target, losses);
                }
            }
        }
    }
}

/// Writes the number as its new type if it fits, rounding a fraction, and returns whether it did.
fn convert(from: &Schema, old: &[u8], to: &Schema, new: &mut [u8]) -> bool {
    let (whole, real) = match *from {
        Schema::Integer { signed, .. } => {
            let negative = signed && old[old.len() - 1] >= 0x80;
            let mut bytes = [if negative { 0xff } else { 0 }; 16];
            bytes[..old.len()].copy_from_slice(old);
            (i128::from_le_bytes(bytes), i128::from_le_bytes(bytes) as f64)
        }
        _ => {
            let real = if *from == Schema::F64 { f64::read(old) } else { f32::read(old).into() };
            (real.round() as i128, real)
        }
    };
    match *to {
        Schema::Integer { signed, bytes } => {
            let limit = 1 << (8 * bytes - u8::from(signed));
            if real.is_nan() || !(if signed { -limit } else { 0 }..limit).contains(&whole) {
                return false;
            }
            new.copy_from_slice(&whole.to_le_bytes()[..usize::from(bytes)]);
        }
        Schema::F64 => real.write(new),
        _ if real.is_finite() && !(real as f32).is_finite() => return false,
        _ => (real as f32).write(new),
    }
    true
}

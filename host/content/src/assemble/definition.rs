//! From a definition's checked values to the simulation's form of it.

use super::lineage::Declared;
use super::report::Report;
use crate::values::fields::{LAYERS, MOBILITIES, TEAMS};
use crate::values::tuning::snake_case;
use crate::values::{Cell, Entry, Field, Fields, Held, Shape, TUNING, Wanted};
use emberkeep_abi::schema::Schema;
use emberkeep_api::{Body, Layers, Mobility, Name, Seconds, State, Team, Vec2};
use emberkeep_catalog::formulas::{Encoding, Place, Target, Varying};
use emberkeep_catalog::{Catalog, Def, Packed, id_of, stats};
use emberkeep_script::color;
use std::collections::BTreeSet;

/// Builds one definition.
pub struct Builder<'a> {
    pub entry: &'a Entry,
    pub catalog: &'a mut Catalog,
    /// The text of every name that it uses.
    pub texts: &'a mut BTreeSet<String>,
    pub report: &'a mut Report,
    pub varying: Vec<Varying>,
}

impl<'a> Builder<'a> {
    /// `varying_stats` are the stats whose defaults follow variables.
    pub fn build(mut self, declared: &Declared<'_>, varying_stats: &'a [Field]) -> Def {
        let (Entry { id, fields, cell, .. }, kind) = (self.entry, declared.kind);
        let text = |name| cell.get(name).and_then(Cell::text);
        let built_in =
            stats::BUILT_IN.iter().filter_map(|&(name, _)| Some((name, cell.get(name)?)));
        let unset =
            varying_stats.iter().filter(|it| self.set("stats").all(|(name, _)| name != it.name));
        let defaults =
            Vec::from_iter(unset.filter_map(|it| Some((&*it.name, it.default.as_ref()?))));
        let (body, outline) = if kind.is_physical() { self.body() } else { Default::default() };
        let stacks = self.value("max_stacks").map(|it| self.number(it, Target::MaxStacks) as u32);
        let mut tuning = declared.tuning.map(|it| it.default_bytes()).unwrap_or_default();
        if let Some((schema, values)) = declared.tuning.zip(cell.get(TUNING)) {
            self.pack(values, schema, &mut tuning, 0);
        }
        self.require(cell, cell, fields, &declared.ancestor);
        Def {
            name: id.clone(),
            kind,
            title: text("name").map_or_else(|| declared.name.replace(['_', '-'], " "), Into::into),
            description: text("description").unwrap_or_default().into(),
            sprite: text("sprite").map(id_of),
            tags: cell.tags().map(|tag| self.intern(tag)).collect(),
            pools: self.numbers(self.set("pools"), Target::Pool),
            stats: self.numbers(built_in.chain(self.set("stats")).chain(defaults), Target::Stat),
            add: self.numbers(self.set("add"), Target::Add),
            multiply: self.numbers(self.set("multiply"), Target::Multiply),
            max_stacks: stacks.unwrap_or(u32::MAX),
            body: Packed(body),
            outline,
            persistent: self
                .value("persistent")
                .is_some_and(|it| self.number(it, Target::Persistent) != 0.0),
            lifetime: self
                .value("lifetime")
                .map(|it| Seconds(self.number(it, Target::Lifetime) as f32).ticks()),
            tuning,
            room: None,
            runs: declared.runs.clone().filter(|runs| runs != id),
            varying: self.varying,
        }
    }

    fn intern(&mut self, text: &str) -> Name {
        if !self.texts.contains(text) {
            self.texts.insert(text.to_owned());
        }
        Name::new(text)
    }

    /// A field as it is set, or failing that its default.
    fn value(&self, name: &str) -> Option<&'a Cell> {
        self.entry.cell.get(name).or_else(|| self.entry.fields.named(name)?.default.as_ref())
    }

    /// The fields that are set in one of its tables.
    fn set(&self, table: &str) -> impl Iterator<Item = (&'a str, &'a Cell)> + use<'a> {
        self.entry.cell.get(table).into_iter().flat_map(Cell::fields).filter(|(_, it)| it.is_set())
    }

    /// Its value at depth 1. If it follows variables, the simulation is told how.
    fn number(&mut self, cell: &Cell, target: Target) -> f64 {
        let (mut start, mut steps) = (None, Vec::new());
        for (step, base, origin) in cell.formulas() {
            if let Some(mod_id) = origin.source.mod_id.clone() {
                let (file, line) = (origin.source.path.to_string_lossy().into(), origin.line());
                let key = (id_of(&self.entry.id), self.varying.len(), steps.len());
                self.catalog.places.insert(key, Place { mod_id, file, line });
            }
            start.get_or_insert(base);
            steps.push(step.clone());
        }
        self.varying.extend(start.map(|start| Varying { target, start, steps }));
        cell.number().unwrap_or_default()
    }

    fn numbers(
        &mut self,
        cells: impl Iterator<Item = (&'a str, &'a Cell)>,
        target: fn(Name) -> Target,
    ) -> Vec<(Name, f32)> {
        let number = |(name, cell)| {
            let name = self.intern(name);
            (name, self.number(cell, target(name)) as f32)
        };
        cells.map(number).collect()
    }

    fn body(&mut self) -> (Body, Vec<Vec2>) {
        let index = |words: &[&str], cell: Option<&Cell>| {
            words.iter().position(|&word| Some(word) == cell.and_then(Cell::text)).unwrap_or(0)
        };
        let layers = |cell: Option<&Cell>| {
            let known =
                [&[Layers::CREATURES, Layers::SHOTS, Layers::PROPS][..], &Layers::SPARE].concat();
            let words = cell.map_or(&[][..], Cell::items).iter();
            words.fold(Layers::NONE, |all, word| all | known[index(&LAYERS, Some(word))])
        };
        let mut body = Body::default();
        body.team = [Team::Neutral, Team::Heroes, Team::Monsters, Team::Wild]
            [index(&TEAMS, self.value("team"))];
        body.mobility = [Mobility::Walking, Mobility::Flying, Mobility::Phasing]
            [index(&MOBILITIES, self.value("mobility"))];
        (body.layers, body.senses) = (layers(self.value("layers")), layers(self.value("senses")));
        let outline = self.outline();
        let reach = outline.iter().map(|corner| corner.length()).reduce(f32::max);
        let radius = || self.value("radius").map(|it| self.number(it, Target::Radius) as f32);
        body.radius = reach.or_else(radius).unwrap_or_default();
        (body, outline)
    }

    /// `None` if a mistake has been reported in it.
    fn pair(&mut self, cell: &Cell, target: impl Fn(usize) -> Target) -> Option<Vec2> {
        let [x, y] = cell.items() else { return None };
        x.number().and(y.number())?;
        Some(Vec2::new(self.number(x, target(0)) as f32, self.number(y, target(1)) as f32))
    }

    fn outline(&mut self) -> Vec<Vec2> {
        if let Some(sides) = self.value("box") {
            let Vec2 { x, y } = self.pair(sides, |axis| Target::Side { axis }).unwrap_or(Vec2::ONE);
            return [(-x, -y), (x, -y), (x, y), (-x, y)].map(|it| Vec2::from(it) / 2.0).into();
        }
        let Some(cell) = self.value("outline") else { return Vec::new() };
        let corner = |(index, corner)| self.pair(corner, |axis| Target::Corner { index, axis });
        let corners: Option<Vec<_>> = cell.items().iter().enumerate().map(corner).collect();
        let corners = corners.unwrap_or_default();
        if let Some(origin) = cell.origin()
            && !corners.is_empty()
            && !emberkeep_spatial::is_convex(&corners)
        {
            self.report.add(origin.problem("a shape must be convex, with some area", None));
        }
        corners
    }

    /// Writes a checked value over its default, which is at `offset` in the whole record.
    fn pack(&mut self, cell: &Cell, schema: &Schema, record: &mut [u8], offset: usize) {
        let here = &mut record[offset..][..schema.size()];
        let mut number = |encoding: Encoding| {
            encoding.write(self.number(cell, Target::Tuning { offset, encoding }), here);
        };
        match (schema, &cell.value) {
            (_, Held::Nothing | Held::Mistake) => {}
            (Schema::Bool, _) => number(Encoding::Integer(1)),
            (&Schema::Integer { bytes, .. }, _) => number(Encoding::Integer(bytes)),
            (Schema::F32 | Schema::Seconds, _) => number(Encoding::F32),
            (Schema::F64, _) => number(Encoding::F64),
            (Schema::Name, Held::Text(text)) => self.intern(text).write(here),
            (Schema::Id, Held::Text(id)) => id_of(id).write(here),
            (Schema::Color, Held::Text(text)) => (color(text).unwrap_or(0) as u32).write(here),
            (Schema::Enum { variants, .. }, Held::Text(word)) => {
                here[0] =
                    variants.iter().position(|it| snake_case(&it.name) == *word).unwrap_or(0) as u8;
            }
            (Schema::Option(item), _) => {
                here[0] = 1;
                self.pack_items(std::slice::from_ref(cell), item, record, offset + 1);
            }
            (Schema::Vec2, _) => self.pack_items(cell.items(), &Schema::F32, record, offset),
            (Schema::Array(item, _), _) => self.pack_items(cell.items(), item, record, offset),
            (Schema::List(item, _), _) => {
                here.fill(0);
                let items = cell.items().iter().filter(|it| it.is_set()).cloned();
                let items: Vec<_> = items.collect();
                (items.len() as u16).write(here);
                self.pack_items(&items, item, record, offset + 2);
            }
            _ => {
                for (start, field) in schema.fields() {
                    if let Some(cell) = cell.field(&field.label.name) {
                        self.pack(cell, &field.schema, record, offset + start);
                    }
                }
            }
        }
    }

    fn pack_items(&mut self, items: &[Cell], item: &Schema, record: &mut [u8], offset: usize) {
        let default = item.default_bytes();
        for (index, cell) in items.iter().enumerate() {
            let offset = offset + index * default.len();
            record[offset..][..default.len()].copy_from_slice(&default);
            self.pack(cell, item, record, offset);
        }
    }

    /// Reports each field that `table` needs and lacks, at the nearest table that is written.
    fn require(&mut self, table: &Cell, outer: &Cell, fields: &Fields, id: &str) {
        let written = if table.writes.is_empty() { outer } else { table };
        for field in fields.iter() {
            let cell = table.field(&field.name);
            match (cell.filter(|it| it.is_set()), &field.shape) {
                (Some(cell), shape) => self.require_within(cell, written, shape, id),
                (None, Shape::Table(tuning)) if field.name == TUNING => {
                    self.require(&Cell::default(), written, tuning, id);
                }
                // An id of a mod that is not enabled was written, and leaves the default.
                (None, Shape::Id(Wanted::IfPresent)) if cell.is_some() => {}
                (None, shape) if field.required => {
                    let Some(origin) = cell.unwrap_or(written).origin() else { continue };
                    let (name, what) = (&field.name, shape.describe());
                    let is_hidden = table.writes.is_empty() && self.entry.fields.hides(name);
                    let key = if is_hidden { format!("{TUNING}.{name}") } else { name.clone() };
                    let help = format!("add `{key} = …`, {what}. {}", field.description);
                    let problem =
                        origin.problem(format!("{id} needs `{key}`"), help.trim().to_owned());
                    self.report.add(problem);
                }
                (None, _) => {}
            }
        }
    }

    fn require_within(&mut self, cell: &Cell, outer: &Cell, shape: &Shape, id: &str) {
        match (shape, &cell.value) {
            (Shape::Table(fields), Held::Table(_)) if fields.are_fixed() => {
                self.require(cell, outer, fields, id);
            }
            (Shape::List(list), Held::List(items)) => {
                items.iter().for_each(|item| self.require_within(item, outer, &list.item, id));
            }
            _ => {}
        }
    }
}

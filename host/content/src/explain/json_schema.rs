//! JSON Schema for the files that people write, so that editors complete and check them.

use super::tunable::limits;
use crate::tables::{PATCH, REPLACE, SETTING, STAT, TEXT, VARIABLE};
use crate::values::fields::{ADD, EVERY, EXTENDS, REMOVE, stat_fields, variable_fields};
use crate::values::{Entry, Field, Fields, Keys, Shape, TUNING, Values};
use emberkeep_catalog::Catalog;
use emberkeep_catalog::formulas::Grain;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;

/// The draft that TOML editors know best.
const DRAFT: &str = "http://json-schema.org/draft-07/schema#";
const NAME: &str = "^[a-z][a-z0-9_-]{0,63}$";

/// A file that has a schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SchemaOf {
    /// `data/*.toml`.
    Data,
    /// `mod.toml`.
    Manifest,
    /// The TOML file beside a sprite sheet.
    Sprite,
}

pub fn json_schema(values: &Values, catalog: &Catalog, of: SchemaOf) -> Value {
    let mut schema = match of {
        SchemaOf::Data => data(values, catalog),
        SchemaOf::Manifest => manifest(),
        SchemaOf::Sprite => sprite(),
    };
    schema["$schema"] = DRAFT.into();
    schema
}

fn data(values: &Values, catalog: &Catalog) -> Value {
    let mut writer = Writer::default();
    let (mut tables, mut patches) = (Map::new(), Map::new());
    for (&kind, common) in &values.common {
        let entries = values.entries.iter().filter(|it| it.kind == kind);
        let (table, patch) = writer.kind(kind, common, &Vec::from_iter(entries));
        tables.insert(kind.into(), table);
        patches.insert(kind.into(), patch);
    }
    for (name, fields) in [(STAT, stat_fields(None)), (VARIABLE, variable_fields())] {
        let entry = writer.table(&fields);
        tables.insert(name.into(), named(json!({}), entry.clone()));
        patches.insert(name.into(), json!({ "type": "object", "additionalProperties": entry }));
    }
    tables.insert(SETTING.into(), named(json!({}), setting()));
    let choice = closed(json!({ "value": { "type": ["number", "boolean", "string"] } }));
    patches.insert(SETTING.into(), json!({ "type": "object", "additionalProperties": choice }));
    let about = "Changes to any mod's values. In a formula, `base` is the value so far.";
    tables.insert(PATCH.into(), described(closed(patches.into()), about));
    let assets = catalog.assets.iter().map(|id| (id.clone(), json!({ "type": "string" })));
    let phrases = json!({
        "description": "Text that mods show, each with what to show instead. {} stands for any text.",
        "type": "object",
        "additionalProperties": { "type": "string" },
    });
    tables.insert(REPLACE.into(), json!({
        "description": "Sprites and sounds of other mods, each with the file to use in its place.",
        "type": "object",
        "properties": Map::from_iter(assets.chain([(TEXT.into(), phrases)])),
        "additionalProperties": { "type": "string" },
    }));
    let mut schema = closed(tables.into());
    schema["title"] = "An Emberkeep data file".into();
    schema["definitions"] = writer.definitions.into();
    schema
}

/// Writes once, among the definitions, whatever many tables share.
#[derive(Default)]
struct Writer {
    definitions: Map<String, Value>,
    /// The references to the fields that all definitions of a kind have.
    shared: BTreeMap<*const Field, Value>,
}

impl Writer {
    fn define(&mut self, name: &str, schema: Value) -> Value {
        // Not every editor reads a colon in a reference rightly.
        let name = name.replace(':', ".");
        let reference = json!({ "$ref": format!("#/definitions/{name}") });
        self.definitions.insert(name, schema);
        reference
    }

    /// The schemas of `[KIND]` and of `[patch.KIND]`.
    fn kind(&mut self, kind: &str, common: &Fields, entries: &[&Entry]) -> (Value, Value) {
        for field in common.iter() {
            let schema = self.field(field);
            let reference = self.define(&format!("{kind}-{}", field.name), schema);
            self.shared.insert(&raw const **field, reference);
        }
        let ids = Vec::from_iter(entries.iter().map(|it| &it.id));
        let about = "What this is a variant of. It starts with those values, and runs that code.";
        let extends = json!({ "type": "string", "description": about, "examples": ids });
        let extends = self.define(&format!("{kind}-{EXTENDS}"), extends);
        let mut body = |fields: &Fields| {
            let mut schema = self.table(fields);
            schema["properties"][EXTENDS] = extends.clone();
            schema
        };
        // With no code to go by, any field might be one of its tuning.
        let (mut new, mut loose) = (body(common), body(common));
        new["properties"][TUNING] = json!({ "type": "object" });
        loose["additionalProperties"] = true.into();
        let own: Vec<_> = entries.iter().map(|it| body(&it.fields)).collect();

        let loose = self.define(&format!("{kind}-any"), loose);
        let mut unknown = json!({ "if": { "required": [EXTENDS] }, "then": loose, "else": new });
        let (mut by_name, mut by_id) = (BTreeMap::<_, Vec<_>>::new(), Map::new());
        let mut variants = Vec::new();
        for (Entry { id, owner, .. }, own) in entries.iter().copied().zip(own) {
            let own = self.define(id, own);
            let is_variant =
                json!({ "required": [EXTENDS], "properties": { EXTENDS: { "const": id } } });
            variants.push(json!({ "if": is_variant, "then": own }));
            by_name.entry(&id[owner.len() + 1..]).or_default().push(own.clone());
            by_id.insert(id.clone(), own);
        }
        if !variants.is_empty() {
            unknown["allOf"] = variants.into();
        }
        let by_name = by_name.into_iter().map(|(name, all)| (name.into(), json!({ "anyOf": all })));
        let patch = json!({ "type": "object", "properties": by_id, "additionalProperties": loose });
        (named(Map::from_iter(by_name).into(), unknown), patch)
    }

    fn table(&mut self, fields: &Fields) -> Value {
        let tuning = fields.tuning().into_iter().flat_map(|it| it.iter());
        let mut properties = Map::new();
        let removal = json!({ "type": ["array", "string"], "items": { "type": "string" } });
        properties.insert(REMOVE.into(), described(removal, "The fields to take out."));
        for field in tuning.chain(fields.iter()) {
            let shared = self.shared.get(&&raw const **field).cloned();
            properties.insert(field.name.clone(), shared.unwrap_or_else(|| self.field(field)));
        }
        let mut schema = closed(properties.into());
        if let Keys::Any(field) = &fields.keys {
            schema["additionalProperties"] = self.field(field);
        }
        schema
    }

    fn field(&mut self, field: &Field) -> Value {
        let mut schema = described(self.shape(&field.shape), &field.description);
        if let Some(default) = &field.default {
            schema["default"] = json!(default.datum());
        }
        schema
    }

    fn shape(&mut self, shape: &Shape) -> Value {
        match shape {
            Shape::Number(bounds) if bounds.grain == Grain::Switch => {
                json!({ "type": ["boolean", "string"] })
            }
            Shape::Number(bounds) | Shape::Time(bounds) => {
                let mut schema = json!({ "type": ["number", "string"] });
                let ((min, max), whole) = (limits(bounds), bounds.grain == Grain::Whole);
                for (key, value) in
                    [("minimum", min), ("maximum", max), ("multipleOf", whole.then_some(1.0))]
                {
                    value.into_iter().for_each(|value| schema[key] = value.into());
                }
                schema
            }
            Shape::Text | Shape::Id(_) | Shape::Map => json!({ "type": "string" }),
            Shape::Color => {
                json!({ "type": "string", "pattern": "^#[0-9a-fA-F]{6}([0-9a-fA-F]{2})?$" })
            }
            Shape::Choice(words) => json!({ "enum": words }),
            Shape::List(list) => {
                let item = self.shape(&list.item);
                let some = json!({ "anyOf": [{ "type": "array", "items": item }, item] });
                json!({
                    "type": ["array", "object"],
                    "items": item,
                    "minItems": list.lengths.start(),
                    "maxItems": list.lengths.end(),
                    "properties": { ADD: some, REMOVE: some, EVERY: item },
                    "patternProperties": { "^[0-9]+$": item },
                    "additionalProperties": false,
                })
            }
            Shape::Table(fields) => self.table(fields),
            Shape::Opaque => json!({ "not": {} }),
        }
    }
}

fn closed(properties: Value) -> Value {
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

/// A table of entries by name: those that are known, and any other.
fn named(known: Value, other: Value) -> Value {
    json!({
        "type": "object",
        "propertyNames": { "pattern": NAME },
        "properties": known,
        "additionalProperties": other,
    })
}

fn described(mut schema: Value, description: &str) -> Value {
    if !description.is_empty() {
        schema["description"] = description.into();
    }
    schema
}

fn typed(kind: &str, description: &str) -> Value {
    json!({ "type": kind, "description": description })
}

fn setting() -> Value {
    let mut schema = closed(json!({
        "name": typed("string", "What players call it."),
        "description": typed("string", "What it does."),
        "value": { "type": ["number", "boolean", "string"], "description": "What it is until a player chooses." },
        "min": typed("number", "The least that it can be."),
        "max": typed("number", "The most that it can be."),
        "step": { "type": "number", "exclusiveMinimum": 0, "description": "How far one press moves it." },
        "choices": { "type": "array", "items": { "type": "string" }, "description": "The only texts that it can be." },
    }));
    schema["required"] = json!(["value"]);
    schema
}

fn manifest() -> Value {
    let mods =
        |about| described(named(json!({}), typed("string", "Versions, such as \"^1\".")), about);
    let mut about = closed(json!({
        "id": { "type": "string", "pattern": NAME, "description": "The namespace of all that it defines." },
        "version": { "type": "string", "pattern": "^[0-9]+\\.[0-9]+\\.[0-9]+", "description": "Such as 1.0.0." },
        "name": typed("string", "What players call it."),
        "description": typed("string", "What it does."),
        "authors": { "type": "array", "items": { "type": "string" }, "description": "Who made it." },
        "icon": typed("string", "The path of its picture, if that is not icon.png."),
        "homepage": typed("string", "The address of its page."),
        "repository": typed("string", "The address of its source."),
        "presentation": typed("boolean", "Whether it can only read the game, draw and play sound."),
        "license": typed("string", "The terms that it is shared under, such as MIT."),
        "tags": { "type": "array", "items": { "type": "string" }, "description": "Words to file it under." },
    }));
    about["required"] = json!(["id", "version"]);
    let mut schema = closed(json!({
        "mod": about,
        "dependencies": mods("The mods that it needs. They load first."),
        "optional-dependencies": mods("The mods that load first, if they are enabled."),
        "conflicts": mods("The mods that it cannot run beside."),
    }));
    schema["required"] = json!(["mod"]);
    schema["title"] = "The manifest of an Emberkeep mod".into();
    schema
}

fn sprite() -> Value {
    let pair = |about| json!({ "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 2, "description": about });
    let clip = closed(json!({
        "row": typed("integer", "From 0 at the top."),
        "column": typed("integer", "Where its first frame is, from 0 at the left."),
        "frames": typed("integer", "How many frames it has."),
        "fps": typed("number", "Frames a second."),
        "loops": typed("boolean", "Whether it starts again, rather than resting on its last frame."),
    }));
    let mut schema = closed(json!({
        "frame": pair("The width and height of one frame, in pixels."),
        "anchor": pair("The pixel of a frame that is drawn at the body's centre."),
        "clips": { "type": "object", "additionalProperties": clip, "description": "Its animations." },
        "margin": typed("integer", "Pixels between the picture's edge and the first frame."),
        "spacing": typed("integer", "Pixels between two frames."),
    }));
    schema["title"] = "The layout of an Emberkeep sprite sheet".into();
    schema
}

//! The fields that a definition has whatever its code.

use super::names::Names;
use super::{Table, tuning};
use crate::Problem;
use crate::tree::Node;
use emberkeep_api::{Body, Kind, Layers, Mobility, Name, Seconds, Team, Vec2};
use emberkeep_sim::Packed;
use emberkeep_sim::catalog::{Def, Stat, stats};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;

const DEFAULT_RADIUS: f32 = 0.4;
const RADII: std::ops::RangeInclusive<f32> = 0.0..=256.0;
const CORNERS: std::ops::RangeInclusive<usize> = 3..=8;

type Numbers = BTreeMap<String, f32>;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct Fields {
    name: Option<String>,
    description: String,
    sprite: Option<String>,
    tags: Vec<String>,
    pools: Numbers,
    health: Option<f32>,
    speed: Option<f32>,
    mass: Option<f32>,
    contact_damage: Option<f32>,
    damage: Option<f32>,
    range: Option<f32>,
    knockback: Option<f32>,
    pierce: Option<f32>,
    bounces: Option<f32>,
    stats: Numbers,
    radius: Option<f32>,
    r#box: Option<[f32; 2]>,
    outline: Option<Vec<[f32; 2]>>,
    mobility: Option<MobilityField>,
    team: Option<TeamField>,
    layers: Option<Vec<LayerField>>,
    senses: Vec<LayerField>,
    persistent: Option<bool>,
    lifetime: Option<f32>,
    add: Numbers,
    multiply: Numbers,
    max_stacks: Option<u32>,
    map: Option<String>,
    #[serde(rename = "tuning")]
    _tuning: Option<IgnoredAny>,
}

/// Declares the words that a field can be, each with its value.
macro_rules! words {
    ($field:ident: $value:ty { $($word:ident => $meaning:expr),* $(,)? }) => {
        #[derive(Clone, Copy, Deserialize)]
        #[serde(rename_all = "lowercase")]
        enum $field { $($word),* }

        impl From<$field> for $value {
            fn from(word: $field) -> Self {
                match word { $($field::$word => $meaning),* }
            }
        }
    };
}

words!(MobilityField: Mobility {
    Walking => Self::Walking, Flying => Self::Flying, Phasing => Self::Phasing,
});
words!(TeamField: Team {
    Neutral => Self::Neutral, Heroes => Self::Heroes, Monsters => Self::Monsters, Wild => Self::Wild,
});
words!(LayerField: Layers {
    Creatures => Self::CREATURES, Shots => Self::SHOTS, Props => Self::PROPS,
    Spare0 => Self::SPARE[0], Spare1 => Self::SPARE[1], Spare2 => Self::SPARE[2],
    Spare3 => Self::SPARE[3], Spare4 => Self::SPARE[4],
});

pub fn read(
    table: &Table<'_>,
    declared: &[Stat],
    names: &mut Names<'_>,
) -> Result<Def, Vec<Problem>> {
    let tuning = tuning::pack(table, names);
    let common = table.node.read(&table.id).and_then(|fields| {
        let mut reader = Reader { table, declared, names, problems: Vec::new() };
        let def = reader.definition(&fields);
        if reader.problems.is_empty() { Ok(def) } else { Err(reader.problems) }
    });
    match (common, tuning) {
        (Ok(def), Ok(tuning)) => Ok(Def { tuning, ..def }),
        (common, tuning) => Err(common.err().into_iter().chain(tuning.err()).flatten().collect()),
    }
}

struct Reader<'a, 'n> {
    table: &'a Table<'a>,
    declared: &'a [Stat],
    names: &'a mut Names<'n>,
    problems: Vec<Problem>,
}

impl Reader<'_, '_> {
    fn definition(&mut self, fields: &Fields) -> Def {
        let Table { input, name, id, kind, node } = self.table;
        self.check_fields_suit_kind();
        let sprite =
            fields.sprite.as_ref().map(|it| self.names.sprite(it, node.at("sprite"), input.id()));
        let (radius, outline) = self.shape(fields);
        for (pool, &weight) in &fields.pools {
            self.require(weight >= 0.0, node.at("pools").at(pool), "a weight cannot be negative");
        }
        for (stat, &factor) in &fields.multiply {
            self.require(
                factor >= 0.0,
                node.at("multiply").at(stat),
                "a factor cannot be negative",
            );
        }
        self.require(fields.max_stacks != Some(0), node.at("max_stacks"), "this must be 1 or more");
        let lives = fields.lifetime.is_none_or(|it| it > 0.0);
        self.require(lives, node.at("lifetime"), "a lifetime must be above 0 seconds");
        if *kind == Kind::Room && fields.map.is_none() {
            let help = "add `map = \"rooms/NAME.tmx\"`".to_owned();
            self.problems.push(node.key.problem(format!("{id} needs a map"), help));
        }
        Def {
            name: id.clone(),
            kind: *kind,
            title: fields.name.clone().unwrap_or_else(|| name.replace(['_', '-'], " ")),
            description: fields.description.clone(),
            sprite: sprite.and_then(|found| found.map_err(|it| self.problems.push(it)).ok()),
            tags: fields.tags.iter().map(|tag| self.names.intern(tag)).collect(),
            pools: fields.pools.iter().map(|(pool, it)| (self.names.intern(pool), *it)).collect(),
            stats: self.base_stats(fields),
            add: self.stats(&fields.add, node.at("add")),
            multiply: self.stats(&fields.multiply, node.at("multiply")),
            max_stacks: fields.max_stacks.unwrap_or(if *kind == Kind::Status {
                1
            } else {
                u32::MAX
            }),
            body: Packed(body(*kind, fields, radius)),
            outline,
            persistent: fields.persistent.unwrap_or(*kind == Kind::Hero),
            lifetime: fields.lifetime.map(|seconds| Seconds(seconds).ticks()),
            tuning: Vec::new(),
            room: input.data.rooms.get(*name).map(|room| room.plan.clone()),
        }
    }

    fn require(&mut self, holds: bool, node: &Node, message: &str) {
        if !holds {
            self.problems.push(node.origin.problem(message, None));
        }
    }

    /// A field that would silently do nothing is a mistake.
    fn check_fields_suit_kind(&mut self) {
        let Table { kind, node, .. } = self.table;
        for (field, node) in node.as_table().into_iter().flatten() {
            let suits = match field.as_str() {
                "name" | "description" | "sprite" | "tags" | "pools" | "stats" | "tuning" => true,
                "add" | "multiply" | "max_stacks" => kind.is_effect(),
                "map" => *kind == Kind::Room,
                _ => kind.is_physical(),
            };
            if !suits {
                let is_stat = kind.is_effect() && self.names.stat(field, node).is_ok();
                let help =
                    is_stat.then(|| format!("to change its holder, write `add.{field} = …`"));
                let message = format!("`{field}` does nothing in `[{}]`", kind.table());
                self.problems.push(node.key.problem(message, help));
            }
        }
    }

    fn base_stats(&mut self, it: &Fields) -> Vec<(Name, f32)> {
        let node = &self.table.node;
        let Fields { health, speed, mass, contact_damage, damage, range, knockback, .. } = *it;
        let built_in =
            [health, speed, mass, contact_damage, damage, range, knockback, it.pierce, it.bounces];
        let built_in = stats::BUILT_IN.iter().zip(built_in);
        let built_in =
            built_in.filter_map(|((name, _), value)| Some((*name, value?, node.at(name))));
        let own = it.stats.iter().map(|(name, value)| (&**name, *value, node.at("stats").at(name)));
        let mut base = Vec::new();
        for (name, value, node) in built_in.chain(own) {
            let Ok(stat) = self.names.stat(name, node).map_err(|it| self.problems.push(it)) else {
                continue;
            };
            let known = stats::BUILT_IN.iter().map(|(_, it)| it).chain(self.declared.iter().rev());
            if let Some(&Stat { min, max, .. }) = known.into_iter().find(|it| it.name == stat) {
                self.require(value >= min, node, &format!("`{name}` must be at least {min}"));
                self.require(value <= max, node, &format!("`{name}` must be at most {max}"));
            }
            base.push((stat, value));
        }
        base
    }

    fn stats(&mut self, values: &Numbers, node: &Node) -> Vec<(Name, f32)> {
        let stats =
            values.iter().map(|(name, value)| Ok((self.names.stat(name, node.at(name))?, *value)));
        stats.filter_map(|stat| stat.map_err(|it| self.problems.push(it)).ok()).collect()
    }

    /// The radius, which reaches an outline's furthest corner, and the outline.
    fn shape(&mut self, fields: &Fields) -> (f32, Vec<Vec2>) {
        let node = &self.table.node;
        let (field, outline): (_, Vec<Vec2>) = match (fields.radius, fields.r#box, &fields.outline)
        {
            (_, None, None) => ("radius", Vec::new()),
            (None, Some([x, y]), None) => {
                let corners = [(-x, -y), (x, -y), (x, y), (-x, y)];
                ("box", corners.map(|corner| Vec2::from(corner) / 2.0).into())
            }
            (None, None, Some(corners)) => {
                ("outline", corners.iter().map(|&it| it.into()).collect())
            }
            _ => {
                let message = "give only one of `radius`, `box` and `outline`";
                self.problems.push(node.key.problem(message, None));
                return (DEFAULT_RADIUS, Vec::new());
            }
        };
        let is_sound = CORNERS.contains(&outline.len()) && emberkeep_spatial::is_convex(&outline);
        let message = "a shape must be convex, with some area and from 3 to 8 corners";
        self.require(field == "radius" || is_sound, node.at(field), message);
        let reach = outline.iter().map(|corner| corner.length()).reduce(f32::max);
        let radius = reach.or(fields.radius).unwrap_or(DEFAULT_RADIUS);
        self.require(RADII.contains(&radius), node.at(field), "a radius is from 0 to 256 tiles");
        (radius, outline)
    }
}

fn body(kind: Kind, fields: &Fields, radius: f32) -> Body {
    let (team, layers, mobility) = match kind {
        Kind::Hero => (Team::Heroes, Layers::CREATURES, Mobility::Walking),
        Kind::Enemy => (Team::Monsters, Layers::CREATURES, Mobility::Walking),
        Kind::Shot => (Team::Monsters, Layers::SHOTS, Mobility::Flying),
        Kind::Prop => (Team::Neutral, Layers::PROPS, Mobility::Walking),
        _ => return Body::default(),
    };
    let union = |words: &[LayerField]| words.iter().fold(Layers::NONE, |all, &it| all | it.into());
    let mut body = Body::default();
    body.radius = radius;
    body.team = fields.team.map_or(team, Into::into);
    body.mobility = fields.mobility.map_or(mobility, Into::into);
    body.layers = fields.layers.as_deref().map_or(layers, union);
    body.senses = union(&fields.senses);
    body
}

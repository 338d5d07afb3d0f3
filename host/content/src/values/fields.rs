//! The fields that a stat, a variable and a definition have, whatever their code.

use super::cell::{Cell, Held};
use super::shape::{Field, Fields, Keys, ListShape, Shape, TUNING, Wanted};
use emberkeep_api::Kind;
use emberkeep_catalog::formulas::{Bounds, Grain};
use emberkeep_catalog::stats;
use emberkeep_files::suggest;
use std::sync::{Arc, LazyLock};

pub const EXTENDS: &str = "extends";
/// In a table, the fields to take out; in a list, the items.
pub const REMOVE: &str = "remove";
/// In a list, the items to put at its end.
pub const ADD: &str = "add";
/// Every definition of a kind, or every item of a list.
pub const EVERY: &str = "*";

/// A body has one of these.
pub const SHAPES: [&str; 3] = ["radius", "box", "outline"];
const DEFAULT_RADIUS: f64 = 0.4;
pub const MOBILITIES: [&str; 3] = ["walking", "flying", "phasing"];
pub const TEAMS: [&str; 4] = ["neutral", "heroes", "monsters", "wild"];
pub const LAYERS: [&str; 8] =
    ["creatures", "shots", "props", "spare0", "spare1", "spare2", "spare3", "spare4"];

/// The largest number that the simulation can hold.
pub const HUGE: f64 = f32::MAX as f64;
const MAX_TAGS: usize = 256;
/// In tiles.
const MAX_RADIUS: f64 = 256.0;
/// Of a corner along either axis, so that it stays within [`MAX_RADIUS`].
const MAX_CORNER: f64 = 180.0;

/// The decimal that was written for an `f32`, rather than its exact value.
pub fn decimal(value: f32) -> f64 {
    if value.abs() == f32::MAX { value.into() } else { value.to_string().parse().unwrap_or(0.0) }
}

pub fn number(value: f64) -> Cell {
    Held::Number(value).into()
}

fn word(word: &str) -> Cell {
    Held::Text(word.into()).into()
}

fn set_of(item: Shape, most: usize) -> Shape {
    Shape::List(ListShape { item: Arc::new(item), lengths: 0..=most, is_set: true })
}

fn built_in_stats() -> impl Iterator<Item = Field> {
    stats::BUILT_IN.iter().map(|(name, stat)| {
        let description = match *name {
            "health" => "How much damage it takes to kill it. Without any, it cannot be hurt.",
            "speed" => "How fast it moves, in tiles a second.",
            "mass" => "The lighter of two bodies gives way, and is knocked further.",
            "contact_damage" => "What it deals at each tick to a foe that it touches.",
            "damage" => "What a shot deals.",
            "range" => "How many tiles a shot flies.",
            "knockback" => "The speed that its hit gives a body of mass 1.",
            "pierce" => "How many foes a shot passes through.",
            "bounces" => "How many walls a shot bounces off.",
            _ => "",
        };
        let field = Field::new(name, description, Shape::real(decimal(stat.min), stat.max.into()));
        if stat.name == stats::HEALTH { field } else { field.or(number(decimal(stat.default))) }
    })
}

/// The tables that have a field for each stat, which all definitions share.
pub struct StatTables {
    /// Without the built-in ones, which a body has as fields.
    declared: Shape,
    all: Shape,
    add: Shape,
    multiply: Shape,
}

impl StatTables {
    pub fn new(declared: &[Field]) -> Self {
        let all: Vec<_> = built_in_stats().chain(declared.iter().cloned()).collect();
        let table = |fields: &[Field]| Shape::table(Fields::new(fields.to_vec(), Keys::Stats));
        let modifiers = |min, default| {
            let (shape, default) = (Shape::real(min, HUGE), number(default));
            let modifier =
                |it: &Field| Field { shape: shape.clone(), ..it.clone() }.or(default.clone());
            table(&Vec::from_iter(all.iter().map(modifier)))
        };
        let (add, multiply) = (modifiers(-HUGE, 0.0), modifiers(0.0, 1.0));
        Self { declared: table(declared), all: table(&all), add, multiply }
    }
}

/// The fields of a kind, but for its tuning.
pub fn common(kind: Kind, stats: &StatTables) -> Fields {
    let about = "How likely it is to be drawn from this pool, against the others. 0 leaves it out.";
    let weight = Field::new("weight", about, Shape::real(0.0, HUGE)).or(number(0.0));
    let pools = Shape::table(Fields::new(Vec::<Field>::new(), Keys::Any(Arc::new(weight))));
    let own_stats = if kind.is_physical() { &stats.declared } else { &stats.all };
    let mut fields = vec![
        Field::new("name", "What the player calls it.", Shape::Text),
        Field::new("description", "What the player is told about it.", Shape::Text),
        Field::new("sprite", "Its picture, such as sprites/NAME.png.", Shape::Id(Wanted::Sprite)),
        Field::new("tags", "Words that code and patches look for.", set_of(Shape::Text, MAX_TAGS)),
        Field::new("pools", "Its weight in each pool that mods draw from.", pools),
        Field::new("stats", "The base of each stat that some mod declared.", own_stats.clone()),
    ];
    if kind.is_physical() {
        fields.extend(built_in_stats().chain(body(kind)));
    }
    if kind.is_effect() {
        let stacks = Shape::Number(Bounds { min: 1.0, max: u32::MAX.into(), grain: Grain::Whole });
        let stacks = Field::new("max_stacks", "How many times it can be held.", stacks);
        let multiplies = "What each stack multiplies its holder's stats by.";
        fields.extend([
            Field::new("add", "What each stack adds to its holder's stats.", stats.add.clone()),
            Field::new("multiply", multiplies, stats.multiply.clone()),
            if kind == Kind::Status { stacks.or(number(1.0)) } else { stacks },
        ]);
    }
    fields.extend(particular(kind));
    if kind == Kind::Room {
        let map = Field::new("map", "Its Tiled map, such as rooms/NAME.tmx.", Shape::Map);
        fields.push(Field { required: true, ..map });
    }
    Fields::new(fields, Keys::Fixed)
}

fn particular(kind: Kind) -> Vec<Field> {
    let text = |name, about| Field::new(name, about, Shape::Text);
    let words = |name, about| Field::new(name, about, set_of(Shape::Text, 8));
    match kind {
        Kind::Hero => vec![
            text(
                "unlocked_by",
                "It is locked until this is true, or not 0, in its mod's profile store.",
            ),
            text("unlock_hint", "What the player is told while it is locked."),
        ],
        Kind::Upgrade | Kind::Status => {
            vec![words(
                "applies_to",
                "It is of use only to a holder that has, or holds, one of these tags.",
            )]
        }
        Kind::Rules => vec![
            text("victory_title", "The heading of the last screen, after a win."),
            text("defeat_title", "The heading of the last screen, after a loss."),
        ],
        Kind::Action => vec![
            words("keys", "Its usual keys, such as R, Tab or MouseRight."),
            words("buttons", "Its usual buttons on a pad, such as West or LeftBumper."),
        ],
        Kind::Music => {
            let file =
                Field::new("file", "Its sound, such as music/NAME.ogg.", Shape::Id(Wanted::Sound));
            vec![Field { required: true, ..file }]
        }
        Kind::Title => {
            vec![Field::new("backdrop", "The picture behind it.", Shape::Id(Wanted::Sprite))]
        }
        _ => Vec::new(),
    }
}

fn body(kind: Kind) -> [Field; 9] {
    let (team, layer, mobility) = match kind {
        Kind::Hero => ("heroes", "creatures", "walking"),
        Kind::Enemy => ("monsters", "creatures", "walking"),
        Kind::Shot => ("monsters", "shots", "flying"),
        _ => ("neutral", "props", "walking"),
    };
    let radius = Shape::real(0.0, MAX_RADIUS);
    let sides = Shape::list(Shape::real(0.001, 2.0 * MAX_CORNER), 2..=2);
    let corners = Shape::list(Shape::list(Shape::real(-MAX_CORNER, MAX_CORNER), 2..=2), 3..=8);
    let layers = set_of(Shape::choice(&LAYERS), LAYERS.len());
    let goes = "Whether it walks, flies over pits or phases through walls.";
    let lifetime = Shape::Time(Bounds { min: 0.001, max: HUGE, grain: Grain::Real });
    [
        Field::new("radius", "The size of its round body, in tiles.", radius)
            .or(number(DEFAULT_RADIUS)),
        Field::new("box", "The width and height of its body, in place of a radius.", sides),
        Field::new("outline", "The corners of its convex body, in place of a radius.", corners),
        Field::new("mobility", goes, Shape::choice(&MOBILITIES)).or(word(mobility)),
        Field::new("team", "Whose side it is on.", Shape::choice(&TEAMS)).or(word(team)),
        Field::new("layers", "What it counts as, for queries and collisions.", layers.clone())
            .or(Held::List(vec![word(layer)]).into()),
        Field::new("senses", "The layers whose touch it is told of.", layers),
        Field::new("persistent", "Whether it comes along to the next room.", Shape::SWITCH)
            .or(Held::Switch(kind == Kind::Hero).into()),
        Field::new("lifetime", "Seconds until it is despawned.", lifetime),
    ]
}

/// The [`common`] fields of a kind, with a behaviour's tuning.
pub fn with_tuning(kind: Kind, common: &Fields, tuning: Shape) -> Fields {
    // A field that came after the first release gives way to tuning of its name.
    let is_tuned = |name: &str| matches!(&tuning, Shape::Table(own) if own.named(name).is_some());
    let later = Vec::from_iter(particular(kind).into_iter().map(|it| it.name));
    let gives_way = |name: &String| later.contains(name) && is_tuned(name);
    let kept = Vec::from_iter(common.iter().filter(|it| !gives_way(&it.name)).cloned());
    let tuning = Field::new(TUNING, "The values that its code reads.", tuning);
    Fields::new(kept.into_iter().chain([Arc::new(tuning)]), Keys::Fixed)
}

pub fn variable_fields() -> Fields {
    let about = "What it is until a mod's code publishes another value.";
    let default = Field::new("default", about, Shape::real(-HUGE, HUGE)).or(number(0.0));
    Fields::new(
        [default, Field::new("description", "What it stands for.", Shape::Text)],
        Keys::Fixed,
    )
}

/// `default` describes the field of that name.
pub fn stat_fields(default: Option<&Field>) -> Fields {
    let any = || Shape::real(-HUGE, HUGE);
    let general = Field::new("", "The base for a definition that gives none.", any());
    let fields = [
        Field { name: "default".into(), ..default.unwrap_or(&general).clone() }.or(number(0.0)),
        Field::new("min", "The least that it can be, whatever is held.", any()),
        Field::new("max", "The most that it can be, whatever is held.", any()),
        Field::new("description", "What it does.", Shape::Text),
    ];
    Fields::new(fields, Keys::Fixed)
}

/// The message and help for a field that belongs elsewhere, and would silently do nothing here.
pub fn misplaced(name: &str, table: &str, fields: &Fields) -> Option<(String, Option<String>)> {
    static KINDS: LazyLock<Vec<Fields>> = LazyLock::new(|| {
        let stats = StatTables::new(&[]);
        Kind::ALL.iter().map(|&kind| common(kind, &stats)).collect()
    });
    let is_in = |table: &str| match fields.named(table).map(|it| &it.shape) {
        Some(Shape::Table(stats)) => stats.named(name).is_some(),
        _ => false,
    };
    let help = match name {
        EXTENDS => return Some(("a patch cannot say what a definition extends".into(), None)),
        _ if is_in("add") => Some(format!("to change its holder, write `add.{name} = …`")),
        _ if is_in("stats") => Some(format!("for the stat, write `stats.{name} = …`")),
        _ => KINDS.iter().find_map(|it| it.named(name)).map(|_| None)?,
    };
    Some((format!("`{name}` does nothing in `[{table}]`"), help))
}

pub fn stat_help(name: &str, known: &[&str]) -> String {
    if stats::BUILT_IN.iter().any(|(built_in, _)| *built_in == name) {
        return format!("write `{name} = …`, without `stats.`");
    }
    suggest(name, known.iter().copied())
        .unwrap_or_else(|| format!("declare it with `[stat.{name}]`"))
}

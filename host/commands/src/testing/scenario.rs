//! Reading a scenario's file.

use super::expression::{Expression, Scope, is_free};
use super::fields::{
    Outcome, Word, each, existing, expression, leaves, literal, player, switch, whole, word,
};
use emberkeep_api::{Player, TICKS_PER_SECOND};
use emberkeep_content::Override;
use emberkeep_files::{Problem, source::Source, tree::Node};
use emberkeep_sim::observe::Value;
use std::path::{Path, PathBuf};

const FORMAT: u64 = 1;
const USUAL_WAIT: u32 = 10 * TICKS_PER_SECOND;
/// The most ticks in one `run` or `until`: an hour of play.
const MAX_TICKS: u64 = 3600 * TICKS_PER_SECOND as u64;
/// TOML's numbers are read as `f64`, which holds every whole number up to this.
const MAX_WHOLE: u64 = 1 << 53;

const KEYS: &[&str] = &[
    "format", "about", "rules", "hero", "room", "seed", "depth", "player", "give", "set", "mods",
    "step",
];
/// The keys of a step, in the order that they are carried out. That within a group is no matter.
const STEP_KEYS: &[&[&str]] = &[
    &["about"],
    &["restart", "forget"],
    &["spawn", "give", "edit", "player", "input", "choose"],
    &["run", "until", "within", "always"],
    &["let", "expect"],
];
const INPUT_KEYS: &[&str] =
    &["move", "aim", "fire", "dash", "ability", "actions", "cursor", "pick"];

/// What takes a session of its own.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Conditions {
    pub mods: Vec<PathBuf>,
    pub overrides: Vec<Override>,
    pub room: Option<String>,
}

#[derive(Debug, Default)]
pub struct Scenario {
    pub conditions: Conditions,
    pub rules: Option<Word>,
    pub hero: Option<Word>,
    pub seed: u64,
    pub depth: u32,
    pub player: Player,
    pub gifts: Vec<Word>,
    pub steps: Vec<Step>,
    pub scope: Scope,
}

#[derive(Debug, Default)]
pub struct Step {
    pub restart: bool,
    pub forget: bool,
    pub spawns: Vec<Spawn>,
    pub gifts: Vec<Word>,
    pub edits: Vec<Edit>,
    pub player: Option<Player>,
    pub input: Option<Controls>,
    pub choice: Option<Expression>,
    pub run: u32,
    pub until: Vec<Expression>,
    pub within: u32,
    pub always: Vec<Expression>,
    pub lets: Vec<(String, Expression)>,
    pub expect: Vec<Expression>,
}

#[derive(Debug)]
pub struct Spawn {
    pub label: String,
    pub id: Word,
    pub at: Option<Expression>,
}

#[derive(Debug)]
pub struct Edit {
    /// `None` for a global.
    pub entity: Option<Expression>,
    pub path: Word,
    /// The value as written, and for text what it means where the field holds none.
    pub literal: Value,
    pub computed: Option<Result<Expression, Problem>>,
}

#[derive(Clone, Debug, Default)]
pub struct Controls {
    pub movement: Option<Expression>,
    pub aim: Option<Expression>,
    pub fire: bool,
    pub dash: bool,
    pub ability: bool,
    pub actions: Vec<Word>,
    pub cursor: Option<Expression>,
    /// The label of a page's choice, or nothing to leave the page.
    pub pick: Option<Word>,
}

impl Scenario {
    /// Reports every key that is wrong.
    pub fn read(path: &Path, mod_id: &str) -> Result<Self, Vec<Problem>> {
        let root = Node::parse(&Source::read(path, Some(mod_id))?)?;
        if let Some(node) = root.get("format")
            && whole(node, 1..=MAX_WHOLE)? > FORMAT
        {
            let help = "update the game".to_owned();
            return Err(node.origin.problem("this is in a later version's format", help).into());
        }
        let mut scenario = Self { seed: 1, depth: 1, ..Self::default() };
        let (folder, mut problems) = (path.parent().unwrap_or(path), Vec::new());
        for (key, node) in root.as_written()? {
            problems.extend(scenario.take(key, node, folder).err());
        }
        for node in root.get("step").map_or(&[][..], Node::items) {
            scenario.steps.push(Step::read(node, &mut scenario.scope, &mut problems));
        }
        let checks =
            |it: &Step| [&it.expect, &it.until, &it.always].iter().any(|it| !it.is_empty());
        if problems.is_empty() && !scenario.steps.iter().any(checks) {
            let problem = Problem::new("this scenario checks nothing").in_file(path).of_mod(mod_id);
            problems.push(problem.advise("give it a [[step]] with `expect`, `until` or `always`"));
        }
        if problems.is_empty() { Ok(scenario) } else { Err(problems) }
    }

    fn take(&mut self, key: &str, node: &Node, folder: &Path) -> Outcome<()> {
        match key {
            "format" | "step" => {}
            "about" => drop(word(node)?),
            "rules" => self.rules = Some(word(node)?),
            "hero" => self.hero = Some(word(node)?),
            "seed" => self.seed = whole(node, 0..=MAX_WHOLE)?,
            "depth" => self.depth = whole(node, 1..=1_000_000)? as u32,
            "player" => self.player = player(node)?,
            "give" => self.gifts = each(node, word)?,
            "mods" => self.conditions.mods = each(node, |it| existing(it, folder))?,
            "room" => {
                let room = word(node)?.text;
                self.conditions.room = Some(match room.contains(['.', '/']) {
                    true => existing(node, folder)?.to_string_lossy().into_owned(),
                    false => room,
                });
            }
            "set" => {
                for (key, node) in leaves(node)? {
                    let written = &node.origin.source.text[node.origin.span.clone()];
                    let parsed = format!("{key}={written}").parse::<Override>();
                    let parsed = parsed.map_err(|why| node.key.problem(why.to_string(), None))?;
                    self.conditions.overrides.push(parsed);
                }
            }
            _ if STEP_KEYS.concat().contains(&key) => {
                let help = "put `[[step]]` on a line above it".to_owned();
                return Err(node.key.problem(format!("`{key}` belongs in a step"), help));
            }
            _ => return Err(node.unknown_field(key, "a scenario", KEYS)),
        }
        Ok(())
    }
}

impl Step {
    fn read(node: &Node, scope: &mut Scope, problems: &mut Vec<Problem>) -> Self {
        let mut step = Self { within: USUAL_WAIT, ..Self::default() };
        let mut latest = (0, "");
        let mut entries = node.as_written().map_err(|it| problems.push(it)).unwrap_or_default();
        for &(key, node) in &entries {
            let group = STEP_KEYS.iter().position(|group| group.contains(&key)).unwrap_or(latest.0);
            if group < latest.0 {
                let message = format!("in one step, `{key}` happens before `{}`", latest.1);
                problems.push(node.key.problem(message, "begin another [[step]] here".to_owned()));
            }
            latest = (group, key);
        }
        // Names come into scope as the step gives them values.
        entries.sort_by_cached_key(|(key, _)| STEP_KEYS.concat().iter().position(|it| it == key));
        problems.extend(entries.iter().filter_map(|(key, node)| step.take(key, node, scope).err()));
        let runs = node.get("run").or(node.get("until")).is_some();
        if let Some(always) = node.get("always").filter(|_| !runs) {
            problems.push(always.key.problem("`always` needs a `run` or an `until`", None));
        }
        if let Some(within) = node.get("within").filter(|_| node.get("until").is_none()) {
            problems.push(within.key.problem("`within` needs an `until`", None));
        }
        step
    }

    fn take(&mut self, key: &str, node: &Node, scope: &mut Scope) -> Outcome<()> {
        let mut conditions =
            || each(node, |it| Expression::parse(&word(it)?.text, &it.origin, scope));
        match key {
            "about" => drop(word(node)?),
            "restart" => self.restart = switch(node)?,
            "forget" => self.forget = switch(node)?,
            "give" => self.gifts = each(node, word)?,
            "player" => self.player = Some(player(node)?),
            "choose" => self.choice = Some(Expression::constant(literal(node), &node.origin)),
            "run" => self.run = whole(node, 0..=MAX_TICKS)? as u32,
            "within" => self.within = whole(node, 0..=MAX_TICKS)? as u32,
            "until" => self.until = conditions()?,
            "always" => self.always = conditions()?,
            "expect" => self.expect = conditions()?,
            "input" => self.input = Some(Controls::read(node, scope)?),
            "spawn" => {
                // They are spawned together, so none can be placed by another.
                let all = node.as_written()?;
                let spawns: Outcome<Vec<_>> =
                    all.iter().map(|(label, it)| Spawn::read(label, it, scope)).collect();
                all.iter().try_for_each(|(label, it)| declare(label, it, scope))?;
                self.spawns = spawns?;
            }
            "edit" => {
                let edits =
                    leaves(node)?.into_iter().map(|(path, it)| Edit::read(&path, it, scope));
                self.edits = edits.collect::<Outcome<_>>()?;
            }
            "let" => {
                for (name, node) in node.as_written()? {
                    let value = expression(node, scope);
                    declare(name, node, scope)?;
                    self.lets.push((name.into(), value?));
                }
            }
            _ => return Err(node.unknown_field(key, "a step", &STEP_KEYS.concat())),
        }
        Ok(())
    }
}

impl Spawn {
    fn read(label: &str, node: &Node, scope: &mut Scope) -> Outcome<Self> {
        let mut fields = node.as_table().into_iter().flatten();
        if let Some((key, node)) = fields.find(|(key, _)| !["id", "at"].contains(&key.as_str())) {
            return Err(node.unknown_field(key, "a spawn", &["id", "at"]));
        }
        let id = word(node.at("id")).map_err(|_| {
            let help = format!("write `spawn.{label} = {{ id = \"…\", at = [16, 9] }}`");
            node.origin.problem("a spawn needs an id", help)
        })?;
        let at = node.get("at").map(|it| expression(it, scope)).transpose()?;
        Ok(Self { label: label.into(), id, at })
    }
}

impl Edit {
    fn read(key: &str, node: &Node, scope: &mut Scope) -> Outcome<Self> {
        let Some((first, rest)) = key.split_once('.') else {
            let help = format!("name a field too, as in `edit.{key}.health = 1`");
            return Err(node.key.problem("an edit needs a field", help));
        };
        let is_global = first.contains(':') || first.starts_with(char::is_uppercase);
        let entity =
            (!is_global).then(|| Expression::parse(first, &node.key, scope)).transpose()?;
        let path =
            Word { text: if is_global { key } else { rest }.into(), origin: node.origin.clone() };
        let computed = word(node).ok().map(|_| expression(node, scope));
        Ok(Self { entity, path, literal: literal(node), computed })
    }
}

impl Controls {
    fn read(node: &Node, scope: &mut Scope) -> Outcome<Self> {
        let mut controls = Self::default();
        for (key, node) in node.as_written()? {
            match key {
                "move" => controls.movement = Some(expression(node, scope)?),
                "aim" => controls.aim = Some(expression(node, scope)?),
                "actions" => controls.actions = each(node, word)?,
                "cursor" => controls.cursor = Some(expression(node, scope)?),
                "pick" => controls.pick = Some(word(node)?),
                "fire" => controls.fire = switch(node)?,
                "ability" => controls.ability = switch(node)?,
                "dash" => controls.dash = switch(node)?,
                _ => return Err(node.unknown_field(key, "input", INPUT_KEYS)),
            }
        }
        Ok(controls)
    }
}

fn declare(name: &str, node: &Node, scope: &mut Scope) -> Outcome<()> {
    let is_sound = name.starts_with(|it: char| it.is_ascii_lowercase())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    if !is_sound || !is_free(name) {
        let help = if is_sound { "choose another" } else { "use lower-case letters, digits and _" };
        return Err(node.key.problem(format!("`{name}` cannot be a name"), help.to_owned()));
    }
    scope.names.insert(name.into());
    Ok(())
}

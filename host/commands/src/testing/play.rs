//! Carrying out a scenario's steps.

use super::determinism::Track;
use super::expression::{Body, Expression};
use super::fields::Word;
use super::host::{Failure, Host};
use super::memory::Memory;
use super::reading::{FIRST_ITEM, Lack, Reading, global};
use super::scenario::{Controls, Edit, Scenario, Spawn, Step};
use super::values::{as_vector, means, written};
use emberkeep_api::{Actions, Entity, Id, Input, Kind, Name, Vec2};
use emberkeep_files::{Problem, suggest};
use emberkeep_session::RunRequest;
use emberkeep_sim::observe::Value;
use emberkeep_sim::{Command, Packed};

const SPAWNED: &str = "emberkeep:Spawned";
const BODIES: &[Kind] = &[Kind::Enemy, Kind::Hero, Kind::Prop, Kind::Shot];
const EFFECTS: &[Kind] = &[Kind::Upgrade, Kind::Status];
/// How many of the last log lines come with a failure.
const LOGS_SHOWN: usize = 5;

/// Returns what was played: one track for each run.
pub fn play(host: &mut Host, scenario: &Scenario, mod_id: &str) -> Result<Vec<Track>, Failure> {
    let memory =
        Memory { mod_id: mod_id.into(), logs: host.greetings.clone(), ..Memory::default() };
    let (tracks, controls) = Default::default();
    let mut play = Play { host, scenario, memory, tracks, controls, sent: Default::default() };
    let outcome =
        play.begin().and_then(|()| scenario.steps.iter().try_for_each(|it| play.step(it)));
    let Err(mut failure) = outcome else { return Ok(play.tracks) };
    let logs = play.memory.logs.iter().filter(|it| !play.host.greetings.contains(it));
    let logs = Vec::from_iter(logs.rev().take(LOGS_SHOWN).map(|it| format!("logged: {it:?}")));
    if let Some(last) = failure.problems.last_mut().filter(|_| !logs.is_empty()) {
        last.note = Some(Vec::from_iter(logs.into_iter().rev()).join("\n  = "));
    }
    Err(failure)
}

struct Play<'a> {
    host: &'a mut Host,
    scenario: &'a Scenario,
    memory: Memory,
    tracks: Vec<Track>,
    controls: Controls,
    sent: (Input, Actions),
}

/// Why a condition does not hold.
enum Unmet {
    Found(Vec<String>),
    Lacking(Lack),
}

impl Play<'_> {
    fn begin(&mut self) -> Result<(), Failure> {
        let Scenario { rules, hero, seed, depth, player, gifts, .. } = self.scenario;
        let rules = rules.as_ref().map(|it| self.find(it, &[Kind::Rules])).transpose()?;
        let (rules, seed, depth) = (rules.map(|(_, name)| name), Some(*seed), Some(*depth));
        let hero = hero.as_ref().map(|it| self.find(it, &[Kind::Hero])).transpose()?.map(|it| it.1);
        let request =
            RunRequest { seed, rules, hero, player: *player, depth, ..RunRequest::default() };
        let kept = (!self.tracks.is_empty()).then(|| self.host.session.keepsakes());
        let mut track = Track::begin(&mut self.host.session, &request)?;
        kept.into_iter().for_each(|kept| track.hand_over(&mut self.host.session, kept));
        self.tracks.push(track);
        (self.controls, self.sent) = Default::default();
        self.memory.forget_entities();
        self.watch_events()?;
        self.give(gifts)?;
        self.tick(None)
    }

    fn watch_events(&mut self) -> Result<(), Problem> {
        let (known, mut wanted) = (self.host.session.inspector().event_names(), vec![SPAWNED]);
        for (typed, origin) in &self.scenario.scope.events {
            let own = self.memory.own(typed);
            let meant = if known.contains(&own) { &own } else { typed };
            match Vec::from_iter(known.iter().filter(|it| means(meant, it)))[..] {
                [one] => {
                    wanted.push(one);
                    self.memory.event_names.insert(typed.clone(), one.clone());
                }
                [] => {
                    let short = known.iter().filter_map(|it| it.rsplit(':').next());
                    let help = suggest(typed, short.chain(known.iter().map(String::as_str)));
                    return Err(origin.problem(format!("no mod has an event `{typed}`"), help));
                }
                [a, b, ..] => {
                    let help = format!("write '{a}' or '{b}'");
                    return Err(origin.problem(format!("several events are called {typed}"), help));
                }
            }
        }
        self.host.session.inspector().keep_journal(&wanted);
        Ok(())
    }

    fn step(&mut self, step: &Step) -> Result<(), Failure> {
        if step.restart {
            self.begin()?;
        }
        if step.forget {
            self.memory.events.clear();
            self.memory.logs.clear();
        }
        self.act(step)?;
        for _ in 0..step.run {
            if !self.host.session.is_running() {
                break;
            }
            self.tick(None)?;
            self.expect(&step.always)?;
        }
        self.wait(step)?;
        for (name, expression) in &step.lets {
            let value = self.ask(expression, |it| it.value())?;
            self.memory.names.insert(name.clone(), value);
        }
        self.expect(&step.expect)
    }

    fn act(&mut self, step: &Step) -> Result<(), Failure> {
        if !step.spawns.is_empty() {
            self.spawn(&step.spawns)?;
        }
        if !step.gifts.is_empty() || !step.edits.is_empty() {
            self.give(&step.gifts)?;
            step.edits.iter().try_for_each(|edit| self.edit(edit))?;
            self.tick(None)?;
        }
        if let Some(player) = step.player {
            self.command(Command::Player(player));
        }
        if let Some(controls) = &step.input {
            self.controls = controls.clone();
        }
        if let Some(choice) = &step.choice {
            let index = self.index_of(choice)?;
            self.tick(Some(index))?;
        }
        Ok(())
    }

    fn command(&mut self, command: Command) {
        if let Some(track) = self.tracks.last_mut() {
            track.command(&mut self.host.session, command);
        }
    }

    fn tick(&mut self, choice: Option<u8>) -> Result<(), Failure> {
        let Controls { movement, aim, fire, dash, ability, actions: held, cursor, .. } =
            self.controls.clone();
        let mut input = Input::default();
        (input.movement, input.aim) =
            (self.heading(movement)?, self.heading(aim)?.normalize_or_zero());
        (input.fire, input.dash, input.ability, input.choice) = (fire, dash, ability, choice);
        let mut actions = Actions::default();
        for word in &held {
            match (self.find(word, &[Kind::Action]), &*word.text) {
                (Ok((id, _)), _) => _ = actions.held.push(id),
                (_, "dash") => input.dash = true,
                (_, "ability") => input.ability = true,
                (Err(problem), _) => return Err(problem.into()),
            }
        }
        actions.cursor = cursor.map(|it| self.ask(&it, |it| it.place())).transpose()?;
        let picked = |it: String| if it.is_empty() { Actions::CLOSE } else { Name::new(&it) };
        actions.picked = self.controls.pick.take().map(|it| picked(it.text));
        let before = std::mem::replace(&mut self.sent, (input, actions));
        if before.0 != input || choice.is_some() {
            self.command(Command::Input(Packed(input)));
        }
        if before.1 != actions || actions.picked.is_some() {
            self.command(Command::Actions(Packed(actions)));
        }
        let session = &mut self.host.session;
        if !self.scenario.scope.reads_screen {
            session.advance(1);
        } else if let Some(frame) = session.advance_watched(1, false) {
            let texts = frame.scene.figures.into_iter().chain(frame.scene.cues).map(|it| it.text);
            self.memory.screen = texts.filter(|text| !text.is_empty()).collect();
        }
        self.tracks.last_mut().into_iter().for_each(|track| track.end = session.tick());
        self.memory.events.extend(session.inspector().take_journal());
        self.memory.logs.extend(self.host.listen()?);
        Ok(())
    }

    /// A direction as it was written, or else the way to a place for as long as there is one.
    fn heading(&mut self, control: Option<Expression>) -> Result<Vec2, Problem> {
        let Some(control) = control else { return Ok(Vec2::ZERO) };
        let hero = global(&mut self.host.session, "emberkeep:Run.hero");
        let hero = Expression::constant(hero.unwrap_or(Value::None), &control.origin);
        let mut place = |it| Reading::new(&mut self.host.session, &self.memory, it).place();
        match (place(&control), &control.body) {
            (Ok(direction), Body::Literal(_)) => Ok(direction),
            // It slows as it arrives, so as not to swing to and fro.
            (Ok(goal), _) => Ok(place(&hero).map_or(Vec2::ZERO, |from| 4.0 * (goal - from))),
            (Err(lack), _) if lack.may_pass => Ok(Vec2::ZERO),
            (Err(lack), _) => Err(lack.into_problem(&control)),
        }
    }

    fn ask<T>(
        &mut self,
        expression: &Expression,
        question: impl FnOnce(&mut Reading<'_>) -> Result<T, Lack>,
    ) -> Result<T, Problem> {
        let mut reading = Reading::new(&mut self.host.session, &self.memory, expression);
        question(&mut reading).map_err(|lack| lack.into_problem(expression))
    }

    fn find(&self, word: &Word, kinds: &[Kind]) -> Result<(Id, String), Problem> {
        let content = self.host.session.content();
        let def = self.memory.definition(&content, &word.text, kinds);
        let def = def.map_err(|it| word.origin.problem(it.message, it.help))?;
        Ok((def.id(), def.name.clone()))
    }

    /// Commands are lost on a run that is over.
    fn need_run(&self, word: &Word) -> Result<(), Problem> {
        let message = format!("the run ended before this, at tick {}", self.host.session.tick());
        if self.host.session.is_running() {
            Ok(())
        } else {
            Err(word.origin.problem(message, None))
        }
    }

    fn give(&mut self, gifts: &[Word]) -> Result<(), Problem> {
        for gift in gifts {
            self.need_run(gift)?;
            let (id, _) = self.find(gift, EFFECTS)?;
            self.command(Command::Give(id));
        }
        Ok(())
    }

    fn spawn(&mut self, spawns: &[Spawn]) -> Result<(), Failure> {
        let mut names = Vec::new();
        for spawn in spawns {
            self.need_run(&spawn.id)?;
            let (id, name) = self.find(&spawn.id, BODIES)?;
            let place = spawn.at.as_ref().map(|at| self.ask(at, |it| it.place())).transpose()?;
            self.command(place.map_or(Command::Spawn(id, 1), |place| Command::SpawnAt(id, place)));
            names.push(name);
        }
        let before = self.memory.events.len();
        self.tick(None)?;
        // Commands are obeyed first in a tick, and in order.
        let mut born = self.memory.events[before..].iter().filter(|it| it.event == SPAWNED);
        for (spawn, name) in spawns.iter().zip(names) {
            let entry = born.find(|it| it.party("entity") == Some(&name));
            let entity = entry.and_then(|it| it.fields.get("entity"));
            let entity =
                entity.ok_or_else(|| spawn.id.origin.problem("this was not spawned", None))?;
            self.memory.names.insert(spawn.label.clone(), entity);
        }
        Ok(())
    }

    fn edit(&mut self, edit: &Edit) -> Result<(), Problem> {
        self.need_run(&edit.path)?;
        let refuse = |why: String| edit.path.origin.problem(why, None);
        let found =
            match edit.entity.as_ref().map(|it| self.ask(it, |it| it.value())).transpose()? {
                None => self.host.session.inspector().globals(),
                Some(Value::Entity(entity)) => self.host.session.inspector().inspect(entity),
                Some(other) => return Err(refuse(format!("{} is not an entity", written(&other)))),
            };
        let found = found.ok_or_else(|| refuse("the entity to edit does not exist".into()))?;
        let path = self.memory.path(&found, &edit.path.text);
        let value = match (found.get(&path), &edit.computed) {
            (None | Some(Value::Text(_)), _) | (_, None) | (Some(Value::None), Some(Err(_))) => {
                edit.literal.clone()
            }
            (_, Some(Err(problem))) => return Err(problem.clone()),
            (Some(Value::Vec2(_)), Some(Ok(place))) => {
                Value::Vec2(self.ask(place, |it| it.place())?)
            }
            (_, Some(Ok(expression))) => self.ask(expression, |it| it.value())?,
        };
        let value = match value {
            Value::None if matches!(found.get(&path), Some(Value::Entity(_))) => {
                Value::Entity(Entity::NONE)
            }
            other => other,
        };
        let attempt = found.edit(&path, &value);
        // An empty `Option` does not tell that it is for a place.
        let as_place = |error| {
            as_vector(&value).and_then(|it| found.edit(&path, &Value::Vec2(it)).ok()).ok_or(error)
        };
        self.command(attempt.or_else(as_place).map_err(|it| refuse(it.0))?);
        Ok(())
    }

    fn index_of(&mut self, choice: &Expression) -> Result<u8, Problem> {
        let offer = global(&mut self.host.session, "emberkeep:Offer.options");
        let options = if let Some(Value::List(options)) = offer { options } else { Vec::new() };
        let wanted = self.ask(choice, |it| it.value())?;
        let is_wanted =
            |&(index, option): &(u8, &Value)| match wanted.as_text().zip(option.as_text()) {
                Some((typed, id)) => means(typed, id),
                None => wanted.as_number() == Some(FIRST_ITEM + f64::from(index)),
            };
        (0..).zip(&options).find(is_wanted).map(|(index, _)| index).ok_or_else(|| {
            let help = match options.len() {
                0 => "no offer is open".to_owned(),
                _ => format!("the offer is {}", Value::List(options.clone())),
            };
            choice.origin.problem(format!("cannot choose {}", written(&wanted)), help)
        })
    }

    fn unmet(&mut self, condition: &Expression) -> Option<Unmet> {
        let mut reading = Reading::new(&mut self.host.session, &self.memory, condition);
        match reading.holds() {
            Ok(true) => None,
            Ok(false) => Some(Unmet::Found(reading.notes)),
            Err(lack) => Some(Unmet::Lacking(lack)),
        }
    }

    fn expect(&mut self, conditions: &[Expression]) -> Result<(), Failure> {
        let tick = self.host.session.tick();
        let problems = Vec::from_iter(conditions.iter().filter_map(|condition| {
            let unmet = self.unmet(condition)?;
            Some(unmet.problem(condition, &format!("does not hold at tick {tick}")))
        }));
        if problems.is_empty() { Ok(()) } else { Err(problems.into()) }
    }

    fn wait(&mut self, step: &Step) -> Result<(), Failure> {
        let mut waited = 0;
        while let Some((condition, unmet)) =
            step.until.iter().find_map(|it| Some((it, self.unmet(it)?)))
        {
            let how = if !self.host.session.is_running() {
                let tick = self.host.session.tick();
                format!("still did not hold when the run ended, at tick {tick}")
            } else if waited == step.within || matches!(&unmet, Unmet::Lacking(it) if !it.may_pass)
            {
                format!("still does not hold after {waited} ticks")
            } else {
                waited += 1;
                self.tick(None)?;
                self.expect(&step.always)?;
                continue;
            };
            return Err(unmet.problem(condition, &how).into());
        }
        Ok(())
    }
}

impl Unmet {
    fn problem(self, condition: &Expression, how: &str) -> Problem {
        match self {
            Self::Lacking(lack) => lack.into_problem(condition),
            Self::Found(readings) => {
                let found = (!readings.is_empty()).then(|| readings.join("; "));
                condition.origin.problem(format!("`{}` {how}", condition.text), found)
            }
        }
    }
}

//! The mods' code, bound to the world's columns and put in order.

use crate::combat::ACTED_ON;
use crate::definitions::{BehaviourId, Code};
use crate::events::{Channel, EventId, host_events};
use crate::overrides::{self, Override};
pub use crate::system::{Rows, System};
use crate::world::{ColumnId, READ_BY_ALL, World};
use emberkeep_abi::declare::{Declarations, Phase, Role, Subject, Trigger};
use emberkeep_abi::schema::Schema;
use emberkeep_api::{Kind, Name, State};
use emberkeep_boundary::{
    HOST, LinkError, ModCode, ModSlot, SharedTypes, describe_system, link, qualified,
};
use emberkeep_catalog::{Catalog, Def};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A mod, with what its type keys mean in this world.
pub struct BoundMod {
    pub id: String,
    pub code: Arc<dyn ModCode>,
    pub needs_witness: bool,
    /// Whether it is a presentation mod.
    pub is_onlooker: bool,
    /// How many bytes it can keep in the columns that are its own, if there is a limit.
    pub room: Option<(usize, Vec<ColumnId>)>,
    pub components: FxHashMap<u64, ColumnId>,
    pub events: FxHashMap<u64, EventId>,
}

pub struct EventType {
    pub name: String,
    pub schema: Schema,
    default: Vec<u8>,
    /// The offsets of the fields `entity` and `by`.
    pub entity: Option<usize>,
    pub by: Option<usize>,
    pub modifiers: Vec<System>,
    pub observers: Vec<System>,
}

impl EventType {
    fn new(name: &str, schema: &Schema) -> Self {
        let offset = |wanted| {
            let mut fields = schema.fields();
            let found =
                fields.find(|(_, it)| it.label.name == wanted && it.schema == Schema::Entity);
            found.map(|(offset, _)| offset)
        };
        let (name, default) = (name.to_owned(), schema.default_bytes());
        let (entity, by) = (offset("entity"), offset("by"));
        let schema = schema.clone();
        Self { name, schema, default, entity, by, modifiers: Vec::new(), observers: Vec::new() }
    }
}

#[derive(Default)]
pub struct Program {
    pub mods: Vec<BoundMod>,
    pub events: Vec<EventType>,
    /// By phase.
    phases: BTreeMap<Phase, Vec<System>>,
    /// The same, of the presentation mods.
    pub presenters: BTreeMap<Phase, Vec<System>>,
    overrides: Vec<Override>,
    /// By `mod:name`.
    behaviours: FxHashMap<String, (Kind, Code)>,
    behaviour_count: u32,
}

impl Program {
    /// Binds `mods`, in load order, migrating the world's columns to the `types` that [`check`] gave.
    /// `report` is given the mod, the column and a sentence for each loss.
    pub fn bind(
        mods: &[ModSlot],
        types: &Types,
        catalog: &Catalog,
        world: &mut World,
        report: &mut dyn FnMut(&str, &str, String),
    ) -> Self {
        let events = host_events().into_iter().map(|(name, schema)| EventType::new(name, &schema));
        let mut program = Self { events: events.collect(), ..Self::default() };
        for slot in mods {
            program.bind_types(slot, &catalog.onlookers, types, world, report);
            program.bind_systems(slot, world);
        }
        let handlers =
            program.events.iter_mut().flat_map(|it| [&mut it.modifiers, &mut it.observers]);
        let mut lists = Vec::from_iter(program.phases.values_mut().chain(handlers));
        for def in catalog.definitions.iter().filter(|_| !program.overrides.is_empty()) {
            let own = program.behaviours.get(def.code_name()).map(|it| it.1.behaviour);
            let layers = Vec::from_iter(program.overrides.iter().filter(|it| it.is_for(def)));
            lists.iter_mut().for_each(|list| overrides::lay(list, def.id(), own, &layers));
        }
        for bound in &mut program.mods {
            // A type whose owner is absent counts against each mod that uses it.
            let is_others = |owner: &str| {
                owner == HOST || (owner != bound.id && mods.iter().any(|it| it.id == owner))
            };
            let is_own = |it: &ColumnId| !world[*it].name.split(':').next().is_some_and(is_others);
            let own = || bound.components.values().copied().filter(is_own).collect();
            bound.room = bound.code.state_limit().map(|limit| (limit, own()));
        }
        program
    }

    fn bind_types(
        &mut self,
        slot: &ModSlot,
        onlookers: &BTreeSet<String>,
        types: &Types,
        world: &mut World,
        report: &mut dyn FnMut(&str, &str, String),
    ) {
        let (mut components, mut events) = (FxHashMap::default(), FxHashMap::default());
        for declared in slot.code.declarations().types.iter().filter(|it| it.role != Role::Tuning) {
            let name = qualified(&slot.id, &declared.name);
            let schema = &types.all[&name].1;
            if declared.role == Role::Component {
                // What an absent mod has left in the world is not a presentation mod's to take over.
                let is_local = !types.of_game.contains_key(&name);
                let kept_as = match is_local
                    && !name.split(':').next().is_some_and(|it| onlookers.contains(it))
                {
                    true => format!("{name}#seen"),
                    false => name.clone(),
                };
                let (column, losses) = world.adopt_column(&kept_as, schema);
                losses.into_iter().for_each(|loss| report(&slot.id, &name, loss));
                world[column].is_local = is_local;
                components.insert(declared.key, column);
            } else {
                let index =
                    self.events.iter().position(|it| it.name == name).unwrap_or_else(|| {
                        self.events.push(EventType::new(&name, schema));
                        self.events.len() - 1
                    });
                events.insert(declared.key, EventId(index as u32));
            }
        }
        let (id, code) = (slot.id.clone(), slot.code.clone());
        self.mods.push(BoundMod {
            id,
            needs_witness: code.needs_witness(),
            is_onlooker: onlookers.contains(&slot.id),
            room: None,
            code,
            components,
            events,
        });
    }

    fn bind_systems(&mut self, slot: &ModSlot, world: &mut World) {
        let mod_index = self.mods.len() - 1;
        let (bound, declarations) = (&self.mods[mod_index], slot.code.declarations());
        let mut behaviours = Vec::new();
        for (declared, index) in declarations.behaviours.iter().zip(0..) {
            let name = qualified(&slot.id, &declared.name);
            let state = match declared.state {
                Some(key) => bound.components[&key],
                // A column with no fields still lists the entities to run for.
                None => {
                    let members = format!("{}:{}#members", slot.id, declared.name);
                    let column = world.adopt_column(&members, &<()>::schema()).0;
                    world[column].is_local = bound.is_onlooker;
                    column
                }
            };
            let kind = Kind::ALL.iter().copied().find(|kind| kind.table() == declared.kind);
            let behaviour = BehaviourId(self.behaviour_count);
            self.behaviour_count += 1;
            let code =
                Code { behaviour, state, tuning: declared.tuning.map(|key| (mod_index, key)) };
            behaviours.push((
                kind.unwrap_or_default(),
                code,
                tuning_length(declarations, declared.tuning),
            ));
            let (kind, is_outright) =
                (kind.unwrap_or_default(), declarations.outright.contains(&index));
            if declared.is_override() {
                self.overrides.push(Override { target: name, kind, behaviour, state, is_outright });
            } else {
                self.behaviours.insert(name, (kind, code));
            }
        }
        for (number, declared) in declarations.systems.iter().enumerate() {
            let (rows, columns, tuning_length) = match declared.subject {
                Subject::World => {
                    let room = declarations.behaviour_of(number);
                    let room = room.map(|index| Rows::Room(behaviours[index as usize].1.behaviour));
                    (room.unwrap_or(Rows::World), Vec::new(), 0)
                }
                Subject::Components(ref keys) => {
                    (Rows::Components, keys.iter().map(|key| bound.components[key]).collect(), 0)
                }
                Subject::Behaviour(index) | Subject::CausedBy(index) => {
                    let (kind, code, tuning_length) = behaviours[index as usize];
                    let caused = matches!(declared.subject, Subject::CausedBy(_));
                    (
                        Rows::Behaviour { id: code.behaviour, kind, caused },
                        vec![code.state],
                        tuning_length,
                    )
                }
            };
            let twins = declarations.systems[..number].iter().filter(|it| *it == declared).count();
            let salt = Name::new(&format!("{} {declared:?} {twins}", slot.id)).0;
            let (number, (superseded, replaces)) = (number as u32, Default::default());
            let can_split =
                slot.code.can_split(number) && !bound.is_onlooker && are_apart(rows, &columns);
            let system = System {
                mod_index,
                number,
                salt,
                rows,
                columns,
                tuning_length,
                can_split,
                superseded,
                replaces,
            };
            let phases = if bound.is_onlooker { &mut self.presenters } else { &mut self.phases };
            let event = |key| bound.events[&key].0 as usize;
            match declared.trigger {
                Trigger::Migration => {}
                Trigger::Phase(phase) => phases.entry(phase).or_default().push(system),
                Trigger::Modify(key) => self.events[event(key)].modifiers.push(system),
                Trigger::Observe(key) => self.events[event(key)].observers.push(system),
            }
        }
    }

    pub fn slots(&self) -> Vec<ModSlot> {
        self.mods.iter().map(|it| ModSlot { id: it.id.clone(), code: it.code.clone() }).collect()
    }

    pub fn systems(&self, phase: Phase) -> impl Iterator<Item = &System> {
        self.phases.get(&phase).into_iter().flatten()
    }

    pub fn all_systems(&self) -> impl Iterator<Item = &System> {
        let handlers = self.events.iter().flat_map(|it| it.modifiers.iter().chain(&it.observers));
        self.phases.values().chain(self.presenters.values()).flatten().chain(handlers)
    }

    pub fn describe(&self, system: &System) -> String {
        describe_system(self.mods[system.mod_index].code.declarations(), system.number as usize)
    }

    /// Its own code, and the state of each override.
    pub fn code_of(&self, def: &Def) -> (Option<Code>, Vec<ColumnId>) {
        let own = self.behaviours.get(def.code_name()).filter(|it| it.0 == def.kind);
        let overrides = self.overrides.iter().filter(|it| it.is_for(def));
        (own.map(|it| it.1), overrides.map(|it| it.state).collect())
    }

    /// The schema of a definition's tuning.
    pub fn tuning_schema(&self, code: Code) -> Option<&Schema> {
        let (mod_index, key) = code.tuning?;
        let mut types = self.mods[mod_index].code.declarations().types.iter();
        types.find(|it| (it.key, it.role) == (key, Role::Tuning)).map(|it| &it.schema)
    }

    pub fn channels(&self) -> Vec<Channel> {
        let channel = |(index, event): (usize, &EventType)| {
            let acted_on = ACTED_ON.contains(&EventId(index as u32));
            let matters = acted_on || !event.modifiers.is_empty() || !event.observers.is_empty();
            Channel { default: event.default.clone(), matters, serial: 0 }
        };
        self.events.iter().enumerate().map(channel).collect()
    }
}

/// Whether no row of a system can write what another has, or can read.
fn are_apart(rows: Rows, columns: &[ColumnId]) -> bool {
    // Two upgrades can have one holder.
    let is_held = matches!(rows, Rows::Behaviour { kind, .. } if kind.is_effect());
    !is_held && !columns.iter().any(|it| READ_BY_ALL.contains(it))
}

/// The types that mods share.
pub struct Types {
    all: SharedTypes,
    /// Without those that only presentation mods have.
    of_game: SharedTypes,
}

/// Checks that these mods can run together on this catalog.
pub fn check(mods: &[ModSlot], catalog: &Catalog) -> Result<Types, LinkError> {
    let declared: Vec<_> = mods.iter().map(|it| (&*it.id, it.code.declarations())).collect();
    let all = link(&declared)?;
    declared.iter().try_for_each(|(id, declarations)| check_tuning(id, declarations, catalog))?;
    let (onlookers, players): (Vec<_>, Vec<_>) =
        declared.into_iter().partition(|it| catalog.onlookers.contains(it.0));
    let of_game = link(&players)?;
    for (mod_id, declarations) in onlookers {
        let refuse = |message| Err(LinkError { mod_id: mod_id.into(), message });
        if let Some(message) = emberkeep_boundary::meddling(declarations) {
            return refuse(message);
        }
        let mut names = declarations.types.iter().map(|it| qualified(mod_id, &it.name));
        if let Some(name) = names.find(|it| of_game.get(it).is_some_and(|own| *own != all[it])) {
            return refuse(format!(
                "a presentation mod cannot change `{name}`, which the game uses"
            ));
        }
    }
    Ok(Types { all, of_game })
}

fn tuning_length(declarations: &Declarations, key: Option<u64>) -> usize {
    let tuning =
        declarations.types.iter().find(|it| (Some(it.key), it.role) == (key, Role::Tuning));
    tuning.map_or(0, |it| it.schema.size())
}

/// A mod reads its tuning in place, so the catalog must have been packed for this very build.
fn check_tuning(
    mod_id: &str,
    declarations: &Declarations,
    catalog: &Catalog,
) -> Result<(), LinkError> {
    for behaviour in declarations.behaviours.iter().filter(|it| !it.is_override()) {
        let name = qualified(mod_id, &behaviour.name);
        let size = tuning_length(declarations, behaviour.tuning);
        if catalog.definitions.iter().any(|def| def.code_name() == name && def.tuning.len() != size)
        {
            let message = format!("the tuning of {name} was read for another build");
            return Err(LinkError { mod_id: mod_id.into(), message });
        }
    }
    Ok(())
}

//! What a running system can ask of the host. Each function hands its arguments to the owner of
//! what it asks about, counts the work, and tells the caller of a mistake.

use super::complaint::Complaint;
use super::looking::answer;
use super::{Services, fields, steps};
use crate::lifecycle::{self, definition_for};
use crate::notice::Notice;
use crate::output::cut;
use crate::population::Population;
use crate::program::Rows;
use crate::queries::mesh_for;
use crate::seat;
use crate::site::{Destination, MAX_ROOM_SIDE};
use crate::stage::Stage;
use crate::stores::{self, Allowance};
use crate::world::TableId;
use emberkeep_abi::Sink;
use emberkeep_abi::declare::Trigger;
use emberkeep_api::__private::Access;
use emberkeep_api::{Action, Entity, Figure, FigureKind, Id, Kind, Name, Room, Scope, Shot, Vec2};
use emberkeep_boundary::{HostFunctions, HostSide, Place};
use emberkeep_catalog::{Def, HEROES, unpack};

impl HostFunctions for Services<'_> {
    #[inline]
    fn component(&mut self, key: u64, entity: u64) -> Place<'_> {
        let Some(column) = self.column(key) else { return Place::Undeclared };
        let spot = self.stage.population.world.row_in(column, Entity(entity));
        spot.map_or(Place::Absent, |spot| self.lend(column, spot))
    }

    #[inline]
    fn insert(&mut self, key: u64, entity: u64) -> Place<'_> {
        let Some(column) = self.column(key) else { return Place::Undeclared };
        if !(self.may_write(column) || self.may_change()) {
            return Place::Absent;
        }
        let (world, entity) = (&mut self.stage.population.world, Entity(entity));
        let spot = match world.row_in(column, entity) {
            Some(spot) => spot,
            None if world.entities.spot_of(entity).is_none() => return Place::Absent,
            None if matches!(column.access(), Access::ReadOnly) => {
                self.complain("a component was not added: only the game itself writes it");
                return Place::Absent;
            }
            None => {
                let row = world[column].insert(entity);
                self.charge_for(self.stage.population.world[column].stride());
                self.republish_columns();
                TableId::Main.spot(row)
            }
        };
        Place::Record(self.stage.population.world.record_mut(column, spot))
    }

    fn remove(&mut self, key: u64, entity: u64) -> bool {
        let Some(column) = self.column(key) else { return false };
        self.charge(steps::WAITING);
        match column.access() {
            _ if !(self.may_write(column) || self.may_change()) => {}
            Access::Free => self.stage.population.remove_later(column, Entity(entity)),
            _ => self.complain("a component was not removed: an entity cannot do without it"),
        }
        true
    }

    fn entities(&mut self, key: u64, mut sink: Sink<'_>) -> bool {
        let (Some(column), population) = (self.column(key), &self.stage.population) else {
            return false;
        };
        self.charge_for(population.world.size_of(column));
        let entities = population.world.pieces(column).into_iter().flat_map(|it| it.entities);
        let living = entities.filter(|&&entity| population.def_of_living(entity).is_some());
        living.for_each(|entity| answer(&mut sink, &self.work, entity));
        true
    }

    fn spawn(&mut self, id: u64, x: f32, y: f32, owner: u64) -> u64 {
        let position = Vec2::new(x, y);
        if !position.is_finite() {
            self.complain("a spawn was refused: a position must be finite");
            return Entity::NONE.0;
        }
        if !self.may_cause_event() {
            return Entity::NONE.0;
        }
        self.charge(steps::SPAWN);
        let Stage { population, events, site, ledger, .. } = self.stage;
        let spawned = lifecycle::spawn(population, events, site, Id(id), position, Entity(owner));
        let state = spawned
            .as_ref()
            .ok()
            .and_then(|&it| population.defs.traits(population.def_of(it)?).code);
        spawned.iter().for_each(|&it| ledger.note_maker(it, self.system.mod_index));
        let length = state.map_or(0, |code| population.world[code.state].stride());
        self.charge_for(length);
        self.republish_columns();
        spawned.map_err(|refusal| self.complain(refusal)).unwrap_or_default().0
    }

    fn despawn(&mut self, entity: u64) {
        self.charge(steps::WAITING);
        if self.may_change() {
            lifecycle::despawn(&mut self.stage.population, &mut self.stage.events, Entity(entity));
        }
    }

    #[inline]
    fn is_alive(&mut self, entity: u64) -> bool {
        self.stage.population.def_of_living(Entity(entity)).is_some()
    }

    fn emit(&mut self, key: u64, event: &[u8]) -> bool {
        let Some(&id) = self.caller.events.get(&key) else { return false };
        if self.may_cause_event() {
            self.charge_for(self.stage.events.length_of(id));
            self.stage.events.send(id, event);
        }
        true
    }

    fn cancel(&mut self) {
        self.cancelled = true;
    }

    fn resolve(&mut self, name: &str, file: &str, line: u32) -> u64 {
        let id = self.id_for(name);
        if self.stage.population.defs.knows(id) {
            return id.0;
        }
        // A file's id has one spelling of its path.
        if name.contains('/') {
            let folded = self.id_for(&emberkeep_files::fold_path(cut(name)));
            self.charge(steps::COMPLAINT);
            if self.stage.population.defs.knows(folded) {
                return folded.0;
            }
        }
        if line > 0 && self.stage.output.notices.is_first_miss(id) {
            self.report_miss(cut(name), (cut(file), line));
        }
        0
    }

    fn intern(&mut self, text: &str) -> u64 {
        self.charge(steps::QUERY + text.len() as u64);
        if !self.caller.is_onlooker
            && let Err(error) = self.stage.population.world.names.intern(text)
        {
            self.complain(error);
        }
        Name::new(text).0
    }

    fn text(&mut self, name: u64, mut sink: Sink<'_>) {
        self.charge(steps::QUERY);
        if let Some(text) = self.stage.population.world.names.text(Name(name)) {
            sink.send(text.as_bytes());
        }
    }

    fn describe(&mut self, id: u64, mut sink: Sink<'_>) {
        let defs = &self.stage.population.defs;
        if let Some(def) = defs.find(Id(id)) {
            answer(&mut sink, &self.work, &defs.describe(def));
        }
    }

    fn tuning(&mut self, key: u64, id: u64) -> Place<'_> {
        let tuning = self.stage.population.defs.tuning(Id(id), (self.system.mod_index, key));
        tuning.map_or(Place::Absent, Place::Record)
    }

    fn find(&mut self, kind: u8, name: &str) -> u64 {
        let is_named = |id: &str| id == name || id.split_once(':').is_some_and(|it| it.1 == name);
        let all = &self.stage.population.defs.catalog().definitions;
        self.charge_for(4 * all.len());
        let mut found = all.iter().filter(|def| def.kind as u8 == kind && is_named(&def.name));
        found.next().filter(|_| found.next().is_none()).map_or(0, |def| def.id().0)
    }

    fn base_stat(&mut self, id: u64, name: u64) -> f32 {
        let defs = &self.stage.population.defs;
        let value = defs.find(Id(id)).map_or(0.0, |def| defs.base(def, Name(name)));
        self.or_nan(Name(name), defs.if_declared(Name(name), value))
    }

    fn has_tag(&mut self, entity: u64, tag: u64) -> bool {
        self.space().0.has_tag(Entity(entity), Name(tag))
    }

    fn pool(&mut self, name: u64, mut sink: Sink<'_>) {
        let heroes = (Name(name) == HEROES).then(|| seat::heroes(&self.stage.population));
        let entries = heroes.as_deref().unwrap_or(self.stage.population.defs.pool(Name(name)));
        entries.iter().for_each(|entry| answer(&mut sink, &self.work, entry));
    }

    fn attach(&mut self, holder: u64, id: u64, ticks: u32, by: u64) -> u64 {
        if !self.may_cause_event() {
            return Entity::NONE.0;
        }
        let (holder, ticks) = (Entity(holder), (ticks > 0).then_some(ticks));
        self.charge(steps::SPAWN + steps::EFFECT * self.holdings(holder).unwrap_or(0) as u64);
        let Stage { population, events, .. } = self.stage;
        let attached = lifecycle::attach(population, events, holder, Id(id), ticks, Entity(by));
        self.republish_columns();
        attached.map_err(|refusal| self.complain(refusal)).unwrap_or_default().0
    }

    fn effects(&mut self, holder: u64, mut sink: Sink<'_>) {
        let population = &self.stage.population;
        if population.def_of(Entity(holder)).is_some() {
            let held = population.effects_of(Entity(holder)).iter();
            let living = held.filter(|&&effect| population.def_of_living(effect).is_some());
            living.for_each(|effect| answer(&mut sink, &self.work, effect));
        }
    }

    fn stat(&mut self, entity: u64, name: u64) -> f32 {
        let value = self.space().0.stat(Entity(entity), Name(name));
        self.or_nan(Name(name), value)
    }

    fn nearest(&mut self, query: &[u8], sink: Sink<'_>) {
        let (space, queries) = self.space();
        space.send_nearest(queries, query, sink);
    }

    fn overlapping(&mut self, query: &[u8], sink: Sink<'_>) {
        let (space, queries) = self.space();
        space.send_overlapping(queries, query, sink).unwrap_or_else(|it| self.complain(it));
    }

    fn cast(&mut self, query: &[u8], sink: Sink<'_>) {
        self.space().0.send_cast(query, sink).unwrap_or_else(|it| self.complain(it));
    }

    fn count(&mut self, filter: &[u8]) -> u32 {
        self.space().0.count(&unpack(filter))
    }

    fn navigate(&mut self, query: &[u8], mut sink: Sink<'_>) {
        self.charge(steps::QUERY);
        let query = unpack(query);
        if let Some(size) = mesh_for(&query).filter(|&it| !self.stage.site.level.has_mesh(it)) {
            // In a large room this takes seconds, which are not the caller's.
            self.blame_caller(false);
            self.stage.site.level.mesh(size);
            self.blame_caller(true);
        }
        let Stage { site, queries, .. } = self.stage;
        match queries.navigate(&mut site.level, &query, self.work.get_mut()) {
            Ok(places) => places.iter().for_each(|place| answer(&mut sink, &self.work, place)),
            Err(mistake) => self.complain(mistake),
        }
    }

    fn enter_room(&mut self, id: u64, width: u32, height: u32) {
        if !self.may_cause_event() {
            return;
        }
        let population = &self.stage.population;
        let (destination, tiles) = if id != 0 {
            if let Err(refusal) =
                definition_for(population, Id(id), |it| it == Kind::Room, "entered")
            {
                return self.complain(refusal);
            }
            let tiles = population.defs.room(Id(id)).map_or(0, |it| it.terrain.tiles.len() as u64);
            (Destination::Defined(Id(id)), tiles)
        } else if [width, height].iter().all(|side| (1..=MAX_ROOM_SIDE).contains(side)) {
            (Destination::Open { width, height }, u64::from(width * height))
        } else {
            return self.complain(format!(
                "a room's sides are from 1 to {MAX_ROOM_SIDE} tiles, not {width}×{height}"
            ));
        };
        self.charge(steps::TILE * tiles);
        self.stage.site.destination = Some(destination);
    }

    fn tile(&mut self, x: f32, y: f32, sink: Sink<'_>) {
        self.space().0.send_tile(Vec2::new(x, y), sink);
    }

    fn set_tile(&mut self, x: f32, y: f32, tile: &[u8]) {
        self.charge_for_edit();
        if self.may_change()
            && let Err(mistake) = self.stage.site.set_tile_later(Vec2::new(x, y), unpack(tile))
        {
            self.complain(mistake);
        }
    }

    fn markers(&mut self, class: u64, mut sink: Sink<'_>) {
        let plans = self.marker_plans();
        self.charge_for(8 * plans.len());
        for (plan, index) in plans.iter().zip(0..).filter(|(plan, _)| plan.is(Name(class))) {
            answer(&mut sink, &self.work, &self.stage.site.marker(plan, index));
        }
    }

    fn marker_property(&mut self, marker: u32, name: &str, mut sink: Sink<'_>) {
        let Some(plan) = self.marker_plans().get(marker as usize) else { return };
        self.charge_for(8 * plan.properties.len());
        if let Some(value) = plan.property(name) {
            sink.send(value.as_bytes());
        }
    }

    fn set_solid(&mut self, marker: u32, solid: bool) {
        if !self.may_change() {
            return;
        }
        if self.is_solid(marker as usize) != solid || self.has_edits() {
            self.charge_for_edit();
        }
        self.stage.site.set_solid_later(&self.stage.population.world, marker as usize, solid);
    }

    fn load(&mut self, scope: u8, name: &str, mut sink: Sink<'_>) {
        self.charge(steps::QUERY);
        self.qualify(name);
        let stores = [&self.stage.output.notes, &self.stage.population.world.stores];
        let mut stores = stores.into_iter().skip(usize::from(!self.caller.is_onlooker));
        if let Some(value) = stores.find_map(|it| it.get(usize::from(scope))?.get(self.spelling)) {
            sink.send(value);
        }
    }

    fn store(&mut self, scope: u8, name: &str, value: &[u8]) {
        self.charge(steps::QUERY + value.len() as u64 / 8);
        self.qualify(name);
        let Stage { population, output, .. } = self.stage;
        let stores =
            if self.caller.is_onlooker { &mut output.notes } else { &mut population.world.stores };
        let Some(store) = stores.get_mut(usize::from(scope)) else { return };
        let (key, lasts) = (&**self.spelling, scope == Scope::Profile as u8);
        if store.get(key).is_some_and(|kept| **kept == value) {
            return;
        }
        let allowance = if lasts { Allowance::FOR_GOOD } else { Allowance::FOR_A_RUN };
        if let Err(mistake) = allowance.check(store, key, value.len(), self.work.get_mut()) {
            return self.complain(mistake);
        }
        stores::put(store, key, value);
        if lasts {
            stores::put(&mut output.keepsakes, key, value);
        }
    }

    fn present(&mut self, figure: &[u8], text: &str) {
        self.charge(steps::FIGURE + text.len() as u64);
        let Stage { population, output, .. } = self.stage;
        if output.watched {
            let (figure, catalog): (Figure, _) = (unpack(figure), population.defs.catalog());
            match figure.kind {
                FigureKind::End if self.open_groups == 0 => return,
                FigureKind::End => self.open_groups -= 1,
                kind => self.open_groups += u32::from(kind.is_group()),
            }
            if !matches!(figure.kind, FigureKind::Music | FigureKind::Choice) {
                output.check_clip(figure.clip, &self.caller.id, catalog);
            }
            // What a presentation mod draws as it hears an event goes with the tick.
            let is_overlay = self.caller.is_onlooker && output.is_presenting;
            output.present(figure, text, &catalog.phrases, is_overlay);
        }
    }

    fn log(&mut self, message: &str) {
        self.charge(steps::COMPLAINT);
        let (mod_id, message) = (self.caller.id.clone(), cut(message).into());
        self.stage.output.notices.say(Notice::Log { mod_id, message });
    }

    fn problem(&mut self, message: &str, file: &str, line: u32) {
        self.charge(steps::COMPLAINT);
        let complaint = Complaint::of_api(self.unknown_stat.take(), message, file, line);
        complaint.report(&self.caller.id, &mut self.stage.output.notices);
    }

    fn setting(&mut self, name: &str) -> f64 {
        let id = self.id_for(name);
        self.stage.population.defs.catalog().settings.get(&id).copied().unwrap_or_else(|| {
            self.complain(format!(
                "there is no setting `{name}`: declare it with `[setting.NAME]`"
            ));
            0.0
        })
    }

    fn variable(&mut self, name: &str) -> f64 {
        let Population { world, defs, .. } = &self.stage.population;
        world.variable(defs.catalog(), Name::new(name)).unwrap_or_else(|| {
            self.complain(undeclared(name));
            0.0
        })
    }

    fn publish(&mut self, name: &str, value: f64) {
        self.charge(steps::VARIABLE);
        if !self.may_change() {
            return;
        }
        let Population { world, defs, .. } = &mut self.stage.population;
        let Some(variable) = defs.catalog().variables.get(&Name::new(name)) else {
            return self.complain(undeclared(name));
        };
        if !value.is_finite() {
            return self.complain(format!("`{name}` was not published: a number must be finite"));
        }
        stores::put(
            &mut world.stores[Scope::Run as usize],
            &variable.store_key,
            &value.to_le_bytes(),
        );
    }

    fn original(&mut self, entity: u64, given: &[u8], mut sink: Sink<'_>) {
        let (Population { world, defs, .. }, entity) = (&self.stage.population, Entity(entity));
        let def = match self.system.rows {
            Rows::Room(_) => world.global::<Room>().id,
            _ => self.stage.population.def_of(entity).map(|it| defs.traits(it).id),
        };
        let Some((_, replaced)) = self.system.replaces.iter().find(|it| Some(it.0) == def) else {
            return self.complain("`original` is for an override of another mod's definition");
        };
        let declared = &self.caller.code.declarations().systems[self.system.number as usize];
        if given.is_empty()
            && !self.event.is_empty()
            && matches!(declared.trigger, Trigger::Modify(_))
        {
            return self.complain("in a modifier, write `cx.original_with(event)`");
        }
        self.event.iter_mut().zip(given).for_each(|(byte, given)| *byte = *given);
        for system in replaced {
            if self.fault.is_some() {
                break;
            }
            match self.line.call_within(self.stage, system, entity, &mut self.event, self.spelling)
            {
                // The caller pays too, so that it cannot spend another mod's fuel for nothing.
                Ok(called) => {
                    self.charge(steps::QUERY + called.steps);
                    if called.cancelled && matches!(declared.trigger, Trigger::Modify(_)) {
                        self.cancelled = true;
                        break;
                    }
                }
                Err(fault) => self.fault = Some(fault.into()),
            }
        }
        self.blame_caller(true);
        self.republish_columns();
        if (1..=self.event.len()).contains(&given.len()) {
            sink.send(&self.event);
        }
    }

    fn action(&mut self, name: &str, mut sink: Sink<'_>) {
        let Some((id, key)) = self.action_named(name) else { return };
        let (grip, mut action) = (self.grip(), Action::default());
        let mut own = seat::held_in(self.stage.population.world.global());
        action.is_held = grip.now.0.held.contains(&id) || own.any(|it| it == id);
        action.is_pressed = action.is_held && !grip.before.contains(&id);
        action.key = key;
        answer(&mut sink, &self.work, &action);
    }

    fn hold(&mut self, name: &str) {
        if let Some((id, _)) = self.action_named(name).filter(|_| self.may_change()) {
            seat::hold(&mut self.stage.population.world, id);
        }
    }

    fn actions(&mut self, _hero: u64, mut sink: Sink<'_>) {
        answer(&mut sink, &self.work, &self.grip().now.0);
    }

    fn offer(&mut self, offer: &[u8]) {
        if self.may_cause_event()
            && let Err(mistake) = seat::offer(&mut self.stage.population.world, unpack(offer))
        {
            self.complain(mistake);
        }
    }

    fn field(&mut self, id: &str, path: &str, mut sink: Sink<'_>) {
        self.charge(steps::QUERY + path.len() as u64);
        let id = self.id_for(id);
        let value = fields::read(&self.stage.population.defs, self.line.program, id, path);
        value.iter().for_each(|value| answer(&mut sink, &self.work, value));
    }

    fn definitions(&mut self, kind: u8, mut sink: Sink<'_>) {
        let catalog = self.stage.population.defs.catalog();
        self.charge_for(4 * catalog.definitions.len());
        // What a presentation mod defines must make no difference to the game.
        let is_seen =
            |it: &&Def| self.caller.is_onlooker || !catalog.onlookers.contains(it.mod_id());
        let all = catalog.definitions.iter().filter(|it| it.kind as u8 == kind).filter(is_seen);
        all.for_each(|def| answer(&mut sink, &self.work, &def.id()));
    }

    fn applies_to(&mut self, id: u64, holder: u64) -> bool {
        let (population, holder) = (&self.stage.population, Entity(holder));
        self.charge(steps::EFFECT * self.holdings(holder).unwrap_or(0) as u64);
        let Some(own) = population.def_of(holder) else { return false };
        let held = population.effects_in_force(holder).map(|it| it.1);
        let tags = Vec::from_iter(held.chain([own]).flat_map(|it| &population.defs[it].tags));
        let wanted = population.defs.catalog().applies_to.get(&Id(id));
        tags.is_empty() || wanted.is_none_or(|wanted| wanted.iter().any(|it| tags.contains(&it)))
    }

    fn stop_shot(&mut self, shot: u64) {
        if self.stage.population.world.get::<Shot>(Entity(shot)).is_some() && self.may_change() {
            self.despawn(shot);
            let stopped = &mut self.stage.population.stopped;
            if let Err(place) = stopped.binary_search(&Entity(shot)) {
                stopped.insert(place, Entity(shot));
            }
        }
    }
}

fn undeclared(name: &str) -> String {
    match name {
        "depth" => "`depth` cannot be published: change `Run::depth`".into(),
        _ => format!("there is no variable `{name}`: declare it with `[variable.{name}]`"),
    }
}

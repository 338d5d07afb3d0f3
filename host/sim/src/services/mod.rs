//! The host's side of a call into a mod.

mod complaint;
mod fields;
mod functions;
mod looking;

pub use complaint::Complaint;
pub use looking::Lookout;

use crate::notice::Fault;
use crate::output::cut;
use crate::program::{BoundMod, System};
use crate::queries::{Queries, Space};
use crate::stage::Stage;
use crate::tick::Line;
use crate::world::{BuiltIn, ColumnId, Grip, Spot, TableId, World};
use emberkeep_abi::{Column, Columns, MAX_COLUMNS};
use emberkeep_api::{Body, Entity, Figure, FigureKind, Id, Kind, Look, Motor, Name, Vec2};
use emberkeep_boundary::{Census, HostFunctions, HostSide, Place, Records, Source, qualified};
use emberkeep_catalog::{ABILITY, DASH, MarkerPlan, id_of, key_token, with_bytes};
use std::cell::Cell;

/// Is told whose code is running, so that a crash or a hang can be blamed.
pub trait Witness: Send + Sync {
    /// The index of its slot and its number for the system, or else the host.
    fn running(&self, system: Option<(usize, u32)>);
}

impl Witness for () {
    fn running(&self, _: Option<(usize, u32)>) {}
}

/// Work, in steps. An event is priced with the handlers that it sets off, and a change to the room
/// with the walls and meshes that are built anew for each of its tiles.
mod steps {
    pub const ANSWER: u64 = 4;
    pub const COMPLAINT: u64 = 200;
    pub const EFFECT: u64 = 10;
    pub const EVENT: u64 = 300;
    pub const FIGURE: u64 = 40;
    pub const QUERY: u64 = 60;
    pub const SPAWN: u64 = 200;
    pub const TILE: u64 = 10;
    pub const VARIABLE: u64 = 1000;
    pub const WAITING: u64 = 50;
}

const ONLY_LOOKS: &str = "a presentation mod cannot change the game, so nothing was done";

pub struct Services<'a> {
    stage: &'a mut Stage,
    caller: &'a BoundMod,
    system: &'a System,
    /// That of the call's actors.
    table: TableId,
    /// Where the mod looks for its columns.
    columns: &'a Cell<Columns>,
    /// A buffer for `mod:name`.
    spelling: &'a mut String,
    witness: Option<&'a dyn Witness>,
    work: Cell<u64>,
    /// The undeclared stat that has just been asked for, of which the API complains next.
    unknown_stat: Option<Name>,
    pub cancelled: bool,
    line: Line<'a>,
    /// For an override, the event as it came.
    event: Vec<u8>,
    /// Of the code that an override has run.
    pub fault: Option<Box<Fault>>,
    /// For a presentation mod, the last record that it was shown.
    copy: Vec<u8>,
    open_groups: u32,
}

pub fn locate_columns(world: &mut World, system: &System, table: TableId) -> Columns {
    let mut own = [Column { bytes: std::ptr::null_mut(), stride: 0 }; MAX_COLUMNS];
    for (place, &column) in own.iter_mut().zip(&system.columns) {
        *place = world.raw(column, table);
    }
    let [body, motor, look] =
        [Body::COLUMN, Motor::COLUMN, Look::COLUMN].map(|it| world.raw(it, table));
    Columns { body, motor, look, own }
}

impl<'a> Services<'a> {
    #[inline]
    pub fn new(
        stage: &'a mut Stage,
        line: Line<'a>,
        (system, table): (&'a System, TableId),
        columns: &'a Cell<Columns>,
        spelling: &'a mut String,
        event: &[u8],
    ) -> Self {
        let caller = &line.program.mods[system.mod_index];
        let (work, unknown_stat, cancelled, fault, copy, open_groups) = Default::default();
        let witness = caller.needs_witness.then_some(line.witness);
        let event = if system.replaces.is_empty() { Vec::new() } else { event.into() };
        Self {
            stage,
            caller,
            system,
            table,
            columns,
            spelling,
            witness,
            work,
            unknown_stat,
            cancelled,
            line,
            event,
            fault,
            copy,
            open_groups,
        }
    }

    /// Ends the groups that the call has left open, which would take in other mods' figures.
    #[inline]
    pub fn close_groups(&mut self) {
        // Only a watched run has any, so this is no work.
        let (mut end, work) = (Figure::default(), self.work.get());
        end.kind = FigureKind::End;
        (0..self.open_groups).for_each(|_| with_bytes(&end, |end| self.present(end, "")));
        self.work.set(work);
    }

    /// Whether the caller may change the game. If not, it is told so.
    #[inline]
    fn may_change(&mut self) -> bool {
        if self.caller.is_onlooker {
            self.complain(ONLY_LOOKS);
        }
        !self.caller.is_onlooker
    }

    #[inline]
    fn may_write(&self, column: ColumnId) -> bool {
        !self.caller.is_onlooker || self.stage.population.world[column].is_local
    }

    /// The record itself, or a copy if the caller may not write to it.
    #[inline]
    fn lend(&mut self, column: ColumnId, spot: Spot) -> Place<'_> {
        if self.may_write(column) {
            return Place::Record(self.stage.population.world.record_mut(column, spot));
        }
        self.stage.population.world.record(column, spot).clone_into(&mut self.copy);
        Place::Record(&mut self.copy)
    }

    /// The actions as the caller sees them.
    fn grip(&self) -> &Grip {
        let Stage { output, population, .. } = &*self.stage;
        if self.caller.is_onlooker { &output.viewer } else { &population.world.seat.grip }
    }

    /// The caller's action of this name, or failing that the game's, and the text for its key.
    fn action_named(&mut self, name: &str) -> Option<(Id, Name)> {
        self.charge(steps::QUERY);
        let (id, defs) = (self.id_for(name), &self.stage.population.defs);
        let def = defs.find(id).map(|it| &defs[it]).filter(|it| it.kind == Kind::Action);
        let is_named = |it: &&str| *it == name || it.strip_prefix("emberkeep:") == Some(name);
        let Some(found) = def.map(|it| &*it.name).or([DASH, ABILITY].into_iter().find(is_named))
        else {
            self.complain(format!("there is no action `{name}`: declare it with `[action.NAME]`"));
            return None;
        };
        self.spelling.clear();
        self.spelling.extend(key_token(found));
        Some((id_of(found), Name::new(self.spelling)))
    }

    /// Says whether the time from now on is the caller's own.
    #[inline]
    pub fn blame_caller(&self, is_running: bool) {
        let system = is_running.then_some((self.system.mod_index, self.system.number));
        self.witness.inspect(|it| it.running(system));
    }

    #[inline]
    fn space(&mut self) -> (Space<'_>, &mut Queries) {
        let Stage { population, site, view, queries, .. } = self.stage;
        (Space { population, site, view, work: &self.work }, queries)
    }

    /// A stat's value, or NaN if nobody declares it.
    #[inline]
    fn or_nan(&mut self, stat: Name, value: Option<f32>) -> f32 {
        self.unknown_stat = value.is_none().then_some(stat);
        value.unwrap_or(f32::NAN)
    }

    #[inline]
    fn charge(&self, steps: u64) {
        self.work.update(|work| work + steps);
    }

    /// For going through a list of this length.
    #[inline]
    fn charge_for(&self, length: usize) {
        self.charge(length as u64);
    }

    /// Must follow anything that can add a row, since that can move a column.
    fn republish_columns(&mut self) {
        let world = &mut self.stage.population.world;
        let mut columns = locate_columns(world, self.system, self.table);
        // A presentation mod keeps to its copies.
        if self.caller.is_onlooker {
            let moved = std::mem::replace(&mut columns, self.columns.get()).own;
            let own = self.system.columns.iter().zip(columns.own.iter_mut().zip(moved));
            own.filter(|it| world[*it.0].is_local).for_each(|(_, (old, new))| *old = new);
        }
        self.columns.set(columns);
    }

    #[cold]
    fn complain(&mut self, mistake: impl ToString) {
        self.report(cut(&mistake.to_string()).to_owned(), None);
    }

    /// Whether the caller may cause one more event. If not, it is told so.
    fn may_cause_event(&mut self) -> bool {
        self.charge(steps::EVENT);
        self.may_change() && self.stage.events.spend().map_err(|it| self.complain(it)).is_ok()
    }

    #[inline]
    fn column(&self, key: u64) -> Option<ColumnId> {
        self.caller.components.get(&key).copied()
    }

    /// Leaves `mod:name` in the spelling.
    fn qualify(&mut self, name: &str) {
        self.spelling.clear();
        self.spelling.extend([&self.caller.id, ":", name]);
    }

    /// The id that a name means to the caller, whether or not anything has it.
    fn id_for(&mut self, name: &str) -> Id {
        if name.contains(':') {
            return id_of(name);
        }
        self.qualify(name);
        id_of(self.spelling)
    }

    #[cold]
    fn report_miss(&mut self, name: &str, place: (&str, u32)) {
        let full = qualified(&self.caller.id, name);
        let help = self.stage.population.defs.suggest(&self.caller.id, name);
        let help = help.map(|it| format!("; {it}")).unwrap_or_default();
        let message = format!("no enabled mod has a definition, sprite or sound `{full}`{help}");
        // It costs no work, since that must not depend on what has been reported already.
        self.stage.output.notices.problem(Some(&self.caller.id), message, Some(place));
    }

    /// The first edit of a tick has the whole room built anew.
    fn charge_for_edit(&self) {
        let site = &self.stage.site;
        let tiles = if site.has_edits() { 0 } else { site.level.terrain().tiles.len() };
        self.charge(steps::WAITING + steps::TILE * tiles as u64);
    }
}

impl HostSide for Services<'_> {
    fn take_work(&mut self) -> u64 {
        self.work.take()
    }

    fn write(&mut self, key: u64, entity: u64, bytes: &[u8]) -> Result<(), &'static str> {
        let column = self.column(key).ok_or("its component is not declared")?;
        self.may_write(column).then_some(()).ok_or(ONLY_LOOKS)?;
        self.stage.population.world.check_write(column, Entity(entity), bytes)?;
        if let Some(record) = self.insert(key, entity).record() {
            record[..bytes.len()].copy_from_slice(bytes);
        }
        Ok(())
    }

    fn write_row(&mut self, source: Source, row: u32, bytes: &[u8]) -> Result<(), &'static str> {
        let column = match source {
            Source::Body => Body::COLUMN,
            Source::Motor => Motor::COLUMN,
            Source::Look => Look::COLUMN,
            Source::Own(index) => self.system.columns[index],
        };
        // Its row is one of the copies, and is written back whether or not it has changed.
        if !self.may_write(column) {
            return Ok(());
        }
        let record = self.stage.population.world.record_mut(column, self.table.spot(row as usize));
        column.check_write(record, bytes)?;
        record[..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    fn report(&mut self, message: String, place: Option<(&str, u32)>) {
        self.charge(steps::COMPLAINT);
        self.stage.output.notices.problem(Some(&self.caller.id), message, place);
    }

    fn records(&self, key: u64) -> [Records<'_>; 2] {
        self.column(key).map(|it| self.stage.population.world.pieces(it)).unwrap_or_default()
    }

    #[inline]
    fn holdings(&self, holder: Entity) -> Option<usize> {
        let population = &self.stage.population;
        population.def_of(holder).map(|_| population.effects_of(holder).len())
    }

    fn census(&mut self) -> Census {
        self.stage.view.census(&self.stage.population)
    }

    fn sees(&self, from: Vec2, to: Vec2) -> bool {
        self.stage.site.level.walls().line_of_sight(from, to)
    }

    fn marker_plans(&self) -> &[MarkerPlan] {
        &self.stage.population.world.markers
    }

    fn is_solid(&self, marker: usize) -> bool {
        self.marker_plans().get(marker).is_some_and(|plan| self.stage.site.is_solid(plan))
    }

    fn has_edits(&self) -> bool {
        self.stage.site.has_edits()
    }
}

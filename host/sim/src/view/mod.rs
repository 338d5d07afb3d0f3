//! The bodies as queries see them: a copy that stays still while systems run.

mod group;
mod presence;

pub use group::Group;
pub use presence::{
    Presence, agent_id, at_rest, layer_bits, length, mask_of, mobility, swept_bounds,
};

use crate::stage::Stage;
use crate::world::{BuiltIn, World};
use emberkeep_api::{Body, Entity, Kind, State};

/// Shots are many and seldom looked for, so they have a group of their own, which stays empty until
/// [`Stage::thaw_shots`].
#[derive(Default)]
pub struct View {
    pub bodies: Group,
    pub shots: Group,
    /// The rows of the shots that are in play.
    pub shot_rows: Vec<u32>,
    body_rows: Vec<u32>,
    frozen: Frozen,
}

/// The body column as it was, which is far quicker to copy whole than to pick the shots out of.
#[derive(Default)]
struct Frozen {
    entities: Vec<Entity>,
    records: Vec<u8>,
    /// Whether the records hold this tick's move.
    has_moved: bool,
    is_thawed: bool,
}

impl View {
    pub fn freeze_shots(&mut self, world: &World, has_moved: bool) {
        let frozen = &mut self.frozen;
        (frozen.has_moved, frozen.is_thawed) = (has_moved, self.shot_rows.is_empty());
        if !frozen.is_thawed {
            world.all().clone_into(&mut frozen.entities);
            world[Body::COLUMN].bytes().clone_into(&mut frozen.records);
        }
    }
}

impl Stage {
    /// Takes a new copy of every body that is in play.
    pub fn capture_view(&mut self) {
        self.capture_bodies();
        self.view.freeze_shots(&self.world, false);
    }

    /// The same, but for the shots, which are only listed. [`View::freeze_shots`] must follow.
    pub fn capture_bodies(&mut self) {
        let Self { world, defs, cache, view, .. } = self;
        let (entities, any_doomed) = (world.all(), !self.pending.doomed.is_empty());
        let View { bodies, shots, shot_rows, body_rows, .. } = view;
        shot_rows.resize(entities.len(), 0);
        body_rows.resize(entities.len(), 0);
        let (mut shot_count, mut body_count, mut shot_layers, mut body_layers) = (0, 0, 0, 0);
        let records = world[Body::COLUMN].bytes().chunks_exact(Body::SIZE);
        for ((&entity, record), row) in entities.iter().zip(records).zip(0..) {
            let Some(def) = cache.def_of(entity) else { continue };
            let kind = defs.traits(def).kind;
            if !kind.is_physical() || (any_doomed && !world.entities.is_alive(entity)) {
                continue;
            }
            // Shots and creatures come in no order, so a branch here would often be mispredicted.
            let (is_shot, body) = (kind == Kind::Shot, Body::read(record));
            (shot_rows[shot_count], body_rows[body_count]) = (row, row);
            shot_count += usize::from(is_shot);
            body_count += usize::from(!is_shot);
            shot_layers |= layer_bits(body.layers, body.team) * u32::from(is_shot);
            body_layers |= layer_bits(body.layers, body.team) * u32::from(!is_shot);
        }
        shot_rows.truncate(shot_count);
        shots.clear();
        bodies.clear();
        (shots.layers, bodies.layers) = (shot_layers, body_layers);
        let room = self.level.terrain().size();
        bodies.members.extend(body_rows[..body_count].iter().map(|&row| {
            let (entity, body) = (entities[row as usize], at_rest(world.read(row as usize), room));
            let def = cache.def_of(entity).expect("it was listed for its definition");
            Presence { entity, row, def, kind: defs.traits(def).kind, body, wall: None }
        }));
    }

    /// Fills the group of shots, if any is on a layer of `mask`. No query finds one that has been
    /// despawned since, so those are left out.
    #[inline]
    pub fn thaw_shots(&mut self, mask: u32) {
        if self.view.shots.layers & mask != 0 && !self.view.frozen.is_thawed {
            self.fill_shots();
        }
    }

    fn fill_shots(&mut self) {
        let mut members = std::mem::take(&mut self.view.shots.members);
        let (frozen, room) = (&self.view.frozen, self.level.terrain().size());
        members.extend(self.view.shot_rows.iter().filter_map(|&row| {
            let entity = frozen.entities[row as usize];
            let body = Body::read(&frozen.records[row as usize * Body::SIZE..]);
            let body = if frozen.has_moved { body } else { at_rest(body, room) };
            let def = self.def_of_living(entity)?;
            Some(Presence { entity, row, def, kind: Kind::Shot, body, wall: None })
        }));
        (self.view.shots.members, self.view.frozen.is_thawed) = (members, true);
    }

    /// The body in a row as it is now, if it is in play.
    #[inline(always)]
    pub fn presence(&self, row: u32) -> Option<Presence> {
        let entity = self.world.all()[row as usize];
        let def = self.def_of_living(entity)?;
        let (kind, body) = (self.defs.traits(def).kind, self.world.read(row as usize));
        kind.is_physical().then_some(Presence { entity, row, def, kind, body, wall: None })
    }
}

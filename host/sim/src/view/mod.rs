//! The bodies as queries see them, which stay still while systems run.

mod group;
mod lazy;
mod presence;

pub use group::Group;
pub use presence::{
    MAX_SPEED, Presence, STEP, STILL, agent_id, at_rest, layer_bits, length, limited, mask_of,
    proxy, swept_bounds,
};

use crate::frame::TreeBox;
use crate::population::Population;
use crate::world::{BuiltIn, TableId, World};
use emberkeep_api::{Body, Entity, Kind, State, Vec2};
use emberkeep_boundary::Census;
use emberkeep_spatial::{AHEAD, Aabb};
use lazy::Lazy;

const TEAMS: usize = 4;

/// Shots are many and seldom looked for, so a group of them is made only for a query that needs it, from
/// the world and its trail. It comes out the same whenever that is.
#[derive(Default)]
pub struct View {
    pub bodies: Group,
    /// For each team.
    shots: [Lazy<Group>; TEAMS],
    /// Layer bits that no shot is on.
    not_of_shots: u32,
    /// Before the move, the size of the room that the shots are held within.
    room: Option<Vec2>,
}

impl View {
    /// The bodies that are no shots, and then the shots of each team.
    pub const GROUPS: usize = 1 + TEAMS;

    /// Takes a new copy of every body that is in play, but for the shots.
    pub fn capture_bodies(&mut self, population: &Population, room: Vec2) {
        let Population { world, defs, .. } = population;
        let [main, _] = world.pieces(Body::COLUMN);
        let rows = main.entities.iter().zip(main.bytes.chunks_exact(Body::SIZE)).enumerate();
        self.bodies.refill(|members| {
            members.extend(rows.filter_map(|(row, (&entity, record))| {
                main.entities.get(row + AHEAD).inspect(|&&it| population.ask_for(it));
                let def = population.def_of_living(entity)?;
                let (kind, spot) = (defs.traits(def).kind, TableId::Main.spot(row));
                let body = at_rest(Body::read(record), room);
                kind.is_physical().then_some(Presence { entity, spot, def, kind, body })
            }));
        });
    }

    /// Has queries see the shots as they are now, before their move.
    pub fn capture_shots(&mut self, world: &mut World, room: Vec2) {
        let changed = world.trail.changed.iter().filter_map(|it| world.get::<Body>(it.0));
        let layers =
            changed.fold(!self.not_of_shots, |all, it| all | layer_bits(it.layers, it.team));
        self.note_flight(world, layers);
        self.room = Some(room);
    }

    /// The same after their move. `layers` has all that they are on.
    pub fn note_flight(&mut self, world: &mut World, layers: u32) {
        (self.not_of_shots, self.room) = (!layers, None);
        self.shots.iter_mut().for_each(Lazy::outdate);
        world.trail.clear();
    }

    /// For when entities may have become shots unannounced.
    pub fn forget_shots(&mut self) {
        self.not_of_shots = 0;
    }

    /// It has every layer bit that a shot is on.
    #[inline]
    pub fn shot_layers(&self) -> u32 {
        !self.not_of_shots
    }

    /// The group of this number, if it may have anything on a layer of `mask`.
    #[inline]
    pub fn group(&self, population: &Population, number: usize, mask: u32) -> Option<&Group> {
        let Some(team) = number.checked_sub(1) else { return Some(&self.bodies) };
        let fill = |group: &mut Group| group.refill(|it| self.list_shots(population, team, it));
        ((self.shot_layers() & mask).to_le_bytes()[team] != 0).then(|| self.shots[team].get(fill))
    }

    pub fn group_mut(
        &mut self,
        population: &Population,
        number: usize,
        mask: u32,
    ) -> Option<&mut Group> {
        self.group(population, number, mask)?;
        number.checked_sub(1).map_or(Some(&mut self.bodies), |team| self.shots[team].built_mut())
    }

    #[inline]
    pub fn groups<'a>(
        &'a self,
        population: &'a Population,
        mask: u32,
    ) -> impl Iterator<Item = &'a Group> {
        let count = if self.shot_layers() & mask == 0 { 1 } else { Self::GROUPS };
        (0..count).filter_map(move |number| self.group(population, number, mask))
    }

    fn list_shots(&self, population: &Population, team: usize, members: &mut Vec<Presence>) {
        let (world, spot) = (&population.world, TableId::Shots.spot(0));
        let ([_, shots], is_of_team) =
            (world.pieces(Body::COLUMN), |it: &(Entity, Body)| it.1.team as usize == team);
        // Another thread may be writing the record of one that is in the trail.
        let same = shots.entities.iter().zip(shots.bytes.chunks_exact(Body::SIZE));
        let same = same.filter(|it| !world.trail.has(*it.0)).map(|it| (*it.0, Body::read(it.1)));
        let same = same.filter(is_of_team).filter(|it| world.entities.is_alive(it.0));
        let changed = world.trail.changed.iter().filter_map(|&(it, body)| Some((it, body?)));
        members.extend(same.chain(changed.filter(is_of_team)).filter_map(|(entity, body)| {
            let body = self.room.map_or(body, |room| at_rest(body, room));
            let def = population.def_of_existing(entity)?;
            Some(Presence { entity, spot, def, kind: Kind::Shot, body })
        }));
        members.sort_unstable_by_key(|it| it.entity);
    }

    pub fn census(&self, population: &Population) -> Census {
        let count = |bit: usize| self.groups(population, u32::MAX).map(|it| it.counts[bit]).sum();
        std::array::from_fn(|team| std::array::from_fn(|layer| count(8 * team + layer)))
    }

    pub fn tree_boxes(&self) -> impl Iterator<Item = TreeBox> {
        let nodes = self.bodies.tree(u32::MAX).into_iter().flat_map(|it| it.node_bounds());
        nodes.map(|(Aabb { min, max }, depth)| TreeBox { min, max, depth })
    }
}

//! What the bodies met on this tick's move: each other, and walls.

use super::flight::{Flight, Landing};
use super::motion::Bump;
use super::seekers::{Interest, Seeker, Seekers};
use crate::combat::is_vulnerable;
use crate::events::EventQueue;
use crate::lifecycle::despawn;
use crate::notice::Notices;
use crate::population::Population;
use crate::share::{Tasks, both};
use crate::stats::{motion, stat};
use crate::view::{Presence, View};
use emberkeep_api::{Body, Checks, Damage, Entity, HitWall, Identity, Name, Shot, Touch, Vec2};
use emberkeep_catalog::stats::KNOCKBACK;
use emberkeep_spatial::{Contact, Pair, WallHit, WallId, contact, prefetch, sweep};

/// A heap has the square of its bodies in pairs, and each would be an event. All or none are met,
/// so that the order in which they were found cannot matter.
const MAX_PAIRS: usize = 1 << 20;
const PAIRS_PER_TASK: usize = 256;
/// Their records are asked for together.
const MEETINGS_AT_ONCE: usize = 32;

/// Two bodies that really met.
struct Meeting {
    seeker: Seeker,
    fraction: f32,
    other: Entity,
    contact: Contact,
}

#[derive(Default)]
pub struct Collisions {
    seekers: Seekers,
    pairs: Vec<Pair>,
    tasks: Tasks<Vec<Meeting>>,
    meetings: Vec<Meeting>,
}

impl Collisions {
    /// How many pairs met in the last tick.
    pub fn meetings(&self) -> usize {
        self.meetings.len()
    }

    /// Finds who met whom, in a room of this size.
    pub fn find(
        &mut self,
        population: &mut Population,
        view: &mut View,
        flight: &Flight,
        room: Vec2,
        notices: &mut Notices,
    ) {
        let Self { seekers, pairs, tasks, meetings } = self;
        let is_large = view.bodies.members.len() > PAIRS_PER_TASK;
        let build_tree = || _ = is_large.then(|| view.bodies.tree(u32::MAX));
        both(is_large, || seekers.gather(population, view, flight, room), build_tree);
        let (search, mut checks) = (&seekers.all, Checks::default());
        checks.bvh = search.sifted_out;
        meetings.clear();
        for number in 0..View::GROUPS {
            let group = view.group_mut(population, number, search.wanted);
            let Some(tree) = group.and_then(|it| it.tree_mut(search.wanted)) else { continue };
            let made = tree.pairs_up_to(MAX_PAIRS, &search.probes, pairs);
            let Some(group) = view.group(population, number, search.wanted) else { continue };
            // A search that was cut short has made at least that many checks.
            checks.bvh += made.map_or(MAX_PAIRS as u64, |it| it.bvh);
            checks.brute_force +=
                (search.probes.len() as u64 + search.sifted_out) * group.members.len() as u64;
            if made.is_none() {
                let message = format!(
                    "bodies pass through each other while over {MAX_PAIRS} pairs of them touch"
                );
                notices.problem(None, message, None);
            }
            let found = tasks.run(pairs.len(), PAIRS_PER_TASK, |range, found| {
                let both = |pair: &Pair| {
                    (search.seekers[pair.probe as usize], &group.members[pair.item as usize])
                };
                let (pairs, world) = (pairs[range].iter().map(both), &population.world);
                for (seeker, other) in pairs.clone() {
                    prefetch(Some(other));
                    seeker.spot().inspect(|&it| world.ask_for_body(it));
                }
                pairs
                    .clone()
                    .filter_map(|it| it.0.spot())
                    .for_each(|it| population.ask_for(world.entity_at(it)));
                found.extend(
                    pairs.filter_map(|(seeker, other)| narrow(population, view, seeker, other)),
                );
            });
            found.iter_mut().for_each(|it| meetings.append(it));
        }
        population.world.update_global(|global: &mut Checks| *global = checks);

        meetings.sort_unstable_by(|a, b| {
            a.seeker
                .cmp(&b.seeker)
                .then(a.fraction.total_cmp(&b.fraction))
                .then(a.other.cmp(&b.other))
        });
    }

    /// Acts on what was found, and on the walls that were met.
    pub fn resolve(
        &self,
        population: &mut Population,
        events: &mut EventQueue,
        view: &View,
        landings: impl Iterator<Item = Landing>,
        bumps: impl Iterator<Item = Bump>,
    ) {
        for some in self.meetings.chunks(MEETINGS_AT_ONCE) {
            let shots = some
                .iter()
                .filter_map(|it| it.seeker.spot())
                .map(|it| population.world.entity_at(it));
            population.ask_for_all(shots.chain(some.iter().map(|it| it.other)));
            some.iter().for_each(|meeting| meet(population, events, view, meeting));
        }
        landings.for_each(|landing| land(population, events, landing));
        for (index, wall) in bumps {
            let it = &view.bodies.members[index];
            hit_wall(
                population,
                events,
                it,
                wall,
                it.body.velocity.reject_from_normalized(wall.normal),
            );
        }
    }
}

/// Sweeps a pair by their relative motion, so that no speed tunnels.
#[inline]
fn narrow(population: &Population, view: &View, seeker: Seeker, b: &Presence) -> Option<Meeting> {
    let (a, defs) =
        (body_of(population, view, seeker).filter(|a| a.entity != b.entity)?, &population.defs);
    let impact = a.with_collider(defs, a.body.previous, |first| {
        b.with_collider(defs, b.body.previous, |second| {
            sweep(first, a.travel() - b.travel(), second)
        })
    })?;
    let overlap = (seeker.interest == Interest::Sense).then(|| {
        a.with_collider(defs, a.body.position, |first| {
            b.with_collider(defs, b.body.position, |second| contact(first, second))
        })
    });
    let contact = overlap.flatten().unwrap_or(Contact { normal: impact.normal, depth: 0.0 });
    Some(Meeting { seeker, fraction: impact.fraction, other: b.entity, contact })
}

/// The body of a seeker that has not been despawned.
#[inline]
fn body_of(population: &Population, view: &View, seeker: Seeker) -> Option<Presence> {
    if let Some(spot) = seeker.spot() {
        return Presence::at(population, spot);
    }
    let it = view.bodies.members[seeker.index as usize];
    population.world.entities.is_alive(it.entity).then_some(it)
}

fn meet(
    population: &mut Population,
    events: &mut EventQueue,
    view: &View,
    &Meeting { seeker, other, contact, .. }: &Meeting,
) {
    let Some(it) = body_of(population, view, seeker) else { return };
    match seeker.interest {
        Interest::Sense => events.emit(|touch: &mut Touch| {
            (touch.entity, touch.by) = (it.entity, other);
            (touch.normal, touch.depth) = (contact.normal, contact.depth);
        }),
        _ if !is_vulnerable(population, population.whole_of(other)) => {}
        Interest::Strike => strike(population, events, &it, other),
        Interest::ContactDamage => {
            let amount = motion(population, it.entity, it.def).contact_damage;
            let force = stat(population, it.entity, KNOCKBACK);
            let attacker = population.whole_of(it.entity);
            events.emit(|damage: &mut Damage| {
                *damage = Damage::new(other, amount, attacker, const { Name::new("contact") });
                (damage.source, damage.knockback) = (it.entity, -contact.normal * force);
            });
        }
    }
}

fn strike(population: &mut Population, events: &mut EventQueue, it: &Presence, part: Entity) {
    let (shot, victim) = (population.world.get::<Shot>(it.entity), population.whole_of(part));
    let Some(mut shot) = shot.filter(|shot| !shot.struck.contains(&victim)) else { return };
    let owner = population.world.read::<Identity>(it.spot).owner;
    events.emit(|damage: &mut Damage| {
        *damage = Damage::new(part, shot.damage, owner, const { Name::new("shot") });
        damage.source = it.entity;
        damage.knockback = it.body.velocity.normalize_or_zero() * shot.knockback;
    });
    let Some(pierce) = shot.pierce.checked_sub(1) else {
        return despawn(population, events, it.entity);
    };
    shot.pierce = pierce;
    shot.struck.push_evicting(victim);
    population.world.set(it.entity, &shot);
}

/// Bounces a shot, or ends it, unless a hit has.
fn land(
    population: &mut Population,
    events: &mut EventQueue,
    Landing { spot, wall, is_spent }: Landing,
) {
    let Some(it) = Presence::at(population, spot) else { return };
    let mut bounced = false;
    if let Some(wall) = wall {
        population.world.update(it.entity, |shot: &mut Shot| {
            bounced = shot.bounces > 0;
            if bounced {
                shot.bounces -= 1;
                shot.struck.clear();
            }
        });
        let velocity = it.body.velocity;
        hit_wall(
            population,
            events,
            &it,
            wall,
            if bounced { velocity.reflect(wall.normal) } else { velocity },
        );
    }
    if is_spent || !bounced {
        despawn(population, events, it.entity);
    }
}

fn hit_wall(
    population: &mut Population,
    events: &mut EventQueue,
    it: &Presence,
    wall: WallHit,
    velocity_after: Vec2,
) {
    population.world.update(it.entity, |body: &mut Body| body.velocity = velocity_after);
    let (world, speed) = (&population.world, (-it.body.velocity.dot(wall.normal)).max(0.0));
    events.emit(|hit: &mut HitWall| {
        (hit.entity, hit.by) = (it.entity, world.read::<Identity>(it.spot).owner);
        (hit.normal, hit.speed) = (wall.normal, speed);
        if let WallId::Obstacle(obstacle) = wall.wall {
            let marker = world.markers.iter().position(|it| it.obstacles.contains(&obstacle.0));
            hit.marker = marker.map(|index| index as u32);
        }
    });
}

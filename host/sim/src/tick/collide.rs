//! What the bodies met on this tick's move: each other, and walls.

use super::flight::{Flight, Landing};
use crate::stage::Stage;
use crate::view::{Presence, mask_of, swept_bounds};
use emberkeep_api::{
    Body, Checks, Damage, Entity, Filter, HitWall, Identity, Layers, Name, Shot, Touch, Vec2,
};
use emberkeep_spatial::{Aabb, Contact, Pair, Probe, WallHit, WallId, contact, sweep};

/// A heap has the square of its bodies in pairs, and each would be an event. All or none are met,
/// so that the order in which they were found cannot matter.
const MAX_PAIRS: usize = 1 << 20;

/// Why a body looks for others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interest {
    Strike,
    ContactDamage,
    Sense,
}

/// A body that looks for others. They meet them in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Seeker {
    is_shot: bool,
    /// A shot's row, or another body's place in the view.
    index: u32,
    interest: Interest,
}

/// The bodies that look for others, each with its probe.
#[derive(Default)]
pub struct Seekers {
    seekers: Vec<Seeker>,
    probes: Vec<Probe>,
    /// The union of the probes' masks.
    wanted: u32,
}

impl Seekers {
    pub fn clear(&mut self) {
        self.seekers.clear();
        self.probes.clear();
        self.wanted = 0;
    }

    #[inline]
    pub fn add(&mut self, interest: Interest, is_shot: bool, index: u32, bounds: Aabb, of: Filter) {
        let mask = mask_of(&of);
        self.wanted |= mask;
        self.seekers.push(Seeker { is_shot, index, interest });
        self.probes.push(Probe { bounds, mask });
    }

    #[inline]
    pub fn add_senses(&mut self, is_shot: bool, index: u32, bounds: Aabb, body: &Body) {
        if body.senses != Layers::NONE {
            self.add(Interest::Sense, is_shot, index, bounds, Filter::all(body.senses));
        }
    }
}

/// Two bodies that really met.
struct Meeting {
    seeker: Seeker,
    fraction: f32,
    other: Entity,
    contact: Contact,
}

#[derive(Default)]
pub struct Buffers {
    pairs: Vec<Pair>,
    meetings: Vec<Meeting>,
}

impl Stage {
    pub(super) fn collide(&mut self, buffers: &mut Buffers, flight: &mut Flight) {
        let seekers = &mut flight.seekers;
        self.add_seekers(seekers);
        self.thaw_shots(seekers.wanted);
        let mut checks = Checks::default();
        buffers.meetings.clear();
        for among_shots in [false, true] {
            let group = if among_shots { &mut self.view.shots } else { &mut self.view.bodies };
            if group.prepare(seekers.wanted) {
                let made = group.tree.pairs_up_to(MAX_PAIRS, &seekers.probes, &mut buffers.pairs);
                if let Some(made) = made {
                    checks.bvh += made.bvh;
                    checks.brute_force += made.brute_force;
                    self.narrow(among_shots, seekers, buffers);
                } else {
                    // The search was cut short, after at least this many checks.
                    checks.bvh += MAX_PAIRS as u64;
                    checks.brute_force += (seekers.probes.len() * group.members.len()) as u64;
                    let message = format!(
                        "bodies pass through each other while over {MAX_PAIRS} pairs of them touch"
                    );
                    self.output.notices.problem(None, message, None);
                }
            }
        }
        self.world.update_global(|global: &mut Checks| *global = checks);

        buffers.meetings.sort_unstable_by(|a, b| {
            a.seeker
                .cmp(&b.seeker)
                .then(a.fraction.total_cmp(&b.fraction))
                .then(a.other.cmp(&b.other))
        });
        buffers.meetings.iter().for_each(|meeting| self.meet(meeting));
        flight.landings.iter().for_each(|&landing| self.land(landing));
        for index in 0..self.view.bodies.members.len() {
            if let Some(wall) = self.view.bodies.members[index].wall {
                let it = self.view.bodies.members[index];
                self.hit_wall(&it, wall, it.body.velocity.reject_from_normalized(wall.normal));
            }
        }
    }

    /// Adds the bodies that are no shots.
    fn add_seekers(&self, seekers: &mut Seekers) {
        for (it, index) in self.view.bodies.members.iter().zip(0..) {
            let bounds = swept_bounds(&it.body);
            if self.motion(it.entity, it.def).contact_damage >= f32::MIN_POSITIVE {
                let foes = Filter::hostile_to(it.body.team);
                seekers.add(Interest::ContactDamage, false, index, bounds, foes);
            }
            seekers.add_senses(false, index, bounds, &it.body);
        }
    }

    /// The body of a seeker that has not been despawned.
    #[inline]
    fn body_of(&self, Seeker { is_shot, index, .. }: Seeker) -> Option<Presence> {
        if is_shot {
            return self.presence(index);
        }
        let it = self.view.bodies.members[index as usize];
        self.world.entities.is_alive(it.entity).then_some(it)
    }

    /// Sweeps each pair by their relative motion, so that no speed tunnels.
    fn narrow(&self, among_shots: bool, seekers: &Seekers, buffers: &mut Buffers) {
        let group = if among_shots { &self.view.shots } else { &self.view.bodies };
        for pair in &buffers.pairs {
            let seeker = seekers.seekers[pair.probe as usize];
            let Some(a) = self.body_of(seeker) else { continue };
            let b = &group.members[pair.item as usize];
            let impact = a.with_collider(&self.defs, a.body.previous, |first| {
                let relative = a.travel() - b.travel();
                b.with_collider(&self.defs, b.body.previous, |second| {
                    sweep(first, relative, second)
                })
            });
            let Some(impact) = impact.filter(|_| a.entity != b.entity) else { continue };
            let overlap = (seeker.interest == Interest::Sense).then(|| {
                a.with_collider(&self.defs, a.body.position, |first| {
                    b.with_collider(&self.defs, b.body.position, |second| contact(first, second))
                })
            });
            let contact =
                overlap.flatten().unwrap_or(Contact { normal: impact.normal, depth: 0.0 });
            let (fraction, other) = (impact.fraction, b.entity);
            buffers.meetings.push(Meeting { seeker, fraction, other, contact });
        }
    }

    fn meet(&mut self, &Meeting { seeker, other, contact, .. }: &Meeting) {
        let Some(it) = self.body_of(seeker) else { return };
        match seeker.interest {
            Interest::Sense => self.events.emit(|touch: &mut Touch| {
                (touch.entity, touch.by) = (it.entity, other);
                (touch.normal, touch.depth) = (contact.normal, contact.depth);
            }),
            _ if !self.is_vulnerable(self.whole_of(other)) => {}
            Interest::Strike => self.strike(&it, other),
            Interest::ContactDamage => {
                let amount = self.motion(it.entity, it.def).contact_damage;
                let force = self.stat(it.entity, crate::catalog::stats::KNOCKBACK);
                let attacker = self.whole_of(it.entity);
                self.events.emit(|damage: &mut Damage| {
                    *damage = Damage::new(other, amount, attacker, const { Name::new("contact") });
                    (damage.source, damage.knockback) = (it.entity, -contact.normal * force);
                });
            }
        }
    }

    fn strike(&mut self, it: &Presence, part: Entity) {
        let (shot, victim) = (self.world.get::<Shot>(it.entity), self.whole_of(part));
        let Some(mut shot) = shot.filter(|shot| !shot.struck.contains(&victim)) else { return };
        let owner = self.world.read::<Identity>(it.row as usize).owner;
        self.events.emit(|damage: &mut Damage| {
            *damage = Damage::new(part, shot.damage, owner, const { Name::new("shot") });
            damage.source = it.entity;
            damage.knockback = it.body.velocity.normalize_or_zero() * shot.knockback;
        });
        let Some(pierce) = shot.pierce.checked_sub(1) else { return self.despawn(it.entity) };
        shot.pierce = pierce;
        shot.struck.push_evicting(victim);
        self.world.set(it.entity, &shot);
    }

    /// Bounces a shot, or ends it, unless a hit has.
    fn land(&mut self, Landing { row, wall, is_spent }: Landing) {
        let Some(it) = self.presence(row) else { return };
        let mut bounced = false;
        if let Some(wall) = wall {
            self.world.update(it.entity, |shot: &mut Shot| {
                bounced = shot.bounces > 0;
                if bounced {
                    shot.bounces -= 1;
                    shot.struck.clear();
                }
            });
            let velocity = it.body.velocity;
            self.hit_wall(
                &it,
                wall,
                if bounced { velocity.reflect(wall.normal) } else { velocity },
            );
        }
        if is_spent || !bounced {
            self.despawn(it.entity);
        }
    }

    fn hit_wall(&mut self, it: &Presence, wall: WallHit, velocity_after: Vec2) {
        self.world.update(it.entity, |body: &mut Body| body.velocity = velocity_after);
        let (world, speed) = (&self.world, (-it.body.velocity.dot(wall.normal)).max(0.0));
        self.events.emit(|hit: &mut HitWall| {
            (hit.entity, hit.by) = (it.entity, world.read::<Identity>(it.row as usize).owner);
            (hit.normal, hit.speed) = (wall.normal, speed);
            if let WallId::Obstacle(obstacle) = wall.wall {
                let marker = world.markers.iter().position(|it| it.obstacles.contains(&obstacle.0));
                hit.marker = marker.map(|index| index as u32);
            }
        });
    }
}

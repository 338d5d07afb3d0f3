//! What the bodies met on this tick's move: each other, and walls.

use crate::stage::Stage;
use crate::view::{Presence, mask_of};
use emberkeep_api::{
    Body, Checks, Damage, Entity, Filter, HitWall, Identity, Name, Shot, Touch, Vec2,
};
use emberkeep_spatial::{Contact, Pair, Probe, WallHit, WallId, contact, sweep};

/// A shot with less range than this left is spent, in tiles.
const SPENT: f32 = 1e-3;
/// A heap has the square of its bodies in pairs, and each would be an event. All or none are met,
/// so that the order in which they were found cannot matter.
const MAX_PAIRS: usize = 1 << 20;

/// Why a body looks for others.
#[derive(Clone, Copy, PartialEq)]
enum Interest {
    Strike,
    ContactDamage(f32),
    Sense,
}

/// A body that looks for others, and where it is in the view.
#[derive(Clone, Copy)]
struct Seeker {
    interest: Interest,
    is_shot: bool,
    index: u32,
}

/// Two bodies that really met.
struct Meeting {
    seeker: u32,
    fraction: f32,
    other: Entity,
    contact: Contact,
}

#[derive(Default)]
pub struct Buffers {
    seekers: Vec<Seeker>,
    probes: Vec<Probe>,
    pairs: Vec<Pair>,
    meetings: Vec<Meeting>,
}

impl Stage {
    pub(super) fn collide(&mut self, buffers: &mut Buffers) {
        let wanted = self.gather_probes(buffers);
        let mut checks = Checks::default();
        buffers.meetings.clear();
        for among_shots in [false, true] {
            let group = if among_shots { &mut self.view.shots } else { &mut self.view.bodies };
            if group.prepare(wanted) {
                let made = group.tree.pairs(&buffers.probes, &mut buffers.pairs);
                checks.bvh += made.bvh;
                checks.brute_force += made.brute_force;
                if buffers.pairs.len() <= MAX_PAIRS {
                    self.narrow(among_shots, buffers);
                } else {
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
        for meeting in &buffers.meetings {
            self.meet(buffers.seekers[meeting.seeker as usize], meeting);
        }
        for index in 0..self.view.shots.members.len() {
            self.land_shot(index);
        }
        for index in 0..self.view.bodies.members.len() {
            if let Some(wall) = self.view.bodies.members[index].wall {
                let it = self.view.bodies.members[index];
                self.hit_wall(&it, wall, it.body.velocity.reject_from_normalized(wall.normal));
            }
        }
    }

    /// Returns the union of the probes' masks.
    fn gather_probes(&self, Buffers { seekers, probes, .. }: &mut Buffers) -> u32 {
        seekers.clear();
        probes.clear();
        let mut wanted = 0;
        for (group, is_shot) in [(&self.view.bodies, false), (&self.view.shots, true)] {
            for (it, index) in group.members.iter().zip(0..) {
                let mut seek = |interest, filter: Filter| {
                    let mask = mask_of(&filter);
                    wanted |= mask;
                    seekers.push(Seeker { interest, is_shot, index });
                    probes.push(Probe { bounds: it.swept_bounds(), mask });
                };
                let foes = Filter::hostile_to(it.body.team);
                if is_shot {
                    seek(Interest::Strike, foes);
                } else if let damage @ f32::MIN_POSITIVE.. =
                    self.motion(it.entity, it.def).contact_damage
                {
                    seek(Interest::ContactDamage(damage), foes);
                }
                if it.body.senses.0 != 0 {
                    seek(Interest::Sense, Filter::all(it.body.senses));
                }
            }
        }
        wanted
    }

    fn presence(&self, is_shot: bool, index: u32) -> &Presence {
        &(if is_shot { &self.view.shots } else { &self.view.bodies }).members[index as usize]
    }

    /// Sweeps each pair by their relative motion, so that no speed tunnels.
    fn narrow(&self, among_shots: bool, buffers: &mut Buffers) {
        for pair in &buffers.pairs {
            let seeker = buffers.seekers[pair.probe as usize];
            let a = self.presence(seeker.is_shot, seeker.index);
            let b = self.presence(among_shots, pair.item);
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
            let (seeker, fraction) = (pair.probe, impact.fraction);
            buffers.meetings.push(Meeting { seeker, fraction, other: b.entity, contact });
        }
    }

    fn meet(&mut self, seeker: Seeker, &Meeting { other, contact, .. }: &Meeting) {
        let it = *self.presence(seeker.is_shot, seeker.index);
        if !self.world.entities.is_alive(it.entity) {
            return;
        }
        match seeker.interest {
            Interest::Sense => self.events.emit(|touch: &mut Touch| {
                (touch.entity, touch.by) = (it.entity, other);
                (touch.normal, touch.depth) = (contact.normal, contact.depth);
            }),
            _ if !self.is_vulnerable(self.whole_of(other)) => {}
            Interest::Strike => self.strike(&it, other),
            Interest::ContactDamage(amount) => {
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

    /// Uses up a shot's range, and bounces it or ends it at a wall.
    #[inline]
    fn land_shot(&mut self, index: usize) {
        let it = &self.view.shots.members[index];
        let (entity, flown, wall) = (it.entity, it.travel().length(), it.wall);
        let (mut spent, mut bounced) = (false, false);
        self.world.update(entity, |shot: &mut Shot| {
            shot.range -= flown;
            bounced = wall.is_some() && shot.bounces > 0;
            if bounced {
                shot.bounces -= 1;
                shot.struck.clear();
            }
            spent = shot.range.is_nan() || shot.range < SPENT;
        });
        if let Some(wall) = wall.filter(|_| self.world.entities.is_alive(entity)) {
            let it = self.view.shots.members[index];
            let after =
                if bounced { it.body.velocity.reflect(wall.normal) } else { it.body.velocity };
            self.hit_wall(&it, wall, after);
        }
        if spent || (wall.is_some() && !bounced) {
            self.despawn(entity);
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

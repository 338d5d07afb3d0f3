//! Health, shots, and the upgrades and statuses that change them.

use crate::{Entity, List, State, Timer};

/// Given to each entity whose definition has `health`. Only these take [`Damage`](crate::Damage).
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
#[state(name = "emberkeep:Health", __check = check_health)]
#[non_exhaustive]
pub struct Health {
    /// What is left.
    pub current: f32,
    /// The `health` stat. The host keeps it up to date.
    pub max: f32,
    /// Until then it takes no damage, and shots pass through it.
    pub safe_until: Timer,
}

impl Health {
    /// How full it is, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        if self.max > 0.0 { (self.current / self.max).clamp(0.0, 1.0) } else { 0.0 }
    }
}

#[inline]
fn check_health(health: &Health) -> Option<&'static str> {
    (!(health.current.is_finite() && health.max.is_finite())).then_some("health must be finite")
}

/// Flies until it has hit a foe or a wall, or has gone its range. It never tunnels.
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
#[state(name = "emberkeep:Shot")]
#[non_exhaustive]
pub struct Shot {
    /// What each hit deals.
    pub damage: f32,
    /// How many more tiles it flies.
    pub range: f32,
    /// The speed that a hit gives a body of mass 1.
    pub knockback: f32,
    /// How many more foes it passes through.
    pub pierce: u16,
    /// How many more walls it bounces off.
    pub bounces: u16,
    /// The last foes that it passed through, which it does not hit again.
    pub struck: List<Entity, 4>,
}

/// Marks an entity as an upgrade or status that another holds. Despawn it to take it away.
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
#[state(name = "emberkeep:Effect", __access = ReadOnly)]
#[non_exhaustive]
pub struct Effect {
    /// Who has it.
    pub holder: Entity,
    /// How many times over.
    pub stacks: u32,
    /// When it wears off, if it does.
    pub until: Option<Timer>,
}

/// Makes a body one with another: a segment, a limb, a weak spot. See
/// [`Cx::spawn_part`](crate::Cx::spawn_part).
///
/// To a mod that knows nothing of parts, the whole is one creature of an odd shape:
///
/// - Damage and statuses that a part is given go to the whole, and its contact damage is the whole's.
/// - A piercing shot hits the whole once, and [`Cx::overlapping`](crate::Cx::overlapping) finds it once.
/// - A query that finds a part names the whole, at the part's place. Counts leave parts out.
/// - A part is on the team of its whole, and is despawned after it.
#[derive(State, Clone, Copy, Debug, Default, PartialEq)]
#[state(name = "emberkeep:Part")]
#[non_exhaustive]
pub struct Part {
    /// What it is a part of, which is not itself a part.
    pub whole: Entity,
}

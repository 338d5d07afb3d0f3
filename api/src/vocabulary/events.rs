//! The events that the host sends or acts on.

use crate::{Entity, Event, Id, Name, Outcome, State, Vec2};

/// The run began. The rules answer by entering a room and spawning a hero.
#[derive(Event, Clone, Copy, Debug)]
#[event(name = "emberkeep:RunStarted")]
#[non_exhaustive]
pub struct RunStarted {}

/// The run is over, and no tick follows this one. A modifier can cancel it.
#[derive(Event, Clone, Copy, Debug)]
#[event(name = "emberkeep:RunEnded")]
#[non_exhaustive]
pub struct RunEnded {
    /// How it went.
    pub outcome: Outcome,
}

/// A new room is in place, empty but for what lasts from room to room.
#[derive(Event, Clone, Copy, Debug)]
#[event(name = "emberkeep:RoomEntered")]
#[non_exhaustive]
pub struct RoomEntered {
    /// Its definition, unless it was generated.
    pub room: Option<Id>,
}

/// An entity was spawned, or an upgrade or status was first given.
#[derive(Event, Clone, Copy, Debug)]
#[event(name = "emberkeep:Spawned")]
#[non_exhaustive]
pub struct Spawned {
    /// The new entity.
    pub entity: Entity,
    /// Its owner.
    pub by: Entity,
    /// Its definition.
    pub id: Id,
}

/// An entity is going. Its components can be read until the tick ends.
#[derive(Event, Clone, Copy, Debug)]
#[event(name = "emberkeep:Despawned")]
#[non_exhaustive]
pub struct Despawned {
    /// The entity.
    pub entity: Entity,
    /// Its owner.
    pub by: Entity,
    /// Its definition.
    pub id: Id,
}

/// A body ran into a wall, a door, a pit's edge or the edge of the map.
#[derive(Event, Clone, Copy, Debug)]
#[event(name = "emberkeep:HitWall")]
#[non_exhaustive]
pub struct HitWall {
    /// The body.
    pub entity: Entity,
    /// Its owner.
    pub by: Entity,
    /// Points out of the wall.
    pub normal: Vec2,
    /// How fast it was going into the wall, in tiles a second. A graze is near zero.
    pub speed: f32,
    /// The [`Marker::index`](crate::Marker::index) of the door or wall object, if it was one.
    pub marker: Option<u32>,
}

/// A body overlaps one on a layer that it senses. It is sent at each tick while they do.
///
/// ```
/// # use emberkeep_api::prelude::*;
/// /// For a prop with `senses = ["creatures"]`.
/// fn pick_up(cx: &mut Cx, touch: &Touch, _: &mut (), _: &()) {
///     if cx.hero() == Some(touch.by) {
///         cx.add_score(100);
///         cx.despawn(touch.entity);
///     }
/// }
/// ```
#[derive(Event, Clone, Copy, Debug)]
#[event(name = "emberkeep:Touch")]
#[non_exhaustive]
pub struct Touch {
    /// The body that senses.
    pub entity: Entity,
    /// The body that it touches.
    pub by: Entity,
    /// The way to push `entity` to part them.
    pub normal: Vec2,
    /// How far.
    pub depth: f32,
}

/// Something with [`Health`](crate::Health) is hurt. Modifiers can change it or cancel it.
///
/// ```
/// # use emberkeep_api::prelude::*;
/// # fn example(cx: &mut Cx, victim: Entity, trap: Entity) {
/// let damage = Damage::new(victim, 3.0, cx.owner_of(trap), "spikes");
/// cx.emit(damage.with_source(trap).with_knockback(vec2(0.0, -6.0)));
/// # }
/// ```
#[derive(Event, Clone, Copy, Debug)]
#[event(name = "emberkeep:Damage")]
#[non_exhaustive]
pub struct Damage {
    /// The victim.
    pub entity: Entity,
    /// The attacker, or [`Entity::NONE`].
    pub by: Entity,
    /// What touched the victim: a shot, a prop, an upgrade, a status, or the attacker itself. A
    /// shot that this hit spent can still be read.
    pub source: Entity,
    /// The health lost.
    pub amount: f32,
    /// The velocity that it gives a victim of mass 1.
    pub knockback: Vec2,
    /// What sort it is. The host deals `"shot"` and `"contact"`.
    pub sort: Name,
    /// The body that was struck: the victim, or a [`Part`](crate::Part) of it. The host sets this.
    pub part: Entity,
}

impl Damage {
    /// Damage to send with [`Cx::emit`](crate::Cx::emit).
    pub fn new(victim: Entity, amount: f32, by: Entity, sort: impl Into<Name>) -> Self {
        Self { entity: victim, by, source: by, amount, sort: sort.into(), ..State::initial() }
    }

    /// Dealt through this shot, prop, upgrade or status.
    pub fn with_source(self, source: Entity) -> Self {
        Self { source, ..self }
    }

    /// Giving a victim of mass 1 this velocity.
    pub fn with_knockback(self, knockback: Vec2) -> Self {
        Self { knockback, ..self }
    }
}

/// Health ran out, and the entity is despawned. If a modifier cancels this, it lives.
///
/// Its components, team and stats can be read until the tick ends.
///
/// ```
/// # use emberkeep_api::prelude::*;
/// fn second_wind(cx: &mut Cx, death: &mut Died, _: &mut (), _: &()) {
///     cx.cancel();
///     cx.heal(death.entity, 4.0);
///     cx.despawn(cx.this());
/// }
/// ```
#[derive(Event, Clone, Copy, Debug)]
#[event(name = "emberkeep:Died")]
#[non_exhaustive]
pub struct Died {
    /// The victim.
    pub entity: Entity,
    /// The killer, or [`Entity::NONE`].
    pub by: Entity,
    /// The victim's definition.
    pub id: Id,
    /// Where it fell.
    pub position: Vec2,
}

/// [`Cx::heal`](crate::Cx::heal) gave health back. It has already, so modifying this does nothing.
#[derive(Event, Clone, Copy, Debug)]
#[event(name = "emberkeep:Healed")]
#[non_exhaustive]
pub struct Healed {
    /// Who was healed.
    pub entity: Entity,
    /// The healer.
    pub by: Entity,
    /// The health gained, which is more than zero.
    pub amount: f32,
}

/// The player answered [`Cx::offer`](crate::Cx::offer).
#[derive(Event, Clone, Copy, Debug)]
#[event(name = "emberkeep:Chosen")]
#[non_exhaustive]
pub struct Chosen {
    /// The title of the offer.
    pub title: Name,
    /// The option taken.
    pub option: Id,
}

/// Ground is marked as dangerous for this tick: all within `radius` of the line between two places.
///
/// [`Cx::telegraph_line`](crate::Cx::telegraph_line) and its kin send it, so that a bot or an ally
/// can heed the same warnings as the player.
#[derive(Event, Clone, Copy, Debug)]
#[event(name = "emberkeep:Telegraph")]
#[non_exhaustive]
pub struct Telegraph {
    /// Who gives the warning.
    pub by: Entity,
    /// One end of the line.
    pub from: Vec2,
    /// The other; for a circle, the same place.
    pub to: Vec2,
    /// How far the danger reaches from the line.
    pub radius: f32,
}

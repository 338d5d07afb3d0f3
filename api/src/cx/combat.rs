//! Shots, damage, stats, upgrades and statuses.

use super::{Cx, IntoId, all};
use crate::glue::call;
use crate::{
    Body, Damage, Died, Effect, Entity, Healed, Health, Kind, Motor, Name, Positioned, Seconds,
    StatShare, Vec2, math,
};

/// # Combat
impl Cx {
    /// Fires a shot from [`me`](Self::me), at the `speed` of its definition.
    ///
    /// ```
    /// # use emberkeep_api::prelude::*;
    /// # fn example(cx: &mut Cx, aim: Vec2) {
    /// for direction in math::fan(aim, 3, 0.2) {
    ///     let shot = cx.fire("arrow", direction);
    ///     cx.update(shot, |shot: &mut Shot| shot.pierce += 1);
    /// }
    /// # }
    /// ```
    #[track_caller]
    pub fn fire(&mut self, shot: impl IntoId, direction: Vec2) -> Entity {
        let Some(from) = self.position_of(self.me()) else { return Entity::NONE };
        self.fire_from(self.me(), shot, from, direction)
    }

    /// Fires a shot that belongs to `owner` from any place.
    #[track_caller]
    pub fn fire_from(
        &mut self,
        owner: Entity,
        shot: impl IntoId,
        place: impl Positioned,
        direction: Vec2,
    ) -> Entity {
        let shot = self.spawn_for(owner, shot, place);
        let velocity = direction.normalize_or(Vec2::X) * self.stat(shot, "speed");
        self.update(shot, |body: &mut Body| body.velocity = velocity);
        shot
    }

    /// Hurts an entity in the name of [`me`](Self::me), with [`this`](Self::this) as the source.
    /// To have a mine or a turret hurt in its owner's name, or to add knock-back, emit a [`Damage`].
    pub fn damage(&mut self, victim: Entity, amount: f32, sort: impl Into<Name>) {
        self.emit(Damage::new(victim, amount, self.me(), sort).with_source(self.this()));
    }

    /// Whether a hit is an attack: dealt by a shot, by the attacker itself, or by anything that is
    /// tagged `weapon`. Burns, blasts and thorns are not, so they set off no effect of a hit.
    pub fn is_attack(&self, hit: &Damage) -> bool {
        hit.sort == "shot"
            || hit.source == hit.by
            || self.has_tag(hit.source, "weapon")
            || self.kind_of(hit.source) == Some(Kind::Shot)
    }

    /// In a modifier, cancels a hit and ends the shot that dealt it, however far that could pierce.
    pub fn block(&mut self, hit: &Damage) {
        self.cancel();
        call!(self.host, stop_shot(hit.source.0));
    }

    /// Has [`me`](Self::me) kill an entity, whatever its health. A modifier can cancel the [`Died`].
    pub fn kill(&mut self, victim: Entity) {
        let entity = self.whole_of(victim);
        if let (Some(id), Some(position)) = (self.id_of(entity), self.position_of(entity)) {
            self.emit(Died { entity, by: self.me(), id, position });
        }
    }

    /// Knocks a creature back, or pulls it in: one of mass 1 gains this velocity, which dies away.
    #[track_caller]
    pub fn push(&mut self, entity: Entity, velocity: Vec2) {
        let mass = self.stat(entity, "mass");
        self.update(entity, |it: &mut Motor| it.push += velocity / mass);
    }

    /// Gives health back, up to the most that it can have, and sends [`Healed`].
    #[track_caller]
    pub fn heal(&mut self, entity: Entity, amount: f32) {
        let Some(before) = self.get::<Health>(entity) else { return };
        let current = before.max.min(before.current + amount);
        self.set(entity, Health { current, ..before });
        if current > before.current {
            self.emit(Healed { entity, by: self.me(), amount: current - before.current });
        }
    }

    /// Keeps an entity from all damage for at least this long.
    pub fn protect(&mut self, entity: Entity, time: Seconds) {
        let until = self.after(time);
        self.update(entity, |it: &mut Health| it.safe_until = it.safe_until.max(until));
    }

    /// Stops a creature thinking for at least this long.
    pub fn stun(&mut self, entity: Entity, time: Seconds) {
        let until = self.after(time);
        self.update(entity, |it: &mut Motor| it.stunned_until = it.stunned_until.max(until));
    }

    /// An entity's stat: its base, plus every `add`, times every `multiply` of what it holds.
    ///
    /// A stat that no enabled mod declares is reported, and gives 0. To read one of a mod that may
    /// be absent, declare it too, with an empty `[stat.NAME]`.
    #[inline]
    #[track_caller]
    pub fn stat(&self, entity: Entity, stat: impl Into<Name>) -> f32 {
        self.declared_stat(call!(self.host, stat(entity.0, stat.into().0)))
    }

    /// What each upgrade and status that an entity holds does to a stat, after its
    /// [base](Self::base_stat).
    pub fn stat_shares(&self, entity: Entity, stat: &str) -> Vec<StatShare> {
        let share = |effect| {
            let (id, stacks) = (self.id_of(effect)?, self.get::<Effect>(effect)?.stacks as f32);
            let each =
                |table| self.field(id, &format!("{table}.{stat}")).map(|it| it.number as f32);
            let (add, multiply) = (each("add"), each("multiply"));
            add.or(multiply)?;
            let multiply = multiply.map_or(1.0, |each| math::pow(each, stacks));
            Some(StatShare { id, add: add.unwrap_or(0.0) * stacks, multiply })
        };
        self.effects_of(entity).into_iter().filter_map(share).collect()
    }

    #[inline]
    #[track_caller]
    pub(super) fn declared_stat(&self, answer: f32) -> f32 {
        if answer.is_nan() {
            let mistake =
                "no enabled mod declares this stat: check its spelling, or add `[stat.NAME]`";
            self.host.refuse(mistake, std::panic::Location::caller());
            return 0.0;
        }
        answer
    }

    /// Gives one more stack of an upgrade, for good. Returns the upgrade's own entity.
    #[track_caller]
    pub fn give(&mut self, holder: Entity, upgrade: impl IntoId) -> Entity {
        self.attach(holder, upgrade, 0)
    }

    /// Gives up to this many more stacks of an upgrade or status, for good.
    #[track_caller]
    pub fn give_stacks(&mut self, holder: Entity, id: impl IntoId, stacks: u32) {
        let Some(it) = self.definition(id) else { return };
        for _ in 0..stacks.min(it.max_stacks) {
            if self.give(holder, it.id) == Entity::NONE {
                break;
            }
        }
    }

    /// Whether an entity has fewer than the `max_stacks` of an upgrade or status.
    #[track_caller]
    pub fn has_room_for(&self, holder: Entity, id: impl IntoId) -> bool {
        self.definition(id).is_some_and(|it| self.stacks_of(holder, it.id) < it.max_stacks)
    }

    /// Whether an upgrade is of use to a holder, by its `applies_to`.
    #[track_caller]
    pub fn applies_to(&self, upgrade: impl IntoId, holder: Entity) -> bool {
        upgrade.into_id(self).is_some_and(|id| call!(self.host, applies_to(id.0, holder.0)))
    }

    /// Gives one more stack of a status, owned by [`me`](Self::me), and makes it last this long.
    ///
    /// ```
    /// # use emberkeep_api::prelude::*;
    /// # fn example(cx: &mut Cx, hit: &Damage) {
    /// cx.inflict(hit.entity, "upgrades:poisoned", Seconds(4.0));
    /// if cx.stacks_of(hit.entity, "upgrades:poisoned") >= 5 {
    ///     cx.stun(hit.entity, Seconds(1.0));
    /// }
    /// # }
    /// ```
    #[track_caller]
    pub fn inflict(&mut self, holder: Entity, status: impl IntoId, time: Seconds) -> Entity {
        self.attach(holder, status, time.ticks().max(1))
    }

    #[track_caller]
    fn attach(&mut self, holder: Entity, id: impl IntoId, ticks: u32) -> Entity {
        let Some(id) = id.into_id(self) else { return Entity::NONE };
        Entity(call!(self.host, attach(holder.0, id.0, ticks, self.me().0)))
    }

    /// The entities of the upgrades and statuses that an entity holds. Each has an [`Effect`].
    pub fn effects_of(&self, holder: Entity) -> Vec<Entity> {
        all(|sink| call!(self.host, effects(holder.0, sink)))
    }

    /// How many times an entity holds an upgrade or status.
    #[track_caller]
    pub fn stacks_of(&self, holder: Entity, id: impl IntoId) -> u32 {
        self.effect(holder, id).and_then(|held| self.get::<Effect>(held)).map_or(0, |it| it.stacks)
    }

    /// The entity of an upgrade or status, if `holder` has it.
    #[track_caller]
    pub fn effect(&self, holder: Entity, id: impl IntoId) -> Option<Entity> {
        let id = Some(id.into_id(self)?);
        self.effects_of(holder).into_iter().find(|&effect| self.id_of(effect) == id)
    }

    /// Takes away every stack of an upgrade or status. Returns whether there were any.
    #[track_caller]
    pub fn take_away(&mut self, holder: Entity, id: impl IntoId) -> bool {
        self.effect(holder, id).map(|effect| self.despawn(effect)).is_some()
    }
}

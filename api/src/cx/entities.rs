//! Spawning, and the components of any entity.

use super::{Cx, IntoId, all};
use crate::glue::{call, expect_declared};
use crate::state::Access;
use crate::{Body, Component, Entity, Identity, Kind, Name, Part, Positioned, Seconds, Team, Vec2};
use std::panic::Location;

/// # Entities
impl Cx {
    /// Spawns a hero, enemy, shot or prop. It first thinks at the next tick.
    ///
    /// An unknown id, or a spawn past the entity limit, is reported and gives [`Entity::NONE`].
    ///
    /// ```
    /// # use emberkeep_api::prelude::*;
    /// # fn example(cx: &mut Cx, death: &Died) {
    /// let coin = cx.spawn("coin", death.position);
    /// let toss = cx.random_direction() * 3.0;
    /// cx.update(coin, |body: &mut Body| body.velocity = toss);
    /// # }
    /// ```
    #[track_caller]
    pub fn spawn(&mut self, id: impl IntoId, place: impl Positioned) -> Entity {
        self.spawn_for(Entity::NONE, id, place)
    }

    /// Spawns something that belongs to `owner`. It joins its owner's team, unless it is a hero, or
    /// a prop with a `team` of its own.
    #[track_caller]
    pub fn spawn_for(&mut self, owner: Entity, id: impl IntoId, place: impl Positioned) -> Entity {
        let position = place.position();
        if !position.is_finite() {
            self.host.refuse("a position must be finite", Location::caller());
            return Entity::NONE;
        }
        let Some(id) = id.into_id(self) else { return Entity::NONE };
        Entity(call!(self.host, spawn(id.0, position.x, position.y, owner.0)))
    }

    /// Spawns a [`Part`] of `whole`, which owns it. Move it as any other body.
    ///
    /// Define it as a `prop` with `layers = ["creatures"]`, so that it is hit and found as one.
    #[track_caller]
    pub fn spawn_part(&mut self, whole: Entity, id: impl IntoId, place: impl Positioned) -> Entity {
        let whole = self.whole_of(whole);
        let (part, team) = (self.spawn_for(whole, id, place), self.team_of(whole));
        self.set(part, Part { whole });
        self.update(part, |body: &mut Body| body.team = team);
        part
    }

    /// What an entity is a [`Part`] of, or else the entity itself.
    pub fn whole_of(&self, entity: Entity) -> Entity {
        self.get::<Part>(entity).map_or(entity, |part| part.whole)
    }

    /// Takes an entity out of play, with its upgrades and statuses.
    pub fn despawn(&mut self, entity: Entity) {
        call!(self.host, despawn(entity.0));
    }

    /// Whether an entity exists, and is not being despawned.
    pub fn is_alive(&self, entity: Entity) -> bool {
        call!(self.host, is_alive(entity.0))
    }

    /// A copy of an entity's component, if it has one.
    #[inline]
    #[track_caller]
    pub fn get<T: Component>(&self, entity: Entity) -> Option<T> {
        self.host.get(entity)
    }

    /// Gives an entity a component, or replaces the one that it has.
    #[inline]
    #[track_caller]
    pub fn set<T: Component>(&mut self, entity: Entity, value: T) {
        const {
            assert!(
                !matches!(T::ACCESS, Access::ReadOnly),
                "only the host writes this component: read it with `cx.get`"
            )
        };
        self.host.set(entity, &value);
    }

    /// Changes an entity's component, if it has one.
    #[inline]
    #[track_caller]
    pub fn update<T: Component>(&mut self, entity: Entity, change: impl FnOnce(&mut T)) {
        if let Some(mut value) = self.get(entity) {
            change(&mut value);
            self.set(entity, value);
        }
    }

    /// Takes a component from an entity when the tick ends.
    #[track_caller]
    pub fn remove<T: Component>(&mut self, entity: Entity) {
        const {
            assert!(
                matches!(T::ACCESS, Access::Free),
                "an entity cannot do without this component: use `cx.despawn`"
            )
        };
        expect_declared(call!(self.host, remove(T::KEY, entity.0)), T::NAME, "component");
    }

    /// Every living entity that has a component.
    #[track_caller]
    pub fn entities_with<T: Component>(&self) -> Vec<Entity> {
        let mut declared = false;
        let entities = all(|sink| declared = call!(self.host, entities(T::KEY, sink)));
        expect_declared(declared, T::NAME, "component");
        entities
    }

    /// Every living entity of a definition. It looks through the whole world.
    #[track_caller]
    pub fn entities_of(&self, id: impl IntoId) -> Vec<Entity> {
        let id = id.into_id(self);
        self.entities_where(|it| Some(it.id) == id)
    }

    /// Every living entity that `owner` fired, summoned or inflicted. It looks through the whole
    /// world.
    pub fn owned_by(&self, owner: Entity) -> Vec<Entity> {
        self.entities_where(|it| it.owner == owner)
    }

    fn entities_where(&self, wanted: impl Fn(Identity) -> bool) -> Vec<Entity> {
        let mut entities = self.entities_with::<Identity>();
        entities.retain(|&entity| self.get(entity).is_some_and(&wanted));
        entities
    }

    /// What an entity is, while it exists.
    pub fn kind_of(&self, entity: Entity) -> Option<Kind> {
        Some(self.definition(self.id_of(entity)?)?.kind)
    }

    /// Whose side an entity is on. One that is gone is neutral.
    pub fn team_of(&self, entity: Entity) -> Team {
        self.get::<Body>(entity).unwrap_or_default().team
    }

    /// Where an entity is now.
    pub fn position_of(&self, entity: Entity) -> Option<Vec2> {
        self.get::<Body>(entity).map(|body| body.position)
    }

    /// Who fired, summoned or inflicted an entity, or [`Entity::NONE`].
    pub fn owner_of(&self, entity: Entity) -> Entity {
        self.get::<Identity>(entity).unwrap_or_default().owner
    }

    /// How long ago an entity was spawned or given.
    pub fn age_of(&self, entity: Entity) -> Seconds {
        self.get::<Identity>(entity).map_or(Seconds(0.0), |identity| self.since(identity.born))
    }

    /// Whether an entity's definition lists a tag.
    pub fn has_tag(&self, entity: Entity, tag: impl Into<Name>) -> bool {
        call!(self.host, has_tag(entity.0, tag.into().0))
    }

    /// The one value of a component that belongs to the whole run, or its default.
    ///
    /// ```
    /// # use emberkeep_api::prelude::*;
    /// #[derive(State, Default)]
    /// struct Toll { deaths: u32 }
    ///
    /// fn register(game: &mut Registry) {
    ///     game.component::<Toll>();
    ///     game.on(|cx, _: &Died| cx.update_global(|toll: &mut Toll| toll.deaths += 1));
    ///     game.on(|cx, _: &RunEnded| cx.report("Deaths", cx.global::<Toll>().deaths));
    /// }
    /// ```
    #[track_caller]
    pub fn global<T: Component>(&self) -> T {
        self.get(self.world).unwrap_or_else(T::initial)
    }

    /// Changes a [`global`](Self::global).
    #[track_caller]
    pub fn update_global<T: Component>(&mut self, change: impl FnOnce(&mut T)) {
        let mut value = self.global();
        change(&mut value);
        self.set(self.world, value);
    }
}

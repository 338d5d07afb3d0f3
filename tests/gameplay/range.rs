//! A shooting range: the hero at the west of a bare room, and dummies to try things on.

use crate::yard::{arena, yard};
use emberkeep_api::{Body, Entity, Health, Offer, Vec2, vec2};
use emberkeep_tests::{Game, Plan, Scratch};

pub const HERO: Vec2 = vec2(6.0, 10.0);
/// Straight ahead of the hero, within range.
pub const AHEAD: Vec2 = vec2(11.0, 10.0);

/// A stranger's mod, which no base mod has heard of.
pub const DUMMIES: &str = r#"
[enemy.dummy]
health = 1000
mass = 1e6

[enemy.straw]
health = 1
stats = { gems = 3, hearts = 0, score = 70 }

[enemy.cactus]
health = 1000
contact_damage = 1

[shot.dart]
damage = 1
radius = 0.2
"#;

pub fn range(upgrades: &[&str]) -> Game {
    range_under(arena(), upgrades)
}

pub fn range_under(plan: Plan, upgrades: &[&str]) -> Game {
    let scratch = Scratch::default();
    let mut game = yard(plan.with_mod(scratch.data_mod("range", DUMMIES)), HERO, &[]);
    upgrades.iter().for_each(|upgrade| game.give(upgrade));
    game
}

pub trait Marksman {
    /// Fires once, which takes a tick, and gives every bolt in the air.
    fn shoot(&mut self, aim: Vec2) -> Vec<(Entity, Body)>;
    /// Fires once to the east, and waits until no bolt is left.
    fn shoot_and_wait(&mut self);
    fn lost(&self, entity: Entity) -> f32;
    /// Sets an entity's health, which takes a tick.
    fn set_health(&mut self, entity: Entity, current: f32);
    fn offer(&self) -> Offer;
    /// Every text that the last tick drew.
    fn texts(&mut self) -> Vec<String>;
}

impl Marksman for Game {
    fn shoot(&mut self, aim: Vec2) -> Vec<(Entity, Body)> {
        self.input(|it| (it.aim, it.fire) = (aim, true));
        self.run(1);
        self.input(|_| {});
        self.bodies("hero:bolt")
    }

    fn shoot_and_wait(&mut self) {
        assert!(!self.shoot(Vec2::X).is_empty());
        assert!(self.run_until(300, |game| game.bodies("hero:bolt").is_empty()));
    }

    fn lost(&self, entity: Entity) -> f32 {
        self.health(entity).map(|health| health.max - health.current).unwrap()
    }

    fn set_health(&mut self, entity: Entity, current: f32) {
        self.edit(entity, "emberkeep:Health", |health: &mut Health| health.current = current);
        self.run(1);
    }

    fn offer(&self) -> Offer {
        self.sim.inspect(self.sim.root(), "emberkeep:Offer").unwrap_or_default()
    }

    fn texts(&mut self) -> Vec<String> {
        self.sim.scene(false).figures.into_iter().map(|shown| shown.text).collect()
    }
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32) {
    assert!((actual - expected).abs() <= 0.01 * expected.abs(), "{actual} is not {expected}");
}

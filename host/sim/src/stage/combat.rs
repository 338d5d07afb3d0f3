//! What the host does about damage and death.

use super::Stage;
use emberkeep_api::{Body, Damage, Died, Entity, Health, Look, Motor, Timer};

/// How long a hit shows, in ticks.
const FLASH: u32 = 5;
/// What is left to something whose death was cancelled, if the modifier gave it nothing.
const SPARED_HEALTH: f32 = 1.0;

impl Stage {
    /// Whether an entity can be hurt now.
    #[inline]
    pub fn is_vulnerable(&self, entity: Entity) -> bool {
        let exposed = |it: Health| it.current > 0.0 && it.safe_until.0 <= self.world.tick;
        self.def_of_living(entity).is_some() && self.world.get(entity).is_some_and(exposed)
    }

    pub fn take_damage(&mut self, damage: &Damage) {
        let victim = damage.entity;
        let Some(def) = self.def_of_living(victim) else { return };
        let mut left = 0.0;
        self.world.update(victim, |health: &mut Health| {
            // `max` also turns a NaN into no damage.
            health.current = (health.current - damage.amount.max(0.0)).max(0.0);
            left = health.current;
        });
        let flash_until = Timer(self.world.tick + FLASH);
        self.world.update(damage.part, |look: &mut Look| look.flash_until = flash_until);
        let push = damage.knockback / self.motion(victim, def).mass;
        self.world.update(victim, |motor: &mut Motor| {
            motor.push =
                Some(motor.push + push).filter(|sum| sum.is_finite()).unwrap_or(motor.push);
        });
        if left == 0.0 {
            let id = self.defs.traits(def).id;
            let position = self.world.get::<Body>(victim).unwrap_or_default().position;
            self.events.emit(|died: &mut Died| {
                (died.entity, died.by, died.id, died.position) = (victim, damage.by, id, position);
            });
        }
    }

    pub fn spare(&mut self, entity: Entity) {
        self.world.update(entity, |health: &mut Health| {
            if health.current <= 0.0 {
                health.current = SPARED_HEALTH.min(health.max);
            }
        });
    }
}

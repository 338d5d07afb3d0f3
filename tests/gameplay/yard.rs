//! A bare room to try one creature in, and ways to watch what it does.

use emberkeep_api::{Body, Entity, Health, Motor, Plane, TICKS_PER_SECOND, Vec2};
use emberkeep_tests::{Game, Plan, Scratch};

pub const SECOND: u32 = TICKS_PER_SECOND;

/// The arena's rules in 32 by 20 open tiles, but for walls of `[x, y, width, height]`.
pub fn yard(plan: Plan, hero: Vec2, walls: &[[f32; 4]]) -> Game {
    let object = |class: &str, area: [f32; 4]| {
        let [x, y, width, height] = area.map(|tiles| tiles * 16.0);
        format!(r#"<object type="{class}" x="{x}" y="{y}" width="{width}" height="{height}"/>"#)
    };
    let walls: String = walls.iter().map(|&wall| object("wall", wall)).collect();
    let start = object("hero", [hero.x, hero.y, 0.0, 0.0]);
    let map = format!(
        r#"<map version="1.10" orientation="orthogonal" width="32" height="20" tilewidth="16"
        tileheight="16"><objectgroup id="1" name="objects">{start}{walls}</objectgroup></map>"#
    );
    let scratch = Scratch::default();
    let mut game = plan.map(scratch.write("yard.tmx", map)).start();
    game.sim.set_watched(true);
    game.place(game.hero(), hero);
    game.run(1);
    game
}

pub fn arena() -> Plan {
    Plan::new("arena")
}

/// Shots that appeared in one tick.
pub struct Volley {
    pub shots: Vec<(Entity, Body)>,
    /// For how many ticks before it the ground had been marked.
    pub warning: u32,
}

impl Volley {
    /// The mean direction of its shots.
    pub fn heading(&self) -> Vec2 {
        self.shots.iter().map(|(_, shot)| shot.velocity).sum::<Vec2>().normalize()
    }

    /// The mean place of its shots.
    pub fn center(&self) -> Vec2 {
        self.shots.iter().map(|(_, shot)| shot.position).sum::<Vec2>() / self.shots.len() as f32
    }
}

pub trait Watch {
    fn position(&self, entity: Entity) -> Vec2;
    fn velocity(&self, entity: Entity) -> Vec2;
    fn is_stunned(&self, entity: Entity) -> bool;
    fn is_hero_hurt(&self) -> bool;
    /// Whether the last tick drew anything on the ground.
    fn is_warning(&mut self) -> bool;
    /// Runs until more of a definition appear.
    fn next_volley(&mut self, name: &str) -> Volley;
    /// Lets shots pass through the hero, so that a pattern stays whole.
    fn shield_hero(&mut self);
}

impl Watch for Game {
    fn position(&self, entity: Entity) -> Vec2 {
        self.body(entity).expect("it still exists").position
    }

    fn velocity(&self, entity: Entity) -> Vec2 {
        self.body(entity).expect("it still exists").velocity
    }

    fn is_stunned(&self, entity: Entity) -> bool {
        let motor: Motor = self.sim.inspect(entity, "emberkeep:Motor").unwrap();
        motor.stunned_until.0 > self.sim.ticks()
    }

    fn is_hero_hurt(&self) -> bool {
        self.health(self.hero()).unwrap().fraction() < 1.0
    }

    fn is_warning(&mut self) -> bool {
        self.sim.scene(false).figures.iter().any(|shown| shown.figure.0.plane == Plane::Ground)
    }

    #[track_caller]
    fn next_volley(&mut self, name: &str) -> Volley {
        let (old, mut warning, mut quiet) = (self.bodies(name), 0, 0);
        for _ in 0..40 * SECOND {
            self.run(1);
            let mut shots = self.bodies(name);
            shots.retain(|(shot, _)| old.iter().all(|(known, _)| known != shot));
            if !shots.is_empty() {
                return Volley { shots, warning };
            }
            // A mood can take a tick to change, between a warning and its attack.
            (warning, quiet) = match self.is_warning() {
                true => (warning + 1, 0),
                false if quiet == 0 => (warning, 1),
                false => (0, 1),
            };
        }
        panic!("no {name} appeared among {:?}", self.sim.status().alive);
    }

    fn shield_hero(&mut self) {
        self.edit(self.hero(), "emberkeep:Health", |it: &mut Health| it.safe_until.0 = u32::MAX);
    }
}

//! The wyrm's numbers in `data/cinder-wyrm.toml`.

use emberkeep_api::prelude::*;

#[derive(State, Default)]
pub enum Attack {
    #[default]
    Breath,
    Spit,
    Dive,
    Meteors,
}

#[derive(Tuning)]
pub struct WyrmTuning {
    /// How it fights in each phase.
    tempers: List<Temper, 4>,
    /// How far from its foe it circles, in tiles.
    #[tuning(min = 0, max = 100)]
    pub orbit: f32,
    /// A jet of flame that sweeps across its foe.
    pub breath: Breath,
    /// Fireballs, each aimed afresh.
    pub spit: Stream,
    /// A charge that leaves a wake of embers.
    pub dive: Dive,
    /// Rocks that fall where its foe stands.
    pub meteors: Stream,
}

impl WyrmTuning {
    pub fn temper(&self, phase: u8) -> Option<&Temper> {
        self.tempers.get(usize::from(phase)).or(self.tempers.last())
    }

    pub fn stream(&self, attack: Attack) -> &Stream {
        match attack {
            Attack::Breath => &self.breath.stream,
            Attack::Spit => &self.spit,
            Attack::Dive => &self.dive.stream,
            Attack::Meteors => &self.meteors,
        }
    }
}

#[derive(Tuning)]
pub struct Temper {
    /// What it picks from.
    pub attacks: List<Attack, 8>,
    /// How long it shows an attack before making it.
    #[tuning(min = 0, max = 10_000)]
    pub wind_up: Seconds,
    /// How long it circles between attacks.
    #[tuning(min = 0, max = 10_000)]
    pub circling: Seconds,
}

#[derive(Tuning)]
pub struct Stream {
    /// The shot or prop that it gives off.
    pub of: Id,
    /// How often.
    #[tuning(min = 0, max = 10_000)]
    pub every: Seconds,
    /// For how long.
    #[tuning(min = 0.05, max = 10_000)]
    pub lasts: Seconds,
}

#[derive(Tuning)]
pub struct Breath {
    /// What it pours out, and for how long.
    pub stream: Stream,
    /// The angle that it sweeps, in degrees.
    #[tuning(min = 0, max = 360)]
    pub arc: f32,
    /// How far it burns, in tiles.
    #[tuning(min = 0, max = 100)]
    pub reach: f32,
    /// How many tongues of flame it has side by side.
    #[tuning(max = 16)]
    pub tongues: u32,
    /// The angle between them, in degrees.
    #[tuning(min = 0, max = 180)]
    pub spread: f32,
}

#[derive(Tuning)]
pub struct Dive {
    /// What it pours out, and for how long.
    pub stream: Stream,
    /// In tiles a second.
    #[tuning(min = 0, max = 1000)]
    pub speed: f32,
    /// How many embers fly from a wall that it crashes into.
    #[tuning(max = 256)]
    pub splash: u32,
    /// How long the crash stuns it.
    #[tuning(min = 0, max = 10_000)]
    pub stun: Seconds,
    /// How squarely it must hit a wall to crash: 0 is a graze, and 1 is head on.
    #[tuning(min = 0, max = 1)]
    pub squareness: f32,
}

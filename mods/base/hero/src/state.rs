//! What the host keeps for the hero, and its colour.

use emberkeep_api::prelude::*;

pub const EMBER: Color = Color::hex(0xffc23c);

#[derive(State, Default)]
pub struct Hero {
    pub dash_ready: Timer,
    pub dash_ends: Timer,
    /// The way that it last moved, which is the way that it dashes.
    pub heading: Vec2,
    pub reloaded: Timer,
    pub blink_ends: Timer,
    pub is_equipped: bool,
    /// What its weapon last fired.
    pub last_shot: Option<Id>,
}

#[derive(Tuning)]
pub struct HeroTuning {
    /// What it fires while it holds no weapon. The shot takes the hero's stats.
    pub shot: Id,
    /// How long nothing can hurt it after a hit.
    #[tuning(max = 10)]
    pub mercy: Seconds,
    /// How fast it dashes, in tiles a second.
    #[tuning(min = 0, max = 100)]
    pub dash_speed: f32,
    /// How long a dash lasts.
    #[tuning(max = 2)]
    pub dash_time: Seconds,
    /// How long nothing can hurt it from the start of a dash.
    #[tuning(max = 2)]
    pub dash_safety: Seconds,
    /// The weapon, ability and upgrades that it starts with.
    pub gear: List<Id, 8>,
}

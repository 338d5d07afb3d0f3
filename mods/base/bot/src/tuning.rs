//! The numbers in `data/bot.toml`.

use emberkeep_api::prelude::*;

#[derive(Tuning)]
pub struct BotTuning {
    /// The time between its decisions.
    #[tuning(max = 5)]
    pub reaction: Seconds,
    /// How far ahead it imagines where things will be.
    #[tuning(min = 0.1, max = 5)]
    pub foresight: Seconds,
    /// How far away it notices danger and loot, in tiles.
    #[tuning(min = 1, max = 100)]
    pub sight: f32,
    /// The most that its aim is off, in degrees.
    #[tuning(min = 0, max = 180)]
    pub aim_error: f32,
    /// How many tiles it likes between itself and the nearest enemy.
    #[tuning(min = 0, max = 100)]
    pub keep_away: f32,
    /// The gap that it likes between itself and danger, in tiles.
    #[tuning(min = 0.01, max = 10)]
    pub margin: f32,
    /// How often a second its attention lapses, and it sees no danger. Without these it is hardly
    /// ever hit, and says little about how a person would fare.
    #[tuning(min = 0, max = 60)]
    pub lapses: f32,
    /// How long a lapse lasts.
    #[tuning(max = 60)]
    pub lapse: Seconds,
    /// The share of its upgrades that it wants from the pool `attacks`.
    #[tuning(min = 0, max = 1)]
    pub attack_share: f32,
    /// How many of the nearest shots, and of the nearest enemies, it keeps in mind.
    #[tuning(max = 100)]
    pub attention: u32,
    /// What being hit at once costs, where going just the way it wishes is worth 1.
    #[tuning(min = 0, max = 1000)]
    pub hit_cost: f32,
    /// What a step that ends on telegraphed ground costs.
    #[tuning(min = 0, max = 1000)]
    pub warning_cost: f32,
    /// It dashes when even its best step costs this much.
    #[tuning(min = 0, max = 1000)]
    pub dash_at: f32,
    /// How much it likes to circle its prey, where keeping its distance is 1.
    #[tuning(min = 0, max = 10)]
    pub circling: f32,
    /// It uses its ability on a foe that is within this many tiles.
    #[tuning(min = 0, max = 100)]
    pub ability_range: f32,
}

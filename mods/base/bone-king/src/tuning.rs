//! The numbers in `data/bone-king.toml`.

use emberkeep_api::prelude::*;

#[derive(State, Default)]
pub enum Move {
    #[default]
    Cleave,
    Crown,
    Muster,
    March,
    Skulls,
    Whirl,
}

#[derive(Tuning)]
pub struct KingTuning {
    /// For each phase, the moves that he makes in turn.
    pub routines: List<List<Move, 8>, 4>,
    /// How far from his foe the way through a ring or rank can be, in tiles.
    #[tuning(min = 0, max = 100)]
    pub opening_range: f32,
    /// Aimed fans.
    pub cleave: Fan,
    /// Rings with a way through.
    pub crown: Ring,
    /// Calls up his guard.
    pub muster: Muster,
    /// Ranks that cross the room, with a way through.
    pub march: Rank,
    /// Big shots that bounce.
    pub skulls: Fan,
    /// Turning spokes.
    pub whirl: Ring,
}

impl KingTuning {
    pub fn rhythm(&self, of: Move) -> &Rhythm {
        match of {
            Move::Cleave => &self.cleave.rhythm,
            Move::Crown => &self.crown.rhythm,
            Move::Muster => &self.muster.rhythm,
            Move::March => &self.march.rhythm,
            Move::Skulls => &self.skulls.rhythm,
            Move::Whirl => &self.whirl.rhythm,
        }
    }
}

#[derive(Tuning)]
pub struct Rhythm {
    /// How long the first volley is shown before it comes.
    #[tuning(min = 0, max = 10_000)]
    pub wind_up: Seconds,
    /// How many volleys there are.
    #[tuning(min = 1, max = 1000)]
    pub beats: u32,
    /// The time between them.
    #[tuning(min = 0, default = Seconds::ZERO, max = 10_000)]
    pub interval: Seconds,
    /// How long he walks afterwards.
    #[tuning(min = 0, max = 10_000)]
    pub rest: Seconds,
    /// Whether he aims each volley afresh.
    #[tuning(default = true)]
    pub tracks: bool,
}

#[derive(Tuning)]
pub struct Fan {
    /// When it strikes, and how often.
    pub rhythm: Rhythm,
    /// What it is made of.
    pub shot: Id,
    /// How many the first volley has. Each after it has one more.
    #[tuning(max = 64)]
    pub count: u32,
    /// The angle between them, in degrees.
    #[tuning(min = 0, max = 180)]
    pub spread: f32,
}

#[derive(Tuning)]
pub struct Ring {
    /// When it strikes, and how often.
    pub rhythm: Rhythm,
    /// What it is made of.
    pub shot: Id,
    /// How many a whole ring has.
    #[tuning(min = 1, max = 256)]
    pub count: u32,
    /// How many of those are left out, as a way through.
    #[tuning(max = 256)]
    pub gap: u32,
    /// How far each ring is turned from the last, in degrees.
    #[tuning(min = -180, max = 180)]
    pub twist: f32,
}

#[derive(Tuning)]
pub struct Rank {
    /// When it strikes, and how often.
    pub rhythm: Rhythm,
    /// What it is made of.
    pub shot: Id,
    /// How many stand on each side of the way through.
    #[tuning(max = 128)]
    pub count: u32,
    /// The distance between them, in tiles.
    #[tuning(min = 0, max = 100)]
    pub spacing: f32,
    /// The width of the way through, in tiles.
    #[tuning(min = 0, max = 100)]
    pub gap: f32,
}

#[derive(Tuning)]
pub struct Muster {
    /// When it strikes, and how often.
    pub rhythm: Rhythm,
    /// Who answers. If its mod is off, nobody does.
    pub guard: Option<Id>,
    /// How many guards he keeps.
    #[tuning(max = 8)]
    pub count: u32,
    /// How far from him they rise, in tiles.
    #[tuning(min = 0, max = 100)]
    pub distance: f32,
}

//! What a tick looks and sounds like: plain data for the window's process.

use bytemuck::{Pod, Zeroable};
use emberkeep_api::{Figure, Id, Name, Offer, Room, Run, Vec2};
use emberkeep_catalog::Packed;
use serde::{Deserialize, Serialize};

/// One entity's picture.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Sprite {
    /// The bits of the sheet's [`Id`]; zero if it has none.
    pub sheet: u64,
    /// The bits of the clip's [`Name`].
    pub clip: u64,
    /// Where it is.
    pub position: Vec2,
    /// Where it was a tick ago.
    pub previous: Vec2,
    /// The way that the picture's right points, at any length; zero if it is not turned.
    pub heading: Vec2,
    /// The radius of its body.
    pub radius: f32,
    /// Its radius over that of its definition.
    pub scale: f32,
    /// Ticks since the clip began.
    pub age: u32,
    /// Multiplies its colours.
    pub tint: [u8; 4],
    /// [`Sprite::MIRRORED`] and its kin.
    pub flags: u16,
    /// How far above its place it is drawn, in sixteenths of a tile.
    pub lift: i16,
    /// The colour of a line round it; transparent for none.
    pub outline: [u8; 4],
}

impl Sprite {
    /// It faces left.
    pub const MIRRORED: u16 = 1;
    /// It is drawn white.
    pub const FLASHING: u16 = 2;
    /// It is a creature, and casts a shadow.
    pub const CREATURE: u16 = 4;
    /// It is a shot, and is drawn over all else.
    pub const SHOT: u16 = 8;

    /// Its sheet.
    pub fn sheet(&self) -> Id {
        Id(self.sheet)
    }

    /// Its clip.
    pub fn clip(&self) -> Name {
        Name(self.clip)
    }
}

/// A figure that a mod presented, with its text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Shown {
    pub figure: Packed<Figure>,
    pub text: String,
}

/// A box of the BVH.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct TreeBox {
    pub min: Vec2,
    pub max: Vec2,
    pub depth: u8,
}

/// Who has a page open, and so is to hear of what is picked on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum PageOwner {
    Game,
    Presentation,
}

/// All of a frame but its sprites, which are many and travel as plain bytes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    /// How many ticks have run.
    pub tick: u32,
    /// The run so far.
    pub run: Packed<Run>,
    /// The room.
    pub room: Packed<Room>,
    /// Where the hero was a tick ago, and where it is.
    pub focus: Option<[Vec2; 2]>,
    /// The choice that waits for the player.
    pub offer: Packed<Offer>,
    /// The text of its title.
    pub offer_title: String,
    /// The hero that the run began with.
    pub hero: Option<Id>,
    /// What mods drew in the last tick.
    pub figures: Vec<Shown>,
    /// Whose is the page among those, if there is one.
    pub page: Option<PageOwner>,
    /// Sounds, particles and the like, since the last frame.
    pub cues: Vec<Shown>,
    /// The BVH, if it was asked for.
    pub tree: Vec<TreeBox>,
}

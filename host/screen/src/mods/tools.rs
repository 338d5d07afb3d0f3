//! The buttons along the top of the Mods screen.

use crate::act::{Act, Page};
use crate::canvas::Area;
use crate::mod_cards::ModCards;
use emberkeep_text::{Phrase, say};

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Add,
    Profile,
    Back,
}

impl Tool {
    /// From left to right.
    pub const ALL: [Self; 3] = [Self::Add, Self::Profile, Self::Back];

    pub fn beside(self, by: isize) -> Option<Self> {
        Self::ALL.get((self as usize).checked_add_signed(by)?).copied()
    }

    pub fn area(self) -> Area {
        let (left, width) = match self {
            Self::Add => (344.0, 76.0),
            Self::Profile => (426.0, 138.0),
            Self::Back => (570.0, 62.0),
        };
        Area::new(left, 9.0, width, 18.0)
    }

    pub fn label(self, cards: &ModCards) -> Phrase {
        match self {
            Self::Add => say!("Add…"),
            Self::Profile => say!("Profile: {name}", name = &cards.profile),
            Self::Back => say!("Back"),
        }
    }

    pub fn act(self) -> Act {
        match self {
            Self::Add => Act::AddMod,
            Self::Profile => Act::Open(Page::Profiles),
            Self::Back => Act::Back,
        }
    }
}

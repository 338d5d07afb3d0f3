//! The buttons along the top of the Mods screen.

use crate::canvas::Area;

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Browse,
    Add,
    Profile,
    Search,
    Filter,
    Back,
}

impl Tool {
    /// From left to right. The focus comes to the last but one.
    pub fn row(is_browsing: bool) -> [Self; 4] {
        if is_browsing {
            [Self::Search, Self::Add, Self::Filter, Self::Back]
        } else {
            [Self::Browse, Self::Add, Self::Profile, Self::Back]
        }
    }

    pub fn area(self) -> Area {
        let (left, width) = match self {
            Self::Search => (214.0, 138.0),
            Self::Browse => (276.0, 76.0),
            Self::Add => (358.0, 76.0),
            Self::Profile | Self::Filter => (440.0, 124.0),
            Self::Back => (570.0, 62.0),
        };
        Area::new(left, 9.0, width, 18.0)
    }
}

//! The choice of how much to draw each frame.

use std::fmt;
use std::str::FromStr;

/// How much of each frame is drawn. Every mode gives the same pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Redraw {
    /// Clears and draws everything, every frame.
    Full,
    /// Draws only the regions that differ from the last frame, or everything if that is cheaper.
    #[default]
    Changed,
    /// As `Changed`, but first merges the regions into a few rectangles.
    Merged,
}

impl Redraw {
    /// Every mode, for menus.
    pub const ALL: [Self; 3] = [Self::Full, Self::Changed, Self::Merged];

    /// The mode's name in settings and on the command line.
    fn name(self) -> &'static str {
        match self {
            Self::Full => "full",
            Self::Changed => "changed",
            Self::Merged => "merged",
        }
    }
}

impl fmt::Display for Redraw {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl FromStr for Redraw {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|mode| mode.name().eq_ignore_ascii_case(text));
        found.ok_or_else(|| format!("`{text}` is no redraw mode; use full, changed or merged"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_parse_back_and_a_typo_lists_them() {
        for mode in Redraw::ALL {
            assert_eq!(mode.to_string().parse(), Ok(mode));
        }
        assert!("ful".parse::<Redraw>().unwrap_err().contains("full, changed or merged"));
    }
}

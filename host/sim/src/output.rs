//! What a tick has to show and say. Nothing in the simulation reads it.

use crate::command::Store;
use crate::frame::Shown;
use crate::notice::{Notice, Notices};
use crate::world::Grip;
use emberkeep_api::{Figure, FigureKind, Name};
use emberkeep_catalog::{Catalog, Packed, Phrases};

/// Figures past this many in a tick, and cues past this many in a frame, are dropped.
const MAX_FIGURES: usize = 20_000;
const MAX_CUES: usize = 2000;
/// Longer text is cut to this many bytes.
const MAX_TEXT: usize = 2000;

pub fn cut(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_TEXT)]
}

#[derive(Default)]
pub struct Output {
    /// Whether anybody will look. If not, figures and cues are dropped.
    pub watched: bool,
    pub figures: Vec<Shown>,
    /// What presentation mods drew, when they last ran.
    pub overlay: Vec<Shown>,
    pub cues: Vec<Shown>,
    pub is_presenting: bool,
    /// The actions that presentation mods see.
    pub viewer: Grip,
    /// What they have stored, by `Scope`.
    pub notes: [Store; 3],
    pub notices: Notices,
    /// What mods have stored in the player's profile.
    pub keepsakes: Store,
}

impl Output {
    /// A sheet without a clip falls back on `idle`, so only one that no sheet has is a mistake.
    #[inline]
    pub fn check_clip(&mut self, name: Name, mod_id: &str, catalog: &Catalog) {
        if name != Name::default() && !catalog.clips.contains(&name) {
            self.notices.once(Notice::UnknownClip { mod_id: mod_id.into(), name });
        }
    }

    pub fn present(&mut self, figure: Figure, text: &str, phrases: &Phrases, is_overlay: bool) {
        let (list, limit) = match figure.kind {
            // The end screen's lines must survive a last tick that is full of other cues.
            FigureKind::Report => (&mut self.cues, 2 * MAX_CUES),
            kind if kind.is_cue() => (&mut self.cues, MAX_CUES),
            _ if is_overlay => (&mut self.overlay, MAX_FIGURES),
            _ => (&mut self.figures, MAX_FIGURES),
        };
        let finite = (figure.position + figure.extent + figure.size).is_finite();
        // A group stays, or its end would close another.
        let figure = match finite {
            false if figure.kind.is_group() => Figure::column(),
            false => return,
            true => figure,
        };
        if list.len() < limit {
            let mut text = phrases.reword(cut(text));
            text.truncate(cut(&text).len());
            list.push(Shown { figure: Packed(figure), text });
        }
    }
}

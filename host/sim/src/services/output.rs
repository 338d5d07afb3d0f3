//! Figures, sounds and messages.

use super::Services;
use crate::Packed;
use crate::command::unpack;
use crate::frame::Shown;
use emberkeep_api::{Figure, FigureKind};

/// Figures past this many in a tick, and cues past this many in a frame, are dropped.
const MAX_FIGURES: usize = 20_000;
const MAX_CUES: usize = 2000;
/// Longer text is cut to this many bytes.
const MAX_TEXT: usize = 2000;

fn cut(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_TEXT)]
}

impl Services<'_> {
    pub(super) fn present(&mut self, figure: &[u8], text: &str) {
        let output = &mut self.stage.output;
        if !output.watched {
            return;
        }
        let figure: Figure = unpack(figure);
        let (list, limit) = match figure.kind {
            // The end screen's lines must survive a last tick that is full of other cues.
            FigureKind::Report => (&mut output.cues, 2 * MAX_CUES),
            kind if kind as u8 >= FigureKind::Sound as u8 => (&mut output.cues, MAX_CUES),
            _ => (&mut output.figures, MAX_FIGURES),
        };
        let finite = (figure.position + figure.extent + figure.size).is_finite();
        if finite && list.len() < limit {
            let mut text = self.stage.defs.catalog().phrases.reword(cut(text));
            text.truncate(cut(&text).len());
            list.push(Shown { figure: Packed(figure), text });
        }
    }

    pub(super) fn log(&mut self, message: &str) {
        self.stage.output.notices.log(&self.caller.id, cut(message));
    }

    pub(super) fn problem(&mut self, message: &str, file: &str, line: u32) {
        let message = format!("a value was refused: {}", cut(message));
        self.stage.output.notices.problem(Some(&self.caller.id), message, Some((file, line)));
    }
}

//! The text of a file, and problems that point into it.

use crate::{Problem, files};
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The largest TOML file, in bytes.
const MAX_TEXT: u64 = 4 << 20;

#[derive(Debug)]
pub struct Source {
    /// `None` for a manifest, whose mod is not known yet, and for the command line.
    pub mod_id: Option<String>,
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    /// Reads UTF-8 or, as Notepad saves it, UTF-16.
    pub fn read(path: &Path, mod_id: Option<&str>) -> Result<Arc<Self>, Problem> {
        let text = decode(files::read(path, MAX_TEXT)?).map_err(|line| {
            let problem = Problem::new("this file is not UTF-8 or UTF-16 text").in_file(path);
            Problem { line, ..problem.advise("save it as UTF-8") }
        })?;
        Ok(Arc::new(Self { mod_id: mod_id.map(Into::into), path: path.into(), text }))
    }
}

/// Fails with the line of the first bad byte, where that can be told.
fn decode(bytes: Vec<u8>) -> Result<String, Option<u32>> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, []) = bytes.as_chunks() else { return Err(None) };
        char::decode_utf16(pairs.iter().map(|&pair| unit(pair)))
            .map(|it| it.or(Err(None)))
            .collect()
    };
    let text: String = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(&bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(&bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes)
            .map_err(|error| Some(line_at(error.as_bytes(), error.utf8_error().valid_up_to())))?,
    };
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

fn line_at(text: &[u8], offset: usize) -> u32 {
    1 + text[..offset].iter().filter(|&&byte| byte == b'\n').count() as u32
}

/// A stretch of a source.
#[derive(Clone, Debug)]
pub struct Origin {
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

impl Origin {
    pub fn line(&self) -> u32 {
        line_at(self.source.text.as_bytes(), self.span.start.min(self.source.text.len()))
    }

    pub fn problem(&self, message: impl Into<String>, help: impl Into<Option<String>>) -> Problem {
        let (message, help, Source { mod_id, path, text }) =
            (message.into(), help.into(), &*self.source);
        let span =
            text.floor_char_boundary(self.span.start)..text.ceil_char_boundary(self.span.end);
        let mark = AnnotationKind::Primary.span(span).label(help.as_deref());
        let snippet = Snippet::source(text).path(path.to_string_lossy()).annotation(mark);
        let report = [Level::ERROR.primary_title(&message).element(snippet)];
        let rendered = Some(Renderer::plain().render(&report));
        let (file, line) = (Some(path.clone()), Some(self.line()));
        Problem { message, mod_id: mod_id.clone(), file, line, help, rendered, note: None }
    }
}

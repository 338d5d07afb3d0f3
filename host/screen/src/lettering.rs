//! Phrases as lines of glyphs, in the player's language.

use crate::art::{self, ImageChange};
use crate::atlas::{Atlas, Placed};
use emberkeep_content::Content;
use emberkeep_draw::ImageId;
use emberkeep_text::{Font, Fonts, Language, Line, Phrase, Translation, Translator};
use glam::Vec2;
use std::cell::RefCell;
use std::sync::Arc;

/// From one line of text to the next.
pub const LINE: f32 = 10.0;

/// A line of text in the picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Written {
    /// What it says.
    pub line: Line,
    /// Its top left corner.
    pub corner: Vec2,
    /// Its width and height.
    pub size: Vec2,
}

pub struct Lettering {
    translator: Translator,
    /// Where this has other words, they follow the first's.
    second: Option<Translator>,
    fonts: Fonts,
    pub image: ImageId,
    atlas: RefCell<Atlas>,
    /// What has been written, while somebody is asking.
    pub written: RefCell<Option<Vec<Written>>>,
}

impl Lettering {
    fn new(translator: Translator, fonts: &[Arc<Font>], image: ImageId) -> Self {
        let (second, atlas, written) = Default::default();
        Self { translator, second, fonts: Fonts::new(fonts), image, atlas, written }
    }

    pub fn say(&self, phrase: &Phrase) -> String {
        let said = self.translator.say(phrase);
        match self.second.as_ref().map(|it| it.say(phrase)).filter(|it| *it != said) {
            Some(second) => format!("{said} / {second}"),
            None => said,
        }
    }

    /// On one line, cut to fit.
    pub fn line(&self, phrase: &Phrase, room: f32) -> Line {
        self.fonts.shorten(&self.say(phrase), room)
    }

    pub fn width(&self, phrase: &Phrase) -> f32 {
        self.line(phrase, f32::INFINITY).width
    }

    pub fn wrap(&self, phrase: &Phrase, room: f32, most: usize) -> Vec<Line> {
        self.fonts.wrap(&self.say(phrase), room, most)
    }

    /// A character's place in [`image`](Self::image), if it has ink, and how far the pen moves on.
    pub fn glyph(&self, character: char) -> (Option<Placed>, f32) {
        let glyph = self.fonts.glyph(character);
        (self.atlas.borrow_mut().place(character, &glyph), glyph.advance.into())
    }

    /// Takes back all that has been written, when it is covered or left out of the picture.
    pub fn forget_written(&self) {
        self.written.borrow_mut().iter_mut().for_each(Vec::clear);
    }

    pub fn language_name(&self) -> Option<String> {
        self.translator.own_name()
    }
}

/// All the lettering for one language and one set of mods.
pub struct Letterings {
    /// As the mods would have it.
    pub usual: Lettering,
    /// For a question whose answer can do harm. No mod can change its words or its letters, though
    /// a mod's translation is shown after the game's own.
    pub vouched: Lettering,
    made_for: (Language, Vec<Arc<Translation>>, Vec<Arc<Font>>),
}

impl Default for Letterings {
    fn default() -> Self {
        Self::new(Language::default(), &Content::default())
    }
}

impl Letterings {
    pub fn new(language: Language, Content { translations, fonts, .. }: &Content) -> Self {
        let modded = || Translator::new(&language, translations);
        let usual = Lettering::new(modded(), fonts, art::FONT);
        // Together, so that English seldom changes the picture.
        (' '..='~').for_each(|it| _ = usual.glyph(it));
        let own = Lettering::new(Translator::new(&language, &[]), &[], art::VOUCHED_FONT);
        let vouched = Lettering { second: Some(modded()), ..own };
        Self { usual, vouched, made_for: (language, translations.clone(), fonts.clone()) }
    }

    pub fn are_for(&self, language: &Language, content: &Content) -> bool {
        let (own, translations, fonts) = &self.made_for;
        own == language
            && translations.iter().map(Arc::as_ptr).eq(content.translations.iter().map(Arc::as_ptr))
            && fonts.iter().map(Arc::as_ptr).eq(content.fonts.iter().map(Arc::as_ptr))
    }

    pub fn both(&self) -> [&Lettering; 2] {
        [&self.usual, &self.vouched]
    }

    pub fn begin_frame(&self) {
        for it in self.both() {
            it.translator.refresh();
            it.atlas.borrow_mut().make_room();
        }
    }

    pub fn take_changes(&self) -> impl Iterator<Item = ImageChange> {
        let change = |it: &Lettering| Some((it.image, Some(it.atlas.borrow_mut().take_change()?)));
        self.both().into_iter().filter_map(change)
    }
}

//! A panel that asks something before the game goes on.

use super::facts::SaveCard;
use super::item::{Item, ROW, button, column};
use crate::act::Act;
use crate::art::{self, Rgba};
use crate::canvas::{Area, Canvas, Pen};
use crate::lettering::{LINE, Lettering, Letterings};
use crate::mod_cards::{Code, Mismatch, ModCard, ModRequest, Shelf};
use crate::outbox::Request;
use crate::shelf::Errand;
use crate::widgets::{dialog, titled_panel};
use crate::words::sentence;
use emberkeep_files::Problem;
use emberkeep_text::{Line, Phrase, say};
use glam::vec2;

const WIDTH: f32 = 420.0;
const MARGIN: f32 = 20.0;
const PITCH: f32 = LINE + 1.0;
const GAP: f32 = 6.0;
/// The most lines of a list, the last of which may only count the rest.
const MOST_LISTED: usize = 5;
/// The same for the mods that consent is asked for, which have the panel nearly to themselves.
const MOST_TO_TRUST: usize = 12;

/// A file from the command line that holds a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum RunFile {
    Save,
    Replay,
}

/// The first answer is selected, so it is never one that does harm.
pub struct Question {
    title: Phrase,
    /// Each is some texts, and the most lines that one of those can have.
    paragraphs: Vec<(Vec<Phrase>, usize, Rgba)>,
    answers: Vec<(Phrase, Act)>,
    /// Whether an answer trusts or deletes something.
    can_harm: bool,
}

fn errand(errand: Errand) -> Act {
    Act::Answer(Request::Errand(errand))
}

impl Question {
    fn new(title: Phrase, answers: impl IntoIterator<Item = (Phrase, Act)>) -> Self {
        Self { title, paragraphs: Vec::new(), answers: Vec::from_iter(answers), can_harm: false }
    }

    fn grave(title: Phrase, answers: impl IntoIterator<Item = (Phrase, Act)>) -> Self {
        Self { can_harm: true, ..Self::new(title, answers) }
    }

    fn say(mut self, text: impl Into<Option<Phrase>>, color: Rgba) -> Self {
        self.paragraphs.extend(text.into().map(|text| (vec![text], 5, color)));
        self
    }

    fn list(self, items: &[Phrase], color: Rgba) -> Self {
        self.list_up_to(MOST_LISTED, items, color)
    }

    fn list_up_to(mut self, most: usize, items: &[Phrase], color: Rgba) -> Self {
        let shown = if items.len() > most { most - 1 } else { items.len() };
        let rest =
            (items.len() > shown).then(|| say!("…and {count} more", count = items.len() - shown));
        let lines = items[..shown].iter().cloned().chain(rest);
        self.paragraphs.extend((shown > 0).then(|| (lines.collect(), 1, color)));
        self
    }

    /// Whether to turn on these mods, if any of them has code that the player has not agreed to.
    pub fn consent(cards: &[&ModCard]) -> Option<Self> {
        let (mut requests, mut names) = (Vec::new(), Vec::new());
        for card in cards {
            if let Code::Untrusted(hash) = &card.code {
                requests.push(ModRequest::Trust { id: card.id.clone(), hash: hash.clone() });
                // Its id first, since its name could be any other mod's.
                names.push(format!("{} {}: {}", card.id, card.version, card.title()).into());
            }
        }
        requests.push(ModRequest::Enable(cards.iter().map(|it| it.id.clone()).collect()));
        let waiting = cards.iter().filter(|it| it.is_on && !it.may_run());
        let refusal = Act::Send(waiting.map(|it| ModRequest::Disable(it.id.clone())).collect());
        let answers =
            [(say!("Not now"), refusal), (say!("I trust it: let it run"), Act::Send(requests))];
        let warning = say!(
            "Native code is not sandboxed. It can do anything that you can on this computer, such \
            as read, change or send your files."
        );
        let advice = say!(
            "Allow it only if you trust its authors, and the place that you got it from. You will \
            be asked again if it changes."
        );
        let question = Self::grave(say!("Allow native code?"), answers).list_up_to(
            MOST_TO_TRUST,
            &names,
            art::SKY,
        );
        (!names.is_empty()).then(|| question.say(warning, art::TEXT).say(advice, art::PALE))
    }

    pub fn addition(takes_drops: bool, shelf: &Shelf) -> Self {
        let answers = [
            (say!("Choose a .zip…"), Act::Answer(Request::PickMod)),
            (say!("Open the mods folder"), Act::Answer(Request::ShowModsFolder)),
            (say!("Paste a code, or an index's address"), errand(Errand::Paste)),
            (say!("Copy this profile's code"), errand(Errand::CopyCode)),
        ];
        let forget =
            (!shelf.indexes.is_empty()).then(|| (say!("Forget an index…"), Act::ShowIndexes));
        Self::new(
            say!("Add a mod"),
            answers.into_iter().chain(forget).chain([(say!("Back"), Act::Back)]),
        )
        .say(takes_drops.then(|| say!("Drop a mod's .zip on this window")), art::PALE)
    }

    pub fn indexes(shelf: &Shelf) -> Self {
        let forget = shelf
            .indexes
            .iter()
            .take(MOST_TO_TRUST)
            .map(|it| (it.into(), errand(Errand::Forget(it.clone()))));
        Self::grave(say!("Forget an index…"), [(say!("Back"), Act::Back)].into_iter().chain(forget))
            .say(say!("The mods that came from it stay."), art::PALE)
    }

    pub fn confirmation(steps: &[Phrase]) -> Self {
        Self::grave(
            say!("Go ahead?"),
            [(say!("Not now"), Act::Back), (say!("Go ahead"), errand(Errand::Agree))],
        )
        .list_up_to(MOST_TO_TRUST + 1, steps, art::SKY)
    }

    pub fn removal(card: &ModCard) -> Self {
        let remove = (say!("Remove it"), Act::Send(vec![ModRequest::Remove(card.id.clone())]));
        let versions = [&card.version].into_iter().chain(&card.other_versions);
        let versions = versions.map(|it| format!("{} {it}", card.title()).into());
        Self::grave(say!("Remove this mod?"), [(say!("Keep it"), Act::Back), remove])
            .list(&Vec::from_iter(versions), art::SKY)
            .say(
                say!("Its files are deleted, for every profile. Saves and scores stay."),
                art::PALE,
            )
    }

    pub fn deletion(profile: &str) -> Self {
        let delete =
            (say!("Delete it"), Act::Send(vec![ModRequest::DeleteProfile(profile.into())]));
        let text = say!(
            "Its choice of mods and their settings are forgotten. The mods stay installed, and its \
            saves and scores stay on disk."
        );
        Self::grave(say!("Delete this profile?"), [(say!("Keep it"), Act::Back), delete])
            .list(&[profile.into()], art::SKY)
            .say(text, art::PALE)
    }

    pub fn save(save: &SaveCard, description: Phrase) -> Self {
        let resume = (say!("Continue it"), Act::Continue(save.id));
        let delete = (say!("Delete it for good"), Act::Answer(Request::DeleteSave(save.id)));
        Self::grave(say!("Saved run"), [resume, (say!("Back"), Act::Back), delete])
            .say(description, art::SKY)
            .say(say!("Saved {date}", date = &save.date), art::PALE)
    }

    pub fn slow(mod_id: &str, title: Phrase) -> Self {
        let drop = (say!("Go on without it"), Act::Answer(Request::DoWithout(mod_id.into())));
        let text = say!(
            "With all that it has spawned, it takes longer than the game can give it. Without it \
            the run goes on from here, and it is back when you next start the game."
        );
        Self::new(say!("A mod is slowing the game"), [(say!("Keep it"), Act::Back), drop])
            .list(&[Phrase::Joined(vec![mod_id.into(), title], ": ")], art::SKY)
            .say(text, art::PALE)
    }

    /// `file` is what was made with other mods, unless that is one of the saved runs.
    pub fn mismatch(file: Option<RunFile>, mismatch: &Mismatch) -> Self {
        let text = match file {
            None => say!("This run was made with other mods than are on."),
            Some(RunFile::Save) => say!("This save was made with other mods than are on."),
            Some(RunFile::Replay) => say!("This replay was made with other mods than are on."),
        };
        let leave =
            if file.is_some() { (say!("Quit"), Act::Quit) } else { (say!("Back"), Act::Back) };
        let switch = (say!("Switch to its mods"), Act::Resume { switches: true });
        let keep = (say!("Go on with the mods that are on"), Act::Resume { switches: false });
        let can_switch = !mismatch.changes.is_empty();
        let answers = if can_switch { vec![switch, keep, leave] } else { vec![leave, keep] };
        let fetch = mismatch
            .can_fetch
            .then(|| (say!("Fetch the missing mods"), Act::Run(Errand::GetMissing)));
        let lacking = (!mismatch.lacking.is_empty()).then(|| say!("It will still be without:"));
        Self::new(say!("Made with other mods"), fetch.into_iter().chain(answers))
            .say(text, art::TEXT)
            .say(can_switch.then(|| say!("For this run alone, switching will:")), art::TEXT)
            .list(&mismatch.changes, art::SKY)
            .say(lacking, art::TEXT)
            .list(&mismatch.lacking, art::ROSE)
    }

    pub fn refusal(title: Phrase, problems: &[Problem]) -> Self {
        let mut question = Self::new(title, [(say!("Close"), Act::Back)]);
        if let Some(problem) = problems.first() {
            let name = problem.file.as_ref().and_then(|it| it.file_name());
            question = question
                .list(&Vec::from_iter(name.map(|it| it.display().to_string().into())), art::SKY)
                .say(sentence(&problem.message), art::ROSE)
                .say(problem.help.as_deref().map(sentence), art::PALE);
        }
        let rest =
            || say!("…and {count} more; the terminal has them all.", count = problems.len() - 1);
        question.say((problems.len() > 1).then(rest), art::DIM)
    }

    pub fn lettering<'a>(&self, letterings: &'a Letterings) -> &'a Lettering {
        if self.can_harm { &letterings.vouched } else { &letterings.usual }
    }

    fn lay_out(&self, lettering: &Lettering) -> (Area, Vec<(Vec<Line>, Rgba)>) {
        let paragraphs = Vec::from_iter(self.paragraphs.iter().map(|(texts, most, color)| {
            let lines = texts.iter().flat_map(|it| lettering.wrap(it, WIDTH - 2.0 * MARGIN, *most));
            (Vec::from_iter(lines), *color)
        }));
        let text: f32 = paragraphs.iter().map(|it| it.0.len() as f32 * PITCH + GAP).sum();
        let height = 42.0 + text + 4.0 + self.answers.len() as f32 * ROW + 12.0;
        (dialog(WIDTH, height), paragraphs)
    }

    pub fn items(&self, letterings: &Letterings) -> Vec<Item> {
        let (panel, _) = self.lay_out(self.lettering(letterings));
        let top = panel.end().y - 12.0 - self.answers.len() as f32 * ROW;
        let answers = self.answers.iter().cloned().map(|(label, act)| button(label, act));
        column(top, WIDTH - 2.0 * MARGIN, answers)
    }

    pub fn paint_frame(&self, canvas: &mut Canvas<'_>) {
        let (panel, paragraphs) = self.lay_out(canvas.lettering);
        titled_panel(canvas, panel, true, &self.title);
        let mut at = vec2(panel.middle().x, panel.corner.y + 42.0);
        for (lines, color) in &paragraphs {
            canvas.lines(at, lines, PITCH, Pen::center(*color));
            at.y += lines.len() as f32 * PITCH + GAP;
        }
    }
}

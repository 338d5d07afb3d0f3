//! What the right-hand pane says of a mod, as a column of blocks.

use super::layout;
use crate::art::{self, Rgba};
use crate::lettering::{LINE, Lettering};
use crate::mod_cards::{Code, ModCard, ModCards, Need, Origin, Overridden, Tie};
use crate::shelf::Listing;
use crate::words::sentence;
use emberkeep_files::Problem;
use emberkeep_text::{Line, Phrase, say};

pub const PITCH: f32 = LINE + 1.0;
/// Longer text is split, since the pane scrolls by whole blocks.
const BLOCK_LINES: usize = 3;
const MOST_LINES: usize = 60;
/// Of each list.
const MOST_ROWS: usize = 200;

pub enum Block {
    Heading(Phrase),
    Text(Vec<Line>, Rgba),
    /// A label, and a remark on its right.
    Pair(Phrase, Phrase, Rgba),
    /// One of the mod's settings, by its index.
    Setting(usize),
    Button(Chore),
    /// Of the mod in play.
    Picture,
}

pub enum Chore {
    Allow,
    TurnOn,
    /// Each with the version.
    Get(String),
    Update(String),
    ResetSettings,
    UseVersion(String),
    Remove,
}

impl Chore {
    pub fn label(&self) -> Phrase {
        match self {
            Self::Allow => say!("Allow…"),
            Self::TurnOn => say!("Turn on"),
            Self::Get(_) => say!("Install"),
            Self::Update(version) => say!("Update to {version}", version),
            Self::ResetSettings => say!("Reset the settings"),
            Self::UseVersion(version) => say!("Use {version}", version),
            Self::Remove => say!("Remove this mod…"),
        }
    }
}

impl Block {
    pub fn height(&self) -> f32 {
        match self {
            Self::Heading(_) => 19.0,
            Self::Text(lines, _) => lines.len() as f32 * PITCH,
            Self::Pair(..) => PITCH + 2.0,
            Self::Setting(_) => 16.0,
            Self::Button(_) => 22.0,
            Self::Picture => f32::from(super::icons::PICTURE[1]) + 7.0,
        }
    }

    pub fn is_selectable(&self) -> bool {
        !matches!(self, Self::Heading(_))
    }
}

fn wrapped(text: &Phrase, color: Rgba, lettering: &Lettering) -> Vec<Block> {
    let lines = lettering.wrap(text, layout::BODY.size.x - 12.0, MOST_LINES);
    lines.chunks(BLOCK_LINES).map(|lines| Block::Text(lines.to_vec(), color)).collect()
}

fn section(blocks: &mut Vec<Block>, heading: Phrase, rows: impl IntoIterator<Item = Block>) {
    let mut rows = rows.into_iter().peekable();
    blocks.extend(rows.peek().map(|_| Block::Heading(heading)));
    blocks.extend(rows.by_ref().take(MOST_ROWS));
    let rest = rows.count();
    blocks.extend((rest > 0).then(|| {
        Block::Pair(Phrase::default(), say!("…and {count} more", count = rest), art::DIM)
    }));
}

pub fn chore_for(cards: &ModCards, card: &ModCard) -> Option<Chore> {
    match cards.get(&card.id) {
        None => Some(Chore::Get(card.version.clone())),
        Some(own) if own.origin == Origin::Base && card.listing.is_some() => {
            Some(Chore::Get(card.version.clone()))
        }
        Some(own) => own
            .update
            .clone()
            .map(Chore::Update)
            .or((card.listing.is_some() && !own.may_run()).then_some(Chore::TurnOn)),
    }
}

pub fn blocks(
    cards: &ModCards,
    card: &ModCard,
    problems: &[&Problem],
    lettering: &Lettering,
) -> Vec<Block> {
    let text = |text: Phrase, color| wrapped(&text, color, lettering);
    let mut blocks = text(Phrase::named(&card.description), art::PALE);
    blocks.extend(chore_for(cards, card).map(Block::Button));
    if let Some(Listing { clashes, adds, changes, tick_ms }) = &card.listing {
        let clashes = clashes.iter().flat_map(|it| text(it.clone(), art::ROSE));
        section(&mut blocks, say!("Clashes"), clashes);
        let picture = cards.shelf.picture.as_ref().filter(|it| it.0 == card.id);
        blocks.extend(picture.map(|_| Block::Picture));
        blocks.extend(match tick_ms.map(|ms| format!("{ms:.3}")) {
            Some(ms) => text(
                say!("The bot has played it with no fault. It takes {ms} ms of a tick.", ms),
                art::LEAF,
            ),
            None => text(say!("The bot has not played it, since it needs native code."), art::GOLD),
        });
        for (heading, keys) in [(say!("Adds"), adds), (say!("Overrides"), changes)] {
            section(&mut blocks, heading, text(keys.join(", ").into(), art::PALE));
        }
    } else if let Code::Untrusted(_) = card.code {
        blocks.push(Block::Heading(say!("Native code")));
        blocks.extend(text(
            say!("It is not sandboxed, and will not run until you allow it."),
            art::TEXT,
        ));
        blocks.push(Block::Button(Chore::Allow));
    }
    let problems = problems.iter().flat_map(|it| problem(it));
    section(&mut blocks, say!("Problems"), problems.flat_map(|(it, color)| text(it, color)));

    let is_changed = card.settings.iter().any(|it| it.value != it.usual);
    let reset = is_changed.then_some(Block::Button(Chore::ResetSettings));
    let settings = (0..card.settings.len()).map(Block::Setting);
    section(&mut blocks, say!("Settings"), settings.chain(reset));

    let others = card.other_versions.iter().cloned().map(Chore::UseVersion);
    section(&mut blocks, say!("Other versions"), others.map(Block::Button));

    let ties = [
        (Tie::Required, say!("Needs")),
        (Tie::Optional, say!("Can use")),
        (Tie::Conflict, say!("Conflicts")),
    ];
    for (tie, heading) in ties {
        let needs = card.needs.iter().filter(|it| it.tie == tie);
        section(&mut blocks, heading, needs.map(|it| need(cards, it)));
    }
    let is_needed = |it: &Need| it.id == card.id && it.tie == Tie::Required;
    let users = cards.mods.iter().filter(|it| it.is_on && it.needs.iter().any(is_needed));
    let users = Phrase::list(users.map(ModCard::title));
    section(&mut blocks, say!("Needed by"), text(users, art::PALE));

    let (own, others): (Vec<_>, Vec<_>) = card.overrides.iter().partition(|it| it.owner == card.id);
    section(&mut blocks, say!("Overrides"), others.iter().map(|it| change(cards, card, it)));
    section(&mut blocks, say!("Overridden"), own.iter().map(|it| change(cards, card, it)));
    let link =
        |(label, link): &(Phrase, String)| Phrase::Joined(vec![label.clone(), link.into()], ": ");
    section(&mut blocks, say!("About"), card.links.iter().flat_map(|it| text(link(it), art::PALE)));
    blocks.extend((card.origin == Origin::Installed).then_some(Block::Button(Chore::Remove)));
    blocks
}

fn problem(problem: &Problem) -> impl Iterator<Item = (Phrase, Rgba)> {
    let file =
        problem.file.as_ref().and_then(|it| it.file_name()).map(|it| it.display().to_string());
    let place = file
        .zip(problem.line)
        .map(|(file, line)| say!("In {file}, line {line}", file, line = line.to_string()));
    let help = problem.help.as_deref().map(sentence);
    let all = [(Some(sentence(&problem.message)), art::ROSE), (place, art::DIM), (help, art::PALE)];
    all.into_iter().filter_map(|(text, color)| Some((text?, color)))
}

fn need(cards: &ModCards, need: &Need) -> Block {
    let other = cards.get(&need.id);
    let (remark, is_met) = match other {
        None => (say!("not installed"), false),
        Some(it) if !need.is_in_range => (say!("you have {version}", version = &it.version), false),
        Some(it) if it.may_run() => (say!("on"), true),
        Some(_) => (say!("off"), false),
    };
    let color = match (need.tie, is_met) {
        (Tie::Required, false) | (Tie::Conflict, true) => art::ROSE,
        (_, true) => art::LEAF,
        (_, false) => art::DIM,
    };
    let range = if need.range == "*" { "" } else { &need.range };
    Block::Pair(Phrase::Joined(vec![cards.title_of(&need.id), range.into()], "  "), remark, color)
}

fn change(cards: &ModCards, card: &ModCard, change: &Overridden) -> Block {
    let titles = |ids: &[String]| Phrase::list(ids.iter().map(|it| cards.title_of(it)));
    let (remark, color) = match change.by.iter().position(|it| *it == card.id) {
        _ if change.owner == card.id => (say!("by {mods}", mods = titles(&change.by)), art::SKY),
        Some(own) if own + 1 < change.by.len() => match titles(&change.by[own + 1..]) {
            mods if change.is_contested => (say!("loses to {mods}", mods), art::ROSE),
            mods => (say!("then {mods}", mods), art::SKY),
        },
        Some(own @ 1..) => match titles(&change.by[..own]) {
            mods if change.is_contested => (say!("wins over {mods}", mods), art::GOLD),
            mods => (say!("after {mods}", mods), art::SKY),
        },
        _ => (say!("from {name}", name = cards.title_of(&change.owner)), art::DIM),
    };
    // The remark names the owner already.
    Block::Pair(change.key.replacen(&format!("{}:", change.owner), "", 1).into(), remark, color)
}

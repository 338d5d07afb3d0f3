//! What the frames so far have told of a run, and what it has been told in return.

use crate::act::Page;
use crate::outbox::{Outbox, Request};
use emberkeep_api::{Actions, FigureKind, Input, Name, Outcome, Player};
use emberkeep_sim::frame::Scene;
use std::time::Instant;

pub struct Run {
    /// Frames from before this belong to an earlier run.
    pub began: Instant,
    /// The labels and values that mods gave for its end.
    pub report: Vec<(String, String)>,
    /// Where it stands among the high scores once it has ended, from 0.
    pub place: Option<usize>,
    /// The tick whose offer has been answered.
    answered: Option<u32>,
    sent: Input,
    gripped: Actions,
    /// Whether the player has asked to leave the page that a mod is drawing.
    pub has_asked_to_leave: bool,
}

impl Run {
    pub fn new(began: Instant) -> Self {
        let (report, place, answered, sent, gripped, has_asked_to_leave) = Default::default();
        Self { began, report, place, answered, sent, gripped, has_asked_to_leave }
    }

    /// Takes the cues of a frame, and gives the page that shows it.
    pub fn follow(&mut self, scene: &Scene, out: &mut Outbox) -> Page {
        let run = scene.run.0;
        if run.outcome == Outcome::Running {
            self.report.clear();
        }
        for cue in &scene.cues {
            match cue.figure.0.kind {
                FigureKind::Sound => out.ask(Request::Sound(cue.figure.0.asset)),
                FigureKind::Report => {
                    let (label, value) = cue.text.split_once('\t').unwrap_or((&cue.text, ""));
                    self.report.push((label.to_owned(), value.to_owned()));
                }
                _ => {}
            }
        }
        self.answered.take_if(|tick| *tick != scene.tick);
        let is_asked = !scene.offer.0.options.is_empty() && run.player == Player::Human;
        self.has_asked_to_leave &= scene.page.is_some();
        match run.outcome {
            Outcome::Running if is_asked && self.answered.is_none() => Page::Offer,
            Outcome::Running if scene.page.is_some() => Page::Drawn,
            Outcome::Running => Page::Playing,
            _ => Page::Ended,
        }
    }

    /// Sends what the player is doing, if that has changed.
    pub fn send(&mut self, input: Input, out: &mut Outbox) {
        if input != std::mem::replace(&mut self.sent, input) {
            out.ask(Request::Input(input));
        }
    }

    /// The same, for the actions.
    pub fn grip(&mut self, actions: Actions, out: &mut Outbox) {
        if actions != std::mem::replace(&mut self.gripped, actions) {
            out.ask(Request::Actions(actions));
        }
    }

    pub fn pick(&mut self, choice: Name, out: &mut Outbox) {
        let mut actions = self.gripped;
        (actions.picked, self.has_asked_to_leave) = (Some(choice), choice == Actions::CLOSE);
        out.ask(Request::Actions(actions));
    }

    /// Takes a card of the offer that was made at `tick`.
    pub fn answer(&mut self, card: u8, tick: Option<u32>, out: &mut Outbox) {
        (self.sent, self.answered) = (Input::default(), tick);
        let mut answer = self.sent;
        answer.choice = Some(card);
        out.ask(Request::Input(answer));
    }
}

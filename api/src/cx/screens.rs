//! Panels and pages, which the window lays out in the player's language.

use super::Cx;
use crate::{Actions, Figure, FigureKind, Name, Plane, Vec2};

/// # Screens
impl Cx {
    /// Draws a [row](Figure::row), [column](Figure::column), [panel](Figure::panel) or
    /// [area](Figure::area) on the HUD, which holds all that `fill` draws and is as large as that.
    ///
    /// ```
    /// # use emberkeep_api::prelude::*;
    /// fn draw(cx: &mut Cx) {
    ///     cx.group(Figure::panel().anchored(Anchor::BottomRight).wide(120.0), |cx| {
    ///         cx.label("This wraps, in any language, and the panel grows to hold it.");
    ///         cx.pair("Score", cx.run().score);
    ///         cx.draw(Figure::bar(vec2(100.0, 3.0), 0.4).color(Color::hex(0xd04040)));
    ///     });
    /// }
    /// ```
    pub fn group(&mut self, group: Figure, fill: impl FnOnce(&mut Self)) {
        self.draw(group);
        fill(self);
        self.draw(Figure::new(FigureKind::End, Vec2::ZERO, 0.0));
    }

    /// Plain text in a group.
    pub fn label(&mut self, text: &str) {
        self.write(Figure::text(Vec2::ZERO), text);
    }

    /// A row with a label on its left and a value on its right.
    pub fn pair(&mut self, label: &str, value: impl std::fmt::Display) {
        self.group(Figure::row(), |cx| {
            cx.label(label);
            cx.write(Figure::text(Vec2::ZERO).aligned(crate::Align::Right), &value.to_string());
        });
    }

    /// Draws a panel in the middle of the screen, and holds the run while a person looks at it.
    /// Keys, the mouse and pads steer among its [choices](Self::choice). It returns false, and
    /// draws nothing, once the player has asked to leave.
    ///
    /// ```
    /// # use emberkeep_api::prelude::*;
    /// fn shrine(cx: &mut Cx, is_open: &mut bool) {
    ///     *is_open = *is_open && cx.page("A shrine", |cx| {
    ///         if cx.choice("Pray") {
    ///             cx.heal(cx.run().hero, 2.0);
    ///         }
    ///     });
    /// }
    /// ```
    pub fn page(&mut self, title: &str, fill: impl FnOnce(&mut Self)) -> bool {
        let stays = self.actions().picked != Some(Actions::CLOSE);
        if stays {
            self.write(Figure::new(FigureKind::Page, Vec2::ZERO, 3.0).on(Plane::Hud), title);
            fill(self);
            self.draw(Figure::new(FigureKind::End, Vec2::ZERO, 0.0));
        }
        stays
    }

    /// Draws a button on a page, and returns whether it has just been taken. It is known by its label.
    pub fn choice(&mut self, label: &str) -> bool {
        let clip = Name::new(label);
        self.write(Figure { clip, ..Figure::new(FigureKind::Choice, Vec2::ZERO, 1.0) }, label);
        self.actions().picked == Some(clip)
    }
}

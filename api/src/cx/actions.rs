//! What the player does with keys and buttons.

use super::{Cx, one};
use crate::glue::call;
use crate::{Action, Actions, Vec2};

/// # Actions
///
/// Each is named as an id is, after an `[action.NAME]`. `dash` and `ability` are the game's own.
///
/// ```
/// # use emberkeep_api::prelude::*;
/// fn think(cx: &mut Cx, me: &mut Actor, _: &mut (), _: &()) {
///     if let Some(place) = cx.cursor().filter(|_| cx.pressed("blink")) {
///         me.update_body(|body| body.position = place);
///     }
///     cx.write(Figure::text(me), &format!("{} to blink", cx.key_of("blink")));
/// }
/// ```
impl Cx {
    fn action(&self, name: &str) -> Action {
        one(|sink| call!(self.host, action(name.into(), sink))).unwrap_or_default()
    }

    pub(super) fn actions(&self) -> Actions {
        one(|sink| call!(self.host, actions(self.me().0, sink))).unwrap_or_default()
    }

    /// Whether an action is held.
    pub fn held(&self, action: &str) -> bool {
        self.action(action).is_held
    }

    /// Whether it has gone down in this tick.
    pub fn pressed(&self, action: &str) -> bool {
        self.action(action).is_pressed
    }

    /// Holds it for this tick, as a bot does in [`Phase::Input`](crate::Phase::Input).
    pub fn hold(&mut self, action: &str) {
        call!(self.host, hold(action.into()));
    }

    /// Text that is drawn as the name of the key or button that the player has bound to it.
    pub fn key_of(&self, action: &str) -> String {
        self.text(self.action(action).key)
    }

    /// Where the mouse points in the world, while it is what aims.
    pub fn cursor(&self) -> Option<Vec2> {
        self.actions().cursor
    }
}

//! The numbers that formulas in data files read.

use super::Cx;
use crate::glue::call;

/// # Settings and variables
impl Cx {
    /// What the player chose for one of this mod's `[setting.NAME]`, or for another's `mod:name`.
    /// A switch is 1 or 0, and one of some `choices` is its place from 0.
    pub fn setting(&self, name: &str) -> f32 {
        call!(self.host, setting(name.into())) as f32
    }

    /// The same for a setting that is text, or one of some `choices`.
    pub fn setting_text(&self, name: &str) -> String {
        self.field_of(name, "value").map(|it| self.text(it.text)).unwrap_or_default()
    }

    /// Sets a `[variable.NAME]` for the rest of the run. Every formula that reads it, in any mod,
    /// follows as this phase ends, and living entities keep their fraction of health.
    ///
    /// ```
    /// # use emberkeep_api::prelude::*;
    /// fn count_kill(cx: &mut Cx, _: &Died) {
    ///     cx.publish("kills", cx.variable("kills") + 1.0);
    /// }
    /// ```
    pub fn publish(&mut self, name: &str, value: impl Into<f64>) {
        call!(self.host, publish(name.into(), value.into()));
    }

    /// What was last [published](Self::publish) in this run, or failing that the variable's default.
    pub fn variable(&self, name: &str) -> f32 {
        call!(self.host, variable(name.into())) as f32
    }
}

//! The modder's tools: templates to start from, and a runner of scenarios.

mod template;
mod testing;

pub use template::Template;
pub use testing::{Tester, Verdict};

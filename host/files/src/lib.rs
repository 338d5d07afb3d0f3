//! Problems and how they are shown; reading text; writing safely; the rule for paths.
//!
//! Every crate may use this one, so it knows no mod, map or world.

mod disk;
pub mod folders;
mod guard;
mod output;
mod paths;
mod problem;
#[allow(missing_docs)]
pub mod saving;
#[allow(missing_docs)]
pub mod source;
mod text;
#[allow(missing_docs)]
pub mod tree;

pub use disk::*;
pub use guard::{guarded, hollowness};
pub use output::{check_output, head};
pub use paths::{composed, fold_path, is_device_name, leaves_folder};
pub use problem::{Problem, Severity, excerpt, html, printable, suggest};
pub use text::{decode, encode_like};
pub use tree::text_at;

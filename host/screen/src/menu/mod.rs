//! The pages of the menus: what is on each, how it looks, and what choosing it does.

mod cards;
mod contents;
mod ending;
mod facts;
mod heroes;
mod item;
mod key_list;
mod menus;
mod pages;
pub mod paint;
mod profiles;
mod question;
mod saves;
mod score_table;
pub mod steering;
mod title;
pub mod typing;

pub use facts::{Facts, SaveCard};
pub use menus::Menus;
pub use pages::Open;
pub use profiles::type_into;
pub use question::{Question, RunFile};

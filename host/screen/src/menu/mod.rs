//! The pages of the menus: what is on each, how it looks, and what choosing it does.

mod cards;
mod contents;
mod ending;
mod facts;
mod heroes;
mod item;
mod key_list;
mod menus;
mod modes;
mod pages;
mod paging;
pub mod paint;
mod profiles;
mod question;
mod saves;
mod score_table;
pub mod steering;
mod title;
mod typing;

pub use facts::{Facts, SaveCard};
pub use menus::Menus;
pub use pages::Open;
pub use profiles::type_into;
pub use question::{Question, RunFile};

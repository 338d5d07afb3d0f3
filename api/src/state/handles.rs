//! Small copyable values that stand for something the host keeps.

use super::wrapper_state;
use serde::{Deserialize, Serialize};

/// A thing in the world. Once it is despawned, its handle never names another.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Entity(#[doc(hidden)] pub u64);

impl Entity {
    /// Never alive. It is also the default.
    pub const NONE: Self = Self(0);
}

/// A definition, sprite or sound, such as `ogre:ogre` or `ogre:sounds/roar.wav`.
///
/// Get one from [`Cx::id`](crate::Cx::id), or as a tuning field, which is checked at load.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Id(#[doc(hidden)] pub u64);

/// A word that is quick to compare: a tag, stat, pool or animation clip.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Name(#[doc(hidden)] pub u64);

impl Name {
    /// The name with this text. To read the text back later, use [`Cx::name`](crate::Cx::name).
    #[inline]
    pub const fn new(text: &str) -> Self {
        Self(hash(text))
    }
}

impl From<&str> for Name {
    #[inline]
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

/// So that `hit.sort == "shot"` works.
impl PartialEq<&str> for Name {
    #[inline]
    fn eq(&self, text: &&str) -> bool {
        *self == Self::new(text)
    }
}

impl From<&String> for Name {
    fn from(text: &String) -> Self {
        Self::new(text)
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

/// 64-bit FNV-1a. Compiled mods and saves hold these values, so it can never change.
#[inline]
pub const fn hash(text: &str) -> u64 {
    let (bytes, mut hash, mut index) = (text.as_bytes(), 0xcbf2_9ce4_8422_2325_u64, 0);
    while index < bytes.len() {
        hash = (hash ^ bytes[index] as u64).wrapping_mul(0x0100_0000_01b3);
        index += 1;
    }
    hash
}

wrapper_state!(Entity(u64));
wrapper_state!(Id(u64));
wrapper_state!(Name(u64));

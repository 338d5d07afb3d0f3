//! The plain containers that the memory is kept in.

use super::AgentId;
use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use std::hash::{Hash, Hasher};

/// A table that reaches only as far as the highest slot that has needed it.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct BySlot<T>(pub Vec<T>);

/// The most slots that a stored table can have.
const MAX_SLOTS: usize = 1 << 20;

/// Most slots are those of bodies that are no agents, so only the items that have been set are stored.
#[derive(Serialize, Deserialize)]
struct Sparse<T> {
    length: usize,
    items: Vec<(usize, T)>,
}

impl<T: Serialize + Default + PartialEq> Serialize for BySlot<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let unset = T::default();
        let items = self.0.iter().enumerate().filter(|it| *it.1 != unset).collect();
        Sparse { length: self.0.len(), items }.serialize(serializer)
    }
}

/// A form that describes itself, and so says that it is human-readable, can be that of format 1.
impl<'de, T: Deserialize<'de> + Default> Deserialize<'de> for BySlot<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum InFile<T> {
            Format1(Vec<T>),
            Sparse(Sparse<T>),
        }
        let Sparse { length, items } = match deserializer.is_human_readable() {
            false => Sparse::deserialize(deserializer)?,
            true => match InFile::deserialize(deserializer)? {
                InFile::Format1(items) => return Ok(Self(items)),
                InFile::Sparse(sparse) => sparse,
            },
        };
        if length > MAX_SLOTS || items.iter().any(|it| it.0 >= length) {
            return Err(D::Error::custom("a slot is out of range"));
        }
        let mut all = Vec::from_iter(std::iter::repeat_with(T::default).take(length));
        items.into_iter().for_each(|(slot, item)| all[slot] = item);
        Ok(Self(all))
    }
}

impl<T: Default> BySlot<T> {
    #[inline]
    pub fn get(&self, id: AgentId) -> Option<&T> {
        self.0.get(id.slot as usize)
    }

    #[inline]
    pub fn get_mut(&mut self, id: AgentId) -> Option<&mut T> {
        self.0.get_mut(id.slot as usize)
    }

    #[inline]
    pub fn entry(&mut self, id: AgentId) -> &mut T {
        if self.0.len() <= id.slot as usize {
            self.0.resize_with(id.slot as usize + 1, T::default);
        }
        &mut self.0[id.slot as usize]
    }

    pub fn forget(&mut self, id: AgentId) {
        self.get_mut(id).map(std::mem::take);
    }
}

/// A vector that is hashed and compared by its bits.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Exact(pub Vec2);

impl Exact {
    fn bits(self) -> [u32; 2] {
        self.0.to_array().map(f32::to_bits)
    }
}

impl PartialEq for Exact {
    fn eq(&self, other: &Self) -> bool {
        self.bits() == other.bits()
    }
}

impl Hash for Exact {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits().iter().for_each(|bits| bits.hash(state));
    }
}

/// The places still to pass, in order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Route(pub Vec<Vec2>);

impl Hash for Route {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.len().hash(state);
        self.0.iter().for_each(|&point| Exact(point).hash(state));
    }
}

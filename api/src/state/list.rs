//! A list with a fixed capacity.

use super::State;
use emberkeep_abi::schema::Schema;
use std::ops::{Deref, DerefMut};

/// Up to `N` items, kept inline: the `Vec` of state. It derefs to a slice.
///
/// ```
/// # use emberkeep_api::prelude::*;
/// let mut recent = List::<u8, 2>::default();
/// assert!(recent.push(1) && recent.push(2) && !recent.push(3));
/// recent.push_evicting(3);
/// assert_eq!(*recent, [2, 3]);
/// ```
#[derive(Clone, Copy)]
pub struct List<T, const N: usize> {
    length: u16,
    items: [T; N],
}

impl<T, const N: usize> List<T, N> {
    /// Adds `item` at the end, unless the list is full. Returns whether it did.
    pub fn push(&mut self, item: T) -> bool {
        let Some(place) = self.items.get_mut(usize::from(self.length)) else { return false };
        *place = item;
        self.length += 1;
        true
    }

    /// Adds `item` at the end, first dropping the oldest item if the list is full.
    pub fn push_evicting(&mut self, item: T) {
        if N > 0 && self.len() == N {
            self.remove(0);
        }
        self.push(item);
    }

    /// Drops the item at `index`, keeping the order of the rest.
    ///
    /// # Panics
    /// If there is no such item.
    #[track_caller]
    pub fn remove(&mut self, index: usize) {
        assert!(index < self.len(), "no item {index} in a list of {}", self.len());
        self[index..].rotate_left(1);
        self.length -= 1;
    }

    /// Keeps only the items for which `keep` is true.
    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        let mut kept = 0;
        for index in 0..self.len() {
            if keep(&self.items[index]) {
                self.items.swap(usize::from(kept), index);
                kept += 1;
            }
        }
        self.length = kept;
    }

    /// Empties the list.
    pub fn clear(&mut self) {
        self.length = 0;
    }
}

impl<T: State, const N: usize> Default for List<T, N> {
    #[inline]
    fn default() -> Self {
        const { assert!(N <= u16::MAX as usize, "a List holds 65,535 items at most") };
        Self { length: 0, items: State::initial() }
    }
}

/// Takes the first `N` items.
impl<T: State, const N: usize> FromIterator<T> for List<T, N> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut list = Self::default();
        for item in items.into_iter().take(N) {
            list.push(item);
        }
        list
    }
}

impl<T, const N: usize> Deref for List<T, N> {
    type Target = [T];
    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..usize::from(self.length)]
    }
}

impl<T, const N: usize> DerefMut for List<T, N> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..usize::from(self.length)]
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a List<T, N> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a mut List<T, N> {
    type Item = &'a mut T;
    type IntoIter = std::slice::IterMut<'a, T>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<T: PartialEq, const N: usize> PartialEq for List<T, N> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: std::fmt::Debug, const N: usize> std::fmt::Debug for List<T, N> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (**self).fmt(formatter)
    }
}

impl<T: State, const N: usize> State for List<T, N> {
    const SIZE: usize = 2 + N * T::SIZE;
    #[inline]
    fn read(bytes: &[u8]) -> Self {
        Self { length: u16::read(bytes).min(N as u16), items: State::read(&bytes[2..]) }
    }
    #[inline]
    fn write(&self, bytes: &mut [u8]) {
        self.length.write(bytes);
        bytes[2..Self::SIZE].fill(0);
        for (index, item) in self.iter().enumerate() {
            item.write(&mut bytes[2 + index * T::SIZE..]);
        }
    }
    #[inline]
    fn initial() -> Self {
        Self::default()
    }
    fn schema() -> Schema {
        Schema::List(Box::new(T::schema()), N as u32)
    }
}

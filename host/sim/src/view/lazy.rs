//! Something that is worked out when it is first asked for, by any thread.

use std::sync::{Mutex, OnceLock, PoisonError};

/// It is built over what it was the last time, so that it keeps its memory.
#[derive(Default)]
pub struct Lazy<T> {
    built: OnceLock<T>,
    stale: Mutex<T>,
}

impl<T: Default> Lazy<T> {
    /// `build` must not share out its work, or a thread could come to wait for itself.
    #[inline]
    pub fn get(&self, build: impl FnOnce(&mut T)) -> &T {
        self.built.get_or_init(|| {
            let mut stale = self.stale.lock().unwrap_or_else(PoisonError::into_inner);
            build(&mut stale);
            std::mem::take(&mut *stale)
        })
    }

    pub fn built_mut(&mut self) -> Option<&mut T> {
        self.built.get_mut()
    }

    pub fn outdate(&mut self) {
        self.built.take().into_iter().for_each(|it| self.stale = it.into());
    }
}

//! A page of shared memory that outlives the simulation's process, and says what it was doing.

#![allow(unsafe_code)]

use emberkeep_api::Name;
use memmap2::{MmapMut, MmapRaw};
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// One thread that calls mods.
#[repr(C)]
pub struct Activity {
    /// The hash of the id of the mod whose code is running, or zero.
    running: AtomicU64,
    /// Rises at each call, which tells one long call from many short ones.
    calls: AtomicU64,
}

impl Activity {
    #[inline]
    pub fn enter(&self, mod_id: Name) {
        self.calls.store(self.calls.load(Relaxed) + 1, Relaxed);
        self.running.store(mod_id.0, Relaxed);
    }

    #[inline]
    pub fn leave(&self) {
        self.running.store(0, Relaxed);
    }

    /// The mod that is running, and the number of the call.
    pub fn current(&self) -> Option<(Name, u64)> {
        let running = self.running.load(Relaxed);
        (running != 0).then(|| (Name(running), self.calls.load(Relaxed)))
    }
}

#[repr(C)]
pub struct Marks {
    pub ticking: Activity,
    pub loading: Activity,
    /// The number of the system that `ticking` last entered.
    pub system: AtomicU64,
    /// One more than the tick in progress; zero between ticks.
    pub tick: AtomicU64,
    /// The hash of the id of a mod that the watchdog gave up on, or zero.
    pub hung: AtomicU64,
    /// Not zero if a call is expected to hang, so that the watchdog need not wait as long.
    pub impatient: AtomicU64,
    /// Not zero once the host's own code has panicked, which may be within a mod's call.
    pub host_panicked: AtomicU64,
}

pub struct Marker(MmapRaw);

impl Marker {
    /// Makes the file afresh, all zero.
    pub fn create(path: &Path) -> io::Result<Self> {
        // Written out, since a full disk would answer a write to a sparse map with a signal.
        std::fs::write(path, [0; size_of::<Marks>()])?;
        Self::open(path)
    }

    /// One that only this process sees.
    pub fn private() -> io::Result<Self> {
        Ok(Self(MmapMut::map_anon(size_of::<Marks>())?.into()))
    }

    pub fn open(path: &Path) -> io::Result<Self> {
        let map = MmapRaw::map_raw(&File::options().read(true).write(true).open(path)?)?;
        (map.len() >= size_of::<Marks>())
            .then_some(Self(map))
            .ok_or(io::ErrorKind::InvalidData.into())
    }
}

impl std::ops::Deref for Marker {
    type Target = Marks;

    #[inline]
    fn deref(&self) -> &Marks {
        // SAFETY: the map is page-aligned and long enough, any bytes are valid atomics, and both
        // processes touch it only through them.
        unsafe { &*self.0.as_ptr().cast() }
    }
}

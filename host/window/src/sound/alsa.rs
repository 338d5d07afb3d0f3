//! A backend for kira that finds ALSA's library at run time, so that building needs no package.
//!
//! PipeWire and PulseAudio both answer as ALSA's default device.

#![allow(unsafe_code, reason = "calls a C library")]

use kira::backend::{Backend, Renderer};
use libloading::Library;
use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

const RATE: u32 = 48_000;
const CHANNELS: usize = 2;
/// Frames mixed at a time.
const PERIOD: usize = 512;
const LATENCY_MICROS: c_uint = 50_000;

const STREAM_PLAYBACK: c_int = 0;
const NONBLOCKING: c_int = 1;
const FORMAT_S16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const ACCESS_INTERLEAVED: c_int = 3;

type Handle = *mut c_void;
type ErrorHandler =
    extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, *mut c_void);

/// There is no library, or no device.
pub struct Unavailable;

impl From<libloading::Error> for Unavailable {
    fn from(_: libloading::Error) -> Self {
        Self
    }
}

fn check(status: c_int) -> Result<(), Unavailable> {
    if status < 0 { Err(Unavailable) } else { Ok(()) }
}

/// With no sound card, ALSA would print a dozen lines.
extern "C" fn say_nothing(
    _: *const c_char,
    _: c_int,
    _: *const c_char,
    _: c_int,
    _: *const c_char,
    _: *mut c_void,
) {
}

/// An open playback device.
struct Pcm {
    handle: Handle,
    write: unsafe extern "C" fn(Handle, *const i16, c_ulong) -> c_long,
    recover: unsafe extern "C" fn(Handle, c_int, c_int) -> c_int,
    close: unsafe extern "C" fn(Handle) -> c_int,
}

// SAFETY: ALSA lets any thread use a handle, and this one has a single owner.
unsafe impl Send for Pcm {}

impl Pcm {
    fn open() -> Result<Self, Unavailable> {
        type Open = unsafe extern "C" fn(*mut Handle, *const c_char, c_int, c_int) -> c_int;
        type SetBlocking = unsafe extern "C" fn(Handle, c_int) -> c_int;
        type SetParams =
            unsafe extern "C" fn(Handle, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
        type SetErrorHandler = unsafe extern "C" fn(ErrorHandler) -> *mut c_void;
        // SAFETY: the types are those of alsa/pcm.h and alsa/error.h, which are frozen for this
        // soname. The library is never closed, so its functions stay valid. The handle is used only
        // after it has been opened.
        unsafe {
            let library = Box::leak(Box::new(Library::new("libasound.so.2")?));
            library.get::<SetErrorHandler>(c"snd_lib_error_set_local")?(say_nothing);
            let (write, recover) =
                (*library.get(c"snd_pcm_writei")?, *library.get(c"snd_pcm_recover")?);
            let (close, open) =
                (*library.get(c"snd_pcm_close")?, library.get::<Open>(c"snd_pcm_open")?);
            let mut handle = std::ptr::null_mut();
            // Not blocking, or a device that another program holds would never open.
            check(open(&raw mut handle, c"default".as_ptr(), STREAM_PLAYBACK, NONBLOCKING))?;
            let pcm = Self { handle, write, recover, close };
            check(library.get::<SetBlocking>(c"snd_pcm_nonblock")?(handle, 0))?;
            let set_params = library.get::<SetParams>(c"snd_pcm_set_params")?;
            check(set_params(
                handle,
                FORMAT_S16,
                ACCESS_INTERLEAVED,
                CHANNELS as c_uint,
                RATE,
                1,
                LATENCY_MICROS,
            ))?;
            Ok(pcm)
        }
    }

    /// Waits for room in the device. After an underrun, the rest of the samples are dropped.
    fn write(&mut self, mut samples: &[i16]) -> Result<(), Unavailable> {
        while !samples.is_empty() {
            let frames = (samples.len() / CHANNELS) as c_ulong;
            // SAFETY: the handle is open, and `samples` holds that many frames in its format.
            let written = unsafe { (self.write)(self.handle, samples.as_ptr(), frames) };
            if written <= 0 {
                // SAFETY: the handle is open.
                return check(unsafe { (self.recover)(self.handle, written as c_int, 1) });
            }
            samples = &samples[written as usize * CHANNELS..];
        }
        Ok(())
    }
}

impl Drop for Pcm {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and is not used again.
        unsafe { (self.close)(self.handle) };
    }
}

pub struct Alsa {
    /// Handed to the mixing thread at the start.
    pcm: Option<Pcm>,
    has_stopped: Arc<AtomicBool>,
}

impl Backend for Alsa {
    type Settings = ();
    type Error = Unavailable;

    fn setup((): (), _: usize) -> Result<(Self, u32), Unavailable> {
        Ok((Self { pcm: Some(Pcm::open()?), has_stopped: Arc::default() }, RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Unavailable> {
        let (pcm, has_stopped) = (self.pcm.take().ok_or(Unavailable)?, self.has_stopped.clone());
        let thread = std::thread::Builder::new().name("mixer".into());
        thread.spawn(move || mix(pcm, renderer, &has_stopped)).map(drop).map_err(|_| Unavailable)
    }
}

impl Drop for Alsa {
    fn drop(&mut self) {
        self.has_stopped.store(true, Ordering::Relaxed);
    }
}

fn mix(mut pcm: Pcm, mut renderer: Renderer, has_stopped: &AtomicBool) -> Result<(), Unavailable> {
    let mut mixed = [0.0; PERIOD * CHANNELS];
    // A device that never makes its writer wait, such as a file, is held to about real time.
    let shortest_period = Duration::from_secs_f64(0.98 * PERIOD as f64 / f64::from(RATE));
    let lead = 2 * Duration::from_micros(LATENCY_MICROS.into());
    let mut written_until = Instant::now();
    while !has_stopped.load(Ordering::Relaxed) {
        renderer.on_start_processing();
        renderer.process(&mut mixed, CHANNELS as u16);
        pcm.write(&mixed.map(|sample| (sample * f32::from(i16::MAX)) as i16))?;
        let now = Instant::now();
        written_until = written_until.max(now) + shortest_period;
        std::thread::sleep(written_until.saturating_duration_since(now + lead));
    }
    Ok(())
}

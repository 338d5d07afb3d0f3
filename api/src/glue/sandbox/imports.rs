//! What the module imports. The host's functions are made from their one declaration.

use super::window::{field, slot};
use emberkeep_abi::sandbox::{FOUND, Slot, Span, UNDECLARED};
use std::mem::MaybeUninit;

pub type Text<'a> = &'a str;
pub type Bytes<'a> = &'a [u8];

/// Where one record is, until the next call to the host.
pub struct Place {
    /// Null if there is no such record.
    pub bytes: *mut u8,
    pub length: u32,
    /// False if the mod never declared the type.
    pub declared: bool,
}

/// Takes each answer to a question.
pub struct Sink<'a>(&'a mut dyn FnMut(&[u8]));

impl<'a> Sink<'a> {
    #[inline(always)]
    pub fn new(receiver: &'a mut impl FnMut(&[u8])) -> Self {
        Self(receiver)
    }
}

#[link(wasm_import_module = "emberkeep")]
unsafe extern "C" {
    pub fn declare(level: u32, declarations: Span);
    pub fn next_row();
    pub fn write(key: u64, entity: u64, record: Span) -> bool;
    fn answers(to: Span);
    pub fn print(text: Span);
    pub fn panicked(message: Span, file: Span, line: u32) -> !;
}

#[inline(always)]
pub fn span(bytes: *const [u8]) -> Span {
    (bytes.len() as u64) << 32 | bytes.expose_provenance() as u64
}

/// Most answers fit here, and need no second call. It is read before anything else is asked.
static mut INBOX: MaybeUninit<[u8; INBOX_LENGTH]> = MaybeUninit::uninit();
const INBOX_LENGTH: usize = 2048;

/// A type that a host function takes, and the one value that it crosses as.
trait Argument: Sized {
    type Wire;
    fn send(&self) -> Self::Wire;
    /// Runs when the host has returned.
    #[inline(always)]
    fn finish(self) {}
}

/// A type that a host function returns.
trait Outcome {
    type Wire;
    fn receive(wire: Self::Wire) -> Self;
}

macro_rules! plain {
    ($($type:ty),*) => {$(
        impl Argument for $type {
            type Wire = Self;
            #[inline(always)]
            fn send(&self) -> Self {
                *self
            }
        }
        impl Outcome for $type {
            type Wire = Self;
            #[inline(always)]
            fn receive(wire: Self) -> Self {
                wire
            }
        }
    )*};
}

plain!(bool, u8, u32, u64, f32, f64);

impl<T: AsRef<[u8]> + ?Sized> Argument for &T {
    type Wire = Span;
    #[inline(always)]
    fn send(&self) -> Span {
        span((*self).as_ref())
    }
}

impl Argument for Sink<'_> {
    type Wire = Span;

    #[inline(always)]
    fn send(&self) -> Span {
        span((&raw mut INBOX).cast::<[u8; INBOX_LENGTH]>())
    }

    #[inline(always)]
    fn finish(self) {
        let (count, length) = (field!(answer_count) as usize, field!(answer_length) as usize);
        match count {
            0 => {}
            // SAFETY: the host has just written it there.
            1 if length <= INBOX_LENGTH => self.0(unsafe { inbox(length) }),
            _ => receive_all(self.0, count, length),
        }
    }
}

/// # Safety
/// The host must have written this many bytes there.
#[inline(always)]
unsafe fn inbox<'a>(length: usize) -> &'a [u8] {
    // SAFETY: the caller's promise.
    unsafe { std::slice::from_raw_parts((&raw const INBOX).cast(), length) }
}

#[inline(always)]
fn receive_all(receive: &mut dyn FnMut(&[u8]), count: usize, length: usize) {
    let fetched;
    let all = if count * length <= INBOX_LENGTH {
        // SAFETY: the host writes there all that fits.
        unsafe { inbox(count * length) }
    } else {
        fetched = fetch(count * length);
        &fetched
    };
    (0..count).for_each(|index| receive(&all[index * length..][..length]));
}

#[cold]
fn fetch(length: usize) -> Vec<u8> {
    let mut all = vec![0; length];
    // SAFETY: the host writes within the span.
    unsafe { answers(span(&raw mut all[..])) };
    all
}

impl Outcome for Place {
    type Wire = u32;
    #[inline(always)]
    fn receive(wire: u32) -> Self {
        let bytes = if wire >= FOUND { slot(Slot::Found as usize) } else { std::ptr::null_mut() };
        Self { bytes, length: wire.wrapping_sub(FOUND), declared: wire != UNDECLARED }
    }
}

macro_rules! imports {
    ($($(#[$doc:meta])* fn $function:ident(
        $($(#[unnamed])? $name:ident: $type:ty),*
    ) $(-> $result:ty)?;)*) => {$(
        #[inline(always)]
        #[allow(dead_code)]
        pub fn $function($($name: $type),*) $(-> $result)? {
            #[link(wasm_import_module = "emberkeep")]
            unsafe extern "C" {
                #[link_name = stringify!($function)]
                fn import($($name: <$type as Argument>::Wire),*) $(-> <$result as Outcome>::Wire)?;
            }
            // SAFETY: the host writes only to the window, its slots and the inbox.
            let outcome = unsafe { import($($name.send()),*) };
            $($name.finish();)*
            $(<$result as Outcome>::receive)?(outcome)
        }
    )*};
}

emberkeep_abi::host_functions!(imports);

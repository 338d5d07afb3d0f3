//! Sound through kira, on a thread of their own: opening a device and decoding can be slow.

#[cfg(target_os = "linux")]
mod alsa;
mod file;
mod music;

#[cfg(target_os = "linux")]
use alsa::Alsa as Device;
#[cfg(not(target_os = "linux"))]
use kira::DefaultBackend as Device;

use emberkeep_api::{Id, Name};
use emberkeep_content::Content;
use file::Playable;
use kira::effect::compressor::CompressorBuilder;
use kira::sound::PlaybackState;
use kira::sound::static_sound::StaticSoundHandle;
use kira::sound::streaming::StreamingSoundHandle;
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, Decibels, PlaybackRate, Tween};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

/// How many decoded frames all the sounds together can hold: 128 MiB of them.
const MOST_HELD: usize = 1 << 24;
/// How long a run's last sounds take to die away.
const LAST_BREATH: Duration = Duration::from_millis(600);
/// One sound starts no more often than this,
const LEAST_GAP: Duration = Duration::from_millis(45);
/// and plays no more than this many times at once.
const MOST_VOICES: usize = 4;
/// A sound that could not start within this time of its cause is left out.
const LATEST: Duration = Duration::from_secs(1);
/// Sounds shorter than this tend to repeat, so their pitch varies, by up to this share.
const SHORT: Duration = Duration::from_millis(400);
const PITCH_SPREAD: f64 = 0.05;

/// What the mods' sounds go by. Those of the menus play regardless.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum RunState {
    Playing,
    Paused,
    Over,
}

enum Order {
    Follow(RunState),
    Load(Arc<Content>),
    Music(Option<Name>, u8),
    Play { sound: Id, volume: u8, asked: Instant },
}

/// Plays the menus' and the mods' sounds. With no sound device it does nothing.
pub struct Speaker {
    orders: Sender<Order>,
    /// What the thread was last told of the run,
    state: RunState,
    /// and of the music's pool and volume.
    music: (Option<Name>, u8),
}

impl Speaker {
    /// Opens the default device.
    pub fn open() -> Self {
        let (orders, received) = mpsc::channel();
        // With no thread, as with no device, the game goes without.
        let _ = std::thread::Builder::new().name("sound".into()).spawn(move || serve(&received));
        Self { orders, state: RunState::Playing, music: (None, 0) }
    }

    /// Decodes the sounds that are new or changed.
    pub fn load(&self, content: Arc<Content>) {
        let _ = self.orders.send(Order::Load(content));
    }

    /// Holds, lets go or ends the sounds of the run.
    pub fn follow(&mut self, state: RunState) {
        if std::mem::replace(&mut self.state, state) != state {
            let _ = self.orders.send(Order::Follow(state));
        }
    }

    /// Plays the music of a pool, or none, at a volume in percent.
    pub fn want_music(&mut self, pool: Option<Name>, volume: u8) {
        if std::mem::replace(&mut self.music, (pool, volume)) != (pool, volume) {
            let _ = self.orders.send(Order::Music(pool, volume));
        }
    }

    /// Plays a sound at a volume in percent, unless it is playing enough already.
    pub fn play(&self, sound: Id, volume: u8) {
        let _ = self.orders.send(Order::Play { sound, volume, asked: Instant::now() });
    }
}

struct Sound {
    data: Playable,
    /// When its latest voices began, the oldest first.
    starts: Vec<Instant>,
}

impl Sound {
    /// Counts a voice that starts `now`, if there is room for it.
    fn admit(&mut self, now: Instant) -> Option<&Playable> {
        let data = &self.data;
        let is_too_soon = self.starts.last().is_some_and(|&last| now < last + LEAST_GAP);
        self.starts.retain(|&start| now < start + data.duration().max(LEAST_GAP));
        (!is_too_soon && self.starts.len() < MOST_VOICES).then(|| {
            self.starts.push(now);
            data
        })
    }
}

/// A sound of the run that is being played.
enum Voice {
    Held(StaticSoundHandle),
    Streamed(StreamingSoundHandle<std::convert::Infallible>),
}

/// kira's two handles have the same methods, and no trait for them.
macro_rules! either {
    ($voice:expr, $handle:ident => $act:expr) => {
        match $voice {
            Voice::Held($handle) => $act,
            Voice::Streamed($handle) => $act,
        }
    };
}

impl Voice {
    /// It fails only when every voice is busy, and one more would not be heard.
    fn start(
        device: &mut AudioManager<Device>,
        sound: &Playable,
        loudness: Decibels,
        pitch: PlaybackRate,
    ) -> Option<Self> {
        Some(match sound {
            Playable::Held(data) => {
                Self::Held(device.play(data.volume(loudness).playback_rate(pitch)).ok()?)
            }
            Playable::Streamed(..) if !has_room(device) => return None,
            Playable::Streamed(sound, length, _) => {
                Self::Streamed(device.play(file::stream(sound, *length).volume(loudness)).ok()?)
            }
        })
    }

    fn follow(&mut self, state: RunState) {
        let at_once = Tween::default();
        either!(self, it => match (state, it.state()) {
            (RunState::Playing, PlaybackState::Paused | PlaybackState::Pausing) => it.resume(at_once),
            (RunState::Paused, PlaybackState::Playing | PlaybackState::Resuming) => it.pause(at_once),
            (RunState::Over, PlaybackState::Playing) => it.stop(Tween { duration: LAST_BREATH, ..at_once }),
            (RunState::Over, _) => it.stop(at_once),
            _ => {}
        })
    }
}

fn serve(orders: &Receiver<Order>) {
    // Keeps a pile of sounds from clipping.
    let limiter = CompressorBuilder::new()
        .threshold(-6.0)
        .ratio(8.0)
        .attack_duration(Duration::from_millis(1));
    let main_track_builder = MainTrackBuilder::new().with_effect(limiter);
    let settings = AudioManagerSettings { main_track_builder, ..Default::default() };
    let mut device = AudioManager::<Device>::new(settings).ok();
    let sound_of = |data| Sound { data, starts: Vec::new() };
    let menus = emberkeep_screen::MENU_SOUNDS.map(|(id, file)| (id, sound_of(built_in(file))));
    let (mut sounds, mut loaded) = (BTreeMap::from(menus), Arc::<Content>::default());
    let (mut dice, mut voices) = (fastrand::Rng::with_seed(0), Vec::<Voice>::new());
    let mut music = music::Music::default();
    for order in orders {
        voices.retain(|voice| either!(voice, it => it.state() != PlaybackState::Stopped));
        match order {
            Order::Follow(state) => voices.iter_mut().for_each(|voice| voice.follow(state)),
            Order::Load(content) => {
                sounds.retain(|id, _| content.sounds.get(id) == loaded.sounds.get(id));
                let mut held: usize = sounds.values().map(|it| it.data.held()).sum();
                for (&id, file) in &content.sounds {
                    sounds.entry(id).or_insert_with(|| {
                        let data = Playable::open(file, MOST_HELD.saturating_sub(held));
                        held += data.held();
                        sound_of(data)
                    });
                }
                loaded = content;
                device.iter_mut().for_each(|device| music.follow(device, &loaded));
            }
            Order::Music(pool, volume) => {
                (music.pool, music.volume) = (pool, volume);
                device.iter_mut().for_each(|device| music.follow(device, &loaded));
            }
            Order::Play { sound, volume, asked } if volume > 0 && asked.elapsed() < LATEST => {
                let data = sounds.get_mut(&sound).and_then(|it| it.admit(asked));
                let Some((device, data)) = device.as_mut().zip(data) else { continue };
                let spread = if data.duration() < SHORT { PITCH_SPREAD } else { 0.0 };
                let pitch = PlaybackRate(1.0 + spread * (2.0 * dice.f64() - 1.0));
                let voice = Voice::start(device, data, loudness(volume), pitch);
                voices.extend(voice.filter(|_| loaded.sounds.contains_key(&sound)));
            }
            Order::Play { .. } => {}
        }
    }
}

/// Ask before playing a stream: its thread is started first, and would never end if there were no
/// room for it.
fn has_room(device: &mut AudioManager<Device>) -> bool {
    device.main_track().num_sounds() < device.main_track().sound_capacity()
}

/// The square of a setting in percent, which sounds even from end to end.
fn loudness(volume: u8) -> Decibels {
    Decibels(40.0 * (f32::from(volume) / 100.0).log10())
}

fn built_in(file: &[u8]) -> Playable {
    let sound = emberkeep_content::Sound::new(file.into()).expect("the built-in sounds are valid");
    Playable::open(&sound, MOST_HELD)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sound_has_few_voices_however_often_it_is_asked_for() {
        let (_, fanfare) = emberkeep_screen::MENU_SOUNDS[3];
        let mut sound = Sound { data: built_in(fanfare), starts: Vec::new() };
        let start = Instant::now();
        let admitted = (0..2700)
            .filter(|&millis| sound.admit(start + Duration::from_millis(millis)).is_some());
        let admitted: Vec<_> = admitted.collect();
        assert_eq!(admitted[..4], [0, 45, 90, 135]);
        assert!(admitted[4] > 2500, "the first voice has ended: {admitted:?}");
    }
}
